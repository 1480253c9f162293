//! Follows includes and merges the files into one tree.

use super::{Contents, Document, FORMAT};
use crate::diagnostic::{Diagnostic, Errors, Severity};
use crate::file::TextFile;
use crate::limits;
use crate::node::{Data, Entry, Node};
use crate::place::Place;
use crate::script::{self, Logic, Script};
use crate::source::{Source, path_hint, read_text, resolve, why_missing};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(super) fn load(path: &Path, source: &dyn Source) -> Result<Document, Errors> {
    let text = read_text(source, path).map_err(|cause| {
        Diagnostic::about(path, format!("cannot read the film: {cause}"), "name a film's .toml file")
    })?;
    let mut loader = Loader {
        source,
        files: vec![TextFile::new(path.to_owned(), text)],
        open: Vec::new(),
        seen: HashSet::new(),
        root: Vec::new(),
        defined: HashMap::new(),
        assets: BTreeMap::new(),
        errors: Vec::new(),
    };
    let film = loader.film(0);
    Errors::check(loader.errors)?;
    Ok(film.document(&loader.files.into(), &Arc::new(loader.assets)))
}

/// One film, while the files that all the films share are still being gathered.
struct Loaded {
    main: usize,
    root: Node,
    scripts: Vec<Vec<Node>>,
    logic: Option<Arc<dyn Logic>>,
    inner: Vec<(Place, Loaded)>,
}

impl Loaded {
    fn document(self, files: &Arc<[TextFile]>, assets: &Arc<BTreeMap<PathBuf, Option<String>>>) -> Document {
        let Self { main, root, scripts, logic, inner } = self;
        let inner = inner.into_iter().map(|(place, film)| (place, film.document(files, assets))).collect();
        Document(Arc::new(Contents { files: files.clone(), main, inner, root, scripts, logic, assets: assets.clone() }))
    }
}

struct Loader<'a> {
    source: &'a dyn Source,
    files: Vec<TextFile>,
    /// The chain of includes that leads here: each file's identity and index.
    open: Vec<(PathBuf, usize)>,
    seen: HashSet<PathBuf>,
    root: Vec<Entry>,
    /// Where each `(table, name)` was first defined.
    defined: HashMap<(String, String), Place>,
    assets: BTreeMap<PathBuf, Option<String>>,
    errors: Vec<Diagnostic>,
}

impl Loader<'_> {
    fn error(&mut self, place: Place, message: String, hint: impl Into<String>) {
        if self.errors.len() < limits::ERRORS {
            self.errors.push(self.files[place.file()].diagnose(Severity::Error, place, message, hint.into()));
        }
    }

    /// Loads the film whose main file has this index, with nothing of any film that it is a shot of.
    fn film(&mut self, main: usize) -> Loaded {
        (self.seen, self.defined) = Default::default();
        self.merge_file(main, true);
        let root = Node::table(Place::default(), std::mem::take(&mut self.root));
        let is_yarn = |node: &&Node| {
            node.get("file").unwrap_or(node).text().is_some_and(|file| script::extension(file.as_ref()) == "yarn")
        };
        let (yarn, others): (Vec<&Node>, Vec<&Node>) =
            root.get("script").into_iter().flat_map(Node::items).partition(is_yarn);
        let mut scripts = others.into_iter().filter_map(|node| self.script(node)).collect();
        let logic = self.yarn(&yarn, &mut scripts);

        self.open.push((self.source.identity(self.files[main].path()), main));
        let named = root.get("shots").into_iter().flat_map(Node::items).filter_map(|shot| shot.get("film"));
        let inner = named
            .filter_map(|name| {
                let path = resolve(self.files[name.place.file()].path(), name.text()?);
                let index = self.may_enter(&path, name.place).then(|| self.read(path, name.place))??;
                Some((name.place, self.film(index)))
            })
            .collect();
        self.open.pop();
        Loaded { main, root, scripts, logic, inner }
    }

    /// Refuses a file that leads back to itself, or lies too deep.
    fn may_enter(&mut self, path: &Path, named_at: Place) -> bool {
        let identity = self.source.identity(path);
        if let Some(first) = self.open.iter().position(|(open, _)| *open == identity) {
            let chain = self.open[first..].iter().map(|&(_, index)| self.files[index].path()).chain([path]);
            let chain = chain.map(|path| path.display().to_string()).collect::<Vec<_>>().join(" → ");
            self.error(named_at, format!("include cycle: {chain}"), "remove one of these includes");
        } else if self.open.len() > limits::NESTING {
            let message = format!("includes nest deeper than the limit of {}", limits::NESTING);
            self.error(named_at, message, "include the files side by side");
        } else {
            return true;
        }
        false
    }

    fn merge_file(&mut self, index: usize, is_main: bool) {
        let identity = self.source.identity(self.files[index].path());
        self.seen.insert(identity.clone());
        let node = match Node::parse(&self.files[index], index) {
            Ok(node) => node,
            Err(errors) => return self.errors.extend(errors),
        };
        self.check_format(&node, is_main);
        self.open.push((identity, index));
        for include in node.get("include").map_or(&[][..], Node::items) {
            self.include(include);
        }
        self.open.pop();
        for file in node.section("subtitles").iter().filter_map(|language| language.node.get("file")) {
            if let Some(written) = file.text() {
                self.read(resolve(self.files[index].path(), written), file.place);
            }
        }
        self.note_assets(&node);
        if let Data::Table(entries) = node.data {
            entries.into_iter().filter(|entry| entry.key != "include").for_each(|entry| self.merge(entry));
        }
    }

    fn check_format(&mut self, file: &Node, required: bool) {
        match file.get("format") {
            Some(Node { data: Data::Number(version), .. }) if *version == f64::from(FORMAT) => {}
            Some(other) => {
                let message = format!("this Shotlist reads format {FORMAT}, but found {}", other.describe());
                self.error(
                    other.place,
                    message,
                    format!("write `format = {FORMAT}`; a newer film needs a newer Shotlist"),
                );
            }
            None if required => {
                let hint = format!("add `format = {FORMAT}` as the first line");
                self.error(file.place, "the film does not give its `format`".into(), hint);
            }
            None => {}
        }
    }

    fn include(&mut self, node: &Node) {
        let Some(written) = node.text() else {
            let message = format!("expected a file to include, found {}", node.describe());
            return self.error(node.place, message, "write `include = [\"hands.toml\"]`");
        };
        let path = resolve(self.files[node.place.file()].path(), written);
        if self.may_enter(&path, node.place)
            && !self.seen.contains(&self.source.identity(&path))
            && let Some(index) = self.read(path, node.place)
        {
            self.merge_file(index, false);
        }
    }

    fn read(&mut self, path: PathBuf, named_at: Place) -> Option<usize> {
        let room = limits::FILM_BYTES.saturating_sub(self.files.iter().map(|file| file.text().len()).sum());
        let too_much = || format!("a film is limited to {} files and {} MiB", limits::FILES, limits::FILM_BYTES >> 20);
        let text = if self.files.len() < limits::FILES { script::read(self.source, &path) } else { Err(too_much()) };
        let text = text.and_then(|text| if text.len() <= room { Ok(text) } else { Err(too_much()) });
        match text {
            Ok(text) => self.files.push(TextFile::new(path, text)),
            Err(cause) => {
                let message = format!("cannot read {}: {cause}", path.display());
                self.error(named_at, message, path_hint(&path));
                return None;
            }
        }
        Some(self.files.len() - 1)
    }

    /// The lines of a script, or of the scene that is chosen from it. Compiling reports a value of the wrong kind.
    fn script(&mut self, node: &Node) -> Option<Vec<Node>> {
        let file = node.get("file").unwrap_or(node);
        let index = self.read(resolve(self.files[file.place.file()].path(), file.text()?), file.place)?;
        let lines =
            Script::parse(&self.files[index], index).and_then(|script| script.lines(node.get("scene"), file.place));
        lines.map_err(|(place, message, hint)| self.error(place, message, hint)).ok()
    }

    /// Compiles all the Yarn files together, and puts their lines before the other scripts', which amend them.
    fn yarn(&mut self, named: &[&Node], scripts: &mut Vec<Vec<Node>>) -> Option<Arc<dyn Logic>> {
        let (place, scene) = (named.first()?.place, named.iter().find_map(|node| node.get("scene")));
        let read = |node: &&Node| {
            let file = node.get("file").unwrap_or(node);
            self.read(resolve(self.files[file.place.file()].path(), file.text()?), file.place)
        };
        let indices: Vec<usize> = named.iter().map(read).collect::<Option<_>>()?;
        let files: Vec<_> = indices.into_iter().map(|index| (index, &self.files[index])).collect();
        let (logic, lines) = script::load_yarn(&files, scene, place, scripts)
            .map_err(|(place, message, hint)| self.error(place, message, hint))
            .ok()?;
        scripts.insert(0, lines);
        Some(logic)
    }

    fn note_assets(&mut self, node: &Node) {
        for Entry { key, node, .. } in node.entries() {
            match key.as_str() {
                "model" | "font" | "file" if node.text().is_some() => self.note_asset(node),
                "library" if node.items().iter().all(|item| !item.is_table()) => {
                    node.items().iter().for_each(|item| self.note_asset(item))
                }
                // A subtitle file is read with the film, and is no asset.
                "subtitles" if node.get("file").is_none() => {
                    node.entries()
                        .iter()
                        .filter_map(|language| language.node.get("font"))
                        .for_each(|font| self.note_asset(font));
                }
                _ => node.items().iter().for_each(|item| self.note_assets(item)),
            }
        }
    }

    fn note_asset(&mut self, name: &Node) {
        if let Some(written) = name.text() {
            let path = resolve(self.files[name.place.file()].path(), written);
            self.assets.entry(path).or_insert_with_key(|path| why_missing(self.source, path));
        }
    }

    /// Lists are joined, tables gain each other's names, and a plain value may only be repeated.
    fn merge(&mut self, entry: Entry) {
        for inner in entry.node.entries() {
            if let Some(first) = self.defined.insert((entry.key.clone(), inner.key.clone()), inner.place) {
                self.defined_twice(&format!("{}.{}", entry.key, inner.key), inner.place, first);
            }
        }
        let Some(earlier) = self.root.iter_mut().take(256).find(|earlier| earlier.key == entry.key) else {
            return self.root.push(entry);
        };
        match (&mut earlier.node.data, entry.node.data) {
            (Data::Table(all), Data::Table(more)) => all.extend(more),
            (Data::List(all), Data::List(more)) => all.extend(more),
            (Data::Number(first), Data::Number(second)) if *first == second => {}
            (Data::Text(first), Data::Text(second)) if *first == second => {}
            _ if entry.key == "format" => {}
            _ => {
                let first = earlier.place;
                self.defined_twice(&entry.key, entry.place, first);
            }
        }
    }

    fn defined_twice(&mut self, name: &str, second: Place, first: Place) {
        let first = self.files[first.file()].locate(first);
        let hint = format!("it is also at {}:{}; keep one of them", first.file.display(), first.line);
        self.error(second, format!("`{name}` is defined twice"), hint);
    }
}
