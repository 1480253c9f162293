//! Aims and lenses that could not be solved as written, or that were solved by tilting the horizon.

use crate::code::Code;
use crate::sample::Sample;
use crate::shot_check::{Log, ShotCheck};
use crate::shot_context::ShotContext;
use crate::words;
use shotlist::inspect::{AimKind, Note, NoteKind};
use shotlist_math::rotation;

/// A second target may miss its mark by this share of the frame's height.
const MISS: f64 = 0.02;
/// The horizon may tilt by this many degrees.
const TILT: f64 = 3.0;

pub struct Clamps {
    /// Whether the camera takes the shortest turn to its mark, and nothing else asks for roll.
    may_tilt: bool,
}

impl Clamps {
    pub fn new(context: &ShotContext) -> Self {
        let has_key = |key| context.has_key(&["camera", "aim", key]);
        let unlevel = matches!(context.camera.aim, AimKind::LookAt { level: false, .. });
        Self { may_tilt: unlevel && !context.camera.has_attitude && !has_key("up") && !has_key("second") }
    }
}

impl ShotCheck for Clamps {
    fn observe(&mut self, context: &ShotContext, now: &Sample, _: Option<&Sample>, log: &mut Log) {
        for &Note { actor, kind, value } in &now.frame.notes {
            let code = match kind {
                NoteKind::UnreachableMark => Code::UnreachableMark,
                NoteKind::Overhead => Code::AimOverhead,
                NoteKind::TargetAtEye => Code::TargetAtEye,
                NoteKind::LensClamped => Code::LensClamped,
                NoteKind::TargetsInLine => Code::TargetsInLine,
                NoteKind::SecondTarget if value.abs() > MISS * now.frame.lens.fov => Code::SecondTarget,
                NoteKind::SecondTarget => continue,
            };
            let place = if code == Code::LensClamped {
                context.place(context.index, &["lens"])
            } else {
                context.aim_place(actor)
            };
            let fault = context.fault(code, now.time(), place).high(value).ranked(value.abs());
            log.report.add(fault, || explain(kind, &context.name(actor), value));
        }

        let roll =
            if self.may_tilt && !now.covered { rotation::to_angles(now.steady.0.rotation)[2].abs() } else { 0.0 };
        if roll > TILT {
            log.report.add(context.fault(Code::TiltedHorizon, now.time(), context.aim_place(None)).high(roll), || {
                (
                    format!(
                        "the horizon tilts {}°, because `level = false` and the mark is off centre",
                        words::number(roll)
                    ),
                    "remove `level = false`, and use `attitude.bank` for any tilt that you want",
                )
            });
        }
    }
}

fn explain(kind: NoteKind, who: &str, value: f64) -> (String, &'static str) {
    let degrees = words::number(value.abs());
    match kind {
        NoteKind::UnreachableMark => (
            format!("{who} cannot stay level and put its target on the mark: it misses by {degrees}°"),
            "bring the mark nearer the middle, look less steeply, or set `level = false`",
        ),
        NoteKind::Overhead => (
            format!(
                "{who} looks straight {}, where it has no heading and takes 0°",
                if value > 0.0 { "up" } else { "down" }
            ),
            "say which way the top of the frame faces with `up`, as in `up = [0, 0, -1]`",
        ),
        NoteKind::TargetAtEye => (
            format!("{who} looks at the very point where it stands, so it keeps its default aim"),
            "move it off its target, or give the aim an `offset`",
        ),
        NoteKind::LensClamped => (
            format!("the lens is driven out of its range, and is held at {value:.2}°"),
            "keep the field of view between 0.01° and 179.99°: check the `gain` and `offset` of what drives it",
        ),
        NoteKind::SecondTarget => (
            format!(
                "the two targets of {who} are {degrees}° {} than their marks, so the second misses",
                if value > 0.0 { "further apart" } else { "closer together" }
            ),
            "no turn can mend that: move the camera, change the lens, or move the second mark",
        ),
        NoteKind::TargetsInLine => (
            format!("the two targets of {who}, or their marks, are in line, so the second cannot set the roll"),
            "keep them more than half a degree apart, or aim at one target alone",
        ),
    }
}
