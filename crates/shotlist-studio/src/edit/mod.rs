//! What the page may ask to change, and the text that results.

mod camera;
mod keys;
mod shots;
mod split;
mod values;

use crate::address::Address;
use crate::files::Texts;
use crate::version::Version;
use serde::Deserialize;
use shotlist::{Film, Time};
use shotlist_text::Node;
use shotlist_text::edit::{GONE, ParsedFile};
use shotlist_text::encode_like;
use std::collections::BTreeMap;

/// Times are seconds of film time, and `shot` and `track` are indices into the version that is edited.
#[derive(Debug, Deserialize)]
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
        }
    }
}

/// A version with some of its files rewritten.
struct Rewrite<'a> {
    version: &'a Version,
    film: &'a Film,
    changed: BTreeMap<usize, ParsedFile>,
    note: Option<String>,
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
        Ok(self.film.shots().get(index).and_then(|shot| self.version.target(shot.place)).ok_or(GONE)?)
    }
}

/// The film's files after an edit, and anything that the author should be told of it.
pub fn apply(version: &Version, edit: &Edit) -> Result<(Texts, Option<String>), String> {
    let mut rewrite = Rewrite { version, film: version.film(), changed: BTreeMap::new(), note: None };
    let at = |seconds: &f64| Time::from_seconds(seconds.clamp(-1e6, 1e6));
    match edit {
        Edit::Set { target, text, plain } => rewrite.set_typed(target, text, *plain),
        Edit::Number { target, value, step } => rewrite.set_number(target, *value, *step),
        Edit::Remove { target } => rewrite.delete(target),
        Edit::Beat { target, mark, farther, mirrored } => rewrite.move_beat(target, *mark, *farther, *mirrored),
        Edit::Mark { target, mark } => rewrite.set_vector(target, mark, values::MARK_STEP),
        Edit::Retime { moves } => moves.iter().try_for_each(|(target, by)| rewrite.retime(target, at(by))),
        Edit::Span { target, from, to } => rewrite.move_span(target, from.each_ref().map(at), to.each_ref().map(at)),
        Edit::AddKey { track, time } => rewrite.add_key(*track, at(time)),
        Edit::Animate { target, time } => rewrite.animate(target, at(time)),
        Edit::AddCue { name, time } => rewrite.add_cue(name, at(time)),
        Edit::CameraKey { time, position, angles } => rewrite.key_camera(at(time), *position, *angles),
        Edit::AddShot { after } => rewrite.add_shot(*after),
        Edit::SplitShot { time } => rewrite.split_shot(at(time)),
        Edit::MoveShot { shot, to } => rewrite.move_shot(*shot, *to),
        Edit::RenameShot { shot, name } => rewrite.rename_shot(*shot, name),
    }?;
    let mut texts = version.texts.clone();
    for (&file, toml) in &rewrite.changed {
        let file = &rewrite.film.document().files()[file];
        let bytes = texts.get_mut(file.path()).ok_or(GONE)?;
        *bytes = encode_like(bytes, toml.text()).into();
    }
    Ok((texts, rewrite.note))
}

/// What only the compiled result can show.
pub fn remark(edit: &Edit, before: &Version, after: &Version) -> Option<String> {
    let Edit::SplitShot { time } = edit else { return None };
    split::remark(before, after, Time::from_seconds(*time))
}
