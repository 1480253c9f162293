mod making;
mod scripts;
mod wholeness;

use super::*;
use serde_json::{Value, json};
use shotlist::Time;
use std::fs;

const FILM: &str = r#"format = 1
include = ["knots.toml"]

[actors.ship]
shape = { box = [20, 6, 60] }

[paths.way]
points = [[0, 0, -50], [30, 0, -90], [0, 10, -200]]

[cues.fire]
at = [1.0, "chase.start + 6f", "00:00:05:00"]

[titles.end]
text = "The end"
at = 'chase.end - 0.5'

# Far to near.
[[shots]]
name = "approach"
length = 4
fade_up = 0.5
actors.ship.position.screen = [
  { at = 0, x = 0.20, y = 0.3, range = "40 km" }, # a speck
  { at = "96f", knot = "handover" },
]

[[shots]]
name = "chase"
length = "72f"
lens = { fov = 45 }
camera.aim = { look_at = "ship" }
actors.ship.position = { path = "way" }
effects.blackout.keys = [{ at = 0, value = 1 }, { at = 2, value = 0, ease = "smooth" }]
titles.name = { text = "Chase" }

[[shots.expect]]
actor = "ship"
at = 2
screen = [0.5, 0.5]
"#;
const KNOTS: &str = "[knots.handover]\nx = 0.6\ny = 0.45\nrange = 400\n";

struct Bench {
    folder: tempfile::TempDir,
    session: Session,
}

/// `shots.0.name` in the main file.
fn at(path: &str) -> Value {
    let steps = path.split('.').map(|step| step.parse::<usize>().map_or(step.into(), Value::from));
    json!({ "file": 0, "path": steps.collect::<Value>() })
}

fn beat(index: usize, mark: Value, farther: f64) -> Value {
    let target = at(&format!("shots.0.actors.ship.position.screen.{index}"));
    json!({ "kind": "beat", "target": target, "mark": mark, "farther": farther, "mirrored": false })
}

fn retime(path: &str, by: f64) -> Value {
    json!({ "kind": "retime", "moves": [[at(path), by]] })
}

fn set(path: &str, text: &str) -> Value {
    json!({ "kind": "set", "target": at(path), "text": text, "plain": false })
}

impl Bench {
    fn new(film: impl AsRef<[u8]>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("film.toml"), film).unwrap();
        fs::write(folder.path().join("knots.toml"), KNOTS).unwrap();
        let session = Session::open(
            &folder.path().join("film.toml"),
            Project::new("".as_ref(), Some(folder.path())).unwrap(),
            Default::default(),
        );
        assert_eq!(session.status.faults, []);
        Self { folder, session }
    }

    /// A copy of one of the examples.
    fn of(example: &str) -> Self {
        let (mut bench, from) =
            (Self::new(FILM), Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples").join(example));
        for entry in walkdir::WalkDir::new(&from).into_iter().flatten().filter(|entry| entry.path().is_file()) {
            let copy = bench.folder.path().join(entry.path().strip_prefix(&from).unwrap());
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::copy(entry.path(), copy).unwrap();
        }
        bench.session.reload();
        assert_eq!(bench.session.status.faults, []);
        bench
    }

    fn save(&mut self, name: &str, text: impl AsRef<[u8]>) {
        fs::write(self.folder.path().join(name), text).unwrap();
        self.session.reload();
    }

    #[track_caller]
    fn must(&mut self, edit: Value) -> Outcome {
        self.edit(edit.clone()).unwrap_or_else(|refusal| panic!("{edit}: {refusal:?}"))
    }

    #[track_caller]
    fn refusal(&mut self, edit: Value) -> String {
        let Err(Refusal::Invalid(message)) = self.edit(edit.clone()) else { panic!("{edit} was not refused") };
        message
    }

    fn mended(&mut self, edit: Value, mend: Mend) -> Result<Outcome, Refusal> {
        self.session.edit(self.version().id, &serde_json::from_value(edit).unwrap(), Some(mend))
    }

    fn undo(&mut self) {
        self.session.travel(self.version().id, Way::Undo).map(drop).unwrap();
    }

    fn time(&self, moment: &str) -> f64 {
        self.version().film().time(moment).unwrap().seconds()
    }

    fn version(&self) -> Arc<Version> {
        self.session.status.version.clone().unwrap()
    }

    fn edit(&mut self, edit: Value) -> Result<Outcome, Refusal> {
        self.session.edit(self.version().id, &serde_json::from_value(edit).unwrap(), None)
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.folder.path().join(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    fn frame(&self, seconds: f64) -> shotlist::Frame {
        let stage = &self.version().stage;
        let mut frame = stage.frame();
        stage.sample(Time::from_seconds(seconds), &mut frame);
        frame
    }
}

/// The edit changes `old` to `new` in the film, and nothing else.
#[track_caller]
fn rewrites(edit: Value, old: &str, new: &str) {
    let mut bench = Bench::new(FILM);
    bench.edit(edit).map(drop).unwrap();
    assert!(FILM.contains(old));
    assert_eq!(bench.text("film.toml"), FILM.replacen(old, new, 1));
    assert_eq!(bench.text("knots.toml"), KNOTS);
}

#[test]
fn a_beat_keeps_its_unit_and_the_digits_that_did_not_change() {
    rewrites(beat(0, json!([0.2, 0.3504]), 1.0), "y = 0.3,", "y = 0.35,");
    rewrites(beat(0, Value::Null, 0.5125), "\"40 km\"", "\"20.5 km\"");
}

#[test]
fn a_beat_on_a_knot_moves_the_knot_in_its_own_file() {
    let mut bench = Bench::new(FILM);
    bench.edit(beat(1, json!([0.7, 0.45]), 2.0)).unwrap();
    assert_eq!(bench.text("knots.toml"), "[knots.handover]\nx = 0.7\ny = 0.45\nrange = 800\n");
    assert_eq!(bench.text("film.toml"), FILM);
}

#[test]
fn a_mirrored_pass_is_written_unmirrored() {
    let film = "format = 1\nactors.a = {}\npasses.p.position.screen = [{ at = 0, x = 0.1, y = 0.5, width = 0.2 }]\n\
                actors.b.size = 2\n[[shots]]\nname = 's'\nlength = 1\nactors.b.position = { pass = 'p', mirror = true }\n";
    let mut bench = Bench::new(film);
    let handle = &json!(crate::report::shot::shot(&bench.version(), 0, &Default::default()))["handles"][0];
    let (target, mirrored) = (&handle["target"], &handle["mirrored"]);
    bench
        .edit(json!({ "kind": "beat", "target": target, "mark": [0.7, 0.5], "farther": 2, "mirrored": mirrored }))
        .unwrap();
    assert_eq!(bench.text("film.toml"), film.replace("x = 0.1, y = 0.5, width = 0.2", "x = 0.3, y = 0.5, width = 0.1"));
}

#[test]
fn times_keep_their_spelling() {
    let frame = 1.0 / 24.0;
    rewrites(retime("cues.fire.at.0", 1.0), "[1.0,", "[2.0,");
    // Just before frame 25, at 1.04166…, so that the cue has fired on that frame.
    rewrites(retime("cues.fire.at.0", frame), "[1.0,", "[1.041,");
    rewrites(retime("cues.fire.at.1", 2.0 * frame), "start + 6f", "start + 8f");
    rewrites(retime("cues.fire.at.1", -6.0 * frame), "chase.start + 6f", "chase.start");
    rewrites(retime("cues.fire.at.1", -7.0 * frame), "start + 6f", "start - 1f");
    rewrites(retime("cues.fire.at.2", 1.5), "00:00:05:00", "00:00:06:12");
    rewrites(retime("titles.end.at", -0.25), "'chase.end - 0.5'", "'chase.end - 0.75'");
    rewrites(retime("shots.1.length", 3.0 * frame), "\"72f\"", "\"75f\"");
}

#[test]
fn a_title_is_timed_from_its_own_shot() {
    let edit = json!({ "kind": "span", "target": at("shots.1.titles.name"), "from": [4, 7], "to": [4.5, 6] });
    rewrites(edit, "text = \"Chase\" }", "text = \"Chase\", at = 0.5, length = 1.5 }");
}

#[test]
fn a_sound_is_moved_from_the_outline_and_its_mix_is_then_another() {
    let film = format!("{FILM}[sounds.hum]\nfile = 'missing.wav'\nat = '12f'\nlength = 2\n");
    let mut bench = Bench::new(&film);
    let outline = |bench: &Bench| json!(crate::report::outline::outline(&bench.version()));
    let before = outline(&bench);
    bench.edit(set("shots.1.lens.fov", "30")).unwrap();
    assert_eq!(outline(&bench)["mix"], before["mix"]);
    let target = &before["sounds"][0]["target"];
    bench.edit(json!({ "kind": "span", "target": target, "from": [0.5, 2.5], "to": [1, 3] })).unwrap();
    assert_eq!(bench.text("film.toml"), film.replace("'12f'", "'24f'").replace("fov = 45", "fov = 30"));
    assert_ne!(outline(&bench)["mix"], before["mix"]);
}

#[test]
fn a_new_key_in_a_straight_run_keeps_it_straight() {
    let mut bench = Bench::new(FILM.replace("{ at = 0, value = 1 }", "{ at = 0, value = 1, ease = 'linear' }"));
    bench.edit(json!({ "kind": "add-key", "track": 1, "time": 4.5 })).unwrap();
    assert!(bench.text("film.toml").contains(", { at = 0.5, value = 0.75, ease = 'linear' }, "));
}

#[test]
fn a_new_beat_lies_on_the_spline() {
    // With two beats, half way in time is half way across and the geometric mean of the ranges.
    let new = "# a speck\n  { at = 2, x = 0.4, y = 0.375, range = \"4 km\" },";
    rewrites(json!({ "kind": "add-key", "track": 0, "time": 2 }), "# a speck", new);
}

#[test]
fn deleting_the_last_key_leaves_a_constant() {
    let mut bench = Bench::new(FILM);
    let delete = json!({ "kind": "remove", "target": at("shots.1.effects.blackout.keys.0") });
    bench.edit(delete.clone()).unwrap();
    assert_eq!(bench.text("film.toml"), FILM.replace("{ at = 0, value = 1 }, ", ""));
    bench.edit(delete).unwrap();
    assert!(bench.text("film.toml").contains("\neffects.blackout = 0\n"));
}

#[test]
fn cues_marks_and_values_are_added_where_they_belong() {
    rewrites(json!({ "kind": "add-cue", "name": "fire", "time": 2.5 }), "[1.0, ", "[1.0, 2.5, ");
    let mark = json!({ "kind": "mark", "target": at("shots.1.camera.aim.screen"), "mark": [0.25, 0.5] });
    rewrites(mark, "look_at = \"ship\" }", "look_at = \"ship\", screen = [0.25, 0.5] }");
    rewrites(set("shots.1.lens.focal", "85"), "{ fov = 45 }", "{ focal = 85 }");
    rewrites(set("shots.1.lens.focus", "12 m"), "{ fov = 45 }", "{ fov = 45, focus = \"12 m\" }");
    let animate = json!({ "kind": "animate", "target": at("shots.1.lens.fov"), "time": 5 });
    rewrites(animate, "fov = 45", "fov = { keys = [{ at = 1, value = 45 }] }");
}

#[test]
fn typed_text_cannot_become_more_toml() {
    let mut bench = Bench::new(FILM);
    let typed = "\"a\"\nfps = 1 # b";
    bench.edit(set("titles.end.text", typed)).unwrap();
    assert_eq!(bench.version().film().titles()[0].text, typed);
}

#[test]
fn renaming_a_shot_renames_the_moments_at_its_edges() {
    let mut bench = Bench::new(FILM);
    bench.edit(json!({ "kind": "rename-shot", "shot": 1, "name": "hunt" })).unwrap();
    assert_eq!(bench.text("film.toml"), FILM.replace("chase", "hunt"));
}

#[test]
fn the_halves_of_a_split_shot_play_as_it_did() {
    let inline = "format = 1\nactors.ship = {}\nshots = [\n  { name = 'a', length = 7, lens.fov.keys = \
                  [{ at = 0, value = 20 }, { at = 7, value = 60 }] },\n]\n";
    for (film, time) in [(FILM, 25.0 / 24.0), (FILM, 5.0), (&FILM.replace('\n', "\r\n"), 5.0), (inline, 2.0)] {
        let (whole, mut split) = (Bench::new(film), Bench::new(film));
        let outcome = split.edit(json!({ "kind": "split-shot", "time": time })).unwrap();
        assert_eq!(outcome.note, None);
        assert_eq!(split.version().film().shots().len(), whole.version().film().shots().len() + 1);
        assert_eq!(split.version().film().length(), Time::from_seconds(7.0));
        assert_eq!(split.frame(time).shot, whole.frame(time).shot + 1);
        for seconds in (0..70).map(|step| f64::from(step) / 10.0) {
            let [was, is] = [&whole, &split].map(|bench| {
                let frame = bench.frame(seconds);
                let levels =
                    frame.effects.iter().map(|effect| effect.value).chain(frame.titles.iter().map(|t| t.opacity));
                levels.chain(frame.actors[0].pose.position).chain([frame.lens.fov]).collect::<Vec<_>>()
            });
            assert!(was.iter().zip(&is).all(|(was, is)| (was - is).abs() < 1e-4), "{seconds}: {was:?} {is:?}");
        }
        let text = split.text("film.toml");
        assert_eq!(text.matches("shots.expect").count(), film.matches("shots.expect").count());
        assert_eq!(text.matches("# Far to near").count(), film.matches("# Far to near").count());
        assert_eq!(
            text.contains('\r').then(|| text.matches("\r\n").count()),
            film.contains('\r').then(|| text.lines().count())
        );
    }
}

#[test]
fn a_split_that_changes_the_motion_says_so() {
    let mut bench = Bench::new(FILM.replace("look_at = \"ship\"", "look_at = \"ship\", lag = 0.5"));
    assert!(bench.edit(json!({ "kind": "split-shot", "time": 5 })).unwrap().note.unwrap().contains("lags"));
}

#[test]
fn a_split_inside_a_fade_or_dissolve_says_so() {
    for mix in ["fade_up = 2", "dissolve = 2", "fade_down = 3.5"] {
        let shots = format!("{{ name = 'a', length = 1 }}, {{ name = 'b', length = 4, {mix} }}");
        let mut bench = Bench::new(format!("format = 1\nshots = [{shots}]\n"));
        let note = bench.edit(json!({ "kind": "split-shot", "time": 2 })).unwrap().note;
        assert!(note.is_some_and(|note| note.contains("fade or dissolve")), "{mix}");
    }
}

#[test]
fn subtitles_play_on_through_a_split() {
    let lines = "{ text = 'early', length = 1 }, { text = 'late', at = 3 }";
    let mut bench = Bench::new(format!("format = 1\n[[shots]]\nname = 'a'\nlength = 4\nsubtitles.en = [{lines}]\n"));
    bench.edit(json!({ "kind": "split-shot", "time": 2 })).unwrap();
    let version = bench.version();
    let spans = version.film().subtitles().iter().map(|line| [line.start, line.end].map(Time::seconds));
    assert_eq!(spans.collect::<Vec<_>>(), [[0.0, 1.0], [3.0, 4.0]]);
}

#[test]
fn a_clip_plays_on_through_a_split() {
    // One triangle, and a clip of ten seconds that moves it by the triangle's own first two corners.
    let numbers: [f32; 11] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 10.0];
    let accessor = |offset: u32, count: u32, kind: &str| json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": count, "type": kind });
    let channel = json!({ "sampler": 0, "target": { "node": 0, "path": "translation" } });
    let model = json!({
        "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "animations": [{ "name": "walk", "samplers": [{ "input": 1, "output": 2 }], "channels": [channel] }],
        "accessors": [accessor(0, 3, "VEC3"), accessor(36, 2, "SCALAR"), accessor(0, 2, "VEC3")],
        "bufferViews": [{ "buffer": 0, "byteLength": 44 }], "buffers": [{ "uri": "a.bin", "byteLength": 44 }],
    });
    for clips in ["'walk'", "[{ clip = 'walk' }]", "[{ clip = 'walk', at = 0 }]"] {
        let mut bench = Bench::new(FILM);
        let folder = bench.folder.path().to_owned();
        let shot = format!("[[shots]]\nname = 's'\nlength = 4\nactors.a.clips = {clips}\n");
        fs::write(folder.join("a.bin"), numbers.map(f32::to_le_bytes).concat()).unwrap();
        fs::write(folder.join("a.gltf"), model.to_string()).unwrap();
        fs::write(folder.join("film.toml"), format!("format = 1\nactors.a.model = 'a.gltf'\n{shot}")).unwrap();
        bench.session.reload();
        bench.edit(json!({ "kind": "split-shot", "time": 2 })).unwrap();
        assert!((bench.frame(3.0).clips[0].time - 3.0).abs() < 1e-6, "{clips}");
    }
}

#[test]
fn shots_are_added_moved_and_deleted_whole() {
    let film = FILM.replace("\"chase.start + 6f\", ", "");
    let mut bench = Bench::new(&film);
    let names = |bench: &Bench| bench.version().film().shots().iter().map(|s| s.name.clone()).collect::<Vec<_>>();
    bench.edit(json!({ "kind": "add-shot", "after": 1 })).unwrap();
    assert!(bench.text("film.toml").contains("\n\n[[shots]]\nname = \"shot-2\"\nlength = \"48f\"\n"));
    bench.edit(json!({ "kind": "move-shot", "shot": 2, "to": 0 })).unwrap();
    assert_eq!(names(&bench), ["shot-2", "approach", "chase"]);
    bench.edit(json!({ "kind": "remove", "target": at("shots.0") })).unwrap();
    assert_eq!(bench.text("film.toml"), film);
}

#[test]
fn a_camera_key_puts_the_camera_where_the_free_view_was() {
    for camera in [
        "",
        "camera.position = { follow = 'rig', offset = [0, 2, 9] }\ncamera.aim.look_at = 'rig'",
        "camera.position.keys = [{ at = 0, value = ['1km', 0, 0] }]\ncamera.aim.yaw = 350",
        "camera.position = { value = [0, 1, 2], relative_to = 'rig' }\ncamera.aim.value = [0, 0, 0]",
        "camera.parent = 'rig'",
        "camera = { parent = 'rig', position = [0, 1, 2], half_turn = true }\nactors.rig.scale = [2, 3, 4]",
        "camera = { view_offset = [1, 0, 0], attitude = { pitch = 20, bank = 10 } }",
        "camera = { position.follow = 'rig', aim.yaw = 5, view_offset = [1, 0, 2], attitude.bank = 10 }",
        "camera.position = { value = [0, 1, 2], ride = 'rig', ride_from = [0, 7, 0] }",
    ] {
        let rig = "actors.rig = { position = [5, 0, 0], aim.yaw = 90 }";
        let mut bench = Bench::new(format!("format = 1\n{rig}\n[[shots]]\nname = 's'\nlength = 4\n{camera}\n"));
        let opening = bench.frame(0.0).camera;
        for position in [[9.0, 9.0, 9.0], [1.0, 2.0, 3.0]] {
            bench.edit(json!({ "kind": "camera-key", "time": 2, "position": position, "angles": [30, -10] })).unwrap();
        }
        let wanted = shotlist::Pose::new([1.0, 2.0, 3.0], shotlist_math::rotation::from_angles([30.0, -10.0, 0.0]));
        for (is, wanted) in [(bench.frame(2.0).camera, wanted), (bench.frame(0.0).camera, opening)] {
            assert!(wanted.to_local(is.position).iter().all(|off| off.abs() < 0.002), "{camera}: {is:?}");
            assert!(shotlist_math::rotation::between(is.rotation, wanted.rotation) < 0.02, "{camera}: {is:?}");
        }
    }
}

#[test]
fn keys_that_replace_a_solver_start_from_its_own_pose_and_not_from_the_blend() {
    let mut bench = Bench::new(
        "format = 1\nactors.rig.position = [5, 0, 0]\n[[shots]]\nname = 'a'\nlength = 1\ncamera.position = [70, 0, 0]\n\
         [[shots]]\nname = 'b'\nlength = 4\nblend = 1\ncamera.position = { follow = 'rig', offset = [0, 2, 9] }\n",
    );
    bench.edit(json!({ "kind": "camera-key", "time": 3, "position": [1, 2, 3], "angles": null })).unwrap();
    assert!(bench.text("film.toml").contains("{ at = 0, value = [5, 2, 9] }"), "{}", bench.text("film.toml"));
}

#[test]
fn every_encoding_survives_an_edit_and_its_undoing() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}# é\r\n{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let mut bench = Bench::new(encode(FILM));
        let edited = encode(&FILM.replace("fade_up = 0.5\n", ""));
        bench.edit(json!({ "kind": "remove", "target": at("shots.0.fade_up") })).unwrap();
        assert_eq!(bench.bytes("film.toml"), edited);
        bench.session.travel(bench.version().id, Way::Undo).unwrap();
        assert_eq!(bench.bytes("film.toml"), encode(FILM));
        bench.session.travel(bench.version().id, Way::Redo).unwrap();
        assert_eq!(bench.bytes("film.toml"), edited);
    }
}

#[test]
fn a_change_on_disk_is_never_overwritten_even_if_it_looks_like_none() {
    let mut bench = Bench::new(FILM);
    let (file, theirs) = (bench.folder.path().join("film.toml"), FILM.replace("speck", "spark"));
    let written = file.metadata().unwrap().modified().unwrap();
    fs::write(&file, &theirs).unwrap();
    fs::File::options().write(true).open(&file).unwrap().set_modified(written).unwrap();
    bench.session.read_at = None;
    assert!(!bench.session.is_stale());
    assert!(matches!(bench.edit(set("shots.0.length", "4.25")), Err(Refusal::Conflict(_))));
    assert_eq!(bench.text("film.toml"), theirs);
    assert_eq!(bench.folder.path().read_dir().unwrap().count(), 2);

    bench.edit(set("shots.0.length", "4.5")).unwrap();
    fs::write(&file, FILM).unwrap();
    bench.session.reload();
    assert!(matches!(bench.session.travel(bench.version().id, Way::Undo), Err(Refusal::Conflict(_))));
    assert_eq!(bench.text("film.toml"), FILM);
}

#[test]
fn an_edit_that_would_break_the_film_or_open_another_file_is_refused() {
    let mut bench = Bench::new(FILM);
    fs::write(bench.folder.path().join("private.txt"), "hidden words").unwrap();
    for (edit, cause) in [
        (set("shots.1.lens.fov", "-3"), "must be"),
        (set("shots.7.length", "1"), "no longer there"),
        (retime("shots.1.effects.blackout.keys.0.at", 2.5), "out of order"),
        (set("include.0", "private.txt"), "only files that the film names"),
        (set("sounds.s.file", "private.txt"), "only files that the film names"),
        (json!({ "kind": "split-shot", "time": 4 }), "inside a shot"),
        (json!({ "kind": "move-shot", "shot": 0, "to": 9 }), "no longer there"),
    ] {
        let Err(Refusal::Invalid(message)) = bench.edit(edit.clone()) else { panic!("{edit} was not refused") };
        assert!(message.contains(cause), "{edit}: {message}");
    }
    assert_eq!(bench.text("film.toml"), FILM);
}

#[test]
fn a_model_is_read_again_when_its_buffer_changes() {
    let mut bench = Bench::new(FILM);
    let triangle = |size: f32| [0.0, 0.0, 0.0, size, 0.0, 0.0, 0.0, size, 0.0].map(f32::to_le_bytes).concat();
    let model = json!({
        "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }], "buffers": [{ "uri": "a%20b.bin", "byteLength": 36 }],
    });
    let folder = bench.folder.path().to_owned();
    fs::write(folder.join("ship.gltf"), model.to_string()).unwrap();
    fs::write(folder.join("film.toml"), FILM.replace("shape = { box = [20, 6, 60] }", "model = 'ship.gltf'")).unwrap();
    bench.session.reload();
    assert!(bench.session.status.faults[0].message.contains("a b.bin"));
    for (size, padding) in [(1.0, 0), (3.0, 4)] {
        fs::write(folder.join("a b.bin"), [triangle(size), vec![0; padding]].concat()).unwrap();
        assert!(bench.session.is_stale());
        bench.session.reload();
        assert!((bench.version().stage.size(&bench.frame(0.0), 0) - f64::from(size)).abs() < 1e-6);
    }
}
