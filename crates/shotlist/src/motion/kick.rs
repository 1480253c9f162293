//! Recoil and impulses: a pulse in four channels at each entry of a cue.

use super::target::{TARGET, Target, read_near_target};
use crate::data::{Recoil, RoleId};
use crate::kit::{Channel, Clock, Outline, Quantity, Reader, Sampler};
use crate::timing::envelope::PULSE_LIFE;
use shotlist_math::{Time, envelope, smoothstep};
use shotlist_text::{Node, form, suggest};
use std::collections::HashMap;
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

pub(crate) struct Kick {
    pub cue: usize,
    rise: f64,
    peak: Recoil,
    /// Where it comes from, and the distance at which it is no longer felt.
    falloff: Option<(Target, f64)>,
    needs: Vec<Channel>,
}

/// The kicks of film-wide overlays, by the overlay's name, for other overlays to share.
#[derive(Default)]
pub(crate) struct NamedKicks(pub HashMap<String, Arc<Kick>>);

pub(crate) fn read_kick(c: &mut Reader, node: &Node) -> Option<Arc<Kick>> {
    let kick = match node.text() {
        Some(name) => {
            let kicks = &c.tables.entry::<NamedKicks>().0;
            let found = kicks.get(name).cloned().ok_or_else(|| suggest(name, kicks.keys().map(String::as_str), "kick"));
            let unknown =
                |hint| c.error::<()>(node.place, format!("`{name}` is not a film-wide overlay with a kick"), hint);
            found.map_err(unknown).ok()?
        }
        None => Arc::new(read_new_kick(c, node)?),
    };
    c.needs.extend(&kick.needs);
    c.needs.extend(kick.falloff.is_some().then_some(Channel::Position(c.role())));
    Some(kick)
}

fn read_new_kick(c: &mut Reader, node: &Node) -> Option<Kick> {
    let fields = c.open(node, &KICK)?;
    let [back, side] = ["back", "side"].map(|key| c.scalar_or(fields, key, Quantity::LENGTH, 0.0));
    let [up, roll] = ["up", "roll"].map(|key| c.scalar_or(fields, key, Quantity::ANY, 0.0));
    let before = c.needs.len();
    let falloff = match fields.has("from") || fields.has("reach") {
        true => Some((c.required(fields, "from", read_near_target)?, c.scalar_at(fields, "reach", Quantity::SIZE)?)),
        false => None,
    };
    Some(Kick {
        needs: c.needs.split_off(before),
        rise: c.scalar_or(fields, "rise", Quantity::SOME_SECONDS, 0.05),
        cue: c.required(fields, "on", Reader::cue)?,
        peak: Recoil { back, up, roll, side },
        falloff,
    })
}

impl Kick {
    pub fn recoil(&self, outline: &Outline, time: Time) -> Recoil {
        self.scaled(outline, outline.speeds.action(time), 1.0)
    }

    /// The recoil after distance has weakened it.
    pub fn felt_by(&self, id: RoleId, cx: &mut impl Sampler) -> Recoil {
        let share = self.falloff.as_ref().map_or(1.0, |(from, reach)| {
            let distance = from.seen_from(cx.position(id), cx).length();
            1.0 - smoothstep(distance / reach)
        });
        self.scaled(cx.outline(), cx.clock(Clock::Action), share)
    }

    fn scaled(&self, outline: &Outline, time: Time, share: f64) -> Recoil {
        let list = &outline.action_cue_lists[self.cue];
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
