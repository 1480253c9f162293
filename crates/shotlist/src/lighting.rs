//! The key, the fill, and lights that actors carry.

use crate::compile::{Channel, Compiler, Fields, Provenance, Quantity};
use crate::role::Who;
use crate::signal::Signals;
use crate::stage::Sampler;
use crate::track::Track;
use crate::{Light, LightKind};
use glam::DVec3;
use shotlist_math::rotation;
use shotlist_text::Node;
use shotlist_text::form;

form! { LIGHTING "Lighting", "The two distant lights. A film that says nothing has a key from the upper left and a soft fill." {
    "key": Any(&[Flag, Table(&KEY_LIGHT)]) => "The sun, which casts shadows; `false` for none.",
    "fill": Any(&[Flag, Number, Table(&FILL)]) => "A light for the faces that the key misses; a number is its intensity, and `false` is none.",
}}

form! { GLOW "Light output", "Keys of every light." {
    "color": Track(&Color) => "Its colour. Default white.",
    "intensity": Track(&Number) => "At 1, white paper that faces it is full white: for a point light, from one metre away.",
}}

form! { KEY_LIGHT "Key light" + GLOW, "Give at most one of `direction`, `screen`, `phase` and `from`. `screen` and `phase` are measured as each shot opens, and the light then stays put." {
    "direction": Track(&Point) => "The way to the light, in the world.",
    "screen": Numbers(2) => "The light's mark, which may be off frame.",
    "phase": Number => "Its angle from the camera, as the subject sees them: 0 is behind the camera, and 180 behind the subject.",
    "tilt": Number => "With `phase`: 0 is from the right of the frame, 90 from above and 180 from the left. Default 45.",
    "from": Text => "An actor that it shines from.",
    "subject": Text => "The actor that `phase` and `from` are measured at. Default: straight ahead for `phase`, and the camera for `from`.",
    "disc": Number => "The angular radius of a sun to draw in the sky. Default 0, for none.",
    "shadows": Flag => "Whether it casts shadows. Default true.",
}}

form! { FILL "Fill light" + GLOW, "A light without shadows. By default it comes from between the camera and the side away from the key." {
    "direction": Track(&Point) => "The way to the light, in the world.",
}}

form! { LAMP "Carried light" + GLOW, "A light on an actor. It goes out when the actor is not visible." {
    "kind": Choice(&["point", "sun"]) => "A point light (the default) at the actor, or parallel light along the way it faces.",
    "level": Track(&Number) => "Instead of `intensity`: how brightly it lights its parent's origin, however far away it is put.",
    "shadows": Flag => "Whether a sun casts shadows. Default false.",
    "rig_only": Flag => "Lights only what rides the camera.",
}}

#[derive(Clone)]
struct Output {
    color: Track<3>,
    intensity: Track<1>,
}

const INTENSITY: Quantity = Quantity::AMOUNT;

impl Output {
    fn white(intensity: f64) -> Self {
        Self { color: Track::Constant([1.0; 3]), intensity: Track::of(intensity) }
    }

    fn read(c: &mut Compiler, fields: Fields, intensity: f64) -> Self {
        Self {
            color: c.track_or(fields, "color", Quantity::COLOR, [1.0; 3]),
            intensity: c.track_or(fields, "intensity", INTENSITY, [intensity]),
        }
    }

    /// The light, unless it is off.
    #[inline]
    fn light(&self, signals: &mut Signals, kind: LightKind, shadows: bool) -> Option<Light> {
        let (intensity, color) = (self.intensity.get(signals, signals.time), self.color.eval(signals, signals.time));
        (intensity > 0.0).then_some(Light {
            kind,
            color,
            intensity,
            shadows,
            rig_only: false,
            is_key: false,
            actor: None,
        })
    }
}

#[derive(Clone)]
enum Bearing {
    Direction(Track<3>),
    Screen([f64; 2]),
    /// The direction in the camera's axes, as if the subject were straight ahead.
    Phase([f64; 3], Option<Who>),
    From(Who, Who),
}

const USUAL_DIRECTION: [f64; 3] = [-0.48, 0.64, 0.6];
const KEY_INTENSITY: f64 = 1.5;
const FILL_INTENSITY: f64 = 0.2;

#[derive(Clone)]
pub(crate) struct KeyLight {
    bearing: Bearing,
    output: Output,
    disc: f64,
    shadows: bool,
    pub source: Provenance,
}

impl KeyLight {
    fn usual(intensity: f64) -> Self {
        let bearing = Bearing::Direction(Track::Constant(USUAL_DIRECTION));
        Self { bearing, output: Output::white(intensity), disc: 0.0, shadows: true, source: Provenance::default() }
    }

    /// Whether it is measured once, as the shot opens.
    pub fn is_latched(&self) -> bool {
        matches!(self.bearing, Bearing::Screen(_) | Bearing::Phase(..))
    }

    /// The unit direction to the light.
    pub fn direction(&self, cx: &mut Sampler) -> DVec3 {
        let towards = match &self.bearing {
            Bearing::Direction(track) => track.eval(&mut cx.signals, cx.time),
            Bearing::Screen(mark) => rotation::rotate(cx.steady(Who::CAMERA).rotation, cx.projection().ray(*mark)),
            Bearing::Phase(direction, subject) => {
                let camera = cx.steady(Who::CAMERA);
                let ray = subject.and_then(|who| DVec3::from(camera.to_local(cx.position(who).into())).try_normalize());
                let turn = ray.map_or(rotation::IDENTITY, |ray| rotation::arc([0.0, 0.0, -1.0], ray.into()));
                rotation::rotate(rotation::compose(camera.rotation, turn), *direction)
            }
            Bearing::From(source, subject) => (cx.position(*source) - cx.position(*subject)).into(),
        };
        DVec3::from(towards).normalize_or(USUAL_DIRECTION.into())
    }
}

#[derive(Clone)]
pub(crate) struct Lighting {
    pub key: KeyLight,
    fill: Output,
    fill_direction: Option<Track<3>>,
}

impl Default for Lighting {
    fn default() -> Self {
        Self { key: KeyLight::usual(KEY_INTENSITY), fill: Output::white(FILL_INTENSITY), fill_direction: None }
    }
}

impl Lighting {
    #[inline]
    pub fn eval(&self, cx: &mut Sampler, forward: DVec3) -> [Option<Light>; 2] {
        let key = cx.key_light();
        let fill = self
            .fill_direction
            .as_ref()
            .map_or(-forward - 0.85 * key, |track| track.eval(&mut cx.signals, cx.time).into());
        [
            self.key
                .output
                .light(&mut cx.signals, LightKind::Sun { towards: key.into(), disc: self.key.disc }, self.key.shadows)
                .map(|light| Light { is_key: true, ..light }),
            self.fill.light(
                &mut cx.signals,
                LightKind::Sun { towards: fill.normalize_or(-forward).into(), disc: 0.0 },
                false,
            ),
        ]
    }
}

pub(crate) struct Lamp {
    output: Output,
    /// Whether the intensity is a level at the parent.
    levelled: bool,
    sun: bool,
    shadows: bool,
    rig_only: bool,
}

impl Lamp {
    pub fn eval(&self, cx: &mut Sampler, who: Who) -> Option<Light> {
        let pose = cx.placed(who).pose;
        let kind = match self.sun {
            true => LightKind::Sun { towards: pose.forward().map(|axis| -axis), disc: 0.0 },
            false => LightKind::Point { position: pose.position },
        };
        let mut light = self.output.light(&mut cx.signals, kind, self.shadows && self.sun)?;
        if self.levelled && !self.sun {
            let lit = cx.role(who).parent.as_ref().map_or([0.0; 3], |parent| cx.placed(parent.who).pose.position);
            light.intensity *= DVec3::from(pose.position).distance_squared(lit.into());
        }
        Some(Light { rig_only: self.rig_only, actor: who.index(), ..light })
    }
}

impl Compiler<'_> {
    pub(crate) fn lighting(&mut self, node: &Node) -> Option<Lighting> {
        let fields = self.open(node, &LIGHTING)?;
        let mut lighting = Lighting::clone(&self.plan.lighting);
        lighting.key = self.optional(fields, "key", Self::key_light).unwrap_or(lighting.key);
        let fill = self.optional(fields, "fill", |c, node| match node.flag() {
            Some(on) => Some((Output::white(if on { FILL_INTENSITY } else { 0.0 }), None)),
            None if node.is_table() => {
                let fields = c.open(node, &FILL)?;
                Some((
                    Output::read(c, fields, FILL_INTENSITY),
                    c.optional(fields, "direction", |c, node| c.track(node, Quantity::LENGTH)),
                ))
            }
            None => Some((Output::white(c.scalar(node, INTENSITY)?), None)),
        });
        (lighting.fill, lighting.fill_direction) = fill.unwrap_or((lighting.fill, lighting.fill_direction));
        Some(lighting)
    }

    fn key_light(&mut self, node: &Node) -> Option<KeyLight> {
        if let Some(on) = node.flag() {
            return Some(KeyLight::usual(if on { KEY_INTENSITY } else { 0.0 }));
        }
        let fields = self.open(node, &KEY_LIGHT)?;
        let (bearing, source) = self.traced(node.place, |c| c.bearing(fields))?;
        Some(KeyLight {
            bearing,
            output: Output::read(self, fields, KEY_INTENSITY),
            disc: self.scalar_or(fields, "disc", Quantity::ANY.within(0.0, 45.0), 0.0),
            shadows: self.optional(fields, "shadows", Self::flag).unwrap_or(true),
            source,
        })
    }

    fn bearing(&mut self, fields: Fields) -> Option<Bearing> {
        let subject = self.optional(fields, "subject", Self::located);
        Some(match self.at_most_one(fields, &["direction", "screen", "phase", "from"]) {
            Some("screen") => {
                self.needs.extend(Channel::STEADY_CAMERA);
                Bearing::Screen(self.required(fields, "screen", |c, node| c.vector(node, Quantity::MARK))?)
            }
            Some("phase") => {
                self.needs.extend(Channel::STEADY_CAMERA);
                let angles = [
                    self.scalar_at(fields, "phase", Quantity::ANY)?,
                    self.scalar_or(fields, "tilt", Quantity::ANY, 45.0),
                ];
                Bearing::Phase(shotlist_math::sphere::by_phase([0.0, 0.0, 1.0], angles[0], angles[1]), subject)
            }
            Some("from") => {
                self.needs.extend(subject.is_none().then_some(Channel::Position(Who::CAMERA)));
                Bearing::From(self.required(fields, "from", Self::located)?, subject.unwrap_or(Who::CAMERA))
            }
            _ => Bearing::Direction(self.track_or(fields, "direction", Quantity::LENGTH, USUAL_DIRECTION)),
        })
    }

    pub(crate) fn lamp(&mut self, node: &Node) -> Option<Lamp> {
        let fields = self.open(node, &LAMP)?;
        let levelled = self.at_most_one(fields, &["intensity", "level"]) == Some("level");
        let mut output = Output::read(self, fields, 1.0);
        self.retrack(fields, "level", INTENSITY, &mut output.intensity);
        Some(Lamp {
            output,
            levelled,
            sun: self
                .optional(fields, "kind", |c, node| c.choice(node, &[("point", false), ("sun", true)]))
                .unwrap_or(false),
            shadows: self.optional(fields, "shadows", Self::flag).unwrap_or(false),
            rig_only: self.optional(fields, "rig_only", Self::flag).unwrap_or(false),
        })
    }
}
