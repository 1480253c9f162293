//! How Scooby plays its cameras.

mod follow;
mod look_ahead;
mod player;
mod shoulder;

use glam::Vec3;

pub(super) use self::follow::onto_rail;
use self::look_ahead::LookAhead;
pub use self::player::Player;
use self::player::TrackedPoint;
use self::shoulder::Shoulder;
use super::{AssetId, Cam, Event, Game, Level, Rig, View};
use crate::error::Error;

/// Scooby's gameplay camera. Many of its rates are per frame, so step it 60 times a second.
#[derive(Clone, Debug)]
pub struct Scooby {
    level: Level,
    current: AssetId,
    /// The current camera's own pose, which its next update starts from.
    pose: View,
    /// That pose as it would be shown, with the shoulder camera's look-ahead.
    latest: View,
    shown: View,
    shown_offset: Vec3,
    arrival: Arrival,
    target: TrackedPoint,
    look_ahead: LookAhead,
    shoulder: Shoulder,
}

#[derive(Clone, Copy, Debug)]
enum Arrival {
    Cut,
    Moving { origin: View, origin_offset: Vec3, elapsed: f32 },
    Done,
}

/// What one update of a camera goes by.
struct Update<'a> {
    cam: &'a Cam,
    player: &'a Player,
    dt: f32,
    target: Vec3,
    view_offset: Vec3,
}

impl Scooby {
    /// The near and far clip distances.
    pub const CLIP: [f32; 2] = [0.2, 400.0];
    /// The frame rate that the per-frame rates are taken to assume.
    pub const RATE: u32 = 60;

    /// A level that opens with a cut to the camera `first`.
    pub fn new(level: Level, first: AssetId) -> Result<Self, Error> {
        let Some(cam) = level.cameras.get(&first) else {
            return Err(Error::new(format!("the level has no camera {first}")));
        };
        Ok(Self {
            current: first,
            pose: cam.view(),
            latest: cam.view(),
            shown: cam.view(),
            shown_offset: view_offset(cam),
            arrival: Arrival::Cut,
            target: TrackedPoint::default(),
            look_ahead: LookAhead::default(),
            shoulder: Shoulder::default(),
            level,
        })
    }

    /// The camera that the view is at, or on its way to.
    pub fn current(&self) -> AssetId {
        self.current
    }

    /// Delivers an event and all that its links set off, up to 64 deep and 4096 in all. Lists those that were handled.
    pub fn send(&mut self, event: Event) -> Vec<Event> {
        let handled = self.level.switchboard.deliver(event, Game::Scooby);
        handled.iter().filter(|event| event.kind == Event::ON).for_each(|event| self.go_to(event.target));
        handled
    }

    /// Runs one frame of `dt` seconds in a level without walls, and gives what it shows.
    pub fn step(&mut self, dt: f32, player: &Player) -> View {
        self.step_among(dt, player, |_, _| None)
    }

    /// Runs one frame. `cast` gives the distance to the first wall on the way from one point to another, if there is one.
    pub fn step_among(&mut self, dt: f32, player: &Player, cast: impl Fn([f32; 3], [f32; 3]) -> Option<f32>) -> View {
        let cam = &self.level.cameras[&self.current];
        let snaps = !matches!(self.arrival, Arrival::Done);
        let (mut blended, mut offset) = (None, view_offset(cam));
        if let Arrival::Moving { origin, origin_offset, elapsed } = &mut self.arrival
            && *elapsed < cam.transition_time
        {
            let weight = cam.transition.weight(*elapsed / cam.transition_time);
            *elapsed += dt;
            // The incoming camera has not been updated yet, so its pose is used a frame late.
            blended = Some(origin.mix(self.latest, weight));
            offset = origin_offset.lerp(offset, weight);
        } else {
            self.arrival = Arrival::Done;
        }
        let target = self.target.track(player, cam.flags & Cam::SMOOTH_TARGET != 0);
        let mut update = Update { cam, player, dt, target, view_offset: offset };
        match cam.rig() {
            rig @ (Rig::Follow(settings) | Rig::FollowWithOffset(settings)) => {
                if matches!(rig, Rig::FollowWithOffset(_)) {
                    let steps = [settings.start_speed * dt, settings.end_speed * dt];
                    update.view_offset.x = self.look_ahead.advance(&update, steps)[0];
                }
                let pull = if snaps { 1.0 } else { settings.capped_rubber_band() };
                follow::update(&mut self.pose, &update, &settings, pull, self.level.rail(cam));
                self.latest = self.pose;
            }
            Rig::StaticFollow { .. } => {
                self.pose.look_along(target - self.pose.position);
                self.latest = self.pose;
            }
            Rig::Shoulder(settings) => {
                self.shoulder.update(&mut self.pose, &update, &settings);
                let ahead = self.look_ahead.advance(&update, shoulder::LOOK_AHEAD_STEPS);
                self.latest = shoulder::shown(self.pose, &update, ahead, cast);
            }
            _ => {}
        }
        (self.shown, self.shown_offset) = (blended.unwrap_or(self.latest), offset);
        self.shown
    }

    fn go_to(&mut self, id: AssetId) {
        let Some(cam) = self.level.cameras.get(&id).filter(|_| id != self.current) else { return };
        self.arrival = match cam.transition.cubic() {
            Some(_) => Arrival::Moving { origin: self.shown, origin_offset: self.shown_offset, elapsed: 0.0 },
            None => Arrival::Cut,
        };
        (self.current, self.pose, self.latest, self.shoulder) = (id, cam.view(), cam.view(), Shoulder::default());
    }
}

fn view_offset(cam: &Cam) -> Vec3 {
    let offset = Vec3::from(cam.view_offset);
    if matches!(cam.rig(), Rig::Shoulder(_)) { offset } else { offset.with_z(0.0) }
}
