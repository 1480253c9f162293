//! Ships that follow the same paths as the camera.

use glam::Vec3;

use super::leg::Leg;
use super::{Fleet, Mission};

/// An order to follow a path, as the three follow commands give it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FollowOrder {
    /// The path's first curve.
    pub curve: usize,
    /// The time for the whole path.
    pub seconds: u32,
    /// A ship whose displacement at the start of the order shifts the path.
    pub carrier: Option<usize>,
    /// Whether the path is flown from its end.
    pub backwards: bool,
}

impl FollowOrder {
    /// An order to fly forwards, with no carrier.
    pub fn new(curve: usize, seconds: u32) -> Self {
        Self { curve, seconds, carrier: None, backwards: false }
    }

    /// The legs in flying order. There are none if the curve does not exist.
    pub(super) fn legs(&self, mission: &Mission) -> Vec<Leg> {
        let Some(path) = mission.path(self.curve) else { return Vec::new() };
        let timed = path.curves().iter().zip(path.follower_ticks(self.seconds));
        let mut legs: Vec<Leg> = timed.map(|(&curve, ticks)| Leg::new(Some(curve), ticks)).collect();
        if self.backwards {
            // The way back starts from the first occurrence of the last curve, so it skips a loop's repeats.
            let last = legs.last().and_then(|leg| leg.curve);
            legs.truncate(legs.iter().position(|leg| leg.curve == last).map_or(0, |index| index + 1));
            legs.reverse();
        }
        legs
    }
}

/// Where a ship must fly before its path's clock starts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Approach {
    /// The point to reach.
    pub position: [f32; 3],
    /// The point to face there.
    pub facing: [f32; 3],
}

/// What one frame of following produced.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FollowerFrame {
    /// The point that the ship chases, at no more than its top speed.
    pub goal: [f32; 3],
    /// The curve that the goal is on.
    pub curve: usize,
    /// The curve's parameter.
    pub t: f32,
    /// The ships that ShipReached is raised on, with the follower as its value. Always empty when flying backwards.
    pub reached: Vec<usize>,
}

/// The goal point of one ship on a path. Steering towards it is the host's job.
#[derive(Clone, Debug)]
pub struct Follower<'m> {
    mission: &'m Mission,
    /// The remaining legs, last first.
    legs: Vec<Leg>,
    offset: Vec3,
    backwards: bool,
}

impl<'m> Follower<'m> {
    /// Takes an order. One whose curve does not exist is finished at once.
    pub fn new(mission: &'m Mission, order: FollowOrder, fleet: &Fleet) -> Self {
        let legs = order.legs(mission).into_iter().rev().collect();
        Self { mission, legs, offset: fleet.displacement(order.carrier), backwards: order.backwards }
    }

    /// The start of the current curve. Call [`step`](Self::step) once the ship has first arrived there.
    pub fn approach(&self) -> Option<Approach> {
        let leg = self.legs.last()?;
        let ahead = if leg.ticks == 0 { 1.0 } else { 4.0 / leg.ticks as f32 };
        Some(Approach { position: self.point(leg.curve?, 0.0).1, facing: self.point(leg.curve?, ahead).1 })
    }

    /// Runs one frame that lasts `ticks`. Gives `None` once the order is finished.
    pub fn step(&mut self, ticks: u16) -> Option<FollowerFrame> {
        let leg = self.legs.last_mut()?;
        leg.advance(ticks);
        let (curve, progress) = (leg.curve?, leg.t(0.0));
        let (reached, is_over) = match self.backwards {
            true => (Vec::new(), progress > 1.0 || leg.ticks == 0),
            false => (leg.reached(self.mission), leg.is_over()),
        };
        if is_over {
            self.legs.pop();
        }
        let (t, goal) = self.point(curve, progress);
        Some(FollowerFrame { goal, curve, t, reached })
    }

    /// Whether the last curve has ended.
    pub fn is_finished(&self) -> bool {
        self.legs.is_empty()
    }

    pub(super) fn leg(&self) -> Option<Leg> {
        self.legs.last().copied()
    }

    pub(super) fn offset(&self) -> [f32; 3] {
        self.offset.into()
    }

    /// The parameter and position after a share `progress` of a curve's time.
    pub(super) fn point(&self, curve: usize, progress: f32) -> (f32, [f32; 3]) {
        let t = if self.backwards { 1.0 - progress } else { progress };
        (t, (Vec3::from(self.mission.curves()[curve].eval(t)) + self.offset).into())
    }
}
