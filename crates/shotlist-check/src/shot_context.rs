//! How the camera and each actor move in one shot.

use crate::code::Code;
use crate::film_context::{FilmContext, parent_links};
use crate::report::Fault;
use shotlist::inspect::{AimKind, Blocking, PositionKind};
use shotlist::{Place, Shot, Time};
use std::borrow::Cow;
use std::ops::{Deref, Index};

/// One shot, with its overrides applied. It dereferences to the [`FilmContext`].
pub struct ShotContext<'a> {
    film_context: &'a FilmContext<'a>,
    /// The shot's index in the film.
    pub index: usize,
    pub shot: &'a Shot,
    pub camera: Cow<'a, Blocking>,
    pub cast: Cast<'a>,
    /// The actors that may be drawn in this shot, in rising order. The sweep sets them once it has sampled the start.
    on_stage: Vec<usize>,
    /// The actors that the camera is told to frame.
    pub subjects: Vec<usize>,
    /// The (parent, child) pairs that this shot sets, sorted.
    links: Vec<(usize, usize)>,
}

/// How each actor moves in one shot. It costs only what the shot overrides.
pub struct Cast<'a> {
    usual: &'a [Blocking],
    /// They are sorted by actor.
    overridden: Vec<(usize, Blocking)>,
}

impl Cast<'_> {
    fn overridden(&self, actor: usize) -> Option<&Blocking> {
        self.overridden.binary_search_by_key(&actor, |entry| entry.0).ok().map(|found| &self.overridden[found].1)
    }
}

impl Index<usize> for Cast<'_> {
    type Output = Blocking;

    fn index(&self, actor: usize) -> &Blocking {
        self.overridden(actor).unwrap_or(&self.usual[actor])
    }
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
        let overridden =
            film.overridden_actors(index).into_iter().map(|actor| (actor, film.blocking(index, Some(actor))));
        let cast = Cast { usual: &film_context.cast, overridden: overridden.collect() };
        let links = parent_links(cast.overridden.iter().map(|(actor, blocking)| (*actor, blocking)));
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
        Self { film_context, index, shot: &film.shots()[index], camera, cast, on_stage: Vec::new(), subjects, links }
    }

    /// Works out who is on stage, from the actors that are visible at the shot's first instant.
    pub fn open_with(&mut self, visible: impl Iterator<Item = usize>) {
        self.on_stage = visible.chain(self.stage.changing_actors([self.shot.start, self.shot.end])).collect();
        self.on_stage.sort_unstable();
        self.on_stage.dedup();
    }

    pub fn blocking(&self, actor: Option<usize>) -> &Blocking {
        actor.map_or(&*self.camera, |actor| &self.cast[actor])
    }

    /// The actors that may be drawn at some instant of this shot.
    pub fn actors(&self) -> impl Iterator<Item = usize> {
        self.on_stage.iter().copied()
    }

    /// An actor, then its parent, and so on up to one that is attached to the camera or to nothing.
    pub fn with_ancestors(&self, actor: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(actor), |&actor| self.cast[actor].parent.flatten())
    }

    /// An actor, then its children, then theirs, and so on.
    pub fn with_descendants(&self, leader: usize) -> Vec<usize> {
        // Search breadth first, with the result as the queue. The children of one parent are adjacent in `links`.
        let (mut subtree, mut next) = (vec![leader], 0);
        while let Some(&parent) = subtree.get(next) {
            let [usual, own] = [&self.film_context.links, &self.links].map(|links| {
                let from_first = &links[links.partition_point(|link| link.0 < parent)..];
                from_first.iter().take_while(move |link| link.0 == parent).map(|link| link.1)
            });
            subtree.extend(usual.filter(|&child| self.cast.overridden(child).is_none()).chain(own));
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
            let Blocking { position, position_in_shot, .. } = &self.cast[actor];
            *position_in_shot && matches!(position, PositionKind::Screen { .. } | PositionKind::Line { .. })
        })
    }

    /// Where the position of an actor (or of the camera, for `None`) is written, or else where the actor or shot is.
    pub fn position_place(&self, actor: Option<usize>) -> Place {
        let declared = actor.map_or(self.shot.place, |actor| self.film.actors()[actor].place);
        self.blocking(actor).position_place.unwrap_or(declared)
    }

    /// Where one of an actor's keys is written for this shot, or else where the actor is.
    pub fn actor_place(&self, actor: usize, key: &str) -> Place {
        let described = &self.film.actors()[actor];
        self.film.written(self.index, &["actors", &described.name, key]).first().copied().unwrap_or(described.place)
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
