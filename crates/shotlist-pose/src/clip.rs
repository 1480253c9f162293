//! Animation clips.

use crate::keys::{Interpolation, Keys};
use crate::pose::BodyPose;
use crate::rig::Rig;
use crate::skeleton::Transform;
use glam::{DQuat, DVec3};
use std::sync::{Arc, OnceLock};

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
    /// The indices of the channels that change, with those that share their times together.
    changing: Vec<usize>,
    /// Its first pose, made when it is first sampled. Most channels of a baked clip never leave it.
    opening: OnceLock<BodyPose>,
}

/// How a clip carries its model over the ground.
#[derive(Clone, Copy, Debug)]
pub struct Travel {
    /// The node whose movement counts.
    pub node: usize,
    /// Where that is, in the model, as the clip starts.
    pub start: DVec3,
    /// How far it has gone, level, by the clip's end.
    pub whole: DVec3,
}

impl Clip {
    /// The channels may come in any order.
    pub fn new(mut channels: Vec<Channel>) -> Self {
        channels.sort_by_key(|channel| channel.node);
        let mut changing: Vec<usize> =
            (0..channels.len()).filter(|&index| !channels[index].keys.is_constant()).collect();
        changing.sort_by_key(|&index| (channels[index].keys.times().len(), channels[index].keys.linear_times()));
        Self { channels, changing, opening: OnceLock::new() }
    }

    /// A clip of poses at 30 to the second, or as near that as fits its length.
    pub fn bake(rig: &Rig, length: f64, mut pose_at: impl FnMut(f64, &mut BodyPose)) -> Self {
        let steps = (30.0 * length).ceil().clamp(1.0, 3600.0) as usize;
        let times: Arc<[f32]> = (0..=steps).map(|step| (length * step as f64 / steps as f64) as f32).collect();
        let (mut values, mut pose) = (vec![[const { Vec::new() }; 4]; rig.skeleton.rest.len()], BodyPose::default());
        for &time in times.iter() {
            pose_at(time.into(), &mut pose);
            for (node, (values, local)) in values.iter_mut().zip(&pose.locals).enumerate() {
                let (translation, rotation, scale) = local.parts();
                for (values, own) in
                    values.iter_mut().zip([&translation[..], &rotation, &scale, &pose.morphs[rig.morphs_of(node)]])
                {
                    values.extend(own.iter().map(|&number| number as f32));
                }
            }
        }
        let properties = [Property::Translation, Property::Rotation, Property::Scale, Property::Weights];
        let channels = values
            .into_iter()
            .enumerate()
            .flat_map(|(node, values)| properties.into_iter().zip(values).map(move |own| (node, own)));
        let channel = |(node, (property, values)): (usize, (Property, Vec<f32>))| {
            let keys =
                Keys::new(Interpolation::Linear, times.clone(), values, None).ok().filter(|keys| keys.width() > 0)?;
            Some(Channel { node, property, keys })
        };
        Self::new(channels.filter_map(channel).collect())
    }

    /// Its channels, in rising order of node.
    pub fn channels(&self) -> &[Channel] {
        &self.channels
    }

    /// The nodes that it animates, some more than once.
    pub fn nodes(&self) -> impl Iterator<Item = usize> {
        self.channels.iter().map(|channel| channel.node)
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

    /// Where a node is in the model.
    pub fn position(&self, rig: &Rig, node: usize, time: f64) -> DVec3 {
        let local = |node: usize| self.transform(node, time, rig.skeleton.rest[node]);
        rig.skeleton
            .lineage(node)
            .map(local)
            .fold(DVec3::ZERO, |point, local| local.translation + local.rotation * (local.scale * point))
    }

    /// How far it carries a node. With no node given, that is the highest one that goes anywhere.
    pub fn travel(&self, rig: &Rig, length: f64, hips: Option<usize>) -> Option<Travel> {
        let of = |node| {
            let start = self.position(rig, node, 0.0);
            Travel { node, start, whole: (self.position(rig, node, length) - start).with_y(0.0) }
        };
        // A root bone that the animator moved for this purpose leaves the sway of the hips out of it.
        let slides = |&node: &usize| {
            self.channels_of(node)
                .any(|channel| channel.property == Property::Translation && !channel.keys.is_constant())
        };
        let carriers = rig
            .skeleton
            .parents_first
            .iter()
            .copied()
            .filter(|&node| hips.is_none_or(|hips| rig.skeleton.carries(node, hips)));
        carriers.filter(slides).map(of).find(|travel| travel.whole.length() > 1e-4)
    }

    /// Its first pose. The first call allocates, so a clip must be given the same rig ever after.
    pub fn opening(&self, rig: &Rig) -> &BodyPose {
        self.opening.get_or_init(|| {
            let mut pose = BodyPose::default();
            pose.rest(rig);
            self.channels.iter().for_each(|channel| channel.apply_to(rig, 0.0, &mut pose));
            pose
        })
    }

    /// Sets every node and morph of a pose to the clip's at a time, or else to its rest.
    pub fn sample(&self, rig: &Rig, time: f64, pose: &mut BodyPose) {
        let opening = self.opening(rig);
        pose.locals.clone_from(&opening.locals);
        pose.morphs.clone_from(&opening.morphs);
        let (mut located, mut between) = (None, (0, 0, 0.0));
        for channel @ Channel { node, property, keys } in self.changing.iter().map(|&index| &self.channels[index]) {
            if keys.linear_times() != located {
                (located, between) = (keys.linear_times(), keys.locate(time));
            }
            let local = &mut pose.locals[*node];
            match (located, property) {
                (Some(_), Property::Translation) => local.translation = keys.vector_between(between),
                (Some(_), Property::Scale) => local.scale = keys.vector_between(between),
                (Some(_), Property::Rotation) if let Some(rotation) = keys.rotation_between(between) => {
                    local.rotation = rotation
                }
                _ => channel.apply_to(rig, time, pose),
            }
        }
    }
}

impl Travel {
    /// How far it has gone, level, at a time within its clip.
    pub fn at(&self, clip: &Clip, rig: &Rig, time: f64) -> DVec3 {
        (clip.position(rig, self.node, time) - self.start).with_y(0.0)
    }
}

impl Channel {
    fn apply_to(&self, rig: &Rig, time: f64, pose: &mut BodyPose) {
        self.apply(time, &mut pose.locals[self.node]);
        if self.property == Property::Weights {
            for (target, weight) in pose.morphs[rig.morphs_of(self.node)].iter_mut().enumerate().take(self.keys.width())
            {
                *weight = self.keys.eval::<1>(time, target)[0];
            }
        }
    }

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
