//! Finds every passage that a player can come to, without trying every combination of choices.

use super::occurrences::Occurrences;
use crate::dialogue::{Passage, Route};
use crate::film::Film;
use shotlist_math::Time;
use shotlist_text::{Errors, Node, Severity};
use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

/// A choice is explored in this many states of the script's memory. Past the first number, a state must be new in some
/// one respect, which is enough to use up every option of a hub.
const VISITS: [usize; 2] = [16, 96];

/// For each actor with actions, the index of the one that last moved it or a prop.
type Blocking = Vec<Option<usize>>;

/// Passages with the same key look the same, whatever route led to them, and so share their plans and their cut.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct PassageKey {
    /// The choices that it starts and ends at, with how people stand at each.
    pub from: Option<(usize, Blocking)>,
    pub to: Option<(usize, Blocking)>,
    lines: Vec<usize>,
}

/// A route that has been followed through the script.
pub(crate) struct Walked {
    pub passages: Arc<[Passage]>,
    pub keys: Vec<PassageKey>,
    /// The id of each option that it takes.
    pub ids: Vec<String>,
}

pub(crate) fn walk(film: &Film, route: &Route) -> Result<Walked, Errors> {
    let (document, plot) = (film.document(), film.plot());
    let passages = plot
        .follow(route)
        .map_err(|(place, message, hint)| document.diagnose(Severity::Error, place, message, hint))?;
    let occurrences = Occurrences::new(document.root(), plot, &passages, film.rate());
    let moves = |actions: &Node| {
        let times = actions.items().iter().zip(occurrences.actions(actions.items())).enumerate();
        let moving = times.filter(|(_, (action, _))| action.get("play").is_none());
        moving.flat_map(|(index, (_, times))| times.into_iter().map(move |time| (time.0, index))).collect()
    };
    let moves: Vec<Vec<(usize, usize)>> =
        document.root().section("actors").iter().filter_map(|actor| actor.node.get("do")).map(moves).collect();

    let (mut keys, mut from) = (Vec::new(), None);
    for (index, passage) in passages.iter().enumerate() {
        let blocking =
            moves.iter().map(|own| own.iter().filter(|one| one.0 <= index).max().map(|last| last.1)).collect();
        let to = passage.fork.as_ref().map(|fork| (fork.place, blocking));
        keys.push(PassageKey {
            from: std::mem::replace(&mut from, to.clone()),
            to,
            lines: passage.said.iter().map(|said| said.line).collect(),
        });
    }
    let ids = passages
        .iter()
        .filter_map(|passage| Some(passage.fork.as_ref()?.options[passage.taken?.0].id.clone()))
        .collect();
    Ok(Walked { passages: passages.into(), keys, ids })
}

/// Each passage with the shortest route that ends in it, shortest first.
pub(crate) fn explore(film: &Film) -> Result<Vec<(PassageKey, Vec<String>)>, Errors> {
    let (mut found, mut keys, mut open) = (Vec::new(), HashSet::new(), VecDeque::from([Vec::new()]));
    let (mut states, mut respects, mut visits) = (HashSet::new(), HashSet::new(), HashMap::new());
    while let Some(ids) = open.pop_front() {
        let walked = walk(film, &Route::of(&ids).waiting_until(Time::ZERO))?;
        let (key, passage) = (&walked.keys[ids.len()], &walked.passages[ids.len()]);
        found.extend(keys.insert(key.clone()).then(|| (key.clone(), ids.clone())));
        let Some(fork) = passage.fork.as_ref().filter(|fork| states.insert((key.to.clone(), fork.facts.clone())))
        else {
            continue;
        };

        let all = fork.facts.iter().cloned().chain([fork.facts.len().to_string(), format!("{:?}", key.to)]);
        let is_new = all.filter(|respect| respects.insert((fork.place, respect.clone()))).count() > 0;
        let count = visits.entry(fork.place).or_insert(0);
        if *count < VISITS[usize::from(is_new)] {
            *count += 1;
            open.extend(fork.options.iter().map(|option| [&ids[..], std::slice::from_ref(&option.id)].concat()));
        }
    }
    Ok(found)
}
