//! One run of a Yarn program, in one language.

use super::{NODE_MARK, Yarn, data_of, guarded};
use crate::node::Data;
use crate::place::Place;
use crate::script::Fault;
use crate::script::logic::{Run, Step, Words};
use shotlist_math::noise;
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use yarnspinner::core::YarnValue;
use yarnspinner::runtime::{
    Dialogue, DialogueError, DialogueEvent, DialogueOption, Language, MemoryVariableStorage, OptionId,
    StringTableTextProvider, VariableStorage,
};

/// The letters that Yarn would take for markup or for another value, and private letters that stand for them in a
/// parameter until the line has been parsed.
const MARKUP: [char; 5] = ['[', ']', '{', '}', '\\'];
const STAND_INS: [char; 5] = ['\u{f8f0}', '\u{f8f1}', '\u{f8f2}', '\u{f8f3}', '\u{f8f4}'];

fn swapped(text: &str, from: [char; 5], to: [char; 5]) -> String {
    text.chars()
        .map(|letter| from.iter().position(|&known| known == letter).map_or(letter, |index| to[index]))
        .collect()
}

fn plain(text: &str) -> String {
    swapped(text.trim(), STAND_INS, MARKUP)
}

pub(super) struct Running<'a> {
    yarn: &'a Yarn,
    dialogue: Dialogue,
    events: VecDeque<DialogueEvent>,
    on_offer: Vec<OptionId>,
    /// The last string that it came to, for messages.
    place: Place,
}

impl<'a> Running<'a> {
    pub fn new(yarn: &'a Yarn, language: &str, variables: &[(&str, Data)], text: &dyn Fn(Words) -> String) -> Self {
        let (mut texts, mut storage) = (StringTableTextProvider::new(), MemoryVariableStorage::new());
        texts.extend_base_language(yarn.strings.iter().map(|(id, string)| (id.clone(), text(string.0))));
        let mut dialogue = Dialogue::new(storage.clone_shallow(), Box::new(texts));
        dialogue.add_program(yarn.program.clone());
        for (name, data) in variables {
            let value = match data {
                Data::Text(text) => YarnValue::String(swapped(text, MARKUP, STAND_INS)),
                Data::Number(number) => YarnValue::Number(*number as f32),
                _ => YarnValue::Boolean(matches!(data, Data::Flag(true))),
            };
            _ = storage.set(format!("${name}"), value);
        }
        // Plurals need only the language itself, and the crate panics on a tag that is not well formed.
        let is_tag =
            |tag: &&str| (2..=3).contains(&tag.len()) && tag.bytes().all(|letter| letter.is_ascii_alphabetic());
        dialogue.set_language_code(Language::new(language.split(['-', '_']).next().filter(is_tag).unwrap_or("en")));
        make_repeatable(&mut dialogue);
        _ = dialogue.set_node(&yarn.start);
        let place = yarn.strings.values().map(|string| string.1).min().unwrap_or_default();
        Self { yarn, dialogue, events: VecDeque::new(), on_offer: Vec::new(), place }
    }

    fn fault(&self, error: DialogueError) -> Fault {
        let hint = "a script that needs the game's own functions runs in the game, and feeds a film with `live = true`";
        match error {
            DialogueError::FunctionNotFound { function_name, .. } => (
                self.place,
                format!("after this, the script calls the unknown function `{function_name}`"),
                hint.to_owned(),
            ),
            other => (
                self.place,
                format!("after this, the script fails: {}", other.to_string().trim()),
                "mend the line or the jump that follows".to_owned(),
            ),
        }
    }

    fn offer(&mut self, options: &[DialogueOption]) -> Step {
        let index = |option: &DialogueOption| match self.yarn.strings.get(&option.line.id) {
            Some(&(Words::Option(index), _)) => index,
            _ => 0,
        };
        let available = options.iter().filter(|option| option.is_available);
        self.on_offer = available.clone().map(|option| option.id).collect();
        let variables = self.dialogue.variable_storage().variables();
        let mut facts: Vec<String> = variables.into_iter().map(|(name, value)| format!("{name}={value}")).collect();
        facts.sort_unstable();
        match options.first().filter(|_| !self.on_offer.is_empty()) {
            Some(first) => Step::Options(
                index(first),
                available.map(|option| (index(option), plain(&option.line.text))).collect(),
                facts,
            ),
            None => Step::End,
        }
    }

    fn advance(&mut self, taken: Option<usize>) -> Result<Step, Fault> {
        if let Some(taken) = taken {
            self.dialogue.set_selected_option(self.on_offer[taken]).map(drop).map_err(|error| self.fault(error))?;
        }
        loop {
            return Ok(match self.events.pop_front() {
                None if self.dialogue.can_continue() => {
                    self.events = self.dialogue.continue_().map_err(|error| self.fault(error))?.into();
                    continue;
                }
                None | Some(DialogueEvent::DialogueComplete) => Step::End,
                Some(DialogueEvent::Options(options)) => self.offer(&options),
                Some(DialogueEvent::Line(line)) => {
                    let Some(&(Words::Line(index), place)) = self.yarn.strings.get(&line.id) else { continue };
                    self.place = place;
                    Step::Line(index, plain(&line.text))
                }
                Some(DialogueEvent::Command(command)) => {
                    let arguments: Vec<Data> = command.parameters.into_iter().map(argument).collect();
                    match (&*command.name, &arguments[..]) {
                        (NODE_MARK, _) => Step::Node,
                        ("wait", &[Data::Number(seconds)]) => Step::Wait(seconds.clamp(0.0, 3600.0)),
                        _ => Step::Command(plain(&command.name), arguments),
                    }
                }
                Some(_) => continue,
            });
        }
    }
}

/// A command's words are all text to Yarn Spinner.
fn argument(value: YarnValue) -> Data {
    let Data::Text(text) = data_of(value.clone()) else { return data_of(value) };
    let number = text.parse().ok().filter(|number: &f64| number.is_finite()).map(Data::Number);
    number.or(text.parse().ok().map(Data::Flag)).unwrap_or_else(|| Data::Text(plain(&text)))
}

/// A film is a pure function of its take, so chance gives the same numbers on every run.
fn make_repeatable(dialogue: &mut Dialogue) {
    let count = Arc::new(AtomicU64::new(0));
    let roll = move || (noise::hash(count.fetch_add(1, Ordering::Relaxed), 1) >> 40) as f32 / (1 << 24) as f32;
    let [first, second, third] = [(); 3].map(|()| roll.clone());
    let library = dialogue.library_mut();
    library.add_function("dice", move |sides: f32| 1.0 + (first() * sides).floor());
    library
        .add_function("random_range", move |least: f32, most: f32| least + (second() * (most - least + 1.0)).floor());
    library.add_function("random_range_float", move |least: f32, most: f32| least + third() * (most - least));
    library.add_function("random", roll);
}

impl Run for Running<'_> {
    fn step(&mut self, taken: Option<usize>) -> Result<Step, Fault> {
        guarded(self.place, || self.advance(taken))
    }
}
