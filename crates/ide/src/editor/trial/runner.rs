//! Finds the cases that are for each check, and runs them as `healthpad test` would.

use std::cell::LazyCell;
use std::path::Path;

use healthpad_argo::action;
use healthpad_argo::config::{Role, Script};
use healthpad_argo::formatting::admit;
use healthpad_check::suite::{CaseRun, Expected, NOT_RUN, Plan, Tested};
use healthpad_check::{self as check, Files, Options, Outcome, Report, Sources, join, subjects};
use healthpad_manifest::{Diagnostic, Span, TextFile, line_span};

use crate::editor::nearby::{Fixture, Nearby, actions_folder};
use crate::editor::reading::{Check, Reading};
use crate::suites::{Deployed, SuiteResult};
use crate::{Given, Ide};

pub struct Runner<'a> {
    pub reading: &'a Reading,
    pub nearby: &'a Nearby,
    pub files: &'a dyn Files,
    pub plan: Plan,
    pub is_stale: &'a dyn Fn() -> bool,
}

pub struct Ran {
    pub name: String,
    pub state: State,
    /// Where in the file the check came to its result.
    pub decided: Option<Span>,
    /// The fixture's path.
    pub fixture: Option<String>,
    /// The suite, and where the case is written in it.
    pub case: Option<(TextFile, Span)>,
}

pub enum State {
    /// With the status.
    Passed(String),
    /// The same for a fixture of which no suite expects anything.
    Judged(String),
    /// With the rest of a sentence that starts with the case's name.
    Failed(String),
    /// The same for a fixture that no suite lists.
    Crashed(String),
    NotRun(String),
}

/// A check by itself, which a trace can follow.
struct Alone<'a> {
    check: Check<'a>,
    loaded: Option<Box<dyn check::Check>>,
}

impl Runner<'_> {
    /// Hands over each check with its position and its results.
    pub fn each_check(&self, mut take: impl FnMut(usize, Check, Vec<Ran>)) {
        let (ide, reading) = (Ide::whole(), self.reading);
        let setup = LazyCell::new(|| ide.setup(self.given(None, reading.file.clone())));
        let deployed = LazyCell::new(|| ide.deployed((*setup).as_ref().map_err(Clone::clone)?));
        let checks = reading.checks().enumerate();
        for (position, check) in checks.take_while(|_| !(self.is_stale)()) {
            let results = match check {
                // Lint tells of that once, where each case would again.
                Check::Lua(script)
                    if self.has_cases(check) && admit(script.text.text()).is_err() =>
                {
                    Vec::new()
                }
                Check::Lua(script) if script.role != Role::Health => self.actions(script),
                _ => self.health(check, &|| (*deployed).as_ref().map_err(Clone::clone)),
            };
            take(position, check, results);
        }
    }

    fn has_cases(&self, check: Check) -> bool {
        self.reading.is_lua || !self.nearby.fixtures_of(self.reading, check).is_empty()
    }

    fn given(&self, system: Option<&'static check::SystemInfo>, file: TextFile) -> Given {
        Given {
            system: system.or(Some(healthpad_systems::default())),
            configuration: vec![file],
            release: self.plan.release,
            now: self.plan.now,
            ..Given::default()
        }
    }

    fn health<'d>(
        &self,
        check: Check,
        configured: &dyn Fn() -> Result<&'d Deployed<'d>, Diagnostic>,
    ) -> Vec<Ran> {
        let (ide, reading, system) = (Ide::whole(), self.reading, check.system());
        let mut fixtures = self.nearby.fixtures_of(reading, check);
        fixtures.retain(|fixture| !fixture.is_loose);
        let own_file = system.check_file().unwrap_or_default();
        let is_own = Path::new(reading.file.name()).ends_with(own_file);
        let is_for_it = |folder: &Path| match check {
            _ if is_own => folder == reading.folder(),
            Check::Lua(script) => {
                !script.key.is_empty() && fixtures.iter().any(|it| it.folder == folder)
            }
            Check::Cel(_) => {
                let is_taken = || self.files.list(folder).iter().any(|it| it == own_file);
                folder == reading.folder() && !is_taken()
            }
        };
        let suites = self.nearby.suites.iter();
        let suites: Vec<_> = suites
            .filter(|(of, it)| *of == system && is_for_it(it))
            .collect();
        if suites.is_empty() && fixtures.is_empty() {
            return Vec::new();
        }

        let (alone, mut results) = (self.alone(check), Vec::new());
        for (_, folder) in &suites {
            let selects = |input: &str| {
                let path = join(folder, input);
                let is_it = |fixture: &Fixture| path == Path::new(fixture.file.name());
                let is_of_another = self.nearby.fixtures.iter().any(is_it)
                    && !fixtures.iter().any(|fixture| is_it(fixture));
                is_own || !is_of_another
            };
            let (place, plan) = ((self.files, folder.as_path()), self.plan);
            let suite = match check {
                _ if is_own => ide.test(system, place, plan, selects),
                Check::Lua(_) => configured().and_then(|it| it.test(place, plan, selects)),
                Check::Cel(document) => {
                    let given = self.given(Some(system), document.alone(&reading.file));
                    let setup = ide.setup(given);
                    setup.and_then(|setup| ide.deployed(&setup)?.test(place, plan, selects))
                }
            };
            match suite {
                Ok(suite) => results.extend(self.cases(&alone, folder, &suite)),
                Err(error) => results.push(self.not_run(&folder.join(system.suite_file), &error)),
            }
        }
        if matches!(check, Check::Lua(_)) {
            let is_case = |it: &&Fixture| !suites.is_empty() && !it.cases.is_empty();
            fixtures.retain(|fixture| !is_case(fixture));
            results.extend(self.unexpected(&alone, &fixtures));
        }
        results
    }

    fn cases(&self, alone: &Alone, folder: &Path, suite: &SuiteResult) -> Vec<Ran> {
        let is_ours = |run: &&CaseRun| {
            let Ok(tested) = &run.result else {
                return true;
            };
            let other = tested.check_file.as_ref();
            let is_of_other =
                other.is_some_and(|it| Path::new(it) != Path::new(self.reading.file.name()));
            !is_of_other && !matches!(tested.report.outcome, Outcome::NoCheck(_))
        };
        let ran = |run: &CaseRun| {
            let path = join(folder, &run.case.input_path);
            let now = run.case.now.unwrap_or(self.plan.now);
            let (state, decided) = match &run.result {
                Ok(tested) => {
                    let fixture = self.files.open(&path).ok();
                    let decided = match tested.report.was_stopped {
                        true => self.line_of_error(&tested.report),
                        false => fixture.and_then(|it| self.trace(alone, &it, now)?.1),
                    };
                    (state_of(tested, Some(&run.case.expected)), decided)
                }
                Err(error) if error.message == NOT_RUN => {
                    let cause = "A case before it ran out of time.";
                    (State::NotRun(cause.into()), None)
                }
                Err(error) => (State::Failed(format!("cannot be run. {error}")), None),
            };
            Ran {
                name: self.name_of(&path),
                fixture: Some(path.to_string_lossy().into()),
                case: Some((suite.file.clone(), run.case.span.clone())),
                state,
                decided,
            }
        };
        suite.cases.iter().filter(is_ours).map(ran).collect()
    }

    /// The results on fixtures that no suite lists, up to the first that runs out of time.
    fn unexpected(&self, alone: &Alone, fixtures: &[&Fixture]) -> Vec<Ran> {
        let mut results = Vec::new();
        for fixture in fixtures.iter().take_while(|_| !(self.is_stale)()) {
            let Some((report, decided)) = self.trace(alone, &fixture.file, self.plan.now) else {
                break;
            };
            let was_stopped = report.was_stopped;
            results.push(Ran {
                name: fixture.name_from(self.reading.folder()),
                state: state_of(&Tested::of(report), None),
                fixture: Some(fixture.file.name().into()),
                case: None,
                decided,
            });
            if was_stopped {
                break;
            }
        }
        results
    }

    /// Argo CD's suite for actions tests only those in its own folder.
    fn actions(&self, script: &Script) -> Vec<Ran> {
        let folder = actions_folder(self.reading);
        let has_suite = || {
            self.files
                .list(folder)
                .iter()
                .any(|it| it == action::SUITE_FILE)
        };
        if !self.reading.is_lua || !has_suite() {
            return Vec::new();
        }
        let start = match &script.role {
            Role::Action(name) => format!("{name} on "),
            _ => "discovery on ".into(),
        };
        let selects = |title: &str| title.starts_with(&start) && !(self.is_stale)();
        let results = match Ide::whole().test_actions((self.files, folder), self.plan, selects) {
            Ok(results) => results,
            Err(error) => return vec![self.not_run(&folder.join(action::SUITE_FILE), &error)],
        };
        let ran = |(case, result): (action::Case, Result<action::Tested, Diagnostic>)| {
            let failure = result.as_ref().ok().and_then(|it| it.failure.as_deref());
            let place = failure.map(action::Failure::in_file);
            let place = place.filter(|(path, ..)| *path == Path::new(self.reading.file.name()));
            let state = match (&result, failure) {
                (Err(error), _) => State::Failed(format!("cannot be run. {error}")),
                (_, Some(failure)) => State::Failed(format!("fails: {}", failure.error.text)),
                (Ok(tested), _) if tested.passed() => State::Passed("as expected".into()),
                (Ok(tested), _) => {
                    State::Failed(format!("differs: {}", tested.differences.join("\n")))
                }
            };
            Ran {
                decided: place.and_then(|(.., error)| error.span),
                fixture: Some(join(folder, &case.input_path).to_string_lossy().into()),
                name: case.input_path,
                case: None,
                state,
            }
        };
        results.into_iter().map(ran).collect()
    }

    fn alone<'c>(&self, check: Check<'c>) -> Alone<'c> {
        let file = &self.reading.file;
        let (text, open_libs) = match check {
            // A folder's own suite runs with the libraries open.
            Check::Lua(script) => (
                TextFile::new(file.name(), script.text.text()),
                Some(script.open_libs || script.key.is_empty()),
            ),
            Check::Cel(document) => (document.alone(file), None),
        };
        let loaded = Ide::whole().system(check.system()).load(Sources {
            open_libs,
            release: self.plan.release,
            ..Sources::bare(Some(text))
        });
        let loaded = loaded.ok();
        Alone { check, loaded }
    }

    /// The report on a fixture, and where in the file the check decided or failed.
    fn trace(&self, alone: &Alone, fixture: &TextFile, now: i64) -> Option<(Report, Option<Span>)> {
        let (loaded, file) = (alone.loaded.as_deref()?, &self.reading.file);
        let first = subjects::of(alone.check.system(), loaded, fixture).next()?;
        let report = subjects::judge(loaded, &first, fixture, Options::at(now).explained());
        let explanation = report.explanation.as_ref();
        let explanation = explanation.filter(|it| it.file != fixture.name());
        let span = match &report.outcome {
            Outcome::ScriptError(error) => error.span.clone(),
            _ => explanation.and_then(|it| it.decided.clone()),
        };
        let decided = span.map(|span| match alone.check {
            Check::Lua(script) => script.text.locate(span).span,
            Check::Cel(document) => document.in_file(file, span),
        });
        Some((report, decided))
    }

    fn line_of_error(&self, report: &Report) -> Option<Span> {
        match &report.outcome {
            Outcome::ScriptError(error) => line_span(self.reading.file.text(), error.line?),
            _ => None,
        }
    }

    fn not_run(&self, suite: &Path, cause: &Diagnostic) -> Ran {
        Ran {
            name: self.name_of(suite),
            state: State::NotRun(cause.to_string()),
            decided: None,
            fixture: None,
            case: None,
        }
    }

    fn name_of(&self, path: &Path) -> String {
        let inside = path.strip_prefix(self.reading.folder()).unwrap_or(path);
        inside.to_string_lossy().replace('\\', "/")
    }
}

fn state_of(tested: &Tested, expected: Option<&Expected>) -> State {
    let shown = |it: &Expected| format!("{} “{}”", it.status, it.message);
    match (tested.actual(), expected) {
        (Ok(actual), None) => State::Judged(actual.status),
        (Ok(actual), Some(expected)) if tested.meets(expected) => State::Passed(actual.status),
        (Ok(actual), Some(expected)) => State::Failed(format!(
            "expects {}, but gets {}.",
            shown(expected),
            shown(&actual)
        )),
        (Err(cause), None) => State::Crashed(format!("is in no suite, and fails: {cause}")),
        (Err(cause), _) => State::Failed(format!("fails: {cause}")),
    }
}
