//! Animation clips. They are checked and timed when a model is opened, and their keys are read when first needed.

use super::container::Container;
use super::{each, lookup};

use gltf::json::validation::Checked;
use gltf::json::{self, Accessor, Index, animation};

use shotlist_pose::{Channel, Clip, Interpolation, Keys, Property};
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

pub(super) struct LazyClip {
    pub length: f64,
    channels: Vec<LazyChannel>,
    read: OnceLock<Result<Arc<Clip>, String>>,
}

struct LazyChannel {
    node: usize,
    property: Property,
    interpolation: Interpolation,
    times: Arc<[f32]>,
    values: Index<Accessor>,
}

/// The key times that have been read, by their accessor. Most channels of a clip share theirs.
pub(super) type KeyTimes = HashMap<usize, Arc<[f32]>>;

impl LazyClip {
    pub fn new(container: &Container, clip: &json::Animation, known: &mut KeyTimes) -> Result<Self, String> {
        let channels = each(&clip.channels, "channel", |_, channel| LazyChannel::new(container, clip, channel, known))?;
        let length = channels.iter().flat_map(|channel| channel.times.last()).fold(0.0, |a: f32, &b| a.max(b));
        Ok(Self { length: length.into(), channels, read: OnceLock::new() })
    }

    /// The nodes that it animates, some more than once.
    pub fn nodes(&self) -> impl Iterator<Item = usize> {
        self.channels.iter().map(|channel| channel.node)
    }

    pub fn get(&self, container: &Container) -> Result<&Arc<Clip>, &String> {
        let read = |_, &LazyChannel { node, property, interpolation, ref times, values }: &LazyChannel| {
            let keys = Keys::new(interpolation, times.clone(), container.read_flat(values)?.0, width(property))?;
            Ok(Channel { node, property, keys })
        };
        self.read.get_or_init(|| each(&self.channels, "channel", read).map(Clip::new).map(Arc::new)).as_ref()
    }
}

impl LazyChannel {
    fn new(
        container: &Container,
        clip: &json::Animation,
        channel: &animation::Channel,
        known: &mut KeyTimes,
    ) -> Result<Self, String> {
        let sampler = lookup(&clip.samplers, channel.sampler, "sampler")?;
        lookup(&container.root.nodes, channel.target.node, "node")?;
        let property = match channel.target.path {
            Checked::Valid(animation::Property::Translation) => Property::Translation,
            Checked::Valid(animation::Property::Rotation) => Property::Rotation,
            Checked::Valid(animation::Property::Scale) => Property::Scale,
            Checked::Valid(animation::Property::MorphTargetWeights) => Property::Weights,
            Checked::Invalid => return Err("it animates an unknown property".into()),
        };
        let (interpolation, times) = timing(container, sampler, known)?;
        Keys::check(interpolation, &times, container.count_numbers(sampler.output)?, width(property))?;
        Ok(Self { node: channel.target.node.value(), property, interpolation, times, values: sampler.output })
    }
}

fn width(property: Property) -> Option<usize> {
    match property {
        Property::Translation | Property::Scale => Some(3),
        Property::Rotation => Some(4),
        Property::Weights => None,
    }
}

fn timing(
    container: &Container,
    sampler: &animation::Sampler,
    known: &mut KeyTimes,
) -> Result<(Interpolation, Arc<[f32]>), String> {
    let interpolation = match sampler.interpolation {
        Checked::Valid(animation::Interpolation::Step) => Interpolation::Step,
        Checked::Valid(animation::Interpolation::Linear) => Interpolation::Linear,
        Checked::Valid(animation::Interpolation::CubicSpline) => Interpolation::CubicSpline,
        Checked::Invalid => return Err("its interpolation is not LINEAR, STEP or CUBICSPLINE".into()),
    };
    if let Some(times) = known.get(&sampler.input.value()) {
        // Each channel checks the order of its times, which must not be endless work for a small file.
        container.spend(times.len() as u64 / 4)?;
        return Ok((interpolation, times.clone()));
    }
    let times: Arc<[f32]> = container.read::<f32, 1>(sampler.input)?.into_flattened().into();
    known.insert(sampler.input.value(), times.clone());
    Ok((interpolation, times))
}

/// Reads one sampler whole, with `width` numbers to a value.
pub(super) fn read_keys(container: &Container, sampler: &animation::Sampler, width: usize) -> Result<Keys, String> {
    let (interpolation, times) = timing(container, sampler, &mut KeyTimes::new())?;
    Keys::new(interpolation, times, container.read_flat(sampler.output)?.0, Some(width))
}
