//! Hands that lose their grip, and forearms that end in view or stretch.

use crate::code::Code;
use crate::staging::Staging;
use crate::sweep::{Log, Watch};
use crate::view::{View, Window, basis};
use crate::words;
use glam::DVec3;
use shotlist::inspect::{Forearm, PositionKind};

/// Metres.
const SLIP: f64 = 0.005;
/// Times a forearm's own length.
const STRETCH: [f64; 2] = [0.5, 2.0];

/// The actors that take their pose from stations, with nothing written to set them off those.
pub struct Hands(Vec<usize>);

impl Hands {
    pub fn new(staging: &Staging) -> Self {
        let on_stations = |&actor: &usize| {
            matches!(staging.cast[actor].position, PositionKind::Stations { .. })
                && !staging.cast[actor].has_view_offset
        };
        Self(staging.actors().filter(on_stations).collect())
    }
}

/// The socket that an actor is resting on, if that is on a prop, and the prop.
fn grip(staging: &Staging, now: &View, hand: usize) -> Option<(usize, usize)> {
    let PositionKind::Stations { stations } = &staging.cast[hand].position else { return None };
    let time = if staging.cast[hand].position_in_shot { now.time() } else { staging.film.clock(hand, now.time()) };
    let next = stations.partition_point(|station| station.0 <= time);
    let socket =
        stations[next.saturating_sub(1)].1.filter(|&from| stations.get(next).is_none_or(|to| to.1 == Some(from)))?;
    let prop = staging.cast[socket].parent??;
    (now.sights[prop].drawn && !staging.belongs_to(hand, prop) && !now.frame.actors[hand].held)
        .then_some((socket, prop))
}

fn forearm(staging: &Staging, now: &View, arm: &Forearm, log: &mut Log) {
    let frame = &now.frame;
    let fault = |code| staging.fault(code, now.time(), staging.position_place(Some(arm.actor)));
    let stretch = frame.actors[arm.actor].scale[2] / frame.actors[arm.hand].scale[2];
    if !(STRETCH[0]..=STRETCH[1]).contains(&stretch) {
        log.report.add(fault(Code::ForearmStretch).high(stretch).ranked(stretch.max(1.0 / stretch)), || {
            (
                format!("the forearm of {} is {} times its own length", staging.name(arm.hand), words::number(stretch)),
                "keep the wrist between 0.25 and 0.9 m from its `shoulder`, or change the share `forearm`",
            )
        });
    }

    let axes = basis(frame, arm.actor);
    let seen = |own: DVec3| DVec3::from(frame.camera.to_local((now.position(arm.actor) + axes * own).into()));
    let sides = Window::new(frame).sides;
    let inset = |point: DVec3| sides.iter().fold(f64::INFINITY, |least, side| least.min(side.dot(point)));
    let rim = (0..8).map(|step| libm::sincos(f64::from(step) * std::f64::consts::FRAC_PI_4)).chain([(0.0, 0.0)]);
    let deepest = rim
        .map(|(sin, cos)| inset(seen(DVec3::new(cos * arm.radius, sin * arm.radius, -arm.length))))
        .fold(0.0, f64::max);
    if deepest > 0.0 {
        log.report.add(fault(Code::ForearmEnd).high(deepest), || {
            (
                format!("the forearm of {} ends {} inside the frame", staging.name(arm.hand), words::length(deepest)),
                "raise the share `forearm`, or put its `shoulder` lower and further back",
            )
        });
    }
}

impl Watch for Hands {
    fn see(&mut self, staging: &Staging, now: &View, _: Option<&View>, log: &mut Log) {
        if now.covered {
            return;
        }
        for arm in staging.film.forearms().iter().filter(|arm| now.sights[arm.actor].body_framed) {
            forearm(staging, now, arm, log);
        }
        for &hand in self.0.iter().filter(|&&hand| now.sights[hand].framed) {
            let Some((socket, prop)) = grip(staging, now, hand) else { continue };
            let slip = now.position(hand).distance(now.position(socket));
            if slip > SLIP {
                log.report.add(
                    staging.fault(Code::GripSlip, now.time(), staging.position_place(Some(hand))).high(slip),
                    || {
                        (
                            format!(
                                "{} comes {} off {}",
                                staging.name(hand),
                                words::length(slip),
                                staging.name(socket)
                            ),
                            format!(
                                "move the hand's overlays to {}, and give the two one `parent`",
                                staging.name(prop)
                            ),
                        )
                    },
                );
            }
        }
    }
}
