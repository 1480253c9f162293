//! A short cut for the commonest camera: one on its own keys that looks at a point or a keyed actor, through a set lens.
//!
//! It gives the sampler's own bits, from a table that is packed for random access.

use crate::aim::AT_EYE;
use crate::film::{Plan, ShotPlan};
use crate::role::{Role, Who};
use crate::target::Target;
use crate::track::{Change, Track};
use crate::{Lens, View, limits};
use glam::DVec3;
use shotlist_math::{Excerpt, Excerpts, Pose, Projection, Time, framing, rotation};

pub(super) struct Dollies {
    keys: Excerpts<3>,
    /// For each shot that has a dolly, its eye and its place in `heads`. Shots that look alike share a head.
    shots: Vec<Option<(Point, u32)>>,
    heads: Vec<Head>,
    length: Time,
}

#[derive(PartialEq)]
struct Head {
    facing: Facing,
    lens: Lens,
}

#[derive(PartialEq)]
enum Point {
    Fixed([f64; 3]),
    Keyed(Excerpt),
}

#[derive(PartialEq)]
enum Facing {
    Fixed([f64; 4]),
    /// A target, and the ray to keep it on.
    Towards(Point, [f64; 3]),
}

impl Dollies {
    /// `lens_of` gives the lens of a shot in which it never changes, and its projection.
    pub fn new(plan: &Plan, mut lens_of: impl FnMut(usize) -> (Lens, Projection)) -> Self {
        let (mut keys, mut heads) = (Excerpts::default(), Vec::new());
        let dolly = |shot| {
            let (eye, head) = of_shot(plan, shot, &mut keys, &mut lens_of)?;
            if heads.last() != Some(&head) {
                heads.push(head);
            }
            Some((eye, heads.len() as u32 - 1))
        };
        Self { shots: plan.shot_plans.iter().map(dolly).collect(), keys, heads, length: plan.length() }
    }

    /// The view at a time, given the shot that shows then; `None` if that needs the sampler.
    #[inline(always)]
    pub fn view(&self, shot: usize, time: Time) -> Option<View> {
        let (eye, head) = self.shots[shot].as_ref()?;
        let (head, time) = (&self.heads[*head as usize], time.max(Time::ZERO).min(self.length));
        let eye = self.point(eye, time)?;
        let rotation = match &head.facing {
            Facing::Fixed(rotation) => *rotation,
            Facing::Towards(target, ray) => {
                let direction = Some(self.point(target, time)? - eye).filter(|way| way.length_squared() >= AT_EYE)?;
                framing::level_aim(direction.into(), *ray).rotation
            }
        };
        Some(View::new(Pose::new(eye.into(), rotation), head.lens))
    }

    /// `None` so far out that the sampler would clamp it.
    #[inline(always)]
    fn point(&self, point: &Point, time: Time) -> Option<DVec3> {
        let point = DVec3::from(match *point {
            Point::Fixed(point) => point,
            Point::Keyed(excerpt) => self.keys.eval(excerpt, time),
        });
        (point.length_squared() < limits::NUMBER * limits::NUMBER).then_some(point)
    }
}

fn of_shot(
    plan: &Plan,
    shot: &ShotPlan,
    keys: &mut Excerpts<3>,
    lens_of: &mut impl FnMut(usize) -> (Lens, Projection),
) -> Option<(Point, Head)> {
    let (camera, described) = (plan.role(shot, Who::CAMERA), &plan.shots[shot.index]);
    let is_steady = camera.attitude.is_none()
        && camera.view_offset.is_none()
        && camera.keep_in_view.is_none()
        && camera.overlays.is_empty()
        && !camera.half_turn;
    if !is_steady || shot.blend.is_some() || !plan.lens(shot).is_constant() {
        return None;
    }
    let span = [described.start, described.end];
    let mut point = |track: &Track<3>| match track {
        Track::Constant(point) => Some(Point::Fixed(*point)),
        Track::Changing(changing) => match &changing.0 {
            Change::Keys(spline) => Some(Point::Keyed(keys.push(spline, span))),
            _ => None,
        },
    };
    let eye = point(own_track(camera)?)?;
    let (lens, projection) = lens_of(shot.index);
    let facing = match camera.aim.as_ref().map(|aim| (aim.form.fixed(), aim.form.plain_sight())) {
        None => Facing::Fixed(rotation::IDENTITY),
        Some((Some(rotation), _)) => Facing::Fixed(rotation),
        Some((None, sight)) => {
            let (target, mark) = sight?;
            let track = match target {
                Target::Point(track) => track,
                Target::Actor(who) if !plan.pauses.contains_key(who) => own_track(plan.role(shot, *who))?,
                _ => return None,
            };
            Facing::Towards(point(track)?, mark.map_or([0.0, 0.0, -1.0], |mark| projection.ray(mark)))
        }
    };
    Some((eye, Head { facing, lens }))
}

/// A role's position, if it is a track in the world and nothing else has a say.
fn own_track(role: &Role) -> Option<&Track<3>> {
    let is_carried = role.parent.is_some() || role.mount.is_some() || role.position.ride.is_some();
    role.position.form.track().filter(|_| !is_carried && !role.live && role.landmark.is_none())
}
