//! The instants at which the film is keyed.
//!
//! There is one on every frame, and more between frames where a straight run would miss. glTF has no way to step in
//! the middle of a linear channel, so a jump is two keys on neighbouring 32-bit times, with no time between them.

use super::on_stage::OnStage;
use super::{ROWS, is_near_frame};
use crate::Error;
use glam::DVec2;
use shotlist::{ActorState, Film, Frame, Shape, Stage, Time};
use std::ops::Range;

/// A frame is halved this many times at most.
const HALVINGS: u32 = 3;
/// A straight run may miss by this many pixels.
const MISS: f64 = 0.25;
/// A jump comes this share of a frame early, so that a player whose clock rounds down is already past it.
const EARLY: f64 = 0.001;
/// Blender merges keys that are within a hundredth of a frame, so a jump keeps this share of one clear before it.
pub(super) const CLEARANCE: f64 = 0.0125;
const MOST_FRAMES: i64 = 1_000_000;

pub(super) struct Instant {
    /// The key's time in the file, in strictly rising order.
    pub key: f32,
    /// The film time that it shows.
    pub time: Time,
    pub shot: usize,
}

pub(super) struct Timeline {
    /// The film time that is 0 in the file.
    pub zero: Time,
    pub instants: Vec<Instant>,
}

impl Timeline {
    /// Samples one of the instants, and selects the actors that need a key there, with those in `also`.
    ///
    /// The first instant keys every actor. After it, an actor that changes is keyed from the instant before its change
    /// to the instant after, so that it holds still in between.
    pub fn visit(&self, index: usize, also: &[usize], on_stage: &mut OnStage) {
        let Instant { shot, time, .. } = self.instants[index];
        on_stage.sample(shot, time);
        if index == 0 {
            return on_stage.select_all();
        }
        let around = self.instants[index - 1..].iter().take(3);
        on_stage
            .select(around.fold([time; 2], |[first, last], near| [first.min(near.time), last.max(near.time)]), also);
    }
}

struct Planner<'a> {
    stage: &'a Stage,
    on_stage: OnStage<'a>,
    timeline: Timeline,
}

pub(super) fn plan(stage: &Stage, shots: Range<usize>) -> Result<Timeline, Error> {
    let (rate, all) = (stage.film().rate(), stage.film().shots());
    let first = rate.frame_containing(all[shots.start].start);
    if rate.frames_before(all[shots.end - 1].end) - first > MOST_FRAMES {
        return Err(Error(format!("glTF export takes {MOST_FRAMES} frames at most: export a shot at a time")));
    }
    let mut planner = Planner {
        stage,
        on_stage: OnStage::new(stage),
        timeline: Timeline { zero: rate.time_of(first), instants: Vec::new() },
    };
    for index in shots.clone() {
        let shot = &all[index];
        let mut before = shot.start;
        if index == shots.start {
            planner.push(index, shot.start);
        } else {
            planner.jump(index - 1, index, shot.start);
        }
        let frames = rate.frame_containing(shot.start) + 1..rate.frames_before(shot.end);
        for time in frames.map(|frame| rate.time_of(frame)).chain([shot.end]) {
            // What happens at the very end of a shot is never seen: the next one has begun.
            let is_cut = time == shot.end && index + 1 < shots.end;
            let end = if is_cut { (time - Time::TICK).max(shot.start) } else { time };
            let (from, to) = (planner.start_step(index, [before, end]), planner.sample(index, end));
            planner.refine(&from, &to, HALVINGS);
            if !is_cut {
                planner.push(index, time);
            }
            before = end;
        }
    }
    Ok(planner.timeline)
}

impl Planner<'_> {
    /// Selects the actors that matter between two times in a shot, and samples the first of those times.
    fn start_step(&mut self, shot: usize, span: [Time; 2]) -> Frame {
        self.on_stage.sample(shot, span[0]);
        self.on_stage.select(span, &[]);
        self.copy_of_selected()
    }

    fn sample(&mut self, shot: usize, time: Time) -> Frame {
        self.on_stage.sample(shot, time);
        self.copy_of_selected()
    }

    /// A frame with only the camera, the hidden nodes and the selected actors, so its actors are not in the film's numbering. Two such
    /// frames can be compared if the selection has not changed between them.
    fn copy_of_selected(&self) -> Frame {
        let (whole, mut frame) = (self.on_stage.frame(), Frame::default());
        (frame.time, frame.shot, frame.camera, frame.lens) = (whole.time, whole.shot, whole.camera, whole.lens);
        frame.actors = self.on_stage.actors().iter().map(|&actor| whole.actors[actor]).collect();
        frame.body_poses.resize_with(whole.body_poses.len(), Default::default);
        frame
            .body_poses
            .iter_mut()
            .zip(&whole.body_poses)
            .for_each(|(copy, own)| copy.1.hidden.clone_from(&own.1.hidden));
        frame
    }

    fn middle(&mut self, from: &Frame, to: &Frame) -> Frame {
        self.sample(from.shot, Time::from_ticks(from.time.ticks().midpoint(to.time.ticks())))
    }

    fn key(&mut self, key: f32, shot: usize, time: Time) {
        let key = self.timeline.instants.last().map_or(key, |last| key.max(last.key.next_up()));
        self.timeline.instants.push(Instant { key, time, shot });
    }

    fn push(&mut self, shot: usize, time: Time) {
        if self.timeline.instants.last().is_none_or(|last| last.time < time) {
            self.key((time - self.timeline.zero).seconds() as f32, shot, time);
        }
    }

    /// Keys a jump at `time`, from what one shot shows just before it to what another shows then.
    fn jump(&mut self, from: usize, to: usize, time: Time) {
        let (rate, seconds) = (self.stage.film().rate(), (time - self.timeline.zero).seconds());
        let room = self.timeline.instants.last().map_or(0.0, |last| (time - last.time).seconds());
        let early = (EARLY / rate.fps()).max(4.0 * f64::from(f32::EPSILON) * seconds).min(0.5 * room);
        let frame_before = (rate.time_of(rate.frames_before(time) - 1) - self.timeline.zero).seconds();
        let key = (seconds - early).max(frame_before + CLEARANCE / rate.fps()) as f32;
        self.key(key.next_down(), from, time - Time::from_seconds(early).max(Time::TICK));
        self.key(key, to, time);
        self.key(seconds as f32, to, time);
    }

    /// Adds what instants are needed strictly between two samples of one shot.
    fn refine(&mut self, from: &Frame, to: &Frame, halvings: u32) {
        let middle = self.middle(from, to);
        if !switches(self.stage.film(), from, to) && miss(from, to, &middle) <= MISS {
            return;
        }
        if halvings > 0 {
            self.refine(from, &middle, halvings - 1);
            self.push(middle.shot, middle.time);
            return self.refine(&middle, to, halvings - 1);
        }
        // It is either very quick or a jump. Close in on the larger change, and see whether any is left.
        let film = self.stage.film();
        let change = |a: &Frame, b: &Frame| if switches(film, a, b) { f64::INFINITY } else { miss(a, a, b) };
        let (mut from, mut to) = (from.clone(), to.clone());
        while change(&from, &to) > 2.0 * MISS {
            if to.time - from.time <= Time::TICK {
                return self.jump(to.shot, to.shot, to.time);
            }
            let middle = self.middle(&from, &to);
            if change(&from, &middle) > change(&middle, &to) { to = middle } else { from = middle }
        }
    }
}

/// Whether anything is switched on or off between two frames.
fn switches(film: &Film, a: &Frame, b: &Frame) -> bool {
    // A model may be swapped for a second copy when its glow starts.
    let is_model =
        |actor: &ActorState| actor.body.is_some_and(|body| matches!(film.bodies()[body].shape, Shape::Model { .. }));
    let state =
        |actor: &ActorState| (actor.visible, actor.visible && actor.surface.emission != [0.0; 3] && is_model(actor));
    a.actors.iter().zip(&b.actors).any(|(a, b)| state(a) != state(b)) || a.body_poses != b.body_poses
}

/// The most pixels by which the mean of two frames misses a third, over the actors in view and the far background.
fn miss(from: &Frame, to: &Frame, truth: &Frame) -> f64 {
    let camera = from.camera.mix(&to.camera, 0.5);
    let lens = shotlist::Projection::new(from.lens.fov.midpoint(to.lens.fov), truth.lens.aspect);
    let pixels = |mark: [f64; 2], local: [f64; 3]| {
        let off = lens.project(local).map_or(DVec2::ONE, |seen| DVec2::from(seen) - DVec2::from(mark));
        ROWS * (off * DVec2::new(truth.lens.aspect, 1.0)).length()
    };
    // What rides the camera is keyed in the camera's axes.
    let actor = |actor: usize| {
        let mark = truth.screen(actor).filter(is_near_frame)?;
        let [a, b] = [from, to].map(|frame| frame.actors[actor].pose);
        let local = match truth.actors[actor].rig {
            true => glam::DVec3::from(from.camera.to_local(a.position))
                .midpoint(to.camera.to_local(b.position).into())
                .into(),
            false => camera.to_local(glam::DVec3::from(a.position).midpoint(b.position.into()).into()),
        };
        (truth.range(actor) > truth.lens.near).then(|| pixels(mark, local))
    };
    let star = |mark: [f64; 2]| {
        let direction = shotlist_math::rotation::rotate(truth.camera.rotation, truth.lens.projection().ray(mark));
        pixels(mark, shotlist_math::rotation::unrotate(camera.rotation, direction))
    };
    (0..truth.actors.len()).filter_map(actor).chain([[0.0, 0.0], [1.0, 1.0]].map(star)).fold(0.0, f64::max)
}
