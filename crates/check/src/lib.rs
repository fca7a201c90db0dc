//! What the checks of every system have in common.
//!
//! A [`System`] describes itself and loads a [`Check`], which makes a [`Report`] of resources.
//! Suites, what-if, compare and the timeline are written once, against those three.

pub mod assist;
mod breakdown;
mod budget;
pub mod compare;
mod coverage;
mod description;
pub mod diff;
pub mod explanation;
mod field_path;
mod files;
mod input;
pub mod notes;
pub mod once;
pub mod phrases;
pub mod probe;
mod provenance;
pub mod recording;
mod release;
mod report;
pub mod schema;
pub mod search;
pub mod senses;
mod status;
pub mod subjects;
pub mod suite;
mod system;
pub mod table;
pub mod timeline;
mod verdict;
pub mod vocabulary;
pub mod what_if;

pub use breakdown::{Breakdown, FilePlace, Form, Row, Section};
pub use budget::{FULL_RUN, Progress, weight};
pub use coverage::{Branch, Coverage};
pub use description::{CheckFile, Features, Language, Subcommand, SystemInfo};
pub use field_path::{FieldPath, Key};
pub use files::{Files, join};
pub use input::{Input, header};
pub use provenance::{Candidate, LeftOut, NearMiss, Origin, Provenance, Route};
pub use release::{Change, Release};
pub use report::{Outcome, Report};
pub use status::Status;
pub use system::{Check, Cluster, Options, Script, Sources, System};
pub use verdict::{ScriptError, Source, Verdict};
