use crate::{near, seeded, usual_lens};
use proptest::prelude::*;
use shotlist_math::{Projection, framing, rotation, sphere};

fn lands(rotation: [f64; 4], direction: [f64; 3], lens: Projection) -> [f64; 2] {
    lens.project(rotation::unrotate(rotation, direction)).unwrap()
}

#[test]
fn the_shortest_arc_tilts_the_horizon_and_the_level_solver_does_not() {
    let (target, ray) = ([0.0, -0.5, -1.0], usual_lens().ray([0.8, 0.3]));
    let arc = framing::arc_aim(target, ray, [0.0, 1.0, 0.0]).rotation;
    near(arc, [-0.298918, 0.199266, -0.047040, 0.932056], 1e-6);
    near([rotation::rotate(arc, [1.0, 0.0, 0.0])[1].asin().to_degrees()], [-11.936], 1e-3);
    near(rotation::to_angles(framing::level_aim(target, ray).rotation), [26.53470, -38.60709, 0.0], 1e-5);
}

#[test]
fn the_second_of_two_targets_misses_by_the_residual() {
    let rays = [[0.65, 0.55], [0.45, 0.43]].map(|mark| usual_lens().ray(mark));
    near([rotation::separation(rays[0], rays[1])], [17.58579], 1e-5);
    let targets = [[0.0, 0.0, -1.0], rotation::rotate(rotation::from_angles([20.0, 0.0, 0.0]), [0.0, 0.0, -1.0])];
    let aim = framing::pair_aim(targets, rays);
    near(lands(aim.rotation, targets[0], usual_lens()), [0.65, 0.55], 1e-12);
    near(lands(aim.rotation, targets[1], usual_lens()), [0.422549, 0.413529], 1e-6);
    near([aim.residual], [20.0 - 17.58579], 1e-5);

    let radius = sphere::angular_radius(4.3).unwrap();
    let light = sphere::illumination(rays[0], rays[1], radius);
    near([radius, light.clearance, light.phase], [13.44773, 4.13806, 162.41421], 1e-5);
}

#[test]
fn an_eclipse_fades_to_a_level_roll() {
    let rays = [[0.5, 0.5], [0.5, 0.4]].map(|mark| usual_lens().ray(mark));
    let roll = |apart: f64| {
        rotation::to_angles(framing::pair_aim([[0.0, 0.0, -1.0], [apart.to_radians().tan(), 0.0, -1.0]], rays).rotation)
            [2]
    };
    // A second target to the right is brought above by rolling a quarter turn.
    near([roll(1.0), roll(0.25), roll(1e-9), roll(0.0)], [-90.0, -45.0, 0.0, 0.0], 1e-3);
}

#[test]
fn impossible_aims_are_clamped() {
    near(rotation::to_angles(framing::level_aim([0.0, -3.0, 0.0], [0.0, 0.0, -1.0]).rotation), [0.0, -90.0, 0.0], 1e-6);
    let ray = usual_lens().ray([0.9, 0.5]);
    let high = rotation::rotate(rotation::from_angles([0.0, 80.0, 0.0]), [0.0, 0.0, -1.0]);
    let aim = framing::level_aim(high, ray);
    // Pitched straight up, a level camera's ray at that mark still lies its own angle off the vertical.
    near([aim.residual], [rotation::separation(ray, [0.0, 0.0, -1.0]) - 10.0], 1e-9);
    assert_eq!(framing::level_aim([0.0; 3], ray).rotation, rotation::IDENTITY);
}

#[test]
fn in_line_with_the_light_rounding_does_not_choose_the_horizon() {
    let light = [0.6, 0.0, 0.8];
    for nudge in [-3e-16, 0.0, 3e-16] {
        let vertical = [0.6 + nudge, nudge, 0.8];
        // From two radii the horizon is 60° round, here along +Y × light.
        let out = 0.75_f64.sqrt();
        near(sphere::horizon(vertical, light, 2.0), [0.3 + 0.8 * out, 0.0, 0.4 - 0.6 * out], 1e-12);
        near(sphere::glint(vertical.map(|axis| -axis), light), [-0.6, 0.0, -0.8], 1e-12);
    }
}

fn direction(steepest: f64) -> impl Strategy<Value = [f64; 3]> {
    (-180.0..180.0, -steepest..steepest)
        .prop_map(|(yaw, pitch)| rotation::rotate(rotation::from_angles([yaw, pitch, 0.0]), [0.0, 0.0, -1.0]))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn one_target_lands_on_its_mark(target in direction(35.0), mark in [0.0..1.0, 0.0..1.0], fov in 1.0..60.0) {
        let lens = Projection::new(fov, 16.0 / 9.0);
        let level = framing::level_aim(target, lens.ray(mark)).rotation;
        near(lands(level, target, lens), mark, 1e-9);
        near([rotation::rotate(level, [1.0, 0.0, 0.0])[1]], [0.0], 1e-12);
        near(lands(framing::arc_aim(target, lens.ray(mark), [0.0, 1.0, 0.0]).rotation, target, lens), mark, 1e-9);
    }

    #[test]
    fn two_targets_that_fit_both_land(angles in [-180.0..180.0, -80.0..80.0, -180.0..180.0], first in [0.0..0.4, 0.0..1.0], second in [0.6..1.0, 0.0..1.0]) {
        let rays = [first, second].map(|mark| usual_lens().ray(mark));
        let camera = rotation::from_angles(angles);
        let aim = framing::pair_aim(rays.map(|ray| rotation::rotate(camera, ray)), rays);
        near([rotation::between(aim.rotation, camera), aim.residual], [0.0; 2], 1e-9);
        near(rotation::to_angles(camera), angles, 1e-9);
    }

    #[test]
    fn a_stand_off_has_the_phase_asked_for(light in direction(89.0), phase in 0.0..180.0, tilt in -180.0..180.0, swing in -90.0..90.0_f64) {
        near([rotation::separation(sphere::by_phase(light, phase, tilt), light)], [phase], 1e-9);
        near([rotation::separation(sphere::by_swing(light, swing, 0.0), light)], [180.0 - swing.abs()], 1e-9);
    }

    #[test]
    fn a_sphere_is_recovered_from_part_of_its_limb(centre in direction(89.0), radius in 5.0..80.0) {
        let rays = [0.0, 20.0, 45.0, 70.0].map(|around| sphere::limb_ray(centre, radius, around));
        let (found, found_radius) = sphere::fit_limb(&rays).unwrap();
        near([rotation::separation(found, centre), found_radius], [0.0, radius], 1e-5);
    }
}
