//! A resource as a tree in which cuts can be made and taken back.

use std::cell::Cell;
use std::collections::BTreeSet;

use healthpad_document::REDACTED;
use healthpad_manifest::Step;
use serde_json::{Map, Value};

/// One word in such a field tells what state a resource is in, which is what a reader came for.
const STATES: [&str; 5] = ["type", "status", "reason", "phase", "state"];

#[derive(Clone, Copy, PartialEq)]
pub enum Cut {
    /// An item of a list stays as a blank, so that the others keep their places.
    Dropped,
    Emptied,
    Redacted,
}

pub struct Part<'a> {
    /// Empty for an item of a list.
    key: &'a str,
    value: &'a Value,
    below: Vec<Part<'a>>,
    /// Whether the check read it, or something below it.
    is_read: Cell<bool>,
    is_fixed: Cell<bool>,
    pub cut: Cell<Option<Cut>>,
}

impl<'a> Part<'a> {
    pub fn of(value: &'a Value) -> Part<'a> {
        let field = |(key, value): (&'a String, _)| Part {
            key,
            ..Part::of(value)
        };
        Part {
            key: "",
            value,
            below: match value {
                Value::Object(fields) => fields.iter().map(field).collect(),
                Value::Array(items) => items.iter().map(Part::of).collect(),
                _ => Vec::new(),
            },
            is_read: Cell::default(),
            is_fixed: Cell::default(),
            cut: Cell::default(),
        }
    }

    /// Keeps a field from being dropped and, if `is_fixed`, from any other cut.
    pub fn protect(&self, path: &[Step], is_fixed: bool) {
        self.is_read.set(true);
        let next = match path.first() {
            None => return self.is_fixed.update(|was| was || is_fixed),
            Some(Step::Key(key)) => self.below.iter().find(|part| part.key == key),
            Some(Step::Index(index)) => self.below.get(*index).filter(|_| self.value.is_array()),
        };
        next.inspect(|part| part.protect(&path[1..], is_fixed));
    }

    /// The largest parts below this one in which nothing was read.
    pub fn unread(&self) -> Vec<&Part<'a>> {
        let below = self.below.iter().filter(|part| !part.is_fixed.get());
        let unread = below.flat_map(|part| match part.is_read.get() {
            true => part.unread(),
            false => vec![part],
        });
        unread.collect()
    }

    /// The single values that are still there, and may be cut.
    pub fn values(&self) -> Vec<&Part<'a>> {
        match self.below[..] {
            _ if self.is_fixed.get() || self.cut.get().is_some() => Vec::new(),
            [] => vec![self],
            _ => self.below.iter().flat_map(Part::values).collect(),
        }
    }

    /// With `keeps_times`, the check read the clock, so a time may matter later even if it does not now.
    pub fn may_be_private(&self, secrets: &BTreeSet<String>, keeps_times: bool) -> bool {
        let is_state =
            |text: &str| STATES.contains(&self.key) && text.chars().all(char::is_alphabetic);
        let is_time = |text: &str| {
            let shape = text.replace(|c: char| c.is_ascii_digit(), "0");
            keeps_times && shape.starts_with("0000-00-00")
        };
        let text = self.value.as_str().filter(|text| !text.is_empty());
        self.is_secret(secrets) || text.is_some_and(|text| !is_state(text) && !is_time(text))
    }

    /// What is left after the cuts. A secret that is left keeps whatever gives it away.
    pub fn remains(&self, secrets: &BTreeSet<String>) -> Value {
        self.remains_with_secret(secrets).0
    }

    fn remains_with_secret(&self, secrets: &BTreeSet<String>) -> (Value, bool) {
        let blank = match self.cut.get() {
            None if self.below.is_empty() => return (self.value.clone(), self.is_secret(secrets)),
            None => None,
            Some(Cut::Dropped) if self.value.is_object() => Some(Map::new().into()),
            // Lua does not see a null in a list.
            Some(Cut::Dropped) if self.value.is_null() => Some(Value::Null),
            Some(Cut::Dropped | Cut::Emptied) => Some("".into()),
            Some(Cut::Redacted) => Some(REDACTED.into()),
        };
        if let Some(blank) = blank {
            return (blank, false);
        }
        let below = self.below.iter();
        let (values, are_secret): (Vec<_>, Vec<_>) =
            below.map(|part| part.remains_with_secret(secrets)).unzip();
        let has_secret = are_secret.contains(&true);
        let mut parts = self.below.iter().zip(&are_secret);
        let has_secret_value = parts.any(|(part, is_secret)| part.key == "value" && *is_secret);
        let is_label = |at: usize, part: &Part| match (part.key, part.value.as_str()) {
            ("kind", Some(_)) => has_secret,
            ("name" | "key", Some(_)) => has_secret_value,
            ("", Some(flag)) => flag.starts_with('-') && are_secret.get(at + 1) == Some(&true),
            _ => false,
        };
        let kept = self.below.iter().zip(values).enumerate();
        let kept = kept.filter_map(|(at, (part, value))| match part.cut.get() {
            _ if is_label(at, part) => Some((part.key, part.value.clone())),
            Some(Cut::Dropped) if self.value.is_object() => None,
            _ => Some((part.key, value)),
        });
        let value = match self.value.is_object() {
            true => kept.collect(),
            false => kept.map(|(_, item)| item).collect(),
        };
        (value, has_secret)
    }

    fn is_secret(&self, secrets: &BTreeSet<String>) -> bool {
        match self.value {
            Value::String(text) => secrets.contains(text),
            Value::Number(number) => secrets.contains(&number.to_string()),
            _ => false,
        }
    }
}
