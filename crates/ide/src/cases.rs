//! A workspace's resources as test cases. The suite holds their order and what they expect.

use std::path::Path;

use healthpad_argo::config::needs_open_libs;
use healthpad_check::recording::is_recording;
use healthpad_check::suite::{Case, CaseRun, Expected, Plan, Suite, SuiteRun, Tested};
use healthpad_check::{Coverage, Report, Status};
use healthpad_document::{CaseId, Folder, Workspace};
use healthpad_manifest::{Identity, first_document, resources};
use serde::{Deserialize, Serialize};

use crate::resources::{Resources, TOO_LARGE, copyable, first_of};
use crate::setup::Loaded;
use crate::{Ide, Question, Scope, Setup};

/// After this many runs that had to be stopped, the rest would only keep the user waiting.
pub(crate) const PATIENCE: usize = 2;

/// Of those that are added in one go.
pub(crate) const MOST_CASES: usize = 200;

/// For a file that the page can judge, and a suite cannot read.
const WRAPPED: &str = "To record it, remove the prompt, fence or title.";
const NO_SCRIPT: &str = "A case needs a script of your own.";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cases {
    /// The name of the suite's file.
    pub suite: String,
    /// Those of the suite in its order, then the other resources by name.
    pub list: Vec<TestCase>,
    /// Sentences about the suite as a whole, the most important first.
    pub warnings: Vec<String>,
    pub coverage: Option<Coverage>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestCase {
    pub id: CaseId,
    /// None until a verdict is recorded.
    pub expected: Option<Expected>,
    /// Its own clock, in Unix seconds.
    pub now: Option<i64>,
    pub actual: Actual,
    /// None while nothing is expected.
    pub passed: Option<bool>,
    /// Why the verdict on this resource does not come from running it as a case.
    pub why_untested: Option<String>,
}

/// What a check makes of one case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Actual {
    /// The status and message, or why there are none.
    pub result: Result<Expected, String>,
    /// What the status means. Empty if there is none.
    pub health: Status,
    pub read_clock: bool,
    /// Sentences on where the real system would surprise whoever relies on this case.
    pub caveats: Vec<String>,
}

impl Actual {
    pub(crate) fn none(cause: impl ToString) -> Actual {
        Actual {
            result: Err(cause.to_string()),
            health: Status::Empty,
            read_clock: false,
            caveats: Vec::new(),
        }
    }

    pub(crate) fn of(tested: &Tested) -> Actual {
        let result = tested.actual();
        let health = tested.report.outcome.status().filter(|_| result.is_ok());
        Actual {
            health: health.unwrap_or(Status::Empty),
            read_clock: tested.report.read_clock,
            caveats: tested
                .notes()
                .map(|note| format!("This case {note}"))
                .collect(),
            result,
        }
    }
}

impl Ide {
    /// A check of a tree as a workspace. Argo CD opens the libraries for all its own folders, but a
    /// copy goes into argocd-cm, which should ask for them only if the script needs them.
    pub fn open_check(self, tree: &Folder, check: &str) -> Workspace {
        let mut workspace = tree.open(check);
        workspace.settings.open_libs = needs_open_libs(&workspace.text(Workspace::SCRIPT));
        workspace
    }

    /// Runs the check on show as `healthpad test` does. With a suite that cannot be read, each
    /// resource is still judged.
    pub fn cases(self, question: &Question) -> Cases {
        let (workspace, system) = (&question.workspace, question.workspace.system());
        let suite = Suite::parse_draft(&workspace.text(system.suite_file));
        let (listed, warnings) = match suite {
            Ok(Suite { cases, warnings }) => (cases, warnings),
            Err(error) => (Vec::new(), vec![error]),
        };
        let warnings = warnings
            .into_iter()
            .map(|warning| warning.in_file(system.suite_file).with_file_name());

        let setup = configured(question);
        let lookup = setup.as_ref().and_then(|setup| self.load(setup, &[]).ok());
        let all = workspace.all_cases(listed).into_iter();
        let (mut list, cases): (Vec<_>, Vec<_>) = all
            .map(|(id, case)| prepare(workspace, lookup.as_ref(), id, case))
            .unzip();
        let is_run: Vec<_> = cases.iter().map(Option::is_some).collect();
        let plan = Plan {
            now: question.real_time,
            release: question.release(),
            counts_coverage: true,
            patience: Some(PATIENCE),
        };
        let cases = cases.into_iter().flatten().collect();
        let run = SuiteRun::of(
            self.system(system),
            &with_check_file(workspace),
            Path::new(""),
            cases,
            plan,
        );
        let waiting = list
            .iter_mut()
            .zip(is_run)
            .filter_map(|(case, is_run)| is_run.then_some(case));
        match &run {
            Ok(run) => waiting
                .zip(&run.cases)
                .for_each(|(case, run)| case.finish(run, workspace)),
            Err(cause) => waiting.for_each(|case| {
                case.actual = Actual::none(format!("The check cannot be read: {cause}"))
            }),
        }

        let run = run.ok();
        let recorded = run
            .iter()
            .flat_map(|run| &run.cases)
            .filter(|run| run.case.is_recorded);
        let is_tested = list.iter().any(|case| case.why_untested.is_none());
        Cases {
            suite: system.suite_file.into(),
            warnings: warnings
                .chain(SuiteRun::open_libs_warning(recorded))
                .collect(),
            coverage: run.and_then(|run| run.coverage).filter(|_| is_tested),
            list,
        }
    }
}

impl TestCase {
    /// Says so if its result is not the verdict on show, which saw the time `clock` or else the
    /// real one, because it runs at another.
    pub fn clock_note(&self, clock: Option<i64>, shown: &Report) -> Option<String> {
        let (own, verdict) = (self.actual.result.as_ref().ok(), shown.outcome.verdict());
        let verdict = verdict.map(Expected::from);
        if self.now == clock || !(self.actual.read_clock && shown.read_clock) {
            return None;
        }
        let result = match (own, &verdict) {
            _ if own == verdict.as_ref() => return None,
            (Some(own), Some(verdict)) if own.status == verdict.status => {
                "has another message".into()
            }
            (Some(own), _) => format!("is {}", own.status),
            (None, _) => "has no verdict".into(),
        };
        let [theirs, ours] = match (self.now, clock) {
            (Some(_), Some(_)) => ["its own clock", "the clock that is set"],
            (Some(_), None) => ["its own clock", "the real time"],
            (None, _) => ["the real time", "the clock that is set"],
        };
        Some(format!(
            "This verdict is at {ours}. The case runs at {theirs}, where it {result}."
        ))
    }

    fn finish(&mut self, run: &CaseRun, workspace: &Workspace) {
        self.passed = self.passed.map(|_| run.passed());
        self.actual = run.result.as_ref().map_or_else(Actual::none, Actual::of);
        let is_unreadable = run
            .result
            .as_ref()
            .is_err_and(|error| error.file == self.id.file);
        if is_unreadable && first_of(workspace, &self.id.file).is_some() {
            self.why_untested = Some(WRAPPED.into());
        }
    }
}

/// Adds a resource as a case that expects nothing yet.
pub(crate) fn add_case(workspace: &mut Workspace, name: &str, resource: String) -> CaseId {
    workspace.add_case(name, resource);
    CaseId {
        file: workspace.shown_resource().into(),
        repeat: 0,
    }
}

/// The workspace's files, where a check that is not written yet is an empty one.
fn with_check_file(workspace: &Workspace) -> Folder {
    let mut workspace = workspace.clone();
    for name in healthpad_systems::ALL
        .iter()
        .filter_map(|system| system.check_file())
    {
        workspace.files.entry(name.into()).or_default();
    }
    Folder::from(&workspace)
}

/// The lookup, if the script stands for one entry of a configuration.
fn configured(question: &Question) -> Option<Setup> {
    let (workspace, bare) = (&question.workspace, question.bare()?);
    let key = workspace
        .settings
        .entry
        .clone()
        .filter(|_| bare.system.features.lookup)?;
    Some(Setup {
        scope: Scope::Entry(key),
        configuration: vec![workspace.configuration()?],
        ..bare
    })
}

/// A case that has not run yet, and the same for the runner unless it is not to run.
fn prepare(
    workspace: &Workspace,
    lookup: Option<&Loaded>,
    id: CaseId,
    case: Case,
) -> (TestCase, Option<Case>) {
    let is_there = workspace.files.contains_key(&id.file);
    let why_untested = is_there
        .then(|| why_untested(workspace, &id.file, lookup))
        .flatten();
    let obstacle = match why_untested {
        _ if !is_there => Some(format!("The file {} is missing.", id.file)),
        // One that is recorded still runs, since `healthpad test` would run it.
        Some(reason) if !case.is_recorded || reason == NO_SCRIPT => Some(reason.into()),
        _ => workspace.unknown_system(),
    };
    let shown = TestCase {
        expected: case.is_recorded.then(|| case.expected.clone()),
        passed: case.is_recorded.then_some(false),
        now: case.now,
        actual: Actual::none(obstacle.as_deref().unwrap_or_default()),
        why_untested: why_untested.map(String::from),
        id,
    };
    (shown, obstacle.is_none().then_some(case))
}

fn why_untested(
    workspace: &Workspace,
    file: &str,
    lookup: Option<&Loaded>,
) -> Option<&'static str> {
    let (system, text) = (workspace.system(), workspace.text(file));
    let items = match file == workspace.shown_resource() {
        true => Resources::on_show(workspace).items,
        false => resources(&text).take(2).collect(),
    };
    items[0].as_ref().ok()?;
    let Ok(first) = copyable(&items[0]) else {
        return Some(TOO_LARGE);
    };
    // Argo CD's runner takes a `List` of one for the resource.
    let is_listed = || {
        system.runs_lua()
            && text.contains("List")
            && first_document(&text).is_ok_and(|top| top.value() != first)
    };
    if system.runs_lua() && !workspace.has_script() {
        Some(NO_SCRIPT)
    } else if is_recording(&items) {
        Some("A case is one step, not a recording.")
    } else if !system.features.judges_together && (items.len() > 1 || is_listed()) {
        Some("A case is one resource, not a dump.")
    } else {
        (!lookup?.is_for(&Identity::of(first)))
            .then_some("The script is not this resource's check.")
    }
}
