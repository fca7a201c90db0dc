//! The `os` library, and the smaller one of Argo CD's own that `require("os")` gives.

use super::unavailable::host_access;
use super::{Functions, module};
use crate::limits::FUEL;
use crate::machine::{Call, Outcome, Table, Value};
use crate::text::calendar::{self, Date};
use crate::text::number;

pub const FUNCTIONS: Functions = &[
    ("clock", clock),
    ("date", date),
    ("difftime", difftime),
    ("execute", host_access),
    ("exit", host_access),
    ("getenv", host_access),
    ("remove", host_access),
    ("rename", host_access),
    ("setenv", host_access),
    ("setlocale", |call| call.give(false)),
    ("time", time),
    ("tmpname", host_access),
];

const RESTRICTED: Functions = &[("date", date), ("time", restricted_time)];

/// Reading or filling a table of date fields.
const FUEL_PER_DATE: usize = 100;

pub fn load_restricted<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    call.give(module(call.vm, RESTRICTED))
}

fn time<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    if call.argument(1).is_nil() {
        return call.give(call.vm.read_clock() as f64);
    }
    time_of_fields(call, field_from_text)
}

/// Unlike the open one, it refuses nil and ignores fields that are strings.
fn restricted_time<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    if call.count() == 0 {
        return call.give(call.vm.read_clock() as f64);
    }
    time_of_fields(call, |_| None)
}

/// No field is required: a missing year, month or day counts as -1.
fn time_of_fields<'gc>(
    call: &mut Call<'gc, '_>,
    from_text: fn(&[u8]) -> Option<f64>,
) -> Outcome<'gc> {
    let (vm, fields) = (call.vm, call.table(1)?);
    vm.meter.charge(FUEL_PER_DATE);
    let field = |name, default| match fields.field(vm, name) {
        Value::Number(value) => number::to_int(value),
        Value::String(text) => {
            vm.meter.charge(text.as_bytes().len());
            from_text(text.as_bytes()).map_or(default, number::to_int)
        }
        _ => default,
    };
    let date = Date {
        year: field("year", -1),
        month: field("month", -1),
        day: field("day", -1),
        hour: field("hour", 12),
        minute: field("min", 0),
        second: field("sec", 0),
    };
    call.give(date.to_unix() as f64)
}

/// Leading zeros go first, so that `"010"` is not octal.
fn field_from_text(text: &[u8]) -> Option<f64> {
    match skip(b' ', text) {
        hexadecimal @ [b'0', b'x' | b'X', ..] => number::coerce(hexadecimal),
        [] => None,
        digits => match skip(b'0', digits) {
            [] => Some(0.0),
            digits => number::coerce(digits),
        },
    }
}

/// Local time is UTC, so a leading `!` changes nothing.
fn date<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let layout = match call.count() {
        0 => b"%c".into(),
        _ => call.text(1)?,
    };
    let time = match call.count() {
        0 | 1 => call.vm.read_clock(),
        _ => call.integer(2)?,
    };
    call.vm.burn(FUEL_PER_DATE + layout.len())?;
    let layout = skip(b'!', &layout);
    if layout.starts_with(b"*t") {
        return call.give(fields_of(call, &Date::from_unix(time)));
    }
    let text = call.budgeted(|budget| calendar::format(layout, time, budget))?;
    call.give(call.vm.owned_string(text))
}

fn fields_of<'gc>(call: &Call<'gc, '_>, date: &Date) -> Table<'gc> {
    let table = Table::new(call.vm.ctx);
    let fields = [
        ("year", date.year),
        ("month", date.month),
        ("day", date.day),
        ("hour", date.hour),
        ("min", date.minute),
        ("sec", date.second),
        ("wday", date.weekday() as i64 + 1),
        // gopher-lua never works it out.
        ("yday", 0),
    ];
    for (name, value) in fields {
        table.set_field(call.vm, name, value as f64);
    }
    table.set_field(call.vm, "isdst", false);
    table
}

fn difftime<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    call.give(call.integer(1)?.wrapping_sub(call.integer(2)?) as f64)
}

/// How much of its second the run has used, by the fuel that is gone.
fn clock<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    call.give(call.vm.meter.fuel_burnt() as f64 / FUEL as f64)
}

fn skip(byte: u8, text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|&&first| first == byte).count()..]
}
