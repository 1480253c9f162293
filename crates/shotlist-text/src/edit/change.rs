//! Setting, removing, inserting and moving values.

use super::layout::statements;
use super::{GONE, ParsedFile};
use crate::node::{Layout, Node, Step};
use crate::quote;
use std::ops::Range;

type Splice = (Range<usize>, String);

impl ParsedFile {
    /// Replaces stretches that do not overlap.
    pub fn splice(&self, mut splices: Vec<Splice>) -> Result<Self, String> {
        splices.sort_by_key(|(bytes, _)| bytes.start);
        let (mut text, mut kept) = (String::with_capacity(self.text().len()), 0);
        for (bytes, new) in splices {
            text.extend([&self.text()[kept..bytes.start.max(kept)], &new]);
            kept = bytes.end.max(kept);
        }
        Self::parse(text + &self.text()[kept..])
    }

    /// Writes TOML as the value at `path`, making any tables that lead to it.
    pub fn set(&self, path: &[Step], value: &str) -> Result<Self, String> {
        let value = value.replace("\r\n", "\n").replace('\n', self.newline());
        match self.get(path) {
            Some(node) if node.is_inline() => self.splice(vec![(node.span(), value)]),
            Some(_) => self.remove(path)?.set(path, &value),
            None => self.add(path, &value),
        }
    }

    fn add(&self, path: &[Step], value: &str) -> Result<Self, String> {
        let (_, key) = self.home_of(path)?;
        self.add_statement(path, &format!("{key} = {value}"))
    }

    /// The tables that lead to `path`, as far as they exist, starting with the file itself.
    fn tables_above(&self, path: &[Step]) -> Vec<&Node> {
        (0..path.len()).map_while(|depth| self.get(&path[..depth])).collect()
    }

    /// The section or inline table in which a new value at `path` is written, as its depth, and the dotted key there.
    fn home_of(&self, path: &[Step]) -> Result<(usize, String), String> {
        let above = self.tables_above(path);
        let home = above.iter().rposition(|node| node.layout != Layout::Dotted).ok_or(GONE)?;
        let keys = path[home..].iter().map(|step| match step {
            Step::Key(key) if above[above.len() - 1].is_table() => Ok(quote::key(key)),
            _ => Err(GONE),
        });
        Ok((home, keys.collect::<Result<Vec<_>, _>>()?.join(".")))
    }

    /// Writes `key = value` after the last statement of the innermost table on `path` that has any.
    fn add_statement(&self, path: &[Step], statement: &str) -> Result<Self, String> {
        let (above, (depth, _)) = (self.tables_above(path), self.home_of(path)?);
        let home = above[depth];
        let last =
            above[depth..].iter().rev().find_map(|node| statements(node).into_iter().max_by_key(|n| n.span().end));
        let (at, new) = match (home.layout, last) {
            (Layout::Inline, Some(last)) => (last.span().end, format!(", {statement}")),
            (Layout::Inline, None) => (home.span().start + 1, format!(" {statement} ")),
            (_, None) if depth == 0 => (0, format!("{statement}{}", self.newline())),
            (_, last) => {
                let before = last.map_or(home.span(), Node::reach);
                let line = &self.text()[self.line_start(before.start)..];
                let indent = &line[..line.len() - line.trim_start().len()];
                (self.line_end(before.end), format!("{}{indent}{statement}", self.newline()))
            }
        };
        self.splice(vec![(at..at, new)])
    }

    /// Replaces whatever is at `path` by a table of these keys and values. Comments in the old value move above the new.
    pub fn replace_table(&self, path: &[Step], fields: &[(&str, String)]) -> Result<Self, String> {
        let cleared = self.remove(path)?;
        let mut kept = cleared.comments().peekable();
        let lost = self.comments().filter(|comment| kept.next_if_eq(comment).is_none());
        let comments: String = lost.flat_map(|comment| [comment, "\n"]).collect();
        let (depth, prefix) = cleared.home_of(path)?;
        let lines = fields.iter().map(|(key, value)| format!("{prefix}.{key} = {value}")).collect::<Vec<_>>();
        let in_own_line_ends = |text: String| text.replace('\n', self.newline());
        if cleared.get(&path[..depth]).is_some_and(Node::is_inline) {
            // An inline table has no lines of its own, so there the comments go into its first list of several lines.
            let text = lines.join(", ").replacen("[\n", &format!("[\n{comments}"), 1);
            return cleared.add_statement(path, &in_own_line_ends(text));
        }
        let text = in_own_line_ends(comments + &lines.join("\n"));
        // The new lines go where the old ones began, provided that the text up to there has not moved.
        let old = self.get(path).filter(|old| old.layout != Layout::Section);
        let old_lines = old.map(|old| if old.is_inline() { vec![old] } else { statements(old) }).unwrap_or_default();
        let start = old_lines.iter().map(|old| self.line_start(old.reach().start)).min();
        match start.filter(|&start| cleared.text().get(..start) == self.text().get(..start)) {
            Some(start) => cleared.splice(vec![(start..start, text + self.newline())]),
            None => cleared.add_statement(path, &text),
        }
    }

    /// Removes a key of a table or an item of a list. What is not there is left so.
    pub fn remove(&self, path: &[Step]) -> Result<Self, String> {
        let (_, above) = path.split_last().ok_or("the whole file cannot be removed")?;
        let Some(node) = self.get(path) else { return self.splice(Vec::new()) };
        if matches!(node.layout, Layout::Dotted | Layout::Sections) {
            // Such a table has no text of its own, so it is gone once everything in it is.
            let (first, _) = node.steps().next().ok_or(GONE)?;
            return self.remove(&[path, &[first]].concat())?.remove(path);
        }
        let mut homes = (0..=above.len()).rev().filter_map(|depth| self.get(&above[..depth]));
        let home = homes.find(|node| node.layout != Layout::Dotted).ok_or(GONE)?;
        let bytes = match home.layout {
            _ if node.layout == Layout::Section => {
                let block = self.block(path)?;
                self.text()[..block.start].trim_end().len()..block.end
            }
            Layout::Section => self.lines(node.reach().start..node.span().end),
            _ if home.list().is_some() => self.with_comma(node.span()),
            _ => {
                let before = &self.text()[..node.reach().start];
                let start = before.rfind([',', '{', '\n']).map_or(0, |at| at + 1);
                self.with_comma(before.len() - before[start..].trim_start().len()..node.span().end)
            }
        };
        self.splice(vec![(bytes, String::new())])
    }

    /// An item between commas, with one of them, and with its line if it has one to itself.
    fn with_comma(&self, item: Range<usize>) -> Range<usize> {
        let end = self.comma_after(item.end).filter(|&comma| comma <= self.line_end(item.end));
        if self.indent(item.start).is_some() && self.ends_line(end.unwrap_or(item.end)) {
            return self.lines(item);
        }
        let before = self.text()[..item.start].trim_end_matches([' ', '\t']);
        match (before.strip_suffix(','), self.comma_after(item.end)) {
            (Some(before), _) => before.len()..item.end,
            (None, Some(end)) => item.start..self.text().len() - self.text()[end..].trim_start_matches(' ').len(),
            (None, None) => item,
        }
    }

    /// Puts a table into a list that has items already, laid out as they are.
    pub fn insert_table(&self, list: &[Step], index: usize, fields: &[(&str, String)]) -> Result<Self, String> {
        let first = self.get(list).and_then(|list| list.list()?.first()).ok_or(GONE)?;
        let item = match first.layout {
            Layout::Section => {
                let lines = fields.iter().map(|(key, value)| format!("{}{key} = {value}", self.newline()));
                self.source(first).to_owned() + &lines.collect::<String>()
            }
            _ if self.source(first).starts_with("{ ") => quote::table(fields),
            _ => {
                let spaced = quote::table(fields);
                format!("{{{}}}", spaced[1..spaced.len() - 1].trim())
            }
        };
        self.insert_item(list, index, &item)
    }

    /// Puts an item, written as the list's others are, before the one at `index` or after the last.
    pub fn insert_item(&self, list: &[Step], index: usize, item: &str) -> Result<Self, String> {
        let (items, newline) = (self.get(list).and_then(Node::list).ok_or(GONE)?, self.newline());
        let beside = index.min(items.len()).saturating_sub(1);
        let neighbour = items.get(beside).ok_or(GONE)?;
        let bytes = self.block(&[list, &[beside.into()]].concat())?;
        let comma = self.comma_after(bytes.end);
        let own_line = self.indent(bytes.start).filter(|_| self.ends_line(comma.unwrap_or(bytes.end)));
        let at = |byte: usize, text: String| (byte..byte, text);
        self.splice(match (neighbour.layout == Layout::Section, own_line, comma) {
            (true, ..) if index == 0 => vec![at(bytes.start, format!("{item}{newline}{newline}"))],
            (true, ..) => vec![at(bytes.end, format!("{newline}{newline}{item}"))],
            (_, Some(indent), _) if index == 0 => vec![at(bytes.start, format!("{item},{newline}{indent}"))],
            (_, Some(indent), Some(comma)) => vec![at(self.line_end(comma), format!("{newline}{indent}{item},"))],
            (_, Some(indent), None) => {
                vec![at(bytes.end, ",".into()), at(self.line_end(bytes.end), format!("{newline}{indent}{item}"))]
            }
            _ if index == 0 => vec![at(bytes.start, format!("{item}, "))],
            _ => vec![at(bytes.end, format!(", {item}"))],
        })
    }

    /// Adds a table by name: under a header if the table before it has one, and otherwise on one line.
    pub fn insert_entry(&self, table: &[Step], name: &str, fields: &[(&str, String)]) -> Result<Self, String> {
        let path = [table, &[name.into()]].concat();
        let last = self.get(table).and_then(|table| table.steps().last());
        let at = match last {
            Some((step, node)) if node.layout == Layout::Section => self.block(&[table, &[step]].concat())?.end,
            None if table.len() == 1 && self.get(table).is_none() => self.text().trim_end().len(),
            _ => return self.set(&path, &quote::table(fields)),
        };
        let keys = path.iter().filter_map(|step| if let Step::Key(key) = step { Some(quote::key(key)) } else { None });
        self.insert_section(at, &format!("[{}]", keys.collect::<Vec<_>>().join(".")), fields)
    }

    /// As [`insert_table`](Self::insert_table), for a list that may be empty or not written yet.
    pub fn insert_or_start(&self, list: &[Step], index: usize, fields: &[(&str, String)]) -> Result<Self, String> {
        match (self.get(list), list) {
            (Some(items), _) if items.child_count() > 0 => self.insert_table(list, index, fields),
            (None, [Step::Key(key)]) => {
                self.insert_section(self.text().trim_end().len(), &format!("[[{key}]]"), fields)
            }
            _ => self.set(list, &format!("[\n  {},\n]", quote::table(fields))),
        }
    }

    fn insert_section(&self, at: usize, header: &str, fields: &[(&str, String)]) -> Result<Self, String> {
        let text = fields.iter().fold(format!("\n\n{header}"), |text, (key, value)| format!("{text}\n{key} = {value}"));
        self.splice(vec![(at..at, text.replace("\r\n", "\n").replace('\n', self.newline()))])
    }

    /// Renames a key, in every header and dotted key that has it.
    pub fn rename_key(&self, table: &[Step], old: &str, new: &str) -> Result<Self, String> {
        let mut file = self.splice(Vec::new())?;
        // The tree knows only one of a key's places, so each is found once the one before has been renamed.
        while let Some(entry) =
            file.get(table).and_then(|table| table.entries().iter().find(|entry| entry.key == old && old != new))
        {
            file = file.splice(vec![(entry.place.bytes(), quote::key(new))])?;
        }
        Ok(file)
    }

    /// A value on its own, however it is set out.
    pub fn as_inline(&self, node: &Node) -> String {
        match node.list() {
            _ if node.is_inline() => self.source(node).to_owned(),
            Some(items) => {
                format!("[{}]", items.iter().map(|item| self.as_inline(item)).collect::<Vec<_>>().join(", "))
            }
            None => {
                let entries = node
                    .entries()
                    .iter()
                    .map(|entry| format!("{} = {}", quote::key(&entry.key), self.as_inline(&entry.node)));
                format!("{{ {} }}", entries.collect::<Vec<_>>().join(", "))
            }
        }
    }

    /// Moves an item of a list, with its comments. What is between items stays where it is.
    pub fn move_item(&self, list: &[Step], from: usize, to: usize) -> Result<Self, String> {
        let slots = (from.min(to)..=from.max(to)).map(|index| self.block(&[list, &[index.into()]].concat()));
        let slots = slots.collect::<Result<Vec<_>, _>>()?;
        let mut texts: Vec<String> = slots.iter().map(|slot| self.text()[slot.clone()].to_owned()).collect();
        if from < to {
            texts.rotate_left(1)
        } else {
            texts.rotate_right(1)
        }
        self.splice(slots.into_iter().zip(texts).collect())
    }

    /// Rewrites one item of a top-level list as a file of its own, in which it is item 0, and gives its new text.
    pub fn rework(&self, item: &[Step], change: impl FnOnce(Self) -> Result<Self, String>) -> Result<Splice, String> {
        let (bytes, Some(Step::Key(list))) = (self.block(item)?, item.first()) else { return Err(GONE.into()) };
        let inline = self.get(item).is_some_and(Node::is_inline);
        let (open, close) = if inline { (format!("{} = [", quote::key(list)), "]") } else { (String::new(), "") };
        // The first line break tells that file which kind to write.
        let open = self.newline().to_owned() + &open;
        let changed = change(Self::parse(format!("{open}{}{close}", &self.text()[bytes.clone()]))?)?;
        let text = changed.text().strip_prefix(&open).and_then(|text| text.strip_suffix(close)).ok_or(GONE)?;
        Ok((bytes, text.to_owned()))
    }
}
