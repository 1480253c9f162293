//! Effects: named drives that are zero unless staged.

use crate::compile::{Compiler, Fields, Quantity};
use crate::participant::{Driver, Moment, finite};
use crate::role::Who;
use crate::signal::{ENVELOPE, swell_of};
use crate::stage::Sampler;
use crate::target::{TARGET, Target};
use crate::track::{TRACK, Track};
use crate::{Color, EffectState, Frame};
use shotlist_math::{Time, envelope, rotation};
use shotlist_text::Node;
use shotlist_text::form;
use shotlist_text::schema::Ty;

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

    pub fn eval(&self, cx: &mut Sampler, frame: &Frame) -> EffectState {
        let time = cx.time;
        let values = self.0.iter().map(|layer| {
            let value = match &layer.drive {
                Drive::Track(track) => track.get(&mut cx.signals, time),
                Drive::At(at, shape, gain) => gain * envelope::swell((time - *at).seconds(), *shape),
                Drive::On(cue, shape, gain) => {
                    let list = &cx.plan.cue_lists[*cue];
                    swell_of(list, time, *shape, |entry| gain * list.strengths[entry])
                }
                Drive::Code(code) => finite(code(&mut Moment::new(&mut cx.signals))),
            };
            (value, layer)
        });
        let Some((value, layer)) = values.reduce(|best, next| if next.0.abs() > best.0.abs() { next } else { best })
        else {
            return EffectState::default();
        };
        let actor = layer.target.as_ref().and_then(Target::actor).and_then(Who::index);
        let screen = match (&layer.target, actor) {
            (Some(Target::Actor(_)), Some(actor)) => frame.screen(actor),
            (Some(target), _) => {
                let direction = target.seen_from(frame.camera.position.into(), cx, time);
                frame.lens.projection().project(rotation::unrotate(frame.camera.rotation, direction.into()))
            }
            (None, _) => layer.mark.as_ref().map(|mark| mark.eval(&mut cx.signals, time)),
        };
        EffectState {
            value: value + 0.0,
            screen: screen.or(layer.target.as_ref().map(|_| OUT_OF_SIGHT)),
            actor,
            color: layer.color,
        }
    }
}

impl Compiler<'_> {
    /// The effects of the film or of a shot, in the order of their indices.
    pub(crate) fn effects(&mut self, fields: Fields) -> Vec<(usize, Effect)> {
        let mut effects = Vec::new();
        for entry in self.named(fields, "effects") {
            if let Some(owner) = self.driver_of(&entry.key) {
                let message = format!("effect `{}` has two owners: this, and participant `{owner}`", entry.key);
                self.error::<()>(entry.place, message, "remove one of them");
            }
            let (index, _) = self.plan.effect_names.add(&entry.key);
            let layers = self.under("effects", &entry.key, |c| c.each(entry.node.items(), Self::layer));
            effects.extend(layers.map(|layers| (index, Effect(layers))));
        }
        effects.sort_by_key(|effect| effect.0);
        effects
    }

    fn layer(&mut self, node: &Node) -> Option<Layer> {
        if !node.is_table() {
            return Some(Layer {
                drive: Drive::Track(self.track(node, Quantity::ANY)?),
                mark: None,
                target: None,
                color: None,
            });
        }
        let staged = ["at", "on", "rise", "fall"].iter().any(|key| node.get(key).is_some());
        let fields = self.open(node, if staged { &STAGED } else { &KEYED })?;
        self.at_most_one(fields, &["screen", "target"]);
        Some(Layer {
            mark: self.optional(fields, "screen", |c, node| c.track(node, Quantity::MARK)),
            target: self.optional(fields, "target", Self::target),
            color: self.optional(fields, "color", Self::color),
            drive: if staged { self.staged(fields)? } else { Drive::Track(self.track_in(fields, Quantity::ANY)?) },
        })
    }

    fn staged(&mut self, fields: Fields) -> Option<Drive> {
        let frames = |frames: [f64; 4]| frames.map(|count| count / 24.0);
        let usual = match self.scope.name.as_str() {
            "flash" => frames([3.5, 9.0, 3.5, 7.5]),
            "spike" => frames([0.0, 11.0, 0.0, 13.0]),
            _ => [0.0, 0.25, 0.0, 0.25],
        };
        // One stated length means that the author is shaping it: the usual lead and hold would then surprise.
        let shaped = ENVELOPE.keys.iter().any(|key| fields.has(key.name));
        let shape = self.envelope(fields, if shaped { [0.0, usual[1], 0.0, usual[3]] } else { usual });
        let gain = self.scalar_or(fields, "gain", Quantity::ANY, 1.0);
        match self.exactly_one(fields, &["at", "on"])? {
            "at" => Some(Drive::At(self.required(fields, "at", Self::moment)?, shape, gain)),
            _ => Some(Drive::On(self.required(fields, "on", Self::cue)?, shape, gain)),
        }
    }
}
