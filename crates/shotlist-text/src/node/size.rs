//! Refusing a file before it is parsed, if its tree would take too much memory. A table takes hundreds of bytes,
//! and two bytes of text can make one.

use crate::limits;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

/// Which limit a file is past, if any.
pub(super) fn too_large(text: &str) -> Option<String> {
    let count = |signs: &[u8]| text.bytes().filter(|byte| signs.contains(byte)).count();
    let past = |limit: usize, what: &str| Some(format!("it has more than the limit of {limit} {what}"));
    if text.len() <= limits::FILE_TABLES {
        return None;
    }
    if count(b",=") > limits::FILE_VALUES {
        return past(limits::FILE_VALUES, "values");
    }
    // Counting bytes is quicker than reading tokens, and clears most files.
    if count(b"{[.") <= limits::FILE_TABLES {
        return None;
    }
    match tables_and_lists(text) {
        (tables, _) if tables > limits::FILE_TABLES => past(limits::FILE_TABLES, "tables"),
        (_, lists) if lists > limits::FILE_LISTS => past(limits::FILE_LISTS, "lists"),
        _ => None,
    }
}

/// About how many tables and lists a file makes. Each `{`, each header and each dot in a key makes a table.
fn tables_and_lists(text: &str) -> (usize, usize) {
    let (mut tables, mut lists, mut depth, mut in_value) = (0, 0, 0_usize, false);
    // These are the parts of the key or number being read, and those of the last key.
    let (mut parts, mut last_key): (Vec<&str>, Vec<&str>) = (Vec::new(), Vec::new());
    for token in Source::new(text).lex() {
        match token.kind() {
            TokenKind::Atom | TokenKind::BasicString | TokenKind::LiteralString => {
                parts.push(&text[token.span().start()..token.span().end()]);
                // The parser refuses a key of many parts, so they need not all be kept.
                parts.truncate(256);
                continue;
            }
            TokenKind::Dot | TokenKind::Whitespace => continue,
            TokenKind::Equals => {
                // Keys in a row often lead through the same tables, which are made only once.
                let path = &parts[..parts.len().saturating_sub(1)];
                tables += path.len() - path.iter().zip(&last_key).take_while(|(a, b)| a == b).count();
                (last_key, in_value) = (path.to_vec(), true);
            }
            TokenKind::LeftCurlyBracket => (tables, depth, last_key) = (tables + 1, depth + 1, Vec::new()),
            TokenKind::LeftSquareBracket => (lists, depth) = (lists + usize::from(in_value), depth + 1),
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                tables += if in_value { 0 } else { parts.len() };
                depth = depth.saturating_sub(1);
                if !in_value || token.kind() == TokenKind::RightCurlyBracket {
                    last_key.clear();
                }
            }
            TokenKind::Newline => in_value &= depth > 0,
            _ => {}
        }
        parts.clear();
    }
    (tables, lists)
}

#[cfg(test)]
mod tests {
    use super::tables_and_lists;

    #[test]
    fn tables_and_lists_are_counted_but_not_the_dots_of_numbers_text_or_comments() {
        for (text, counts) in [
            ("a = [1.5, 2.5] # b.c = {\nd = 'e.f = {'", (0, 1)),
            ("a.b.c = 1\na.b.d = 2\na.e.f = 3", (3, 0)),
            ("a = [{ b = {} }, { c.d = 1.5 }, { c.d = 1 }]", (6, 1)),
            ("[a.b]\nc.d = 1\n[[e]]\nc.d = 1", (5, 0)),
        ] {
            assert_eq!(tables_and_lists(text), counts, "{text}");
        }
    }
}
