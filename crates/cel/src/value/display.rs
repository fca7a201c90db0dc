//! Values as text: for people, and as Go prints them in messages.

use std::fmt::{self, Display, Write};

use healthpad_manifest::go;

use super::{ListOrigin, Value, time};

/// At most a line's worth of something, however large it is.
pub fn shorten(whole: impl Display) -> String {
    const LONGEST: usize = 200;
    struct Line(String);
    impl Write for Line {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            let fitting = text.floor_char_boundary(LONGEST - self.0.len());
            self.0 += &text[..fitting];
            if fitting < text.len() {
                Err(fmt::Error)
            } else {
                Ok(())
            }
        }
    }
    let mut line = Line(String::new());
    if write!(line, "{whole}").is_err() {
        line.0.push('…');
    }
    line.0
}

/// As one would write the value in CEL.
impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |position: usize| if position > 0 { ", " } else { "" };
        match self {
            Value::Null => f.write_str("null"),
            Value::Bool(truth) => write!(f, "{truth}"),
            Value::Int(number) => write!(f, "{number}"),
            Value::Uint(number) => write!(f, "{number}u"),
            Value::Double(number) => write!(f, "{number:?}"),
            Value::String(text) => write!(f, "{}", go::quoted(text)),
            Value::Bytes(bytes) => write!(f, "b\"{}\"", bytes.escape_ascii()),
            Value::List(list) => {
                f.write_str("[")?;
                for (position, item) in list.items.iter().enumerate() {
                    write!(f, "{}{item}", comma(position))?;
                }
                f.write_str("]")
            }
            Value::Map(map) => {
                f.write_str("{")?;
                for (position, (key, value)) in map.entries.iter().enumerate() {
                    write!(f, "{}{}: {value}", comma(position), key.value())?;
                }
                f.write_str("}")
            }
            Value::Timestamp(time) => write!(f, "timestamp(\"{time}\")"),
            Value::Duration(length) => write!(f, "duration(\"{}\")", time::duration_text(*length)),
            Value::Type(name) => f.write_str(name),
            Value::Optional(None) => f.write_str("optional.none()"),
            Value::Optional(Some(inner)) => write!(f, "optional.of({inner})"),
            Value::Opaque(opaque) => write!(f, "{opaque}"),
        }
    }
}

impl Value {
    /// Go's `%v`, exact for scalars.
    pub fn go_text(&self) -> String {
        match self {
            Value::String(text) => text.to_string(),
            Value::Uint(number) => number.to_string(),
            Value::Double(number) => go_float(*number, 21),
            Value::Null => "0".into(),
            Value::List(_) | Value::Map(_) => shorten(self).replace('"', ""),
            _ => shorten(self),
        }
    }

    /// The Go type that holds the value.
    pub fn go_type(&self) -> &'static str {
        match self {
            Value::Null => "structpb.NullValue",
            Value::Bool(_) => "bool",
            Value::Int(_) => "int64",
            Value::Uint(_) => "uint64",
            Value::Double(_) => "float64",
            Value::String(_) | Value::Type(_) => "string",
            Value::Bytes(_) => "[]uint8",
            Value::List(list) => match list.origin {
                ListOrigin::Object(_) | ListOrigin::Joined => "[]interface {}",
                ListOrigin::Built => "[]ref.Val",
                ListOrigin::Strings => "[]string",
            },
            Value::Map(map) if map.place.is_some() => "map[string]interface {}",
            Value::Map(_) => "map[ref.Val]ref.Val",
            Value::Timestamp(_) => "time.Time",
            Value::Duration(_) => "time.Duration",
            Value::Optional(None) => "<nil>",
            Value::Optional(Some(inner)) => inner.go_type(),
            Value::Opaque(opaque) => opaque.go_type(),
        }
    }
}

/// As [`go::float`], for any double.
pub fn go_float(number: f64, large: i32) -> String {
    match number {
        f64::INFINITY => "+Inf".into(),
        f64::NEG_INFINITY => "-Inf".into(),
        _ if number.is_nan() => "NaN".into(),
        _ => go::float(number, large),
    }
}
