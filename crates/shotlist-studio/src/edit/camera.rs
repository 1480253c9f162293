//! Keying the camera from the free view.

use super::{Desk, Done};
use crate::script::{Target, spelling};
use shotlist::inspect::{AimKind, PositionKind};
use shotlist::{Frame, Place, Pose, Time};
use shotlist_math::rotation;

const METRES: f64 = 0.001;
const DEGREES: f64 = 0.01;

/// A pose in an actor's axes, or as it is.
fn seen_from(frame: &Frame, actor: Option<usize>, pose: Pose) -> Pose {
    actor.map_or(pose, |actor| {
        let axes = frame.actors[actor].pose;
        Pose::new(axes.to_local(pose.position), rotation::compose(rotation::inverse(axes.rotation), pose.rotation))
    })
}

impl Desk<'_> {
    pub(super) fn key_camera(&mut self, time: Time, position: [f64; 3], angles: Option<[f64; 2]>) -> Done {
        let (stage, index) = (&self.version.stage, self.film.shot_at(time));
        let (blocking, own) = (self.film.blocking(index, None), self.shot(index)?.join("camera"));
        let [opening, now] = [self.film.shots()[index].start, time].map(|time| {
            let mut frame = stage.frame();
            stage.sample_shot(index, time, &mut frame);
            frame
        });
        let parent = blocking.parent.flatten();
        // Without the blend, which opens on the last shot's camera, and without the shake, which is added again.
        let (old_pose, _) = stage.steady_camera(index, self.film.shots()[index].start, &mut stage.frame());
        let old_pose = seen_from(&opening, parent, old_pose);
        let [yaw, pitch] = angles.unwrap_or_default();
        let wanted = Pose::new(position, rotation::from_angles([yaw, pitch, 0.0]));
        let mut replaced = Vec::new();

        let keyable =
            matches!(blocking.position, PositionKind::Fixed | PositionKind::Track | PositionKind::Relative { .. });
        let (track, axes) =
            match (self.track_for(blocking.position_place, &own).filter(|_| keyable), &blocking.position) {
                (Some(track), PositionKind::Relative { to }) => (track, *to),
                (Some(track), _) => (track, parent),
                (None, _) => {
                    replaced.extend((!keyable).then_some("position"));
                    self.set(&own.join("position"), &spelling::numbers(&old_pose.position, METRES))?;
                    (own.join("position"), parent)
                }
            };
        self.put_key(&track, time, &seen_from(&now, axes, wanted).position, METRES)?;

        if angles.is_some() {
            let angles = rotation::to_angles(seen_from(&now, parent, wanted).rotation);
            let aim = blocking.aim_place.and_then(|place| self.version.target(place));
            match (&blocking.aim, aim.filter(|aim| aim.path.starts_with(&own.path) || self.is_film_wide_track(aim))) {
                (AimKind::Keys { .. }, Some(aim)) => self.put_key(&aim, time, &angles, DEGREES)?,
                (AimKind::Angles, Some(aim)) => self.key_angles(&aim, time, angles)?,
                (kind, _) => {
                    replaced.extend((!matches!(kind, AimKind::Default | AimKind::Fixed)).then_some("aim"));
                    let start = rotation::to_angles(old_pose.rotation);
                    self.set(&own.join("aim"), &spelling::table(&[("value", spelling::numbers(&start, DEGREES))]))?;
                    self.put_key(&own.join("aim"), time, &angles, DEGREES)?;
                }
            }
        }
        let is_offset = blocking.has_attitude || blocking.has_view_offset || (blocking.rides && keyable);
        self.note = if replaced.is_empty() {
            is_offset.then(|| "the camera's `attitude`, `view_offset` or `ride` is added to this key".to_owned())
        } else {
            Some(format!("keys now replace this shot's camera {}", replaced.join(" and ")))
        };
        Ok(())
    }

    /// The shot's own constant or keys, or keys that span the film. A set-up is shared, so it is left alone.
    fn track_for(&self, place: Option<Place>, own: &Target) -> Option<Target> {
        let track = self.version.target(place?)?;
        let is_own = track.parent() == *own && !self.has(&track.join("signal"));
        (is_own || self.is_film_wide_track(&track)).then_some(track)
    }

    fn is_film_wide_track(&self, track: &Target) -> bool {
        let keyed = |track: &Target| self.has(&track.join("keys"));
        track.path.first() == Some(&"camera".into()) && (keyed(track) || keyed(&track.join("yaw")))
    }

    fn key_angles(&mut self, aim: &Target, time: Time, angles: [f64; 3]) -> Done {
        for (name, angle) in ["yaw", "pitch", "roll"].into_iter().zip(angles) {
            let target = aim.join(name);
            let written = self.version.tracks().iter().find(|track| {
                self.version
                    .node(&target)
                    .is_some_and(|node| track.place.file() == target.file && track.place.bytes() == node.span)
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
