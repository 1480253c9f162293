//! Films that another uses as a shot or a sequence.
//!
//! Each is compiled and prepared by itself, so its names, times and options never meet the outer film's. The outer film
//! only gets stand-ins for what it holds, under the shot's name, and sampling copies each instant across.

use super::cut::Playing;
use super::place::read_anchor;
use super::plan::Plan;
use super::{Film, Options};
use crate::actors::role::Role;
use crate::data::{
    Actor, Event, EventKind, Line, Positioned, RoleId, Shot, SignalInfo, SignalKind, Subtitle, Title, Value,
};
use crate::kit::{Fields, Provenance, Reader, Sampler, Track};
use crate::motion::position::{Position, PositionForm};
use shotlist_math::Time;
use shotlist_text::{Node, Place, form, suggest};
use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

form! { SEQUENCE "Sequence", "Keys of a shot that plays another film. It takes no others but `name` and `from`." {
    "film": Text => "That film's file. Its shots play here, and all that it names is known as `<name>/…`.",
    "shot": Text => "Only this shot of it.",
    "anchor": List(&Length) => "Where its origin is in this film: X, Y and Z, and then its yaw.",
    "cast": Named(&Text) => "Characters of its own to play its actors.",
    "params": Named(&Any(&[Text, Number, Flag])) => "Values for its parameters.",
}}

/// An inner film that has been prepared.
pub(crate) trait Inner: Any + Send + Sync {
    fn film(&self) -> &Film;
}

/// Each prepared film, by the place of the shot that plays it.
pub(crate) type InnerFilms = Vec<(Place, Arc<dyn Inner>)>;

pub(crate) struct Sequence {
    pub place: Place,
    name: String,
    pub film: Film,
    pub stage: Option<Arc<dyn Inner>>,
    /// The shots of it that play.
    shots: Range<usize>,
    /// Where its lists start in the outer film's.
    pub first: Offsets,
    /// The outer film's index for each of its effects and clips.
    pub effects: Vec<usize>,
    pub clips: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Offsets {
    pub actor: usize,
    pub body: usize,
    pub finish: usize,
    pub title: usize,
    pub signal: usize,
}

/// The shot of an inner film that one of the outer's shows, and how much later it plays there.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct InnerShot {
    pub sequence: usize,
    pub shot: usize,
    pub delay: Time,
}

impl Sequence {
    fn span(&self) -> [Time; 2] {
        [self.film.shots()[self.shots.start].start, self.film.shots()[self.shots.end - 1].end]
    }

    fn own(&self, name: &str) -> String {
        format!("{}/{name}", self.name)
    }
}

/// Compiles every film that a shot names, on whichever route that shot is. `prepared` are those that are ready.
pub(super) fn read_sequences(
    c: &mut Reader,
    film: Fields,
    chosen: &Options,
    prepared: &[(Place, Arc<dyn Inner>)],
) -> Vec<Sequence> {
    let mut sequences = Vec::new();
    for shot in film.get("shots").map_or(&[][..], Node::items) {
        let is_own = |key: &str| SEQUENCE.find(key).is_some();
        let (plays_film, mut entries) = (shot.get("film").is_some(), shot.entries().iter());
        if let Some(stray) =
            entries.find(|entry| is_own(&entry.key) != plays_film && !["name", "from"].contains(&&*entry.key))
        {
            let problem = if plays_film { "cannot go with `film`, which has its own" } else { "goes with `film`" };
            c.error::<()>(stray.place, format!("`{}` {problem}", stray.key), "remove it");
        }
        let stage = prepared.iter().find(|prepared| prepared.0 == shot.place).map(|prepared| prepared.1.clone());
        let sequence = plays_film.then(|| read_sequence(c, shot, chosen, stage)).flatten();
        let span = sequence.as_ref().map_or([Time::ZERO, Time::from_seconds(1.0)], Sequence::span);
        c.sequence_lengths.extend(plays_film.then_some((shot.place, span[1] - span[0])));
        sequences.extend(sequence);
    }
    sequences
}

fn read_sequence(c: &mut Reader, shot: &Node, chosen: &Options, stage: Option<Arc<dyn Inner>>) -> Option<Sequence> {
    let (file, name) = (shot.get("film")?, shot.get("name")?.text()?.to_owned());
    c.text(file)?;
    let film = stage.as_ref().map(|stage| stage.film().clone()).or_else(|| compile_inner(c, shot, file, chosen))?;
    if film.plot().is_interactive() {
        return c.error(
            file.place,
            "a film with choices or live lines cannot be a shot of another",
            "queue it in the player instead",
        );
    }
    let shots = match shot.get("shot") {
        Some(node) => {
            let wanted = c.text(node)?;
            // The director's shots are there only once the film has been prepared.
            let found = film.shot(wanted).or((stage.is_none() && film.plot().has_lines()).then_some(0));
            let hint = || suggest(wanted, film.shots().iter().map(|shot| shot.name.as_str()), "shot");
            found
                .map(|shot| shot..shot + 1)
                .or_else(|| c.error(node.place, format!("that film has no shot `{wanted}`"), hint()))?
        }
        None => 0..film.shots().len(),
    };
    Some(Sequence {
        place: shot.place,
        name,
        film,
        stage,
        shots,
        first: Offsets::default(),
        effects: Vec::new(),
        clips: Vec::new(),
    })
}

fn compile_inner(c: &mut Reader, shot: &Node, file: &Node, chosen: &Options) -> Option<Film> {
    let mut options =
        Options { anchor: shot.get("anchor").and_then(|node| read_anchor(c, node)), ..Options::default() };
    for (key, all) in [("cast", &mut options.cast), ("params", &mut options.params)] {
        shot.get(key)
            .filter(|node| !node.is_table())
            .into_iter()
            .for_each(|node| _ = c.expected::<()>(node, "a table of names", "{ hero = \"knight\" }"));
        for entry in shot.section(key) {
            let value =
                Value::of(&entry.node).or_else(|| c.expected(&entry.node, "text, a number or a flag", "\"knight\""));
            all.extend(value.map(|value| (entry.key.clone(), value.to_string())));
        }
    }
    let Some(document) = c.document.inner(file.place) else {
        return c.error(file.place, "a parameter cannot name a film", "write the file's name");
    };
    let in_language = |film: Film| {
        let known = |name: &Option<String>| {
            name.clone().filter(|name| film.languages().iter().any(|own| own.eq_ignore_ascii_case(name)))
        };
        let spoken = Options {
            language: known(&chosen.language),
            voice_language: known(&chosen.voice_language),
            ..options.clone()
        };
        if spoken == options { Ok(film) } else { film.with_options(&spoken) }
    };
    let film = Film::compile_for(document, &options).and_then(in_language);
    film.map_err(|errors| c.pass_on(&errors)).ok()
}

/// Gives a shot that plays a film one entry for each of that film's shots, and says which each is.
pub(super) fn spread<'a>(
    sequences: &[Sequence],
    playing: Vec<Playing<'a>>,
) -> (Vec<Playing<'a>>, Vec<Option<InnerShot>>) {
    let mut all = Vec::new();
    for whole @ (table, cut, [from, to]) in playing {
        let Some(index) = table.and_then(|table| {
            sequences.iter().position(|sequence| sequence.place == table.place && table.get("film").is_some())
        }) else {
            all.push((whole, None));
            continue;
        };
        let (sequence, delay) = (&sequences[index], from - sequences[index].span()[0]);
        for shot in sequence.shots.clone() {
            let Shot { start, end, .. } = sequence.film.shots()[shot];
            let end = if shot + 1 == sequence.shots.end { to } else { to.min(end + delay) };
            all.extend(
                (start + delay < end)
                    .then_some(((table, cut, [start + delay, end]), Some(InnerShot { sequence: index, shot, delay }))),
            );
        }
    }
    all.into_iter().unzip()
}

/// The place of a stand-in, which sampling then writes over.
struct Elsewhere;

impl PositionForm for Elsewhere {
    fn eval(&self, _: &mut dyn Sampler, _: RoleId) -> Positioned {
        Positioned::at(glam::DVec3::ZERO)
    }
}

/// Adds what the inner films hold to the outer film's lists. It comes last, so the outer film cannot name any of it.
pub(super) fn merge(c: &mut Reader, plan: &mut Plan, mut sequences: Vec<Sequence>, inner_shots: &[Option<InnerShot>]) {
    sequences.iter_mut().for_each(|sequence| add_stand_ins(c, plan, sequence));
    let mut first = 0;
    for run in inner_shots.chunk_by(|a, b| a.map(|a| (a.sequence, a.delay)) == b.map(|b| (b.sequence, b.delay))) {
        let shots = first..first + run.len();
        first = shots.end;
        let Some(InnerShot { sequence, delay, .. }) = run[0] else { continue };
        for (index, inner) in shots.clone().zip(run.iter().flatten()) {
            let (own, shot) = (&sequences[sequence].film.shots()[inner.shot], &mut c.outline.shots[index]);
            let dissolve = if index == shots.start { Time::ZERO } else { own.dissolve };
            (shot.name, shot.dissolve, shot.hard_cut) = (format!("{}/{}", shot.name, own.name), dissolve, own.hard_cut);
            plan.shot_plans[index].inner = Some(*inner);
        }
        let span = [c.outline.shots[shots.start].start, c.outline.shots[shots.end - 1].end];
        add_playing(c, plan, (sequence, &sequences[sequence]), span, delay);
    }
    if !sequences.is_empty() {
        c.outline.lines.sort_by_key(|line| line.start);
    }
    plan.sequences = sequences;
}

fn add_stand_ins(c: &mut Reader, plan: &mut Plan, sequence: &mut Sequence) {
    let (inner, outline) = (sequence.film.clone(), &mut c.outline);
    let [actor, body, finish, title, signal] = [
        outline.actors.len(),
        outline.bodies.len(),
        outline.finishes.len(),
        outline.titles.len(),
        outline.signals.len(),
    ];
    sequence.first = Offsets { actor, body, finish, title, signal };
    sequence.effects = inner.effects().iter().map(|name| outline.effect_names.add(name).0).collect();
    sequence.clips = inner.clips().iter().map(|name| outline.clip_names.add(name).0).collect();
    outline.bodies.extend_from_slice(inner.bodies());
    outline.finishes.extend_from_slice(inner.finishes());
    outline.titles.extend(inner.titles().iter().map(|own| Title { name: sequence.own(&own.name), ..own.clone() }));
    for (name, info) in inner.signals().iter().zip(&inner.plan.outline.signal_info) {
        outline.signal_names.list.push(sequence.own(name));
        outline.signals.push(Box::new(|_| 0.0));
        outline.signal_info.push(SignalInfo { kind: SignalKind::Other, reads: Vec::new(), place: info.place });
    }
    if c.count_items(inner.actors().len() * 8, sequence.place).is_none() {
        return;
    }
    for (own, role) in inner.actors().iter().zip(&inner.plan.roles[1..]) {
        let name = sequence.own(&own.name);
        if !c.outline.actor_names.add(&name).1 {
            c.error::<()>(sequence.place, format!("`{name}` is an actor of this film already"), "rename this shot");
        }
        c.outline.actors.push(Actor {
            name,
            live: false,
            world: None,
            owner: own.owner.map(|owner| actor + owner),
            ..own.clone()
        });
        let position = Arc::new(Position::generated(Elsewhere, Provenance::default()));
        let mut stand_in = Role { position, visible: Track::of(0.0), size: role.size, ..Role::default() };
        stand_in.appearance.body = role.appearance.body.map(|own| body + own);
        plan.roles.push(stand_in);
    }
}

/// Adds the sounds, subtitles, lines and events of one playing.
fn add_playing(
    c: &mut Reader,
    plan: &mut Plan,
    (index, sequence): (usize, &Sequence),
    [from, to]: [Time; 2],
    delay: Time,
) {
    let (inner, outline) = (&sequence.film, &mut c.outline);
    let within = |start: Time, end: Time| {
        Some([from.max(start + delay), to.min(end + delay)]).filter(|[start, end]| start < end)
    };
    let actor = |own: Option<usize>| own.map(|own| sequence.first.actor + own);
    for (own, sound) in inner.plan.sounds.iter().enumerate() {
        let played = within(sound.sound.start, sound.sound.end)
            .map(|span| sound.borrowed(sequence.own(&sound.sound.name), span, (index, own, delay)));
        plan.sounds.extend(played);
    }
    for own in inner.subtitles() {
        let language = outline.languages.add(&inner.languages()[own.language]).0;
        inner
            .subtitle_font(own.language)
            .into_iter()
            .for_each(|font| _ = outline.subtitle_fonts.entry(language).or_insert_with(|| font.to_owned()));
        outline.subtitles.extend(within(own.start, own.end).map(|[start, end]| Subtitle {
            language,
            start,
            end,
            ..own.clone()
        }));
    }
    // The director is not to cut by these lines.
    for own in inner.lines().iter().filter(|_| outline.open_shots.is_empty()) {
        let (id, who) = (sequence.own(&own.id), own.actor.map_or(own.who.clone(), |_| sequence.own(&own.who)));
        let line = |[start, end]: [Time; 2]| Line {
            id,
            who,
            actor: actor(own.actor),
            to: actor(own.to),
            start,
            end,
            ..own.clone()
        };
        outline.lines.extend(within(own.start, own.end).map(line));
    }
    for own in inner.events.iter().filter(|event| [EventKind::Cue, EventKind::Marker].contains(&event.kind)) {
        let (name, time) = (sequence.own(&own.name).into(), own.time + delay);
        let is_played = (from..to).contains(&time) || time == to && own.time == inner.length();
        outline.commands.extend(is_played.then(|| Event { name, time, actor: actor(own.actor), ..own.clone() }));
    }
    for (own, title) in inner.titles().iter().zip(&mut outline.titles[sequence.first.title..]) {
        title.window = own.window.map(|time| time + delay);
    }
}
