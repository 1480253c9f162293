//! Motion that is added to a pose without owning it: offsets, shake and kicks.

use crate::compile::{Compiler, Fields, Provenance, Quantity, Scope};
use crate::film::Plan;
use crate::kick::{KICK, Kick};
use crate::participant::{Adder, Moment, Nudge};
use crate::role::{Role, Who};
use crate::stage::{Filter, Sampler};
use crate::track::Track;
use glam::DVec3;
use shotlist_math::{Pose, Time, noise, rotation};
use shotlist_text::Node;
use shotlist_text::form;
use shotlist_text::{Place, suggest};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

form! { OVERLAY "Overlay", "Added to a pose in its own axes, afresh at every instant, so that it never accumulates. Overlays add up unless `after` orders them." {
    "on": Text => "The actor that it moves. Default `\"camera\"`.",
    "enabled": Flag => "`false` switches it off.",
    "after": Any(&[Text, List(&Text)]) => "Overlays of the same actor that are applied before it.",
    "gain": Track(&Number) => "Scales all of it. Default 1.",
    "offset": Track(&Point) => "A slide.",
    "yaw": Track(&Number) => "A turn to the left.",
    "pitch": Track(&Number) => "A turn upwards.",
    "roll": Track(&Number) => "A lift of the right side.",
    "shake": Table(&SHAKE) => "Seeded noise.",
    "kick": Any(&[Table(&KICK), Text]) => "An impulse at each entry of a cue; or the name of a film-wide overlay, to share its kick.",
}}

form! { SHAKE "Shake", "Smooth noise. Its phase is the integral of its frequency, so the frequency can be keyed." {
    "angle": Any(&[Number, Numbers(3)]) => "The most that it turns: one number, or `[yaw, pitch, roll]`.",
    "distance": Any(&[Number, Point]) => "The most that it slides: one length, or one for each axis.",
    "frequency": Track(&Number) => "Swings a second. Default 4.",
    "seed": Number => "Another seed gives another shake. By default the overlay's name is the seed.",
}}

#[derive(Clone)]
struct Shake {
    /// The most distance and angle.
    reach: [DVec3; 2],
    frequency: Track<1>,
    /// Integrates the frequency when it changes.
    phase: Option<Filter>,
    start: Time,
    seed: u64,
}

#[derive(Clone)]
pub(crate) struct Overlay {
    pub name: Arc<str>,
    pub on: Who,
    pub enabled: bool,
    after: Vec<(String, Place)>,
    /// Overlays of one layer add up, and layers are applied in turn.
    layer: usize,
    gain: Track<1>,
    offset: Track<3>,
    angles: [Track<1>; 3],
    shake: Option<Shake>,
    pub kick: Option<Arc<Kick>>,
    code: Option<Adder>,
    pub source: Provenance,
}

impl Overlay {
    fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            on: Who::CAMERA,
            enabled: true,
            after: Vec::new(),
            layer: 0,
            gain: Track::of(1.0),
            offset: Track::Constant([0.0; 3]),
            angles: [const { Track::of(0.0) }; 3],
            shake: None,
            kick: None,
            code: None,
            source: Provenance::default(),
        }
    }

    pub fn from_code(name: &str, on: Who, after: &[String], code: Adder) -> Self {
        let after = after.iter().map(|name| (name.clone(), Place::default())).collect();
        Self { on, after, code: Some(code), ..Self::new(name) }
    }

    /// Its slide and its `[yaw, pitch, roll]`.
    pub fn eval(&self, cx: &mut Sampler) -> [DVec3; 2] {
        let time = cx.time;
        let mut offset = DVec3::from(self.offset.eval(&mut cx.signals, time));
        let mut angles = DVec3::from(self.angles.each_ref().map(|track| track.get(&mut cx.signals, time)));
        if let Some(shake) = &self.shake {
            let frequency = shake.frequency.get(&mut cx.signals, time);
            let phase =
                shake.phase.map_or(frequency * (time - shake.start).seconds(), |filter| cx.integral(filter, frequency));
            let swing = |first: u64, reach: DVec3| match reach {
                DVec3::ZERO => reach,
                _ => {
                    reach
                        * DVec3::from([0, 1, 2].map(|axis| noise::smooth(noise::hash(shake.seed, first + axis), phase)))
                }
            };
            offset += swing(0, shake.reach[0]);
            angles += swing(3, shake.reach[1]);
        }
        if let Some(kick) = &self.kick {
            let recoil = kick.felt_by(self.on, cx);
            offset += DVec3::new(recoil.side, 0.0, recoil.back);
            angles += DVec3::new(0.0, recoil.up, recoil.roll);
        }
        if let Some(code) = &self.code {
            let Nudge { offset: slide, angles: turn } = code(&mut Moment::new(&mut cx.signals)).finite();
            offset += DVec3::from(slide);
            angles += DVec3::from(turn);
        }
        let gain = self.gain.get(&mut cx.signals, time);
        [offset * gain, angles * gain]
    }
}

/// A pose with a role's overlays applied.
#[inline]
pub(crate) fn apply(overlays: &[Overlay], mut pose: Pose, cx: &mut Sampler) -> Pose {
    for layer in overlays.chunk_by(|a, b| a.layer == b.layer) {
        let nudges = layer.iter().filter(|overlay| overlay.enabled).map(|overlay| overlay.eval(cx));
        if let Some([offset, angles]) = nudges.reduce(|a, b| [a[0] + b[0], a[1] + b[1]]) {
            pose = pose.carry(&Pose::new(offset.into(), rotation::from_angles(angles.into())));
        }
    }
    pose
}

impl Plan {
    pub fn recoil(&self, overlay: &str, time: Time) -> Option<crate::Recoil> {
        Some(self.overlays.get(overlay)?.kick.as_ref()?.recoil(self, time))
    }
}

impl Compiler<'_> {
    pub(crate) fn film_overlays(&mut self, film: Fields) {
        // An overlay that shares a kick is read after the one that has it.
        let mut entries: Vec<_> = self.named(film, "overlays").iter().collect();
        entries.sort_by_key(|entry| entry.node.get("kick").is_some_and(|kick| kick.text().is_some()));
        for entry in entries {
            if let Some(overlay) = self.overlay(&entry.key, &entry.node) {
                self.plan.overlays.insert(entry.key.clone(), overlay);
            }
        }
        self.participant_overlays();
        let mut by_role: BTreeMap<Who, Vec<Overlay>> = BTreeMap::new();
        self.plan.overlays.values().for_each(|overlay| by_role.entry(overlay.on).or_default().push(overlay.clone()));
        for (who, overlays) in by_role {
            self.plan.roles[who.slot()].overlays = self.layered(overlays);
        }
    }

    pub(crate) fn shot_overlays(&mut self, shot: Fields, roles: &mut BTreeMap<Who, Role>) {
        let mut by_role: BTreeMap<Who, BTreeMap<Arc<str>, Overlay>> = BTreeMap::new();
        for entry in self.named(shot, "overlays") {
            if let Some(overlay) = self.overlay(&entry.key, &entry.node) {
                let film_wide = || {
                    self.plan.roles[overlay.on.slot()].overlays.iter().map(|o| (o.name.clone(), o.clone())).collect()
                };
                by_role.entry(overlay.on).or_insert_with(film_wide).insert(overlay.name.clone(), overlay);
            }
        }
        for (who, overlays) in by_role {
            self.spend(overlays.len(), shot.node.place);
            let overlays = self.layered(overlays.into_values().collect());
            roles.entry(who).or_insert_with(|| self.plan.roles[who.slot()].clone()).overlays = overlays;
        }
    }

    /// Reads an overlay, over the film-wide one of that name if there is one.
    fn overlay(&mut self, name: &str, node: &Node) -> Option<Overlay> {
        let base = self.plan.overlays.get(name).cloned();
        let fields = self.open(node, &OVERLAY)?;
        let on = self.optional(fields, "on", Self::actor).or(base.as_ref().map(|base| base.on)).unwrap_or(Who::CAMERA);
        if base.as_ref().is_some_and(|base| base.on != on) {
            return self.error(
                node.place,
                format!("a shot cannot move overlay `{name}` to another actor"),
                "give this one another name",
            );
        }
        let mut overlay = Overlay { on, ..base.unwrap_or_else(|| Overlay::new(name)) };
        let scope = Scope { who: Some(on), ..self.scope.clone() };
        let read = |c: &mut Self| c.traced(node.place, |c| c.read_overlay(fields, &mut overlay));
        let ((), mut source) = self.within(scope, |c| c.under("overlays", name, read))?;
        source.needs.append(&mut overlay.source.needs);
        source.reads.append(&mut overlay.source.reads);
        Some(Overlay { source, ..overlay })
    }

    fn read_overlay(&mut self, fields: Fields, overlay: &mut Overlay) -> Option<()> {
        overlay.enabled = self.optional(fields, "enabled", Self::flag).unwrap_or(overlay.enabled);
        if let Some(after) = self
            .optional(fields, "after", |c, node| c.each(node.items(), |c, name| Some((c.string(name)?, name.place))))
        {
            overlay.after = after;
        }
        self.retrack(fields, "gain", Quantity::ANY.within(-1e6, 1e6), &mut overlay.gain);
        self.retrack(fields, "offset", Quantity::LENGTH, &mut overlay.offset);
        for (key, track) in ["yaw", "pitch", "roll"].into_iter().zip(&mut overlay.angles) {
            self.retrack(fields, key, Quantity::ANY, track);
        }
        overlay.shake = self.optional(fields, "shake", Self::shake).or(overlay.shake.take());
        overlay.kick = self.optional(fields, "kick", Self::kick).or(overlay.kick.take());
        Some(())
    }

    fn shake(&mut self, node: &Node) -> Option<Shake> {
        let fields = self.open(node, &SHAKE)?;
        let reach = [("distance", Quantity::EXTENT), ("angle", Quantity::AMOUNT)].map(|(key, quantity)| {
            let read = |c: &mut Self, node: &Node| {
                if node.list().is_some() { c.vector(node, quantity) } else { c.scalar(node, quantity).map(|x| [x; 3]) }
            };
            DVec3::from(self.optional(fields, key, read).unwrap_or_default())
        });
        let frequency = self.track_or(fields, "frequency", Quantity::ANY.within(0.0, 1e4), [4.0]);
        let phase = frequency.constant().is_none().then(|| self.filter());
        let seed = self.optional(fields, "seed", Self::seed).unwrap_or_else(|| noise::hash_text(&self.scope.name));
        Some(Shake { reach, frequency, phase, start: self.scope.span[0], seed })
    }

    /// Gives each overlay of one role the first layer after all that it must follow, and sorts them.
    fn layered(&mut self, mut overlays: Vec<Overlay>) -> Arc<[Overlay]> {
        overlays.sort_by(|a, b| a.name.cmp(&b.name));
        let index: HashMap<Arc<str>, usize> =
            overlays.iter().enumerate().map(|(i, overlay)| (overlay.name.clone(), i)).collect();
        let mut follows = Vec::new();
        for (later, overlay) in overlays.iter().enumerate() {
            for (name, place) in &overlay.after {
                if let Some(&earlier) = index.get(name.as_str()) {
                    follows.push((later, earlier, *place));
                } else if !self.is_owner(name) {
                    let hint = suggest(name, index.keys().map(|name| &**name), "overlay");
                    self.error::<()>(
                        *place,
                        format!("`{}` comes after `{name}`, which is not an overlay of the same actor", overlay.name),
                        hint,
                    );
                }
            }
        }
        overlays.iter_mut().for_each(|overlay| overlay.layer = 0);
        for round in 0.. {
            let early: Vec<_> = follows
                .iter()
                .filter(|&&(later, earlier, _)| overlays[later].layer <= overlays[earlier].layer)
                .collect();
            let Some(&&(later, _, place)) = early.first() else { break };
            if round > crate::limits::NESTING {
                let message =
                    format!("overlay `{}` comes after itself, in a cycle or too long a chain", overlays[later].name);
                self.error::<()>(place, message, "remove one `after`");
                break;
            }
            early.into_iter().for_each(|&(later, earlier, _)| {
                overlays[later].layer = overlays[later].layer.max(overlays[earlier].layer + 1)
            });
        }
        overlays.sort_by_key(|overlay| overlay.layer);
        overlays.into()
    }
}
