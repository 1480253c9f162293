//! A craft that holds its nose off the way it flies.

use crate::code::Code;
use crate::staging::Staging;
use crate::sweep::{Log, Watch};
use crate::view::View;
use crate::words;
use glam::DVec3;
use shotlist::inspect::{AimKind, PositionKind};
use shotlist::{Shape, Time};

/// Degrees.
const SLIP: f64 = 20.0;
/// Seconds in frame.
const LONG_ENOUGH: f64 = 0.5;

struct Flight {
    actor: usize,
    seconds: f64,
    /// The least slip, which is what it is judged by: a tumble or a turn passes through zero.
    least: (f64, Time),
    most: f64,
}

pub struct Crab(Vec<Flight>);

impl Crab {
    pub fn new(staging: &Staging) -> Self {
        let flies = |&actor: &usize| {
            let blocking = &staging.cast[actor];
            let steered = matches!(
                (&blocking.position, &blocking.aim),
                (PositionKind::Line { .. }, AimKind::Default | AimKind::Fixed) | (PositionKind::Path, AimKind::Fixed)
            );
            steered && blocking.parent.is_none() && !blocking.rides
        };
        let flight = |actor| Flight { actor, seconds: 0.0, least: (f64::INFINITY, Time::ZERO), most: 0.0 };
        Self(staging.actors().filter(flies).map(flight).collect())
    }
}

/// Whether an actor looks as if it has a front: it is a model, is built of parts, or is longest along Z.
fn has_nose(staging: &Staging, view: &View, actor: usize) -> bool {
    let state = &view.frame.actors[actor];
    state.body.is_none_or(|body| {
        let [low, high] = staging.stage.bounds(body).unwrap_or_default().map(DVec3::from);
        let size = (high - low) * DVec3::from(state.scale);
        matches!(staging.film.bodies()[body].shape, Shape::Model { .. } | Shape::Loft { .. })
            || size.z > 1.2 * size.x.max(size.y)
    })
}

impl Watch for Crab {
    fn see(&mut self, staging: &Staging, now: &View, before: Option<&View>, _: &mut Log) {
        let Some(before) = before.filter(|_| !now.covered) else { return };
        for flight in &mut self.0 {
            let actor = flight.actor;
            if !now.sights[actor].framed || !has_nose(staging, now, actor) {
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

    fn finish(&mut self, staging: &Staging, log: &mut Log) {
        for &Flight { actor, seconds, least: (slip, time), most } in &self.0 {
            if seconds < LONG_ENOUGH || slip < SLIP || most > slip + SLIP {
                continue;
            }
            log.report.add(staging.fault(Code::Crab, time, staging.aim_place(Some(actor))).high(slip), || {
                let hint = match staging.cast[actor].aim {
                    AimKind::Default => {
                        "make the advance rise: from negative to close on the anchor, or positive to leave it"
                    }
                    _ => "remove `aim`, so that it faces the way it goes, and use `attitude` to pitch and bank",
                };
                (format!("{} flies with its nose {}° off its course", staging.name(actor), words::number(slip)), hint)
            });
        }
    }
}
