//! Keeping a first-person rig the same size on screen when the lens changes.

use crate::compile::{Compiler, Quantity};
use glam::DVec3;
use shotlist_math::lens::{FOV_RANGE, tangent};
use shotlist_text::Node;
use shotlist_text::form;

form! { COMPENSATE "Lens compensation", "For an actor that rides the camera. Everything that it carries is drawn as if through the lens that it was laid out for; lights stay where they are." {
    "fov": Number => "The vertical field of view that the rig was laid out for.",
    "method": Choice(&["exact", "pinned", "scale-and-divide", "none"]) => "`\"exact\"` (the default) keeps every vertex on its pixel. `\"pinned\"` keeps each station's mark and size, by uniform scale alone. `\"scale-and-divide\"` keeps sizes, but lets stations slide outwards under zoom.",
    "strength": Number => "From 0 for none to 1, the default, for all of it.",
}}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Method {
    Exact,
    Pinned,
    ScaleAndDivide,
}

#[derive(Clone, Copy)]
pub(crate) struct Compensation {
    method: Option<Method>,
    tangent: f64,
    strength: f64,
}

/// A compensation at one instant.
#[derive(Clone, Copy)]
pub(crate) struct Warp {
    method: Method,
    /// Below 1 when zoomed in.
    factor: f64,
}

impl Compiler<'_> {
    pub(crate) fn compensation(&mut self, node: &Node) -> Option<Compensation> {
        let fields = self.open(node, &COMPENSATE)?;
        let methods = [
            ("exact", Some(Method::Exact)),
            ("pinned", Some(Method::Pinned)),
            ("scale-and-divide", Some(Method::ScaleAndDivide)),
            ("none", None),
        ];
        let method = self.optional(fields, "method", |c, node| c.choice(node, &methods)).unwrap_or(Some(Method::Exact));
        let strength = self.scalar_or(fields, "strength", Quantity::SHARE, 1.0);
        let fov = if method.is_some() {
            self.scalar_at(fields, "fov", Quantity::ANY.within(FOV_RANGE[0], FOV_RANGE[1]))?
        } else {
            90.0
        };
        Some(Compensation { method, tangent: tangent(fov), strength })
    }
}

impl Compensation {
    /// If it leaves stations to slide under zoom, the tangent of half the view that they were laid out for.
    pub fn slides_from(&self) -> Option<f64> {
        (self.method == Some(Method::ScaleAndDivide) && self.strength > 0.0).then_some(self.tangent)
    }

    pub fn through(&self, tangent: f64) -> Option<Warp> {
        let factor = tangent / self.tangent;
        self.method.map(|method| Warp {
            method,
            factor: if self.strength == 1.0 { factor } else { libm::pow(factor, self.strength) },
        })
    }
}

impl Warp {
    /// Where a point of a station at `pivot` is drawn, with the uniform scale and the squeeze to draw it at.
    #[inline]
    pub fn apply(self, [eye, forward]: [DVec3; 2], point: DVec3, pivot: DVec3) -> (DVec3, f64, f64) {
        let k = self.factor;
        let squeezed = |point: DVec3| point + (point - eye).reject_from_normalized(forward) * (k - 1.0);
        match self.method {
            Method::Exact => (squeezed(point), 1.0, k),
            Method::Pinned => (squeezed(pivot) + (point - pivot) * k, k, 1.0),
            Method::ScaleAndDivide => (pivot + (point - pivot) * k, k, 1.0),
        }
    }
}
