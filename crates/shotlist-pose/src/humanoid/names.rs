//! Finding bones by their names.

use super::Search;
use crate::bone::{Bone, Limb, Side};
use crate::words::words;

/// What a bone may be called, best first, without its side.
fn names_of(bone: Bone) -> &'static [&'static str] {
    match bone {
        Bone::Hips => &["hips", "pelvis", "hip"],
        Bone::Spine | Bone::Chest | Bone::Eyes => &[],
        Bone::Neck => &["neck"],
        Bone::Head => &["head"],
        Bone::Jaw => &["jaw", "lowerjaw", "jawroot"],
        Bone::Shoulder(_) => &["clavicle", "collar", "shoulder"],
        Bone::UpperArm(_) => &["upperarm", "armupper", "uparm", "shldr", "shldrbend", "arm"],
        Bone::Forearm(_) => &["forearm", "lowerarm", "armlower", "forearmbend", "elbow"],
        Bone::Hand(_) => &["hand", "wrist"],
        Bone::Thigh(_) => &["thigh", "upperleg", "legupper", "upleg", "thighbend", "leg"],
        Bone::Shin(_) => &["shin", "lowerleg", "leglower", "calf", "knee", "leg"],
        Bone::Foot(_) => &["foot", "ankle"],
        Bone::Toes(_) => &["toebase", "toes", "toe", "ball"],
        Bone::Eye(_) => &["eye", "faceeye"],
    }
}

fn side_of(bone: Bone) -> Option<Side> {
    use Bone::{Eye, Foot, Forearm, Hand, Shin, Shoulder, Thigh, Toes, UpperArm};
    if let Shoulder(side) | UpperArm(side) | Forearm(side) | Hand(side) | Thigh(side) | Shin(side) | Foot(side)
    | Toes(side) | Eye(side) = bone
    {
        Some(side)
    } else {
        None
    }
}

/// A name's side, and its other words.
fn split_side(name: &str) -> (Option<Side>, Vec<String>) {
    let (mut side, mut rest) = (None, Vec::new());
    for word in words(name) {
        let sides = [("left", Side::Left), ("right", Side::Right)];
        match sides.into_iter().find(|(whole, _)| word.starts_with(whole) || word == whole[..1]) {
            Some((whole, found)) => {
                side = Some(found);
                rest.extend(word.get(whole.len()..).filter(|more| !more.is_empty()).map(str::to_owned));
            }
            None if ["jnt", "joint", "bone", "bind", "def"].contains(&word.as_str()) => {}
            None => rest.push(word),
        }
    }
    (side, rest)
}

impl Search<'_> {
    /// VRM lists its bones under names that the table above has too.
    pub fn by_declaration(&mut self) {
        for (name, node) in &self.rig.declared_bones {
            let (side, words) = split_side(name);
            let bone = Bone::from_name(name).or_else(|| {
                Bone::all().find(|&bone| side_of(bone) == side && names_of(bone).contains(&words.concat().as_str()))
            });
            bone.into_iter().for_each(|bone| self.offer(bone, Some(*node)));
        }
    }

    pub fn by_name(&mut self) {
        let (skeleton, rig) = (&self.rig.skeleton, self.rig);
        let names: Vec<_> =
            skeleton.parents_first.iter().map(|&node| (node, split_side(&rig.written_names[node]))).collect();
        let mut is_mesh = vec![false; skeleton.rest.len()];
        rig.pieces.iter().for_each(|piece| is_mesh[piece.node] = true);
        for bone in Bone::all() {
            // A limb's lower bones are looked for under its upper one, where they may move no vertex of their own.
            let above = match bone {
                Bone::Forearm(side) => self.get(Bone::UpperArm(side)),
                Bone::Hand(side) => self.get(Bone::Forearm(side)),
                Bone::Shin(side) => self.get(Bone::Thigh(side)),
                Bone::Foot(side) => self.get(Bone::Shin(side)),
                Bone::Toes(side) => self.get(Bone::Foot(side)),
                Bone::Jaw | Bone::Eye(_) => self.get(Bone::Head),
                _ => None,
            };
            let rank = |(node, (side, words)): &(usize, (Option<Side>, Vec<String>))| {
                let is_under = above.is_some_and(|above| skeleton.carries(above, *node));
                let may_be_loose = above.is_none() || matches!(bone, Bone::Foot(_) | Bone::Hand(_));
                if *side != side_of(bone)
                    || self.found.contains(&Some(*node))
                    || !(is_under || self.moves[*node] && may_be_loose)
                {
                    return None;
                }
                // Whatever comes before the name proper is a prefix, such as a rig's or a character's name.
                let ends_with = |name: &&str| (0..words.len()).any(|first| words[first..].concat() == *name);
                Some((is_mesh[*node], !is_under, names_of(bone).iter().position(ends_with)?, words.len(), *node))
            };
            // Of equals, the one nearest the root wins over its twist bones.
            let best = names
                .iter()
                .filter_map(rank)
                .min_by_key(|&(is_mesh, is_loose, name, words, _)| (is_mesh, is_loose, name, words));
            self.offer(bone, best.map(|best| best.4));
        }
        for [upper, lower, end] in Limb::ALL.map(Limb::bones) {
            if self.get(upper).is_some() != self.get(lower).is_some()
                && self.get(end).is_none()
                && rig.declared_bones.is_empty()
            {
                self.complete_limb([upper, lower]);
            }
        }
    }

    /// Gives a limb that has only its upper bone named that bone's child too.
    fn complete_limb(&mut self, [upper, lower]: [Bone; 2]) {
        let is_bone = |&&child: &&usize| self.rig.pieces.iter().all(|piece| piece.node != child);
        self.offer(lower, self.get(upper).and_then(|upper| self.children[upper].iter().find(is_bone).copied()));
    }
}
