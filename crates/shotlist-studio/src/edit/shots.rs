//! Adding, moving and renaming shots.

use super::kinds::as_angles;
use super::making::{has_span, numbered};
use super::{Done, GONE, Rewrite};
use crate::address::Address;
use crate::spelling;
use shotlist::{Film, Time};
use shotlist_text::Step;
use shotlist_text::edit::ParsedFile;
use shotlist_text::quote;

/// The keys whose values are moments.
pub const MOMENTS: [&str; 3] = ["at", "until", "face_eye_at"];

/// A shot's index among those of its file.
pub fn slot(shot: &Address) -> Result<usize, String> {
    Ok(shot.index().ok_or(GONE)?)
}

/// Whether a path leads to a moment, or to an entry of a list of them.
pub fn is_moment(path: &[Step]) -> bool {
    let key = path.iter().rev().find_map(|step| if let Step::Key(key) = step { Some(key) } else { None });
    key.is_some_and(|key| MOMENTS.contains(&key.as_str()))
}

/// A time as an offset from the start of the line or the shot that it falls in. Nothing is timed from the director's.
pub fn moment_near(film: &Film, time: Time) -> Option<String> {
    let (name, start) = match film.lines() {
        [] => film.shots().get(film.shot_at(time)).map(|shot| (&shot.name, shot.start)),
        lines => lines.iter().rfind(|line| line.start <= time).map(|line| (&line.id, line.start)),
    }?;
    Some(spelling::offset_from(film, &format!("{name}.start"), time - start))
}

/// Makes every moment that names `old`, with or without an offset, name `new`.
pub fn rename_moment(toml: &ParsedFile, old: &str, new: &str) -> Result<ParsedFile, String> {
    let mut splices = Vec::new();
    toml.root().walk(&mut Vec::new(), &mut |path, node| {
        let offset = node.text().and_then(|text| text.strip_prefix(old)).filter(|_| is_moment(path));
        if let Some(offset) =
            offset.filter(|rest| rest.is_empty() || rest.starts_with(" + ") || rest.starts_with(" - "))
        {
            splices.push((node.span(), spelling::quote_like(toml, node, &format!("{new}{offset}"))));
        }
    });
    toml.splice(splices)
}

impl Rewrite<'_> {
    /// A name like this one that no shot or action has.
    pub(super) fn free_name(&self, like: &str) -> String {
        let is_written = |name: &str| {
            self.version.parsed_files().any(|(file, _)| self.parsed(file).is_ok_and(|toml| has_span(toml, name)))
        };
        numbered(like, |name| self.film.shot(name).is_some() || is_written(name))
    }

    /// Notes that the edges of one of a row of shots or lines, which is going, become the cut that takes its place.
    pub(super) fn close_gap(&mut self, names: &[&str], gone: Option<usize>) {
        let Some(gone) = gone else { return };
        let cut = names
            .get(gone + 1)
            .map(|next| format!("{next}.start"))
            .or_else(|| Some(format!("{}.end", names[gone.checked_sub(1)?])));
        self.aliases.extend(
            cut.iter().flat_map(|cut| ["start", "end"].map(|edge| (format!("{}.{edge}", names[gone]), cut.clone()))),
        );
    }

    pub(super) fn rename_everywhere(&mut self, old: &str, new: &str) -> Done {
        let version = self.version;
        version.parsed_files().try_for_each(|(file, _)| self.change(file, |toml| rename_moment(toml, old, new)))
    }

    /// A locked-off shot from where the one before it ends.
    pub(super) fn add_shot(&mut self, after: usize) -> Done {
        let (target, stage) = (self.shot(after)?, &self.version.stage);
        let (shot, mut frame) = (&self.film.shots()[after], stage.frame());
        stage.sample_shot(after, shot.end, &mut frame);
        let two_seconds = self.film.rate().time_of((2.0 * self.film.rate().fps()).round() as i64);
        let by: Time = two_seconds - (shot.end - shot.start);
        let length = match self.read(&target.join("length")) {
            Ok((toml, length)) => spelling::time_like(toml, self.film, length, by, spelling::Rounding::Exact)?,
            Err(_) => spelling::seconds(self.film, two_seconds, spelling::Rounding::Exact),
        };

        let fields = [
            ("name", quote::text(&self.free_name("shot"))),
            ("length", length),
            ("lens.fov", spelling::number(frame.lens.fov, 0.01)),
            ("camera.position", spelling::numbers(&frame.camera.position, 0.001)),
            ("camera.aim", as_angles(frame.camera.rotation)),
        ];
        self.made = Some(target.parent().join(slot(&target)? + 1));
        self.change(target.file, |toml| toml.insert_table(&target.parent().path, slot(&target)? + 1, &fields))
    }

    pub(super) fn move_shot(&mut self, shot: usize, to: usize) -> Done {
        let (from, to) = (self.shot(shot)?, self.shot(to)?);
        if !self.film.lines().is_empty() {
            return Err("the lines give these shots their order; drag a shot's edges to move it".into());
        }
        if from.file != to.file {
            return Err("those shots are in different files; move a shot between files in a text editor".into());
        }
        self.change(from.file, |toml| toml.move_item(&from.parent().path, slot(&from)?, slot(&to)?))
    }
}
