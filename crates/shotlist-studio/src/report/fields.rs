//! A part of the film as it is written, for the inspector.

use crate::address::Address;
use crate::version::Version;
use serde_json::{Value, json};
use shotlist_text::edit::ParsedFile;
use shotlist_text::{Data, Node};

/// Tables this far down, and items past this many, are only named; the page asks for them when they are opened.
const DEPTH: usize = 6;
const ITEMS: usize = 200;
const LONGEST_LINE: usize = 400;

pub fn fields(version: &Version, target: &Address) -> Option<Value> {
    let (toml, node) = (version.parsed(target.file)?, version.node(target)?);
    let mut about = field(toml, node, if target.path.is_empty() { 1 } else { DEPTH });
    about["file"] = version.file_name(version.film().document().files()[target.file].path()).into();
    about["line"] = toml.line(node.span().start).into();
    about["lines"] = (toml.line(node.reach().end) + 1 - toml.line(node.span().start)).into();
    about["version"] = version.id.into();
    Some(about)
}

fn field(toml: &ParsedFile, node: &Node, depth: usize) -> Value {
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
    let inner = |(step, child)| {
        let mut about = field(toml, child, if node.list().is_some() { 0 } else { depth - 1 });
        about["step"] = json!(step);
        about
    };
    let children = (depth > 0).then(|| node.steps().take(ITEMS).map(inner).collect::<Vec<_>>());
    let name = node.get("name").and_then(Node::text);
    json!({ "kind": kind, "text": text.or(name), "count": node.child_count(), "children": children })
}
