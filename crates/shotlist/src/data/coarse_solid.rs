//! Generated shapes as a few triangles, for finding ways and views past them. The renderer has the true meshes.

use super::{Section, Shape};
use glam::DVec3;
use shotlist_pose::Solid;
use std::f64::consts::{PI, TAU};

const SIDES: u32 = 16;

/// The solid of a box that has these corners.
pub(crate) fn block([low, high]: [DVec3; 2]) -> Solid {
    let ring = |y: f64| vec![low.with_y(y), DVec3::new(high.x, y, low.z), high.with_y(y), DVec3::new(low.x, y, high.z)];
    Solid::of_rings(&[ring(low.y), ring(high.y)])
}

/// A profile of radii and heights, turned about the Y axis.
fn lathe(sides: u32, profile: impl IntoIterator<Item = [f64; 2]>) -> Solid {
    let corner = |[radius, y]: [f64; 2], side: u32| {
        let (sin, cos) = libm::sincos(TAU * f64::from(side) / f64::from(sides));
        DVec3::new(radius * cos, y, radius * sin)
    };
    Solid::of_rings(
        &profile.into_iter().map(|point| (0..sides).map(|side| corner(point, side)).collect()).collect::<Vec<_>>(),
    )
}

fn section(Section { centre, size, round }: &Section) -> Vec<DVec3> {
    let corner = |side: u32| {
        let (sin, cos) = libm::sincos(TAU * f64::from(side) / f64::from(SIDES));
        let out = round + (1.0 - round) / sin.abs().max(cos.abs());
        DVec3::from(*centre) + 0.5 * out * DVec3::new(size[0] * cos, size[1] * sin, 0.0)
    };
    (0..SIDES).map(corner).collect()
}

impl Shape {
    /// A model's is empty, and so are those of a ring and a torus, which are mostly hole.
    pub(crate) fn coarse_solid(&self) -> Solid {
        let ball = |radius: f64, height: f64| {
            let point = |step: i32| libm::sincos(PI * (f64::from(step) + 0.5) / 8.0);
            lathe(SIDES, (-4..4).map(point).map(|(sin, cos)| [radius * cos, radius * sin + 0.5 * height.copysign(sin)]))
        };
        match *self {
            Self::Sphere { radius } => ball(radius, 0.0),
            Self::Capsule { radius, height } => ball(radius, height),
            Self::Cylinder { radius, height } => lathe(SIDES, [[radius, -0.5 * height], [radius, 0.5 * height]]),
            Self::Cone { radius, top, height } => lathe(SIDES, [[radius, -0.5 * height], [top, 0.5 * height]]),
            Self::Prism { sides, radius, height } => lathe(sides, [[radius, -0.5 * height], [radius, 0.5 * height]]),
            Self::Loft { ref sections } => Solid::of_rings(&sections.iter().map(section).collect::<Vec<_>>()),
            Self::Box { .. } | Self::Plane { .. } => block(self.bounds().unwrap_or_default().map(DVec3::from)),
            Self::Torus { .. } | Self::Ring { .. } | Self::Model { .. } => Solid::default(),
        }
    }
}
