//! The suites in a tree of files, of every system and of actions.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use healthpad_argo::action;
pub use healthpad_argo::action::{Case as ActionCase, Tested as ActionTested};
pub use healthpad_check::suite::CaseRun;
use healthpad_check::suite::{Case, Expected, Plan, Suite, SuiteEdit, SuiteRun};
use healthpad_check::{Check, Coverage, Files, SystemInfo, join};
use healthpad_document::{Folder, Workspace};
use healthpad_manifest::{Diagnostic, TextFile};
use serde::{Deserialize, Serialize};

use crate::{Ide, Setup};

/// How many failures of one check are told. Opening the check shows them all.
const MOST_FAILURES: usize = 5;

/// A kind of suite, known by the name of its file.
#[derive(Clone, Copy)]
pub enum Kind {
    Health(&'static SystemInfo),
    Actions,
}

/// A suite that has run.
pub struct SuiteResult {
    pub file: TextFile,
    pub cases: Vec<CaseRun>,
    /// Each case's position in the suite, of which some may have been left out.
    positions: Vec<usize>,
    pub coverage: Option<Coverage>,
    pub warnings: Vec<Diagnostic>,
}

/// The checks that will be deployed, read once for any number of suites.
pub struct Deployed<'a> {
    pub setup: &'a Setup,
    check: Rc<dyn Check + 'a>,
    pub warnings: Vec<Diagnostic>,
}

pub type ActionResults = Vec<(ActionCase, Result<ActionTested, Diagnostic>)>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub passed: usize,
    pub failed: usize,
    /// The first few, a sentence each.
    pub failures: Vec<String>,
}

impl Kind {
    pub fn of(file_name: &str) -> Option<Kind> {
        let health = healthpad_systems::ALL
            .iter()
            .map(|system| Kind::Health(system));
        health
            .chain([Kind::Actions])
            .find(|kind| kind.file_name() == file_name)
    }

    pub fn file_name(self) -> &'static str {
        match self {
            Kind::Health(system) => system.suite_file,
            Kind::Actions => action::SUITE_FILE,
        }
    }
}

impl Ide {
    /// Runs the cases of a folder's suite whose fixtures `selects` lets through.
    pub fn test(
        self,
        system: &'static SystemInfo,
        (files, folder): (&dyn Files, &Path),
        plan: Plan,
        selects: impl Fn(&str) -> bool,
    ) -> Result<SuiteResult, Diagnostic> {
        let run = |cases| SuiteRun::of(self.system(system), files, folder, cases, plan);
        let mut suite = SuiteResult::of(system, (files, folder), selects, run)?;
        let script = folder.join(system.check_file().unwrap_or_default());
        let libraries = SuiteRun::open_libs_warning(suite.cases.iter());
        let libraries = libraries.map(|message| Diagnostic::new(message).in_file(script));
        suite.warnings.extend(libraries.map(Diagnostic::as_warning));
        Ok(suite)
    }

    /// Fails for a configuration that its system would not load.
    pub fn deployed(self, setup: &Setup) -> Result<Deployed<'_>, Diagnostic> {
        let (check, warnings) = self.load_sound(setup, &[])?;
        Ok(Deployed {
            setup,
            check: check.into(),
            warnings,
        })
    }

    /// Runs the cases of a folder's `action_test.yaml` whose titles `selects` lets through.
    pub fn test_actions(
        self,
        (files, folder): (&dyn Files, &Path),
        plan: Plan,
        selects: impl Fn(&str) -> bool,
    ) -> Result<ActionResults, Diagnostic> {
        let file = files.open(&folder.join(action::SUITE_FILE))?;
        let suite =
            action::Suite::parse(file.text()).map_err(|error| error.in_file(file.name()))?;
        let runner = action::Runner::new(files, folder, plan.now)
            .under(healthpad_argo::releases::or_default(plan.release));
        let cases = suite
            .cases
            .into_iter()
            .filter(|case| selects(&case.title()));
        let run = |case| {
            let result = runner.run(&case);
            (case, result)
        };
        Ok(cases.map(run).collect())
    }

    /// Runs the health and action suites of some checks. One without a suite has no tally.
    pub fn tally(self, files: &Folder, checks: &[String], plan: Plan) -> BTreeMap<String, Tally> {
        let tally = |check: &String| {
            let (mut tally, folder) = (Tally::default(), Path::new(check));
            for system in self.systems {
                tally.add_health(self, system.info(), files, folder, plan);
            }
            tally.add_actions(self, files, &folder.join(action::FOLDER), plan);
            (tally != Tally::default()).then(|| (check.clone(), tally))
        };
        checks.iter().filter_map(tally).collect()
    }
}

impl Deployed<'_> {
    pub fn covers(&self, kind: Kind) -> bool {
        matches!(kind, Kind::Health(system) if system == self.setup.system)
    }

    /// As [`Ide::test`]. A case fails if there is no check for its kind.
    pub fn test(
        &self,
        folder: (&dyn Files, &Path),
        plan: Plan,
        selects: impl Fn(&str) -> bool,
    ) -> Result<SuiteResult, Diagnostic> {
        let system = self.setup.system;
        let run = |cases| {
            Ok(SuiteRun::against(
                (system, &self.check),
                folder,
                cases,
                plan,
            ))
        };
        SuiteResult::of(system, folder, selects, run)
    }
}

impl SuiteResult {
    fn of(
        system: &SystemInfo,
        (files, folder): (&dyn Files, &Path),
        selects: impl Fn(&str) -> bool,
        run: impl FnOnce(Vec<Case>) -> Result<SuiteRun, Diagnostic>,
    ) -> Result<SuiteResult, Diagnostic> {
        let file = files.open(&folder.join(system.suite_file))?;
        let named = |diagnostic: Diagnostic| diagnostic.in_file(file.name());
        let suite = Suite::parse(file.text()).map_err(named)?;
        let cases = suite.cases.into_iter().enumerate();
        let (positions, cases) = cases.filter(|(_, case)| selects(&case.input_path)).unzip();
        let SuiteRun { cases, coverage } = run(cases)?;
        Ok(SuiteResult {
            warnings: suite.warnings.into_iter().map(named).collect(),
            cases,
            coverage,
            positions,
            file,
        })
    }

    /// The suite's text with each failed case expecting its verdict. None if no case has a new one.
    pub fn updated(&self) -> Option<Result<String, Diagnostic>> {
        let cases = self.positions.iter().zip(&self.cases);
        let changed: Vec<_> = cases
            .filter_map(|(at, run)| Some((*at, new_verdict(run)?)))
            .collect();
        let edit = (!changed.is_empty()).then_some(SuiteEdit::Expect(changed))?;
        Some(
            edit.apply(self.file.text())
                .map_err(|error| error.in_file(self.file.name())),
        )
    }
}

/// What a failed case would have to expect. An error is nothing to expect.
pub fn new_verdict(run: &CaseRun) -> Option<Expected> {
    let tested = run.result.as_ref().ok().filter(|_| !run.passed())?;
    tested.actual().ok()
}

/// A workspace that shows one case, and holds no other so that its link stays short.
pub fn workspace_for(
    system: &'static SystemInfo,
    (files, folder): (&dyn Files, &Path),
    run: &CaseRun,
    now: i64,
) -> Option<Workspace> {
    let (case, tested) = (&run.case, run.result.as_ref().ok()?);
    let fixture = join(folder, &case.input_path);
    let name = format!("testdata/{}", fixture.file_name()?.to_string_lossy());
    let edits = [
        SuiteEdit::Add(vec![name.clone()]),
        SuiteEdit::Expect(vec![(0, case.expected.clone())]),
        SuiteEdit::SetClock(0, case.now),
    ];
    let suite = edits
        .iter()
        .try_fold(String::new(), |text, edit| edit.apply(&text));
    let mut workspace = Workspace::default();
    workspace.show_system(system);
    workspace.set_file(system.suite_file, suite.ok()?);
    workspace.set_file(&name, files.read(&fixture).ok()?);
    workspace.show_resource(name, None);
    workspace.settings.open_libs = system.runs_lua();
    if let Some((script, open_libs)) = &tested.entry {
        workspace.set_file(Workspace::SCRIPT, script.as_str());
        workspace.settings.open_libs = *open_libs;
    } else if let Some(own) = system.check_file() {
        let check = tested
            .check_file
            .as_ref()
            .map_or(folder.join(own), Into::into);
        workspace.set_file(own, files.read(&check).unwrap_or_default());
    }
    workspace.settings.now = tested.report.read_clock.then_some(case.now.unwrap_or(now));
    Some(workspace)
}

impl Tally {
    fn add_health(
        &mut self,
        ide: Ide,
        system: &'static SystemInfo,
        files: &Folder,
        folder: &Path,
        plan: Plan,
    ) {
        if files.read(&folder.join(system.suite_file)).is_err() {
            return;
        }
        let suite = match ide.test(system, (files, folder), plan, |_| true) {
            Ok(suite) => suite,
            Err(error) => return self.count(system.suite_file, Some(error.to_string())),
        };
        for run in &suite.cases {
            let Expected { status, message } = &run.case.expected;
            let failure =
                (!run.passed()).then(|| match run.result.as_ref().map(|tested| tested.actual()) {
                    Ok(Ok(actual)) => format!(
                        "expected {status} “{message}”, got {} “{}”",
                        actual.status, actual.message
                    ),
                    Ok(Err(cause)) => cause,
                    Err(error) => error.with_file_name(),
                });
            self.count(&run.case.input_path, failure);
        }
    }

    pub(crate) fn add_actions(&mut self, ide: Ide, files: &Folder, folder: &Path, plan: Plan) {
        if files.read(&folder.join(action::SUITE_FILE)).is_err() {
            return;
        }
        let results = match ide.test_actions((files, folder), plan, |_| true) {
            Ok(results) => results,
            Err(error) => return self.count(action::SUITE_FILE, Some(error.to_string())),
        };
        for (case, result) in results {
            let failure = match result {
                Ok(tested) => {
                    let error = tested.failure.map(|failure| failure.error.text);
                    error.or(tested.differences.into_iter().next())
                }
                Err(error) => Some(error.with_file_name()),
            };
            self.count(&case.title(), failure);
        }
    }

    fn count(&mut self, case: &str, failure: Option<String>) {
        let Some(failure) = failure else {
            self.passed += 1;
            return;
        };
        self.failed += 1;
        if self.failures.len() < MOST_FAILURES {
            self.failures.push(format!("`{case}`: {failure}"));
        }
    }
}
