//! Cues: named lists of moments.

use crate::data::Cue;
use crate::data::{CueData, Value};
use crate::kit::{CueEntry, CueList, Fields, Quantity, Reader};
use shotlist_math::noise;
use shotlist_text::schema::Ty;
use shotlist_text::{Node, form};

const DATA: Ty = Ty::Named(&Ty::Any(&[Ty::Text, Ty::Number, Ty::Flag]));

form! { CUE "Cue", "A list of moments. Signals, effects, sounds and the game all follow it." {
    "at": Any(&[Moment, Table(&CUE_ENTRY), List(&Any(&[Moment, Table(&CUE_ENTRY)]))]) => "One time, or a list in rising order.",
    "story": Flag => "Whether it still fires when the film is skipped.",
    "by": Text => "The actor that fires it. Entries that fall while that actor is held are dropped.",
    "data": DATA => "Text, numbers and flags for the game, such as `{ item = \"sword\" }`. They come with each event.",
}}

form! { CUE_ENTRY "Cue entry", "One moment of a cue, with more said about it." {
    "at": Moment => "When.",
    "strength": Number => "Scales the pulses, flashes and impulses that it causes. Default 1.",
    "id": Text => "Seeds its variation. By default the time as written does, so other entries never affect it.",
    "data": DATA => "Replaces or adds to the cue's `data`.",
}}

/// Reads one cue's entries. The reader calls it when something first names that cue.
pub(crate) fn read_cue(c: &mut Reader, cue: usize, name: &str, node: &Node) -> Option<Vec<CueEntry>> {
    let fields = c.open(node, &CUE)?;
    let items = c.required(fields, "at", |_, node| Some(node.items()))?;
    let shared = read_data(c, fields, &CueData::default());
    let mut entries = c.each(items, |c, item| {
        let (mut at, mut id, mut strength, mut data) = (item, None, 1.0, shared.clone());
        if item.is_table() {
            let fields = c.open(item, &CUE_ENTRY)?;
            strength = c.scalar_or(fields, "strength", Quantity::ANY, 1.0);
            id = c.optional(fields, "id", Reader::text);
            data = read_data(c, fields, &shared);
            at = c.required(fields, "at", |_, node| Some(node))?;
        }
        let time = c.on_screen(|c| c.moment(at))?;
        c.moments.add_cue_entry(cue, time);
        let id = id.or(at.text()).map_or(time.ticks() as u64, noise::hash_text);
        Some((CueEntry { time, strength, data, seed: noise::hash(noise::hash_text(name), id) }, item.place))
    })?;
    c.put_in_order("cue entries", shotlist_math::Time::ZERO, &mut entries, |(entry, place)| (&mut entry.time, *place))?;
    Some(entries.into_iter().map(|(entry, _)| entry).collect())
}

fn read_data(c: &mut Reader, fields: Fields, shared: &CueData) -> CueData {
    let own = c.named(fields, "data");
    if own.is_empty() {
        return shared.clone();
    }
    let kept = shared.iter().filter(|(key, _)| own.iter().all(|entry| entry.key != *key)).cloned();
    let read = |entry: &shotlist_text::Entry| {
        let value = Value::of(&entry.node).or_else(|| c.expected(&entry.node, "text, a number or a flag", "\"sword\""));
        Some((entry.key.clone(), value?))
    };
    kept.chain(own.iter().filter_map(read)).collect()
}

/// Compiles every cue, less the entries fired by an actor while it is held. Unless the film is `whole`,
/// none fires: a shot made at run time has a clock of its own.
pub(crate) fn read_cues(c: &mut Reader, whole: bool) {
    for (index, entry) in c.definitions("cues").entries.iter().enumerate() {
        let mut entries = c.cue_entries(index, entry.place).unwrap_or_default().to_vec();
        let written = entries.iter().map(|entry| entry.time).collect();
        if !whole {
            entries.clear();
        }
        let fields = c.open(&entry.node, &CUE);
        let story = fields.and_then(|fields| c.optional(fields, "story", Reader::flag)).unwrap_or(false);
        if let Some(actor) = fields.and_then(|fields| c.optional(fields, "by", Reader::actor_index)) {
            entries.retain(|entry| c.outline.shots[c.outline.shot_at(entry.time)].held.binary_search(&actor).is_err());
        }
        let list = CueList {
            times: entries.iter().map(|entry| entry.time).collect(),
            strengths: entries.iter().map(|entry| entry.strength).collect(),
            seeds: entries.iter().map(|entry| entry.seed).collect(),
            written,
        };
        let (name, times, strengths) = (entry.key.clone(), list.times.clone(), list.strengths.clone());
        let in_action = times.iter().map(|&time| c.outline.speeds.take_up(time)).collect();
        c.outline.action_cue_lists.push(CueList { times: in_action, ..list.clone() });
        let data = entries.into_iter().map(|entry| entry.data).collect();
        c.outline.cues.push(Cue { name, times, strengths, data, story, place: entry.place });
        c.outline.cue_lists.push(list);
    }
}
