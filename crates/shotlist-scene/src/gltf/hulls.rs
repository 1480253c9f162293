//! Boxes that ride on a model's nodes, which bound it in any pose at the cost of its nodes and not of its vertices.
//!
//! A skinned vertex is a weighted mean of where its joints would put it. It is in the box of each of those joints, so it
//! is in any box that holds them all.

use glam::{DAffine3, DVec3};
use std::collections::BTreeMap;

/// A least and a greatest corner.
type Corners = [DVec3; 2];

/// For each node that moves any vertex, the box of those vertices in its axes. Under `None` are those that never move.
#[derive(Default)]
pub(super) struct Hulls(BTreeMap<Option<usize>, Corners>);

fn union(a: Corners, b: Corners) -> Corners {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// The box around a box that has been transformed.
pub(super) fn transformed(matrix: &DAffine3, [low, high]: Corners) -> Corners {
    let (middle, half) = (matrix.transform_point3(low.midpoint(high)), matrix.matrix3.abs() * (0.5 * (high - low)));
    [middle - half, middle + half]
}

impl Hulls {
    pub fn add(&mut self, node: Option<usize>, corners: Corners) {
        self.0.entry(node).and_modify(|known| *known = union(*known, corners)).or_insert(corners);
    }

    /// The box around them all, given each node's transform in the model's axes.
    pub fn bounds(&self, nodes: &[DAffine3]) -> Option<Corners> {
        self.0
            .iter()
            .map(|(node, &corners)| node.map_or(corners, |node| transformed(&nodes[node], corners)))
            .reduce(union)
    }
}
