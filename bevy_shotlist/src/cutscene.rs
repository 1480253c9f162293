//! Where and how to play a film.

use crate::asset::FilmAsset;
use bevy::prelude::*;
use shotlist::{AtEnd, Blend, Options};
use std::sync::Arc;

type Rays = Arc<dyn Fn(&mut World, Ray3d, f32) -> Option<f32> + Send + Sync>;

/// A film, with where and how to play it. A bare `Handle<FilmAsset>` will do wherever the defaults suit.
#[derive(Clone)]
#[must_use = "give it to the Director to play it"]
pub struct Cutscene {
    pub(crate) film: Handle<FilmAsset>,
    pub(crate) shot: Option<String>,
    pub(crate) options: Options,
    pub(crate) camera: Option<Entity>,
    pub(crate) anchor: Option<Entity>,
    pub(crate) cast: Vec<(String, Entity)>,
    pub(crate) blend_in: Option<Blend>,
    pub(crate) blend_out: Option<Blend>,
    pub(crate) at_end: AtEnd,
    pub(crate) standalone: bool,
    pub(crate) keeps_input: bool,
    pub(crate) rays: Option<Rays>,
    /// Whether it was skipped before it began.
    pub(crate) skipped: bool,
}

impl Cutscene {
    /// A whole film, at the origin of the game's world, on the active 3D camera.
    pub fn new(film: Handle<FilmAsset>) -> Self {
        Self {
            film,
            shot: None,
            options: Options::new(),
            camera: None,
            anchor: None,
            cast: Vec::new(),
            blend_in: None,
            blend_out: None,
            at_end: AtEnd::default(),
            standalone: false,
            keeps_input: false,
            rays: None,
            skipped: false,
        }
    }

    /// Plays only this shot.
    pub fn shot(self, name: impl Into<String>) -> Self {
        Self { shot: Some(name.into()), ..self }
    }

    /// Plays it with another language, listed casting, place or parameters. A language here wins over
    /// [`Preferences`](crate::Preferences).
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Borrows this camera, rather than the active `Camera3d` that is drawn first.
    pub fn camera(self, camera: Entity) -> Self {
        Self { camera: Some(camera), ..self }
    }

    /// Puts the film's origin and axes on an entity, which may move. Its scale is ignored.
    pub fn anchor(self, anchor: Entity) -> Self {
        Self { anchor: Some(anchor), ..self }
    }

    /// Has an entity play an actor, or stand as a landmark, whatever its `Name`.
    pub fn cast(mut self, name: impl Into<String>, entity: Entity) -> Self {
        self.cast.push((name.into(), entity));
        self
    }

    /// Enters by this blend, rather than as the film says.
    pub fn blend_in(self, blend: Blend) -> Self {
        Self { blend_in: Some(blend), ..self }
    }

    /// Leaves by this blend, rather than as the film says.
    pub fn blend_out(self, blend: Blend) -> Self {
        Self { blend_out: Some(blend), ..self }
    }

    /// Holds or loops at the end, rather than finishing.
    pub fn at_end(self, at_end: AtEnd) -> Self {
        Self { at_end, ..self }
    }

    /// Plays the film in a world of its own, as the preview does: with its sky, lights and tone curve, with nothing of
    /// the game's in view, and without loss of precision however far from the origin it goes. It cuts in and out.
    pub fn standalone(self) -> Self {
        Self { standalone: true, ..self }
    }

    /// Leaves [`accepts_input`](crate::accepts_input) true while it plays.
    pub fn keep_input(self) -> Self {
        Self { keeps_input: true, ..self }
    }

    /// Lets `keep_in_view` see the game's walls as well as the film's own actors. `cast` is given a ray from the
    /// subject towards the camera and its length, and returns the distance to the first obstacle.
    pub fn rays(self, cast: impl Fn(&mut World, Ray3d, f32) -> Option<f32> + Send + Sync + 'static) -> Self {
        Self { rays: Some(Arc::new(cast)), ..self }
    }
}

impl From<Handle<FilmAsset>> for Cutscene {
    fn from(film: Handle<FilmAsset>) -> Self {
        Self::new(film)
    }
}
