//! Film-wide lags at cuts, and in films too large for one fine grid.

use crate::{at, near, stage};

fn teleport(camera: &str, reset: &str) -> shotlist::Stage {
    stage(&format!(
        "actors.hero.position = [0, 0, -10]
        actors.dog.position = {{ follow = 'hero', offset = [1, 0, 0], lag = 0.5 }}
        camera = {camera}
        shots = [{{ name = 'home', length = 2 }}, {{ name = 'away', length = 2, actors.hero.position = [1000, 0, -10], reset_lag = {reset} }}]"
    ))
}

fn messages(stage: &shotlist::Stage) -> Vec<&str> {
    stage.warnings().iter().map(|warning| warning.message.as_str()).collect()
}

#[test]
fn a_lag_that_a_cut_leaves_behind_is_reported_and_can_be_reset() {
    let follows = "{ position = { follow = 'hero', offset = [0, 2, 5], lag = 0.5 } }";
    let behind = |name: &str| {
        format!(
            "in shot `away`, {name} starts 1000.0 m from its place beside `hero`, because its lag runs on through the cut"
        )
    };
    let trailing = teleport(follows, "false");
    assert_eq!(messages(&trailing), [behind("the camera"), behind("`dog`")]);
    near(at(&trailing, 2.5).camera.position, [1000.0 * (1.0 - f64::exp(-1.0)), 2.0, -5.0], 1e-6);

    let camera_alone = teleport(follows, "'camera'");
    assert_eq!(messages(&camera_alone), [behind("`dog`")]);
    assert_eq!(at(&camera_alone, 2.0).camera.position, [1000.0, 2.0, -5.0]);
    assert_eq!(at(&camera_alone, 2.0).place("dog"), [1.0, 0.0, -10.0]);

    for everyone in ["true", "['dog', 'camera']"] {
        let stage = teleport(follows, everyone);
        assert_eq!((messages(&stage).len(), at(&stage, 2.0).place("dog")), (0, [1001.0, 0.0, -10.0]));
    }
}

#[test]
fn so_is_a_lagging_aim_or_shoulder_rig() {
    for (camera, said) in [
        ("{ aim = { look_at = 'hero', lag = 0.5 } }", "the camera starts aiming 89° off its target"),
        ("{ position = { shoulder = 'hero', side = 0, height = 0, lag = 0.5 } }", "the camera starts 1000.0 m from"),
    ] {
        let stage = teleport(camera, "'dog'");
        assert!(matches!(messages(&stage)[..], [message] if message.contains(said)), "{:?}", messages(&stage));
        near(at(&teleport(camera, "true"), 2.0).mark("hero"), [0.5, 0.5], 1e-9);
    }
}

#[test]
fn a_crowd_of_unrelated_lags_leaves_the_camera_as_it_was_and_is_reported() {
    let film = |crowd: usize| {
        stage(&format!(
            "signals.sway = {{ wave = 'sine', period = 0.9 }}
            actors.hero.position = {{ signal = 'sway', gain = [3, 0, 0] }}
            actors.drone.position = {{ follow = 'hero', lag = 0.2 }}
            actors.crowd = {{ array = {{ count = {crowd}, step = [1, 0, 0] }}, position = {{ follow = 'drone', lag = 0.3 }} }}
            camera.position = {{ follow = 'drone', offset = [0, 2, 5], lag = 0.5 }}
            shots = [{{ name = 'a', length = 300 }}, {{ name = 'b', length = 300 }}]"
        ))
    };
    let (few, many) = (film(1), film(1000));
    for time in [0.3, 17.77, 300.0, 599.1] {
        assert_eq!(at(&many, time).camera, at(&few, time).camera);
    }
    assert!(few.warnings().is_empty());
    assert!(
        matches!(messages(&many)[..], [message] if message.contains("`crowd.1` and 999 more is stepped only every"))
    );
}
