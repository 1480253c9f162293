//! The two sides of a cut. Findings belong to the incoming shot.

mod handover;
mod jump;
mod line;
mod matched;

use crate::code::Code;
use crate::report::{Fault, Report};
use crate::staging::Staging;
use crate::view::View;
use shotlist::inspect::PositionKind;
use shotlist::{Place, Pose, Time};

/// Marks further apart than this are seen to differ.
const SAME_MARK: f64 = 0.02;

/// The last instant of one shot, or the first of the next.
#[derive(Clone, Copy)]
struct Side<'a> {
    staging: &'a Staging<'a>,
    view: &'a View,
    /// Shake is no part of a composition, so this is without it.
    camera: Pose,
}

impl Side<'_> {
    /// An actor's position in the camera's axes.
    fn offset(&self, actor: usize) -> [f64; 3] {
        self.camera.to_local(self.view.position(actor).into())
    }

    fn mark(&self, actor: usize) -> Option<[f64; 2]> {
        self.view.frame.lens.projection().project(self.offset(actor))
    }

    fn width(&self, actor: usize) -> f64 {
        self.view.width(self.staging, actor)
    }

    /// The things in frame that could be what a shot is about: whole actors that fit in the frame.
    fn figures(&self) -> impl Iterator<Item = usize> {
        let Self { staging, view, .. } = *self;
        let is_figure = move |&actor: &usize| {
            let blocking = &staging.cast[actor];
            let own_width =
                view.frame.lens.projection().width(2.0 * view.sights[actor].radius, view.frame.range(actor));
            let rides_camera = blocking.position == PositionKind::Relative { to: None };
            view.sights[actor].framed && blocking.parent.is_none() && !rides_camera && own_width < 1.0
        };
        staging.actors().filter(is_figure)
    }
}

type Sides<'a> = [Side<'a>; 2];

fn fault([_, incoming]: Sides, code: Code, place: Place) -> Fault {
    incoming.staging.fault(code, incoming.staging.shot.start, place)
}

/// A fault of where the incoming camera stands. Set-ups are shared, but each cut is a cause of its own.
fn camera_fault(sides: Sides, code: Code) -> Fault {
    let staging = sides[1].staging;
    let place = if staging.camera.position_in_shot { staging.position_place(None) } else { staging.shot.place };
    fault(sides, code, place).about(staging.index)
}

pub fn cut(stagings: [&Staging; 2], views: [&View; 2], report: &mut Report) {
    let shot = stagings[1].shot;
    if shot.hard_cut || shot.dissolve > Time::ZERO || views.iter().any(|view| view.covered) {
        return;
    }
    // A blend starts from the outgoing camera as it was drawn, so only the actors can jump.
    let blends = shot.blend > Time::ZERO;
    let sides = [0, 1].map(|side| {
        let view = views[side];
        Side { staging: stagings[side], view, camera: if blends { view.frame.camera } else { view.steady.0 } }
    });
    if !handover::judge(sides, report) && !blends && !matched::judge(sides, report) {
        jump::check(sides, report);
        line::check(sides, report);
    }
}
