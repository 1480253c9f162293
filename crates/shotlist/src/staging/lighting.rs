//! The two distant lights: the key and the fill.

use crate::actors::lamp::{GLOW, INTENSITY, LightOutput};
use crate::data::{Light, LightKind, RoleId};
use crate::kit::{Channel, Fields, Provenance, Quantity, Reader, Sampler, Track};
use glam::DVec3;
use shotlist_math::rotation;
use shotlist_text::{Node, form};

form! { LIGHTING "Lighting", "The two distant lights. A film that says nothing has a key from the upper left and a soft fill." {
    "key": Any(&[Flag, Table(&KEY_LIGHT)]) => "The sun, which casts shadows; `false` for none.",
    "fill": Any(&[Flag, Number, Table(&FILL)]) => "A light for the faces that the key misses; a number is its intensity, and `false` is none.",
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

#[derive(Clone)]
enum Bearing {
    Direction(Track<3>),
    Screen([f64; 2]),
    /// The direction in the camera's axes, as if the subject were straight ahead.
    Phase([f64; 3], Option<RoleId>),
    From(RoleId, RoleId),
}

const USUAL_DIRECTION: [f64; 3] = [-0.48, 0.64, 0.6];
const KEY_INTENSITY: f64 = 1.5;
const FILL_INTENSITY: f64 = 0.2;

#[derive(Clone)]
pub(crate) struct KeyLight {
    bearing: Bearing,
    output: LightOutput,
    disc: f64,
    shadows: bool,
    pub source: Provenance,
}

impl KeyLight {
    fn usual(intensity: f64) -> Self {
        let bearing = Bearing::Direction(Track::Constant(USUAL_DIRECTION));
        Self { bearing, output: LightOutput::white(intensity), disc: 0.0, shadows: true, source: Provenance::default() }
    }

    /// Whether it is measured once, as the shot opens.
    pub fn is_fixed_at_opening(&self) -> bool {
        matches!(self.bearing, Bearing::Screen(_) | Bearing::Phase(..))
    }

    /// The unit direction to the light.
    pub fn direction(&self, cx: &mut impl Sampler) -> DVec3 {
        let towards = match &self.bearing {
            Bearing::Direction(track) => track.eval(cx),
            Bearing::Screen(mark) => rotation::rotate(cx.steady(RoleId::CAMERA).rotation, cx.projection().ray(*mark)),
            Bearing::Phase(direction, subject) => {
                let camera = cx.steady(RoleId::CAMERA);
                let ray = subject.and_then(|id| DVec3::from(camera.to_local(cx.position(id).into())).try_normalize());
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
    fill: LightOutput,
    fill_direction: Option<Track<3>>,
}

impl Default for Lighting {
    fn default() -> Self {
        Self { key: KeyLight::usual(KEY_INTENSITY), fill: LightOutput::white(FILL_INTENSITY), fill_direction: None }
    }
}

impl Lighting {
    #[inline]
    pub fn eval(&self, cx: &mut impl Sampler, forward: DVec3) -> [Option<Light>; 2] {
        let key = cx.key_light();
        let fill = self.fill_direction.as_ref().map_or(-forward - 0.85 * key, |track| track.eval(cx).into());
        [
            self.key
                .output
                .light(cx, LightKind::Sun { towards: key.into(), disc: self.key.disc }, self.key.shadows)
                .map(|light| Light { is_key: true, ..light }),
            self.fill.light(cx, LightKind::Sun { towards: fill.normalize_or(-forward).into(), disc: 0.0 }, false),
        ]
    }
}

pub(crate) fn read_lighting(c: &mut Reader, node: &Node, base: &Lighting) -> Option<Lighting> {
    let fields = c.open(node, &LIGHTING)?;
    let mut lighting = base.clone();
    lighting.key = c.optional(fields, "key", read_key_light).unwrap_or(lighting.key);
    let fill = c.optional(fields, "fill", |c, node| match node.flag() {
        Some(on) => Some((LightOutput::white(if on { FILL_INTENSITY } else { 0.0 }), None)),
        None if node.is_table() => {
            let fields = c.open(node, &FILL)?;
            Some((
                LightOutput::read(c, fields, FILL_INTENSITY),
                c.optional(fields, "direction", |c, node| c.track(node, Quantity::LENGTH)),
            ))
        }
        None => Some((LightOutput::white(c.scalar(node, INTENSITY)?), None)),
    });
    (lighting.fill, lighting.fill_direction) = fill.unwrap_or((lighting.fill, lighting.fill_direction));
    Some(lighting)
}

fn read_key_light(c: &mut Reader, node: &Node) -> Option<KeyLight> {
    if let Some(on) = node.flag() {
        return Some(KeyLight::usual(if on { KEY_INTENSITY } else { 0.0 }));
    }
    let fields = c.open(node, &KEY_LIGHT)?;
    let (bearing, source) = c.with_provenance(node.place, |c| read_bearing(c, fields))?;
    Some(KeyLight {
        bearing,
        output: LightOutput::read(c, fields, KEY_INTENSITY),
        disc: c.scalar_or(fields, "disc", Quantity::ANY.within(0.0, 45.0), 0.0),
        shadows: c.optional(fields, "shadows", Reader::flag).unwrap_or(true),
        source,
    })
}

fn read_bearing(c: &mut Reader, fields: Fields) -> Option<Bearing> {
    let subject = c.optional(fields, "subject", Reader::located);
    Some(match c.at_most_one(fields, &["direction", "screen", "phase", "from"]) {
        Some("screen") => {
            c.needs.extend(Channel::STEADY_CAMERA);
            Bearing::Screen(c.required(fields, "screen", |c, node| c.vector(node, Quantity::MARK))?)
        }
        Some("phase") => {
            c.needs.extend(Channel::STEADY_CAMERA);
            let angles =
                [c.scalar_at(fields, "phase", Quantity::ANY)?, c.scalar_or(fields, "tilt", Quantity::ANY, 45.0)];
            Bearing::Phase(shotlist_math::sphere::by_phase([0.0, 0.0, 1.0], angles[0], angles[1]), subject)
        }
        Some("from") => {
            c.needs.extend(subject.is_none().then_some(Channel::Position(RoleId::CAMERA)));
            Bearing::From(c.required(fields, "from", Reader::located)?, subject.unwrap_or(RoleId::CAMERA))
        }
        _ => Bearing::Direction(c.track_or(fields, "direction", Quantity::LENGTH, USUAL_DIRECTION)),
    })
}
