//! The `table` library. It sees only a table's array part, trailing nils included.

use super::{Functions, sort};
use crate::machine::value::{is_text, type_name};
use crate::machine::{Call, Outcome, Value};

pub const FUNCTIONS: Functions = &[
    ("concat", concat),
    ("getn", length),
    ("insert", insert),
    ("maxn", length),
    ("remove", remove),
    ("sort", sort::sort),
];

/// Shifting is a plain copy, which is faster than making a string of the same size.
const SHIFTS_PER_FUEL: usize = 8;

fn length<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    call.give(call.table(1)?.len(call.vm) as f64)
}

/// Bounds outside the list are clamped rather than refused.
fn concat<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let table = call.table(1)?;
    let length = table.len(call.vm) as i64;
    let separator = call.optional_string(2)?.unwrap_or_default();
    let first = call.optional_integer(3)?.unwrap_or(1);
    let last = call.optional_integer(4)?.unwrap_or(length).min(length);
    if call.count() == 3 && !(1..=length).contains(&first) {
        return call.give(call.vm.name(""));
    }
    let mut parts = Vec::new();
    for number in first.min(length).max(1)..=last {
        let item = table.item(number);
        if !is_text(item) {
            let kind = type_name(item);
            return Err(call.raise(format!(
                "invalid value ({kind}) at index {number} in table for concat"
            )));
        }
        parts.push(item);
        // gopher-lua puts every item and separator on its stack.
        call.check_slots(parts.len() * 2)?;
        call.vm.meter.charge(2);
    }
    match parts[..] {
        // With nothing to join, gopher-lua leaves a number a number.
        [item] => call.give(item),
        _ => call.give(call.join(&parts, separator)?),
    }
}

fn insert<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let (vm, table) = (call.vm, call.table(1)?);
    match (call.count(), call.argument(2)) {
        (1, _) => return Err(call.raise("wrong number of arguments")),
        (2, Value::Nil) => {}
        (2, value) => table.set(vm, Value::Number(table.len(vm) as f64 + 1.0), value)?,
        _ => {
            let (number, value) = (call.integer(2)?, call.argument(3));
            let size = table.array_mut(vm).len();
            if (1..=size as i64).contains(&number) {
                vm.meter.charge((size - number as usize) / SHIFTS_PER_FUEL);
                table.array_mut(vm).insert(number as usize - 1, value);
            } else {
                table.set(vm, Value::Number(number as f64), value)?;
            }
        }
    }
    call.give_all([])
}

/// A position below 1 means the last item.
fn remove<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let table = call.table(1)?;
    let number = if call.count() == 1 {
        0
    } else {
        call.integer(2)?
    };
    let mut array = table.array_mut(call.vm);
    let removed = match number {
        ..1 => array.pop().unwrap_or_default(),
        _ if number > array.len() as i64 => Value::Nil,
        _ => {
            let shifted = array.len() - number as usize;
            call.vm.meter.charge(shifted / SHIFTS_PER_FUEL);
            array.remove(number as usize - 1)
        }
    };
    call.give(removed)
}
