//! Finding a head under its hat, and the eyes on it.

use super::{Humanoid, Search};
use crate::bone::{Bone, Side};
use crate::rig::Corners;
use crate::rig::Rig;
use crate::solid::Solid;
use crate::tree::Ray;
use crate::words::words;
use glam::DVec3;

const WORN: [&str; 14] = [
    "hat", "hair", "helm", "helmet", "hood", "cap", "crown", "horn", "horns", "antenna", "beard", "mask", "ears",
    "glasses",
];
/// With nothing better to go by, the eyes are this share of the way up the head.
const EYE_LEVEL: f64 = 0.45;

/// A face is looked at in this many columns, and as many rows.
const GRID: u32 = 5;

/// A face, in the standard axes of the head bone and from that bone's origin.
#[derive(Debug)]
pub struct Face {
    /// Points on it, from chin to brow, that can be seen from straight ahead.
    pub points: Vec<DVec3>,
    /// The box of the bare head.
    pub head: Corners,
    /// For each node, whether it is the mesh of something that is worn on the head.
    pub worn: Vec<bool>,
}

fn is_worn(name: &str) -> bool {
    words(name).iter().any(|word| WORN.contains(&word.as_str()))
}

impl Face {
    /// `hidden` has a flag for each node. With no solid, the face is the front of the head's box.
    pub fn find(rig: &Rig, humanoid: &Humanoid, solid: Option<&Solid>, hidden: &[bool]) -> Option<Self> {
        let (rest, node) = (&rig.skeleton.rest_placed, humanoid.own_node(Bone::Head)?);
        let (origin, eyes) = (humanoid.position(Bone::Head, rest)?, humanoid.position(Bone::Eyes, rest)?);
        let [low, high] = humanoid.head.filter(|[low, high]| (*high - *low).min_element() > 0.0)?;
        let (size, worn) = (high - low, Vec::from_iter(rig.written_names.iter().map(|name| is_worn(name))));
        let on_head = solid
            .iter()
            .flat_map(|solid| &solid.segments)
            .filter(|segment| !hidden[segment.mesh] && rig.skeleton.carries(node, segment.node));
        let point = |index: u32| {
            let [column, row] = [index % GRID, index / GRID].map(|step| f64::from(step) / f64::from(GRID - 1));
            let front = DVec3::new(eyes.x + (0.5 * column - 0.25) * size.x, eyes.y + (0.4 * row - 0.3) * size.y, low.z);
            let from = front - DVec3::Z * 3.0 * size.z;
            let ray = Ray { origin: humanoid.turn.inverse() * from, direction: humanoid.turn.inverse() * DVec3::Z };
            let hits =
                on_head.clone().filter_map(|segment| Some((segment.cast(ray, 3.6 * size.z)?, worn[segment.mesh])));
            let seen = hits
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .map(|(distance, is_worn)| (from + DVec3::Z * distance, is_worn));
            seen.or(solid.is_none().then_some((front, false)))
        };
        let found: Vec<(DVec3, bool)> = (0..GRID * GRID).filter_map(point).collect();
        // A helmet that hides it all is the face.
        let is_masked = found.iter().filter(|found| !found.1).count() < 3;
        let points = found
            .iter()
            .filter(|found| is_masked || !found.1)
            .map(|found| found.0)
            .chain(found.is_empty().then_some(eyes));
        Some(Self {
            points: points.map(|point| point - origin).collect(),
            head: [low - origin, high - origin],
            worn: worn.iter().map(|&is| is && !is_masked).collect(),
        })
    }
}

impl Search<'_> {
    /// The box at rest of the mesh that the head bone carries, less what is worn on it.
    pub fn head_box(&self) -> Option<Corners> {
        let head = self.get(Bone::Head)?;
        let rank = |&(mesh, [low, high]): &(usize, Corners)| {
            let words = words(&self.rig.written_names[mesh]);
            let has = |any: &[&str]| words.iter().any(|word| any.contains(&word.as_str()));
            // Floats that are not negative are in the same order as their bits.
            (!is_worn(&self.rig.written_names[mesh]), has(&["head", "face"]), (high - low).element_product().to_bits())
        };
        let own = self.cores(head).map(|hull| (true, hull));
        let rigid = self.children[head]
            .iter()
            .flat_map(|&child| self.hulls(child).filter(move |hull| hull.0 == child))
            .map(|hull| (false, hull));
        let best = own.chain(rigid).max_by_key(|(is_own, hull)| {
            let (is_bare, is_named, size) = rank(hull);
            (is_bare, is_named, *is_own, size)
        });
        best.map(|(_, (_, corners))| corners)
    }

    /// The point on the face between the eyes, at rest.
    pub fn eyes(&self, head: Option<Corners>) -> Option<DVec3> {
        let node = self.get(Bone::Head)?;
        let is_eyes = |&&node: &&usize| {
            self.rig.written_names[node].eq_ignore_ascii_case("eyes") && self.hulls(node).all(|hull| hull.0 != node)
        };
        if let Some(&eyes) = self.rig.skeleton.family(node).iter().find(is_eyes) {
            return Some(self.at(eyes));
        }
        match Side::BOTH.map(|side| self.get(Bone::Eye(side))) {
            // An eye turns about its centre, which is about a fifth of their spacing behind the face.
            [Some(left), Some(right)] => Some(
                self.at(left).midpoint(self.at(right)) + DVec3::NEG_Z * 0.2 * self.at(left).distance(self.at(right)),
            ),
            _ => {
                head.map(|[low, high]| DVec3::new(low.x.midpoint(high.x), low.y + EYE_LEVEL * (high.y - low.y), low.z))
            }
        }
    }
}
