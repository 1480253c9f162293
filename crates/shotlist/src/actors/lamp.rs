//! Lights that actors carry, and the colour and intensity that every light has.

use crate::data::{Cone, Light, LightKind, RoleId};
use crate::kit::{Changes, Fields, Quantity, Reader, Sampler, Timed, Track};
use glam::DVec3;
use shotlist_text::{Node, form};

form! { GLOW "Light output", "Keys of every light." {
    "color": Track(&Color) => "Its colour. Default white.",
    "intensity": Track(&Number) => "At 1, white paper that faces it is full white: for a point light, from one metre away.",
}}

form! { LAMP "Carried light" + GLOW, "A light on an actor. It goes out when the actor is not visible." {
    "kind": Choice(&["point", "spot", "sun"]) => "A point light (the default) at the actor, or a beam or parallel light along the way it faces.",
    "angle": Track(&Number) => "The full width of a spot light's beam, from 1 to 170. Default 45.",
    "softness": Number => "The share of a spot light's beam over which it fades. Default 0.25.",
    "level": Track(&Number) => "Instead of `intensity`: how brightly it lights its parent's origin, however far away it is put.",
    "shadows": Flag => "Whether it casts shadows. Default false.",
    "rig_only": Flag => "Lights only what rides the camera.",
}}

#[derive(Clone)]
pub(crate) struct LightOutput {
    color: Track<3>,
    intensity: Track<1>,
}

pub(crate) const INTENSITY: Quantity = Quantity::AMOUNT;

impl LightOutput {
    pub fn white(intensity: f64) -> Self {
        Self { color: Track::Constant([1.0; 3]), intensity: Track::of(intensity) }
    }

    pub fn read(c: &mut Reader, fields: Fields, intensity: f64) -> Self {
        Self {
            color: c.track_or(fields, "color", Quantity::COLOR, [1.0; 3]),
            intensity: c.track_or(fields, "intensity", INTENSITY, [intensity]),
        }
    }

    /// The light, unless it is off.
    #[inline]
    pub fn light(&self, cx: &mut impl Timed, kind: LightKind, shadows: bool) -> Option<Light> {
        let (intensity, color) = (self.intensity.get(cx), self.color.eval(cx));
        (intensity > 0.0).then_some(Light {
            kind,
            color,
            intensity,
            shadows,
            rig_only: false,
            is_key: false,
            actor: None,
            cone: None,
        })
    }
}

pub(crate) struct Lamp {
    output: LightOutput,
    /// Whether it was given as `level`, which is how brightly it lights its parent's origin.
    levelled: bool,
    sun: bool,
    /// A spot light's angle and softness.
    beam: Option<(Track<1>, f64)>,
    shadows: bool,
    rig_only: bool,
}

impl Lamp {
    /// Notes when it may come on. Once it is on, it is worked out afresh for every frame.
    pub fn note_changes(&self, changes: &mut Changes) {
        changes.with_track(&self.output.intensity);
    }

    pub fn eval(&self, cx: &mut impl Sampler, id: RoleId, parent: Option<RoleId>) -> Option<Light> {
        let pose = cx.placed(id).pose;
        let kind = match self.sun {
            true => LightKind::Sun { towards: pose.forward().map(|axis| -axis), disc: 0.0 },
            false => LightKind::Point { position: pose.position },
        };
        let mut light = self.output.light(cx, kind, self.shadows)?;
        if self.levelled && !self.sun {
            let lit = parent.map_or([0.0; 3], |parent| cx.placed(parent).pose.position);
            light.intensity *= DVec3::from(pose.position).distance_squared(lit.into());
        }
        let cone = self.beam.as_ref().map(|(angle, softness)| {
            let outer = 0.5 * angle.get(cx);
            Cone { direction: pose.forward(), inner: outer * (1.0 - softness), outer }
        });
        Some(Light { cone, rig_only: self.rig_only, actor: id.index(), ..light })
    }
}

pub(crate) fn read_lamp(c: &mut Reader, node: &Node) -> Option<Lamp> {
    let fields = c.open(node, &LAMP)?;
    let levelled = c.at_most_one(fields, &["intensity", "level"]) == Some("level");
    let mut output = LightOutput::read(c, fields, 1.0);
    c.replace_track(fields, "level", INTENSITY, &mut output.intensity);
    let kinds = ["point", "spot", "sun"].map(|kind| (kind, kind));
    let kind = c.optional(fields, "kind", |c, node| c.choice(node, &kinds)).unwrap_or("point");
    if let Some(stray) = fields.get("angle").or(fields.get("softness")).filter(|_| kind != "spot") {
        c.error::<()>(stray.place, format!("a {kind} light has no beam"), "add `kind = \"spot\"`, or remove this");
    }
    let angle = c.track_or(fields, "angle", Quantity::ANY.within(1.0, 170.0), [45.0]);
    let softness = c.scalar_or(fields, "softness", Quantity::SHARE, 0.25);
    Some(Lamp {
        beam: (kind == "spot").then_some((angle, softness)),
        output,
        levelled,
        sun: kind == "sun",
        shadows: c.optional(fields, "shadows", Reader::flag).unwrap_or(false),
        rig_only: c.optional(fields, "rig_only", Reader::flag).unwrap_or(false),
    })
}
