//! One script that judges every resource, whatever its kind.

use healthpad_check::notes::Goal;
use healthpad_check::probe::Probe;
use healthpad_check::{Change, Check, Options, Release, Report, Script};
use healthpad_manifest::{Diagnostic, Resource, TextFile};
use serde_json::Value;

use crate::{HealthScript, Settings, deletion, explain};

pub struct BareScript {
    file: TextFile,
    script: HealthScript,
    open_libs: bool,
    release: Release,
}

impl BareScript {
    /// Fails only for a script past one of healthpad's own limits.
    pub fn new(
        file: TextFile,
        open_libs: bool,
        release: Release,
    ) -> Result<BareScript, Diagnostic> {
        Ok(BareScript {
            script: HealthScript::new(file.text()).map_err(|error| error.in_file(file.name()))?,
            file,
            open_libs,
            release,
        })
    }

    /// Stops each run after this much effort. A report of less effort is the true one.
    pub fn limit_effort(&mut self, effort: u64) {
        self.script.limit_fuel(effort);
    }

    fn settings(&self, now: i64) -> Settings {
        Settings::new(self.open_libs, now).under(self.release)
    }
}

impl Check for BareScript {
    fn run(&self, subjects: &[Resource], options: Options) -> Report {
        let Some(&subject) = subjects.first() else {
            return Report::without_subject();
        };
        let (burnt_before, settings) = (self.script.fuel_burnt(), self.settings(options.now));
        let (mut assessment, explanation) = if options.explain {
            let (assessment, trace) = self.script.trace(subject.value, settings);
            let explanation =
                explain::of_script(&self.file, &assessment, &trace, subject, &|line| line);
            (assessment, Some(explanation))
        } else {
            (self.script.assess(subject.value, settings), None)
        };
        for warning in &mut assessment.warnings {
            warning.file = self.file.name().into();
        }
        Report {
            explanation,
            effort: self.script.fuel_burnt() - burnt_before,
            ..super::report(assessment, subject)
        }
    }

    fn probe(&self, subjects: &[Resource], now: i64) -> Probe {
        super::probe::of(&self.script, subjects[0].value, self.settings(now))
    }

    fn goals(&self, _: &Value) -> Vec<Goal> {
        super::goals::of(&self.script)
    }

    fn script(&self, _: &Value) -> Option<Script> {
        Some(Script {
            text: self.file.text().into(),
            line_in_file: Box::new(|line| line),
        })
    }

    fn entry_for(&self, subject: &Value) -> Result<Option<String>, Diagnostic> {
        runs_for(subject, self.release).map(|()| None)
    }

    fn changes(&self, subject: &Value) -> Vec<&'static Change> {
        self.script.changes(subject)
    }
}

/// Fails for a resource on which Argo CD runs no script at all.
pub(super) fn runs_for(resource: &Value, release: Release) -> Result<(), Diagnostic> {
    let note = deletion::pending(resource, release).and_then(|verdict| verdict.note);
    note.map_or(Ok(()), |note| Err(Diagnostic::new(note)))
}
