//! Reading a library function's arguments, with gopher-lua's complaints. Positions count from 1.

use std::borrow::Cow;

use piccolo::{Function, Thread};

use super::value::{as_text, type_name};
use super::{Call, Outcome, Raised, Table, Value};
use crate::text::number;

impl<'gc> Call<'gc, '_> {
    pub fn count(&self) -> usize {
        self.stack.len()
    }

    /// Nil when it is missing.
    pub fn argument(&self, position: usize) -> Value<'gc> {
        self.stack.get(position - 1)
    }

    /// Anything, nil too, as long as it is given.
    pub fn any(&self, position: usize) -> Outcome<'gc, Value<'gc>> {
        match position <= self.count() {
            true => Ok(self.argument(position)),
            false => Err(self.bad_argument(position, "value expected")),
        }
    }

    /// A number cut to a whole one. A string will not do.
    pub fn integer(&self, position: usize) -> Outcome<'gc, i64> {
        self.typed(position, "number", |value| match value {
            Value::Number(value) => Some(number::to_int(value)),
            _ => None,
        })
    }

    pub fn optional_integer(&self, position: usize) -> Outcome<'gc, Option<i64>> {
        let given = !self.argument(position).is_nil();
        given.then(|| self.integer(position)).transpose()
    }

    /// A number, or in most dialects a string that reads as one.
    pub fn number(&self, position: usize) -> Outcome<'gc, f64> {
        self.typed(position, "number", |value| match value {
            Value::String(_) if self.vm.dialect.has_strict_math => None,
            _ => self.vm.coerce(value),
        })
    }

    /// A string, or a number as one.
    pub fn text(&self, position: usize) -> Outcome<'gc, Cow<'gc, [u8]>> {
        self.typed(position, "string", as_text)
    }

    /// A string or nil. A number will not do.
    pub fn optional_string(&self, position: usize) -> Outcome<'gc, Option<&'gc [u8]>> {
        self.typed(position, "string", |value| match value {
            Value::Nil => Some(None),
            Value::String(string) => Some(Some(string.as_bytes())),
            _ => None,
        })
    }

    pub fn table(&self, position: usize) -> Outcome<'gc, Table<'gc>> {
        self.typed(position, "table", Table::of)
    }

    pub fn function(&self, position: usize) -> Outcome<'gc, Function<'gc>> {
        self.typed(position, "function", |value| match value {
            Value::Function(function) => Some(function),
            _ => None,
        })
    }

    pub fn thread(&self, position: usize) -> Outcome<'gc, Thread<'gc>> {
        self.typed(position, "thread", |value| match value {
            Value::Thread(thread) => Some(thread),
            _ => None,
        })
    }

    /// `expected` reads like `string` or `nil or table`.
    pub fn wrong_type(&self, position: usize, expected: &str) -> Raised<'gc> {
        let got = type_name(self.argument(position));
        self.bad_argument(position, &format!("{expected} expected, got {got}"))
    }

    fn typed<T>(
        &self,
        position: usize,
        expected: &str,
        convert: impl FnOnce(Value<'gc>) -> Option<T>,
    ) -> Outcome<'gc, T> {
        convert(self.argument(position)).ok_or_else(|| self.wrong_type(position, expected))
    }
}
