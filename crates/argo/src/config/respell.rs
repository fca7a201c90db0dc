//! Gives the scripts of one file new texts, all in one pass and each in the style that it has.

use std::collections::BTreeMap;

use healthpad_manifest::{Edit, to_inline_yaml};
use serde_json::json;

use super::Embedded;
use crate::rewrite;

/// The file with each text, which keeps its number of lines, changed. It may read back otherwise.
pub fn respelled(changes: &[(&Embedded, String)]) -> Option<String> {
    // A text sorts after those that hold it, so its own edits are complete when it is taken.
    let mut pending: BTreeMap<_, (&Embedded, Vec<Edit>)> = BTreeMap::new();
    for (old, new) in changes {
        let (span, text) = (0..old.text().len(), new.clone());
        pending.insert(address(old), (old, vec![Edit { span, text }]));
    }
    while let Some((_, (old, mut edits))) = pending.pop_last() {
        edits.sort_by_key(|edit| edit.span.start);
        let is_apart = |pair: &[Edit]| pair[0].span.end <= pair[1].span.start;
        let new = (edits.windows(2).all(is_apart)).then(|| Edit::apply_all(old.text(), &edits))?;
        let Some((parent, _)) = old.parent() else {
            return Some(new);
        };
        let (_, edits) = pending.entry(address(parent)).or_insert((parent, vec![]));
        edits.extend(in_parent(old, &new)?);
    }
    None
}

/// Where each scalar starts, from the file inwards. An alias has the address of its anchor.
pub fn address(text: &Embedded) -> Vec<usize> {
    let outer = text.parent().map(|(parent, _)| address(parent));
    let own = text.written().map(|(start, _)| start);
    outer.into_iter().flatten().chain(own).collect()
}

fn in_parent(old: &Embedded, new: &str) -> Option<Vec<Edit>> {
    let (start, written) = old.written()?;
    let text = match written.chars().next()? {
        '|' => literal(written, old.text(), new)?,
        '\'' if !new.contains('\n') => format!("'{}'", new.replace('\'', "''")),
        '\'' | '"' => {
            // Inside brackets a text is always quoted, in a way that JSON reads too.
            let list = to_inline_yaml(&json!([new]));
            list[1..list.len() - 1].into()
        }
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
