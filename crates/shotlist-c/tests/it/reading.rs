use crate::*;
use std::ffi::c_void;

#[test]
fn a_film_loads_through_a_reader_and_takes_its_landmarks() {
    unsafe extern "C" fn read(_: *mut c_void, path: *const c_char, bytes: *mut *const u8, length: *mut usize) -> bool {
        let contents = match text(path).as_str() {
            "films/main.toml" => "format = 1\ninclude = ['../set.toml']\nshots = [{ name = 'only', length = 1 }]",
            "set.toml" => "actors.a.world = 'gate'\nactors.b = { world = 'moon', shape = { sphere = 1 } }",
            _ => return false,
        };
        unsafe { (*bytes, *length) = (contents.as_ptr(), contents.len()) };
        true
    }
    let at = |name: &'static CStr, position, extent| ShotlistLandmark {
        name: name.as_ptr(),
        pose: ShotlistPose { position, rotation: [0.0; 4] },
        extent,
        ..blank()
    };
    let landmarks = [at(c"gate", [1.0, 2.0, 3.0], 0.0), at(c"moon", [0.0, 0.0, -50.0], 10.0)];
    unsafe {
        let film = made(|out| shotlist_film_load(c"films/main.toml".as_ptr(), Some(read), std::ptr::null_mut(), out));
        let stage = made(|out| shotlist_prepare(film, landmarks.as_ptr(), 2, out));
        let frame = made(|out| shotlist_frame_new(stage, out));
        let [gate, moon] = [0, 1].map(|index| got(|out| shotlist_frame_actor(frame, index, out)));
        assert_eq!((gate.pose.position, gate.in_front), ([1.0, 2.0, 3.0], false));
        assert_eq!((moon.scale, moon.screen, moon.range), ([5.0; 3], [0.5; 2], 50.0));
    }
}

#[test]
fn names_times_and_overlays_read_as_written() {
    let stage = stage(
        &r#"
        aspect = 2
        sky.stars = 0.5
        light = { key = { direction = [0, 1, 0], intensity = 2 }, fill = false }
        effects.flash = { value = 0.25, screen = [0.1, 0.2] }
        titles.place = { text = "Zürich", at = 0, length = 3, size = 0.05, align = "right" }
        subtitles.en = [{ at = 1, length = 2, text = "Go.", speaker = "Ada" }]
        actors.ada = { model = 'PIP', clips = [{ clip = "wave", at = 0.5 }] }
        shots = [{ name = "one", length = 1 }, { name = "two", length = 2 }]
        "#
        .replace("PIP", concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/dialogue/models/pip.glb")),
    );
    unsafe {
        let (mut index, mut name, mut time) = (0, std::ptr::null(), 0.0);
        ok(shotlist_film_find(stage, ShotlistList::Shots as u32, c"two".as_ptr(), &mut index));
        ok(shotlist_film_name(stage, ShotlistList::Effects as u32, 0, &mut name));
        ok(shotlist_film_time(stage, c"two.start + 12f".as_ptr(), &mut time));
        assert_eq!((index, text(name).as_str(), time), (1, "flash", 1.5));
        assert_eq!(got(|out| shotlist_film_shot(stage, 1, out)).end, 3.0);
        assert_eq!(got(|out| shotlist_film_viewport(stage, 800, 600, 45.0, out)).picture, [0.0, 100.0, 800.0, 400.0]);

        let frame = made(|out| shotlist_frame_new(stage, out));
        ok(shotlist_sample(frame, time));
        let info = got(|out| shotlist_frame_info(frame, out));
        assert_eq!((info.shot, info.light_count, info.subtitle_count, info.clip_count), (1, 1, 1, 1));
        let key = got(|out| shotlist_frame_light(frame, 0, out));
        assert_eq!((key.sun, key.place, key.intensity, key.actor), (true, [0.0, 1.0, 0.0], 2.0, -1));
        let flash = got(|out| shotlist_frame_effect(frame, 0, out));
        assert_eq!((flash.value, flash.screen, flash.has_color), (0.25, [0.1, 0.2], false));
        let title = got(|out| shotlist_frame_title(frame, 0, out));
        assert_eq!((text(title.text).as_str(), title.align, title.opacity), ("Zürich", 1, 1.0));
        let line = got(|out| shotlist_frame_subtitle(frame, 0, out));
        assert_eq!([text(line.speaker), text(line.text)], ["Ada", "Go."]);
        let clip = got(|out| shotlist_frame_clip(frame, 0, out));
        assert_eq!((text(clip.name).as_str(), clip.time), ("wave", 1.0));
        assert_eq!(got(|out| shotlist_frame_sky(frame, out)).stars, 0.5);
    }
}

#[test]
fn a_copy_of_a_film_has_another_cast_or_language() {
    let pip = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/dialogue/models/pip.glb");
    let original = film(&format!(
        "characters = {{ big.model = '{pip}', small = {{ model = '{pip}', scale = 0.5 }} }}
        actors.ada.character = 'big'
        lines = [{{ id = 'a', who = 'ada', text = {{ en = 'Yes', fr = 'Bien entendu' }} }}]"
    ));
    unsafe {
        let french = made(|out| shotlist_film_in_language(original, c"fr".as_ptr(), std::ptr::null(), out));
        let small = made(|out| shotlist_film_cast(french, c"ada".as_ptr(), c"small".as_ptr(), out));
        // With no recording, a line takes 0.3 s and 0.06 s for each letter. It starts at 0.3 s.
        for (film, end, scale) in [(original, 0.78, 1.0), (small, 1.32, 0.5)] {
            let (stage, mut time) = (made(|out| shotlist_prepare(film, std::ptr::null(), 0, out)), 0.0);
            ok(shotlist_film_time(stage, c"a.end".as_ptr(), &mut time));
            let frame = made(|out| shotlist_frame_new(stage, out));
            assert!((time - end).abs() < 1e-6 && got(|out| shotlist_frame_actor(frame, 0, out)).scale == [scale; 3]);
        }
        assert!(
            shotlist_film_in_language(original, c"de".as_ptr(), std::ptr::null(), &mut blank())
                == ShotlistStatus::BadFilm
        );
    }
}
