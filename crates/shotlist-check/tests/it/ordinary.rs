//! Films that nobody would find fault with.

use crate::assert_clean;

const STREET: &str = r#"
    actors.ground.shape.plane = 500
    actors.house = { shape.box = [8, 6, 8], position = [-10, 3, -15] }
    actors.ann = { shape.capsule = { radius = 0.25, height = 1.3 }, position = [-1, 0.9, 0], aim.look_at = "bob" }
    actors.bob = { shape.capsule = { radius = 0.25, height = 1.3 }, position = [1, 0.9, 0], aim.look_at = "ann" }
"#;

#[test]
fn an_approach_handed_over_to_a_chase() {
    assert_clean(
        r#"
        actors.planet = { shape.sphere = "6371km", position = [0, "-7000km", 0] }
        actors.ship.shape.box = [20, 6, 60]
        knots.handover = { x = 0.6, y = 0.45, range = 400 }
        cues.fire.at = [1.0, 1.1, 3.0]
        signals.rounds = { count = "fire", from = 12, step = -1 }
        signals.kick = { pulse = "fire", rise = 0.05 }
        [[shots]]
        name = "approach"
        length = 4
        actors.ship.position.screen = [{ at = 0, x = 0.2, y = 0.3, range = "40km" }, { at = 4, knot = "handover" }]
        effects.blackout.keys = [{ at = 0, value = 1 }, { at = 1, value = 0 }]
        expect = [{ actor = "ship", at = 0, screen = [0.2, 0.3], within = 0.01 }]
        [[shots]]
        name = "chase"
        length = "72f"
        camera.position = { follow = "ship", offset = [-58.2, -16.4, 395.4], lag = 0.4 }
        camera.aim = { look_at = "ship", screen = [0.6, 0.45] }
        actors.ship.position.line = { anchor = [0, 0, 0], direction = [0, 0, -1], advance = [{ at = 0, value = 400 }, { at = 3, value = 1000 }] }
        "#,
    );
}

#[test]
fn a_conversation_covered_from_one_side() {
    let covers = [
        ("two-shot", "ann", "bob"),
        ("over-shoulder", "ann", "bob"),
        ("over-shoulder", "bob", "ann"),
        ("medium", "ann", "bob"),
        ("close-up", "ann", "bob"),
        ("close-up", "bob", "ann"),
        ("wide", "bob", "ann"),
        ("two-shot", "bob", "ann"),
    ];
    let shot = |(index, (cover, on, with))| {
        format!(
            "[[shots]]\nname = 's{index}'\nlength = 2\ncamera.position = {{ cover = '{cover}', on = '{on}', with = '{with}' }}\n"
        )
    };
    assert_clean(&format!("{STREET}{}", covers.into_iter().enumerate().map(shot).collect::<String>()));
}

#[test]
fn plain_cuts_a_cutaway_an_orbit_and_a_blend() {
    assert_clean(&format!(
        r#"{STREET}
        shots = [
          {{ name = "wide", length = 2, camera = {{ position = [0, 2, 12], aim.look_at = [0, 1, 0] }} }},
          {{ name = "punch-in", length = 2, camera = {{ position = [0, 2, 12], aim.look_at = [0, 1, 0] }}, lens.fov = 20 }},
          {{ name = "same-again", length = 2, camera = {{ position = [0, 2, 12], aim.look_at = [0, 1, 0] }}, lens.fov = 20 }},
          {{ name = "house", length = 2, camera = {{ position = [0, 2, -3], aim.look_at = "house" }} }},
          {{ name = "sky", length = 5, camera = {{ position = [0, 2, 0], aim.pitch = 60 }} }},
          {{ name = "round", length = 4, camera.position = {{ orbit = "ann", range = 6, elevation = 20, azimuth.keys = [{{ at = 0, value = 0 }}, {{ at = 4, value = 360 }}] }} }},
          {{ name = "nudge", length = 2, blend = 0.3, camera = {{ position = [0, 3, 5.6], aim.look_at = "ann" }} }},
          {{ name = "above", length = 2, camera = {{ position = [0, 30, 0.2], aim.look_at = [0, 0, 0] }} }},
          {{ name = "tilt-down", length = 3, camera = {{ position = [0, 2, 9], aim = {{ look_at = "bob", screen.keys = [{{ at = 0, value = [0.5, 2] }}, {{ at = 3, value = [0.5, 0.5] }}] }} }} }},
        ]"#
    ));
}

#[test]
fn a_walk_that_runs_on_through_cuts_and_a_trimmed_move() {
    assert_clean(
        r#"
        actors.ground.shape.plane = 500
        [actors.hero]
        shape.box = [0.5, 1.8, 0.3]
        position.keys = [{ at = 0, value = [0, 0.9, 0] }, { at = 2, value = [0, 0.9, -3] }, { at = 3, value = [1, 0.9, -8] }, { at = 8, value = [1, 0.9, -9] }]
        [[shots]]
        name = "behind"
        length = 2
        camera.position = { shoulder = "hero", height = 0.8 }
        [[shots]]
        name = "side"
        length = 4
        camera.position.keys = [{ at = 0, value = [12, 2, -2] }, { at = 3, value = [12, 2, -5] }, { at = 5, value = [11, 3, -7] }, { at = 7, value = [9, 3, -7] }]
        camera.aim.look_at = "hero"
        "#,
    );
}

#[test]
fn a_violent_shake_is_not_a_whip() {
    assert_clean(&format!(
        r#"{STREET}
        cues.blast.at = [1, 1.1, 1.2]
        overlays.quake = {{ shake = {{ angle = 4, distance = 0.1, frequency = 14 }}, kick = {{ on = "blast", up = 6, back = 0.2 }} }}
        camera = {{ position = [0, 2, 8], aim.look_at = "ann" }}
        shots = [{{ name = "one", length = 2 }}, {{ name = "two", length = 2, overlays.quake.gain = 0.2 }}]"#
    ));
}

#[test]
fn hands_that_ride_a_turning_camera_through_cuts_and_zooms() {
    assert_clean(
        r#"
        lens.fov = 70
        cues.fire.at = [0.5, 0.6, 0.7, 0.8, 0.9, 1]
        signals.muzzle.flash = "fire"
        effects.flash = { signal = "muzzle", target = "tool" }
        overlays.head.kick = { on = "fire", up = 1, back = 0.01 }
        overlays.shove = { on = "rig", kick = "head" }
        actors.rig = { parent = "camera", compensate.fov = 70 }
        actors.hand = { parent = "rig", hand = {}, position.keys = [{ at = 1, value = [0.2, -0.15, -0.5] }, { at = 2, value = [0.2, -0.6, -0.3] }] }
        actors.tool = { parent = "hand", shape.box = [0.04, 0.04, 0.2], position = [0, -0.04, -0.1], metallic = 1 }
        actors.watch = { shape.sphere = 0.02, position = { value = [-0.2, -0.1, -0.5], relative_to = "camera" } }
        shots = [
          { name = "turn", length = 2, camera.aim.yaw.keys = [{ at = 0, value = 0 }, { at = 2, value = 120 }] },
          { name = "later", length = 2, camera.position = [0.1, 0, 0], camera.aim.yaw = 125, lens.fov = 66 },
          { name = "zoom", length = 2, lens.fov.keys = [{ at = 0, value = 70 }, { at = 2, value = 25 }] },
        ]"#,
    );
}

#[test]
fn thrown_titles_a_crawl_and_a_countdown() {
    assert_clean(
        r#"
        [[shots]]
        name = "titles"
        length = 12
        titles.main = { text = "THE LONG WAY HOME", length = 3, throw.from = [0.5, 1.2] }
        titles.credit = { text = "A. DIRECTOR", label = "WRITTEN AND DIRECTED BY", at = 3, length = 1.5, fade_in = 0.3, fade_out = 0.3 }
        titles.three = { text = "3", at = 4.5, length = 0.5 }
        titles.crawl = { text = "ONE\nTWO\nTHREE\nFOUR\nFIVE\nSIX\nSEVEN\nEIGHT\nNINE", at = 5, screen.keys = [{ at = 5, value = [0.5, 1.7] }, { at = 11, value = [0.5, -0.7] }] }
        "#,
    );
}

#[test]
fn a_tumbling_rock_an_eclipse_and_a_pass_through_cloud() {
    assert_clean(
        r#"
        sky.stars = 1
        light = { key.direction = [0, 0, -1], fill = false }
        actors.moon = { shape.sphere = 100, position = [0, 0, -1000] }
        actors.cloud = { shape.sphere = 30, opacity = 0.2 }
        actors.rock = { shape.box = [2, 2, 5], glow = 0.1 }
        [[shots]]
        name = "eclipse"
        length = 3
        camera.aim.look_at = "moon"
        actors.rock.position.line = { anchor = [-40, 0, -60], direction = [1, 0, 0], advance = [{ at = 0, value = 20 }, { at = 3, value = 60 }] }
        actors.rock.aim.yaw.keys = [{ at = 0, value = 0 }, { at = 3, value = 400 }]
        "#,
    );
}

#[test]
fn two_friends_walking_seen_from_behind_and_then_from_a_lagging_follow_in_front() {
    assert_clean(
        r#"
        actors.ann = { shape.box = [0.5, 1.8, 0.3], position.keys = [{ at = 0, value = [-0.6, 0, 0] }, { at = 4, value = [-0.6, 0, -24] }] }
        actors.bob = { shape.box = [0.5, 1.8, 0.3], position = { relative_to = "ann", value = [1.2, 0, 0] } }
        shots = [
          { name = "behind", length = 2, camera = { position = [1, 1, 6], aim.look_at = "bob" } },
          { name = "ahead", length = 2, camera = { position = { follow = "ann", offset = [-1.5, 0, -3], lag = 0.05 }, aim.look_at = "ann" } },
        ]"#,
    );
}

#[test]
fn plain_moves_that_start_and_stop_within_a_shot() {
    assert_clean(
        r#"
        actors.tower.shape.box = [4, 10, 4]
        actors.door = { shape.box = [1, 2, 0.1], position.keys = [{ at = 1, value = [0, 0, 2.1] }, { at = 2, value = [1, 0, 2.1] }] }
        actors.head = { shape.sphere = 0.12, position = [30, 0, 30] }
        paths.round.points = [[30, 5, 30], [0, 8, 25], [-25, 10, 0], [0, 12, -20]]
        shots = [
          { name = "dolly", length = 3, camera = { position.keys = [{ at = 0, value = [0, 0, 50] }, { at = 2, value = [0, 0, 5] }], aim.look_at = "tower" } },
          { name = "pan", length = 3, camera = { parent = "head", aim.yaw.keys = [{ at = 1, value = 0 }, { at = 2, value = 90 }] } },
          { name = "round", length = 6, camera = { position.path = "round", aim.look_at = "tower" }, lens.fov = 25 },
        ]"#,
    );
}
