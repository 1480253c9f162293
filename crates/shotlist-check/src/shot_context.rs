//! How the camera and each actor move in one shot.

use crate::code::Code;
use crate::film_context::FilmContext;
use crate::report::Fault;
use shotlist::inspect::{AimKind, Blocking, PositionKind};
use shotlist::{Place, Shot, Time};
use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Deref;

/// One shot, with its overrides applied. It dereferences to the [`FilmContext`].
pub struct ShotContext<'a> {
    film_context: &'a FilmContext<'a>,
    /// The shot's index in the film.
    pub index: usize,
    pub shot: &'a Shot,
    pub camera: Cow<'a, Blocking>,
    pub cast: Vec<Cow<'a, Blocking>>,
    /// The actors that the camera is told to frame.
    pub subjects: Vec<usize>,
    /// Every (parent, child) pair, sorted. It is built on first use, because few shots need it.
    links: OnceCell<Vec<(usize, usize)>>,
}

impl<'a> Deref for ShotContext<'a> {
    type Target = FilmContext<'a>;

    fn deref(&self) -> &FilmContext<'a> {
        self.film_context
    }
}

impl<'a> ShotContext<'a> {
    pub fn new(film_context: &'a FilmContext<'a>, index: usize) -> Self {
        let film = film_context.film;
        let mut cast: Vec<_> = film_context.cast.iter().map(Cow::Borrowed).collect();
        for actor in film.overridden_actors(index) {
            cast[actor] = Cow::Owned(film.blocking(index, Some(actor)));
        }
        let camera = if film.overrides_camera(index) {
            Cow::Owned(film.blocking(index, None))
        } else {
            Cow::Borrowed(&film_context.camera)
        };
        let subjects = match (&camera.aim, &camera.position) {
            (AimKind::LookAt { subjects, .. }, _) | (AimKind::Default, PositionKind::Orbit { subjects }) => {
                subjects.clone()
            }
            (AimKind::Surface { sphere: subject }, _)
            | (AimKind::Default, PositionKind::Coverage { on: subject, .. }) => subject.iter().copied().collect(),
            _ => Vec::new(),
        };
        Self { film_context, index, shot: &film.shots()[index], camera, cast, subjects, links: OnceCell::new() }
    }

    pub fn blocking(&self, actor: Option<usize>) -> &Blocking {
        actor.map_or(&self.camera, |actor| &self.cast[actor])
    }

    pub fn actors(&self) -> std::ops::Range<usize> {
        0..self.cast.len()
    }

    /// An actor, then its parent, and so on up to one that is attached to the camera or to nothing.
    pub fn with_ancestors(&self, actor: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(actor), |&actor| self.cast[actor].parent.flatten())
    }

    /// An actor, then its children, then theirs, and so on.
    pub fn with_descendants(&self, leader: usize) -> Vec<usize> {
        let links = self.links.get_or_init(|| {
            let mut links: Vec<_> =
                self.actors().filter_map(|actor| Some((self.cast[actor].parent??, actor))).collect();
            links.sort_unstable();
            links
        });
        // Search breadth first, with the result as the queue. The children of one parent are adjacent in `links`.
        let (mut subtree, mut next) = (vec![leader], 0);
        while let Some(&parent) = subtree.get(next) {
            let children = &links[links.partition_point(|link| link.0 < parent)..];
            subtree.extend(children.iter().take_while(|link| link.0 == parent).map(|link| link.1));
            next += 1;
        }
        subtree
    }

    /// The actors that carry the camera.
    pub fn camera_mounts(&self) -> impl Iterator<Item = usize> {
        self.camera.parent.flatten().into_iter().flat_map(|parent| self.with_ancestors(parent))
    }

    /// Whether `actor` is `leader`, or is carried by it.
    pub fn belongs_to(&self, actor: usize, leader: usize) -> bool {
        self.with_ancestors(actor).any(|carrier| carrier == leader)
    }

    /// Whether an actor is placed by keys on the screen, so that it moves with the camera.
    pub fn is_on_screen_beats(&self, actor: usize) -> bool {
        matches!(self.cast[actor].position, PositionKind::Screen { .. })
    }

    /// The actors that this shot itself moves through the frame, by screen beats or along a line.
    pub fn passes(&self) -> impl Iterator<Item = usize> {
        self.actors().filter(|&actor| {
            let Blocking { position, position_in_shot, .. } = &*self.cast[actor];
            *position_in_shot && matches!(position, PositionKind::Screen { .. } | PositionKind::Line { .. })
        })
    }

    /// Where the position of an actor (or of the camera, for `None`) is written, or else where the actor or shot is.
    pub fn position_place(&self, actor: Option<usize>) -> Place {
        let declared = actor.map_or(self.shot.place, |actor| self.film.actors()[actor].place);
        self.blocking(actor).position_place.unwrap_or(declared)
    }

    pub fn aim_place(&self, actor: Option<usize>) -> Place {
        self.blocking(actor).aim_place.unwrap_or_else(|| self.position_place(actor))
    }

    /// Whether the film's text sets the key at `path` for this shot.
    pub fn has_key(&self, path: &[&str]) -> bool {
        !self.film.written(self.index, path).is_empty()
    }

    pub fn fault(&self, code: Code, time: Time, place: Place) -> Fault {
        Fault::new(code, self.index, time, place)
    }
}
