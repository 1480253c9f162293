//! Adding, moving and renaming shots.

use super::{Done, GONE, Rewrite};
use crate::address::Address;
use crate::spelling;
use shotlist::Time;
use shotlist_math::rotation;
use shotlist_text::Step;
use shotlist_text::edit::ParsedFile;
use shotlist_text::quote;

/// The keys whose values are moments.
pub const MOMENTS: [&str; 3] = ["at", "until", "face_eye_at"];

/// A shot's index among those of its file.
pub fn slot(shot: &Address) -> Result<usize, String> {
    if let Some(Step::Index(index)) = shot.path.last() { Ok(*index) } else { Err(GONE.into()) }
}

/// Whether a path leads to a moment, or to an entry of a list of them.
pub fn is_moment(path: &[Step]) -> bool {
    let key = path.iter().rev().find_map(|step| if let Step::Key(key) = step { Some(key) } else { None });
    key.is_some_and(|key| MOMENTS.contains(&key.as_str()))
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
    /// `chase` gives `chase-2`, and `chase-2` gives `chase-3`.
    pub(super) fn free_name(&self, like: &str) -> String {
        let stem =
            like.rsplit_once('-').filter(|(_, count)| count.parse::<u32>().is_ok()).map_or(like, |(stem, _)| stem);
        (2..).map(|count| format!("{stem}-{count}")).find(|name| self.film.shot(name).is_none()).unwrap_or_default()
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
        let angles = ["yaw", "pitch", "roll"].into_iter().zip(rotation::to_angles(frame.camera.rotation));
        let angles = angles.map(|(name, angle)| (name, spelling::number(angle, 0.01)));
        let angles: Vec<_> = angles.filter(|(name, angle)| *name == "yaw" || angle != "0").collect();
        let fields = [
            ("name", quote::text(&self.free_name("shot"))),
            ("length", length),
            ("lens.fov", spelling::number(frame.lens.fov, 0.01)),
            ("camera.position", spelling::numbers(&frame.camera.position, 0.001)),
            ("camera.aim", quote::table(&angles)),
        ];
        self.change(target.file, |toml| toml.insert_table(&target.parent().path, slot(&target)? + 1, &fields))
    }

    pub(super) fn move_shot(&mut self, shot: usize, to: usize) -> Done {
        let (from, to) = (self.shot(shot)?, self.shot(to)?);
        if from.file != to.file {
            return Err("those shots are in different files; move a shot between files in a text editor".into());
        }
        self.change(from.file, |toml| toml.move_item(&from.parent().path, slot(&from)?, slot(&to)?))
    }

    /// The moments that name its edges follow.
    pub(super) fn rename_shot(&mut self, shot: usize, name: &str) -> Done {
        self.set_typed(&self.shot(shot)?.join("name"), name, true)?;
        let old = &self.film.shots()[shot].name;
        ["start", "end"]
            .iter()
            .try_for_each(|edge| self.rename_everywhere(&format!("{old}.{edge}"), &format!("{name}.{edge}")))
    }
}
