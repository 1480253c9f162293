//! A model as one actor shows it at one instant.

use super::{Gltf, Part};
use crate::{AssetError, Assets};
use shotlist::{Body, ClipState, Frame, Shape};
use shotlist_pose::BodyPose;
use std::borrow::Cow;
use std::sync::Arc;

/// A model, less the nodes that a body hides.
#[doc(hidden)]
#[derive(Clone)]
pub struct Figure {
    pub model: Arc<Gltf>,
    hidden: Vec<bool>,
}

impl Figure {
    /// It is `None` for a generated shape.
    pub fn of(body: &Body, assets: &Assets) -> Result<Option<Self>, AssetError> {
        let Shape::Model { file } = &body.shape else { return Ok(None) };
        let model = assets.gltf(file)?;
        let mut hidden = model.rig.matching(&body.hide);
        model.rig.skeleton.spread(&mut hidden);
        Ok(Some(Self { model, hidden }))
    }

    /// Whether the body hides a node. An actor's `nodes` may show it all the same.
    pub fn hides(&self, node: usize) -> bool {
        self.hidden[node]
    }

    /// Its pose in a frame, as the body of an actor.
    pub fn posture<'a>(&'a self, frame: &'a Frame, actor: usize) -> Posture<'a> {
        let clips = frame.clips_of(actor);
        match frame.body_pose(actor).filter(|pose| pose.locals.len() == self.hidden.len()) {
            Some(pose) => Posture { model: &self.model, hidden: &pose.hidden, pose: Some(Cow::Borrowed(pose)) },
            None if clips.is_empty() => Posture { model: &self.model, hidden: &self.hidden, pose: None },
            None => Posture::of_clips(&self.model, clips, &self.hidden),
        }
    }
}

/// A model's skeleton at one instant. Get one from [`Gltf::posture`].
pub struct Posture<'a> {
    model: &'a Gltf,
    /// It is `None` at rest, which costs nothing however large the model.
    pose: Option<Cow<'a, BodyPose>>,
    /// It is empty if nothing is hidden.
    hidden: &'a [bool],
}

impl<'a> Posture<'a> {
    pub(super) fn of_clips(model: &'a Gltf, clips: &[ClipState], hidden: &'a [bool]) -> Self {
        Self { model, pose: Some(Cow::Owned(model.mix(clips).pose())), hidden }
    }

    /// Overwrites `positions` and `normals` with a part's, morphed, skinned and posed. Panics if there is no such part.
    pub fn deform(&self, part: usize, positions: &mut Vec<[f32; 3]>, normals: &mut Vec<[f32; 3]>) {
        let part = &self.model.parts[part];
        match self.moving(part) {
            Some(pose) => part.deform(&self.model.rig, &self.model.skins, pose, positions, normals),
            None => {
                positions.clone_from(&part.positions);
                normals.clone_from(&part.normals);
            }
        }
    }

    fn moving(&self, part: &Part) -> Option<&BodyPose> {
        self.pose.as_deref().filter(|pose| part.is_moved(&self.model.rig, &self.model.skins, pose))
    }

    /// Whether a part is anywhere but at rest.
    #[doc(hidden)]
    pub fn moves(&self, part: &Part) -> bool {
        self.moving(part).is_some()
    }

    /// Whether a node, and so its parts, are drawn.
    #[doc(hidden)]
    pub fn shows(&self, node: usize) -> bool {
        self.hidden.get(node) != Some(&true)
    }

    /// A part's triangles, anticlockwise from the front even if a negative scale has mirrored it since its rest pose.
    #[doc(hidden)]
    pub fn triangles<'p>(&self, part: &'p Part) -> Cow<'p, [[u32; 3]]> {
        self.pose
            .as_ref()
            .map_or(Cow::Borrowed(&part.triangles), |pose| part.posed_triangles(&self.model.skins, &pose.placed))
    }

    /// Every node and morph target.
    #[doc(hidden)]
    pub fn pose(&self) -> Cow<'_, BodyPose> {
        self.pose.as_deref().map_or_else(
            || {
                let mut pose = BodyPose { placed: self.model.rig.skeleton.rest_placed.clone(), ..BodyPose::default() };
                pose.rest(&self.model.rig);
                Cow::Owned(pose)
            },
            Cow::Borrowed,
        )
    }
}
