//! The verbs for Go's integers and floats.

use std::char::REPLACEMENT_CHARACTER;

use healthpad_manifest::go;

use super::Spec;
use crate::text::number::{self, EXACT_DIGITS};

pub fn integer(spec: Spec, value: i64) -> Vec<u8> {
    let magnitude = value.unsigned_abs();
    let character = u32::try_from(value).ok().and_then(char::from_u32);
    let (digits, prefix) = match spec.verb {
        'd' | 'v' => (magnitude.to_string(), ""),
        'b' => (format!("{magnitude:b}"), "0b"),
        'o' | 'O' => (format!("{magnitude:o}"), "0"),
        'x' => (format!("{magnitude:x}"), "0x"),
        'X' => (format!("{magnitude:X}"), "0X"),
        'c' => {
            return spec.pad(
                character
                    .unwrap_or(REPLACEMENT_CHARACTER)
                    .to_string()
                    .into(),
            );
        }
        'U' => return code_point(spec, value, character),
        _ => return spec.mismatch("int64", &integer(spec.with('v'), value)),
    };
    let sign = spec.sign(value < 0);
    let digits = match spec.precision {
        Some(0) if value == 0 => return spec.pad_with_spaces(String::new()),
        Some(precision) => zero_filled(&digits, precision),
        None if spec.fills_with_zeros() => {
            zero_filled(&digits, spec.width.saturating_sub(sign.len()))
        }
        None => digits,
    };
    let prefix = if spec.alternate && !digits.starts_with(prefix) {
        prefix
    } else {
        ""
    };
    let octal = if spec.verb == 'O' { "0o" } else { "" };
    spec.pad_with_spaces(format!("{sign}{octal}{prefix}{digits}"))
}

/// `%p`, on which `#` takes the `0x` away.
pub fn address(spec: Spec, address: u64) -> Vec<u8> {
    let alternate = !spec.alternate;
    integer(
        Spec {
            alternate,
            ..spec.with('x')
        },
        address as i64,
    )
}

fn code_point(spec: Spec, value: i64, character: Option<char>) -> Vec<u8> {
    let digits = zero_filled(&format!("{value:X}"), spec.precision.unwrap_or(0).max(4));
    spec.pad_with_spaces(match character {
        Some(c) if spec.alternate && go::is_printable(c) => format!("U+{digits} '{c}'"),
        _ => format!("U+{digits}"),
    })
}

pub fn float(spec: Spec, value: f64) -> Vec<u8> {
    if !matches!(spec.verb, 'e' | 'E' | 'f' | 'F' | 'g' | 'G' | 'v') {
        return spec.mismatch("float64", &float(spec.with('v'), value));
    }
    if value.is_nan() {
        return spec.pad_with_spaces(format!("{}NaN", spec.sign(false)));
    }
    let sign = spec.sign(value.is_sign_negative());
    if value.is_infinite() {
        let sign = if sign.is_empty() { "+" } else { sign };
        return spec.pad_with_spaces(format!("{sign}Inf"));
    }
    let mut digits = unsigned_float(spec, value.abs());
    if spec.alternate {
        digits = with_point(spec, &digits);
    }
    if spec.verb.is_ascii_uppercase() {
        digits.make_ascii_uppercase();
    }
    if spec.fills_with_zeros() {
        digits = zero_filled(&digits, spec.width.saturating_sub(sign.len()));
    }
    spec.pad_with_spaces(format!("{sign}{digits}"))
}

fn unsigned_float(spec: Spec, magnitude: f64) -> String {
    // Rust's formatter takes a smaller precision than Go's.
    let precision = spec.precision.unwrap_or(6);
    let places = precision.min(EXACT_DIGITS);
    let zeros = || "0".repeat(precision - places);
    match spec.verb {
        'f' | 'F' => format!("{magnitude:.places$}{}", zeros()),
        'e' | 'E' => {
            let scientific = format!("{magnitude:.places$e}");
            let (mantissa, exponent) = go::split_exponent(&scientific);
            format!("{mantissa}{}e{exponent:+03}", zeros())
        }
        _ => number::general(magnitude, spec.precision),
    }
}

/// What `#` does: there is always a point, and `%g` keeps its trailing zeros.
fn with_point(spec: Spec, digits: &str) -> String {
    let (mantissa, exponent) = digits.split_at(digits.find('e').unwrap_or(digits.len()));
    let wanted = match spec.verb {
        'g' | 'G' | 'v' => spec.precision.unwrap_or(6),
        _ => 0,
    };
    let significant = mantissa
        .replace('.', "")
        .trim_start_matches('0')
        .len()
        .max(1);
    let point = if mantissa.contains('.') { "" } else { "." };
    let zeros = "0".repeat(wanted.saturating_sub(significant));
    format!("{mantissa}{point}{zeros}{exponent}")
}

fn zero_filled(digits: &str, length: usize) -> String {
    "0".repeat(length.saturating_sub(digits.len())) + digits
}
