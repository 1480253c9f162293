//! Bending a part's vertices by its morph targets, its skin and its node.

use super::part::Part;
use super::skeleton::Skin;
use glam::{Affine3A, DAffine3, DVec3, Mat3A, Vec3A};
use shotlist_pose::{Corners, Piece, transformed};
use std::collections::BTreeMap;

/// A part's vertices as the file has them, and what bends them.
#[derive(Clone, Debug, Default)]
pub(super) struct SourceMesh {
    pub node: usize,
    pub skin: Option<usize>,
    pub positions: Vec<[f32; 3]>,
    /// Empty when the file has none: every triangle then has its own three vertices, and is shaded flat.
    pub normals: Vec<[f32; 3]>,
    /// Sets of four joints and weights for each vertex.
    pub influences: Vec<Vec<([u32; 4], [f32; 4])>>,
    pub targets: Vec<Target>,
}

/// A morph target's offsets for each vertex. Either list may be empty.
#[derive(Clone, Debug)]
pub(super) struct Target {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
}

/// The room that the parts of one node take, at rest and in any pose.
pub(super) fn measure(parts: &[Part], skins: &[Skin]) -> Piece {
    let point = |point: &[f32; 3]| DVec3::from(point.map(f64::from));
    let (mut hulls, mut cores) = (BTreeMap::new(), BTreeMap::new());
    let mut add = |node, weight: f32, [low, high]: Corners| {
        for boxes in [Some(&mut hulls), (weight >= 0.5).then_some(&mut cores)].into_iter().flatten() {
            let known: &mut Corners = boxes.entry(node).or_insert([low, high]);
            *known = [known[0].min(low), known[1].max(high)];
        }
    };
    for mesh in parts.iter().map(|part| &part.source) {
        for (vertex, position) in mesh.positions.iter().enumerate() {
            // This is all the room that its morph targets can move it in, at weights from 0 to 1.
            let offsets = mesh.targets.iter().filter_map(|target| target.positions.get(vertex)).map(point);
            let room = offsets
                .fold([point(position); 2], |[low, high], by| [low + by.min(DVec3::ZERO), high + by.max(DVec3::ZERO)]);
            let Some(skin) = mesh.skin else {
                add(mesh.node, 1.0, room);
                continue;
            };
            for ((node, bind), weight) in
                mesh.joints_of(vertex).map(|(joint, weight)| (&skins[skin].joints[joint], weight))
            {
                add(*node, weight, transformed(bind, room));
            }
        }
    }
    let points = || parts.iter().flat_map(|part| &part.positions).map(point);
    let bounds = [DVec3::min, DVec3::max].map(|pick| points().reduce(pick).unwrap_or_default());
    Piece { node: parts[0].node(), bounds, hulls: hulls.into_iter().collect(), cores: cores.into_iter().collect() }
}

impl SourceMesh {
    /// The joints that move a vertex, each with its weight.
    fn joints_of(&self, vertex: usize) -> impl Iterator<Item = (usize, f32)> {
        let pairs = self.influences.iter().flat_map(move |set| set[vertex].0.into_iter().zip(set[vertex].1));
        pairs.filter(|&(_, weight)| weight > 0.0).map(|(joint, weight)| (joint as usize, weight))
    }

    /// The node that moves a triangle most.
    pub fn main_node(&self, skins: &[Skin], triangle: &[u32; 3]) -> usize {
        let joint =
            triangle.iter().flat_map(|&vertex| self.joints_of(vertex as usize)).max_by(|a, b| a.1.total_cmp(&b.1));
        self.skin.zip(joint).map_or(self.node, |(skin, (joint, _))| skins[skin].joints[joint].0)
    }

    /// Whether a pose turns it inside out. A skinned part goes by the main joint of its first vertex.
    pub fn is_mirrored(&self, skins: &[Skin], placed: &[DAffine3]) -> bool {
        let main_joint = self.skin.zip(self.joints_of(0).max_by(|a, b| a.1.total_cmp(&b.1)));
        let matrix = main_joint.map_or(placed[self.node], |(skin, (joint, _))| {
            let (node, bind) = skins[skin].joints[joint];
            placed[node] * bind
        });
        matrix.matrix3.determinant() < 0.0
    }

    /// Checks the joints, and makes each vertex's weights add up to 1.
    pub fn bind(&mut self, skin: Option<usize>, joints: usize) -> Result<(), String> {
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

    /// `weights` are those of its morph targets, and `placed` has each node's place in the model.
    pub fn deform(
        &self,
        (skins, placed, weights): (&[Skin], &[DAffine3], &[f64]),
        triangles: &[[u32; 3]],
        positions: &mut Vec<[f32; 3]>,
        normals: &mut Vec<[f32; 3]>,
    ) {
        positions.clone_from(&self.positions);
        normals.clone_from(&self.normals);
        for (morph, &weight) in self.targets.iter().zip(weights) {
            let weight = weight as f32;
            if weight != 0.0 {
                for (values, offsets) in [(&mut *positions, &morph.positions), (&mut *normals, &morph.normals)] {
                    let pairs = values.as_flattened_mut().iter_mut().zip(offsets.as_flattened());
                    pairs.for_each(|(value, offset)| *value += weight * offset);
                }
            }
        }

        let node = placed[self.node].as_affine3a();
        let joints = self.skin.iter().flat_map(|&skin| &skins[skin].joints);
        let joints: Vec<_> = joints.map(|&(node, bind)| (placed[node] * bind).as_affine3a()).collect();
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
