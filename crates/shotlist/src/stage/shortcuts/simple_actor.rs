//! A shortcut for the commonest actor: one that nothing moves but its parent, and its own tracks or flight.

use crate::actors::parts::Flight;
use crate::actors::role::{Parent, Role, Scale};
use crate::data::{Placed, RoleId, bounded};
use crate::kit::{Clock, Sampler, Track};
use crate::motion::aim::{Aim, Angles};
use crate::motion::position::Position;
use glam::{DMat3, DQuat, DVec3};
use shotlist_math::{Pose, rotation};
use std::sync::Arc;

/// What is known ahead of time of such an actor. No shot may override or hold it.
pub(crate) struct SimpleActor {
    /// It is `None` for the world.
    pub parent: Option<RoleId>,
    /// The local placement, worked out in advance. `motion` overwrites its animated fields.
    rest: LocalPlacement,
    motion: Option<Box<Motion>>,
}

/// Where an actor is in its parent's axes.
#[derive(Clone, Copy)]
pub(crate) struct LocalPlacement {
    local: Pose,
    /// Its view offset, turned into the parent's axes. Unlike the position, it is not scaled with the parent.
    slide: DVec3,
    scale: DVec3,
    visible: bool,
    /// It is false only if the rotation is known to be the identity, which then need not be composed.
    turned: bool,
}

/// Whatever about an actor changes. A field that is `None` keeps its value from the rest placement.
struct Motion {
    position: Option<Track<3>>,
    flight: Option<Flight>,
    turn: Option<Turn>,
    mount: Option<Pose>,
    view_offset: Option<Track<3>>,
    scale: Option<Scale>,
    visible: Option<Track<1>>,
}

/// Angles are by far the commonest aim, so a copy of them is kept here, which saves a dynamic call for each actor.
enum Turn {
    Angles(Angles),
    Other(Arc<Aim>),
}

fn changing<const N: usize>(track: &Track<N>) -> Option<Track<N>> {
    track.constant().is_none().then(|| track.clone())
}

impl SimpleActor {
    /// It gives `None` if the role needs the general path.
    pub fn of(role: &Role) -> Option<Self> {
        let Role {
            position,
            aim,
            parent,
            mount,
            view_offset,
            overlays,
            scale,
            visible,
            life,
            appearance,
            // Any of these rules the shortcut out.
            attitude: None,
            half_turn: false,
            keep_in_view: None,
            live: false,
            landmark: None,
            handling: None,
            compensation: None,
            // These do not affect where it is.
            size: _,
            curls: _,
        } = role
        else {
            return None;
        };
        let Position { form: _, ride: None, source: _ } = &**position else { return None };
        let parent = match parent {
            Some(Parent { id, bone: None, place: _ }) => Some(*id),
            Some(_) => return None,
            None => None,
        };
        let aims_in_world = aim.as_ref().is_some_and(|aim| !aim.form.is_carried());
        if aims_in_world || !overlays.is_empty() || appearance.adds_to_frame() {
            return None;
        }

        // A flight gives a whole pose in the world, so it takes the shortcut only if nothing else has a say.
        let flight = position.form_as::<Flight>().filter(|_| aim.is_none() && parent.is_none() && mount.is_none());
        let position = match flight {
            Some(_) => &Track::Constant([0.0; 3]),
            None => position.plain_track().filter(|_| life.is_none())?,
        };
        // Each of these is `None` if it changes.
        let fixed_aim = aim.as_ref().map_or(Some(rotation::IDENTITY), |aim| aim.fixed());
        let fixed_offset = view_offset.as_ref().map_or(Some([0.0; 3]), Track::constant);
        let (fixed_scale, fixed_visible) = (scale.constant(), visible.constant());

        let own = Pose::new(position.constant().unwrap_or_default(), fixed_aim.unwrap_or(rotation::IDENTITY));
        let local = mount.map_or(own, |mount| mount.carry(&own));
        let rest = LocalPlacement {
            local,
            slide: rotation::rotate(local.rotation, fixed_offset.unwrap_or_default()).into(),
            scale: fixed_scale.unwrap_or_default(),
            visible: fixed_visible.is_some_and(|[visible]| visible >= 0.5),
            turned: fixed_aim.is_none() || flight.is_some() || local.rotation != rotation::IDENTITY,
        };
        let is_posed =
            flight.is_none() && position.constant().is_some() && fixed_aim.is_some() && fixed_offset.is_some();
        let is_rigid = is_posed && fixed_scale.is_some() && fixed_visible.is_some();
        let turn = |aim: &Arc<Aim>| aim.form_as().cloned().map_or_else(|| Turn::Other(aim.clone()), Turn::Angles);
        let motion = || Motion {
            position: changing(position),
            flight: flight.cloned(),
            turn: aim.as_ref().filter(|_| fixed_aim.is_none()).map(turn),
            mount: *mount,
            view_offset: view_offset.clone(),
            scale: fixed_scale.is_none().then(|| scale.clone()),
            visible: changing(visible),
        };
        Some(Self { parent, rest, motion: (!is_rigid).then(motion).map(Box::new) })
    }

    /// Whether nothing moves, scales or hides it but its parent.
    pub fn is_rigid(&self) -> bool {
        self.motion.is_none()
    }

    /// Its placement at all times, if it is rigid.
    #[inline(always)]
    pub fn rest(&self) -> &LocalPlacement {
        &self.rest
    }

    /// Its placement now. `room` holds that if it had to be worked out, so that a rigid actor's is never copied.
    #[inline(always)]
    pub fn placement<'a>(
        &'a self,
        id: RoleId,
        cx: &mut impl Sampler,
        room: &'a mut Option<LocalPlacement>,
    ) -> &'a LocalPlacement {
        let Some(motion) = &self.motion else { return &self.rest };
        let placement = room.insert(self.rest);
        motion.apply(placement, id, cx);
        placement
    }
}

impl Motion {
    #[inline(always)]
    fn apply(&self, placement: &mut LocalPlacement, id: RoleId, cx: &mut impl Sampler) {
        let LocalPlacement { local, slide, scale, visible, turned: _ } = placement;
        if let Some(track) = &self.position {
            let own = track.eval(cx);
            local.position = self.mount.as_ref().map_or(own, |mount| mount.to_world(own));
        }
        if let Some(track) = &self.visible {
            *visible = track.get(cx) >= 0.5;
        }
        if let Some(flight) = &self.flight {
            (*local, *visible) = (flight.pose(cx), *visible && flight.is_alive(cx.clock(Clock::Screen)));
        }
        if let Some(turn) = &self.turn {
            let own = match turn {
                Turn::Angles(angles) => angles.rotation(cx),
                Turn::Other(aim) => aim.form.eval(cx, id),
            };
            local.rotation = self.mount.as_ref().map_or(own, |mount| rotation::compose(mount.rotation, own));
        }
        if let Some(offset) = &self.view_offset {
            *slide = rotation::rotate(local.rotation, offset.eval(cx)).into();
        }
        if let Some(track) = &self.scale {
            *scale = track.eval(cx);
        }
    }
}

impl LocalPlacement {
    /// Places it on a parent that [has an even scale](has_even_scale). One matrix of `axes` serves all its children.
    #[inline(always)]
    pub fn on(&self, parent: &Placed, axes: &DMat3) -> Placed {
        let (Self { local, slide, scale, visible, turned }, Pose { position, rotation, .. }) = (self, parent.pose);
        let factor = parent.scale.x;
        let position = DVec3::from(position) + *axes * (DVec3::from(local.position) * factor + *slide);
        let rotation = if *turned { rotation::compose(rotation, local.rotation) } else { rotation };
        let scale = if factor == 1.0 { *scale } else { bounded(*scale * factor) };
        Placed { visible: parent.visible & visible, ..parent.child(Pose::new(position.into(), rotation), scale) }
    }
}

/// The shortcut folds an array's turn into the local pose, which is right only under an even scale.
#[inline(always)]
pub(crate) fn has_even_scale(parent: &Placed) -> bool {
    parent.scale.x == parent.scale.y && parent.scale.x == parent.scale.z
}

#[inline(always)]
pub(crate) fn axes_of(parent: &Placed) -> DMat3 {
    DMat3::from_quat(DQuat::from_array(parent.pose.rotation))
}
