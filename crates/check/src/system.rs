//! What a system has to provide.

use std::path::Path;
use std::sync::Arc;

use healthpad_manifest::{self as manifest, Diagnostic, Identity, Resource, TextFile, Tree};
use serde_json::Value;

use crate::assist::{Completion, Hover, Samples};
use crate::notes::Goal;
use crate::probe::Probe;
use crate::suite::{PlainTester, Plan, Tester};
use crate::{Change, Files, Form, Release, Report, Route, SystemInfo};

pub trait System: Sync {
    fn info(&self) -> &'static SystemInfo;

    /// Fails if the check cannot be read. One that the system would reject loads, and its reports say so.
    fn load<'a>(&self, sources: Sources<'a>) -> Result<Box<dyn Check + 'a>, Diagnostic>;

    /// Whether a pasted YAML document is its check.
    fn recognises(&self, _document: &Tree) -> bool {
        false
    }

    /// What runs the cases of the suite in a folder.
    fn tester<'a>(
        &self,
        files: &'a dyn Files,
        folder: &'a Path,
        _plan: Plan,
    ) -> Result<Box<dyn Tester + 'a>, Diagnostic> {
        let check = PlainTester::check_file(self.info(), files, folder)?;
        let check = self.load(Sources::bare(check))?;
        Ok(Box::new(PlainTester::new(self.info(), check.into())))
    }

    /// What can be written at a byte offset of the check.
    fn complete(&self, _check: &str, _offset: usize, _samples: &Samples) -> Option<Completion> {
        None
    }

    /// What the word at a byte offset of the check stands for.
    fn hover(&self, _check: &str, _offset: usize, _samples: &Samples) -> Option<Hover> {
        None
    }
}

/// All that a check is made from.
#[derive(Clone, Default)]
pub struct Sources<'a> {
    /// The user's own.
    pub check: Option<TextFile>,
    /// Lua's `useOpenLibs`. None leaves it as the configuration has it.
    pub open_libs: Option<bool>,
    /// Whose rules apply. None for the one that the system mirrors.
    pub release: Option<Release>,
    /// With this, a system that has a lookup picks each resource's check. Without, `check` judges all.
    pub cluster: Option<Cluster<'a>>,
}

/// What a lookup goes through.
#[derive(Clone)]
pub struct Cluster<'a> {
    pub configuration: &'a [TextFile],
    pub bundled: Option<&'a dyn Files>,
    /// The entry that the user's own check stands for or, without one, that judges every resource.
    pub key: Option<String>,
}

impl Sources<'_> {
    pub fn bare(check: Option<TextFile>) -> Self {
        Sources {
            check,
            ..Sources::default()
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The clock, in Unix seconds.
    pub now: i64,
    /// Whether to trace the run. Fixed rules always explain themselves.
    pub explain: bool,
    pub form: Option<Form>,
}

impl Options {
    /// For the verdict alone.
    pub fn at(now: i64) -> Options {
        Options {
            now,
            ..Options::default()
        }
    }

    pub fn explained(self) -> Options {
        Options {
            explain: true,
            ..self
        }
    }
}

/// The Lua that judges a resource.
pub struct Script {
    pub text: String,
    /// From one of its lines to that of the user's file which holds it.
    pub line_in_file: Box<dyn Fn(u32) -> u32>,
}

/// A check that is read once, for any number of resources.
pub trait Check {
    /// `subjects` is one resource, or all of a file if the system judges them together. It is empty
    /// for a blank file.
    fn run(&self, subjects: &[Resource], options: Options) -> Report;

    /// A run for a search, which varies the first subject.
    fn probe(&self, subjects: &[Resource], now: i64) -> Probe {
        Probe::of(
            &self.run(subjects, Options::at(now).explained()),
            subjects[0].value,
            &[],
        )
    }

    /// The statements and branches of the check that judges this resource, in the order of its text.
    fn goals(&self, _subject: &Value) -> Vec<Goal> {
        Vec::new()
    }

    /// Where its expressions are written: those that may judge a resource or, without one, all.
    fn expressions(&self, _subject: Option<&Value>) -> Vec<manifest::Span> {
        Vec::new()
    }

    /// A resource with nothing in it for each entry, or for each that it judges together. None if
    /// the check does not say what it is for.
    fn subjects(&self) -> Vec<Value> {
        Vec::new()
    }

    /// None if no script judges this resource.
    fn script(&self, _subject: &Value) -> Option<Script> {
        None
    }

    /// Of subjects that are judged together, the positions of those whose fields matter.
    fn looks_at(&self, subjects: &[Resource]) -> Vec<usize> {
        (0..subjects.len()).collect()
    }

    /// The fields that the system itself reads, which no trace shows.
    fn own_fields(&self, _subject: &Value) -> Vec<manifest::Path> {
        Vec::new()
    }

    /// Whether the system stops at the check, before it looks at any resource.
    fn stalls(&self) -> bool {
        false
    }

    /// What is wrong with the check or its configuration, as far as is known without a resource.
    fn diagnostics(&self) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// If it is made of entries: each one's name, and a text that changes when the entry does.
    fn entries(&self) -> Vec<(String, String)> {
        Vec::new()
    }

    /// The name of the entry that judges a resource, if it is made of entries. Fails with the reason
    /// if nothing of the user's would run.
    fn entry_for(&self, _subject: &Value) -> Result<Option<String>, Diagnostic> {
        Ok(None)
    }

    /// What runs a suite's cases against it, if they are not run as any other resource is.
    fn tester(&self, _plan: Plan) -> Option<Box<dyn Tester + '_>> {
        None
    }

    /// The rules that differ between releases and may bear on this resource's verdict.
    fn changes(&self, _subject: &Value) -> Vec<&'static Change> {
        Vec::new()
    }

    /// The way to a kind's check, if there is a lookup.
    fn route(&self, _subject: &Identity) -> Option<Arc<Route>> {
        None
    }
}
