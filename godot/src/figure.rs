//! The nodes, bones and blend shapes of an imported model, posed as the film has them.
//!
//! Godot rearranges a model as it imports it, and may turn its bones' axes. So each part is found by name, and is moved
//! from its own place at rest just as the film's node has moved from its.

use crate::convert;
use godot::classes::{BoneAttachment3D, MeshInstance3D, Skeleton3D};
use godot::prelude::*;
use shotlist::inspect::{BodyPose, Rig};
use std::collections::HashMap;

enum Target {
    Node(Gd<Node3D>),
    Bone(Gd<Skeleton3D>, i32),
}

struct Part {
    target: Target,
    parent: Option<usize>,
    /// Its place at rest, in its parent and in the model.
    local: Transform3D,
    rest: Transform3D,
    /// The film's node that it is.
    node: Option<usize>,
    /// Its place in that node's axes, unless Godot moves it: as it does a skin, or an attachment.
    offset: Option<Transform3D>,
    /// Whether the film has hidden it.
    is_hidden: bool,
}

pub struct Figure {
    /// Parents come before their children.
    parts: Vec<Part>,
    /// Where each is in the model, in the pose that is being put on it.
    placed: Vec<Transform3D>,
    has_moved: bool,
}

fn narrow(columns: [[f64; 3]; 4]) -> Transform3D {
    let [x, y, z, origin] = columns.map(convert::vector);
    Transform3D::from_cols(x, y, z, origin)
}

/// A name, less what Godot may change in it.
fn key(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Figure {
    pub fn find(model: &Gd<Node3D>, rig: &Rig) -> Self {
        let mut figure = Self { parts: Vec::new(), placed: Vec::new(), has_moved: false };
        figure.add_children(model, None, 0);
        let mut named: HashMap<String, Vec<usize>> = HashMap::new();
        rig.written_names.iter().enumerate().for_each(|(node, name)| named.entry(key(name)).or_default().push(node));
        let at_rest = |node: usize| narrow(rig.skeleton.rest_placed[node].to_cols_array_2d());
        for part in &mut figure.parts {
            let (name, mesh) = match &part.target {
                Target::Node(node) if node.is_class("BoneAttachment3D") || node.is_class("Skeleton3D") => continue,
                Target::Node(node) => (node.get_name().to_string(), node.clone().try_cast::<MeshInstance3D>().ok()),
                Target::Bone(skeleton, bone) => (skeleton.get_bone_name(*bone).to_string(), None),
            };
            // Godot tells two of a name apart by adding a number.
            let name = key(&name);
            let nodes = named.get(&name).or_else(|| named.get(name.trim_end_matches(char::is_numeric)));
            let unlikeness = |&node: &usize| {
                let is_other_kind = mesh.is_some() != rig.pieces.iter().any(|piece| piece.node == node);
                (is_other_kind, at_rest(node).origin.distance_to(part.rest.origin).to_bits())
            };
            part.node = nodes.and_then(|nodes| nodes.iter().copied().min_by_key(unlikeness));
            let is_skin = mesh.is_some_and(|mesh| mesh.get_skin().is_some());
            part.offset = part
                .node
                .map(|node| at_rest(node).affine_inverse() * part.rest)
                .filter(|offset| offset.is_finite() && !is_skin);
        }
        figure
    }

    fn add(&mut self, target: Target, parent: Option<usize>, local: Transform3D) -> usize {
        let rest = parent.map_or(local, |parent| self.parts[parent].rest * local);
        self.parts.push(Part { target, parent, local, rest, node: None, offset: None, is_hidden: false });
        self.parts.len() - 1
    }

    fn add_bone(&mut self, skeleton: &Gd<Skeleton3D>, bone: i32, parent: usize) {
        let own = self.add(Target::Bone(skeleton.clone(), bone), Some(parent), skeleton.get_bone_rest(bone));
        skeleton.get_bone_children(bone).as_slice().iter().for_each(|&child| self.add_bone(skeleton, child, own));
    }

    /// `first_bone` is where the node's own bones start among the parts, if it is a skeleton.
    fn add_children(&mut self, node: &Gd<Node3D>, part: Option<usize>, first_bone: usize) {
        for child in node.get_children().iter_shared().filter_map(|child| child.try_cast::<Node3D>().ok()) {
            let attached = child.clone().try_cast::<BoneAttachment3D>().ok().and_then(|attachment| {
                let is_its_bone =
                    |part: &Part| matches!(part.target, Target::Bone(_, bone) if bone == attachment.get_bone_idx());
                Some(first_bone + self.parts[first_bone..].iter().position(is_its_bone)?)
            });
            let local = if attached.is_some() { Transform3D::IDENTITY } else { child.get_transform() };
            let own = self.add(Target::Node(child.clone()), attached.or(part), local);
            if let Ok(skeleton) = child.clone().try_cast::<Skeleton3D>() {
                skeleton.get_parentless_bones().as_slice().iter().for_each(|&bone| self.add_bone(&skeleton, bone, own));
            }
            self.add_children(&child, Some(own), own);
        }
    }

    /// Whether it is the film's model at all.
    pub fn is_found(&self) -> bool {
        self.parts.iter().any(|part| part.node.is_some())
    }

    pub fn has_bones(&self) -> bool {
        self.parts.iter().any(|part| matches!(part.target, Target::Bone(..)))
    }

    /// If `moves` is false, nodes are only hidden and shown.
    pub fn pose(&mut self, rig: &Rig, pose: &BodyPose, moves: bool) {
        self.placed.clear();
        self.has_moved |= moves;
        for part in &mut self.parts {
            part.hide(part.node.is_some_and(|node| pose.hidden.get(node) == Some(&true)));
            let above = part.parent.map_or(Transform3D::IDENTITY, |parent| self.placed[parent]);
            let moved = part.node.zip(part.offset).filter(|_| moves);
            let moved =
                moved.and_then(|(node, offset)| Some(narrow(pose.placed.get(node)?.to_cols_array_2d()) * offset));
            self.placed.push(moved.unwrap_or(above * part.local));
            moved.into_iter().for_each(|moved| part.put(above.affine_inverse() * moved));
            if let Some(weights) = part.node.filter(|_| moves).and_then(|node| pose.morphs.get(rig.morphs_of(node))) {
                part.shape(weights);
            }
        }
    }

    /// Shows what the film has hidden. With `to_rest`, it also undoes the film's pose.
    pub fn release(&mut self, rig: Option<&Rig>, to_rest: bool) {
        for part in &mut self.parts {
            part.hide(false);
            if let Some(node) = part.node.filter(|_| to_rest && self.has_moved) {
                part.offset.into_iter().for_each(|_| part.put(part.local));
                let morphs = rig.and_then(|rig| rig.morphs.get(rig.morphs_of(node))).unwrap_or_default();
                part.shape(&Vec::from_iter(morphs.iter().map(|morph| morph.rest)));
            }
        }
    }
}

impl Part {
    fn node(&mut self) -> Option<&mut Gd<Node3D>> {
        if let Target::Node(node) = &mut self.target {
            Some(node).filter(|node| node.is_instance_valid())
        } else {
            None
        }
    }

    fn hide(&mut self, is_hidden: bool) {
        let was_hidden = self.is_hidden;
        // What the game itself has hidden is not the film's to show.
        if is_hidden != was_hidden
            && let Some(node) = self.node().filter(|node| was_hidden || node.is_visible())
        {
            node.set_visible(!is_hidden);
            self.is_hidden = is_hidden;
        }
    }

    fn put(&mut self, local: Transform3D) {
        match &mut self.target {
            _ if !local.is_finite() => {}
            Target::Node(node) if node.is_instance_valid() => node.set_transform(local),
            Target::Bone(skeleton, bone) if skeleton.is_instance_valid() => skeleton.set_bone_pose(*bone, local),
            _ => {}
        }
    }

    fn shape(&mut self, weights: &[f64]) {
        let mesh =
            self.node().filter(|_| !weights.is_empty()).and_then(|node| node.clone().try_cast::<MeshInstance3D>().ok());
        if let Some(mut mesh) = mesh {
            (0..mesh.get_blend_shape_count())
                .zip(weights)
                .for_each(|(shape, &weight)| mesh.set_blend_shape_value(shape, weight as f32));
        }
    }
}
