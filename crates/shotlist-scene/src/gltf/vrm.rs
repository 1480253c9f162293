//! What a VRM file declares of its body. Version 0 keeps that under `VRM`, and version 1 under `VRMC_vrm`.

use super::container::Container;
use serde_json::Value;
use shotlist_pose::Rig;

pub(super) fn declare(container: &Container, rig: &mut Rig) {
    let (old, new) = (&container.json["extensions"]["VRM"], &container.json["extensions"]["VRMC_vrm"]);
    rig.faces_back = old.is_object();

    let old_bones = list(&old["humanoid"]["humanBones"]).filter_map(|bone| Some((bone["bone"].as_str()?, bone)));
    let new_bones =
        new["humanoid"]["humanBones"].as_object().into_iter().flatten().map(|(name, bone)| (name.as_str(), bone));
    let is_node = |&node: &usize| node < container.root.nodes.len();
    let bone = |(name, bone): (&str, &Value)| Some((name.to_owned(), index(&bone["node"]).filter(is_node)?));
    rig.declared_bones = old_bones.chain(new_bones).filter_map(bone).collect();

    // Version 0 binds an expression to a mesh, and version 1 to a node.
    let node_of = |bind: &Value| {
        container
            .root
            .nodes
            .iter()
            .position(|node| node.mesh.is_some_and(|mesh| Some(mesh.value()) == index(&bind["mesh"])))
    };
    let old_groups = list(&old["blendShapeMaster"]["blendShapeGroups"]).filter_map(|group| {
        let name = group["presetName"].as_str().filter(|&name| name != "unknown").or(group["name"].as_str())?;
        Some(list(&group["binds"]).map(move |bind| (name, node_of(bind), bind)))
    });
    let new_groups = ["preset", "custom"].into_iter().filter_map(|kind| new["expressions"][kind].as_object()).flatten();
    let new_binds = new_groups.flat_map(|(name, group)| {
        list(&group["morphTargetBinds"]).map(move |bind| (name.as_str(), index(&bind["node"]), bind))
    });
    rig.declared_morphs = old_groups
        .flatten()
        .chain(new_binds)
        .filter_map(|(name, node, bind)| Some((name.to_owned(), rig.morphs_of(node?).nth(index(&bind["index"])?)?)))
        .collect();
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn index(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}
