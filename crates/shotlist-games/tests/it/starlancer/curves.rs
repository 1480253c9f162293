use shotlist_games::starlancer::{Angles, Curve, Screen};

use super::{FIRST, read, straights};
use crate::assert_near;
use crate::files::dte::{Dte, NO_SHIP};

fn bent(leaving: [f32; 3], arriving: [f32; 3]) -> Curve {
    read(Dte::with_ships(3).curve([1, 2, NO_SHIP, NO_SHIP], [[0.0; 3], [0.0, 0.0, 1000.0], leaving, arriving])).curves()
        [0]
}

#[test]
fn zero_tangents_ease_and_overshoot() {
    let curve = bent([0.0; 3], [0.0; 3]);
    assert_near([0.25, 0.5, 1.1].map(|t| curve.eval(t)[2]), [156.25, 500.0, 968.0], 1e-3);
    assert_near([curve.length()], [1000.0], 1e-3);
}

#[test]
fn equal_tangents_make_an_arch() {
    let curve = bent([100.0, 0.0, 0.0], [100.0, 0.0, 0.0]);
    assert_near(curve.eval(0.25), [187.5, 0.0, 156.25], 1e-3);
    assert_near(curve.eval(0.5), [250.0, 0.0, 500.0], 1e-3);
    assert_near([curve.length()], [1220.731], 1e-3);
}

#[test]
fn opposite_tangents_make_an_s() {
    let curve = bent([100.0, 0.0, 0.0], [-100.0, 0.0, 0.0]);
    assert_near(curve.eval(0.25), [93.75, 0.0, 156.25], 1e-3);
    assert_near(curve.eval(0.75), [-93.75, 0.0, 843.75], 1e-3);
    assert_near([curve.length()], [1139.654], 1e-3);
}

#[test]
fn a_curve_is_remade_from_four_points() {
    let handles = [[150.0, -200.0, 420.0], [4180.0, 770.0, -1710.0]];
    let curve = Curve::from_points([100.0, -200.0, 300.0], handles, [4100.0, 800.0, -1700.0]);
    assert_eq!((curve.leaving, curve.arriving), ([50.0, 0.0, 120.0], [-80.0, 30.0, 10.0]));
    assert_eq!(curve.handle_positions(), handles);
    assert_near(curve.eval(0.3), [987.1, 34.9, 50.7], 1e-3);
    assert_near([curve.length()], [4649.764], 1e-3);
}

#[test]
fn a_curve_that_ends_at_the_same_ship_can_win_the_chain() {
    let mut dte = straights(&[FIRST, (3, 2, 2000.0, 1000.0), (2, 4, 1000.0, 4000.0)]);
    let path = read(&dte).path(0).unwrap();
    assert_eq!((path.curves(), path.length(), path.camera_ticks(4)), (&[0, 1, 0][..], 3000.0, vec![133; 3]));
    assert!(path.loops());

    let path = read(dte.straight(8, 9, 0.0, 5.0)).path(0).unwrap();
    assert_eq!((path.curves(), path.length(), path.camera_ticks(5)), (&[0, 1, 0, 1][..], 4000.0, vec![125; 4]));
}

#[test]
fn a_path_of_no_length_gives_every_curve_the_whole_time() {
    let path = read(&straights(&[(1, 2, 0.0, 0.0), (2, 3, 0.0, 0.0)])).path(0).unwrap();
    assert_eq!((path.length(), path.camera_ticks(3)), (0.0, vec![300, 300]));
    assert!(!path.loops());
}

#[test]
fn none_never_chains_to_none() {
    let mission = read(&straights(&[(1, NO_SHIP, 0.0, 1.0), (NO_SHIP, 3, 1.0, 2.0)]));
    assert_eq!(mission.successor(0), None);
    assert!(mission.path(2).is_none());
}

#[test]
fn runtime_angles_lose_precision() {
    let cases = [([60, 20], [60, 37]), ([30, -10], [30, -11]), ([-30, 10], [330, 12]), ([150, -10], [150, 348_i16])];
    for ([yaw, pitch], expected) in cases.map(|(authored, runtime): ([i16; 2], _)| (authored.map(f32::from), runtime)) {
        let runtime = Angles::runtime(Angles::new(yaw, pitch).forward());
        assert_near([runtime.yaw], [expected[0].into()], 1.0);
        assert_eq!(runtime.pitch, f32::from(expected[1]));
    }
    assert_eq!(Angles::runtime([0.0, 0.0, -1.0]), Angles::new(180.0, 0.0));
}

#[test]
fn aiming_turns_right_and_up() {
    let angles = Angles::aiming([300.0, -400.0, 400.0]);
    assert_near([angles.yaw, angles.pitch], [36.870, 38.660], 1e-3);
    assert_near(angles.forward(), [0.4685, -0.6247, 0.6247], 1e-4);
    assert_eq!(Angles::aiming([0.0, 0.0, -0.0]).forward(), [0.0, 0.0, 1.0]);
}

#[test]
fn the_lens_keeps_its_height_on_any_screen() {
    assert_near(Screen::new(640, 480).project([100.0, -50.0, 1000.0]).unwrap(), [358.394, 220.804], 1e-3);
    assert_near(Screen::new(1000, 480).project([100.0, -50.0, 1000.0]).unwrap(), [538.392, 220.804], 1e-3);
    assert_eq!(Screen::new(640, 480).project([0.0, 0.0, -1.0]), None);
    assert!((Screen::vertical_fov() - 64.01).abs() < 0.005);
}
