//! Reads SRT and WebVTT files as plain text.

use crate::limits::TEXT_BYTES;
use shotlist_math::Time;
use std::borrow::Cow;

/// One subtitle, with times counted from the start of its file.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Line {
    pub start: Time,
    pub end: Time,
    pub text: String,
    pub speaker: Option<String>,
}

/// The longest tag or entity that is looked for, in bytes, so that a file of nothing but `<` reads in linear time.
const LONGEST_MARKUP: usize = 256;

/// SRT has no escapes, so a writer puts this invisible letter inside anything that would be taken for markup.
const WORD_JOINER: char = '\u{2060}';

/// What the rows now being read belong to.
#[derive(Clone, Copy, PartialEq)]
enum Block {
    /// The text of the latest cue. In SRT that goes on even after a blank row.
    Cue,
    /// WebVTT's header, or a `NOTE`, `STYLE` or `REGION` block. None of it is shown.
    Skipped,
    /// The gap after such a block. Text here is taken to be more of that block.
    AfterSkipped,
    /// The gap after a cue, or the start of the file. Text here would be lost, so it is an error.
    Gap,
}

/// Reads either format. An error is a byte offset and a message.
pub(crate) fn parse(text: &str) -> Result<Vec<Line>, (usize, String)> {
    let rows = rows(text);
    let row = |index: usize| rows.get(index).map_or("", |&(_, row)| row.trim_matches([' ', '\t', '\u{feff}']));
    let web = (0..rows.len()).map(row).find(|row| !row.is_empty()).is_some_and(|row| row.starts_with("WEBVTT"));
    let mut cues: Vec<([Time; 2], String)> = Vec::new();
    let mut block = Block::Gap;
    for (index, &(offset, untrimmed)) in rows.iter().enumerate() {
        let content = row(index);
        let after_blank = |back: usize| index.checked_sub(back).is_none_or(|index| row(index).is_empty());
        let lacks_text = block == Block::Cue && cues.last().is_some_and(|(_, body)| body.is_empty());
        let is_label = is_timing(row(index + 1)) && (is_number(content) || web && after_blank(1) && !lacks_text);
        let timing_is_due = if web {
            matches!(block, Block::Gap | Block::AfterSkipped) || after_blank(1) && !lacks_text
        } else {
            after_blank(1) || after_blank(2) && is_number(row(index - 1))
        };
        if content.is_empty() {
            // In WebVTT a row of spaces is part of its block. Only a row with nothing in it ends one.
            block = match block {
                Block::Cue if web && untrimmed.is_empty() => Block::Gap,
                Block::Skipped => Block::AfterSkipped,
                other => other,
            };
        } else if is_label {
            block = Block::Gap;
        } else if is_timing(content) || timing_is_due && opens_with_time(content) {
            cues.push((timing(content).map_err(|message| (offset, message))?, String::new()));
            block = Block::Cue;
        } else if let Some((_, body)) = cues.last_mut().filter(|_| block == Block::Cue) {
            // A number alone at the end of an SRT block is the start of a subtitle that was never written.
            if web || !(is_number(content) && after_blank(1) && row(index + 1).is_empty()) {
                body.extend([content, "\n"]);
            }
            if body.len() > TEXT_BYTES {
                return Err((offset, format!("this subtitle is longer than the limit of {} KiB", TEXT_BYTES >> 10)));
            }
        } else if web && opens_skipped_block(content) {
            block = Block::Skipped;
        } else if web && block != Block::Skipped && content.contains("-->") {
            cues.push((timing(content).map_err(|message| (offset, message))?, String::new()));
            block = Block::Cue;
        } else if block == Block::Gap && !is_number(content) {
            // A label above a mistyped timing is passed over, so that the error is at the timing itself.
            if web && (opens_with_time(row(index + 1)) || row(index + 1).contains("-->")) {
                continue;
            }
            let expected = match web {
                true => "an empty line ends a cue, so expected times such as `00:01.000 --> 00:02.500`",
                false => "expected SRT or WebVTT, with times such as `00:00:01,000 --> 00:00:02,500`",
            };
            return Err((offset, format!("{expected}, found `{}`", excerpt(content))));
        }
    }
    let line = |([start, end], body): ([Time; 2], String)| {
        let (text, speaker) = plain(&body, web);
        (start < end && !text.trim().is_empty()).then_some(Line { start, end, text, speaker })
    };
    Ok(cues.into_iter().filter_map(line).collect())
}

/// Splits text into rows, each with its byte offset. A row may end in LF, CRLF or CR.
fn rows(text: &str) -> Vec<(usize, &str)> {
    let (mut rows, mut offset) = (Vec::new(), 0);
    while offset < text.len() {
        let rest = &text[offset..];
        let length = rest.find(['\r', '\n']).unwrap_or(rest.len());
        rows.push((offset, &rest[..length]));
        offset += length + if rest[length..].starts_with("\r\n") { 2 } else { 1 };
    }
    rows
}

fn excerpt(text: &str) -> String {
    text.chars().take(40).collect()
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_timing(row: &str) -> bool {
    let before_arrow = row.split_once("-->").map(|(start, _)| start.trim_start_matches('-'));
    before_arrow.is_some_and(|start| start.starts_with(|first: char| first.is_ascii_digit()) && start.contains(':'))
}

fn opens_with_time(row: &str) -> bool {
    row.split([' ', '-']).next().is_some_and(|first| first.len() >= 8 && time(first).is_some())
}

fn opens_skipped_block(row: &str) -> bool {
    row.starts_with("WEBVTT") || matches!(row.split([' ', '\t']).next(), Some("NOTE" | "STYLE" | "REGION"))
}

fn timing(row: &str) -> Result<[Time; 2], String> {
    let (start, rest) = row.split_once("-->").ok_or("expected `-->` between a subtitle's start and its end")?;
    let read = |text: &str| {
        time(text).ok_or_else(|| format!("expected a time such as `00:01:02,500`, found `{}`", excerpt(text)))
    };
    let (start, end) = (read(start.trim())?, read(rest.split_whitespace().next().unwrap_or(""))?);
    if end < start {
        return Err("this subtitle ends before it starts".into());
    }
    Ok([start, end])
}

/// Reads `HH:MM:SS` or `MM:SS`, with any decimal fraction after a comma or a point.
fn time(text: &str) -> Option<Time> {
    let (clock, fraction) = text.split_once([',', '.']).unwrap_or((text, "0"));
    let number = |text: &str, limit: i64| text.parse().ok().filter(|&number: &i64| is_number(text) && number < limit);
    let seconds = match clock.splitn(4, ':').collect::<Vec<_>>()[..] {
        [hours, minutes, seconds] => number(hours, 10_000)? * 3600 + number(minutes, 60)? * 60 + number(seconds, 60)?,
        [minutes, seconds] => number(minutes, 10_000)? * 60 + number(seconds, 60)?,
        _ => return None,
    };
    let scale = 10_i64.pow(u32::try_from(fraction.len()).ok().filter(|&digits| digits <= 9)?);
    let ticks = (number(fraction, scale)? * Time::TICKS_PER_SECOND + scale / 2) / scale;
    Some(Time::from_ticks(seconds * Time::TICKS_PER_SECOND + ticks))
}

/// Returns a cue's text without its markup, and the first voice that it names.
fn plain(body: &str, web: bool) -> (String, Option<String>) {
    let (mut text, mut speaker, mut in_ruby_note) = (String::new(), None, false);
    let mut rest = body;
    while let Some(letter) = rest.chars().next() {
        if let Some(tag) = between(rest, "<", b'>').filter(|tag| is_tag(tag, web)) {
            if let Some((_, name)) = tag.split_once([' ', '\t']).filter(|_| tag_name(tag) == "v") {
                speaker.get_or_insert_with(|| plain(&name.replace('<', ""), web).0);
            }
            text.extend(tag_name(tag).eq_ignore_ascii_case("br").then_some('\n'));
            let opens_note = tag_name(tag) == "rt" && !tag.starts_with('/');
            in_ruby_note = opens_note || in_ruby_note && !matches!(tag, "/rt" | "/ruby");
            rest = &rest[tag.len() + 2..];
            continue;
        }
        if let Some(code) = between(rest, "{\\", b'}').filter(|_| !web) {
            rest = &rest[code.len() + 3..];
            continue;
        }
        let (shown, length) = entity(rest).filter(|_| web).unwrap_or_else(|| {
            let is_guard = !web && letter == WORD_JOINER && (text.ends_with(['<', '{', '\\']) || text.ends_with("--"));
            (if is_guard { "" } else { &rest[..letter.len_utf8()] }.into(), letter.len_utf8())
        });
        if !in_ruby_note {
            text += &shown;
        }
        rest = &rest[length..];
    }
    let rows: Vec<&str> = text.lines().map(|row| row.trim_matches([' ', '\t'])).filter(|row| !row.is_empty()).collect();
    (rows.join("\n"), speaker.filter(|name| !name.is_empty()))
}

/// What lies between `open`, at the very start of `text`, and the next `close` on that row.
fn between<'a>(text: &'a str, open: &str, close: u8) -> Option<&'a str> {
    let inside = text.strip_prefix(open)?;
    let mut row = inside.bytes().take(LONGEST_MARKUP).take_while(|&byte| byte != b'\n');
    Some(&inside[..row.position(|byte| byte == close)?])
}

fn tag_name(tag: &str) -> &str {
    tag.trim_start_matches('/').split([' ', '\t', '.', '/']).next().unwrap_or("")
}

/// SRT has no way to escape `<`, so there only the known tags are markup.
fn is_tag(tag: &str, web: bool) -> bool {
    const KNOWN: [&str; 11] = ["b", "br", "c", "font", "i", "lang", "rt", "ruby", "s", "u", "v"];
    let name = tag_name(tag);
    let any_word = web && name.starts_with(|first: char| first.is_ascii_alphabetic());
    any_word || web && time(tag).is_some() || KNOWN.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// If `text` starts with one of HTML's character references, returns what it stands for and its length in bytes.
fn entity(text: &str) -> Option<(Cow<'_, str>, usize)> {
    let name = between(text, "&", b';')?;
    let is_name = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'#');
    let reference = is_name.then(|| &text[..name.len() + 2])?;
    let meant = html_escape::decode_html_entities(reference);
    let is_shown = meant.chars().all(|letter| !letter.is_control() || ['\t', '\n'].contains(&letter));
    is_shown.then_some((meant, reference.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<(f64, f64, String)> {
        parse(text).unwrap().into_iter().map(|line| (line.start.seconds(), line.end.seconds(), line.text)).collect()
    }

    #[test]
    fn srt_reads_the_same_however_it_was_saved() {
        let clean =
            "1\n00:00:01,500 --> 00:00:03,250\nIs it late?\nIt feels late.\n\n2\n01:02:03,000 --> 01:02:04,040\n42\n";
        let expected = [(1.5, 3.25, "Is it late?\nIt feels late.".to_owned()), (3723.0, 3724.04, "42".to_owned())];
        let variants = [
            clean.to_owned(),
            format!("\u{feff}{}", clean.replace('\n', "\r\n")),
            clean.replace('\n', "\r"),
            clean.replace('\n', " \n").replace(',', "."),
            clean.replace("1\n0", "0").replace("2\n0", "0"),
            clean.replace("\n\n", "\n"),
            clean.replace("?\n", "?\n\n") + "\n3\n",
            clean.replace(",000", "").replace(",040", ",04 X1:10 X2:90").replace(" --> ", "-->"),
        ];
        for text in variants {
            assert_eq!(read(&text), expected, "{text:?}");
        }
    }

    #[test]
    fn webvtt_blocks_settings_and_labels_are_passed_over() {
        let text = "WEBVTT - act one\nKind: captions\n\nSTYLE\n::cue {\n\n color: red }\n\nopening\n\
            00:01.000 --> 00:02.000 align:left\n<v.loud Ana &amp; Bo>Up <00:01.500>here!</v>\n\nNOTE not shown\n\n\
            00:03.000 --> 00:04.000\n<ruby>港<rt>みなと</rt></ruby>\n";
        assert_eq!(read(text), [(1.0, 2.0, "Up here!".to_owned()), (3.0, 4.0, "港".to_owned())]);
        assert_eq!(parse(text).unwrap()[0].speaker.as_deref(), Some("Ana & Bo"));
    }

    #[test]
    fn markup_goes_and_text_stays() {
        let cases = [
            ("{\\an8}<I>Quiet</I> <font color=\"red\">now</font>", "Quiet now"),
            ("SRT has no entities: &lt; AT&amp;T &#233;", "SRT has no entities: &lt; AT&amp;T &#233;"),
            ("One<br>two<BR />three", "One\ntwo\nthree"),
            ("<\u{2060}i> {\u{2060}\\an8} a\u{2060}b", "<i> {\\an8} a\u{2060}b"),
            ("1 < 2 > 0, <sighs> R&D; {sic} left --> right", "1 < 2 > 0, <sighs> R&D; {sic} left --> right"),
        ];
        for (written, meant) in cases {
            assert_eq!(read(&format!("00:00:01,000 --> 00:00:02,000\n{written}"))[0].2, meant);
        }
    }

    #[test]
    fn webvtt_has_the_entities_of_html() {
        let cases = [
            ("&lt;b&gt; &amp;amp; &#233;&#xE9;&nbsp;!", "<b> &amp; éé\u{a0}!"),
            ("&eacute;&Eacute; &frac12; &euro;5 &fjlig; &NotEqualTilde;", "éÉ ½ €5 fj \u{2242}\u{338}"),
            ("R&D; &nothing; & <i>so</i>; &#27;", "R&D; &nothing; & so; &#27;"),
            ("One<br>two<br/>three&#10;four", "One\ntwo\nthree\nfour"),
        ];
        for (written, meant) in cases {
            assert_eq!(read(&format!("WEBVTT\n\n00:01.000 --> 00:02.000\n{written}"))[0].2, meant);
        }
    }

    #[test]
    fn only_an_empty_line_ends_a_webvtt_cue() {
        let text = "WEBVTT\n\n00:01.000 --> 00:02.000\n \nLate\n\t\n42\n\n00:03.000 --> 00:04.000\nNext\n \n\
            label\n00:05.000 --> 00:06.000\n \nTight\n00:07.000 --> 00:08.000\nLast";
        let texts: Vec<String> = read(text).into_iter().map(|line| line.2).collect();
        assert_eq!(texts, ["Late\n42", "Next", "Tight", "Last"]);
    }

    #[test]
    fn webvtt_text_that_no_cue_would_show_is_an_error() {
        let cases = [
            ("\nlabel\n", "00:03.000 -> 00:04.000\nText", "expected `-->`"),
            ("\nNOTE a remark\n\nlabel\n", "00:03.000 - 00:04.000\nText", "expected `-->`"),
            ("\nlabel\n", "3 --> 4\nText", "expected a time"),
            ("\n", "A second paragraph", "an empty line ends a cue"),
        ];
        for (between, fault, message) in cases {
            let before = format!("WEBVTT\n\n00:01.000 --> 00:02.000\nFirst\n{between}");
            let (offset, found) = parse(&format!("{before}{fault}")).unwrap_err();
            assert!(offset == before.len() && found.contains(message), "{fault}: {offset}: {found}");
        }
    }

    #[test]
    fn faults_are_placed() {
        let first = "1\n00:00:01,000 --> 00:00:02,000\nÉtienne\n\n2\n";
        let cases = [
            ("00:00:03,000 -> 00:00:04,000", "expected `-->`"),
            ("00:00:03,000 --> 00:00:74,000", "found `00:00:74,000`"),
            ("00:00:03,000 -->", "expected a time"),
            ("-00:00:03,000 --> 00:00:04,000", "expected a time"),
            ("99999999999999999999:00:03,000 --> 00:00:04,000", "expected a time"),
            ("00:00:03,000 --> 00:00:02,000", "ends before it starts"),
        ];
        for (row, message) in cases {
            let (offset, found) = parse(&format!("{first}{row}\nText")).unwrap_err();
            assert!(offset == first.len() && found.contains(message), "{offset}: {found}");
        }
        assert!(parse("[Script Info]\n").unwrap_err().1.contains("expected SRT or WebVTT"));
        assert_eq!(parse(""), Ok(Vec::new()));
    }
}
