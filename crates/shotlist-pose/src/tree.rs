//! Triangles in a tree of boxes.

#![allow(missing_docs, reason = "these are the usual terms of ray casting")]

use glam::{DAffine3, DVec3, Vec3};

#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: DVec3,
    pub direction: DVec3,
}

impl Ray {
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    /// How far along it a sphere about the origin is first met, if that is nearer than `reach`.
    pub fn meets_sphere(&self, radius: f64, reach: f64) -> Option<f64> {
        let speed = self.direction.length_squared();
        let middle = -self.origin.dot(self.direction) / speed;
        let half = ((radius * radius - self.at(middle).length_squared()) / speed).sqrt();
        [middle - half, middle + half].into_iter().find(|distance| (0.0..reach).contains(distance))
    }
}

/// A least and a greatest corner.
pub struct Bounds(pub [DVec3; 2]);

impl Bounds {
    pub fn distance(&self, point: DVec3) -> f64 {
        point.distance(point.max(self.0[0]).min(self.0[1]))
    }

    pub fn meets(&self, ray: Ray, reach: f64) -> bool {
        Slabs::new(ray).meet(self, reach)
    }
}

/// A ray, made ready to be tried against many boxes.
#[derive(Clone, Copy)]
pub struct Slabs {
    origin: DVec3,
    inverse: DVec3,
    slack: f64,
}

impl Slabs {
    #[inline]
    pub fn new(Ray { origin, direction }: Ray) -> Self {
        Self {
            origin,
            inverse: direction.recip().clamp(DVec3::splat(-1e200), DVec3::splat(1e200)),
            slack: 1e-14 * origin.abs().max_element(),
        }
    }

    #[inline(always)]
    pub fn meet(&self, &Bounds([low, high]): &Bounds, reach: f64) -> bool {
        // Padding keeps rounding from losing a ray that runs along a face, or meets a flat box.
        let pad = 4e-7 * (high - low).element_sum() + self.slack;
        let (low, high) = ((low - pad - self.origin) * self.inverse, (high + pad - self.origin) * self.inverse);
        let (enters, leaves) = (low.min(high).max_element(), low.max(high).min_element());
        (enters <= leaves) & (leaves >= 0.0) & (enters <= reach)
    }
}

#[derive(Clone, Copy)]
pub struct Triangle(pub [Vec3; 3]);

impl Triangle {
    /// Outwards, and not of unit length.
    pub fn normal(&self) -> DVec3 {
        let [a, b, c] = self.0.map(Vec3::as_dvec3);
        (b - a).cross(c - a)
    }

    /// How far along a ray it lies.
    pub fn hit(&self, ray: Ray) -> Option<f64> {
        let ([a, b, c], normal) = (self.0.map(Vec3::as_dvec3), self.normal());
        let distance = (a - ray.origin).dot(normal) / ray.direction.dot(normal);
        (distance >= 0.0 && distance.is_finite() && over([a, b, c], normal, ray.at(distance))).then_some(distance)
    }

    /// How far it is from the origin, once placed.
    pub fn distance(&self, placed: DAffine3) -> f64 {
        let [a, b, c] = self.0.map(|corner| placed.transform_point3(corner.as_dvec3()));
        let normal = (b - a).cross(c - a);
        if normal != DVec3::ZERO && over([a, b, c], normal, DVec3::ZERO) {
            return a.dot(normal).abs() / normal.length();
        }
        let edge = |from: DVec3, to: DVec3| {
            let share = -from.dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
            from.lerp(to, share.clamp(0.0, 1.0)).length()
        };
        edge(a, b).min(edge(b, c)).min(edge(c, a))
    }
}

/// Whether a point lies over a triangle. Edges overlap a hair, so that nothing slips between neighbours.
fn over([a, b, c]: [DVec3; 3], normal: DVec3, point: DVec3) -> bool {
    let least = -1e-10 * normal.length_squared();
    [(a, b), (b, c), (c, a)].into_iter().all(|(from, to)| (to - from).cross(point - from).dot(normal) >= least)
}

pub struct Tree {
    bounds: Bounds,
    content: Content,
}

enum Content {
    Leaf(Vec<Triangle>),
    Fork(Box<[Tree; 2]>),
}

impl Tree {
    /// Divides the triangles, by size or by place, until no more than `leaf` are left.
    pub fn new(mut triangles: Vec<Triangle>, leaf: usize) -> Self {
        let corners = || triangles.iter().flat_map(|triangle| triangle.0);
        let [least, greatest] =
            [Vec3::min, Vec3::max].map(|pick| corners().reduce(pick).unwrap_or_default().as_dvec3());
        let content = if triangles.len() <= leaf {
            triangles.shrink_to_fit();
            Content::Leaf(triangles)
        } else {
            // A few long triangles, such as a floor's, would make every box that they fall in as large as the whole.
            let is_long = |Triangle([a, b, c]): &Triangle| {
                f64::from((a.max(*b).max(*c) - a.min(*b).min(*c)).max_element())
                    > 0.4 * (greatest - least).max_element()
            };
            let long = triangles.iter().filter(|triangle| is_long(triangle)).count();
            let half = if long > 0 && 2 * long < triangles.len() {
                triangles.select_nth_unstable_by_key(long, |triangle| !is_long(triangle));
                long
            } else {
                let (middle, half) = (|Triangle([a, b, c]): &Triangle| a + b + c, triangles.len() / 2);
                let [low, high] =
                    [Vec3::min, Vec3::max].map(|pick| triangles.iter().map(middle).reduce(pick).unwrap_or_default());
                let axis = (high - low).as_dvec3().max_position();
                triangles.select_nth_unstable_by(half, |a, b| middle(a)[axis].total_cmp(&middle(b)[axis]));
                half
            };
            let rest = triangles.split_off(half);
            Content::Fork(Box::new([Self::new(triangles, leaf), Self::new(rest, leaf)]))
        };
        Self { bounds: Bounds([least, greatest]), content }
    }

    /// Visits the triangles in boxes that are `within` reach. Each visit gives the reach from then on.
    pub fn search(
        &self,
        reach: f64,
        within: &impl Fn(&Bounds, f64) -> bool,
        visit: &mut impl FnMut(&Triangle, f64) -> f64,
    ) -> f64 {
        match &self.content {
            _ if !within(&self.bounds, reach) => reach,
            Content::Leaf(triangles) => triangles.iter().fold(reach, |reach, triangle| visit(triangle, reach)),
            Content::Fork(halves) => halves.iter().fold(reach, |reach, half| half.search(reach, within, visit)),
        }
    }
}
