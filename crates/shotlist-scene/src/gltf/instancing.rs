//! Nodes that draw their mesh many times, by `EXT_mesh_gpu_instancing`.

use super::container::Container;
use super::schema::{push, take_extension};
use gltf::json::Index;
use serde_json::{Map, Value};

/// The most instances in one model. Each becomes a node.
const MOST_INSTANCES: usize = 100_000;
const ATTRIBUTES: [(&str, &str, usize); 3] =
    [("TRANSLATION", "translation", 3), ("ROTATION", "rotation", 4), ("SCALE", "scale", 3)];

/// Moves each instanced mesh to a child node for every instance, and says whether there was any.
pub(super) fn unpack(container: &mut Container) -> Result<bool, String> {
    let mut room = MOST_INSTANCES;
    for index in 0..container.root.nodes.len() {
        let node = &mut container.json["nodes"][index];
        let Some(instancing) = take_extension(node, "EXT_mesh_gpu_instancing") else { continue };
        let instances = read(container, &instancing, room).map_err(|cause| format!("node {index}: {cause}"))?;
        room -= instances.len();
        let node = container.json["nodes"][index].as_object_mut().filter(|_| !instances.is_empty());
        let Some(node) = node else { continue };
        let drawn: Vec<_> = ["mesh", "skin", "weights"].iter().filter_map(|&key| node.remove_entry(key)).collect();
        for mut instance in instances {
            instance.extend(drawn.iter().cloned());
            let child = push(&mut container.json["nodes"], instance.into());
            push(&mut container.json["nodes"][index]["children"], child.into());
        }
    }
    Ok(room < MOST_INSTANCES)
}

/// Each instance's transform, as a node's keys.
fn read(container: &Container, instancing: &Value, room: usize) -> Result<Vec<Map<String, Value>>, String> {
    let mut instances = Vec::new();
    for (attribute, key, width) in ATTRIBUTES {
        let Some(accessor) = instancing["attributes"][attribute].as_u64() else { continue };
        let (numbers, found) = container.read_flat::<f32>(Index::new(accessor.try_into().unwrap_or(u32::MAX)))?;
        let count = numbers.len() / found;
        if count > room {
            return Err(format!("the model has more than the limit of {MOST_INSTANCES} instances"));
        }
        if found != width || !instances.is_empty() && count != instances.len() {
            return Err(format!("its instances' {attribute} does not have {width} numbers for each of them"));
        }
        instances.resize_with(count, Map::new);
        for (instance, value) in instances.iter_mut().zip(numbers.chunks(width)) {
            // A quantised rotation is not quite of unit length, and a node's must be.
            let length = if width == 4 { glam::Vec4::from_slice(value).length().max(f32::MIN_POSITIVE) } else { 1.0 };
            instance.insert(key.into(), value.iter().map(|number| number / length).collect());
        }
    }
    Ok(instances)
}
