//! The ships of a rehearsal. With no steering to go by, a ship on a path is always exactly on its goal.

use std::collections::BTreeMap;

use glam::Vec3;

use super::take::{Motion, Pass};
use crate::starlancer::leg::Leg;
use crate::starlancer::{Angles, Fleet, FollowOrder, Follower, Mission, Subject};

pub(super) struct Traffic<'m> {
    mission: &'m Mission,
    pub fleet: Fleet,
    moved: BTreeMap<usize, Mover<'m>>,
}

#[derive(Default)]
struct Mover<'m> {
    order: Option<(Follower<'m>, FollowOrder)>,
    /// The leg that moved it in the last tick.
    flown: Option<Leg>,
}

impl<'m> Traffic<'m> {
    pub fn new(mission: &'m Mission) -> Self {
        Self { mission, fleet: Fleet::new(mission), moved: BTreeMap::new() }
    }

    /// How many ships the script has moved.
    pub fn len(&self) -> usize {
        self.moved.len()
    }

    pub fn is_moving(&self) -> bool {
        self.moved.values().any(|mover| mover.order.as_ref().is_some_and(|(follower, _)| !follower.is_finished()))
    }

    pub fn follow(&mut self, ships: Subject, order: FollowOrder) {
        let follower = Follower::new(self.mission, order, &self.fleet);
        let Some(approach) = follower.approach() else { return };
        for ship in self.mission.members(ships) {
            self.fleet.place(ship, approach.position);
            self.fleet
                .turn(ship, Angles::runtime((Vec3::from(approach.facing) - Vec3::from(approach.position)).into()));
            self.moved.insert(ship, Mover { order: Some((follower.clone(), order)), flown: None });
        }
    }

    /// Moves each of `ships` from where it is to where `to` says.
    pub fn relocate(&mut self, ships: Subject, to: impl Fn(Vec3) -> Vec3) {
        for ship in self.mission.members(ships) {
            self.fleet.place(ship, to(self.fleet.position(ship).unwrap_or_default().into()).into());
            self.moved.entry(ship).or_default();
        }
    }

    /// Runs one tick, and lists the ships that ShipReached is raised on.
    pub fn tick(&mut self) -> Vec<usize> {
        let mut reached = Vec::new();
        for (&ship, mover) in &mut self.moved {
            mover.flown = None;
            let Some((follower, _)) = &mut mover.order else { continue };
            let (Some(mut leg), Some(frame)) = (follower.leg(), follower.step(1)) else { continue };
            leg.advance(1);
            let (_, position) = follower.point(frame.curve, leg.t(0.0).min(1.0));
            let step = Vec3::from(position) - Vec3::from(self.fleet.position(ship).unwrap_or_default());
            if step != Vec3::ZERO {
                self.fleet.turn(ship, Angles::runtime(step.into()));
            }
            self.fleet.place(ship, position);
            mover.flown = Some(leg).filter(|_| !self.fleet.is_held(ship));
            reached.extend(frame.reached);
        }
        reached
    }

    /// What each moved ship did in the last tick, which is tick `now` of a take.
    pub fn motions(&self, now: u32) -> impl Iterator<Item = (usize, Motion)> {
        self.moved.iter().map(move |(&ship, mover)| match (mover.flown, &mover.order) {
            (Some(leg), Some((follower, order))) => {
                (ship, Motion::Along { pass: Pass::new(leg, now, order.backwards), offset: follower.offset() })
            }
            _ => (ship, Motion::At(self.fleet.position(ship).unwrap_or_default())),
        })
    }
}
