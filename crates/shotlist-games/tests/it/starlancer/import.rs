use proptest::prelude::*;
use shotlist::{Stage, Time};
use shotlist_games::Imported;
use shotlist_games::starlancer::{
    self, Director, Fleet, FollowOrder, Follower, Mission, Pose, Route, Script, Shot, Subject,
};
use shotlist_math::rotation;

use super::{FIRST, read, straights};
use crate::files::dte::code::*;
use crate::files::dte::{Dte, NO_SHIP};
use crate::{codes, sample, stage};

fn import(dte: &Dte) -> Imported {
    let mission = read(dte);
    starlancer::import(&mission, &Script::scan(&mission), "test").unwrap()
}

fn shot_lengths(dte: &Dte) -> Vec<f64> {
    stage(&import(dte).film).film().shots().iter().map(|shot| (shot.end - shot.start).seconds()).collect()
}

/// The director's camera and letterbox after each tick. `script` is called before each, with the ticks gone by.
fn direct(mission: &Mission, mut script: impl FnMut(u32, &mut Director, &mut Fleet)) -> Vec<(Pose, Option<f32>)> {
    let (mut director, mut fleet) = (Director::new(mission), Fleet::new(mission));
    let step = |tick| {
        script(tick, &mut director, &mut fleet);
        let frame = director.step(1, &mut fleet)?;
        Some((frame.pose, (!frame.ends_shot).then(|| director.letterbox())))
    };
    (0..).map_while(step).collect()
}

/// Within a thousandth of `path_length` and a tenth of a degree, at every tick.
#[track_caller]
fn assert_agrees(stage: &Stage, expected: &[(Pose, Option<f32>)], path_length: f32) {
    let (film, mut frame) = (stage.film(), stage.frame());
    assert_eq!(film.frame_count(), expected.len() as i64);
    let to_film = |[x, y, z]: [f32; 3]| [x, -y, -z].map(f64::from);
    for (&(pose, bars), tick) in expected.iter().zip(1..) {
        // On the tick of a cut the director is at the end of the outgoing shot.
        let time = film.rate().time_of(tick);
        stage.sample_shot(film.shot_at(time - Time::TICK), time, &mut frame);
        let miss =
            frame.camera.position.iter().zip(to_film(pose.position)).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt();
        assert!(miss <= 1e-3 * f64::from(path_length), "tick {tick}: {:?} is not {pose:?}", frame.camera);
        for (own, axis) in [[1.0, 0.0, 0.0], [0.0, -1.0, 0.0], [0.0, 0.0, -1.0]].into_iter().zip(pose.angles.axes()) {
            let turn = rotation::separation(rotation::rotate(frame.camera.rotation, own), to_film(axis));
            assert!(turn <= 0.1, "tick {tick}: {turn} degrees from {pose:?}");
        }
        assert!(bars.is_none_or(|bars| (frame.effects[0].value - f64::from(bars)).abs() < 1e-6), "bars at tick {tick}");
    }
}

/// A chain of two bent curves far from the origin, a third apart from them, and a wing of two ships.
fn scene() -> Dte {
    let mut dte = Dte::with_ships(6);
    let [a, b, c] = [[4e6, -200.0, 300.0], [4_004_000.0, 800.0, -1700.0], [4_009_000.0, 0.0, 900.0]];
    dte.curve([1, 2, NO_SHIP, NO_SHIP], [a, b, [50.0, 0.0, 120.0], [-80.0, 30.0, 10.0]]);
    dte.curve([2, 3, NO_SHIP, NO_SHIP], [b, c, [80.0, -30.0, -10.0], [0.0, 90.0, -200.0]]);
    dte.curve([4, 5, NO_SHIP, NO_SHIP], [[4e6, 3000.0, 0.0], [4e6, 3000.0, 9000.0], [300.0, 0.0, 0.0], [0.0; 3]]);
    dte.turn(1, 350, 0).turn(2, 10, 20).turn(3, 150, -10);
    let wing = [dte.ship("Lead", 3, [4_002_000.0, 2000.0, 0.0]), dte.ship("Two", 3, [4_002_500.0, 2000.0, 0.0])];
    dte.group("Wing", &wing);
    dte
}

#[test]
fn a_chained_shot_is_one_shot_on_authored_paths() {
    let mut dte = scene();
    let imported = import(dte.mark(4, 1, 0.25).part("intro", &[&along(0, 7), START]));
    let (stage, mission) = (stage(&imported.film), read(&dte));
    let expected = direct(&mission, |tick, director, fleet| {
        if tick == 0 {
            director.start(Shot::new(Route::Curve(0), 7), fleet);
        }
    });
    assert_agrees(&stage, &expected, mission.path(0).unwrap().length());
    assert_eq!(stage.film().shots().len(), 1);
    assert!(imported.film.lines().count() < 90, "{}", imported.film);
    assert!((sample(&stage, 1.0).lens.fov - 64.01).abs() < 0.005);

    let ticks = mission.path(0).unwrap().camera_ticks(7).into_iter().map(f64::from).collect::<Vec<_>>();
    let marker = stage.events().iter().find(|event| &*event.name == "Point 4").unwrap();
    assert!((marker.time.seconds() * 100.0 - (ticks[0] + 0.25 * ticks[1])).abs() < 1e-3);
}

#[test]
fn targets_carriers_holds_and_followers_agree() {
    let (lead, two) = (6, 7);
    let mut dte = scene();
    let orders = [0x2C, lead, 0x49, 2, 0x32, 9, 0x21, 0x12];
    let watching = [0x49, 0, 0x2C, lead, 0x32, 2, 0x48, 0x48];
    let carried = [0x49, 1, 0x48, 0x32, 2, 0x2C, lead, 0x48];
    let frozen = [0x49, 0, 0x2C, lead, 0x32, 1, 0x48, 0x2D, 0];
    let backing = [0x2C, two, 0x49, 0, 0x32, 2, 0x2C, lead, 0x21, 0x4B];
    let aboard = [0x2C, lead, 0x2C, two, 0x32, 6, 0x48, 0x48];
    dte.part(
        "intro",
        &[&orders, &watching, START, &carried, STACK, &frozen, STACK, &aboard, STACK, &wait(6), &backing],
    );
    let mission = read(&dte);

    let (lead, two) = (usize::from(lead), usize::from(two));
    let shot = |route, target, seconds, carrier, held| {
        let mut shot = Shot::new(route, seconds);
        (shot.target, shot.carrier, shot.held) = (target, carrier, held);
        shot
    };
    let mut followers = Vec::new();
    let expected = direct(&mission, |tick, director, fleet| {
        if tick == 0 {
            followers.push((lead, Follower::new(&mission, FollowOrder::new(2, 9), fleet)));
            director.start(shot(Route::Curve(0), Some(lead), 2, None, None), fleet);
            director.stack(shot(Route::Curve(1), None, 2, Some(lead), None), fleet);
            director.stack(shot(Route::Curve(0), Some(lead), 1, None, Some(Subject::Group(0))), fleet);
            director.stack(shot(Route::Ship(lead), Some(two), 6, None, None), fleet);
        } else if tick == 600 {
            let mut order = FollowOrder::new(0, 2);
            (order.carrier, order.backwards) = (Some(lead), true);
            followers.push((two, Follower::new(&mission, order, fleet)));
        }
        for (ship, follower) in &mut followers {
            // A ship stops at a curve's start, although its goal runs a tick beyond.
            follower.step(1).filter(|frame| frame.t >= 0.0).inspect(|frame| fleet.place(*ship, frame.goal));
        }
    });
    let stage = stage(&import(&dte).film);
    assert_agrees(&stage, &expected, mission.curves()[1].length());
    assert_eq!(stage.film().shots()[2].held.len(), 2);
}

#[test]
fn waits_threads_and_triggers_set_the_cuts() {
    let with = |code: &[&[u8]]| straights(&[FIRST]).part("main", code).clone();
    assert_eq!(shot_lengths(&with(&[&along(0, 9), START, &wait(2), &along(0, 3), START])), [2.0, 3.0]);
    assert_eq!(shot_lengths(&with(&[&along(0, 9), START, WAIT_FOR_CAMERA, STOP, &along(0, 3), STACK])), [9.0, 3.0]);

    let timer = [0x32, 1, 0x32, 1, 0x32, 4, 0x32, 1, 0x21, 0x01];
    assert_eq!(
        shot_lengths(with(&[&timer, &[0x22, 2]]).part("late", &[STOP]).part("sub", &[&along(0, 9), START])),
        [4.0]
    );

    let mut dte = with(&[&along(0, 8), START]);
    let marker = dte.mark(9, 0, 0.5).id(9);
    assert_eq!(shot_lengths(dte.trigger(Some(marker), 3, &[&along(0, 1), START])), [4.01, 1.0]);
}

#[test]
fn shots_whose_timing_is_unknown_play_in_full() {
    let either = [&[0x27, 0, 0x23, 0, 14][..], &along(0, 1), START, &[0x42, 0, 11], &along(0, 2), START];
    assert_eq!(shot_lengths(straights(&[FIRST]).part("main", &either)), [1.0, 2.0]);

    let mut dte = straights(&[FIRST]);
    dte.part("main", &[&along(0, 1), START, &[0x21, 0x07], &along(0, 2), START]);
    assert_eq!((shot_lengths(&dte), codes(&import(&dte).warnings)), (vec![1.0, 2.0], vec!["unknown-timing"]));
}

#[test]
fn a_dead_queue_and_a_full_one_are_warned_of() {
    let stacks = [&along(0, 1), STACK].concat().repeat(11);
    let mut dte = straights(&[FIRST]);
    dte.part("main", &[&along(0, 5), START, STOP, &along(0, 4), STACK, &along(0, 3), START, &stacks]);
    assert_eq!(shot_lengths(&dte), [&[3.0][..], &[1.0; 9]].concat());
    assert_eq!(codes(&import(&dte).warnings), ["never-seen", "dead-queue", "queue-full", "queue-full"]);
}

#[test]
fn what_the_game_does_badly_is_warned_of() {
    let warnings = |dte: &mut Dte| import(dte.part("main", &[&along(0, 1), START])).warnings;
    assert_eq!(codes(&warnings(straights(&[FIRST]).turn(2, 40, 10))), [""; 0]);
    assert_eq!(codes(&warnings(straights(&[FIRST]).turn(1, 20, 10).turn(2, 10, 0))), ["somersault", "long-turn"]);
    assert_eq!(codes(&warnings(&mut straights(&[FIRST, (3, 2, 2000.0, 1000.0)]))), ["loop", "jump"]);
    assert_eq!(
        codes(&warnings(&mut straights(&[(1, 2, 0.0, 1.0), (2, NO_SHIP, 1.0, 999.0)]))),
        ["no-time", "no-end-ship"]
    );
    assert_eq!(codes(&warnings(&mut straights(&[]))), ["no-path"]);

    let mut marked = straights(&[FIRST]);
    (8..).zip([0.0, 0.3, 0.3, 0.5, 0.97, 0.98, 0.995, 0.996]).for_each(|(ship, at)| _ = marked.mark(ship, 0, at));
    let lost = warnings(&mut marked);
    let fates = [(8, "start"), (9, "same place"), (13, "25 frames"), (14, "25 frames"), (15, "ends first")];
    assert_eq!(codes(&lost), ["lost-marker"; 5]);
    for (warning, (ship, fate)) in lost.iter().zip(fates) {
        assert!(warning.message.contains(&format!("(ship {ship})")) && warning.message.contains(fate), "{warning}");
    }
}

#[test]
fn a_mission_without_shots_previews_its_paths() {
    let dte = straights(&[(2, 3, 1000.0, 2000.0), FIRST, (7, 8, 0.0, 5.0)]);
    assert_eq!((shot_lengths(&dte), codes(&import(&dte).warnings)), (vec![5.0, 5.0], vec!["no-shots"]));
}

#[test]
fn any_name_stays_a_name() {
    let mut dte = straights(&[FIRST]);
    let ships = ["camera", "", "a\"]\n[x", "Zoë/1", "twin", "twin"].map(|name| dte.ship(name, 1, [0.0; 3]));
    dte.group("twin", &ships);
    let stage = stage(&import(dte.part("#\n", &[&along(0, 1)[..6], &[0x2D, 0], START])).film);
    assert_eq!((stage.film().actors().len(), stage.film().shots()[0].held.len()), (7, 6));
}

fn any_curve() -> impl Strategy<Value = ([u16; 2], [[f32; 3]; 2], bool)> {
    let ship = || prop_oneof![8 => 1..6_u16, 1 => Just(NO_SHIP), 1 => Just(999)];
    ([ship(), ship()], prop::array::uniform2(prop::array::uniform3(-500.0..500_f32)), prop::bool::weighted(0.1))
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    /// Small pools of ships make loops, jumps and curves without time common.
    #[test]
    fn any_queue_of_shots_agrees_at_every_tick(
        ships in prop::array::uniform6((prop::array::uniform3(-9000.0..9000_f32), -360..360_i16, -90..90_i16)),
        curves in prop::collection::vec(any_curve(), 1..6),
        shots in prop::collection::vec((0..6_u8, 0..4_u8, any::<bool>()), 1..4),
    ) {
        let mut dte = Dte::with_ships(6);
        (0..).zip(ships).for_each(|(ship, (position, yaw, pitch))| _ = dte.place(ship, position).turn(ship, yaw, pitch));
        for ([start, end], [leaving, arriving], is_adrift) in curves {
            let [from, to] = [start, end].map(|ship| ships.get(usize::from(ship)).map_or([7.0; 3], |ship| ship.0));
            dte.curve([start, end, NO_SHIP, NO_SHIP], [if is_adrift { leaving } else { from }, to, leaving, arriving]);
        }
        let push = |&(curve, seconds, is_aimed): &(u8, u8, bool)| {
            [&[0x49, curve][..], if is_aimed { &[0x2C, 0] } else { NONE }, &[0x32, seconds, 0x48, 0x48], STACK].concat()
        };
        let mission = read(dte.part("main", &[&shots.iter().flat_map(push).collect::<Vec<_>>()]));
        let expected = direct(&mission, |tick, director, fleet| {
            for &(curve, seconds, is_aimed) in shots.iter().filter(|_| tick == 0) {
                let mut shot = Shot::new(Route::Curve(curve.into()), seconds.into());
                shot.target = is_aimed.then_some(0);
                director.stack(shot, fleet);
            }
        });
        let shortest = mission.curves().iter().map(|curve| curve.length()).fold(f32::INFINITY, f32::min);
        assert_agrees(&stage(&import(&dte).film), &expected, shortest);
    }
}
