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

/// Whether most of either text is not in the other.
pub fn is_mostly_new(before: &[u8], after: &[u8]) -> bool {
    kept(before, after) < before.len().max(after.len()) / 2
}

/// The bytes that are the same at the start and at the end.
fn kept(before: &[u8], after: &[u8]) -> usize {
    let same = |(a, b): &(&u8, &u8)| a == b;
    let start = before.iter().zip(after).take_while(same);
    let end = before.iter().rev().zip(after.iter().rev()).take_while(same);
    // The two overlap where a text is pasted beside a copy of itself.
    (start.count() + end.count()).min(before.len())
}

/// What was added, if nothing was taken away.
pub fn inserted<'a>(before: &str, after: &'a str) -> Option<&'a str> {
    let length = after.len().checked_sub(before.len())?;
    let same_end = before
        .bytes()
        .rev()
        .zip(after.bytes().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let same_start = before
        .bytes()
        .zip(after.bytes())
        .take_while(|(a, b)| a == b)
        .count();
    // Several starts may fit. People paste at the end, or at the start of a line.
    let is_likely = |&start: &usize| {
        start == 0 || start == before.len() || before.as_bytes()[start - 1] == b'\n'
    };
    let starts = before.len() - same_end..=same_start;
    let start = starts.clone().rfind(is_likely).or(starts.max())?;
    after.get(start..start + length)
}
