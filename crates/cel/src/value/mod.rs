//! The values that expressions work on.

mod collections;
mod compare;
mod display;
pub mod time;

use std::rc::Rc;

pub use collections::{Key, List, ListOrigin, Map, Place};
pub use display::{go_float, shorten};
pub use time::Time;

use crate::library::Opaque;
use crate::limits::BYTES_PER_STEP;

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    String(Rc<str>),
    Bytes(Rc<[u8]>),
    List(Rc<List>),
    Map(Rc<Map>),
    Timestamp(Time),
    /// In nanoseconds.
    Duration(i64),
    Type(&'static str),
    Optional(Option<Rc<Value>>),
    /// A value of one of Kubernetes' libraries.
    Opaque(Rc<Opaque>),
}

impl Value {
    pub const DURATION: &str = "google.protobuf.Duration";
    pub const TIMESTAMP: &str = "google.protobuf.Timestamp";
    pub const OPTIONAL: &str = "optional_type";
    /// The steps that it takes to hold one value in a list.
    pub const SLOT: u64 = 24 / BYTES_PER_STEP;

    pub fn list(items: Vec<Value>) -> Value {
        List::value(items, ListOrigin::Built)
    }

    pub fn strings<'a>(items: impl IntoIterator<Item = &'a str>) -> Value {
        List::value(
            items.into_iter().map(Value::from).collect(),
            ListOrigin::Strings,
        )
    }

    pub fn optional(value: Option<Value>) -> Value {
        Value::Optional(value.map(Rc::new))
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Value::Null => "null_type",
            Value::Bool(_) => "bool",
            Value::Int(_) => "int",
            Value::Uint(_) => "uint",
            Value::Double(_) => "double",
            Value::String(_) => "string",
            Value::Bytes(_) => "bytes",
            Value::List(_) => "list",
            Value::Map(_) => "map",
            Value::Timestamp(_) => Value::TIMESTAMP,
            Value::Duration(_) => Value::DURATION,
            Value::Type(_) => "type",
            Value::Optional(_) => Value::OPTIONAL,
            Value::Opaque(opaque) => opaque.type_name(),
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Value::Int(_) | Value::Uint(_) | Value::Double(_))
    }

    /// What CEL's `size` gives.
    pub fn size(&self) -> Option<usize> {
        match self {
            Value::String(text) => Some(text.chars().count()),
            Value::Bytes(bytes) => Some(bytes.len()),
            Value::List(list) => Some(list.items.len()),
            Value::Map(map) => Some(map.entries.len()),
            _ => None,
        }
    }

    /// The steps that it takes to walk all of it. A part that is held twice counts twice.
    pub fn weight(&self) -> u64 {
        match self {
            Value::String(text) => 1 + text.len() as u64 / BYTES_PER_STEP,
            Value::Bytes(bytes) => 1 + bytes.len() as u64 / BYTES_PER_STEP,
            Value::List(list) => list.extent.weight,
            Value::Map(map) => map.extent.weight,
            Value::Optional(Some(inner)) => inner.weight().saturating_add(1),
            Value::Opaque(opaque) => opaque.weight,
            _ => 1,
        }
    }

    pub fn depth(&self) -> u32 {
        match self {
            Value::List(list) => list.extent.depth,
            Value::Map(map) => map.extent.depth,
            Value::Optional(Some(inner)) => 1 + inner.depth(),
            _ => 0,
        }
    }

    /// The field of a map.
    pub fn field(&self, name: &str) -> Option<&Value> {
        match self {
            Value::Map(map) => map.entries.get(&Key::String(name.into())),
            _ => None,
        }
    }

    /// Where a list or a map stands in the live object, if it is from there.
    pub fn place(&self) -> Option<&Rc<Place>> {
        match self {
            Value::Map(map) => map.place.as_ref(),
            Value::List(list) => match &list.origin {
                ListOrigin::Object(place) => Some(place),
                _ => None,
            },
            _ => None,
        }
    }

    /// The text of a string, and nothing for any other value.
    pub fn text(&self) -> &str {
        match self {
            Value::String(text) => text,
            _ => "",
        }
    }

    /// The items of a list, and none for any other value.
    pub fn items(&self) -> &[Value] {
        match self {
            Value::List(list) => &list.items,
            _ => &[],
        }
    }

    pub fn int(&self) -> Option<i64> {
        match self {
            Value::Int(number) => Some(*number),
            _ => None,
        }
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Value {
        Value::Bool(truth)
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Value {
        Value::Int(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value::String(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Value {
        Value::String(text.into())
    }
}
