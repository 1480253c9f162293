//! Characters' actions, and the times that follow from them, on every generated body.

use crate::acting::{cast, on_every_body, refusal};
use crate::bodies::{ANKLE, RECIPES};
use crate::{Still, angles, at, near};
use glam::{DVec3, Vec3Swizzles};
use shotlist::{EventKind, Stage};

const STEP: f64 = 1.0 / 60.0;

fn time(stage: &Stage, moment: &str) -> f64 {
    stage.film().time(moment).unwrap().seconds()
}

fn frames<'a>(stage: &'a Stage, from: &str, to: &str) -> Vec<Still<'a>> {
    let [from, to] = [from, to].map(|moment| time(stage, moment));
    (0..=((to - from) / STEP) as u32).map(|step| at(stage, from + f64::from(step) * STEP)).collect()
}

/// The most metres a second that something moves.
fn top_speed(frames: &[Still], place: impl Fn(&Still) -> DVec3) -> f64 {
    frames.windows(2).map(|pair| place(&pair[0]).distance(place(&pair[1])) / STEP).fold(0.0, f64::max)
}

/// Asserts that a foot on the ground stays put, and gives how many steps are taken.
#[track_caller]
fn steps_without_sliding(frames: &[Still], ankle: f64) -> usize {
    let mut steps = 0;
    for (pair, foot) in frames.windows(2).flat_map(|pair| [(pair, "left-foot"), (pair, "right-foot")]) {
        let [from, to] = [&pair[0], &pair[1]].map(|frame| frame.bone("ann", foot));
        let [was_down, is_down] = [from, to].map(|foot| foot.y < 1.02 * ankle);
        assert!(
            !(was_down && is_down) || (to - from).xz().length() < 0.1 * STEP,
            "{foot} slides at {:?}",
            pair[0].time.seconds()
        );
        assert!(to.y > 0.95 * ankle);
        steps += usize::from(is_down && !was_down);
    }
    steps
}

#[test]
fn walks_runs_and_turns_are_stepped_with_no_sliding_at_any_scale() {
    for scale in [0.5, 1.0, 2.0] {
        let text = format!(
            "paths.arc.points = [[0, 0, 0], [1, 0, -3], [4, 0, -4]]
            actors.ann = {{ character = 'ann', scale = {scale}, do = [{{ walk = 'arc', name = 'w' }}, {{ face = 45, name = 't' }}, {{ run = [4, 0, 9], name = 'r' }}] }}
            shots = [{{ name = 'a', until = 'r.end + 1' }}]"
        );
        on_every_body(&text, |body, stage| {
            let all = frames(stage, "0", "a.end");
            assert!(
                steps_without_sliding(&all, ANKLE * scale) > 8
                    && steps_without_sliding(&frames(stage, "t.start", "t.end + 0.02"), ANKLE * scale) >= 2
            );
            near(at(stage, time(stage, "w.end")).place("ann"), [4.0, 0.0, -4.0], 1e-9);
            near(angles(at(stage, time(stage, "t.end")).actor("ann").pose), [45.0, 0.0, 0.0], 1e-9);
            near(all[all.len() - 1].place("ann"), [4.0, 0.0, 9.0], 1e-9);
            // It neither lunges nor sets off with a jerk.
            let lowest =
                frames(stage, "0", "t.end").iter().map(|frame| frame.bone("ann", "hips").y).fold(f64::MAX, f64::min);
            assert!(lowest > scale * (ANKLE + 0.8 * body.leg), "{lowest}");
            assert!(top_speed(&all[..3], |frame| frame.place("ann").into()) < 0.1);
        });
    }
}

#[test]
fn a_written_speed_is_kept() {
    on_every_body("actors.ann = { character = 'ann', do = [{ walk = [0, 0, -20], speed = 0.9 }] }", |_, stage| {
        near([at(stage, 5.0).place("ann")[2] - at(stage, 15.0).place("ann")[2]], [9.0], 1e-6);
    });
}

#[test]
fn a_walk_goes_round_furniture_and_people_and_stops_to_talk() {
    let text = "actors.table = { shape.box = [3, 0.8, 1], position = [0, 0.4, -3] }
        actors.bob = { character = 'bob', position = [0, 0, -6.5] }
        actors.ann = { character = 'ann', do = [{ walk = [0, 0, -10] }, { walk = 'bob', name = 'back' }] }
        shots = [{ name = 'a', until = 'back.end' }]";
    on_every_body(text, |_, stage| {
        let all = frames(stage, "0", "a.end");
        for place in all.iter().map(|frame| DVec3::from(frame.place("ann"))) {
            let outside =
                ((place - DVec3::new(0.0, 0.0, -3.0)).abs().xz() - glam::DVec2::new(1.5, 0.5)).max(glam::DVec2::ZERO);
            assert!(outside.length() > 0.2 && place.distance(DVec3::new(0.0, 0.0, -6.5)) > 0.4, "{place}");
        }
        let last = all[all.len() - 1].actor("ann").pose;
        assert!((1.0..1.6).contains(&(-6.5 - last.position[2])) && last.forward()[2] > 0.99, "{last:?}");
    });
}

#[test]
fn a_sitter_meets_the_height_of_any_seat_and_gets_up_again() {
    for height in [0.3, 0.45, 0.8] {
        let text = format!(
            "actors.seat = {{ shape.cylinder = {{ radius = 0.25, height = {height} }}, position = [3, {}, 0], aim.yaw = 180 }}
            actors.ann = {{ character = 'ann', do = [{{ sit = 'seat', name = 's' }}, {{ stand = true, at = 's.end + 1', name = 'u' }}] }}",
            0.5 * height
        );
        on_every_body(&text, |body, stage| {
            let seated = at(stage, time(stage, "s.end + 0.9"));
            let hips = seated.bone("ann", "left-thigh").midpoint(seated.bone("ann", "right-thigh"));
            assert!(hips.xz().distance([3.0, 0.0].into()) < 0.2 && (0.02..0.13).contains(&(hips.y - height)), "{hips}");
            assert!(
                seated.bone("ann", "left-shin").z > hips.z + 0.3 * body.leg
                    && seated.bone("ann", "left-foot").y > 0.95 * ANKLE
            );
            near([at(stage, time(stage, "u.end + 1")).bone("ann", "hips").y], [ANKLE + body.leg], 0.02);
            assert!(top_speed(&frames(stage, "0", "u.end + 1"), |frame| frame.bone("ann", "hips")) < 2.2);
        });
    }
}

const KEY: &str = "actors.key = { shape.box = [0.02, 0.02, 0.2], parent = { actor = 'ann', bone = 'right-hand' } }";

#[test]
fn for_a_gift_two_hands_meet_and_the_prop_never_jumps() {
    for bob in [
        "position = [3, 0, -2]",
        "position = [0, 0, -0.4]",
        "seated = 'seat'",
        "position.keys = [{ at = 0, value = [0, 0, -3] }], aim.yaw = 180",
    ] {
        let text = format!(
            "{KEY}\nactors.seat = {{ shape.box = [0.4, 0.45, 0.4], position = [-3, 0.225, 0] }}
            actors.bob = {{ character = 'bob', {bob} }}
            actors.ann = {{ character = 'ann', gaze = [{{ to = 'key' }}], do = [{{ give = 'key', to = 'bob', name = 'g' }}] }}"
        );
        on_every_body(&text, |_, stage| {
            let all = frames(stage, "0", "g.end + 1");
            let apart =
                all.iter().map(|frame| frame.bone("ann", "right-hand").distance(frame.bone("bob", "right-hand")));
            assert!(apart.fold(f64::MAX, f64::min) < 0.16, "{bob}");
            assert!(top_speed(&all, |frame| frame.actor("key").pose.to_world([0.0, 0.0, 0.1]).into()) < 3.5, "{bob}");
            near(all[0].place("key"), all[0].bone("ann", "right-hand").into(), 1e-9);
            near(all[all.len() - 1].place("key"), all[all.len() - 1].bone("bob", "right-hand").into(), 1e-9);
        });
    }
}

#[test]
fn a_prop_is_taken_from_the_floor_and_put_on_a_table() {
    let text = "actors.cup = { shape.box = [0.1, 0.1, 0.1], position = [2, 0.05, 0] }
        actors.table = { shape.box = [1, 0.6, 1], position = [-2, 0.3, 0] }
        actors.ann = { character = 'ann', do = [{ take = 'cup', hand = 'left', name = 't' }, { put = 'cup', on = 'table', name = 'p' }] }";
    on_every_body(text, |_, stage| {
        let taking = frames(stage, "0", "t.end");
        let miss = taking
            .iter()
            .map(|frame| frame.bone("ann", "left-hand").distance(DVec3::new(2.0, 0.05, 0.0)))
            .fold(f64::MAX, f64::min);
        assert!(miss < 0.1, "{miss}");
        let held = at(stage, time(stage, "t.end + 0.5"));
        near(held.place("cup"), held.bone("ann", "left-hand").into(), 1e-9);
        let [x, y, z] = at(stage, time(stage, "p.end")).place("cup");
        // The table's triangles are in single precision.
        assert!((-2.45..-1.55).contains(&x) && (y - 0.65).abs() < 1e-7 && z.abs() < 0.45, "{x} {y} {z}");
        assert!(top_speed(&frames(stage, "0", "p.end"), |frame| frame.place("cup").into()) < 3.5);
    });
}

#[test]
fn shots_cues_keys_and_actions_are_timed_from_one_another() {
    let text = "cues.bell.at = 'bow.end + 0.5'
        signals.dim.keys = [{ at = 'bow.start', value = 0 }, { at = 3.5, value = 1 }]
        actors.ann = { character = 'ann', do = [{ play = 'Bow', at = 2, name = 'bow' }, { play = 'Slide', at = 'b.end', speed = 0.5, name = 'slide' }] }
        actors.bob = { character = 'bob', position = [5, 0, 0], do = [{ play = 'Bow', at = 'bell', length = 3, name = 'reply' }] }
        shots = [{ name = 'a', until = 'reply.end' }, { name = 'b', length = 1 }, { name = 'c', until = 'slide.end + 1' }]";
    on_every_body(text, |_, stage| {
        assert_eq!(
            ["bow.end", "bell", "a.end", "slide.start", "c.end"].map(|moment| time(stage, moment)),
            [3.0, 3.5, 6.5, 7.5, 10.5]
        );
        assert_eq!([2.0, 3.5].map(|time| at(stage, time).signal("dim")), [0.0, 1.0]);
        near(at(stage, 10.0).bone("ann", "hips").with_y(0.0).into(), [0.0, 0.0, -2.0], 1e-5);
    });
}

#[test]
fn a_paths_markers_are_moments() {
    let text = "paths.road = { points = [[9, 0, 0], [9, 0, -10]], markers = [{ name = 'gate', at = 0.8 }] }
        paths.hall = { points = [[0, 0, 0], [0, 0, -6]], markers = [{ name = 'door', at = 0.25 }] }
        actors.cart.position = { path = 'road', length = 10 }
        actors.ann = { character = 'ann', do = [{ walk = 'hall', at = 'gate' }] }
        cues.creak.at = 'door'
        shots = [{ name = 'a', until = 'gate - 1' }, { name = 'b', until = 'creak + 1' }]";
    on_every_body(text, |_, stage| {
        near([time(stage, "a.end"), at(stage, time(stage, "creak")).place("ann")[2]], [7.0, -1.5], 1e-3);
        let passed = stage
            .events()
            .iter()
            .filter(|event| event.kind == EventKind::Marker)
            .map(|event| (&*event.name, event.time.seconds()));
        assert!(passed.eq([("gate", time(stage, "gate")), ("door", time(stage, "creak"))]));
    });
}

#[test]
fn actions_are_planned_on_a_set_that_they_have_moved() {
    let text = "actors.mark.position = { keys = [{ at = 0, value = [5, 0, 0] }, { at = 'wait.end', value = [0, 0, -5] }, { at = 'wait.end + 2', value = [9, 0, 9] }], spline = 'step' }
        actors.ann = { character = 'ann', do = [{ play = 'Bow', length = 6, name = 'wait' }, { walk = 'mark' }] }";
    near(at(&cast(&RECIPES[0], text).unwrap(), 29.0).place("ann"), [0.0, 0.0, -5.0], 1e-9);
}

#[test]
fn a_film_with_actions_plays_in_a_host_that_opens_no_models() {
    let stage = crate::stage(
        "characters.a.model = 'a.glb'\nactors.ann = { character = 'a', do = [{ walk = [0, 0, -9], name = 'w' }] }\nshots = [{ name = 'a', until = 'w.end' }]",
    );
    assert_eq!(
        (at(&stage, 99.0).place("ann"), &*stage.film().clips()[at(&stage, 3.0).clips[0].name]),
        ([0.0, 0.0, -9.0], "walk")
    );
}

#[test]
fn what_cannot_be_done_is_an_error_at_its_line() {
    let set = format!(
        "{KEY}\nactors.shelf = {{ shape.box = [1, 3, 1], position = [4, 1.5, 0] }}\nactors.cup.position = [-4, 5, 0]
        actors.bob = {{ character = 'bob', position = [0, 0, -3], do = [{{ play = 'Bow', length = 9, name = 'bow' }}] }}
        paths.shelf.points = [[0, 0, 0], [1, 0, 0]]\ncues.go.at = 'x.end'"
    );
    for (action, expected) in [
        ("sit = 'shelf'", "`shelf` is out of reach: its top is 3.00 m above the floor"),
        ("take = 'cup'", "`cup` is out of reach"),
        ("give = 'cup', to = 'bob', at = 10", "`ann` does not hold `cup`"),
        ("give = 'key', to = 'bob', at = 2", "`bob` is busy until 9.00 s"),
        ("give = 'key', to = 'shelf'", "`shelf` is not a character"),
        ("take = 'key'", "`ann` is holding `key`"),
        ("stand = true", "`ann` is not sitting"),
        ("walk = 'shelf'", "`shelf` is both a path and an actor"),
        ("walk = [4, 0, 0]", "finds no way to that point"),
        ("walk = [1e9, 0, 9]", "more than the limit of an hour"),
        ("play = 'Dance'", "`ann` has no clip `Dance`"),
        ("face = 90, at = 'go'", "circle: action `x` waits for cue `go`, which waits for `x.end`"),
    ] {
        let text = format!("{set}\nactors.ann = {{ character = 'ann', do = [{{ {action}, name = 'x' }}] }}");
        let errors = cast(&RECIPES[0], &text).unwrap_err();
        assert!(errors.list()[0].message.contains(expected) && errors.list()[0].location.line == 11, "{errors}");
    }
    for (text, expected) in [
        ("actors.ann = { character = 'ann', do = [{ face = 9, name = 'a' }] }", "action `a` has the name of a shot"),
        ("actors.ann = { model = 'toy.glb', do = [{ face = 9 }] }", "`ann` is not a character"),
        (
            "actors.ann = { character = 'ann', parent = 'camera', do = [{ face = 9 }] }",
            "moved both by its actions and by its `parent`",
        ),
        (
            "actors.ann = { character = 'ann', do = [{ face = 9, name = 'x', at = 'b.start' }] }\nshots = [{ name = 'a', until = 'x.end' }, { name = 'b', length = 1 }]",
            "shot `a` waits for `x.end`",
        ),
        (
            "actors.ann = { character = 'ann', do = [{ play = 'Bow', name = 'x' }] }\nshots = [{ name = 'a', length = 1.5 }, { name = 'b', until = 'x.end' }]",
            "starts at 1.500 s, so it cannot end at 1.000 s",
        ),
        (
            "paths.p = { points = [[0, 0, 0], [1, 0, 0]], markers = [{ name = 'm', at = 0.5 }] }\ncues.c.at = 'm'",
            "nothing ever passes the marker `m`",
        ),
    ] {
        assert!(refusal(text).contains(expected), "{}", refusal(text));
    }
}
