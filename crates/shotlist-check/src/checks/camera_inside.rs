//! A camera inside a body, or so near one that the near plane cuts it.

use crate::code::Code;
use crate::staging::Staging;
use crate::sweep::{Log, Watch};
use crate::view::{View, basis};
use crate::words;
use shotlist::{Frame, Time};
use shotlist_scene::Solids;

/// What carries the camera is its head, and is meant to be round it, if it is within this radius.
const HEAD: f64 = 0.4;

pub struct CameraInside;

impl Watch for CameraInside {
    fn see(&mut self, staging: &Staging, now: &View, before: Option<&View>, log: &mut Log) {
        let (Ok(solids), false) = (&staging.solids, now.covered) else { return };
        let (frame, near) = (&now.frame, now.frame.lens.near);
        let head = staging.camera.parent.flatten().filter(|&carrier| now.sights[carrier].radius <= HEAD);
        let counts = |actor: usize| now.is_solid(actor) && !frame.actors[actor].rig && Some(actor) != head;
        let is_near =
            |actor: usize| counts(actor) && now.sights[actor].centre.length() < now.sights[actor].radius + near;
        let close =
            staging.actors().any(is_near).then(|| solids.clearance(frame, frame.camera.position, near, is_near));
        let found = close.flatten().map(|found| (found.actor, now.time(), found.distance)).or_else(|| {
            let before = before.filter(|before| !before.covered)?;
            let crossed = |actor| Some((actor, crossing(staging, solids, [before, now], actor)?, 0.0));
            staging.actors().filter(|&actor| counts(actor) && before.is_solid(actor)).find_map(crossed)
        });
        let Some((actor, time, distance)) = found else { return };
        let fault = staging.fault(Code::CameraInside, time, staging.position_place(None));
        log.report.add(fault.about(staging.whole(actor)).low(distance), || {
            let name = staging.name(actor);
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

/// When the camera went right through an actor between two instants, as a fast pass can.
fn crossing(staging: &Staging, solids: &Solids, [before, now]: [&View; 2], actor: usize) -> Option<Time> {
    let (from, to) = (&before.sights[actor], &now.sights[actor]);
    if from.centre == to.centre || to.centre.length() > to.radius + from.centre.distance(to.centre) {
        return None;
    }
    // Where the camera was, if the actor had all along been where it is now.
    let own = basis(&before.frame, actor).inverse() * (before.eye() - before.position(actor));
    let way = now.position(actor) - now.eye() + basis(&now.frame, actor) * own;
    let hit = solids.cast(&now.frame, now.frame.camera.position, way.into(), way.length(), |other| other == actor)?;
    // A jump or a curve may have taken it round, so look at the instant itself.
    let time = now.time() - Time::from_seconds(before.lasts * hit.distance / way.length());
    let mut frame = Frame::default();
    staging.stage.sample_shot(staging.index, time, &mut frame);
    let reach = (0.05 * way.length()).min(0.5 * to.radius);
    solids.clearance(&frame, frame.camera.position, reach, |other| other == actor).map(|_| time)
}
