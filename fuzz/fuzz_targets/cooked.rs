//! Cooked films. The input is both a whole file and the contents of one, which get past the checksum.
#![no_main]

use shotlist::Film;
use shotlist_cooked::{Cooked, Kind, cook, seal, unseal};
use shotlist_fuzz::{Memory, sample_throughout, seeds};
use shotlist_scene::Assets;
use std::sync::Arc;

const FILM: &str = "format = 1
    actors.crane = { model = 'crane.gltf', clips = '0' }
    actors.load = { shape.sphere = 0.1, parent = { actor = 'crane', bone = 'tip' } }
    sounds.beep = { file = 'beep.wav', at = 0.1 }
    camera = { position = [0, 1, 5], aim.look_at = 'load', keep_in_view = 'load' }
    shots = [{ name = 'a', length = 0.3 }]";

fn contents() -> Vec<u8> {
    let library = |name| (name, seeds::read(format!("crates/shotlist-cli/tests/released/film-1/library/{name}")));
    let files = Arc::new(Memory(vec![("film.toml", FILM.into()), library("crane.gltf"), library("beep.wav")]));
    let cooking = cook("film.toml".as_ref(), &*files, &Assets::from_source(files.clone()), None).unwrap();
    unseal(Kind::Film, &cooking.film).unwrap()
}

libfuzzer_sys::fuzz_target!(init: seeds::sow("cooked", [contents(), seal(Kind::Film, &contents())]), |bytes: &[u8]| {
    for file in [bytes.to_vec(), seal(Kind::Film, bytes)] {
        let Ok(cooked) = Cooked::load("a.shotlist", &Memory(vec![("a.shotlist", file)])) else { continue };
        let Ok(stage) = Film::compile(cooked.document()).and_then(|film| film.prepare(&cooked)) else { continue };
        if stage.film().length().seconds() < 10.0 {
            Assets::new().measured_by(cooked).keep_in_view(&stage).iter().for_each(sample_throughout);
        }
    }
});
