//! Recoil and impulses: a pulse in four channels at each entry of a cue.

use crate::compile::{Channel, Compiler, Quantity};
use crate::film::Plan;
use crate::role::Who;
use crate::signal::PULSE_LIFE;
use crate::stage::Sampler;
use crate::target::{TARGET, Target};
use shotlist_math::{Time, envelope, smoothstep};
use shotlist_text::Node;
use shotlist_text::form;
use shotlist_text::suggest;
use std::sync::Arc;

form! { KICK "Kick", "A pulse at each entry of a cue. Pulses add, and `side` and `roll` go either way, by entry." {
    "on": Text => "The cue.",
    "rise": Duration => "From an entry to its peak. Default 0.05.",
    "back": Length => "How far it is pushed back at the peak.",
    "up": Number => "How far it pitches up.",
    "roll": Number => "How far it rolls.",
    "side": Length => "How far it is pushed aside.",
    "from": TARGET => "Where the impulse comes from.",
    "reach": Length => "With `from`: the distance at which it has smoothly faded to nothing.",
}}

/// A kick at one instant, in the axes of what it moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Recoil {
    /// Metres backwards.
    pub back: f64,
    /// Degrees of pitch.
    pub up: f64,
    /// Degrees of roll.
    pub roll: f64,
    /// Metres to the right.
    pub side: f64,
}

pub(crate) struct Kick {
    pub cue: usize,
    rise: f64,
    peak: Recoil,
    falloff: Option<(Target, f64)>,
    needs: Vec<Channel>,
}

impl Compiler<'_> {
    pub(crate) fn kick(&mut self, node: &Node) -> Option<Arc<Kick>> {
        let kick = match node.text() {
            Some(name) => self.plan.overlays.get(name).and_then(|overlay| overlay.kick.clone()).or_else(|| {
                let kicks =
                    self.plan.overlays.values().filter(|overlay| overlay.kick.is_some()).map(|overlay| &*overlay.name);
                self.error(
                    node.place,
                    format!("`{name}` is not a film-wide overlay with a kick"),
                    suggest(name, kicks, "kick"),
                )
            })?,
            None => Arc::new(self.new_kick(node)?),
        };
        self.needs.extend(&kick.needs);
        self.needs.extend(kick.falloff.is_some().then_some(Channel::Position(self.who())));
        Some(kick)
    }

    fn new_kick(&mut self, node: &Node) -> Option<Kick> {
        let fields = self.open(node, &KICK)?;
        let [back, side] = ["back", "side"].map(|key| self.scalar_or(fields, key, Quantity::LENGTH, 0.0));
        let [up, roll] = ["up", "roll"].map(|key| self.scalar_or(fields, key, Quantity::ANY, 0.0));
        let before = self.needs.len();
        let falloff = match fields.has("from") || fields.has("reach") {
            true => Some((
                self.required(fields, "from", Self::near_target)?,
                self.scalar_at(fields, "reach", Quantity::SIZE)?,
            )),
            false => None,
        };
        Some(Kick {
            needs: self.needs.split_off(before),
            rise: self.scalar_or(fields, "rise", Quantity::SOME_SECONDS, 0.05),
            cue: self.required(fields, "on", Self::cue)?,
            peak: Recoil { back, up, roll, side },
            falloff,
        })
    }
}

impl Kick {
    pub fn recoil(&self, plan: &Plan, time: Time) -> Recoil {
        self.scaled(plan, time, 1.0)
    }

    /// The recoil after distance has weakened it.
    pub fn felt_by(&self, who: Who, cx: &mut Sampler) -> Recoil {
        let share = self.falloff.as_ref().map_or(1.0, |(from, reach)| {
            let distance = from.seen_from(cx.position(who), cx, cx.time).length();
            1.0 - smoothstep(distance / reach)
        });
        self.scaled(cx.plan, cx.time, share)
    }

    fn scaled(&self, plan: &Plan, time: Time, share: f64) -> Recoil {
        let list = &plan.cue_lists[self.cue];
        let mut sum = Recoil::default();
        for (entry, age) in list.recent(time, [0.0, PULSE_LIFE * self.rise]) {
            let pulse = share * list.strengths[entry] * envelope::pulse(age, self.rise);
            sum.back += self.peak.back * pulse;
            sum.up += self.peak.up * pulse;
            sum.roll += self.peak.roll * pulse * list.variation(entry, 1).signum();
            sum.side += self.peak.side * pulse * list.variation(entry, 2).signum();
        }
        sum
    }
}
