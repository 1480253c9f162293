//! The node tree, its morph targets, and the skins that bind vertices to it.

use super::container::Container;
use super::{each, lookup, unique_names};
use glam::{DAffine3, DMat4, DQuat, DVec3};
use gltf::json::{self, Root};
use shotlist_pose::{Morph, Skeleton, Transform, unit};

fn read_transform(node: &json::Node) -> Result<Transform, String> {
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
    Ok(Transform { translation, rotation: unit(rotation.into()), scale })
}

fn affine(columns: [f32; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(&columns.map(f64::from)))
}

pub(super) fn read_skeleton(root: &Root) -> Result<Skeleton, String> {
    let rest = each(&root.nodes, "node", |_, node| read_transform(node))?;
    let mut parents = vec![None; rest.len()];
    each(&root.nodes, "node", |index, node| {
        for &child in node.children.iter().flatten() {
            lookup(&root.nodes, child, "node")?;
            if parents[child.value()].replace(index).is_some() {
                return Err(format!("its child, node {child}, already has a parent"));
            }
        }
        Ok(())
    })?;
    Skeleton::new(unique_names(root.nodes.iter().map(|node| node.name.as_deref())), parents, rest)
}

/// Every node's morph targets. glTF has no place for their names, but exporters agree on `targetNames`.
/// A target with no name goes by its index.
pub(super) fn read_morphs(container: &Container) -> Result<Vec<Morph>, String> {
    let mut morphs = Vec::new();
    for (index, node) in container.root.nodes.iter().enumerate() {
        let Some((at, mesh)) = node.mesh.and_then(|at| Some((at.value(), container.root.meshes.get(at.value())?)))
        else {
            continue;
        };
        let targets =
            mesh.primitives.iter().map(|primitive| primitive.targets.as_ref().map_or(0, Vec::len)).max().unwrap_or(0);
        container.spend(20 * targets as u64 + mesh.primitives.len() as u64)?;
        let (written, weights) = (&container.json["meshes"][at], node.weights.as_ref().or(mesh.weights.as_ref()));
        morphs.extend((0..targets).map(|target| {
            let name = [written, &written["primitives"][0]]
                .into_iter()
                .find_map(|owner| owner["extras"]["targetNames"][target].as_str());
            let rest = weights.and_then(|weights| weights.get(target)).copied().unwrap_or(0.0);
            Morph { name: name.map_or_else(|| target.to_string(), str::to_owned), node: index, rest: rest.into() }
        }));
    }
    Ok(morphs)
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
