//! Travelling along a path.

use super::{AnyPosition, PositionForm, RIDE};
use crate::data::{PositionKind, Positioned, RoleId};
use crate::kit::{Clock, Fields, Quantity, Reader, Sampler, Timed, Track, Variant};
use crate::motion::path::read_route;
use crate::motion::route::{Routes, Timing};
use shotlist_math::Time;
use shotlist_text::form;

form! { TRAVEL "Path position" + RIDE, "Along a path and any that it chains to. By default the actor faces the way it goes, or as the path's knots say." {
    "path": Text => "The path.",
    "progress": Track(&Number) => "The share of the way. It clamps, or wraps on a closed path. By default it runs evenly from 0 to 1 over the span.",
    "delay": Duration => "Without `progress`: how long to wait at the start.",
    "length": Duration => "Without `progress`: how long the journey takes. Default: the rest of the span.",
    "reverse": Flag => "Goes from the end to the start.",
    "timing": Choice(&["distance", "parameter", "segments"]) => "`\"distance\"` (the default) keeps a constant speed. `\"parameter\"` shares the time among segments by length, but follows each curve's own parameter. `\"segments\"` does so with equal shares.",
}}

enum Progress {
    Even { clock: Clock, start: Time, length: Time },
    Track(Track<1>),
}

pub(crate) struct Travel {
    pub path: usize,
    pub timing: Timing,
    progress: Progress,
    reverse: bool,
}

pub(super) const VARIANT: Variant<AnyPosition> = Variant { keys: &["path"], form: &TRAVEL, read };

fn read(c: &mut Reader, fields: Fields) -> Option<AnyPosition> {
    let timings = [("distance", Timing::Distance), ("parameter", Timing::Parameter), ("segments", Timing::Segments)];
    let timing = c.optional(fields, "timing", |c, node| c.choice(node, &timings)).unwrap_or(Timing::Distance);
    let reverse = c.optional(fields, "reverse", Reader::flag).unwrap_or(false);
    c.at_most_one(fields, &["progress", "delay"]);
    c.at_most_one(fields, &["progress", "length"]);
    if c.outline.is_interactive && c.scope.shot.is_none() && !fields.has("length") && !fields.has("progress") {
        let message = "this journey is to last as long as the film, but that depends on the player";
        c.error::<()>(fields.node.place, message, "give it a `length`");
    }
    let start = c.span()[0] + c.span_or(fields, "delay", Time::ZERO);
    let length = c.span_or(fields, "length", c.span()[1] - start).max(Time::TICK);
    let progress = c.optional(fields, "progress", |c, node| c.track(node, Quantity::ANY));
    let path = c.required(fields, "path", read_route)?;
    Some(Box::new(Travel {
        path,
        timing,
        progress: progress.map_or(Progress::Even { clock: c.clock(), start, length }, Progress::Track),
        reverse,
    }))
}

impl Travel {
    /// Whether its progress is known never to turn back.
    pub fn is_one_way(&self) -> bool {
        matches!(self.progress, Progress::Even { .. })
    }

    /// The share of the way, before any clamping or wrapping.
    pub fn progress(&self, cx: &mut (impl Timed + ?Sized)) -> f64 {
        let share = match &self.progress {
            Progress::Even { clock, start, length } => {
                ((cx.clock(*clock) - *start).ticks() as f64 / length.ticks() as f64).clamp(0.0, 1.0)
            }
            Progress::Track(track) => track.get(cx),
        };
        if self.reverse { 1.0 - share } else { share }
    }
}

impl PositionForm for Travel {
    fn eval(&self, cx: &mut dyn Sampler, _: RoleId) -> Positioned {
        let progress = self.progress(cx);
        let pose = cx.prepared().get::<Routes>().0[self.path].pose(progress, self.timing, self.reverse);
        Positioned::facing(pose.position, pose.rotation)
    }

    fn kind(&self) -> PositionKind {
        PositionKind::Path
    }

    fn is_carried(&self) -> bool {
        true
    }

    fn has_facing(&self) -> bool {
        true
    }
}
