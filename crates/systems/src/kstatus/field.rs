//! Reads an object as the lenient rules do, and notes each field whose value is used.

use std::cell::RefCell;

use healthpad_manifest::{Path, Step};
use serde_json::Value;

/// One pass of the rules over an object.
pub(super) struct Reading {
    now: i64,
    notes: RefCell<Notes>,
}

#[derive(Default)]
pub(super) struct Notes {
    pub paths: Vec<Path>,
    pub remarks: Vec<String>,
    pub read_clock: bool,
}

/// A place in the object, whether or not anything is there.
#[derive(Clone)]
pub(super) struct Field<'a> {
    pub path: Path,
    /// Taking it from here does not count as reading it.
    pub value: Option<&'a Value>,
    reading: &'a Reading,
}

/// A field's number, or the default that stands in for it.
pub(super) struct Count<'a> {
    pub number: i64,
    pub field: Field<'a>,
}

impl Reading {
    pub fn at(now: i64) -> Reading {
        Reading {
            now,
            notes: RefCell::default(),
        }
    }

    pub fn into_notes(self) -> Notes {
        self.notes.into_inner()
    }
}

impl<'a> Field<'a> {
    pub fn top(object: &'a Value, reading: &'a Reading) -> Self {
        Field {
            path: Path::default(),
            value: Some(object),
            reading,
        }
    }

    /// The field at keys joined by dots.
    pub fn at(&self, keys: &str) -> Field<'a> {
        let mut field = self.clone();
        for key in keys.split('.') {
            field.path.0.push(Step::Key(key.into()));
            field.value = field.value.and_then(|value| value.get(key));
        }
        field
    }

    pub fn read(&self) -> Option<&'a Value> {
        let mut notes = self.reading.notes.borrow_mut();
        notes.paths.push(self.path.clone());
        self.value
    }

    /// Empty for anything but a list.
    pub fn items(&self) -> Vec<Field<'a>> {
        let items = self.read().and_then(Value::as_array).into_iter().flatten();
        let item = |(index, value)| Field {
            path: self.path.join(Step::Index(index)),
            value: Some(value),
            reading: self.reading,
        };
        items.enumerate().map(item).collect()
    }

    pub fn text(&self) -> &'a str {
        self.text_or("")
    }

    pub fn text_or(&self, default: &'a str) -> &'a str {
        self.read().and_then(Value::as_str).unwrap_or_else(|| {
            self.pass_over("a string");
            default
        })
    }

    pub fn count(&self, keys: &str, default: i64) -> Count<'a> {
        let field = self.at(keys);
        let number = field.read().and_then(Value::as_i64).unwrap_or_else(|| {
            field.pass_over("a whole number");
            default
        });
        Count { number, field }
    }

    /// The clock, in Unix seconds.
    pub fn now(&self) -> i64 {
        self.reading.notes.borrow_mut().read_clock = true;
        self.reading.now
    }

    fn pass_over(&self, wanted: &str) {
        if self.value.is_some_and(|value| !value.is_null()) {
            let remark = format!("`{}` is not {wanted}, so it counts as absent.", self.path);
            self.reading.notes.borrow_mut().remarks.push(remark);
        }
    }
}
