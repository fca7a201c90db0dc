//! Text as gopher-lua handles it. Nothing here knows of the machine.

mod budget;
pub mod calendar;
pub mod format;
pub mod number;
pub mod pattern;
pub mod template;
pub mod unicode;

pub use budget::{Budget, Failure};
