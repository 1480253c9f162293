//! Effects: named drives that are zero unless staged.

use crate::data::{Color, EffectState, Frame, RoleId};
use crate::kit::{Clock, Fields, Quantity, Reader, Sampler, TRACK, Track};
use crate::motion::participant::{Driver, Moment, driver_of, finite_or_zero};
use crate::motion::target::{TARGET, Target, read_target};
use crate::timing::envelope::{ENVELOPE, read_envelope, swell_of};
use shotlist_math::{Time, envelope, rotation};
use shotlist_text::schema::Ty;
use shotlist_text::{Node, form};

const LAYER: Ty = Ty::Any(&[Ty::Number, Ty::Table(&STAGED), Ty::Table(&KEYED)]);
pub(crate) const EFFECT: Ty = Ty::Any(&[LAYER, Ty::List(&LAYER)]);

form! { PLACED "Effect placing", "Keys of every effect." {
    "screen": Track(&Numbers(2)) => "Its mark.",
    "target": TARGET => "Instead: an actor, point, direction or the key light, whose mark it takes.",
    "color": Color => "Its colour.",
}}

form! { KEYED "Keyed effect" + TRACK + PLACED, "An effect that follows a track." {}}

form! { STAGED "Staged effect" + ENVELOPE + PLACED, "An envelope at a time, or at each entry of a cue. `flash` and `spike` have envelopes of their own by default; others rise and fall in a quarter second. Where envelopes overlap, or an effect is a list, the strongest wins." {
    "at": Moment => "When.",
    "on": Text => "Instead: a cue.",
    "gain": Number => "Its value when full. Default 1.",
}}

/// The mark of a target that is behind the camera. With no mark at all, it would be drawn mid-frame.
const OUT_OF_SIGHT: [f64; 2] = [1e3; 2];

enum Drive {
    Track(Track<1>),
    At(Time, [f64; 4], f64),
    On(usize, [f64; 4], f64),
    Code(Driver),
}

struct Layer {
    drive: Drive,
    mark: Option<Track<2>>,
    target: Option<Target>,
    color: Option<Color>,
}

pub(crate) struct Effect(Vec<Layer>);

impl Effect {
    pub fn from_code(code: Driver) -> Self {
        Self(vec![Layer { drive: Drive::Code(code), mark: None, target: None, color: None }])
    }

    pub fn eval(&self, cx: &mut impl Sampler, frame: &Frame) -> EffectState {
        let time = cx.clock(Clock::Screen);
        let values = self.0.iter().map(|layer| {
            let value = match &layer.drive {
                Drive::Track(track) => track.get(cx),
                Drive::At(at, shape, gain) => gain * envelope::swell((time - *at).seconds(), *shape),
                Drive::On(cue, shape, gain) => {
                    let list = &cx.outline().cue_lists[*cue];
                    swell_of(list, time, *shape, |entry| gain * list.strengths[entry])
                }
                Drive::Code(code) => finite_or_zero(code(&mut Moment::new(cx))),
            };
            (value, layer)
        });
        let Some((value, layer)) = values.reduce(|best, next| if next.0.abs() > best.0.abs() { next } else { best })
        else {
            return EffectState::default();
        };
        let actor = layer.target.as_ref().and_then(Target::actor).and_then(RoleId::index);
        let screen = match (&layer.target, actor) {
            (Some(Target::Actor(_)), Some(actor)) => frame.screen(actor),
            (Some(target), _) => {
                let direction = target.seen_from(frame.camera.position.into(), cx);
                frame.lens.projection().project(rotation::unrotate(frame.camera.rotation, direction.into()))
            }
            (None, _) => layer.mark.as_ref().map(|mark| mark.eval(cx)),
        };
        EffectState {
            value: value + 0.0,
            screen: screen.or(layer.target.as_ref().map(|_| OUT_OF_SIGHT)),
            actor,
            color: layer.color,
        }
    }
}

/// The effects of the film or of a shot, in the order of their indices.
pub(crate) fn read_effects(c: &mut Reader, fields: Fields) -> Vec<(usize, Effect)> {
    let mut effects = Vec::new();
    for entry in c.named(fields, "effects") {
        if let Some(owner) = driver_of(c, &entry.key) {
            let message = format!("effect `{}` has two owners: this, and participant `{owner}`", entry.key);
            c.error::<()>(entry.place, message, "remove one of them");
        }
        let (index, _) = c.outline.effect_names.add(&entry.key);
        let layers = c.in_entry("effects", &entry.key, |c| c.each(entry.node.items(), read_layer));
        effects.extend(layers.map(|layers| (index, Effect(layers))));
    }
    effects.sort_by_key(|effect| effect.0);
    effects
}

fn read_layer(c: &mut Reader, node: &Node) -> Option<Layer> {
    if !node.is_table() {
        return Some(Layer {
            drive: Drive::Track(c.track(node, Quantity::ANY)?),
            mark: None,
            target: None,
            color: None,
        });
    }
    let staged = ["at", "on", "rise", "fall"].iter().any(|key| node.get(key).is_some());
    let fields = c.open(node, if staged { &STAGED } else { &KEYED })?;
    c.at_most_one(fields, &["screen", "target"]);
    Some(Layer {
        mark: c.optional(fields, "screen", |c, node| c.track(node, Quantity::MARK)),
        target: c.optional(fields, "target", read_target),
        color: c.optional(fields, "color", Reader::color),
        drive: if staged { read_staged(c, fields)? } else { Drive::Track(c.track_in(fields, Quantity::ANY)?) },
    })
}

fn read_staged(c: &mut Reader, fields: Fields) -> Option<Drive> {
    let frames = |frames: [f64; 4]| frames.map(|count| count / 24.0);
    let usual = match c.scope.name.as_str() {
        "flash" => frames([3.5, 9.0, 3.5, 7.5]),
        "spike" => frames([0.0, 11.0, 0.0, 13.0]),
        _ => [0.0, 0.25, 0.0, 0.25],
    };
    // One stated length means that the author is shaping it: the usual lead and hold would then surprise.
    let shaped = ENVELOPE.keys.iter().any(|key| fields.has(key.name));
    let shape = read_envelope(c, fields, if shaped { [0.0, usual[1], 0.0, usual[3]] } else { usual });
    let gain = c.scalar_or(fields, "gain", Quantity::ANY, 1.0);
    match c.exactly_one(fields, &["at", "on"])? {
        "at" => Some(Drive::At(c.on_screen(|c| c.required(fields, "at", Reader::moment))?, shape, gain)),
        _ => Some(Drive::On(c.required(fields, "on", Reader::cue)?, shape, gain)),
    }
}
