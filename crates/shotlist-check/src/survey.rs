//! What is worked out once for the whole film.

use crate::checks::Lettering;
use glam::DVec3;
use shotlist::inspect::{Blocking, KeyedTrack, PositionKind};
use shotlist::{Film, Frame, Place, Shape, Stage, Time};
use shotlist_scene::{AssetError, Assets, Solids};
use std::collections::HashMap;

/// The effects that can hide the whole picture.
pub const VEILS: [&str; 3] = ["flash", "whiteout", "blackout"];
/// Above this drive, one does.
const COVER: f64 = 0.9;

pub struct Survey<'a> {
    pub stage: &'a Stage,
    pub film: &'a Film,
    pub solids: Result<Solids, AssetError>,
    /// For each body, the centre and radius of a sphere that holds it.
    pub balls: Vec<(DVec3, f64)>,
    pub tracks: Vec<KeyedTrack>,
    /// What the camera and each actor do where no shot says otherwise.
    pub camera: Blocking,
    pub cast: Vec<Blocking>,
    pub lettering: Lettering,
    /// Where each of `VEILS` is among the film's effects.
    veils: [Option<usize>; 3],
    track_at: HashMap<(Place, Option<usize>, Option<usize>), usize>,
    /// The keyed progress along a path, by shot and actor.
    progress_of: HashMap<(Option<usize>, Option<usize>), usize>,
}

impl<'a> Survey<'a> {
    pub fn new(stage: &'a Stage, assets: &Assets) -> Self {
        let (film, tracks) = (stage.film(), stage.tracks());
        let ball = |body| {
            let [low, high] = stage.bounds(body).unwrap_or_default().map(DVec3::from);
            match film.bodies()[body].shape {
                Shape::Sphere { radius } => (DVec3::ZERO, radius),
                _ => (low.midpoint(high), 0.5 * low.distance(high)),
            }
        };
        let effect = |name: &str| film.effects().iter().position(|effect| effect == name);
        Self {
            stage,
            film,
            solids: Solids::new(film.bodies(), assets),
            balls: (0..film.bodies().len()).map(ball).collect(),
            track_at: tracks.iter().enumerate().map(|(i, track)| ((track.place, track.shot, track.actor), i)).collect(),
            progress_of: (0..)
                .zip(&tracks)
                .filter(|(_, track)| track.property == "position.progress")
                .map(|(i, track)| ((track.shot, track.actor), i))
                .collect(),
            tracks,
            camera: film.usual_blocking(None),
            cast: (0..film.actors().len()).map(|actor| film.usual_blocking(Some(actor))).collect(),
            lettering: Lettering::new(film, assets),
            veils: VEILS.map(effect),
        }
    }

    /// The keys of a position, if it has any.
    pub fn position_keys(&self, shot: usize, actor: Option<usize>, blocking: &Blocking) -> Option<&KeyedTrack> {
        let track = match blocking.position {
            PositionKind::Screen { track } | PositionKind::Line { track } => track,
            PositionKind::Path => *self.progress_of.get(&(blocking.position_in_shot.then_some(shot), actor))?,
            _ => *self.track_at.get(&(blocking.position_place?, blocking.position_in_shot.then_some(shot), actor))?,
        };
        Some(&self.tracks[track])
    }

    /// The drives of `VEILS`. A flash with a mark stays near it, as a muzzle's does, and so counts for nothing.
    pub fn veils(&self, frame: &Frame) -> [f64; 3] {
        let [flash, whiteout, blackout] = self.veils.map(|effect| effect.map(|effect| frame.effects[effect]));
        let flash = flash.filter(|flash| flash.screen.is_none() && flash.actor.is_none());
        [flash, whiteout, blackout].map(|effect| effect.map_or(0.0, |effect| effect.value))
    }

    pub fn is_covered(&self, frame: &Frame) -> bool {
        self.veils(frame).iter().any(|&drive| drive > COVER)
    }

    pub fn is_sphere(&self, frame: &Frame, actor: usize) -> bool {
        frame.actors[actor].body.is_some_and(|body| matches!(self.film.bodies()[body].shape, Shape::Sphere { .. }))
    }

    /// An actor's name in backticks, or "the camera".
    pub fn name(&self, actor: impl Into<Option<usize>>) -> String {
        actor.into().map_or_else(|| "the camera".to_owned(), |actor| format!("`{}`", self.film.actors()[actor].name))
    }

    /// The actor that a part belongs to in the end.
    pub fn whole(&self, part: usize) -> usize {
        self.film.actors()[part].owner.map_or(part, |owner| self.whole(owner))
    }

    /// How long a frame lasts.
    pub fn frame(&self) -> Time {
        self.film.rate().time_of(1)
    }

    /// Where a key is written, or else the shot.
    pub fn place(&self, shot: usize, path: &[&str]) -> Place {
        self.film.written(shot, path).first().copied().unwrap_or(self.film.shots()[shot].place)
    }
}
