//! What the probes of a traced run write down.

use std::fmt;
use std::rc::Rc;

use healthpad_manifest::Span;
use healthpad_manifest::prose::shortened;

use crate::text::number;

/// Enough for the longest key of an annotation.
const KEPT_BYTES: usize = 320;

/// Longer strings are shortened when they are shown.
pub const SHOWN_CHARS: usize = 60;

#[derive(Default)]
pub struct Log {
    pub events: Vec<Event>,
    /// The value that the script returned.
    pub result: Seen,
    pub cut: bool,
}

pub struct Event {
    pub probe: Probe,
    /// Of the expression or statement that holds the probe.
    pub span: Span,
    pub values: Vec<Seen>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Probe {
    /// An expression has its value. Literals need no probe.
    Value,
    /// A statement starts.
    Statement,
    /// An assignment has ended.
    Assigned,
    /// A function starts, with these parameters.
    Enter,
    /// A turn of a `for … in` starts: the table that it walks, then its variables.
    Turn,
}

/// A value, as far as a trace keeps it.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Seen {
    #[default]
    Nil,
    Boolean(bool),
    Number(f64),
    /// Only the start of a very long one.
    String(Rc<str>),
    /// Tables are told apart by number.
    Table(u32),
    /// A function, a thread or userdata, by the name of its type.
    Other(&'static str),
}

impl Seen {
    pub(crate) fn string(bytes: &[u8]) -> Seen {
        Seen::String(String::from_utf8_lossy(&bytes[..bytes.len().min(KEPT_BYTES)]).into())
    }

    pub fn is_truthy(&self) -> bool {
        !matches!(self, Seen::Nil | Seen::Boolean(false))
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Seen::Nil => "nil",
            Seen::Boolean(_) => "boolean",
            Seen::Number(_) => "number",
            Seen::String(_) => "string",
            Seen::Table(_) => "table",
            Seen::Other(name) => name,
        }
    }
}

impl fmt::Display for Seen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Seen::Nil => f.write_str("nil"),
            Seen::Boolean(value) => value.fmt(f),
            Seen::Number(value) => f.write_str(&number::display(*value)),
            Seen::String(text) => serde_json::Value::from(shortened(text, SHOWN_CHARS)).fmt(f),
            Seen::Table(_) | Seen::Other(_) => write!(f, "a {}", self.type_name()),
        }
    }
}
