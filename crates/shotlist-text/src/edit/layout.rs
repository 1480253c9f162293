//! The lines, commas and comments around values.

use super::{GONE, ParsedFile};
use crate::node::{Layout, Node, Step};
use std::ops::Range;
use toml_parser::lexer::TokenKind;

impl ParsedFile {
    pub(super) fn line_start(&self, byte: usize) -> usize {
        self.text()[..byte].rfind('\n').map_or(0, |at| at + 1)
    }

    /// Where the line's text ends, before its line break.
    pub(super) fn line_end(&self, byte: usize) -> usize {
        self.text()[byte..].find(['\r', '\n']).map_or(self.text().len(), |at| byte + at)
    }

    /// The white space before `byte`, if nothing else is before it on its line.
    pub(super) fn indent(&self, byte: usize) -> Option<&str> {
        Some(&self.text()[self.line_start(byte)..byte]).filter(|before| before.trim().is_empty())
    }

    pub(super) fn newline(&self) -> &'static str {
        if self.text()[self.line_end(0)..].starts_with('\r') { "\r\n" } else { "\n" }
    }

    /// The end of the comma that follows a value, past any space and comments.
    pub(super) fn comma_after(&self, mut byte: usize) -> Option<usize> {
        loop {
            match self.text().as_bytes().get(byte)? {
                b',' => return Some(byte + 1),
                b'#' => byte = self.line_end(byte),
                b' ' | b'\t' | b'\r' | b'\n' => byte += 1,
                _ => return None,
            }
        }
    }

    /// Whether only space or a comment follows on the line.
    pub(super) fn ends_line(&self, byte: usize) -> bool {
        self.text()[byte..self.line_end(byte)].trim_start().chars().next().is_none_or(|next| next == '#')
    }

    /// Every comment, from its `#`, in the order written.
    pub(super) fn comments(&self) -> impl Iterator<Item = &str> {
        let comments = toml_parser::Source::new(self.text()).lex().filter(|token| token.kind() == TokenKind::Comment);
        comments.map(|token| self.text()[token.span().start()..token.span().end()].trim_end())
    }

    /// The whole lines of a stretch, with one line break.
    pub(super) fn lines(&self, bytes: Range<usize>) -> Range<usize> {
        let start = self.line_start(bytes.start);
        match self.text()[bytes.end..].find('\n') {
            Some(at) => start..bytes.end + at + 1,
            None => self.text()[..start].strip_suffix(self.newline()).map_or(start, str::len)..self.text().len(),
        }
    }

    /// The bytes that move with an item of a list: for a section, its lines, sub-sections and the comment above it.
    pub(super) fn block(&self, path: &[Step]) -> Result<Range<usize>, String> {
        let node = self.get(path).ok_or(GONE)?;
        if node.is_inline() {
            return Ok(node.span());
        }
        let (mut before, mut mingled) = (0, false);
        visit_outside(&self.root, node, &mut |other| {
            mingled |= node.reach().contains(&other.span().start);
            before = if other.span().end <= node.reach().start { before.max(other.span().end) } else { before };
        });
        if mingled {
            return Err("other tables are written in the middle of this one; move them out first".into());
        }
        // Comment lines directly above belong to it. `before` keeps the last line of a long text from counting as one.
        let mut start = self.line_start(node.reach().start);
        while start > 0 {
            let above = self.line_start(start - 1);
            if above < before || !self.text()[above..start].trim_start().starts_with('#') {
                break;
            }
            start = above;
        }
        Ok(start..self.line_end(node.reach().end))
    }
}

/// The values that are written directly in a table: through dotted keys too, but not under further headers.
pub(super) fn statements(table: &Node) -> Vec<&Node> {
    let dotted = table.children().filter(|child| child.layout == Layout::Dotted);
    table.children().filter(|child| child.is_inline()).chain(dotted.flat_map(statements)).collect()
}

/// Visits every header and statement in a table, but for those of `skipped`.
fn visit_outside(table: &Node, skipped: &Node, visit: &mut impl FnMut(&Node)) {
    for child in table.children().filter(|child| !std::ptr::eq(*child, skipped)) {
        if child.is_inline() || child.layout == Layout::Section {
            visit(child);
        }
        if !child.is_inline() {
            visit_outside(child, skipped, visit);
        }
    }
}
