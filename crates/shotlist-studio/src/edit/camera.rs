//! Keying the camera from the free view.

use super::kinds::as_angles;
use super::{Done, Rewrite};
use crate::address::Address;
use crate::report::instant::subject_of;
use crate::spelling;
use shotlist::inspect::{AimKind, CameraMount, PositionKind};
use shotlist::{Frame, Place, Pose, Time};
use shotlist_math::rotation;
use shotlist_text::quote;
use std::array::from_fn;

const METRES: f64 = 0.001;
const DEGREES: f64 = 0.01;

/// Where in the world its position keys must put a camera for it to stand at `pose`.
fn without_slide(mount: &CameraMount, pose: &Pose) -> [f64; 3] {
    pose.to_world(mount.slide.map(|metres| -metres))
}

fn position_key(mount: &CameraMount, world: [f64; 3]) -> [f64; 3] {
    let local = mount.axes.to_local(world);
    // No key can move it along an axis that is scaled to nothing.
    from_fn(|axis| if mount.scale[axis].abs() < 1e-9 { 0.0 } else { local[axis] / mount.scale[axis] })
}

fn aim_key(mount: &CameraMount, pose: &Pose) -> [f64; 3] {
    let aim = rotation::compose(pose.rotation, rotation::inverse(mount.turn));
    rotation::to_angles(rotation::compose(rotation::inverse(mount.axes.rotation), aim))
}

impl Rewrite<'_> {
    pub(super) fn key_camera(&mut self, time: Time, position: [f64; 3], angles: Option<[f64; 2]>) -> Done {
        let (stage, index) = (&self.version.stage, self.film.shot_at(time));
        let (blocking, own) = (self.film.blocking(index, None), self.shot(index)?.join("camera"));
        let mut frame = stage.frame();
        // Without the blend, which opens on the last shot's camera, and without the shake, which is added again.
        let [(opening, old_pose), (mount, pose)] = [self.film.shots()[index].start, time]
            .map(|time| (stage.camera_mount(index, time, &mut frame), stage.steady_camera(index, time, &mut frame).0));
        let facing = angles.map_or(pose.rotation, |[yaw, pitch]| rotation::from_angles([yaw, pitch, 0.0]));
        let wanted = Pose::new(position, facing);
        let mut replaced = Vec::new();

        let keyable =
            matches!(blocking.position, PositionKind::Fixed | PositionKind::Track | PositionKind::Relative { .. });
        let place = without_slide(&mount, &wanted);
        let unridden = from_fn(|axis| place[axis] - mount.ride[axis]);
        let (track, key) = match (self.track_for(blocking.position_place, &own).filter(|_| keyable), &blocking.position)
        {
            (Some(track), PositionKind::Relative { to }) => {
                stage.sample_shot(index, time, &mut frame);
                (track, to.map_or(unridden, |to| frame.actors[to].pose.to_local(unridden)))
            }
            (Some(track), _) => (track, position_key(&mount, unridden)),
            (None, _) => {
                replaced.extend((!keyable).then_some("position"));
                self.keep_solved_view(&own, &self.version.frame_at(time), angles.is_none())?;
                let start = position_key(&opening, without_slide(&opening, &old_pose));
                self.set(&own.join("position"), &spelling::numbers(&start, METRES))?;
                (own.join("position"), position_key(&mount, place))
            }
        };
        self.put_key(&track, time, &key, METRES)?;

        if angles.is_some() {
            let angles = aim_key(&mount, &wanted);
            let aim = blocking.aim_place.and_then(|place| self.version.target(place));
            match (&blocking.aim, aim.filter(|aim| aim.path.starts_with(&own.path) || self.is_film_wide_track(aim))) {
                (AimKind::Keys { .. }, Some(aim)) => self.put_key(&aim, time, &angles, DEGREES)?,
                (AimKind::Angles, Some(aim)) => self.key_angles(&aim, time, angles)?,
                (kind, _) => {
                    replaced.extend((!matches!(kind, AimKind::Default | AimKind::Fixed)).then_some("aim"));
                    let start = spelling::numbers(&aim_key(&opening, &old_pose), DEGREES);
                    self.set(&own.join("aim"), &quote::table(&[("value", start)]))?;
                    self.put_key(&own.join("aim"), time, &angles, DEGREES)?;
                }
            }
        }
        self.notes.extend(
            (!replaced.is_empty()).then(|| format!("keys now replace this shot's camera {}", replaced.join(" and "))),
        );
        let blend_end = self.film.shots()[index].start + self.film.shots()[index].blend;
        if time < blend_end {
            let left = spelling::number((blend_end - time).seconds(), 0.01);
            self.notes.push(format!(
                "this key is inside the shot's blend, which has {left} s to go, so the camera is not there yet"
            ));
        }
        Ok(())
    }

    /// Some rigs choose the aim and the lens too. When such a rig is replaced, this writes down what it had chosen.
    pub(super) fn keep_solved_view(&mut self, camera: &Address, frame: &Frame, with_aim: bool) -> Done {
        let (blocking, lens) = (self.film.blocking(frame.shot, None), camera.parent().join("lens"));
        let is_lens_written = ["fov", "hfov", "focal", "hold"]
            .iter()
            .any(|key| !self.film.written(frame.shot, &["lens", key]).is_empty());
        if matches!(blocking.position, PositionKind::Coverage { .. }) && !is_lens_written {
            self.set(&lens.join("focal"), &spelling::number(frame.lens.focal, 0.1))?;
        }
        let is_solved =
            !matches!(blocking.position, PositionKind::Fixed | PositionKind::Track | PositionKind::Relative { .. });
        if !(with_aim && is_solved && matches!(blocking.aim, AimKind::Default | AimKind::Generated)) {
            return Ok(());
        }
        let aim =
            subject_of(&blocking).map_or_else(|| as_angles(frame.camera.rotation), |actor| self.look_at(frame, actor));
        self.set(&camera.join("aim"), &aim)
    }

    /// The shot's own constant or keys, or keys that span the film. A set-up is shared, so it is left alone.
    fn track_for(&self, place: Option<Place>, own: &Address) -> Option<Address> {
        let track = self.version.target(place?)?;
        let is_own = track.parent() == *own && !self.has(&track.join("signal"));
        (is_own || self.is_film_wide_track(&track)).then_some(track)
    }

    fn is_film_wide_track(&self, track: &Address) -> bool {
        let keyed = |track: &Address| self.has(&track.join("keys"));
        track.path.first() == Some(&"camera".into()) && (keyed(track) || keyed(&track.join("yaw")))
    }

    fn key_angles(&mut self, aim: &Address, time: Time, angles: [f64; 3]) -> Done {
        for (name, angle) in ["yaw", "pitch", "roll"].into_iter().zip(angles) {
            let target = aim.join(name);
            let written = self.version.tracks().iter().find(|track| {
                self.version
                    .node(&target)
                    .is_some_and(|node| track.place.file() == target.file && track.place.bytes() == node.span())
            });
            let keyed = written.map(|track| crate::report::curve::Curve::new(track).eval(time)[0]);
            let was = keyed.or_else(|| Some(spelling::measure(self.version.node(&target)?)?.0)).unwrap_or(0.0);
            // Angles are taken as written, so take the turn that is nearest to the old one.
            let angle = angle + 360.0 * ((was - angle) / 360.0).round();
            if keyed.is_none() && (angle - was).abs() < DEGREES {
                continue;
            }
            if !self.has(&target) || self.has(&target.join("signal")) {
                self.set(&target, "0")?;
            }
            self.put_key(&target, time, &[angle], DEGREES)?;
        }
        Ok(())
    }
}
