//! Text as Go prints it. Kubernetes, Argo CD, gopher-lua and cel-go all leave that to Go.

use std::fmt::{self, Display, LowerExp, Write};

/// `%q`.
pub fn quoted(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        f.write_char('"')?;
        text.chars().try_for_each(|c| escaped(c, false).fmt(f))?;
        f.write_char('"')
    })
}

/// One character of `%q`, or of `%+q` if `ascii_only`.
pub fn escaped(c: char, ascii_only: bool) -> impl Display {
    fmt::from_fn(move |f| match c {
        '"' | '\\' => write!(f, "\\{c}"),
        _ if (c.is_ascii() || !ascii_only) && is_printable(c) => f.write_char(c),
        '\x07'..='\r' => write!(f, "\\{}", char::from(b"abtnvfr"[c as usize - 7])),
        ..='\x7f' => write!(f, "\\x{:02x}", u32::from(c)),
        ..='\u{ffff}' => write!(f, "\\u{:04x}", u32::from(c)),
        _ => write!(f, "\\U{:08x}", u32::from(c)),
    })
}

/// Whether `%q` shows the character as it is.
pub fn is_printable(c: char) -> bool {
    if c.is_ascii() {
        return !c.is_ascii_control();
    }
    // Rust escapes the same categories as Go, and combining marks too if they come first.
    String::from_iter([' ', c]).escape_debug().nth(1) == Some(c)
}

/// The shortest form of a finite float, with an exponent from `10^large` up and below `0.0001`.
pub fn float(number: impl Display + LowerExp, large: i32) -> String {
    let scientific = format!("{number:e}");
    let (digits, exponent) = scientific.split_once('e').unwrap_or_default();
    match exponent.parse::<i32>() {
        Ok(exponent) if !(-4..large).contains(&exponent) => format!("{digits}e{exponent:+03}"),
        _ => number.to_string(),
    }
}

/// Go writes one replacement character for each byte that is not UTF-8.
pub fn to_utf8(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|_| char::REPLACEMENT_CHARACTER));
    }
    text
}
