//! What the page may ask to change, and the text that results.

mod camera;
mod keys;
mod shots;
mod split;
mod values;

use crate::files::{Texts, encode_like};
use crate::script::{GONE, Node, Script, Target};
use crate::version::Version;
use serde::Deserialize;
use shotlist::{Film, Time};
use std::collections::BTreeMap;

/// Times are seconds of film time, and `shot` and `track` are indices into the version that is edited.
#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Edit {
    /// A value as it was typed. `plain` says that it is text, whatever else it looks like.
    Set {
        target: Target,
        text: String,
        plain: bool,
    },
    /// A number or length, written to within `step`.
    Number {
        target: Target,
        value: f64,
        step: f64,
    },
    Remove {
        target: Target,
    },
    /// `farther` multiplies the distance. `mirrored` is for a pass that is flown mirrored.
    Beat {
        target: Target,
        mark: Option<[f64; 2]>,
        farther: f64,
        mirrored: bool,
    },
    Mark {
        target: Target,
        mark: [f64; 2],
    },
    /// Moves each time or duration by so many seconds.
    Retime {
        moves: Vec<(Target, f64)>,
    },
    /// Moves the start and end of a title or sound.
    Span {
        target: Target,
        from: [f64; 2],
        to: [f64; 2],
    },
    AddKey {
        track: usize,
        time: f64,
    },
    /// Turns a constant into keys.
    Animate {
        target: Target,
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
struct Desk<'a> {
    version: &'a Version,
    film: &'a Film,
    changed: BTreeMap<usize, Script>,
    note: Option<String>,
}

type Done = Result<(), String>;

impl Desk<'_> {
    fn script(&self, file: usize) -> Result<&Script, String> {
        Ok(self.changed.get(&file).or_else(|| self.version.script(file)).ok_or(GONE)?)
    }

    /// A value as it now stands, and the script that it is in.
    fn read(&self, target: &Target) -> Result<(&Script, &Node), String> {
        let script = self.script(target.file)?;
        Ok((script, script.get(&target.path).ok_or(GONE)?))
    }

    fn has(&self, target: &Target) -> bool {
        self.read(target).is_ok()
    }

    fn change(&mut self, file: usize, change: impl FnOnce(&Script) -> Result<Script, String>) -> Done {
        let script = change(self.script(file)?)?;
        self.changed.insert(file, script);
        Ok(())
    }

    fn set(&mut self, target: &Target, value: &str) -> Done {
        if self.read(target).is_ok_and(|(script, old)| old.is_value() && script.source(old) == value) {
            return Ok(());
        }
        self.change(target.file, |script| script.set(&target.path, value))
    }

    fn remove(&mut self, target: &Target) -> Done {
        self.change(target.file, |script| script.remove(&target.path))
    }

    fn shot(&self, index: usize) -> Result<Target, String> {
        Ok(self.film.shots().get(index).and_then(|shot| self.version.target(shot.place)).ok_or(GONE)?)
    }
}

/// The film's files after an edit, and anything that the author should be told of it.
pub fn apply(version: &Version, edit: &Edit) -> Result<(Texts, Option<String>), String> {
    let mut desk = Desk { version, film: version.film(), changed: BTreeMap::new(), note: None };
    let at = |seconds: &f64| Time::from_seconds(seconds.clamp(-1e6, 1e6));
    match edit {
        Edit::Set { target, text, plain } => desk.set_typed(target, text, *plain),
        Edit::Number { target, value, step } => desk.set_number(target, *value, *step),
        Edit::Remove { target } => desk.delete(target),
        Edit::Beat { target, mark, farther, mirrored } => desk.move_beat(target, *mark, *farther, *mirrored),
        Edit::Mark { target, mark } => desk.set_vector(target, mark, values::MARK_STEP),
        Edit::Retime { moves } => moves.iter().try_for_each(|(target, by)| desk.retime(target, at(by))),
        Edit::Span { target, from, to } => desk.move_span(target, from.each_ref().map(at), to.each_ref().map(at)),
        Edit::AddKey { track, time } => desk.add_key(*track, at(time)),
        Edit::Animate { target, time } => desk.animate(target, at(time)),
        Edit::AddCue { name, time } => desk.add_cue(name, at(time)),
        Edit::CameraKey { time, position, angles } => desk.key_camera(at(time), *position, *angles),
        Edit::AddShot { after } => desk.add_shot(*after),
        Edit::SplitShot { time } => desk.split_shot(at(time)),
        Edit::MoveShot { shot, to } => desk.move_shot(*shot, *to),
        Edit::RenameShot { shot, name } => desk.rename_shot(*shot, name),
    }?;
    let mut texts = version.texts.clone();
    for (&file, script) in &desk.changed {
        let file = &desk.film.document().files()[file];
        let bytes = texts.get_mut(file.path()).ok_or(GONE)?;
        *bytes = encode_like(bytes, file.text(), &script.text).into();
    }
    Ok((texts, desk.note))
}

/// What only the compiled result can show.
pub fn remark(edit: &Edit, before: &Version, after: &Version) -> Option<String> {
    let Edit::SplitShot { time } = edit else { return None };
    split::remark(before, after, Time::from_seconds(*time))
}
