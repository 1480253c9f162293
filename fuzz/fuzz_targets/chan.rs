//! Nuke's `.chan`: what is imported loads.
#![no_main]

use shotlist_exchange::{Import, chan};
use shotlist_fuzz::{sample_throughout, seeds, stage};

libfuzzer_sys::fuzz_target!(init: seeds::sow("chan", ["1 0 1 5 0 10 0 40\n2 0.5 1 5 -3 12 0 41\n# a note\n4 1 1 4 -5 15 1 45\n"]), |bytes: &[u8]| {
    if let Ok(imported) = chan::import("fuzz", bytes, &Import::default()) {
        sample_throughout(&stage(&imported.film));
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    shotlist_fuzz::mutate_text(data, size, most, seed)
});
