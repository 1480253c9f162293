//! Slow motion: the action advances by the integral of each shot's `speed`.

use crate::acting::{cast, refusal};
use crate::bodies::RECIPES;
use crate::{at, near, stage};
use shotlist::{Film, Stage, World};

/// The action has run 1 s by the first cut, 2 s by the second, 3 s by the third, and stands still for 2 s after that.
const SHOTS: &str = "shots = [
    { name = 'a', length = 1 },
    { name = 'half', length = 2, speed = 0.5, camera.position.keys = [{ at = 0, value = [0, 0, 0] }, { at = 2, value = [2, 0, 0] }] },
    { name = 'ramp', length = 2, speed = { spline = 'linear', keys = [{ at = 0, value = 1 }, { at = 2, value = 0 }] } },
    { name = 'freeze', length = 2, speed = 0 },
    { name = 'b', length = 9 },
]";
const RUNNER: &str = "actors.runner.position = { spline = 'linear', keys = [{ at = 0, value = [0, 0, 0] }, { at = 20, value = [20, 0, 0] }] }";

fn slowed(text: &str) -> Stage {
    stage(&format!("{RUNNER}\n{text}\n{SHOTS}"))
}

#[test]
fn a_track_advances_by_the_integral_and_a_shots_own_camera_does_not() {
    let stage = slowed("titles.t = { text = 't', at = 6, length = 0.5 }");
    let places = [1.0, 2.0, 3.0, 4.0, 5.0, 6.5, 8.0].map(|time| at(&stage, time).place("runner")[0]);
    near(places, [1.0, 1.5, 2.0, 2.75, 3.0, 3.0, 4.0], 1e-6);
    assert_eq!(at(&stage, 5.5).actors, at(&stage, 6.9).actors);
    near([at(&stage, 2.0).camera.position[0], at(&stage, 6.2).titles[0].opacity], [1.0, 1.0], 1e-9);
}

#[test]
fn a_key_at_a_named_moment_still_lands_on_it() {
    let stage = slowed(
        "cues.hit.at = 2.5\nsignals.s = { spline = 'linear', keys = [{ at = 0, value = 0 }, { at = 'hit', value = 7 }] }",
    );
    near([at(&stage, 1.0).signal("s"), at(&stage, 2.5).signal("s")], [4.0, 7.0], 1e-6);
}

#[test]
fn lags_kicks_and_spawns_are_those_of_the_same_film_at_full_speed() {
    let text = |fire: f64| {
        format!(
            "cues.fire.at = {fire}
            overlays.kick = {{ on = 'gun', kick = {{ on = 'fire', back = 1, rise = 0.4 }} }}
            actors.gun = {{}}
            actors.dog.position = {{ follow = 'runner', lag = 0.7 }}
            actors.shell.spawn = {{ on = 'fire', from = 'runner', velocity = [0, 3, 0], gravity = [0, -9.8, 0], life = 2 }}"
        )
    };
    let (slow, plain) =
        (slowed(&text(2.0)), stage(&format!("{RUNNER}\n{}\nshots = [{{ name = 'a', length = 9 }}]", text(1.5))));
    for (screen, action) in [(2.6, 1.8), (4.0, 2.75), (6.0, 3.0), (7.4, 3.4), (7.6, 3.6)] {
        for actor in ["gun", "dog", "shell.1"] {
            let (slow, plain) = (at(&slow, screen).actor(actor), at(&plain, action).actor(actor));
            near(slow.pose.position, plain.pose.position, 1e-4);
            assert_eq!(slow.visible, plain.visible, "{actor} at {screen}");
        }
    }
}

#[test]
fn an_effect_changes_rate_and_music_does_not() {
    struct TwoSeconds;
    impl World for TwoSeconds {
        fn sound_length(&self, _: &std::path::Path) -> Result<Option<f64>, String> {
            Ok(Some(2.0))
        }
    }
    let text =
        format!("format = 1\nsounds = {{ bang.file = 'a.wav', tune = {{ file = 'a.wav', kind = 'music' }} }}\n{SHOTS}");
    let stage = Film::parse(&text).unwrap().prepare(&TwoSeconds).unwrap();
    let states = at(&stage, 1.5).sounds.clone();
    near([states[0].position, states[0].rate, states[1].position, states[1].rate], [1.25, 0.5, 1.5, 1.0], 1e-9);
    near([0, 1].map(|sound| stage.sounds()[sound].end.seconds()), [3.0, 2.0], 1e-6);
}

const WALK: &str =
    "actors.ann = { character = 'ann', position = [0, 0, 0], do = [{ walk = [0, 0, -5], at = 1, name = 'go' }] }";

#[test]
fn a_shot_can_slow_the_very_action_that_it_is_timed_from() {
    let film = |speed: f64| {
        let shots = format!(
            "shots = [{{ name = 'a', until = 'go.start' }}, {{ name = 'b', until = 'go.end', speed = {speed} }}]"
        );
        cast(&RECIPES[0], &format!("{WALK}\n{shots}")).unwrap()
    };
    let (plain, slow) = (film(1.0), film(0.25));
    near([slow.film().length().seconds() - 1.0], [4.0 * (plain.film().length().seconds() - 1.0)], 1e-6);
    near(at(&slow, 7.0).bone("ann", "left-hand").into(), at(&plain, 2.5).bone("ann", "left-hand").into(), 1e-6);
}

#[test]
fn waiting_for_an_action_that_is_frozen_for_good_is_an_error() {
    let message = refusal(&format!(
        "{WALK}\nshots = [{{ name = 'a', length = 2 }}, {{ name = 'b', until = 'go.end', speed = 0 }}]"
    ));
    assert!(message.contains("`go.end` never comes"), "{message}");
}
