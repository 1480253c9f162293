//! One playing of a reel: it records what the game reports, and samples the film with it.

use super::event_queue::EventQueue;
use super::playhead::Playhead;
use super::reel::Reel;
use super::reported_poses::ReportedPoses;
use crate::camera::blend::ViewMix;
use crate::data::{Event, EventKind, Frame, Scratch, Sightline, View};
use crate::limits;
use crate::stage::{ChangeTracker, Stage};
use crate::take::{BlendIn, Recording, Take};
use shotlist_math::Time;
use std::collections::HashMap;
use std::sync::Arc;

pub(super) type CastRay<'a> = &'a mut dyn FnMut(&Sightline) -> Option<f64>;

#[derive(Clone, Debug)]
pub(super) struct Run {
    pub playhead: Playhead,
    /// The reel's stage, with this run's take.
    stage: Stage,
    pub frame: Frame,
    tracker: ChangeTracker,
    /// For each live actor, whether the host has been warned that it is missing.
    warned: Vec<bool>,
    scratch: Scratch,
}

impl Run {
    /// `from` is the view to blend in from.
    pub fn new(reel: Reel, from: Option<View>, backwards: bool) -> Self {
        let (mut stage, film) = (reel.stage.clone(), reel.stage.film());
        let from = from.filter(|_| reel.blend_in.length > Time::ZERO && !backwards);
        let entry = from.map(|from| BlendIn { start: reel.span()[0], from, blend: reel.blend_in.clone() });
        let live: Vec<String> =
            film.actors().iter().filter(|actor| actor.live).map(|actor| actor.name.clone()).collect();
        let warned = vec![false; live.len()];
        stage.recording = Recording::new(film, Take::new(live, entry)).ok().map(Arc::new);
        let mut scratch = Scratch::default();
        if !film.plan.depends_on_game {
            // Nothing more will be recorded, so the whole run can be worked out now.
            stage.recompute(None, film.length(), &mut scratch);
        }
        Self {
            frame: reel.stage.frame(),
            tracker: ChangeTracker::default(),
            playhead: Playhead::new(reel, backwards),
            stage,
            warned,
            scratch,
        }
    }

    pub fn take(&self) -> Option<&Take> {
        self.stage.recording.as_ref().map(|recording| &recording.take)
    }

    /// The film's share of the blend in.
    pub fn share(&self) -> f64 {
        self.stage
            .recording
            .as_ref()
            .and_then(|recording| recording.entry(self.playhead.position))
            .map_or(1.0, |mix| mix.share)
    }

    fn edit_take<T>(&mut self, edit: impl FnOnce(&mut Take) -> T) -> Option<T> {
        self.stage.recording.as_mut().map(|recording| edit(&mut Arc::make_mut(recording).take))
    }

    /// Drops the blend from the game's camera, which must not play again after a seek or a lap.
    pub fn forget_entry(&mut self) {
        self.edit_take(|take| take.entry = None);
    }

    pub fn sample(&mut self, exit: Option<ViewMix>) {
        let Playhead { reel, position, .. } = &self.playhead;
        self.stage.sample_mixed(
            reel.shot_at(*position),
            reel.shown_at(*position),
            exit,
            Some(&mut self.tracker),
            &mut self.frame,
        );
    }

    /// Records the game's state at the playhead, and samples the frame.
    pub fn record_and_sample(
        &mut self,
        now: Time,
        live_poses: &HashMap<String, ReportedPoses>,
        cast: CastRay,
        events_due: &mut EventQueue,
    ) {
        if !self.stage.film().plan.depends_on_game {
            return self.sample(None);
        }
        let position = self.playhead.position;
        self.warn_of_missing(live_poses, events_due);
        // After a seek back, the rows at or after this time describe a run that the game has left, so they are replaced.
        let kept = self.edit_take(|take| take.record(position, |name| live_poses.get(name)?.pose(now))).flatten();
        self.recompute(kept);
        self.sample(None);
        let clear = self.frame.scratch.work.sightline.map_or(1.0, |sightline| sightline.clear_share(cast(&sightline)));
        if clear < 1.0 {
            self.edit_take(|take| take.clear.last_mut().map(|last| *last = clear));
            self.recompute(kept);
            self.sample(None);
        }
        self.edit_take(|take| take.keep_within(limits::TAKE_POSES));
    }

    fn recompute(&mut self, kept: Option<Time>) {
        self.stage.recompute(kept, self.playhead.position, &mut self.scratch);
        self.tracker.distrust_after(kept);
    }

    fn warn_of_missing(&mut self, live_poses: &HashMap<String, ReportedPoses>, events_due: &mut EventQueue) {
        let (position, film) = (self.playhead.position, self.stage.film());
        for (name, warned) in
            self.stage.recording.iter().flat_map(|recording| &recording.take.actors).zip(&mut self.warned)
        {
            let missing = live_poses.get(name).is_none_or(|poses| poses.vanished);
            if missing && !*warned {
                events_due.push(Event {
                    actor: film.actor(name),
                    ..Event::new(EventKind::Missing, name.as_str(), position, film.shot_at(position))
                });
            }
            *warned = missing;
        }
    }
}
