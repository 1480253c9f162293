//! `render`, `sheet`, and `export` to subtitles.

use crate::run::Folder;
use std::f64::consts::TAU;
use std::fs;

/// At 23.976 the cut at 1 s falls between frames 23 and 24, and frame 24 is at 1.001 s.
const FILM: &str = r##"
format = 1
fps = 23.976
[actors.ball]
shape = { sphere = 1 }
position = [0, 0, -5]
[[shots]]
name = "red"
length = 1
sky.color = "#ff0000"
[[shots]]
name = "blue"
length = 1
sky.color = "#0000ff"
"##;

fn film(more: &str) -> Folder {
    Folder::with_film(&format!("{FILM}{more}"))
}

fn render(folder: &Folder, args: &str) -> crate::run::Ran {
    folder.run(&["render", "film.toml"].into_iter().chain(args.split(' ')).collect::<Vec<_>>())
}

fn listing(folder: &Folder, name: &str) -> Vec<String> {
    let entries = fs::read_dir(folder.path(name)).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// Writes a mono WAV of floats.
pub fn write_sound(folder: &Folder, name: &str, rate: u32, samples: impl IntoIterator<Item = f64>) {
    let data: Vec<u8> = samples.into_iter().flat_map(|sample| (sample as f32).to_le_bytes()).collect();
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let (size, format) = (data.len() as u32, words(&[16, 3 | 1 << 16, rate, 4 * rate, 4 | 32 << 16]));
    folder.write(
        name,
        [b"RIFF", &words(&[36 + size])[..], b"WAVEfmt ", &format, b"data", &words(&[size]), &data].concat(),
    );
}

fn left_channel(folder: &Folder, name: &str) -> Vec<f64> {
    let bytes = fs::read(folder.path(name)).unwrap();
    bytes[44..].chunks(4).map(|frame| f64::from(i16::from_le_bytes([frame[0], frame[1]])) / 32768.0).collect()
}

fn mix(folder: &Folder, args: &str) -> Vec<f64> {
    let ran = render(folder, format!("-o mix.wav {args}").trim());
    assert_eq!(ran.status, 0, "{}", ran.err);
    left_channel(folder, "mix.wav")
}

fn assert_follows(samples: &[f64], range: std::ops::Range<usize>, expected: impl Fn(f64) -> f64) {
    for index in range {
        let (found, expected) = (samples[index], expected(index as f64 / 48_000.0));
        assert!((found - expected).abs() < 5e-4, "sample {index}: expected {expected}, found {found}");
    }
}

#[test]
fn a_click_on_a_cue_lands_on_its_sample() {
    let folder = film("[cues.tick]\nat = ['7f', '36f']\n[sounds.click]\nfile = 'click.wav'\non = 'tick'");
    for rate in [48_000, 44_100, 22_050, 96_000] {
        write_sound(&folder, "click.wav", rate, (0..500).map(|index| if index == 0 { 0.8 } else { 0.0 }));
        // A frame is 2002 samples.
        for (args, frames, clicks) in [("", 48, &[7, 36][..]), ("--shot blue", 24, &[12]), ("--frames 5..9", 4, &[2])] {
            let samples = mix(&folder, args);
            let loudest = samples.iter().copied().fold(0.0, f64::max);
            let found: Vec<_> = (0..samples.len()).filter(|&index| samples[index] == loudest).collect();
            assert_eq!(found, clicks.iter().map(|frame| frame * 2002).collect::<Vec<_>>(), "{rate} Hz, {args}");
            assert_eq!(samples.len(), frames * 2002);
        }
    }
}

#[test]
fn slow_motion_lowers_an_effect_and_leaves_music_alone() {
    let tone = |time: f64| 0.4 * (TAU * 440.0 * time).sin();
    for (kind, speed) in [("effect", 0.25), ("music", 1.0)] {
        let folder = Folder::with_film(&format!(
            "format = 1\nshots = [{{ name = 'a', length = 1 }}, {{ name = 'b', length = 1, speed = 0.25 }}]
            sounds.tone = {{ file = 'tone.wav', kind = '{kind}' }}"
        ));
        write_sound(&folder, "tone.wav", 48_000, (0..144_000).map(|index| tone(f64::from(index) / 48_000.0)));
        assert_follows(&mix(&folder, ""), 100..95_000, |time| tone(time.min(1.0) + speed * (time - 1.0).max(0.0)));
    }
}

#[test]
fn resampling_keeps_a_tone_and_drops_what_is_too_high() {
    let folder = film("[sounds.tone]\nfile = 'tone.wav'");
    let tone = |hertz: f64, time: f64| 0.4 * (TAU * hertz * time).sin();
    for rate in [8000, 44_100, 44_101, 96_000] {
        let too_high = |time| if rate == 96_000 { tone(30_000.0, time) } else { 0.0 };
        let times = (0..rate).map(|index| f64::from(index) / f64::from(rate));
        write_sound(&folder, "tone.wav", rate, times.map(|time| tone(2500.0, time) + too_high(time)));
        assert_follows(&mix(&folder, ""), 500..47_500, |time| tone(2500.0, time));
    }
}

#[test]
fn loops_offsets_gains_and_fades_agree_in_any_part_of_the_film() {
    let folder =
        film("[sounds.hum]\nfile = 'hum.wav'\nloop = true\noffset = 0.02\ngain = 0.5\nfade_in = 0.5\nfade_out = 0.25");
    let hum = |time: f64| 0.8 * (TAU * 30.0 * time).sin();
    write_sound(&folder, "hum.wav", 44_100, (0..4410).map(|index| hum(f64::from(index) / 44_100.0)));
    let expected = |time: f64| 0.5 * hum(time + 0.02) * (time / 0.5).min((2.0 - time) / 0.25).clamp(0.0, 1.0);
    assert_follows(&mix(&folder, ""), 0..96_096, expected);
    assert_follows(&mix(&folder, "--shot blue"), 0..48_048, |time| expected(time + 1.001));
}

#[test]
fn a_missing_sound_is_a_warning_and_a_source_is_never_replaced() {
    let folder = film("[sounds]\ngone.file = 'gone.ogg'\nloud = { file = 'loud.wav', gain = 4, at = 1 }");
    write_sound(&folder, "loud.wav", 48_000, [0.5; 100]);
    let ran = render(&folder, "-o mix.wav");
    assert!(ran.status == 0 && ran.err.contains("gone.ogg") && ran.err.contains("6.0 dB too loud"), "{}", ran.err);
    assert_follows(&left_channel(&folder, "mix.wav"), 0..48_000, |_| 0.0);
    for args in ["-o loud.wav", "-o loud.mp4 --no-ffmpeg"] {
        assert!(render(&folder, args).err.contains("would replace loud.wav"));
    }
    assert_eq!(listing(&folder, "."), ["film.toml", "loud.wav", "mix.wav"]);
}

#[test]
fn without_ffmpeg_the_sound_is_in_the_video_and_beside_it() {
    let folder = film("[sounds.hum]\nfile = 'hum.wav'");
    write_sound(&folder, "hum.wav", 48_000, [0.5; 100]);
    let args = ["render", "film.toml", "-o", "Take 1.MP4", "--size", "33x18", "--frames", "0..3"];
    let said = String::from_utf8(folder.command(&args).env("PATH", folder.path("")).output().unwrap().stderr).unwrap();
    assert!(said.contains("also in Take 1.wav") && said.contains("34x18") && said.lines().count() == 3, "{said}");
    assert_eq!(&fs::read(folder.path("Take 1.MP4")).unwrap()[4..8], b"ftyp");
    assert_eq!(left_channel(&folder, "Take 1.wav").len(), 3 * 2002);
    let length = shotlist::World::sound_length(&shotlist_scene::Assets::new(), &folder.path("Take 1.MP4"));
    assert_eq!(length, Ok(Some(3.0 * 2002.0 / 48_000.0)));
}

#[test]
fn a_loud_mix_is_turned_down_and_not_clipped() {
    let folder =
        film("[sounds]\nquiet.file = 'tone.wav'\nloud = { file = 'tone.wav', gain = 7, at = 0.5, length = 0.25 }");
    let tone = |time: f64| 0.25 * (std::f64::consts::TAU * 1000.0 * time).sin();
    write_sound(&folder, "tone.wav", 48_000, (0..144_000).map(|index| tone(f64::from(index) / 48_000.0)));
    assert_eq!(render(&folder, "-o mix.wav").status, 0);
    let heard = left_channel(&folder, "mix.wav");
    // Together they peak at 2, so they are halved, and are still a sine. Well away from there nothing is changed.
    assert_follows(&heard, 24_100..36_000, |time| 4.0 * tone(time));
    assert_follows(&heard, 100..23_700, tone);
    assert_follows(&heard, 70_000..96_000, tone);
}

#[test]
fn music_ducks_under_voices_and_stays_down_between_them() {
    let voices =
        "[cues.line]\nat = [0.4, 0.9]\n[sounds.line]\nfile = 'line.wav'\non = 'line'\nkind = 'voice'\ngain = 0";
    let folder = film(&format!("{voices}\n[sounds.music]\nfile = 'music.wav'\nduck = 0.2"));
    write_sound(&folder, "music.wav", 48_000, vec![0.5; 144_000]);
    write_sound(&folder, "line.wav", 48_000, vec![0.5; 9600]);
    assert_eq!(render(&folder, "-o mix.wav").status, 0);
    // It goes down from 0.15 s to 0.4 s, and comes back from 1.1 s to 1.85 s.
    let level = |time: f64| 0.1 + 0.4 * ((0.4 - time) / 0.25).max((time - 1.1) / 0.75).clamp(0.0, 1.0);
    assert_follows(&left_channel(&folder, "mix.wav"), 100..95_000, level);
}

fn hue(folder: &Folder, name: &str, [x, y]: [u32; 2]) -> &'static str {
    match image::open(folder.path(name)).unwrap().into_rgb8().get_pixel(x, y).0 {
        [0, 0, 0] => "black",
        [150..=255, 0..100, 0..100] => "red",
        [0..100, 0..100, 150..=255] => "blue",
        _ => "other",
    }
}

#[test]
fn frames_are_chosen_and_numbered_by_the_film() {
    let folder = film("");
    render(&folder, "--size 32x18 --frames 22..26 -o all/");
    assert_eq!(["all/00023.png", "all/00024.png"].map(|name| hue(&folder, name, [0, 0])), ["red", "blue"]);
    render(&folder, "--size 32x18 --frames 22..26 --shot blue -o blue/");
    assert_eq!(listing(&folder, "blue"), ["00024.png", "00025.png"]);
    // This time is after the cut, though its frame began before it.
    render(&folder, "--size 32x18 --at 1.0005 -o cut.png");
    assert_eq!(hue(&folder, "cut.png", [0, 0]), "blue");
    for (fit, corner) in [("bars", "black"), ("height", "red")] {
        render(&folder, &format!("--size 32x32 --at 0 --no-antialias --fit {fit} -o square.png"));
        assert_eq!(hue(&folder, "square.png", [0, 0]), corner);
    }
}

#[test]
fn bad_requests_say_why_and_write_nothing() {
    let folder = film("");
    let cases = [
        ("-o a.avi", "the kinds are .mp4"),
        ("-o a.gif --shot bleu", "blue"),
        ("-o a.gif --frames 60..70", "has frames 0..48"),
        ("-o a.png --frames 0..2", "holds one frame"),
        ("-o a.png --shot blue --at 0.5", "blue.start"),
        ("-o a.png --size 99999x99999", "99999x99999"),
        ("-o a.png --size 0x4", "1920x1080"),
        ("-o a.png --language de", "no subtitles"),
        ("-o a.mp4 --size 8x8 --no-ffmpeg", "16x16"),
        ("-o a.mp4 --ffmpeg ./nothing", "not a working ffmpeg"),
        ("-o film.toml/a.png --at 0", "cannot write"),
    ];
    for (args, cause) in cases {
        let ran = render(&folder, args);
        assert!(ran.status == 2 && ran.err.contains(cause), "{args}: {}", ran.err);
        assert_eq!(listing(&folder, "."), ["film.toml"]);
    }
}

#[cfg(unix)]
#[test]
fn a_dying_ffmpeg_and_an_interrupt_leave_the_old_file_whole() {
    use std::process::Command;
    let folder = film("[[shots]]\nname = 'long'\nlength = 3000");
    folder.write("old.mp4", "kept");
    // The shell writes the script: one written here could still be open in another test's fork, and so not run.
    let script = r#"case "$*" in *-encoders*) echo " aac  libx264 " ;; *) echo out of memory >&2; exit 1 ;; esac"#;
    let make = r#"printf '#!/bin/sh\n%s\n' "$0" > ffmpeg && chmod +x ffmpeg"#;
    assert!(Command::new("sh").args(["-c", make, script]).current_dir(folder.path("")).status().unwrap().success());
    let ran = render(&folder, "-o old.mp4 --size 64x36 --ffmpeg ./ffmpeg");
    assert!(ran.status == 2 && ran.err.contains("old.mp4: ffmpeg failed: out of memory"), "{}", ran.err);

    let mut child = folder.command(&["render", "film.toml", "-o", "old.mp4", "--no-ffmpeg"]).spawn().unwrap();
    while listing(&folder, ".").len() == 3 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(listing(&folder, "."), ["ffmpeg", "film.toml", "old.mp4"]);
    assert_eq!(fs::read(folder.path("old.mp4")).unwrap(), b"kept");
}

#[test]
fn a_sheet_shows_every_shot_in_order() {
    let folder = film("");
    folder.ok(&["sheet", "film.toml", "-o", "sheet.png", "--size", "64x36", "--columns", "1", "--per-shot", "2"]);
    let (_, height) = image::image_dimensions(folder.path("sheet.png")).unwrap();
    let mut hues: Vec<_> = (height / 3..height).step_by(9).map(|y| hue(&folder, "sheet.png", [108, y])).collect();
    hues.retain(|&hue| hue != "other");
    hues.dedup();
    assert_eq!(hues, ["red", "blue"]);
    assert!(folder.run(&["sheet", "film.toml", "-o", "big.png", "--size", "9000x9000"]).err.contains("too large"));
}

#[test]
fn exported_subtitles_read_back_as_they_were_written() {
    let text = r"<i>R&D</i> &amp; 1 < 2 {\an8}";
    let folder = film(&format!(
        "[subtitles]\nen = [{{ at = 0, length = 1, text = 'Hello' }}]\n\
         fr = [{{ at = 0.5, until = 1.75, speaker = 'Zoé', text = '''{text}\n0:01 --> 0:02''' }}]"
    ));
    folder.ok(&["export", "film.toml", "-o", "en.srt"]);
    assert_eq!(fs::read_to_string(folder.path("en.srt")).unwrap(), "1\n00:00:00,000 --> 00:00:01,000\nHello\n\n");
    folder.ok(&["export", "film.toml", "-o", "shot.vtt", "--language", "fr", "--shot", "blue"]);
    let shot = fs::read_to_string(folder.path("shot.vtt")).unwrap();
    assert!(shot.starts_with("WEBVTT\n\n1\n00:00:00.000 --> 00:00:00.749\n<v Zoé>&lt;i&gt;R&amp;D"), "{shot}");
    for name in ["fr.SRT", "fr.vtt"] {
        folder.ok(&["export", "film.toml", "-o", name, "--language", "fr"]);
        folder.write("again.toml", format!("{FILM}[subtitles]\nfr.file = '{name}'"));
        let frames = folder.ok(&["sample", "again.toml", "--at", "1.7", "--at", "1.75", "--json"]).json_lines();
        assert_eq!(frames[0]["subtitles"][0]["text"], format!("{text}\n0:01 --> 0:02"));
        assert_eq!(frames[1]["subtitles"], serde_json::json!([]));
    }
    assert!(
        folder.run(&["export", "film.toml", "-o", "de.srt", "--language", "de"]).err.contains("the film has en, fr")
    );
}

#[test]
fn info_describes_a_sound_and_a_model() {
    let folder = film("");
    let info = |file: &str| -> serde_json::Value {
        serde_json::from_slice(&folder.command(&["info", file, "--json"]).output().unwrap().stdout).unwrap()
    };
    write_sound(&folder, "hum.wav", 8000, [0.5; 2000]);
    assert_eq!(info("hum.wav"), serde_json::json!({ "length": 0.25, "rate": 8000, "layout": ["mono"] }));

    // Its one triangle has corners at the origin, 1 m along X and 2 m along Y.
    let corners = [0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 2.0, 0.0];
    fs::write(folder.path("a.bin"), corners.map(f32::to_le_bytes).as_flattened()).unwrap();
    let model = r#"{ "asset": { "version": "2.0" }, "nodes": [{ "name": "sail", "mesh": 0 }],
        "meshes": [{ "extras": { "targetNames": ["Full"] }, "primitives": [{ "attributes": { "POSITION": 0 }, "targets": [{}, {}] }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }], "buffers": [{ "uri": "a.bin", "byteLength": 36 }] }"#;
    fs::write(folder.path("a.GLTF"), model).unwrap();
    let expected = serde_json::json!({ "nodes": ["sail"], "clips": [], "morphs": ["Full", "1"], "size": [1.0, 2.0, 0.0], "bones": {}, "standard_clips": {} });
    assert_eq!(info("a.GLTF"), expected);
}
