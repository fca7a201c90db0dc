//! The lines behind a verdict, as the user's file has them: each test, and the one that decided.

use healthpad_ide::explanation::Explanation;
use healthpad_ide::prose::shortened;
use healthpad_ide::{Span, TextFile};
use serde_json::{Value, json};

use crate::render::block;

/// Of a longer line, as a script in a JSON string makes, only the code in question is shown.
const LONGEST_LINE: usize = 200;
/// Of one test or result.
const MOST_LINES: usize = 6;

pub fn for_people(file: &TextFile, explanation: &Explanation) -> String {
    let lines = lines(file, explanation);
    let decided = explanation.decided.clone();
    let decided = decided.map(|span| file.locate(span).line);
    let indent = |text: &str| text.bytes().take_while(|byte| *byte == b' ').count();
    let shared = lines.iter().map(|(_, text)| indent(text)).min();
    let Some(((last, _), shared)) = lines.last().zip(shared) else {
        return String::new();
    };
    let width = last.to_string().len();
    let shown = lines.iter().map(|(line, text)| {
        let mark = if Some(*line) == decided { '>' } else { ' ' };
        block(&format!("{mark} {line:width$} | "), &text[shared..])
    });
    block("source: ", file.name()) + &shown.collect::<String>()
}

pub fn for_programs(file: &TextFile, explanation: &Explanation) -> Value {
    let lines = lines(file, explanation).into_iter();
    let lines = lines.map(|(line, text)| json!({ "line": line, "text": text.trim() }));
    json!({ "file": file.name(), "sourceLines": Value::from_iter(lines) })
}

/// In the order of the file.
fn lines(file: &TextFile, explanation: &Explanation) -> Vec<(u32, String)> {
    let tests = explanation.conditions.iter().map(|test| &test.span);
    let mut spans: Vec<_> = tests.chain(&explanation.decided).collect();
    spans.sort_by_key(|span| span.start);
    let quoted = spans.into_iter().flat_map(|span| {
        let text = around(file.text(), span).lines().take(MOST_LINES);
        (file.locate(span.clone()).line..)
            .zip(text.map(|text| shortened(text.trim_end(), LONGEST_LINE)))
    });
    let mut lines: Vec<_> = quoted.filter(|(_, text)| !text.trim().is_empty()).collect();
    lines.sort_by_key(|(line, _)| *line);
    lines.dedup();
    lines
}

/// A span's whole lines: the file's if they are short, or else those of a quoted script.
fn around<'a>(text: &'a str, span: &Span) -> &'a str {
    let boundary = |at| text.floor_char_boundary(at);
    let (start, end) = (boundary(span.start), boundary(span.end));
    let from = boundary(start.saturating_sub(LONGEST_LINE));
    let to = boundary(end + LONGEST_LINE);
    let between = |line_end: &str| {
        let before = text[from..start].rfind(line_end);
        let first = before.map(|at| from + at + line_end.len());
        let last = text[end..to].find(line_end).map(|at| end + at);
        let first = first.or((from == 0).then_some(0))?;
        let last = last.or((to == text.len()).then_some(to))?;
        let lines = &text[first..last];
        let is_short = lines.lines().all(|line| line.len() <= LONGEST_LINE);
        is_short.then_some(lines)
    };
    let lines = between("\n").or_else(|| between("\\n"));
    lines.unwrap_or(&text[start..end])
}
