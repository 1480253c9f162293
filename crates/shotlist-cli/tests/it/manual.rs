//! The manual is true: its films load, its links lead somewhere, and its reference is current.

use std::path::{Path, PathBuf};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn pages() -> Vec<(PathBuf, String)> {
    let docs = std::fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs
        .chain([root().join("README.md")])
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap().replace('\r', ""))).collect()
}

/// A page, with its other files taken to be all but empty.
struct Snippet<'a>(&'a Path, &'a str);

impl shotlist::Source for Snippet<'_> {
    fn read(&self, path: &Path) -> std::io::Result<Vec<u8>> {
        Ok(if path == self.0 {
            self.1
        } else if path.ends_with("salute.toml") {
"format = 1\nparams.name = ''\ncharacters.captain.model = 'a.glb'\nactors.guard = {}\nshots = [{ name = 'a', length = 1 }]"
} else if path.extension() == Some("toml".as_ref()) {
            ""
        } else if path.extension() == Some("fountain".as_ref()) {
            "RADIO (V.O.)\nRain later."
        } else {
            "WEBVTT"
        }
        .into())
    }
}

#[test]
fn every_toml_block_is_a_film() {
    let mut count = 0;
    for (path, text) in pages() {
        for block in text.split("```toml\n").skip(1).map(|rest| rest.split_once("```").unwrap().0) {
            shotlist::Film::compile(&shotlist::Document::load(&path, &Snippet(&path, block)).unwrap()).unwrap();
            count += 1;
        }
    }
    assert!(count >= 20, "only {count} blocks were found");
}

#[test]
fn every_link_leads_to_a_file_and_its_heading() {
    let is_kept = |letter: &char| letter.is_alphanumeric() || "-_ ".contains(*letter);
    let anchor =
        |heading: &str| heading.trim().to_lowercase().chars().filter(is_kept).collect::<String>().replace(' ', "-");
    for (path, text) in pages() {
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains(':')) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", path.display());
            let is_there = |page: String| {
                page.lines().any(|line| line.starts_with('#') && anchor(line.trim_start_matches('#')) == heading)
            };
            assert!(
                heading.is_empty() || is_there(std::fs::read_to_string(target).unwrap()),
                "{}: {link}",
                path.display()
            );
        }
    }
}

#[test]
fn the_reference_is_current() {
    let (_, page) = pages().into_iter().find(|(path, _)| path.ends_with("reference.md")).unwrap();
    assert!(page == shotlist::reference(), "run `shotlist schema --markdown > docs/reference.md`");
}
