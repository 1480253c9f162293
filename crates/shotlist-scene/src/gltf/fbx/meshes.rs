//! FBX and OBJ meshes, with their skins and blend shapes.

use super::{Output, index_of, vector};
use serde_json::{Value, json};
use std::collections::HashMap;
use ufbx::{BlendChannel, Matrix, Mesh, Node, SkinDeformer};

/// How many joints may move one vertex, in sets of four.
const MOST_SETS: usize = 2;

/// A mesh's blend shapes, in the order of its morph targets.
pub(super) fn blend_channels(mesh: &Mesh) -> impl Iterator<Item = &BlendChannel> {
    mesh.blend_deformers.iter().flat_map(|deformer| &deformer.channels)
}

/// Gives the glTF node with this index the mesh and skin of an FBX node.
pub(super) fn add(node: &Node, index: usize, out: &mut Output) {
    let Some(mesh) = node.mesh.as_deref().filter(|mesh| mesh.num_triangles > 0 && node.visible) else { return };
    let skin: Option<&SkinDeformer> = mesh
        .skin_deformers
        .iter()
        .next()
        .map(AsRef::as_ref)
        .filter(|skin: &&SkinDeformer| (1..usize::from(u16::MAX)).contains(&skin.clusters.len()));
    let mut primitives = Vec::new();
    for part in mesh.material_parts.iter().filter(|part| part.num_triangles > 0) {
        let mut primitive = primitive(mesh, part, skin, out);
        let material = node.materials.get(part.index as usize);
        material.into_iter().for_each(|material| primitive["material"] = material.element.typed_id.into());
        primitives.push(primitive);
    }
    let mut entry = json!({ "name": &*mesh.element.name, "primitives": primitives });
    if blend_channels(mesh).next().is_some() {
        // Maya puts the deformer's name and a dot before a shape's.
        entry["extras"]["targetNames"] = blend_channels(mesh)
            .map(|channel| {
                channel
                    .element
                    .name
                    .rsplit_once('.')
                    .filter(|(_, last)| last.len() > 3)
                    .map_or(&*channel.element.name, |name| name.1)
            })
            .collect();
        entry["weights"] = blend_channels(mesh).map(|channel| channel.weight).collect();
    }
    out.json["nodes"][index]["mesh"] = out.add("meshes", entry).into();
    if let Some(skin) = skin {
        out.json["nodes"][index]["skin"] = add_skin(skin, node, index, out).into();
    }
}

/// The mesh's own node is a last joint, for the vertices that no bone moves.
fn add_skin(skin: &SkinDeformer, node: &Node, index: usize, out: &mut Output) -> usize {
    let bones = skin
        .clusters
        .iter()
        .map(|cluster| (cluster.bone_node.as_deref().and_then(index_of).unwrap_or(index), cluster.geometry_to_bone));
    let has_loose = skin.vertices.iter().any(|vertex| vertex.num_weights == 0);
    let (joints, binds): (Vec<usize>, Vec<Matrix>) =
        bones.chain(has_loose.then_some((index, node.geometry_to_node))).unzip();
    let columns = |m: &Matrix| {
        [m.m00, m.m10, m.m20, 0.0, m.m01, m.m11, m.m21, 0.0, m.m02, m.m12, m.m22, 0.0, m.m03, m.m13, m.m23, 1.0]
            .map(|entry| entry as f32)
    };
    let binds = out.floats(&binds.iter().map(columns).collect::<Vec<_>>(), None);
    out.add("skins", json!({ "joints": joints, "inverseBindMatrices": binds }))
}

fn primitive(mesh: &Mesh, part: &ufbx::MeshPart, skin: Option<&SkinDeformer>, out: &mut Output) -> Value {
    // Painted colours are often masks for a game's shaders, so they count only where there is nothing else.
    let is_painted = mesh.vertex_color.exists && mesh.materials.is_empty();
    let normal = |corner: usize| vector(mesh.vertex_normal[corner]);
    let uv = |corner: usize| [mesh.vertex_uv[corner].x as f32, 1.0 - mesh.vertex_uv[corner].y as f32];
    let color = |corner: usize| {
        [mesh.vertex_color[corner].x, mesh.vertex_color[corner].y, mesh.vertex_color[corner].z]
            .map(|channel| channel.clamp(0.0, 1.0) as f32)
    };

    // Corners that agree in everything share a vertex, for which the first of them stands.
    let (mut corners, mut indices, mut known, mut triangles) = (Vec::new(), Vec::new(), HashMap::new(), Vec::new());
    for &face in &part.face_indices {
        ufbx::triangulate_face_vec(&mut triangles, mesh, mesh.faces[face as usize]);
        for corner in triangles.iter().map(|&corner| corner as usize) {
            let [normal, color] =
                [mesh.vertex_normal.exists.then(|| normal(corner)), is_painted.then(|| color(corner))]
                    .map(|three| three.map(|three| three.map(f32::to_bits)));
            let key = (
                mesh.vertex_indices[corner],
                normal,
                color,
                mesh.vertex_uv.exists.then(|| uv(corner).map(f32::to_bits)),
            );
            indices.push(*known.entry(key).or_insert_with(|| {
                corners.push(corner);
                corners.len() as u32 - 1
            }));
        }
    }

    let vertex = |corner: usize| mesh.vertex_indices[corner] as usize;
    let mut attributes = json!({ "POSITION": attribute(&corners, |corner| vector(mesh.vertex_position[corner]), out) });
    if mesh.vertex_normal.exists {
        attributes["NORMAL"] = attribute(&corners, normal, out);
    }
    if mesh.vertex_uv.exists {
        attributes["TEXCOORD_0"] = attribute(&corners, uv, out);
    }
    if is_painted {
        attributes["COLOR_0"] = attribute(&corners, color, out);
    }
    if let Some(skin) = skin {
        for set in 0..skin.max_weights_per_vertex.div_ceil(4).clamp(1, MOST_SETS) {
            let four = |corner, slot: usize| influence(skin, vertex(corner), 4 * set + slot);
            let joints =
                corners.iter().flat_map(|&corner| (0..4).flat_map(move |slot| four(corner, slot).0.to_le_bytes()));
            let view = out.view(joints, Output::VERTICES);
            let accessor = json!({ "bufferView": view, "componentType": 5123, "count": corners.len(), "type": "VEC4" });
            attributes[format!("JOINTS_{set}")] = out.add("accessors", accessor).into();
            attributes[format!("WEIGHTS_{set}")] =
                attribute(&corners, |corner| [0, 1, 2, 3].map(|slot| four(corner, slot).1), out);
        }
    }
    let view = out.view(indices.iter().flat_map(|index| index.to_le_bytes()), Output::INDICES);
    let indices = out.add(
        "accessors",
        json!({ "bufferView": view, "componentType": 5125, "count": indices.len(), "type": "SCALAR" }),
    );
    let mut primitive = json!({ "attributes": attributes, "indices": indices });
    for channel in blend_channels(mesh) {
        let offset = |corner| {
            channel
                .target_shape
                .as_ref()
                .map_or([0.0; 3], |shape| vector(ufbx::get_blend_shape_vertex_offset(shape, vertex(corner))))
        };
        super::push(&mut primitive["targets"], json!({ "POSITION": attribute(&corners, offset, out) }));
    }
    primitive
}

fn attribute<const N: usize>(corners: &[usize], value: impl Fn(usize) -> [f32; N], out: &mut Output) -> Value {
    out.floats(&corners.iter().map(|&corner| value(corner)).collect::<Vec<_>>(), Output::VERTICES).into()
}

/// One of a vertex's joints, counted from the strongest, and its share of the weight.
fn influence(skin: &SkinDeformer, vertex: usize, rank: usize) -> (u16, f32) {
    let own = skin.vertices.get(vertex).map_or(&[][..], |own| {
        &skin.weights.as_ref()[own.weight_begin as usize..][..(own.num_weights as usize).min(4 * MOST_SETS)]
    });
    let total: f64 = own.iter().map(|joint| joint.weight).sum();
    match own.get(rank) {
        Some(joint) => (joint.cluster_index as u16, (joint.weight / total) as f32),
        None if rank == 0 => (skin.clusters.len() as u16, 1.0),
        None => (0, 0.0),
    }
}
