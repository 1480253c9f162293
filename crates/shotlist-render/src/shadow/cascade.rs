//! Sun shadows for a model that is too large for one sharp map, such as a whole level.
//!
//! It is drawn into several maps, each fitted to a longer stretch of the view than the one before.

use super::plan::{Footprint, Plan, map_side, stepped, texel_at};
use crate::draw::Draw;
use crate::view::ViewSpace;
use glam::{DMat3, DVec3};

/// The finest map reaches at least this many metres from the eye.
const FIRST_REACH: f64 = 5.0;
/// Each map reaches this many times as far as the one before.
const GROWTH: f64 = 3.5;
/// The most maps, besides the last, which holds the casters whole.
const STRETCHES: usize = 3;

/// How far the eye is from a draw's box.
fn gap(draw: &Draw) -> f64 {
    let nearest = draw.placement.eye.max(draw.bounds[0]).min(draw.bounds[1]);
    draw.placement.lit.transform_point3(nearest).length()
}

/// Whether a map that held all of a draw would be far coarser than its nearest part needs.
pub fn is_vast(draw: &Draw, footprint: &Footprint, view: &ViewSpace) -> bool {
    draw.modelled && !draw.rig && footprint.coarsest(map_side(view)) > 3.0 * texel_at(gap(draw).max(FIRST_REACH), view)
}

/// The maps for some vast casters, from the finest to the coarsest.
pub fn plan(
    casters: &[usize],
    draws: &[Draw],
    footprints: &[Footprint],
    to_light: DMat3,
    view: &ViewSpace,
) -> Vec<Plan> {
    let Some(whole) = casters.iter().map(|&caster| footprints[caster]).reduce(|a, b| a.join(&b)) else {
        return Vec::new();
    };
    let (side, rays) = (map_side(view), view.rays());
    let coarsest = stepped(whole.coarsest(side));
    let nearest = casters.iter().map(|&caster| gap(&draws[caster])).fold(f64::MAX, f64::min);
    let reaches = std::iter::successors(Some(FIRST_REACH.max(2.0 * nearest)), |reach| Some(reach * GROWTH));
    let stretch = |reach: f64| {
        let ends = view.area.corners().map(|corner| to_light * rays.at(corner.as_dvec2()) * reach);
        let [least, greatest] = [DVec3::min, DVec3::max].map(|pick| ends.into_iter().fold(DVec3::ZERO, pick));
        let texel = stepped(
            (0.6 * texel_at(reach, view))
                .max((greatest - least).truncate().max_element() / side)
                .max(whole.size().z * 1e-6),
        );
        // Its edges move in long steps through the world, so that it is seldom drawn again as the camera moves.
        let (step, anchor) = (128.0 * texel, to_light * draws[casters[0]].placement.lit.translation);
        let [least, greatest] = [((least - anchor) / step - 0.5).floor(), ((greatest - anchor) / step + 0.5).ceil()]
            .map(|steps| anchor + steps * step);
        let footprint = Footprint { least: least.with_z(whole.least.z), greatest: greatest.with_z(whole.greatest.z) };
        (texel < 0.6 * coarsest).then(|| Plan::new(casters.to_vec(), footprint, texel))
    };
    reaches.take(STRETCHES).map_while(stretch).chain([Plan::new(casters.to_vec(), whole, coarsest)]).collect()
}
