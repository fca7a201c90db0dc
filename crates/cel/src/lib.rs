//! The CEL health checks of Eno, Open Cluster Management and Flux, on one CEL environment.
//!
//! An `expression` goes through `syntax` and `typing` to the `machine`, which works on `value`s
//! and calls the `library`. `system` says which parts each system has. [`eno`], [`ocm`] and
//! [`flux`] read their checks and apply their rules, and a `judge` keeps the [`Report`].

mod check;
mod completion;
mod constants;
mod digits;
pub mod eno;
mod expression;
pub mod flux;
mod hints;
mod judge;
mod library;
mod limits;
mod machine;
pub mod ocm;
mod report;
mod scalar;
mod syntax;
mod system;
mod trace;
mod typing;
mod value;
mod yaml;

pub use check::{Check, Options, Resource, evaluate, recognise};
pub use completion::{Name, NameKind, names};
pub use limits::MAX_STEPS;
pub use report::{
    Detail, Health, Input, Note, Observation, Problem, Read, Report, Run, Trace, Turn,
};
pub use system::System;
