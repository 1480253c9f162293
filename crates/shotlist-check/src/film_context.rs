//! The facts about a film that checks share, worked out once before any check runs.

use crate::title_layouts::TitleLayouts;
use glam::DVec3;
use shotlist::inspect::{Blocking, KeyedTrack, PositionKind};
use shotlist::{Film, Frame, Place, Shape, Stage, Time};
use shotlist_scene::{AssetError, Assets, Solids};
use std::collections::HashMap;

/// The effects that can hide the whole picture.
pub const COVER_EFFECTS: [&str; 3] = ["flash", "whiteout", "blackout"];
/// An effect that is driven above this value hides the whole picture.
const COVER: f64 = 0.9;

/// A prepared film, with the lookup tables that checks need.
pub struct FilmContext<'a> {
    pub stage: &'a Stage,
    pub film: &'a Film,
    pub solids: Result<Solids, AssetError>,
    /// For each body, the centre and radius of a sphere that holds it at rest.
    bounding_spheres: Vec<(DVec3, f64)>,
    pub tracks: Vec<KeyedTrack>,
    /// How the camera and each actor move in shots that do not override them.
    pub camera: Blocking,
    pub cast: Vec<Blocking>,
    /// The (parent, child) pairs of `cast`, sorted.
    pub links: Vec<(usize, usize)>,
    /// If the game moves any actor, it has a world that the film does not show.
    pub has_live_actors: bool,
    pub title_layouts: TitleLayouts,
    /// The index of each of `COVER_EFFECTS` among the film's effects, if the film uses it.
    cover_effects: [Option<usize>; 3],
    /// Indices into `tracks`, by the track's place in the text, its shot and its actor.
    track_at: HashMap<(Place, Option<usize>, Option<usize>), usize>,
    /// Indices into `tracks` of keyed progress along a path, by shot and actor.
    progress_of: HashMap<(Option<usize>, Option<usize>), usize>,
}

impl<'a> FilmContext<'a> {
    pub fn new(stage: &'a Stage, assets: &Assets) -> Self {
        let (film, tracks) = (stage.film(), stage.tracks());
        let bounding_sphere = |body| {
            let [low, high] = stage.bounds(body).unwrap_or_default().map(DVec3::from);
            match film.bodies()[body].shape {
                Shape::Sphere { radius } => (DVec3::ZERO, radius),
                _ => (low.midpoint(high), 0.5 * low.distance(high)),
            }
        };
        let cast: Vec<Blocking> = (0..film.actors().len()).map(|actor| film.usual_blocking(Some(actor))).collect();
        let effect = |name: &str| film.effects().iter().position(|effect| effect == name);
        Self {
            stage,
            film,
            solids: Solids::new(film.bodies(), assets),
            bounding_spheres: (0..film.bodies().len()).map(bounding_sphere).collect(),
            track_at: tracks.iter().enumerate().map(|(i, track)| ((track.place, track.shot, track.actor), i)).collect(),
            progress_of: (0..)
                .zip(&tracks)
                .filter(|(_, track)| track.property == "position.progress")
                .map(|(i, track)| ((track.shot, track.actor), i))
                .collect(),
            tracks,
            camera: film.usual_blocking(None),
            links: parent_links(cast.iter().enumerate()),
            cast,
            has_live_actors: film.actors().iter().any(|actor| actor.live),
            title_layouts: TitleLayouts::new(film, assets),
            cover_effects: COVER_EFFECTS.map(effect),
        }
    }

    /// The centre and radius of a sphere that holds an actor's body as it is posed, in the actor's axes.
    #[inline]
    pub fn bounding_sphere(&self, frame: &Frame, actor: usize, body: usize) -> (DVec3, f64) {
        if (frame.clips.is_empty() && frame.body_poses.is_empty())
            || !matches!(self.film.bodies()[body].shape, Shape::Model { .. })
        {
            return self.bounding_spheres[body];
        }
        let [low, high] = self.stage.posed_bounds(frame, actor).unwrap_or_default().map(DVec3::from);
        (low.midpoint(high), 0.5 * low.distance(high))
    }

    /// The keys that drive the position of an actor (or of the camera, for `None`) in a shot, if it is keyed.
    pub fn position_keys(&self, shot: usize, actor: Option<usize>, blocking: &Blocking) -> Option<&KeyedTrack> {
        let track = match blocking.position {
            PositionKind::Screen { track } | PositionKind::Line { track } => track,
            PositionKind::Path => *self.progress_of.get(&(blocking.position_in_shot.then_some(shot), actor))?,
            _ => *self.track_at.get(&(blocking.position_place?, blocking.position_in_shot.then_some(shot), actor))?,
        };
        Some(&self.tracks[track])
    }

    /// The current value of each of `COVER_EFFECTS`. A flash that has a mark or a target, such as a muzzle flash,
    /// lights only part of the picture, so it counts as 0.
    pub fn cover_drives(&self, frame: &Frame) -> [f64; 3] {
        let [flash, whiteout, blackout] = self.cover_effects.map(|effect| effect.map(|effect| frame.effects[effect]));
        let flash = flash.filter(|flash| flash.screen.is_none() && flash.actor.is_none());
        [flash, whiteout, blackout].map(|effect| effect.map_or(0.0, |effect| effect.value))
    }

    /// Whether a flash, whiteout or blackout hides the whole picture.
    pub fn is_covered(&self, frame: &Frame) -> bool {
        self.cover_drives(frame).iter().any(|&drive| drive > COVER)
    }

    pub fn is_sphere(&self, frame: &Frame, actor: usize) -> bool {
        frame.actors[actor].body.is_some_and(|body| matches!(self.film.bodies()[body].shape, Shape::Sphere { .. }))
    }

    /// An actor's name in backticks, or "the camera".
    pub fn name(&self, actor: impl Into<Option<usize>>) -> String {
        actor.into().map_or_else(|| "the camera".to_owned(), |actor| format!("`{}`", self.film.actors()[actor].name))
    }

    /// The actor that `part` is a part of, through any number of levels. An actor that is not a part is its own.
    pub fn outermost_owner(&self, part: usize) -> usize {
        self.film.actors()[part].owner.map_or(part, |owner| self.outermost_owner(owner))
    }

    /// How long a frame lasts.
    pub fn frame(&self) -> Time {
        self.film.rate().time_of(1)
    }

    /// The place in the text where the key at `path` is set for a shot, or the shot's own place if it is not set.
    pub fn place(&self, shot: usize, path: &[&str]) -> Place {
        self.film.written(shot, path).first().copied().unwrap_or(self.film.shots()[shot].place)
    }
}

/// The (parent, child) pairs among some actors, sorted.
pub fn parent_links<'b>(actors: impl Iterator<Item = (usize, &'b Blocking)>) -> Vec<(usize, usize)> {
    let mut links: Vec<_> = actors.filter_map(|(actor, blocking)| Some((blocking.parent??, actor))).collect();
    links.sort_unstable();
    links
}
