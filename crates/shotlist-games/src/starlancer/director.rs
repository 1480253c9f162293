//! The queue of shots and the camera that flies them.

use std::collections::VecDeque;

use glam::Vec3;

use super::leg::Leg;
use super::{Angles, Fleet, Mission, Route, Shot, TICKS_PER_SECOND};

/// How many shots the queue holds, the running one included.
pub const QUEUE_SLOTS: usize = 10;
/// The ticks that the letterbox takes to close, and how much of the height each bar gains in one.
const BAR_TICKS: u16 = 100;
const BAR_GROWTH: f32 = 0.001;
const PLAYER: usize = 0;

/// One of the game's numbered views.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View(u8);

impl View {
    /// View 0, where every shot returns to.
    pub const COCKPIT: Self = Self(0);
    /// View 13.
    pub const DIRECTOR: Self = Self(13);

    /// The view with this number.
    pub fn new(number: u8) -> Self {
        Self(number)
    }
}

/// Where the camera is and where it looks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// The eye.
    pub position: [f32; 3],
    /// The angles, which may lie beyond 360.
    pub angles: Angles,
}

/// What one frame of the director's view produced.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// The camera.
    pub pose: Pose,
    /// The curve that it is on.
    pub curve: Option<usize>,
    /// The curve's parameter, above 1 when the frame overshot its end.
    pub t: f32,
    /// The ships that CameraReached is raised on, in order.
    pub reached: Vec<usize>,
    /// Whether this was the shot's last frame.
    pub ends_shot: bool,
}

/// The game's director, with its quirks, and with the original's crashes and hangs repaired.
#[derive(Clone, Debug)]
pub struct Director<'m> {
    mission: &'m Mission,
    queue: VecDeque<Shot>,
    view: View,
    is_locked: bool,
    held: Vec<usize>,
    bar_ticks: u16,
    position: [f32; 3],
    flying: Option<Flight>,
    /// The running shot's remaining legs, last first.
    legs_ahead: Vec<Leg>,
    /// The flight as the last frame showed it, which may have ended since.
    shown: Option<Flight>,
}

/// One leg of a running shot.
#[derive(Clone, Copy, Debug)]
struct Flight {
    shot: Shot,
    leg: Leg,
    sweep: [Angles; 2],
    /// Where the carrier was when the shot began, and how far that was from its authored position.
    carrier_start: Option<(Vec3, Vec3)>,
}

impl<'m> Director<'m> {
    /// A director with an empty queue, in the cockpit, with the camera at the origin.
    pub fn new(mission: &'m Mission) -> Self {
        Self {
            mission,
            queue: VecDeque::new(),
            view: View::COCKPIT,
            is_locked: false,
            held: Vec::new(),
            bar_ticks: 0,
            position: [0.0; 3],
            flying: None,
            legs_ahead: Vec::new(),
            shown: None,
        }
    }

    /// StartDirectorCam: empties the queue and begins `shot` now.
    pub fn start(&mut self, shot: Shot, fleet: &mut Fleet) {
        self.queue.clear();
        self.stack(shot, fleet);
    }

    /// StackDirectorCam: appends `shot`, and begins it if the queue was empty. Returns `false` if the queue is full.
    pub fn stack(&mut self, shot: Shot, fleet: &mut Fleet) -> bool {
        if self.queue.len() == QUEUE_SLOTS {
            return false;
        }
        self.queue.push_back(shot);
        if self.queue.len() == 1 {
            self.begin(shot, fleet);
        }
        true
    }

    /// StopDirectorCam: returns to the cockpit. An unfinished shot stays in the queue and blocks it until the next start.
    pub fn stop(&mut self, fleet: &mut Fleet) {
        if fleet.exists(PLAYER) {
            self.force_view(View::COCKPIT, fleet);
        }
    }

    /// Changes the view as a script does, lock or no lock. Returns `false` if the player is in transit.
    pub fn force_view(&mut self, view: View, fleet: &mut Fleet) -> bool {
        if fleet.player_in_transit() {
            return false;
        }
        fleet.set_held(&std::mem::take(&mut self.held), false);
        (self.view, self.is_locked) = (view, false);
        if view != View::DIRECTOR {
            (self.flying, self.bar_ticks) = (None, 0);
        }
        true
    }

    /// Changes the view as the player's keys do. Returns `false` if that is refused, as it is during a shot.
    pub fn request_view(&mut self, view: View, fleet: &mut Fleet) -> bool {
        !self.is_locked && self.force_view(view, fleet)
    }

    /// Says where another view has put the camera, which is where a [`Route::Stay`] shot keeps it.
    pub fn place_camera(&mut self, position: [f32; 3]) {
        self.position = position;
    }

    /// The current view. WaitForDirectorCam waits for as long as it is [`View::DIRECTOR`].
    pub fn view(&self) -> View {
        self.view
    }

    /// The queue, from its head.
    pub fn queue(&self) -> impl ExactSizeIterator<Item = &Shot> {
        self.queue.iter()
    }

    /// Whether an unfinished shot blocks the queue, so that stacked shots will never run.
    pub fn is_queue_dead(&self) -> bool {
        self.view != View::DIRECTOR && !self.queue.is_empty()
    }

    /// The share of the picture's height that each letterbox bar covers, up to 0.1.
    pub fn letterbox(&self) -> f32 {
        f32::from(self.bar_ticks) * BAR_GROWTH
    }

    /// Runs one frame that lasts `ticks`. Gives `None` when no shot is running.
    pub fn step(&mut self, ticks: u16, fleet: &mut Fleet) -> Option<Frame> {
        self.shown = None;
        if self.view != View::DIRECTOR {
            return None;
        }
        let Some(mut flight) = self.flying else {
            // The shot ended while the player was in transit, so the way back is tried again.
            self.force_view(View::COCKPIT, fleet);
            return None;
        };
        self.bar_ticks = self.bar_ticks.saturating_add(ticks).min(BAR_TICKS);
        flight.leg.advance(ticks);
        let pose = self.pose(&flight, 0.0, |ship| fleet.position(ship));
        let reached = flight.leg.reached(self.mission);
        (self.position, self.flying, self.shown) = (pose.position, Some(flight), Some(flight));
        let ends_shot = flight.leg.is_over() && self.legs_ahead.is_empty();
        if ends_shot {
            self.finish(fleet);
        } else if flight.leg.is_over() {
            self.next_leg(flight.shot, flight.carrier_start, fleet);
        }
        Some(Frame { pose, curve: flight.leg.curve, t: flight.leg.t(0.0), reached, ends_shot })
    }

    /// Smooth motion: the last frame's camera for a picture drawn `late` ticks (0 to 1) after it, among the drawn ships.
    pub fn drawn(&self, late: f32, fleet: &Fleet) -> Option<Pose> {
        Some(self.pose(self.shown.as_ref()?, late, |ship| fleet.drawn(ship)))
    }

    /// The leg that the last frame showed, and the angles that it sweeps between.
    pub(super) fn shown_leg(&self) -> Option<(Leg, [Angles; 2])> {
        self.shown.map(|flight| (flight.leg, flight.sweep))
    }

    fn begin(&mut self, shot: Shot, fleet: &mut Fleet) {
        self.legs_ahead = legs(self.mission, &shot);
        self.legs_ahead.reverse();
        let carrier = shot.carrier.and_then(|ship| fleet.position(ship));
        self.next_leg(shot, carrier.map(|position| (position.into(), fleet.displacement(shot.carrier))), fleet);
        if self.force_view(View::DIRECTOR, fleet) {
            self.is_locked = true;
            self.held = shot.held.map_or_else(Vec::new, |subject| self.mission.members(subject));
            fleet.set_held(&self.held, true);
        }
    }

    fn next_leg(&mut self, shot: Shot, carrier_start: Option<(Vec3, Vec3)>, fleet: &Fleet) {
        let flight = |leg: Leg| {
            let sweep = sweep(self.mission, shot.route, leg.curve, |ship| fleet.angles(ship));
            Flight { shot, leg, sweep, carrier_start }
        };
        self.flying = self.legs_ahead.pop().map(flight);
    }

    fn finish(&mut self, fleet: &mut Fleet) {
        self.flying = None;
        self.force_view(View::COCKPIT, fleet);
        self.queue.pop_front();
        if let Some(&next) = self.queue.front() {
            self.begin(next, fleet);
        }
    }

    fn pose(&self, flight: &Flight, late: f32, locate: impl Fn(usize) -> Option<[f32; 3]>) -> Pose {
        let Flight { shot, leg, sweep: [start, end], carrier_start } = flight;
        let t = leg.t(late);
        let on_route = match (leg.curve, shot.route) {
            (Some(curve), _) => Some(self.mission.curves()[curve].eval(t)),
            (None, Route::Ship(ship)) => locate(ship),
            _ => None,
        };
        let position = match (on_route.map(Vec3::from), shot.carrier.and_then(&locate), carrier_start) {
            // Two additions, in this order, round as the game's do.
            (Some(position), Some(now), &Some((began, offset))) => position + (Vec3::from(now) - began) + offset,
            (position, ..) => position.unwrap_or(self.position.into()),
        };
        let angles = match shot.target.and_then(&locate) {
            Some(target) => Angles::aiming((Vec3::from(target) - position).into()),
            None => start.lerp(*end, t),
        };
        Pose { position: position.into(), angles }
    }
}

/// A shot's legs in order: one for each entry of its path, or a single one without a curve.
fn legs(mission: &Mission, shot: &Shot) -> Vec<Leg> {
    if let Route::Curve(first) = shot.route
        && let Some(path) = mission.path(first)
    {
        let timed = path.curves().iter().zip(path.camera_ticks(shot.seconds));
        return timed.map(|(&curve, ticks)| Leg::new(Some(curve), ticks)).collect();
    }
    vec![Leg::new(None, shot.seconds.saturating_mul(TICKS_PER_SECOND))]
}

/// The angles that a leg without a target starts and ends with.
fn sweep(
    mission: &Mission,
    route: Route,
    curve: Option<usize>,
    angles: impl Fn(usize) -> Option<Angles>,
) -> [Angles; 2] {
    let (start, end) = match (curve.map(|curve| &mission.curves()[curve]), route) {
        (Some(curve), _) => (curve.start, curve.end),
        (None, Route::Ship(ship)) => (Some(ship), Some(ship)),
        _ => (None, None),
    };
    let start = start.and_then(&angles).unwrap_or_default();
    [start, end.and_then(&angles).map_or(start, |end| end.reached_from(start))]
}
