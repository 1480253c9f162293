//! One playing of a reel: it records what the game reports, and samples the film with it.

use super::event_queue::EventQueue;
use super::playhead::Playhead;
use super::reel::Reel;
use super::reported_poses::ReportedPoses;
use crate::camera::blend::ViewMix;
use crate::data::{Event, EventKind, Frame, Scratch, Sightline, View};
use crate::dialogue::LiveLine;
use crate::film::Options;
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
    pub stage: Stage,
    /// What a live scene has been given since the last update: a line, or `Some(None)` for silence.
    pub given: Option<Option<LiveLine>>,
    pub frame: Frame,
    tracker: ChangeTracker,
    /// For each live actor, whether the host has been warned that it is missing.
    warned: Vec<bool>,
    scratch: Scratch,
}

impl Run {
    /// `from` is the view to blend in from.
    pub fn new(mut reel: Reel, from: Option<View>, backwards: bool) -> Self {
        let is_open = reel.is_whole && !backwards && reel.stage.film().plot().is_interactive();
        let route = Some(reel.stage.film().route().waiting_until(Time::ZERO)).filter(|_| is_open);
        // Preparing has made this route once already, so it does not fail now.
        let opened = route.and_then(|route| Some((reel.stage.along(route.clone()).ok()?, route)));
        let route = opened.map(|(stage, route)| (reel.follow(&stage), route).1);

        let (stage, film) = (reel.stage.clone(), reel.stage.film());
        let from =
            from.filter(|_| reel.blend_in.length > Time::ZERO && !backwards).map(|from| stage.view_in_film(from));
        let entry = from.map(|from| BlendIn { start: reel.span()[0], from, blend: reel.blend_in.clone() });
        let live: Vec<String> =
            film.actors().iter().filter(|actor| actor.live).map(|actor| actor.name.clone()).collect();
        let (warned, mut take) = (vec![false; live.len()], Take::new(live, entry));
        let given = route.as_ref().filter(|route| film.plot().is_live && route.turns.is_empty()).map(|_| None);
        (take.options, take.route) = (Options { choices: Vec::new(), ..film.options().clone() }, route);
        let (frame, tracker, scratch) = (reel.stage.frame(), ChangeTracker::default(), Scratch::default());
        let mut run = Self {
            playhead: Playhead::new(reel, backwards),
            stage: stage.clone(),
            given,
            frame,
            tracker,
            warned,
            scratch,
        };
        run.record_on(stage, take);
        run
    }

    /// Goes on recording a take on a stage.
    pub fn record_on(&mut self, stage: Stage, take: Take) {
        (self.stage, self.tracker) = (stage, ChangeTracker::default());
        self.stage.recording = Recording::new(self.stage.film(), take).ok().map(Arc::new);
        self.work_out_so_far();
    }

    pub fn work_out_so_far(&mut self) {
        // If nothing more will be recorded, the whole run can be worked out now.
        let until =
            if self.stage.film().plan.depends_on_game { self.playhead.position } else { self.stage.film().length() };
        self.stage.recompute(None, until, &mut self.scratch);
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

    pub fn edit_take<T>(&mut self, edit: impl FnOnce(&mut Take) -> T) -> Option<T> {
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

    /// A film that ends in a fade has not shown it if it is skipped, so the blend back must not come out of that.
    pub fn lift_fades(&mut self) {
        let effects = self.stage.film().effects().iter().zip(&mut self.frame.effects);
        effects
            .filter(|(name, _)| ["blackout", "whiteout"].contains(&name.as_str()))
            .for_each(|(_, fade)| fade.value = 0.0);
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
        let (anchored, take) = (
            &self.playhead.reel.stage,
            self.stage.recording.as_mut().map(|recording| &mut Arc::make_mut(recording).take),
        );
        let kept = take
            .and_then(|take| take.record(position, |name| Some(anchored.to_film(live_poses.get(name)?.pose(now)?))));
        self.recompute(kept);
        self.sample(None);
        let clear = self
            .frame
            .scratch
            .work
            .sightline
            .map_or(1.0, |sightline| sightline.clear_share(cast(&self.stage.ray_in_world(sightline))));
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
