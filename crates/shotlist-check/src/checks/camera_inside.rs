//! A camera inside a body, or so near one that the near plane cuts it.

use crate::code::Code;
use crate::sample::{Sample, SpareSamples, basis};
use crate::shot_check::{Log, ShotCheck};
use crate::shot_context::ShotContext;
use crate::words;
use shotlist::Time;
use shotlist_scene::Solids;
use std::iter::once;

/// If the camera's parent is no larger than this radius in metres, it is taken to be a head, which the camera is meant
/// to be inside.
const HEAD: f64 = 0.4;

pub struct CameraInside;

impl ShotCheck for CameraInside {
    fn observe(&mut self, context: &ShotContext, now: &Sample, before: Option<&Sample>, log: &mut Log) {
        let (Ok(solids), false) = (&context.solids, now.covered) else { return };
        let (frame, near) = (&now.frame, now.frame.lens.near);
        let head = context.camera.parent.flatten().filter(|&carrier| now.visibility[carrier].radius <= HEAD);
        let counts = |actor: usize| now.is_solid(actor) && !frame.actors[actor].rig && Some(actor) != head;
        let is_near = |actor: usize| {
            counts(actor)
                && now.visibility[actor].centre.length() < now.visibility[actor].radius + near
                && may_touch(context, now, actor, near)
        };
        let close = now.visible().any(is_near).then(|| {
            solids.clearance_among(frame, frame.camera.position, near, now.visible().filter(|&actor| is_near(actor)))
        });
        let found = close.flatten().map(|found| (found.actor, now.time(), found.distance)).or_else(|| {
            let before = before.filter(|before| !before.covered)?;
            let crossed = |actor| Some((actor, crossing(context, solids, [before, now], actor, &mut log.spare)?, 0.0));
            now.visible().filter(|&actor| counts(actor) && before.is_solid(actor)).find_map(crossed)
        });
        let Some((actor, time, distance)) = found else { return };
        let fault = context.fault(Code::CameraInside, time, context.position_place(None));
        log.report.add(fault.about(context.outermost_owner(actor)).low(distance), || {
            let name = context.name(actor);
            let message = match distance {
                ..0.0 => format!("the camera is {} inside {name}", words::length(-distance)),
                0.0 => format!("the camera passes through {name}"),
                _ => format!(
                    "the camera is {} from {name}, within its near plane at {}",
                    words::length(distance),
                    words::length(near)
                ),
            };
            (message, format!("move the camera or {name} clear, or set `visible = false` on it for this shot"))
        });
    }
}

/// A quick test that spares bending a posed model's skin, unless the lens is near one of its limbs.
fn may_touch(context: &ShotContext, now: &Sample, actor: usize, reach: f64) -> bool {
    let is_posed = now.frame.body_pose(actor).is_some() || !now.frame.clips_of(actor).is_empty();
    !is_posed
        || context
            .stage
            .scenery_of(&now.frame, once(actor))
            .is_near(now.eye(), reach + 0.02 * now.visibility[actor].radius)
}

/// When the camera went right through an actor between two instants, as a fast pass can.
fn crossing(
    context: &ShotContext,
    solids: &Solids,
    [before, now]: [&Sample; 2],
    actor: usize,
    spare: &mut SpareSamples,
) -> Option<Time> {
    let (from, to) = (&before.visibility[actor], &now.visibility[actor]);
    if from.centre == to.centre
        || to.centre.length() > to.radius + from.centre.distance(to.centre)
        || !may_touch(context, now, actor, from.centre.distance(to.centre))
    {
        return None;
    }
    // Where the camera was, if the actor had all along been where it is now.
    let own = basis(&before.frame, actor).inverse() * (before.eye() - before.position(actor));
    let way = now.position(actor) - now.eye() + basis(&now.frame, actor) * own;
    let hit = solids.cast_among(&now.frame, now.frame.camera.position, way.into(), way.length(), once(actor))?;
    // The camera may have jumped or curved round the actor, so sample the instant of the hit to confirm it.
    let time = now.time() - Time::from_seconds(before.lasts * hit.distance / way.length());
    let frame = &spare.actor(context, time, Some(actor)).frame;
    let reach = (0.05 * way.length()).min(0.5 * to.radius);
    solids.clearance_among(frame, frame.camera.position, reach, once(actor)).map(|_| time)
}
