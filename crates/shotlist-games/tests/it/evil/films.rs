use shotlist::Stage;
use shotlist_games::evil::{
    self, Archive, AssetId, Cam, Fly, FollowRig, Game, Player, Rig, Scooby, ShoulderRig, Transition, View,
};

use super::{door, hall, level};
use crate::files::hip::{self, Hip, asset};
use crate::{assert_near, codes, edited, sample, stage};

fn view(stage: &Stage, seconds: f64) -> View {
    View::of_frame(&sample(stage, seconds))
}

#[track_caller]
fn assert_same(found: View, expected: View) {
    assert_near(found.position(), expected.position(), 1e-3);
    assert_near(found.forward(), expected.forward(), 1e-4);
    assert_near(found.up(), expected.up(), 1e-4);
    assert_near([found.fov()], [expected.fov()], 1e-2);
}

fn film_of(cam: &Cam) -> String {
    evil::import_cam(cam, "CAM", Game::Scooby).unwrap().film
}

/// A camera of each of the six types.
fn every_type() -> Vec<Cam> {
    let Rig::Follow(follow) = hall().rig() else { panic!() };
    let mut shoulder = ShoulderRig::default();
    (shoulder.distance, shoulder.height, shoulder.realign_speed, shoulder.realign_delay) = (5.0, 2.0, 3.0, 0.75);
    let path = Rig::Path { path: AssetId::NONE, time_end: 0.0, time_delay: 0.0 };
    let rigs = [
        Rig::Follow(follow),
        Rig::FollowWithOffset(follow),
        Rig::Static,
        path,
        Rig::StaticFollow { rubber_band: 0.5 },
        Rig::Shoulder(shoulder),
    ];
    let with = |rig| {
        let mut cam = door();
        cam.set_rig(rig);
        (cam.view_offset, cam.flags, cam.fade_up, cam.fade_down) = ([0.5, 1.0, 0.0], Cam::LOCK_AXES[1], 0.5, 1.0);
        cam
    };
    rigs.map(with).into()
}

#[test]
fn a_film_faces_the_way_the_game_does() {
    let frame = sample(&stage(&film_of(&door())), 2.0);
    assert_eq!(frame.camera.position, [10.0, 4.0, -2.5]);
    assert!((frame.lens.fov - 46.826).abs() < 1e-3);
    let [x, y] = frame.project([20.0, 5.0, -3.5]).unwrap();
    assert!(x < 0.5 && y < 0.5, "left is -Z for a camera that faces +X");
}

#[test]
fn an_archive_keeps_each_games_transition() {
    let start = Cam::new(AssetId::of("A_START")).to_bytes(shotlist_games::ByteOrder::Big).unwrap();
    let layers = vec![vec![asset("DOOR_CAM", "CAM ", hip::door_cam()), asset("A_START", "CAM ", start)]];
    let archive = Archive::read(Hip { platform: Some("GC"), layers }.bytes()).unwrap();
    for (game, position, fov) in
        [(Game::Bfbb, [5.625, 2.25, -1.40625], 66.5625), (Game::Scooby, [6.5948, 2.6379, -1.6487], 65.108)]
    {
        let stage = stage(&evil::import_archive(&archive, "level", game).unwrap().film);
        let midway = view(&stage, stage.film().shots()[1].start.seconds() + 0.75);
        assert_near(midway.position(), position, 1e-4);
        // A film mixes the vertical field of view, and the games the horizontal one.
        assert_near([midway.fov()], [fov], 0.15);
    }
}

#[test]
fn a_broken_camera_is_left_out_of_an_archives_film() {
    let broken = || asset("A_BROKEN", "CAM ", hip::door_cam()[..40].to_vec());
    let import = |assets| {
        let archive = Archive::read(Hip { platform: Some("GC"), layers: vec![assets] }.bytes()).unwrap();
        evil::import_archive(&archive, "level", Game::Bfbb)
    };
    let mut blind = Cam::new(AssetId::of("BLIND"));
    blind.fov = 0.0;
    let blind = asset("BLIND", "CAM ", blind.to_bytes(shotlist_games::ByteOrder::Big).unwrap());
    let imported = import(vec![broken(), blind, asset("DOOR_CAM", "CAM ", hip::door_cam())]).unwrap();
    let stage = stage(&imported.film);
    assert_eq!(stage.film().shots().iter().map(|shot| shot.name.as_str()).collect::<Vec<_>>(), ["DOOR_CAM"]);
    for (name, code) in [("A_BROKEN", "unreadable"), ("BLIND", "left-out")] {
        let about = imported.warnings.iter().filter(|warning| warning.message.contains(name));
        assert_eq!(about.map(|warning| warning.code).collect::<Vec<_>>(), [code]);
    }
    assert!(import(vec![broken()]).unwrap_err().to_string().contains("A_BROKEN"));
}

#[test]
fn a_whole_level_has_its_rail_and_its_flight() {
    let imported =
        evil::import_archive(&Archive::read(Hip::level(None).bytes()).unwrap(), "level", Game::Scooby).unwrap();
    let stage = stage(&imported.film);
    let shots = stage.film().shots();
    assert_eq!(shots.iter().map(|shot| shot.name.as_str()).collect::<Vec<_>>(), ["DOOR_CAM", "HALL_CAM", "INTRO_FLY"]);
    assert_same(
        view(&stage, shots[1].start.seconds() + 3.0),
        View::new([5.0, 4.0, -2.0], [-0.8, -0.6, 0.0], [0.0, 1.0, 0.0], 85.0),
    );
    assert_eq!(codes(&imported.warnings), ["ignored-lens"]);
}

#[test]
fn every_type_rests_where_the_game_puts_it_and_fades() {
    for cam in every_type() {
        let stage = stage(&film_of(&cam));
        let frame = sample(&stage, 2.0);
        let mut player =
            Player::at(frame.actors.first().map_or([0.0; 3], |player| player.pose.position.map(|n| n as f32)));
        player.facing = cam.forward;
        let mut game = Scooby::new(level(&[&cam]), cam.header.id).unwrap();
        assert_same(View::of_frame(&frame), (0..120).map(|_| game.step(1.0 / 60.0, &player)).last().unwrap());
        let blackout =
            [0.0, 2.0, stage.film().length().seconds()].map(|seconds| sample(&stage, seconds).effects[0].value);
        assert_eq!(blackout, [1.0, 0.0, 1.0]);
    }
}

#[test]
fn the_lag_trails_a_walking_player_as_the_rubber_band_does() {
    let walk =
        "position = { keys = [{ at = 0, value = [0, 0, 0] }, { at = 4, value = [0, 0, 24] }], spline = 'linear' }";
    let stage = stage(&edited(&film_of(&hall()), "[actors.player]", &format!("[actors.player]\n{walk}")));
    let mut game = Scooby::new(level(&[&hall()]), hall().header.id).unwrap();
    let walked = (0..=180_u8).map(|frame| game.step(1.0 / 60.0, &Player::at([0.0, 0.0, f32::from(frame) / 10.0])));
    assert_same(view(&stage, 3.0), walked.last().unwrap());
}

#[test]
fn an_unedited_static_camera_comes_back_bit_for_bit() {
    for number in 0..=9 {
        let mut cam = door();
        (cam.transition, cam.transition_time) = (Transition::new(number), if number == 0 { 0.0 } else { 1.5 });
        let stage = stage(&film_of(&cam));
        let exported = evil::export_cam(&stage, 0, cam.clone()).unwrap();
        assert_eq!((&exported.made, exported.warnings), (&cam, vec![]));
        assert_eq!(evil::export_cam(&stage, 0, Cam::new(AssetId::NONE)).unwrap().made.transition, cam.transition);
    }
}

#[test]
fn a_slanted_camera_keeps_its_axes_until_it_is_turned() {
    let mut cam = door();
    cam.set_view(View::new([0.1; 3], [0.3, -0.2, 0.7], [0.1, 1.0, 0.0], 53.3));
    let export = |film: &str| evil::export_cam(&stage(film), 0, cam.clone()).unwrap().made;
    assert_eq!(export(&film_of(&cam)), cam);
    assert_ne!(export(&format!("{}camera.attitude.pitch = 0.01", film_of(&cam))).forward, cam.forward);

    cam.transition = Transition::NONE;
    assert_eq!(codes(&evil::import_cam(&cam, "CAM", Game::Scooby).unwrap().warnings), ["which-game"]);
}

#[test]
fn rigs_and_fades_come_back_from_the_film_alone() {
    let settings = |rig: FollowRig| [rig.rotation, rig.distance, rig.height, rig.rubber_band];
    for cam in every_type() {
        let made = evil::export_cam(&stage(&film_of(&cam)), 0, Cam::new(AssetId::NONE)).unwrap().made;
        assert_eq!((made.fade_up, made.fade_down, made.fov), (0.5, 1.0, 60.0));
        match (cam.rig(), made.rig()) {
            (Rig::Follow(old) | Rig::FollowWithOffset(old), Rig::Follow(new)) => {
                assert_near(settings(new), settings(old), 1e-3);
                assert_near([made.view_offset[1], made.position[1], made.flags as f32], [1.0, 4.0, 2.0], 1e-3);
            }
            (Rig::Path { .. }, new) => assert_eq!(new, Rig::Static),
            (old, new) => assert_eq!(new, old),
        }
    }
}

#[test]
fn what_a_camera_cannot_hold_is_warned_of() {
    let film = "format = 1\n[[shots]]\nname = 'a'\nlength = 2\nblend = '12f'\ncamera.aim.yaw.keys = [{ at = 0, value = 0 }, { at = 2, value = 9 }]";
    let exported = evil::export_cam(&stage(film), 0, Cam::new(AssetId::NONE)).unwrap();
    assert_eq!(
        (codes(&exported.warnings), exported.made.transition_time),
        (vec!["moving-camera", "nearest-curve"], 0.5)
    );
    assert!(evil::export_cam(&stage(&edited(film, "'12f'", "3")), 0, Cam::new(AssetId::NONE)).is_err());
}

#[test]
fn what_a_follow_camera_cannot_hold_is_warned_of() {
    for (settings, expected) in [
        ("distance = 5", &[][..]),
        ("distance.keys = [{ at = 0, value = 5 }, { at = 2, value = 9 }]", &["left-out"]),
        ("distance = 5, axes = 'actor'", &["left-out"]),
        ("distance = 5, look_ahead = 0.5", &["left-out"]),
    ] {
        let shot = format!("[[shots]]\nname = 'a'\nlength = 2\ncamera.position = {{ follow = 'p', {settings} }}");
        let stage = stage(&format!("format = 1\nactors.p = {{}}\n{shot}"));
        assert_eq!(
            codes(&evil::export_cam(&stage, 0, Cam::new(AssetId::NONE)).unwrap().warnings),
            expected,
            "{settings}"
        );
    }
}

#[test]
fn an_unedited_path_camera_keeps_its_path() {
    let mut cam = door();
    cam.set_rig(Rig::Path { path: AssetId::of("TRACK"), time_end: 3.0, time_delay: 1.0 });
    assert_eq!(evil::export_cam(&stage(&film_of(&cam)), 0, cam.clone()).unwrap().made, cam);
}

/// A curve, a cut, a straight run, and a cut on the last key.
fn flight() -> Fly {
    let curve = (0..20_u8).map(f32::from).map(|key| ([(key / 9.0).sin(), 2.0, key / 10.0], 170.0 + key * key / 9.0));
    let straight = (0..40_u8).map(f32::from).map(|key| ([50.0 + key / 8.0, 0.0, 0.0], 10.0));
    Fly::read(&hip::fly(curve.chain(straight).chain([([0.0; 3], 0.0)]))).unwrap()
}

#[test]
fn a_flight_plays_as_in_the_game_with_few_keys() {
    let imported = evil::import_fly(&flight(), "FLY").unwrap();
    let stage = stage(&imported.film);
    assert_eq!(stage.film().shots().iter().map(|shot| shot.end.seconds() * 30.0).collect::<Vec<_>>(), [20.0, 60.0]);
    for seconds in (0..240_u8).map(|step| (f32::from(step) + 0.5) / 120.0) {
        assert_same(view(&stage, seconds.into()), flight().sample(seconds).unwrap());
    }
    assert_eq!(imported.film.rsplit("[[shots]]").next().unwrap().matches("at = ").count(), 2);
}

#[test]
fn a_film_becomes_a_flight_with_its_cuts() {
    let stage = stage(&evil::import_fly(&flight(), "FLY").unwrap().film);
    let exported = evil::export_fly(&stage, None).unwrap();
    assert_eq!((exported.made.keys.len(), codes(&exported.warnings)), (61, vec!["ignored-lens"]));
    for (new, old) in exported.made.keys.iter().zip(&flight().keys[..60]) {
        assert_same(new.view(), old.view());
        assert_near([new.frame as f32, new.focal], [old.frame as f32, 17.0], 1e-3);
    }
    assert!(exported.made.cuts_after(19));
    assert_eq!(evil::export_fly(&stage, Some(1)).unwrap().made.keys[0].position, [50.0, 0.0, 0.0]);
}

#[test]
fn a_cut_that_the_game_would_miss_is_warned_of() {
    let shot = |name, yaw| format!("[[shots]]\nname = '{name}'\nlength = 1\ncamera.aim.yaw = {yaw}\n");
    let film = format!("format = 1\naspect = '4:3'\nlens.hfov = 75\n{}{}", shot("a", 0), shot("b", 90));
    assert_eq!(codes(&evil::export_fly(&stage(&film), None).unwrap().warnings), ["soft-cut"]);
}
