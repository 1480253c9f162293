//! Paths, markers and holds.

use crate::{angles, apart, at, near, seconds, stage};
use shotlist::{EventKind, Stage};

fn flying(paths: &str, position: &str) -> Stage {
    stage(&format!("{paths}\nactors.ship.position = {{ {position} }}\nshots = [{{ name = 'a', length = 10 }}]"))
}

/// The distance flown in each of many short steps.
fn steps(stage: &Stage, count: usize) -> Vec<f64> {
    let places: Vec<_> = (0..=count).map(|step| at(stage, 10.0 * step as f64 / count as f64).place("ship")).collect();
    places.windows(2).map(|pair| apart(pair[0], pair[1])).collect()
}

fn markers(stage: &Stage) -> Vec<(&str, f64)> {
    stage
        .events()
        .iter()
        .filter(|event| event.kind == EventKind::Marker)
        .map(|event| (&*event.name, (event.time.seconds() * 1e6).round() / 1e6))
        .collect()
}

#[test]
fn speed_is_constant_across_uneven_gaps() {
    let stage =
        flying("paths.p.points = [[0, 0, 0], [0.1, 0, 0], [1, 0.4, 0], [45, 10, 20], [45.1, 10, 20.05]]", "path = 'p'");
    let steps = steps(&stage, 20_000);
    let mean = steps.iter().sum::<f64>() / steps.len() as f64;
    assert!(steps.iter().all(|step| (step / mean - 1.0).abs() < 1e-3));
    near(at(&stage, 10.0).place("ship"), [45.1, 10.0, 20.05], 1e-9);
}

#[test]
fn a_closed_path_has_no_bump_at_its_seam() {
    let ring = "paths.p = { closed = true, points = [[9, 0, 0], [0, 1, 5], [-4, 0, 0], [0, 0, -7], [9, 0, 0]] }";
    let stage = flying(ring, "path = 'p', progress.keys = [{ at = 0, value = 0.5 }, { at = 10, value = 1.5 }]");
    let [before, seam, after] = [4.9999, 5.0, 5.0001].map(|time| at(&stage, time).actor("ship").pose);
    near(seam.position, [9.0, 0.0, 0.0], 1e-9);
    near([apart(before.position, seam.position) / apart(seam.position, after.position)], [1.0], 1e-4);
    near(before.forward(), after.forward(), 1e-3);
}

#[test]
fn tangents_handles_and_the_curves_own_parameter() {
    let knots = "paths.p.knots = [{ point = [0, 0, 0], handle = 'grip', aim = [350, 0, 0] }, { point = 'end', tangent = [-1000, 0, 0], aim = [10, 20, 0] }]
                 actors = { grip.position = [100, 0, 0], end.position = [0, 0, 1000], ship.position = { path = 'p', timing = 'parameter' } }";
    let stage = stage(&format!("{knots}\nshots = [{{ name = 'a', length = 10 }}]"));
    near(at(&stage, 5.0).place("ship"), [(300.0 + 1000.0) / 8.0, 0.0, 500.0], 1e-9);
    near(angles(at(&stage, 10.0).actor("ship").pose), [10.0, 20.0, 0.0], 1e-9);
    assert!(angles(at(&stage, 5.0).actor("ship").pose)[0].abs() < 10.0);
}

const CHAIN: &str = "
    paths.a = { next = 'b', knots = [{ point = [0, 0, 0] }, { point = [10, 0, 0] }], markers = [{ name = 'go', at = 0 }, { name = 'half', at = 0.5 }] }
    paths.b = { next = 'b', knots = [{ point = [10, 0, 0] }, { point = [40, 0, 0], name = 'home' }] }";

#[test]
fn a_chain_is_flown_once_either_way_and_fires_its_markers() {
    let forwards = flying(CHAIN, "path = 'a', delay = 2");
    near([1.0, 6.0].map(|time| at(&forwards, time).place("ship")[0]), [0.0, 20.0], 1e-7);
    assert_eq!(markers(&forwards), [("go", 0.0), ("half", 3.0), ("a.1", 4.0), ("home", 10.0)]);

    let backwards = flying(CHAIN, "path = 'a', reverse = true, length = 4");
    near(at(&backwards, 1.0).actor("ship").pose.forward(), [-1.0, 0.0, 0.0], 1e-12);
    assert_eq!(markers(&backwards), [("a.1", 3.0), ("half", 3.5), ("go", 4.0)]);
}

#[test]
fn riding_along_adds_the_carriers_displacement() {
    let carrier = "actors.carrier.position.keys = [{ at = 0, value = [5, 0, 0] }, { at = 10, value = [5, 100, 0] }]";
    near(
        at(&flying(&format!("{CHAIN}\n{carrier}"), "path = 'a', ride = 'carrier'"), 5.0).place("ship"),
        [20.0, 50.0, 0.0],
        1e-7,
    );
}

#[test]
fn a_held_actor_stands_still_fires_nothing_and_goes_on_from_there() {
    let stage = stage(&format!(
        "{CHAIN}
        actors.ship.position = {{ path = 'a', length = 4 }}
        actors.wing.position = {{ follow = 'free', lag = 1 }}
        actors.free.position.keys = [{{ at = 0, value = [0, 0, 0] }}, {{ at = 9, value = [90, 0, 0] }}]
        groups = {{ flight = ['wing'], fleet = ['ship', 'flight'] }}
        cues.gun = {{ at = [0.25, 1, 2.5], by = 'ship' }}
        signals.shots.count = 'gun'
        shots = [{{ name = 'a', length = 0.75 }}, {{ name = 'b', length = 1.25, hold = 'fleet' }}, {{ name = 'c', length = 7 }}]"
    ));
    near([0.75, 1.9, 2.0, 3.0].map(|time| at(&stage, time).place("ship")[0]), [7.5, 7.5, 7.5, 17.5], 1e-7);
    near([1.9, 2.0].map(|time| at(&stage, time).place("wing")[0]), [7.5 - 10.0 * (1.0 - (-0.75_f64).exp()); 2], 1e-7);
    assert_eq!(["ship", "wing", "free"].map(|name| at(&stage, 1.0).actor(name).held), [true, true, false]);
    assert_eq!(stage.film().signal("shots", seconds(9.0)), Some(2.0));
    assert_eq!(markers(&stage), [("go", 0.0), ("half", 0.5), ("a.1", 2.25), ("home", 5.25)]);
}

#[test]
fn an_entry_that_a_hold_silences_keeps_its_number() {
    let stage = stage(
        "actors.ship = {}\ncues.gun = { at = [0.5, 1.5, 2.5], by = 'ship' }
         shots = [{ name = 'a', length = 1 }, { name = 'b', length = 1, hold = 'ship' }, { name = 'c', length = 1 }]",
    );
    assert_eq!(["gun.2", "gun.3"].map(|name| stage.film().time(name)), [Ok(seconds(1.5)), Ok(seconds(2.5))]);
}
