use shotlist_games::starlancer::{Angles, Director, Fleet, Frame, Mission, Route, Shot, Subject, View};

use super::{FIRST, read, straights};
use crate::assert_near;
use crate::files::dte::{Id, NO_SHIP};

fn along(seconds: u32) -> Shot {
    Shot::new(Route::Curve(0), seconds)
}

fn fly_among(mission: &Mission, mut fleet: Fleet, shot: Shot, dt: u16) -> Vec<Frame> {
    let mut director = Director::new(mission);
    director.start(shot, &mut fleet);
    std::iter::from_fn(|| director.step(dt, &mut fleet)).collect()
}

fn fly(mission: &Mission, shot: Shot, dt: u16) -> Vec<Frame> {
    fly_among(mission, Fleet::new(mission), shot, dt)
}

#[test]
fn curves_share_the_ticks_and_overshoot() {
    let mission = read(&straights(&[FIRST, (2, 3, 1000.0, 3000.0)]));
    assert_eq!(mission.path(0).unwrap().camera_ticks(2), [66, 133]);
    let frames = fly(&mission, along(2), 4);
    assert_eq!(frames.len(), 51);
    assert_near(
        [frames[16].t, frames[16].pose.position[2], frames[50].pose.position[2]],
        [1.0303, 997.19, 2996.902],
        1e-3,
    );
    let events: Vec<_> = frames.iter().zip(1..).filter(|(frame, _)| !frame.reached.is_empty()).collect();
    let events: Vec<_> = events.iter().map(|(frame, number)| (*number, frame.reached[0], frame.ends_shot)).collect();
    assert_eq!(events, [(17, 2, false), (51, 3, true)]);
}

#[test]
fn a_curve_with_no_ticks_takes_one_frame_at_its_end() {
    let mission = read(&straights(&[(1, 2, 0.0, 1.0), (2, 3, 1.0, 1001.0)]));
    assert_eq!(mission.path(0).unwrap().camera_ticks(1), [0, 99]);
    let frames = fly(&mission, along(1), 1);
    assert_eq!((frames[0].pose.position[2], &frames[0].reached[..], frames.len()), (1.0, &[2][..], 100));
}

#[test]
fn at_most_one_marker_fires_in_a_frame() {
    let mut dte = straights(&[FIRST]);
    (10..).zip([0.0, 0.25, 0.3, 0.3, 0.4, 0.9]).for_each(|(ship, at)| _ = dte.mark(ship, 0, at));
    let reached: Vec<_> = fly(&read(&dte), along(1), 25).into_iter().map(|frame| frame.reached).collect();
    assert_eq!(reached, [vec![], vec![11], vec![13], vec![14, 2]]);
}

#[test]
fn angles_only_ever_rise() {
    let mission = read(&straights(&[FIRST]));
    let sweep = |[y0, p0, y1, p1]: [f32; 4], dt| {
        let mut fleet = Fleet::new(&mission);
        fleet.turn(1, Angles::new(y0, p0));
        fleet.turn(2, Angles::new(y1, p1));
        fly_among(&mission, fleet, along(1), dt)[0].pose.angles
    };
    let wrapped = sweep([350.0, 0.0, 10.0, 20.0], 25);
    assert_eq!(wrapped, Angles::new(355.0, 5.0));
    assert_near(wrapped.forward(), [-0.0868, -0.0872, 0.9924], 1e-4);
    let somersault = sweep([20.0, 10.0, 10.0, 0.0], 50);
    assert_eq!(somersault, Angles::new(195.0, 185.0));
    assert_near(somersault.forward(), [0.2578, 0.0872, 0.9623], 1e-4);
}

#[test]
fn smooth_motion_rides_with_the_drawn_carrier() {
    let mission = read(straights(&[FIRST]).place(5, [100.0, 0.0, 0.0]));
    let (mut director, mut fleet, mut shot) = (Director::new(&mission), Fleet::new(&mission), along(1));
    shot.carrier = Some(5);
    fleet.place(5, [150.0, 0.0, 0.0]);
    director.start(shot, &mut fleet);
    fleet.place(5, [190.0, -50.0, 30.0]);
    assert_near(director.step(25, &mut fleet).unwrap().pose.position, [90.0, -50.0, 186.25], 1e-3);
    fleet.draw_at(5, [200.0, -50.0, 30.0]);
    assert_near(director.drawn(0.5, &fleet).unwrap().position, [100.0, -50.0, 191.912], 1e-3);
}

#[test]
fn stop_leaves_a_dead_shot_that_only_start_clears() {
    let mission = read(&straights(&[FIRST]));
    let (mut director, mut fleet) = (Director::new(&mission), Fleet::new(&mission));
    director.start(along(1), &mut fleet);
    assert_eq!(director.queue().len(), 1);
    director.stop(&mut fleet);
    assert_eq!(director.queue().len(), 1);
    director.stack(along(2), &mut fleet);
    assert_eq!((director.queue().len(), director.view()), (2, View::COCKPIT));
    assert!(director.is_queue_dead() && director.step(1, &mut fleet).is_none());
    director.start(along(3), &mut fleet);
    assert_eq!(director.queue().len(), 1);
    let taken: Vec<bool> = (0..11).map(|_| director.stack(along(1), &mut fleet)).collect();
    assert_eq!((director.queue().len(), &taken[8..]), (10, &[true, false, false][..]));
    // The view never leaves the director between queued shots.
    assert_eq!(std::iter::from_fn(|| director.step(1, &mut fleet)).count(), 300 + 9 * 100);
}

#[test]
fn holds_reach_into_nested_and_circular_squads() {
    let mut dte = straights(&[FIRST]);
    let group = dte.group("Wing", &[4, 5]);
    let inner = dte.squad("Inner", &[group, Id(group.0 + 2)]);
    dte.squad("Outer", &[inner, dte.id(7)]);
    let mission = read(&dte);
    let (mut director, mut fleet, mut shot) = (Director::new(&mission), Fleet::new(&mission), along(1));
    let held = |fleet: &Fleet| (0..16).filter(|&ship| fleet.is_held(ship)).collect::<Vec<_>>();
    shot.held = Some(Subject::Squad(1));
    director.start(shot, &mut fleet);
    fleet.place(4, [1.0; 3]);
    assert_eq!((held(&fleet), fleet.position(4)), (vec![4, 5, 7], Some([0.0; 3])));
    shot.held = Some(Subject::Ship(5));
    director.start(shot, &mut fleet);
    assert_eq!(held(&fleet), [5]);
    director.step(100, &mut fleet);
    assert_eq!(held(&fleet), []);
}

#[test]
fn the_bars_regrow_for_a_queued_shot_but_not_for_an_interrupting_one() {
    let mission = read(&straights(&[FIRST]));
    let (mut director, mut fleet) = (Director::new(&mission), Fleet::new(&mission));
    director.start(along(9), &mut fleet);
    director.step(40, &mut fleet);
    director.start(along(2), &mut fleet);
    director.stack(along(2), &mut fleet);
    let bars = [0, 150, 50, 10].map(|dt| director.step(dt, &mut fleet).map(|_| director.letterbox()).unwrap());
    assert_near(bars, [0.04, 0.1, 0.0, 0.01], 1e-6);
}

#[test]
fn only_transit_refuses_a_forced_view() {
    let mission = read(&straights(&[FIRST]));
    let (mut director, mut fleet) = (Director::new(&mission), Fleet::new(&mission));
    director.start(along(1), &mut fleet);
    assert!(!director.request_view(View::new(2), &mut fleet));
    assert!(director.force_view(View::new(2), &mut fleet) && director.is_queue_dead());
    fleet.set_player_in_transit(true);
    director.start(along(1), &mut fleet);
    assert_eq!((director.view(), director.step(1, &mut fleet)), (View::new(2), None));
}

#[test]
fn only_the_first_curve_from_a_ship_has_its_ships_created() {
    let mut dte = straights(&[(4, 900, 0.0, 1.0)]);
    dte.curve([1, 2, 6, 5], [[0.0; 3]; 4]).straight(1, 3, 0.0, 1.0).place(3, [7.0; 3]);
    let mission = read(&dte);
    assert_eq!(mission.curve_ships(), [1, 6, 5, 2, 4]);
    let (mut director, mut fleet) = (Director::new(&mission), Fleet::at_start(&mission, []));
    assert_eq!((fleet.exists(3), fleet.position(3)), (false, Some([0.0; 3])));
    director.start(along(1), &mut fleet);
    director.stop(&mut fleet);
    assert_eq!(director.view(), View::DIRECTOR, "Stop does nothing while the player is a placeholder");
}

#[test]
fn a_shot_at_a_ship_moves_with_it_and_raises_nothing() {
    let mission = read(straights(&[]).turn(3, 45, 0).place(4, [0.0, 0.0, -9.0]));
    let (mut director, mut fleet) = (Director::new(&mission), Fleet::new(&mission));
    director.start(Shot::new(Route::Ship(3), 1), &mut fleet);
    fleet.place(3, [1.0, 2.0, 3.0]);
    let frame = director.step(100, &mut fleet).unwrap();
    assert_eq!((frame.pose.position, frame.reached.len(), frame.ends_shot), ([1.0, 2.0, 3.0], 0, true));
    assert_near([frame.pose.angles.yaw], [45.0], 1.0);
}

#[test]
fn missing_ships_and_curves_are_repaired() {
    let mut dte = straights(&[(1, NO_SHIP, 0.0, 10.0), (700, 2, 0.0, 10.0)]);
    let mission = read(dte.turn(1, 180, 0).turn(2, 180, 0).place(3, [5.0, 0.0, 0.0]));
    let mut open_ended = along(1);
    open_ended.carrier = Some(999);
    let last = fly(&mission, open_ended, 100).remove(0);
    assert_eq!((last.pose.angles.yaw, last.pose.position, last.reached.len()), (180.0, [0.0, 0.0, 10.0], 0));
    assert_eq!(fly(&mission, Shot::new(Route::Curve(1), 1), 50)[0].pose.angles.yaw, 90.0);

    let mut nowhere = Shot::new(Route::Curve(9), 2);
    assert_eq!(fly(&mission, nowhere, 1).iter().filter(|frame| frame.pose == Default::default()).count(), 200);
    nowhere.target = Some(3);
    assert_eq!(fly(&mission, nowhere, 1)[0].pose.angles.yaw, 90.0);
}
