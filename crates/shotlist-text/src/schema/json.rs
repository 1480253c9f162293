//! The format as a JSON Schema.

use super::{Form, Schema, Ty, slug};
use shotlist_math::Ease;

/// The format as a JSON Schema (draft 7), with a description of every key.
pub fn json(format: &Schema) -> String {
    let definitions: Vec<String> = format.forms().into_iter().map(|form| definition(form, format)).collect();
    format!(
        "{{\n  \"$schema\": \"http://json-schema.org/draft-07/schema#\",\n  \"title\": \"Shotlist film\",\n  \
         \"allOf\": [{}],\n  \"definitions\": {{\n{}\n  }}\n}}\n",
        schema(Ty::Table(format.root), format),
        definitions.join(",\n"),
    )
}

fn string(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

fn definition(form: &Form, format: &Schema) -> String {
    let property = |key: &super::Key| {
        format!(
            "      {}: {{\"description\": {}, \"allOf\": [{}]}}",
            string(key.name),
            string(key.doc),
            schema(key.ty, format)
        )
    };
    let properties: Vec<String> = form.all_keys().into_iter().map(property).collect();
    format!(
        "    {}: {{\"type\": \"object\", \"description\": {}, \"additionalProperties\": false, \"properties\": {{\n{}\n    }}}}",
        string(&slug(form)),
        string(form.doc),
        properties.join(",\n"),
    )
}

fn schema(ty: Ty, format: &Schema) -> String {
    let schema = |inner| schema(inner, format);
    let any = |choices: Vec<String>| format!("{{\"anyOf\": [{}]}}", choices.join(", "));
    let words =
        |words: Vec<&str>| format!("{{\"enum\": [{}]}}", words.into_iter().map(string).collect::<Vec<_>>().join(", "));
    let array =
        |item, n| format!("{{\"type\": \"array\", \"items\": {}, \"minItems\": {n}, \"maxItems\": {n}}}", schema(item));
    match ty {
        Ty::Text => r#"{"type": "string"}"#.to_owned(),
        // A parameter may stand for either.
        Ty::Flag => r#"{"type": ["boolean", "string"], "pattern": "^[{].+[}]$"}"#.to_owned(),
        Ty::Number => r#"{"type": ["number", "string"], "pattern": "^[{].+[}]$"}"#.to_owned(),
        Ty::Length | Ty::Moment | Ty::Duration => r#"{"type": ["number", "string"]}"#.to_owned(),
        Ty::Color => any(vec![r##"{"type": "string", "pattern": "^[#{]"}"##.to_owned(), array(Ty::Number, 3)]),
        Ty::Point => array(Ty::Length, 3),
        Ty::Numbers(count) => array(Ty::Number, count),
        Ty::Curve => any(vec![
            words(Ease::NAMED.iter().map(|named| named.0).collect()),
            array(Ty::Number, 3),
            array(Ty::Number, 4),
        ]),
        Ty::Track(inner) => any(vec![schema(*inner), schema(Ty::Table(format.track))]),
        Ty::Choice(choices) => words(choices.to_vec()),
        Ty::Table(form) => format!("{{\"$ref\": \"#/definitions/{}\"}}", slug(form)),
        Ty::List(inner) => format!("{{\"type\": \"array\", \"items\": {}}}", schema(*inner)),
        Ty::Named(inner) => format!("{{\"type\": \"object\", \"additionalProperties\": {}}}", schema(*inner)),
        Ty::Any(_) | Ty::Tables(_) => any(ty.choices().into_iter().map(schema).collect()),
    }
}
