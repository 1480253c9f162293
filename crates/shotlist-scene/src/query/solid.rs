//! One body, as something to hit and to measure from.

use crate::{AssetError, Assets, Figure, Mesh};
use glam::{DAffine3, DVec3, Vec3};
use shotlist::{Body, Frame, Shape};
use shotlist_host::RigidModel;
use shotlist_pose::{Bounds, Ray, Tree, Triangle};
use std::sync::OnceLock;

pub(super) struct Solid {
    pub body: Body,
    figure: Option<Figure>,
    /// What stands in for that in a cooked film.
    rigid: Option<RigidModel>,
    /// One for each of a model's parts at rest.
    at_rest: Vec<OnceLock<Tree>>,
    /// That of a generated shape, or of all the parts that the body shows, at rest.
    whole: OnceLock<Tree>,
}

/// A solid in one frame.
pub(super) struct Posed<'a> {
    solid: &'a Solid,
    /// If a model is posed: its parts that are at rest, and the others as a single leaf, since sorting them would cost
    /// more than one query saves.
    parts: Option<(Vec<&'a Tree>, Tree)>,
}

fn triangles<'a>(positions: &'a [[f32; 3]], corners: &'a [[u32; 3]]) -> impl Iterator<Item = Triangle> {
    corners.iter().map(|corners| Triangle(corners.map(|corner| Vec3::from(positions[corner as usize]))))
}

fn rigid_triangles(model: &RigidModel, at: Option<(&Frame, usize)>) -> Vec<Triangle> {
    let place = |moved: Option<DAffine3>, corner: Vec3| {
        moved.map_or(corner, |moved| moved.transform_point3(corner.as_dvec3()).as_vec3())
    };
    model
        .segments(at)
        .flat_map(|(segment, moved)| {
            segment.triangles.iter().map(move |own| Triangle(own.0.map(|corner| place(moved, corner))))
        })
        .collect()
}

impl Solid {
    pub fn new(body: &Body, assets: &Assets) -> Result<Self, AssetError> {
        let (figure, rigid) = match assets.is_cooked() {
            true => (None, RigidModel::of(body, assets).map_err(|(file, cause)| AssetError { file, cause })?),
            false => (Figure::of(body, assets)?, None),
        };
        let at_rest = figure.iter().flat_map(|figure| figure.model.parts()).map(|_| OnceLock::new()).collect();
        Ok(Self { body: body.clone(), figure, rigid, at_rest, whole: OnceLock::new() })
    }

    pub fn posed(&self, frame: &Frame, actor: usize) -> Posed<'_> {
        let is_posed = frame.body_pose(actor).is_some() || !frame.clips_of(actor).is_empty();
        if let Some(rigid) = self.rigid.as_ref().filter(|_| is_posed) {
            let moving = Tree::new(rigid_triangles(rigid, Some((frame, actor))), usize::MAX);
            return Posed { solid: self, parts: Some((Vec::new(), moving)) };
        }
        let Some(figure) = self.figure.as_ref().filter(|_| is_posed) else { return Posed { solid: self, parts: None } };
        let (mut fixed, mut moving, mut positions, mut normals) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let posture = figure.posture(frame, actor);
        for (index, part) in figure.model.parts().iter().enumerate().filter(|(_, part)| posture.shows(part.node())) {
            if posture.moves(part) {
                posture.deform(index, &mut positions, &mut normals);
                moving.extend(triangles(&positions, &posture.triangles(part)));
            } else {
                fixed.push(
                    self.at_rest[index]
                        .get_or_init(|| Tree::new(triangles(&part.positions, &part.triangles).collect(), 4)),
                );
            }
        }
        Posed { solid: self, parts: Some((fixed, Tree::new(moving, usize::MAX))) }
    }

    fn whole(&self) -> &Tree {
        self.whole.get_or_init(|| {
            let mesh = Mesh::new(&self.body.shape).unwrap_or_default();
            let parts = self
                .figure
                .iter()
                .flat_map(|figure| figure.model.parts().iter().filter(|part| !figure.hides(part.node())));
            let of_model = parts.flat_map(|part| triangles(&part.positions, &part.triangles));
            let of_cooked = self.rigid.iter().flat_map(|rigid| rigid_triangles(rigid, None));
            Tree::new(triangles(&mesh.positions, &mesh.triangles).chain(of_model).chain(of_cooked).collect(), 4)
        })
    }
}

impl Posed<'_> {
    fn trees(&self) -> impl Iterator<Item = &Tree> {
        let parts = self.parts.iter().flat_map(|(fixed, moving)| fixed.iter().copied().chain([moving]));
        parts.chain(self.parts.is_none().then(|| self.solid.whole()))
    }

    /// A generated shape's box, which can turn a query away before any mesh is made.
    fn known_bounds(&self) -> Option<Bounds> {
        self.solid.body.shape.bounds().map(|corners| Bounds(corners.map(DVec3::from)))
    }

    /// How far along a ray in the body's axes the first hit is, and a normal there.
    pub fn cast(&self, ray: Ray, reach: f64) -> Option<(f64, DVec3)> {
        if let Shape::Sphere { radius } = self.solid.body.shape {
            let distance = ray.meets_sphere(radius, reach)?;
            return Some((distance, ray.at(distance)));
        }
        if self.known_bounds().is_some_and(|bounds| !bounds.meets(ray, reach)) {
            return None;
        }
        let (mut nearest, mut reach) = (None, reach);
        for tree in self.trees() {
            reach = tree.search(reach, &|bounds, reach| bounds.meets(ray, reach), &mut |triangle, reach| {
                let Some(distance) = triangle.hit(ray).filter(|&distance| distance < reach) else { return reach };
                nearest = Some((distance, triangle.normal()));
                distance
            });
        }
        nearest
    }

    /// The signed distance from the origin to the body as `placed`; `None` if it is outside by more than `reach`.
    pub fn clearance(&self, placed: DAffine3, reach: f64) -> Option<f64> {
        let scale = DVec3::from([0, 1, 2].map(|axis| placed.matrix3.col(axis).length()));
        let (inverse, even) = (placed.inverse(), scale.max_element() - scale.min_element() <= 1e-9 * scale.x);
        if let (Shape::Sphere { radius }, true) = (&self.solid.body.shape, even) {
            return Some(placed.translation.length() - radius * scale.x);
        }
        // The inverse's Frobenius norm bounds how much longer a distance can be in the body's axes.
        let point = inverse.translation;
        let slack = inverse.matrix3.to_cols_array().iter().map(|entry| entry * entry).sum::<f64>().sqrt();
        let near = |bounds: &Bounds, reach: f64| bounds.distance(point) <= reach * slack;
        if self.known_bounds().is_some_and(|bounds| !near(&bounds, reach)) {
            return None;
        }
        let inside = self.contains(point);
        let limit = if inside { f64::INFINITY } else { reach };
        let mut closer = |triangle: &Triangle, reach: f64| reach.min(triangle.distance(placed));
        let distance = self.trees().fold(limit, |reach, tree| tree.search(reach, &near, &mut closer));
        (distance < limit).then_some(if inside { -distance } else { distance })
    }

    /// Whether rays from a point leave more surfaces than they enter. One ray of six may disagree, as models have holes.
    fn contains(&self, point: DVec3) -> bool {
        const SKEW: [[f64; 3]; 3] = [[0.871, 0.353, 0.341], [-0.397, 0.913, 0.089], [-0.283, -0.211, 0.937]];
        let escapes = |direction: &DVec3| {
            let (ray, mut exits) = (Ray { origin: point, direction: *direction }, 0.0);
            for tree in self.trees() {
                tree.search(f64::INFINITY, &|bounds, reach| bounds.meets(ray, reach), &mut |triangle, reach| {
                    exits += triangle.hit(ray).map_or(0.0, |_| triangle.normal().dot(ray.direction).signum());
                    reach
                });
            }
            exits <= 0.0
        };
        SKEW.into_iter().map(DVec3::from).flat_map(|skew| [skew, -skew]).filter(escapes).nth(1).is_none()
    }
}
