//! Lua's bytes as Go reads them: UTF-8, in which each stray byte is a character of its own.

use std::char::REPLACEMENT_CHARACTER;

/// Each character, or a byte that belongs to none.
pub fn characters(text: &[u8]) -> impl Iterator<Item = Result<char, u8>> {
    text.utf8_chunks().flat_map(|chunk| {
        let strays = chunk.invalid().iter().copied().map(Err);
        chunk.valid().chars().map(Ok).chain(strays)
    })
}

/// The first `count` characters.
pub fn truncate(text: &[u8], count: usize) -> &[u8] {
    let window = &text[..text.len().min(count.saturating_mul(4))];
    let lengths = characters(window).map(|c| c.map_or(1, char::len_utf8));
    &text[..lengths.take(count).sum()]
}

/// `string.upper`: one character for each, so `ß` stays as it is.
pub fn upper(text: &[u8]) -> Vec<u8> {
    if text.is_ascii() {
        return text.to_ascii_uppercase();
    }
    map(text, |c| match c {
        // Greek with a iota below has a one-character capital besides the usual pair.
        'ᾀ'..='ᾇ' | 'ᾐ'..='ᾗ' | 'ᾠ'..='ᾧ' => char::from_u32(c as u32 + 8),
        'ᾳ' | 'ῃ' | 'ῳ' => char::from_u32(c as u32 + 9),
        _ if c.to_uppercase().len() > 1 => None,
        _ => c.to_uppercase().next(),
    })
}

/// `string.lower`: one character for each, whatever stands around it.
pub fn lower(text: &[u8]) -> Vec<u8> {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    map(text, |c| c.to_lowercase().next())
}

fn map(text: &[u8], change: impl Fn(char) -> Option<char>) -> Vec<u8> {
    characters(text)
        .map(|c| c.map_or(REPLACEMENT_CHARACTER, |c| change(c).unwrap_or(c)))
        .collect::<String>()
        .into_bytes()
}
