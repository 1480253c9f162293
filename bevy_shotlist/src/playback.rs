//! One playing of one film: from taking the camera to giving it back.

use crate::asset::{LoadedFilm, when_loaded};
use crate::camera::{BorrowedCamera, WorldView};
use crate::cast::{Cast, GameWorld, Instant, Names};
use crate::cutscene::Cutscene;
use crate::event::CutsceneEvent;
use crate::lights::Lights;
use crate::overlay::Overlay;
use crate::placement::Placement;
use crate::preferences::Preferences;
use crate::scene::Scene;
use crate::sky::SkyEntities;
use crate::sound::Sounds;
use bevy::math::DVec3;
use bevy::prelude::*;
use shotlist::{Blend, Reel, Sightline};
use shotlist_host::{Clock, nearest_language};
use std::sync::Arc;

pub(crate) struct Playback {
    pub cutscene: Cutscene,
    pub loaded: Arc<LoadedFilm>,
    pub host: shotlist_host::Playback,
    pub camera: BorrowedCamera,
    pub cast: Cast,
    /// Whether a model has been reloaded since it was spawned.
    pub stale: bool,
    /// The newest version of the film that has been tried. It is not `loaded` if it could not be played here.
    tried: Arc<LoadedFilm>,
    /// The parent of everything spawned.
    root: Entity,
    placement: Placement,
    update: shotlist_host::Update,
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
        let reel = prepare(world, &cutscene, &loaded)?;
        let (stage, placement) = (reel.stage().clone(), Placement::new(world, &cutscene));
        let mut host = shotlist_host::Playback::new(&stage, &*loaded.files)?;
        let camera = BorrowedCamera::take(world, &cutscene)?;
        let from = from.or_else(|| camera.game_view(world)).filter(|_| !cutscene.standalone);
        let name = Name::new(format!("Film: {}", loaded.film.title()));
        let root = world.spawn((name, Transform::IDENTITY, Visibility::Visible)).id();
        let (cast, bound) = Cast::assemble(world, &cutscene, &stage, root);
        host.start(reel, bound, from.map(|from| from.view(&placement, &camera.display(world, &loaded.film))));
        if cutscene.skipped {
            host.player.skip();
        }
        Ok(Self {
            stale: false,
            tried: loaded.clone(),
            update: default(),
            lights: default(),
            sky: default(),
            overlay: default(),
            sounds: default(),
            cutscene,
            loaded,
            host,
            camera,
            cast,
            root,
            placement,
        })
    }

    /// If the film's files have changed, carries on from the same moment of the new film.
    pub fn follow_edits(&mut self, world: &mut World) {
        let is_under_way = self.host.player.is_busy() && self.host.now().is_some();
        let Some(Ok(loaded)) = when_loaded(world, &self.cutscene.film).filter(|_| is_under_way) else { return };
        if Arc::ptr_eq(&loaded, &self.tried) && !self.stale {
            return;
        }
        self.clear(world);
        // Try the new version first. If it cannot be played, open the old one again.
        let edited = [loaded.clone(), self.loaded.clone()].into_iter().find_map(|loaded| {
            let opened = Self::open(world, self.cutscene.clone(), loaded, None);
            opened.inspect_err(|cause| error!("cannot play the edited film: {cause}")).ok()
        });
        let Some(mut edited) = edited else { return self.host.player.abandon() };
        edited.host.carry_on_from(&self.host);
        *self = Self { tried: loaded, ..edited };
    }

    /// Whether it has been stopped or skipped since its last update.
    pub fn has_unreported_ending(&self) -> bool {
        self.host.is_running() && !self.host.player.is_busy()
    }

    /// Plays up to the game's clock, and shows the result. `None` once it has no more use for the camera.
    pub fn update(&mut self, world: &mut World, events: &mut Vec<CutsceneEvent>) -> Option<WorldView> {
        self.camera.give_back_view(world);
        let (clock, display) = (clock(world), self.camera.display(world, &self.loaded.film));
        self.placement.follow(world);
        let player = &mut self.host.player;
        match self.camera.game_view(world).filter(|_| world.get_entity(self.root).is_ok()) {
            None => player.abandon(),
            Some(_) if self.cutscene.standalone => {}
            Some(game) => player.set_gameplay(game.view(&self.placement, &display)),
        }
        self.cast.report(world, &player.stage()?.film().clone(), &self.placement, clock.now, player);

        let (shown_before, clock_before) = (player.frame().map(|frame| frame.time), self.host.now());
        self.update.clear();
        self.host.update(clock, |line| game_obstacle(world, &self.cutscene, &self.placement, line), &mut self.update);
        events.extend(self.update.events.drain(..).map(|event| CutsceneEvent {
            film: self.cutscene.film.id(),
            kind: event.kind,
            name: event.name,
            time: event.time.seconds(),
            strength: event.strength,
            data: event.data,
            actor: event.actor.map(|actor| self.cast.entity(actor)),
        }));

        let (stage, frame) = (self.host.stage(), self.host.player.frame()?);
        let step = match self.host.player.is_paused() {
            true => frame.time - shown_before.unwrap_or(frame.time),
            false => clock.now - clock_before.unwrap_or(clock.now),
        };
        self.placement.centre_on(frame.camera.position);
        let (loaded, placement) = (&*self.loaded, &self.placement);
        let scene = self.host.shown().map(|shown| Scene {
            loaded,
            shown,
            placement,
            display,
            root: self.root,
            step: step.seconds().abs(),
            unit: self.camera.unit(),
            layers: self.camera.layers(),
        });
        self.cast.change(world, &self.update.actors, Instant { loaded, stage, frame, placement }, scene.as_ref());
        let scene = scene?;
        self.lights.show(world, &scene);
        self.sky.show(world, &scene);
        self.sounds.change(world, &scene, &self.update.sounds);
        let overlay = self.overlay.lay_out(world, &scene, self.cutscene.options.asked_language().is_some());
        Some(self.camera.show(world, &scene, overlay))
    }

    pub fn pose_models(&mut self, world: &mut World) {
        self.host.player.frame().into_iter().for_each(|frame| self.cast.pose_models(world, self.host.stage(), frame));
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

fn clock(world: &World) -> Clock {
    let (game, real) = (world.resource::<Time<Virtual>>(), world.resource::<Time<Real>>());
    let [now, wall] = [game.elapsed_secs_f64(), real.elapsed_secs_f64()].map(shotlist::Time::from_seconds);
    Clock { now, wall, speed: game.effective_speed_f64() }
}

fn prepare(world: &mut World, cutscene: &Cutscene, loaded: &LoadedFilm) -> Result<Reel, String> {
    let preferred =
        world.resource::<Preferences>().language.as_ref().filter(|_| cutscene.options.asked_language().is_none());
    let language = preferred.and_then(|asked| nearest_language(&loaded.film, asked));
    let options = language
        .into_iter()
        .fold(cutscene.options.clone(), |options, own| options.language(&loaded.film.languages()[own]));
    let film =
        if options == *loaded.film.options() { Ok(loaded.film.clone()) } else { loaded.film.with_options(&options) };

    let (names, placement) = (Names::gather(world, cutscene), Placement::new(world, cutscene));
    let game = GameWorld { world, names, placement, files: &loaded.files };
    let stage = film.and_then(|film| film.prepare(&game)).map_err(|errors| errors.to_string())?;
    let mut reel = match &cutscene.shot {
        Some(name) => Reel::shot(&stage, name).ok_or_else(|| format!("it has no shot named `{name}`"))?,
        None => Reel::film(&stage),
    };
    let chosen = |blend: &Option<Blend>| if cutscene.standalone { Some(Blend::CUT) } else { blend.clone() };
    reel = chosen(&cutscene.blend_in).into_iter().fold(reel, Reel::blend_in);
    reel = chosen(&cutscene.blend_out).into_iter().fold(reel, Reel::blend_out);
    Ok(reel.at_end(cutscene.at_end))
}

fn game_obstacle(world: &mut World, cutscene: &Cutscene, placement: &Placement, line: &Sightline) -> Option<f64> {
    let along = DVec3::from(line.to) - DVec3::from(line.from);
    let ray = Ray3d::new(placement.point(line.from), Dir3::new(placement.direction(along.into())).ok()?);
    cutscene.rays.as_ref()?(world, ray, along.length() as f32).map(f64::from)
}
