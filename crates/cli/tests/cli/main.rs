//! The command, run as a user runs it.

#[cfg(unix)]
mod action;
mod actions;
mod catalog;
mod cel_suites;
mod changes;
mod deployed;
mod docs;
mod eval;
mod files;
mod fmt;
mod kstatus;
mod link;
mod lint;
mod lookup;
mod lsp;
mod manners;
mod older_lua;
mod once;
mod outcomes;
mod releases;
mod replay;
mod reports;
mod search;
mod secrets;
mod stuck;
mod support;
mod test;
mod what_if;
