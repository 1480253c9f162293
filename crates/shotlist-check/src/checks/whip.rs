//! A camera that jumps within a shot, or is whipped round by what it looks at.

use crate::code::Code;
use crate::staging::Staging;
use crate::sweep::{Log, Watch};
use crate::view::{View, ratio};
use crate::words;
use glam::DVec3;
use shotlist::inspect::{AimKind, PositionKind};
use shotlist::{Frame, Pose, Time};
use shotlist_math::rotation;

/// Degrees a frame, at 24 frames a second or more.
const WHIP: f64 = 2.0;
/// A turn that is plainly meant, such as an orbit, may be this many times as fast.
const MEANT: f64 = 3.0;
/// Degrees from straight up or down, where a level camera loses its heading.
const POLE: f64 = 2.0;
/// A jump is seen from this many degrees, this share of the way to the nearest thing, or this change of angle of view.
const JUMP: [f64; 3] = [2.0, 0.03, 0.05];

#[derive(Default)]
pub struct Whip {
    /// The fastest turn in degrees a frame, and the fastest near a pole.
    fastest: (f64, Time),
    at_pole: (f64, Time),
    turned: f64,
    travelled: bool,
    /// The least and greatest range of the subject.
    ranges: Option<[f64; 2]>,
    last_step: [f64; 3],
    spare: Frame,
}

/// The turn, the move and the zoom between two cameras.
fn step(from: (Pose, f64), to: (Pose, f64)) -> [f64; 3] {
    let moved = DVec3::from(from.0.position).distance(to.0.position.into());
    [rotation::between(from.0.rotation, to.0.rotation), moved, ratio(from.1, to.1) - 1.0]
}

impl Whip {
    /// Whether the turn is the point of the shot, rather than forced on it by something that comes close.
    fn is_meant(&self, staging: &Staging) -> bool {
        let subject = staging.subjects.first().copied();
        let mean = self.turned / staging.film.rate().frame_at(staging.shot.end - staging.shot.start);
        let stands = subject.is_none_or(|subject| staging.cast[subject].position == PositionKind::Fixed);
        match staging.camera.position {
            PositionKind::Orbit { .. } => true,
            // It keeps its distance, once it has taken up its lag.
            PositionKind::Follow { subject: followed } if followed == subject => true,
            _ if subject.is_none() && !self.travelled => true,
            _ => {
                (stands && self.fastest.0 < 2.0 * mean) || self.ranges.is_some_and(|[least, most]| most < 1.25 * least)
            }
        }
    }

    /// Narrows a sudden change down to a tick. What is left of it then is a true jump.
    fn narrow(&mut self, staging: &Staging, views: [&View; 2], channel: usize) -> (Time, [f64; 3]) {
        let [mut from, mut to] = views.map(|view| (view.time(), view.steady));
        while to.0 - from.0 > Time::TICK {
            let time = from.0 + Time::from_ticks((to.0 - from.0).ticks() / 2);
            let middle = (time, staging.stage.steady_camera(staging.index, time, &mut self.spare));
            if step(from.1, middle.1)[channel] > step(middle.1, to.1)[channel] { to = middle } else { from = middle }
        }
        (to.0, step(from.1, to.1))
    }

    /// Reports a jump between two instants, and returns whether there was one.
    fn splice(&mut self, staging: &Staging, views: [&View; 2], change: [f64; 3], log: &mut Log) -> bool {
        let last = std::mem::replace(&mut self.last_step, change);
        let depth = || {
            let ranges =
                views.into_iter().flat_map(|view| view.scenery().map(|actor| view.sights[actor].centre.length()));
            ranges
                .chain(staging.subjects.first().map(|&actor| views[1].frame.range(actor)))
                .fold(f64::INFINITY, f64::min)
        };
        for channel in (0..3).filter(|&channel| change[channel] > 3.0 * last[channel]) {
            let seen = JUMP[channel] * if channel == 1 { depth() } else { 1.0 };
            if change[channel] < seen {
                continue;
            }
            let (time, jump) = self.narrow(staging, views, channel);
            // A level camera that passes under or over its target flips at once; that is the worst of whips.
            let flips = is_look_at(staging) && channel == 0 && views[1].steady.0.forward()[1].abs() > 0.8;
            if jump[channel] < seen.max(0.25 * change[channel]) || flips {
                continue;
            }
            let moved = jump[1] > JUMP[1] * depth() || channel == 1;
            let (value, what, place) = match channel {
                _ if moved => (jump[1], words::length(jump[1]), staging.position_place(None)),
                0 => (jump[0], format!("{}°", words::number(jump[0])), staging.aim_place(None)),
                _ => (
                    jump[2],
                    format!("{} in its angle of view", words::percent(jump[2])),
                    staging.place(staging.index, &["lens"]),
                ),
            };
            log.report.add(staging.fault(Code::Splice, time, place).high(value), || {
                (
                    format!("the camera jumps {what} in the middle of the shot"),
                    "start a new shot there, so that hosts are told of the cut",
                )
            });
            return true;
        }
        false
    }
}

fn is_look_at(staging: &Staging) -> bool {
    matches!(staging.camera.aim, AimKind::LookAt { .. })
}

impl Watch for Whip {
    fn see(&mut self, staging: &Staging, now: &View, before: Option<&View>, log: &mut Log) {
        let Some(before) = before.filter(|before| !before.covered && !now.covered) else { return };
        let change = step(before.steady, now.steady);
        if self.splice(staging, [before, now], change, log) || !is_look_at(staging) {
            return;
        }
        let rate = change[0] / (before.lasts * staging.film.rate().fps());
        let is_level = matches!(staging.camera.aim, AimKind::LookAt { level: true, .. });
        let at_pole = is_level && now.steady.0.forward()[1].abs() > libm::cos(POLE.to_radians());
        for record in std::iter::once(&mut self.fastest).chain(at_pole.then_some(&mut self.at_pole)) {
            if rate > record.0 * (1.0 + 1e-6) {
                *record = (rate, now.time());
            }
        }
        self.turned += change[0];
        self.travelled |= change[1] > 0.0;
        if let Some(range) = staging.subjects.first().map(|&subject| now.frame.range(subject)) {
            self.ranges = Some(self.ranges.map_or([range; 2], |[least, most]| [least.min(range), most.max(range)]));
        }
    }

    fn finish(&mut self, staging: &Staging, log: &mut Log) {
        let rate = staging.film.rate();
        let limit = WHIP * (24.0 / rate.fps()).max(1.0);
        let is_whip = self.fastest.0 > limit * if self.is_meant(staging) { MEANT } else { 1.0 };
        let over_pole = self.at_pole.0 > 0.25 * limit;
        if !is_whip && !over_pole {
            return;
        }
        let (turn, time) = self.fastest;
        log.report.add(staging.fault(Code::LookAtWhip, time, staging.aim_place(None)).high(turn), || {
            let target = staging.subjects.first().map_or("its target".to_owned(), |&subject| staging.name(subject));
            let (how, hint) = match over_pole {
                true => (" through the vertical", "pass to one side of it, or set `up` to another axis"),
                false => ("", "stand further off, give the aim a `lag`, or lock the camera off and let it pass"),
            };
            (format!("the camera whips round at {}° a frame to follow {target}{how}", words::number(turn)), hint)
        });
    }
}
