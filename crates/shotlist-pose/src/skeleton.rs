//! A model's tree of nodes.

use glam::{DAffine3, DQuat, DVec3, DVec4};
use shotlist_math::{Pose, rotation};
use std::ops::Range;

/// The most ancestors that a node may have, which bounds the cost of asking for one bone.
const DEEPEST: usize = 1000;

/// A node's place in its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the fields are glTF's")]
pub struct Transform {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

impl Transform {
    /// The same as a matrix.
    #[inline]
    pub fn matrix(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// Its translation, rotation and scale as arrays.
    pub fn parts(&self) -> ([f64; 3], [f64; 4], [f64; 3]) {
        (self.translation.into(), self.rotation.to_array(), self.scale.into())
    }
}

/// The rotation that a quaternion of any length stands for.
#[inline]
pub fn unit(quaternion: DVec4) -> DQuat {
    quaternion.try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}

/// Named nodes, each with a parent and a place at rest. The lists are indexed by node.
#[derive(Debug, Default)]
pub struct Skeleton {
    /// No two are the same.
    pub names: Vec<String>,
    /// It is `None` for a root.
    pub parents: Vec<Option<usize>>,
    /// Each node's place in its parent, at rest.
    pub rest: Vec<Transform>,
    /// Each node's place in the model, at rest.
    pub rest_placed: Vec<DAffine3>,
    /// Every node, each followed by all its descendants.
    pub parents_first: Vec<usize>,
    /// Where each node and its descendants are in `parents_first`.
    families: Vec<Range<usize>>,
}

impl Skeleton {
    /// Fails if the nodes form a cycle or nest too deep. Panics if a parent is no node.
    pub fn new(names: Vec<String>, parents: Vec<Option<usize>>, rest: Vec<Transform>) -> Result<Self, String> {
        let mut skeleton =
            Self { names, rest_placed: vec![DAffine3::IDENTITY; rest.len()], parents, rest, ..Self::default() };
        let children = skeleton.children();
        let mut open: Vec<_> =
            (0..children.len()).rev().filter(|&node| skeleton.parents[node].is_none()).map(|root| (root, 0)).collect();
        while let Some((node, depth)) = open.pop() {
            if depth > DEEPEST {
                return Err(format!("its nodes are nested more than the limit of {DEEPEST} deep"));
            }
            skeleton.parents_first.push(node);
            open.extend(children[node].iter().rev().map(|&child| (child, depth + 1)));
        }
        skeleton.families = vec![0..0; children.len()];
        for (at, &node) in skeleton.parents_first.iter().enumerate().rev() {
            skeleton.families[node] = at..children[node].last().map_or(at + 1, |&last| skeleton.families[last].end);
        }
        if skeleton.parents_first.len() < children.len() {
            return Err("its nodes form a cycle: one is its own ancestor".into());
        }
        let mut placed = std::mem::take(&mut skeleton.rest_placed);
        skeleton.place(&skeleton.parents_first, &skeleton.rest, &mut placed);
        Ok(Self { rest_placed: placed, ..skeleton })
    }

    /// Each node's children.
    pub fn children(&self) -> Vec<Vec<usize>> {
        let mut children = vec![Vec::new(); self.parents.len()];
        for (node, parent) in self.parents.iter().enumerate() {
            parent.iter().for_each(|&parent| children[parent].push(node));
        }
        children
    }

    /// A node, and then its ancestors up to its root.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.parents[node])
    }

    /// A node and all its descendants, each after its parent.
    #[inline]
    pub fn family(&self, node: usize) -> &[usize] {
        &self.parents_first[self.families[node].clone()]
    }

    /// Whether a node is another, or one of its descendants.
    #[inline]
    pub fn carries(&self, ancestor: usize, node: usize) -> bool {
        self.families[ancestor].contains(&self.families[node].start)
    }

    /// The nearest node that carries all of some others.
    pub fn junction(&self, nodes: &[usize]) -> Option<usize> {
        self.lineage(*nodes.first()?).find(|&ancestor| nodes.iter().all(|&node| self.carries(ancestor, node)))
    }

    /// Works out where some nodes are in the model from their places in their parents, which must come first.
    pub fn place(&self, nodes: &[usize], locals: &[Transform], placed: &mut [DAffine3]) {
        for &node in nodes {
            let local = locals[node].matrix();
            placed[node] = self.parents[node].map_or(local, |parent| placed[parent] * local);
        }
    }

    /// Passes each marked node's mark on to all its descendants.
    pub fn spread(&self, marks: &mut [bool]) {
        for &node in &self.parents_first {
            marks[node] |= self.parents[node].is_some_and(|parent| marks[parent]);
        }
    }

    /// One node's pose in the model, and whether negative scales have mirrored it along its own X. `local` gives a
    /// node's place in its parent.
    pub fn bone(&self, bone: usize, local: impl Fn(usize) -> Transform) -> (Pose, bool) {
        let (mut position, mut rotation, mut mirrored) = (DVec3::ZERO, DQuat::IDENTITY, false);
        for local in self.lineage(bone).map(local) {
            position = local.translation + local.rotation * (local.scale * position);
            (rotation, mirrored) = flip(local.scale, rotation, mirrored);
            rotation = local.rotation * rotation;
        }
        if !position.is_finite() {
            position = DVec3::ZERO;
        }
        (Pose::new(position.to_array(), rotation.normalize().to_array()), mirrored)
    }
}

/// Applies the signs of a parent's scale to axes that are a rotation, and then perhaps a mirror along their own X. It
/// gives the result in the same form.
fn flip(scale: DVec3, mut rotation: DQuat, mut mirrored: bool) -> (DQuat, bool) {
    // Any signs are a half turn or none, and then a mirror along X if an odd number of them is negative.
    let [x, y, z] = scale.to_array().map(|factor| factor < 0.0);
    if x ^ y ^ z {
        (rotation, mirrored) = (DQuat::from_array(rotation::mirror(rotation.to_array())), !mirrored);
    }
    let half_turn = match (y, z) {
        (false, false) => return (rotation, mirrored),
        (true, true) => DVec3::X,
        (false, true) => DVec3::Y,
        (true, false) => DVec3::Z,
    };
    (DQuat::from_vec4(half_turn.extend(0.0)) * rotation, mirrored)
}
