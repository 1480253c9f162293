//! Each mistake gives one error, with its line, its underlined text, and a hint.

use crate::Files;

const SHOT: &str = "[[shots]]\nname = 'a'\nlength = 2\n";

#[track_caller]
fn errors(text: &str) -> shotlist::Errors {
    let text = format!("format = 1\n{text}");
    Files(&[("film.toml", text.as_bytes())]).film().and_then(|film| film.prepare(&())).unwrap_err()
}

#[test]
fn an_error_shows_its_excerpt() {
    let expected = "\
error: unknown key `postion` in camera
 --> film.toml:5:8
  |
5 | camera.postion = [0, 0, 1]
  |        ^^^^^^^
  |
  = help: did you mean `position`?";
    assert_eq!(errors(&format!("{SHOT}camera.postion = [0, 0, 1]")).to_string(), expected);
}

#[test]
fn each_mistake_is_named() {
    let line = "actors.ship.position.line = { anchor = [0, 0, 0], direction = [0, 0, -2], advance = [{ at = 0, value = -100 }, { at = 1, value = 50 }] }";
    let cases = [
        ("actors.ship = {}\ncamera.aim.look_at = 'shp'", 3, "unknown actor `shp`", "did you mean `ship`?"),
        (
            "lens.fov.keys = [{ at = 2, value = 40 },\n{ at = 1, value = 50 }]",
            3,
            "keys are out of order",
            "rising time",
        ),
        ("[[shots]]\nname = 'b'\nlength = 0", 4, "more than zero", "1f"),
        ("[[shots]]\nname = 'b'\nlenght = 1", 4, "unknown key `lenght`", "`length`"),
        ("[[shots]]\nname = 'a'\nlength = 1", 6, "shot `a` is defined twice", "rename"),
        (line, 2, "crosses the line's anchor", "`anchor = [0, 0, 250]` and add 250"),
        (
            "camera.aim.look_at = 'ship'\nactors.ship.position.screen = [{ at = 0, x = 0, y = 0, range = 1 }]",
            3,
            "camera.aim needs ship.position needs camera.aim",
            "value of its own",
        ),
        ("actors.a.parent = 'b'\nactors.b.parent = 'a'", 3, "cycle", "value of its own"),
        ("signals = { a.sum = ['b'], b.signal = 'a' }", 2, "a needs b needs a", "keys or a cue"),
        ("cues = { a.at = 'b', b.at = 'a + 1' }", 2, "timed from itself", "plain time"),
        ("actors.ship.model = 'art/ship.glb'", 2, "cannot find the model art/ship.glb", "folder of the file"),
        ("camera.position = [0, nan, 0]", 2, "found nan", "ordinary number"),
        ("lens.fov = inf", 2, "found inf", "ordinary number"),
        ("lens.fov = 180", 2, "`fov` must be from 0.01 to 179.99", "179.99"),
        ("lens = { fov = 40, focal = 50 }", 2, "cannot both be given", "keep one"),
        ("camera.position = ['1,5km', 0, 0]", 2, "expected a length", "decimal point"),
        ("lens.fov\u{a0}= 40", 2, "", "non-breaking space"),
        ("lens.fov = 40,5", 2, "", "point, not a comma"),
        ("cues.go.at = 'a.end-2f'", 2, "unknown cue or shot edge", "by spaces"),
        ("cues = { go.at = [1, 2], late.at = 'go.3' }", 2, "the cue has 2 entries", "count from 1"),
        ("cues.go.at = '00:00:01:24'", 2, "frames run from 0 to 23", "HH:MM:SS:FF"),
        ("camera.fov = 30", 2, "unknown key `fov`", "`lens.fov`"),
        ("camera.aim = { look_at = [0, 0, -1], roll = 3 }", 2, "unknown key `roll`", "`attitude`"),
        ("camera.aim.look_at = 'ship'", 2, "unknown actor `ship`", "under [actors]"),
        ("cues.go.at = ['go.2', 1]", 2, "timed from itself", "plain time"),
        ("actors.camera = {}", 2, "reserved", "[camera]"),
        ("camera.position = { folow = 'a' }", 2, "unknown key `folow`", "`follow`"),
        ("actors.dot = {}\ncamera.position = { orbit = 'dot', height = 0.5 }", 3, "needs the size of `dot`", "`size`"),
        ("groups = { all = ['all'] }", 2, "contains itself", "list the actors"),
        ("parts.tree.branch.parts = 'tree'\nactors.oak.parts = 'tree'", 2, "nest more than", "built from itself"),
        ("overlays = { a.after = 'b', b.after = 'a' }", 2, "comes after itself", "remove one"),
        ("knots.spare = { x = 0, y = 0, rang = 1 }", 2, "unknown key `rang`", "`range`"),
        ("subtitles.en = [{ at = 3, text = 'x' }]", 2, "would never show", "`length`"),
        ("camera.position = { orbit.light = 'key', range = 1 }", 2, "no place to measure from", "a point"),
        ("camera.position = { orbit = [0, 0, 0], range = 1, axes = 'actor' }", 2, "has no axes", "one actor"),
        ("camera.position = { value = [0, 0, 0], ride_from = [1, 0, 0] }", 2, "goes with `ride`", "ride along"),
        ("actors.a = {}\ngroups.fleet = ['a']\ncamera.aim.look_at = 'flet'", 4, "actor or group `flet`", "`fleet`?"),
        ("lens.focus = { keys = [{ at = 0, value = 'infinity' }], gain = 2 }", 2, "goes with `signal`", "remove"),
        ("include = ['film.toml']", 2, "include cycle: film.toml → film.toml", "remove"),
    ];
    for (text, line, message, hint) in cases {
        let errors = errors(&format!("{text}\n{SHOT}"));
        let [error] = errors.list() else { panic!("{text}: {errors}") };
        assert!(
            error.location.line == line && error.message.contains(message) && error.hint.contains(hint),
            "{text}\n{error}"
        );
    }
}

#[test]
fn errors_come_as_a_list_and_name_their_files() {
    let lines: Vec<usize> = errors(&format!("fps = 0\nlens.fob = 1\n{SHOT}actors.nobody.visible = true"))
        .list()
        .iter()
        .map(|error| error.location.line)
        .collect();
    assert_eq!(lines, [2, 3, 7]);

    let twice =
        Files(&[("film.toml", b"format = 1\ninclude = ['set.toml']\n[actors.a]"), ("set.toml", b"\n[actors.a]")])
            .film()
            .unwrap_err();
    assert!(
        twice.list()[0].message.contains("`actors.a` is defined twice") && twice.list()[0].hint.contains("set.toml:2"),
        "{twice}"
    );
    for (bytes, cause) in [
        (&b"format = 2"[..], "reads format 1"),
        (b"title = 'x'", "`format`"),
        (b"format = 1\ntitle = 'caf\xE9'", "line 2 has the byte 0xE9"),
        (b"format = 1", "no shots"),
    ] {
        assert!(Files(&[("film.toml", bytes)]).film().unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn limits_refuse_quickly() {
    let chain: String = (1..5000).map(|link| format!("actors.a{link}.parent = 'a{}'\n", link - 1)).collect();
    let doubling: String = (1..30).map(|level| format!("groups.g{level} = ['g{0}', 'g{0}']\n", level - 1)).collect();
    let cases = [
        (format!("actors.a0 = {{}}\n{chain}{SHOT}"), "chain of more than"),
        (format!("actors.a = {{}}\ngroups.g0 = ['a']\n{doubling}{SHOT}hold = 'g29'"), "limit of 4000000 items"),
        (
            format!(
                "parts.p.x.array = {{ count = 9999, step = [1, 0, 0] }}\nactors.a = {{ parts = 'p', array = {{ count = 9999, step = [0, 1, 0] }} }}\n{SHOT}"
            ),
            "100000 actors",
        ),
        ("[[shots]]\nname = 'a'\nlength = 1e9".to_owned(), "24 hours"),
        (format!("title = {}", "[".repeat(100_000)), "recursion depth"),
        (format!("title = [{}]", "{},".repeat(4_000_001)), "limit of 4000000 values"),
        (format!("titles.t.text = '{}'\n{SHOT}", "W".repeat(16_385)), "limit of 16 KiB"),
        (format!("actors.{} = {{}}\n{SHOT}", "w".repeat(16_385)), "name is longer than the limit"),
        (
            format!("actors.{}.array = {{ count = 99999, step = [1, 0, 0] }}\n{SHOT}", "w".repeat(16_000)),
            "limit of 4000000 items",
        ),
        (format!("lens = {{{}fob = 1 }}\n{SHOT}", " ".repeat(100_000)), "film.toml:2:100009: unknown key `fob`"),
    ];
    for (text, cause) in cases {
        assert!(errors(&text).to_string().contains(cause), "{cause}");
    }
}

#[test]
fn too_many_actors_is_one_error() {
    let crowd = "actors.a.array = { count = 100000, step = [1, 0, 0] }\nactors.b = {}\nactors.c = {}";
    let report = errors(&format!("{crowd}\ncamera.aim.look_at = 'c'\n{SHOT}")).to_string();
    assert!(report.contains("100000 actors") && report.matches("error:").count() == 1, "{report}");
}

#[test]
fn an_empty_or_endless_subtitle_file_is_refused() {
    let film = format!("format = 1\nsubtitles.en.file = 'en.srt'\n{SHOT}");
    let endless = format!("00:00:01,000 --> 00:00:02,000\n{}", "and on\n".repeat(3000));
    for (text, cause) in [("\r\n", "en.srt is empty"), (&endless, "limit of 16 KiB")] {
        let errors = Files(&[("film.toml", film.as_bytes()), ("en.srt", text.as_bytes())]).film().unwrap_err();
        assert!(errors.to_string().contains(cause), "{errors}");
    }
}
