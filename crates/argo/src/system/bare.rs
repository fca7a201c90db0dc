//! One script that judges every resource, whatever its kind.

use healthpad_check::probe::{Conclusion, Literals, Probe, Read, Stance};
use healthpad_check::{Change, Check, Options, Release, Report, Status};
use healthpad_lua::trace::{self, Trace};
use healthpad_manifest::{Diagnostic, Resource, TextFile};
use serde_json::Value;

use crate::analysis::literals;
use crate::{HealthScript, Settings, deletion, explain};

/// Working out a trace burns no fuel, but takes time.
const EFFORT_PER_TRACED_STEP: u64 = 1_000;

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
        probe(&self.script, subjects[0].value, self.settings(now))
    }

    fn literals(&self, _: &Value) -> Literals {
        literals_of(&self.script)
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

pub(super) fn literals_of(script: &HealthScript) -> Literals {
    let tree = script.script().map(|script| script.tree());
    tree.map(literals::of).unwrap_or_default()
}

/// Without the sentences, which a search never reads.
pub(super) fn probe(script: &HealthScript, resource: &Value, settings: Settings) -> Probe {
    let burnt_before = script.fuel_burnt();
    let (assessment, trace) = script.trace(resource, settings);
    let conclusion = match assessment.result {
        Ok(verdict) => Conclusion {
            stance: match verdict.status {
                // Only a result that Argo CD rejects comes with a note of ours.
                Status::Empty | Status::Unknown if verdict.note.is_some() => Stance::Invalid,
                status => Stance::of(status),
            },
            status: verdict.status.to_string(),
            message: verdict.message,
            file: None,
            line: deciding_line(&trace),
            note: verdict.note,
        },
        Err(error) => Conclusion {
            // Without a line, the script ran to its end and it is the result that is refused.
            stance: if error.line.is_some() || trace.exit.is_none() {
                Stance::Crash
            } else {
                Stance::Invalid
            },
            status: Status::Unknown.to_string(),
            message: error.text,
            file: None,
            line: error.line.or_else(|| deciding_line(&trace)),
            note: error.hint,
        },
    };
    let steps: u64 = trace
        .statements
        .iter()
        .map(|visited| 1 + u64::from(visited.runs))
        .sum();
    let read = |read: trace::Read| Read {
        path: read.path,
        is_walked: read.walked,
    };
    Probe {
        conclusion,
        is_vacuous: false,
        is_partial: trace.cut,
        reads: trace.reads.into_iter().map(read).collect(),
        effort: script.fuel_burnt() - burnt_before + steps * EFFORT_PER_TRACED_STEP,
    }
}

fn deciding_line(trace: &Trace) -> Option<u32> {
    let status = trace
        .returned
        .iter()
        .find(|(key, _)| key.eq_ignore_ascii_case("status"));
    let cause = status.map(|(_, cause)| cause).or(trace.exit.as_ref())?;
    Some(cause.chosen.line)
}
