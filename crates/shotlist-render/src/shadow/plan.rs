//! Which casters share a shadow map, and how fine it is. Light space has Z towards the sun.

use crate::draw::{Draw, Form, corners};
use crate::view::ViewSpace;
use glam::{DAffine3, DMat3, DVec3};

/// The most maps for one light.
const MAPS: usize = 24;
/// The most texels for one light, in maps of the greatest size.
const BUDGET: f64 = 4.0;
/// How many pixels wide a texel should look.
const SOFTNESS: f64 = 1.6;

/// A box in light space.
#[derive(Clone, Copy)]
pub struct Footprint {
    pub least: DVec3,
    pub greatest: DVec3,
}

impl Footprint {
    pub fn new(draw: &Draw, to_light: DMat3) -> Self {
        let (centre, radius) = draw.extent();
        let centre = to_light * centre;
        let corners = corners(draw.bounds, DAffine3::from_mat3(to_light) * draw.placement.lit);
        let [least, greatest] = [DVec3::min, DVec3::max].map(|pick| corners.into_iter().fold(centre, pick));
        if matches!(draw.form, Form::Triangles) {
            return Self { least, greatest };
        }
        Self { least: least.max(centre - radius), greatest: greatest.min(centre + radius) }
    }

    pub fn join(&self, other: &Self) -> Self {
        Self { least: self.least.min(other.least), greatest: self.greatest.max(other.greatest) }
    }

    /// The finest texel at which it fits in a map with this many to a side.
    pub fn coarsest(&self, side: f64) -> f64 {
        (self.size() / DVec3::new(side, side, 1e5)).max_element()
    }

    pub fn size(&self) -> DVec3 {
        self.greatest - self.least
    }

    /// Whether its shadow, widening by `spread` for each metre, may fall on another.
    pub fn shades(&self, other: &Self, spread: f64) -> bool {
        let behind = self.greatest.z - other.least.z;
        let gap = (self.least - other.greatest).max(other.least - self.greatest).truncate().max_element();
        behind > 0.0 && gap <= spread * behind
    }
}

pub struct Plan {
    pub casters: Vec<usize>,
    pub footprint: Footprint,
    /// Metres.
    pub texel: f64,
    /// Whether it holds just one large convex thing, such as a floor or a wall.
    slab: bool,
}

/// The most texels to a map's side.
pub fn map_side(view: &ViewSpace) -> f64 {
    f64::from(1.6 * view.height()).clamp(512.0, 2048.0)
}

/// The texel that looks sharp at a distance.
pub fn texel_at(distance: f64, view: &ViewSpace) -> f64 {
    SOFTNESS * distance / view.focal
}

/// Sizes go in steps, so that a map stays the same while the camera moves a little.
pub fn stepped(texel: f64) -> f64 {
    ((2.0 * texel.max(1e-9).log2()).ceil() / 2.0).exp2()
}

pub fn plan(
    casters: &[usize],
    draws: &[Draw],
    footprints: &[Footprint],
    to_light: DMat3,
    view: &ViewSpace,
) -> Vec<Plan> {
    let needed = |plan: &Plan| (0..draws.len()).any(|index| plan.shades(index, draws, footprints, to_light.row(2)));
    let side = map_side(view);
    let coarsest = |footprint: &Footprint| footprint.coarsest(side);
    let alone = |&caster: &usize| {
        let (draw, footprint) = (&draws[caster], footprints[caster]);
        let wanted = texel_at(draw.placement.distance(draw.bounds), view) / draw.placement.squeeze;
        let texel = stepped((0.85 * wanted).max(coarsest(&footprint)));
        let slab = draw.convex && footprint.size().truncate().max_element() > 0.5 * side * texel;
        (footprint.size().max_element() > 0.5 * texel).then(|| Plan { casters: vec![caster], footprint, texel, slab })
    };
    let mut singles: Vec<_> = casters.iter().filter_map(alone).filter(|plan| !plan.slab || needed(plan)).collect();
    singles.sort_by(|a, b| a.texel.total_cmp(&b.texel));
    let mut plans: Vec<Plan> = Vec::new();
    for single in singles {
        let joined = |plan: &Plan| plan.footprint.join(&single.footprint);

        // A map of its own costs a look-up at every pixel behind it, which is worth some wasted texels.
        let suits = |plan: &Plan| {
            let growth = area(joined(plan), plan.texel) - area(plan.footprint, plan.texel);
            let worth = 2.0 * area(single.footprint, single.texel) + side * side / 12.0;
            !plan.slab && !single.slab && coarsest(&joined(plan)) <= plan.texel && growth <= worth
        };
        let loss = |&index: &usize| (coarsest(&joined(&plans[index])) / plans[index].texel).to_bits();
        let forced = || (0..plans.len()).min_by_key(loss).filter(|_| plans.len() == MAPS);
        match plans.iter().position(suits).or_else(forced) {
            Some(index) => {
                let plan = &mut plans[index];
                plan.footprint = joined(plan);
                plan.texel = plan.texel.max(stepped(0.99 * coarsest(&plan.footprint)));
                plan.casters.extend(single.casters);
                plan.slab = false;
            }
            None => plans.push(single),
        }
    }
    plans.retain(needed);
    let texels = |plan: &Plan| area(plan.footprint, plan.texel);
    while plans.iter().map(texels).sum::<f64>() > BUDGET * side * side {
        let Some(largest) = plans.iter_mut().max_by(|a, b| texels(a).total_cmp(&texels(b))) else { break };
        largest.texel *= std::f64::consts::SQRT_2;
    }
    plans
}

/// In texels.
fn area(footprint: Footprint, texel: f64) -> f64 {
    (footprint.size().truncate() / texel).element_product()
}

impl Plan {
    pub fn new(casters: Vec<usize>, footprint: Footprint, texel: f64) -> Self {
        Self { casters, footprint, texel, slab: false }
    }

    /// Whether a draw needs to look in this map.
    pub fn shades(&self, index: usize, draws: &[Draw], footprints: &[Footprint], towards: DVec3) -> bool {
        let margin = DVec3::new(2.0, 2.0, 0.0) * self.texel;
        let padded = Footprint { least: self.footprint.least - margin, greatest: self.footprint.greatest + margin };
        let (caster, receiver) = (&draws[self.casters[0]], &draws[index]);
        let itself = self.casters == [index] && caster.convex;
        receiver.area.is_some()
            && padded.shades(&footprints[index], 0.0)
            && !itself
            && !(self.slab && stands_on(receiver, caster, towards))
    }
}

/// Whether a thing is on the sunny side of a slab, whose coarse texels could then only soil it.
fn stands_on(thing: &Draw, slab: &Draw, towards: DVec3) -> bool {
    let to_slab = slab.placement.lit.inverse();
    let (sun, corners) = (to_slab.transform_vector3(towards), corners(thing.bounds, to_slab * thing.placement.lit));
    let small = thing.extent().1 < 0.1 * slab.extent().1;
    (0..3).any(|axis| {
        let face = slab.bounds[usize::from(sun[axis] > 0.0)][axis];
        let heights = corners.map(|corner| (corner[axis] - face) * sun[axis].signum());
        let (low, high) = (heights.into_iter().fold(f64::MAX, f64::min), heights.into_iter().fold(f64::MIN, f64::max));
        // What is sunk into the slab is hidden by it.
        high >= 0.0 && (small || low >= -0.02 * high)
    })
}
