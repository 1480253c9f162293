//! A mission's curves as a film's paths.

use shotlist::build::Table;

use crate::starlancer::Mission;
use crate::starlancer::naming::{Naming, path_name, to_film};

/// The joins that a film can make with `next`: those with no jump, and that lead into no loop.
pub(super) struct Joins {
    /// Each curve's follower, and how many curves its chain has from it on.
    links: Vec<(Option<usize>, usize)>,
}

impl Joins {
    pub fn new(mission: &Mission) -> Self {
        let curves = mission.curves();
        let joined = |curve: usize| mission.successor(curve).filter(|&next| curves[next].from == curves[curve].to);
        let link =
            |curve| match std::iter::successors(Some(curve), |&curve| joined(curve)).take(curves.len() + 1).count() {
                length if length > curves.len() => (None, 1),
                length => (joined(curve), length),
            };
        Self { links: (0..curves.len()).map(link).collect() }
    }

    pub fn holds(&self, curve: Option<usize>, next: Option<usize>) -> bool {
        next.is_some() && curve.is_some_and(|curve| self.links[curve].0 == next)
    }

    pub fn length(&self, curve: usize) -> usize {
        self.links[curve].1
    }

    pub fn path(&self, mission: &Mission, naming: &Naming, index: usize) -> Table {
        let curve = &mission.curves()[index];
        let start = Table::new().set("point", to_film(curve.from)).set("leaving", to_film(curve.leaving).map(tenfold));
        let arriving = to_film(curve.arriving.map(|component| -component)).map(tenfold);
        let mut end = Table::new().set("point", to_film(curve.to)).set("arriving", arriving);
        if let Some(name) = curve.end.and_then(|ship| naming.ships.get(ship)) {
            end = end.set("name", name.as_str());
        }
        let mut path = Table::new().set("knots", [start, end]);
        let marker = |&(at, ship): &(f32, usize)| {
            Table::new()
                .set("name", naming.ships[ship].as_str())
                .set("segment", 1)
                .set("at", crate::convert::decimal(at))
        };
        let markers: Vec<Table> =
            mission.markers(index).iter().filter(|(at, _)| (0.0..=1.0).contains(at)).map(marker).collect();
        if !markers.is_empty() {
            path = path.set("markers", markers);
        }
        match (self.links[index].0, mission.successor(index)) {
            (Some(next), _) => path.set("next", path_name(next)),
            (None, Some(next)) => {
                path.comment(&format!("The game goes on to {}, by a jump or into a loop.", path_name(next)))
            }
            (None, None) => path,
        }
    }
}

/// A stored tangent is a tenth of the derivative. Moving the decimal point keeps the number short.
fn tenfold(number: f64) -> f64 {
    format!("{number}e1").parse().unwrap_or(number * 10.0)
}
