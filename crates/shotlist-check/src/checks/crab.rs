//! A craft whose nose points away from its direction of travel.

use crate::code::Code;
use crate::sample::Sample;
use crate::shot_check::{Log, ShotCheck};
use crate::shot_context::ShotContext;
use crate::words;
use glam::DVec3;
use shotlist::inspect::{AimKind, PositionKind};
use shotlist::{Shape, Time};

/// The nose may be this many degrees off the course.
const SLIP: f64 = 20.0;
/// A craft is judged only if it is in frame for this many seconds.
const LONG_ENOUGH: f64 = 0.5;

struct Flight {
    actor: usize,
    seconds: f64,
    /// The smallest angle between nose and course, and its time. The craft is judged by this, because the angle passes
    /// through zero during a tumble or a turn, which are not faults.
    least: (f64, Time),
    most: f64,
}

pub struct Crab(Vec<Flight>);

impl Crab {
    pub fn new(context: &ShotContext) -> Self {
        let flies = |&actor: &usize| {
            let blocking = &context.cast[actor];
            let steered = matches!(
                (&blocking.position, &blocking.aim),
                (PositionKind::Line { .. }, AimKind::Default | AimKind::Fixed) | (PositionKind::Path, AimKind::Fixed)
            );
            steered && blocking.parent.is_none() && !blocking.rides
        };
        let flight = |actor| Flight { actor, seconds: 0.0, least: (f64::INFINITY, Time::ZERO), most: 0.0 };
        Self(context.actors().filter(flies).map(flight).collect())
    }
}

/// Whether an actor looks as if it has a front: it is a model, is built of parts, or is longest along Z.
fn has_nose(context: &ShotContext, sample: &Sample, actor: usize) -> bool {
    let state = &sample.frame.actors[actor];
    state.body.is_none_or(|body| {
        let [low, high] = context.stage.bounds(body).unwrap_or_default().map(DVec3::from);
        let size = (high - low) * DVec3::from(state.scale);
        matches!(context.film.bodies()[body].shape, Shape::Model { .. } | Shape::Loft { .. })
            || size.z > 1.2 * size.x.max(size.y)
    })
}

impl ShotCheck for Crab {
    fn observe(&mut self, context: &ShotContext, now: &Sample, before: Option<&Sample>, _: &mut Log) {
        let Some(before) = before.filter(|_| !now.covered) else { return };
        for flight in &mut self.0 {
            let actor = flight.actor;
            if !now.visibility[actor].framed || !has_nose(context, now, actor) {
                continue;
            }
            let came_from = now.frame.actors[actor].pose.to_local(before.position(actor).into());
            // Pitch is the author's to choose, so only the sideways part counts.
            if let Some(behind) = DVec3::from(came_from).try_normalize().filter(|behind| behind.y.abs() < 0.9) {
                let slip = libm::atan2(behind.x.abs(), behind.z).to_degrees();
                flight.seconds += before.lasts;
                flight.most = flight.most.max(slip);
                if slip < flight.least.0 - 1e-6 {
                    flight.least = (slip, now.time());
                }
            }
        }
    }

    fn finish(&mut self, context: &ShotContext, log: &mut Log) {
        for &Flight { actor, seconds, least: (slip, time), most } in &self.0 {
            if seconds < LONG_ENOUGH || slip < SLIP || most > slip + SLIP {
                continue;
            }
            log.report.add(context.fault(Code::Crab, time, context.aim_place(Some(actor))).high(slip), || {
                let hint = match context.cast[actor].aim {
                    AimKind::Default => {
                        "make the advance rise: from negative to close on the anchor, or positive to leave it"
                    }
                    _ => "remove `aim`, so that it faces the way it goes, and use `attitude` to pitch and bank",
                };
                (format!("{} flies with its nose {}° off its course", context.name(actor), words::number(slip)), hint)
            });
        }
    }
}
