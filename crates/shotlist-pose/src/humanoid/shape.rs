//! Finding bones by where they are: legs go to the ground, arms go out to the sides, and the head is between them.

use super::Search;
use crate::bone::{Bone, Limb, Side};
use glam::DVec3;

impl Search<'_> {
    pub fn by_shape(&mut self) {
        self.find_limbs(Limb::Leg);
        self.find_limbs(Limb::Arm);
        if self.get(Bone::Head).is_none() {
            self.offer(Bone::Head, self.find_head());
        }
    }

    /// The nodes that move vertices and are not in a limb that has been found. A mesh that only hangs on a bone is left out.
    fn free_nodes(&self) -> impl Iterator<Item = usize> {
        let skeleton = &self.rig.skeleton;
        let taken = Limb::ALL.map(|limb| self.get(limb.bones()[0]));
        let is_mesh = |node: usize| self.rig.pieces.binary_search_by_key(&node, |piece| piece.node).is_ok();
        let hangs = move |node: usize| {
            is_mesh(node)
                && self.children[node].is_empty()
                && skeleton.parents[node].is_none_or(|parent| !is_mesh(parent))
        };
        (0..self.moves.len()).filter(move |&node| {
            self.moves[node] && !hangs(node) && !taken.iter().flatten().any(|&limb| skeleton.carries(limb, node))
        })
    }

    fn find_limbs(&mut self, limb: fn(Side) -> Limb) -> Option<()> {
        if Side::BOTH.into_iter().any(|side| self.get(limb(side).bones()[0]).is_some()) {
            return None;
        }
        let (skeleton, is_leg) = (&self.rig.skeleton, matches!(limb(Side::Left), Limb::Leg(_)));
        let [bottom, top] =
            [f64::min, f64::max].map(|pick| self.free_nodes().map(|node| self.at(node).y).reduce(pick).unwrap_or(0.0));
        let middle = self.get(Bone::Hips).or(self.get(Bone::Head)).map_or(0.0, |node| self.at(node).x);
        let tip = |side: Side| {
            let out = |node: usize| (self.at(node).x - middle) * side.sign();
            let on_side = self.free_nodes().filter(|&node| out(node) > 0.01 * (top - bottom));
            let not_in_head =
                on_side.filter(|&node| self.get(Bone::Head).is_none_or(|head| !skeleton.carries(head, node)));
            // An arm may hang straight down, so being low counts a little for a hand.
            let score = |&node: &usize| if is_leg { -self.at(node).y } else { out(node) - 0.05 * self.at(node).y };
            not_in_head.max_by(|a, b| score(a).total_cmp(&score(b)))
        };
        let tips = [tip(Side::Left)?, tip(Side::Right)?];
        let trunk = skeleton.junction(&tips)?;
        for (side, tip) in Side::BOTH.into_iter().zip(tips) {
            let mut chain: Vec<usize> = skeleton.lineage(tip).take_while(|&node| node != trunk).collect();
            chain.reverse();
            // A limb's two bones are its two longest links. A leg's are measured downwards, which leaves out its foot.
            let length = |&link: &usize| {
                let way = self.at(chain[link + 1]) - self.at(chain[link]);
                if is_leg { -way.y } else { way.length() }
            };
            let mut links: Vec<usize> = (0..chain.len().checked_sub(1)?).collect();
            links.sort_by(|a, b| length(b).total_cmp(&length(a)));
            let (upper, lower) = match links[..] {
                [a, b, ..] => (a.min(b), a.max(b)),
                [only] => (only, only + 1),
                [] => return None,
            };
            let bones = limb(side).bones();
            [upper, lower, lower + 1]
                .into_iter()
                .zip(bones)
                .for_each(|(link, bone)| self.offer(bone, chain.get(link).copied()));
            if is_leg {
                self.offer(Bone::Toes(side), chain.get(lower + 2).copied());
            } else {
                self.offer(Bone::Shoulder(side), upper.checked_sub(1).map(|link| chain[link]));
            }
        }
        Some(())
    }

    /// Of the bones above the chest, the one that moves the most.
    fn find_head(&self) -> Option<usize> {
        let skeleton = &self.rig.skeleton;
        let arms = [self.get(Bone::UpperArm(Side::Left))?, self.get(Bone::UpperArm(Side::Right))?];
        let (chest, level) = (skeleton.junction(&arms)?, self.at(arms[0]).y);
        let rigid_children = |node: usize| {
            self.children[node]
                .iter()
                .copied()
                .filter(|&child| self.children[child].is_empty() && self.hulls(child).any(|hull| hull.0 == child))
        };
        let above_arms = |(_, [low, high]): (usize, [DVec3; 2])| {
            (high - low.with_y(low.y.max(level))).max(DVec3::ZERO).element_product()
        };
        let bulk = |&node: &usize| {
            rigid_children(node).chain([node]).flat_map(|node| self.hulls(node)).map(above_arms).sum::<f64>()
        };
        let candidates = self
            .free_nodes()
            .filter(|&node| skeleton.carries(chest, node) && arms.iter().all(|&arm| !skeleton.carries(node, arm)));
        candidates.max_by(|a, b| bulk(a).total_cmp(&bulk(b)))
    }

    /// The hips are where the legs and the spine meet, and the chest is where the arms and the neck do.
    pub fn settle_trunk(&mut self, are_hips_given: bool) {
        let skeleton = &self.rig.skeleton;
        let nodes = |bones: &[Bone]| bones.iter().filter_map(|&bone| self.get(bone)).collect::<Vec<_>>();
        let (legs, arms, head) =
            (nodes(&Side::BOTH.map(Bone::Thigh)), nodes(&Side::BOTH.map(Bone::UpperArm)), nodes(&[Bone::Head]));
        let carried = [&legs[..], &head].concat();
        let carries_all = |hips: usize| carried.iter().all(|&node| skeleton.carries(hips, node));
        if !are_hips_given && !legs.is_empty() && !self.get(Bone::Hips).is_some_and(carries_all) {
            self.found[Bone::Hips.index()] = skeleton.junction(&carried).or(self.get(Bone::Hips));
        }
        let Some(&head) = head.first() else { return };
        let hips = self.get(Bone::Hips);
        let is_above_hips = |&node: &usize| hips.is_none_or(|hips| node != hips && skeleton.carries(hips, node));
        let under_neck = skeleton.parents[self.get(Bone::Neck).unwrap_or(head)];
        self.offer(
            Bone::Chest,
            if arms.is_empty() { under_neck } else { skeleton.junction(&[&arms[..], &[head]].concat()) }
                .filter(is_above_hips),
        );
        let Some(chest) = self.get(Bone::Chest) else { return };
        self.offer(Bone::Neck, skeleton.lineage(head).skip(1).take_while(|&node| node != chest).last());
        // A bone that sits on the very hips would swing the whole waist, so the spine is the first that is higher.
        let is_higher = |&node: &usize| hips.is_some_and(|hips| self.at(node).y > self.at(hips).y);
        self.offer(Bone::Spine, skeleton.lineage(chest).take_while(is_above_hips).filter(is_higher).last());
    }
}
