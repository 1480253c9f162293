//! A blend keeps to the way round that it set out on, so a smooth film never jumps inside a shot.

use crate::purity::seeded;
use crate::{angles, apart, at, near, seconds, stage};
use proptest::prelude::*;
use proptest::test_runner::Config;
use shotlist::{Blend, Ease, Lens, Player, Pose, Reel, Stage, Time, View};
use shotlist_math::rotation;

/// How far apart two headings are, in degrees.
fn heading_error(found: f64, expected: f64) -> f64 {
    ((found - expected + 180.0).rem_euclid(360.0) - 180.0).abs()
}

fn yaw_from_170_to(last: f64) -> String {
    format!(
        "camera.aim.yaw = {{ spline = 'linear', keys = [{{ at = 0, value = 170 }}, {{ at = 2, value = {last} }}] }}"
    )
}

#[test]
fn a_straight_blend_follows_a_camera_that_turns_on_past_a_half_and_past_a_whole_turn() {
    for last in [190.0, 570.0] {
        let blend = "blend = { length = 2, ease = 'linear' }";
        let stage = stage(&format!(
            "shots = [{{ name = 'a', length = 1 }}, {{ name = 'b', length = 2, {blend}, {} }}]",
            yaw_from_170_to(last)
        ));
        for share in (0..=80).rev().map(|step| f64::from(step) / 80.0) {
            let yaw = angles(at(&stage, 1.0 + 2.0 * share).camera)[0];
            assert!(heading_error(yaw, share * (170.0 + (last - 170.0) * share)) < 1e-6, "{yaw} at {share}");
        }
    }
}

#[test]
fn a_swing_stays_on_its_side_of_the_subject() {
    let stage = stage(
        "actors.hero.size = 1
        [[shots]]
        name = 'front'
        length = 1
        camera.position = { orbit = 'hero', range = 8, azimuth = 180 }
        [[shots]]
        name = 'behind'
        length = 2
        blend = { length = 2, ease = 'linear', around = 'hero' }
        camera.position = { orbit = 'hero', range = 8, azimuth = { spline = 'linear', keys = [{ at = 0, value = -5 }, { at = 2, value = 15 }] } }",
    );
    for share in [0.1, 0.3, 0.5, 0.9] {
        // From 180°, the shorter way to −5° is up to 355°.
        let (sin, cos) = f64::to_radians(180.0 + share * (175.0 + 20.0 * share)).sin_cos();
        near(at(&stage, 1.0 + 2.0 * share).camera.position, [8.0 * sin, 0.0, 8.0 * cos], 1e-9);
    }
}

#[test]
fn blends_from_and_to_the_game_keep_their_way_round_and_replay() {
    let facing = |yaw| View::new(Pose::new([0.0; 3], rotation::from_angles([yaw, 0.0, 0.0])), Lens::default());
    let blend = || Blend::new(2.0).eased(Ease::Linear);
    for live in [false, true] {
        let stage = stage(&format!(
            "actors.hero.live = {live}\n{}\nshots = [{{ name = 'a', length = 2 }}]",
            yaw_from_170_to(190.0)
        ));
        let mut player = Player::new();
        player.set_gameplay(facing(0.0));
        player.start(Reel::film(&stage).blend_in(blend()).blend_out(blend()));
        let mut shown = Vec::new();
        for share in (0..20).map(|step| f64::from(step) / 20.0) {
            let camera = player.update(seconds(2.0 * share)).view.unwrap().camera;
            assert!(heading_error(angles(camera)[0], share * (170.0 + 20.0 * share)) < 1e-6, "in, at {share}");
            shown.push((2.0 * share, camera));
        }
        let replay = stage.with_take(player.take().unwrap()).unwrap();
        shown.into_iter().for_each(|(time, camera)| assert_eq!(at(&replay, time).camera, camera));
        // The film ends facing 190°. The game's camera starts 170° to the right of that, and turns 20° further.
        for share in (0..20).map(|step| f64::from(step) / 20.0) {
            player.set_gameplay(facing(20.0 - 20.0 * share));
            let camera = player.update(seconds(2.0 + 2.0 * share)).view.unwrap().camera;
            assert!(heading_error(angles(camera)[0], 190.0 - share * (170.0 + 20.0 * share)) < 1e-6, "out, at {share}");
        }
    }
}

/// A shot of one of several smooth kinds, entered by a straight blend or a swing.
fn smooth_shot() -> impl Strategy<Value = String> {
    (0..4, any::<bool>(), 0.3..2.5, prop::array::uniform6(-1.0..1.0)).prop_map(
        |(kind, swings, blend, n): (_, _, f64, [f64; 6])| {
            let keys = |from: String, to: String| {
                format!("{{ keys = [{{ at = 0, value = {from} }}, {{ at = 2, value = {to} }}] }}")
            };
            let angle = |from: f64, by: f64, most: f64| {
                keys(format!("{:?}", most * from), format!("{:?}", most * (from + 0.5 * by)))
            };
            let point = |side: f64, depth: f64| format!("[{:?}, 3, {:?}]", 20.0 * side, 20.0 * depth);
            let (yaw, pitch, travel) =
                (angle(n[0], n[1], 180.0), angle(n[2], n[3], 40.0), keys(point(n[2], n[3]), point(n[4], n[5])));
            let camera = match kind {
                0 => format!("position = {}, aim = {{ yaw = {yaw}, pitch = {pitch} }}", point(n[4], n[5])),
                1 => format!("position = {{ orbit = 'hero', range = 9, azimuth = {yaw}, elevation = {pitch} }}"),
                2 => format!("position = {travel}, aim.look_at = 'hero'"),
                _ => format!("position = {travel}, aim = {{ yaw = {yaw}, roll = {pitch} }}"),
            };
            let around = if swings { ", around = 'hero'" } else { "" };
            format!("length = 2\nblend = {{ length = {blend:?}{around} }}\ncamera = {{ {camera} }}\n")
        },
    )
}

/// The largest move in metres, or turn in degrees, that is left when each 24th of a second is halved down to one tick.
fn largest_jump(stage: &Stage, shot: usize) -> f64 {
    let mut frame = stage.frame();
    let mut camera = |time: Time| {
        stage.sample_shot(shot, time, &mut frame);
        (time, frame.camera)
    };
    let change = |a: (Time, Pose), b: (Time, Pose)| {
        apart(a.1.position, b.1.position).max(rotation::between(a.1.rotation, b.1.rotation))
    };
    let start = stage.film().shots()[shot].start;
    let narrow = |step: i32| {
        let [mut from, mut to] = [step, step + 1].map(|step| camera(start + seconds(f64::from(step) / 24.0)));
        while to.0 - from.0 > Time::TICK {
            let middle = camera(from.0 + Time::from_ticks((to.0 - from.0).ticks() / 2));
            if change(from, middle) > change(middle, to) { to = middle } else { from = middle }
        }
        change(from, to)
    };
    (0..48).map(narrow).fold(0.0, f64::max)
}

proptest! {
    #![proptest_config(Config { cases: 350, ..seeded() })]

    #[test]
    fn a_smooth_film_is_continuous_inside_every_shot(shots in prop::array::uniform3(smooth_shot())) {
        let shots: String = (0..).zip(shots).map(|(index, shot)| format!("[[shots]]\nname = 's{index}'\n{shot}")).collect();
        let stage = stage(&format!("actors.hero.size = 1\n{shots}"));
        for shot in 0..3 {
            let jump = largest_jump(&stage, shot);
            prop_assert!(jump < 0.01, "shot {} jumps by {}", shot, jump);
        }
    }
}
