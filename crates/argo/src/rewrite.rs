//! From one text to another in small edits, so that an editor can keep its cursor in place.

use healthpad_manifest::Edit;
use similar::{Algorithm, DiffTag, capture_diff_slices};

/// Past this many pieces the search for common ones takes too long, and all is replaced.
const MOST_PIECES: usize = 10_000;

/// The edits that turn `before` into `after`, in order.
pub fn edits(before: &str, after: &str) -> Vec<Edit> {
    let (old, new) = (pieces(before), pieces(after));
    if old.len() + new.len() > MOST_PIECES {
        let (span, text) = (0..before.len(), after.into());
        return Vec::from_iter((before != after).then_some(Edit { span, text }));
    }
    let mut offset = 0;
    let mut edits = Vec::new();
    for step in capture_diff_slices(Algorithm::Myers, &old, &new) {
        let start = offset;
        offset += old[step.old_range()]
            .iter()
            .map(|piece| piece.len())
            .sum::<usize>();
        if step.tag() != DiffTag::Equal {
            let (span, text) = (start..offset, new[step.new_range()].concat());
            edits.push(Edit { span, text });
        }
    }
    edits
}

/// Words, and the space between them.
fn pieces(text: &str) -> Vec<&str> {
    let is_alike = |a: &u8, b: &u8| a.is_ascii_whitespace() == b.is_ascii_whitespace();
    let runs = text.as_bytes().chunk_by(is_alike);
    runs.map(|run| str::from_utf8(run).expect("cut next to ASCII"))
        .collect()
}
