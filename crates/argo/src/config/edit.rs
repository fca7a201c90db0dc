//! Edits YAML in place, at any depth of strings within strings. It knows nothing of Argo CD.
//!
//! Each edit comes in a few spellings, best first. Any of them may be wrong.

use healthpad_manifest::{Edit, Span, Tree, to_quoted_yaml, to_yaml};
use serde_json::{Map, Value, json};

use super::Embedded;
use super::embedded::without_properties;
use super::respell::in_same_style;

/// Further in than this, a line is not laid out for people.
const LONGEST_MARGIN: usize = 1_000;

/// An edit to a text. What it writes has LF for line ends.
#[derive(Clone, Debug)]
pub struct Change {
    within: Embedded,
    edit: Edit,
}

/// What becomes of a string whose text is changed.
#[derive(Clone, Copy, PartialEq)]
pub enum Respelling {
    /// Every string keeps its style, and must keep its number of lines.
    Kept,
    /// A `|` block is changed in place, and any other string is written anew.
    Least,
    Anew,
    Quoted,
}

impl Change {
    pub fn new(within: &Embedded, span: Span, text: impl Into<String>) -> Change {
        let (within, text) = (within.clone(), text.into());
        let edit = Edit { span, text };
        Change { within, edit }
    }
}

/// The file with all the changes, in time linear in its size. None if two of them collide.
pub fn apply(mut changes: Vec<Change>, respelling: Respelling) -> Option<String> {
    loop {
        let depth = changes.iter().map(|change| change.within.depth()).max()?;
        let mut deepest: Vec<_> = changes
            .extract_if(.., |change| change.within.depth() == depth)
            .collect();
        let text_of = |change: &Change| change.within.whole().start;
        deepest.sort_by_cached_key(|it| (text_of(it), it.edit.span.start, it.edit.span.end));
        deepest.dedup_by(|a, b| text_of(a) == text_of(b) && a.edit == b.edit);
        for group in deepest.chunk_by(|a, b| text_of(a) == text_of(b)) {
            let (text, edits) = (&group[0].within, group.iter().map(|change| &change.edit));
            if !group.is_sorted_by(|a, b| a.edit.span.end <= b.edit.span.start) {
                return None;
            }
            let Some((parent, span)) = text.parent() else {
                let edits: Vec<_> = edits.map(|it| with_line_ends_of(text.text(), it)).collect();
                return Some(Edit::apply_all(text.text(), &edits));
            };
            if respelling == Respelling::Kept {
                let kept = in_same_style(text, &Edit::apply_all(text.text(), edits))?;
                changes.extend(
                    kept.into_iter()
                        .map(|it| Change::new(parent, it.span, it.text)),
                );
                continue;
            }
            let literal = text.written().filter(|(_, it)| it.starts_with('|'));
            let margin = literal.and_then(|(_, written)| block_indentation(written));
            if let Some(margin) = margin.filter(|_| respelling == Respelling::Least) {
                let lifted = |edit: &Edit| {
                    let span = text.in_parent(edit.span.clone());
                    Change::new(parent, span, indented(&edit.text, margin))
                };
                changes.extend(edits.map(lifted));
                continue;
            }
            let whole = Edit::apply_all(text.text(), edits).into();
            let mut spellings = respell(parent, span, &whole).into_iter();
            changes.extend(match respelling {
                Respelling::Quoted => spellings.next_back(),
                _ => spellings.next(),
            });
        }
    }
}

/// Another value in the place of a scalar, or of a whole file.
pub fn replace(old: &Embedded, value: &Value) -> Vec<Change> {
    let Some((parent, span)) = old.parent() else {
        let text = value.as_str();
        return Vec::from_iter(text.map(|text| Change::new(old, 0..old.text().len(), text)));
    };
    // An alias can stay if its anchor is being given the same value.
    let alias = Some(&parent.text()[span.clone()]).filter(|written| written.starts_with('*'));
    let kept = alias.map(|alias| Change::new(parent, span.clone(), alias));
    kept.into_iter()
        .chain(respell(parent, span, value))
        .collect()
}

fn respell(parent: &Embedded, span: Span, value: &Value) -> Vec<Change> {
    let text = parent.text();
    let written = without_properties(&text[span.clone()]);
    let start = span.end - written.len();
    // A key without a value has no space after its colon.
    let gap = match written.is_empty() && !text[..start].ends_with(' ') {
        true => " ",
        false => "",
    };
    let change = |end, new: &str| Change::new(parent, start..end, format!("{gap}{new}"));
    let after = &text[span.end..];
    let rest_of_line = after.trim_start_matches([' ', '\t']);
    let ends_line = rest_of_line.is_empty() || rest_of_line.starts_with(['\n', '\r']);
    if !ends_line || is_in_brackets(after) {
        return vec![change(span.end, &to_quoted_yaml(value))];
    }
    let line_end = text.len() - rest_of_line.len();
    let blank_end = text.len() - after.trim_ascii_start().len();
    let blanks_end = text[span.end..blank_end]
        .rfind('\n')
        .map_or(blank_end, |at| span.end + at);
    let blanks_end = blanks_end - usize::from(text[span.end..blanks_end].ends_with('\r'));

    let mut spellings = Vec::new();
    for block in blocks(value, written, key_column(text, span.start)) {
        spellings.push(change(line_end, &block));
        spellings.extend((blanks_end != line_end).then(|| change(blanks_end, &block)));
        spellings.extend((blank_end == text.len()).then(|| change(blank_end, &(block + "\n"))));
    }
    spellings.push(change(
        line_end,
        &(to_quoted_yaml(value) + header_comment(written)),
    ));
    spellings
}

/// New entries in front of a key of some map.
pub fn insert(next_key: &Embedded, keys: &Map<String, Value>) -> Vec<Change> {
    let Some((parent, span)) = next_key.parent() else {
        return Vec::new();
    };
    let (text, at) = (parent.text(), span.start);
    let before = line_before(text, at);
    let block = indented(&to_yaml(&json!(keys)), before.chars().count());
    let separator = match before.trim().is_empty() {
        true => format!(",\n{before}"),
        false => ", ".into(),
    };
    let entry = |(key, value): (&String, _)| {
        format!("{}: {}{separator}", json!(key), to_quoted_yaml(value))
    };
    let mut spellings = [block, keys.iter().map(entry).collect()];
    if text[..at].trim_end().ends_with(['{', ',']) {
        spellings.reverse();
    }
    Vec::from(spellings.map(|new| Change::new(parent, at..at, new)))
}

/// New entries in a map, which may be empty or not even begun.
pub fn add_keys(
    text: &Embedded,
    map: &Tree,
    keys: &Map<String, Value>,
    at_end: bool,
) -> Vec<Change> {
    let (members, span) = (map.members(), map.source_span());
    if members.is_empty() {
        return fill(text, span, &json!(keys));
    }
    let own = members.iter().find(|it| span.contains(&it.key_span.start));
    let first = own.map_or(Vec::new(), |first| insert(&text.key(first), keys));
    let last = Vec::from_iter(append(text, span, &json!(keys)));
    if at_end { [last, first] } else { [first, last] }.concat()
}

/// New items at the end of a list, which may be empty or not even begun.
pub fn add_items(text: &Embedded, list: &Tree, items: &[Value]) -> Vec<Change> {
    let (old, span) = (list.items(), list.source_span());
    if old.is_empty() {
        return fill(text, span, &json!(items));
    }
    let all = old.iter().map(Tree::to_value).chain(items.iter().cloned());
    let anew = || Change::new(text, span.clone(), to_quoted_yaml(&all.collect()));
    vec![append(text, span.clone(), &json!(items)).unwrap_or_else(anew)]
}

/// More of a map or a list below its last line, unless it is in brackets.
fn append(within: &Embedded, span: Span, more: &Value) -> Option<Change> {
    let text = within.text();
    let mut written = without_properties(&text[span.clone()]);
    while written.starts_with('#') {
        written = written.split_once('\n')?.1.trim_ascii_start();
    }
    let column = line_before(text, span.end - written.len()).chars().count();
    let end = line_end(text, span.end);
    let new = lines_below(more, column, end == text.len());
    (!written.starts_with(['{', '['])).then(|| Change::new(within, end..end, new))
}

/// A map or a list in the place of an empty one, or of a null.
fn fill(within: &Embedded, span: Span, value: &Value) -> Vec<Change> {
    let text = within.text();
    let start = span.end - without_properties(&text[span.clone()]).len();
    let before = text[..start].trim_end_matches([' ', '\t']);
    let inline = Change::new(
        within,
        before.len()..span.end,
        format!(" {}", to_quoted_yaml(value)),
    );
    if is_in_brackets(&text[span.end..]) {
        return vec![inline];
    }
    let end = line_end(text, span.end);
    let below = lines_below(value, key_column(text, span.start) + 2, end == text.len());
    let comment = &text[span.end..end];
    let block = Change::new(within, before.len()..end, format!("{comment}{below}"));
    vec![block, inline]
}

/// A value to go on with from the end of a line. The text's last line still needs its break.
fn lines_below(value: &Value, column: usize, is_last: bool) -> String {
    let yaml = to_yaml(value);
    let lines = indented(&format!("\n{}", &yaml[..yaml.len() - 1]), column);
    lines + if is_last { "\n" } else { "" }
}

/// A value as a `|` block without its last line break: indented as the old one, and in the usual way.
fn blocks(value: &Value, old: &str, key_column: usize) -> Vec<String> {
    let yaml = to_yaml(value);
    let Some((header, body)) = yaml
        .strip_suffix('\n')
        .and_then(|yaml| yaml.split_once('\n'))
    else {
        return Vec::new();
    };
    let old_depth =
        block_indentation(old).filter(|_| old.starts_with(['|', '>']) && !header.contains('2'));
    let block = |depth: usize| {
        let line = |line: &str| match line.get(2..) {
            Some(line) => format!("\n{}{line}", " ".repeat(depth)),
            None => "\n".into(),
        };
        format!(
            "{header}{}{}",
            header_comment(old),
            body.split('\n').map(line).collect::<String>()
        )
    };
    old_depth
        .into_iter()
        .chain([key_column + 2])
        .map(block)
        .collect()
}

/// What follows the `|` or `>` of a block on its line.
fn header_comment(scalar: &str) -> &str {
    let header = scalar
        .lines()
        .next()
        .filter(|_| scalar.starts_with(['|', '>']));
    let comment = header.and_then(|line| Some(&line[line.find([' ', '\t'])?..]));
    comment.unwrap_or_default()
}

fn block_indentation(block: &str) -> Option<usize> {
    let lines = block
        .lines()
        .skip(1)
        .filter(|line| !line.trim_matches(' ').is_empty());
    lines
        .map(|line| line.len() - line.trim_start_matches(' ').len())
        .min()
}

/// Indents each line after the first, unless it is blank. More may follow on the last.
fn indented(text: &str, margin: usize) -> String {
    let (mut lines, margin) = (text.split('\n').peekable(), " ".repeat(margin));
    let mut result = lines.next().unwrap_or_default().to_owned();
    while let Some(line) = lines.next() {
        let is_blank = line.is_empty() && lines.peek().is_some();
        result.extend(["\n", if is_blank { "" } else { &margin }, line]);
    }
    result
}

/// With the ending of the line where it starts or, on the last line, of the one before.
fn with_line_ends_of(file: &str, edit: &Edit) -> Edit {
    let Edit { span, text } = edit.clone();
    let nearest = || {
        let next = file[span.start..].find('\n').map(|at| span.start + at);
        next.or_else(|| file.rfind('\n'))
    };
    let needs_crlf = text.contains('\n')
        && !text.contains('\r')
        && nearest().is_some_and(|at| file[..at].ends_with('\r'));
    let text = if needs_crlf {
        text.replace('\n', "\r\n")
    } else {
        text
    };
    Edit { span, text }
}

/// Judged by what follows a value.
fn is_in_brackets(after: &str) -> bool {
    after.trim_ascii_start().starts_with([',', '}', ']'])
}

fn line_end(text: &str, at: usize) -> usize {
    let length = text[at..].find(['\n', '\r']);
    length.map_or(text.len(), |length| at + length)
}

fn line_before(text: &str, at: usize) -> &str {
    let near = &text[text.floor_char_boundary(at.saturating_sub(LONGEST_MARGIN))..at];
    let line = near.rsplit(['\n', '\r']).next().unwrap_or_default();
    line.trim_start_matches('\u{feff}')
}

/// The column of the key on the line of the value at `at`.
fn key_column(text: &str, at: usize) -> usize {
    let line = line_before(text, at);
    line.len() - line.trim_start_matches([' ', '-']).len()
}
