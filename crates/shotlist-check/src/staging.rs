//! Who does what in one shot.

use crate::code::Code;
use crate::report::Fault;
use crate::survey::Survey;
use shotlist::inspect::{AimKind, Blocking, PositionKind};
use shotlist::{Place, Shot, Time};
use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Deref;

pub struct Staging<'a> {
    survey: &'a Survey<'a>,
    pub index: usize,
    pub shot: &'a Shot,
    pub camera: Cow<'a, Blocking>,
    pub cast: Vec<Cow<'a, Blocking>>,
    /// The actors that the camera is told to frame.
    pub subjects: Vec<usize>,
    /// Each parent with each of its children, sorted. Few shots need it.
    links: OnceCell<Vec<(usize, usize)>>,
}

impl<'a> Deref for Staging<'a> {
    type Target = Survey<'a>;

    fn deref(&self) -> &Survey<'a> {
        self.survey
    }
}

impl<'a> Staging<'a> {
    pub fn new(survey: &'a Survey<'a>, index: usize) -> Self {
        let film = survey.film;
        let mut cast: Vec<_> = survey.cast.iter().map(Cow::Borrowed).collect();
        for actor in film.overridden_actors(index) {
            cast[actor] = Cow::Owned(film.blocking(index, Some(actor)));
        }
        let camera = if film.overrides_camera(index) {
            Cow::Owned(film.blocking(index, None))
        } else {
            Cow::Borrowed(&survey.camera)
        };
        let subjects = match (&camera.aim, &camera.position) {
            (AimKind::LookAt { subjects, .. }, _) | (AimKind::Default, PositionKind::Orbit { subjects }) => {
                subjects.clone()
            }
            (AimKind::Surface { sphere: subject }, _)
            | (AimKind::Default, PositionKind::Coverage { on: subject, .. }) => subject.iter().copied().collect(),
            _ => Vec::new(),
        };
        Self { survey, index, shot: &film.shots()[index], camera, cast, subjects, links: OnceCell::new() }
    }

    pub fn blocking(&self, actor: Option<usize>) -> &Blocking {
        actor.map_or(&self.camera, |actor| &self.cast[actor])
    }

    pub fn actors(&self) -> std::ops::Range<usize> {
        0..self.cast.len()
    }

    /// An actor, then those that carry it, as far as the camera or the world.
    pub fn lineage(&self, actor: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(actor), |&actor| self.cast[actor].parent.flatten())
    }

    /// An actor, then all that it carries.
    pub fn family(&self, leader: usize) -> Vec<usize> {
        let links = self.links.get_or_init(|| {
            let mut links: Vec<_> =
                self.actors().filter_map(|actor| Some((self.cast[actor].parent??, actor))).collect();
            links.sort_unstable();
            links
        });
        let (mut family, mut next) = (vec![leader], 0);
        while let Some(&parent) = family.get(next) {
            let children = &links[links.partition_point(|link| link.0 < parent)..];
            family.extend(children.iter().take_while(|link| link.0 == parent).map(|link| link.1));
            next += 1;
        }
        family
    }

    /// The actors that carry the camera.
    pub fn camera_mounts(&self) -> impl Iterator<Item = usize> {
        self.camera.parent.flatten().into_iter().flat_map(|parent| self.lineage(parent))
    }

    /// Whether `actor` is `leader`, or is carried by it.
    pub fn belongs_to(&self, actor: usize, leader: usize) -> bool {
        self.lineage(actor).any(|carrier| carrier == leader)
    }

    pub fn is_on_screen_beats(&self, actor: usize) -> bool {
        matches!(self.cast[actor].position, PositionKind::Screen { .. })
    }

    /// The actors that this shot flies through its frame.
    pub fn passes(&self) -> impl Iterator<Item = usize> {
        self.actors().filter(|&actor| {
            let Blocking { position, position_in_shot, .. } = &*self.cast[actor];
            *position_in_shot && matches!(position, PositionKind::Screen { .. } | PositionKind::Line { .. })
        })
    }

    pub fn position_place(&self, actor: Option<usize>) -> Place {
        let declared = actor.map_or(self.shot.place, |actor| self.film.actors()[actor].place);
        self.blocking(actor).position_place.unwrap_or(declared)
    }

    pub fn aim_place(&self, actor: Option<usize>) -> Place {
        self.blocking(actor).aim_place.unwrap_or_else(|| self.position_place(actor))
    }

    /// Whether a key is written for this shot.
    pub fn says(&self, path: &[&str]) -> bool {
        !self.film.written(self.index, path).is_empty()
    }

    pub fn fault(&self, code: Code, time: Time, place: Place) -> Fault {
        Fault::new(code, self.index, time, place)
    }
}
