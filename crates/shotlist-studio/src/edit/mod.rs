//! What the page may ask to change, and the text that results.

mod camera;
mod drift;
mod keys;
mod kinds;
mod lines;
mod making;
mod mend;
mod pin;
mod placing;
mod shots;
mod split;
mod values;
mod writings;

pub use mend::{Mend, Repair};
pub use pin::alternatives;
pub use writings::Writings;

use crate::address::Address;
use crate::files::Texts;
use crate::version::Version;
use crate::workshop::Workshop;
use serde::Deserialize;
use shotlist::{Film, Time};
use shotlist_text::Node;
use shotlist_text::edit::{GONE, ParsedFile};
use shotlist_text::encode_like;
use shotlist_text::script::ScriptText;
use std::collections::BTreeMap;

/// Times are seconds of film time, and `shot` and `track` are indices into the version that is edited.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Edit {
    /// A value as it was typed. `plain` says that it is text, whatever else it looks like.
    Set {
        target: Address,
        text: String,
        plain: bool,
    },
    /// A number or length, written to within `step`.
    Number {
        target: Address,
        value: f64,
        step: f64,
    },
    Remove {
        target: Address,
    },
    /// `farther` multiplies the distance. `mirrored` is for a pass that is flown mirrored.
    Beat {
        target: Address,
        mark: Option<[f64; 2]>,
        farther: f64,
        mirrored: bool,
    },
    Mark {
        target: Address,
        mark: [f64; 2],
    },
    /// Moves each time or duration by so many seconds.
    Retime {
        moves: Vec<(Address, f64)>,
    },
    /// Moves the start and end of a title or sound.
    Span {
        target: Address,
        from: [f64; 2],
        to: [f64; 2],
    },
    AddKey {
        track: usize,
        time: f64,
    },
    /// Turns a constant into keys.
    Animate {
        target: Address,
        time: f64,
    },
    AddCue {
        name: String,
        time: f64,
    },
    /// `angles` is yaw and pitch; without them the aim is left alone.
    CameraKey {
        time: f64,
        position: [f64; 3],
        angles: Option<[f64; 2]>,
    },
    AddShot {
        after: usize,
    },
    SplitShot {
        time: f64,
    },
    MoveShot {
        shot: usize,
        to: usize,
    },
    RenameShot {
        shot: usize,
        name: String,
    },
    Add {
        things: Vec<making::NewThing>,
    },
    /// `target` is the thing itself. Whatever names it follows.
    Rename {
        target: Address,
        name: String,
    },
    Duplicate {
        target: Address,
    },
    /// Makes a `shape`, `position` or `aim` another kind that looks as much the same at `time` as it can.
    ChangeKind {
        target: Address,
        to: String,
        time: f64,
    },
    /// Metres in the world, and degrees about Y.
    MoveActor {
        actor: String,
        time: f64,
        by: [f64; 3],
        turn: f64,
    },
    Point {
        target: Address,
        point: [f64; 3],
    },
    /// One key of a line. Its `text` is that of the language that is shown.
    SetLine {
        line: String,
        key: String,
        text: String,
    },
    /// With nothing to go after, it goes last.
    AddLine {
        after: Option<String>,
        who: String,
        text: String,
    },
    RemoveLine {
        line: String,
    },
    /// Writes one of the director's shots into the film, as it is or as one of its alternatives.
    PinShot {
        shot: usize,
        alternative: Option<usize>,
    },
    /// Moves the cut at a shot's end, in a film whose lines hold everything else in place.
    MoveCut {
        shot: usize,
        by: f64,
    },
}

impl Edit {
    pub fn label(&self) -> &'static str {
        match self {
            Self::Set { .. } | Self::Number { .. } => "set a value",
            Self::Remove { .. } => "delete",
            Self::Beat { .. } => "move a beat",
            Self::Mark { .. } => "move a mark",
            Self::Retime { .. } | Self::Span { .. } => "move in time",
            Self::AddKey { .. } | Self::Animate { .. } => "add a key",
            Self::AddCue { .. } => "add a cue",
            Self::CameraKey { .. } => "key the camera",
            Self::AddShot { .. } => "add a shot",
            Self::SplitShot { .. } => "split a shot",
            Self::MoveShot { .. } => "move a shot",
            Self::RenameShot { .. } => "rename a shot",
            Self::Add { .. } => "add",
            Self::Rename { .. } => "rename",
            Self::Duplicate { .. } => "duplicate",
            Self::ChangeKind { .. } => "change the kind",
            Self::MoveActor { .. } => "move an actor",
            Self::Point { .. } => "move a point",
            Self::SetLine { .. } => "change a line",
            Self::AddLine { .. } => "add a line",
            Self::RemoveLine { .. } => "delete a line",
            Self::PinShot { .. } => "pin a shot",
            Self::MoveCut { .. } => "move a cut",
        }
    }
}

/// A version with some of its files rewritten.
struct Rewrite<'a> {
    version: &'a Version,
    film: &'a Film,
    changed: BTreeMap<usize, ParsedFile>,
    scripts: BTreeMap<usize, ScriptText>,
    notes: Vec<String>,
    made: Option<Address>,
    /// Names that have gone, each with the one that takes its place.
    aliases: Vec<(String, String)>,
}

type Done = Result<(), String>;

impl Rewrite<'_> {
    fn parsed(&self, file: usize) -> Result<&ParsedFile, String> {
        Ok(self.changed.get(&file).or_else(|| self.version.parsed(file)).ok_or(GONE)?)
    }

    /// A value as it now stands, and the file that it is in.
    fn read(&self, target: &Address) -> Result<(&ParsedFile, &Node), String> {
        let toml = self.parsed(target.file)?;
        Ok((toml, toml.get(&target.path).ok_or(GONE)?))
    }

    fn has(&self, target: &Address) -> bool {
        self.read(target).is_ok()
    }

    fn change(&mut self, file: usize, change: impl FnOnce(&ParsedFile) -> Result<ParsedFile, String>) -> Done {
        let toml = change(self.parsed(file)?)?;
        self.changed.insert(file, toml);
        Ok(())
    }

    fn set(&mut self, target: &Address, value: &str) -> Done {
        if self.read(target).is_ok_and(|(toml, old)| old.is_inline() && toml.source(old) == value) {
            return Ok(());
        }
        self.change(target.file, |toml| toml.set(&target.path, value))
    }

    fn remove(&mut self, target: &Address) -> Done {
        self.change(target.file, |toml| toml.remove(&target.path))
    }

    fn shot(&self, index: usize) -> Result<Address, String> {
        let name = &self.film.shots().get(index).ok_or(GONE)?.name;
        self.version.shot(index).ok_or_else(|| match self.film.directed_shot(index) {
            Some(_) => format!("shot `{name}` is the director's; pin it first"),
            None => format!("shot `{name}` is not written in this film"),
        })
    }

    fn texts(&self) -> Result<Texts, String> {
        let mut texts = self.version.texts.clone();
        let changed = self.changed.iter().map(|(file, toml)| (file, toml.text()));
        for (&file, text) in changed.chain(self.scripts.iter().map(|(file, script)| (file, script.text()))) {
            let bytes = texts.get_mut(self.version.path(file)).ok_or(GONE)?;
            *bytes = encode_like(bytes, text).into();
        }
        Ok(texts)
    }
}

/// The film's files after an edit, and what the author should be told of it.
pub struct Applied {
    pub texts: Texts,
    pub note: Option<String>,
    pub repairs: Vec<Repair>,
    pub made: Option<Address>,
}

/// `mend` says what to do with whatever the edit would break. With none, such an edit will not compile.
pub fn apply(version: &Version, workshop: &Workshop, edit: &Edit, mend: Option<Mend>) -> Result<Applied, String> {
    let (changed, scripts, notes, made, aliases) = Default::default();
    let mut rewrite = Rewrite { version, film: version.film(), changed, scripts, notes, made, aliases };
    let at = |seconds: &f64| Time::from_seconds(seconds.clamp(-1e6, 1e6));
    match edit {
        Edit::Set { target, text, plain } => rewrite.set_typed(target, text, *plain),
        Edit::Number { target, value, step } => rewrite.set_number(target, *value, *step),
        Edit::Remove { target } => rewrite.delete(target),
        Edit::Beat { target, mark, farther, mirrored } => rewrite.move_beat(target, *mark, *farther, *mirrored),
        Edit::Mark { target, mark } => rewrite.set_vector(target, mark, values::MARK_STEP),
        Edit::Retime { moves } => rewrite.retime_all(moves.iter().map(|(target, by)| (target, at(by)))),
        Edit::Span { target, from, to } => {
            let [from, to] = [from, to].map(|span| span.each_ref().map(at));
            let lasts = !target.is_in(&["do", "gaze", "clips"]);
            rewrite.move_span(target, from[0], [to[0] - from[0], to[1] - from[1]], lasts.then(|| to[1] - to[0]))
        }
        Edit::AddKey { track, time } => rewrite.add_key(*track, at(time)),
        Edit::Animate { target, time } => rewrite.animate(target, at(time)),
        Edit::AddCue { name, time } => rewrite.add_cue(name, at(time)),
        Edit::CameraKey { time, position, angles } => rewrite.key_camera(at(time), *position, *angles),
        Edit::AddShot { after } => rewrite.add_shot(*after),
        Edit::SplitShot { time } => rewrite.split_shot(at(time)),
        Edit::MoveShot { shot, to } => rewrite.move_shot(*shot, *to),
        Edit::RenameShot { shot, name } => rewrite.shot(*shot).and_then(|shot| rewrite.rename(&shot, name)),
        Edit::Add { things } => things.iter().try_for_each(|thing| rewrite.add(thing)),
        Edit::Rename { target, name } => rewrite.rename(target, name),
        Edit::Duplicate { target } => rewrite.duplicate(target),
        Edit::ChangeKind { target, to, time } => rewrite.change_kind(target, to, at(time)),
        Edit::MoveActor { actor, time, by, turn } => rewrite.move_actor(actor, at(time), *by, *turn),
        Edit::Point { target, point } => rewrite.set_vector(target, point, placing::STEP),
        Edit::SetLine { line, key, text } => rewrite.set_line(line, key, text),
        Edit::AddLine { after, who, text } => rewrite.add_line(after.as_deref(), who, text),
        Edit::RemoveLine { line } => rewrite.remove_line(line),
        Edit::PinShot { shot, alternative } => rewrite.pin_shot(*shot, *alternative),
        Edit::MoveCut { shot, by } => rewrite.move_cut(*shot, at(by)),
    }?;
    let removes = matches!(edit, Edit::Remove { .. } | Edit::RemoveLine { .. });
    let aliases = if removes && mend != Some(Mend::Move) { &[][..] } else { &rewrite.aliases };
    let (texts, repairs) = mend::mended(version, workshop, rewrite.texts()?, aliases, mend);
    let note = (!rewrite.notes.is_empty()).then(|| rewrite.notes.join("; "));
    Ok(Applied { texts, note, repairs, made: rewrite.made })
}

/// What only the compiled result can show.
pub fn remark(edit: &Edit, before: &Version, after: &Version) -> Option<String> {
    match edit {
        Edit::SplitShot { time } => split::remark(before, after, Time::from_seconds(*time)),
        Edit::Rename { .. } | Edit::RenameShot { .. } => None,
        Edit::SetLine { key, .. } if key == "id" => None,
        _ => drift::remark(before, after),
    }
}
