//! Text as Go prints it. Kubernetes, Argo CD, gopher-lua and cel-go all leave that to Go.

use std::fmt::{self, Display, LowerExp, Write};
use std::str::FromStr;

/// `%q`.
pub fn quoted(text: &str) -> impl Display {
    written_by(move |f| {
        f.write_char('"')?;
        text.chars().try_for_each(|c| escaped(c, false).fmt(f))?;
        f.write_char('"')
    })
}

/// `fmt::from_fn`, which needs Rust 1.93.
fn written_by(write: impl Fn(&mut fmt::Formatter) -> fmt::Result) -> impl Display {
    struct Written<F>(F);
    impl<F: Fn(&mut fmt::Formatter) -> fmt::Result> Display for Written<F> {
        fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
            self.0(f)
        }
    }
    Written(write)
}

/// One character of `%q`, or of `%+q` if `ascii_only`.
pub fn escaped(c: char, ascii_only: bool) -> impl Display {
    written_by(move |f| match c {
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
pub fn float<F: LowerExp + FromStr + PartialEq>(number: F, large: i32) -> String {
    with_point(&shortest(number), large)
}

/// `%g`, from the digits that `{:e}` wrote.
pub fn with_point(scientific: &str, large: i32) -> String {
    let magnitude = scientific.trim_start_matches('-');
    let sign = &scientific[..scientific.len() - magnitude.len()];
    let (mantissa, exponent) = split_exponent(magnitude);
    let mantissa = match mantissa.contains('.') {
        true => mantissa.trim_end_matches('0').trim_end_matches('.'),
        false => mantissa,
    };
    if !(-4..large).contains(&exponent) {
        return format!("{sign}{mantissa}e{exponent:+03}");
    }
    let digits = mantissa.replace('.', "");
    let Ok(last_whole) = usize::try_from(exponent) else {
        return format!("{sign}0.{}{digits}", "0".repeat((-exponent - 1) as usize));
    };
    match digits.split_at_checked(last_whole + 1) {
        Some((whole, fraction)) if !fraction.is_empty() => format!("{sign}{whole}.{fraction}"),
        _ => format!("{sign}{digits:0<0$}", last_whole + 1),
    }
}

/// The two halves of what `{:e}` wrote.
pub fn split_exponent(scientific: &str) -> (&str, i32) {
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((scientific, "0"));
    (mantissa, exponent.parse().unwrap_or(0))
}

fn shortest<F: LowerExp + FromStr + PartialEq>(number: F) -> String {
    let shortest = format!("{number:e}");
    // Between two equally near candidates Rust takes the larger, and Go the even one.
    let fraction = split_exponent(&shortest).0.split_once('.');
    let places = fraction.map_or(0, |(_, fraction)| fraction.len());
    let even = format!("{number:.places$e}");
    if even == shortest || even.parse().ok() == Some(number) {
        even
    } else {
        shortest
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
