//! What each writing system needs before it is shaped: where it may break, which way it runs, and whose Han it uses.

use icu_segmenter::LineSegmenter;
use unicode_script::{Script, UnicodeScript};

const MAY_BREAK: char = '\u{200B}';
const MUST_JOIN: char = '\u{2060}';
const RIGHT_TO_LEFT: char = '\u{200F}';
const RIGHT_TO_LEFT_LANGUAGES: [&str; 7] = ["ar", "ckb", "fa", "he", "ps", "ur", "yi"];

/// The language and its variants, from a name such as `zh-tw` or `zh_hant`.
fn subtags(language: &str) -> impl Iterator<Item = &str> {
    language.split(['-', '_'])
}

/// Whether words are written with no spaces, so that only a model of the language can find their ends.
fn has_no_spaces(letter: char) -> bool {
    matches!(letter.script(), Script::Thai | Script::Lao | Script::Khmer | Script::Myanmar)
}

/// The text with invisible marks that guide the shaper, and with only plain line breaks.
pub(super) fn mark_up(text: &str, language: &str) -> String {
    // One direction to a paragraph is all that the shaper allows, so every kind of break must end one.
    let text = text.replace("\r\n", "\n").replace(['\r', '\u{85}', '\u{2028}', '\u{2029}'], "\n");
    let text = text.replace(|letter: char| letter.is_control() && letter != '\n', " ");
    let text = text.trim_end_matches('\n');
    let word_ends: Vec<usize> = match text.chars().any(has_no_spaces) {
        true => LineSegmenter::new_lstm(Default::default()).segment_str(text).collect(),
        false => Vec::new(),
    };
    let runs_leftwards = subtags(language).next().is_some_and(|tag| RIGHT_TO_LEFT_LANGUAGES.contains(&tag));
    let (mut marked, mut before) = (String::with_capacity(text.len()), '\n');
    for (at, letter) in text.char_indices() {
        if before == '\n' && runs_leftwards {
            // Otherwise a line that opens with a Latin name would run the wrong way.
            marked.push(RIGHT_TO_LEFT);
        } else if has_no_spaces(before) && word_ends.binary_search(&at).is_ok() {
            marked.push(MAY_BREAK);
        } else if before.script() == Script::Hangul && ('가'..='힣').contains(&letter) {
            // Unicode lets Korean break between any two syllables, but subtitles break only at its spaces.
            marked.push(MUST_JOIN);
        }
        marked.push(letter);
        before = letter;
    }
    marked
}

pub(super) fn is_mark_up(letter: char) -> bool {
    [MAY_BREAK, MUST_JOIN, RIGHT_TO_LEFT].contains(&letter)
}

/// Whether a line that ends with this letter, and no space, has been broken inside a word.
pub(super) fn is_within_word(letter: char) -> bool {
    letter == MUST_JOIN
        || !matches!(
            letter.script(),
            Script::Han | Script::Hiragana | Script::Katakana | Script::Common | Script::Unknown
        )
}

/// Whether it has letters that join up, which space between them would break.
pub(super) fn has_joined_letters(text: &str) -> bool {
    use Script::{Arabic, Bengali, Devanagari, Gurmukhi, Mongolian, Nko, Syriac};
    text.chars()
        .any(|letter| matches!(letter.script(), Arabic | Bengali | Devanagari | Gurmukhi | Mongolian | Nko | Syriac))
}

/// Japanese, Korean and the Chinese scripts draw the same Han letters differently. The language decides, or else the
/// other letters of the text.
pub(super) fn han_locale(text: &str, language: &str) -> &'static str {
    let of_tag = |tag| match tag {
        "ja" => Some("ja"),
        "ko" => Some("ko"),
        "tw" | "hant" => Some("zh-TW"),
        "hk" => Some("zh-HK"),
        "zh" => Some("zh-CN"),
        _ => None,
    };
    let of_letter = |letter: char| match letter.script() {
        Script::Hiragana | Script::Katakana => Some("ja"),
        Script::Hangul => Some("ko"),
        _ => None,
    };
    subtags(language).filter_map(of_tag).last().or_else(|| text.chars().find_map(of_letter)).unwrap_or("zh-CN")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thai_may_break_between_words_and_korean_only_at_spaces() {
        // "I", "love", "you".
        assert_eq!(mark_up("ฉันรักคุณ", "th"), "ฉัน\u{200B}รัก\u{200B}คุณ");
        assert_eq!(mark_up("문을 열어", "ko"), "문\u{2060}을 열\u{2060}어");
        assert_eq!(mark_up("Open\r\nit\n", "en"), "Open\nit");
    }

    #[test]
    fn every_line_of_arabic_runs_leftwards_whatever_it_opens_with() {
        assert_eq!(mark_up("Pip لا\nلا", "ar-eg"), "\u{200F}Pip لا\n\u{200F}لا");
    }

    #[test]
    fn han_is_drawn_as_the_language_or_else_its_neighbours_say() {
        let cases = [
            ("扉", "ja-jp", "ja"),
            ("門", "zh_hant", "zh-TW"),
            ("扉を", "", "ja"),
            ("门", "en", "zh-CN"),
            ("門を", "zh", "zh-CN"),
        ];
        cases.iter().for_each(|&(text, language, locale)| assert_eq!(han_locale(text, language), locale));
    }
}
