//! Playing films in a game: the one part of Shotlist that has a clock and a memory.

mod dialogue;
mod error;
mod event_queue;
mod playhead;
mod reel;
mod reported_poses;
mod run;

pub use error::PlayError;
pub use reel::{AtEnd, Reel, Stand};

use crate::camera::blend::{BlendPlan, ViewMix, Winding};
use crate::data::{Event, EventKind, Frame, Outcome, Sightline, View};
use crate::limits;
use crate::stage::Stage;
use crate::take::Take;
use event_queue::EventQueue;
use playhead::Moved;
use reported_poses::ReportedPoses;
use run::{CastRay, Run};
use shotlist_math::{Pose, Time};
use std::collections::{HashMap, VecDeque};

/// Plays a queue of [`Reel`]s by the game's clock, borrows the camera for them, and gives it back.
///
/// Call [`update`](Self::update) once for each picture drawn, then [`poll`](Self::poll) until it gives `None`.
///
/// ```
/// use shotlist::{EventKind, Film, Player, Time, View};
///
/// let stage = Film::parse("format = 1\ncues.door.at = 1\nshots = [{ name = 'hall', length = 2 }]")?.prepare(&())?;
/// let mut player = Player::new();
/// player.set_gameplay(View::default());
/// player.start(&stage);
///
/// let mut cues = Vec::new();
/// for tick in 0..=120 {
///     if let Some(view) = player.update(Time::from_seconds(f64::from(tick) / 60.0)).view {
///         // Put `view.camera` and `view.lens` on the game's camera, and draw `player.frame()`.
///     }
///     while let Some(event) = player.poll() {
///         cues.extend((event.kind == EventKind::Cue).then_some(event.name));
///     }
/// }
/// assert!(!player.is_busy());
/// assert_eq!(cues, ["door".into()]);
/// # Ok::<(), shotlist::Errors>(())
/// ```
#[derive(Clone, Debug)]
pub struct Player {
    library: HashMap<String, Reel>,
    /// The reels after the current one.
    queue: VecDeque<Reel>,
    /// The current reel, or the last one.
    run: Option<Run>,
    /// How many reels have begun.
    begun: u64,
    phase: Phase,
    /// The host's time at the last update.
    now: Option<Time>,
    rate: f64,
    paused: bool,
    gameplay: Option<View>,
    /// What the last update showed.
    showing: Showing,
    /// The film's share of the view when the current blend began.
    share_before: f64,
    cut: bool,
    outcome: Option<Outcome>,
    live_poses: HashMap<String, ReportedPoses>,
    events_due: EventQueue,
}

#[derive(Clone, Copy, Debug)]
#[expect(clippy::large_enum_variant, reason = "a player has only one")]
enum Phase {
    Idle,
    Playing,
    /// Blending back to the game from a view. `elapsed` is unset until the first update.
    Leaving {
        from: Option<View>,
        blend: BlendPlan,
        elapsed: Option<Time>,
        winding: Option<Winding>,
    },
    /// The last update gave the camera back.
    Left,
}

/// What an update asks of the host's camera.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Showing {
    /// The camera and lens to use; `None` while the game has them. The last `Some` is the game's own view, given back.
    pub view: Option<View>,
    /// Whether this picture does not follow from the last: a shot change, seek, start or stop. Reset motion blur,
    /// temporal anti-aliasing and the like.
    pub cut: bool,
    /// The film's share of the view: 0 while the game has it, 1 while the film has, and between in a blend from or to
    /// the game. Slide bars and fade the game's own display by it.
    pub share: f64,
}

impl Default for Player {
    fn default() -> Self {
        Self::new()
    }
}

/// The same pose with a unit rotation; `None` if it cannot be used.
fn usable(pose: Pose) -> Option<Pose> {
    let rotation = glam::DVec4::from(pose.rotation);
    let rotation = if (rotation.length() - 1.0).abs() < 1e-12 { rotation } else { rotation.try_normalize()? };
    pose.position
        .iter()
        .all(|axis| axis.abs() <= 0.1 * limits::NUMBER)
        .then(|| Pose::new(pose.position, rotation.into()))
}

impl Player {
    /// The most reels in the queue, the playing one included.
    pub const CAPACITY: usize = 64;

    /// An idle player.
    pub fn new() -> Self {
        Self {
            library: HashMap::new(),
            queue: VecDeque::new(),
            run: None,
            begun: 0,
            phase: Phase::Idle,
            now: None,
            rate: 1.0,
            paused: false,
            gameplay: None,
            showing: Showing::default(),
            share_before: 0.0,
            cut: false,
            outcome: None,
            live_poses: HashMap::new(),
            events_due: EventQueue::default(),
        }
    }

    /// Keeps a reel under a name, replacing any other of that name.
    pub fn register(&mut self, name: &str, reel: impl Into<Reel>) {
        self.library.insert(name.to_owned(), reel.into());
    }

    /// A registered reel, to start or stack.
    pub fn reel(&self, name: &str) -> Result<Reel, PlayError> {
        self.library.get(name).cloned().ok_or_else(|| PlayError::UnknownReel(name.to_owned()))
    }

    /// Stops whatever is playing, empties the queue, and plays this from the next update.
    pub fn start(&mut self, reel: impl Into<Reel>) {
        let from = self.showing.view.filter(|_| self.has_camera()).or(self.gameplay);
        self.stop();
        self.paused = false;
        self.begin(reel.into(), from);
    }

    /// Adds a reel to the end of the queue, or starts it if nothing is playing.
    pub fn stack(&mut self, reel: impl Into<Reel>) -> Result<(), PlayError> {
        match self.queued() {
            0 => self.start(reel),
            Self::CAPACITY.. => return Err(PlayError::QueueFull),
            _ => self.queue.push_back(reel.into()),
        }
        Ok(())
    }

    /// How many reels are in the queue, the playing one included.
    pub fn queued(&self) -> usize {
        usize::from(self.is_busy()) + self.queue.len()
    }

    /// Whether a reel is playing, paused or holding its last frame. A blend back to the game does not count.
    pub fn is_busy(&self) -> bool {
        matches!(self.phase, Phase::Playing)
    }

    fn has_camera(&self) -> bool {
        matches!(self.phase, Phase::Playing | Phase::Leaving { .. })
    }

    /// Ends the reel where it is, empties the queue, and gives the camera back.
    pub fn stop(&mut self) {
        self.queue.clear();
        self.finish(Outcome::Stopped);
    }

    /// Jumps to the next choice, or else to the end of the whole queue. Of the events on the way, only story cues that
    /// have not yet fired do.
    pub fn skip(&mut self) {
        while self.is_busy() && !self.skip_to_choice() {
            // A live scene has no end to jump to.
            if let Some(Run { playhead, .. }) = self.run.as_mut().filter(|run| !run.is_open()) {
                playhead.skip_to(playhead.reel.span()[1], &mut self.events_due);
            }
            // No update will show this reel's end if another follows.
            if let Some(run) = self.run.as_mut().filter(|_| !self.queue.is_empty()) {
                run.record_and_sample(
                    self.now.unwrap_or_default(),
                    &self.live_poses,
                    &mut |_| None,
                    &mut self.events_due,
                );
            }
            self.finish(Outcome::Skipped);
            if let Some(next) = self.queue.pop_front() {
                self.begin(next, None);
            }
        }
    }

    /// Stops without giving anything back, for when the game's world has been replaced. It forgets every live actor.
    pub fn abandon(&mut self) {
        self.queue.clear();
        self.finish(Outcome::Abandoned);
        (self.phase, self.gameplay, self.showing) = (Phase::Idle, None, Showing::default());
        self.live_poses.clear();
    }

    /// How the last reel ended; `None` while one is playing.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Freezes the film, and any blend, at the last update.
    pub fn pause(&mut self) {
        self.paused = true;
        self.resync();
    }

    /// Plays on from where it was paused.
    pub fn resume(&mut self) {
        self.paused = false;
        self.resync();
    }

    /// Whether it is paused.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Sets the speed: 1 is normal and negative is backwards, up to a million either way.
    pub fn set_rate(&mut self, rate: f64) -> Result<(), PlayError> {
        self.rate = Some(rate).filter(|rate| rate.abs() <= 1e6).ok_or(PlayError::BadNumber)?;
        self.resync();
        Ok(())
    }

    /// The speed.
    pub fn rate(&self) -> f64 {
        self.rate
    }

    /// Changes what the current reel does at its end.
    pub fn set_at_end(&mut self, at_end: AtEnd) {
        if let Some(run) = &mut self.run {
            run.playhead.reel.at_end = at_end;
        }
    }

    /// Jumps to a film time, clamped to the reel. It fires nothing, but holds are brought up to date.
    pub fn seek(&mut self, time: Time) {
        if let (Some(run), Phase::Playing) = (&mut self.run, self.phase) {
            run.playhead.seek(time);
            run.forget_entry();
            self.cut = true;
            self.resync();
        }
    }

    /// Pauses, and moves by whole frames, firing what it passes.
    pub fn step(&mut self, frames: i64) {
        if let (Some(Run { playhead, .. }), Phase::Playing) = (&mut self.run, self.phase) {
            let rate = playhead.reel.stage.film().rate();
            let here = if frames < 0 {
                rate.frames_before(playhead.position)
            } else {
                rate.frame_containing(playhead.position)
            };
            playhead.move_to(rate.time_of(here.saturating_add(frames)), &mut self.events_due);
            self.pause();
        }
    }

    /// The film time of the playhead, while a reel is playing.
    pub fn time(&self) -> Option<Time> {
        self.run.as_ref().filter(|_| self.is_busy()).map(|run| run.playhead.position)
    }

    /// Tells the player the game's own camera: once before starting, or at every update if it keeps moving.
    /// A pose that is not finite is ignored.
    pub fn set_gameplay(&mut self, view: View) {
        self.gameplay = usable(view.camera).map(|camera| View::new(camera, view.lens.repaired())).or(self.gameplay);
    }

    /// Tells the player where a live actor was at a time on the clock that [`update`](Self::update) is given.
    /// Reports may come at any rate, such as that of the physics.
    pub fn report(&mut self, actor: &str, at: Time, pose: Pose) -> Result<(), PlayError> {
        let pose = usable(pose).ok_or(PlayError::BadNumber)?;
        match self.live_poses.get_mut(actor) {
            Some(poses) => poses.report(at, pose),
            None => self.live_poses.entry(actor.to_owned()).or_default().report(at, pose),
        }
        Ok(())
    }

    /// Tells the player that a live actor is gone. It stays where it was last reported.
    pub fn vanish(&mut self, actor: &str) {
        if let Some(poses) = self.live_poses.get_mut(actor) {
            poses.vanished = true;
        }
    }

    /// Moves to the host's render time. A clock that runs backwards moves nothing.
    pub fn update(&mut self, now: Time) -> Showing {
        self.update_with_rays(now, |_| None)
    }

    /// As [`update`](Self::update), for live scenes and films that use `keep_in_view`: `cast` says how far along a
    /// sightline the first obstacle is.
    pub fn update_with_rays(&mut self, now: Time, mut cast: impl FnMut(&Sightline) -> Option<f64>) -> Showing {
        let before = self.now.replace(now).unwrap_or(now);
        if now < before {
            self.resync();
        }
        let view = match self.phase {
            Phase::Idle | Phase::Left => {
                self.phase = Phase::Idle;
                None
            }
            Phase::Playing => self.play(now, &mut cast),
            Phase::Leaving { .. } => {
                self.leave(if self.paused { Time::ZERO } else { (now - before).max(Time::ZERO) }, &mut cast)
            }
        };
        let share = match (self.phase, &self.run) {
            (Phase::Playing, Some(run)) => run.share(),
            (Phase::Leaving { blend, elapsed: Some(elapsed), .. }, _) => {
                blend.share(elapsed).map_or(0.0, |left| self.share_before * (1.0 - left))
            }
            _ => 0.0,
        };
        let share = if self.is_busy() { self.share_before + (1.0 - self.share_before) * share } else { share };
        self.showing = Showing { view, cut: std::mem::take(&mut self.cut), share: share.clamp(0.0, 1.0) };
        self.showing
    }

    /// The next event, oldest first. It is safe to pause, seek, stop or start between polls.
    pub fn poll(&mut self) -> Option<Event> {
        self.events_due.poll()
    }

    /// The [tag](Reel::tagged) of the reel that the last polled event belongs to. Its indices are into that reel's film.
    pub fn event_tag(&self) -> u64 {
        self.events_due.tag
    }

    /// The tag of the reel that [`frame`](Self::frame) and [`stage`](Self::stage) belong to.
    pub fn tag(&self) -> u64 {
        self.run.as_ref().map_or(0, |run| run.playhead.reel.tag)
    }

    /// A number that changes whenever a reel begins, even the same one again.
    #[doc(hidden)]
    pub fn reels_begun(&self) -> u64 {
        self.begun
    }

    /// If the last polled event was the `Finished` of a reel that another followed at once, its stage and its last frame,
    /// which no update shows. Put the game's objects where it has them.
    pub fn ending(&self) -> Option<(&Stage, &Frame)> {
        self.events_due.ending.as_deref().map(|(stage, frame)| (stage, frame))
    }

    /// The frame of the last update, up to and including the one that gave the camera back.
    pub fn frame(&self) -> Option<&Frame> {
        self.run.as_ref().filter(|_| !matches!(self.phase, Phase::Idle)).map(|run| &run.frame)
    }

    /// The stage of the current reel, or of the last one. Sample it to peek at any time without moving the playhead.
    pub fn stage(&self) -> Option<&Stage> {
        self.run.as_ref().map(|run| &run.playhead.reel.stage)
    }

    /// The take of the current reel, or of the last one.
    pub fn take(&self) -> Option<&Take> {
        self.run.as_ref()?.take()
    }

    /// Makes the last update the moment that later ones are measured from.
    fn resync(&mut self) {
        if let Some(Run { playhead, .. }) = &mut self.run {
            playhead.sync_point = playhead.sync_point.and(self.now).map(|now| (now, playhead.position));
        }
    }

    fn begin(&mut self, reel: Reel, from: Option<View>) {
        self.events_due.push_reel(&reel);
        self.begun += 1;
        self.run = Some(Run::new(reel, from, self.rate < 0.0));
        (self.phase, self.cut, self.outcome, self.share_before) = (Phase::Playing, true, None, self.showing.share);
    }

    fn finish(&mut self, outcome: Outcome) {
        let (Some(Run { playhead, frame, .. }), Phase::Playing) = (&self.run, self.phase) else { return };
        let (reel, time) = (&playhead.reel, playhead.position);
        self.events_due.push_holds(None, reel.shot_at(time), time);
        if !self.queue.is_empty() {
            self.events_due.push_ending(&reel.stage, frame);
        }
        self.events_due.push(Event::new(EventKind::Finished(outcome), reel.name.clone(), time, reel.shot_at(time)));
        let from = self.showing.view.or(self.gameplay);
        self.phase =
            Phase::Leaving { from, blend: reel.stage.film().plan_of(&reel.blend_out), elapsed: None, winding: None };
        (self.cut, self.paused, self.outcome, self.share_before) = (true, false, Some(outcome), self.showing.share);
    }

    fn play(&mut self, now: Time, cast: CastRay) -> Option<View> {
        loop {
            let run = self.run.as_mut()?;
            let (rate, shot) = (if self.paused { 0.0 } else { self.rate }, run.frame.shot);
            let target = run.playhead.target(now, rate);
            run.make_room(target, &mut self.events_due);
            let moved = if run.is_open() && rate >= 0.0 {
                run.playhead.move_to(target.min(run.playhead.reel.span()[1] - Time::TICK), &mut self.events_due);
                Moved::Within
            } else {
                run.playhead.advance(now, rate, &mut self.events_due)
            };
            if let Moved::Wrapped = moved {
                run.forget_entry();
                self.cut = true;
            }
            run.record_and_sample(now, &self.live_poses, cast, &mut self.events_due);
            run.take_turn(cast, &mut self.events_due);
            let view = View::new(run.frame.camera, run.frame.lens);
            let Moved::RanOut(due) = moved else {
                self.cut |= run.frame.shot != shot;
                if self.cut {
                    self.events_due.push_holds(Some(run.playhead.reel.stage.film()), run.frame.shot, run.frame.time);
                }
                return Some(view);
            };
            self.finish(Outcome::Ended);
            // Time past the end belongs to what comes next, so that the queue keeps time at any display rate.
            let Some(next) = self.queue.pop_front() else {
                if let Phase::Leaving { from, elapsed, .. } = &mut self.phase {
                    (*from, *elapsed) = (Some(view), Some(Time::ZERO));
                }
                return self.leave(now - due, cast);
            };
            self.begin(next, Some(view));
            let playhead = &mut self.run.as_mut()?.playhead;
            playhead.sync_point = Some((due, playhead.position));
        }
    }

    fn leave(&mut self, step: Time, cast: CastRay) -> Option<View> {
        let (Some(run), Phase::Leaving { from, blend, elapsed, winding }) = (&mut self.run, &mut self.phase) else {
            return None;
        };
        if elapsed.is_none() {
            run.record_and_sample(self.now?, &self.live_poses, cast, &mut self.events_due);
        }
        let elapsed = *elapsed.insert(elapsed.map_or(Time::ZERO, |elapsed| elapsed + step));
        let view = match (*from, self.gameplay, blend.share(elapsed)) {
            (Some(other), Some(gameplay), Some(share)) => {
                let subject = blend.around.and_then(|id| id.index()).map(|actor| {
                    let live = self
                        .live_poses
                        .get(&run.playhead.reel.stage.film().actors()[actor].name)
                        .and_then(|poses| poses.pose(self.now?));
                    live.unwrap_or(run.frame.actors[actor].pose).position.into()
                });
                let mut mix = ViewMix { other, share, around: None, winding: *winding };
                let view = View::new(mix.camera(&gameplay.camera, subject), mix.lens(gameplay.lens));
                *winding = mix.winding;
                // The frame is seen from this view too, so that whatever rides the camera stays with it.
                run.sample(Some(ViewMix { other: view, share: 0.0, around: None, winding: None }));
                if self.outcome == Some(Outcome::Skipped) {
                    run.lift_fades();
                }
                Some(view)
            }
            _ => {
                self.phase = Phase::Left;
                self.gameplay
            }
        };
        run.frame.sounds.clear();
        run.frame.subtitles.clear();
        view
    }
}
