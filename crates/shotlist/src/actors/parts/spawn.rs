//! Things that a cue throws off, which fly in closed form from where they were born.

use crate::actors::role::Role;
use crate::data::{Positioned, RoleId, SpawnState, bounded};
use crate::kit::{Changes, Clock, Fields, Provenance, Quantity, Reader, Sampler};
use crate::motion::position::{Position, PositionForm};
use glam::DVec3;
use shotlist_math::{Pose, Time, rotation};
use shotlist_text::{Node, form};

form! { SPAWN "Spawn", "One copy for each entry of a cue, born at another actor as it is drawn at that instant, and moving with it." {
    "on": Text => "The cue.",
    "from": Text => "The actor or socket that it leaves.",
    "velocity": Point => "Metres a second, in that actor's axes, on top of that actor's own velocity.",
    "spin": Numbers(3) => "Degrees a second about its own axes.",
    "vary": Number => "The share by which each component of those two differs from entry to entry.",
    "gravity": Point => "Metres a second squared, in the world. Default none.",
    "life": Duration => "How long it lasts. Default 2.",
}}

/// When and where something is spawned. Preparing records the pose and velocity of `from` at that time.
pub(crate) struct Spawning {
    pub time: Time,
    pub from: RoleId,
    /// The index under which that record is kept.
    pub slot: usize,
}

#[derive(Clone)]
pub(crate) struct Flight {
    slot: usize,
    /// When it flies: on screen, and on the action's clock.
    span: [Time; 2],
    action_span: [Time; 2],
    velocity: DVec3,
    /// The axis that it spins about, and its speed in degrees a second.
    spin: ([f64; 3], f64),
    /// How far it has spun at its birth and at its end. Most copies are at one or the other, at any instant.
    end_spins: [[f64; 4]; 2],
    gravity: DVec3,
}

pub(super) fn spawn_count(c: &mut Reader, node: &Node) -> Option<usize> {
    let fields = c.open(node, &SPAWN)?;
    // The entries are only counted, since their times may depend on actors that have yet to be named.
    // Those that are written count, whatever the route, so that every route has the same actors.
    let (cue, _) = c.required(fields, "on", |c, node| c.lookup(node, "cues"))?;
    let cue = &c.document.root().section("cues").get(cue)?.node;
    Some(cue.get("at")?.items().len())
}

pub(super) fn read_spawn(c: &mut Reader, node: &Node, actor: Fields, entry: usize, role: &mut Role) -> Option<()> {
    c.at_most_one(actor, &["spawn", "position", "parent"]);
    let fields = c.open(node, &SPAWN)?;
    let (cue, from) = (c.required(fields, "on", Reader::cue)?, c.required(fields, "from", Reader::actor)?);
    let [velocity, spin, gravity] =
        ["velocity", "spin", "gravity"].map(|key| c.optional(fields, key, Reader::point).unwrap_or_default());
    let (vary, life) =
        (c.scalar_or(fields, "vary", Quantity::SHARE, 0.0), c.span_or(fields, "life", Time::from_seconds(2.0)));
    role.parent = None;
    let list = &c.outline.cue_lists[cue];
    // A hold may have dropped the entry.
    let Some(&time) = list.times.get(entry) else {
        role.life = Some([Time::ZERO; 2]);
        return Some(());
    };
    let born = c.outline.speeds.action(time);
    let gone = c.outline.speeds.screen(born + life).max(time);
    let varied = |vector: DVec3, salt: u64| {
        vector * DVec3::from([0, 1, 2].map(|axis| 1.0 + vary * list.variation(entry, salt + axis)))
    };
    let spin = varied(spin, 20);
    let spin = (spin.normalize_or(DVec3::Y).into(), spin.length());
    let flight = Flight {
        slot: c.tables.entry::<Vec<Spawning>>().len(),
        span: [time, gone],
        action_span: [born, born + life],
        velocity: varied(velocity, 10),
        spin,
        end_spins: [Time::ZERO, life].map(|age| rotation::about(spin.0, spin.1 * age.seconds())),
        gravity,
    };
    role.life = Some(flight.span);
    c.tables.entry::<Vec<Spawning>>().push(Spawning { time, from, slot: flight.slot });
    role.position = Position::generated(flight, Provenance { place: Some(node.place), ..Provenance::default() }).into();
    Some(())
}

impl Flight {
    pub fn is_alive(&self, time: Time) -> bool {
        (self.span[0]..self.span[1]).contains(&time)
    }

    #[inline]
    pub fn pose(&self, cx: &(impl Sampler + ?Sized)) -> Pose {
        let time = cx.clock(Clock::Screen);
        // Until it is spawned it must not depend on that record, which a live run has yet to make.
        let SpawnState { pose, velocity } =
            if time < self.span[0] { SpawnState::default() } else { cx.spawn_state(self.slot) };
        let [born, gone] = self.action_span;
        let age = (cx.clock(Clock::Action).clamp(born, gone) - born).seconds();
        let velocity = velocity + DVec3::from(rotation::rotate(pose.rotation, self.velocity.into()));
        let spun = if self.is_alive(time) {
            rotation::about(self.spin.0, self.spin.1 * age)
        } else {
            self.end_spins[usize::from(time >= self.span[1])]
        };
        let position = DVec3::from(pose.position) + (velocity + 0.5 * self.gravity * age) * age;
        Pose::new(bounded(position).into(), rotation::compose(pose.rotation, spun))
    }
}

impl PositionForm for Flight {
    fn eval(&self, cx: &mut dyn Sampler, _: RoleId) -> Positioned {
        let pose = self.pose(cx);
        Positioned::facing(pose.position, pose.rotation)
    }

    fn note_changes(&self, changes: &mut Changes) {
        changes.during(self.span);
    }

    fn has_facing(&self) -> bool {
        true
    }
}
