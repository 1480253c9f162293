//! The films that `check`'s arguments stand for.

use crate::{files, load};
use anyhow::ensure;
use shotlist::{Disk, Source};
use shotlist_text::edit::ParsedFile;
use shotlist_text::{Node, read_text};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// Each comes once, in the order given, and a folder's are sorted by name.
pub fn films(arguments: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let (mut films, mut known) = (Vec::new(), HashSet::new());
    for argument in arguments {
        let own = load::film_path(argument);
        let found = if argument.is_dir() && !own.exists() { films_under(argument)? } else { vec![own] };
        ensure!(
            !found.is_empty(),
            "there is no film in {}: no film.toml, and no other .toml file with `format`",
            argument.display()
        );
        films.extend(found.into_iter().filter(|film| known.insert(Disk.identity(film))));
    }
    Ok(films)
}

fn films_under(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let (mut films, mut included) = (Vec::new(), HashSet::new());
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if files::extension(&path) != "toml" || !path.is_file() {
            continue;
        }
        // A file that cannot be read or parsed may be a film, so it is kept, and loading it says what is wrong.
        let is_film = read_text(&Disk, &path).map_or(true, |text| {
            let says_format = text.lines().any(|line| line.trim_start().starts_with("format"));
            ParsedFile::parse(text).map_or(says_format, |file| {
                let names = file.root().get("include").into_iter().flat_map(Node::items).filter_map(Node::text);
                included
                    .extend(names.map(|name| Disk.identity(&path.with_file_name("").join(name.replace('\\', "/")))));
                file.root().get("format").is_some()
            })
        });
        films.extend(is_film.then_some(path));
    }
    films.retain(|film| !included.contains(&Disk.identity(film)));
    Ok(films)
}
