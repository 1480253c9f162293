//! Primitives that Draco has compressed.

use super::container::Container;
use super::schema::{push, take_extension};
use draco_core::{DataType, DecoderBuffer, Mesh, MeshDecoder, PointAttribute, PointIndex};
use gltf::json::Index;
use serde_json::{Value, json};

const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

/// Gives each compressed primitive plain accessors, and says whether there was any.
pub(super) fn unpack(container: &mut Container) -> Result<bool, String> {
    let mut found = false;
    for mesh in 0..container.root.meshes.len() {
        for index in 0..container.root.meshes[mesh].primitives.len() {
            let mut primitive = container.json["meshes"][mesh]["primitives"][index].take();
            if let Some(packed) = take_extension(&mut primitive, "KHR_draco_mesh_compression") {
                unpack_primitive(container, &mut primitive, &packed)
                    .map_err(|cause| format!("mesh {mesh}: primitive {index}: {cause}"))?;
                found = true;
            }
            container.json["meshes"][mesh]["primitives"][index] = primitive;
        }
    }
    Ok(found)
}

fn unpack_primitive(container: &mut Container, primitive: &mut Value, packed: &Value) -> Result<(), String> {
    let view = packed["bufferView"].as_u64().and_then(|view| view.try_into().ok());
    let (bytes, _) = container.view(Index::new(view.ok_or("its Draco compression has no buffer view")?))?;
    let mut mesh = Mesh::new();
    let decoded = MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes), &mut mesh);
    decoded.map_err(|error| format!("its Draco data is damaged: {error}"))?;

    let corners = mesh.faces().as_flattened();
    let accessor = json!({ "componentType": UNSIGNED_INT, "type": "SCALAR", "count": corners.len() });
    let bytes = corners.iter().flat_map(|corner| corner.0.to_le_bytes()).collect();
    primitive["indices"] = add_accessor(container, accessor, bytes, None)?;
    // Strips come out as triangles too.
    primitive["mode"] = 4.into();

    for (name, id) in packed["attributes"].as_object().into_iter().flatten() {
        let missing = || format!("its Draco data has no {name}");
        let attribute = id.as_u64().and_then(|id| mesh.attribute_by_unique_id(id as u32)).ok_or_else(missing)?;
        let original = primitive["attributes"][name].as_u64().map(|at| &container.json["accessors"][at as usize]);
        let Some(mut accessor) = original.filter(|accessor| accessor.is_object()).cloned() else { continue };
        let (component, size) = component_type(attribute.data_type()).ok_or_else(missing)?;
        (accessor["componentType"], accessor["count"]) = (component.into(), mesh.num_points().into());
        accessor["normalized"] = (component != FLOAT && accessor["normalized"] == true).into();
        let size = size * usize::from(attribute.num_components());
        let bytes = values(attribute, mesh.num_points(), size).ok_or_else(missing)?;
        primitive["attributes"][name] = add_accessor(container, accessor, bytes, Some(size.next_multiple_of(4)))?;
    }
    Ok(())
}

/// glTF's number for a kind of component, and its size.
fn component_type(kind: DataType) -> Option<(u32, usize)> {
    Some(match kind {
        DataType::Int8 => (5120, 1),
        DataType::Uint8 => (5121, 1),
        DataType::Int16 => (5122, 2),
        DataType::Uint16 => (5123, 2),
        DataType::Uint32 | DataType::Int32 => (UNSIGNED_INT, 4),
        DataType::Float32 => (FLOAT, 4),
        _ => return None,
    })
}

/// Each vertex's value, padded to four bytes as glTF asks. Draco keeps a value only once if vertices share it.
fn values(attribute: &PointAttribute, vertices: usize, size: usize) -> Option<Vec<u8>> {
    let (stored, stride) = (attribute.buffer().data(), usize::try_from(attribute.byte_stride()).ok()?);
    let mut bytes = Vec::new();
    for vertex in 0..vertices {
        let start = (attribute.mapped_index(PointIndex(vertex as u32)).0 as usize).checked_mul(stride)?;
        bytes.extend(stored.get(start..)?.get(..size)?);
        bytes.resize(bytes.len().next_multiple_of(4), 0);
    }
    Some(bytes)
}

/// Adds an accessor over new bytes, and gives its index. Vertices have a `stride`, and indices have none.
fn add_accessor(
    container: &mut Container,
    mut accessor: Value,
    bytes: Vec<u8>,
    stride: Option<usize>,
) -> Result<Value, String> {
    container.spend(bytes.len() as u64 / 16)?;
    let mut view = container.add_buffer(bytes);
    view["target"] = if stride.is_some() { VERTICES } else { INDICES }.into();
    if let Some(stride) = stride {
        view["byteStride"] = stride.into();
    }
    (accessor["bufferView"], accessor["byteOffset"]) =
        (push(&mut container.json["bufferViews"], view).into(), 0.into());
    Ok(push(&mut container.json["accessors"], accessor).into())
}
