#![allow(
    clippy::disallowed_methods,
    reason = "some tests read `examples/` and `docs/`"
)]

mod builtin;
mod config;
mod export;
mod health;
mod lint;
mod releases;

mod dead_settings;
mod suites;
