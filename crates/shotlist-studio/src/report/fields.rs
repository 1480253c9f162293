//! A part of the film as it is written, for the inspector.

use crate::address::Address;
use crate::version::Version;
use serde::Serialize;
use shotlist_text::edit::ParsedFile;
use shotlist_text::{Data, Node, Step};

/// Tables this far down, and items past this many, are only named; the page asks for them when they are opened.
const DEPTH: usize = 6;
const ITEMS: usize = 200;
const LONGEST_LINE: usize = 400;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Field {
    #[cfg_attr(test, ts(type = r#""text" | "number" | "flag" | "vector" | "list" | "table""#))]
    kind: &'static str,
    text: Option<String>,
    count: usize,
    children: Option<Vec<Field>>,
    /// Its key or index in whatever holds it.
    #[cfg_attr(test, ts(type = "string | number"))]
    step: Step,
}

/// A field, with where it is written.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Fields {
    #[serde(flatten)]
    field: Field,
    file: String,
    line: usize,
    lines: usize,
    version: u64,
}

pub fn fields(version: &Version, target: &Address) -> Option<Fields> {
    let (toml, node) = (version.parsed(target.file)?, version.node(target)?);
    let (step, depth) = target.path.last().map_or(("".into(), 1), |step| (step.clone(), DEPTH));
    let line = toml.line(node.span().start);
    Some(Fields {
        field: field(toml, step, node, depth),
        file: version.file_name(version.path(target.file)),
        line,
        lines: toml.line(node.reach().end) + 1 - line,
        version: version.id,
    })
}

fn field(toml: &ParsedFile, step: Step, node: &Node, depth: usize) -> Field {
    let source = Some(toml.source(node)).filter(|source| node.is_inline() && source.len() <= LONGEST_LINE);
    let is_flat = node.children().all(|item| item.child_count() == 0 && !item.is_table());
    let (kind, text) = match &node.data {
        Data::Text(text) => ("text", Some(text.as_str())),
        Data::Number(_) => ("number", source),
        Data::Flag(_) | Data::Date => ("flag", source),
        Data::List(_) if is_flat && source.is_some_and(|source| !source.contains('\n')) => ("vector", source),
        Data::List(_) => ("list", None),
        _ => ("table", source),
    };
    let inner = |(step, child)| field(toml, step, child, if node.list().is_some() { 0 } else { depth - 1 });
    let children = (depth > 0).then(|| node.steps().take(ITEMS).map(inner).collect::<Vec<_>>());
    let name = node.get("name").and_then(Node::text);
    Field { kind, text: text.or(name).map(str::to_owned), count: node.child_count(), children, step }
}
