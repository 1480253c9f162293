//! A shortcut for the commonest camera: one on its own keys that looks at a point or a keyed actor, through a constant
//! lens. It gives the same bits as the sampler, from a table that is packed for random access.

use crate::actors::role::Role;
use crate::data::{Lens, RoleId, View};
use crate::film::{Plan, ShotPlan};
use crate::kit::{Change, Track};
use crate::limits;
use crate::motion::aim::{AT_EYE, LookAt};
use crate::motion::position::Position;
use crate::motion::target::Target;
use glam::DVec3;
use shotlist_math::{Excerpt, Excerpts, Pose, Projection, Time, framing, rotation};

pub(crate) struct KeyedCameras {
    keys: Excerpts<3>,
    /// For each shot that takes the shortcut, its position and its index in `aims`. Neighbours that are equal share one.
    shots: Vec<Option<(Point, u32)>>,
    aims: Vec<AimAndLens>,
    length: Time,
}

#[derive(PartialEq)]
struct AimAndLens {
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
    /// It keeps a target on one ray from the lens, given in the camera's axes.
    Towards(Point, [f64; 3]),
}

impl KeyedCameras {
    /// `lens_of` gives the lens of a shot in which it never changes, and its projection.
    pub fn new(plan: &Plan, mut lens_of: impl FnMut(usize) -> (Lens, Projection)) -> Self {
        let (mut keys, mut aims) = (Excerpts::default(), Vec::new());
        let pack = |shot| {
            let (eye, aim) = of_shot(plan, shot, &mut keys, &mut lens_of)?;
            if aims.last() != Some(&aim) {
                aims.push(aim);
            }
            Some((eye, aims.len() as u32 - 1))
        };
        Self { shots: plan.shot_plans.iter().map(pack).collect(), keys, aims, length: plan.outline.length() }
    }

    /// The view at a time, given the shot that shows then; `None` if that needs the sampler.
    #[inline(always)]
    pub fn view(&self, shot: usize, time: Time) -> Option<View> {
        let (eye, aim) = self.shots[shot].as_ref()?;
        let (aim, time) = (&self.aims[*aim as usize], time.max(Time::ZERO).min(self.length));
        let eye = self.point(eye, time)?;
        let rotation = match &aim.facing {
            Facing::Fixed(rotation) => *rotation,
            Facing::Towards(target, ray) => {
                let direction = Some(self.point(target, time)? - eye).filter(|way| way.length_squared() >= AT_EYE)?;
                framing::level_aim(direction.into(), *ray).rotation
            }
        };
        Some(View::new(Pose::new(eye.into(), rotation), aim.lens))
    }

    /// It gives `None` for a point so far out that the sampler would clamp it.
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
) -> Option<(Point, AimAndLens)> {
    let ShotPlan {
        index,
        blend: None,
        inner: None,
        // These are looked up below, where the film's may stand in for them.
        roles: _,
        lens: _,
        // These do not affect the view.
        lighting: _,
        sky: _,
        visor: _,
        effects: _,
        fades: _,
        lag_reset: _,
        filters: _,
        filtered: _,
    } = shot
    else {
        return None;
    };
    if !plan.lens(shot).is_constant() {
        return None;
    }
    let (camera, described) = (plan.role(shot, RoleId::CAMERA), &plan.outline.shots[*index]);
    let mut point = |track: &Track<3>| match track {
        Track::Constant(point) => Some(Point::Fixed(*point)),
        Track::Changing(changing) => match &changing.change {
            Change::Keys(clock, spline) if clock.keeps_screen_time() => {
                Some(Point::Keyed(keys.push(spline, [described.start, described.end])))
            }
            _ => None,
        },
    };
    let PlainRole { position, is_steady: true } = PlainRole::of(camera)? else { return None };
    let eye = point(position)?;
    let (lens, projection) = lens_of(*index);
    let facing = match camera.aim.as_deref() {
        None => Facing::Fixed(rotation::IDENTITY),
        Some(aim) if let Some(rotation) = aim.fixed() => Facing::Fixed(rotation),
        Some(aim) => {
            let (target, mark) = aim.form_as::<LookAt>()?.plain_sight()?;
            let track = match target {
                Target::Point(track) => track,
                Target::Actor(id) if !plan.outline.holds.is_ever_held(*id) => {
                    PlainRole::of(plan.role(shot, *id))?.position
                }
                _ => return None,
            };
            Facing::Towards(point(track)?, mark.map_or([0.0, 0.0, -1.0], |mark| projection.ray(mark)))
        }
    };
    Some((eye, AimAndLens { facing, lens }))
}

/// A role whose position is a track in the world, with nothing else having a say in it.
struct PlainRole<'a> {
    position: &'a Track<3>,
    /// Whether its final pose is just that position and its aim.
    is_steady: bool,
}

impl<'a> PlainRole<'a> {
    fn of(role: &'a Role) -> Option<Self> {
        let Role {
            position,
            // Any of these takes the position over.
            parent: None,
            mount: None,
            live: false,
            landmark: None,
            handling: None,
            // Any of these changes the pose afterwards.
            attitude,
            half_turn,
            view_offset,
            overlays,
            keep_in_view,
            // The caller reads the aim, and the rest affect neither position nor aim.
            aim: _,
            scale: _,
            size: _,
            visible: _,
            life: _,
            appearance,
            curls: _,
            compensation: _,
        } = role
        else {
            return None;
        };
        let Position { form: _, ride: None, source: _ } = &**position else { return None };
        if appearance.acting.is_some() {
            // Root motion may move it.
            return None;
        }
        let is_steady =
            attitude.is_none() && !half_turn && view_offset.is_none() && overlays.is_empty() && keep_in_view.is_none();
        Some(Self { position: position.plain_track()?, is_steady })
    }
}
