//! A part of the film as it is written, for the inspector.

use crate::script::{Kind, Node, Script, Target};
use crate::version::Version;
use serde_json::{Value, json};

/// Tables this far down, and items past this many, are only named; the page asks for them when they are opened.
const DEPTH: usize = 6;
const ITEMS: usize = 200;
const LONGEST_LINE: usize = 400;

pub fn fields(version: &Version, target: &Target) -> Option<Value> {
    let (script, node) = (version.script(target.file)?, version.node(target)?);
    let mut about = field(script, node, if target.path.is_empty() { 1 } else { DEPTH });
    about["file"] = version.file_name(version.film().document().files()[target.file].path()).into();
    about["line"] = script.line(node.span.start).into();
    about["lines"] = (script.line(node.reach.end) + 1 - script.line(node.span.start)).into();
    about["version"] = version.id.into();
    Some(about)
}

fn field(script: &Script, node: &Node, depth: usize) -> Value {
    let source = Some(script.source(node)).filter(|source| node.is_value() && source.len() <= LONGEST_LINE);
    let is_flat = node.children.iter().all(|item| item.children.is_empty() && !item.is_table());
    let (kind, text) = match &node.kind {
        Kind::Text(text) => ("text", Some(text.as_str())),
        Kind::Number(_) => ("number", source),
        Kind::Word => ("flag", source),
        Kind::List if is_flat && source.is_some_and(|source| !source.contains('\n')) => ("vector", source),
        Kind::List | Kind::Sections => ("list", None),
        _ => ("table", source),
    };
    let inner = |(step, child)| {
        let mut about = field(script, child, if node.is_list() { 0 } else { depth - 1 });
        about["step"] = json!(step);
        about
    };
    let children = (depth > 0).then(|| node.steps().take(ITEMS).map(inner).collect::<Vec<_>>());
    let name = node.get("name").and_then(Node::text);
    json!({ "kind": kind, "text": text.or(name), "count": node.children.len(), "children": children })
}
