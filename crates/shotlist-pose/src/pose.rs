//! A whole model at one instant, and the ways in which two such poses combine.

use crate::rig::Rig;
use crate::skeleton::Transform;
use glam::{DAffine3, DQuat};
use shotlist_math::rotation::slerp;

/// Every node and morph target of a model. It allocates only when it meets a rig larger than any before.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BodyPose {
    /// Each node's place in its parent.
    pub locals: Vec<Transform>,
    /// The weight of each of the rig's morph targets.
    pub morphs: Vec<f64>,
    /// Each node's place in the model, as of the last call of [`place`](Self::place).
    pub placed: Vec<DAffine3>,
    /// Whether each node is hidden.
    pub hidden: Vec<bool>,
}

impl BodyPose {
    /// Makes room for a rig.
    pub fn reserve(&mut self, rig: &Rig) {
        fn fit<T>(list: &mut Vec<T>, length: usize) {
            list.reserve(length.saturating_sub(list.len()));
        }
        let nodes = rig.skeleton.rest.len();
        fit(&mut self.locals, nodes);
        fit(&mut self.placed, nodes);
        fit(&mut self.hidden, nodes);
        fit(&mut self.morphs, rig.morphs.len());
    }

    /// Becomes a copy of another pose, in the room that it has.
    pub fn copy_from(&mut self, other: &Self) {
        let Self { locals, morphs, placed, hidden } = other;
        self.locals.clone_from(locals);
        self.morphs.clone_from(morphs);
        self.placed.clone_from(placed);
        self.hidden.clone_from(hidden);
    }

    /// Puts every node and morph at rest.
    pub fn rest(&mut self, rig: &Rig) {
        self.locals.clone_from(&rig.skeleton.rest);
        self.morphs.clear();
        self.morphs.extend(rig.morphs.iter().map(|morph| morph.rest));
    }

    /// Moves part of the way to another pose of the same rig.
    pub fn blend(&mut self, other: &Self, share: f64) {
        for (own, other) in self.locals.iter_mut().zip(&other.locals) {
            own.translation = own.translation.lerp(other.translation, share);
            own.rotation = DQuat::from_array(slerp(own.rotation.to_array(), other.rotation.to_array(), share));
            own.scale = own.scale.lerp(other.scale, share);
        }
        self.morphs.iter_mut().zip(&other.morphs).for_each(|(own, other)| *own += (other - *own) * share);
    }

    /// Works out each node's place in the model.
    pub fn place(&mut self, rig: &Rig) {
        self.placed.resize(self.locals.len(), DAffine3::IDENTITY);
        rig.skeleton.place(&self.locals, &mut self.placed);
    }
}
