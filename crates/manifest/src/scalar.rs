//! The types that go-yaml v2 gives to scalars, and what is left of them in JSON.

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use serde_json::Value;

use crate::go;

const CORE_TAGS: &str = "tag:yaml.org,2002:";

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Scalar {
    Null,
    Bool(bool),
    Int(i64),
    /// A whole number that fits only 64 bits without a sign.
    Unsigned(u64),
    Float(f64),
    String(String),
}

impl Scalar {
    /// `plain` text has neither quotes nor a block indicator.
    pub fn resolve(text: String, tag: Option<&str>, plain: bool) -> Result<Scalar, String> {
        let Some(tag) = tag else {
            let typed = if plain { implied(&text) } else { None };
            return Ok(typed.unwrap_or(Scalar::String(text)));
        };
        let name = tag.strip_prefix(CORE_TAGS).unwrap_or_default();
        let scalar = match (name, implied(&text)) {
            ("null", Some(scalar @ Scalar::Null))
            | ("bool", Some(scalar @ Scalar::Bool(_)))
            | ("int", Some(scalar @ (Scalar::Int(_) | Scalar::Unsigned(_))))
            | ("float", Some(scalar @ Scalar::Float(_))) => Some(scalar),
            ("float", Some(Scalar::Int(int))) => Some(Scalar::Float(int as f64)),
            ("null" | "bool" | "int" | "float", _) => None,
            ("binary", _) => binary(&text).map(Scalar::String),
            ("timestamp", _) if !starts_with_date(&text) => None,
            _ => Some(Scalar::String(text)),
        };
        scalar.ok_or_else(|| format!("This value is not what its tag `!!{name}` says."))
    }

    pub fn is_merge_key(text: &str, tag: Option<&str>, plain: bool) -> bool {
        let merges = |tag: &str| tag == "!" || tag.strip_prefix(CORE_TAGS) == Some("merge");
        text == "<<" && tag.map_or(plain, merges)
    }

    /// JSON has only strings for keys, so `on` becomes `"true"` and `0x10` becomes `"16"`.
    pub fn to_key(&self) -> Result<String, &'static str> {
        match self {
            Scalar::Null => Err("A key cannot be empty or null. Put it in quotes."),
            Scalar::Unsigned(_) => Err("This number is too large for a key. Put it in quotes."),
            Scalar::Bool(bool) => Ok(bool.to_string()),
            Scalar::Int(int) => Ok(int.to_string()),
            Scalar::Float(float) => Ok(float_key(*float as f32)),
            Scalar::String(string) => Ok(string.clone()),
        }
    }

    /// On its way through JSON, a whole float becomes an integer and a huge integer a float.
    pub fn to_value(&self) -> Value {
        match self {
            Scalar::Null => Value::Null,
            Scalar::Bool(bool) => Value::from(*bool),
            Scalar::Int(int) => Value::from(*int),
            Scalar::Unsigned(unsigned) => Value::from(*unsigned as f64),
            Scalar::Float(float) => {
                let whole = float.to_string().parse::<i64>();
                whole.map_or(Value::from(*float), Value::from)
            }
            Scalar::String(string) => Value::from(string.as_str()),
        }
    }
}

/// Whether some reader of YAML 1.1 takes this text, unquoted, for anything but a string.
pub(crate) fn may_be_typed(text: &str) -> bool {
    let is_base_60 = text.contains(':') && text.chars().all(|c| "0123456789:._".contains(c));
    implied(text).is_some() || starts_with_date(text) || is_base_60
}

/// What unquoted text means, unless it is a string. Timestamps and `1:30` are strings.
fn implied(text: &str) -> Option<Scalar> {
    Some(match text {
        "" | "~" | "null" | "Null" | "NULL" => Scalar::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Scalar::Bool(true),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Scalar::Bool(false),
        "true" | "True" | "TRUE" => Scalar::Bool(true),
        "false" | "False" | "FALSE" => Scalar::Bool(false),
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Scalar::Float(f64::INFINITY),
        "-.inf" | "-.Inf" | "-.INF" => Scalar::Float(f64::NEG_INFINITY),
        ".nan" | ".NaN" | ".NAN" => Scalar::Float(f64::NAN),
        _ => return number(text),
    })
}

fn number(text: &str) -> Option<Scalar> {
    match text.as_bytes().first()? {
        b'0'..=b'9' | b'+' | b'-' => {}
        b'.' if underscores_join_digits(text) => {}
        _ => return None,
    }
    let text = text.replace('_', "");
    let float = || text.parse().ok().filter(|float: &f64| float.is_finite());
    integer(&text).or_else(|| float().map(Scalar::Float))
}

fn underscores_join_digits(text: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    text.match_indices('_')
        .all(|(at, _)| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit))
}

fn integer(text: &str) -> Option<Scalar> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (digits, radix) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&unsigned[2..], 16),
        [b'0', b'o' | b'O', ..] => (&unsigned[2..], 8),
        [b'0', b'b' | b'B', ..] => (&unsigned[2..], 2),
        [b'0', ..] => (unsigned, 8),
        _ => (unsigned, 10),
    };
    // Only here does go-yaml let a sign follow the prefix: `0b-1` is -1.
    if digits.starts_with(['+', '-']) && !text.starts_with("0b") {
        return None;
    }
    let magnitude = i128::from_str_radix(digits, radix).ok()?;
    let sign = if text.starts_with('-') { -1 } else { 1 };
    match i64::try_from(sign * magnitude) {
        Ok(int) => Some(Scalar::Int(int)),
        Err(_) if text.contains(['+', '-']) => None,
        Err(_) => u64::try_from(magnitude).ok().map(Scalar::Unsigned),
    }
}

fn float_key(float: f32) -> String {
    match float {
        f32::INFINITY => ".inf".into(),
        f32::NEG_INFINITY => "-.inf".into(),
        _ if float.is_nan() => ".nan".into(),
        _ => go::float(float, 6),
    }
}

fn binary(text: &str) -> Option<String> {
    let lenient = GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true);
    let engine = GeneralPurpose::new(&base64::alphabet::STANDARD, lenient);
    let bytes = engine.decode(text.replace(['\r', '\n'], "")).ok()?;
    Some(go::to_utf8(&bytes))
}

fn starts_with_date(text: &str) -> bool {
    let date = text.split(['T', 't', ' ']).next().unwrap_or_default();
    let parts: Vec<_> = date.split('-').map(str::parse::<u16>).collect();
    date.find('-') == Some(4) && matches!(parts[..], [Ok(_), Ok(1..=12), Ok(1..=31)])
}
