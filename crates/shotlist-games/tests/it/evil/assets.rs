use shotlist_games::ByteOrder::{Big, Little};
use shotlist_games::evil::{
    AssetId, Cam, Fly, FlyKey, Flythrough, Level, Marker, Readable, Rig, Transition, View, checksum,
};

use super::{door, hall};
use crate::files::hip::{door_cam, hall_cam, swapped};
use crate::files::{hex, put};
use crate::{assert_near, codes};

#[test]
fn names_hash_without_regard_to_case() {
    assert_eq!(["STARTCAM", "startcam"].map(AssetId::of), [AssetId::new(0x87E7_18B1); 2]);
    assert_eq!(AssetId::of("`{|}~"), AssetId::of("@[\\]^"));
    assert_eq!(AssetId::of("game_object:Flythrough").to_string(), "0x85BFDF34");
    assert_eq!(checksum(b"123456789"), 0x0376_E6E7);
}

#[test]
fn the_field_of_view_is_horizontal() {
    let vertical = [60.0, 75.0, 85.0].map(|fov| View::new([0.0; 3], [0.0; 3], [0.0; 3], fov).vertical_fov());
    assert_near(vertical, [46.826, 59.840, 68.997], 1e-3);
}

#[test]
fn a_static_camera_with_a_link() {
    let cam = door();
    assert_eq!((door_cam().len(), checksum(&door_cam())), (168, 0xBC10_15D7));
    assert_eq!((cam.header.id, cam.header.flags), (AssetId::of("DOOR_CAM"), 0x1D));
    assert_eq!([cam.position, cam.forward, cam.left], [[10.0, 4.0, -2.5], [1.0, 0.0, 0.0], [0.0, 0.0, -1.0]]);
    assert_eq!((cam.offset_frames, cam.fov, cam.transition_time), ([30, 45], 60.0, 1.5));
    assert_eq!((cam.transition, cam.rig()), (Transition::INTERP1, Rig::Static));
    let link = cam.header.links[0];
    assert_eq!((link.trigger, link.send, link.target), (337, 24, AssetId::of("DOOR_SFX")));
    assert_eq!(f32::from_bits(link.parameters[0]), 0.5);
    assert_eq!((cam.to_bytes(Big).unwrap(), cam.to_bytes(Little).unwrap()), (door_cam(), swapped(&door_cam())));
}

#[test]
fn a_follow_camera_on_a_rail() {
    let cam = hall();
    assert_eq!((hall_cam().len(), checksum(&hall_cam())), (136, 0x3C3D_2788));
    assert_eq!((cam.header.id, cam.markers), (AssetId::of("HALL_CAM"), ["RAIL_A", "RAIL_B"].map(AssetId::of)));
    assert_eq!(
        (cam.view_offset, cam.fov, cam.transition, cam.flags),
        ([2.0, 1.0, 0.0], 85.0, Transition::INTERP1_REV, 0x40)
    );
    let Rig::Follow(rig) = cam.rig() else { panic!("{:?}", cam.rig()) };
    assert_eq!([rig.rotation, rig.distance, rig.height], [90.0, -4.0, 3.0]);
    assert_eq!([rig.rubber_band, rig.start_speed, rig.end_speed], [0.25, 1.0, 2.0]);
    assert_near(rig.offset(), [4.0, 3.0, 0.0], 1e-6);
}

#[test]
fn each_type_has_its_own_settings() {
    let of_type = |number| {
        let mut bytes = hall_cam();
        bytes[0x84] = number;
        Cam::read(&bytes, Little).unwrap()
    };
    assert!(matches!(of_type(1).rig(), Rig::FollowWithOffset(rig) if rig.end_speed == 2.0));
    assert_eq!(of_type(3).rig(), Rig::Path { path: AssetId::new(0x42B4_0000), time_end: -4.0, time_delay: 3.0 });
    assert_eq!(of_type(4).rig(), Rig::StaticFollow { rubber_band: 90.0 });
    assert!(matches!(of_type(5).rig(), Rig::Shoulder(rig) if [rig.height, rig.realign_delay] == [-4.0, 0.25]));
    for (number, used) in [(0, 24), (1, 24), (2, 0), (3, 12), (4, 4), (5, 16), (9, 0)] {
        let mut cam = Cam::new(AssetId::NONE);
        cam.set_rig(of_type(number).rig());
        let bytes = cam.to_bytes(Little).unwrap();
        assert_eq!(bytes[0x60..0x78], [&hall_cam()[0x60..0x60 + used], &vec![0; 24 - used]].concat());
        assert_eq!((bytes[0x84], cam.valid_flags), (number, if number < 2 { 0x1_018F } else { 0x1_01C0 }));
    }
}

#[test]
fn a_lone_camera_shows_its_byte_order() {
    assert_eq!([door_cam(), hall_cam()].map(|cam| Cam::detect_order(&cam, None).unwrap()), [Some(Big), Some(Little)]);
    let blank = [&door_cam()[..4], &[0; 0x84]].concat();
    assert_eq!(Cam::detect_order(&blank, None), Ok(None));
    assert_eq!(Cam::detect_order(&blank, Some(AssetId::of("door_cam"))), Ok(Some(Big)));
}

#[test]
fn untidy_cameras_are_kept_and_warned_of() {
    let mut bytes = [door_cam(), vec![1, 2, 3, 4, 5]].concat();
    put(&mut bytes, 0x04, &[0]);
    put(&mut bytes, 0x14, &[0; 36]);
    put(&mut bytes, 0x78, &hex("C0010100"));
    let cam = Cam::read(&bytes, Big).unwrap();
    assert_eq!(codes(&cam.warnings("DOOR_CAM")), ["zero-axes", "swapped-valid-flags", "base-type", "trailing-bytes"]);
    assert_eq!((cam.view().forward(), cam.to_bytes(Big).unwrap()), ([0.0, 0.0, 1.0], bytes));
    assert!(door().warnings("DOOR_CAM").is_empty());
}

#[test]
fn damage_is_named_by_offset() {
    assert_eq!(Cam::read(&door_cam()[..160], Big).unwrap_err().offset(), Some(0x88));
    assert_eq!(Fly::read(&[0; 130]).unwrap_err().offset(), Some(128));
    assert_eq!(Marker::read(&[0; 13], Big).unwrap_err().offset(), Some(12));
    let mut cam = door();
    cam.position[1] = f32::NAN;
    assert_eq!(Level::new().add_camera(cam).unwrap_err().offset(), Some(0x0C));
}

#[test]
fn a_flight_key() {
    let bytes = hex("01000000 000080BF 00000000 00000000 00000000 0000803F 00000000 00000000
                     00000000 000080BF 0000803F 00000040 00004040 48E17A3F F6283C3F 00008841");
    let fly = Fly::read(&bytes).unwrap();
    assert_eq!((checksum(&bytes), fly.to_bytes()), (0x4DEB_F03F, bytes.clone()));
    let (mut key, view) = (fly.keys[0], fly.keys[0].view());
    assert_eq!(
        (key.frame, view.position(), view.forward(), view.left()),
        (1, [1.0, 2.0, 3.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0])
    );
    assert_eq!(Fly::new(vec![FlyKey::new(1, view)]).to_bytes()[..60], bytes[..60]);
    let lenses = [17.0, 26.69057, 14.833].map(|focal| {
        key.focal = focal;
        key.view().fov()
    });
    assert_near(lenses, [72.417, 50.0, 80.0], 2e-3);
}

#[test]
fn markers_and_flythroughs_follow_the_platform() {
    let marker = Marker::read(&hex("3F800000 40000000 40400000"), Big).unwrap();
    assert_eq!((marker.position, marker.to_bytes(Little)), ([1.0, 2.0, 3.0], hex("0000803F 00000040 00004040")));
    let flythrough = Flythrough::new(AssetId::new(1), AssetId::new(2));
    assert_eq!(flythrough.to_bytes(Big).unwrap(), hex("00000001 0000001D 85BFDF34 00010000 00000002"));
    assert_eq!(Flythrough::read(&hex("01000000 00001D00 34DFBF85 01000000 02000000"), Little), Ok(flythrough));
}

#[test]
fn the_readable_form_can_be_written_by_hand() {
    let text = r#"
        type = "CAM"
        id = "door_cam"
        position = [10, 4, -2.5]
        forward = [3, 0, 0]
        fov = 60
        transition = "Interp1"
        transition_time = 1.5
        links = [{ on = "switch", send = 24, target = "DOOR_SFX", parameters = [0.5, 0, 0, 0] }]
    "#;
    let Ok(Readable::Cam(mut cam)) = Readable::from_toml(text) else { panic!() };
    assert_near(
        [cam.forward, cam.up, cam.left].concat().try_into().unwrap(),
        [1., 0., 0., 0., 1., 0., 0., 0., -1.],
        1e-6,
    );
    (cam.forward, cam.up, cam.left) = (door().forward, door().up, door().left);
    assert_eq!(cam, door());
}

#[test]
fn mistakes_in_the_readable_form_name_their_line() {
    let text = Readable::Cam(door()).to_toml(None);
    for (right, wrong, cause) in [
        ("fov = ", "fvo = ", "`fvo` is not a key here"),
        ("fade_up = ", "fadeup = ", "did you mean \"fade_up\""),
        ("position = ", "positon = ", "`position` is missing"),
        ("fov = 60.0", "fov = nan", "finite"),
        ("fov = 60.0", "fov = 1e60", "finite"),
        ("fov = 60.0", "fov = 60,5", ""),
        ("[10.0, 4.0, -2.5]", "[10,0, 4,0, -2,5]", "a list of 3, not of 6"),
        ("\"static\"", "\"statik\"", "did you mean \"static\""),
        ("send = \"play\"", "send = 70000", "16 bits"),
        ("format = 1", "format = 2", "reads 1"),
    ] {
        let error = Readable::from_toml(&text.replace(right, wrong)).unwrap_err();
        assert_eq!(error.line(), text.lines().position(|line| line.contains(right)).map(|index| index + 1), "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
}
