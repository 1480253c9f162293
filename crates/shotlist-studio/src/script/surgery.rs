//! The smallest changes to a script. Each gives a new script, and touches no byte that it need not.

use super::{GONE, Kind, Node, Script, Step, spelling};
use std::ops::Range;

type Splice = (Range<usize>, String);

impl Script {
    /// Replaces stretches that do not overlap.
    pub fn splice(&self, mut splices: Vec<Splice>) -> Result<Self, String> {
        splices.sort_by_key(|(bytes, _)| bytes.start);
        let (mut text, mut kept) = (String::with_capacity(self.text.len()), 0);
        for (bytes, new) in splices {
            text.extend([&self.text[kept..bytes.start.max(kept)], &new]);
            kept = bytes.end.max(kept);
        }
        Self::parse(text + &self.text[kept..])
    }

    /// Writes TOML as the value at `path`, making any tables that lead to it.
    pub fn set(&self, path: &[Step], value: &str) -> Result<Self, String> {
        let value = value.replace("\r\n", "\n").replace('\n', self.newline());
        match self.get(path) {
            Some(node) if node.is_value() => self.splice(vec![(node.span.clone(), value)]),
            Some(_) => self.remove(path)?.set(path, &value),
            None => self.add(path, &value),
        }
    }

    fn add(&self, path: &[Step], value: &str) -> Result<Self, String> {
        let above: Vec<&Node> = (0..path.len()).map_while(|depth| self.get(&path[..depth])).collect();
        let home = above.iter().rposition(|node| node.kind != Kind::Dotted).ok_or(GONE)?;
        let keys = path[home..].iter().map(|step| match step {
            Step::Key(key) if above[above.len() - 1].is_table() => Ok(spelling::key(key)),
            _ => Err(GONE),
        });
        let statement = format!("{} = {value}", keys.collect::<Result<Vec<_>, _>>()?.join("."));
        // Next to its closest relatives.
        let last = above[home..].iter().rev().find_map(|node| node.statements().into_iter().max_by_key(|n| n.span.end));
        let (at, new) = match (&above[home].kind, last) {
            (Kind::Inline, Some(last)) => (last.span.end, format!(", {statement}")),
            (Kind::Inline, None) => (above[home].span.start + 1, format!(" {statement} ")),
            (_, None) if home == 0 => (0, statement + self.newline()),
            (_, last) => {
                let last = last.unwrap_or(above[home]);
                let line = &self.text[self.line_start(last.key_span.start)..];
                let indent = &line[..line.len() - line.trim_start().len()];
                (self.line_end(last.span.end), format!("{}{indent}{statement}", self.newline()))
            }
        };
        self.splice(vec![(at..at, new)])
    }

    /// Removes a key of a table or an item of a list. What is not there is left so.
    pub fn remove(&self, path: &[Step]) -> Result<Self, String> {
        let (_, above) = path.split_last().ok_or("the whole file cannot be removed")?;
        let Some(node) = self.get(path) else { return self.splice(Vec::new()) };
        if matches!(node.kind, Kind::Dotted | Kind::Sections) {
            // It lasts only as long as something is written in it.
            let (first, _) = node.steps().next().ok_or(GONE)?;
            return self.remove(&[path, &[first]].concat())?.remove(path);
        }
        let mut homes = (0..=above.len()).rev().filter_map(|depth| self.get(&above[..depth]));
        let home = homes.find(|node| node.kind != Kind::Dotted).ok_or(GONE)?;
        let bytes = match home.kind {
            _ if node.kind == Kind::Section => {
                let block = self.block(path)?;
                self.text[..block.start].trim_end().len()..block.end
            }
            Kind::Section => self.lines(node.key_span.start..node.span.end),
            Kind::List => self.with_comma(node.span.clone()),
            _ => {
                let before = &self.text[..node.key_span.start];
                let start = before.rfind([',', '{', '\n']).map_or(0, |at| at + 1);
                self.with_comma(before.len() - before[start..].trim_start().len()..node.span.end)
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
        let before = self.text[..item.start].trim_end_matches([' ', '\t']);
        match (before.strip_suffix(','), self.comma_after(item.end)) {
            (Some(before), _) => before.len()..item.end,
            (None, Some(end)) => item.start..self.text.len() - self.text[end..].trim_start_matches(' ').len(),
            (None, None) => item,
        }
    }

    /// Puts a table into a list that has items already, laid out as they are.
    pub fn insert_table(&self, list: &[Step], index: usize, fields: &[(&str, String)]) -> Result<Self, String> {
        let first = self.get(list).and_then(|list| list.children.first()).ok_or(GONE)?;
        let item = match first.kind {
            Kind::Section => {
                let lines = fields.iter().map(|(key, value)| format!("{}{key} = {value}", self.newline()));
                self.source(first).to_owned() + &lines.collect::<String>()
            }
            _ if self.source(first).starts_with("{ ") => spelling::table(fields),
            _ => spelling::table(fields).replacen("{ ", "{", 1).trim_end_matches(" }").to_owned() + "}",
        };
        self.insert_item(list, index, &item)
    }

    /// Puts an item, written as the list's others are, before the one at `index` or after the last.
    pub fn insert_item(&self, list: &[Step], index: usize, item: &str) -> Result<Self, String> {
        let (items, newline) = (&self.get(list).filter(|node| node.is_list()).ok_or(GONE)?.children, self.newline());
        let beside = index.min(items.len()).saturating_sub(1);
        let neighbour = items.get(beside).ok_or(GONE)?;
        let bytes = self.block(&[list, &[beside.into()]].concat())?;
        let comma = self.comma_after(bytes.end);
        let own_line = self.indent(bytes.start).filter(|_| self.ends_line(comma.unwrap_or(bytes.end)));
        let at = |byte: usize, text: String| (byte..byte, text);
        self.splice(match (neighbour.kind == Kind::Section, own_line, comma) {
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

    /// Moves an item of a list, with its comments. What is between items stays where it is.
    pub fn move_item(&self, list: &[Step], from: usize, to: usize) -> Result<Self, String> {
        let slots = (from.min(to)..=from.max(to)).map(|index| self.block(&[list, &[index.into()]].concat()));
        let slots = slots.collect::<Result<Vec<_>, _>>()?;
        let mut texts: Vec<String> = slots.iter().map(|slot| self.text[slot.clone()].to_owned()).collect();
        if from < to {
            texts.rotate_left(1)
        } else {
            texts.rotate_right(1)
        }
        self.splice(slots.into_iter().zip(texts).collect())
    }

    /// Rewrites one item of a top-level list as a script of its own, in which it is item 0, and gives its new text.
    pub fn rework(&self, item: &[Step], change: impl FnOnce(Self) -> Result<Self, String>) -> Result<Splice, String> {
        let (bytes, Some(Step::Key(list))) = (self.block(item)?, item.first()) else { return Err(GONE.into()) };
        let inline = self.get(item).is_some_and(Node::is_value);
        let (open, close) = if inline { (format!("{} = [", spelling::key(list)), "]") } else { (String::new(), "") };
        // The first line break tells the script which kind to write.
        let open = self.newline().to_owned() + &open;
        let text = change(Self::parse(format!("{open}{}{close}", &self.text[bytes.clone()]))?)?.text;
        let text = text.strip_prefix(&open).and_then(|text| text.strip_suffix(close)).ok_or(GONE)?;
        Ok((bytes, text.to_owned()))
    }
}

#[cfg(test)]
mod tests;
