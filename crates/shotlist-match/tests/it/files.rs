use crate::{row, track, view};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use shotlist_match::{Beats, Comparison, Goal, Line, Method, Row, Survey, Terms, Track};
use shotlist_math::Rate;

fn sample() -> Track {
    let mut rows: Vec<Row> = (0..6).map(|frame| row(frame, [(30 + frame) as f64 / 100.0, 0.5], 0.125)).collect();
    rows[0].subject = None;
    rows[0].luminance = Some(3.5);
    rows[2].landmarks.insert("=Wing, tip".into(), [0.25, 0.75]);
    (rows[3].range, rows[3].fov, rows[3].clipped) = (Some(1234.5), Some(45.0), Some(0.25));
    rows[4].subject.as_mut().unwrap().angle = Some(170.0);
    let mut track = track(rows);
    (track.source, track.frames, track.rate) = ("a \"reel\",\nsplit".into(), Some(9), Rate::new(24_000, 1001));
    (track.method, track.size) = (Some(Method::default()), Some([64, 36]));
    track
}

#[test]
fn both_forms_read_back_whole() {
    assert_eq!(Track::parse(&sample().to_json()).unwrap(), sample());
    assert_eq!(Track::parse(&sample().to_csv()).unwrap(), sample());
    assert!(sample().to_csv().contains("\"'=Wing, tip_x\""), "a spreadsheet must not run a name");
    let json: serde_json::Value = serde_json::from_str(&sample().to_json()).unwrap();
    assert_eq!([&json["format"], &json["frames"], &json["detected"], &json["track"][0]["frame"]], [1, 9, 5, 1]);
    assert_eq!(json["track"][0].get("angle"), None, "absent keys are left out, not null");
}

#[test]
fn another_program_s_json_needs_only_six_keys() {
    let text = r#"{"source": "reel", "producedBy": "them", "conventions": "", "frames": 9, "detected": 2,
        "fields": {"cx": "prose"}, "caveats": ["none"], "track": [
        {"frame": 3, "cx": 0.5, "cy": 0.4, "w": 0.2, "h": 0.1, "area": 0.01, "mood": "calm", "fin_x": 0.1, "fin_y": 0.2},
        {"frame": 4, "cx": 0.5, "cy": 0.4, "w": 0.2, "h": 0.1, "area": 0.01, "elong": 99, "lone_x": 0.3}]}"#;
    let track = Track::parse(text).unwrap();
    assert_eq!(track.rows()[0].landmarks["fin"], [0.1, 0.2]);
    assert!(track.rows()[1].landmarks.is_empty());
    assert_eq!(track.examined(), Vec::from_iter(0..9), "a missing row is a frame with nothing in it");
    assert_eq!(track.row(5), None);
}

#[test]
fn an_excerpt_covers_the_same_frames_in_either_form() {
    let excerpt = track((100..103).map(|frame| row(frame, [0.5, 0.5], 0.125)));
    for text in [excerpt.to_json(), excerpt.to_csv()] {
        assert_eq!(Track::parse(&text).unwrap().examined(), [100, 101, 102]);
    }
}

#[test]
fn tables_read_as_spreadsheets_save_them() {
    let plain = Track::parse("frame,cx,cy,w,h,area\n1,0.5,0.25,0.1,0.2,0.02\n").unwrap();
    let folder = tempfile::tempdir().unwrap();
    for text in [
        "\u{feff}Frame;CX;CY;W;H;Area\r\n1;0,5;0,25;0,1;0,2;0,02\r\n;;;;;\r\n",
        "sep=;\nMy track\n\nframe ; cx ; cy ; w ; h ; area ; note\n\n1.0 ; 50% ; .25 ; 1e-1 ; 0.2 ; 0.02 ; é",
        "cx\tcy\tframe\tw\th\tarea\tangle\r\"0,5\"\t0.25\t1\t0.1\t0.2\t0.02\tNA\r",
    ] {
        let wide = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.as_bytes().to_vec(), wide] {
            std::fs::write(folder.path().join("track.CSV"), bytes).unwrap();
            assert_eq!(Track::load(&folder.path().join("track.CSV")).unwrap(), plain, "{text}");
        }
    }
}

#[test]
fn a_comma_before_three_digits_is_decimal_only_if_the_row_shows_it() {
    let range = |row: &str| Track::parse(&format!("frame;cx;cy;w;h;area;range\n{row}")).map(|t| t.rows()[0].range);
    assert_eq!(range("1;0,5;0,5;0,1;0,1;0,01;146,606"), Ok(Some(146.606)));
    assert!(range("1;0.5;0.5;0.1;0.1;0.01;146,606").unwrap_err().to_string().contains("thousands separator"));
}

#[test]
fn errors_name_the_place_and_the_cause() {
    let table = |rows: &str| format!("title\nframe,cx,cy,w,h,area\n1,.5,.5,.1,.1,.01\n\n{rows}");
    for (text, expected) in [
        (table("2,.5,oops,.1,.1,.01\n3,,,,,"), "line 5: `cy` is `oops`, not a number"),
        (table("2,960,540,.1,.1,.01"), "line 5: `cx` is 960; expected -10 to 10 (a share of the frame, not pixels)"),
        (table("1,.5,.5,.1,.1,.01\n"), "line 5: frame 1 follows frame 1"),
        (table("2,.5,.5,.1"), "line 5: there is no `h`"),
        (table("2,0,5,0,5,0,1,0,1,0,01"), "line 5: 11 cells, but only 6 columns have names"),
        (table("2.5,.5,.5,.1,.1,.01"), "line 5: `frame` is 2.5"),
        (table("2,inf,.5,.1,.1,.01"), "line 5: `cx` is `inf`"),
        ("frame,x,y\n".into(), "line 1: there is no column `cx`"),
        (String::new(), "not a track"),
        (r#"{"track": [{"frame": 1}, {"frame": "2"}]}"#.into(), "`track[1]`: `frame` is \"2\", not a number"),
        ("{\"track\": [\n{".into(), "not valid JSON: EOF while parsing an object at line 2 column 1"),
        (r#"{"frames": "many", "track": []}"#.into(), "`frames`: invalid type"),
        (r#"{"frames": 1e18, "track": []}"#.into(), "`frames`"),
        (r#"{"format": 2, "track": 7}"#.into(), "a track of format 2, and this Shotlist reads format 1"),
        (sample().to_csv().replace("format\"\":1", "format\"\":2"), "line 2: this is a track of format 2"),
    ] {
        let error = Track::parse(&text).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_track_is_refused_or_is_safe_to_use(
        csv: bool,
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..3usize, "[-0-9.,e\"\n\\]}]{0,3}"), 1..3),
    ) {
        let mut text = if csv { sample().to_csv() } else { sample().to_json() };
        for (place, removed, added) in edits {
            let start = place.index(text.len());
            text.replace_range(start..text.len().min(start + removed), &added);
        }
        if let Ok(track) = Track::parse(&text) {
            prop_assert!(!Comparison::new(&track, &sample(), &Terms::default()).to_svg().contains("NaN"));
            let mut survey = Survey::default();
            (survey.length, survey.keep_faulty) = (Some(10.0), true);
            let sightings = track.sightings(&survey, &view).unwrap();
            prop_assert!(Beats::fit(&sightings, &Goal::default()).iter().all(|fit| fit.residuals.rms.is_finite()));
            if text.len() % 16 == 0 {
                prop_assert!(Line::fit(&sightings, &Goal::default()).iter().all(|fit| fit.residuals.rms.is_finite()));
            }
        }
    }
}
