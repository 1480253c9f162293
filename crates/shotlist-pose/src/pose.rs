//! A whole model at one instant, and the ways in which two such poses combine.

use crate::rig::Rig;
use crate::skeleton::Transform;
use crate::turn::mix;
use glam::{DAffine3, DQuat, DVec3};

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

    /// Moves part of the way to another pose of the same rig. With a mask, only that node and its descendants do.
    pub fn blend(&mut self, other: &Self, share: f64, rig: &Rig, mask: Option<usize>) {
        for &node in masked_nodes(rig, mask) {
            let (own, other) = (&mut self.locals[node], &other.locals[node]);
            own.translation += (other.translation - own.translation) * share;
            own.rotation = mix(own.rotation, other.rotation, share);
            own.scale += (other.scale - own.scale) * share;
        }
        for morph in masked_morphs(rig, mask) {
            self.morphs[morph] += (other.morphs[morph] - self.morphs[morph]) * share;
        }
    }

    /// Adds a share of the way in which one pose differs from another.
    pub fn add(&mut self, [from, to]: [&Self; 2], share: f64, rig: &Rig, mask: Option<usize>) {
        for &node in masked_nodes(rig, mask) {
            let (own, from, to) = (&mut self.locals[node], &from.locals[node], &to.locals[node]);
            own.translation += (to.translation - from.translation) * share;
            own.rotation *= mix(DQuat::IDENTITY, from.rotation.conjugate() * to.rotation, share);
            own.scale += (to.scale - from.scale) * share;
        }
        for morph in masked_morphs(rig, mask) {
            self.morphs[morph] += (to.morphs[morph] - from.morphs[morph]) * share;
        }
    }

    /// Moves the whole model, in its own axes. `placed` is left as it was.
    pub fn shift(&mut self, rig: &Rig, by: DVec3) {
        let roots = self.locals.iter_mut().zip(&rig.skeleton.parents).filter(|(_, parent)| parent.is_none());
        roots.for_each(|(root, _)| root.translation += by);
    }

    /// Works out each node's place in the model.
    pub fn place(&mut self, rig: &Rig) {
        self.placed.resize(self.locals.len(), DAffine3::IDENTITY);
        rig.skeleton.place(&rig.skeleton.parents_first, &self.locals, &mut self.placed);
    }
}

fn masked_nodes(rig: &Rig, mask: Option<usize>) -> &[usize] {
    mask.map_or(&rig.skeleton.parents_first, |mask| rig.skeleton.family(mask))
}

fn masked_morphs(rig: &Rig, mask: Option<usize>) -> impl Iterator<Item = usize> {
    (0..rig.morphs.len())
        .filter(move |&morph| mask.is_none_or(|mask| rig.skeleton.carries(mask, rig.morphs[morph].node)))
}
