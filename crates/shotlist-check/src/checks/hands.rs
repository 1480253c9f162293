//! Hands that lose their grip, and forearms that end in view or stretch.

use crate::code::Code;
use crate::sample::{Frustum, Sample, basis};
use crate::shot_check::{Log, ShotCheck};
use crate::shot_context::ShotContext;
use crate::words;
use glam::DVec3;
use shotlist::inspect::{Forearm, PositionKind};

/// A hand may be this many metres off the socket that it holds.
const SLIP: f64 = 0.005;
/// The least and greatest multiple of its own length that a forearm may be drawn at.
const STRETCH: [f64; 2] = [0.5, 2.0];

/// Holds the actors that are placed by stations and have no view offset, so should sit exactly on them.
pub struct Hands(Vec<usize>);

impl Hands {
    pub fn new(context: &ShotContext) -> Self {
        let on_stations = |&actor: &usize| {
            matches!(context.cast[actor].position, PositionKind::Stations { .. })
                && !context.cast[actor].has_view_offset
        };
        Self(context.actors().filter(on_stations).collect())
    }
}

/// If a hand is resting on a socket of a drawn prop, returns that socket and the prop.
fn grip(context: &ShotContext, now: &Sample, hand: usize) -> Option<(usize, usize)> {
    let PositionKind::Stations { stations } = &context.cast[hand].position else { return None };
    let time = if context.cast[hand].position_in_shot { now.time() } else { context.film.clock(hand, now.time()) };
    let next = stations.partition_point(|station| station.0 <= time);
    let socket =
        stations[next.saturating_sub(1)].1.filter(|&from| stations.get(next).is_none_or(|to| to.1 == Some(from)))?;
    let prop = context.cast[socket].parent??;
    (now.visibility[prop].drawn && !context.belongs_to(hand, prop) && !now.frame.actors[hand].held)
        .then_some((socket, prop))
}

fn forearm(context: &ShotContext, now: &Sample, arm: &Forearm, log: &mut Log) {
    let frame = &now.frame;
    let fault = |code| context.fault(code, now.time(), context.position_place(Some(arm.actor)));
    let stretch = frame.actors[arm.actor].scale[2] / frame.actors[arm.hand].scale[2];
    if !(STRETCH[0]..=STRETCH[1]).contains(&stretch) {
        log.report.add(fault(Code::ForearmStretch).high(stretch).ranked(stretch.max(1.0 / stretch)), || {
            (
                format!("the forearm of {} is {} times its own length", context.name(arm.hand), words::number(stretch)),
                "keep the wrist between 0.25 and 0.9 m from its `shoulder`, or change the share `forearm`",
            )
        });
    }

    // Test the centre and eight points round the rim of the forearm's far end. All should be out of frame.
    let axes = basis(frame, arm.actor);
    let seen = |own: DVec3| DVec3::from(frame.camera.to_local((now.position(arm.actor) + axes * own).into()));
    let sides = Frustum::new(frame).sides;
    let inset = |point: DVec3| sides.iter().fold(f64::INFINITY, |least, side| least.min(side.dot(point)));
    let rim = (0..8).map(|step| libm::sincos(f64::from(step) * std::f64::consts::FRAC_PI_4)).chain([(0.0, 0.0)]);
    let deepest = rim
        .map(|(sin, cos)| inset(seen(DVec3::new(cos * arm.radius, sin * arm.radius, -arm.length))))
        .fold(0.0, f64::max);
    if deepest > 0.0 {
        log.report.add(fault(Code::ForearmEnd).high(deepest), || {
            (
                format!("the forearm of {} ends {} inside the frame", context.name(arm.hand), words::length(deepest)),
                "raise the share `forearm`, or put its `shoulder` lower and further back",
            )
        });
    }
}

impl ShotCheck for Hands {
    fn observe(&mut self, context: &ShotContext, now: &Sample, _: Option<&Sample>, log: &mut Log) {
        if now.covered {
            return;
        }
        for arm in context.film.forearms().iter().filter(|arm| now.visibility[arm.actor].body_framed) {
            forearm(context, now, arm, log);
        }
        for &hand in self.0.iter().filter(|&&hand| now.visibility[hand].framed) {
            let Some((socket, prop)) = grip(context, now, hand) else { continue };
            let slip = now.position(hand).distance(now.position(socket));
            if slip > SLIP {
                log.report.add(
                    context.fault(Code::GripSlip, now.time(), context.position_place(Some(hand))).high(slip),
                    || {
                        (
                            format!(
                                "{} comes {} off {}",
                                context.name(hand),
                                words::length(slip),
                                context.name(socket)
                            ),
                            format!(
                                "move the hand's overlays to {}, and give the two one `parent`",
                                context.name(prop)
                            ),
                        )
                    },
                );
            }
        }
    }
}
