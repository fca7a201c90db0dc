//! Argo CD's dialect of Lua, run on piccolo.
//!
//! Source text goes through [`syntax`] to a tree, through `lower` to piccolo's bytecode, and runs in
//! the `machine` with the `library`. Nothing here touches the host: the clock is an argument and
//! `print` is captured.

mod arithmetic;
mod error;
mod library;
mod limits;
mod lower;
mod machine;
pub mod nil_fault;
mod script;
pub mod syntax;
mod text;
pub mod trace;

pub use error::{Error, ErrorKind};
pub use limits::{FUEL, STACK_BYTES};
pub use script::{Dialect, Input, Libraries, Returned, Run, Script};
