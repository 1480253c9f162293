//! Moving a model's own nodes and morph targets, over whatever its clips do.

use crate::data::IndexedModel;
use crate::kit::{Changes, Fields, Quantity, Reader, Timed, Track};
use glam::{DQuat, DVec3};
use shotlist_math::rotation;
use shotlist_pose::{BodyPose, Rig};
use shotlist_text::{Entry, Place, form};
use std::collections::BTreeMap;

form! { NODE "Node", "A node of a model, moved about its own origin and in its own axes, over whatever clips do to it." {
    "offset": Track(&Point) => "A slide.",
    "yaw": Track(&Number) => "A turn about its Y.",
    "pitch": Track(&Number) => "A turn about its X.",
    "roll": Track(&Number) => "A turn about its Z.",
    "visible": Track(&Flag) => "Whether it and all that it carries are drawn. It wins over the model's `hide`.",
}}

/// An actor's `nodes` and `morphs`, by name.
#[derive(Clone, Default)]
pub(crate) struct ModelTracks {
    pub nodes: BTreeMap<String, NodeTracks>,
    pub morphs: BTreeMap<String, (Track<1>, Place)>,
}

#[derive(Clone)]
pub(crate) struct NodeTracks {
    pub place: Place,
    offset: Track<3>,
    angles: [Track<1>; 3],
    visible: Option<Track<1>>,
}

impl ModelTracks {
    /// Reads `nodes` and `morphs`, and keeps whatever they do not mention.
    pub fn read(&mut self, c: &mut Reader, fields: Fields) {
        for entry in c.named(fields, "nodes") {
            c.in_entry("nodes", &entry.key, |c| c.in_motion(|c| self.read_node(c, entry)));
        }
        for Entry { key, node, place, .. } in c.named(fields, "morphs") {
            let weight =
                c.in_entry("morphs", key, |c| c.in_motion(|c| c.track(node, Quantity::ANY.within(-10.0, 10.0))));
            self.morphs.extend(weight.map(|weight| (key.clone(), (weight, *place))));
        }
    }

    fn read_node(&mut self, c: &mut Reader, entry: &Entry) {
        let Some(fields) = c.open(&entry.node, &NODE) else { return };
        let still = || NodeTracks {
            place: entry.place,
            offset: Track::Constant([0.0; 3]),
            angles: [0.0; 3].map(Track::of),
            visible: None,
        };
        let node = self.nodes.entry(entry.key.clone()).or_insert_with(still);
        c.replace_track(fields, "offset", Quantity::LENGTH, &mut node.offset);
        for (key, angle) in ["yaw", "pitch", "roll"].into_iter().zip(&mut node.angles) {
            c.replace_track(fields, key, Quantity::ANY, angle);
        }
        node.visible = c.optional(fields, "visible", |c, node| c.track(node, Quantity::FLAG)).or(node.visible.take());
    }

    /// The nodes that are never visible.
    pub fn always_hidden(&self) -> impl Iterator<Item = &String> {
        let is_hidden =
            |node: &NodeTracks| node.visible.as_ref().and_then(Track::constant).is_some_and(|[shown]| shown < 0.5);
        self.nodes.iter().filter(move |(_, node)| is_hidden(node)).map(|(name, _)| name)
    }

    pub fn note_changes(&self, changes: &mut Changes) {
        for NodeTracks { place: _, offset, angles, visible } in self.nodes.values() {
            changes.with_track(offset);
            angles.iter().chain(visible).for_each(|track| changes.with_track(track));
        }
        self.morphs.values().for_each(|(weight, _)| changes.with_track(weight));
    }

    /// Lays them over a pose. Its `hidden` has only each node's own flag, and not yet its parents'.
    pub fn apply(&self, cx: &mut impl Timed, model: &IndexedModel, rig: &Rig, pose: &mut BodyPose) {
        for (node, tracks) in self.nodes.iter().filter_map(|(name, tracks)| Some((model.node(name)?, tracks))) {
            let local = &mut pose.locals[node];
            // An offset is in the model's metres, though a rig's own units are often hundredths of those.
            let unit = rig.skeleton.parents[node]
                .map_or(1.0, |parent| rig.skeleton.rest_placed[parent].matrix3.y_axis.length());
            local.translation += local.rotation * DVec3::from(tracks.offset.eval(cx)) / unit.max(1e-12);
            let angles = [0, 1, 2].map(|axis| tracks.angles[axis].get(cx));
            if angles != [0.0; 3] {
                local.rotation *= DQuat::from_array(rotation::from_angles(angles));
            }
            tracks.visible.iter().for_each(|visible| pose.hidden[node] = visible.get(cx) < 0.5);
        }
        for (name, (weight, _)) in &self.morphs {
            let weight = weight.get(cx);
            model.morphs(name).iter().for_each(|&morph| pose.morphs[morph] = weight);
        }
    }
}
