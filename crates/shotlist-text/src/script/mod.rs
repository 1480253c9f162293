//! Scripts: sheets and screenplays, read into the tables that a film would write under `lines`.

mod fountain;
mod logic;
mod rewrite;
mod sheet;
#[cfg(feature = "xlsx")]
mod workbook;

#[cfg(feature = "yarn")]
mod yarn;

pub use logic::{Logic, Run, Step, Words};
pub use rewrite::{Change, ScriptText};
pub use sheet::as_text_cell;

use crate::diagnostic::{backticked, suggest};
use crate::file::TextFile;
use crate::node::{Data, Entry, Node};
use crate::place::Place;
use crate::source::{Source, read_text};
use std::path::Path;
use std::sync::Arc;

pub const EXTENSIONS: [&str; 5] = ["csv", "tsv", "xlsx", "fountain", "yarn"];

/// A place, what is wrong there, and what to do about it.
pub type Fault = (Place, String, String);

pub struct Script {
    pub scenes: Vec<Scene>,
}

#[derive(Default)]
pub struct Scene {
    /// Both are empty for lines that come before any heading.
    pub number: String,
    pub heading: String,
    pub lines: Vec<Node>,
}

pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The text of a file. That of a workbook is its sheet as CSV, with a line for each row.
pub fn read(source: &dyn Source, path: &Path) -> Result<String, String> {
    match &*extension(path) {
        _ if source.holds_only_text() => read_text(source, path),
        #[cfg(feature = "xlsx")]
        "xlsx" => workbook::as_csv(source.read(path).map_err(|error| error.to_string())?),
        #[cfg(not(feature = "xlsx"))]
        "xlsx" => {
            Err("this program was built without the `xlsx` feature of Shotlist; save the sheet as CSV".to_owned())
        }
        _ => read_text(source, path),
    }
}

/// A speaker's name, less its letter case and whatever parts its words.
pub fn name_key(name: &str) -> String {
    name.chars()
        .filter(|letter| !letter.is_whitespace() && !"-_.'’".contains(*letter))
        .flat_map(char::to_lowercase)
        .collect()
}

/// A name as it would stand in an id or a file's name.
pub fn slug(name: &str) -> String {
    let words = name
        .split(|letter: char| letter.is_whitespace() || letter.is_ascii_punctuation())
        .filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}

fn entry(place: Place, key: &str, data: Data) -> Entry {
    Entry { key: key.to_owned(), place, node: Node::new(place, data) }
}

/// Some Yarn files as one script: its logic and its lines. `tables` are the rows of later scripts, which it makes fit.
#[cfg(feature = "yarn")]
pub(crate) fn load_yarn(
    files: &[(usize, &TextFile)],
    scene: Option<&Node>,
    place: Place,
    tables: &mut [Vec<Node>],
) -> Result<(Arc<dyn Logic>, Vec<Node>), Fault> {
    let (yarn, lines) = yarn::Yarn::load(files, scene, place)?;
    tables.iter_mut().for_each(|rows| yarn.adapt(&lines, rows));
    Ok((Arc::new(yarn), lines))
}

#[cfg(not(feature = "yarn"))]
pub(crate) fn load_yarn(
    _: &[(usize, &TextFile)],
    _: Option<&Node>,
    place: Place,
    _: &mut [Vec<Node>],
) -> Result<(Arc<dyn Logic>, Vec<Node>), Fault> {
    Err((
        place,
        "this program was built without the `yarn` feature of Shotlist".to_owned(),
        "build it with that feature".to_owned(),
    ))
}

impl Script {
    /// Parses the file that has this index in its document.
    pub fn parse(file: &TextFile, index: usize) -> Result<Self, Fault> {
        let scenes = match &*extension(file.path()) {
            "csv" | "tsv" | "xlsx" => sheet::parse(file.text(), index)?,
            "fountain" => fountain::parse(file.text(), index)?,
            #[cfg(feature = "yarn")]
            "yarn" => return yarn::scenes(file, index),
            other => {
                return Err((
                    Place::new(index, 0..0),
                    format!("a script cannot be a .{other} file"),
                    format!("the kinds are {}", backticked(EXTENSIONS)),
                ));
            }
        };
        Ok(Self { scenes })
    }

    /// The lines of the scene with a number or a heading, or else of them all. `place` is where the script is named.
    pub fn lines(mut self, scene: Option<&Node>, place: Place) -> Result<Vec<Node>, Fault> {
        if let Some(node) = scene {
            let wanted = node.text().map_or_else(|| node.number().unwrap_or(0.0).to_string(), str::to_owned);
            let chosen = self.find(&wanted).map_err(|(message, hint)| (node.place, message, hint))?;
            self.scenes = vec![self.scenes.swap_remove(chosen)];
        }
        let lines: Vec<Node> = self.scenes.into_iter().flat_map(|scene| scene.lines).collect();
        if lines.is_empty() {
            let hint = "in a screenplay, a speech is a name in capitals with its words on the very next line";
            return Err((
                scene.map_or(place, |node| node.place),
                "nobody speaks in this script or scene".to_owned(),
                hint.to_owned(),
            ));
        }
        Ok(lines)
    }

    /// A number wins over a whole heading, and that over a part of one.
    pub fn find(&self, wanted: &str) -> Result<usize, (String, String)> {
        let key = name_key(wanted);
        let tests: [&dyn Fn(&Scene) -> bool; 3] =
            [&|scene| name_key(&scene.number) == key, &|scene| name_key(&scene.heading) == key, &|scene| {
                key.parse::<u32>().is_err() && name_key(&scene.heading).contains(&key)
            }];
        let matching = |test: &&dyn Fn(&Scene) -> bool| {
            Vec::from_iter((0..self.scenes.len()).filter(|&index| test(&self.scenes[index])))
        };
        match tests.iter().map(matching).find(|found| !found.is_empty()).as_deref() {
            Some(&[index]) => Ok(index),
            Some(several) => {
                let numbers = backticked(several.iter().take(10).map(|&index| &*self.scenes[index].number));
                Err((
                    format!("{} scenes match `{wanted}`", several.len()),
                    format!("give one of their numbers: {numbers}"),
                ))
            }
            None => Err((
                format!("the script has no scene `{wanted}`"),
                suggest(wanted, self.scenes.iter().map(|scene| &*scene.heading), "scene"),
            )),
        }
    }
}

impl Scene {
    /// Each name that speaks, as it is first written, with how many lines it has and whether any is on screen.
    pub fn speakers(&self) -> Vec<(&str, usize, bool)> {
        let (mut speakers, mut known) = (Vec::new(), std::collections::HashMap::new());
        for (who, line) in self.lines.iter().filter_map(|line| Some((line.get("who")?.text()?, line))) {
            let index = *known.entry(name_key(who)).or_insert(speakers.len());
            speakers.extend((index == speakers.len()).then_some((who, 0, false)));
            speakers[index].1 += 1;
            speakers[index].2 |= line.get("off_screen").and_then(Node::flag) != Some(true);
        }
        speakers
    }
}
