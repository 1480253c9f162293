//! Lines, and the director's shots.

use super::*;

fn set_line(line: &str, key: &str, text: &str) -> Value {
    json!({ "kind": "set-line", "line": line, "key": key, "text": text })
}

fn said(bench: &Bench) -> Vec<(String, bool)> {
    bench.version().film().lines().iter().map(|line| (line.id.clone(), line.delivery.voice.is_some())).collect()
}

#[test]
fn a_line_is_changed_where_it_is_written_and_keeps_its_recording() {
    let mut bench = Bench::of("parcel");
    let [film, play, french] = ["film.toml", "parcel.fountain", "french.csv"].map(|name| bench.text(name));
    let (lines, old) = (said(&bench), bench.version().film().lines()[1].clone());
    let note = bench.must(set_line(&old.id, "text", "Only a moment.")).note;
    assert_eq!(bench.text("parcel.fountain"), play.replace(&old.text, &format!("Only a moment. [[id: {}]]", old.id)));
    assert_eq!((said(&bench), note.as_deref()), (lines, Some("its recording still has the old words")));

    bench.session.look_at(&View { language: Some("fr".into()), ..View::default() }).map(drop).unwrap();
    let translated = bench.version().film().lines()[1].text.clone();
    bench.must(set_line(&old.id, "text", "Un instant"));
    assert_eq!(
        bench.text("french.csv"),
        french.replace(&format!("\"{translated}\""), &translated).replace(&translated, "Un instant")
    );
    assert_eq!(bench.text("film.toml"), film);
    bench.must(set_line("gently/sign", "text", "Signez"));
    assert_eq!(bench.version().film().choices()[0].options[1].text, "Signez");
}

#[test]
fn renaming_a_speaker_or_a_line_loses_no_line() {
    let mut bench = Bench::of("parcel");
    let lines = said(&bench);
    bench.must(json!({ "kind": "rename", "target": at("actors.wren"), "name": "robin" }));
    bench.must(json!({ "kind": "rename", "target": at("actors.robin.do.0"), "name": "arrival" }));
    assert_eq!(said(&bench), lines);
    assert!(!bench.text("parcel.fountain").contains("\nWREN\n"));
    bench.must(set_line("risk", "id", "danger"));
    assert!(bench.text("film.toml").contains("next = \"danger\"") && bench.text("french.csv").contains("\ndanger"));
}

#[test]
fn a_removed_line_hands_on_what_led_to_it() {
    let mut bench = Bench::of("parcel");
    let (before, remove) = (said(&bench), json!({ "kind": "remove-line", "line": "risk" }));
    bench.refusal(remove.clone());
    bench.mended(remove, Mend::Move).map(drop).unwrap();
    assert_eq!(said(&bench), Vec::from_iter(before.into_iter().filter(|line| line.0 != "risk")));
    assert_eq!(bench.version().film().actions().len(), 2);
}

#[test]
fn lines_go_into_the_film_a_sheet_or_a_yarn_script() {
    let yarn = "title: Start\n---\nAna: One.\nAna: Two.\n===\n";
    for (name, script) in [("", ""), ("s.csv", "who,text\nAna,One.\nAna,Two.\n"), ("s.yarn", yarn)] {
        let mut bench = Bench::new(FILM);
        let lines = "lines = [{ who = 'ana', text = 'One.' }, { who = 'ana', text = 'Two.' }]".to_owned();
        bench.save(if name.is_empty() { "unused" } else { name }, script);
        bench.save(
            "film.toml",
            format!(
                "format = 1\nactors.ana = {{}}\n{}\n",
                if name.is_empty() { lines } else { format!("script = '{name}'") }
            ),
        );
        let ids = said(&bench);
        bench.must(json!({ "kind": "add-line", "after": ids[0].0, "who": "ana", "text": "=Half, or so" }));
        bench.must(set_line(&ids[1].0, "text", "Three."));
        bench.must(set_line(&ids[1].0, "gap", "2"));
        bench.must(json!({ "kind": "remove-line", "line": ids[0].0 }));
        let version = bench.version();
        let [half, three] = version.film().lines() else { panic!("{name}") };
        assert_eq!([&*half.text, &*three.text, &*three.id], ["=Half, or so", "Three.", &ids[1].0], "{name}");
        assert_eq!((three.start - half.end).seconds(), 2.0);
    }
}

#[test]
fn pinning_a_shot_writes_a_few_lines_and_keeps_its_time() {
    let mut bench = Bench::of("parcel");
    let (film, shots) = (bench.text("film.toml"), bench.version().film().shots().to_vec());
    for index in [0, 3, shots.len() - 2] {
        let wanted = crate::edit::alternatives(bench.version().film(), index).remove(1).label;
        let outcome = bench.must(json!({ "kind": "pin-shot", "shot": index, "alternative": 1 }));
        let (own, added) = (
            outcome.after.film().shot_at(shots[index].start + Time::TICK),
            bench.text("film.toml").replace(film.trim_end(), ""),
        );
        assert_eq!(outcome.after.shot(own), outcome.made);
        let (cover, on) = wanted.split_once(" of ").unwrap();
        assert!(
            added.contains(&format!("cover = \"{cover}\", on = \"{on}\"")) && added.trim().lines().count() == 5,
            "{added}"
        );
        let pinned = &outcome.after.film().shots()[own];
        assert!(
            (pinned.start - shots[index].start).seconds().abs() < 0.01
                && (pinned.end - shots[index].end).seconds().abs() < 0.01,
            "{added}"
        );
        bench.undo();
    }
    bench.must(json!({ "kind": "move-cut", "shot": 3, "by": 0.5 }));
    assert!((bench.time(&format!("{}.end", shots[3].name)) - shots[3].end.seconds() - 0.5).abs() < 0.002);
}

#[test]
fn a_view_changes_the_route_and_gives_way_when_that_has_gone() {
    let mut bench = Bench::of("parcel");
    bench.session.look_at(&View { route: Some(vec!["sign".into()]), ..View::default() }).map(drop).unwrap();
    assert!(said(&bench).iter().any(|line| line.0 == "rule"));
    bench.save("film.toml", bench.text("film.toml").replace("id = \"sign\"", "id = \"other\""));
    assert_eq!((&bench.session.status.faults[..], &bench.version().workshop.view), (&[][..], &View::default()));
}
