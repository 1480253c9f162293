//! Changing, adding and removing lines, in whichever file has them.

use super::{Done, GONE, Rewrite, Writings};
use crate::address::Address;
use shotlist::Line;
use shotlist_text::script::{Change, ScriptText};
use shotlist_text::{Node, quote};

/// The keys of a line whose values are always text.
const PLAIN: [&str; 9] = ["id", "who", "to", "text", "voice", "expression", "direction", "size", "on_timeout"];

impl<'a> Rewrite<'a> {
    /// Says whether the script's file could hold the change.
    fn change_script(&mut self, table: &Node, change: Change) -> bool {
        let (file, saved) = (table.place.file(), &self.film.document().files()[table.place.file()]);
        let changed = ScriptText::parse(saved.clone()).and_then(|saved| {
            self.scripts.get(&file).unwrap_or(&saved).changed(saved.index_at(table.span().start)?, change)
        });
        changed.map(|script| self.scripts.insert(file, script)).is_some()
    }

    fn file_of(&self, table: &Node) -> String {
        self.version.file_name(self.version.path(table.place.file()))
    }

    /// The entry of the film's own `lines` that amends a line. It is added if there is none.
    fn amendment(&mut self, id: &str) -> Result<Address, String> {
        let files = || self.version.parsed_files().map(|(file, _)| Address { file, path: vec!["lines".into()] });
        for list in files() {
            let entries = self.read(&list).ok().and_then(|(_, list)| list.list()).unwrap_or_default();
            if let Some(index) = entries.iter().position(|entry| entry.get("id").and_then(Node::text) == Some(id)) {
                return Ok(list.join(index));
            }
        }
        self.append(
            &files().find(|list| self.has(list)).unwrap_or(Address::default().join("lines")),
            &[("id", quote::text(id))],
        )
    }

    fn set_in_film(&mut self, table: &Address, key: &str, language: usize, text: &str) -> Done {
        let (mut target, languages) = (table.join(key), self.film.languages());
        if key == "text" {
            let old = self.read(&target).ok().map(|(toml, old)| (old.is_table(), toml.source(old).to_owned()));
            if let Some((false, own)) = old.as_ref().filter(|_| language > 0) {
                self.set(&target, &quote::table(&[(&quote::key(&languages[0]), own.clone())]))?;
            }
            if language > 0 || old.is_some_and(|old| old.0) {
                target = target.join(&*languages[language]);
            }
        }
        if text.is_empty() { self.remove(&target) } else { self.set_typed(&target, text, PLAIN.contains(&key)) }
    }

    /// Writes a key into one of a line's tables. It says whether that table's file could hold it.
    fn set_in(&mut self, table: &Node, key: &str, language: usize, text: &str) -> Result<bool, String> {
        if let Some(target) = self.version.target(table.place) {
            return self.set_in_film(&target, key, language, text).map(|()| true);
        }
        let is_plain = key != "text" || language == 0 && table.get("text").is_some_and(|text| text.get("").is_some());
        let column = if is_plain { key.to_owned() } else { format!("text.{}", self.film.languages()[language]) };
        let is_sheet = self
            .version
            .path(table.place.file())
            .extension()
            .is_some_and(|kind| kind.eq_ignore_ascii_case("csv") || kind.eq_ignore_ascii_case("tsv"));
        Ok((is_plain || is_sheet) && self.change_script(table, Change::Set(&column, text)))
    }

    pub(super) fn set_line(&mut self, id: &str, key: &str, text: &str) -> Done {
        self.set_line_in(&Writings::new(self.version), id, key, text.trim())
    }

    pub(super) fn set_line_in(&mut self, writings: &Writings<'a>, id: &str, key: &str, text: &str) -> Done {
        let (tables, language) = (writings.tables(id), self.film.language().unwrap_or(0));
        let (&first, line) = tables.first().zip(writings.lines.iter().find(|line| line.id == id)).ok_or(GONE)?;
        if text.is_empty() && (["id", "who"].contains(&key) || key == "text" && language == 0) {
            return Err(format!("line `{id}` needs its `{key}`; to be rid of the line, delete it"));
        }
        if key == "id" {
            return self.rename_line(writings, line, text);
        }
        let own = if key == "text" {
            writings.words(id, language).map(|words| words.0)
        } else {
            tables.iter().rfind(|table| table.get(key).is_some()).copied()
        };
        // An id that comes from the speaker and the words would change, and lose its recordings and translations.
        let needs_id = first.get("id").is_none()
            && (key == "who" || key == "text" && language == 0)
            && own.is_some_and(|own| own.place == first.place);
        let kept = self.scripts.get(&first.place.file()).map(|script| script.text().to_owned());
        let is_written = (!needs_id || self.set_in(first, "id", 0, id)?)
            && self.set_in(own.unwrap_or(first), key, language, text)?;
        if !is_written {
            let file = self.file_of(own.unwrap_or(first));
            if line.who.is_empty() || text.is_empty() {
                return Err(format!("the studio cannot make this change in {file}"));
            }
            self.restore_script(first.place.file(), kept);
            let amendment = self.amendment(id)?;
            self.set_in_film(&amendment, key, language, text)?;
            self.notes.extend(own.map(|_| format!("{file} cannot take this, so the film amends the line")));
        }
        if key == "text"
            && self
                .film
                .lines()
                .iter()
                .any(|said| said.id == id && said.delivery.voice.is_some() && said.delivery.heard == language)
        {
            self.notes.push("its recording still has the old words".to_owned());
        }
        Ok(())
    }

    fn restore_script(&mut self, file: usize, text: Option<String>) {
        self.scripts.remove(&file);
        let script =
            text.and_then(|text| ScriptText::parse(shotlist::TextFile::new(self.version.path(file).to_owned(), text)));
        self.scripts.extend(script.map(|script| (file, script)));
    }

    fn rename_line(&mut self, writings: &Writings<'a>, line: &Line, id: &str) -> Done {
        let options = writings.lines.iter().filter_map(|option| {
            Some((&*option.id, option.id.strip_prefix(&line.id).filter(|rest| rest.starts_with('/'))?))
        });
        let rows = options.flat_map(|(old, rest)| {
            writings
                .tables(old)
                .iter()
                .filter(|table| self.version.target(table.place).is_none())
                .map(move |&table| (table, rest))
        });
        for (table, rest) in Vec::from_iter(writings.tables(&line.id).iter().map(|&table| (table, "")).chain(rows)) {
            if !self.set_in(table, "id", 0, &format!("{id}{rest}"))? {
                return Err(format!("the studio cannot change an id in {}", self.file_of(table)));
            }
        }
        self.aliases.push((line.id.clone(), id.to_owned()));
        if self
            .film
            .lines()
            .iter()
            .any(|said| said.id == line.id && said.delivery.voice.as_ref() == Some(&said.delivery.file))
        {
            self.notes.push(format!("its recordings are still named for `{}`", line.id));
        }
        Ok(())
    }

    pub(super) fn add_line(&mut self, after: Option<&str>, who: &str, text: &str) -> Done {
        let (writings, text) = (Writings::new(self.version), text.trim());
        let last = writings.lines.iter().rfind(|line| !line.who.is_empty()).map(|line| &*line.id);
        let fields = [("who", quote::text(who)), ("text", quote::text(text))];
        let Some(id) = after.or(last) else { return self.append(&Address::default().join("lines"), &fields).map(drop) };
        let &table = writings.tables(id).first().ok_or(GONE)?;
        if let Some((list, index)) = self.version.target(table.place).and_then(|own| Some((own.parent(), own.index()?)))
        {
            return self.change(list.file, |toml| toml.insert_table(&list.path, index + 1, &fields));
        }
        let is_plain = table.get("text").is_none_or(|text| text.get("").is_some());
        let column = if is_plain { "text".to_owned() } else { format!("text.{}", self.film.languages()[0]) };
        if self.change_script(table, Change::AddAfter(who, &column, text)) {
            Ok(())
        } else if Some(id) == last {
            self.append(&Address::default().join("lines"), &fields).map(drop)
        } else {
            Err(format!("the studio cannot add this line to {}", self.file_of(table)))
        }
    }

    pub(super) fn remove_line(&mut self, id: &str) -> Done {
        let writings = Writings::new(self.version);
        let (&first, amendments) = writings.tables(id).split_first().ok_or(GONE)?;
        for target in Vec::from_iter(amendments.iter().rev().filter_map(|table| self.version.target(table.place))) {
            self.remove(&target)?;
        }
        match self.version.target(first.place) {
            Some(target) => self.remove(&target)?,
            None if self.change_script(first, Change::Remove) => {}
            None => return Err(format!("the studio cannot remove a line from {}", self.file_of(first))),
        }
        let said = Vec::from_iter(writings.lines.iter().filter(|line| !line.who.is_empty()).map(|line| &*line.id));
        let index = said.iter().position(|&own| own == id);
        self.close_gap(&said, index);
        // What led to it leads to the line below.
        self.aliases.extend(index.and_then(|index| Some((id.to_owned(), (*said.get(index + 1)?).to_owned()))));
        Ok(())
    }
}
