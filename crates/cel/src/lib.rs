//! CEL as cel-go runs it, in an [`Environment`] that the caller describes.
//!
//! An [`Expression`] goes through [`syntax`] and `typing` to the `machine`, which works on
//! [`value`]s and calls the `library`. A [`Session`] runs the expressions behind one verdict, and
//! keeps a [`Run`] for each.

mod completion;
mod digits;
mod environment;
mod expression;
mod goals;
pub mod hints;
mod library;
pub mod limits;
mod machine;
mod run;
mod scalar;
mod session;
pub mod syntax;
mod trace;
mod typing;
pub mod value;

pub use completion::{Name, NameKind, names};
pub use environment::{Environment, Release, Variable};
pub use expression::{Expression, Rejection};
pub use library::Library;
pub use machine::Context;
pub use run::{Observation, Read, Run, Trace, Turn};
pub use session::{Evaluated, Scope, Session};
pub use typing::Type;
