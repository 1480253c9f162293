//! A short cut for the commonest actor: a part that nothing moves but its parent and its own tracks.

use crate::aim::{Aim, Angles};
use crate::film::Plan;
use crate::role::{Role, Scale, Who};
use crate::track::Track;
use crate::{Shape, Surface};
use glam::DVec3;
use shotlist_math::{Pose, rotation};
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

/// What is known ahead of time of such a part, which no shot recasts or holds.
pub(crate) struct Fitting {
    pub parent: Who,
    pub motion: Motion,
}

/// A part that never moves, grows or hides.
#[derive(Clone, Copy)]
pub(crate) struct Rigid {
    /// In the parent's axes.
    pub local: Pose,
    /// Its view offset in those axes, which no scale applies to.
    pub slide: DVec3,
    pub scale: DVec3,
}

/// The actors, sorted by the work that a frame takes for each.
#[derive(Default)]
pub(crate) struct Fittings {
    /// Beside each film-wide role, its short cut if it has one.
    pub by_role: Vec<Option<Fitting>>,
    /// Rigid parts that carry nothing, with their parents.
    pub leaves: Vec<(Who, Vec<Leaf>)>,
    /// Every other actor, with its look if that never changes.
    pub branches: Vec<(usize, Option<Look>)>,
    /// Actors whose material, light or clips have to be worked out.
    pub changing: Vec<usize>,
    /// Parts that show another's material, each with its body and that actor.
    pub copies: Vec<(usize, Option<usize>, usize)>,
}

pub(crate) struct Leaf {
    pub actor: usize,
    pub rigid: Rigid,
    pub look: Option<Look>,
}

#[derive(Clone, Copy)]
pub(crate) struct Look {
    pub body: Option<usize>,
    pub surface: Surface,
}

pub(crate) enum Motion {
    Rigid(Rigid),
    Tracked { position: Track<3>, turn: Turn },
}

/// The usual aims are kept here, which saves a call for each part.
pub(crate) enum Turn {
    Fixed([f64; 4]),
    Angles(Angles),
    Other(Arc<Aim>),
}

impl Motion {
    fn of(role: &Role) -> Option<Self> {
        let turn = match &role.aim {
            None => Turn::Fixed(rotation::IDENTITY),
            Some(aim) if !aim.form.is_carried() => return None,
            Some(aim) => (aim.form.fixed().map(Turn::Fixed))
                .or_else(|| aim.form.angles().cloned().map(Turn::Angles))
                .unwrap_or_else(|| Turn::Other(aim.clone())),
        };
        let position = role.position.form.track()?.clone();
        Rigid::of(role, &position, &turn).map(Self::Rigid).or(Some(Self::Tracked { position, turn }))
    }
}

impl Rigid {
    fn of(role: &Role, position: &Track<3>, turn: &Turn) -> Option<Self> {
        let Turn::Fixed(aim) = *turn else { return None };
        let local = role.mounted(position.constant()?, aim);
        let offset = role.view_offset.as_ref().map_or(Some([0.0; 3]), Track::constant)?;
        let scale = match &role.scale {
            Scale::Uniform(track) => DVec3::splat(track.constant()?[0]),
            Scale::Axes(track) => track.constant()?.into(),
        };
        let slide = rotation::rotate(local.rotation, offset).into();
        (role.visible.constant()?[0] >= 0.5).then_some(Self { local, slide, scale })
    }
}

impl Fitting {
    fn of(role: &Role) -> Option<Self> {
        let parent = role.parent.as_ref().filter(|parent| parent.bone.is_none())?.who;
        let moved =
            role.position.ride.is_some() || role.attitude.is_some() || role.half_turn || !role.overlays.is_empty();
        let hosted = role.live || role.landmark.is_some();
        let busy = role.compensation.is_some() || role.lamp.is_some() || role.clips.is_some() || role.life.is_some();
        if moved || hosted || busy {
            return None;
        }
        Some(Self { parent, motion: Motion::of(role)? })
    }
}

impl Role {
    /// Its own position and aim, in its parent's axes.
    #[inline(always)]
    pub fn mounted(&self, position: [f64; 3], aim: [f64; 4]) -> Pose {
        let own = Pose::new(position, aim);
        if let Some(mount) = &self.mount { mount.carry(&own) } else { own }
    }
}

impl Fittings {
    pub fn new(plan: &Plan) -> Self {
        let (mut varies, mut carries) = (vec![false; plan.roles.len()], vec![false; plan.roles.len()]);
        let recast = plan.shot_plans.iter().flat_map(|shot| shot.roles.iter().map(|recast| recast.0));
        recast.chain(plan.pauses.keys().copied()).chain([Who::CAMERA]).for_each(|who| varies[who.slot()] = true);
        plan.roles.iter().filter_map(|role| role.parent.as_ref()).for_each(|parent| carries[parent.who.slot()] = true);
        let by_role: Vec<_> =
            plan.roles.iter().zip(&varies).map(|(role, varies)| Fitting::of(role).filter(|_| !varies)).collect();
        // A model's default colour is not its parts'.
        let has_model: HashSet<Who> =
            plan.all_roles().filter(|(.., role)| plan.is_model(role.body)).map(|(_, who, _)| who).collect();

        let (mut sorted, mut leaves) = (Self::default(), BTreeMap::<Who, Vec<Leaf>>::new());
        for (actor, (role, fitting)) in plan.roles.iter().zip(&by_role).skip(1).enumerate() {
            let is_plain =
                !varies[Who::actor(actor).slot()] && !role.live && role.lamp.is_none() && role.clips.is_none();
            let surface =
                role.material.constant(plan.is_model(role.body)).filter(|_| is_plain && role.dressed_as.is_none());
            let look = surface.map(|surface| Look { body: role.body, surface });
            match role.dressed_as.filter(|other| is_plain && !has_model.contains(other)).and_then(Who::index) {
                Some(other) => sorted.copies.push((actor, role.body, other)),
                None => sorted.changing.extend(look.is_none().then_some(actor)),
            }
            match *fitting {
                Some(Fitting { parent, motion: Motion::Rigid(rigid) }) if !carries[Who::actor(actor).slot()] => {
                    leaves.entry(parent).or_default().push(Leaf { actor, rigid, look });
                }
                _ => sorted.branches.push((actor, look)),
            }
        }
        Self { by_role, leaves: leaves.into_iter().collect(), ..sorted }
    }
}

impl Plan {
    #[inline]
    pub fn is_model(&self, body: Option<usize>) -> bool {
        body.is_some_and(|body| matches!(self.bodies[body].shape, Shape::Model { .. }))
    }
}
