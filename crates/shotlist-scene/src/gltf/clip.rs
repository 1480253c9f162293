//! Animation clips, and mixes of them. Nothing here allocates once a clip is read.

use super::container::Container;
use super::skeleton::{Transform, unit};
use super::{each, lookup};
use glam::{DQuat, DVec3, DVec4};
use gltf::json::animation::{Interpolation, Property};
use gltf::json::validation::Checked;
use gltf::json::{self};
use shotlist::ClipState;
use shotlist_math::rotation::slerp;

pub(super) struct Clip {
    pub length: f64,
    /// In rising order of node.
    channels: Vec<Channel>,
}

/// One property of one node, over time.
struct Channel {
    node: usize,
    property: Property,
    keys: Sampler,
}

/// Keys in time, from [`GltfFile::sampler`](super::GltfFile::sampler).
#[doc(hidden)]
pub struct Sampler {
    interpolation: Interpolation,
    times: Vec<f32>,
    /// `width` numbers to a value. A cubic key has three values: its tangent in, itself and its tangent out.
    values: Vec<f32>,
    width: usize,
}

impl Clip {
    pub fn read(container: &Container, clip: &json::Animation) -> Result<Self, String> {
        let mut channels = each(&clip.channels, "channel", |_, channel| Channel::read(container, clip, channel))?;
        channels.sort_by_key(|channel| channel.node);
        let length = channels.iter().flat_map(|channel| channel.keys.times.last()).fold(0.0, |a: f32, &b| a.max(b));
        Ok(Self { length: length.into(), channels })
    }

    /// The nodes that it animates, some more than once.
    pub fn nodes(&self) -> impl Iterator<Item = usize> {
        self.channels.iter().map(|channel| channel.node)
    }

    fn channels_of(&self, node: usize) -> impl Iterator<Item = &Channel> {
        let first = self.channels.partition_point(|channel| channel.node < node);
        self.channels[first..].iter().take_while(move |channel| channel.node == node)
    }

    fn transform(&self, node: usize, time: f64, mut transform: Transform) -> Transform {
        for channel in self.channels_of(node) {
            match channel.property {
                Property::Translation => transform.translation = DVec3::from(channel.keys.eval(time, 0)),
                Property::Scale => transform.scale = DVec3::from(channel.keys.eval(time, 0)),
                Property::Rotation => transform.rotation = DQuat::from_array(channel.keys.rotation(time)),
                Property::MorphTargetWeights => {}
            }
        }
        transform
    }
}

impl Channel {
    fn read(container: &Container, clip: &json::Animation, channel: &json::animation::Channel) -> Result<Self, String> {
        let sampler = lookup(&clip.samplers, channel.sampler, "sampler")?;
        lookup(&container.root.nodes, channel.target.node, "node")?;
        let Checked::Valid(property) = channel.target.path else {
            return Err("it animates an unknown property".into());
        };
        let width = match property {
            Property::Translation | Property::Scale => Some(3),
            Property::Rotation => Some(4),
            Property::MorphTargetWeights => None,
        };
        Ok(Self { node: channel.target.node.value(), property, keys: Sampler::read(container, sampler, width)? })
    }
}

impl Sampler {
    /// With `width` numbers to a value, or as many as there are.
    pub(super) fn read(
        container: &Container,
        sampler: &json::animation::Sampler,
        width: Option<usize>,
    ) -> Result<Self, String> {
        let Checked::Valid(interpolation) = sampler.interpolation else {
            return Err("its interpolation is not LINEAR, STEP or CUBICSPLINE".into());
        };
        let times = container.read::<f32, 1>(sampler.input)?.into_flattened();
        if times.is_empty() || !times.is_sorted() {
            return Err("its key times are missing or out of order".into());
        }
        let (values, _) = container.read_flat(sampler.output)?;
        let slots = times.len() * if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let width = width.unwrap_or(values.len() / slots);
        if values.len() != slots * width {
            return Err(format!("its {} keys need {} numbers, found {}", times.len(), slots * width, values.len()));
        }
        Ok(Self { interpolation, times, values, width })
    }

    /// The keys' times, which never fall.
    pub fn times(&self) -> &[f32] {
        &self.times
    }

    /// The keys on either side of a time, and the share of the way between them. The ends are held.
    fn locate(&self, time: f64) -> (usize, usize, f64) {
        let next = self.times.partition_point(|&key| f64::from(key) <= time);
        if next == 0 || next == self.times.len() {
            return (next.saturating_sub(1), next.saturating_sub(1), 0.0);
        }
        let [from, to] = [self.times[next - 1], self.times[next]].map(f64::from);
        (next - 1, next, (time - from) / (to - from))
    }

    fn value<const N: usize>(&self, slot: usize, first: usize) -> [f64; N] {
        std::array::from_fn(|index| self.values[slot * self.width + first + index].into())
    }

    /// Components `first..first + N` at a time. Panics if a value has fewer.
    pub fn eval<const N: usize>(&self, time: f64, first: usize) -> [f64; N] {
        let (from, to, t) = self.locate(time);
        match self.interpolation {
            Interpolation::Step => self.value(from, first),
            Interpolation::Linear => {
                let [a, b] = [from, to].map(|key| self.value::<N>(key, first));
                std::array::from_fn(|index| a[index] + (b[index] - a[index]) * t)
            }
            Interpolation::CubicSpline => {
                let span = f64::from(self.times[to]) - f64::from(self.times[from]);
                let [a, leaving, arriving, b] =
                    [3 * from + 1, 3 * from + 2, 3 * to, 3 * to + 1].map(|slot| self.value::<N>(slot, first));
                std::array::from_fn(|index| {
                    let bend = t * (1.0 - t) * span * ((1.0 - t) * leaving[index] - t * arriving[index]);
                    a[index] + (b[index] - a[index]) * t * t * (3.0 - 2.0 * t) + bend
                })
            }
        }
    }

    /// A value of four components as a unit quaternion.
    pub fn rotation(&self, time: f64) -> [f64; 4] {
        if self.interpolation != Interpolation::Linear {
            return unit(DVec4::from(self.eval(time, 0))).to_array();
        }
        let (from, to, t) = self.locate(time);
        let [from, to] = [from, to].map(|key| unit(DVec4::from(self.value(key, 0))).to_array());
        slerp(from, to, t)
    }
}

/// The clips that count, each with its time and the share that it takes from the mix so far, which starts as the
/// rest pose.
fn layers<'a>(clips: &'a [Clip], playing: &'a [ClipState]) -> impl Iterator<Item = (&'a Clip, f64, f64)> {
    let known = move || {
        let heard = playing.iter().filter(|state| state.weight > 0.0);
        heard.filter_map(move |state| Some((clips.get(state.index?)?, state.time, state.weight.min(1.0))))
    };
    let rest = (1.0 - known().map(|(_, _, weight)| weight).sum::<f64>()).max(0.0);
    known().scan(rest, |total, (clip, time, weight)| {
        *total += weight;
        Some((clip, time, weight / *total))
    })
}

/// A node's place in its parent under a mix of clips.
pub(super) fn mix(clips: &[Clip], playing: &[ClipState], node: usize, rest: Transform) -> Transform {
    layers(clips, playing).fold(rest, |mixed, (clip, time, share)| {
        let own = clip.transform(node, time, rest);
        if share >= 1.0 {
            return own;
        }
        Transform {
            translation: mixed.translation.lerp(own.translation, share),
            rotation: DQuat::from_array(slerp(mixed.rotation.to_array(), own.rotation.to_array(), share)),
            scale: mixed.scale.lerp(own.scale, share),
        }
    })
}

/// The weight of one of a node's morph targets under a mix of clips.
pub(super) fn mix_morph(clips: &[Clip], playing: &[ClipState], node: usize, target: usize, rest: f64) -> f64 {
    layers(clips, playing).fold(rest, |mixed, (clip, time, share)| {
        let drives =
            |channel: &&Channel| channel.property == Property::MorphTargetWeights && target < channel.keys.width;
        let own = clip.channels_of(node).find(drives).map_or(rest, |channel| channel.keys.eval::<1>(time, target)[0]);
        mixed + (own - mixed) * share
    })
}
