//! Reading tables and plain values, and reporting what is wrong with them.

use super::Reader;
use crate::limits;
use shotlist_math::Ease;
use shotlist_text::schema::Form;
use shotlist_text::{Data, Entry, Node, Place, Severity, backticked, path_hint, suggest};
use std::path::PathBuf;

/// A table whose keys have been checked against its form.
#[derive(Clone, Copy)]
pub(crate) struct Fields<'n> {
    pub node: &'n Node,
    form: &'static Form,
    /// An unknown key is likely a misspelling of a missing one, which then needs no second error.
    misspelt: bool,
}

impl<'n> Fields<'n> {
    pub fn get(&self, key: &str) -> Option<&'n Node> {
        debug_assert!(self.form.find(key).is_some(), "`{key}` is not a key of {}", self.form.name);
        self.node.get(key)
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }
}

/// One of several forms that a table may take, with the keys that identify it and the function that reads it.
pub(crate) struct Variant<T> {
    pub keys: &'static [&'static str],
    pub form: &'static Form,
    pub read: fn(&mut Reader, Fields) -> Option<T>,
}

impl Reader<'_> {
    pub fn error<T>(&mut self, place: Place, message: impl Into<String>, hint: impl Into<String>) -> Option<T> {
        if !self.has_enough_errors() {
            let error = self.document.diagnose(Severity::Error, place, message, hint);
            // A part or a set-up is compiled once for each use.
            if !self.errors.iter().any(|earlier| earlier.location == error.location && earlier.message == error.message)
            {
                self.errors.push(error);
            }
        }
        self.error_count += 1;
        None
    }

    pub fn has_enough_errors(&self) -> bool {
        self.errors.len() >= limits::ERRORS || self.error_count >= 20 * limits::ERRORS
    }

    /// Reports an error, and silences all later ones, which would only follow from it.
    pub fn last_error<T>(&mut self, place: Place, message: String, hint: &str) -> Option<T> {
        self.error::<T>(place, message, hint);
        self.error_count = self.error_count.max(20 * limits::ERRORS);
        None
    }

    pub fn expected<T>(&mut self, node: &Node, what: &str, example: &str) -> Option<T> {
        self.error(node.place, format!("expected {what}, found {}", node.describe()), format!("for example {example}"))
    }

    /// Counts generated items against the limit, so that a small file cannot ask for endless work.
    pub fn count_items(&mut self, items: usize, place: Place) -> Option<()> {
        let already_over = self.items > limits::ITEMS;
        self.items = self.items.saturating_add(items);
        if self.items <= limits::ITEMS {
            return Some(());
        }
        if already_over {
            return None;
        }
        let message = format!("the film expands to more than the limit of {} items", limits::ITEMS);
        self.error(place, message, "use fewer copies, or split the film")
    }

    /// Counts copies of a text in the same way: a long one is worth many items.
    pub fn count_text(&mut self, copies: usize, bytes: usize, place: Place) -> Option<()> {
        self.count_items(copies.saturating_mul(1 + bytes / 16), place)
    }

    pub fn open<'n>(&mut self, node: &'n Node, form: &'static Form) -> Option<Fields<'n>> {
        if !node.is_table() {
            return self.expected(
                node,
                &format!("a table ({})", form.name.to_lowercase()),
                &format!("{{ {} = … }}", form.keys[0].name),
            );
        }
        self.count_items(1, node.place)?;
        let mut misspelt = false;
        for entry in node.entries().iter().filter(|entry| form.find(&entry.key).is_none()) {
            misspelt = true;
            self.unknown_key(entry, &form.name.to_lowercase(), &[form]);
        }
        Some(Fields { node, form, misspelt })
    }

    fn unknown_key(&mut self, entry: &Entry, within: &str, forms: &[&Form]) {
        let known = forms.iter().flat_map(|form| form.all_keys()).map(|key| key.name);
        let hint = match forms {
            _ if self.has_enough_errors() => String::new(),
            [form] if let Some(advice) = (form.advice)(&entry.key) => advice,
            _ => suggest(&entry.key, known, "key"),
        };
        self.error::<()>(entry.place, format!("unknown key `{}` in {within}", entry.key), hint);
    }

    /// Reads a table as the first variant that it has an identifying key of.
    pub fn variant<T>(&mut self, node: &Node, what: &str, variants: &[Variant<T>]) -> Option<T> {
        if let Some(variant) = variants.iter().find(|variant| variant.keys.iter().any(|key| node.get(key).is_some())) {
            let fields = self.open(node, variant.form)?;
            return (variant.read)(self, fields);
        }
        let keys = backticked(variants.iter().flat_map(|variant| variant.keys).copied());
        let forms: Vec<&Form> = variants.iter().map(|variant| variant.form).collect();
        match node.entries().iter().find(|entry| forms.iter().all(|form| form.find(&entry.key).is_none())) {
            Some(entry) => self.unknown_key(entry, what, &forms),
            None if node.is_table() => {
                return self.error(node.place, format!("this {what} is incomplete"), format!("give one of {keys}"));
            }
            None => return self.expected(node, &format!("a table ({what})"), &format!("one with one of {keys}")),
        }
        None
    }

    /// Reads a key if it is there.
    pub fn optional<'n, T>(
        &mut self,
        fields: Fields<'n>,
        key: &'static str,
        read: impl FnOnce(&mut Self, &'n Node) -> Option<T>,
    ) -> Option<T> {
        let node = fields.get(key)?;
        self.trail.push(key);
        let value = read(self, node);
        self.trail.pop();
        value
    }

    /// Reads a key that must be there.
    pub fn required<'n, T>(
        &mut self,
        fields: Fields<'n>,
        key: &'static str,
        read: impl FnOnce(&mut Self, &'n Node) -> Option<T>,
    ) -> Option<T> {
        if !fields.has(key) && !fields.misspelt {
            let meaning = fields.form.find(key).map_or("", |key| key.doc);
            let message = format!("this {} has no `{key}`", fields.form.name.to_lowercase());
            return self.error(fields.node.place, message, format!("add `{key}`. {meaning}"));
        }
        self.optional(fields, key, read)
    }

    /// Reads something that `false` switches off. `true` stands for an empty table, and so for all the defaults.
    pub fn unless_false<T>(
        &mut self,
        node: &Node,
        read: impl FnOnce(&mut Self, &Node) -> Option<T>,
    ) -> Option<Option<T>> {
        match node.flag() {
            Some(false) => Some(None),
            Some(true) => read(self, &Node::table(node.place, Vec::new())).map(Some),
            None => read(self, node).map(Some),
        }
    }

    /// Which of some keys that exclude one another is there, if any.
    pub fn at_most_one(&mut self, fields: Fields, keys: &[&'static str]) -> Option<&'static str> {
        let mut present = keys.iter().filter_map(|&key| Some((key, fields.get(key)?)));
        let (first, _) = present.next()?;
        if let Some((second, node)) = present.next() {
            let hint = format!("keep one of {}", backticked(keys.iter().copied()));
            self.error::<()>(node.place, format!("`{first}` and `{second}` cannot both be given"), hint);
        }
        Some(first)
    }

    pub fn exactly_one(&mut self, fields: Fields, keys: &[&'static str]) -> Option<&'static str> {
        let key = self.at_most_one(fields, keys);
        if key.is_none() && !fields.misspelt {
            let message = format!("this {} is incomplete", fields.form.name.to_lowercase());
            return self.error(fields.node.place, message, format!("give one of {}", backticked(keys.iter().copied())));
        }
        key
    }

    /// Reads every item, even past a bad one.
    pub fn each<'n, T>(
        &mut self,
        items: &'n [Node],
        mut read: impl FnMut(&mut Self, &'n Node) -> Option<T>,
    ) -> Option<Vec<T>> {
        let values: Vec<T> = items.iter().filter_map(|item| read(self, item)).collect();
        (values.len() == items.len()).then_some(values)
    }

    /// Reads a list of at least `least` items.
    pub fn list<'n, T>(
        &mut self,
        node: &'n Node,
        least: usize,
        read: impl FnMut(&mut Self, &'n Node) -> Option<T>,
    ) -> Option<Vec<T>> {
        match node.list() {
            Some(items) if items.len() >= least => self.each(items, read),
            _ => self.expected(node, &format!("a list of {least} or more"), "[…, …]"),
        }
    }

    /// The entries of a table of things by name.
    pub fn named<'n>(&mut self, fields: Fields<'n>, key: &'static str) -> &'n [Entry] {
        let Some(node) = fields.get(key) else { return &[] };
        if !node.is_table() {
            self.expected::<()>(node, &format!("a table of {key} by name"), &format!("[{key}.name]"));
        }
        if let Some(unnamed) = node.entries().iter().find(|entry| entry.key.is_empty()) {
            self.error::<()>(unnamed.place, "a name cannot be empty", "give it a name");
        }
        if let Some(long) = node.entries().iter().find(|entry| entry.key.len() > limits::TEXT_BYTES) {
            let message = format!("this name is longer than the limit of {} KiB", limits::TEXT_BYTES >> 10);
            self.error::<()>(long.place, message, "shorten it");
        }
        node.entries()
    }

    pub fn text<'n>(&mut self, node: &'n Node) -> Option<&'n str> {
        match node.text() {
            Some(text) if text.len() > limits::TEXT_BYTES => {
                let message = format!("this text is longer than the limit of {} KiB", limits::TEXT_BYTES >> 10);
                self.error(node.place, message, "shorten it, or split it up")
            }
            text => text.or_else(|| self.expected(node, "text", "\"name\", in quotes")),
        }
    }

    pub fn string(&mut self, node: &Node) -> Option<String> {
        self.text(node).map(str::to_owned)
    }

    pub fn flag(&mut self, node: &Node) -> Option<bool> {
        node.flag().or_else(|| self.expected(node, "true or false", "true, without quotes"))
    }

    pub fn number(&mut self, node: &Node) -> Option<f64> {
        match node.data {
            Data::Number(number) => self.finite(number, node.place),
            _ => self.expected(node, "a number", "1.5, without quotes"),
        }
    }

    pub fn finite(&mut self, number: f64, place: Place) -> Option<f64> {
        if number.abs() <= limits::NUMBER {
            Some(number)
        } else if number.is_finite() {
            self.error(place, format!("{number:e} is past the limit of {:e}", limits::NUMBER), "use a smaller number")
        } else {
            let word = number.to_string().to_lowercase();
            self.error(place, format!("expected a finite number, found {word}"), "write an ordinary number")
        }
    }

    pub fn whole(&mut self, node: &Node, least: usize, most: usize) -> Option<usize> {
        match self.number(node)? {
            number if number.fract() == 0.0 && (least as f64..=most as f64).contains(&number) => Some(number as usize),
            _ => self.expected(node, &format!("a whole number from {least} to {most}"), &least.to_string()),
        }
    }

    pub fn seed(&mut self, node: &Node) -> Option<u64> {
        self.whole(node, 0, u32::MAX as usize).map(|seed| seed as u64)
    }

    pub fn choice<T: Copy>(&mut self, node: &Node, choices: &[(&str, T)]) -> Option<T> {
        let word = self.text(node)?;
        choices.iter().find(|choice| choice.0 == word).map(|choice| choice.1).or_else(|| {
            let hint = suggest(word, choices.iter().map(|choice| choice.0), "choice");
            self.error(node.place, format!("unknown {} `{word}`", self.trail.last().unwrap_or(&"choice")), hint)
        })
    }

    pub fn ease(&mut self, node: &Node) -> Option<Ease> {
        let Some(items) = node.list() else { return self.choice(node, Ease::NAMED) };
        match self.each(items, Self::number)?[..] {
            [a, b, c] if (a + b + c - 1.0).abs() < 1e-4 && a.abs().max(b.abs()) <= 1e3 => Some(Ease::Cubic([a, b, c])),
            [x1, y1, x2, y2] if [x1, x2].iter().all(|x| (0.0..=1.0).contains(x)) && y1.abs().max(y2.abs()) <= 1e3 => {
                Some(Ease::Bezier([x1, y1, x2, y2]))
            }
            _ => self.error(
                node.place,
                "this is not a curve from 0 to 1",
                "give [a, b, c] of at + bt² + ct³, adding up to 1, or a Bézier [x1, y1, x2, y2] with both x in 0..1",
            ),
        }
    }

    /// The path of a model or font, which must be there.
    pub fn asset(&mut self, node: &Node, what: &str) -> Option<PathBuf> {
        let path = self.document.resolve(node.place, self.text(node)?);
        if let Some(cause) = self.document.why_missing(&path) {
            let message = format!("cannot find the {what} {}: {cause}", path.display());
            return self.error(node.place, message, path_hint(&path));
        }
        Some(path)
    }
}
