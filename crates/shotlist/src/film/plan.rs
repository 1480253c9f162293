//! A compiled film's contents: what spans the film, and what each shot replaces.

use super::sequence::{InnerShot, Sequence};
use crate::acting::clip::Clips;
use crate::actors::parts::{EyeFacing, Spawning};
use crate::actors::role::Role;
use crate::camera::blend::BlendPlan;
use crate::camera::keep_in_view::KeepInView;
use crate::camera::lens::LensPlan;
use crate::data::RoleId;
use crate::dialogue::Plot;
use crate::kit::{Intervals, Outline, Provenance};
use crate::motion::aim::Aim;
use crate::motion::lag_reset::LagReset;
use crate::motion::overlay::{Overlay, Overlays};
use crate::motion::path::PathPlan;
use crate::motion::position::{Beats, Position};
use crate::staging::effect::Effect;
use crate::staging::lighting::{KeyLight, Lighting};
use crate::staging::sky::SkyPlan;
use crate::staging::sound::SoundPlan;
use crate::staging::title::{TitleIndex, TitlePlan};
use crate::staging::visor::Visor;
use shotlist_math::Time;
use std::ops::Range;
use std::sync::Arc;

#[derive(Default)]
pub(crate) struct Plan {
    pub outline: Outline,
    /// Its whole script. It is there once the film has compiled.
    pub plot: Option<Arc<Plot>>,
    /// The films that it uses as shots.
    pub sequences: Vec<Sequence>,
    /// Where its origin is in the world: a position and a yaw.
    pub anchor: Option<[f64; 4]>,
    pub shot_plans: Vec<ShotPlan>,
    pub blend_out: Option<BlendPlan>,

    // These hold wherever no shot replaces them.
    /// The camera's role, and then each actor's.
    pub roles: Vec<Role>,
    pub lens: Arc<LensPlan>,
    pub lighting: Arc<Lighting>,
    pub sky: Arc<SkyPlan>,
    pub visor: Option<Arc<Visor>>,
    pub overlays: Overlays,
    /// Each has its index among the film's effect names.
    pub effects: Vec<(usize, Effect)>,

    // These gather the film's and every shot's.
    pub titles: Vec<TitlePlan>,
    pub title_index: TitleIndex,
    pub sounds: Vec<SoundPlan>,
    pub subtitle_index: Intervals,

    // Preparing finishes these, since they need the measurements or a sampler.
    pub paths: Vec<PathPlan>,
    pub beats: Vec<Beats>,
    /// They are in order of time.
    pub spawnings: Vec<Spawning>,
    pub eye_facings: Vec<EyeFacing>,

    /// How many filters span the film.
    pub filters: usize,
    /// The film-wide things that those filters belong to.
    pub filtered: Vec<Filtered>,
    /// The most filters in any shot, with the film's.
    pub most_filters: usize,
    /// Whether it has a live actor or casts a ray, so that a run must be recorded.
    pub depends_on_game: bool,
}

/// What one shot replaces.
#[derive(Default)]
pub(crate) struct ShotPlan {
    pub index: usize,
    /// The shot of another film that it shows.
    pub inner: Option<InnerShot>,
    /// They are sorted by id.
    pub roles: Vec<(RoleId, Role)>,
    pub lens: Option<Arc<LensPlan>>,
    pub lighting: Option<Arc<Lighting>>,
    pub sky: Option<Arc<SkyPlan>>,
    pub visor: Option<Arc<Visor>>,
    pub effects: Vec<(usize, Effect)>,
    /// How many seconds it takes to fade up, and to fade down.
    pub fades: [f64; 2],
    pub blend: Option<BlendPlan>,
    pub lag_reset: LagReset,
    /// How many filters it steps: the film's and its own.
    pub filters: usize,
    /// The things that its own filters belong to.
    pub filtered: Vec<Filtered>,
}

/// Something with a filter, which preparing must step through time.
pub(crate) enum Filtered {
    Position(RoleId, Arc<Position>),
    Aim(RoleId, Arc<Aim>),
    Overlay(Box<Overlay>),
    KeepInView(KeepInView),
    RootMotion(RoleId, Arc<Clips>),
}

impl Filtered {
    pub fn owner(&self) -> RoleId {
        match self {
            Self::Position(id, _) | Self::Aim(id, _) | Self::RootMotion(id, _) => *id,
            Self::Overlay(overlay) => overlay.on,
            Self::KeepInView(_) => RoleId::CAMERA,
        }
    }

    pub fn source(&self) -> Option<&Provenance> {
        match self {
            Self::Position(_, position) => Some(&position.source),
            Self::Aim(_, aim) => Some(&aim.source),
            Self::Overlay(overlay) => Some(&overlay.source),
            Self::RootMotion(_, clips) => Some(&clips.source),
            Self::KeepInView(_) => None,
        }
    }

    /// The numbers of its filters.
    pub fn filters(&self) -> Range<usize> {
        match self {
            Self::KeepInView(keep) => keep.filter.0..keep.filter.0 + 1,
            _ => self.source().map_or(0..0, |source| source.filters.clone()),
        }
    }

    /// The things with filters among these roles that were written in this shot, or at top level.
    pub fn among<'a>(roles: impl Iterator<Item = (RoleId, &'a Role)>, shot: Option<usize>) -> Vec<Self> {
        let wanted = |source: &Provenance| !source.filters.is_empty() && source.shot == shot;
        let mut found = Vec::new();
        for (id, role) in roles {
            found.extend(wanted(&role.position.source).then(|| Self::Position(id, role.position.clone())));
            found.extend(role.aim.clone().filter(|aim| wanted(&aim.source)).map(|aim| Self::Aim(id, aim)));
            let overlays = role.overlays.iter().filter(|overlay| wanted(&overlay.source));
            found.extend(overlays.map(|overlay| Self::Overlay(overlay.clone().into())));
            found.extend(
                role.appearance
                    .clips
                    .clone()
                    .filter(|clips| wanted(&clips.source))
                    .map(|clips| Self::RootMotion(id, clips)),
            );
            found.extend(role.keep_in_view.filter(|keep| keep.shot == shot).map(Self::KeepInView));
        }
        found
    }
}

impl Plan {
    #[inline]
    pub fn role<'a>(&'a self, shot: &'a ShotPlan, id: RoleId) -> &'a Role {
        match shot.roles.binary_search_by_key(&id, |overridden| overridden.0) {
            Ok(found) => &shot.roles[found].1,
            Err(_) => &self.roles[id.slot()],
        }
    }

    /// The role in a shot, or across the film.
    pub fn role_in(&self, shot: Option<usize>, id: RoleId) -> &Role {
        shot.map_or(&self.roles[id.slot()], |shot| self.role(&self.shot_plans[shot], id))
    }

    pub fn film_wide_roles(&self) -> impl Iterator<Item = (RoleId, &Role)> {
        self.roles.iter().enumerate().map(|(slot, role)| (RoleId::from_slot(slot), role))
    }

    /// Every role, with its shot: the film-wide ones, and then each shot's.
    pub fn all_roles(&self) -> impl Iterator<Item = (Option<usize>, RoleId, &Role)> {
        let of_shots =
            self.shot_plans.iter().flat_map(|shot| shot.roles.iter().map(|(id, role)| (Some(shot.index), *id, role)));
        self.film_wide_roles().map(|(id, role)| (None, id, role)).chain(of_shots)
    }

    #[inline]
    pub fn lens<'a>(&'a self, shot: &'a ShotPlan) -> &'a LensPlan {
        shot.lens.as_ref().unwrap_or(&self.lens)
    }

    pub fn lighting<'a>(&'a self, shot: &'a ShotPlan) -> &'a Lighting {
        shot.lighting.as_ref().unwrap_or(&self.lighting)
    }

    pub fn key_light<'a>(&'a self, shot: &'a ShotPlan) -> &'a KeyLight {
        &self.lighting(shot).key
    }

    /// Whether an actor is a counter that faces the eye, or is carried by one at this time.
    pub fn rides_eye_facing(&self, id: RoleId, time: Time) -> bool {
        let shot = Some(self.outline.shot_at(time));
        let mut carriers = std::iter::successors(Some(id), |&id| Some(self.role_in(shot, id).parent.as_ref()?.id));
        carriers.any(|id| self.eye_facings.iter().any(|facing| facing.id == id))
    }

    /// Works out what depends on all the shots.
    pub fn finish(&mut self) {
        let live: Vec<usize> =
            self.all_roles().filter(|(.., role)| role.live).filter_map(|(_, id, _)| id.index()).collect();
        self.depends_on_game = !live.is_empty() || self.all_roles().any(|(.., role)| role.keep_in_view.is_some());
        live.into_iter().for_each(|actor| self.outline.actors[actor].live = true);
        self.most_filters = self.shot_plans.iter().map(|shot| shot.filters).max().unwrap_or(0);
        self.title_index = TitleIndex::new(&self.titles);
        self.outline.subtitles.sort_by_key(|line| line.start);
        self.subtitle_index = Intervals::new(self.outline.subtitles.iter().map(|line| [line.start, line.end]));
        self.spawnings.sort_by_key(|spawning| spawning.time);
        self.sounds.sort_by_key(|plan| plan.sound.start);
    }
}
