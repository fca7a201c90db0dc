//! What a run did, and why.
//!
//! A traced run is an ordinary one whose code also holds probes, which write a `log` of the values
//! that they see. `replay` reads that log beside the syntax tree and links each value to those it
//! came from. `followed`, `failure` and `summary` answer questions about those links.

mod failure;
mod followed;
mod log;
mod outline;
mod replay;
mod resource;
mod summary;

use healthpad_manifest::{Path, Span};

use crate::syntax::Tree;
pub use followed::Followed;
pub use log::Seen;
pub(crate) use log::{Event, Log, Probe};
pub use outline::loop_subject;
pub use replay::{Evaluation, Id, Replay};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    /// Every statement of the script, in source order.
    pub statements: Vec<Visited>,
    /// Every condition of an `if`, `elseif`, `while` or `until`, in source order.
    pub conditions: Vec<Condition>,
    /// The fields of `obj` that were asked for, in the order of their first use.
    pub reads: Vec<Read>,
    /// The operation that raised the error, if the run ended in one.
    pub failure: Option<Failure>,
    /// The two sides of each `==` or `~=` that met values of different types, neither of them nil.
    pub mismatches: Vec<[Fact; 2]>,
    /// The run was too long to follow to its end, so this covers its start only.
    pub cut: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Visited {
    pub span: Span,
    pub line: u32,
    pub runs: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub span: Span,
    pub line: u32,
    pub held: u32,
    pub failed: u32,
    /// The first times that it was tested, and the last.
    pub turns: Vec<Turn>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Turn {
    /// Counts from 1.
    pub number: u32,
    pub held: bool,
    pub values: Vec<Fact>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Read {
    pub path: Path,
    pub found: bool,
    /// A list or map that was looped over, measured or handed to the library.
    pub walked: bool,
    /// The expressions that read it.
    pub sites: Vec<Site>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    pub span: Span,
    pub line: u32,
}

/// The value that an expression had.
#[derive(Clone, Debug, PartialEq)]
pub struct Fact {
    /// The expression as written, on one line and shortened.
    pub text: String,
    pub span: Span,
    pub line: u32,
    pub value: Seen,
    /// The field of `obj` that this is the value of. It is absent if the value is nil.
    pub field: Option<Path>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub operation: Operation,
    /// In source order. A call's are its function or object, then its arguments.
    pub operands: Vec<Operand>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operation {
    Index,
    Call,
    Method(String),
    Arithmetic,
    Ordering,
    Concat,
    Length,
    /// The head of a `for`.
    Loop,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Operand {
    pub fact: Fact,
    pub origin: Origin,
}

/// Where a value that is not a field of `obj` first came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A global that the script never set.
    Global(String),
    /// A member of a global table that the script never set, or of what `require` gave.
    Member {
        library: String,
        name: String,
    },
    /// A key that the script's own table lacks, with the keys that it has.
    MissingKey(Vec<String>),
    /// One of the script's own tables, last stored into at this line.
    Table {
        filled_at: Option<u32>,
    },
    /// The result of this call.
    Result(String),
    Other,
}

impl Trace {
    pub(crate) fn blank(source: &str, tree: &Tree) -> Trace {
        let outline = outline::Outline::new(source, tree);
        summary::summarise(&replay::Replay::new(
            &outline,
            resource::Resource::default(),
        ))
    }
}
