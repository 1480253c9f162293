//! `new`, `sample`, `probe`, `play`, `schema`, and how every command fails.

use crate::run::Folder;

const FILM: &str = r#"
format = 1
actors.ball = { shape.sphere = 1, position = [0, 0, -10] }
cues.fire.at = [0, 1.25, 3]
signals.rounds = { count = "fire", from = 12, step = -1 }
shots = [{ name = "one", length = 1 }, { name = "two", length = 2, effects.haze = 0.5, camera.aim.yaw = 180 }]
"#;

#[test]
fn sample_answers_in_the_order_asked() {
    let lines =
        Folder::with_film(FILM).ok(&["sample", "film.toml", "--at", "fire.2", "--at", "12f", "--json"]).json_lines();
    let [late, early] = &lines[..] else { panic!("{lines:?}") };
    assert_eq!((&late["time"], &late["frame"], &late["shot"]), (&1.25.into(), &30.0.into(), &"two".into()));
    assert_eq!((&late["signals"]["rounds"], &late["effects"]["haze"]), (&10.0.into(), &0.5.into()));
    assert!(late["actors"]["ball"]["screen"].is_null());
    assert_eq!(early["actors"]["ball"]["screen"], serde_json::json!([0.5, 0.5]));
    assert_eq!((&early["actors"]["ball"]["range"], &early["effects"]["haze"]), (&10.0.into(), &0.0.into()));
}
