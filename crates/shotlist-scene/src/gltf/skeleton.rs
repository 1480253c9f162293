//! The node tree, and the skins that bind vertices to it.

use super::container::Container;
use super::{each, lookup, unique_names};
use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};
use gltf::json::{self, Root};

/// The most ancestors that a node may have, which bounds the cost of asking for one bone.
const DEEPEST: usize = 1000;

/// A node's place in its parent.
#[derive(Clone, Copy)]
pub(super) struct Transform {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

impl Transform {
    pub fn matrix(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    pub fn parts(&self) -> ([f64; 3], [f64; 4], [f64; 3]) {
        (self.translation.into(), self.rotation.to_array(), self.scale.into())
    }

    fn read(node: &json::Node) -> Result<Self, String> {
        let vector = |vector: [f32; 3]| DVec3::from(vector.map(f64::from));
        let (scale, rotation, translation) = match node.matrix {
            Some(matrix) => affine(matrix).to_scale_rotation_translation(),
            None => (
                node.scale.map_or(DVec3::ONE, vector),
                node.rotation.map_or(DQuat::IDENTITY, |rotation| DQuat::from_array(rotation.0.map(f64::from))),
                node.translation.map_or(DVec3::ZERO, vector),
            ),
        };
        if !(scale.is_finite() && translation.is_finite()) {
            return Err("its transform is not finite".into());
        }
        Ok(Self { translation, rotation: unit(rotation.into()), scale })
    }
}

/// The rotation that a quaternion of any length stands for.
pub(super) fn unit(quaternion: DVec4) -> DQuat {
    quaternion.try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}

fn affine(columns: [f32; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(&columns.map(f64::from)))
}

pub(super) struct Node {
    pub parent: Option<usize>,
    pub rest: Transform,
}

pub(super) struct Skeleton {
    pub nodes: Vec<Node>,
    pub names: Vec<String>,
    pub parents_first: Vec<usize>,
}

impl Skeleton {
    pub fn read(root: &Root) -> Result<Self, String> {
        let mut nodes = each(&root.nodes, "node", |_, node| Ok(Node { parent: None, rest: Transform::read(node)? }))?;
        each(&root.nodes, "node", |index, node| {
            for &child in node.children.iter().flatten() {
                lookup(&root.nodes, child, "node")?;
                if nodes[child.value()].parent.replace(index).is_some() {
                    return Err(format!("its child, node {child}, already has a parent"));
                }
            }
            Ok(())
        })?;
        let mut level: Vec<usize> = (0..nodes.len()).filter(|&index| nodes[index].parent.is_none()).collect();
        let mut parents_first = Vec::with_capacity(nodes.len());
        for _ in 0..=DEEPEST {
            parents_first.extend(&level);
            let children = level.iter().flat_map(|&index| root.nodes[index].children.iter().flatten());
            level = children.map(|child| child.value()).collect();
        }
        if !level.is_empty() {
            return Err(format!("its nodes are nested more than the limit of {DEEPEST} deep"));
        }
        if parents_first.len() < nodes.len() {
            return Err("its nodes form a cycle: one is its own ancestor".into());
        }
        Ok(Self { nodes, names: unique_names(root.nodes.iter().map(|node| node.name.as_deref())), parents_first })
    }

    /// Passes each marked node's mark on to all its descendants.
    pub fn spread(&self, marks: &mut [bool]) {
        for &index in &self.parents_first {
            marks[index] |= self.nodes[index].parent.is_some_and(|parent| marks[parent]);
        }
    }
}

pub(super) struct Skin {
    /// Each joint's node, and the inverse of its pose when the mesh was bound.
    pub joints: Vec<(usize, DAffine3)>,
}

impl Skin {
    pub fn read(container: &Container, skin: &json::Skin) -> Result<Self, String> {
        let binds = match skin.inverse_bind_matrices {
            Some(accessor) => container.read(accessor)?.into_iter().map(affine).collect(),
            None => vec![DAffine3::IDENTITY; skin.joints.len()],
        };
        if binds.len() < skin.joints.len() {
            return Err(format!("it has {} joints but {} bind matrices", skin.joints.len(), binds.len()));
        }
        let joint = |(&node, bind)| lookup(&container.root.nodes, node, "node").map(|_| (node.value(), bind));
        Ok(Self { joints: skin.joints.iter().zip(binds).map(joint).collect::<Result<_, _>>()? })
    }
}
