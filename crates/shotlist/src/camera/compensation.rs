//! Keeping a first-person rig the same size on screen when the lens changes.

use crate::data::{Warp, WarpMethod};
use crate::kit::{Quantity, Reader};
use glam::DVec3;
use shotlist_math::lens::{FOV_RANGE, tangent};
use shotlist_text::{Node, form};

form! { COMPENSATE "Lens compensation", "For an actor that rides the camera. Everything that it carries is drawn as if through the lens that it was laid out for; lights stay where they are." {
    "fov": Number => "The vertical field of view that the rig was laid out for.",
    "method": Choice(&["exact", "pinned", "scale-and-divide", "none"]) => "`\"exact\"` (the default) keeps every vertex on its pixel. `\"pinned\"` keeps each station's mark and size, by uniform scale alone. `\"scale-and-divide\"` keeps sizes, but lets stations slide outwards under zoom.",
    "strength": Number => "From 0 for none to 1, the default, for all of it.",
}}

#[derive(Clone, Copy)]
pub(crate) struct Compensation {
    method: Option<WarpMethod>,
    /// The tangent of half the field of view that the rig was laid out for.
    tangent: f64,
    strength: f64,
}

pub(crate) fn read_compensation(c: &mut Reader, node: &Node) -> Option<Compensation> {
    let fields = c.open(node, &COMPENSATE)?;
    let methods = [
        ("exact", Some(WarpMethod::Exact)),
        ("pinned", Some(WarpMethod::Pinned)),
        ("scale-and-divide", Some(WarpMethod::ScaleAndDivide)),
        ("none", None),
    ];
    let method = c.optional(fields, "method", |c, node| c.choice(node, &methods)).unwrap_or(Some(WarpMethod::Exact));
    let strength = c.scalar_or(fields, "strength", Quantity::SHARE, 1.0);
    let fov = if method.is_some() {
        c.scalar_at(fields, "fov", Quantity::ANY.within(FOV_RANGE[0], FOV_RANGE[1]))?
    } else {
        90.0
    };
    Some(Compensation { method, tangent: tangent(fov), strength })
}

impl Compensation {
    /// If it leaves stations to slide under zoom, the tangent of half the view that they were laid out for.
    pub fn slides_from(&self) -> Option<f64> {
        (self.method == Some(WarpMethod::ScaleAndDivide) && self.strength > 0.0).then_some(self.tangent)
    }

    /// What it does through a lens with this tangent of half its field of view.
    pub fn through(&self, tangent: f64) -> Option<Warp> {
        let factor = tangent / self.tangent;
        self.method.map(|method| Warp {
            method,
            factor: if self.strength == 1.0 { factor } else { libm::pow(factor, self.strength) },
        })
    }
}

/// Where a point of a station at `pivot` is drawn, with the uniform scale and the squeeze to draw it at.
/// `eye` and `forward` are the final camera's.
#[inline]
pub(crate) fn apply_warp(warp: Warp, [eye, forward]: [DVec3; 2], point: DVec3, pivot: DVec3) -> (DVec3, f64, f64) {
    let k = warp.factor;
    let squeezed = |point: DVec3| point + (point - eye).reject_from_normalized(forward) * (k - 1.0);
    match warp.method {
        WarpMethod::Exact => (squeezed(point), 1.0, k),
        WarpMethod::Pinned => (squeezed(pivot) + (point - pivot) * k, k, 1.0),
        WarpMethod::ScaleAndDivide => (pivot + (point - pivot) * k, k, 1.0),
    }
}
