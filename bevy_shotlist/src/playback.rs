//! One playing of one film: from taking the camera to giving it back.

use crate::asset::{LoadedFilm, when_loaded};
use crate::camera::{BorrowedCamera, WorldView};
use crate::cast::{Cast, GameWorld, Names};
use crate::cutscene::Cutscene;
use crate::event::CutsceneEvent;
use crate::lights::Lights;
use crate::overlay::Overlay;
use crate::placement::Placement;
use crate::scene::Scene;
use crate::sky::SkyEntities;
use crate::sound::Sounds;
use bevy::math::DVec3;
use bevy::prelude::*;
use shotlist::{Blend, EventKind, Frame, Player, Reel, Sightline, Stage};
use shotlist_scene::Obstacles;
use std::sync::Arc;

pub(crate) struct Playback {
    pub cutscene: Cutscene,
    pub loaded: Arc<LoadedFilm>,
    pub stage: Stage,
    pub player: Player,
    pub camera: BorrowedCamera,
    pub cast: Cast,
    /// Whether a model has been reloaded since it was spawned.
    pub stale: bool,
    /// The newest version of the film that has been tried. It is not `loaded` if it could not be played here.
    tried: Arc<LoadedFilm>,
    /// Whether the game has yet to be told that it has finished.
    running: bool,
    /// The parent of everything spawned.
    root: Entity,
    placement: Placement,
    /// The frame that was shown last.
    frame: Frame,
    /// The time on the game's clock at which it was shown.
    clock: Option<shotlist::Time>,
    obstacles: Obstacles,
    lights: Lights,
    sky: SkyEntities,
    overlay: Overlay,
    sounds: Sounds,
}

impl Playback {
    /// Prepares a film for the game's world, borrows the camera and starts to play. `from` is the last view of an
    /// earlier film to blend from, if this one takes over from it.
    pub fn open(
        world: &mut World,
        cutscene: Cutscene,
        loaded: Arc<LoadedFilm>,
        from: Option<WorldView>,
    ) -> Result<Self, String> {
        let (stage, reel) = prepare(world, &cutscene, &loaded)?;
        let obstacles = Obstacles::new(&loaded.film, &loaded.files).map_err(|error| error.to_string())?;
        let camera = BorrowedCamera::take(world, &cutscene)?;
        let (placement, mut player) = (Placement::new(world, &cutscene), Player::new());
        if !cutscene.standalone
            && let Some(from) = from.or_else(|| camera.game_view(world))
        {
            player.set_gameplay(from.view(&placement, &camera.display(world, &loaded.film)));
        }
        player.start(reel);
        if cutscene.skipped {
            player.skip();
        }
        let root = world
            .spawn((Name::new(format!("Film: {}", loaded.film.title())), Transform::IDENTITY, Visibility::Visible))
            .id();
        Ok(Self {
            cast: Cast::assemble(world, &cutscene, &stage, root),
            frame: stage.frame(),
            stale: false,
            tried: loaded.clone(),
            running: true,
            clock: None,
            lights: default(),
            sky: default(),
            overlay: default(),
            sounds: default(),
            cutscene,
            loaded,
            stage,
            player,
            camera,
            root,
            placement,
            obstacles,
        })
    }

    /// If the film's files have changed, carries on from the same moment of the new film.
    pub fn follow_edits(&mut self, world: &mut World) {
        let (Some(time), Some(clock)) = (self.player.time(), self.clock) else { return };
        let Some(Ok(loaded)) = when_loaded(world, &self.cutscene.film) else { return };
        if Arc::ptr_eq(&loaded, &self.tried) && !self.stale {
            return;
        }
        self.clear(world);
        // Try the new version first. If it cannot be played, open the old one again.
        let mut edited = None;
        for loaded in [loaded.clone(), self.loaded.clone()] {
            match Self::open(world, self.cutscene.clone(), loaded, None) {
                Ok(opened) => edited = Some(opened),
                Err(cause) => error!("cannot play the edited film: {cause}"),
            }
            if edited.is_some() {
                break;
            }
        }
        let Some(mut edited) = edited else { return self.player.abandon() };
        edited.player.seek(time);
        edited.player.set_rate(self.player.rate()).ok();
        if self.player.is_paused() {
            edited.player.pause();
        }
        // The game has already heard all that happened up to here.
        edited.player.update(clock);
        while edited.player.poll().is_some() {}
        (edited.clock, edited.tried) = (Some(clock), loaded);
        *self = edited;
    }

    /// Whether it has been stopped or skipped since its last update.
    pub fn has_unreported_ending(&self) -> bool {
        self.running && !self.player.is_busy()
    }

    /// Plays up to the game's clock, and shows the result. `None` once it has no more use for the camera.
    pub fn update(&mut self, world: &mut World, events: &mut Vec<CutsceneEvent>) -> Option<WorldView> {
        self.camera.give_back_view(world);
        let now = shotlist::Time::from_seconds(world.resource::<Time<Virtual>>().elapsed_secs_f64());
        let display = self.camera.display(world, &self.loaded.film);
        self.placement.follow(world);
        match self.camera.game_view(world).filter(|_| world.get_entity(self.root).is_ok()) {
            None => self.player.abandon(),
            Some(_) if self.cutscene.standalone => {}
            Some(game) => self.player.set_gameplay(game.view(&self.placement, &display)),
        }
        self.cast.report(world, &self.loaded.film, &self.placement, now, &mut self.player);
        let (cutscene, placement, frame) = (&self.cutscene, &self.placement, &self.frame);
        let showing = self.player.update_with_rays(now, |line| {
            let own = self.obstacles.first(frame, line);
            own.into_iter().chain(game_obstacle(world, cutscene, placement, line)).reduce(f64::min)
        });

        // A choice or a live line gives the player another stage, whose lists the frame then goes by.
        self.player.stage().into_iter().for_each(|stage| self.stage = stage.clone());
        let acting = self.running;
        while let Some(event) = self.player.poll() {
            self.running &= !matches!(event.kind, EventKind::Finished(_));
            events.push(CutsceneEvent {
                film: self.cutscene.film.id(),
                kind: event.kind,
                name: event.name,
                time: event.time.seconds(),
                strength: event.strength,
                data: event.data,
                actor: event.actor.map(|actor| self.cast.entity(actor)),
            });
        }

        let frame = self.player.frame()?;
        let [by_film, by_game] = [frame.time - self.frame.time, now - self.clock.replace(now).unwrap_or(now)];
        self.frame.clone_from(frame);
        self.placement.centre_on(frame.camera.position);
        if acting {
            self.cast.place_borrowed(world, frame, &self.placement, self.running);
        }
        let view = showing.view.filter(|_| self.running || showing.share > 0.0)?;
        let scene = Scene {
            loaded: &self.loaded,
            stage: &self.stage,
            frame,
            view,
            placement: &self.placement,
            display,
            root: self.root,
            standalone: self.cutscene.standalone,
            presence: showing.share.clamp(0.0, 1.0),
            cut: showing.cut,
            step: if self.player.is_paused() { by_film } else { by_game }.seconds().abs(),
            unit: self.camera.unit(),
            layers: self.camera.layers(),
        };
        self.cast.show(world, &scene, self.running);
        self.lights.show(world, &scene);
        self.sky.show(world, &scene);
        self.sounds.play(world, &scene, &self.player);
        let overlay = self.overlay.lay_out(world, &scene);
        Some(self.camera.show(world, &scene, overlay))
    }

    pub fn pose_models(&mut self, world: &mut World) {
        self.cast.pose_models(world, &self.frame, self.running);
    }

    /// Gives back all that was borrowed, and despawns all that was spawned.
    pub fn close(mut self, world: &mut World) {
        self.clear(world);
    }

    fn clear(&mut self, world: &mut World) {
        self.camera.give_back(world);
        self.cast.release(world);
        world.try_despawn(self.root).ok();
    }
}

fn prepare(world: &mut World, cutscene: &Cutscene, loaded: &LoadedFilm) -> Result<(Stage, Reel), String> {
    let (names, placement) = (Names::gather(world, cutscene), Placement::new(world, cutscene));
    let game = GameWorld { world, names, placement, files: &loaded.files };
    let stage = loaded.film.prepare(&game).map_err(|errors| errors.to_string())?;
    let mut reel = match &cutscene.shot {
        Some(name) => Reel::shot(&stage, name).ok_or_else(|| format!("it has no shot named `{name}`"))?,
        None => Reel::film(&stage),
    };
    let chosen = |blend: &Option<Blend>| if cutscene.standalone { Some(Blend::CUT) } else { blend.clone() };
    reel = chosen(&cutscene.blend_in).into_iter().fold(reel, Reel::blend_in);
    reel = chosen(&cutscene.blend_out).into_iter().fold(reel, Reel::blend_out);
    Ok((stage, reel.at_end(cutscene.at_end)))
}

fn game_obstacle(world: &mut World, cutscene: &Cutscene, placement: &Placement, line: &Sightline) -> Option<f64> {
    let along = DVec3::from(line.to) - DVec3::from(line.from);
    let ray = Ray3d::new(placement.point(line.from), Dir3::new(placement.direction(along.into())).ok()?);
    cutscene.rays.as_ref()?(world, ray, along.length() as f32).map(f64::from)
}
