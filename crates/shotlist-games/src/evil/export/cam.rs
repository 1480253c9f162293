//! A shot as a CAM.

use glam::{DVec3, Vec3};
use shotlist::inspect::{self, AimKind, ChaseRig, PositionKind};
use shotlist::{Ease, Frame, Stage, Time};

use crate::convert::Exported;
use crate::error::{Error, Warning};
use crate::evil::transition::{BFBB_CUBIC, eval_cubic};
use crate::evil::{Cam, FollowRig, Rig, Scooby, ShoulderRig, Transition, View};

/// How many moments of a shot are compared to tell whether its camera moves.
const PROBES: i64 = 16;

/// `base`, with the camera, lens, blend and fades of the film's shot number `shot`. Its id, links and markers stay.
///
/// A shot that follows an actor, sits behind its shoulder or watches it from one spot becomes that type of camera, with
/// the actor as the player. Any other becomes a static camera where the shot's blend arrives.
pub fn export_cam(stage: &Stage, shot: usize, base: Cam) -> Result<Exported<Cam>, Error> {
    let film = stage.film();
    let Some(span) = film.shots().get(shot) else {
        return Err(Error::new(format!("the film has no shot number {shot}")));
    };
    if span.blend > span.end - span.start {
        return Err(Error::new(format!(
            "shot {:?} ends before its blend does, so it never shows its own camera",
            span.name
        )));
    }
    let (mut frame, arrival) = (stage.frame(), span.start + span.blend);
    stage.sample_shot(shot, arrival, &mut frame);
    let mut export = CamExport { cam: base, name: &span.name, warnings: Vec::new() };
    let (view, blocking) = (View::of_frame(&frame), film.blocking(shot, None));
    export.cam.fov = view.fov();
    match (film.chase_rig(shot), &blocking.position, &blocking.aim) {
        (Some(rig), PositionKind::Follow { subject: Some(player) }, _) => {
            export.cam.set_view(view);
            let offset = DVec3::from(frame.camera.position) - DVec3::from(frame.actors[*player].pose.position);
            match rig {
                ChaseRig::Shoulder(rig) => export.shoulder(rig),
                ChaseRig::Follow(rig) => export.follow(rig, offset),
            }
        }
        (_, PositionKind::Fixed, AimKind::LookAt { subjects, .. }) if is_watching(stage, shot, subjects) => {
            export.fixed(view, Rig::StaticFollow { rubber_band: 0.5 });
        }
        _ => {
            export.fixed(view, Rig::Static);
            if probe(stage, shot, |frame| [frame.camera.position, frame.camera.forward(), [frame.lens.fov; 3]]) {
                export.warn("moving-camera", "moves, but a CAM keeps only its opening pose; a FLY keeps the move");
            }
        }
    }
    let edges = film.shot_edges(shot);
    export.transition(edges.ease.filter(|_| span.blend > Time::ZERO), span.blend);
    (export.cam.fade_up, export.cam.fade_down) = (edges.fade_up as f32, edges.fade_down as f32);
    export.cam.check().map_err(|error| error.within(format!("the CAM of shot {:?}", span.name)))?;
    Ok(Exported { made: export.cam, warnings: export.warnings })
}

/// Whether the one thing that a shot looks at is moved by the game or by the film.
fn is_watching(stage: &Stage, shot: usize, subjects: &[usize]) -> bool {
    let &[actor] = subjects else { return false };
    stage.film().actors()[actor].live || probe(stage, shot, |frame| [frame.actors[actor].pose.position; 3])
}

/// Whether `read` changes between the end of a shot's blend and the end of the shot.
fn probe(stage: &Stage, shot: usize, read: impl Fn(&Frame) -> [[f64; 3]; 3]) -> bool {
    let (span, mut frame) = (&stage.film().shots()[shot], stage.frame());
    let (start, end) = ((span.start + span.blend).ticks(), span.end.ticks());
    let mut at = |probe: i64| {
        stage.sample_shot(shot, Time::from_ticks(start + (end - start) * probe / PROBES), &mut frame);
        read(&frame).map(DVec3::from)
    };
    let first = at(0);
    (1..=PROBES).any(|probe| at(probe).iter().zip(first).any(|(now, first)| now.distance(first) > 1e-4))
}

struct CamExport<'a> {
    cam: Cam,
    name: &'a str,
    warnings: Vec<Warning>,
}

impl CamExport<'_> {
    fn warn(&mut self, code: &'static str, what: &str) {
        self.warnings.push(Warning::new(code, format!("shot {:?} {what}", self.name)));
    }

    fn fixed(&mut self, view: View, rig: Rig) {
        let old = self.cam.view();
        // The film's angles are rounded, so an unedited camera keeps the axes that it had.
        let is_turned =
            [Vec3::Y, Vec3::Z].iter().any(|&axis| (old.rotation * axis).distance(view.rotation * axis) > 1e-5);
        if is_turned || old.position != view.position {
            self.cam.set_view(view);
        }
        // The types that play as static keep their settings.
        let plays_as = match self.cam.rig() {
            Rig::Path { .. } | Rig::Unknown(_) => Rig::Static,
            other => other,
        };
        if std::mem::discriminant(&plays_as) != std::mem::discriminant(&rig) {
            self.cam.set_rig(rig);
        }
    }

    fn shoulder(&mut self, rig: inspect::ShoulderRig) {
        let settings = [rig.distance, rig.height, rig.look_height, rig.side];
        if settings.contains(&None) || settings[3] != Some(0.0) {
            self.warn("left-out", "has keyed settings or sits to one side, and the game's shoulder camera cannot");
        }
        let [distance, height, look_height, _] = settings.map(|setting| setting.unwrap_or(0.0) as f32);
        let (realign_speed, realign_delay) =
            ((rig.realign_speed / f64::from(Scooby::RATE)) as f32, rig.realign_delay as f32);
        self.cam.set_rig(Rig::Shoulder(ShoulderRig { distance, height, realign_speed, realign_delay }));
        self.cam.view_offset[1] = look_height;
    }

    /// `sampled` is the camera's offset from its actor, which a rail, a lock or lag may have bent.
    fn follow(&mut self, rig: inspect::FollowRig, sampled: DVec3) {
        self.boom(
            self.cam.view(),
            rig.offset.map_or(sampled, DVec3::from).as_vec3(),
            rig.lag * f64::from(Scooby::RATE),
        );
        for (axis, lock) in rig.lock.into_iter().enumerate() {
            self.cam.flags &= !Cam::LOCK_AXES[axis];
            if let Some(fixed) = lock {
                (self.cam.position[axis], self.cam.flags) = (fixed as f32, self.cam.flags | Cam::LOCK_AXES[axis]);
            }
        }
        if rig.offset_changes {
            self.warn("left-out", "has an offset that changes or turns with its actor, and a CAM keeps only the first");
        }
        if rig.looks_ahead && !matches!(self.cam.rig(), Rig::FollowWithOffset(_)) {
            self.warn("left-out", "looks ahead, which a CAM does only as `follow-with-offset`, by the stick");
        }
        if rig.has_rail {
            self.warn("left-out", "has a rail, which a CAM only names: edit its `markers`, and the two MRKR assets");
        }
    }

    /// Splits `offset` into a boom along the line of sight and a slide across it. `lag` is in frames.
    fn boom(&mut self, view: View, offset: Vec3, lag: f64) {
        let [forward, left, up] = [view.forward(), view.left(), view.up()].map(Vec3::from);
        let boom = forward * offset.dot(forward).min(-1e-3);
        let (old, looks_ahead) = match self.cam.rig() {
            Rig::Follow(old) => (old, false),
            Rig::FollowWithOffset(old) => (old, true),
            _ => (FollowRig::default(), false),
        };
        let smoothing = if self.cam.flags & Cam::SMOOTH_TARGET == 0 { 0.0 } else { 1.0 };
        let rig = FollowRig {
            rotation: libm::atan2f(boom.x, -boom.z).to_degrees(),
            distance: -boom.with_y(0.0).length(),
            height: boom.y,
            rubber_band: (1.0 / (1.0 + (lag - smoothing).max(1.0))) as f32,
            ..old
        };
        self.cam.set_rig(if looks_ahead { Rig::FollowWithOffset(rig) } else { Rig::Follow(rig) });
        self.cam.view_offset[1] = offset.dot(up);
        if !looks_ahead {
            self.cam.view_offset[0] = -offset.dot(left);
        }
        if left.y.abs() > 1e-3 || offset.dot(forward) >= 0.0 {
            self.warn("left-out", "is rolled or faces away from its actor, and the game's follow camera cannot be");
        }
    }

    fn transition(&mut self, ease: Option<Ease>, length: Time) {
        let Some(ease) = ease else {
            (self.cam.transition, self.cam.transition_time) = (Transition::NONE, 0.0);
            return;
        };
        self.cam.transition_time = length.seconds() as f32;
        let miss = |cubic: [f64; 3]| {
            (0..=32)
                .map(|step| f64::from(step) / 32.0)
                .map(|u| (ease.eval(u) - eval_cubic(cubic, u)).abs())
                .fold(0.0, f64::max)
        };
        let curves =
            (1..=9).map(Transition::new).filter_map(|transition| Some((transition, miss(transition.cubic()?))));
        let (nearest, by) = curves.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        let is_bfbb = miss(BFBB_CUBIC) < 1e-3;
        // BFBB has this curve whatever the CAM names, so one that is already named stays.
        if !is_bfbb || self.cam.transition == Transition::NONE {
            self.cam.transition = nearest;
        }
        if by > 1e-3 && !is_bfbb {
            let nearest = nearest.name().unwrap_or_default();
            self.warn(
                "nearest-curve",
                &format!("blends by a curve that neither game has; Scooby gets {nearest}, {:.0}% off", 100.0 * by),
            );
        }
    }
}
