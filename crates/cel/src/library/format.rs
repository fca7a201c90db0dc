//! `'…'.format([…])`, and the check that a constant template gets when it is compiled.

use std::fmt::Write;

use healthpad_manifest::go;

use crate::Release;
use crate::digits::split_digits;
use crate::machine::{Context, Outcome};
use crate::typing::Type;
use crate::value::{Time, Value, time};

const MOST_PRECISION: usize = 100;
/// The steps for each part of a value that is written. A double alone can take 300 digits.
const WRITING: u64 = 8;
const NUMBERS: &[&str] = &["int", "uint", "double"];

enum Piece<'a> {
    Text(&'a str),
    Clause {
        argument: usize,
        verb: char,
        precision: usize,
    },
}

pub fn run(context: &mut Context, args: &[Value]) -> Outcome {
    let is_older = context.environment.cel_go < Release::V0_29;
    let values = args[1].items();
    let mut text = String::new();
    for piece in pieces(args[0].text(), values.len(), is_older) {
        match piece? {
            Piece::Text(plain) => text += plain,
            Piece::Clause {
                argument,
                verb,
                precision,
            } => {
                let value = &values[argument];
                context.work(
                    value
                        .weight()
                        .saturating_mul(WRITING)
                        .saturating_add(precision as u64),
                )?;
                text += &clause(verb, precision, value, is_older)?;
            }
        }
    }
    Ok(text.into())
}

/// A mistake comes with the argument that it is about, if any.
pub fn check(template: &str, types: &[Type]) -> Result<(), (Option<usize>, String)> {
    let mut used = 0;
    for piece in pieces(template, types.len(), false) {
        if let Piece::Clause { argument, verb, .. } = piece.map_err(|message| (None, message))? {
            used += 1;
            if let Type::Named(name, _) = types[argument] {
                admit(verb, name).map_err(|message| (Some(argument), message))?;
            }
        }
    }
    if used < types.len() {
        let message = format!(
            "too many arguments supplied to string.format (expected {used}, got {})",
            types.len()
        );
        return Err((None, message));
    }
    Ok(())
}

fn pieces(
    mut rest: &str,
    arguments: usize,
    is_older: bool,
) -> impl Iterator<Item = Result<Piece<'_>, String>> {
    let mut next_argument = 0..;
    std::iter::from_fn(move || {
        let plain = match rest.find('%') {
            _ if rest.is_empty() => return None,
            Some(0) if rest.starts_with("%%") => {
                rest = &rest[1..];
                1
            }
            Some(0) => {
                let argument = next_argument.next()?;
                rest = &rest[1..];
                return Some(match () {
                    () if argument >= arguments => Err(format!("index {argument} out of range")),
                    () if rest.is_empty() => Err("unexpected end of string".into()),
                    () => read_clause(&mut rest, argument, is_older)
                        .map_err(|cause| format!("could not parse formatting clause: {cause}")),
                });
            }
            found => found.unwrap_or(rest.len()),
        };
        let text;
        (text, rest) = rest.split_at(plain);
        Some(Ok(Piece::Text(text)))
    })
}

fn read_clause<'a>(
    rest: &mut &'a str,
    argument: usize,
    is_older: bool,
) -> Result<Piece<'a>, String> {
    let mut precision = 6;
    if let Some(after_dot) = rest.strip_prefix('.') {
        let (digits, after) = split_digits(after_dot);
        *rest = after;
        let unreadable = |why| {
            format!(
                "error while converting precision to integer: strconv.Atoi: parsing \"{digits}\": {why}"
            )
        };
        precision = match digits.parse() {
            _ if rest.is_empty() => Err("could not find end of precision specifier".into()),
            Ok(wanted) if wanted <= MOST_PRECISION || (is_older && wanted < u16::MAX.into()) => {
                Ok(wanted)
            }
            Ok(wanted) => Err(format!(
                "precision {wanted} exceeds maximum allowed precision {MOST_PRECISION}"
            )),
            Err(_) if digits.is_empty() => Err(unreadable("invalid syntax")),
            Err(_) => Err(unreadable("value out of range")),
        }
        .map_err(|cause| format!("error while parsing precision: {cause}"))?;
    }
    let verb = rest.chars().next().unwrap_or_default();
    if !"sdfebxXo".contains(verb) {
        return Err(format!("unrecognized formatting clause \"{verb}\""));
    }
    *rest = &rest[1..];
    Ok(Piece::Clause {
        argument,
        verb,
        precision,
    })
}

fn admit(verb: char, type_name: &str) -> Result<(), String> {
    let (allowed, rule): (&[&str], _) = match verb {
        'd' => (
            NUMBERS,
            "decimal clause can only be used on ints, uints, and doubles",
        ),
        'f' => (
            NUMBERS,
            "fixed-point clause can only be used on ints, uints, and doubles",
        ),
        'e' => (
            NUMBERS,
            "scientific clause can only be used on ints, uints, and doubles",
        ),
        'b' => (
            &["int", "uint", "bool"],
            "only ints, uints, and bools can be formatted as binary",
        ),
        'o' => (
            &["int", "uint"],
            "octal clause can only be used on ints and uints",
        ),
        'x' | 'X' => (
            &["int", "uint", "bytes", "string"],
            "only ints, uints, bytes, and strings can be formatted as hex",
        ),
        _ => (
            &[
                "string",
                "bool",
                "bytes",
                "int",
                "uint",
                "double",
                "map",
                "list",
                "type",
                "null_type",
                Value::DURATION,
                Value::TIMESTAMP,
            ],
            "string clause can only be used on strings, bools, bytes, ints, doubles, maps, lists, types, durations, and timestamps",
        ),
    };
    match allowed.contains(&type_name) {
        true => Ok(()),
        false => Err(format!(
            "error during formatting: {rule}, was given {type_name}"
        )),
    }
}

fn clause(verb: char, precision: usize, value: &Value, is_older: bool) -> Result<String, String> {
    admit(verb, value.type_name())?;
    let whole = value.whole_number().unwrap_or_default();
    let (sign, magnitude) = (if whole < 0 { "-" } else { "" }, whole.unsigned_abs());
    let number = value.double().unwrap_or_default();
    Ok(match (verb, value) {
        ('f' | 'e', Value::Int(_) | Value::Uint(_)) if is_older => {
            format!(
                "%!{verb}({}={sign}{magnitude:0precision$})",
                value.go_type()
            )
        }
        ('f', _) if number.is_finite() => format!("{number:.precision$}"),
        ('e', _) if number.is_finite() => {
            let text = format!("{number:.precision$e}");
            let (digits, exponent) = go::split_exponent(&text);
            format!("{digits}e{exponent:+03}")
        }
        ('b', Value::Bool(truth)) => u8::from(*truth).to_string(),
        ('b', _) => format!("{sign}{magnitude:b}"),
        ('o', _) => format!("{sign}{magnitude:o}"),
        ('X', _) => clause('x', precision, value, is_older)?.to_ascii_uppercase(),
        ('x', Value::String(text)) => hex(text.as_bytes()),
        ('x', Value::Bytes(bytes)) => hex(bytes),
        ('x', _) => format!("{sign}{magnitude:x}"),
        _ => plain(value)?,
    })
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut text, byte| {
        let _ = write!(text, "{byte:02x}");
        text
    })
}

fn plain(value: &Value) -> Result<String, String> {
    admit('s', value.type_name())?;
    Ok(match value {
        Value::Null => "null".into(),
        Value::Double(number) => number.to_string().replace("inf", "Infinity"),
        Value::Bytes(bytes) => String::from_utf8_lossy(bytes).into(),
        Value::Duration(length) => time::duration_text(*length),
        Value::Timestamp(time) => Time { offset: 0, ..*time }.to_string(),
        Value::List(list) => format!(
            "[{}]",
            list.items
                .iter()
                .map(plain)
                .collect::<Result<Vec<_>, _>>()?
                .join(", ")
        ),
        Value::Map(map) => {
            let entries = map
                .entries
                .iter()
                .map(|(key, value)| Ok((plain(&key.value())?, plain(value)?)));
            let mut entries = entries.collect::<Result<Vec<_>, String>>()?;
            entries.sort();
            let entries: Vec<_> = entries
                .iter()
                .map(|(key, value)| format!("{key}: {value}"))
                .collect();
            format!("{{{}}}", entries.join(", "))
        }
        other => other.go_text(),
    })
}
