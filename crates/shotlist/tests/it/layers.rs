//! Modules import one way. Each list here gives a folder's modules from the bottom up.

use std::path::{Path, PathBuf};

const CORE: &str =
    "limits data kit timing motion camera dialogue acting actors staging film build take stage inspect player";
const CHECK: &str = "words code finding report title_layouts title_stats film_context shot_context sample shot_check \
                     checks sweep";
const COMMAND: &str = "print parse files output load picture formats measure \
                       asset check compare completions cook deps direct export fit import info new play probe render sample schema sheet studio track voices";
const BEVY: &str = "preferences asset cutscene event placement scene surface sky lights sound overlay clips body cast \
                    camera playback director";

/// Folders by their paths from the repository's root, each with the order of its modules.
const ORDERS: &[(&str, &str)] = &[
    ("crates/shotlist/src", CORE),
    ("crates/shotlist-text/src", "limits quote place diagnostic file encoding source node script document edit schema"),
    ("crates/shotlist-check/src", CHECK),
    ("crates/shotlist-cli/src", COMMAND),
    ("bevy_shotlist/src", BEVY),
];

/// A method is found without an import, so adding one to a type of another layer could hide a call upwards. These are
/// the exceptions, as the layer and the type: their methods are the public API, and the core does not call them.
const FOREIGN_METHODS: [(&str, &str); 3] = [("stage", "Film"), ("inspect", "Film"), ("inspect", "Stage")];

struct SourceFile {
    path: PathBuf,
    /// The names of the modules that lead to it, starting with its layer.
    module: Vec<String>,
    /// Its text, with comments blanked and every line where it was.
    code: String,
}

impl SourceFile {
    fn new(path: PathBuf, relative: &Path, text: &str) -> Self {
        let names = relative.with_extension("");
        let module =
            names.iter().map(|name| name.to_string_lossy().into_owned()).filter(|name| name != "mod").collect();
        // A test module at the end of a file is one level deeper, and may import from anywhere.
        let text = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let code = text.lines().map(|line| line.split("//").next().unwrap()).collect::<Vec<_>>().join("\n");
        Self { path, module, code }
    }

    fn is_root(&self) -> bool {
        self.module == ["lib"] || self.module == ["main"]
    }

    fn at(&self, byte: usize) -> String {
        format!("{}:{}", self.path.display(), 1 + self.code[..byte].matches('\n').count())
    }

    /// Each name that it takes from the crate's root, with its byte.
    fn root_imports(&self) -> Vec<(usize, &str)> {
        let to_root = "super::".repeat(self.module.len());
        let paths = ["crate::", &to_root]
            .map(|prefix| self.code.match_indices(prefix).map(|(at, prefix)| at + prefix.len()).collect::<Vec<_>>());
        paths
            .concat()
            .into_iter()
            .flat_map(|at| first_names(&self.code[at..]).into_iter().map(move |name| (at, name)))
            .collect()
    }
}

fn word(text: &str) -> &str {
    text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
}

/// The first name of `a::b`, or of each path in `{a::{b, c}, d}`.
fn first_names(tree: &str) -> Vec<&str> {
    if !tree.starts_with('{') {
        return vec![word(tree)];
    }
    let (mut names, mut depth) = (Vec::new(), 0);
    for (at, c) in tree.char_indices() {
        depth += i32::from(c == '{') - i32::from(c == '}');
        match (depth, c) {
            (0, _) => break,
            (1, '{' | ',') => names.push(word(&tree[at + 1..])),
            _ => {}
        }
    }
    names.into_iter().filter(|name| !name.is_empty()).collect()
}

fn source_files(folder: &str) -> Vec<SourceFile> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder);
    let (mut open, mut files) = (vec![root.clone()], Vec::new());
    while let Some(path) = open.pop() {
        if path.is_dir() {
            open.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let relative = path.strip_prefix(&root).unwrap();
            files.push(SourceFile::new(
                Path::new(folder).join(relative),
                relative,
                &std::fs::read_to_string(&path).unwrap(),
            ));
        }
    }
    files
}

fn wrong_imports(files: &[SourceFile], order: &str) -> Vec<String> {
    let rank = |name: &str| order.split_whitespace().position(|layer| layer == name);
    let mut wrong = Vec::new();
    for file in files.iter().filter(|file| !file.is_root()) {
        let layer = &file.module[0];
        let Some(own) = rank(layer) else {
            wrong.push(format!("{}: `{layer}` has no place in the order", file.path.display()));
            continue;
        };
        for (at, name) in file.root_imports() {
            match rank(name) {
                Some(other) if other <= own => {}
                Some(_) => wrong.push(format!("{}: `{layer}` imports `{name}`, which is above it", file.at(at))),
                None => wrong.push(format!("{}: import `{name}` from its own module, not from the root", file.at(at))),
            }
        }
    }
    wrong
}

fn foreign_methods(files: &[SourceFile]) -> Vec<String> {
    let defines = |file: &SourceFile, name: &str| {
        ["struct ", "enum "]
            .iter()
            .any(|kind| file.code.match_indices(kind).any(|(at, _)| word(&file.code[at + kind.len()..]) == name))
    };
    let mut wrong = Vec::new();
    for file in files {
        for (at, _) in file.code.match_indices("\nimpl") {
            let header = file.code[at + "\nimpl".len()..].split('{').next().unwrap();
            let name = word(if header.starts_with('<') { header.split_once("> ").unwrap().1 } else { header });
            let layer = file.module[0].as_str();
            let is_own = files.iter().any(|other| other.module[0] == layer && defines(other, name));
            if !header.contains(" for ") && !is_own && !FOREIGN_METHODS.contains(&(layer, name)) {
                wrong.push(format!("{}: `{layer}` adds methods to `{name}`, of another layer", file.at(at + 1)));
            }
        }
    }
    wrong
}

#[test]
fn every_module_imports_only_from_those_below_it() {
    let wrong: Vec<String> =
        ORDERS.iter().flat_map(|(folder, order)| wrong_imports(&source_files(folder), order)).collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn no_layer_of_the_core_adds_methods_to_another() {
    let wrong = foreign_methods(&source_files("crates/shotlist/src"));
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn a_breach_is_named_with_its_line_however_it_is_spelt() {
    let file = |path: &str, text| SourceFile::new(path.into(), path.as_ref(), text);
    let files = [
        file(
            "low/a.rs",
            "// crate::high\nuse crate::{low::{b, high}, high::C};\nuse super::super::high;\nuse crate::C;\nstruct A;",
        ),
        file("high.rs", "use crate::low::a;\nimpl<'a> A<'a> {}\nimpl Clone for A {}"),
        file("new.rs", ""),
    ];
    assert_eq!(
        wrong_imports(&files, "low high"),
        [
            "low/a.rs:2: `low` imports `high`, which is above it",
            "low/a.rs:4: import `C` from its own module, not from the root",
            "low/a.rs:3: `low` imports `high`, which is above it",
            "new.rs: `new` has no place in the order",
        ]
    );
    assert_eq!(foreign_methods(&files), ["high.rs:2: `high` adds methods to `A`, of another layer"]);
}
