//! Sheets and screenplays, through to their lines' times and subtitles.
#![no_main]

use shotlist::{Document, Film};
use shotlist_fuzz::{Memory, seeds};

const SHEET: &str = "id,who,to,text.en,gap\na,hale,wren,\"Well, hello.\",-0.2\n";

libfuzzer_sys::fuzz_target!(init: seeds::sow("script", [seeds::read("examples/parcel/parcel.fountain"), SHEET.into()]), |bytes: &[u8]| {
    for name in ["a.csv", "a.fountain"] {
        let film = format!("format = 1\nscript = '{name}'\nactors = {{ hale = {{}}, odile = {{}}, wren = {{}} }}");
        let files = Memory(vec![("film.toml", film.into()), (name, bytes.to_vec())]);
        if let Ok(stage) = Document::load("film.toml", &files).and_then(|document| Film::compile(&document)?.prepare(&())) {
            assert!(stage.film().lines().is_sorted_by_key(|line| line.start));
        }
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    shotlist_fuzz::mutate_text(data, size, most, seed)
});
