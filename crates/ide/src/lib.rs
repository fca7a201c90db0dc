//! The one way into healthpad's core, for the page and the command.
//!
//! Three questions have their one answer here: which check and under which settings (`setup`), and
//! which resources (`resources`). Each feature works on named files. Its twin for the page takes a
//! [`Question`], and only picks those files from the workspace.

pub mod actions;
mod assist;
mod cases;
pub mod changes;
mod comparing;
pub mod config;
mod contents;
mod cover;
mod draft;
pub mod editor;
pub mod format;
pub mod incident;
pub mod lint;
mod once;
pub mod outcomes;
pub mod quick;
pub mod releases;
pub mod replay;
mod resources;
mod schemas;
mod search;
mod setup;
mod share;
pub mod side_by_side;
pub mod suites;
mod trim;
mod verdict;

pub use cases::{Actual, Cases, TestCase};
pub use comparing::Compared;
pub use contents::CrdInUse;
pub use cover::Covered;
pub use draft::Drafted;
pub use healthpad_argo::{STACK_BYTES, formatting};
pub use healthpad_catalog as catalog;
pub use healthpad_check::assist::{Choice, Completion, Hover};
pub use healthpad_check::once::Once;
pub use healthpad_check::probe::{Conclusion, Stance};
pub use healthpad_check::suite::{Caveat, Expected, Plan, Tested};
pub use healthpad_check::timeline::{self, Timeline};
pub use healthpad_check::{
    Branch, Breakdown, Candidate, Coverage, FilePlace, Files, Form, Language, NearMiss, Origin,
    Outcome, Provenance, Release, Report, Route, Row, ScriptError, Section, Source, Status,
    SystemInfo, Verdict, compare, diff, explanation, table, what_if,
};
pub use healthpad_document::*;
pub use healthpad_manifest::{
    Diagnostic, Edit, Fix, Identity, Location, MAX_TEXT_BYTES, Severity, Span, TextFile, line_span,
    line_spans, prose,
};
pub use schemas::Schemas;
pub use search::{Searched, kind_in};
pub use setup::{Given, Question, Scope, Setup};
pub use share::Shared;
pub use trim::TrimError;
pub use verdict::{Judged, Shown, Survey};

/// The registry, as far as descriptions go.
pub mod systems {
    pub use healthpad_systems::{ALL, default, find};
}

use healthpad_check::System;

/// A program links only the systems of the one that it uses, which keeps the page's download split.
///
/// Whatever runs Lua needs a stack of [`STACK_BYTES`].
#[derive(Clone, Copy)]
pub struct Ide {
    systems: &'static [&'static dyn System],
}

impl Ide {
    pub fn whole() -> Ide {
        let systems = healthpad_systems::EVERY;
        Ide { systems }
    }

    pub fn with_lua() -> Ide {
        let systems = healthpad_systems::WITH_LUA;
        Ide { systems }
    }

    pub fn without_lua() -> Ide {
        let systems = healthpad_systems::WITHOUT_LUA;
        Ide { systems }
    }

    fn system(self, info: &SystemInfo) -> &'static dyn System {
        let system = self.systems.iter().find(|system| system.info() == info);
        *system.expect("a question goes to the program that has its system")
    }
}
