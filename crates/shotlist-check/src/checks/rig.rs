//! What rides the camera must be in front of it, clear of the near plane, and in frame through every lens.

use crate::code::Code;
use crate::sample::{Sample, gap, is_in_frame};
use crate::shot_check::{Log, ShotCheck};
use crate::shot_context::ShotContext;
use crate::words;
use glam::DVec3;
use shotlist::{Projection, Time};

/// Clipping is tested by a grid of this many rays across and down the near plane.
const GRID: usize = 7;

pub struct Rig {
    /// The children of each actor that compensates by scale-and-divide, with the lens that they were laid out for.
    stations: Vec<(usize, f64)>,
    /// The first body seen where it would be in frame if the rig were turned round, and whether any was ever in front.
    backwards: Option<(Time, usize)>,
    in_front: bool,
}

impl Rig {
    pub fn new(context: &ShotContext) -> Self {
        let station = |actor: usize| Some((actor, context.cast[context.cast[actor].parent??].laid_out_for?));
        Self { stations: context.actors().filter_map(station).collect(), backwards: None, in_front: false }
    }

    fn slides(&self, context: &ShotContext, now: &Sample, log: &mut Log) {
        let lens = now.frame.lens;
        for &(station, tangent) in &self.stations {
            let (visibility, state) = (now.visibility[station], &now.frame.actors[station]);
            if !visibility.drawn || visibility.framed || !state.rig || lens.projection().half_size()[1] > 0.99 * tangent
            {
                continue;
            }
            let offset = now.frame.camera.to_local(state.pose.position);
            let Some(root) = context.cast[station].parent.flatten() else { continue };
            let meant = Projection::from_tangent(tangent, lens.aspect).project(offset);
            if let Some((meant, mark)) = meant.filter(|&mark| is_in_frame(mark)).zip(now.frame.screen(station)) {
                let slide = gap(meant, mark);
                log.report.add(
                    context.fault(Code::RigSlides, now.time(), context.film.actors()[root].place).high(slide),
                    || {
                        (
                            format!(
                                "the {}° lens slides {} out of frame, from {} to {}",
                                words::number(lens.fov),
                                context.name(station),
                                words::mark(meant),
                                words::mark(mark)
                            ),
                            "compensate by the \"exact\" or \"pinned\" method, or bring the station nearer the middle",
                        )
                    },
                );
            }
        }
    }
}

/// A body of the rig that the near plane cuts within the frame, and its depth there.
fn clipped(context: &ShotContext, now: &Sample) -> Option<(usize, f64)> {
    let (frame, solids) = (&now.frame, context.solids.as_ref().ok()?);
    let (near, [across, up]) = (frame.lens.near, frame.lens.projection().half_size());
    let corner = near * DVec3::new(across, up, 1.0).length();
    let is_close = |actor: usize| {
        let visibility = &now.visibility[actor];
        frame.actors[actor].rig
            && visibility.body_framed
            && now.is_solid(actor)
            && visibility.centre.length() < visibility.radius + corner
    };
    let close = || now.visible().filter(|&actor| is_close(actor));
    let nearest = solids.clearance_among(frame, frame.camera.position, corner, close())?;
    if nearest.distance <= 0.0 {
        return Some((nearest.actor, 0.0));
    }
    let share = |step: usize| 2.0 * step as f64 / (GRID - 1) as f64 - 1.0;
    let cut = |cell: usize| {
        let way = DVec3::new(across * share(cell % GRID), up * share(cell / GRID), -1.0);
        let turned = shotlist_math::rotation::rotate(frame.camera.rotation, way.into());
        let hit = solids.cast_among(frame, frame.camera.position, turned, near * way.length(), close())?;
        Some((hit.actor, hit.distance / way.length()))
    };
    (0..GRID * GRID).filter_map(cut).min_by(|a, b| a.1.total_cmp(&b.1))
}

impl ShotCheck for Rig {
    fn observe(&mut self, context: &ShotContext, now: &Sample, _: Option<&Sample>, log: &mut Log) {
        if now.covered {
            return;
        }
        for actor in now.visible().filter(|&actor| now.frame.actors[actor].rig && now.visibility[actor].body_drawn) {
            let centre = now.visibility[actor].centre;
            self.in_front |= centre.z < 0.0;
            if self.in_front {
                break;
            } else if now.frame.lens.projection().project(centre.with_z(-centre.z).into()).is_some_and(is_in_frame) {
                self.backwards.get_or_insert((now.time(), actor));
            }
        }
        if let Some((actor, depth)) = clipped(context, now) {
            let owner = context.outermost_owner(actor);
            log.report.add(
                context.fault(Code::RigClipped, now.time(), context.position_place(Some(owner))).low(depth),
                || {
                    let [depth, near] = [depth, now.frame.lens.near].map(words::length);
                    (
                        format!(
                            "{} comes within {depth} of the eye, and the near plane at {near} cuts it",
                            context.name(actor)
                        ),
                        "hold it further out, soften its kick, or lower `lens.near`",
                    )
                },
            );
        }
        self.slides(context, now, log);
    }

    fn finish(&mut self, context: &ShotContext, log: &mut Log) {
        if let Some((time, actor)) = self.backwards.filter(|_| !self.in_front) {
            let root = context.with_ancestors(actor).last().unwrap_or(actor);
            log.report.add(context.fault(Code::RigBehind, time, context.film.actors()[root].place), || {
                (
                    format!("{} rides the camera, but is wholly behind it", context.name(root)),
                    "lay a rig out in the view's axes, where forward is −Z; `half_turn` belongs on the camera alone",
                )
            });
        }
    }
}
