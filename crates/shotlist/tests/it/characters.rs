//! Clips, bones, coverage, sounds and subtitles.

use crate::{Files, at, near, seconds, stage};
use shotlist::{ClipState, Film, Model, Pose, Stage, World};
use std::path::Path;
use std::sync::Arc;

/// A figure whose head rises by a metre for each second of its clips.
struct Figure(Vec<(String, f64)>, Vec<String>);

impl Model for Figure {
    fn bounds(&self) -> [[f64; 3]; 2] {
        [[-0.3, 0.0, -0.2], [0.3, 2.0, 0.2]]
    }

    fn clips(&self) -> &[(String, f64)] {
        &self.0
    }

    fn bones(&self) -> &[String] {
        &self.1
    }

    fn bone(&self, _: usize, clips: &[ClipState]) -> Pose {
        Pose::at([0.0, clips.iter().map(|clip| clip.time * clip.weight).sum(), 0.5])
    }
}

struct Studio;

impl World for Studio {
    fn model(&self, _: &Path) -> Result<Option<Arc<dyn Model>>, String> {
        Ok(Some(Arc::new(Figure(vec![("walk".into(), 1.0), ("wave".into(), 2.0)], vec!["head".into()]))))
    }

    fn sound_length(&self, file: &Path) -> Result<Option<f64>, String> {
        if file.ends_with("bad.ogg") { Err("it is cut short".into()) } else { Ok(Some(2.0)) }
    }
}

fn in_studio(text: &str) -> Result<Stage, shotlist::Errors> {
    Film::parse(&format!("format = 1\n{text}"))?.prepare(&Studio)
}

#[test]
fn clips_crossfade_and_bones_carry_props() {
    let text = "actors.ann = { model = 'a.glb', position = [5, 0, 0], clips = [{ clip = 'walk', speed = 2, offset = 0.25 }, { at = 2, clip = 'wave', fade = 1, loop = false }] }
        actors.hat.parent = { actor = 'ann', bone = 'head' }\ncamera = { position = [0, 1, 5], aim.look_at = { actor = 'ann', bone = 'head' } }\nshots = [{ name = 'a', length = 9 }]";
    let stage = in_studio(text).unwrap();
    let clips = |time| {
        at(&stage, time).clips.iter().map(|clip| (clip.index.unwrap(), clip.time, clip.weight)).collect::<Vec<_>>()
    };
    assert_eq!(
        [clips(0.5), clips(2.25), clips(8.0)],
        [vec![(0, 0.25, 1.0)], vec![(1, 0.25, 0.25), (0, 0.75, 0.75)], vec![(1, 2.0, 1.0)]]
    );
    near(at(&stage, 2.25).place("hat"), [5.0, 0.625, -0.5], 1e-12);
    near(at(&stage, 2.25).mark("hat"), [0.5, 0.5], 1e-12);
    for (right, wrong) in [("'wave'", "'wav'"), ("'head'", "'haed'")] {
        assert!(
            in_studio(&text.replace(right, wrong))
                .unwrap_err()
                .to_string()
                .contains(&format!("did you mean `{}`?", right.trim_matches('\'')))
        );
    }
}

#[test]
fn all_coverage_stays_on_one_side_with_headroom_and_look_room() {
    let kinds = ["close-up", "medium", "wide", "over-shoulder", "two-shot"];
    let mut text = "actors.ann = { model = 'a.glb', position = [-1, 0, 0] }\nactors.bob = { model = 'a.glb', position = [0.6, 0, 0] }\n".to_owned();
    for (kind, (on, with)) in kinds.into_iter().flat_map(|kind| [(kind, ("ann", "bob")), (kind, ("bob", "ann"))]) {
        text += &format!(
            "[setups.{kind}-{on}]\ncamera.position = {{ cover = '{kind}', on = '{on}', with = '{with}' }}\nlens.focal = 50\n"
        );
        text += &format!("[[shots]]\nname = '{kind}-{on}'\nlength = 1\nsetup = '{kind}-{on}'\n");
    }
    let stage = in_studio(&text).unwrap();
    for shot in 0..10 {
        let (frame, [own, other]) = (at(&stage, shot as f64), if shot % 2 == 0 { [-1.0, 0.6] } else { [0.6, -1.0] });
        let ([x, _], [_, crown]) = (frame.project([own, 1.86, 0.0]).unwrap(), frame.project([own, 2.0, 0.0]).unwrap());
        assert!(frame.camera.position[2] > 0.0 && frame.lens.focal == 50.0, "{shot}");
        assert!(
            (0.05..0.3).contains(&crown) && (0.5 - x) * (other - own) > 0.0 && (0.2..0.8).contains(&x),
            "{shot}: {x} {crown}"
        );
        if shot >= 6 {
            assert!((0.1..0.9).contains(&frame.project([other, 1.86, 0.0]).unwrap()[0]), "{shot}");
        }
    }
    assert!(at(&stage, 4.0).project([-1.0, 0.0, 0.0]).unwrap()[1] < 0.98);
}

#[test]
fn a_frame_says_what_is_sounding() {
    let stage = in_studio(
        "cues.fire.at = [1, { at = 1.5, strength = 0.5 }]\nshots = [{ name = 'a', length = 10 }]
         [sounds]
         score = { file = 's.ogg', loop = true, offset = 0.5, fade_in = 4, fade_out = 2, gain = 0.8 }
         bang = { file = 'b.wav', on = 'fire' }
         broken.file = 'bad.ogg'",
    );
    let stage = stage.unwrap();
    let sounding = |time| {
        at(&stage, time)
            .sounds
            .iter()
            .map(|state| (stage.sounds()[state.sound].name.as_str(), state.position, state.gain))
            .collect::<Vec<_>>()
    };
    assert_eq!(sounding(2.0), [("score", 0.5, 0.4), ("bang", 1.0, 1.0), ("bang", 0.5, 0.5)]);
    assert_eq!(sounding(9.0), [("score", 1.5, 0.4)]);
    assert!(stage.warnings()[0].message.contains("bad.ogg: it is cut short"));
}

#[test]
fn subtitles_come_from_the_film_and_from_files() {
    let film = b"format = 1\nsubtitles.de = { file = 'de.srt', at = 'b.start' }\nsounds.gone.file = 'gone.wav'
        shots = [{ name = 'a', length = 5 }, { name = 'b', length = 5, subtitles.en = [{ at = 1, length = 2, text = '<i>' }] }]";
    let stage = Files(&[("film.toml", film), ("de.srt", b"1\r\n00:00:01,500 --> 00:00:04,000\r\nJa\r\n")])
        .film()
        .unwrap()
        .prepare(&())
        .unwrap();
    let showing = |time| {
        at(&stage, time).subtitles.iter().map(|&line| stage.film().subtitles()[line].text.as_str()).collect::<Vec<_>>()
    };
    assert_eq!(
        [showing(6.0), showing(7.0), showing(8.0), showing(9.0)],
        [vec!["<i>"], vec!["<i>", "Ja"], vec!["Ja"], vec![]]
    );
    assert_eq!((stage.warnings().len(), stage.film().subtitles()[1].start), (1, seconds(6.5)));
    let broken = Files(&[("film.toml", film), ("de.srt", b"1\n00:00:01,500 --> soon\nJa\n")]).film().unwrap_err();
    assert_eq!((broken.list()[0].location.file.to_str(), broken.list()[0].location.line), (Some("de.srt"), 2));
}

#[test]
fn a_cutaway_leaves_a_character_walking() {
    let stage = stage(
        "actors.ann = { model = 'a.glb', clips = 'walk' }\nshots = [{ name = 'a', length = 1 }, { name = 'away', length = 2, camera.aim.yaw = 90 }, { name = 'c', length = 1 }]",
    );
    assert_eq!(at(&stage, 3.5).clips[0].time, 3.5);
}

#[test]
fn a_clip_played_backwards_once_starts_from_its_end_or_its_offset() {
    for (offset, heights) in [("", [2.0, 1.5, 1.0, 0.0, 0.0]), (", offset = 1.25", [1.25, 0.75, 0.25, 0.0, 0.0])] {
        let stage = in_studio(&format!(
            "actors.ann = {{ model = 'a.glb', clips = [{{ clip = 'wave', speed = -1, loop = false{offset} }}] }}
            actors.hat.parent = {{ actor = 'ann', bone = 'head' }}\nshots = [{{ name = 'a', length = 4 }}]"
        ))
        .unwrap();
        assert_eq!([0.0, 0.5, 1.0, 2.0, 3.0].map(|time| at(&stage, time).place("hat")[1]), heights);
    }
}

#[test]
fn an_orbit_by_size_frames_a_models_body_and_not_its_feet() {
    let film = |ann: &str, orbit: &str| {
        let stage = in_studio(&format!(
            "actors.ann = {{ model = 'a.glb', position = [3, 1, 0]{ann} }}\ngroups.all = ['ann']
            shots = [{{ name = 'a', length = 1, camera.position = {{ {orbit} }} }}]"
        ));
        at(&stage.unwrap(), 0.0).1
    };
    // She may face the very camera that frames her.
    for ann in ["", ", aim.look_at = 'camera'"] {
        let frame = film(ann, "orbit = 'ann', height = 0.8, azimuth = 180");
        near([3.0, 1.0].map(|y| frame.project([3.0, y, 0.0]).unwrap()[1]), [0.1, 0.9], 1e-9);
    }
    for (ann, orbit, centred) in [
        ("", "orbit = 'ann', width = 0.2", [3.0, 2.0, 0.0]),
        (", scale = 2", "orbit = 'ann', angle = 0.5", [3.0, 3.0, 0.0]),
        (", aim.roll = 90", "orbit = 'ann', fill = 0.9", [2.0, 1.0, 0.0]),
        ("", "orbit = 'all', fill = 0.9", [3.0, 2.0, 0.0]),
        ("", "orbit = 'ann', height = 0.8, offset = [0, 1.5, 0]", [3.0, 2.5, 0.0]),
        ("", "orbit = 'ann', range = 5", [3.0, 1.0, 0.0]),
    ] {
        near(film(ann, orbit).project(centred).unwrap(), [0.5, 0.5], 1e-9);
    }
}
