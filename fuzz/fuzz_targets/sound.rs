//! Sound files, whose headers Shotlist checks before a library decodes them.
#![no_main]

use shotlist::World;
use shotlist_fuzz::{Memory, seeds};
use shotlist_scene::Assets;
use std::path::Path;
use std::sync::Arc;

/// Four frames of 16-bit stereo at 8 kHz.
const WAV: &[u8] =
    b"RIFF4\0\0\0WAVEfmt \x10\0\0\0\x01\0\x02\0@\x1f\0\0\0}\0\0\x04\0\x10\0data\x10\0\0\0sixteen more byt";

libfuzzer_sys::fuzz_target!(init: seeds::sow("sound", [seeds::read("examples/visor/click.ogg"), WAV.into()]), |bytes: &[u8]| {
    let (assets, file) = (Assets::from_source(Arc::new(Memory(vec![("sound", bytes.to_vec())]))), Path::new("sound"));
    let Ok(length) = assets.sound_length(file) else { return };
    assert!(length.is_some_and(f64::is_finite));
    let (mut sound, mut frames) = (assets.sound(file).unwrap(), Vec::new());
    while frames.len() < 20_000 && sound.read(&mut frames) == Ok(true) {}
    assert!(frames.as_flattened().iter().all(|sample| sample.is_finite()));
});
