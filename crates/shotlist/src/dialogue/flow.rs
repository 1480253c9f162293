//! What follows a line: the one below, another, or a choice.

use super::script::{Draft, Tables, Texts, as_cells, read_texts};
use super::warn_of_lines;
use crate::data::{Value, WarningKind};
use crate::kit::{Quantity, Reader};
use shotlist_math::Time;
use shotlist_text::{Node, form, suggest};
use std::collections::HashMap;

form! { OPTION "Option", "One answer to a line." {
    "id": Text => "What the game and `--choose` know it by. No other option of the line may have it.",
    "text": Any(&[Text, Named(&Text)]) => "What the player reads, or that in each language.",
    "next": Any(&[Text, Flag]) => "The line that it leads to; `false` to end the scene. Default: the line's own `next`.",
    "if": Text => "A flag parameter. It is offered only if that is true.",
    "unless": Text => "The same, only if that is false.",
    "once": Flag => "Whether it is no longer offered once it has been taken.",
}}

#[derive(Clone, Default)]
pub(super) struct Flow {
    /// The index of the line that follows if no option is on offer. With none, the scene ends.
    pub next: Option<usize>,
    pub options: Vec<Branch>,
    /// How long it waits, and the id of the option that it then takes.
    pub timeout: Option<(Time, Option<String>)>,
}

#[derive(Clone)]
pub(super) struct Branch {
    pub id: String,
    pub texts: Texts,
    pub next: Option<usize>,
    pub is_once: bool,
    /// Whether the parameters let it be offered.
    pub is_allowed: bool,
    /// Its other keys, as a sheet would have them.
    pub keys: Vec<(&'static str, String)>,
}

type Ids<'a> = &'a HashMap<String, usize>;

fn read_next(c: &mut Reader, node: Option<&Node>, ids: Ids, usual: Option<usize>) -> Option<usize> {
    let Some(node) = node.filter(|node| node.flag() != Some(true)) else { return usual };
    let id = node.flag().is_none().then(|| c.text(node))??;
    ids.get(id).copied().or_else(|| {
        let mut known: Vec<&str> = ids.keys().map(String::as_str).collect();
        known.sort_unstable();
        c.error(node.place, format!("no line has the id `{id}`"), suggest(id, known, "id"))
    })
}

pub(super) fn read_flow(c: &mut Reader, line: &Tables, ids: Ids, below: Option<usize>) -> Flow {
    let next = read_next(c, line.get("next"), ids, below);
    let options: Vec<Branch> = line.options.iter().filter_map(|option| read_option(c, option, ids, next)).collect();
    let fallback = line.get("on_timeout").and_then(|node| {
        let (id, known) = (c.string(node)?, options.iter().map(|option| option.id.as_str()));
        let hint = known.clone().all(|known| known != id).then(|| suggest(&id, known, "option"));
        hint.map_or(Some(id.clone()), |hint| {
            c.error(node.place, format!("line `{}` has no option `{id}`", line.id), hint)
        })
    });
    let timeout = line.get("timeout").and_then(|node| c.scalar(node, Quantity::SOME_SECONDS));
    for (key, needed, is_there) in
        [("timeout", "choices", !line.options.is_empty()), ("on_timeout", "timeout", line.get("timeout").is_some())]
    {
        if let Some(node) = line.get(key).filter(|_| !is_there) {
            c.error::<()>(node.place, format!("`{key}` goes with `{needed}`"), "add that, or remove this");
        }
    }
    if let Some(node) = line.get("next").or(line.get("choices")).filter(|_| c.document.logic().is_some()) {
        c.error::<()>(
            node.place,
            "the Yarn script decides what follows each line",
            "write this there, with `->` or `<<jump>>`",
        );
    }
    Flow { next, options, timeout: timeout.map(|seconds| (Time::from_seconds(seconds), fallback)) }
}

fn read_option(c: &mut Reader, option: &Tables, ids: Ids, usual: Option<usize>) -> Option<Branch> {
    let texts = read_texts(c, option);
    if texts.iter().all(Option::is_none) {
        return c.error(
            option.all[0].place,
            format!("option `{}` has no `text`", option.id),
            "give it the words that the player reads",
        );
    }
    let mut flag = |key| {
        let node = option.get(key)?;
        let name = c.text(node)?;
        if let Some(&Value::Flag(flag)) = c.params.0.get(name) {
            return Some(flag);
        }
        c.error(
            node.place,
            format!("the film has no flag parameter `{name}`"),
            format!("declare it: `params.{name} = false`"),
        )
    };
    Some(Branch {
        is_allowed: (flag("if") != Some(false)) & (flag("unless") != Some(true)),
        is_once: option.get("once").and_then(|node| c.flag(node)).unwrap_or(false),
        next: read_next(c, option.get("next"), ids, usual),
        keys: as_cells(option, &OPTION),
        id: option.id.clone(),
        texts,
    })
}

/// Warns of the lines that no route says, whatever the parameters are.
pub(super) fn warn_of_unreachable(c: &mut Reader, drafts: &[Draft]) {
    let (mut is_reached, mut open) = (vec![false; drafts.len()], vec![0]);
    while let Some(index) = open.pop() {
        if is_reached.get_mut(index).is_none_or(|is_reached| std::mem::replace(is_reached, true)) {
            continue;
        }
        let Flow { next, options, .. } = &drafts[index].flow;
        let may_be_missing =
            |option: &Branch| option.is_once || option.keys.iter().any(|key| ["if", "unless"].contains(&key.0));
        open.extend(
            options.iter().filter_map(|option| option.next).chain(next.filter(|_| options.iter().all(may_be_missing))),
        );
    }
    let logic = c.document.logic();
    let is_lost = |&index: &usize| logic.map_or(!is_reached[index], |logic| !logic.may_say(index));
    let hint = "lead there from another line or an option, or remove it".to_owned();
    let lost = (0..drafts.len()).filter(is_lost).map(|index| &drafts[index].line);
    warn_of_lines(c, WarningKind::UnreachableLine, lost, "no route that leads there", hint);
}
