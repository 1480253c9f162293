//! Triangles: read from the file's primitives, and bent by morph targets, skins and nodes.

use super::clip::{self, Clip};
use super::container::Container;
use super::hulls::{Hulls, transformed};
use super::material::{Mapping, Material};
use super::skeleton::{Skeleton, Skin};
use super::texture::LazyTexture;
use super::{Posture, each, lookup};
use glam::{Affine3A, DVec3, Mat3A, Vec3A};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use std::borrow::Cow;

/// Triangles of one material, in the model's axes and its rest pose.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Part {
    /// Each vertex's position.
    pub positions: Vec<[f32; 3]>,
    /// Each vertex's unit normal.
    pub normals: Vec<[f32; 3]>,
    /// Each vertex's texture coordinates; empty if the material has no texture.
    pub uvs: Vec<[f32; 2]>,
    /// Each vertex's linear colour and alpha, which multiply the material's; empty if it has none.
    pub colors: Vec<[f32; 4]>,
    /// Indices of vertices, anticlockwise from the front.
    pub triangles: Vec<[u32; 3]>,
    /// How it looks.
    pub material: Material,
    /// Whether any clip can move it.
    pub moves: bool,
    rig: Rig,
}

/// The vertices as the file has them, and what bends them. It is emptied for a part that never moves.
#[derive(Clone, Debug, Default)]
struct Rig {
    node: usize,
    skin: Option<usize>,
    positions: Vec<[f32; 3]>,
    /// Empty when the file has none: every triangle then has its own three vertices, and is shaded flat.
    normals: Vec<[f32; 3]>,
    /// Sets of four joints and weights for each vertex.
    influences: Vec<Vec<([u32; 4], [f32; 4])>>,
    morphs: Vec<Morph>,
    /// Whether its rest pose mirrors it, so that its triangles were reversed on loading.
    mirrored_at_rest: bool,
}

/// Offsets for each vertex. Either list may be empty.
#[derive(Clone, Debug)]
struct Morph {
    rest: f32,
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
}

/// Every part of the file's scene, still to be [settled](Part::settle).
pub(super) fn read_all(
    container: &Container,
    skeleton: &Skeleton,
    skins: &[Skin],
    clips: &[Clip],
    textures: &mut Vec<LazyTexture>,
) -> Result<Vec<Part>, String> {
    let root = &container.root;
    let materials = each(&root.materials, "material", |_, material| Material::read(container, material, textures))?;
    let scene = root.scene.map(|scene| lookup(&root.scenes, scene, "scene")).transpose()?.or(root.scenes.first());
    let mut shown = vec![scene.is_none(); root.nodes.len()];
    for &node in scene.iter().flat_map(|scene| &scene.nodes) {
        lookup(&root.nodes, node, "node").map_err(|cause| format!("its scene: {cause}"))?;
        shown[node.value()] = true;
    }
    skeleton.spread(&mut shown);
    let mut moving = vec![false; root.nodes.len()];
    clips.iter().flat_map(Clip::nodes).for_each(|node| moving[node] = true);
    skeleton.spread(&mut moving);

    let parts = each(&root.nodes, "node", |index, node| {
        let Some(mesh) = node.mesh.filter(|_| shown[index]) else { return Ok(Vec::new()) };
        let mesh = lookup(&root.meshes, mesh, "mesh")?;
        let skin = node.skin.map(|skin| lookup(&root.skins, skin, "skin").map(|_| skin.value())).transpose()?;
        let joints = skin.map_or(&[][..], |skin| &skins[skin].joints);
        let moves = moving[index] || joints.iter().any(|&(joint, _)| moving[joint]);
        let weights = node.weights.as_ref().or(mesh.weights.as_ref());
        each(&mesh.primitives, "primitive", |_, primitive| {
            // Even an empty part costs memory, and a skinned one costs a pass over its joints.
            container.spend(100 + joints.len() as u64)?;
            let Some(mut part) = Part::read(container, primitive, &materials)? else { return Ok(None) };
            (part.moves, part.rig.node) = (moves, index);
            part.rig.bind(skin, joints.len())?;
            part.rig.morphs.iter_mut().zip(weights.into_iter().flatten()).for_each(|(morph, &rest)| morph.rest = rest);
            Ok(Some(part))
        })
    })?;
    Ok(parts.into_iter().flatten().flatten().collect())
}

impl Part {
    /// `None` for points and lines, which have nothing to draw.
    fn read(container: &Container, primitive: &Primitive, materials: &[Material]) -> Result<Option<Self>, String> {
        let attribute = |semantic| primitive.attributes.get(&Checked::Valid(semantic)).copied();
        let Some(positions) = attribute(Semantic::Positions) else { return Ok(None) };
        let positions: Vec<[f32; 3]> = container.read(positions)?;
        let mut triangles = triangles(container, primitive, positions.len())?;
        if triangles.is_empty() {
            return Ok(None);
        }
        let normals = attribute(Semantic::Normals);
        let mut vertices = Vertices { container, count: positions.len(), corners: None };
        if normals.is_none() {
            vertices.corners = Some(triangles.as_flattened().to_vec());
            (0..).zip(triangles.as_flattened_mut()).for_each(|(corner, index)| *index = corner);
        }

        let (mut material, mut uvs) = (Material::PLAIN, Vec::new());
        if let Some(index) = primitive.material {
            let mapping = Mapping::of(lookup(&container.root.materials, index, "material")?);
            material = materials[index.value()];
            if let Some(mapping) = mapping {
                uvs = vertices.read(attribute(Semantic::TexCoords(mapping.set)))?;
                uvs.iter_mut().for_each(|uv| *uv = mapping.apply(*uv));
            }
        }
        if uvs.is_empty() {
            (material.texture, material.emission_texture, material.roughness_texture) = (None, None, None);
        }
        let colors = match attribute(Semantic::Colors(0)).map(|colors| container.read_flat(colors)).transpose()? {
            Some((numbers, 3)) => vertices.fit(numbers.chunks(3).map(|rgb| [rgb[0], rgb[1], rgb[2], 1.0]).collect())?,
            Some((numbers, 4)) => vertices.fit(numbers.as_chunks().0.to_vec())?,
            Some((_, width)) => return Err(format!("its colours have {width} components, expected 3 or 4")),
            None => Vec::new(),
        };

        let sets = (0..).map_while(|set| attribute(Semantic::Joints(set)).zip(attribute(Semantic::Weights(set))));
        let influences = sets.map(|(joints, weights)| {
            Ok(vertices.read(Some(joints))?.into_iter().zip(vertices.read(Some(weights))?).collect())
        });
        let morphs = each(primitive.targets.as_deref().unwrap_or_default(), "morph target", |_, target| {
            Ok(Morph {
                rest: 0.0,
                positions: vertices.read(target.positions)?,
                normals: vertices.read(target.normals)?,
            })
        })?;
        let rig = Rig {
            positions: vertices.fit(positions)?,
            normals: vertices.read(normals)?,
            influences: influences.collect::<Result<_, String>>()?,
            morphs,
            ..Rig::default()
        };
        Ok(Some(Self {
            positions: Vec::new(),
            normals: Vec::new(),
            uvs,
            colors,
            triangles,
            material,
            moves: true,
            rig,
        }))
    }

    /// Works out the rest pose.
    pub(super) fn settle(&mut self, rest: &Posture) -> Result<(), String> {
        self.rig.mirrored_at_rest = self.rig.is_mirrored(rest);
        if self.rig.mirrored_at_rest {
            self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        self.rig.deform(rest, &self.triangles, &mut self.positions, &mut self.normals);
        if !self.positions.as_flattened().iter().all(|number| number.is_finite()) {
            return Err(format!("node {}: its vertices are too far away to be numbers", self.rig.node));
        }
        if !self.moves {
            self.rig = Rig::default();
        }
        Ok(())
    }

    /// Its triangles, anticlockwise from the front even if a negative scale has mirrored it since its rest pose.
    #[doc(hidden)]
    pub fn posed_triangles(&self, posture: &Posture) -> Cow<'_, [[u32; 3]]> {
        if self.moves && self.rig.is_mirrored(posture) != self.rig.mirrored_at_rest {
            self.triangles.iter().map(|&[a, b, c]| [a, c, b]).collect()
        } else {
            Cow::Borrowed(&self.triangles)
        }
    }

    /// Adds each vertex to the box of every node that moves it.
    pub(super) fn add_to(&self, hulls: &mut Hulls, skins: &[Skin]) {
        let point = |point: &[f32; 3]| DVec3::from(point.map(f64::from));
        if !self.moves {
            let corners = [DVec3::min, DVec3::max].map(|pick| self.positions.iter().map(point).reduce(pick));
            return hulls.add(None, corners.map(Option::unwrap_or_default));
        }
        for (vertex, position) in self.rig.positions.iter().enumerate() {
            // This is all the room that its morph targets can move it in, at weights from 0 to 1.
            let offsets = self.rig.morphs.iter().filter_map(|morph| morph.positions.get(vertex)).map(point);
            let room = offsets
                .fold([point(position); 2], |[low, high], by| [low + by.min(DVec3::ZERO), high + by.max(DVec3::ZERO)]);
            let Some(skin) = self.rig.skin else {
                hulls.add(Some(self.rig.node), room);
                continue;
            };
            for (node, bind) in self.rig.joints_of(vertex).map(|(joint, _)| &skins[skin].joints[joint]) {
                hulls.add(Some(*node), transformed(bind, room));
            }
        }
    }

    pub(super) fn deform(&self, posture: &Posture, positions: &mut Vec<[f32; 3]>, normals: &mut Vec<[f32; 3]>) {
        if self.moves {
            self.rig.deform(posture, &self.posed_triangles(posture), positions, normals);
        } else {
            positions.clone_from(&self.positions);
            normals.clone_from(&self.normals);
        }
    }
}

impl Rig {
    /// The joints that move a vertex, each with its weight.
    fn joints_of(&self, vertex: usize) -> impl Iterator<Item = (usize, f32)> {
        let pairs = self.influences.iter().flat_map(move |set| set[vertex].0.into_iter().zip(set[vertex].1));
        pairs.filter(|&(_, weight)| weight > 0.0).map(|(joint, weight)| (joint as usize, weight))
    }

    /// Whether a pose turns it inside out. A skinned part goes by the main joint of its first vertex.
    fn is_mirrored(&self, pose: &Posture) -> bool {
        let main_joint = self.skin.zip(self.joints_of(0).max_by(|a, b| a.1.total_cmp(&b.1)));
        let matrix = main_joint.map_or(pose.nodes[self.node], |(skin, (joint, _))| {
            let (node, bind) = pose.model.skins[skin].joints[joint];
            pose.nodes[node] * bind
        });
        matrix.matrix3.determinant() < 0.0
    }

    /// Checks the joints, and makes each vertex's weights add up to 1.
    fn bind(&mut self, skin: Option<usize>, joints: usize) -> Result<(), String> {
        self.skin = skin.filter(|_| joints > 0 && !self.influences.is_empty());
        if self.skin.is_none() {
            self.influences = Vec::new();
            return Ok(());
        }
        for vertex in 0..self.positions.len() {
            let total: f32 = self.influences.iter().flat_map(|set| set[vertex].1).map(|weight| weight.max(0.0)).sum();
            for set in &mut self.influences {
                let (named, weights) = &mut set[vertex];
                for (joint, weight) in named.iter().zip(weights) {
                    *weight = if *weight > 0.0 { *weight / total } else { 0.0 };
                    if *weight > 0.0 && *joint as usize >= joints {
                        return Err(format!("vertex {vertex} names joint {joint}, but its skin has {joints}"));
                    }
                }
            }
            if total == 0.0 {
                self.influences[0][vertex] = ([0; 4], [1.0, 0.0, 0.0, 0.0]);
            }
        }
        Ok(())
    }

    fn deform(
        &self,
        pose: &Posture,
        triangles: &[[u32; 3]],
        positions: &mut Vec<[f32; 3]>,
        normals: &mut Vec<[f32; 3]>,
    ) {
        positions.clone_from(&self.positions);
        normals.clone_from(&self.normals);
        for (target, morph) in self.morphs.iter().enumerate() {
            let weight = clip::mix_morph(&pose.model.clips, pose.clips, self.node, target, morph.rest.into()) as f32;
            if weight != 0.0 {
                for (values, offsets) in [(&mut *positions, &morph.positions), (&mut *normals, &morph.normals)] {
                    let pairs = values.as_flattened_mut().iter_mut().zip(offsets.as_flattened());
                    pairs.for_each(|(value, offset)| *value += weight * offset);
                }
            }
        }

        let node = pose.nodes[self.node].as_affine3a();
        let joints = self.skin.iter().flat_map(|&skin| &pose.model.skins[skin].joints);
        let joints: Vec<_> = joints.map(|&(node, bind)| (pose.nodes[node] * bind).as_affine3a()).collect();
        for (vertex, position) in positions.iter_mut().enumerate() {
            let matrix = if joints.is_empty() { node } else { self.blend(&joints, vertex) };
            *position = matrix.transform_point3a(Vec3A::from(*position)).into();
            if let Some(normal) = normals.get_mut(vertex) {
                *normal = turn_normal(&matrix.matrix3, Vec3A::from(*normal)).into();
            }
        }

        if normals.is_empty() {
            normals.extend(triangles.iter().flat_map(|triangle| {
                let [a, b, c] = triangle.map(|index| Vec3A::from(positions[index as usize]));
                [(b - a).cross(c - a).normalize_or(Vec3A::Y).to_array(); 3]
            }));
        }
    }

    fn blend(&self, joints: &[Affine3A], vertex: usize) -> Affine3A {
        let mut sum = Affine3A::ZERO;
        for (named, weights) in self.influences.iter().map(|set| &set[vertex]) {
            for (&joint, &weight) in named.iter().zip(weights).filter(|&(_, &weight)| weight > 0.0) {
                sum.matrix3 += joints[joint as usize].matrix3 * weight;
                sum.translation += joints[joint as usize].translation * weight;
            }
        }
        sum
    }
}

/// Multiplies by the inverse transpose without dividing, so that a flattened node is no special case.
fn turn_normal(&Mat3A { x_axis: x, y_axis: y, z_axis: z }: &Mat3A, normal: Vec3A) -> Vec3A {
    let cofactors = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y));
    (cofactors * normal * x.dot(cofactors.x_axis).signum()).normalize_or(Vec3A::Y)
}

/// Reads one primitive's attributes so that they line up.
struct Vertices<'a> {
    container: &'a Container,
    count: usize,
    /// The vertex at each corner of each triangle, when triangles must not share vertices.
    corners: Option<Vec<u32>>,
}

impl Vertices<'_> {
    fn read<T: super::accessor::Number, const N: usize>(
        &self,
        accessor: Option<gltf::json::Index<gltf::json::Accessor>>,
    ) -> Result<Vec<[T; N]>, String> {
        accessor.map_or(Ok(Vec::new()), |accessor| self.fit(self.container.read(accessor)?))
    }

    fn fit<T: Copy, const N: usize>(&self, values: Vec<[T; N]>) -> Result<Vec<[T; N]>, String> {
        if values.len() != self.count {
            return Err(format!("it has {} positions, but an attribute with {} values", self.count, values.len()));
        }
        let Some(corners) = &self.corners else { return Ok(values) };
        self.container.spend((corners.len() * N) as u64)?;
        Ok(corners.iter().map(|&index| values[index as usize]).collect())
    }
}

fn triangles(container: &Container, primitive: &Primitive, vertices: usize) -> Result<Vec<[u32; 3]>, String> {
    let indices = match primitive.indices {
        Some(accessor) => container.read::<u32, 1>(accessor)?.into_flattened(),
        None => (0..vertices as u32).collect(),
    };
    if let Some(index) = indices.iter().find(|&&index| index as usize >= vertices) {
        return Err(format!("it names vertex {index}, but has {vertices}"));
    }
    let runs = indices.windows(3);
    Ok(match primitive.mode {
        Checked::Valid(Mode::Triangles) => indices.as_chunks().0.to_vec(),
        Checked::Valid(Mode::TriangleStrip) => {
            runs.enumerate().map(|(n, run)| [run[0], run[1 + n % 2], run[2 - n % 2]]).collect()
        }
        Checked::Valid(Mode::TriangleFan) => runs.map(|run| [indices[0], run[1], run[2]]).collect(),
        Checked::Valid(_) => Vec::new(),
        Checked::Invalid => return Err("its mode is unknown".into()),
    })
}
