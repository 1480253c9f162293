//! SRT and WebVTT going out. `.ci/checks/video.sh` has ffmpeg read them too.

use shotlist::Film;
use shotlist_exchange::Export;
use shotlist_exchange::subtitles::{self, Format};

/// The rows of the one cue in a file that is written of `text`.
fn written(text: &str, format: Format) -> String {
    let film = format!(
        "format = 1\nshots = [{{ name = 'a', length = 2 }}]\nsubtitles.en = [{{ at = 0, length = 1, text = {text:?} }}]"
    );
    let bytes = subtitles::export(&Film::parse(&film).unwrap(), format, None, &Export::default()).unwrap().bytes;
    let file = String::from_utf8(bytes).unwrap();
    file.split_once("000\n").unwrap().1.strip_suffix("\n\n").unwrap().to_owned()
}

#[test]
fn srt_has_no_entities() {
    for text in ["AT&T; R&D &amp; more", "1 < 2 > 0", "I <3 you", "left --> right {sic}", "two\nrows"] {
        assert_eq!(written(text, Format::Srt), text);
    }
}

#[test]
fn what_an_srt_player_would_swallow_gains_only_an_invisible_letter() {
    // A bar stands for the word joiner.
    for expected in ["<|sighs> & <|i>so<|/i>", r"{|\an8} {|y:i} C:\|new", "00:00:01,000 --|> 00:00:02,000"] {
        assert_eq!(written(&expected.replace('|', ""), Format::Srt), expected.replace('|', "\u{2060}"));
    }
}

#[test]
fn webvtt_escapes_its_three_special_letters() {
    assert_eq!(written("<sighs> AT&T --> é", Format::WebVtt), "&lt;sighs&gt; AT&amp;T --&gt; é");
}
