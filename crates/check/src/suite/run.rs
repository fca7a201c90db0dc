//! The one runner of suites, for every system, the page and the command.

use std::path::Path;
use std::rc::Rc;

use healthpad_manifest::Diagnostic;
use healthpad_manifest::prose::counted;

use super::{Case, Caveat, PlainTester, Tested, Tester};
use crate::{Check, Coverage, Files, Release, System, SystemInfo, join};

pub const NOT_RUN: &str = "Not run, because the cases before it ran out of time.";

#[derive(Clone, Copy, Debug, Default)]
pub struct Plan {
    /// The clock of cases that have none, in Unix seconds.
    pub now: i64,
    /// Whose rules apply. None for the one that the system mirrors.
    pub release: Option<Release>,
    pub counts_coverage: bool,
    /// After so many runs that had to be stopped, the rest are not run. None runs all.
    pub patience: Option<usize>,
}

impl Plan {
    /// For the verdicts alone.
    pub fn at(now: i64, release: Option<Release>) -> Plan {
        Plan {
            now,
            release,
            ..Plan::default()
        }
    }
}

pub struct SuiteRun {
    pub cases: Vec<CaseRun>,
    /// What the cases reach of the folder's own check, or else of the first case's, if that was counted.
    pub coverage: Option<Coverage>,
}

pub struct CaseRun {
    pub case: Case,
    /// The error is about a file that cannot be read, or says why the case was not run.
    pub result: Result<Tested, Diagnostic>,
}

impl SuiteRun {
    /// Runs some cases of the suite in a folder. Fails if the folder's check cannot be read.
    ///
    /// Other checks may be looked for two levels above `folder`, so give its path from at least there.
    pub fn of(
        system: &dyn System,
        files: &dyn Files,
        folder: &Path,
        cases: Vec<Case>,
        plan: Plan,
    ) -> Result<SuiteRun, Diagnostic> {
        let tester = system.tester(files, folder, plan)?;
        Ok(SuiteRun::by(tester, (files, folder), cases, plan))
    }

    /// The same against a check from elsewhere. The folder needs none of its own.
    pub fn against(
        (system, check): (&'static SystemInfo, &Rc<dyn Check + '_>),
        folder: (&dyn Files, &Path),
        cases: Vec<Case>,
        plan: Plan,
    ) -> SuiteRun {
        let plain = || Box::new(PlainTester::deployed(system, check.clone())) as _;
        SuiteRun::by(
            check.tester(plan).unwrap_or_else(plain),
            folder,
            cases,
            plan,
        )
    }

    fn by(
        mut tester: Box<dyn Tester + '_>,
        (files, folder): (&dyn Files, &Path),
        cases: Vec<Case>,
        plan: Plan,
    ) -> SuiteRun {
        let mut stopped = 0;
        let mut test = |case: &Case| {
            if plan.patience == Some(stopped) {
                return Err(Diagnostic::new(NOT_RUN));
            }
            let fixture = files.open(&join(folder, &case.input_path))?;
            let tested = tester.test(&fixture, case.now.unwrap_or(plan.now))?;
            stopped += usize::from(tested.report.was_stopped);
            Ok(tested)
        };
        let run = |case| CaseRun {
            result: test(&case),
            case,
        };
        SuiteRun {
            cases: cases.into_iter().map(run).collect(),
            coverage: tester.coverage(),
        }
    }

    /// Says so if the check passes here only because tests run with the libraries open.
    pub fn open_libs_warning<'a>(cases: impl Iterator<Item = &'a CaseRun>) -> Option<String> {
        let tested = cases.filter_map(|run| run.result.as_ref().ok());
        let crashes = tested.filter(|tested| tested.has(Caveat::NeedsOpenLibs));
        let count = Some(crashes.count()).filter(|&count| count > 0)?;
        Some(format!(
            "In argocd-cm, this script crashes on {} unless `useOpenLibs` is set. \
             Tests always run with the libraries open.",
            counted(count, "case")
        ))
    }
}

impl CaseRun {
    pub fn passed(&self) -> bool {
        let tested = self.result.as_ref();
        tested.is_ok_and(|tested| tested.meets(&self.case.expected))
    }
}
