//! The two sides of a cut. Findings belong to the incoming shot.

mod continuity;
mod handover;
mod jump;
mod line;
mod matched;

use crate::code::Code;
use crate::report::Fault;
use crate::sample::Sample;
use crate::shot_check::Log;
use crate::shot_context::ShotContext;
use shotlist::inspect::PositionKind;
use shotlist::{Place, Pose, Time};

/// Marks further apart than this are seen to differ.
const SAME_MARK: f64 = 0.02;

/// The last instant of one shot, or the first of the next.
#[derive(Clone, Copy)]
struct Side<'a> {
    context: &'a ShotContext<'a>,
    sample: &'a Sample,
    /// The camera without shake, which is no part of a composition.
    camera: Pose,
}

impl Side<'_> {
    /// An actor's position in the camera's axes.
    fn offset(&self, actor: usize) -> [f64; 3] {
        self.camera.to_local(self.sample.position(actor).into())
    }

    fn mark(&self, actor: usize) -> Option<[f64; 2]> {
        self.sample.frame.lens.projection().project(self.offset(actor))
    }

    fn width(&self, actor: usize) -> f64 {
        self.sample.width(self.context, actor)
    }

    /// The things in frame that could be what a shot is about: whole actors that fit in the frame.
    fn figures(&self) -> impl Iterator<Item = usize> {
        let Self { context, sample, .. } = *self;
        let is_figure = move |&actor: &usize| {
            let blocking = &context.cast[actor];
            let own_width =
                sample.frame.lens.projection().width(2.0 * sample.visibility[actor].radius, sample.frame.range(actor));
            let rides_camera = blocking.position == PositionKind::Relative { to: None };
            sample.visibility[actor].framed && blocking.parent.is_none() && !rides_camera && own_width < 1.0
        };
        sample.visible().filter(is_figure)
    }
}

type Sides<'a> = [Side<'a>; 2];

fn fault([_, incoming]: Sides, code: Code, place: Place) -> Fault {
    incoming.context.fault(code, incoming.context.shot.start, place)
}

/// A fault in the incoming camera's position. Several shots may share a set-up, so the shot's index keeps their faults
/// apart.
fn camera_fault(sides: Sides, code: Code) -> Fault {
    let context = sides[1].context;
    let place = if context.camera.position_in_shot { context.position_place(None) } else { context.shot.place };
    fault(sides, code, place).about(context.index)
}

/// Checks one cut. Each pair holds the outgoing side, then the incoming one.
pub fn cut(contexts: [&ShotContext; 2], samples: [&Sample; 2], Log { report, spare, .. }: &mut Log) {
    let shot = contexts[1].shot;
    if shot.hard_cut || shot.dissolve > Time::ZERO || samples.iter().any(|sample| sample.covered) {
        return;
    }
    // A blend starts from the outgoing camera as it was drawn, so only the actors can jump.
    let blends = shot.blend > Time::ZERO;
    let sides = [0, 1].map(|side| {
        let sample = samples[side];
        Side { context: contexts[side], sample, camera: if blends { sample.frame.camera } else { sample.steady.0 } }
    });
    continuity::check(sides, report);
    if !handover::judge(sides, report) && !blends && !matched::judge(sides, report) {
        jump::check(sides, report);
        line::check(sides, spare, report);
    }
}
