//! The resource on its way in and the result on its way out, as Argo CD converts them.

use std::collections::HashSet;
use std::iter;

use healthpad_manifest::go::to_utf8;
use serde_json::Value as Json;

use super::value::type_name;
use super::{Table, Value, Vm};
use crate::error::{Error, ErrorKind};
use crate::limits::{RESULT_BYTES, RESULT_DEPTH};
use crate::text::number;

/// A null is nil, so it drops out of a list and the later items move up.
pub(super) fn decode<'gc>(vm: Vm<'gc>, json: &Json) -> Value<'gc> {
    match json {
        Json::Null => Value::Nil,
        Json::Bool(value) => Value::Boolean(*value),
        Json::Number(value) => value.as_f64().map_or(Value::Nil, Value::Number),
        Json::String(value) => vm.string(value),
        Json::Array(items) => {
            let table = numbered_table(vm);
            let items = items.iter().map(|item| decode(vm, item));
            table.array_mut(vm).extend(items.filter(|v| !v.is_nil()));
            table.into()
        }
        Json::Object(entries) => {
            let table = numbered_table(vm);
            for (key, value) in entries {
                table.set_entry(vm, vm.string(key), decode(vm, value));
            }
            table.into()
        }
    }
}

/// A trace finds a table's place in the resource by its number.
fn numbered_table(vm: Vm<'_>) -> Table<'_> {
    let table = Table::new(vm.ctx);
    table.number(vm);
    table
}

pub(super) fn encode<'gc>(vm: Vm<'gc>, table: Table<'gc>) -> Result<Json, Error> {
    let mut encoder = Encoder {
        vm,
        seen: HashSet::new(),
        bytes: 0,
    };
    encoder.value(table.into(), 1)
}

struct Encoder<'gc> {
    vm: Vm<'gc>,
    /// Argo CD refuses a table that appears twice, even without a cycle.
    seen: HashSet<Table<'gc>>,
    bytes: usize,
}

impl<'gc> Encoder<'gc> {
    fn value(&mut self, value: Value<'gc>, depth: usize) -> Result<Json, Error> {
        if let Some(table) = Table::of(value) {
            return self.table(table, depth);
        }
        match value {
            Value::Boolean(value) => Ok(value.into()),
            Value::Number(value) if !value.is_finite() => {
                let value = number::display(value);
                Err(refusal(depth, &format!("json: unsupported value: {value}")))
            }
            Value::Number(value) if value as i64 as f64 == value => Ok((value as i64).into()),
            Value::Number(value) => Ok(value.into()),
            Value::String(string) => Ok(self.text(string.as_bytes())?.into()),
            _ => {
                let kind = type_name(value);
                Err(refusal(depth, &format!("cannot encode {kind} to JSON")))
            }
        }
    }

    /// The first key decides between a list and a map.
    fn table(&mut self, table: Table<'gc>, depth: usize) -> Result<Json, Error> {
        if !self.seen.insert(table) {
            return Err(refusal(
                depth,
                "cannot encode recursively nested tables to JSON",
            ));
        }
        if depth > RESULT_DEPTH {
            return Err(too_large(&format!(
                "nested more than {RESULT_DEPTH} levels deep"
            )));
        }
        let vm = self.vm;
        let pairs = iter::successors(table.next(vm, Value::Nil), |(key, _)| table.next(vm, *key));
        let (mut items, mut entries) = (Vec::new(), Vec::new());
        for (key, value) in pairs {
            self.count(size_of::<Json>())?;
            match key {
                Value::String(key) if items.is_empty() => entries.push((key.as_bytes(), value)),
                Value::Number(key) if entries.is_empty() => match key == (items.len() + 1) as f64 {
                    true => items.push(value),
                    false => return Err(refusal(depth, "cannot encode sparse array")),
                },
                _ => return Err(refusal(depth, "cannot encode mixed or invalid key types")),
            }
        }
        if entries.is_empty() {
            return items
                .into_iter()
                .map(|item| self.value(item, depth + 1))
                .collect();
        }
        entries.sort_by_key(|(key, _)| *key);
        entries
            .into_iter()
            .map(|(key, value)| Ok((self.text(key)?, self.value(value, depth + 1)?)))
            .collect()
    }

    fn text(&mut self, bytes: &[u8]) -> Result<String, Error> {
        self.count(bytes.len())?;
        Ok(to_utf8(bytes))
    }

    fn count(&mut self, bytes: usize) -> Result<(), Error> {
        self.bytes += bytes;
        match self.bytes > RESULT_BYTES {
            true => Err(too_large(&format!(
                "larger than {} MiB",
                RESULT_BYTES >> 20
            ))),
            false => Ok(()),
        }
    }
}

/// Go's encoder adds its prefix once for each level.
fn refusal(depth: usize, cause: &str) -> Error {
    let prefix = "json: error calling MarshalJSON for type json.jsonValue: ".repeat(depth);
    Error::without_place(ErrorKind::Encoding, prefix + cause)
}

fn too_large(problem: &str) -> Error {
    let text = format!("the returned table is {problem}, healthpad's limit");
    Error::without_place(ErrorKind::Limit, text)
}
