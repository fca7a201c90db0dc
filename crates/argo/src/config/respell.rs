//! Gives a string a new text, in the style that it has.

use healthpad_manifest::{Edit, to_quoted_yaml};

use super::Embedded;
use crate::rewrite;

/// The edits to the text around it. `new` has as many lines, and may read back otherwise.
pub fn in_same_style(old: &Embedded, new: &str) -> Option<Vec<Edit>> {
    let (start, written) = old.written()?;
    let text = match written.chars().next()? {
        '|' => literal(written, old.text(), new)?,
        '\'' if !new.contains('\n') => format!("'{}'", new.replace('\'', "''")),
        '\'' | '"' => to_quoted_yaml(&new.into()),
        _ => return folded(old, new),
    };
    let span = start..start + written.len();
    Some(vec![Edit { span, text }])
}

/// Below its header, each line of a `|` block ends in a line of the text.
fn literal(written: &str, old: &str, new: &str) -> Option<String> {
    if old.lines().count() != new.lines().count() {
        return None;
    }
    let mut lines = written.split_inclusive('\n');
    let (mut block, mut pairs) = (lines.next()?.to_owned(), old.lines().zip(new.lines()));
    for line in lines {
        match pairs.next() {
            Some((old, new)) if old != new => {
                let content = line.trim_end_matches(['\r', '\n']);
                let margin = content.strip_suffix(old)?;
                block.extend([margin, new, &line[content.len()..]]);
            }
            _ => block += line,
        }
    }
    Some(block)
}

/// A `>` block or a plain scalar has no escapes, so its words are changed where they stand.
fn folded(old: &Embedded, new: &str) -> Option<Vec<Edit>> {
    let (parent, _) = old.parent()?;
    let placed = |Edit { span, text }| {
        let span = old.in_parent(span);
        parent.text().get(span.clone()).map(|_| Edit { span, text })
    };
    let edits = rewrite::edits(old.text(), new);
    edits.into_iter().map(placed).collect()
}
