//! The user's document, its link format, and the reports made from it.

pub mod actions;
mod archive;
pub mod assist;
mod bug_report;
mod cases;
pub mod catalog;
pub mod cel;
pub mod compare;
pub mod config;
mod evaluate;
pub mod explanation;
mod folder;
pub mod formatting;
pub mod judge;
mod link;
pub mod lint;
pub mod lookup;
mod reading;
mod report;
mod rewrite;
pub mod schema;
mod secrets;
pub mod starter;
pub mod study;
mod system;
pub mod table;
pub mod timeline;
mod trim;
mod vocabulary;
pub mod what_if;
mod wire;
mod workspace;

pub use cases::{CaseEdit, CaseId, Cases, Judgement, TestCase};
pub use evaluate::{Evaluator, evaluate, evaluate_each};
pub use folder::{Folder, FolderError};
pub use healthpad_argo::{
    ARGO_CD_VERSION, Branch, Coverage, Expected, ScriptError, Source, Status, Verdict,
};
pub use healthpad_cel::System;
pub use healthpad_lua::STACK_BYTES;
pub use healthpad_manifest::{
    Identity, Location, MAX_TEXT_BYTES, Span, line_span, line_spans, prose,
};
pub use link::{LinkError, MAX_FILES, MAX_UNPACKED_BYTES};
pub use report::{Input, Outcome, Problem, Report, Request};
pub use secrets::Secret;
pub use system::Stray;
pub use trim::TrimError;
pub use workspace::{Settings, Workspace};
