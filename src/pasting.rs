//! Tells a paste from typing, by the text before and after an edit.

/// Whether an edit puts in more than a keystroke does.
pub fn is_paste(before: &[u8], after: &[u8]) -> bool {
    const MOST_TYPED_BYTES: usize = 4;
    after.len() > kept(before, after) + MOST_TYPED_BYTES
}

/// Whether a paste takes the place of most of the text.
pub fn is_pasted_over(before: &[u8], after: &[u8]) -> bool {
    kept(before, after) < before.len() / 2 && is_paste(before, after)
}

/// The bytes that are the same at the start and at the end.
fn kept(before: &[u8], after: &[u8]) -> usize {
    let same = |(a, b): &(&u8, &u8)| a == b;
    let start = before.iter().zip(after).take_while(same);
    let end = before.iter().rev().zip(after.iter().rev()).take_while(same);
    start.count() + end.count()
}
