use shotlist_games::ByteOrder;
use shotlist_games::evil::{Archive, AssetId, AssetType, Game, Readable};

use crate::codes;
use crate::files::hip::{Hip, asset, door_cam, find, fly, swapped};
use crate::files::put;

const PLATFORMS: [Option<&str>; 3] = [Some("GC"), Some("XB"), None];

fn open(hip: &Hip) -> Archive {
    Archive::read(hip.bytes()).unwrap()
}

/// Where the directory block of the asset `name` has its id.
fn entry(bytes: &[u8], name: &str) -> usize {
    find(bytes, &AssetId::of(name).number().to_be_bytes())
}

fn add_to_word(bytes: &mut [u8], offset: usize, change: u32) {
    let word = u32::from_be_bytes(bytes[offset..offset + 4].try_into().unwrap());
    put(bytes, offset, &(word + change).to_be_bytes());
}

/// A GameCube level with everything that editors are known to leave behind.
fn untidy() -> Vec<u8> {
    let mut bytes = Hip::level(Some("GC")).bytes();
    let [totals, fill, name] = [&b"PCNT"[..], b"DPAK", b"DOOR_CAM"].map(|tag| find(&bytes, tag));
    put(&mut bytes, totals + 16, &[0; 12]);
    add_to_word(&mut bytes, fill + 8, 4);
    add_to_word(&mut bytes, name + 12, 1);
    let [last, sound] = ["RAIL_B", "DOOR_SFX"].map(|name| entry(&bytes, name));
    add_to_word(&mut bytes, last + 16, 4);
    add_to_word(&mut bytes, sound + 8, 4);
    bytes
}

#[test]
fn assets_are_found_by_name_and_id_on_every_platform() {
    for platform in PLATFORMS {
        let archive = open(&Hip::level(platform));
        assert_eq!(archive.byte_order(), Some(if platform == Some("GC") { ByteOrder::Big } else { ByteOrder::Little }));
        assert_eq!(archive.game(), if platform.is_some() { Game::Bfbb } else { Game::Scooby });
        assert_eq!((archive.assets().len(), archive.warnings()), (7, vec![]));
        for text in ["DOOR_CAM", "door_cam", "0xC42942C2", "0xc42942c2"] {
            assert_eq!(archive.decode(archive.find(text).unwrap().id()), Ok(Readable::Cam(super::door())));
        }
        assert!(archive.find("DOR_CAM").unwrap_err().to_string().contains("did you mean \"DOOR_CAM\""));
    }
}

#[test]
fn names_cut_to_31_letters_are_told_apart_by_id() {
    let long = ["A", "B"].map(|end| format!("{}{end}", "X".repeat(31)));
    let archive = open(&Hip {
        platform: Some("GC"),
        layers: vec![long.iter().map(|name| asset(name, "TEXT", vec![0])).collect()],
    });
    assert_eq!(archive.find(&long[1]).unwrap().id(), AssetId::of(&long[1]));
    assert!(archive.find(&"X".repeat(31)).unwrap_err().to_string().contains("several"));
}

#[test]
fn an_untidy_archive_is_read_with_warnings() {
    let archive = Archive::read(untidy()).unwrap();
    let mut found = codes(&archive.warnings());
    found.sort_unstable();
    assert_eq!(found, ["fill-length", "last-pad", "layer-alignment", "stale-checksum", "zero-totals"]);
    assert_eq!(archive.find("DOOR_CAM").unwrap().bytes(), door_cam());

    let mut empty = Hip { platform: Some("GC"), layers: vec![] }.bytes();
    let (stream, data) = (find(&empty, b"STRM"), find(&empty, b"DPAK"));
    empty.truncate(data + 8);
    put(&mut empty, data + 4, &[0; 4]);
    put(&mut empty, stream + 4, &20_u32.to_be_bytes());
    let mut empty = Archive::read(empty).unwrap();
    assert_eq!(codes(&empty.warnings()), ["fill-length"]);
    empty.add("DOOR_CAM", AssetType::CAM, &door_cam()).unwrap();
    assert_eq!(empty.find("DOOR_CAM").unwrap().bytes(), door_cam());
    assert_eq!(codes(&empty.warnings()), ["zero-totals"]);
}

#[test]
fn an_unedited_asset_changes_nothing() {
    let mut archive = Archive::read(untidy()).unwrap();
    for (id, bytes) in archive.assets().map(|asset| (asset.id(), asset.bytes().to_vec())).collect::<Vec<_>>() {
        archive.replace(id, &bytes).unwrap();
        if let Ok(readable) = archive.decode(id) {
            archive.replace_with(id, Readable::from_toml(&readable.to_toml(Some(&archive))).unwrap()).unwrap();
        }
    }
    assert_eq!(archive.as_bytes(), untidy());
}

#[test]
fn a_replacement_matches_a_fresh_build() {
    let mut moved = door_cam();
    moved[0x09] = 0x30;
    let mut unlinked = door_cam()[..0x88].to_vec();
    unlinked[5] = 0;
    let long_flight = fly((0..99).map(|_| ([0.0; 3], 0.0)));
    let cases = [("DOOR_CAM", moved), ("DOOR_CAM", unlinked), ("INTRO_FLY", long_flight), ("INTRO_FLY", vec![])];
    for (name, bytes) in cases.into_iter().chain([("STONE", vec![7; 4001]), ("DOOR_SFX", vec![7; 53])]) {
        let mut archive = open(&Hip::level(Some("GC")));
        archive.replace(AssetId::of(name), &bytes).unwrap();
        assert!(
            archive.as_bytes() == Hip::level(Some("GC")).with(name, &bytes).bytes(),
            "{name} as {} bytes",
            bytes.len()
        );
    }
}

#[test]
fn a_growing_asset_moves_later_layers_by_whole_sectors() {
    let (before, mut after) = (open(&Hip::level(Some("XB"))), open(&Hip::level(Some("XB"))));
    let mut linked = [door_cam(), vec![0; 32]].concat();
    linked[5] = 2;
    after.replace(AssetId::of("DOOR_CAM"), &swapped(&linked)).unwrap();
    for (name, shift) in [("STONE", 0), ("RAIL_A", 0), ("HALL_CAM", 32), ("RAIL_B", 32), ("DOOR_SFX", 2048)] {
        let (old, new) = (before.find(name).unwrap(), after.find(name).unwrap());
        assert_eq!((new.offset() - old.offset(), new.bytes()), (shift, old.bytes()), "{name}");
    }
    assert_eq!((after.as_bytes().len() - before.as_bytes().len(), after.warnings()), (2048, vec![]));
}

#[test]
fn zero_totals_stay_zero() {
    let mut archive = Archive::read(untidy()).unwrap();
    archive.replace(AssetId::of("INTRO_FLY"), &fly([([0.0; 3], 0.0)])).unwrap();
    assert_eq!(archive.as_bytes()[find(archive.as_bytes(), b"PCNT") + 16..][..12], [0; 12]);
}

#[test]
fn adding_removing_and_renaming_match_a_fresh_build() {
    for platform in PLATFORMS {
        let (mut hip, mut archive) = (Hip::level(platform), open(&Hip::level(platform)));
        hip.layers[1].push(asset("EXIT", "MRKR", vec![0; 12]));
        archive.add("EXIT", AssetType::MRKR, &[0; 12]).unwrap();
        assert!(archive.as_bytes() == hip.bytes());

        hip.layers[1].remove(0);
        archive.remove(AssetId::of("RAIL_A")).unwrap();
        assert!(archive.as_bytes() == hip.bytes());

        let id = archive.rename(AssetId::of("DOOR_CAM"), "FRONT_GATE_CAM").unwrap().number();
        hip.layers[1][0].name = "FRONT_GATE_CAM".into();
        put(&mut hip.layers[1][0].data, 0, &if platform == Some("GC") { id.to_be_bytes() } else { id.to_le_bytes() });
        assert!(archive.as_bytes() == hip.bytes());
        assert!(archive.add("exit", AssetType::MRKR, &[0; 12]).is_err());
    }
}

#[test]
fn a_bad_replacement_is_refused_and_changes_nothing() {
    let mut archive = open(&Hip::level(Some("GC")));
    let (door, rail) = (AssetId::of("DOOR_CAM"), AssetId::of("RAIL_A"));
    assert_eq!(archive.replace(door, &door_cam()[..140]).unwrap_err().offset(), Some(0x88));
    assert!(archive.replace(door, &swapped(&door_cam())).unwrap_err().to_string().contains("big-endian"));
    assert!(archive.replace_with(rail, Readable::Cam(super::door())).is_err());
    assert!(archive.as_bytes() == Hip::level(Some("GC")).bytes());

    let hall = AssetId::of("HALL_CAM");
    assert_eq!(codes(&archive.replace(hall, &door_cam()).unwrap()), ["wrong-id"]);
    archive.replace_with(door, Readable::Cam(super::hall())).unwrap();
    assert_eq!(archive.get(door).unwrap().bytes()[..4], door_cam()[..4]);
}

#[test]
fn damage_is_named_by_offset() {
    let mut bytes = Hip::level(Some("GC")).bytes();
    let cut_short =
        |length: usize| Archive::read(bytes[..length].to_vec()).is_err_and(|error| error.offset().is_some());
    assert!((0..find(&bytes, b"HIPB")).all(cut_short));
    let at = entry(&bytes, "STONE");
    put(&mut bytes, at + 12, &[0xFF; 4]);
    assert_eq!(Archive::read(bytes).unwrap_err().offset(), Some(at + 8));
}
