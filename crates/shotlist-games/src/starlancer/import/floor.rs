//! The director and the ships during a rehearsal, with a record of what the camera saw.

use std::collections::VecDeque;

use super::take::{Motion, Order, Pass, Take, extend};
use super::traffic::Traffic;
use crate::error::Warning;
use crate::starlancer::{Director, Mission, QUEUE_SLOTS, Trigger, View};

pub(super) struct Floor<'m> {
    mission: &'m Mission,
    director: Director<'m>,
    pub traffic: Traffic<'m>,
    /// The orders behind the director's queue, entry for entry.
    orders: VecDeque<Order>,
    /// Whether the last take is of the queue's head.
    is_rolling: bool,
    pub takes: Vec<Take>,
    pub warnings: Vec<Warning>,
}

impl<'m> Floor<'m> {
    pub fn new(mission: &'m Mission) -> Self {
        let (director, traffic) = (Director::new(mission), Traffic::new(mission));
        Self { mission, director, traffic, orders: VecDeque::new(), is_rolling: false, takes: vec![], warnings: vec![] }
    }

    pub fn is_directing(&self) -> bool {
        self.director.view() == View::DIRECTOR
    }

    /// Whether a shot has begun but shown nothing yet.
    pub fn is_about_to_roll(&self) -> bool {
        self.is_directing() && !self.is_rolling
    }

    /// The shot that blocks the queue.
    pub fn dead_shot(&self) -> Option<&Order> {
        self.orders.front().filter(|_| self.director.is_queue_dead())
    }

    pub fn start(&mut self, order: Order) {
        self.interrupt(&format!("{order} starts"));
        self.director.start(order.shot, &mut self.traffic.fleet);
        self.orders = VecDeque::from([order]);
    }

    pub fn stack(&mut self, order: Order) {
        if let Some(dead) = self.dead_shot() {
            let message = format!("{order} never runs: {dead} was stopped and still blocks the queue, until a start");
            self.warnings.push(Warning::new("dead-queue", message));
        }
        if self.director.stack(order.shot, &mut self.traffic.fleet) {
            self.orders.push_back(order);
        } else {
            let message =
                format!("{order} finds the queue's {QUEUE_SLOTS} slots full, which corrupts the original's memory");
            self.warnings.push(Warning::new("queue-full", message));
        }
    }

    pub fn stop(&mut self) {
        self.interrupt("the script changes the view");
        self.director.force_view(View::COCKPIT, &mut self.traffic.fleet);
    }

    /// Forgets a dead queue that belongs to another arm of a choice.
    pub fn clear(&mut self) {
        self.director = Director::new(self.mission);
        self.orders.clear();
    }

    /// Runs one tick, and lists its events as (trigger condition, ship).
    pub fn tick(&mut self) -> Vec<(u8, usize)> {
        let mut events: Vec<_> = self.traffic.tick().into_iter().map(|ship| (Trigger::SHIP_REACHED, ship)).collect();
        let bars = self.director.letterbox();
        let Some(frame) = self.director.step(1, &mut self.traffic.fleet) else { return events };
        if let (false, Some(order)) = (self.is_rolling, self.orders.front().cloned()) {
            self.takes.push(Take { order, ticks: 0, bars, camera: vec![], eye: frame.pose.position, ships: [].into() });
        }
        self.record();
        self.is_rolling = !frame.ends_shot;
        if frame.ends_shot {
            self.orders.pop_front();
        }
        events.extend(frame.reached.into_iter().map(|ship| (Trigger::CAMERA_REACHED, ship)));
        events
    }

    fn record(&mut self) {
        let (Some(take), Some((leg, sweep))) = (self.takes.last_mut(), self.director.shown_leg()) else { return };
        let (start, now) = (take.ticks, take.ticks + 1);
        take.ticks = now;
        extend(&mut take.camera, start, (Pass::new(leg, now, false), sweep));
        for (ship, motion) in self.traffic.motions(now) {
            let runs = take.ships.entry(ship).or_default();
            if runs.is_empty() && start > 0 {
                extend(runs, 0, Motion::At(self.mission.ships()[ship].position));
            }
            extend(runs, start, motion);
        }
    }

    fn interrupt(&mut self, cause: &str) {
        let unseen = self.orders.iter().skip(self.is_rolling.into()).filter(|_| self.is_directing());
        let lost: Vec<_> = unseen.map(|order| format!("{order} is never seen, because {cause} first")).collect();
        self.warnings.extend(lost.into_iter().map(|message| Warning::new("never-seen", message)));
        self.is_rolling = false;
    }
}

impl std::fmt::Display for Order {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "shot {:?}", self.name)?;
        self.offset.map_or(Ok(()), |offset| write!(f, " (offset 0x{offset:X})"))
    }
}
