use shotlist_games::evil::{
    AssetId, Cam, Event, FollowRig, Marker, Player, Rig, Scooby, ShoulderRig, Transition, View,
};

use super::{door, hall, level};
use crate::assert_near;

const DT: f32 = 1.0 / 60.0;
const ORIGIN: [f32; 3] = [0.0; 3];

fn camera(rig: Rig) -> Cam {
    let mut cam = Cam::new(AssetId::new(1));
    cam.set_rig(rig);
    cam
}

/// Four behind the player and level, so that screen-right is -X.
fn behind() -> FollowRig {
    let mut rig = FollowRig::default();
    (rig.distance, rig.rubber_band, rig.start_speed, rig.end_speed) = (-4.0, 0.9, 6.0, 12.0);
    rig
}

fn shoulder() -> Cam {
    let mut rig = ShoulderRig::default();
    (rig.distance, rig.realign_speed, rig.realign_delay) = (4.0, 20.0, 0.04);
    camera(Rig::Shoulder(rig))
}

/// A game that has cut to the first of `cameras` with the player at the origin.
fn playing(cameras: &[&Cam]) -> Scooby {
    let mut game = Scooby::new(level(cameras), cameras[0].header.id).unwrap();
    game.step(DT, &Player::at(ORIGIN));
    game
}

fn run(game: &mut Scooby, frames: usize, player: &Player) -> View {
    (0..frames).map(|_| game.step(DT, player)).last().unwrap()
}

#[test]
fn every_curve_passes_through_its_quarters() {
    let quarters =
        [[0.38922, 0.65948, 0.85], [0.49911, 0.79940, 0.95], [0.58869, 0.86580, 0.96], [0.08, 0.20026, 0.47038]];
    for (number, [a, b, c]) in (1..).zip(quarters) {
        let weights = |number| [0.25, 0.5, 0.75].map(|u| Transition::new(number).weight(u));
        assert_near(weights(number), [a, b, c], 1e-5);
        assert_near(weights(number + 5), [1.0 - c, 1.0 - b, 1.0 - a], 1e-5);
        assert_near([0.0, 1.0].map(|u| Transition::new(number + 5).weight(u)), [0.0, 1.0], 3e-7);
    }
    assert_eq!((Transition::LINEAR.weight(0.3), Transition::NONE.weight(0.0)), (0.3, 1.0));
}

#[test]
fn a_transition_shows_its_origin_first() {
    let (mut game, mut on) = (playing(&[&camera(Rig::Static), &door()]), Event::new(Event::ON, door().header.id));
    on.parameters[0] = 99.0;
    game.send(on);
    assert_eq!(game.step(0.75, &Player::at(ORIGIN)), View::default());
    game.send(on);
    let view = game.step(0.75, &Player::at(ORIGIN));
    assert_near(view.position(), [6.5948, 2.6379, -1.6487], 1e-4);
    assert_near([view.fov()], [65.108], 1e-3);
    assert_eq!(game.step(DT, &Player::at(ORIGIN)), door().view());
}

#[test]
fn no_curve_or_no_time_is_a_cut() {
    for (transition, time) in [(Transition::NONE, 5.0), (Transition::LINEAR, 0.0)] {
        let mut cam = door();
        (cam.transition, cam.transition_time) = (transition, time);
        let mut game = playing(&[&camera(Rig::Static), &cam]);
        game.send(Event::new(Event::ON, cam.header.id));
        assert_eq!(game.step(DT, &Player::at(ORIGIN)), cam.view());
    }
}

#[test]
fn the_incoming_pose_is_used_a_frame_late() {
    let mut cam = camera(Rig::Follow(behind()));
    (cam.transition, cam.transition_time) = (Transition::LINEAR, 2.0);
    let mut game = playing(&[&door(), &cam]);
    game.send(Event::new(Event::ON, cam.header.id));
    game.step(1.0, &Player::at([2.0, 0.0, 0.0]));
    assert_near([game.step(1.0, &Player::at([50.0, 0.0, 0.0])).position()[0]], [6.0], 1e-5);
}

#[test]
fn a_follow_camera_slides_without_turning_and_keeps_to_its_rail() {
    let view = run(&mut playing(&[&hall()]), 1, &Player::at(ORIGIN));
    assert_near(view.position(), [3.4, 3.8, -2.0], 1e-5);
    assert_near(
        [view.forward(), view.left(), view.up()].concat().try_into().unwrap(),
        [-0.8, -0.6, 0., 0., 0., 1., -0.6, 0.8, 0.],
        1e-6,
    );

    let mut level = level(&[&hall()]);
    hall()
        .markers
        .into_iter()
        .zip([-10.0, 10.0])
        .for_each(|(id, z)| level.add_marker(id, Marker::new([5.0, 4.0, z])).unwrap());
    let mut game = Scooby::new(level, hall().header.id).unwrap();
    assert_near(run(&mut game, 1, &Player::at(ORIGIN)).position(), [5.0, 4.0, -2.0], 1e-5);
    assert_near(run(&mut game, 60, &Player::at([0.0, 0.0, 99.0])).position(), [5.0, 4.0, 10.0], 1e-5);
}

#[test]
fn the_rubber_band_is_capped_and_locked_axes_stay() {
    let mut cam = camera(Rig::Follow(behind()));
    (cam.position[1], cam.flags) = (7.0, Cam::LOCK_AXES[1]);
    assert_near(run(&mut playing(&[&cam]), 2, &Player::at([8.0, 8.0, 0.0])).position(), [6.0, 7.0, -4.0], 1e-5);
}

#[test]
fn a_smoothed_target_ignores_jumps_but_not_falls() {
    let mut cam = camera(Rig::StaticFollow { rubber_band: 0.1 });
    (cam.position, cam.flags) = ([0.0, 0.0, -4.0], Cam::SMOOTH_TARGET);
    let (mut game, mut player) = (playing(&[&cam]), Player::at([8.0, 5.0, 0.0]));
    player.airborne = true;
    let diagonal = 0.5_f32.sqrt();
    assert_near(run(&mut game, 1, &player).forward(), [diagonal, 0.0, diagonal], 1e-5);
    player.position = [0.0, -4.0, 0.0];
    run(&mut game, 1, &player);
    player.position[1] = 3.0;
    assert_near(run(&mut game, 40, &player).forward(), [0.0, -diagonal, diagonal], 1e-5);
}

#[test]
fn the_look_ahead_counts_frames_of_stick() {
    let mut cam = camera(Rig::FollowWithOffset(behind()));
    (cam.view_offset, cam.offset_frames) = ([1.0, 0.0, 0.0], [3, 5]);
    let (mut game, mut player) = (playing(&[&cam]), Player::at(ORIGIN));
    let mut hold = |stick, frames| {
        player.stick = [stick, 0];
        run(&mut game, frames, &player);
        -run(&mut game, 40, &Player::at(ORIGIN)).position()[0]
    };
    let slides = [hold(32, 9), hold(33, 2), hold(127, 2), hold(127, 1), hold(127, 9), hold(-128, 2), hold(-128, 1)];
    assert_near(slides, [0.0, 0.0, 0.2, 0.4, 1.0, 1.0, 0.9], 1e-5);
}

#[test]
fn a_shoulder_camera_waits_swings_round_and_settles() {
    let (mut game, mut player) = (playing(&[&shoulder()]), Player::at(ORIGIN));
    player.facing = [1.0, 0.0, 0.0];
    let mut heading = |frames, player: &Player| {
        let forward = run(&mut game, frames, player).forward();
        forward[0].atan2(forward[2]).to_degrees()
    };
    assert_near(
        [heading(3, &player), heading(1, &player), heading(3, &player), heading(1, &player)],
        [0., 20., 80., 90.],
        1e-3,
    );

    // A turn of less than 60 degrees is not followed, even after the stick has been used.
    (player.facing, player.stick) = ([1.0, 0.0, 1.0], [0, 100]);
    heading(1, &player);
    player.stick = [0; 2];
    assert_near([heading(30, &player)], [90.0], 1e-3);
    player.facing = [-1.0, 0.0, 0.0];
    assert_near([heading(30, &player)], [-90.0], 1e-3);
    player.position = [-5.0, 0.0, 0.0];
    assert_near(run(&mut game, 1, &player).position(), [3.0, 0.0, 0.0], 1e-4);
}

#[test]
fn a_shoulder_camera_looks_ahead_and_rises_over_walls() {
    let mut cam = shoulder();
    (cam.view_offset, cam.offset_frames, cam.flags) = ([1.0, 0.0, 2.0], [1, 2], Cam::COLLIDE);
    let (mut game, mut player) = (playing(&[&cam]), Player::at(ORIGIN));
    assert_near(game.step_among(DT, &player, |_, _| Some(2.1)).position(), [0.0, 0.75, -2.0], 1e-5);
    player.stick = [100, 100];
    assert_near(run(&mut game, 2, &player).position(), [-0.11, 0.0275, -3.89], 1e-5);
}

#[test]
fn reset_restores_the_stored_flags() {
    let mut cam = door();
    cam.header.flags = 0x1C;
    let mut game = playing(&[&camera(Rig::Static), &cam]);
    let mut after = |kinds: &[u16]| {
        kinds.iter().for_each(|&kind| _ = game.send(Event::new(kind, cam.header.id)));
        game.current()
    };
    assert_eq!(after(&[Event::ENABLE, Event::RESET, Event::ON]), AssetId::new(1));
    assert_eq!(after(&[Event::ENABLE, Event::SWITCH]), AssetId::new(1));
    assert_eq!(after(&[Event::ON]), cam.header.id);
}
