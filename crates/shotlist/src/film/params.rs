//! Parameters, and the text of a film with their values in it.

use super::Options;
use crate::data::{Params, Value};
use crate::kit::{Fields, Reader};
use crate::limits;
use shotlist_text::{Data, Node, Place, suggest};

/// The keys whose values are words for the audience, so that a number stays text there.
const WORDS: [&str; 4] = ["text", "label", "title", "speaker"];

pub(super) fn read_params(c: &mut Reader, film: Fields, chosen: &Options) -> Params {
    let mut params = Params::default();
    let variables = c.document.logic().into_iter().flat_map(|logic| logic.variables());
    params.0.extend(variables.filter_map(|(name, data)| Some((name, Value::from_data(&data)?))));
    for entry in c.named(film, "params") {
        let value =
            Value::of(&entry.node).or_else(|| c.expected(&entry.node, "text, a number or a flag", "\"Traveller\""));
        let Some(value) = value else { continue };
        let before = params.0.insert(entry.key.clone(), value.clone());
        if let Some(before) = before.filter(|before| std::mem::discriminant(before) != std::mem::discriminant(&value)) {
            c.expected::<()>(
                &entry.node,
                &format!("a value like that of `${}` in the Yarn script", entry.key),
                &format!("`{before}`"),
            );
        }
    }
    for (name, text) in &chosen.params {
        let place = film.get("params").and_then(|params| params.get(name)).map_or(Place::default(), |node| node.place);
        match params.0.get(name).map(|declared| declared.parse_like(text)) {
            _ if text.len() > limits::TEXT_BYTES => c.error(
                place,
                format!("the parameter `{name}` is longer than the limit of {} KiB", limits::TEXT_BYTES >> 10),
                "shorten it",
            ),
            Some(Ok(value)) => params.0.insert(name.clone(), value),
            Some(Err(kind)) => c.error(
                place,
                format!("the parameter `{name}` must be {kind}, not `{text}`"),
                "it is of the kind that the film declares",
            ),
            None if params.0.is_empty() => c.error(
                place,
                format!("the film has no parameter `{name}`"),
                format!("declare it: `params.{name} = …`"),
            ),
            None => c.error(
                place,
                format!("the film has no parameter `{name}`"),
                suggest(name, params.0.keys().map(String::as_str), "parameter"),
            ),
        };
    }
    params
}

/// Fills in a film's top-level table. The words of lines are left for later, since their ids are made from them.
pub(super) fn fill_film(params: &Params, film: &mut Node) {
    for entry in film.entries_mut().iter_mut().filter(|entry| !["params", "script", "voices"].contains(&&*entry.key)) {
        fill(params, &mut entry.node, WORDS.contains(&&*entry.key), entry.key == "lines");
    }
}

fn fill(params: &Params, node: &mut Node, is_words: bool, in_lines: bool) {
    match &mut node.data {
        Data::Text(text) => match params.whole(text).filter(|_| !is_words) {
            Some(value) => node.data = value.data(),
            None if text.contains('{') => *text = params.fill(text).into_owned(),
            None => {}
        },
        Data::List(items) => items.iter_mut().for_each(|item| fill(params, item, is_words, in_lines)),
        Data::Table(entries) => {
            for entry in entries.iter_mut().filter(|entry| !(in_lines && ["text", "voice"].contains(&&*entry.key))) {
                fill(params, &mut entry.node, WORDS.contains(&&*entry.key), in_lines);
            }
        }
        _ => {}
    }
}
