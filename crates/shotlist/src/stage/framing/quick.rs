//! The search for a live shot, which has under a millisecond. It looks at one instant, through a few locked cameras.

use super::figure::Scene;
use super::{Brief, Found, candidates, judge};
use crate::data::Frame;
use crate::motion::position::Coverage;
use crate::stage::Stage;
use glam::DVec3;
use shotlist_math::Time;

/// The most cameras that are tried against the film's own people and furniture, which takes many rays.
const MOST_LOOKS: usize = 8;
/// The cost of being behind the speaker. Nothing later can make up for that, as a cut to the other side would.
const BACK: f64 = 4.0;
/// What it costs for the game to have something between a face and the camera, and the metres that it must leave behind it.
const WALL: f64 = 10.0;
const ROOM_BEHIND: f64 = 0.15;

/// A question for the game: whether anything but an actor is between two points.
pub(crate) struct Obstructed {
    pub subject: usize,
    pub from: DVec3,
    pub to: DVec3,
}

pub(crate) struct LiveSearch<'a> {
    stage: &'a Stage,
    frame: [Frame; 1],
}

impl<'a> LiveSearch<'a> {
    pub fn new(stage: &'a Stage, time: Time) -> Self {
        let mut frame = Frame::default();
        stage.sample(time, &mut frame);
        Self { stage, frame: [frame] }
    }

    /// The best view that costs less than `limit`.
    pub fn find(
        &self,
        coverage: &Coverage,
        mut limit: f64,
        is_obstructed: &mut dyn FnMut(Obstructed) -> bool,
    ) -> Option<Found> {
        let span = [self.frame[0].time; 2];
        let brief =
            Brief { coverage, span, shot: Some(self.frame[0].shot), focal: None, matching: None, is_quick: true };
        let (scene, mut best) = (Scene::new(self.stage, &brief, &self.frame)?, None);
        let speaker = coverage.on.index().and_then(|actor| self.stage.person(&self.frame[0], actor));
        let (mut promising, mut least) = (Vec::new(), limit);
        for (prior, candidate) in candidates::in_order(&scene) {
            if prior > least + 1.5 {
                break;
            }
            let framing = candidate.framing(&scene);
            let (cost, eye) = judge::geometry(&scene, &framing);
            let cost = cost + BACK * f64::from(speaker.as_ref().is_some_and(|speaker| speaker.angle_to(eye) > 95.0));
            if prior + cost > least + 1.5 {
                continue;
            }
            let is_walled = scene.instants[0].shown(scene.cover).any(|figure| {
                let to = eye + (eye - figure.eyes).normalize_or_zero() * ROOM_BEHIND;
                figure.actor.is_some_and(|subject| is_obstructed(Obstructed { subject, from: figure.eyes, to }))
            });
            let cost = prior + cost + WALL * f64::from(is_walled) + judge::enclosure(&scene, &framing);
            least = least.min(cost);
            promising.push((cost, framing));
        }
        promising.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (cost, framing) in promising.into_iter().take(MOST_LOOKS) {
            if let Some(cost) = judge::obstruction(&scene, &framing, cost, limit) {
                (limit, best) = (0.85 * cost, Some(Found { framing, cost }));
            }
        }
        best
    }
}
