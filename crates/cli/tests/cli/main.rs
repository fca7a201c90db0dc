//! The command, run as a user runs it.

mod actions;
mod catalog;
mod cel_suites;
mod deployed;
mod eval;
mod files;
mod kstatus;
mod link;
mod lint;
mod lookup;
mod older_lua;
mod once;
mod releases;
mod replay;
mod reports;
mod secrets;
mod stuck;
mod support;
mod test;
mod what_if;
