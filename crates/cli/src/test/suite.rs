//! From the results of one suite, of any kind, to its report.

use std::path::Path;

use healthpad_ide::suites::{self, ActionCase, ActionTested, CaseRun, Deployed, Kind};
use healthpad_ide::{
    Caveat, Diagnostic, Expected, Files, Ide, Outcome, Plan, ScriptError, Secret, SystemInfo,
    Tested, TextFile, systems,
};
use serde_json::{Value, json};

use super::find::SuiteFile;
use super::report::{CaseReport, InputError, Mark, State, SuiteReport};
use super::{Args, show};
use crate::disk::{Disk, rewrite};
use crate::render::{self, block};
use crate::secrets::{secrets_json, secrets_warning};
use crate::{actions, json};

/// `now` is the clock of the cases that have none, in Unix seconds.
pub fn report(file: &SuiteFile, all: &[Deployed], args: &Args, now: i64) -> SuiteReport {
    let mut report = SuiteReport {
        name: file.shown.to_string_lossy().into_owned(),
        ..SuiteReport::default()
    };
    let deployed = all.iter().find(|checks| checks.covers(file.kind));
    let done = match file.kind {
        Kind::Health(system) => HealthSuite {
            system,
            deployed,
            file,
            args,
            now,
        }
        .run(&mut report),
        Kind::Actions => {
            let selects = |title: &str| args.selects(file, title);
            let plan = Plan::at(now, args.release.chosen());
            let results = Ide::whole().test_actions((&Disk, &file.real), plan, selects);
            let case = |(case, result)| action_case(file, &case, result);
            results.map(|results| report.cases.extend(results.into_iter().map(case)))
        }
    };
    if deployed.is_none() && !all.is_empty() {
        report.warnings.push(Mark {
            file: file.name_of(file.path()),
            line: None,
            text: "--config does not apply to this suite, which ran against its own folder.".into(),
        });
    }
    report.error = done.err().map(|error| file.input_error(&error));
    report
}

struct HealthSuite<'a, 'c> {
    system: &'static SystemInfo,
    /// What runs in the place of the folder's own check.
    deployed: Option<&'a Deployed<'c>>,
    file: &'a SuiteFile,
    args: &'a Args,
    now: i64,
}

impl HealthSuite<'_, '_> {
    /// A suite that cannot be updated fails with its cases in the report.
    fn run(&self, report: &mut SuiteReport) -> Result<(), Diagnostic> {
        let HealthSuite {
            system,
            deployed,
            file,
            args,
            now,
        } = *self;
        let plan = Plan {
            now,
            release: args.release.chosen(),
            counts_coverage: args.coverage || args.lcov.is_some(),
            patience: None,
        };
        let selects = |fixture: &str| args.selects(file, fixture);
        let suite = match deployed {
            Some(deployed) => deployed.test((&Disk, &file.real), plan, selects)?,
            None => Ide::whole().test(system, (&Disk, &file.real), plan, selects)?,
        };
        let updated = args.update.then(|| suite.updated()).flatten();
        let written = updated.map_or(Ok(()), |text| rewrite(&file.path(), &text?));

        let is_updated = args.update && written.is_ok();
        let case = |run| self.case(run, &suite.file, is_updated);
        report.cases = suite.cases.iter().map(case).collect();
        let mark = |warning: Diagnostic| Mark {
            file: file.name_of(&warning.file),
            line: warning.line(),
            text: warning.message,
        };
        report.warnings = suite.warnings.into_iter().map(mark).collect();
        let mut tested = suite.cases.iter().flat_map(|run| &run.result);
        let configuration = deployed.and_then(|_| tested.find_map(|it| it.check_file.clone()));
        let script = configuration.unwrap_or_else(|| self.own_check());
        report.coverage = suite.coverage.map(|coverage| (script, coverage));
        if system != systems::default() {
            report.name += &format!(" ({})", system.name);
        }
        written
    }

    fn case(&self, run: &CaseRun, suite: &TextFile, is_updated: bool) -> CaseReport {
        let case = &run.case;
        let health = |label, it: &Expected| show::health(label, &it.status, &it.message);
        let at_case = |text| Mark {
            file: self.file.name_of(suite.name()),
            line: Some(suite.locate(case.span.clone()).line),
            text,
        };
        let (mut link, mut secrets) = (None, Vec::new());
        let (state, details) = match &run.result {
            Ok(tested) => {
                let state = match suites::new_verdict(run) {
                    _ if run.passed() => State::Passed,
                    Some(new) if is_updated => {
                        State::Updated(health("was", &case.expected) + &health("is", &new))
                    }
                    _ => {
                        let linked = self.args.link.then(|| self.link(run)).flatten();
                        (link, secrets) = linked.map_or((None, secrets), |it| (Some(it.0), it.1));
                        let mark = at_case(health("expected", &case.expected));
                        let mut mark = self.failure(mark, tested, link.as_deref());
                        mark.text += &secrets_warning(&secrets);
                        State::Failed(mark)
                    }
                };
                (state, self.for_programs(tested))
            }
            Err(error) => {
                let InputError { mark, json } = self.file.input_error(error);
                // A file that is not there has no line to mark.
                let is_there = Path::new(&error.file).is_file();
                let mark = if is_there { mark } else { at_case(mark.text) };
                (State::Unreadable(mark), json)
            }
        };
        let system =
            (self.system != systems::default()).then(|| json!({ "system": self.system.id }));
        let test = json!({
            "inputPath": case.input_path,
            "ok": state.failure().is_none(),
            "expected": case.expected,
            "link": link,
        });
        let suite = json!({ "suite": self.file.shown.to_string_lossy() });
        let notes = run.result.iter().flat_map(|tested| self.notes(tested));
        CaseReport {
            name: case.input_path.clone(),
            state,
            json: json::merge([suite, system.into(), test, secrets_json(&secrets), details]),
            notes: notes
                .map(|note| format!("{} {note}", case.input_path))
                .collect(),
        }
    }

    /// Adds what happened to what was expected. An error of a script is marked in the script.
    fn failure(&self, mut mark: Mark, tested: &Tested, link: Option<&str>) -> Mark {
        let outcome = &tested.report.outcome;
        match (outcome, &tested.check_file, tested.actual()) {
            (Outcome::ScriptError(error), Some(script), _) => {
                let source = self.deployed.and_then(|it| it.setup.text_of(script));
                let source = source.or_else(|| Disk.open(script.as_ref()).ok());
                // No flag of `test` opens the libraries.
                let error = ScriptError {
                    needs_open_libs: false,
                    ..error.clone()
                };
                (mark.file, mark.line) = (self.file.name_of(script), error.line);
                mark.text +=
                    &render::script_error(&error, &mark.file, source.unwrap_or_default().text());
            }
            (.., Ok(actual)) => {
                mark.text += &show::health("actual", &actual.status, &actual.message)
            }
            (.., Err(cause)) => mark.text += &block("error: ", &cause),
        }
        let note = outcome.verdict().and_then(|it| it.note.as_deref());
        mark.text += &block("note: ", note.unwrap_or_default());
        mark.text += &block("print: ", &tested.report.output);
        mark.text += &block("open: ", link.unwrap_or_default());
        mark
    }

    fn for_programs(&self, tested: &Tested) -> Value {
        let report = &tested.report;
        match (&tested.check_file, tested.actual()) {
            (Some(script), _) => {
                let context = json!({
                    "script": self.file.name_of(script),
                    "pendingDeletion": tested.has(Caveat::PendingDeletion),
                    "needsOpenLibs": tested.has(Caveat::NeedsOpenLibs),
                    "dependsOnClock": tested.has(Caveat::DependsOnClock),
                    "output": report.output,
                    "readClock": report.read_clock,
                });
                json::merge([json::outcome(&report.outcome), context])
            }
            (None, Ok(Expected { status, message })) => {
                json!({ "status": status, "message": message, "health": report.outcome.status() })
            }
            (None, Err(cause)) => json!({ "status": null, "message": cause, "error": cause }),
        }
    }

    /// None for files past a link's limits, and where it would give a whole configuration away.
    fn link(&self, run: &CaseRun) -> Option<(String, Vec<Secret>)> {
        if self.deployed.is_some() && run.result.as_ref().ok()?.entry.is_none() {
            return None;
        }
        let workspace = suites::workspace_for(self.system, (&Disk, &self.file.real), run, self.now);
        let release = self.args.release.chosen();
        workspace.and_then(|it| Some((self.args.site.link(&it, release).ok()?, it.secrets())))
    }

    fn notes(&self, tested: &Tested) -> impl Iterator<Item = String> {
        let script = tested
            .check_file
            .as_ref()
            .map(|file| self.file.name_of(file));
        let other = script.filter(|script| self.deployed.is_none() && *script != self.own_check());
        let elsewhere = other.map(|script| format!("is of a kind that {script} judges."));
        elsewhere.into_iter().chain(tested.notes())
    }

    fn own_check(&self) -> String {
        let name = self.system.check_file().unwrap_or_default();
        self.file.name_of(self.file.real.join(name))
    }
}

fn action_case(
    file: &SuiteFile,
    case: &ActionCase,
    result: Result<ActionTested, Diagnostic>,
) -> CaseReport {
    let (state, details) = match &result {
        Ok(tested) => {
            let failure = tested.failure.as_deref();
            let details = json!({
                "differences": tested.differences,
                "notes": tested.notes,
                "output": tested.output,
            });
            let error = failure.map(|failure| json::action_error(&failure.error));
            let state = match tested.passed() {
                true => State::Passed,
                false => State::Failed(action_failure(file, tested)),
            };
            (state, json::merge([details, error.into()]))
        }
        Err(error) => {
            let InputError { mark, json } = file.input_error(error);
            (State::Unreadable(mark), json)
        }
    };
    let test = json!({
        "suite": file.shown.to_string_lossy(),
        "inputPath": case.input_path,
        "action": case.action(),
        "ok": state.failure().is_none(),
    });
    let name = case.title();
    let notes = result.iter().flat_map(|tested| &tested.notes);
    CaseReport {
        notes: notes.map(|note| format!("{name}: {note}")).collect(),
        name,
        state,
        json: json::merge([test, details]),
    }
}

fn action_failure(file: &SuiteFile, tested: &ActionTested) -> Mark {
    let failure = tested.failure.as_ref();
    let error = failure.map(|failure| actions::show::failure(failure, |path| file.name_of(path)));
    Mark {
        file: file.name_of(file.path()),
        line: None,
        text: error.unwrap_or_default()
            + &block("", &tested.differences.join("\n"))
            + &block("print: ", &tested.output),
    }
}
