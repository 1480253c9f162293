//! Things that a cue throws off, which fly in closed form from where they were born.

use crate::compile::{Compiler, Fields, Provenance, Quantity};
use crate::inspect::PositionKind;
use crate::position::{Position, PositionForm, Spot};
use crate::role::{Role, Who};
use crate::stage::{At, Sampler, bounded};
use glam::DVec3;
use shotlist_math::{Pose, Time, rotation};
use shotlist_text::Node;
use shotlist_text::form;

form! { SPAWN "Spawn", "One copy for each entry of a cue, born at another actor as it is drawn at that instant, and moving with it." {
    "on": Text => "The cue.",
    "from": Text => "The actor or socket that it leaves.",
    "velocity": Point => "Metres a second, in that actor's axes, on top of that actor's own velocity.",
    "spin": Numbers(3) => "Degrees a second about its own axes.",
    "vary": Number => "The share by which each component of those two differs from entry to entry.",
    "gravity": Point => "Metres a second squared, in the world. Default none.",
    "life": Duration => "How long it lasts. Default 2.",
}}

/// A pose that preparing must record.
pub(crate) struct Birth {
    pub time: Time,
    pub from: Who,
    /// Where the record goes.
    pub slot: usize,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Born {
    pub pose: Pose,
    pub velocity: DVec3,
}

#[derive(Clone)]
pub(crate) struct Flight {
    slot: usize,
    span: [Time; 2],
    velocity: DVec3,
    /// The axis, and degrees a second.
    spin: ([f64; 3], f64),
    gravity: DVec3,
}

impl Compiler<'_> {
    pub(super) fn spawn_count(&mut self, node: &Node) -> Option<usize> {
        let fields = self.open(node, &SPAWN)?;
        let cue = self.required(fields, "on", Self::cue)?;
        self.cue_entries(cue, node.place).map(<[_]>::len)
    }

    pub(super) fn spawn(&mut self, node: &Node, actor: Fields, entry: usize, role: &mut Role) -> Option<()> {
        self.at_most_one(actor, &["spawn", "position", "parent"]);
        let fields = self.open(node, &SPAWN)?;
        let (cue, from) = (self.required(fields, "on", Self::cue)?, self.required(fields, "from", Self::actor)?);
        let [velocity, spin, gravity] =
            ["velocity", "spin", "gravity"].map(|key| self.optional(fields, key, Self::point).unwrap_or_default());
        let (vary, life) = (
            self.scalar_or(fields, "vary", Quantity::SHARE, 0.0),
            self.span_or(fields, "life", Time::from_seconds(2.0)),
        );
        role.parent = None;
        let list = &self.plan.cue_lists[cue];
        // A hold may have dropped the entry.
        let Some(&time) = list.times.get(entry) else {
            role.life = Some([Time::ZERO; 2]);
            return Some(());
        };
        let varied = |vector: DVec3, salt: u64| {
            vector * DVec3::from([0, 1, 2].map(|axis| 1.0 + vary * list.variation(entry, salt + axis)))
        };
        let spin = varied(spin, 20);
        let flight = Flight {
            slot: self.plan.births.len(),
            span: [time, time + life],
            velocity: varied(velocity, 10),
            spin: (spin.normalize_or(DVec3::Y).into(), spin.length()),
            gravity,
        };
        role.life = Some(flight.span);
        self.plan.births.push(Birth { time, from, slot: flight.slot });
        role.position =
            Position::generated(flight, Provenance { place: Some(node.place), ..Provenance::default() }).into();
        Some(())
    }
}

impl Flight {
    pub fn is_alive(&self, time: Time) -> bool {
        (self.span[0]..self.span[1]).contains(&time)
    }

    #[inline]
    pub fn pose(&self, cx: &Sampler) -> Pose {
        // Before its birth it must not depend on the birth, which a live run has yet to record.
        let Born { pose, velocity } = if cx.time < self.span[0] {
            Born::default()
        } else {
            cx.memory.births.get(self.slot).copied().unwrap_or_default()
        };
        let age = (cx.time.clamp(self.span[0], self.span[1]) - self.span[0]).seconds();
        let velocity = velocity + DVec3::from(rotation::rotate(pose.rotation, self.velocity.into()));
        let spun = rotation::about(self.spin.0, self.spin.1 * age);
        let position = DVec3::from(pose.position) + (velocity + 0.5 * self.gravity * age) * age;
        Pose::new(bounded(position).into(), rotation::compose(pose.rotation, spun))
    }
}

impl PositionForm for Flight {
    fn eval(&self, cx: &mut Sampler, _: At) -> Spot {
        let pose = self.pose(cx);
        Spot::facing(pose.position, pose.rotation)
    }

    fn flight(&self) -> Option<&Flight> {
        Some(self)
    }

    fn kind(&self) -> PositionKind {
        PositionKind::Generated
    }

    fn has_heading(&self) -> bool {
        true
    }
}
