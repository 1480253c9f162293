use shotlist_games::starlancer::{Fleet, FollowOrder, Follower, FollowerFrame, Mission};

use super::{FIRST, read, straights};
use crate::assert_near;

fn follow(mission: &Mission, seconds: u32, backwards: bool) -> Vec<FollowerFrame> {
    let mut order = FollowOrder::new(0, seconds);
    order.backwards = backwards;
    let mut follower = Follower::new(mission, order, &Fleet::new(mission));
    let frames = std::iter::from_fn(|| follower.step(1)).collect();
    assert!(follower.is_finished() && follower.step(1).is_none());
    frames
}

#[test]
fn backwards_takes_an_extra_tick_on_each_curve_and_raises_nothing() {
    let mission = read(straights(&[FIRST, (2, 3, 1000.0, 4000.0)]).mark(9, 1, 0.5));
    assert_eq!(mission.path(0).unwrap().follower_ticks(4), [100, 300]);
    let frames = follow(&mission, 4, true);
    assert_near([frames[74].goal[2]], [3531.25], 1e-3);
    assert_eq!((frames[300].curve, frames[301].curve, frames.len()), (1, 0, 402));
    assert!(frames.iter().all(|frame| frame.reached.is_empty()));
}

#[test]
fn forwards_raises_markers_and_ends() {
    let mission = read(straights(&[FIRST, (2, 3, 1000.0, 4000.0)]).mark(9, 1, 0.5));
    let frames = follow(&mission, 4, false);
    let events: Vec<_> =
        frames.iter().zip(1..).flat_map(|(frame, tick)| Some((tick, *frame.reached.first()?))).collect();
    assert_eq!(events, [(100, 2), (251, 9), (400, 3)]);
}

#[test]
fn the_approach_is_shifted_by_where_the_carrier_was() {
    let mission = read(&straights(&[FIRST]));
    let (mut fleet, mut order) = (Fleet::new(&mission), FollowOrder::new(0, 1));
    fleet.place(5, [7.0, 0.0, 0.0]);
    order.carrier = Some(5);
    let approach = Follower::new(&mission, order, &fleet).approach().unwrap();
    assert_eq!(approach.position, [7.0, 0.0, 0.0]);
    assert_near(approach.facing, [7.0, 0.0, 4.672], 1e-3);
    (order.backwards, order.seconds) = (true, 0);
    let approach = Follower::new(&mission, order, &fleet).approach().unwrap();
    assert_eq!((approach.position[2], approach.facing[2]), (1000.0, 0.0));
}

#[test]
fn loops_end_and_long_times_are_clamped() {
    let looping = read(&straights(&[FIRST, (3, 2, 2000.0, 1000.0), (8, 9, 0.0, 1.0), (10, 11, 0.0, 1.0)]));
    assert_eq!(follow(&looping, 4, false).len(), 400);
    assert_eq!(follow(&looping, 4, true).len(), 202, "the way back skips the repeats");
    assert_eq!(follow(&read(&straights(&[FIRST])), 1000, false).len(), 65535);
}
