//! Files as people save them, and files past the limits.

use shotlist_text::{Disk, Document, Source, limits, path_hint};
use std::path::Path;

fn first_error(text: &str) -> String {
    Document::parse("film.toml", text).unwrap_err().list()[0].message.clone()
}

#[test]
fn a_diagnostic_gives_the_bytes_at_fault() {
    let text = "title = 'é'\nformat = 22\n";
    let range = Document::parse("film.toml", text).unwrap_err().list()[0].range.clone().unwrap();
    assert_eq!(&text[range], "22");
}

#[test]
fn a_text_of_several_lines_is_the_same_with_either_line_end() {
    let film = "format = 1\na = \"\"\"\nOne\ntwo\\r\\n\"\"\"\nb = '''\nOne\ntwo'''\n";
    let document = Document::parse("film.toml", &film.replace('\n', "\r\n")).unwrap();
    assert_eq!(["a", "b"].map(|key| document.root().get(key).unwrap().text().unwrap()), ["One\ntwo\r\n", "One\ntwo"]);
}

#[test]
fn a_file_in_another_letter_case_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    std::fs::create_dir(at("Models")).unwrap();
    std::fs::write(at("Models/Böat.GLB"), "").unwrap();
    std::fs::write(at("film.toml"), "format = 1\nactors.a.model = 'models/bÖat.glb'\nactors.b.model = 'none.glb'")
        .unwrap();
    let document = Document::load(at("film.toml"), &Disk).unwrap();
    // A file system that ignores letter case finds both.
    if !at("FILM.toml").exists() {
        let cause = format!(
            "there is no such file, but {} differs from it only in letter case",
            at("Models/Böat.GLB").display()
        );
        assert_eq!(document.why_missing(&at("models/bÖat.glb")), Some(cause.as_str()));
        assert!(Document::load(at("FILM.toml"), &Disk).unwrap_err().to_string().contains("only in letter case"));
    }
    assert_eq!(document.why_missing(&at("none.glb")), Some("there is no such file"));
}

#[test]
fn a_backslash_that_became_an_escape_is_named() {
    let errors = Document::parse("film.toml", r#"include = ["acts\begin.toml"]"#).unwrap_err();
    assert!(errors.list().iter().any(|error| error.hint.contains(r"`\b` is a backspace")), "{errors}");
    assert!(path_hint(Path::new("art\textures")).contains(r"`\t` is a tab"));
}

#[test]
fn too_many_tables_are_refused_however_they_are_written() {
    let lines = |line: fn(usize) -> String| (0..limits::FILE_TABLES / 20 + 1).map(line).collect::<String>();
    for text in [
        lines(|n| format!("k{n}{} = 1\n", ".a".repeat(20))),
        lines(|n| format!("[k{n}{}]\n", ".a".repeat(19))),
        format!("a = [{}]", "{a={}},".repeat(limits::FILE_TABLES / 2 + 1)),
    ] {
        assert_eq!(first_error(&text), "it has more than the limit of 1000000 tables");
    }
}

#[test]
fn lists_count_even_with_no_values_in_them() {
    let text = format!("a = [{}]", "[[[[]]]],".repeat(limits::FILE_LISTS / 4));
    assert_eq!(first_error(&text), "it has more than the limit of 2000000 lists");
}

#[test]
fn includes_count_towards_the_limit_on_a_whole_film() {
    struct LargeIncludes(&'static str);
    impl Source for LargeIncludes {
        fn read(&self, path: &Path) -> std::io::Result<Vec<u8>> {
            let is_film = path == Path::new("film.toml");
            Ok(if is_film { format!("format = 1\ninclude = {}", self.0).into() } else { vec![b'#'; 30 << 20] })
        }
    }
    assert!(Document::load("film.toml", &LargeIncludes("['a', 'b']")).is_ok());
    let errors = Document::load("film.toml", &LargeIncludes("['a', 'b', 'c']")).unwrap_err();
    assert_eq!(errors.list()[0].message, "cannot read c: a film is limited to 1000 files and 64 MiB");
}
