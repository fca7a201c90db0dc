//! Numbers to text and back. gopher-lua leaves both to Go, so Go's notation applies.

use healthpad_manifest::go;

/// How a number prints: `3`, `0.5`, `1.2345675e+06`, `+Inf`.
pub fn display(number: f64) -> String {
    if is_whole(number) {
        return to_int(number).to_string();
    }
    if number.is_nan() {
        return "NaN".into();
    }
    if number.is_infinite() {
        return if number < 0.0 { "-Inf" } else { "+Inf" }.into();
    }
    go::float(number, 6)
}

/// A string as arithmetic reads it: any Go literal, so `010` is 8 and `1_000` is 1000.
pub fn coerce(text: &[u8]) -> Option<f64> {
    let text = trimmed(text)?;
    integer_literal(text).or_else(|| float_literal(text))
}

/// A string as `tonumber` reads it: a float only if it has a point, so `1e3` is no number.
pub fn tonumber(text: &[u8], base: Option<i64>) -> Option<f64> {
    let text = trimmed(text)?;
    if text.contains('.') {
        return float_literal(text);
    }
    let (digits, base) = match (base, radix_prefix(text)) {
        (Some(0), _) => return integer_literal(text),
        (Some(base @ 2..=36), _) => (text, base as u32),
        (Some(_), _) => return None,
        (None, Some(16)) => (&text[2..], 16),
        (None, _) => (text, 10),
    };
    Some(i64::from_str_radix(digits, base).ok()? as f64)
}

/// Go's conversion on amd64, where whatever does not fit becomes the lowest integer.
pub fn to_int(number: f64) -> i64 {
    if number < i64::MAX as f64 {
        number as i64
    } else {
        i64::MIN
    }
}

/// Whether gopher-lua takes the number for an integer.
pub fn is_whole(number: f64) -> bool {
    to_int(number) as f64 == number
}

/// `%g` of a finite magnitude. Without a precision, the fewest digits that identify it.
pub(super) fn general(magnitude: f64, precision: Option<usize>) -> String {
    let Some(digits) = precision.map(|digits| digits.max(1)) else {
        return go::float(magnitude, 6);
    };
    let rounded = format!("{magnitude:.*e}", digits.min(EXACT_DIGITS) - 1);
    go::with_point(&rounded, digits as i32)
}

/// After this many decimal places, every float has only zeros left.
pub(super) const EXACT_DIGITS: usize = 1100;

fn trimmed(text: &[u8]) -> Option<&str> {
    Some(str::from_utf8(text).ok()?.trim_matches([' ', '\t', '\n']))
}

fn split_sign(text: &str) -> (bool, &str) {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    (text.starts_with('-'), unsigned)
}

fn radix_prefix(text: &str) -> Option<u32> {
    match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => Some(16),
        [b'0', b'o' | b'O', ..] => Some(8),
        [b'0', b'b' | b'B', ..] => Some(2),
        _ => None,
    }
}

fn integer_literal(text: &str) -> Option<f64> {
    let (negative, unsigned) = split_sign(text);
    let plain = without_separators(unsigned)?;
    let (digits, radix) = match radix_prefix(unsigned) {
        Some(radix) => (&plain[2..], radix),
        None if plain.starts_with('0') => (&plain[..], 8),
        None => (&plain[..], 10),
    };
    if digits.starts_with('+') {
        return None;
    }
    let magnitude = i128::from(u64::from_str_radix(digits, radix).ok()?);
    let integer = i64::try_from(if negative { -magnitude } else { magnitude }).ok()?;
    Some(integer as f64)
}

fn float_literal(text: &str) -> Option<f64> {
    let (negative, unsigned) = split_sign(text);
    let magnitude = if unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        let plain = without_separators(unsigned)?;
        let value = match radix_prefix(unsigned) {
            Some(16) => hexadecimal_float(&plain[2..]),
            _ => plain.parse().ok(),
        };
        value.filter(|value| value.is_finite())?
    } else if text.eq_ignore_ascii_case("nan") {
        f64::NAN
    } else if unsigned.starts_with(['i', 'I']) {
        unsigned.parse().ok()?
    } else {
        return None;
    };
    Some(if negative { -magnitude } else { magnitude })
}

/// `1.8p3`, from after the `0x`. Go insists on the exponent.
fn hexadecimal_float(text: &str) -> Option<f64> {
    let (mantissa, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    if !split_sign(exponent).1.bytes().all(|b| b.is_ascii_digit()) {
        return None;
    }
    let mut scale = exponent.parse::<f64>().ok()? - 4.0 * fraction.len() as f64;
    let mut bits = 0_u64;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u64::from(digit.to_digit(16)?);
        if bits >> 60 == 0 {
            bits = bits << 4 | digit;
        } else {
            // Digits beyond a float's precision can only break a tie in rounding.
            bits |= u64::from(digit != 0);
            scale += 4.0;
        }
    }
    Some(libm::scalbn(bits as f64, scale as i32))
}

/// Drops each `_`, which must stand before a digit and after a digit or the radix prefix.
fn without_separators(text: &str) -> Option<String> {
    let prefix = radix_prefix(text);
    let radix = if prefix == Some(16) { 16 } else { 10 };
    let is_digit = |c: char| c.is_digit(radix);
    let well_placed = |at: usize| {
        let follows_prefix = at == 2 && prefix.is_some();
        (follows_prefix || text[..at].ends_with(is_digit)) && text[at + 1..].starts_with(is_digit)
    };
    let mut separators = text.match_indices('_');
    separators
        .all(|(at, _)| well_placed(at))
        .then(|| text.replace('_', ""))
}
