//! The player's part in a conversation: waiting at choices, and taking lines from the game.
//!
//! Whatever is decided goes into the take's route, and the run goes over to the stage for that route. That stage shows
//! the same as the last up to now, so a replay of the whole take has the same bits.

use super::event_queue::EventQueue;
use super::run::{CastRay, Run};
use super::{Phase, PlayError, Player};
use crate::data::Choice;
use crate::dialogue::{LiveLine, Route};
use shotlist_math::Time;
use std::sync::Arc;

/// A stage that waits is kept this many seconds ahead of the playhead at least, and a wait lasts up to this long.
const AHEAD: f64 = 20.0;
const LONGEST: f64 = 80_000.0;

impl Player {
    /// The choice that is being waited at.
    pub fn choice(&self) -> Option<&Choice> {
        self.run.as_ref().filter(|_| self.is_busy())?.choice()
    }

    /// Takes one of the options on offer, by its id. The scene goes on from the last update, with a cut.
    ///
    /// The [stage](Self::stage) is then that of the longer route, so indices of shots, sounds, titles and subtitles are into
    /// its lists. Those of actors stay as they are.
    pub fn choose(&mut self, option: &str) -> Result<(), PlayError> {
        let (Some(run), Phase::Playing) = (&mut self.run, self.phase) else { return Err(PlayError::NoChoice) };
        let choice = run.choice().ok_or(PlayError::NoChoice)?;
        let index = choice
            .options
            .iter()
            .position(|known| known.id == option)
            .ok_or_else(|| PlayError::UnknownOption(option.to_owned()))?;
        run.choose(index, run.playhead.position + Time::TICK, &mut self.events_due)
    }

    /// Jumps to the next line, or else to the next choice or the end. Story cues on the way still fire. In a live
    /// scene it is the same as [`hush`](Self::hush).
    pub fn skip_line(&mut self) {
        let (Some(run), Phase::Playing) = (&mut self.run, self.phase) else { return };
        if run.is_live() {
            return self.hush();
        }
        let (lines, now) = (run.stage.film().lines(), run.playhead.position);
        let next = lines.get(lines.partition_point(|line| line.start <= now)).map(|line| line.start);
        let end = run.pending().map_or(run.playhead.reel.span()[1], |choice| choice.start);
        self.jump_ahead(next.map_or(end, |next| next.min(end)));
    }

    /// Jumps to the choice that is ahead, and says whether there is one.
    pub(super) fn skip_to_choice(&mut self) -> bool {
        let start = self.run.as_ref().and_then(Run::pending).map(|choice| choice.start);
        start.map(|start| self.jump_ahead(start)).is_some()
    }

    fn jump_ahead(&mut self, time: Time) {
        if let Some(run) = self.run.as_mut().filter(|run| run.playhead.position < time) {
            run.playhead.skip_up_to(time, &mut self.events_due);
            run.forget_entry();
            self.cut = true;
            self.resync();
        }
    }

    /// Gives a film with `live = true` its next line, which stops any before it. The next update frames it, from where
    /// the live actors then stand and with that update's rays.
    pub fn say(&mut self, line: LiveLine) -> Result<(), PlayError> {
        let (Some(run), Phase::Playing) = (self.run.as_mut().filter(|run| run.is_live()), self.phase) else {
            return Err(PlayError::NotLive);
        };
        run.given = Some(Some(line.checked(&run.stage.film().plan.outline).map_err(PlayError::BadLine)?));
        Ok(())
    }

    /// Stops the live line that is being said. The scene goes on until it is stopped.
    pub fn hush(&mut self) {
        if self.is_speaking()
            && let Some(run) = self.run.as_mut().filter(|run| run.is_live())
        {
            run.given = Some(None);
        }
    }

    /// Whether a line is being said, or one that the game has given is about to be.
    pub fn is_speaking(&self) -> bool {
        let Some(run) = self.run.as_ref().filter(|_| self.is_busy()) else { return false };
        let (lines, now) = (run.stage.film().lines(), run.playhead.position);
        let begun =
            &lines[..lines.partition_point(|line| line.delivery.live.map_or(line.start, |live| live.given) <= now)];
        run.given.as_ref().map_or_else(|| begun.iter().rev().take(8).any(|line| now < line.end), Option::is_some)
    }
}

impl Run {
    fn route(&self) -> Option<&Route> {
        self.take()?.route.as_ref()
    }

    fn is_live(&self) -> bool {
        self.route().is_some() && self.stage.film().plot().is_live
    }

    /// The choice that its route ends at.
    fn pending(&self) -> Option<&Choice> {
        self.route().and(self.stage.film().choices().last()).filter(|choice| choice.made.is_none())
    }

    fn choice(&self) -> Option<&Choice> {
        self.pending().filter(|choice| choice.start <= self.playhead.position)
    }

    /// Whether it has no end of its own, for now.
    pub(super) fn is_open(&self) -> bool {
        self.is_live() || self.pending().is_some()
    }

    /// Goes over to a route, whose stage reaches well past a time.
    fn follow(&mut self, route: Route, past: Time, events_due: &mut EventQueue) -> Result<(), PlayError> {
        let reach = Time::from_seconds((1.5 * past.seconds() + 2.0 * AHEAD).min(LONGEST));
        let stage = self
            .playhead
            .reel
            .stage
            .along(route.clone().waiting_until(reach))
            .map_err(|errors| PlayError::BadRoute(errors.to_string()))?;
        let mut take = self.edit_take(std::mem::take).unwrap_or_default();
        take.route = Some(route);
        self.playhead.follow(&stage, events_due);
        self.record_on(stage, take);
        // The frame must fit the new stage's lists at once, since a host may read it before the next update.
        self.sample(None);
        Ok(())
    }

    fn choose(&mut self, option: usize, time: Time, events_due: &mut EventQueue) -> Result<(), PlayError> {
        let (choice, mut route) = self.pending().zip(self.route().cloned()).ok_or(PlayError::NoChoice)?;
        route.choices.push((choice.options[option].id.clone(), time - choice.start));
        self.follow(route, time, events_due)
    }

    /// Before the playhead moves to a time: makes the choices that time out by then, and lengthens a wait to reach it.
    pub(super) fn make_room(&mut self, target: Time, events_due: &mut EventQueue) -> Option<()> {
        while let Some((deadline, option)) =
            self.pending().and_then(|choice| choice.timeout).filter(|timeout| timeout.0 <= target)
        {
            if self.stage.film().length() < deadline {
                self.follow(self.route()?.clone(), deadline, events_due).ok()?;
            }
            self.playhead.move_to(deadline - Time::TICK, events_due);
            self.choose(option, deadline, events_due).ok()?;
        }
        let length = self.stage.film().length();
        if self.is_open() && (length - target).seconds() < AHEAD && length.seconds() < LONGEST {
            self.follow(self.route()?.clone(), target, events_due).ok()?;
        }
        Some(())
    }

    /// After an update: notes how far the take has got, and directs whatever the game has given.
    pub(super) fn take_turn(&mut self, cast: CastRay, events_due: &mut EventQueue) -> Option<()> {
        let now = self.playhead.position;
        self.route()?;
        self.edit_take(|take| {
            take.route.iter_mut().for_each(|route| route.waits_until = route.waits_until.max(Some(now + Time::TICK)))
        });

        // After a seek back, the turns from here on belong to a run that the game has left.
        let (line, mut earlier) = (self.given.take()?, self.route()?.clone());
        earlier.turns.retain(|turn| turn.at < now);
        let mut turn = self.stage.turn(&earlier, &self.frame, line);
        let with =
            |turn| Route { turns: earlier.turns.iter().cloned().chain([Arc::new(turn)]).collect(), ..earlier.clone() };
        self.follow(with(turn.clone()), now, events_due).ok()?;
        self.stage.find_live_view(&mut turn, &earlier, cast)?;
        self.playhead.reel.stage = self.stage.without_take();
        self.edit_take(|take| take.route = Some(with(turn)));
        self.work_out_so_far();
        self.sample(None);
        Some(())
    }
}
