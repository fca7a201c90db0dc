//! Finds Go's `embed.FS` by its shape, since an executable may be stripped of its symbols.
//!
//! One is a slice header (pointer, length, capacity) whose entries follow it directly. An entry is a
//! name, a content and a hash, of 16 bytes each.

use crate::image::{Image, word};

const HEADER_BYTES: u64 = 24;
const ENTRY_BYTES: usize = 48;
/// In all that is tried. The checks of 3.4.3 have 2,500.
const MOST_ENTRIES: usize = 200_000;
const LONGEST_PATH: usize = 1024;

/// The files of the one with health checks. Others hold the web interface and such.
pub fn checks<'a>(image: &Image<'a>) -> Option<Vec<(&'a str, &'a [u8])>> {
    let mut allowance = MOST_ENTRIES;
    for table in tables(image) {
        let entries = table.as_chunks::<ENTRY_BYTES>().0;
        let readable = entries.iter().take(allowance);
        let mut files: Vec<_> = readable.map_while(|entry| file(image, entry)).collect();
        allowance = allowance.checked_sub(files.len() + 1)?;
        let has_checks = files.iter().any(|(path, _)| path.ends_with("/health.lua"));
        if has_checks && files.len() == entries.len() {
            files.retain(|(path, _)| !path.ends_with('/'));
            return Some(files);
        }
    }
    None
}

/// What follows each slice header that points just past itself.
fn tables<'a>(image: &Image<'a>) -> Vec<&'a [u8]> {
    let mut tables = Vec::new();
    for &(start, bytes) in &image.segments {
        let mut rest = bytes
            .get((start.wrapping_neg() % 8) as usize..)
            .unwrap_or(&[]);
        let mut past = start.wrapping_add((bytes.len() - rest.len()) as u64 + HEADER_BYTES);
        // A pattern, because an unoptimised build takes seconds over this many steps of an iterator.
        while let &[a, b, c, d, e, f, g, h, ref after @ ..] = rest {
            let points_past = a == past as u8 && [a, b, c, d, e, f, g, h] == past.to_le_bytes();
            if points_past && tables.len() < MOST_ENTRIES {
                tables.extend(entries(after));
            }
            (rest, past) = (after, past.wrapping_add(8));
        }
    }
    tables
}

/// From the length, the capacity and all that follows.
fn entries(bytes: &[u8]) -> Option<&[u8]> {
    let count = word(bytes, 0).filter(|&length| Some(length) == word(bytes, 1))?;
    let size = usize::try_from(count).ok()?.checked_mul(ENTRY_BYTES)?;
    bytes[16..].get(..size)
}

fn file<'a>(image: &Image<'a>, entry: &[u8]) -> Option<(&'a str, &'a [u8])> {
    let path = image.string(entry)?;
    let path = (1..=LONGEST_PATH).contains(&path.len()).then_some(path)?;
    Some((str::from_utf8(path).ok()?, image.string(&entry[16..])?))
}
