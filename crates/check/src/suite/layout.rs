//! Splices changes into a suite's text. Each method gives up on a layout that it does not know.

use healthpad_manifest::{Document, Path, Span, Step, to_inline_yaml, to_quoted_yaml};
use serde_json::{Map, Value, json};

type Splice = (Span, String);

pub(super) struct Layout<'a> {
    text: &'a str,
    document: &'a Document,
    /// Of the list of cases.
    path: Path,
}

impl<'a> Layout<'a> {
    pub fn new(text: &'a str, document: &'a Document, key: &str) -> Self {
        Layout {
            text,
            document,
            path: Path(vec![Step::Key(key.into())]),
        }
    }

    /// A text of nothing but comments, with a place for cases.
    pub fn start(text: &str) -> String {
        splice(text, vec![(text.len()..text.len(), "tests:\n".into())])
    }

    /// Whether writing the value afresh would lose no comment and no further document.
    pub fn is_all_data(&self) -> bool {
        let value = self.document.value().to_string();
        let is_data = |mark| self.text.matches(mark).count() == value.matches(mark).count();
        is_data("#") && is_data("---")
    }

    pub fn append(&self, tests: &[Value]) -> Option<String> {
        let items = self.items()?;
        let Some(last) = items.last() else {
            let key = self.document.key_span(&self.path)?;
            let splices = self.fill(&self.path, &Value::from(tests), self.column(key.start))?;
            return Some(splice(self.text, splices));
        };
        let is_spaced = items.len() > 1 && items[items.len() - 2].end < last.start;
        let gap = if is_spaced { "\n" } else { "" };
        let column = self.column(self.dash(items.len() - 1)?);
        let written = |test| gap.to_owned() + &indented(&json!([test]), column);
        let added = tests.iter().map(written).collect();
        Some(splice(self.text, vec![(last.end..last.end, added)]))
    }

    pub fn remove(&self, index: usize) -> Option<String> {
        let items = self.items()?;
        let mut span = items.get(index)?.clone();
        // A blank line between two cases goes with the case.
        let is_blank = |gap: Span| self.text[gap].trim().is_empty();
        match (items[..index].last(), items.get(index + 1)) {
            (_, Some(next)) if is_blank(span.end..next.start) => span.end = next.start,
            (Some(last), _) if is_blank(last.end..span.start) => span.start = last.end,
            _ => {}
        }
        Some(splice(self.text, vec![(span, String::new())]))
    }

    pub fn reorder(&self, from: usize, to: usize) -> Option<String> {
        let slots = self.items()?;
        let mut items = slots.clone();
        let moved = items.remove(from);
        items.insert(to, moved);
        let lines = |item: Span| self.text[item].lines().map(|line| format!("{line}\n"));
        let items = items.into_iter().map(|item| lines(item).collect());
        Some(splice(self.text, slots.into_iter().zip(items).collect()))
    }

    /// For as many cases as before, with other fields.
    pub fn update(&self, old: &[Value], new: &[Value]) -> Option<String> {
        let mut splices = Vec::new();
        for (index, (old, new)) in old.iter().zip(new).enumerate() {
            let path = self.path.join(Step::Index(index));
            splices.extend(self.replace(&path, old, new, false)?);
        }
        Some(splice(self.text, splices))
    }

    fn replace(
        &self,
        path: &Path,
        old: &Value,
        new: &Value,
        in_braces: bool,
    ) -> Option<Vec<Splice>> {
        if old == new {
            return Some(Vec::new());
        }
        let span = self.document.value_span(path)?;
        let written = &self.text[span.clone()];
        let text = match (old, new) {
            (Value::Object(old), Value::Object(new)) if !written.starts_with(['*', '{']) => {
                return self.replace_fields(path, old, new, false);
            }
            (Value::Object(old), Value::Object(new))
                if written.starts_with('{') && old.keys().eq(new.keys()) =>
            {
                return self.replace_fields(path, old, new, true);
            }
            (_, Value::Object(_)) if !in_braces && self.document.key_span(path).is_some() => {
                let key = self.document.key_span(path)?;
                return self.fill(path, new, self.column(key.start));
            }
            _ if (in_braces && !is_word(new)) || written.starts_with('"') => to_quoted_yaml(new),
            _ if written.is_empty() => format!(" {}", to_inline_yaml(new)),
            _ => to_inline_yaml(new),
        };
        Some(vec![(span, text + header_comment(written))])
    }

    fn replace_fields(
        &self,
        path: &Path,
        old: &Map<String, Value>,
        new: &Map<String, Value>,
        in_braces: bool,
    ) -> Option<Vec<Splice>> {
        let mut splices = Vec::new();
        let mut column = 0;
        for (key, value) in old {
            let path = path.join(Step::Key(key.clone()));
            let start = self.document.key_span(&path)?.start;
            column = self.column(start);
            match new.get(key) {
                Some(new) => splices.extend(self.replace(&path, value, new, in_braces)?),
                None => splices.push((self.entry(start, &path)?, String::new())),
            }
        }
        let mut added = new.clone();
        added.retain(|key, _| !old.contains_key(key));
        if !added.is_empty() {
            let end = self.line_end(self.document.value_span(path)?.end);
            splices.push((end..end, indented(&Value::Object(added), column)));
        }
        Some(splices)
    }

    /// Writes a list or a map on the lines below its key, in place of what follows the key.
    fn fill(&self, path: &Path, value: &Value, key_column: usize) -> Option<Vec<Splice>> {
        let span = self.document.value_span(path)?;
        let start = self.text[..span.start].trim_end_matches(' ').len();
        let end = self.line_end(span.end);
        Some(vec![
            (start..span.end, String::new()),
            (end..end, indented(value, key_column + 2)),
        ])
    }

    /// The lines of a map's entry. After a `- `, the next entry moves up into its place.
    fn entry(&self, key: usize, path: &Path) -> Option<Span> {
        let start = self.line_start(key);
        let end = self.line_end(self.document.value_span(path)?.end);
        Some(match self.text[start..key].trim() {
            "" => start..end,
            _ => key..self.text.len() - self.text[end..].trim_start().len(),
        })
    }

    /// The lines of each case, with the comments right above it and those indented below it.
    fn items(&self) -> Option<Vec<Span>> {
        let tests = self.path.find(self.document.value())?;
        let mut items: Vec<Span> = Vec::new();
        for index in 0..tests.as_array().map_or(0, Vec::len) {
            let dash = self.dash(index)?;
            let value = self
                .document
                .value_span(&self.path.join(Step::Index(index)))?;
            let (start, end) = (self.line_start(dash), self.line_end(value.end));
            let is_comment = |line: &&str| line.trim_start().starts_with('#');
            let is_inside = |line: &&str| line.find('#') > Some(self.column(dash));
            let above = self
                .text
                .get(items.last().map_or(0, |last| last.end)..start)?;
            let above = above.split_inclusive('\n').rev().take_while(is_comment);
            let below = self.text[end..].split_inclusive('\n');
            let below = below.take_while(is_comment).take_while(is_inside);
            let (above, below): (usize, usize) =
                (above.map(str::len).sum(), below.map(str::len).sum());
            items.push(start - above..end + below);
        }
        Some(items)
    }

    fn dash(&self, index: usize) -> Option<usize> {
        let value = self
            .document
            .value_span(&self.path.join(Step::Index(index)))?;
        let before = &self.text[..value.start];
        // A comment may stand between the dash and the first key.
        let mut end = before.len();
        for line in before.split_inclusive('\n').rev() {
            end -= line.len();
            match line.trim_start().chars().next() {
                Some('-') => return Some(end + line.find('-')?),
                Some('#') | None => {}
                Some(_) => break,
            }
        }
        None
    }

    fn column(&self, at: usize) -> usize {
        let before = &self.text[self.line_start(at)..at];
        before.trim_start_matches('\u{feff}').chars().count()
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    /// Just past the line break.
    fn line_end(&self, at: usize) -> usize {
        let rest = self.text[at..].find('\n');
        rest.map_or(self.text.len(), |length| at + length + 1)
    }
}

/// Each text is on one line, since a `|` block would swallow the blank lines and comments after it.
fn indented(value: &Value, column: usize) -> String {
    let margin = " ".repeat(column);
    let below = |value| indented(value, column + 2);
    let item = |item| format!("{margin}- {}", below(item).trim_start());
    let field = |(key, value)| match value {
        &Value::Object(_) => format!("{margin}{key}:\n{}", below(value)),
        _ => format!("{margin}{key}: {}\n", to_inline_yaml(value)),
    };
    match value {
        Value::Array(items) => items.iter().map(item).collect(),
        Value::Object(fields) => fields.iter().map(field).collect(),
        _ => to_inline_yaml(value) + "\n",
    }
}

/// The comment after the `|` or `>` of a block, with the space before it.
fn header_comment(written: &str) -> &str {
    let line = written.lines().next().unwrap_or_default();
    let header = line.split('#').next().unwrap_or_default().trim_end();
    let mut words = header
        .split(' ')
        .filter(|word| !word.starts_with(['&', '!']));
    match words.all(|word| word.is_empty() || word.starts_with(['|', '>'])) {
        true => &line[header.len()..],
        false => "",
    }
}

/// Whether a value means the same inside braces as outside.
fn is_word(value: &Value) -> bool {
    value
        .as_str()
        .is_some_and(|text| text.chars().all(char::is_alphanumeric))
}

/// New lines end as the text's own do. Of splices that overlap, as below an alias, the first counts.
fn splice(text: &str, mut splices: Vec<Splice>) -> String {
    let line_break = if text.contains("\r\n") { "\r\n" } else { "\n" };
    splices.sort_by_key(|(span, _)| span.start);
    let (mut edited, mut copied) = (String::new(), 0);
    for (span, new) in splices {
        let Some(kept) = text.get(copied..span.start) else {
            continue;
        };
        edited += kept;
        let is_mid_line =
            !(edited.ends_with('\n') || edited.trim_start_matches('\u{feff}').is_empty());
        if is_mid_line && new.ends_with('\n') {
            edited += line_break;
        }
        edited += &new.replace('\n', line_break);
        copied = span.end;
    }
    edited + &text[copied..]
}
