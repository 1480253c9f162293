//! A film as it is written.

mod load;

use crate::diagnostic::{Diagnostic, Errors, Severity};
use crate::file::TextFile;
use crate::node::Node;
use crate::place::{Location, Place};
use crate::script::Logic;
use crate::source::Source;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The version of the film format that this release reads and writes.
pub const FORMAT: u32 = 1;

/// A film's text, parsed, with its includes merged in. Clones share the text.
#[derive(Clone, Debug)]
pub struct Document(Arc<Contents>);

#[derive(Clone, Debug)]
struct Contents {
    /// The outermost film's main file comes first. A film shares these with those that it uses as shots.
    files: Arc<[TextFile]>,
    /// The index of its own main file.
    main: usize,
    /// The films that its shots play, by the places that name them.
    inner: BTreeMap<Place, Document>,
    root: Node,
    /// The lines of each file in `script`.
    scripts: Vec<Vec<Node>>,
    /// What decides the order of the first script's lines, if they are in Yarn.
    logic: Option<Arc<dyn Logic>>,
    /// Every model, font and sound named, with the cause if it is not there.
    assets: Arc<BTreeMap<PathBuf, Option<String>>>,
}

impl Document {
    /// Reads a film with its includes, scripts and subtitle files.
    pub fn load(path: impl AsRef<Path>, source: &dyn Source) -> Result<Self, Errors> {
        load::load(path.as_ref(), source)
    }

    /// Reads a film that is all in one text. `name` stands for its file in messages and paths.
    pub fn parse(name: impl AsRef<Path>, text: &str) -> Result<Self, Errors> {
        struct Alone<'a>(&'a Path, &'a str);
        impl Source for Alone<'_> {
            fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
                let other = || io::Error::other("a film parsed from text has no other files; use `Document::load`");
                (path == self.0).then(|| self.1.as_bytes().to_vec()).ok_or_else(other)
            }
        }
        Self::load(name.as_ref(), &Alone(name.as_ref(), text))
    }

    /// Its text files, the main one first.
    pub fn files(&self) -> &[TextFile] {
        &self.0.files
    }

    /// The models, fonts and sounds that it names.
    pub fn assets(&self) -> impl Iterator<Item = &Path> {
        self.0.assets.keys().map(PathBuf::as_path)
    }

    /// The file and line of a place in this document.
    pub fn locate(&self, place: Place) -> Location {
        self.file_of(place).locate(place)
    }

    /// A message of the caller's own, with an excerpt from this document.
    pub fn diagnose(
        &self,
        severity: Severity,
        place: Place,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> Diagnostic {
        self.file_of(place).diagnose(severity, place, message.into(), hint.into())
    }

    /// This document with one more file, which is parsed and returned but not merged.
    #[doc(hidden)]
    pub fn with_extra_file(&self, name: &str, text: String) -> Result<(Self, Node), Errors> {
        let file = TextFile::new(name.into(), text);
        let node = Node::parse(&file, self.files().len()).map_err(|mut errors| errors.swap_remove(0))?;
        let files = self.files().iter().cloned().chain([file]).collect();
        Ok((Self(Arc::new(Contents { files, ..Contents::clone(&self.0) })), node))
    }

    /// The top-level table, with every included file merged into it.
    #[doc(hidden)]
    pub fn root(&self) -> &Node {
        &self.0.root
    }

    /// The lines of each file in `script`, as the tables that a film would write.
    #[doc(hidden)]
    pub fn scripts(&self) -> &[Vec<Node>] {
        &self.0.scripts
    }

    /// What decides the order of the first script's lines, if they are in Yarn.
    #[doc(hidden)]
    pub fn logic(&self) -> Option<&Arc<dyn Logic>> {
        self.0.logic.as_ref()
    }

    /// The film that a shot's `film` names, given the place of that name.
    #[doc(hidden)]
    pub fn inner(&self, place: Place) -> Option<&Self> {
        self.0.inner.get(&place)
    }

    /// The file that a path means, given the place where it is written.
    #[doc(hidden)]
    pub fn resolve(&self, place: Place, written: &str) -> PathBuf {
        crate::source::resolve(self.file_of(place).path(), written)
    }

    /// If the source said that a model, font or sound is not there, the cause.
    #[doc(hidden)]
    pub fn why_missing(&self, asset: &Path) -> Option<&str> {
        self.0.assets.get(asset)?.as_deref()
    }

    fn file_of(&self, place: Place) -> &TextFile {
        self.files().get(place.file()).filter(|_| place != Place::default()).unwrap_or(&self.files()[self.0.main])
    }
}
