//! `track`, `compare` and `fit`.

use crate::run::Folder;
use serde_json::Value;

const STAGE: &str = r##"format = 1
sky = { color = "#000000", bloom = 0 }

# The subject.
[actors.ball]
shape.sphere = 5
glow = 0.5

[[shots]]
name = "pass"
length = 2
"##;

const LINE: &str = "actors.ball.position.line = { anchor = [14, -4, -30], direction = [0.55, -0.2, 0.8], advance = [
  { at = 0, value = -110 }, { at = 2, value = -12 },
] }\n";

const BEATS: &str = "actors.ball.position.screen = [
  { at = 0, x = 0.2, y = 0.3, range = 150 },
  { at = 0.75, x = 0.4, y = 0.6, range = 90 },
  { at = 2, x = 0.8, y = 0.45, range = 50 },
]\n";

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

fn marks(folder: &Folder, film: &str) -> Vec<[f64; 2]> {
    let samples = folder.ok(&["sample", film, "--json"]).json_lines();
    samples
        .iter()
        .take(48)
        .map(|sample| [0, 1].map(|axis| sample["actors"]["ball"]["screen"][axis].as_f64().unwrap()))
        .collect()
}

#[test]
fn render_track_and_fit_recover_a_known_pass() {
    for (pass, kind, most) in [(LINE, " --line", 6), (BEATS, "", 3)] {
        let folder = Folder::with_film(&format!("{STAGE}{pass}"));
        folder.write("guess.toml", format!("{STAGE}actors.ball.position = [0, 0, -50] # a guess\n"));
        folder.ok(&words("render film.toml -o frames/ --size 640x360"));
        folder.ok(&words("track frames -o track.csv"));
        let ran = folder.ok(&words(&format!("fit track.csv --projected --film guess.toml --actor ball --write{kind}")));

        let pairs = marks(&folder, "film.toml").into_iter().zip(marks(&folder, "guess.toml"));
        let worst = pairs.map(|([x, y], [u, v])| (x - u).hypot(y - v)).reduce(f64::max).unwrap();
        assert!(worst < 0.005 && ran.out.matches("at =").count() <= most, "{worst}\n{}{}", ran.out, ran.err);
        let written = std::fs::read_to_string(folder.path("guess.toml")).unwrap();
        assert_eq!(written, format!("{STAGE}# a guess\n{}", ran.out));
        folder.ok(&words("compare guess.toml track.csv --tolerance position=0.005"));
    }
}

#[test]
fn dark_then_bright_is_two_bands_in_the_table() {
    let folder = Folder::with_film("");
    let table = |error: fn(i32) -> f64| {
        let rows: String = (0..58).map(|frame| format!("{frame},,,,,,{}\n", 100.0 + error(frame))).collect();
        format!("frame,cx,cy,w,h,area,luminance\n{rows}")
    };
    folder.write("ours.csv", table(|frame| if frame < 20 { -26.5 } else { 18.7 }));
    folder.write("theirs.csv", table(|_| 0.0));
    let ran = folder.run(&words("compare ours.csv theirs.csv --plot plot.PNG"));
    let rows: Vec<String> = ran.out.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")).collect();
    assert_eq!(
        rows[2..4],
        [
            "luminance 0..20 20 0 -26.50 26.50 -26.50 0 FAIL dark",
            "luminance 20..58 38 0 +18.70 18.70 +18.70 20 FAIL bright"
        ]
    );
    assert_eq!(ran.status, 1);
    assert!(std::fs::read(folder.path("plot.PNG")).unwrap().starts_with(b"\x89PNG"));
    assert_eq!(folder.run(&words("compare ours.csv theirs.csv --offset 100")).status, 1, "nothing was compared");

    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let unread = folder.command(&words("compare ours.csv theirs.csv")).stdout(writer).status().unwrap();
    assert_eq!(unread.code(), Some(1), "a closed pipe is no pass");
}

#[test]
fn a_late_burnt_flash_is_found_in_a_render() {
    let flash = |at: i32, peak: f64| {
        let keys = [(at, 0.0), (at + 6, peak), (at + 12, 0.0)]
            .map(|(at, value)| format!("{{ at = '{at}f', value = {value} }}"));
        format!("{STAGE}{BEATS}effects.whiteout.keys = [{}]", keys.join(", "))
    };
    let folder = Folder::with_film(&flash(15, 1.0));
    folder.write("reference.toml", flash(12, 0.8));
    folder.ok(&words("render reference.toml -o frames/ --size 96x54"));
    let ran = folder.run(&words("compare film.toml frames --size 96x54 --json"));
    let summary = ran.json_lines().pop().unwrap();
    assert_eq!((ran.status, &summary["shift"]["luminance"]["late"]), (1, &Value::from(3)), "{summary}");
    assert_eq!(summary["clipped"]["ours"]["share"], 1.0);
    assert!(summary["clipped"]["reference"]["share"].as_f64().unwrap() < 0.01, "there, only the ball can burn out");
}

#[test]
fn a_baseline_catches_a_change_and_only_a_whole_run_replaces_it() {
    let film = format!(
        "{STAGE}{BEATS}titles.name = {{ text = 'Ball', screen = [0.5, 0.8] }}\n[[shots]]\nname = 'rest'\nlength = 1\n"
    );
    let folder = Folder::with_film(&film);
    folder.ok(&words("track film.toml --actor ball --every 2 -o base.json"));
    let baseline = std::fs::read(folder.path("base.json")).unwrap();
    folder.ok(&words("compare film.toml base.json"));

    for (from, to, complaint) in [
        ("x = 0.4", "x = 0.41", "FAIL right"),
        ("[0.5, 0.8]", "[0.5, 0.79]", "FAIL high"),
        ("titles.name", "# ", "FAIL missing"),
        ("length = 1", "length = 0.5", "the film has 60 frames, and had 72"),
    ] {
        folder.write("film.toml", film.replace(from, to));
        let ran = folder.run(&words("compare film.toml base.json"));
        assert!(ran.status == 1 && ran.out.contains(complaint), "{}{}", ran.out, ran.err);
    }
    for partial in [
        "track film.toml --actor ball --shot pass -o base.json",
        "track film.toml --actor ball --every 4 -o base.json",
        "compare film.toml base.json --update --frames 0..10",
        "compare film.toml base.json --update --tolerance colour=1",
        "compare film.toml base.json --update --plot plot.pdf",
    ] {
        assert_eq!(folder.run(&words(partial)).status, 2, "{partial}");
        assert_eq!(std::fs::read(folder.path("base.json")).unwrap(), baseline);
    }
    folder.ok(&words("compare film.toml base.json --update"));
    folder.ok(&words("compare film.toml base.json"));

    folder.write("footage.csv", "frame,cx,cy,w,h,area\n0,.5,.5,.1,.1,.01\n");
    assert!(folder.run(&words("compare film.toml footage.csv --update")).err.contains("replaces a baseline"));
}

#[test]
fn a_fit_goes_to_the_file_that_has_the_shot_or_nowhere() {
    let folder = Folder::with_film(&format!("{STAGE}{LINE}"));
    folder.ok(&words("track film.toml --actor ball -o track.json"));
    folder.write("main.toml", "format = 1\ninclude = ['part.toml']\n[[shots]]\nname = 'last'\nlength = 1\n");
    let fit = words("fit track.json --line --follow origin --film main.toml --shot pass --actor ball --write");

    for (extra, cause) in [
        ("camera.aim.look_at = 'ball'\nactors.ball.position = [0, 0, -50]\n", "would miss"),
        ("actors.ball.parent = 'post'\n[actors.post]\nposition = [20, 0, 0]\n", "would miss"),
    ] {
        folder.write("part.toml", format!("{STAGE}{extra}"));
        let ran = folder.run(&fit);
        assert!(
            ran.status == 2 && ran.err.contains("part.toml is left as it was") && ran.err.contains(cause),
            "{}",
            ran.err
        );
        assert_eq!(std::fs::read_to_string(folder.path("part.toml")).unwrap(), format!("{STAGE}{extra}"));
    }
    // The line is put where this other camera sees the same pass.
    folder.write("part.toml", format!("\u{feff}{STAGE}camera = {{ position = [900, 5, 0], aim.yaw = 70 }}\n"));
    folder.ok(&fit);
    assert!(std::fs::read_to_string(folder.path("part.toml")).unwrap().starts_with('\u{feff}'));
    for ([x, y], [u, v]) in marks(&folder, "film.toml").into_iter().zip(marks(&folder, "main.toml")) {
        assert!((x - u).hypot(y - v) < 0.005);
    }
}

#[test]
fn mistakes_are_explained() {
    let folder = Folder::with_film(STAGE);
    folder.write("track.csv", "frame,cx,cy,w,h,area\n0,.5,.5,.1,.1,.01\n7,.6,.5,.1,.1,.01\n9,.6,.5,.1,.1,.01\n");
    folder.write("notes.json", "{ \"mine\": true }");
    folder.write("clip.mp4", "");
    for (command, expected) in [
        ("fit track.csv", "add --length"),
        ("fit track.csv --length 9", "3 rows have a subject, 3 transient; see --all-rows"),
        ("track film.toml --actor bal", "no actor `bal`"),
        ("track film.toml -o notes.json", "not a track to replace"),
        ("track film.toml -o track.xml", "written as .json or .csv"),
        ("track film.toml --frames 90..99", "none of the film's frames, 0..48"),
        ("track clip.mp4 --shot pass", "only a film has shots"),
        ("track film.toml --fps 30", "its own `fps`"),
        ("track missing.mp4", "missing.mp4: "),
    ] {
        let ran = folder.run(&words(command));
        assert!(ran.status == 2 && ran.err.contains(expected), "{command}: {}", ran.err);
    }
    let without_ffmpeg = folder.command(&["track", "clip.mp4"]).env("PATH", folder.path("")).output().unwrap();
    assert!(String::from_utf8_lossy(&without_ffmpeg.stderr).contains("needs ffmpeg"));
}

#[test]
fn a_baseline_whose_header_is_in_capitals_still_judges_the_film() {
    let film = format!("{STAGE}{BEATS}titles.name = {{ text = 'Ball', screen = [0.5, 0.8] }}\n");
    let folder = Folder::with_film(&film);
    folder.ok(&words("track film.toml --actor ball -o base.csv"));
    let table = std::fs::read_to_string(folder.path("base.csv")).unwrap();
    let (names, rows) = table.split_once('\n').unwrap();
    folder.write("base.csv", format!("{}\n{rows}", names.to_uppercase()));
    folder.ok(&words("compare film.toml base.csv"));
    folder.ok(&words("compare base.csv film.toml"));
    folder.ok(&words("fit base.csv --follow origin"));

    folder.write("film.toml", film.replace("[0.5, 0.8]", "[0.5, 0.7]"));
    let mut failed = folder.run(&words("compare film.toml base.csv --json")).json_lines();
    failed.retain(|line| line["kind"] == "band" && line["passed"] == false);
    let [band] = &failed[..] else { panic!("{failed:?}") };
    assert!(band["channel"] == "title_y" && (band["mean"].as_f64().unwrap() + 0.1).abs() < 1e-6, "{band}");
}
