//! A place in a text, for people and for editors.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Span;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    /// Counts from 1.
    pub line: u32,
    /// Counts characters, from 1.
    pub column: u32,
    pub span: Span,
}

impl Location {
    /// Where `span` starts in `text`. The span is first cut to whole characters of the text.
    pub fn of(text: &str, span: Span) -> Location {
        let start = text.floor_char_boundary(span.start);
        let end = text.ceil_char_boundary(span.end.max(start));
        let before = text[..start].trim_start_matches('\u{feff}');
        let last_line = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        Location {
            line: line_breaks(before) + 1,
            column: last_line.chars().count() as u32 + 1,
            span: start..end,
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)
    }
}

/// Tells the lines of many places in one text, without reading it anew for each.
#[derive(Clone, Debug)]
pub struct Lines {
    /// Just past each line break.
    ends: Vec<usize>,
    /// The bytes that start no column: all but the first of a character, and a byte-order mark.
    trailing: Vec<u32>,
}

impl Lines {
    pub fn of(text: &str) -> Lines {
        let ended = lines(text).filter(|(_, line)| line.ends_with(['\n', '\r']));
        let ends = ended.map(|(start, line)| start + line.len()).collect();
        let mark = text.len() - text.trim_start_matches('\u{feff}').len();
        let is_trailing = |at: &usize| *at < mark || !text.is_char_boundary(*at);
        let candidates = 0..if text.is_ascii() { 0 } else { text.len() };
        let trailing = candidates.filter(is_trailing).map(|at| at as u32).collect();
        Lines { ends, trailing }
    }

    /// The line that holds a byte. Counts from 1.
    pub fn number(&self, offset: usize) -> u32 {
        self.ends.partition_point(|&end| end <= offset) as u32 + 1
    }

    /// Where a span of whole characters starts.
    pub fn locate(&self, span: Span) -> Location {
        let line = self.number(span.start);
        let line_start = self.ends[..line as usize - 1].last().map_or(0, |end| *end);
        let characters_before =
            |at| at - self.trailing.partition_point(|&byte| (byte as usize) < at);
        Location {
            line,
            column: (characters_before(span.start) - characters_before(line_start)) as u32 + 1,
            span,
        }
    }
}

/// The bytes of each line, without its indentation and its end.
pub fn line_spans(text: &str) -> impl Iterator<Item = Span> {
    lines(text).map(|(start, line)| {
        let line = line.trim_end();
        let end = start + line.len();
        end - line.trim_start().len()..end
    })
}

/// One of [`line_spans`], counting from 1.
pub fn line_span(text: &str, line: u32) -> Option<Span> {
    line_spans(text).nth(line.checked_sub(1)? as usize)
}

pub(crate) fn line_breaks(text: &str) -> u32 {
    lines(text)
        .filter(|(_, line)| line.ends_with(['\n', '\r']))
        .count() as u32
}

/// Each line with its offset and its ending, which is LF, CRLF or a lone CR.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let start = next;
        let rest = &text[start..];
        next += match rest.bytes().position(|byte| matches!(byte, b'\n' | b'\r')) {
            Some(end) if rest[end..].starts_with("\r\n") => end + 2,
            Some(end) => end + 1,
            None => rest.len(),
        };
        (next > start).then(|| (start, &text[start..next]))
    })
}
