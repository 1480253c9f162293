//! Where each line is written. A script has it first, and then later sheets and the film's own `lines` may amend it.

use crate::version::Version;
use shotlist::{Film, Line, Place};
use shotlist_text::Node;
use std::collections::HashMap;

pub struct Writings<'a> {
    film: &'a Film,
    /// Every line, each followed by its options.
    pub lines: Vec<Line>,
    tables: HashMap<String, Vec<&'a Node>>,
}

impl<'a> Writings<'a> {
    pub fn new(version: &'a Version) -> Self {
        let (film, mut tables) = (version.film(), HashMap::<String, Vec<&Node>>::new());
        let (lines, document) = (film.script(true), film.document());
        let ids: HashMap<Place, &str> = lines.iter().map(|line| (line.place, &*line.id)).collect();
        let written = document.root().get("lines").map_or(&[][..], Node::items);
        // A sheet amends the film's own new lines, but the film has the last word on a script's.
        let (new, amending): (Vec<_>, Vec<_>) = written.iter().partition(|table| ids.contains_key(&table.place));
        for table in new.into_iter().chain(document.scripts().iter().flatten()).chain(amending) {
            let Some(id) = ids.get(&table.place).copied().or_else(|| table.get("id")?.text()) else { continue };
            tables.entry(id.to_owned()).or_default().push(table);
            for option in table.get("choices").map_or(&[][..], Node::items) {
                tables
                    .entry(format!("{id}/{}", option.get("id").and_then(Node::text).unwrap_or_default()))
                    .or_default()
                    .push(option);
            }
        }
        for (id, table) in document.logic().iter().flat_map(|logic| logic.options()) {
            tables.entry(id.clone()).or_default().insert(0, table);
        }
        Self { film, lines, tables }
    }

    /// The tables that make a line or an option. Each amends those before it.
    pub fn tables(&self, id: &str) -> &[&'a Node] {
        self.tables.get(id).map_or(&[], Vec::as_slice)
    }

    /// The table that gives a line its words in a language, or else has an empty place for them, and those words.
    pub fn words(&self, id: &str, language: usize) -> Option<(&'a Node, &'a Node)> {
        let name = self.film.languages().get(language)?;
        let found = self.tables(id).iter().filter_map(|&table| {
            let text = table.get("text")?;
            let is_wanted = |key: &str| key.eq_ignore_ascii_case(name) || key.is_empty() && language == 0;
            let listed = text.entries().iter().find(|entry| is_wanted(&entry.key)).map(|entry| &entry.node);
            Some((table, listed.or(text.text().filter(|_| language == 0).map(|_| text))?))
        });
        found.max_by_key(|(_, words)| words.text() != Some(""))
    }
}
