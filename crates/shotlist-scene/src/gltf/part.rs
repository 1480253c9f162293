//! Triangles of one material, read from the file's primitives.

use super::clip::LazyClip;
use super::container::Container;
use super::material::{Map, Mapping, Material};
use super::mesh::{SourceMesh, Target};
use super::skeleton::Skin;
use super::texture::LazyTexture;
use super::{each, lookup};
use glam::DAffine3;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use shotlist_pose::{BodyPose, Rig};
use std::borrow::Cow;

/// Triangles of one material, in the model's axes and its rest pose.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Part {
    /// Each vertex's position.
    pub positions: Vec<[f32; 3]>,
    /// Each vertex's unit normal.
    pub normals: Vec<[f32; 3]>,
    /// Each vertex's coordinates in the material's first texture; empty if the material has no texture.
    pub uvs: Vec<[f32; 2]>,
    /// Each vertex's linear colour and alpha, which multiply the material's; empty if it has none.
    pub colors: Vec<[f32; 4]>,
    /// Indices of vertices, anticlockwise from the front.
    pub triangles: Vec<[u32; 3]>,
    /// How it looks.
    pub material: Material,
    /// Whether any clip can move it.
    pub moves: bool,
    pub(super) source: SourceMesh,
    /// Whether its rest pose mirrors it, so that its triangles were reversed on loading.
    mirrored_at_rest: bool,
    /// The coordinates of the maps that do not use `uvs`.
    other_uvs: Vec<Vec<[f32; 2]>>,
    /// For each [`Map`], 0 if it uses `uvs`, and otherwise its place in `other_uvs` counted from 1.
    uv_lists: [usize; Map::ALL.len()],
}

/// Every part of the file's scene, in the order of their nodes.
pub(super) fn read_all(
    container: &Container,
    rig: &Rig,
    skins: &[Skin],
    clips: &[LazyClip],
    textures: &mut Vec<LazyTexture>,
) -> Result<Vec<Part>, String> {
    let (root, skeleton) = (&container.root, &rig.skeleton);
    let materials = each(&root.materials, "material", |_, material| Material::read(container, material, textures))?;
    let scene = root.scene.map(|scene| lookup(&root.scenes, scene, "scene")).transpose()?.or(root.scenes.first());
    let mut shown = vec![scene.is_none(); root.nodes.len()];
    for &node in scene.iter().flat_map(|scene| &scene.nodes) {
        lookup(&root.nodes, node, "node").map_err(|cause| format!("its scene: {cause}"))?;
        shown[node.value()] = true;
    }
    skeleton.spread(&mut shown);
    let mut moving = vec![false; root.nodes.len()];
    clips.iter().flat_map(LazyClip::nodes).for_each(|node| moving[node] = true);
    skeleton.spread(&mut moving);

    let parts = each(&root.nodes, "node", |index, node| {
        let Some(mesh) = node.mesh.filter(|_| shown[index]) else { return Ok(Vec::new()) };
        let mesh = lookup(&root.meshes, mesh, "mesh")?;
        let skin = node.skin.map(|skin| lookup(&root.skins, skin, "skin").map(|_| skin.value())).transpose()?;
        let joints = skin.map_or(&[][..], |skin| &skins[skin].joints);
        let moves = moving[index] || joints.iter().any(|&(joint, _)| moving[joint]);
        let weights: Vec<f64> = rig.morphs[rig.morphs_of(index)].iter().map(|morph| morph.rest).collect();
        each(&mesh.primitives, "primitive", |_, primitive| {
            // Even an empty part costs memory, and a skinned one costs a pass over its joints.
            container.spend(100 + joints.len() as u64)?;
            let Some(mut part) = Part::read(container, primitive, &materials)? else { return Ok(None) };
            (part.moves, part.source.node) = (moves, index);
            part.source.bind(skin, joints.len())?;
            part.settle(skins, &skeleton.rest_placed, &weights)?;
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

        let (mut material, mut lists, mut uv_lists) = (Material::PLAIN, Vec::new(), [0; Map::ALL.len()]);
        if let Some(index) = primitive.material {
            lookup(&container.root.materials, index, "material")?;
            material = materials[index.value()];
            let mut mappings = Vec::new();
            for map in Map::ALL {
                let Some(mapping) = Mapping::of(container, index.value(), map) else { continue };
                if !mappings.contains(&mapping) {
                    let uvs: Vec<[f32; 2]> = vertices.read(attribute(Semantic::TexCoords(mapping.set)))?;
                    if uvs.is_empty() {
                        *material.slot(map) = None;
                        continue;
                    }
                    lists.push(uvs.into_iter().map(|uv| mapping.apply(uv)).collect());
                    mappings.push(mapping);
                }
                uv_lists[map as usize] = mappings.iter().position(|&known| known == mapping).unwrap_or(0);
            }
        }
        let mut lists = lists.into_iter();
        let (uvs, other_uvs) = (lists.next().unwrap_or_default(), lists.collect());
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
        let targets = each(primitive.targets.as_deref().unwrap_or_default(), "morph target", |_, target| {
            Ok(Target { positions: vertices.read(target.positions)?, normals: vertices.read(target.normals)? })
        })?;
        let source = SourceMesh {
            positions: vertices.fit(positions)?,
            normals: vertices.read(normals)?,
            influences: influences.collect::<Result<_, String>>()?,
            targets,
            ..SourceMesh::default()
        };
        let (positions, normals) = Default::default();
        Ok(Some(Self {
            positions,
            normals,
            uvs,
            colors,
            triangles,
            material,
            moves: true,
            source,
            mirrored_at_rest: false,
            other_uvs,
            uv_lists,
        }))
    }

    /// Works out the rest pose.
    fn settle(&mut self, skins: &[Skin], placed: &[DAffine3], weights: &[f64]) -> Result<(), String> {
        self.mirrored_at_rest = self.source.is_mirrored(skins, placed);
        if self.mirrored_at_rest {
            self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        self.source.deform((skins, placed, weights), &self.triangles, &mut self.positions, &mut self.normals);
        if !self.positions.as_flattened().iter().all(|number| number.is_finite()) {
            return Err("its vertices are too far away to be numbers".into());
        }
        Ok(())
    }

    /// The node that it belongs to.
    #[doc(hidden)]
    pub fn node(&self) -> usize {
        self.source.node
    }

    /// Each vertex's coordinates in one of its material's textures.
    #[doc(hidden)]
    pub fn uvs_of(&self, map: Map) -> &[[f32; 2]] {
        self.uv_lists[map as usize].checked_sub(1).map_or(&self.uvs, |list| &self.other_uvs[list])
    }

    /// Whether a pose puts it anywhere but at rest.
    pub(super) fn is_moved(&self, rig: &Rig, skins: &[Skin], pose: &BodyPose) -> bool {
        let is_moved = |node: usize| pose.placed[node] != rig.skeleton.rest_placed[node];
        let is_bent = self
            .source
            .skin
            .map_or(is_moved(self.node()), |skin| skins[skin].joints.iter().any(|joint| is_moved(joint.0)));
        is_bent || rig.morphs_of(self.node()).any(|morph| pose.morphs[morph] != rig.morphs[morph].rest)
    }

    pub(super) fn posed_triangles(&self, skins: &[Skin], placed: &[DAffine3]) -> Cow<'_, [[u32; 3]]> {
        if self.source.is_mirrored(skins, placed) != self.mirrored_at_rest {
            self.triangles.iter().map(|&[a, b, c]| [a, c, b]).collect()
        } else {
            Cow::Borrowed(&self.triangles)
        }
    }

    pub(super) fn deform(
        &self,
        rig: &Rig,
        skins: &[Skin],
        pose: &BodyPose,
        positions: &mut Vec<[f32; 3]>,
        normals: &mut Vec<[f32; 3]>,
    ) {
        let bending = (skins, &pose.placed[..], &pose.morphs[rig.morphs_of(self.node())]);
        self.source.deform(bending, &self.posed_triangles(skins, &pose.placed), positions, normals);
    }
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
