//! Starting, advancing and ending a player's performance, in the game and in the editor.

use super::ShotlistPlayer;
use super::news::{self, Signal, outcome_number, signal};
use super::setting::Ready;
use crate::camera::FilmCamera;
use crate::convert::{add_hidden, discard};
use crate::overlay::Overlay;
use crate::performance::{Performance, Venue};
use godot::classes::sub_viewport::UpdateMode;
use godot::classes::{Engine, SubViewport, ViewportTexture};
use godot::prelude::*;
use shotlist::{AtEnd, Blend, Outcome, Reel, Time};
use shotlist_host::{Clock, Playback};

/// The height of the editor's picture, in pixels.
const PREVIEW_HEIGHT: f64 = 540.0;

impl ShotlistPlayer {
    /// With `carries_on`, it starts where the film that is playing has got to, and the game is told nothing.
    pub(super) fn begin(&mut self, carries_on: bool) -> Result<(), String> {
        let ready = self.make_ready()?;
        let blend = |seconds: f64| (seconds >= 0.0).then(|| Blend::new(seconds));
        let reel = blend(self.blend_in).into_iter().fold(Reel::film(&ready.stage), Reel::blend_in);
        let reel = blend(self.blend_out).into_iter().fold(reel, Reel::blend_out).at_end(self.at_end.into());
        let host = Playback::new(&ready.stage, &ready.film.cooked)?;
        let from = self.performance.as_ref().and_then(|earlier| Some(earlier.host.shown()?.view));
        let (earlier, mut signals) = self.close().unzip();

        let this = self.to_gd().upcast::<Node>();
        let current = self
            .camera
            .clone()
            .filter(|camera| camera.is_instance_valid())
            .or_else(|| this.get_viewport()?.get_camera_3d());
        let venue = self.venue(FilmCamera::take(&this, current), &this, &ready);
        let mut performance = Performance::start(ready.film, host, reel, venue, from);
        performance.sounds.buses = [&self.music_bus, &self.voice_bus, &self.effects_bus].map(Clone::clone);
        if let Some(earlier) = earlier.filter(|_| carries_on) {
            performance.host.carry_on_from(&earlier);
            signals.iter_mut().for_each(|signals| signals.retain(|signal| signal.0 != "finished"));
        }
        self.performance = Some(performance);
        signals.iter_mut().for_each(|signals| signals.retain(|signal| signal.0 != "camera_returned"));
        self.emit(signals.unwrap_or_default());
        Ok(())
    }

    fn venue(&self, camera: FilmCamera, screen: &Gd<Node>, ready: &Ready) -> Venue {
        let overlay = Overlay::new(screen, self.style(), self.base().callable("choose"));
        Venue { parent: self.to_gd().upcast(), camera, overlay, nodes: ready.nodes.clone() }
    }

    pub(super) fn advance(&mut self, delta: f64) {
        self.now = self.now + Time::from_seconds(delta);
        let style = self.style();
        let Some(performance) = self.performance.as_mut().filter(|performance| !performance.is_rehearsal) else {
            return;
        };
        (performance.overlay.style, performance.collision_mask) = (style, self.collision_mask);
        let wall = Time::from_seconds(godot::classes::Time::singleton().get_ticks_usec() as f64 * 1e-6);
        let before = performance.subtitles.clone();
        let goes_on = performance.advance(Clock { now: self.now, wall, speed: Engine::singleton().get_time_scale() });
        let mut signals = news::of_update(&performance.host, &performance.update);
        if performance.subtitles != before {
            signals.push(signal!("subtitles_changed", performance.subtitles.as_str()));
        }
        if !goes_on {
            signals.extend(self.close().into_iter().flat_map(|(_, last)| last));
        }
        self.emit(signals);
    }

    /// Ends any performance at once. It gives its playback, and what the game has yet to hear.
    pub(super) fn close(&mut self) -> Option<(Playback, Vec<Signal>)> {
        let performance = self.performance.take()?;
        let had_subtitles = !performance.subtitles.is_empty();
        let (host, update) = performance.close();
        let mut signals = news::of_update(&host, &update);
        signals.extend(had_subtitles.then(|| signal!("subtitles_changed", "")));
        let outcome = host.player.outcome().unwrap_or(Outcome::Stopped);
        signals.extend(host.is_running().then(|| signal!("finished", outcome_number(outcome))));
        signals.push(signal!("camera_returned"));
        Some((host, signals))
    }

    /// The player's state is settled by now, so a handler may call it.
    pub(super) fn emit(&mut self, signals: Vec<Signal>) {
        for (name, arguments) in signals {
            self.base_mut().emit_signal(name, &arguments);
        }
    }

    /// Shows an instant in the editor. It gives the picture through the film's camera, the film's length and the shot.
    pub fn preview(&mut self, time: f64) -> Result<(Gd<ViewportTexture>, f64, String), String> {
        let mut ready = self.make_ready().inspect_err(|_| self.end_preview())?;
        let film = ready.stage.film().clone();
        if ready.is_new || self.performance.is_none() {
            self.end_preview();
            // Nobody is here to choose, so the choices are made as the stage has made them.
            let made = film.choices().iter().filter_map(|choice| Some(choice.options[choice.made?.0].id.clone()));
            ready.stage = ready.stage.choosing(&Vec::from_iter(made)).map_err(|errors| errors.to_string())?;
            let host = Playback::new(&ready.stage, &ready.film.cooked)?;
            let mut screen = add_hidden(&self.to_gd().upcast(), SubViewport::new_alloc());
            screen.set_size(Vector2i::new((PREVIEW_HEIGHT * film.aspect()) as i32, PREVIEW_HEIGHT as i32));
            screen.set_update_mode(UpdateMode::ALWAYS);
            let venue = self.venue(FilmCamera::take(&screen.clone().upcast(), None), &screen.clone().upcast(), &ready);
            let reel = Reel::film(&ready.stage).blend_in(Blend::CUT).at_end(AtEnd::Hold);
            let mut performance = Performance::start(ready.film, host, reel, venue, Some(Default::default()));
            performance.is_rehearsal = true;
            performance.host.player.pause();
            (self.performance, self.screen) = (Some(performance), Some(screen));
        }
        let (performance, screen) = self.performance.as_mut().zip(self.screen.as_ref()).ok_or("it is playing")?;
        performance.host.player.seek(Time::from_seconds(time));
        performance.advance(Clock::real(Time::ZERO));
        let shot = &film.shots()[film.shot_at(Time::from_seconds(time))];
        Ok((screen.get_texture().ok_or("there is no picture")?, film.length().seconds(), shot.name.clone()))
    }

    pub fn end_preview(&mut self) {
        if let Some(screen) = self.screen.take() {
            self.close();
            discard(screen);
        }
    }
}
