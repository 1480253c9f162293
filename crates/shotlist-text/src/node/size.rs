//! Refusing a file before it is parsed, if its tree would take too much memory. A table takes hundreds of bytes,
//! and two bytes of text can make one.

use crate::limits;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

/// Which limit a file is past, if any.
pub(super) fn too_large(text: &str) -> Option<String> {
    let count = |signs: &[u8]| text.bytes().filter(|byte| signs.contains(byte)).count();
    if text.len() <= limits::FILE_TABLES {
        None
    } else if count(b",=") > limits::FILE_VALUES {
        Some(format!("it has more than the limit of {} values", limits::FILE_VALUES))
    } else if count(b"{[.") > limits::FILE_TABLES && tables(text) > limits::FILE_TABLES {
        Some(format!("it has more than the limit of {} tables", limits::FILE_TABLES))
    } else {
        None
    }
}

/// About how many tables a file makes: one for each `{` and each header, and one for each dot in a key.
fn tables(text: &str) -> usize {
    let (mut tables, mut depth, mut in_value) = (0, 0_usize, false);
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
            TokenKind::LeftSquareBracket => depth += 1,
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
    tables
}

#[cfg(test)]
mod tests {
    use super::tables;

    #[test]
    fn tables_are_counted_but_not_the_dots_of_numbers_text_or_comments() {
        for (text, count) in [
            ("a = [1.5, 2.5] # b.c = {\nd = 'e.f = {'", 0),
            ("a.b.c = 1\na.b.d = 2\na.e.f = 3", 3),
            ("a = [{ b = {} }, { c.d = 1.5 }, { c.d = 1 }]", 6),
            ("[a.b]\nc.d = 1\n[[e]]\nc.d = 1", 5),
        ] {
            assert_eq!(tables(text), count, "{text}");
        }
    }
}
