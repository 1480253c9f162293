//! Putting one target, or two, on marks in the frame.

use super::{AimForm, AnyAim};
use crate::data::{AimKind, NoteKind, RoleId};
use crate::kit::{Channel, Fields, Filter, Quantity, Reader, Sampler, Track, Variant};
use crate::motion::target::{TARGET, Target, read_target};
use glam::DVec3;
use shotlist_math::{framing, rotation};
use shotlist_text::form;

form! { SIGHT "Sight", "A target, and where in the frame to put it." {
    "look_at": TARGET => "An actor, a group, a point, a bone, a direction or the key light.",
    "offset": Track(&Point) => "From the target to the point to look at, in world axes.",
    "screen": Track(&Numbers(2)) => "The mark. Default: the centre.",
}}

form! { LOOK_AT "Look-at aim" + SIGHT, "Keeps a target on its mark, with the horizon level." {
    "up": Point => "The vertical to be level against. Default `[0, 1, 0]`.",
    "level": Flag => "`false` takes the shortest turn to the mark instead: any mark can be reached, but the horizon tilts.",
    "second": Table(&SIGHT) => "A second target, which sets the roll. `probe` and `check` report how far it misses.",
    "lag": Duration => "Lets the aim trail the target, as for `follow`.",
    "dead_zone": Number => "Degrees that the target may stray from its mark before the aim moves.",
} advice: advise }

fn advise(key: &str) -> Option<String> {
    let advice = "`look_at` solves the angles; to tilt or roll on top of it, use `attitude`";
    ["yaw", "pitch", "roll"].contains(&key).then(|| advice.to_owned())
}

/// A target is at the eye if the square of its distance is less than this.
pub(crate) const AT_EYE: f64 = 1e-200;

/// A mark in the frame. `None` is the centre, which can be aimed at without asking for the lens.
pub(super) struct Mark(Option<Track<2>>);

impl Mark {
    pub fn read(c: &mut Reader, fields: Fields) -> Self {
        let track = c.optional(fields, "screen", |c, node| c.track(node, Quantity::MARK));
        c.needs.extend(track.is_some().then_some(Channel::Lens));
        c.needs.push(Channel::Position(c.role()));
        Self(track)
    }

    #[inline]
    pub fn ray(&self, cx: &mut dyn Sampler) -> [f64; 3] {
        self.0.as_ref().map_or([0.0, 0.0, -1.0], |track| {
            let mark = track.eval(cx);
            cx.projection().ray(mark)
        })
    }
}

struct Sight {
    target: Target,
    offset: Option<Track<3>>,
    mark: Mark,
}

impl Sight {
    fn read(c: &mut Reader, fields: Fields) -> Option<Self> {
        let (mark, offset) =
            (Mark::read(c, fields), c.optional(fields, "offset", |c, node| c.track(node, Quantity::LENGTH)));
        let target = c.required(fields, "look_at", read_target)?;
        Some(Self { offset: offset.filter(|_| !target.is_far()), target, mark })
    }

    #[inline]
    fn direction(&self, eye: DVec3, cx: &mut dyn Sampler) -> DVec3 {
        let direction = self.target.seen_from(eye, cx);
        self.offset.as_ref().map_or(direction, |offset| direction + DVec3::from(offset.eval(cx)))
    }
}

pub(crate) struct LookAt {
    first: Sight,
    second: Option<Sight>,
    up: Option<DVec3>,
    level: bool,
    /// If the aim may trail its target: the filter, the lag, and the dead zone as a distance between unit directions.
    slack: Option<(Filter, f64, f64)>,
}

pub(super) const VARIANT: Variant<AnyAim> = Variant { keys: &["look_at"], form: &LOOK_AT, read };

fn read(c: &mut Reader, fields: Fields) -> Option<AnyAim> {
    let lag = c.scalar_or(fields, "lag", Quantity::SECONDS, 0.0);
    let dead_zone = c.scalar_or(fields, "dead_zone", Quantity::ANY.within(0.0, 90.0), 0.0);
    Some(Box::new(LookAt {
        second: c.optional(fields, "second", |c, node| c.open(node, &SIGHT).and_then(|fields| Sight::read(c, fields))),
        up: c.optional(fields, "up", Reader::direction),
        level: c.optional(fields, "level", Reader::flag).unwrap_or(true),
        slack: (lag > 0.0 || dead_zone > 0.0).then(|| (c.filter(), lag, 2.0 * libm::sin(0.5 * dead_zone.to_radians()))),
        first: Sight::read(c, fields)?,
    }))
}

impl LookAt {
    /// Its target and its fixed mark, if all that it does is keep one on the other with the horizon level.
    pub fn plain_sight(&self) -> Option<(&Target, Option<[f64; 2]>)> {
        let Self { first: Sight { target, offset: None, mark }, second: None, up: None, level: true, slack: None } =
            self
        else {
            return None;
        };
        Some((target, mark.0.as_ref().map_or(Some(None), |mark| mark.constant().map(Some))?))
    }

    /// The direction that the aim has caught up to. Lagging a direction, not a point, lets a camera that travels
    /// with its subject stay on it.
    fn trail(cx: &mut dyn Sampler, id: RoleId, wanted: DVec3, (filter, lag, dead_zone): (Filter, f64, f64)) -> DVec3 {
        if dead_zone == 0.0 {
            return wanted + filter.lag(cx, id, wanted, lag);
        }
        let offset = filter.step(cx, id, wanted, DVec3::ZERO, |before, seconds| {
            let offset = (before.goal + before.state).normalize_or(wanted) - wanted;
            let kept = if lag > 0.0 { libm::exp(-seconds / lag) } else { 0.0 };
            offset.clamp_length_max(dead_zone + (offset.length() - dead_zone).max(0.0) * kept)
        });
        wanted + offset
    }
}

impl AimForm for LookAt {
    fn eval(&self, cx: &mut dyn Sampler, id: RoleId) -> [f64; 4] {
        let eye = cx.position(id);
        let mut direction = self.first.direction(eye, cx);
        if let Some(slack) = self.slack {
            direction = Self::trail(cx, id, direction.normalize_or_zero(), slack);
        }
        if direction.length_squared() < AT_EYE {
            cx.note(id, NoteKind::TargetAtEye, 0.0);
            return cx.default_aim(id);
        }
        let ray = self.first.mark.ray(cx);
        if let Some(second) = &self.second {
            let directions = [direction.into(), second.direction(eye, cx).into()];
            let aim = framing::pair_aim(directions, [ray, second.mark.ray(cx)]);
            cx.note(id, if aim.degenerate { NoteKind::TargetsInLine } else { NoteKind::SecondTarget }, aim.residual);
            return aim.rotation;
        }
        let aim = match (self.level, self.up) {
            (true, None) => framing::level_aim(direction.into(), ray),
            (true, Some(up)) => framing::level_aim_about(direction.into(), ray, up.into()),
            (false, up) => framing::arc_aim(direction.into(), ray, up.unwrap_or(DVec3::Y).into()),
        };
        note_level_aim(cx, id, aim)
    }

    fn kind(&self) -> AimKind {
        let second = self.second.iter().flat_map(|second| second.target.actors());
        AimKind::LookAt {
            subjects: self.first.target.actors().into_iter().chain(second).collect(),
            level: self.level && self.second.is_none() && self.up.is_none(),
        }
    }
}

#[inline]
pub(super) fn note_level_aim(cx: &mut dyn Sampler, id: RoleId, aim: framing::Aim) -> [f64; 4] {
    if aim.residual > 0.0 {
        cx.note(id, NoteKind::UnreachableMark, aim.residual);
    } else if aim.degenerate {
        cx.note(id, NoteKind::Overhead, rotation::to_angles(aim.rotation)[1]);
    }
    aim.rotation
}
