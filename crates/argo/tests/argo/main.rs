#![allow(
    clippy::disallowed_methods,
    reason = "some tests read `examples/` and `docs/`"
)]

mod builtin;
mod config;
mod dead_settings;
mod export;
mod health;
mod lint;
mod releases;
mod sentences;
mod suites;
