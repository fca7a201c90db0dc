//! Lua values as gopher-lua sees them.
//!
//! They are piccolo's, with two rules: a number is always a float, and a table is our own
//! [`Table`], which piccolo takes for userdata.

use std::borrow::Cow;

pub use piccolo::Value;

use super::{Table, Vm};
use crate::text::number;

pub fn type_name(value: Value) -> &'static str {
    match value {
        Value::Nil => "nil",
        Value::Boolean(_) => "boolean",
        Value::Number(_) | Value::Integer(_) => "number",
        Value::String(_) => "string",
        Value::Function(_) => "function",
        Value::Thread(_) => "thread",
        Value::Table(_) | Value::UserData(_) => match Table::of(value) {
            Some(_) => "table",
            None => "userdata",
        },
    }
}

/// Equality without metamethods.
pub fn raw_equal<'gc>(left: Value<'gc>, right: Value<'gc>) -> bool {
    match (left, right) {
        (Value::Nil, Value::Nil) => true,
        (Value::Boolean(a), Value::Boolean(b)) => a == b,
        (Value::Number(a), Value::Number(b)) => a == b,
        (Value::String(a), Value::String(b)) => a.stored_hash() == b.stored_hash() && a == b,
        (Value::Function(a), Value::Function(b)) => a == b,
        (Value::Thread(a), Value::Thread(b)) => a == b,
        (Value::UserData(a), Value::UserData(b)) => a == b,
        _ => false,
    }
}

pub fn is_text(value: Value) -> bool {
    matches!(value, Value::String(_) | Value::Number(_))
}

/// A string, or a number as one: what `..` and string arguments accept.
pub fn as_text(value: Value<'_>) -> Option<Cow<'_, [u8]>> {
    match value {
        Value::String(string) => Some(string.as_bytes().into()),
        Value::Number(value) => Some(number::display(value).into_bytes().into()),
        _ => None,
    }
}

impl<'gc> Vm<'gc> {
    /// `tostring` without metamethods.
    pub fn display(self, value: Value<'gc>) -> Cow<'gc, [u8]> {
        as_text(value).unwrap_or_else(|| {
            let text = match value {
                Value::Nil => "nil".to_owned(),
                Value::Boolean(value) => value.to_string(),
                _ => format!("{}: {:#x}", type_name(value), self.address(value)),
            };
            text.into_bytes().into()
        })
    }

    /// A number, or a string that reads as one.
    pub fn coerce(self, value: Value<'gc>) -> Option<f64> {
        match value {
            Value::Number(value) => Some(value),
            Value::String(string) => {
                self.meter.charge(string.as_bytes().len());
                number::coerce(string.as_bytes())
            }
            _ => None,
        }
    }

    /// Looks like an address on Go's heap, but is the same on every run.
    pub fn address(self, value: Value<'gc>) -> u64 {
        let addresses = self.roots.addresses;
        let order = match addresses.get(self, value) {
            Value::Number(order) => order as u64,
            _ => {
                let order = addresses.key_count();
                addresses.set_entry(self, value, Value::Number(order as f64));
                order as u64
            }
        };
        0xc0_0010_0000 + order * 0x60
    }
}
