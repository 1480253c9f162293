use shotlist_games::starlancer::{Angles, Curve, Hog, Mission, refpack};

use super::{FIRST, read, straights};
use crate::files::dte::{self, CURVES, Dte, SHIPS, section};
use crate::files::{floats, hex, put};

const PACKED: &str = "10 FB 00 00 16 E0 41 42 43 44 05 03 45 81 00 00 C0 00 0D 01 FE 59 5A";

#[test]
fn refpack_expands_every_kind_of_code() {
    assert_eq!(refpack::expand(&hex(PACKED)).unwrap(), b"ABCDEBCDEEEEEEABCDEBYZ");
}

#[test]
fn refpack_reaches_far_back() {
    let data: Vec<u8> = (0..70_000_u32).map(|index| (index % 251) as u8).collect();
    let mut packed = dte::refpack(&data);
    packed.pop();
    // 3 bytes from 1024 back, 4 from 16384 back, and 773 from 65794 back.
    packed.extend([0x60, 0xFF, 0x80, 0x3F, 0xFF, 0xDC, 0x01, 0x01, 0x00, 0xFC]);
    put(&mut packed, 2, &70_780_u32.to_be_bytes()[1..]);
    let expected = [&data, &data[70_000 - 1024..][..3], &data[70_003 - 16_384..][..4], &data[70_007 - 65_794..][..773]];
    assert_eq!(refpack::expand(&packed).unwrap(), expected.concat());
}

#[test]
fn refpack_refuses_bad_data() {
    let packed = hex(PACKED);
    assert!((0..packed.len()).all(|length| refpack::expand(&packed[..length]).is_err()));
    for (at, byte, offset, cause) in [(11, 9, 10, "10 bytes back"), (4, 0x17, 20, "says 23"), (4, 5, 10, "says 5")] {
        let mut damaged = packed.clone();
        damaged[at] = byte;
        let error = refpack::expand(&damaged).unwrap_err();
        assert!(error.offset() == Some(offset) && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_mission_reads_the_same_loose_packed_and_archived() {
    let mut dte = straights(&[FIRST]);
    let ship = dte.ship("Café", 7, [1.0, 2.0, 3.0]);
    dte.turn(ship, -30, 10).group("Wing", &[ship]);
    dte.global("score", 12);
    let (image, packed) = (dte.bytes(), dte::refpack(&dte.bytes()));
    let archive = dte::hog(&[("readme.txt", b"hello"), ("Mission3.DTE", &packed)]);
    let hog = Hog::read(&archive).unwrap();
    assert_eq!(hog.names().collect::<Vec<_>>(), ["readme.txt", "Mission3.DTE"]);
    for mission in
        [Mission::read(&image), Mission::read(&packed), Mission::from_hog(&hog, "mission3.dte")].map(Result::unwrap)
    {
        let ship = &mission.ships()[16];
        assert_eq!((ship.name.as_str(), ship.kind, ship.group, ship.position), ("Café", 7, Some(0), [1.0, 2.0, 3.0]));
        assert_eq!((ship.angles, ship.marker), (Angles::new(-30.0, 10.0), None));
        assert_eq!((mission.groups()[0].name.as_str(), mission.globals()[0].initial), ("Wing", 12));
        assert_eq!(mission.as_bytes(), image);
    }
    assert!(hog.member("mission4.dte").unwrap_err().to_string().contains("did you mean \"Mission3.DTE\""));
    assert_eq!(Hog::read(&archive[..archive.len() - 1]).unwrap_err().offset(), Some(4));
}

#[test]
fn damage_is_named_by_offset() {
    let mut image = straights(&[FIRST]).with_room(0);
    assert!((0..image.len()).all(|length| Mission::read(&image[..length]).is_err_and(|e| e.offset().is_some())));
    let error = Mission::read(&image[..image.len() - 1]).unwrap_err();
    assert!(error.offset() == Some(CURVES * 8) && error.to_string().contains("curve table"), "{error}");
    let offset = section(&image, CURVES) + 0x18;
    put(&mut image, offset, &floats(&[f32::NAN]));
    assert_eq!(Mission::read(&image).unwrap_err().offset(), Some(offset));

    let archive = dte::hog(&[("m.dte", &dte::refpack(&image))]);
    let error = Mission::from_hog(&Hog::read(&archive).unwrap(), "m.dte").unwrap_err().to_string();
    assert!(
        error.starts_with(&format!("member \"m.dte\": the mission, once expanded: at offset {offset} ")),
        "{error}"
    );
}

#[test]
fn editing_a_curve_touches_only_its_vectors_and_their_ships() {
    let mut dte = Dte::with_ships(6);
    let mut mission = read(dte.curve([1, 2, 3, 4], [[1.0; 3], [9.0; 3], [2.0; 3], [3.0; 3]]));
    let (mut expected, mut curve) = (dte.bytes(), mission.curves()[0]);
    mission.set_curve(0, curve).unwrap();
    assert_eq!(mission.as_bytes(), expected);

    curve.to = [20.0; 3];
    mission.set_curve(0, curve).unwrap();
    let (curves, ships) = (section(&expected, CURVES), section(&expected, SHIPS));
    put(&mut expected, curves + 0x14, &floats(&[20.0; 3]));
    for (ship, value) in [(2, 20.0), (4, 17.0)] {
        [0x08, 0x1C].iter().for_each(|field| put(&mut expected, ships + ship * 0x4C + field, &floats(&[value; 3])));
    }
    assert_eq!(mission.as_bytes(), expected);

    curve.from[0] = f32::INFINITY;
    assert!(mission.set_curve(0, curve).is_err() && mission.as_bytes() == expected);
}

#[test]
fn curves_and_points_are_appended_while_there_is_room() {
    let image = straights(&[FIRST]).with_room(1);
    let mut mission = Mission::read(&image).unwrap();
    let end = mission.add_point([0.0; 3], Angles::new(90.0, -5.0)).unwrap();
    let mut curve = Curve::from_points([0.0, 0.0, 1000.0], [[0.0; 3]; 2], [4.0; 3]);
    assert!(mission.add_curve(curve).unwrap_err().to_string().contains("end ship"));
    (curve.start, curve.end) = (Some(2), Some(end));
    assert_eq!(mission.add_curve(curve), Ok(1));

    let mut mission = Mission::read(mission.as_bytes()).unwrap();
    let point = &mission.ships()[end];
    assert_eq!((point.id, point.kind, point.position, point.angles), (16, 0x3E4, [4.0; 3], Angles::new(90.0, -5.0)));
    assert_eq!((mission.path(0).unwrap().curves(), mission.as_bytes().len()), (&[0, 1][..], image.len()));
    let record = &mission.as_bytes()[section(&image, CURVES) + 0x44..];
    assert_eq!((&record[..8], &record[0x40..0x44]), (&hex("020000FF 100000FF")[..], &[0; 4][..]));
    assert!(mission.add_curve(curve).unwrap_err().to_string().contains("no room"));
    assert!(mission.add_point([0.0; 3], Angles::default()).unwrap_err().to_string().contains("no room"));
}
