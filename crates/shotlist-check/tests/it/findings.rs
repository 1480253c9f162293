//! What a finding says: its frame, value and line, against closed forms.

use crate::twins::{pick, read};
use crate::{assert_codes, assert_near, check, check_film, only};
use shotlist::{Document, Film, Participant, Pose, Severity};
use shotlist_check::Finding;
use std::sync::atomic::{AtomicU32, Ordering};

fn wrong(name: &str) -> Finding {
    only(name.split('.').next().unwrap(), &pick(&read(name), 0))
}

#[test]
fn a_pop_belongs_to_the_incoming_shot_and_its_line() {
    let finding = wrong("handover-pop");
    assert_eq!((finding.shot, finding.frame, finding.diagnostic.severity), (1, 48, Severity::Warning));
    assert_near(finding.value, 30.0, 1e-6);
    let text = format!("format = 1\n{}", read("handover-pop"));
    let line = text.lines().collect::<Vec<_>>().iter().rposition(|line| line.contains("position.screen")).unwrap();
    assert_eq!(finding.diagnostic.location.line, line + 1);
}

#[test]
fn a_ghost_key_is_measured_where_it_bends_most() {
    // A change of end slope is largest two thirds of the way along a cubic: frame 20.
    for (name, range) in [("ghost-key", 263.689), ("ghost-key.monotone", 470.838)] {
        let finding = wrong(name);
        assert_eq!(finding.frame, 20);
        assert_near(finding.value, 1.0 - range / 509.170, 1e-3);
    }
}

#[test]
fn a_bend_and_a_swing_have_their_units() {
    // A change of end slope moves a cubic by 4/27 of it at most. The last key changes that slope from 1 to 14.5.
    let keys =
        "keys = [{ at = 0, value = 20 }, { at = 1, value = 21 }, { at = 2, value = 22 }, { at = 3, value = 50 }]";
    let shot = |key: &str, keys: &str| {
        format!("[[shots]]\nname = 'one'\nlength = 2\n{key} = {{ spline = 'catmull-rom', {keys} }}")
    };
    let points = keys.replace("value = ", "value = [0, 0, ").replace(" }", "] }");
    for (film, amount) in [
        (shot("camera.position", &points), "by 2 m before"),
        (shot("lens.fov", keys), "by 2° before"),
        (shot("lens.focal", keys), "by 2 mm before"),
    ] {
        let message = only("ghost-key", &film).diagnostic.message;
        assert!(message.contains(amount), "{message}");
    }
    let keys = "keys = [{ at = 0, value = 90 }, { at = 1, value = 30 }, { at = 2, value = 29.5 }]";
    assert!(only("overshoot", &shot("lens.fov", keys)).diagnostic.message.contains("° past its keys"));
}

#[test]
fn a_whip_is_speed_over_range_at_closest_approach() {
    let finding = wrong("look-at-whip");
    assert_eq!(finding.frame, 24);
    assert_near(finding.value, (50.0_f64 / 3.0 / 24.0).to_degrees(), 0.5);
}

#[test]
fn other_values_match_their_closed_forms() {
    for (name, value, within) in [
        ("camera-inside", -3.0, 1e-6),
        // The shortest turn leaves the right axis 11.936° below level, at a pitch whose sine is 0.53847.
        ("tilted-horizon", (11.936_f64.to_radians().sin() / 0.53847_f64.asin().cos()).asin().to_degrees(), 0.01),
        ("crab", 43.0, 1e-6),
        ("held-before-first-key", 24.0, 0.0),
        ("splice", 4.0, 1e-6),
        ("flash-rate", 4.0, 0.0),
        ("over-capacity", 5.0, 0.0),
        ("rig-light-close", 9.0, 1e-6),
        ("grip-slip", 0.03, 1e-4),
        ("rig-clipped", 0.005, 1e-4),
        ("jump-cut", 0.15_f64.atan().to_degrees(), 1e-6),
        ("forearm-stretch", 0.8 * (0.02_f64.powi(2) + 0.01 + 1.0).sqrt() / 0.28, 1e-6),
    ] {
        assert_near(wrong(name).value, value, within);
    }
}

#[test]
fn an_unknown_code_is_told_the_nearest() {
    assert!(wrong("unknown-code").diagnostic.hint.contains("`look-at-whip`"));
}

#[test]
fn one_cause_that_spans_many_shots_is_one_finding() {
    let shots: String = (0..5).map(|n| format!("[[shots]]\nname = \"s{n}\"\nlength = 1\n")).collect();
    let film = "actors.rock.shape.sphere = 5\ncamera.position.keys = [{ at = 0, value = [0, 0, 4] }, { at = 5, value = [0, 0, -4] }]\n";
    let finding = only("camera-inside", &format!("{film}{shots}"));
    assert_eq!((finding.shot, finding.frame), (2, 60));
    assert_near(finding.value, -5.0, 1e-9);
}

#[test]
fn a_shot_allows_a_code_for_itself_alone() {
    let film = r#"
        actors.rock.shape.sphere = 5
        camera.position = [0, 0, 4]
        shots = [{ name = "one", length = 1, allow = ["camera-inside"] }, { name = "two", length = 1 }]"#;
    assert_eq!(only("camera-inside", film).shot, 1);
}

#[test]
fn allowing_a_manoeuvre_does_not_exempt_its_cuts() {
    let film = pick(&read("handover-pop"), 0);
    let manoeuvres = "[[shots]]\nallow = [\"look-at-whip\", \"splice\", \"lurch\"]";
    only("handover-pop", &film.replace("[[shots]]", manoeuvres));
    only("handover-pop", &film.replacen("[[shots]]", "[[shots]]\nallow = [\"handover-pop\"]", 1));
}

#[test]
fn a_cover_says_that_a_pop_is_meant() {
    let film = pick(&read("handover-pop"), 0);
    for cover in [
        "cut = \"hard\"",
        "fade_up = 0.5",
        "dissolve = 0.5",
        "effects.flash.keys = [{ at = 0, value = 1 }, { at = 0.3, value = 0 }]",
    ] {
        assert_codes(&check(&format!("{film}{cover}")), &[]);
    }
    only("handover-pop", &format!("{film}effects.blackout = 0.8"));
    let wall = "actors.wall = { shape.box = [40, 40, 1], position = [0, 0, -10], visible.keys = [{ at = 0, value = false }, { at = 1.9, value = true }, { at = 2.1, value = false }] }";
    assert_codes(&check(&format!("{wall}\n{film}")), &[]);
}

#[test]
fn a_muzzle_flash_covers_nothing() {
    only(
        "rig-clipped",
        &format!("{}\neffects.flash = {{ value = 1, target = 'tool' }}", pick(&read("rig-clipped"), 0)),
    );
}

#[test]
fn a_missing_sound_or_font_is_placed_in_its_shot() {
    let film = r#"
        [[shots]]
        name = "one"
        length = 1
        [[shots]]
        name = "two"
        length = 1
        sounds.door = { file = "nowhere.wav", at = 0.5 }"#;
    let finding = only("missing-file", film);
    assert_eq!((finding.shot, finding.frame, finding.diagnostic.location.line), (1, 36, 9));
    let not_a_font = concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml");
    only(
        "missing-file",
        &format!("shots = [{{ name = 'one', length = 1, titles.a = {{ text = 'A', font = '{not_a_font}' }} }}]"),
    );
}

#[test]
fn a_participant_with_a_memory_is_unrepeatable() {
    let text = "format = 1\nactors.drone = {}\nshots = [{ name = 'one', length = 1 }, { name = 'two', length = 1 }]";
    let document = Document::parse("film.toml", text).unwrap();
    let run = |participant| check_film(&Film::compile_with(&document, &[participant]).unwrap());
    let calls = AtomicU32::new(0);
    let counting = move |_: &mut shotlist::Moment| Pose::at([calls.fetch_add(1, Ordering::Relaxed).into(), 0.0, 0.0]);
    assert_codes(&run(Participant::owning("pilot", "drone", counting)), &["unrepeatable"]);
    assert_codes(&run(Participant::owning("pilot", "drone", |now| Pose::at([now.time().seconds(), 0.0, 0.0]))), &[]);
}
