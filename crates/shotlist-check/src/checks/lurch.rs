//! A keyed camera that changes pace too sharply from one frame to the next.

use crate::code::Code;
use crate::sample::Sample;
use crate::shot_check::{Log, ShotCheck};
use crate::shot_context::ShotContext;
use crate::words;
use glam::{DQuat, DVec3};
use shotlist::Pose;
use shotlist::inspect::{AimKind, PositionKind};

/// The camera's turn may change by this many degrees a frame from one frame to the next, at 24 frames a second.
const LURCH: f64 = 3.5;
/// A plain move starts and stops at full speed, and may do so this many times as sharply.
const FROM_REST: f64 = 4.0;

/// The most that one step may differ from the next, in radians, given whether either is at rest.
fn limit(steps: [DVec3; 2]) -> f64 {
    LURCH.to_radians() * if steps.iter().any(|step| step.length() < 1e-12) { FROM_REST } else { 1.0 }
}

/// The last two whole frames: the camera, and its subject's offset from it.
#[derive(Default)]
pub struct Lurch([Option<(Pose, Option<DVec3>)>; 2]);

impl ShotCheck for Lurch {
    fn observe(&mut self, context: &ShotContext, now: &Sample, _: Option<&Sample>, log: &mut Log) {
        if now.number.is_none() {
            return;
        }
        let pose = now.steady.0;
        let offset = context.subjects.first().map(|&subject| now.position(subject) - DVec3::from(pose.position));
        let earlier = self.0;
        self.0 = [earlier[1], (!now.covered).then_some((pose, offset))];
        let ([Some(first), Some(second)], false) = (earlier, now.covered) else { return };
        // A camera that reads signals or rides an actor is skipped, because its jolts are meant.
        if !context.camera.reads.is_empty() || context.camera.parent.is_some() {
            return;
        }
        // Convert to 24 frames a second. A sudden change of pace scales with the frame's length, and a smooth one with
        // its square, so use whichever factor is more lenient.
        let scale = context.film.rate().fps() / 24.0;
        let scale = scale.min(scale * scale);
        let spin = |from: Pose, to: Pose| {
            let turn = DQuat::from_array(to.rotation) * DQuat::from_array(from.rotation).inverse();
            (turn * turn.w.signum()).to_scaled_axis()
        };
        let time = now.time() - context.frame();
        let spins = [spin(first.0, second.0), spin(second.0, pose)];
        let swerve = spins[0].distance(spins[1]).to_degrees() * scale;
        if swerve > limit(spins).to_degrees() && context.camera.aim != AimKind::Generated {
            log.report.add(context.fault(Code::Lurch, time, context.aim_place(None)).high(swerve), || {
                (
                    format!("the camera's turn changes pace by {}° a frame within one frame", words::number(swerve)),
                    "give the turn more time, ease into it, or space its keys more evenly",
                )
            });
        } else if let (PositionKind::Track, Some(from), Some(via), Some(to)) =
            (&context.camera.position, first.1, second.1, offset)
        {
            let [a, b, c] = [first.0, second.0, pose].map(|pose| DVec3::from(pose.position));
            // It must lurch both in the world and against its subject, which it may be keeping pace with.
            let jolt = (a - b + (c - b)).length().min((from - via + (to - via)).length()) / via.length() * scale;
            if jolt.is_finite() && jolt > limit([b - a, c - b]) {
                log.report.add(context.fault(Code::Lurch, time, context.position_place(None)).high(jolt), || {
                    (
                        format!(
                            "the camera's step changes by {} of its distance from its subject within one frame",
                            words::percent(jolt)
                        ),
                        "key an `orbit`'s `range` instead, which is splined as a logarithm, or ease into the move",
                    )
                });
            }
        }
    }
}
