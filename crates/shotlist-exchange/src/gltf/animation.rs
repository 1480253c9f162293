//! Recording whatever changes. A property that turns out never to change is written as a plain value.

use super::document::Document;
use super::tolerance::Tolerance;
use crate::Error;
use crate::thin::thin;
use serde_json::{Value, json};
use shotlist::Pose;
use shotlist_math::rotation;
use std::collections::HashMap;

/// The most numbers that are recorded: a gigabyte.
const MOST_NUMBERS: usize = 1 << 28;

#[derive(Default)]
pub(super) struct Animation {
    channels: Vec<Channel>,
    /// The time of the keys being recorded. Once all are, it is the animation's length.
    now: f32,
    numbers: usize,
}

/// One property over time.
struct Channel {
    pointer: String,
    /// Each key's time, and how far its value may be missed.
    keys: Vec<(f32, f32)>,
    /// The values of all the keys, one after another. Every key has the same count of numbers.
    values: Vec<f32>,
}

#[derive(Clone, Copy)]
pub(super) struct Property(usize);

/// A node's translation and rotation.
#[derive(Clone, Copy)]
pub(super) struct PoseChannels(pub Property, pub Property);

impl Animation {
    /// The property at a JSON pointer.
    pub fn property(&mut self, pointer: String) -> Property {
        self.channels.push(Channel { pointer, keys: Vec::new(), values: Vec::new() });
        Property(self.channels.len() - 1)
    }

    pub fn of_node(&mut self, node: usize, path: &str) -> Property {
        self.property(format!("/nodes/{node}/{path}"))
    }

    pub fn pose_channels(&mut self, node: usize) -> PoseChannels {
        PoseChannels(self.of_node(node, "translation"), self.of_node(node, "rotation"))
    }

    /// Moves on to the next key's time.
    pub fn advance(&mut self, time: f32) -> Result<(), Error> {
        self.now = time;
        match self.numbers > MOST_NUMBERS {
            true => Err(Error("the animation is over the limit of a gigabyte: export a shot at a time".into())),
            false => Ok(()),
        }
    }

    /// Records a value, which may be missed by `tolerance` if that saves a key.
    pub fn set(&mut self, Property(index): Property, value: &[f64], tolerance: f64) {
        let Channel { keys, values, .. } = &mut self.channels[index];
        let narrow = value.iter().map(|&number| (number as f32).clamp(f32::MIN, f32::MAX));
        let holds = |back: usize| {
            let held = &values[values.len() - back * value.len()..];
            narrow.clone().zip(held).all(|(new, old)| f64::from((new - old).abs()) <= 0.1 * tolerance)
        };
        if keys.len() >= 2 && holds(1) && holds(2) {
            let last = keys.len() - 1;
            keys[last] = (self.now, keys[last].1.min(tolerance as f32));
        } else {
            keys.push((self.now, tolerance as f32));
            values.extend(narrow);
            self.numbers += 2 + value.len();
        }
    }

    /// Records a rotation, with the sign that keeps it next to the one before.
    pub fn turn(&mut self, property: Property, rotation: [f64; 4], radians: f64) {
        let before = self.channels[property.0].values.last_chunk::<4>().copied().unwrap_or([0.0, 0.0, 0.0, 1.0]);
        let agreement: f64 = (0..4).map(|i| rotation[i] * f64::from(before[i])).sum();
        self.set(property, &rotation.map(|part| if agreement < 0.0 { -part } else { part }), 0.5 * radians);
    }

    /// Records a pose in the axes of another.
    pub fn place(
        &mut self,
        PoseChannels(translation, turn): PoseChannels,
        pose: &Pose,
        parent: &Pose,
        tolerance: Tolerance,
    ) {
        self.set(translation, &parent.to_local(pose.position), tolerance.metres);
        self.turn(turn, rotation::compose(rotation::inverse(parent.rotation), pose.rotation), tolerance.radians);
    }

    /// Writes the animation, with a key `clearance` seconds before each jump.
    pub fn write(self, name: &str, clearance: f64, document: &mut Document) {
        let (mut channels, mut samplers, mut inputs) = (Vec::new(), Vec::new(), HashMap::new());
        for channel in self.channels.iter().filter(|channel| !channel.keys.is_empty()) {
            let (first, is_weights) = (channel.value(0), channel.pointer.ends_with("/weights"));
            *document.at(&channel.pointer) =
                if first.len() == 1 && !is_weights { first[0].into() } else { first.into() };
            if (0..channel.keys.len()).all(|key| channel.miss(0, 0, key) <= 1.0) {
                continue;
            }
            let kept = thin(channel.keys.len(), |from, to, key| channel.miss(from, to, key));
            let (mut times, mut values) = channel.guarded(&kept, clearance as f32);
            // An animation lasts from its first key to its last, so a channel that was recorded for only part of the
            // film, as a shot's camera is, holds its first and last values out to the ends.
            if times[0] > 0.0 {
                times.insert(0, 0.0);
                values.splice(0..0, first.iter().copied());
            }
            if times[times.len() - 1] < self.now {
                times.push(self.now);
                values.extend_from_within(values.len() - first.len()..);
            }
            let bits: Vec<u32> = times.iter().map(|time| time.to_bits()).collect();
            let input = *inputs.entry(bits).or_insert_with(|| document.floats(&times, 1, None));
            let output = document.floats(&values, if is_weights { 1 } else { first.len() }, None);
            channels.push(json!({ "sampler": samplers.len(), "target": channel.target(document) }));
            samplers.push(json!({ "input": input, "output": output, "interpolation": "LINEAR" }));
        }
        if !channels.is_empty() {
            let name = if name.is_empty() { "film" } else { name };
            document.push("/animations", json!({ "name": name, "channels": channels, "samplers": samplers }));
        }
    }
}

impl Channel {
    fn is_rotation(&self) -> bool {
        self.pointer.ends_with("/rotation")
    }

    fn value(&self, key: usize) -> &[f32] {
        let width = self.values.len() / self.keys.len();
        &self.values[key * width..][..width]
    }

    /// The times and values of some keys. Blender merges the two keys of a jump, which would spread it over the
    /// whole run before, so that run is given one more key just short of its end.
    fn guarded(&self, kept: &[usize], clearance: f32) -> (Vec<f32>, Vec<f32>) {
        let time = |key: usize| self.keys[key].0;
        let jumps = kept.windows(2).filter(|pair| time(pair[0]).next_up() == time(pair[1]));
        let mut guards = jumps.map(|pair| time(pair[0]) - clearance).peekable();
        let (mut times, mut values) = (vec![time(kept[0])], self.value(kept[0]).to_vec());
        for (&from, &to) in kept.iter().zip(&kept[1..]) {
            while let Some(guard) = guards.next_if(|&guard| guard < time(to)) {
                if guard > times[times.len() - 1] + 0.5 * clearance {
                    let share = (guard - time(from)) / (time(to) - time(from));
                    times.push(guard);
                    match (self.value(from).try_into(), self.value(to).try_into()) {
                        (Ok(a), Ok(b)) if self.is_rotation() => {
                            let [a, b] = [a, b].map(|turn: [f32; 4]| turn.map(f64::from));
                            values.extend(rotation::slerp(a, b, share.into()).map(|part| part as f32));
                        }
                        _ => {
                            values.extend(self.value(from).iter().zip(self.value(to)).map(|(a, b)| a + (b - a) * share))
                        }
                    }
                }
            }
            times.push(time(to));
            values.extend(self.value(to));
        }
        (times, values)
    }

    /// How far a straight run between two keys misses a third, in that key's tolerance.
    fn miss(&self, from: usize, to: usize, key: usize) -> f64 {
        let ([start, end, time], [a, b, value]) =
            ([from, to, key].map(|k| f64::from(self.keys[k].0)), [from, to, key].map(|k| self.value(k)));
        let tolerance = f64::from(self.keys[key].1).max(f64::MIN_POSITIVE);
        // Some players turn along the arc and some along its chord. The two differ by about a sixtieth of its cube.
        let chord = || a.iter().zip(b).map(|(a, b)| f64::from(a - b).powi(2)).sum::<f64>().sqrt();
        if self.is_rotation() && chord().powi(3) > 20.0 * tolerance {
            return f64::INFINITY;
        }
        let share = if from == to { 0.0 } else { (time - start) / (end - start) };
        let off =
            |i: usize| (f64::from(a[i]) + (f64::from(b[i]) - f64::from(a[i])) * share - f64::from(value[i])).abs();
        (0..value.len()).map(off).fold(0.0, f64::max) / tolerance
    }

    fn target(&self, document: &mut Document) -> Value {
        let node = self.pointer.strip_prefix("/nodes/").and_then(|rest| rest.split_once('/'));
        if let Some((Ok(node), path)) = node.map(|(node, path)| (node.parse::<usize>(), path)) {
            return json!({ "node": node, "path": path });
        }
        document.declare("extensionsUsed", "KHR_animation_pointer");
        json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": self.pointer } } })
    }
}
