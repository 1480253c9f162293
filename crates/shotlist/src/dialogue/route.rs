//! One way through a script: the choices that are made, and the lines that come of them.

use super::Turn;
use super::plot::Plot;
use super::script::Texts;
use crate::data::{ChoiceOption, CueData, Value};
use shotlist_math::Time;
use shotlist_text::script::{Fault, Logic, Run, Step, Words};
use shotlist_text::{Place, backticked};
use std::collections::BTreeSet;
use std::sync::Arc;

/// How long a choice waits when nobody is playing.
pub(crate) const USUAL_WAIT: Time = Time::from_ticks(3 * Time::TICKS_PER_SECOND / 2);
/// The most choices that are made for nobody, and the most steps that a Yarn script takes between two choices.
const MOST_UNASKED: usize = 500;
const MOST_STEPS: usize = 20_000;

/// What a player or a game has decided.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Route {
    /// The id of each option that was taken, and how long it was waited for.
    pub choices: Vec<(String, Time)>,
    pub turns: Vec<Arc<Turn>>,
    /// The film time up to which it waits after those. With none, each later choice takes its first untried option.
    pub waits_until: Option<Time>,
}

impl Route {
    /// These options, each after the usual wait.
    pub fn of(ids: &[String]) -> Self {
        Self { choices: ids.iter().map(|id| (id.clone(), USUAL_WAIT)).collect(), ..Self::default() }
    }

    pub fn waiting_until(self, time: Time) -> Self {
        Self { waits_until: Some(time), ..self }
    }
}

/// What is said from the film's start or from a choice, up to the next choice or the end.
#[derive(Default)]
pub(crate) struct Passage {
    pub said: Vec<Said>,
    /// Each command of a Yarn script, with how many lines are said before it.
    pub(super) commands: Vec<(usize, String, CueData)>,
    pub fork: Option<Fork>,
    /// The index of the option that is taken there, and how long that takes.
    pub taken: Option<(usize, Time)>,
}

pub(crate) struct Said {
    /// Its index in the plot.
    pub line: usize,
    /// Its words, if the script's own logic has filled them in, and the silence that it asks for before them.
    pub(super) texts: Option<Texts>,
    pub(super) pause: Time,
}

pub(crate) struct Fork {
    /// Tells this place in the script from the others.
    pub place: usize,
    pub options: Vec<ChoiceOption>,
    pub timeout: Option<(Time, usize)>,
    /// What the script remembers by then: the options that are used up, or its variables.
    pub facts: Vec<String>,
}

/// Goes through a script a passage at a time. It is given the index of the option that was taken at the last fork.
type Walker<'a> = Box<dyn FnMut(Option<usize>) -> Result<Passage, Fault> + 'a>;

fn in_language(texts: &Texts, language: usize) -> &str {
    texts.get(language).into_iter().chain(texts).flatten().next().map_or("", String::as_str)
}

impl Plot {
    pub fn follow(&self, route: &Route) -> Result<Vec<Passage>, Fault> {
        let mut walker = self.logic.as_ref().map_or_else(|| self.walker(), |logic| self.logic_walker(&**logic));
        let (mut passages, mut tried, mut taken) = (Vec::new(), BTreeSet::new(), None);
        loop {
            let (mut passage, given) = (walker(taken)?, route.choices.get(passages.len()));
            let place = passage.said.last().map_or(Place::default(), |said| self.drafts[said.line].line.place);
            passage.taken = match (&passage.fork, given) {
                (None, None) => None,
                (None, Some((id, _))) => {
                    let hint = format!("this route has {} of them", passages.len());
                    return Err((place, format!("the scene ends with no choice left for `{id}`"), hint));
                }
                (Some(fork), Some((id, wait))) => Some((
                    fork.find(id).ok_or_else(|| (place, format!("`{id}` is not on offer here"), fork.hint()))?,
                    *wait,
                )),
                (Some(_), None)
                    if route.waits_until.is_some() || passages.len() > route.choices.len() + MOST_UNASKED =>
                {
                    None
                }
                // Taking the very first option every time would go round a hub for ever.
                (Some(fork), None) => fork
                    .options
                    .iter()
                    .position(|option| !tried.contains(&(fork.place, option.id.clone())))
                    .map(|index| (index, USUAL_WAIT)),
            };
            if let Some((fork, (index, wait))) = passage.fork.as_ref().zip(passage.taken.as_mut()) {
                tried.insert((fork.place, fork.options[*index].id.clone()));
                *wait = fork.timeout.map_or(*wait, |timeout| timeout.0.min(*wait));
            }
            taken = passage.taken.map(|taken| taken.0);
            passages.push(passage);
            if taken.is_none() {
                return Ok(passages);
            }
        }
    }

    fn walker(&self) -> Walker<'_> {
        let (mut next, mut used_up) = (Some(0).filter(|_| !self.drafts.is_empty()), BTreeSet::new());
        let mut offered: Vec<(usize, usize)> = Vec::new();
        Box::new(move |taken| {
            if let Some(key @ (line, option)) = taken.map(|taken| offered[taken]) {
                let option = &self.drafts[line].flow.options[option];
                used_up.extend(option.is_once.then_some(key));
                next = option.next;
            }
            let mut passage = Passage::default();
            while let Some(line) = next {
                let (draft, flow) = (&self.drafts[line], &self.drafts[line].flow);
                if passage.said.len() > self.drafts.len() {
                    let message = format!("the lines go round for ever through `{}`", draft.line.id);
                    return Err((
                        draft.line.place,
                        message,
                        "give one of them `choices` with a way out, or `next = false`".to_owned(),
                    ));
                }
                passage.said.push(Said { line, texts: None, pause: Time::ZERO });
                let options = (0..flow.options.len())
                    .filter(|&option| flow.options[option].is_allowed)
                    .map(|option| (line, option));
                offered = options.filter(|key| !used_up.contains(key)).collect();
                if !offered.is_empty() {
                    let describe = |&(_, option): &(usize, usize)| {
                        let option = &flow.options[option];
                        ChoiceOption {
                            id: option.id.clone(),
                            text: self.params.fill(in_language(&option.texts, self.shown)).into_owned(),
                        }
                    };
                    let options: Vec<ChoiceOption> = offered.iter().map(describe).collect();
                    let fallback = |id: &Option<String>| {
                        options.iter().position(|option| Some(&option.id) == id.as_ref()).unwrap_or(options.len() - 1)
                    };
                    let timeout = flow.timeout.as_ref().map(|(after, id)| (*after, fallback(id)));
                    passage.fork = Some(Fork {
                        place: line,
                        options,
                        timeout,
                        facts: used_up.iter().map(|key| format!("{key:?}")).collect(),
                    });
                    break;
                }
                next = flow.next;
            }
            Ok(passage)
        })
    }

    /// The script runs once for each language, in step, since its markup may depend on the language.
    fn logic_walker<'a>(&'a self, logic: &'a dyn Logic) -> Walker<'a> {
        let texts_of = |words: Words| match words {
            Words::Line(line) => &self.drafts[line].line.delivery.texts,
            Words::Option(option) => &self.logic_options[option].1,
        };
        let variables: Vec<_> = self.params.0.iter().map(|(name, value)| (name.as_str(), value.data())).collect();
        let start =
            |(index, name)| logic.start(name, &variables, &|words| in_language(texts_of(words), index).to_owned());
        let mut runs: Vec<Box<dyn Run>> = self.languages.iter().enumerate().map(start).collect();
        let shown = Some(self.shown).filter(|&shown| shown < runs.len()).unwrap_or(0);
        Box::new(move |mut taken| {
            let (mut passage, mut pause) = (Passage::default(), Time::ZERO);
            for _ in 0..MOST_STEPS {
                let steps: Vec<Step> = runs.iter_mut().map(|run| run.step(taken)).collect::<Result<_, _>>()?;
                taken = None;
                match steps.get(shown).unwrap_or(&Step::End) {
                    &Step::Line(line, _) => {
                        let words = |(step, written): (&Step, &Option<String>)| match step {
                            Step::Line(_, text) if written.is_some() => Some(text.clone()),
                            _ => None,
                        };
                        let texts = Some(steps.iter().zip(texts_of(Words::Line(line))).map(words).collect());
                        passage.said.push(Said { line, texts, pause: std::mem::take(&mut pause) });
                    }
                    Step::Wait(seconds) => pause = pause + Time::from_seconds(*seconds),
                    Step::Command(name, arguments) => {
                        let item = |(number, data): (usize, _)| Some((number.to_string(), Value::from_data(data)?));
                        passage.commands.push((
                            passage.said.len(),
                            name.clone(),
                            (1..).zip(arguments).filter_map(item).collect(),
                        ));
                    }
                    Step::Options(place, options, facts) => {
                        let describe = |(option, text): &(usize, String)| ChoiceOption {
                            id: self.logic_options[*option].0.clone(),
                            text: text.clone(),
                        };
                        passage.fork = Some(Fork {
                            place: *place,
                            options: options.iter().map(describe).collect(),
                            timeout: None,
                            facts: facts.clone(),
                        });
                        return Ok(passage);
                    }
                    Step::Node => {}
                    Step::End => return Ok(passage),
                }
            }
            let place = self.drafts.first().map_or(Place::default(), |draft| draft.line.place);
            Err((
                place,
                format!("the script takes over {MOST_STEPS} steps without a choice or an end"),
                "give its loop a way out".to_owned(),
            ))
        })
    }
}

impl Fork {
    /// An option by its id, or else by its number from 1.
    pub fn find(&self, id: &str) -> Option<usize> {
        let numbered = || id.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < self.options.len());
        self.options.iter().position(|option| option.id == id).or_else(numbered)
    }

    fn hint(&self) -> String {
        format!("the options are {}", backticked(self.options.iter().map(|option| option.id.as_str())))
    }
}
