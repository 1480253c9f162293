//! Animation clips.

use crate::keys::Keys;
use crate::pose::BodyPose;
use crate::rig::Rig;
use crate::skeleton::Transform;
use glam::{DQuat, DVec3};

/// What a channel moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are glTF's")]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

/// One property of one node, over time.
#[derive(Debug)]
#[expect(missing_docs, reason = "the fields are named for what they hold")]
pub struct Channel {
    pub node: usize,
    pub property: Property,
    pub keys: Keys,
}

/// The channels of one animation.
#[derive(Debug, Default)]
pub struct Clip {
    /// In rising order of node.
    channels: Vec<Channel>,
}

impl Clip {
    /// The channels may come in any order.
    pub fn new(mut channels: Vec<Channel>) -> Self {
        channels.sort_by_key(|channel| channel.node);
        Self { channels }
    }

    fn channels_of(&self, node: usize) -> impl Iterator<Item = &Channel> {
        let first = self.channels.partition_point(|channel| channel.node < node);
        self.channels[first..].iter().take_while(move |channel| channel.node == node)
    }

    /// One node's place in its parent, given its place at rest.
    pub fn transform(&self, node: usize, time: f64, mut transform: Transform) -> Transform {
        self.channels_of(node).for_each(|channel| channel.apply(time, &mut transform));
        transform
    }

    /// The weight of one of a node's morph targets, if the clip sets it.
    pub fn morph(&self, node: usize, target: usize, time: f64) -> Option<f64> {
        let drives = |channel: &&Channel| channel.property == Property::Weights && target < channel.keys.width();
        self.channels_of(node).find(drives).map(|channel| channel.keys.eval::<1>(time, target)[0])
    }

    /// Sets every node and morph of a pose to the clip's at a time, or else to its rest.
    pub fn sample(&self, rig: &Rig, time: f64, pose: &mut BodyPose) {
        pose.rest(rig);
        for channel in &self.channels {
            channel.apply(time, &mut pose.locals[channel.node]);
            if channel.property == Property::Weights {
                let weights = &mut pose.morphs[rig.morphs_of(channel.node)];
                for (target, weight) in weights.iter_mut().enumerate().take(channel.keys.width()) {
                    *weight = channel.keys.eval::<1>(time, target)[0];
                }
            }
        }
    }
}

impl Channel {
    #[inline]
    fn apply(&self, time: f64, transform: &mut Transform) {
        match self.property {
            Property::Translation => transform.translation = DVec3::from(self.keys.eval(time, 0)),
            Property::Scale => transform.scale = DVec3::from(self.keys.eval(time, 0)),
            Property::Rotation => transform.rotation = DQuat::from_array(self.keys.rotation(time)),
            Property::Weights => {}
        }
    }
}
