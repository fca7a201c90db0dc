//! Health as Argo CD assesses it.

pub mod action;
mod analysis;
mod builtin;
mod bundled;
pub mod config;
mod coverage;
mod cursor;
mod deletion;
pub mod draft;
mod explain;
pub mod formatting;
mod hook;
pub mod incident;
pub mod lint;
mod lookup;
pub mod releases;
mod result;
pub mod rewrite;
mod rollup;
mod script;
pub mod system;

pub use builtin::Reason;
pub use bundled::{SCRIPT_FILE, script_for};
pub use healthpad_lua::STACK_BYTES;
pub use lookup::{Assessed, Lookup};
pub use script::{Assessment, HealthScript, Settings, Traced};
