//! Motion that is added to a pose without owning it: offsets, shake and kicks.

use super::kick::{KICK, Kick, NamedKicks, read_kick};
use super::participant::{Adder, Moment, Nudge, is_owner};
use crate::data::{Recoil, RoleId};
use crate::kit::{Clock, Fields, Filter, Outline, Provenance, Quantity, Reader, Sampler, Scope, Track};
use crate::limits;
use glam::DVec3;
use shotlist_math::{Pose, Time, noise, rotation};
use shotlist_text::{Node, Place, form, suggest};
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
    /// The most that it slides along each axis, and the most that it turns about each.
    reach: [DVec3; 2],
    frequency: Track<1>,
    /// Integrates the frequency when it changes.
    phase: Option<Filter>,
    clock: Clock,
    start: Time,
    seed: u64,
}

#[derive(Clone)]
pub(crate) struct Overlay {
    pub name: Arc<str>,
    pub on: RoleId,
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
            on: RoleId::CAMERA,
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

    pub fn from_code(name: &str, on: RoleId, after: &[String], code: Adder) -> Self {
        let after = after.iter().map(|name| (name.clone(), Place::default())).collect();
        Self { on, after, code: Some(code), ..Self::new(name) }
    }

    /// Its slide and its `[yaw, pitch, roll]`.
    pub fn eval(&self, cx: &mut impl Sampler) -> [DVec3; 2] {
        let mut offset = DVec3::from(self.offset.eval(cx));
        let mut angles = DVec3::from(self.angles.each_ref().map(|track| track.get(cx)));
        if let Some(shake) = &self.shake {
            let frequency = shake.frequency.get(cx);
            let phase = shake.phase.map_or(frequency * (cx.clock(shake.clock) - shake.start).seconds(), |filter| {
                filter.integral(cx, frequency)
            });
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
            let Nudge { offset: slide, angles: turn } = code(&mut Moment::new(cx)).finite();
            offset += DVec3::from(slide);
            angles += DVec3::from(turn);
        }
        let gain = self.gain.get(cx);
        [offset * gain, angles * gain]
    }
}

/// A pose with a role's overlays applied.
#[inline]
pub(crate) fn apply_overlays(overlays: &[Overlay], mut pose: Pose, cx: &mut impl Sampler) -> Pose {
    for layer in overlays.chunk_by(|a, b| a.layer == b.layer) {
        let nudges = layer.iter().filter(|overlay| overlay.enabled).map(|overlay| overlay.eval(cx));
        if let Some([offset, angles]) = nudges.reduce(|a, b| [a[0] + b[0], a[1] + b[1]]) {
            pose = pose.carry(&Pose::new(offset.into(), rotation::from_angles(angles.into())));
        }
    }
    pose
}

/// The overlays of each role that has any, in the order in which they are applied.
pub(crate) type OverlaysByRole = BTreeMap<RoleId, Arc<[Overlay]>>;

/// The film-wide overlays.
#[derive(Default)]
pub(crate) struct Overlays {
    pub by_name: HashMap<String, Overlay>,
    pub by_role: OverlaysByRole,
}

impl Overlays {
    /// Reads the film's own. Participants may then add theirs, before they are [put in order](Self::order).
    pub fn read(c: &mut Reader, film: Fields) -> Self {
        // An overlay that shares a kick is read after the one that has it.
        let mut entries: Vec<_> = c.named(film, "overlays").iter().collect();
        entries.sort_by_key(|entry| entry.node.get("kick").is_some_and(|kick| kick.text().is_some()));
        let mut overlays = Self::default();
        for entry in entries {
            if let Some(overlay) = read_overlay(c, &entry.key, &entry.node, None) {
                let kick = overlay.kick.clone().map(|kick| (entry.key.clone(), kick));
                c.tables.entry::<NamedKicks>().0.extend(kick);
                overlays.by_name.insert(entry.key.clone(), overlay);
            }
        }
        overlays
    }

    pub fn order(&mut self, c: &mut Reader) {
        let mut by_role: BTreeMap<RoleId, Vec<Overlay>> = BTreeMap::new();
        self.by_name.values().for_each(|overlay| by_role.entry(overlay.on).or_default().push(overlay.clone()));
        self.by_role = by_role.into_iter().map(|(id, overlays)| (id, layered(c, overlays))).collect();
    }

    /// Reads a shot's overlays. For each role that they move, it gives them together with the film's that remain.
    pub fn read_shot(&self, c: &mut Reader, shot: Fields) -> OverlaysByRole {
        let mut by_role: BTreeMap<RoleId, BTreeMap<Arc<str>, Overlay>> = BTreeMap::new();
        for entry in c.named(shot, "overlays") {
            if let Some(overlay) = read_overlay(c, &entry.key, &entry.node, self.by_name.get(&entry.key).cloned()) {
                let film_wide = self.by_role.get(&overlay.on).into_iter().flat_map(|overlays| overlays.iter());
                let film_wide = || film_wide.map(|overlay| (overlay.name.clone(), overlay.clone())).collect();
                by_role.entry(overlay.on).or_insert_with(film_wide).insert(overlay.name.clone(), overlay);
            }
        }
        let order = |(id, overlays): (RoleId, BTreeMap<_, _>)| {
            c.count_items(overlays.len(), shot.node.place);
            (id, layered(c, overlays.into_values().collect()))
        };
        by_role.into_iter().map(order).collect()
    }

    /// The kick of a film-wide overlay, before its gain and whether or not it is enabled.
    pub fn recoil(&self, name: &str, outline: &Outline, time: Time) -> Option<Recoil> {
        Some(self.by_name.get(name)?.kick.as_ref()?.recoil(outline, time))
    }
}

/// Reads an overlay. The keys that it leaves out come from `base`, the film-wide overlay of the same name.
fn read_overlay(c: &mut Reader, name: &str, node: &Node, base: Option<Overlay>) -> Option<Overlay> {
    let fields = c.open(node, &OVERLAY)?;
    let on = c.optional(fields, "on", Reader::actor).or(base.as_ref().map(|base| base.on)).unwrap_or(RoleId::CAMERA);
    if base.as_ref().is_some_and(|base| base.on != on) {
        return c.error(
            node.place,
            format!("a shot cannot move overlay `{name}` to another actor"),
            "give this one another name",
        );
    }
    let mut overlay = Overlay { on, ..base.unwrap_or_else(|| Overlay::new(name)) };
    let scope = Scope { role: Some(on), ..c.scope.clone() };
    let read = |c: &mut Reader| c.with_provenance(node.place, |c| read_overlay_keys(c, fields, &mut overlay));
    let ((), mut source) = c.within(scope, |c| c.in_entry("overlays", name, read))?;
    source.needs.append(&mut overlay.source.needs);
    source.reads.append(&mut overlay.source.reads);
    Some(Overlay { source, ..overlay })
}

fn read_overlay_keys(c: &mut Reader, fields: Fields, overlay: &mut Overlay) -> Option<()> {
    overlay.enabled = c.optional(fields, "enabled", Reader::flag).unwrap_or(overlay.enabled);
    if let Some(after) =
        c.optional(fields, "after", |c, node| c.each(node.items(), |c, name| Some((c.string(name)?, name.place))))
    {
        overlay.after = after;
    }
    c.replace_track(fields, "gain", Quantity::ANY.within(-1e6, 1e6), &mut overlay.gain);
    c.replace_track(fields, "offset", Quantity::LENGTH, &mut overlay.offset);
    for (key, track) in ["yaw", "pitch", "roll"].into_iter().zip(&mut overlay.angles) {
        c.replace_track(fields, key, Quantity::ANY, track);
    }
    overlay.shake = c.optional(fields, "shake", read_shake).or(overlay.shake.take());
    overlay.kick = c.optional(fields, "kick", read_kick).or(overlay.kick.take());
    Some(())
}

fn read_shake(c: &mut Reader, node: &Node) -> Option<Shake> {
    let fields = c.open(node, &SHAKE)?;
    let reach = [("distance", Quantity::EXTENT), ("angle", Quantity::AMOUNT)].map(|(key, quantity)| {
        let read = |c: &mut Reader, node: &Node| {
            if node.list().is_some() { c.vector(node, quantity) } else { c.scalar(node, quantity).map(|x| [x; 3]) }
        };
        DVec3::from(c.optional(fields, key, read).unwrap_or_default())
    });
    let frequency = c.track_or(fields, "frequency", Quantity::ANY.within(0.0, 1e4), [4.0]);
    let phase = frequency.constant().is_none().then(|| c.filter());
    let seed = c.optional(fields, "seed", Reader::seed).unwrap_or_else(|| noise::hash_text(&c.scope.name));
    Some(Shake { reach, frequency, phase, clock: c.clock(), start: c.span()[0], seed })
}

/// Gives each overlay of one role the first layer after all that it must follow, and sorts them.
fn layered(c: &mut Reader, mut overlays: Vec<Overlay>) -> Arc<[Overlay]> {
    overlays.sort_by(|a, b| a.name.cmp(&b.name));
    let index: HashMap<Arc<str>, usize> =
        overlays.iter().enumerate().map(|(i, overlay)| (overlay.name.clone(), i)).collect();
    let mut follows = Vec::new();
    for (later, overlay) in overlays.iter().enumerate() {
        for (name, place) in &overlay.after {
            if let Some(&earlier) = index.get(name.as_str()) {
                follows.push((later, earlier, *place));
            } else if !is_owner(c, name) {
                let hint = suggest(name, index.keys().map(|name| &**name), "overlay");
                c.error::<()>(
                    *place,
                    format!("`{}` comes after `{name}`, which is not an overlay of the same actor", overlay.name),
                    hint,
                );
            }
        }
    }
    overlays.iter_mut().for_each(|overlay| overlay.layer = 0);
    // Each round lifts every overlay above those that it follows. Only a cycle can keep that going.
    for round in 0.. {
        let early: Vec<_> =
            follows.iter().filter(|&&(later, earlier, _)| overlays[later].layer <= overlays[earlier].layer).collect();
        let Some(&&(later, _, place)) = early.first() else { break };
        if round > limits::NESTING {
            let message =
                format!("overlay `{}` comes after itself, in a cycle or too long a chain", overlays[later].name);
            c.error::<()>(place, message, "remove one `after`");
            break;
        }
        early.into_iter().for_each(|&(later, earlier, _)| {
            overlays[later].layer = overlays[later].layer.max(overlays[earlier].layer + 1)
        });
    }
    overlays.sort_by_key(|overlay| overlay.layer);
    overlays.into()
}
