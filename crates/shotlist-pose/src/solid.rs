//! A model's triangles in rigid segments, so that a ray can meet it in any pose without bending its skin.

use crate::rig::Corners;
use crate::tree::{Bounds, Ray, Slabs, Tree, Triangle};
use glam::{DVec3, Vec3};
use std::collections::BTreeMap;
use std::sync::OnceLock;

/// The triangles of a model or a shape, at rest and in its own axes.
#[derive(Default)]
pub struct Solid {
    /// Its segments, in the order of their meshes.
    pub segments: Vec<Segment>,
}

/// The triangles of one mesh that one node moves more than any other does.
pub struct Segment {
    /// The node of the mesh, which is what a film hides.
    pub mesh: usize,
    /// The node that moves it.
    pub node: usize,
    /// Its box.
    pub bounds: Corners,
    /// Its triangles.
    pub triangles: Vec<Triangle>,
    /// Most of a level is never met by a ray, so this is built when one first does.
    tree: OnceLock<Tree>,
}

impl Solid {
    /// Each triangle comes with the node of its mesh, and the node that moves it.
    pub fn new(triangles: impl Iterator<Item = ([usize; 2], [Vec3; 3])>) -> Self {
        let mut sorted: BTreeMap<[usize; 2], Vec<Triangle>> = BTreeMap::new();
        triangles.for_each(|(nodes, corners)| sorted.entry(nodes).or_default().push(Triangle(corners)));
        let segment = |([mesh, node], triangles): ([usize; 2], Vec<Triangle>)| {
            let bounds = [Vec3::min, Vec3::max].map(|pick| {
                triangles.iter().flat_map(|triangle| triangle.0).reduce(pick).unwrap_or_default().as_dvec3()
            });
            Segment { mesh, node, bounds, triangles, tree: OnceLock::new() }
        };
        Self { segments: sorted.into_iter().map(segment).collect() }
    }

    /// A skin over rings that each have the same number of corners. It is closed at both ends.
    pub fn of_rings(rings: &[Vec<DVec3>]) -> Self {
        let middle = |ring: &Vec<DVec3>| vec![ring.iter().sum::<DVec3>() / ring.len() as f64; ring.len()];
        let closed: Vec<Vec<DVec3>> = rings
            .first()
            .map(middle)
            .into_iter()
            .chain(rings.iter().cloned())
            .chain(rings.last().map(middle))
            .collect();
        let quads = closed.windows(2).flat_map(|pair| {
            (0..pair[0].len())
                .map(move |at| (at, (at + 1) % pair[0].len()))
                .map(|(at, next)| [pair[0][at], pair[0][next], pair[1][next], pair[1][at]])
        });
        Self::new(
            quads.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).map(|corners| ([0; 2], corners.map(DVec3::as_vec3))),
        )
    }
}

impl Segment {
    fn tree(&self) -> &Tree {
        self.tree.get_or_init(|| Tree::new(self.triangles.clone(), 4))
    }

    /// How far along a ray it is first met, if that is nearer than `reach`.
    pub fn cast(&self, ray: Ray, reach: f64) -> Option<f64> {
        let slabs = Slabs::new(ray);
        if !slabs.meet(&Bounds(self.bounds), reach) {
            return None;
        }
        let nearer =
            &mut |triangle: &Triangle, reach: f64| triangle.hit(ray).map_or(reach, |distance| distance.min(reach));
        Some(self.tree().search(reach, &|bounds, reach| slabs.meet(bounds, reach), nearer))
            .filter(|&distance| distance < reach)
    }

    /// Whether any triangle has a corner on the inner side of each of some planes, given as normals and offsets.
    pub fn reaches_into(&self, planes: &[(DVec3, f64)]) -> bool {
        let is_within = |&Bounds([low, high]): &Bounds| {
            planes.iter().all(|(normal, offset)| (*normal * low).max(*normal * high).element_sum() + offset >= 0.0)
        };
        let is_in = |triangle: &Triangle| {
            planes
                .iter()
                .all(|(normal, offset)| triangle.0.iter().any(|corner| normal.dot(corner.as_dvec3()) + offset >= 0.0))
        };
        // The search's reach stands for whether it must go on.
        let search = || {
            self.tree().search(1.0, &|bounds, open| open > 0.0 && is_within(bounds), &mut |triangle, open| {
                if is_in(triangle) { 0.0 } else { open }
            })
        };
        is_within(&Bounds(self.bounds)) && (self.triangles.first().is_some_and(is_in) || search() == 0.0)
    }
}
