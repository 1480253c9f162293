//! The queue of cutscenes, and the systems that work through it.

use crate::asset::when_loaded;
use crate::camera::WorldView;
use crate::cutscene::Cutscene;
use crate::event::CutsceneEvent;
use crate::playback::Playback;
use bevy::prelude::*;
use shotlist::{Frame, LiveLine, Outcome, PlayError, Player, Stage};
use std::collections::VecDeque;

/// Plays cutscenes, one at a time, by the clock of `Time<Virtual>`.
#[derive(Resource, Default)]
pub struct Director {
    waiting: VecDeque<Cutscene>,
    current: Option<Playback>,
    /// The last picture that a film showed, for the next to blend from.
    last_view: Option<WorldView>,
    events: Vec<CutsceneEvent>,
}

/// A run condition: whether a cutscene is loading or playing. The blend back to the game does not count.
pub fn in_cutscene(director: Res<Director>) -> bool {
    director.is_playing()
}

/// A run condition for gameplay input: false from when a cutscene is asked for until it starts to give the camera
/// back, unless it [keeps input](Cutscene::keep_input).
pub fn accepts_input(director: Res<Director>) -> bool {
    let playing =
        director.current.iter().filter(|current| current.host.player.is_busy()).map(|current| &current.cutscene);
    playing.chain(&director.waiting).next().is_none_or(|cutscene| cutscene.keeps_input)
}

impl Director {
    /// Stops whatever is playing or waiting, and plays this as soon as it has loaded.
    pub fn play(&mut self, cutscene: impl Into<Cutscene>) {
        self.stop();
        self.queue(cutscene);
    }

    /// Plays this after whatever is playing or waiting.
    pub fn queue(&mut self, cutscene: impl Into<Cutscene>) {
        self.waiting.push_back(cutscene.into());
    }

    /// Jumps to the next choice, or else to the end of the whole queue.
    /// Story cues still fire, and actors go where they would have ended up.
    pub fn skip(&mut self) {
        self.waiting.iter_mut().for_each(|cutscene| cutscene.skipped = true);
        self.with_player(Player::skip);
    }

    /// Takes an option of the [choice](Player::choice) that the film is waiting at.
    pub fn choose(&mut self, option: &str) -> Result<(), PlayError> {
        self.current.as_mut().ok_or(PlayError::NoChoice)?.host.player.choose(option)
    }

    /// Jumps to the next line, or stops a live one.
    pub fn skip_line(&mut self) {
        self.with_player(Player::skip_line);
    }

    /// Gives a film with `live = true` its next line.
    pub fn say(&mut self, line: LiveLine) -> Result<(), PlayError> {
        self.current.as_mut().ok_or(PlayError::NotLive)?.host.player.say(line)
    }

    /// Stops the live line that is being said.
    pub fn hush(&mut self) {
        self.with_player(Player::hush);
    }

    /// Ends the film where it is, empties the queue, and gives the camera back.
    pub fn stop(&mut self) {
        let dropped = self.waiting.drain(..);
        self.events.extend(dropped.map(|cutscene| CutsceneEvent::unplayed(cutscene.film.id(), Outcome::Stopped)));
        self.with_player(Player::stop);
    }

    /// Freezes the film that is playing.
    pub fn pause(&mut self) {
        self.with_player(Player::pause);
    }

    /// Plays on from where it was paused.
    pub fn resume(&mut self) {
        self.with_player(Player::resume);
    }

    /// Jumps to a time in the film that is playing, in seconds. It fires nothing.
    pub fn seek(&mut self, seconds: f64) {
        self.with_player(|player| player.seek(shotlist::Time::from_seconds(seconds)));
    }

    /// Pauses, and moves by whole frames of the film, firing what it passes.
    pub fn step(&mut self, frames: i64) {
        self.with_player(|player| player.step(frames));
    }

    /// Sets the speed of the film that is playing: 1 is normal, and negative is backwards and silent.
    pub fn set_rate(&mut self, rate: f64) {
        self.with_player(|player| player.set_rate(rate).unwrap_or_else(|error| warn!("{error}")));
    }

    /// Whether a cutscene is loading or playing. The blend back to the game does not count.
    pub fn is_playing(&self) -> bool {
        !self.waiting.is_empty() || self.player().is_some_and(Player::is_busy)
    }

    /// The player of the film that has the camera: its time, rate and take.
    pub fn player(&self) -> Option<&Player> {
        self.current.as_ref().map(|current| &current.host.player)
    }

    /// The film that has the camera, as it was prepared for this world.
    pub fn stage(&self) -> Option<&Stage> {
        self.current.as_ref().map(|current| current.host.stage())
    }

    /// What was last shown, in the film's own axes.
    pub fn frame(&self) -> Option<&Frame> {
        self.player()?.frame()
    }

    /// The entity that plays an actor, whether the game's or spawned.
    pub fn actor(&self, name: &str) -> Option<Entity> {
        let current = self.current.as_ref()?;
        Some(current.cast.entity(current.host.stage().film().actor(name)?))
    }

    /// A signal's value.
    pub fn signal(&self, name: &str) -> Option<f64> {
        let index = self.stage()?.film().signals().iter().position(|signal| signal == name)?;
        Some(self.frame()?.signals[index])
    }

    /// An effect's drive, for effects that the game draws itself: 0 unless it is staged now.
    pub fn effect(&self, name: &str) -> f64 {
        let index = self.stage().and_then(|stage| stage.film().effects().iter().position(|effect| effect == name));
        index.zip(self.frame()).map_or(0.0, |(index, frame)| frame.effects[index].value)
    }

    fn with_player(&mut self, act: impl FnOnce(&mut Player)) {
        if let Some(current) = &mut self.current {
            act(&mut current.host.player);
        }
    }

    /// Shows the current film, or closes it if it is over.
    fn show(&mut self, world: &mut World) {
        let Some(mut current) = self.current.take() else { return };
        current.follow_edits(world);
        match current.update(world, &mut self.events) {
            Some(last_view) => (self.current, self.last_view) = (Some(current), Some(last_view)),
            None => current.close(world),
        }
    }

    /// Hands over to the next film, if its turn has come and it has loaded. Says whether the queue moved.
    fn open_next(&mut self, world: &mut World) -> bool {
        let free = !self.player().is_some_and(Player::is_busy);
        let Some(loaded) = self.waiting.front().filter(|_| free).and_then(|next| when_loaded(world, &next.film)) else {
            return false;
        };
        let Some(next) = self.waiting.pop_front() else { return false };
        if let Some(current) = self.current.take() {
            current.close(world);
        }
        let film = next.film.clone();
        match loaded.and_then(|loaded| Playback::open(world, next, loaded, self.last_view)) {
            Ok(opened) => self.current = Some(opened),
            Err(cause) => {
                error!("cannot play {}: {cause}", film.path().map_or("a film".into(), ToString::to_string));
                self.events.push(CutsceneEvent::unplayed(film.id(), Outcome::Abandoned));
            }
        }
        true
    }
}

/// The most films that may begin in one frame. Without a limit, a game that replays a film whenever it fails would
/// hang.
const MOST_STARTS: usize = 64;

pub(crate) fn direct(world: &mut World) {
    let director = world.resource::<Director>();
    if director.current.is_none() && director.waiting.is_empty() && director.events.is_empty() {
        return;
    }
    // Observers run between one film and the next, so that one started by an ending follows it with no gap.
    for _ in 0..MOST_STARTS {
        world.resource_scope(|world, mut director: Mut<Director>| director.show(world));
        for event in std::mem::take(&mut world.resource_mut::<Director>().events) {
            world.write_message(event.clone());
            world.trigger(event);
        }
        world.flush();
        let stopped = world.resource::<Director>().current.as_ref().is_some_and(Playback::has_unreported_ending);
        if !stopped && !world.resource_scope(|world, mut director: Mut<Director>| director.open_next(world)) {
            break;
        }
    }
    let mut director = world.resource_mut::<Director>();
    if director.current.is_none() {
        director.last_view = None;
    }
}

/// Puts the game's own view back on its camera, so that game logic never sees the film's.
pub(crate) fn return_camera(world: &mut World) {
    if world.resource::<Director>().current.is_some() {
        world.resource_scope(|world, mut director: Mut<Director>| {
            director.current.iter_mut().for_each(|current| current.camera.give_back_view(world));
        });
    }
}

/// Runs after Bevy's animation, so that a film's clips win over the game's.
pub(crate) fn pose_models(world: &mut World) {
    if world.resource::<Director>().current.is_some() {
        world.resource_scope(|world, mut director: Mut<Director>| {
            director.current.iter_mut().for_each(|current| current.pose_models(world));
        });
    }
}

/// Marks the playing film as stale when one of its models changes, since Bevy may reload a model after the film.
pub(crate) fn notice_models(mut changes: MessageReader<AssetEvent<Gltf>>, mut director: ResMut<Director>) {
    for change in changes.read() {
        if let (AssetEvent::Modified { id }, Some(current)) = (change, &mut director.current) {
            current.stale |= current.loaded.models.values().any(|model| model.id() == *id);
        }
    }
}
