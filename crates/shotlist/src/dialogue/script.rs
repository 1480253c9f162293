//! Reads lines: the script's, as later scripts and the film's own `lines` amend them, and then the rest of the film's.

use super::flow::{Flow, OPTION, read_flow};
use crate::data::{Cover, Delivery, Line, Pacing, Value};
use crate::kit::{Fields, Quantity, Reader};
use shotlist_math::{Time, noise};
use shotlist_text::schema::Form;
use shotlist_text::script::{name_key, slug};
use shotlist_text::{Node, form, suggest};
use std::collections::HashMap;

form! { SCRIPT "Script", "One scene of a script." {
    "file": Text => "A CSV, TSV, XLSX, Fountain or Yarn file.",
    "scene": Any(&[Number, Text]) => "Its number, its heading, or a part of that which no other has. Default: the whole script. In Yarn, the node to start at: by default `Start`, or the first that has lines.",
}}

form! { SPOKEN_LINE "Spoken line", "One line of dialogue. It is its own sound and subtitle." {
    "id": Text => "Gives the moments `<id>.start` and `<id>.end`, and names its recording. With the id of a script's line, this amends that line. Default: one made from its speaker and its words.",
    "who": Text => "The actor who says it, in any letter case.",
    "to": Text => "The actor that it is said to. Default: whoever spoke last, or else whoever speaks next.",
    "text": Any(&[Text, Named(&Text)]) => "Its words, or its words in each language.",
    "gap": Duration => "The silence before it. Below 0 it interrupts. Default 0.3.",
    "at": Moment => "The earliest that it starts.",
    "together": Flag => "Whether it starts with the line before.",
    "voice": Text => "Its own recording, in place of the one that `voices` names; or an id of the game's, such as `\"event:/vo/ask\"`.",
    "length": Duration => "How long it lasts. Default: as long as its recording, or as its words would take to say.",
    "off_screen": Flag => "Whether it is a narrator's or a radio's. `who` then needs no actor.",
    "gesture": Any(&[Text, Flag]) => "A clip to play from the waist up as it starts; `false` to keep the hands still.",
    "expression": Text => "A morph target or VRM expression to wear while it is said.",
    "direction": Text => "A note to the actor. It gives `to` if it says \"to\" someone, and `expression` if it names one that the face has.",
    "size": Choice(&SIZES) => "The shot that the director is to show it in.",
    "next": Any(&[Text, Flag]) => "The id of the line that follows it; `false` to end the scene. Default: the line below.",
    "choices": List(&Table(&OPTION)) => "The options that the player is offered after it. If none is on offer, `next` follows.",
    "timeout": Duration => "How long they are on offer. Default: as long as it takes.",
    "on_timeout": Text => "The option that is taken then. Default: the last on offer.",
}}

form! { DIRECTOR "Director", "How a film with lines is cut, wherever no shot is written." {
    "pace": Number => "How quickly it cuts, from 0.25 to 4. Default 1, at which most shots last 2 to 5 s.",
    "closeness": Number => "From 0, which keeps to two-shots and wides, to 2, which is mostly close-ups. Default 1.",
    "seed": Number => "Another number gives another cut.",
}}

const SIZES: [&str; 5] = ["close-up", "medium", "over-shoulder", "two-shot", "wide"];
const USUAL_GAP: f64 = 0.3;

/// Some words in each of the script's languages.
pub(super) type Texts = Vec<Option<String>>;

/// A line that has yet to be timed.
#[derive(Clone)]
pub(super) struct Draft {
    pub line: Line,
    pub at: Option<Node>,
    pub voice: Option<Node>,
    pub gap: Time,
    pub length: Option<Time>,
    pub is_together: bool,
    /// Whether its `to` is written, and not a guess from the order of the script.
    pub names_listener: bool,
    /// Whether its length, and its mouth, are guesses from its words.
    pub guesses: [bool; 2],
    pub flow: Flow,
}

/// The tables that make one line or option. Each amends those before it.
pub(super) struct Tables<'d> {
    pub id: String,
    pub all: Vec<&'d Node>,
    pub options: Vec<Tables<'d>>,
}

impl<'d> Tables<'d> {
    fn of(id: String, table: &'d Node) -> Self {
        Self { id, all: vec![table], options: Vec::new() }
    }

    /// Adds to the option with an id, or adds that option.
    fn amend_option(&mut self, id: &str, table: &'d Node) {
        match self.options.iter_mut().find(|option| option.id == id) {
            Some(option) => option.all.push(table),
            None => self.options.push(Tables::of(id.to_owned(), table)),
        }
    }

    fn take_choices(&mut self, c: &mut Reader, table: &'d Node) {
        let read = |c: &mut Reader, node: &'d Node| {
            let fields = c.open(node, &OPTION)?;
            Some((c.required(fields, "id", Reader::text)?, node))
        };
        let options = table.get("choices").and_then(|choices| c.list(choices, 1, read)).unwrap_or_default();
        let mut known = std::collections::HashSet::new();
        for (id, option) in options {
            if !known.insert(id) {
                c.error::<()>(option.place, format!("option `{id}` is defined twice"), "rename one of them");
            }
            self.amend_option(id, option);
        }
    }

    pub fn get(&self, key: &str) -> Option<&'d Node> {
        self.all.iter().rev().find_map(|table| table.get(key))
    }
}

pub(crate) fn read_pacing(c: &mut Reader, film: Fields) -> Pacing {
    let read = |c: &mut Reader, node: &Node| {
        let fields = c.open(node, &DIRECTOR)?;
        let (pace, closeness) = (
            c.scalar_or(fields, "pace", Quantity::ANY.within(0.25, 4.0), 1.0),
            c.scalar_or(fields, "closeness", Quantity::ANY.within(0.0, 2.0), 1.0),
        );
        Some(Pacing { pace, closeness, seed: c.optional(fields, "seed", Reader::seed).unwrap_or(0) })
    };
    c.optional(film, "director", read).unwrap_or(Pacing { pace: 1.0, closeness: 1.0, seed: 0 })
}

/// Each text of a table, with its language. That of plain text is empty.
fn texts_of(table: &Node) -> impl Iterator<Item = (&str, &Node)> {
    let text = table.get("text");
    text.filter(|text| !text.is_table())
        .map(|text| ("", text))
        .into_iter()
        .chain(table.section("text").iter().map(|entry| (entry.key.as_str(), &entry.node)))
}

/// It gives the lines, and then the ids and words of a Yarn script's options.
pub(super) fn read<'d>(c: &mut Reader<'d>, film: Fields<'d>) -> (Vec<Draft>, Vec<(String, Texts)>) {
    for script in film.get("script").map_or(&[][..], Node::items) {
        let fields = script.is_table().then(|| c.open(script, &SCRIPT)).flatten();
        if let Some(fields) = fields { _ = c.required(fields, "file", Reader::text) } else { _ = c.text(script) }
    }
    let written = c
        .optional(film, "lines", |c, node| c.list(node, 0, |c, line| Some(c.open(line, &SPOKEN_LINE)?.node)))
        .unwrap_or_default();
    let scripts = c.document.scripts();
    let Some(first) = scripts.iter().flatten().chain(written.iter().copied()).next() else { return Default::default() };
    let first_written = texts_of(first).next().map(|text| text.0).filter(|language| !language.is_empty());
    let own = c.optional(film, "language", Reader::text).or(first_written).unwrap_or("en");
    c.outline.languages.add(own);

    let mut gathered = Gathered { own, lines: Vec::new(), by_id: HashMap::new(), repeats: HashMap::new() };
    scripts.iter().take(1).flatten().for_each(|line| gathered.add(c, line));
    let from_script = gathered.lines.len();
    // A sheet of translations may cover other scenes too, so rows that amend nothing are passed over.
    for row in scripts.iter().skip(1).flatten() {
        if row.get("id").is_none() {
            c.error::<()>(
                row.place,
                "this row has no `id`, so it amends no line",
                "only the first script adds lines; `shotlist export` writes a sheet with their ids",
            );
        }
    }
    for line in written {
        if gathered.amend(c, line, from_script) {
            continue;
        }
        if c.document.logic().is_some() {
            c.error::<()>(
                line.place,
                "this amends no line of the Yarn script",
                "give it the id of one, from its `#line:` tag; new lines go in the script",
            );
        } else {
            gathered.add(c, line);
        }
    }
    let mut logic_options: Vec<Tables> = c
        .document
        .logic()
        .iter()
        .flat_map(|logic| logic.options())
        .map(|(id, table)| Tables::of(id.clone(), table))
        .collect();
    let by_id: HashMap<String, usize> =
        logic_options.iter().enumerate().map(|(index, option)| (option.id.clone(), index)).collect();
    for row in scripts.iter().skip(1).flatten() {
        // What the film itself writes of a line wins over a sheet.
        let id = row.get("id").and_then(Node::text).unwrap_or_default();
        if let Some(&line) = gathered.by_id.get(id) {
            let all = &mut gathered.lines[line].all;
            let is_films =
                line < from_script && all.len() > 1 && all[all.len() - 1].get("id").is_some_and(Node::is_inline);
            all.insert(all.len() - usize::from(is_films), row);
        } else if let Some((line, option)) =
            gathered.option_of(row).filter(|&(line, id)| gathered.lines[line].options.iter().any(|own| own.id == id))
        {
            gathered.lines[line].amend_option(option, row);
        } else if let Some(&option) = by_id.get(id) {
            logic_options[option].all.push(row);
        }
    }
    let mut actors: HashMap<String, Option<usize>> = HashMap::new();
    c.outline.actor_names.iter().enumerate().for_each(|(actor, name)| {
        _ = actors.entry(name_key(name)).and_modify(|one| *one = None).or_insert(Some(actor))
    });
    let count = gathered.lines.len();
    let read = |(index, tables): (usize, &Tables)| {
        if gathered.by_id[&tables.id] != index {
            c.error::<()>(tables.all[0].place, format!("line `{}` is defined twice", tables.id), "rename one of them");
        }
        let draft = read_line(c, tables, &actors);
        Some(Draft {
            flow: read_flow(c, tables, &gathered.by_id, Some(index + 1).filter(|&below| below < count)),
            ..draft?
        })
    };
    // Lines lead to one another by their indices, so one that is in error keeps its place.
    let drafts: Vec<Option<Draft>> = gathered.lines.iter().enumerate().map(read).collect();
    let stand_in = |(index, tables): (usize, &Tables)| Draft {
        line: Line { id: tables.id.clone(), ..Line::default() },
        at: None,
        voice: None,
        gap: Time::ZERO,
        length: None,
        is_together: false,
        names_listener: false,
        guesses: [true; 2],
        flow: Flow { next: Some(index + 1).filter(|&below| below < count), ..Flow::default() },
    };
    let mut drafts: Vec<Draft> = drafts
        .into_iter()
        .zip(gathered.lines.iter().enumerate())
        .map(|(draft, line)| draft.unwrap_or_else(|| stand_in(line)))
        .collect();
    choose_listeners(&mut drafts);
    (drafts, logic_options.into_iter().map(|option| (option.id.clone(), read_texts(c, &option))).collect())
}

struct Gathered<'d> {
    own: &'d str,
    lines: Vec<Tables<'d>>,
    by_id: HashMap<String, usize>,
    /// How often each made-up id has come up.
    repeats: HashMap<String, usize>,
}

impl<'d> Gathered<'d> {
    fn amend(&mut self, c: &mut Reader, table: &'d Node, first_few: usize) -> bool {
        let index = table.get("id").and_then(|id| self.by_id.get(id.text()?)).filter(|&&index| index < first_few);
        let Some(line) = index.map(|&index| &mut self.lines[index]) else { return false };
        line.all.push(table);
        line.take_choices(c, table);
        true
    }

    /// In a sheet, an option is a row with no speaker, and an id such as `ask/yes`. It gives that line and that id.
    fn option_of(&self, row: &'d Node) -> Option<(usize, &'d str)> {
        let (line, option) =
            row.get("id").filter(|id| !id.is_inline() && row.get("who").is_none())?.text()?.rsplit_once('/')?;
        Some((*self.by_id.get(line)?, option))
    }

    fn add(&mut self, c: &mut Reader, table: &'d Node) {
        if let Some((line, option)) = self.option_of(table) {
            return self.lines[line].amend_option(option, table);
        }
        // An id goes by the words and not by the place, so that adding a line leaves every other's recording in use.
        let id = table.get("id").and_then(|id| c.string(id)).unwrap_or_else(|| {
            let words = texts_of(table)
                .filter(|text| text.1.text() != Some(""))
                .min_by_key(|text| !["", self.own].contains(&text.0))
                .and_then(|text| text.1.text());
            let who = table.get("who").and_then(Node::text).unwrap_or_default();
            let id = format!(
                "{}-{:06x}",
                slug(who),
                noise::hash(noise::hash_text(&name_key(words.unwrap_or_default())), 0) & 0xff_ffff
            );
            let count = *self.repeats.entry(id.clone()).and_modify(|count| *count += 1).or_insert(1);
            if count == 1 { id } else { format!("{id}-{count}") }
        });
        self.by_id.entry(id.clone()).or_insert(self.lines.len());
        let mut line = Tables::of(id, table);
        line.take_choices(c, table);
        self.lines.push(line);
    }
}

pub(super) fn read_texts(c: &mut Reader, tables: &Tables) -> Texts {
    let mut texts = Vec::new();
    for (language, node) in tables.all.iter().flat_map(|table| texts_of(table)) {
        let known =
            c.outline.languages.iter().position(|known| language.is_empty() || known.eq_ignore_ascii_case(language));
        let language = known.unwrap_or_else(|| c.outline.languages.add(language).0);
        texts.resize(texts.len().max(language + 1), None);
        texts[language] = c.string(node).filter(|text| !text.trim().is_empty()).or(texts[language].take());
    }
    texts
}

/// The keys of a line or an option, as a sheet would have them, but for those that every row has.
pub(super) fn as_cells(tables: &Tables, form: &Form) -> Vec<(&'static str, String)> {
    let as_cell = |key: &'static str| Some((key, Value::of(tables.get(key)?)?.to_string()));
    form.keys
        .iter()
        .map(|key| key.name)
        .filter(|key| !["id", "who", "text"].contains(key))
        .filter_map(as_cell)
        .collect()
}

fn read_line(c: &mut Reader, tables: &Tables, actors: &HashMap<String, Option<usize>>) -> Option<Draft> {
    let (id, place) = (tables.id.clone(), tables.all[0].place);
    c.count_items(1, place)?;
    let texts = read_texts(c, tables);
    let has_words = texts.iter().any(Option::is_some) || tables.get("voice").or(tables.get("length")).is_some();
    let Some(speaker) = tables.get("who").filter(|_| has_words) else {
        let known = c
            .document
            .scripts()
            .iter()
            .flatten()
            .filter_map(|line| line.get("id")?.text())
            .filter(|&known| known != id);
        let is_amending = !has_words
            && place.file() != c.document.scripts().iter().flatten().next().map_or(place, |line| line.place).file();
        let hint = if is_amending {
            format!("no line of the script has this id: {}", suggest(&id, known, "id"))
        } else {
            "a line needs a `who` and a `text`".to_owned()
        };
        return c.error(place, format!("line `{id}` has no `{}`", if has_words { "who" } else { "text" }), hint);
    };
    let [is_off, is_together] =
        ["off_screen", "together"].map(|key| tables.get(key).and_then(|node| c.flag(node)).unwrap_or(false));
    let find = |c: &Reader, name: &str| c.outline.actor_names.find(name).or_else(|| *actors.get(&name_key(name))?);
    let required = |c: &mut Reader, node: &Node, advice: &str| {
        let name = c.text(node)?;
        find(c, name).or_else(|| {
            c.error(
                node.place,
                format!("the film has no actor `{name}`"),
                format!("{}{advice}", suggest(name, c.outline.actor_names.iter(), "actor")),
            )
        })
    };
    let actor = if is_off {
        speaker.text().and_then(|name| find(c, name))
    } else {
        required(c, speaker, "; a voice with no body is `off_screen`")
    };
    let (speaker, direction) =
        (c.string(speaker)?, tables.get("direction").and_then(|node| c.string(node)).unwrap_or_default());
    let told = || {
        direction.split([',', ';']).find_map(|part| {
            find(c, format!(" {}", part.to_lowercase()).split_once(" to ")?.1.trim_start_matches("the "))
        })
    };
    let to = told();
    let to = tables.get("to").and_then(|node| required(c, node, "")).or(to).filter(|&to| Some(to) != actor);
    let gap = tables.get("gap").and_then(|node| c.duration(node)).unwrap_or(Time::from_seconds(USUAL_GAP));

    let sizes: Vec<_> =
        Cover::ALL.iter().map(|&cover| (cover.name(), cover)).filter(|size| SIZES.contains(&size.0)).collect();
    let delivery = Delivery {
        speaker: speaker.clone(),
        texts,
        keys: as_cells(tables, &SPOKEN_LINE),
        interrupts: is_together || gap < Time::ZERO,
        gesture: tables
            .get("gesture")
            .filter(|node| node.flag() != Some(true))
            .and_then(|node| c.unless_false(node, Reader::string)),
        expression: tables.get("expression").and_then(|node| c.string(node)),
        size: tables.get("size").and_then(|node| c.choice(node, &sizes)),
        direction,
        ..Delivery::default()
    };
    let length = tables.get("length").and_then(|node| c.scalar(node, Quantity::SECONDS).and_then(|_| c.duration(node)));
    let who = actor.map_or(speaker, |actor| c.outline.actors[actor].name.clone());
    let line = Line { id, who, actor: actor.filter(|_| !is_off), to, place, delivery, ..Line::default() };
    let [at, voice] = ["at", "voice"].map(|key| tables.get(key).cloned());
    Some(Draft {
        line,
        at,
        voice,
        gap,
        length,
        is_together,
        names_listener: to.is_some(),
        guesses: [true; 2],
        flow: Flow::default(),
    })
}

/// A line that names no listener is said to whoever spoke last, or else to whoever speaks next.
fn choose_listeners(drafts: &mut [Draft]) {
    let fill = |lines: &mut dyn Iterator<Item = &mut Draft>| {
        let mut recent: [Option<usize>; 2] = [None; 2];
        for line in lines.map(|draft| &mut draft.line).filter(|line| line.actor.is_some()) {
            if recent[0] != line.actor {
                recent = [line.actor, recent[0]];
            }
            line.to = line.to.or(recent[1]);
        }
    };
    fill(&mut drafts.iter_mut());
    fill(&mut drafts.iter_mut().rev());
}
