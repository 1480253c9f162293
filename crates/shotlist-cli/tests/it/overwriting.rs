//! No command replaces an input, a file that was not named, or a person's text, unless it is given `--force`.

use crate::render::write_sound;
use crate::run::Folder;
use serde_json::json;
use std::fs;

const FILM: &str = "format = 1\nsky.color = '#000000'\nsubtitles.en = [{ at = 0, length = 1, text = 'Hello' }]\n\
    actors.ball = { shape.sphere = 1, position = [0, 0, -5], glow = 1 }\n[[shots]]\nname = 'a'\nlength = '3f'\n";

fn ok(folder: &Folder, command: &str) {
    folder.ok(&Vec::from_iter(command.split(' ')));
}

/// Asserts that a command leaves `file` as it was and gives `reason`.
#[track_caller]
fn refused(folder: &Folder, command: &str, file: &str, reason: &str) {
    let before = fs::read(folder.path(file)).unwrap();
    let ran = folder.run(&Vec::from_iter(command.split(' ')));
    assert!(ran.status == 2 && ran.err.contains(reason) && ran.err.contains("--force"), "{command}: {}", ran.err);
    assert!(fs::read(folder.path(file)).unwrap() == before, "{command}");
}

/// Asserts that too, and that with `--force` the command does replace the file, which is then put back.
#[track_caller]
fn needs_force(folder: &Folder, command: &str, file: &str, reason: &str) {
    refused(folder, command, file, reason);
    let before = fs::read(folder.path(file)).unwrap();
    let ran = folder.run(&Vec::from_iter(command.split(' ').chain(["--force"])));
    assert!(ran.status < 2 && fs::read(folder.path(file)).unwrap() != before, "{command} --force: {}", ran.err);
    folder.write(file, before);
}

fn write_picture(folder: &Folder, name: &str) {
    fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
    image::RgbImage::from_pixel(32, 18, [9, 200, 9].into()).save(folder.path(name)).unwrap();
}

#[test]
fn a_model_s_own_files_are_inputs() {
    let folder = Folder::with_film(&format!("{FILM}[actors.sign]\nmodel = 'sign.gltf'"));
    let model = json!({
        "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }], "buffers": [{ "uri": "data.glb", "byteLength": 36 }],
        "images": [{ "uri": "bump%2Dmap.png" }, { "uri": "maps/00001.png" }],
    });
    folder.write("sign.gltf", model.to_string());
    folder.write("data.glb", [0f32, 0., 0., 1., 0., 0., 0., 1., 0.].map(f32::to_le_bytes).as_flattened());
    write_picture(&folder, "bump-map.png");
    write_picture(&folder, "maps/00001.png");
    for (command, file) in [
        ("render film.toml --size 32x18 -o bump-map.png", "bump-map.png"),
        ("render film.toml --size 32x18 -o not/../bump-map.png", "bump-map.png"),
        ("render film.toml --size 32x18 -o maps/", "maps/00001.png"),
        ("sheet film.toml --size 32x18 -o maps/../bump-map.png", "bump-map.png"),
        ("compare film.toml film.toml --actor ball --plot bump-map.png", "bump-map.png"),
        ("export film.toml -o data.glb", "data.glb"),
    ] {
        needs_force(&folder, command, file, "which the film reads");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("bump-map.png", folder.path("link.png")).unwrap();
        refused(&folder, "render film.toml -o link.png", "bump-map.png", "which the film reads");
    }
}

#[test]
fn text_is_replaced_only_while_it_is_as_shotlist_wrote_it() {
    let mut folder = Folder::with_film(FILM);
    folder.write("c.chan", "1 0 0 0 0 0 0 45\n");
    needs_force(&folder, "import c.chan -o film.toml", "film.toml", "did not write");
    needs_force(&folder, "new .", "film.toml", "did not write");

    let export = |name| (format!("export film.toml -o {name}"), name);
    let mut commands = ["en.srt", "en.vtt", "cut.edl", "cut.otio", "out.chan", "out.gltf"].map(export).to_vec();
    commands.push(("import c.chan -o c.toml".into(), "c.toml"));
    commands.push(("compare film.toml film.toml --actor ball --plot plot.svg".into(), "plot.svg"));
    commands.push(("new fresh".into(), "fresh/film.toml"));
    let run_all = |folder: &Folder| commands.iter().for_each(|(command, _)| ok(folder, command));
    run_all(&folder);
    // The same command works twice even without the journal, and with it the source may have changed.
    folder.clear_cache();
    run_all(&folder);
    folder.write("film.toml", FILM.replace("Hello", "Goodbye").replace("3f", "4f"));
    folder.write("c.chan", "1 5 0 0 0 0 0 45\n");
    run_all(&folder);
    assert!(fs::read_to_string(folder.path("en.srt")).unwrap().contains("Goodbye"));

    for (command, file) in &commands {
        folder.write(file, fs::read_to_string(folder.path(file)).unwrap().replacen('0', "1", 1));
        needs_force(&folder, command, file, "edited since");
    }
    let wide: Vec<u8> = "\u{feff}1\nDéjà".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for other_encoding in [&wide[..], b"1\nD\xE9j\xE0"] {
        folder.write("fr.srt", other_encoding);
        refused(&folder, "export film.toml -o fr.srt", "fr.srt", "did not write");
    }
}

#[test]
fn a_file_that_was_not_named_is_replaced_only_if_it_is_an_earlier_render() {
    let film = format!("{FILM}[sounds.hum]\nfile = 'hum.wav'\n");
    let mut folder = Folder::with_film(&film);
    write_sound(&folder, "hum.wav", 48_000, [0.5; 100]);
    let (video, frames) =
        ("render film.toml --size 32x18 --no-ffmpeg -o intro.mp4", "render film.toml --size 32x18 -o f/");
    let run_both = |folder: &Folder| [video, frames].map(|command| ok(folder, command));
    run_both(&folder);
    folder.clear_cache();
    run_both(&folder);
    folder.write("film.toml", film.replace("-5]", "-9]") + "gain = 0.5");
    run_both(&folder);

    fs::remove_file(folder.path("intro.mp4")).unwrap();
    write_sound(&folder, "intro.wav", 48_000, [0.25; 100]);
    refused(&folder, video, "intro.wav", "intro.wav, which you did not name");
    assert!(!folder.path("intro.mp4").exists());
    needs_force(&folder, video, "intro.wav", "did not name");

    write_picture(&folder, "f/00002.png");
    ok(&folder, &format!("{frames} --frames 0..2"));
    needs_force(&folder, frames, "f/00002.png", "00002.png, which you did not name");
}

#[test]
fn a_track_is_replaced_only_by_another_of_the_same_source() {
    let mut folder = Folder::with_film(FILM);
    ok(&folder, "render film.toml --size 32x18 -o one/");
    ok(&folder, "render film.toml --size 32x18 -o two/");
    let (footage, baseline) = ("track one -o footage.json", "track film.toml --actor ball -o base.csv");
    for command in [footage, footage, "track one --threshold 90 -o footage.json", baseline] {
        ok(&folder, command);
    }
    folder.write("marks.csv", "frame,cx,cy,w,h,area\n0,.5,.5,.1,.1,.01\n");
    for (command, file, reason) in [
        ("track film.toml --actor ball -o footage.json", "footage.json", "a track of `one`"),
        ("track two -o footage.json", "footage.json", "a track of `one`"),
        ("track base.csv -o footage.json", "footage.json", "a track of `one`"),
        ("track one -o base.csv", "base.csv", "the baseline of a film"),
        ("track one -o marks.csv", "marks.csv", "did not measure"),
        ("track marks.csv -o marks.csv", "marks.csv", "this command reads"),
        ("track film.toml --actor ball --frames 0..1 -o base.csv", "base.csv", "leaves out 2 of the 3 frames"),
        ("compare film.toml one --size 32x18 --plot one/00001.png", "one/00001.png", "this command reads"),
    ] {
        needs_force(&folder, command, file, reason);
    }
    for _ in 0..2 {
        ok(&folder, "compare two one --plot one/errors.png");
        ok(&folder, "track marks.csv -o marks.json");
    }
    // A baseline from the repository can be measured again on any machine.
    folder.clear_cache();
    folder.write("film.toml", FILM.replace("-5]", "-9]"));
    ok(&folder, baseline);
    ok(&folder, "compare film.toml base.csv");
}
