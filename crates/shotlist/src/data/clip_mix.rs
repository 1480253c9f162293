//! Some of a model's clips playing at once, for the models that Shotlist itself measures.

use super::{ClipState, Model};
use glam::DQuat;
use shotlist_math::Pose;
use shotlist_math::rotation::slerp;
use shotlist_pose::{BodyPose, Clip, Rig, Transform};

/// Asking about one node does not allocate, once the clips have been read.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "the fields are named for what they hold")]
pub struct ClipMix<'a> {
    pub model: &'a dyn Model,
    pub rig: &'a Rig,
    pub playing: &'a [ClipState],
}

impl<'a> ClipMix<'a> {
    /// The clips that count, each with its time and the share that it takes from the mix so far, which starts as the
    /// rest pose.
    fn layers(self) -> impl Iterator<Item = (&'a Clip, f64, f64)> {
        let known = move || {
            self.playing.iter().filter(|state| state.weight > 0.0).filter_map(move |state| {
                Some((&**self.model.keys(state.index?)?.ok()?, state.time, state.weight.min(1.0)))
            })
        };
        let rest = (1.0 - known().map(|(_, _, weight)| weight).sum::<f64>()).max(0.0);
        known().scan(rest, |total, (clip, time, weight)| {
            *total += weight;
            Some((clip, time, weight / *total))
        })
    }

    /// A node's place in its parent.
    fn local(self, node: usize) -> Transform {
        let rest = self.rig.skeleton.rest[node];
        self.layers().fold(rest, |mixed, (clip, time, share)| {
            let own = clip.transform(node, time, rest);
            if share >= 1.0 {
                return own;
            }
            Transform {
                translation: mixed.translation.lerp(own.translation, share),
                rotation: DQuat::from_array(slerp(mixed.rotation.to_array(), own.rotation.to_array(), share)),
                scale: mixed.scale.lerp(own.scale, share),
            }
        })
    }

    /// The weight of one of a node's morph targets.
    fn morph(self, node: usize, target: usize, rest: f64) -> f64 {
        let mix = |mixed, (clip, time, share): (&Clip, _, _)| {
            mixed + (clip.morph(node, target, time).unwrap_or(rest) - mixed) * share
        };
        self.layers().fold(rest, mix)
    }

    /// See [`Model::bone_and_mirror`].
    pub fn bone(self, bone: usize) -> (Pose, bool) {
        if bone >= self.rig.skeleton.rest.len() {
            return (Pose::IDENTITY, false);
        }
        self.rig.skeleton.bone(bone, |node| self.local(node))
    }

    /// Every node and morph target, placed.
    pub fn pose(self) -> BodyPose {
        let mut pose = BodyPose::default();
        pose.locals.extend((0..self.rig.skeleton.rest.len()).map(|node| self.local(node)));
        for morphs in self.rig.morphs.chunk_by(|a, b| a.node == b.node) {
            pose.morphs
                .extend(morphs.iter().enumerate().map(|(target, morph)| self.morph(morph.node, target, morph.rest)));
        }
        pose.place(self.rig);
        pose
    }

    /// See [`Model::posed_bounds`].
    pub fn bounds(self) -> [[f64; 3]; 2] {
        self.rig.posed_bounds(&self.pose().placed, &[]).unwrap_or_default().map(Into::into)
    }
}
