//! The verbs for Go's strings.

use std::fmt::Write;

use healthpad_manifest::go;

use super::Spec;
use crate::text::unicode;

pub fn string(spec: Spec, text: &[u8]) -> Vec<u8> {
    match spec.verb {
        'v' if spec.go_syntax => quoted(spec, text),
        's' | 'v' => plain(spec, text),
        'q' => quoted(spec, text),
        'x' | 'X' => hexadecimal(spec, text),
        _ => spec.mismatch("string", &plain(spec, text)),
    }
}

/// The most bytes that one byte of a string can turn into.
pub fn growth(spec: Spec) -> usize {
    if spec.go_syntax || matches!(spec.verb, 'q' | 'x' | 'X') {
        5
    } else {
        1
    }
}

pub fn plain(spec: Spec, text: &[u8]) -> Vec<u8> {
    spec.pad(truncated(spec, text).to_vec())
}

fn truncated(spec: Spec, text: &[u8]) -> &[u8] {
    spec.precision
        .map_or(text, |count| unicode::truncate(text, count))
}

/// A Go string literal, not a Lua one.
fn quoted(spec: Spec, text: &[u8]) -> Vec<u8> {
    let text = truncated(spec, text);
    let suits_backquotes =
        |c: char| c == '\t' || !(c.is_ascii_control() || "`\u{feff}".contains(c));
    if spec.alternate && unicode::characters(text).all(|c| c.is_ok_and(suits_backquotes)) {
        return spec.pad([b"`", text, b"`"].concat());
    }
    let mut literal = String::from('"');
    for character in unicode::characters(text) {
        match character {
            Ok(c) => _ = write!(literal, "{}", go::escaped(c, spec.plus)),
            Err(byte) => literal += &format!("\\x{byte:02x}"),
        }
    }
    literal.push('"');
    spec.pad(literal.into())
}

fn hexadecimal(spec: Spec, text: &[u8]) -> Vec<u8> {
    let mut digits = Vec::new();
    for byte in text.iter().take(spec.precision.unwrap_or(usize::MAX)) {
        let is_first = digits.is_empty();
        if spec.space && !is_first {
            digits.push(b' ');
        }
        if spec.alternate && (spec.space || is_first) {
            digits.extend(b"0x");
        }
        digits.extend([byte >> 4, byte & 15].map(|half| b"0123456789abcdef"[usize::from(half)]));
    }
    if spec.verb == 'X' {
        digits.make_ascii_uppercase();
    }
    spec.pad(digits)
}
