//! A take as TOML. Times are ticks, and numbers are written so that they read back to the same bits.

use super::route::{read_options, read_route, write_options, write_route};
use super::{BlendIn, Take};
use crate::build::Table;
use crate::data::{Blend, Lens, View};
use crate::film::Options;
use crate::limits;
use shotlist_math::{Ease, Pose, Time};
use shotlist_text::{Data, Diagnostic, Errors, Node, Severity, Source, TextFile, read_text};
use std::path::Path;

/// The newest version of the take format. It added options and routes, and a take with neither is still written as 1.
const TAKE_FORMAT: f64 = 2.0;

impl Take {
    /// The take as a TOML file.
    pub fn to_toml(&self) -> String {
        let numbers = |pose: &Pose| [&pose.position[..], &pose.rotation].concat();
        let is_plain = self.route.is_none() && self.options == Options::default();
        let mut file = Table::new()
            .set("take_format", if is_plain { 1.0 } else { TAKE_FORMAT })
            .set("whole", self.is_whole())
            .set("actors", self.actors.clone());
        file = self.route.iter().fold(write_options(file, &self.options), write_route);
        let row = |row: usize| {
            let poses = &self.poses[row * self.actors.len()..][..self.actors.len()];
            let poses: Vec<Vec<f64>> =
                poses.iter().map(|pose| pose.as_ref().map(numbers).unwrap_or_default()).collect();
            Table::new().set("tick", self.times[row].ticks() as f64).set("clear", self.clear[row]).set("poses", poses)
        };
        file = file.set("rows", (0..self.times.len()).map(row).collect::<Vec<_>>());
        if let Some(BlendIn { start, from: View { camera, lens }, blend }) = &self.entry {
            let mut entry = Table::new()
                .set("tick", start.ticks() as f64)
                .set("ticks", blend.length.ticks() as f64)
                .set("ease", blend.ease)
                .set("camera", numbers(camera))
                .set(
                    "lens",
                    [
                        lens.fov,
                        lens.focal,
                        lens.aspect,
                        lens.f_number,
                        lens.focus.unwrap_or(0.0),
                        lens.shutter,
                        lens.exposure,
                        lens.near,
                    ],
                );
            if let Some(around) = &blend.around {
                entry = entry.set("around", around.as_str());
            }
            file = file.set("entry", entry);
        }
        file.to_toml()
    }

    /// Reads a take from a file.
    pub fn load(path: impl AsRef<Path>, source: &dyn Source) -> Result<Self, Errors> {
        let path = path.as_ref();
        let text = read_text(source, path)
            .map_err(|cause| Diagnostic::about(path, format!("cannot read the take: {cause}"), HINT))?;
        Self::parse(path, &text)
    }

    /// Reads a take from text. `name` stands for its file in messages.
    pub fn parse(name: impl AsRef<Path>, text: &str) -> Result<Self, Errors> {
        let file = TextFile::new(name.as_ref().to_owned(), text.to_owned());
        let root = Node::parse(&file, 0).map_err(|mut errors| errors.swap_remove(0))?;
        read(&root).map_err(|(node, wanted)| {
            file.diagnose(
                Severity::Error,
                node.place,
                format!("expected {wanted}, found {}", node.describe()),
                HINT.to_owned(),
            )
            .into()
        })
    }
}

const HINT: &str = "a take is saved by the player, and is not meant to be edited";

/// The error is the value at fault, and what was wanted of it.
pub(super) type Read<'a, T> = Result<T, (&'a Node, String)>;

pub(super) fn field<'a>(table: &'a Node, key: &str) -> Read<'a, &'a Node> {
    table.get(key).ok_or_else(|| (table, format!("a table with `{key}`")))
}

fn number(node: &Node) -> Read<'_, f64> {
    match node.data {
        Data::Number(number) if number.abs() <= limits::NUMBER => Ok(number),
        _ => Err((node, "a finite number".into())),
    }
}

pub(super) fn numbers<const N: usize>(node: &Node) -> Read<'_, [f64; N]> {
    let values = node.items().iter().map(number).collect::<Read<Vec<_>>>()?;
    values.try_into().map_err(|_| (node, format!("a list of {N} numbers")))
}

pub(super) fn ticks<'a>(table: &'a Node, key: &str) -> Read<'a, Time> {
    Ok(Time::from_ticks(number(field(table, key)?)? as i64))
}

fn pose(node: &Node) -> Read<'_, Pose> {
    let [x, y, z, rotation @ ..] = numbers::<7>(node)?;
    let unit = (glam::DVec4::from(rotation).length() - 1.0).abs() < 1e-6;
    if unit { Ok(Pose::new([x, y, z], rotation)) } else { Err((node, "a position and a unit quaternion".into())) }
}

pub(super) fn name(node: &Node) -> Read<'_, String> {
    node.text().map(str::to_owned).ok_or_else(|| (node, "a name".into()))
}

fn read(root: &Node) -> Read<'_, Take> {
    let version = field(root, "take_format")?;
    if ![1.0, TAKE_FORMAT].contains(&number(version)?) {
        return Err((version, format!("take format 1 or {TAKE_FORMAT}")));
    }
    let actors = field(root, "actors")?.items().iter().map(name).collect::<Read<_>>()?;
    let mut take = Take::new(actors, root.get("entry").map(entry).transpose()?);
    (take.options, take.route) = (read_options(root)?, read_route(root)?);
    take.overflowed = root.get("whole").and_then(Node::flag) == Some(false);
    for row in field(root, "rows")?.items() {
        let (time, clear, poses) = (ticks(row, "tick")?, number(field(row, "clear")?)?, field(row, "poses")?.items());
        if take.times.last().is_some_and(|&last| last >= time)
            || poses.len() != take.actors.len()
            || !(0.0..=1.0).contains(&clear)
        {
            return Err((row, "a later row, with `clear` from 0 to 1 and a pose for each actor".into()));
        }
        let poses = poses.iter().map(|node| (!node.items().is_empty()).then(|| pose(node)).transpose());
        take.push(time, poses.collect::<Read<Vec<_>>>()?, clear);
    }
    Ok(take)
}

fn entry(table: &Node) -> Read<'_, BlendIn> {
    let (lens_node, ease_node) = (field(table, "lens")?, field(table, "ease")?);
    let [fov, focal, aspect, f_number, focus, shutter, exposure, near] = numbers(lens_node)?;
    let lens = Lens { fov, focal, aspect, f_number, focus: (focus > 0.0).then_some(focus), shutter, exposure, near };
    if lens.repaired() != lens {
        return Err((lens_node, "a lens that could exist".into()));
    }
    let named = Ease::NAMED.iter().find(|named| ease_node.text() == Some(named.0)).map(|named| named.1);
    let ease = named
        .map_or_else(|| numbers(ease_node).map(Ease::Cubic).or_else(|_| numbers(ease_node).map(Ease::Bezier)), Ok)?;
    let blend = Blend { length: ticks(table, "ticks")?, ease, around: table.get("around").map(name).transpose()? };
    Ok(BlendIn { start: ticks(table, "tick")?, from: View::new(pose(field(table, "camera")?)?, lens), blend })
}
