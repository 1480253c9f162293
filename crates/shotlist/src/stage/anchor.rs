//! A film is worked out in its own axes. This takes what it shows into the world's, and what a game reports back.

use super::Stage;
use crate::data::{Frame, LightKind, Sightline, View};
use crate::film::place::{is_usable, pose_of};
use shotlist_math::{Pose, rotation};
use shotlist_text::InputError;

/// A pose of the world, in an anchor's axes.
pub(super) fn within(anchor: &Pose, pose: Pose) -> Pose {
    Pose::new(anchor.to_local(pose.position), rotation::compose(rotation::inverse(anchor.rotation), pose.rotation))
}

/// Carries a frame's camera and lights, and the actors that have just been written to it.
pub(super) fn carry_frame(anchor: &Pose, written: impl Iterator<Item = usize>, frame: &mut Frame) {
    frame.camera = anchor.carry(&frame.camera);
    written.for_each(|actor| frame.actors[actor].pose = anchor.carry(&frame.actors[actor].pose));
    for light in &mut frame.lights {
        match &mut light.kind {
            LightKind::Sun { towards, .. } => *towards = rotation::rotate(anchor.rotation, *towards),
            LightKind::Point { position } => *position = anchor.to_world(*position),
        }
        light.cone.iter_mut().for_each(|cone| cone.direction = rotation::rotate(anchor.rotation, cone.direction));
    }
}

impl Stage {
    /// The same stage with its origin at a point of the world, turned some degrees about Y. It costs nothing, so a scene
    /// can be prepared once and played wherever it is triggered.
    ///
    /// A film with `world` actors or a place depends on where it is. Prepare that with [`Options::anchor`](crate::Options::anchor).
    pub fn anchored(&self, [x, y, z]: [f64; 3], yaw: f64) -> Result<Self, InputError> {
        let anchor = Some([x, y, z, yaw])
            .filter(is_usable)
            .ok_or_else(|| InputError::new("the anchor is not finite, or is too far out".to_owned()))?;
        let is_tied = !self.prepared.landmarks.is_empty() || self.film.options().place.is_some();
        if is_tied && self.film.plan.anchor != Some(anchor) {
            return Err(InputError::new(
                "this film takes things from its world, so it must be prepared with its anchor".to_owned(),
            ));
        }
        Ok(Self { film: self.film.noting_anchor(Some(anchor)), anchor: Some(pose_of(anchor)), ..self.clone() })
    }

    /// The same stage in the film's own axes, for tools that compare what it shows with what is written.
    #[doc(hidden)]
    pub fn unanchored(&self) -> Self {
        Self { anchor: None, ..self.clone() }
    }

    /// The same, at another stage's anchor.
    pub(crate) fn anchored_like(self, other: &Self) -> Self {
        Self { film: self.film.noting_anchor(other.film.options().anchor), anchor: other.anchor, ..self }
    }

    #[inline]
    pub(crate) fn to_world(&self, pose: Pose) -> Pose {
        self.anchor.map_or(pose, |anchor| anchor.carry(&pose))
    }

    pub(crate) fn to_film(&self, pose: Pose) -> Pose {
        self.anchor.map_or(pose, |anchor| within(&anchor, pose))
    }

    pub(crate) fn view_in_film(&self, view: View) -> View {
        View::new(self.to_film(view.camera), view.lens)
    }

    pub(crate) fn ray_in_world(&self, ray: Sightline) -> Sightline {
        self.anchor.map_or(ray, |anchor| Sightline {
            from: anchor.to_world(ray.from),
            to: anchor.to_world(ray.to),
            ..ray
        })
    }
}
