//! What was changed between two texts, or any two sequences.

use std::hash::Hash;

use serde::{Deserialize, Serialize};
use similar::{Algorithm, ChangeTag, DiffOp, capture_diff_slices, group_diff_ops};

/// How many unchanged lines stand around each change.
const CONTEXT: usize = 3;

/// Past this many lines in the part that changed, finding the shortest diff takes too long.
const LONGEST_COMPARED: usize = 5_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    /// `+`, `-` or a space.
    pub sign: char,
    pub text: String,
}

/// The runs of changed lines.
pub fn hunks(before: &str, after: &str) -> Vec<Vec<Line>> {
    let [before, after] = [before, after].map(|text| text.lines().collect::<Vec<_>>());
    let line = |change: similar::Change<&str>| Line {
        sign: match change.tag() {
            ChangeTag::Equal => ' ',
            ChangeTag::Delete => '-',
            ChangeTag::Insert => '+',
        },
        text: change.value().into(),
    };
    let hunk = |edits: &Vec<DiffOp>| {
        let changes = edits
            .iter()
            .flat_map(|edit| edit.iter_changes(&before, &after));
        changes.map(line).collect()
    };
    group_diff_ops(edits(&before, &after), CONTEXT)
        .iter()
        .map(hunk)
        .collect()
}

pub(crate) fn edits<T: Eq + Hash + Ord>(before: &[T], after: &[T]) -> Vec<DiffOp> {
    use DiffOp::{Equal, Replace};
    let same = |(old, new): &(&T, &T)| old == new;
    let head = before.iter().zip(after).take_while(same).count();
    let tails = before[head..].iter().rev().zip(after[head..].iter().rev());
    let tail = tails.take_while(same).count();
    let [old_len, new_len] = [before, after].map(|lines| lines.len() - head - tail);
    if old_len + new_len <= LONGEST_COMPARED {
        return capture_diff_slices(Algorithm::Myers, before, after);
    }
    vec![
        Equal {
            old_index: 0,
            new_index: 0,
            len: head,
        },
        Replace {
            old_index: head,
            old_len,
            new_index: head,
            new_len,
        },
        Equal {
            old_index: head + old_len,
            new_index: head + new_len,
            len: tail,
        },
    ]
}
