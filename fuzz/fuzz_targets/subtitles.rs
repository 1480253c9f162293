//! SRT and WebVTT.
#![no_main]

use shotlist::{Document, Film};
use shotlist_fuzz::{Memory, seeds};

const FILM: &str = "format = 1\nsubtitles.en.file = 'en.srt'\nshots = [{ name = 'one', length = 9 }]";

const WEB: &str =
    "WEBVTT\n\nNOTE a note\n\nfirst\n00:01.000 --> 00:02.500 align:start\n<v Ann><i>Caf&#233;</i> &amp; {\\an8}tea\n";

libfuzzer_sys::fuzz_target!(init: seeds::sow("subtitles", [seeds::read("examples/dialogue/fr.srt"), WEB.into()]), |bytes: &[u8]| {
    let files = Memory(vec![("film.toml", FILM.into()), ("en.srt", bytes.to_vec())]);
    match Document::load("film.toml", &files).and_then(|document| Film::compile(&document)) {
        Ok(film) => assert!(film.subtitles().iter().all(|line| line.start < line.end && !line.text.is_empty())),
        Err(errors) => assert!(errors.to_string().contains("en.srt"), "{errors}"),
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    shotlist_fuzz::mutate_text(data, size, most, seed)
});
