//! What a search knows of its shot: the people and things that it is about, at each of a few instants.

use super::Brief;
use super::steady::{self, Course};
use crate::data::{Cover, Frame, RoleId, Scratch};
use crate::kit::{Now, Sampler};
use crate::stage::{Person, Scenery, Stage};
use glam::DVec3;
use shotlist_math::{Time, rotation};
use std::borrow::Cow;

/// A shot is looked at about this often, and at no more than this many instants.
const SECONDS_APART: f64 = 0.6;
const MOST_INSTANTS: f64 = 12.0;

/// A person, or anything else that is framed as if it were a head.
pub(super) struct Figure<'a> {
    pub actor: Option<usize>,
    pub person: Option<Person<'a>>,
    pub eyes: DVec3,
    pub facing: DVec3,
    pub head: DVec3,
    pub head_height: f64,
    pub height: f64,
    pub hips: DVec3,
    /// The point on the ground under its hips.
    pub ground: DVec3,
    /// Whether it is handling a prop, for which its hands must be seen.
    pub is_acting: bool,
}

pub(super) struct Instant<'a> {
    pub time: Time,
    pub scenery: Scenery<'a>,
    pub on: Figure<'a>,
    pub with: Option<Figure<'a>>,
    pub others: Vec<Figure<'a>>,
    /// The level direction that angles are measured from.
    pub line: DVec3,
    /// Whether the subject is where the shot could show it at all, and not yet behind a wall or a door.
    pub counts: bool,
}

pub(super) struct Scene<'a> {
    pub brief: &'a Brief<'a>,
    pub cover: Cover,
    pub aspect: f64,
    /// The author's `angle`, `rise` and `closeness` as the shot opens.
    pub keys: ([Option<f64>; 2], f64),
    pub instants: Vec<Instant<'a>>,
    pub course: Course,
    /// The actors that an insert is meant to show.
    pub handlers: Vec<usize>,
    pub origin: DVec3,
}

impl Brief<'_> {
    fn shot_at(&self, stage: &Stage, time: Time) -> usize {
        self.shot.unwrap_or_else(|| stage.film().shot_at(time.min(self.span[1] - Time::TICK)))
    }

    /// Instants that are spread evenly from its start to its end.
    pub(super) fn times(&self, apart: f64, most: f64) -> impl Iterator<Item = Time> + use<> {
        let [start, end] = self.span;
        let steps = ((end - start).seconds() / apart).ceil().clamp(2.0, most) as i64;
        (0..=steps).map(move |step| start + Time::from_ticks((end - start).ticks() * step / steps))
    }
}

pub(super) fn frames(stage: &Stage, brief: &Brief) -> Vec<Frame> {
    let frame = |time| {
        let mut frame = Frame::default();
        stage.sample_shot(brief.shot_at(stage, time), time, &mut frame);
        frame
    };
    brief.times(SECONDS_APART, MOST_INSTANTS - 1.0).map(frame).collect()
}

impl<'a> Figure<'a> {
    fn of(stage: &'a Stage, frame: &Frame, id: RoleId) -> Self {
        let (actor, state) = (id.index(), id.index().map(|actor| &frame.actors[actor]));
        let performance = stage.film().plan.roles[id.slot()]
            .appearance
            .acting
            .as_ref()
            .and_then(|acting| acting.performance.as_ref());
        let is_acting = performance.is_some_and(|performance| {
            performance.gesture_weight(stage.film().plan.outline.speeds.action(frame.time)) > 0.0
        });
        let pose = state.map_or(frame.camera, |state| state.pose);
        if let Some(person) = actor.and_then(|actor| stage.person(frame, actor)) {
            let Person { eyes, facing, head, head_height, height, hips, .. } = person;
            return Self {
                actor,
                person: Some(person),
                eyes,
                facing,
                head,
                head_height,
                height,
                hips,
                ground: hips.with_y(pose.position[1]),
                is_acting,
            };
        }
        let corners = actor.and_then(|actor| stage.posed_bounds(frame, actor)).unwrap_or_default();
        let [low, high] =
            corners.map(|corner| DVec3::from(corner) * state.map_or(DVec3::ONE, |state| state.scale.into()));
        let (middle, size) = (
            DVec3::from(pose.to_world(low.midpoint(high).into())),
            Some((high - low).max_element()).filter(|&size| size > 0.0).unwrap_or(0.2),
        );
        let ground = middle - DVec3::Y * 0.5 * (high.y - low.y);
        Self {
            actor,
            person: None,
            eyes: middle,
            facing: pose.forward().into(),
            head: middle,
            head_height: size,
            height: size,
            hips: middle,
            ground,
            is_acting,
        }
    }

    /// The same for the one that a shot is on, which may be a bone, or have its `eyes` written.
    fn subject(stage: &'a Stage, frame: &Frame, brief: &Brief, scratch: &mut Scratch) -> Self {
        let (coverage, mut figure) = (brief.coverage, Self::of(stage, frame, brief.coverage.on));
        if let Some(bone) = &coverage.bone {
            let place = DVec3::from(stage.sampler(frame.shot, frame.time, scratch).bone(coverage.on, bone).position);
            figure = Self {
                person: None,
                eyes: place,
                head: place,
                hips: place,
                head_height: 0.13 * figure.height,
                ..figure
            };
        } else if let (Some(height), Some(actor)) = (coverage.eyes, figure.actor) {
            figure.eyes.y = frame.actors[actor].pose.position[1] + height;
        }
        figure
    }
}

impl<'a> Instant<'a> {
    /// The figures that the shot holds: the one that it is on first.
    pub fn shown(&self, cover: Cover) -> impl Iterator<Item = &Figure<'a>> {
        let shows_both = matches!(cover, Cover::TwoShot | Cover::Wide | Cover::Group | Cover::WalkAndTalk);
        [&self.on].into_iter().chain(self.with.iter().filter(move |_| shows_both)).chain(&self.others)
    }
}

impl<'a> Scene<'a> {
    pub fn new(stage: &'a Stage, brief: &'a Brief<'a>, frames: &'a [Frame]) -> Option<Self> {
        let (coverage, plan, scratch) = (brief.coverage, &stage.film().plan, &mut Scratch::default());
        let mut instants = Vec::new();
        for frame in frames {
            let (on, with) = (
                Figure::subject(stage, frame, brief, scratch),
                coverage.with.map(|with| Figure::of(stage, frame, with)),
            );
            let body = on.actor.map_or(on.facing, |actor| {
                rotation::rotate(frame.actors[actor].pose.rotation, [0.0, 0.0, -1.0]).into()
            });
            let line =
                with.as_ref().filter(|_| coverage.cover != Cover::WalkAndTalk).map_or(body, |with| with.hips - on.hips);
            let others = coverage.others.iter().map(|&other| Figure::of(stage, frame, other)).collect();
            instants.push(Instant {
                time: frame.time,
                scenery: stage.scenery(frame),
                on,
                with,
                others,
                line: line.with_y(0.0).normalize_or(DVec3::NEG_Z),
                counts: true,
            });
        }
        let first = instants.first()?;
        if first.on.person.is_none()
            && (coverage.cover <= Cover::TwoShot
                || plan.outline.character_actors.contains(&coverage.on)
                    && stage.person(&frames[0], first.on.actor?).is_none())
        {
            return None;
        }
        if coverage.cover.is_wide() {
            leave_out_other_rooms(&mut instants);
        }

        // The subject's course is sampled more finely, and only it is.
        let (wanted, mut frame): (Vec<usize>, _) = (
            [coverage.on].into_iter().chain(coverage.faces()).filter_map(RoleId::index).collect(),
            Cow::Borrowed(&frames[0]),
        );
        let course = steady::follow(brief, &instants, |time| {
            if time != frame.time {
                stage.sample_actors(brief.shot_at(stage, time), time, &wanted, frame.to_mut());
            }
            let others = coverage.faces().skip(1).map(|id| Figure::of(stage, &frame, id).eyes);
            let (sum, count) = others
                .fold((Figure::subject(stage, &frame, brief, scratch).eyes, 1.0), |(sum, count), eyes| {
                    (sum + eyes, count + 1.0)
                });
            (sum / count, wanted.first().map_or(DVec3::NEG_Z, |&actor| frame.actors[actor].pose.forward().into()))
        })?;
        let role = plan.role_in(Some(frames[0].shot), coverage.on);
        let holders = role
            .handling
            .iter()
            .flat_map(|handling| handling.holders())
            .chain(role.parent.as_ref().map(|parent| parent.id));
        Some(Self {
            brief,
            cover: coverage.cover,
            aspect: plan.outline.aspect,
            keys: Now::with(&plan.outline, brief.span[0], |now| coverage.keys(now)),
            handlers: holders.chain([coverage.on]).filter_map(RoleId::index).collect(),
            origin: coverage.on.index().map_or(DVec3::ZERO, |actor| frames[0].actors[actor].pose.position.into()),
            instants,
            course,
        })
    }

    pub fn counted(&self) -> impl Iterator<Item = &Instant<'a>> + Clone {
        self.instants.iter().filter(|instant| instant.counts)
    }

    /// The instant that angles and sizes are first taken from.
    pub fn typical(&self) -> &Instant<'a> {
        self.counted().nth(2 * self.counted().count() / 3).unwrap_or(&self.instants[0])
    }
}

/// A wide of someone who enters or leaves is of the room that the others are in, or else that the walk ends in.
fn leave_out_other_rooms(instants: &mut [Instant]) {
    let Some(last) = instants.last().map(|last| last.on.eyes) else { return };
    for instant in instants.iter_mut() {
        let (from, to) = (instant.with.as_ref().map_or(last, |with| with.eyes), instant.on.eyes);
        // A pillar hides one of these three ways at most, and a wall hides them all.
        let aside = (to - from).cross(DVec3::Y).normalize_or_zero() * instant.on.height;
        let is_blocked = |side: f64| {
            instant.scenery.cast(from + aside * side * 0.5, to, |hit| !instant.scenery.is_person(hit.actor)).is_some()
        };
        instant.counts = ![0.0, -1.0, 1.0].into_iter().all(is_blocked);
    }
    if instants.iter().all(|instant| !instant.counts) {
        instants.iter_mut().for_each(|instant| instant.counts = true);
    }
}
