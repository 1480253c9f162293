//! Writes small glTF files, for the tests and the benchmark.

use serde_json::{Value, json};
use std::path::Path;

/// Writes `model.gltf` with one mesh, and returns its path. Attributes are a name, a width and their numbers.
/// `rest` holds more top-level keys; accessors after the attributes' can be added by naming them in lower case.
pub fn write(folder: &Path, attributes: &[(&str, usize, &[f32])], indices: &[u16], rest: Value) -> String {
    let (mut bytes, mut views, mut accessors, mut names) = (Vec::new(), Vec::new(), Vec::new(), json!({}));
    let mut add = |data: Vec<u8>, mut accessor: Value| {
        accessor["bufferView"] = views.len().into();
        views.push(json!({ "buffer": 0, "byteOffset": bytes.len(), "byteLength": data.len() }));
        accessors.push(accessor);
        bytes.extend(data);
    };
    for (index, &(name, width, numbers)) in attributes.iter().enumerate() {
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1];
        let data = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
        add(data, json!({ "componentType": 5126, "count": numbers.len() / width, "type": kind }));
        if name == name.to_uppercase() {
            names[name] = index.into();
        }
    }
    let data = indices.iter().flat_map(|index| index.to_le_bytes()).collect();
    add(data, json!({ "componentType": 5123, "count": indices.len(), "type": "SCALAR" }));
    let mut file = json!({
        "asset": { "version": "2.0" },
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": names, "indices": attributes.len(), "material": 0 }] }],
        "buffers": [{ "uri": "model.bin", "byteLength": bytes.len() }],
        "bufferViews": views,
        "accessors": accessors,
    });
    for (key, value) in rest.as_object().into_iter().flatten() {
        file[key] = value.clone();
    }
    std::fs::write(folder.join("model.bin"), bytes).unwrap();
    std::fs::write(folder.join("model.gltf"), file.to_string()).unwrap();
    folder.join("model.gltf").display().to_string()
}
