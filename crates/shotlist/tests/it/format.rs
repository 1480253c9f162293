//! Times, units, tracks, includes, and what a shot replaces.

use crate::{Files, angles, at, near, seconds, stage};
use shotlist::build::{self, Table};
use shotlist::{Film, Landmark, Time, World};

#[test]
fn times_in_every_spelling() {
    let film = stage(
        r#"
        fps = 29.97
        cues.fire.at = [1, 2.5, "b.start + 1"]
        cues."odd - name".at = "fire.3 - 500ms"
        cues.label.at = ["00:00:01:12", "00:01:00;02"]
        cues.edge.at = ["odd - name", "b.end - 2f"]
        shots = [{ name = "a", length = "90f" }, { name = "b", length = 70 }]"#,
    );
    let (film, frames) = (film.film(), |count: i64| Time::from_ticks(count * 23_543_520));
    let times = |cue: usize| film.cues()[cue].times.clone();
    assert_eq!(times(0), [seconds(1.0), seconds(2.5), frames(90) + seconds(1.0)]);
    assert_eq!(times(2), [frames(42), frames(1800)]);
    assert_eq!(times(3), [frames(90) + seconds(0.5), frames(88) + seconds(70.0)]);
    assert_eq!(film.time("fire.2 + 3f"), Ok(seconds(2.5) + frames(3)));
    assert!(film.time("fyre").unwrap_err().to_string().contains("did you mean `fire`?"));
    assert_eq!(film.frame_count(), 90 + (70.0_f64 * 30000.0 / 1001.0).ceil() as i64);
}

#[test]
fn lengths_colours_and_lenses() {
    let stage = stage(
        r##"
        aspect = "2:1"
        actors.a = { position = ["17.4km", "1au", "-25 cm"], color.keys = [{ at = 0, value = "#000" }, { at = 2, value = "#FF8000" }] }
        lens.focal = 50
        shots = [{ name = "a", length = 2 }, { name = "b", length = 1, lens.hfov = 90 }, { name = "c", length = 1, lens.zoom = 2 }]"##,
    );
    assert_eq!(at(&stage, 0.0).place("a"), [17400.0, 149_597_870_700.0, -0.25]);
    near(at(&stage, 1.0).actor("a").surface.color, [0.5, 0.5 * 0.21586, 0.0], 1e-5);
    near([0.0, 2.0, 3.0].map(|time| at(&stage, time).lens.focal), [50.0, 24.0, 100.0], 1e-12);
}

#[test]
fn a_shot_replaces_keys_for_itself_alone() {
    let stage = stage(
        r#"
        actors.a = { position.keys = [{ at = 0, value = [0, 0, 0] }, { at = 3, value = [3, 0, 0] }], aim.yaw = 30 }
        effects.haze = 0.25
        shots = [
          { name = "one", length = 1 },
          { name = "two", length = 1, actors.a = { position.keys = [{ at = 0, value = [9, 0, 0] }, { at = 1, value = [8, 0, 0] }], visible = false }, effects = { haze = 1, glow = 2 } },
          { name = "three", length = 1 },
        ]"#,
    );
    let state = |time| {
        let frame = at(&stage, time);
        [
            frame.shot as f64,
            frame.place("a")[0],
            angles(frame.actor("a").pose)[0],
            frame.actor("a").visible.into(),
            frame.effect("haze").value,
            frame.effect("glow").value,
        ]
    };
    near(state(-5.0), [0.0, 0.0, 30.0, 1.0, 0.25, 0.0], 1e-12);
    near(state(1.0), [1.0, 9.0, 30.0, 0.0, 1.0, 2.0], 1e-12);
    near(state(2.0), [2.0, 2.0, 30.0, 1.0, 0.25, 0.0], 1e-12);
    near(state(99.0), [2.0, 3.0, 30.0, 1.0, 0.25, 0.0], 1e-12);
}

#[test]
fn parents_offsets_and_default_aims() {
    let stage = stage(
        r#"
        camera = { position = [0, 0, 5], aim.pitch = 90 }
        [actors]
        ship = { position = [10, 0, 0], aim.yaw.keys = [{ at = 0, value = 0 }, { at = 8, value = 720 }] }
        turret = { parent = "ship", position = [0, 0, -2], attitude.pitch = 10 }
        buoy.position = { value = [0, 0, -2], relative_to = "ship" }
        mote.position = { signal = "two", gain = [0, 0, -1], relative_to = "camera" }
        left = { position = [-1, 0, 0], aim.look_at = "right" }
        right = { position = [1, 0, 0], aim.look_at = "left" }
        lost = { parent = "ship", aim.look_at = "ship" }
        [signals]
        two = 2
        [[shots]]
        name = "a"
        length = 8"#,
    );
    let frame = at(&stage, 1.0);
    near(frame.place("turret"), [8.0, 0.0, 0.0], 1e-12);
    near(angles(frame.actor("turret").pose), [90.0, 10.0, 0.0], 1e-9);
    near(frame.place("buoy"), [8.0, 0.0, 0.0], 1e-12);
    near(angles(frame.actor("buoy").pose), [0.0; 3], 0.0);
    near(frame.place("mote"), [0.0, 2.0, 5.0], 1e-12);
    near(["left", "right", "lost"].map(|name| angles(frame.actor(name).pose)[0]), [-90.0, 90.0, 90.0], 1e-9);
    assert_eq!(frame.notes[0].kind, shotlist::inspect::NoteKind::TargetAtEye);
}

#[test]
fn includes_load_once_with_their_shots_first_in_any_encoding() {
    let utf16: Vec<u8> = "\u{feff}include = ['../set.toml']\r\n[[shots]]\r\nname = 'é'\r\nlength = 1\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let files = Files(&[
        ("film.toml", b"\xEF\xBB\xBFformat = 1\ninclude = ['acts\\one.toml', 'set.toml']\ncamera.aim.yaw = 5\n[[shots]]\nname = 'last'\nlength = 1"),
        ("acts/one.toml", &utf16),
        ("set.toml", b"camera.position = [1, 2, 3]\n[[shots]]\nname = 'first'\nlength = 1"),
    ]);
    let stage = files.film().unwrap().prepare(&()).unwrap();
    assert_eq!(stage.film().shots().iter().map(|shot| &*shot.name).collect::<Vec<_>>(), ["first", "é", "last"]);
    assert_eq!(stage.frame().camera.position, [1.0, 2.0, 3.0]);
}

#[test]
fn one_film_frames_the_planet_of_either_world_alike() {
    struct System(f64, f64);
    impl World for System {
        fn landmark(&self, name: &str) -> Option<Landmark> {
            (name == "home").then(|| Landmark::at([self.0, 0.0, 0.0]).sized(2.0 * self.1))
        }
    }
    let film = Film::parse(
        "format = 1\nactors.planet = { shape.sphere = 1, world = 'home' }\nshots = [{ name = 'a', length = 1, camera.position = { orbit = 'planet', radii = 4 } }]",
    );
    for (x, radius) in [(1.5e11, 6.371e6), (-2e9, 7e7)] {
        let stage = film.as_ref().unwrap().prepare(&System(x, radius)).unwrap();
        near(stage.frame().camera.position, [x, 0.0, 4.0 * radius], 1e-3);
        near(
            [at(&stage, 0.0).probe("planet").sphere.unwrap().angular_radius.unwrap()],
            [0.25_f64.asin().to_degrees()],
            1e-9,
        );
    }
    assert!(film.unwrap().prepare(&System(f64::NAN, 1.0)).unwrap_err().to_string().contains("impossible"));
}

#[test]
fn a_built_film_keeps_its_names_and_numbers() {
    let (name, x) = ("a \"b\".c\n]]\\", 0.1 + 0.2);
    let shot = build::shot(name, "48f")
        .comment("one\r[[shots]]")
        .set("camera.position", build::follow(name, [0.0, 0.0, 9.0], 0.0))
        .set("camera.aim", build::look_at(name));
    let film = build::film()
        .entry("actors", name, Table::new().set("position", build::keys([(0.0, [x, 1e-30, -3e20])])))
        .shot(shot)
        .compile()
        .unwrap();
    let stage = film.prepare(&()).unwrap();
    assert_eq!((film.shots().len(), &*film.shots()[0].name, at(&stage, 0.0).place(name)), (1, name, [x, 1e-30, -3e20]));
}

#[test]
fn a_fixed_part_is_where_it_would_be_if_it_were_keyed() {
    let film = |scale: &str, place: &str| {
        stage(&format!(
            "actors.hub = {{ position = [1, 2, 3], aim = {{ yaw = 30, roll = 10 }}, scale = {scale} }}
             actors.spoke = {{ parent = 'hub', array = {{ count = 3, around = [0, 0, 1] }}, aim.pitch = 20, scale = 3, position = {place} }}
             shots = [{{ name = 'a', length = 1 }}]"
        ))
    };
    for scale in ["2", "[1, 2, 4]"] {
        let [fixed, keyed] = ["[4, 0, 1]", "{ keys = [{ at = 0, value = [4, 0, 1] }] }"]
            .map(|place| film(scale, place).frame().actors[2]);
        near(fixed.pose.position, keyed.pose.position, 1e-12);
        near(fixed.pose.rotation, keyed.pose.rotation, 1e-12);
        assert_eq!((fixed.scale, fixed.surface), (keyed.scale, keyed.surface));
    }
}

#[test]
fn whole_frames_add_up_at_any_rate_and_a_burst_is_timed_from_itself() {
    let shots: String = (0..7).map(|shot| format!("[[shots]]\nname = 's{shot}'\nlength = '5f'\n")).collect();
    let stage = stage(&format!("fps = 11\ncues.burst.at = [0.5, 'burst.1 + 0.25', 'burst.2 + 0.25']\n{shots}"));
    assert_eq!((stage.film().frame_count(), stage.film().time("burst.3")), (35, Ok(seconds(1.0))));
    for (text, cause) in [("burst.4", "has 3 entries"), ("s1.end-2f", "by spaces"), ("1e30", "24 hours")] {
        assert!(stage.film().time(text).unwrap_err().to_string().contains(cause), "{text}");
    }
}

#[test]
fn a_megametre_is_not_a_millimetre() {
    let stage = crate::stage("actors.a.position = ['1.5Mm', '1.5mm', '1.5 MM']\nshots = [{ name = 'a', length = 1 }]");
    assert_eq!(crate::at(&stage, 0.0).place("a"), [1_500_000.0, 0.0015, 0.0015]);
}
