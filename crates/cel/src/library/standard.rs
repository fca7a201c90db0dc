//! CEL's own functions and conversions.

use super::{Function, function};
use crate::digits::is_digits;
use crate::machine::operators::{OVERFLOW, TIME_OVERFLOW, UNSIGNED_OVERFLOW};
use crate::machine::{Context, Failure, Outcome, costed_size, traversal};
use crate::value::{Time, Value, go_float, shorten, time};

pub const FUNCTIONS: &[Function] = &[
    function(
        &[
            "size(string) -> int",
            "size(bytes) -> int",
            "size(list(T)) -> int",
            "size(map(T, V)) -> int",
            "string::size() -> int",
            "bytes::size() -> int",
            "list(T)::size() -> int",
            "map(T, V)::size() -> int",
        ],
        |_, args| {
            Ok(Value::Int(
                args[0]
                    .size()
                    .ok_or_else(|| Failure::unsupported("size", &[&args[0]]))?
                    as i64,
            ))
        },
    )
    .unguarded(),
    function(&["string::contains(string) -> bool"], |_, args| {
        test(args, |a, b| a.contains(b))
    })
    .costing(|args, _| traversal(costed_size(&args[0])) * traversal(costed_size(&args[1])))
    .unguarded(),
    function(&["string::startsWith(string) -> bool"], |_, args| {
        test(args, |a, b| a.starts_with(b))
    })
    .costing(scan)
    .unguarded(),
    function(&["string::endsWith(string) -> bool"], |_, args| {
        test(args, |a, b| a.ends_with(b))
    })
    .costing(scan)
    .unguarded(),
    function(
        &[
            "string::matches(string) -> bool",
            "matches(string, string) -> bool",
        ],
        super::patterns::matches,
    )
    .costing(|args, _| {
        traversal(1 + costed_size(&args[0])) * costed_size(&args[1]).div_ceil(4) as u64
    })
    .unguarded(),
    function(&["type(T) -> type(T)"], |_, args| {
        Ok(Value::Type(args[0].type_name()))
    }),
    function(
        &[
            "dyn(T) -> dyn",
            "bool(bool) -> bool",
            "bytes(bytes) -> bytes",
            "double(double) -> double",
            "duration(duration) -> duration",
            "int(int) -> int",
            "string(string) -> string",
            "timestamp(timestamp) -> timestamp",
            "uint(uint) -> uint",
        ],
        |_, args| Ok(args[0].clone()),
    ),
    function(&["bool(string) -> bool"], |_, args| {
        read(&args[0], "bool", |text| match text {
            "1" | "t" | "T" | "true" | "TRUE" | "True" => Some(true.into()),
            "0" | "f" | "F" | "false" | "FALSE" | "False" => Some(false.into()),
            _ => None,
        })
    }),
    function(&["bytes(string) -> bytes"], |_, args| {
        Ok(Value::Bytes(args[0].text().as_bytes().into()))
    })
    .costing(scan),
    function(
        &[
            "double(int) -> double",
            "double(uint) -> double",
            "double(string) -> double",
        ],
        to_double,
    ),
    function(&["duration(string) -> duration"], |_, args| {
        read(&args[0], Value::DURATION, |text| {
            time::parse_duration(text).map(Value::Duration)
        })
    }),
    function(
        &[
            "int(double) -> int",
            "int(uint) -> int",
            "int(string) -> int",
            "int(duration) -> int",
            "int(timestamp) -> int",
        ],
        to_int,
    ),
    function(
        &[
            "uint(double) -> uint",
            "uint(int) -> uint",
            "uint(string) -> uint",
        ],
        to_uint,
    ),
    function(&["string(bytes) -> string"], to_string).costing(scan),
    function(
        &[
            "string(bool) -> string",
            "string(double) -> string",
            "string(int) -> string",
            "string(uint) -> string",
            "string(duration) -> string",
            "string(timestamp) -> string",
        ],
        to_string,
    ),
    function(
        &[
            "timestamp(int) -> timestamp",
            "timestamp(string) -> timestamp",
        ],
        to_timestamp,
    ),
];

pub fn scan(args: &[Value], _: &Value) -> u64 {
    traversal(costed_size(&args[0]))
}

fn test(args: &[Value], passes: fn(&str, &str) -> bool) -> Outcome {
    match args {
        [Value::String(text), Value::String(part)] => Ok(passes(text, part).into()),
        _ => Err(Failure::no_overload(&Vec::from_iter(args))),
    }
}

fn read<T>(text: &Value, to: &str, parse: fn(&str) -> Option<T>) -> Outcome<T> {
    parse(text.text()).ok_or_else(|| {
        let wanted = match to {
            Value::DURATION => {
                "a duration such as `90s` or `1h30m`. There is no unit for days: write `24h`"
            }
            Value::TIMESTAMP => "a time such as `2026-01-15T12:00:00Z`",
            "bool" => "`true` or `false`",
            "double" => "a number",
            _ => "a whole number",
        };
        let hint = format!("`{}` is not {wanted}.", shorten(text));
        Failure::explained(
            format!("type conversion error from 'string' to '{to}'"),
            &hint,
        )
    })
}

fn to_double(_: &mut Context, args: &[Value]) -> Outcome {
    let parse = |text: &str| {
        let has_digits = text.contains(|c: char| c.is_ascii_digit());
        text.parse::<f64>()
            .ok()
            .filter(|number| number.is_finite() || !has_digits)
    };
    args[0]
        .double()
        .map_or_else(|| read(&args[0], "double", parse), Ok)
        .map(Value::Double)
}

fn to_int(_: &mut Context, args: &[Value]) -> Outcome {
    Ok(Value::Int(match args[0] {
        Value::Double(number) if number.abs() < i64::MAX as f64 => number as i64,
        Value::Double(_) => return Err(OVERFLOW.into()),
        Value::Uint(number) => number.try_into().or(Err(OVERFLOW))?,
        Value::Duration(nanoseconds) => nanoseconds,
        Value::Timestamp(time) => time.seconds,
        _ => read(&args[0], "int", |text| text.parse().ok())?,
    }))
}

fn to_uint(_: &mut Context, args: &[Value]) -> Outcome {
    Ok(Value::Uint(match args[0] {
        Value::Double(number) if (0.0..u64::MAX as f64).contains(&number) => number as u64,
        Value::Double(_) => return Err(UNSIGNED_OVERFLOW.into()),
        Value::Int(number) => number.try_into().or(Err(UNSIGNED_OVERFLOW))?,
        _ => read(&args[0], "uint", |text| {
            text.parse().ok().filter(|_| is_digits(text))
        })?,
    }))
}

fn to_string(_: &mut Context, args: &[Value]) -> Outcome {
    Ok(match &args[0] {
        Value::Bytes(bytes) => str::from_utf8(bytes)
            .or(Err("invalid UTF-8 in bytes, cannot convert to string"))?
            .into(),
        Value::Double(number) => go_float(*number, 6).into(),
        Value::Duration(length) => time::duration_text(*length).into(),
        Value::Timestamp(time) => time.to_string().into(),
        other => other.go_text().into(),
    })
}

fn to_timestamp(_: &mut Context, args: &[Value]) -> Outcome {
    let time = match args[0] {
        Value::Int(seconds) => Time::utc(seconds),
        _ => read(&args[0], Value::TIMESTAMP, Time::parse)?,
    };
    time::SECONDS
        .contains(&time.seconds)
        .then_some(Value::Timestamp(time))
        .ok_or(TIME_OVERFLOW.into())
}
