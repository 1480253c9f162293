//! Finding the standard bones in any skeleton, and giving them the same axes on every body.
//!
//! Everything here is in the character's axes: +Y is up, it faces −Z, and its right hand is towards +X. Lengths are the
//! model's own.

mod face;
mod names;
mod shape;

pub use face::Face;

use crate::bone::{Bone, Limb, Side};
use crate::rig::{Corners, Rig, transformed};
use crate::turn::{arc, rotation_of};
use glam::{DAffine3, DQuat, DVec3};

/// A standard bone as a point and axes that are fixed to a node.
#[derive(Clone, Copy, Debug)]
struct Joint {
    node: usize,
    /// It is zero for a bone that the model has. One that it lacks rides on a neighbour.
    offset: DVec3,
    /// From the standard axes to the node's.
    correction: DQuat,
    is_own: bool,
}

/// The standard bones of one model.
#[derive(Debug)]
pub struct Humanoid {
    /// Turns the model's axes into the character's.
    pub turn: DQuat,
    joints: [Option<Joint>; Bone::COUNT],
    /// The box of its bare head at rest.
    pub head: Option<Corners>,
    /// For each limb whose end does not hang from it, where that end belongs in the axes of its lower bone.
    loose_ends: [Option<DVec3>; 4],
}

/// A search for the nodes of the standard bones.
struct Search<'a> {
    rig: &'a Rig,
    /// Each node's place at rest, in the character's axes.
    placed: Vec<DAffine3>,
    /// Each node's children that move any vertex, themselves or by their descendants. Controls and helpers do not.
    children: Vec<Vec<usize>>,
    moves: Vec<bool>,
    found: [Option<usize>; Bone::COUNT],
}

impl<'a> Search<'a> {
    fn new(rig: &'a Rig, turn: DQuat) -> Self {
        let skeleton = &rig.skeleton;
        // A file of clips alone has no vertices to go by.
        let mut moves = vec![rig.pieces.is_empty(); skeleton.rest.len()];
        rig.pieces.iter().flat_map(|piece| &piece.hulls).for_each(|&(node, _)| moves[node] = true);
        for &node in skeleton.parents_first.iter().rev() {
            skeleton.parents[node].into_iter().for_each(|parent| moves[parent] |= moves[node]);
        }
        let mut children = skeleton.children();
        children.iter_mut().for_each(|own| own.retain(|&child| moves[child]));
        let placed = skeleton.rest_placed.iter().map(|&placed| DAffine3::from_quat(turn) * placed).collect();
        Self { rig, placed, children, moves, found: [None; Bone::COUNT] }
    }

    fn get(&self, bone: Bone) -> Option<usize> {
        self.found[bone.index()]
    }

    /// Notes a bone's node, unless it has one or that node is another bone's.
    fn offer(&mut self, bone: Bone, node: Option<usize>) {
        if self.get(bone).is_none() && !self.found.contains(&node) {
            self.found[bone.index()] = node;
        }
    }

    fn at(&self, node: usize) -> DVec3 {
        self.placed[node].translation
    }

    /// The boxes at rest of the vertices that a node moves, each with the node of its mesh.
    fn hulls(&self, node: usize) -> impl Iterator<Item = (usize, Corners)> {
        let of_pieces = self.rig.pieces.iter().flat_map(|piece| piece.hulls.iter().map(|hull| (piece.node, hull)));
        of_pieces
            .filter(move |(_, hull)| hull.0 == node)
            .map(move |(mesh, hull)| (mesh, transformed(&self.placed[node], hull.1)))
    }

    /// The same, of the vertices that it moves most.
    fn cores(&self, node: usize) -> impl Iterator<Item = (usize, Corners)> {
        let of_pieces = self.rig.pieces.iter().flat_map(|piece| piece.cores.iter().map(|core| (piece.node, core)));
        of_pieces
            .filter(move |(_, core)| core.0 == node)
            .map(move |(mesh, core)| (mesh, transformed(&self.placed[node], core.1)))
    }

    /// Where a limb's lower bone ends, if nothing names a hand or a foot.
    fn tip(&self, upper: usize, lower: usize) -> DVec3 {
        let (start, skeleton) = (self.at(lower), &self.rig.skeleton);
        let is_mesh = |node: usize| self.rig.pieces.iter().any(|piece| piece.node == node);
        let children =
            skeleton.family(lower).iter().filter(|&&node| skeleton.parents[node] == Some(lower) && !is_mesh(node));
        let (sum, count) =
            children.fold((DVec3::ZERO, 0.0), |(sum, count), &child| (sum + self.at(child), count + 1.0));
        if count > 0.0 && (sum / count).distance(start) > 0.2 * start.distance(self.at(upper)) {
            sum / count
        } else {
            2.0 * start - self.at(upper)
        }
    }
}

impl Humanoid {
    /// Finds what it can: first `given`, then what the file declares, then by name, and then by shape.
    pub fn find(rig: &Rig, turn: DQuat, given: &[(Bone, usize)]) -> Self {
        let mut search = Search::new(rig, turn);
        given.iter().for_each(|&(bone, node)| search.found[bone.index()] = Some(node));
        search.by_declaration();
        search.by_name();
        search.by_shape();
        search.settle_trunk(given.iter().any(|given| given.0 == Bone::Hips));

        let mut humanoid = Self { turn, joints: [None; Bone::COUNT], head: search.head_box(), loose_ends: [None; 4] };
        for bone in Bone::all() {
            search.get(bone).into_iter().for_each(|node| humanoid.fix(&search, bone, node, None));
        }
        humanoid.add_stand_ins(&search);
        Limb::ALL.into_iter().enumerate().for_each(|(index, limb)| _ = humanoid.straighten(&search, index, limb));
        humanoid
    }

    /// Fixes a bone to a node: at a point if it is a stand-in, and otherwise at the node's origin.
    fn fix(&mut self, search: &Search, bone: Bone, node: usize, point: Option<DVec3>) {
        let offset = point
            .map(|point| search.placed[node].inverse().transform_point3(point))
            .filter(|offset| offset.is_finite());
        let correction = rotation_of(&search.rig.skeleton.rest_placed[node]).inverse() * self.turn.inverse();
        self.joints[bone.index()] =
            Some(Joint { node, offset: offset.unwrap_or_default(), correction, is_own: point.is_none() });
    }

    fn add_stand_ins(&mut self, search: &Search) {
        let mut stand_in = |bone: Bone, on: Bone, point: &dyn Fn(&Self) -> Option<DVec3>| {
            if let (None, Some(node), Some(point)) = (self.node(bone), self.node(on), point(self)) {
                self.fix(search, bone, node, Some(point));
            }
        };
        let at = |own: &Self, bone| own.position(bone, &search.rig.skeleton.rest_placed);
        stand_in(Bone::Chest, Bone::Hips, &|own| Some(at(own, Bone::Hips)?.lerp(at(own, Bone::Head)?, 0.6)));
        stand_in(Bone::Spine, Bone::Chest, &|own| at(own, Bone::Chest));
        stand_in(Bone::Neck, Bone::Chest, &|own| at(own, Bone::Head));
        stand_in(Bone::Eyes, Bone::Head, &|own| search.eyes(own.head).or(at(own, Bone::Head)));
        stand_in(Bone::Jaw, Bone::Head, &|own| Some(at(own, Bone::Head)?.midpoint(at(own, Bone::Eyes)?)));
        for side in Side::BOTH {
            for [upper, lower, end] in [Limb::Arm(side), Limb::Leg(side)].map(Limb::bones) {
                stand_in(end, lower, &|own| Some(search.tip(own.node(upper)?, own.node(lower)?)));
            }
            stand_in(Bone::Shoulder(side), Bone::Chest, &|own| at(own, Bone::UpperArm(side)));
            stand_in(Bone::Toes(side), Bone::Foot(side), &|own| {
                let ankle = at(own, Bone::Foot(side))?;
                Some(ankle + DVec3::NEG_Z * 0.3 * ankle.distance(at(own, Bone::Shin(side))?))
            });
        }
    }

    /// Gives a limb's bones the axes that they would have in a T-pose, whatever its pose at rest.
    fn straighten(&mut self, search: &Search, index: usize, limb: Limb) -> Option<()> {
        let (bones, skeleton) = (limb.bones(), &search.rig.skeleton);
        let [upper, lower, end] =
            [self.joints[bones[0].index()]?, self.joints[bones[1].index()]?, self.joints[bones[2].index()]?];
        let [a, b, c] = [upper, lower, end].map(|joint| search.placed[joint.node].transform_point3(joint.offset));
        let way = match limb {
            Limb::Arm(side) => DVec3::X * side.sign(),
            Limb::Leg(_) => DVec3::NEG_Y,
        };
        let first = arc(b - a, way);
        let second = arc(first * (c - b), way) * first;
        // A hand goes with its forearm, but a foot is flat on the ground already.
        let third = if matches!(limb, Limb::Arm(_)) { second } else { DQuat::IDENTITY };
        for (bone, straightening) in bones.into_iter().zip([first, second, third]) {
            self.joints[bone.index()].as_mut()?.correction *= straightening.inverse();
        }
        if !skeleton.carries(lower.node, end.node) {
            self.loose_ends[index] =
                Some(search.placed[lower.node].inverse().transform_point3(c)).filter(|end| end.is_finite());
        }
        Some(())
    }

    /// The node that a bone is, or rides on.
    #[inline]
    pub fn node(&self, bone: Bone) -> Option<usize> {
        Some(self.joints[bone.index()].as_ref()?.node)
    }

    /// The node that a bone is, if the model has one for it.
    #[inline]
    pub fn own_node(&self, bone: Bone) -> Option<usize> {
        Some(self.joints[bone.index()].as_ref().filter(|joint| joint.is_own)?.node)
    }

    /// Whether it has a head over two arms and two legs, as an animal or a prop with such names does not.
    pub fn is_person(&self, rig: &Rig) -> bool {
        let at = |bone| self.own_node(bone).and(self.position(bone, &rig.skeleton.rest_placed));
        let trunk = at(Bone::Head).zip(at(Bone::Thigh(Side::Left))).map_or(DVec3::ZERO, |(head, hip)| head - hip);
        Limb::ALL.into_iter().all(|limb| self.lacks(limb).is_none()) && trunk.y > trunk.z.abs()
    }

    /// The first bone that a limb lacks.
    pub fn lacks(&self, limb: Limb) -> Option<Bone> {
        limb.bones()[..2].iter().copied().find(|&bone| self.own_node(bone).is_none())
    }

    /// Where a bone is, given each node's place in the model.
    #[inline]
    pub fn position(&self, bone: Bone, placed: &[DAffine3]) -> Option<DVec3> {
        let joint = self.joints[bone.index()].as_ref()?;
        Some(self.turn * placed[joint.node].transform_point3(joint.offset))
    }

    /// How a bone is turned from a T-pose.
    #[inline]
    pub fn rotation(&self, bone: Bone, placed: &[DAffine3]) -> Option<DQuat> {
        let joint = self.joints[bone.index()].as_ref()?;
        Some(self.turn * rotation_of(&placed[joint.node]) * joint.correction)
    }

    /// Where a limb ends, if its hand or foot is not its child and so must be put there.
    pub(crate) fn loose_end(&self, limb: Limb, placed: &[DAffine3]) -> Option<DVec3> {
        let end = self.loose_ends[Limb::ALL.iter().position(|&known| known == limb)?]?;
        Some(self.turn * placed[self.node(limb.bones()[1])?].transform_point3(end))
    }
}
