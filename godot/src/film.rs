//! A cooked film as a resource.

use godot::prelude::*;
use shotlist::{Errors, Film, Source};
use shotlist_cooked::Cooked;
use std::cell::RefCell;
use std::io;
use std::path::Path;

/// A Shotlist film, cooked from a `.toml` file when that is imported. Give it to a [ShotlistPlayer].
#[derive(GodotClass)]
#[class(base = Resource, init, tool)]
pub struct ShotlistFilm {
    /// The cooked film. It is empty for a file that is only a part of other films.
    #[var(usage_flags = [STORAGE])]
    pub cooked: PackedByteArray,
    /// The file that it was cooked from.
    #[var(usage_flags = [STORAGE])]
    pub source: GString,
    /// Its models, sounds and fonts, by their paths. Holding them is what takes them into an exported game.
    #[var(usage_flags = [STORAGE])]
    pub assets: VarDictionary,
    /// The bytes that were last read, and what they gave.
    read: RefCell<Option<(PackedByteArray, Opened)>>,
}

/// A film that is ready to prepare.
#[derive(Clone)]
pub struct Opened {
    pub cooked: Cooked,
    pub film: Film,
    assets: VarDictionary,
}

/// The one name that Godot has for a path.
pub fn resource_path(file: &Path) -> GString {
    GString::from(&*file.to_string_lossy()).simplify_path()
}

impl Opened {
    pub fn asset<T: Inherits<Resource>>(&self, file: &Path) -> Option<Gd<T>> {
        self.assets.get(&resource_path(file))?.try_to().ok()
    }
}

pub fn read_cooked(source: &str, bytes: &[u8]) -> Result<Cooked, Errors> {
    struct Bytes<'a>(&'a [u8]);
    impl Source for Bytes<'_> {
        fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
            Ok(self.0.to_vec())
        }
    }
    Cooked::load(source, &Bytes(bytes))
}

impl ShotlistFilm {
    pub fn open(&self) -> Result<Opened, String> {
        if let Some((_, opened)) =
            self.read.borrow().as_ref().filter(|read| read.0.as_slice() == self.cooked.as_slice())
        {
            return Ok(Opened { assets: self.assets.clone(), ..opened.clone() });
        }
        if self.cooked.is_empty() {
            return Err(format!("{} has no shots or lines of its own", self.source));
        }
        let cooked =
            read_cooked(&self.source.to_string(), self.cooked.as_slice()).map_err(|errors| errors.to_string())?;
        let film = Film::compile(cooked.document()).map_err(|errors| errors.to_string())?;
        let opened = Opened { cooked, film, assets: self.assets.clone() };
        self.read.replace(Some((self.cooked.clone(), opened.clone())));
        Ok(opened)
    }

    fn names(&self, list: impl Fn(&Film) -> Vec<&str>) -> PackedStringArray {
        self.open().iter().flat_map(|opened| list(&opened.film)).map(GString::from).collect()
    }
}

#[godot_api]
impl ShotlistFilm {
    /// Its `title`, which may be empty.
    #[func]
    fn get_title(&self) -> GString {
        self.open().map(|opened| opened.film.title().into()).unwrap_or_default()
    }

    /// The languages of its lines and subtitles, its own first.
    #[func]
    fn get_languages(&self) -> PackedStringArray {
        self.names(|film| film.languages().iter().map(String::as_str).collect())
    }

    /// The names of its actors.
    #[func]
    fn get_actors(&self) -> PackedStringArray {
        self.names(|film| film.actors().iter().map(|actor| actor.name.as_str()).collect())
    }
}
