//! Yarn Spinner scripts. They are compiled and run by the `yarnspinner` crate.

mod run;

use super::logic::{Logic, Run, Words};
use super::{Fault, Scene, Script, entry, sheet, slug};
use crate::diagnostic::suggest;
use crate::file::TextFile;
use crate::node::{Data, Node};
use crate::place::Place;
use std::collections::{BTreeSet, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use yarnspinner::compiler::{Compilation, CompilationType, Compiler, File, StringInfo};
use yarnspinner::core::{Instruction, LineId, Program, YarnValue};

// The crate does not export the names of its instructions.
const JUMP_TO: i32 = 0;
const JUMP: i32 = 1;
const RUN_LINE: i32 = 2;
const RUN_COMMAND: i32 = 3;
const ADD_OPTION: i32 = 4;
const PUSH_STRING: i32 = 6;
const JUMP_IF_FALSE: i32 = 10;
const STOP: i32 = 15;
const RUN_NODE: i32 = 16;

const PANICKED: &str = "Yarn Spinner cannot run this";

/// The command that is put at the start of every node. No script can spell it.
const NODE_MARK: &str = "\0";

/// The part of some Yarn files that one node leads to.
#[derive(Debug)]
pub(crate) struct Yarn {
    program: Program,
    start: String,
    /// Each string of that part, and where it is written.
    strings: HashMap<LineId, (Words, Place)>,
    options: Vec<(String, Node)>,
    /// For each line, whether anything leads to it.
    is_reached: Vec<bool>,
}

/// Some files, compiled together, with their strings in the order written.
struct Compiled {
    program: Program,
    strings: Vec<(LineId, StringInfo, Place)>,
}

/// The crate panics on some scripts that it cannot make sense of, which must not take a game down.
fn guarded<T>(place: Place, work: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied()).unwrap_or_default();
        Err((
            place,
            format!("{PANICKED}: {}", cause.lines().next().unwrap_or_default()),
            "simplify what follows this".to_owned(),
        ))
    })
}

fn is_garbled(line: &str) -> bool {
    let body = match line.trim().strip_prefix("<<").map(str::trim_start) {
        Some(command) if command.starts_with("elseif") => format!("<<if true>>\n{line}\n<<endif>>"),
        Some(command) if command.starts_with("if") => format!("{line}\n<<endif>>"),
        Some(command) if command.starts_with("else") || command.starts_with("endif") => return false,
        _ if line.contains("<<") || line.contains('{') => line.trim().to_owned(),
        _ => return false,
    };
    let file = File { file_name: String::new(), source: format!("title: A\n---\n{body}\n===\n") };
    catch_unwind(|| {
        Compiler::new().add_file(file).with_compilation_type(CompilationType::StringsOnly).compile().is_err()
    })
    .unwrap_or(true)
}

/// The compiler takes a space at the end of a title for a part of it.
fn trimmed(text: &str) -> String {
    text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

fn compile(files: &[(usize, &TextFile)]) -> Result<Compiled, Fault> {
    let starts: Vec<Vec<usize>> = files
        .iter()
        .map(|file| [0].into_iter().chain(file.1.text().match_indices('\n').map(|end| end.0 + 1)).collect())
        .collect();
    // A file goes by its number here, since two may share a name.
    let place_of = |name: &str, line: usize| {
        let own = name.parse().unwrap_or(0);
        let ((index, file), start) = (files[own], starts[own].get(line).copied().unwrap_or(0));
        let text = file.text()[start..].lines().next().unwrap_or_default();
        Place::new(index, start + text.len() - text.trim_start().len()..start + text.len())
    };
    let Compilation { program, string_table, .. } = guarded(place_of("", 0), || {
        let sources = files
            .iter()
            .enumerate()
            .map(|(own, file)| File { file_name: own.to_string(), source: trimmed(file.1.text()) });
        Compiler::new().add_files(sources).compile().map_err(|errors| {
            let first = errors.0.iter().find(|one| format!("{:?}", one.severity) == "Error").unwrap_or(&errors.0[0]);
            let line = first.range.as_ref().map_or(first.start_line, |range| range.start.line);
            (
                place_of(first.file_name.as_deref().unwrap_or_default(), line),
                first.message.clone(),
                "scripts are read as Yarn 2".to_owned(),
            )
        })
    })
    .map_err(|fault| {
        // A panic tells no place, so each line is tried by itself.
        let mut lines = files
            .iter()
            .enumerate()
            .flat_map(|(own, file)| file.1.text().lines().enumerate().map(move |line| (own, line)));
        let garbled = fault.1.starts_with(PANICKED).then(|| lines.find(|(_, line)| is_garbled(line.1))).flatten();
        garbled.map_or(fault, |(own, (line, _))| {
            (
                place_of(&own.to_string(), line),
                "this is not a whole command or expression".to_owned(),
                "scripts are read as Yarn 2".to_owned(),
            )
        })
    })?;
    let locate = |(id, info): (LineId, StringInfo)| {
        let place = place_of(&info.file_name, info.line_number.saturating_sub(1));
        (id, info, place)
    };
    let mut strings: Vec<_> = string_table.into_iter().map(locate).collect();
    strings.sort_by_key(|string| string.2);
    Ok(Compiled { program: program.unwrap_or_default(), strings })
}

impl Compiled {
    fn option_ids(&self) -> BTreeSet<String> {
        let all = self.program.nodes.values().flat_map(|node| &node.instructions);
        all.filter(|instruction| instruction.opcode == ADD_OPTION)
            .map(|instruction| instruction.read_operand(0))
            .collect()
    }

    /// The nodes and the strings that a node leads to. A jump to a name that is worked out may lead to any node.
    fn reach(&self, start: &str) -> (BTreeSet<String>, BTreeSet<String>) {
        let (mut seen, mut strings, mut open) = (BTreeSet::new(), BTreeSet::new(), vec![(start.to_owned(), 0)]);
        while let Some((name, at)) = open.pop() {
            let Some(node) = self.program.nodes.get(&name).filter(|_| seen.insert((name.clone(), at))) else {
                continue;
            };
            let Some(instruction) = node.instructions.get(at) else { continue };
            let label = |operand| {
                node.labels.get(&instruction.read_operand::<String>(operand)).map(|&at| (name.clone(), at as usize))
            };
            match (instruction.opcode, &node.instructions[at.saturating_sub(1)]) {
                (JUMP_TO | JUMP_IF_FALSE, _) => open.extend(label(0)),
                (ADD_OPTION, _) => open.extend(label(1)),
                (RUN_NODE, before) if before.opcode == PUSH_STRING => open.push((before.read_operand(0), 0)),
                (RUN_NODE, _) => open.extend(self.program.nodes.keys().map(|name| (name.clone(), 0))),
                _ => {}
            }
            strings.extend(
                [RUN_LINE, ADD_OPTION].contains(&instruction.opcode).then(|| instruction.read_operand::<String>(0)),
            );
            open.extend((![JUMP_TO, JUMP, STOP, RUN_NODE].contains(&instruction.opcode)).then_some((name, at + 1)));
        }
        (seen.into_iter().map(|seen| seen.0).collect(), strings)
    }
}

/// A speaker and their words, if a line starts with a name and a colon.
fn split_speaker(text: &str) -> Option<(&str, &str)> {
    let (who, words) = text.split_once([':', '：'])?;
    let is_name = !who.trim().is_empty()
        && who.chars().count() <= 40
        && !who.contains([',', '!', '?', '[', '\\'])
        && who.split_whitespace().count() <= 4;
    is_name.then(|| (who.trim(), words.trim()))
}

fn tag<'a>(id: &'a LineId, info: &StringInfo) -> Option<&'a str> {
    id.0.strip_prefix("line:").filter(|_| !info.is_implicit_tag)
}

/// The table that a film would write for a line. Tags such as `#to:hero` give its other keys.
fn line_table((id, info, place): &(LineId, StringInfo, Place)) -> Node {
    let mut cells = match split_speaker(&info.text) {
        Some((who, words)) => vec![("who", who), ("text", words)],
        None => vec![("who", "narrator"), ("text", &info.text), ("off_screen", "true")],
    };
    let settings: Vec<_> = info.metadata.iter().filter_map(|tag| sheet::setting(tag)).collect();
    cells.retain(|cell| settings.iter().all(|setting| setting.0 != cell.0));
    cells.extend(
        tag(id, info)
            .map(|id| ("id", id))
            .into_iter()
            .chain(settings.iter().map(|(key, value)| (key.as_str(), *value))),
    );
    sheet::line(*place, &cells)
}

/// A scene for each node that has lines.
pub(super) fn scenes(file: &TextFile, index: usize) -> Result<Script, Fault> {
    let compiled = compile(&[(index, file)])?;
    let (options, mut scenes) = (compiled.option_ids(), Vec::new());
    for node in compiled.strings.chunk_by(|a, b| a.1.node_name == b.1.node_name) {
        let lines = node.iter().filter(|string| !options.contains(&string.0.0)).map(line_table).collect();
        scenes.push(Scene { number: (scenes.len() + 1).to_string(), heading: node[0].1.node_name.clone(), lines });
    }
    Ok(Script { scenes })
}

impl Yarn {
    /// Compiles some files together. It also gives the lines of the nodes that `scene` leads to.
    pub fn load(files: &[(usize, &TextFile)], scene: Option<&Node>, place: Place) -> Result<(Self, Vec<Node>), Fault> {
        let compiled = compile(files)?;
        let titles = || compiled.program.nodes.keys().map(String::as_str);
        let start = match scene.map(|node| (node, node.text().unwrap_or_default())) {
            Some((node, wanted)) => titles()
                .find(|title| *title == wanted)
                .or(titles().find(|title| title.eq_ignore_ascii_case(wanted)))
                .ok_or_else(|| {
                    (node.place, format!("the script has no node `{wanted}`"), suggest(wanted, titles(), "node"))
                })?,
            None => titles()
                .find(|title| *title == "Start")
                .or(compiled.strings.first().map(|first| &*first.1.node_name))
                .unwrap_or_default(),
        };
        let ((nodes, reached), option_ids) = (compiled.reach(start), compiled.option_ids());
        let (mut lines, mut is_reached, mut options, mut strings) =
            (Vec::new(), Vec::new(), Vec::<(String, Node)>::new(), HashMap::new());
        let mut slugs = HashMap::new();
        for string @ (id, info, place) in compiled.strings.iter().filter(|string| nodes.contains(&string.1.node_name)) {
            if info.text.starts_with("[[") {
                let hint = "write `-> Text`, and under it an indented `<<jump Node>>`".to_owned();
                return Err((
                    *place,
                    "this is an option of Yarn 1, which Yarn Spinner no longer reads".to_owned(),
                    hint,
                ));
            }
            if option_ids.contains(&id.0) {
                strings.insert(id.clone(), (Words::Option(options.len()), *place));
                let text = split_speaker(&info.text).map_or(&*info.text, |split| split.1);
                let count = *slugs.entry(slug(text)).and_modify(|count| *count += 1).or_insert(1);
                let made_up = if count == 1 { slug(text) } else { format!("{}-{count}", slug(text)) };
                let table = Node::table(*place, vec![entry(*place, "text", Data::Text(text.to_owned()))]);
                options.push((tag(id, info).map_or(made_up, str::to_owned), table));
            } else {
                strings.insert(id.clone(), (Words::Line(lines.len()), *place));
                lines.push(line_table(string));
                is_reached.push(reached.contains(&id.0));
            }
        }
        if lines.is_empty() {
            return Err((
                scene.map_or(place, |node| node.place),
                "nobody speaks in this script or node".to_owned(),
                "name a node with lines, as `scene`".to_owned(),
            ));
        }
        let (start, mut program) = (start.to_owned(), compiled.program.clone());
        program.nodes.retain(|name, _| nodes.contains(name));
        for node in program.nodes.values_mut() {
            node.instructions.insert(
                0,
                Instruction { opcode: RUN_COMMAND, operands: vec![NODE_MARK.to_owned().into(), 0usize.into()] },
            );
            node.labels.values_mut().for_each(|at| *at += 1);
        }
        Ok((Self { program, start, strings, options, is_reached }, lines))
    }

    /// Makes the rows of one of Yarn Spinner's own translation tables amend its lines: they repeat the tag's `line:`, and
    /// the speaker.
    pub fn adapt(&self, lines: &[Node], rows: &mut [Node]) {
        let narrated = lines.iter().filter(|line| line.get("off_screen").is_some());
        let narrated: BTreeSet<&str> = narrated.filter_map(|line| line.get("id")?.text()).collect();
        for row in rows {
            let Some(id) = row.get("id").and_then(|id| id.text()?.strip_prefix("line:")).map(str::to_owned) else {
                continue;
            };
            for entry in row.entries_mut() {
                if entry.key == "id" {
                    entry.node.data = Data::Text(id.clone());
                }
                for text in entry.node.entries_mut().iter_mut().filter(|_| !narrated.contains(&*id)) {
                    let words = text.node.text().and_then(split_speaker).map(|split| split.1.to_owned());
                    words.into_iter().for_each(|words| text.node.data = Data::Text(words));
                }
            }
        }
    }
}

fn data_of(value: YarnValue) -> Data {
    match value {
        // By way of its digits, 0.1 stays 0.1.
        YarnValue::Number(number) => Data::Number(number.to_string().parse().unwrap_or_default()),
        YarnValue::String(text) => Data::Text(text),
        YarnValue::Boolean(flag) => Data::Flag(flag),
    }
}

impl Logic for Yarn {
    fn options(&self) -> &[(String, Node)] {
        &self.options
    }

    fn variables(&self) -> Vec<(String, Data)> {
        let own = self.program.initial_values.iter().filter(|variable| !variable.0.starts_with("$Yarn.Internal"));
        own.map(|(name, value)| (name.trim_start_matches('$').to_owned(), data_of(value.clone().into()))).collect()
    }

    fn may_say(&self, line: usize) -> bool {
        self.is_reached.get(line).is_none_or(|&is_reached| is_reached)
    }

    fn start(&self, language: &str, variables: &[(&str, Data)], text: &dyn Fn(Words) -> String) -> Box<dyn Run + '_> {
        Box::new(run::Running::new(self, language, variables, text))
    }
}
