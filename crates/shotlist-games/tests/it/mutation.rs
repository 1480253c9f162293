//! Damaged files give an error with a place, or else work: no panic, no hang and no NaN.

use proptest::prelude::*;
use proptest::sample::Index;
use shotlist_games::ByteOrder;
use shotlist_games::evil::{AssetId, AssetType, Flythrough, Readable};

use crate::files::hip;
use crate::survive;

/// `original` with a few bytes overwritten, and sometimes cut short.
fn mutated(original: Vec<u8>) -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![any::<u8>(), Just(0), Just(0xFF), Just(0x7F), 0..8_u8];
    let writes = prop::collection::vec((any::<Index>(), byte, 1..=4_usize), 1..6);
    (writes, prop::option::weighted(0.1, any::<Index>())).prop_map(move |(writes, cut)| {
        let mut bytes = original.clone();
        for (at, byte, count) in writes {
            bytes.iter_mut().skip(at.index(original.len())).take(count).for_each(|old| *old = byte);
        }
        bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(original.len())));
        bytes
    })
}

fn assets() -> impl Strategy<Value = (AssetType, Vec<u8>)> {
    let starter = Flythrough::new(AssetId::new(1), AssetId::new(2)).to_bytes(ByteOrder::Big).unwrap();
    prop_oneof![
        (Just(AssetType::CAM), mutated([hip::door_cam(), vec![9; 6]].concat())),
        (Just(AssetType::CAM), mutated(hip::hall_cam())),
        (Just(AssetType::FLY), mutated(hip::fly([([1.0; 3], 5.0); 2]))),
        (Just(AssetType::MRKR), mutated(vec![0x40; 12])),
        (Just(AssetType::DYNA), mutated([starter, vec![9; 32]].concat())),
    ]
}

proptest! {
    #![proptest_config(crate::seeded(2000))]

    #[test]
    fn missions(bytes in mutated(survive::mission())) {
        survive::as_mission(&bytes);
    }

    #[test]
    fn compressed_data(bytes in mutated(survive::compressed())) {
        if let Some(expanded) = survive::as_compressed(&bytes) {
            prop_assert_eq!(expanded.len(), u32::from_be_bytes([0, bytes[2], bytes[3], bytes[4]]) as usize);
        }
    }

    #[test]
    fn mission_archives(bytes in mutated(survive::mission_archive())) {
        survive::as_mission_archive(&bytes);
    }

    #[test]
    fn assets_keep_every_bit((kind, bytes) in assets(), order in prop_oneof![Just(ByteOrder::Big), Just(ByteOrder::Little)]) {
        survive::as_asset(kind, &bytes, order);
    }

    #[test]
    fn readable_forms(bytes in mutated(Readable::read(AssetType::CAM, &hip::door_cam(), ByteOrder::Big).unwrap().to_toml(None).into_bytes())) {
        survive::as_readable(&bytes);
    }

    #[test]
    fn level_archives(bytes in mutated(survive::small_level().bytes()), size in prop_oneof![Just(50), Just(18), Just(114), 0..99_usize]) {
        survive::as_level(&bytes, size);
    }
}
