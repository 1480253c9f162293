//! Something to play: a film, one shot of it, or a shot made at run time.

use crate::build;
use crate::build::Table;
use crate::data::{Blend, Event, EventKind};
use crate::stage::Stage;
use shotlist_math::Time;
use shotlist_text::Errors;
use std::sync::Arc;

/// A film or a shot, with how to enter and leave it. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Reel {
    pub(super) stage: Stage,
    pub(super) name: Arc<str>,
    /// The first and last shot.
    pub(super) shots: [usize; 2],
    pub(super) events: Arc<[Event]>,
    pub(super) blend_in: Blend,
    pub(super) blend_out: Blend,
    pub(super) at_end: AtEnd,
    /// Whether it is a whole film, and so waits at that film's choices.
    pub(super) is_whole: bool,
    pub(super) tag: u64,
}

/// What a reel does when it reaches its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum AtEnd {
    /// Goes on to the next reel, or gives the camera back.
    #[default]
    Finish,
    /// Holds its last frame until it is stopped, skipped or sought.
    Hold,
    /// Starts again.
    Loop,
}

/// Where the camera of a [quick shot](Reel::quick) is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stand<'a> {
    /// Travelling this path.
    Path(&'a str),
    /// At this actor.
    Actor(&'a str),
}

impl Reel {
    /// A whole film, with the blends that it asks for.
    pub fn film(stage: &Stage) -> Self {
        let film = stage.film();
        let blend = |plan: Option<_>| plan.map_or(Blend::CUT, |plan| film.blend_of(plan));
        Self {
            stage: stage.clone(),
            name: film.title().into(),
            shots: [0, film.shots().len() - 1],
            events: stage.events().into(),
            blend_in: blend(film.plan.shot_plans[0].blend),
            blend_out: blend(film.plan.blend_out),
            at_end: AtEnd::Finish,
            is_whole: true,
            tag: 0,
        }
    }

    /// One shot of a film; `None` if there is none of that name.
    pub fn shot(stage: &Stage, name: &str) -> Option<Self> {
        let (shot, whole) = (stage.film().shot(name)?, Self::film(stage));
        let own = whole.events.iter().filter(|event| event.shot == shot && event.kind != EventKind::End).cloned();
        let events = own.chain([Event::new(EventKind::End, name, stage.film().shots()[shot].end, shot)]).collect();
        let blend_in = if shot == 0 { whole.blend_in } else { Blend::CUT };
        Some(Self { name: name.into(), shots: [shot; 2], events, blend_in, is_whole: false, ..whole })
    }

    /// A shot made now, among a film's actors and paths: where to stand, whom to look at, for how long, whom to ride
    /// along with, and which actors or groups to hold.
    ///
    /// It keeps the film's lens, lights and overlays, but not its camera, cues, effects, titles or sound. It costs as
    /// much as compiling the film does.
    pub fn quick(
        set: &Stage,
        stand: Stand,
        look_at: Option<&str>,
        seconds: f64,
        ride: Option<&str>,
        hold: &[&str],
    ) -> Result<Self, Errors> {
        let (key, name) = match stand {
            Stand::Path(path) => ("path", path),
            Stand::Actor(actor) => ("stations", actor),
        };
        let position =
            ride.into_iter().fold(Table::new().set(key, name), |position, actor| position.set("ride", actor));
        // Every key is given, so that nothing of the film's own camera carries or turns this one.
        let camera = Table::new()
            .set("position", position)
            .set("aim", look_at.map_or(false.into(), |actor| build::Value::from(build::look_at(actor))))
            .set("attitude", Table::new())
            .set("parent", false)
            .set("view_offset", [0.0; 3])
            .set("half_turn", false)
            .set("keep_in_view", false);
        let shot = build::shot(name, seconds).set("hold", hold.to_vec()).set("camera", camera);
        let stage = Stage::new(&set.film().with_only(shot.to_toml())?, set.prepared.measurements.clone())?
            .framed()
            .anchored_like(set);
        Ok(Self { name: name.into(), is_whole: false, ..Self::film(&stage) })
    }

    /// The same, entered by this blend from whatever the camera is showing.
    pub fn blend_in(self, blend_in: Blend) -> Self {
        Self { blend_in, ..self }
    }

    /// The same, left by this blend to the game's camera, however it ends.
    pub fn blend_out(self, blend_out: Blend) -> Self {
        Self { blend_out, ..self }
    }

    /// The same, with both its blends swinging around an actor.
    pub fn around(self, actor: &str) -> Self {
        Self { blend_in: self.blend_in.around(actor), blend_out: self.blend_out.around(actor), ..self }
    }

    /// The same, with a number of the host's own, by which the player says whose frame and whose events it is giving.
    pub fn tagged(self, tag: u64) -> Self {
        Self { tag, ..self }
    }

    /// The same, with another ending.
    pub fn at_end(self, at_end: AtEnd) -> Self {
        Self { at_end, ..self }
    }

    /// Its stage.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// The film times of its start and end.
    pub fn span(&self) -> [Time; 2] {
        let shots = self.stage.film().shots();
        [shots[self.shots[0]].start, shots[self.shots[1]].end]
    }

    /// Goes over to the same film along another route.
    pub(super) fn follow(&mut self, stage: &Stage) {
        (self.stage, self.shots, self.events) =
            (stage.clone(), [0, stage.film().shots().len() - 1], stage.film().events.clone());
    }

    /// The film time to show at a position. What starts on the cut after the reel belongs to a shot that it lacks.
    pub(super) fn shown_at(&self, position: Time) -> Time {
        let next = self.stage.film().shots().get(self.shots[1] + 1);
        next.map_or(position, |next| position.min(next.start - Time::TICK))
    }

    pub(super) fn shot_at(&self, time: Time) -> usize {
        self.stage.film().shot_at(time).clamp(self.shots[0], self.shots[1])
    }
}

impl From<&Stage> for Reel {
    fn from(stage: &Stage) -> Self {
        Self::film(stage)
    }
}
