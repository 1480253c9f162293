//! What the game would do badly with a mission's shots.

use std::collections::{BTreeSet, HashSet};

use glam::Vec3;

use super::take::Take;
use crate::error::Warning;
use crate::starlancer::leg::Leg;
use crate::starlancer::{Command, Mission, Path, Route, Script};

/// The ticks in a frame on a slow machine, at 25 frames a second.
const SLOW_FRAME: u16 = 4;

pub(super) fn find(mission: &Mission, script: &Script, takes: &[Take]) -> Vec<Warning> {
    let commands = || script.routines().iter().flat_map(|routine| &routine.instructions).map(|i| i.command);
    let created: HashSet<_> =
        commands().filter_map(|c| if let Command::Create(ships) = c { Some(ships) } else { None }).collect();
    let created = created.into_iter().flat_map(|ships| mission.members(ships)).chain(mission.curve_ships());
    let mut hazards =
        Hazards { mission, created: created.chain([0]).collect(), timed: HashSet::new(), warnings: Vec::new() };
    takes.iter().for_each(|take| hazards.take(take));
    let followed = commands().filter_map(|c| if let Command::Follow(_, order) = c { Some(order.curve) } else { None });
    for curve in followed.collect::<BTreeSet<_>>() {
        if mission.path(curve).is_some_and(|path| path.loops()) {
            hazards.warn(
                "loop",
                format!("ships follow the path from curve {curve}, which loops, so in the original they never finish"),
            );
        }
    }
    hazards.warnings
}

struct Hazards<'m> {
    mission: &'m Mission,
    created: HashSet<usize>,
    /// The curves whose markers have been tried, each with its ticks.
    timed: HashSet<(usize, u32)>,
    warnings: Vec<Warning>,
}

impl Hazards<'_> {
    fn warn(&mut self, code: &'static str, message: String) {
        self.warnings.push(Warning::new(code, message));
    }

    fn take(&mut self, take: &Take) {
        let (order, ships) = (&take.order, self.mission.ships().len());
        match order.shot.route {
            Route::Curve(curve) if let Some(path) = self.mission.path(curve) => self.path(take, &path),
            Route::Ship(ship) if ship < ships => {}
            _ => self.warn(
                "no-path",
                format!("{order} has neither a curve nor a ship to be at, which crashes the original"),
            ),
        }
        let is_aimed = order.shot.target.is_some_and(|ship| ship < ships);
        let mut seen = HashSet::new();
        for run in take.camera.iter().filter(|_| !is_aimed) {
            let (pass, [start, end]) = run.what;
            let Some(curve) = pass.curve.filter(|&curve| seen.insert(curve)) else { continue };
            let sweeps =
                [("somersault", "pitches", start.pitch, end.pitch), ("long-turn", "turns", start.yaw, end.yaw)];
            for (code, verb, from, to) in sweeps.into_iter().filter(|(_, _, from, to)| to - from > 180.0) {
                let (sweep, to) = (to - from, to % 360.0);
                self.warn(
                    code,
                    format!(
                        "{order} {verb} {sweep} degrees on curve {curve}, from {from} to {to}: angles only ever rise"
                    ),
                );
            }
            let ends = [self.mission.curves()[curve].start, self.mission.curves()[curve].end];
            if let Some(ship) = ends.into_iter().flatten().find(|ship| *ship < ships && !self.created.contains(ship)) {
                let message = format!(
                    "{order} takes angles from {}, which nothing creates, so the game's may differ",
                    self.ship(ship)
                );
                self.warn("uncreated-ship", message);
            }
        }
    }

    fn path(&mut self, take: &Take, path: &Path) {
        let (order, curves) = (&take.order, self.mission.curves());
        if path.loops() {
            let count = path.curves().len();
            self.warn(
                "loop",
                format!("{order} is on a path that loops, which hangs the original; it ends here after {count} curves"),
            );
        }
        let mut seen = HashSet::new();
        let legs = path.curves().iter().copied().zip(path.camera_ticks(order.shot.seconds)).enumerate();
        for (place, (curve, ticks)) in legs.take_while(|(_, (curve, _))| seen.insert(*curve)) {
            if ticks == 0 {
                self.warn(
                    "no-time",
                    format!("{order} leaves no tick for curve {curve}, so the original divides by zero"),
                );
            }
            if curves[curve].end.is_none_or(|ship| ship >= self.mission.ships().len()) {
                self.warn("no-end-ship", format!("curve {curve} has no end ship, so the original reads stray angles"));
            }
            if let Some(&next) = path.curves().get(place + 1) {
                let gap = Vec3::from(curves[curve].to).distance(curves[next].from.into());
                if gap > 1e-3 * path.length() {
                    self.warn(
                        "jump",
                        format!(
                            "{order} jumps {gap:.0} units from the end of curve {curve} to the start of curve {next}"
                        ),
                    );
                }
            }
            self.markers(take, curve, ticks);
        }
    }

    fn markers(&mut self, take: &Take, curve: usize, ticks: u32) {
        let markers = self.mission.markers(curve);
        if markers.is_empty() || !self.timed.insert((curve, ticks)) {
            return;
        }
        let [fast, slow] = [1, SLOW_FRAME].map(|dt| fired(self.mission, Leg::new(Some(curve), ticks), dt));
        for (place, &(at, ship)) in markers.iter().enumerate() {
            let fate = if at <= 0.0 {
                "never fires, because it is not past the curve's start"
            } else if markers.get(place + 1).is_some_and(|next| next.0 == at) {
                "never fires, because a later ship marks the same place"
            } else if at >= 1.0 {
                "fires only if a frame overshoots it, because it is not before the curve's end"
            } else if !fast.contains(&ship) {
                "never fires, because only one marker fires a frame and the curve ends first"
            } else if !slow.contains(&ship) {
                "is lost at 25 frames a second, because only one marker fires a frame"
            } else {
                continue;
            };
            self.warn(
                "lost-marker",
                format!("in {}, the marker {} at {at} on curve {curve} {fate}", take.order, self.ship(ship)),
            );
        }
    }

    fn ship(&self, ship: usize) -> String {
        format!("{:?} (ship {ship})", self.mission.ships()[ship].name)
    }
}

fn fired(mission: &Mission, mut leg: Leg, dt: u16) -> HashSet<usize> {
    let mut fired = HashSet::new();
    loop {
        leg.advance(dt);
        fired.extend(leg.reached(mission));
        if leg.is_over() {
            return fired;
        }
    }
}
