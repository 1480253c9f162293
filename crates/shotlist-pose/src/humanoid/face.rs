//! Finding a head under its hat, and the eyes on it.

use super::Search;
use crate::bone::{Bone, Side};
use crate::rig::Corners;
use crate::words::words;
use glam::DVec3;

const WORN: [&str; 14] = [
    "hat", "hair", "helm", "helmet", "hood", "cap", "crown", "horn", "horns", "antenna", "beard", "mask", "ears",
    "glasses",
];
/// With nothing better to go by, the eyes are this share of the way up the head.
const EYE_LEVEL: f64 = 0.45;

impl Search<'_> {
    /// The box at rest of the mesh that the head bone carries, less what is worn on it.
    pub fn head_box(&self) -> Option<Corners> {
        let head = self.get(Bone::Head)?;
        let rank = |&(mesh, [low, high]): &(usize, Corners)| {
            let words = words(&self.rig.written_names[mesh]);
            let has = |any: &[&str]| words.iter().any(|word| any.contains(&word.as_str()));
            // Floats that are not negative are in the same order as their bits.
            (!has(&WORN), has(&["head", "face"]), (high - low).element_product().to_bits())
        };
        let own = self.hulls(head).map(|hull| (true, hull));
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
