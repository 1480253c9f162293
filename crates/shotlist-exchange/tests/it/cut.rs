use serde_json::Value;
use shotlist::{Film, Timecode};
use shotlist_exchange::{Export, edl, otio};

const FILM: &str = r#"
format = 1
title = "Two\nlines"
cues.bang.at = [0, 1.01, 3.01]
shots = [
  { name = "wide", length = 1.005 },
  { name = "blink", length = 0.005 },
  { name = "close\n002  AX", length = 2, dissolve = 0.5 },
]
"#;

fn list(film: &str, export: &Export) -> String {
    String::from_utf8(edl::export(&Film::parse(film).unwrap(), export).unwrap().bytes).unwrap()
}

#[test]
fn an_edl_has_the_cuts_the_dissolve_and_the_cues_on_the_frames_that_show_them() {
    let mut export = Export::default();
    export.start = 86_400;
    let expected = [
        "TITLE: Two lines",
        "FCM: NON-DROP FRAME",
        "",
        "001  AX       V     C        00:00:00:00 00:00:01:01 01:00:00:00 01:00:01:01",
        "* FROM CLIP NAME: wide",
        "* LOC: 01:00:00:00 RED     bang",
        "",
        "002  AX       V     C        00:00:01:01 00:00:01:01 01:00:01:01 01:00:01:01",
        "002  AX       V     D    012 00:00:01:01 00:00:03:01 01:00:01:01 01:00:03:01",
        "* FROM CLIP NAME: wide",
        "* TO CLIP NAME: close 002  AX",
        "* LOC: 01:00:01:01 RED     bang",
        "* LOC: 01:00:03:00 RED     bang",
    ];
    assert_eq!(Vec::from_iter(list(FILM, &export).lines()), expected);
}

#[test]
fn frame_107957_is_labelled_both_ways() {
    let film = "format = 1\nfps = 29.97\nshots = [{ name = 'a', length = '107957f' }, { name = 'b', length = 1 }]";
    for (drop_frame, label) in [(true, "01:00:02;05"), (false, "00:59:58:17")] {
        let mut export = Export::default();
        export.drop_frame = drop_frame;
        assert!(list(film, &export).contains(&format!("002  AX       V     C        {label} ")));
        assert_eq!(Timecode::parse(label, Film::parse(film).unwrap().rate()), Ok(107_957));
    }
}

#[test]
fn what_an_edl_cannot_hold_is_refused() {
    let refusal =
        |film: &str, export: &Export| edl::export(&Film::parse(film).unwrap(), export).unwrap_err().to_string();
    let shots: String = (0..1000).map(|shot| format!("[[shots]]\nname = '{shot}'\nlength = 1\n")).collect();
    let mut export = Export::default();
    assert!(refusal(&format!("format = 1\n{shots}"), &export).contains("holds 999 events"));
    assert!(refusal(&format!("fps = 12.5{FILM}"), &export).contains("cannot count 25/2 frames"));
    export.start = 24 * 86_400 - 30;
    assert!(refusal(FILM, &export).contains("stops before 24 hours"));
    export.drop_frame = true;
    assert!(refusal(FILM, &export).contains("29.97 and 59.94 fps only"));
}

#[test]
fn a_timeline_of_one_shot_keeps_its_source_frames() {
    let film = Film::parse(FILM).unwrap();
    assert!(otio::export(&film, &Export::default()).unwrap().warnings[0].contains("`blink` falls between two frames"));
    let mut export = Export::default();
    (export.shot, export.media) = (Some(2), Some("/my film.mp4".into()));
    let timeline: Value = serde_json::from_slice(&otio::export(&film, &export).unwrap().bytes).unwrap();
    let [clip] = &timeline["tracks"]["children"][0]["children"].as_array().unwrap()[..] else { panic!("{timeline}") };
    assert_eq!(
        [&clip["source_range"]["start_time"]["value"], &clip["source_range"]["duration"]["value"]],
        [25.0, 48.0]
    );
    assert_eq!([&clip["name"], &clip["media_reference"]["target_url"]], ["close\n002  AX", "file:///my%20film.mp4"]);
    let markers = timeline["tracks"]["markers"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(markers.iter().map(|marker| marker["marked_range"]["start_time"]["value"].clone())),
        [0.0, 47.0]
    );
}

#[test]
fn a_timeline_names_its_media_by_a_url() {
    let url = |media: &str| {
        let mut export = Export::default();
        export.media = Some(media.into());
        let bytes = otio::export(&Film::parse(FILM).unwrap(), &export).unwrap().bytes;
        let timeline: Value = serde_json::from_slice(&bytes).unwrap();
        timeline["tracks"]["children"][0]["children"][0]["media_reference"]["target_url"].as_str().unwrap().to_owned()
    };
    for (media, expected) in [
        ("/cuts/été #2 100%?.mp4", "file:///cuts/%C3%A9t%C3%A9%20%232%20100%25%3F.mp4"),
        (r"C:\My Cuts\a.mp4", "file:///C:/My%20Cuts/a.mp4"),
        (r"\\?\C:\a.mp4", "file:///C:/a.mp4"),
        (r"\\server\share\a.mp4", "file://server/share/a.mp4"),
        ("file:///my%20film.mp4", "file:///my%20film.mp4"),
        ("https://example.com/my film.mp4?v=2#t", "https://example.com/my%20film.mp4?v=2#t"),
    ] {
        assert_eq!(url(media), expected);
    }
    assert_eq!(url("take 1.mp4"), url(std::env::current_dir().unwrap().to_str().unwrap()) + "/take%201.mp4");
}
