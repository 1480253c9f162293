//! Tracks in JSON and CSV: one that reads can be written both ways and read again, and compared.
#![no_main]

use shotlist_fuzz::seeds;
use shotlist_match::{Comparison, Terms, Track};

fn tracks() -> [String; 3] {
    let baseline = String::from_utf8(seeds::read("examples/flyby/baseline.csv")).unwrap();
    let short: String = baseline.split_inclusive('\n').take(12).collect();
    [Track::parse(&short).unwrap().to_json(), short, "frame;cx;cy;w;h;area\r\n0;0,5;0,5;0,1;0,1;0,01\r\n".into()]
}

libfuzzer_sys::fuzz_target!(init: seeds::sow("track", tracks()), |text: &str| {
    let Ok(track) = Track::parse(text) else { return };
    for written in [track.to_json(), track.to_csv()] {
        let again = Track::parse(&written).unwrap_or_else(|error| panic!("{error}\n{written}"));
        assert_eq!(again.rows().len(), track.rows().len());
    }
    Comparison::new(&track, &track, &Terms::default());
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    shotlist_fuzz::mutate_text(data, size, most, seed)
});
