//! Re-editing must keep a scene whole, and say what it could not keep.

use super::*;

fn remove(path: &str) -> Value {
    json!({ "kind": "remove", "target": at(path) })
}

#[test]
fn any_shot_of_the_dialogue_can_be_deleted_or_swapped() {
    let mut bench = Bench::of("dialogue");
    let (saved, count) = (bench.version().texts.clone(), bench.version().film().shots().len());
    for (shot, mend) in (0..count).flat_map(|shot| [(shot, Mend::Move), (shot, Mend::Remove)]) {
        let outcome = bench
            .mended(remove(&format!("shots.{shot}")), mend)
            .unwrap_or_else(|refusal| panic!("{shot} {mend:?}: {refusal:?}"));
        assert_eq!(outcome.after.film().shots().len(), count - 1);
        bench.undo();
    }
    for shot in 1..count {
        let outcome = bench
            .mended(json!({ "kind": "move-shot", "shot": shot, "to": shot - 1 }), Mend::Move)
            .unwrap_or_else(|refusal| panic!("{shot}: {refusal:?}"));
        assert!(outcome.repairs.iter().all(|repair| repair.change != "is removed"), "{shot}: {:?}", outcome.repairs);
        bench.undo();
    }
    assert_eq!(bench.version().texts, saved);
}

#[test]
fn what_depends_on_a_deleted_shot_is_listed_and_then_moves_or_goes() {
    let mut bench = Bench::of("dialogue");
    let (text, tower) = (bench.text("film.toml"), bench.time("tower.start"));
    let line = text.lines().position(|line| line.starts_with("why.at")).unwrap() + 1;
    assert!(bench.refusal(remove("shots.2")).starts_with(&format!("film.toml:{line}, `at` of cue `why`: unknown")));

    let moved = bench.mended(remove("shots.2"), Mend::Move).unwrap();
    assert_eq!(
        Vec::from_iter(moved.repairs.iter().map(|repair| (&*repair.thing, repair.line))),
        [("`at` of cue `why`", line)]
    );
    assert_eq!(bench.time("why"), tower + 0.5);
    bench.undo();

    let removed = bench.mended(remove("shots.2"), Mend::Remove).unwrap();
    assert_eq!(
        Vec::from_iter(removed.repairs.iter().map(|repair| &*repair.thing)),
        ["cue `why`", "`lines.3` of subtitle `en`", "sound `why`"]
    );
    assert!(!bench.text("film.toml").contains("still light it") && !bench.text("sound.toml").contains("why"));
}

#[test]
fn what_lies_in_a_half_goes_with_it() {
    let mut bench = Bench::of("dialogue");
    let (rack, horn, otto) = (bench.version().film().shot("rack").unwrap(), bench.time("horn"), bench.time("otto"));
    let cut = bench.time("rack.start") + 2.0;
    bench.must(json!({ "kind": "split-shot", "time": cut }));
    assert!((bench.time("otto") - otto).abs() < 1e-3 && bench.time("horn") == horn);

    let note = bench.mended(json!({ "kind": "move-shot", "shot": rack + 1, "to": rack + 2 }), Mend::Move).unwrap().note;
    assert!((bench.time("otto") - bench.time("rack-2.start") - (otto - cut)).abs() < 1e-3);
    assert!(note.unwrap().contains("2 of the subtitles in fr.srt"));
}

#[test]
fn a_title_in_the_second_half_is_written_there() {
    let mut bench = Bench::new(FILM.replace("text = \"Chase\"", "text = \"Chase\", at = 2, length = 0.5"));
    bench.must(json!({ "kind": "split-shot", "time": 5 }));
    let text = bench.text("film.toml");
    let (first, second) = text.split_once("name = \"chase-2\"").unwrap();
    assert!(!first.contains("titles.name") && second.contains("at = 1, length = 0.5"), "{text}");
}

#[test]
fn fixed_times_that_drift_are_named() {
    let mut bench = Bench::new(FILM);
    let note = bench.must(set("shots.0.length", "4.5")).note.unwrap();
    assert!(note.ends_with("1 of the fixed times (first in cue `fire`, film.toml:11)"), "{note}");
    assert_eq!(bench.must(set("shots.1.length", "4")).note, None);
}

#[test]
fn a_refusal_names_its_cause_and_not_what_follows_from_that() {
    let mut bench = Bench::of("dialogue");
    let line = bench.text("film.toml").lines().position(|line| line == "length = 3.8").unwrap() + 1;
    let message = bench.refusal(set("shots.4.length", "abc"));
    assert!(
        message.starts_with(&format!("film.toml:{line}, `length` of shot `answer`: expected a duration")),
        "{message}"
    );
    let message = bench.refusal(json!({ "kind": "rename-shot", "shot": 6, "name": "pier" }));
    assert!(message.contains("shot `pier` is defined twice"), "{message}");
}

#[test]
fn rolling_a_cut_leaves_the_end_where_it_was() {
    let mut bench = Bench::new("format = 1\nshots = [{ name = 'a', length = 4 }, { name = 'b', length = 3 }]\n");
    for _ in 0..5 {
        bench.must(json!({ "kind": "retime", "moves": [[at("shots.0.length"), 1.0 / 24.0], [at("shots.1.length"), -1.0 / 24.0]] }));
        assert_eq!(bench.time("b.end"), 7.0);
    }
}

#[test]
fn a_title_with_no_end_keeps_its_length_in_the_next_shot() {
    let mut bench = Bench::new(
        "format = 1\nshots = [{ name = 'a', length = 2, titles.t.text = 'T' }, { name = 'b', length = 5 }]\n",
    );
    bench.must(json!({ "kind": "span", "target": at("shots.0.titles.t"), "from": [0, 2], "to": [3, 5] }));
    assert_eq!(bench.version().film().titles()[0].window.map(Time::seconds), [3.0, 3.0, 5.0, 5.0]);
}

#[test]
fn a_short_dip_in_a_gain_changes_the_mix_when_its_cue_moves() {
    let keys = "[{ at = 'dip', value = 1 }, { at = 'dip + 0.02', value = 0 }, { at = 'dip + 0.04', value = 1 }]";
    let mut bench = Bench::new(format!(
        "format = 1\ncues.dip.at = 1.1\nsounds.s = {{ file = 'a.wav', loop = true, gain.keys = {keys} }}\nshots = [{{ name = 'a', length = 64 }}]\n"
    ));
    let before = crate::report::sound::signature(&bench.version());
    bench.must(retime("cues.dip.at", 0.25));
    assert_ne!(crate::report::sound::signature(&bench.version()), before);
}

#[test]
fn undo_passes_over_a_save_elsewhere_in_the_file_and_says_when_it_cannot() {
    let mut bench = Bench::new(FILM);
    bench.must(set("shots.1.lens.fov", "30"));
    bench.save("film.toml", bench.text("film.toml").replace("speck", "spark"));
    bench.undo();
    assert_eq!(bench.text("film.toml"), FILM.replace("speck", "spark"));

    bench.must(set("shots.1.lens.fov", "30"));
    bench.save("film.toml", FILM.replace("fov = 45", "fov = 31"));
    assert!(bench.session.status().blocked.unwrap().contains("film.toml have been changed elsewhere"));
}

#[test]
fn a_value_is_followed_by_its_id_and_not_by_its_place() {
    let mut bench = Bench::new(FILM);
    let (first, key) = (bench.version().id, at("shots.1.effects.blackout.keys.1"));
    let now = |bench: &Bench| json!(bench.session.status.follow(first, &serde_json::from_value(key.clone()).unwrap()));
    bench.save("film.toml", FILM.replace("value = 1 }, ", "value = 1 }, { at = 1, value = 0 }, "));
    assert_eq!(now(&bench), at("shots.1.effects.blackout.keys.2"));
    bench.must(retime("shots.1.effects.blackout.keys.2.at", 0.5));
    bench.must(json!({ "kind": "rename-shot", "shot": 1, "name": "hunt" }));
    bench.mended(json!({ "kind": "add-shot", "after": 0 }), Mend::Move).map(drop).unwrap();
    assert_eq!(now(&bench), at("shots.2.effects.blackout.keys.2"));
    bench.must(remove("shots.2.effects.blackout.keys.2"));
    assert_eq!(now(&bench), Value::Null);
}

#[test]
fn a_damaged_font_has_a_line_and_a_panic_is_a_fault() {
    let mut bench = Bench::new(FILM);
    bench.save("bad.ttf", "not a font");
    bench.save("film.toml", FILM.replace("text = \"The end\"", "text = \"The end\"\nfont = 'bad.ttf'"));
    assert_eq!((bench.session.status.faults[0].line, bench.session.status.faults.len()), (15, 1));
    let faults = fault::guarded::<()>("film.toml".as_ref(), || panic!("index {} is out of bounds", 7)).unwrap_err();
    assert!(faults[0].message.ends_with("index 7 is out of bounds"));
}

#[test]
fn keying_only_the_position_of_a_cover_keeps_the_face_on_its_mark() {
    let mut bench = Bench::of("dialogue");
    let (time, pip) = (bench.time("doubt.start") + 1.0, bench.version().film().actor("pip").unwrap());
    let view = |bench: &Bench| {
        let frame = bench.frame(time);
        let [x, y] =
            frame.lens.projection().project(frame.camera.to_local(bench.version().focus_of(&frame, pip))).unwrap();
        [x, y, frame.lens.focal / 100.0]
    };
    let (before, [x, y, z]) = (view(&bench), bench.frame(time).camera.position);
    bench.must(json!({ "kind": "camera-key", "time": time, "position": [x, y + 0.3, z + 1.0], "angles": null }));
    assert!(view(&bench).iter().zip(before).all(|(is, was)| (is - was).abs() < 0.002), "{:?} {before:?}", view(&bench));
}

#[test]
fn a_camera_key_inside_a_blend_says_so() {
    let mut bench =
        Bench::new("format = 1\nshots = [{ name = 'a', length = 1 }, { name = 'b', length = 4, blend = 2 }]\n");
    let key = |time: f64| json!({ "kind": "camera-key", "time": time, "position": [1, 2, 3], "angles": null });
    assert!(bench.must(key(1.5)).note.unwrap().contains("blend, which has 1.5 s to go"));
    assert_eq!(bench.must(key(3.5)).note, None);
}
