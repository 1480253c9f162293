//! Good files for each fuzzer to start from.

use std::path::{Path, PathBuf};

fn home() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Adds files to a fuzzer's corpus, before libFuzzer reads it.
pub fn sow<T: AsRef<[u8]>>(fuzzer: &str, seeds: impl IntoIterator<Item = T>) {
    let corpus = home().join("corpus").join(fuzzer);
    std::fs::create_dir_all(&corpus).unwrap();
    for (index, seed) in seeds.into_iter().enumerate() {
        std::fs::write(corpus.join(format!("seed-{index}")), seed).unwrap();
    }
}

/// One of the project's files.
pub fn read(path: impl AsRef<Path>) -> Vec<u8> {
    std::fs::read(home().join("..").join(path)).unwrap()
}

fn texts(folder: &str, extension: &str) -> Vec<String> {
    let entries = std::fs::read_dir(home().join("..").join(folder)).unwrap();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|own| own == extension));
    paths.sort();
    paths.into_iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

/// The manual's films and the checks' faulty ones, which between them use nearly every key.
pub fn films() -> Vec<String> {
    let mut films = Vec::new();
    for page in texts("docs", "md") {
        films.extend(page.split("```toml\n").skip(1).filter_map(|rest| Some(rest.split_once("```")?.0.to_owned())));
    }
    for twin in texts("crates/shotlist-check/tests/twins", "toml") {
        let faulty: String = twin.split(['«', '»']).filter_map(|piece| piece.split('¦').next()).collect();
        films.push(format!("# 00:00:01:02 + 3f\nformat = 1\n{faulty}"));
    }
    films.extend(["examples/hello", "examples/convoy"].into_iter().flat_map(|folder| texts(folder, "toml")));
    films
}
