//! HIP archives, their assets, and the assets' readable forms.
#![no_main]

use shotlist_fuzz::files::hip;
use shotlist_fuzz::{seeds, survive};
use shotlist_games::ByteOrder;
use shotlist_games::evil::{AssetType, Readable};

fn files() -> [Vec<u8>; 5] {
    let readable = Readable::read(AssetType::CAM, &hip::door_cam(), ByteOrder::Big).unwrap().to_toml(None);
    [survive::small_level().bytes(), hip::door_cam(), hip::hall_cam(), hip::fly([([1.0; 3], 5.0); 3]), readable.into()]
}

libfuzzer_sys::fuzz_target!(init: seeds::sow("evil", files()), |bytes: &[u8]| {
    survive::as_level(bytes, bytes.len() % 131);
    survive::as_readable(bytes);
    // An archive would pass for a long flight, which is slow and teaches nothing.
    if bytes.len() <= 512 {
        for kind in [AssetType::CAM, AssetType::FLY, AssetType::MRKR, AssetType::DYNA] {
            [ByteOrder::Big, ByteOrder::Little].into_iter().for_each(|order| survive::as_asset(kind, bytes, order));
        }
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    shotlist_fuzz::mutate_text(data, size, most, seed)
});
