//! What can be known of a script without running it. Lint and writing help both read it.

pub mod expr;
pub mod flow;
pub mod literals;
pub mod names;
pub mod origins;
pub mod path;
pub mod sandbox;
