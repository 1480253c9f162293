//! Cue-driven signals, hands, devices, lens compensation, the visor, and participants.

use crate::{angles, apart, at, near, seconds, stage};
use shotlist::{Document, Film, Nudge, Participant, Pose, Stage, VisorShape};
use shotlist_math::rotation;

fn device(times: &str) -> String {
    format!(
        r##"
        cues = {{ fire.at = [{times}], snag.at = 4 }}
        shots = [{{ name = "a", length = 6 }}]
        [signals]
        rounds = {{ count = "fire", from = 12, step = -1 }}
        kick = {{ pulse = "fire", rise = 0.05 }}
        flash = {{ flash = "fire", length = 0.1 }}
        bolt = {{ cycle = "fire", back = 0.02, length = 0.08 }}
        drum = {{ count = "fire", step = 30, over = 0.04, delay = 0.03 }}
        torn.count = "snag"
        [overlays]
        head.kick = {{ on = "fire", back = 0.01, up = 2, roll = 1, side = 0.003 }}
        shove = {{ on = "sway", kick = "head", gain = 3 }}
        [parts.tool]
        lamp.light.intensity.signal = "flash"
        bolt.position = {{ signal = "bolt", gain = [0, 0, 0.04] }}
        drum.aim.roll.signal = "drum"
        round = {{ parent = "drum", position = [0.03, 0, 0], array = {{ count = 12, around = [0, 0, 1] }}, visible = {{ signal = "rounds", each = -1 }} }}
        fin = {{ shape.box = [0.02, 0.02, 0.002], array = {{ count = 5, step = [0, 0, -0.01] }} }}
        display = {{ position = [0, 0.05, 0], counter = {{ signal = "rounds", face_eye_at = 0, zeros = false }} }}
        port.position = [0.03, 0, 0]
        grip = {{ position = [0, -0.08, 0.1], aim.roll = -80 }}
        [actors]
        sway.parent = "camera"
        tool = {{ parent = "sway", position = [0.2, -0.15, -0.5], parts = "tool" }}
        right = {{ parent = "sway", position.stations = "tool/grip", hand = {{}}, pose = "grip" }}
        tear = {{ parent = "right/index.1", visible.signal = "torn" }}
        case.spawn = {{ on = "fire", from = "tool/port", velocity = [1, 0, 0], gravity = [0, -2, 0], spin = [90, 0, 0], life = 1 }}"##
    )
}

fn figure(frame: &crate::Still, digit: u8) -> String {
    ('a'..='g')
        .filter(|segment| frame.actor(&format!("tool/display/{digit}{segment}")).surface.emission[0] > 1.0)
        .collect()
}

#[test]
fn counts_and_pulses() {
    let stage = stage(&device("1.0, 1.1, 3.0"));
    for (time, rounds, kick) in [(0.99, 12.0, 0.0), (1.0, 11.0, 0.0), (1.05, 11.0, 1.0), (1.15, 10.0, 1.406006)] {
        near([at(&stage, time).signal("rounds"), at(&stage, time).signal("kick")], [rounds, kick], 1e-6);
        near(
            [
                stage.film().signal("rounds", seconds(time)).unwrap(),
                stage.film().recoil("head", seconds(time)).unwrap().up,
            ],
            [rounds, 2.0 * kick],
            2e-6,
        );
    }
}

#[test]
fn what_a_canted_counter_throws_off_is_born_canted() {
    let stage = stage(&format!("{}\nspark.spawn = {{ on = 'fire', from = 'tool/display/1a' }}", device("1")));
    let frame = at(&stage, 1.0);
    let [spark, segment, tool] = ["spark.1", "tool/display/1a", "tool"].map(|name| frame.actor(name).pose.rotation);
    assert!(rotation::between(segment, tool) > 10.0);
    near([rotation::between(spark, segment)], [0.0], 1e-9);
}

#[test]
fn a_spawn_goes_by_the_parents_of_its_own_shot() {
    let stage = stage(
        "cues.pop.at = 1
        signals.rounds = 3
        actors.a.parent = 'b'
        actors.b.parent = 'a'
        actors.dial = { position = [2, 0, -2], counter = { signal = 'rounds', face_eye_at = 0 } }
        actors.spark.spawn = { on = 'pop', from = 'b' }
        shots = [{ name = 'one', length = 2, actors.a.parent = 'dial' }]",
    );
    near(rotation::to_angles(at(&stage, 1.0).actor("spark.1").pose.rotation), [-45.0, 0.0, 0.0], 1e-9);
}

#[test]
fn one_more_entry_moves_all_seven_consequences() {
    let (without, with) = (stage(&device("1, 4")), stage(&device("1, 3, 4")));
    let consequences = |stage: &Stage| {
        let frame = at(stage, 3.05);
        let local = |part: &str, of: &str| frame.actor(of).pose.to_local(frame.place(part));
        let case = frame.actor("case.2");
        [
            frame.lights.get(2).map_or(0.0, |light| light.intensity),
            if case.visible { case.pose.position[0] } else { 0.0 },
            local("tool/bolt", "tool")[2],
            rotation::between(frame.actor("tool").pose.rotation, frame.actor("tool/drum").pose.rotation),
            figure(&frame, 1).len() as f64,
            frame.camera.to_local(frame.place("sway"))[2],
            frame.camera.position[2],
        ]
    };
    near(consequences(&without), [0.0, 0.0, 0.0, 30.0, 2.0, 0.0, 0.0], 1e-9);
    near(consequences(&with), [0.25, 0.28, 0.02, 45.0, 6.0, 0.03, 0.01], 1e-9);
    // The other entries keep their own variation.
    near(
        [1.05, 4.05].map(|time| angles(at(&with, time).camera)[2]),
        [1.05, 4.05].map(|time| angles(at(&without, time).camera)[2]),
        1e-6,
    );
}

#[test]
fn seeking_back_undoes_damage_and_a_paused_kick_never_accumulates() {
    let stage = stage(&device("1"));
    let (mut frame, kicked, tear) = (stage.frame(), at(&stage, 1.04), stage.film().actor("tear").unwrap());
    for (time, torn) in [(5.0, true), (3.9, false)] {
        stage.sample(seconds(time), &mut frame);
        assert_eq!(frame.actors[tear].visible, torn);
    }
    for _ in 0..1000 {
        stage.sample(seconds(1.04), &mut frame);
        assert_eq!(frame, *kicked);
    }
    assert_eq!(kicked.actor("right").pose, kicked.actor("tool/grip").pose);
}

#[test]
fn arrays_counters_and_spawns() {
    let stage = stage(&device("1, 2, 3"));
    let (full, used) = (at(&stage, 0.0), at(&stage, 3.5));
    near(full.place("tool/round.4"), [0.2, -0.12, -0.5], 1e-12);
    near(full.place("tool/fin.5"), [0.2, -0.15, -0.54], 1e-12);
    assert_eq!(full.actor("tool/fin.1").body, full.actor("tool/fin.5").body);
    assert_eq!((1..=12).filter(|round| used.actor(&format!("tool/round.{round}")).visible).count(), 9);
    assert_eq!([figure(&full, 2), figure(&full, 1), figure(&used, 2), figure(&used, 1)], ["bc", "abdeg", "", "abcdfg"]);
    let display = full.actor("tool/display").pose;
    near([rotation::separation(display.forward(), display.position)], [0.0], 1e-9);
    near(used.place("case.3"), [0.73, -0.4, -0.5], 1e-5);
    near([angles(used.actor("case.3").pose)[1]], [45.0], 1e-4);
    assert!(!used.actor("case.2").visible);
}

#[test]
fn more_signals() {
    let stage = stage(
        r#"
        cues = { fire.at = [1, 2, { at = 4, strength = 3 }], load.at = 3 }
        shots = [{ name = "a", length = 9 }]
        [signals]
        left = { count = "fire", from = 6, step = -1, refill = "load" }
        drift.since = "fire"
        swell = { envelope = "fire", lead = 0.2, rise = 0.4, hold = 0.1, fall = 0.2 }
        bob = { wave = "sine", period = 4 }
        both = { product = ["left", { signal = "bob", gain = 2, offset = 1 }] }
        total.sum = ["drift", 10]
        uneven = { pulse = "fire", vary = 0.5 }"#,
    );
    let signals = |time| ["left", "drift", "swell", "both", "total"].map(|name| at(&stage, time).signal(name));
    near(signals(2.0), [4.0, 1.0, 0.5, 4.0, 11.0], 1e-9);
    near(signals(5.0), [5.0, 10.0, 0.0, 15.0, 20.0], 1e-9);
    let peaks = [1.05, 2.05].map(|time| at(&stage, time).signal("uneven"));
    assert!(peaks.iter().all(|peak| (0.5..=1.5).contains(peak)) && (peaks[0] - peaks[1]).abs() > 1e-3);
}

#[test]
fn curls_move_a_fingertip_and_the_other_hand_mirrors_it() {
    let stage = stage(
        "actors.right = { parent = 'camera', position = [0.2, -0.15, -0.5], aim = { yaw = 20, roll = -60 }, hand.spread = 0, pose.keys = [{ at = 0, value = 'open' }, { at = 2, value = [1, 1, 1, 1, 1] }] }
         actors.left = { parent = 'camera', hand = { side = 'left', mirror = 'right', spread = 0 } }
         shots = [{ name = 'a', length = 2 }]",
    );
    for (time, tip) in [(0.0, [0.0, -95.0]), (1.0, [-75.83, -18.56]), (2.0, [-21.14, 29.67])] {
        let frame = at(&stage, time);
        let [knuckle, end] =
            ["right/middle.1", "right/middle.tip"].map(|part| frame.actor("right").pose.to_local(frame.place(part)));
        near([1, 2].map(|axis| 1000.0 * (end[axis] - knuckle[axis])), tip, 0.005);
        for part in ["thumb.tip", "little.3", "forearm"] {
            let (right, left) = (frame.actor(&format!("right/{part}")).pose, frame.actor(&format!("left/{part}")).pose);
            near(left.position, [-right.position[0], right.position[1], right.position[2]], 1e-12);
            near([rotation::between(left.rotation, rotation::mirror(right.rotation))], [0.0], 1e-9);
        }
    }
    let forearm = at(&stage, 0.0).actor("right/forearm");
    near([forearm.scale[2], 0.28 * forearm.scale[2]], [1.304153, 0.365163], 1e-6);
    near(forearm.pose.to_world([0.0, 0.0, -0.28 * forearm.scale[2]]), [0.212, -0.21, -0.14], 1e-9);
    let bones = stage
        .film()
        .actors()
        .iter()
        .filter(|actor| actor.name.starts_with("right/") && actor.name.ends_with(|c: char| c.is_ascii_digit()));
    assert_eq!(bones.count(), 14);
}

fn compensated(method: &str, fov: f64) -> Stage {
    stage(&format!(
        "lens.fov = {fov}\ncamera = {{ position = [3, 4, 5], aim.yaw = 50 }}\nshots = [{{ name = 'a', length = 1 }}]
         actors.sway = {{ parent = 'camera', compensate = {{ method = '{method}', fov = 70 }} }}
         actors.station = {{ parent = 'sway', position = [0.2, -0.15, -0.5] }}
         actors.hand = {{ parent = 'sway', position.stations = 'station', hand = {{}}, pose = 'point' }}"
    ))
}

/// Where a point of an actor's mesh is drawn, in half-heights from the middle.
fn drawn(stage: &Stage, actor: usize, vertex: [f64; 3]) -> [f64; 2] {
    let (frame, basis) = (stage.frame(), stage.frame().basis(actor));
    let point = [0, 1, 2].map(|axis| {
        frame.actors[actor].pose.position[axis] + (0..3).map(|column| basis[column][axis] * vertex[column]).sum::<f64>()
    });
    let [x, y] = frame.project(point).unwrap();
    [(2.0 * x - 1.0) * 16.0 / 9.0, 1.0 - 2.0 * y]
}

#[test]
fn each_lens_compensation() {
    let vertex = |method, fov| drawn(&compensated(method, fov), 2, [0.05, 0.02, -0.2]);
    near(drawn(&compensated("none", 70.0), 1, [0.0; 3]), [0.571259, -0.428444], 1e-6);
    near(drawn(&compensated("scale-and-divide", 40.0), 1, [0.0; 3]), [1.098991, -0.824243], 1e-6);
    near(vertex("none", 70.0), [0.510053, -0.265227], 1e-6);
    near(vertex("none", 40.0), [0.510053 / 0.519803, -0.265227 / 0.519803], 3e-6);
    near(vertex("exact", 40.0), [0.510053, -0.265227], 1e-6);
    near(vertex("pinned", 40.0), [0.591159, -0.307403], 1e-6);
    near(vertex("scale-and-divide", 40.0), [1.028052, -0.635072], 1e-6);
}

#[test]
fn exact_compensation_keeps_the_hands_on_their_pixels() {
    let authored = compensated("none", 70.0);
    for fov in [20.0, 45.0, 100.0] {
        let zoomed = compensated("exact", fov);
        for part in 2..authored.film().actors().len() {
            near(drawn(&zoomed, part, [0.01, 0.01, -0.03]), drawn(&authored, part, [0.01, 0.01, -0.03]), 0.1 / 540.0);
        }
    }
}

#[test]
fn a_half_turn_puts_a_camera_on_a_head_that_faces_plus_z() {
    let stage = stage(
        "cues.fire.at = 0\noverlays.kick.kick = { on = 'fire', back = 0.1 }\ncamera = { parent = 'head', half_turn = true }
         actors = { head = {}, dot = { parent = 'camera', position = [0.1, 0, -1] } }\nshots = [{ name = 'a', length = 1 }]",
    );
    near(at(&stage, 0.0).place("dot"), [-0.1, 0.0, 1.0], 1e-12);
    assert!(at(&stage, 0.0).mark("dot")[0] > 0.5);
    near(at(&stage, 0.05).camera.position, [0.0, 0.0, -0.1], 1e-12);
}

#[test]
fn the_visor_is_laid_out_from_the_live_lens() {
    let stage = stage(
        "cues.fire.at = 1
         visor = { ring = { shape = 'rectangle', sweep = 4 }, reticles = [{ angle = 0.5 }, { share = 0.1 }], tint = { stops = 0.5, on = 'fire', depth = 2, limit = 2 } }
         actors.key = { parent = 'camera', position = [0, 3.5, 0], light = { level = 2, rig_only = true } }
         shots = [{ name = 'a', length = 1, lens.fov = 70 }, { name = 'b', length = 3, lens.fov = 40 }]",
    );
    let half_heights = |time, mark: usize| {
        if let VisorShape::Ring { radius, .. } = at(&stage, time).visor[mark].shape { 2.0 * radius } else { f64::NAN }
    };
    near(
        [half_heights(0.0, 40), half_heights(2.0, 40), half_heights(0.0, 41), half_heights(2.0, 41)],
        [0.012463, 0.023977, 0.1, 0.1],
        1e-6,
    );
    let frame = at(&stage, 2.0);
    near(frame.visor[5].screen, [0.975, 0.025], 1e-12);
    near(frame.project(frame.visor[5].position).unwrap(), [0.975, 0.025], 1e-12);
    assert_eq!((0..40).filter(|&tick| frame.visor[tick].opacity > 0.6).collect::<Vec<_>>(), [20]);
    near([0.0, 1.04].map(|time| at(&stage, time).transmission), [0.5_f64.sqrt(), 0.25], 1e-12);
    near([frame.lights[2].intensity], [2.0 * 3.5 * 3.5], 1e-12);
    // Along a 0.5 m limb, the light then varies by this ratio.
    near(
        [[0.25, -0.25]
            .map(|y| apart(frame.place("key"), [0.0, y, 0.0]).powi(-2))
            .into_iter()
            .reduce(|a, b| a / b)
            .unwrap()],
        [1.331],
        5e-4,
    );
}

#[test]
fn participants_own_add_and_take_over() {
    let text = "format = 1\ncues.fire.at = 1\nsignals.kick.pulse = 'fire'\noverlays.head.kick = { on = 'fire', back = 0.1 }\nactors.hand.parent = 'camera'\nshots = [{ name = 'a', length = 2 }]";
    let compile = |text: &str, participants: &[Participant]| {
        Film::compile_with(&Document::parse("film.toml", text).unwrap(), participants)
    };
    let head = Participant::owning("neck", "camera", |moment| {
        Pose::at([moment.time().seconds(), moment.recoil("head").map_or(0.0, |recoil| recoil.back), 0.0])
    });
    let turn = Participant::adding("turn", "camera", |_| Nudge::new([f64::NAN; 3], [90.0, 0.0, 0.0]));
    let step =
        Participant::adding("step", "camera", |_| Nudge::new([0.0, 0.0, -1.0], [0.0; 3])).after("turn").after("neck");
    let blur = Participant::driving("blur", "smear", |moment| 2.0 * moment.signal("kick").unwrap());
    let hand = |participants: &[Participant]| {
        at(&compile(text, participants).unwrap().prepare(&()).unwrap(), 1.05).place("hand")
    };
    near(hand(std::slice::from_ref(&head)), [1.05, 0.0, 0.1], 1e-12);
    near(hand(&[head.clone().taking_over("head"), step.clone(), turn]), [0.05, 0.1, 0.0], 1e-12);
    near([at(&compile(text, &[blur]).unwrap().prepare(&()).unwrap(), 1.05).effect("smear").value], [2.0], 1e-12);

    let rival = Participant::owning("rival", "camera", |_| Pose::IDENTITY);
    for (extra, participants, cause) in [
        ("\ncamera.aim.yaw = 1", vec![head.clone()], "two owners"),
        ("", vec![head.clone(), rival], "both own"),
        ("", vec![head, step], "`turn`, which is not an overlay"),
    ] {
        assert!(compile(&format!("{text}{extra}"), &participants).unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn each_counts_the_nearest_array() {
    let stage = stage(
        "signals.zero = 0\nshots = [{ name = 'a', length = 1 }]
         parts.gun.round = { array = { count = 2, step = [0, 1, 0] }, position = { signal = 'zero', each = [0, 0, 1] } }
         parts.gun.sight.position = { signal = 'zero', each = [0, 0, 1] }
         actors.gun = { parts = 'gun', array = { count = 3, step = [1, 0, 0] } }",
    );
    let frame = at(&stage, 0.0);
    near(["gun.3/round.1", "gun.3/round.2", "gun.3/sight"].map(|part| frame.place(part)[2]), [0.0, 1.0, 2.0], 1e-12);
}

#[test]
fn a_spawn_takes_its_sources_speed_over_a_cut_but_not_its_jumps() {
    let stage = stage(
        "cues.fire.at = [0.5, 1, 2]\nsignals.fired.count = 'fire'
         actors.ship.position.keys = [{ at = 0, value = [0, 0, 0] }, { at = 3, value = [300, 0, 0] }]
         actors.port = { parent = 'ship', position = { signal = 'fired', gain = [0, 0.1, 0] } }
         actors.case.spawn = { on = 'fire', from = 'port' }
         shots = [{ name = 'a', length = 1 }, { name = 'b', length = 1 }, { name = 'c', length = 1, actors.ship.position = [0, 0, 50] }]",
    );
    let frame = at(&stage, 2.25);
    near(frame.place("case.1"), [225.0, 0.1, 0.0], 1e-6);
    near(frame.place("case.2"), [225.0, 0.2, 0.0], 1e-6);
    near(frame.place("case.3"), [0.0, 0.3, 50.0], 1e-6);
}

#[test]
fn digits_lie_on_the_face_of_a_turned_body() {
    let stage = stage(
        "signals.n = 8\nshots = [{ name = 'a', length = 1 }]
         actors.dial = { shape = { cylinder = { radius = 5, height = 1 }, axis = 'z' }, counter = { signal = 'n', digits = 1, height = 1 } }",
    );
    near(at(&stage, 0.0).place("dial/1g"), [0.0, 0.0, 0.5], 0.03);
}

#[test]
fn each_steps_a_constant_from_copy_to_copy() {
    let stage = stage(
        "actors.stair = { array = { count = 4, step = [0, 1, 0] }, aim.yaw = { value = 10, each = 30 }, opacity = { value = 1, each = -0.5 } }
         shots = [{ name = 'one', length = 1 }]",
    );
    let frame = stage.frame();
    for (copy, (yaw, opacity)) in [(10.0, 1.0), (40.0, 0.5), (70.0, 0.0), (100.0, 0.0)].into_iter().enumerate() {
        let actor = frame.actors[stage.film().actor(&format!("stair.{}", copy + 1)).unwrap()];
        assert!((shotlist_math::rotation::to_angles(actor.pose.rotation)[0] - yaw).abs() < 1e-9);
        assert_eq!(actor.surface.opacity, opacity);
    }
}
