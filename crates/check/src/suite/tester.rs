//! How a system runs one case.

use std::path::Path;
use std::rc::Rc;

use healthpad_manifest::{Diagnostic, TextFile};

use super::Expected;
use crate::{Check, Coverage, Files, Options, Outcome, Report, Source, SystemInfo, subjects};

pub trait Tester {
    /// Fails for a file that the system's own test runner could not read.
    fn test(&mut self, fixture: &TextFile, now: i64) -> Result<Tested, Diagnostic>;

    /// Of the cases so far, if the plan asked for it and the language has it.
    fn coverage(&self) -> Option<Coverage> {
        None
    }
}

#[derive(Debug)]
pub struct Tested {
    pub report: Report,
    /// The file of the check that ran, where the fixture's kind chooses among several.
    pub check_file: Option<String>,
    /// If that file is a configuration, the script in it and its `useOpenLibs`.
    pub entry: Option<(String, bool)>,
    pub caveats: Vec<Caveat>,
}

/// Where the real system would surprise whoever relies on a case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Caveat {
    /// A cluster would not run the script at all.
    PendingDeletion,
    /// Argo CD's runner ignores the case's clock, and would get another result at the real time.
    DependsOnClock,
    /// The script crashes on this fixture in argocd-cm, unless `useOpenLibs` is set.
    NeedsOpenLibs,
    /// A system's name, and an error that it shows nowhere.
    HiddenError(&'static str, String),
}

impl Tested {
    pub fn of(report: Report) -> Tested {
        Tested {
            report,
            check_file: None,
            entry: None,
            caveats: Vec::new(),
        }
    }

    /// A case that fails because a configuration has no check for it.
    pub fn unchecked(cause: &Diagnostic) -> Tested {
        Tested::of(Report::new(Outcome::NoCheck(cause.in_full())))
    }

    /// What a case could expect, or why there is nothing. An error within a verdict is something.
    pub fn actual(&self) -> Result<Expected, String> {
        match &self.report.outcome {
            Outcome::Verdict(verdict) if verdict.source != Source::Rejection => Ok(verdict.into()),
            Outcome::Refused(cause) => Err(cause.to_string()),
            other => Err(other.message().into()),
        }
    }

    pub fn meets(&self, expected: &Expected) -> bool {
        let verdict = self.report.outcome.verdict();
        let former = verdict.and_then(|verdict| verdict.former_word.as_ref());
        self.actual().as_ref() == Ok(expected)
            || former == Some(&expected.status) && expected.message.is_empty()
    }

    pub fn has(&self, caveat: Caveat) -> bool {
        self.caveats.contains(&caveat)
    }

    /// The caveats that are worth a sentence for each case, each to follow the case's name.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.caveats.iter().filter_map(|caveat| match caveat {
            Caveat::PendingDeletion => Some("would show \"Pending deletion\" in a cluster.".into()),
            Caveat::DependsOnClock => {
                Some("gives another result in Argo CD's own runner, which ignores `now`.".into())
            }
            Caveat::NeedsOpenLibs => None,
            Caveat::HiddenError(system, error) => {
                Some(format!("has an error that {system} hides: `{error}`."))
            }
        })
    }
}

/// For a system without a test runner of its own: the folder's check, on each fixture's first resource.
pub(crate) struct PlainTester<'a> {
    system: &'static SystemInfo,
    check: Rc<dyn Check + 'a>,
    /// Whether a case fails that no entry of the check is for.
    needs_entry: bool,
}

impl<'a> PlainTester<'a> {
    pub fn new(system: &'static SystemInfo, check: Rc<dyn Check + 'a>) -> Self {
        PlainTester {
            system,
            check,
            needs_entry: false,
        }
    }

    /// For the check that will be deployed, in the place of the folder's own.
    pub fn deployed(system: &'static SystemInfo, check: Rc<dyn Check + 'a>) -> Self {
        PlainTester {
            needs_entry: true,
            ..PlainTester::new(system, check)
        }
    }

    /// None if the system can do without, and the folder has none.
    pub fn check_file(
        system: &SystemInfo,
        files: &dyn Files,
        folder: &Path,
    ) -> Result<Option<TextFile>, Diagnostic> {
        let is_there = |name: &str| files.list(folder).iter().any(|file| file == name);
        let name = system.check_file();
        let name = name.filter(|name| system.needs_check() || is_there(name));
        name.map(|name| files.open(&folder.join(name))).transpose()
    }
}

impl Tester for PlainTester<'_> {
    fn test(&mut self, fixture: &TextFile, now: i64) -> Result<Tested, Diagnostic> {
        let mut groups = subjects::of(self.system, &*self.check, fixture);
        let first = groups.next().expect("a file has subjects or an error");
        if let (true, Some(Ok(resource))) = (self.needs_entry, first.first())
            && let Err(cause) = self.check.entry_for(resource.value())
        {
            return Ok(Tested::unchecked(&cause));
        }
        let report = subjects::judge(&*self.check, &first, fixture, Options::at(now));
        let is_hiding = self.system.features.hides_errors
            && report.outcome.verdict().map(|verdict| verdict.source) == Some(Source::Script);
        let hidden = report.errors().filter(|_| is_hiding);
        let caveat =
            |error: &Diagnostic| Caveat::HiddenError(self.system.name, error.message.clone());
        Ok(Tested {
            caveats: hidden.map(caveat).collect(),
            ..Tested::of(report)
        })
    }
}
