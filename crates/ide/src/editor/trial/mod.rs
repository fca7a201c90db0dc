//! Runs the cases of a file's checks, and says each result where the check decided it.

mod runner;

use std::sync::Arc;

use healthpad_check::Files;
use healthpad_check::suite::Plan;
use healthpad_manifest::prose::{counted, shortened};
use healthpad_manifest::{Diagnostic, Severity, Span, TextFile};

use super::nearby::Nearby;
use super::reading::Reading;
use super::{OpenFile, Preferences, Target};
use runner::{Ran, Runner, State};

const LONGEST_LENS: usize = 100;

/// All that the cases need of an open file, to be run on another thread.
pub struct Trial {
    file: TextFile,
    nearby: Arc<Nearby>,
    preferences: Preferences,
}

#[derive(Default)]
pub struct Tried {
    pub lenses: Vec<Lens>,
    pub failures: Vec<Failure>,
}

/// A few words to show above a line.
pub struct Lens {
    pub span: Span,
    pub text: String,
    pub opens: Target,
}

pub struct Failure {
    pub finding: Diagnostic,
    /// The suite, and where the case is written in it.
    pub case: Option<(TextFile, Span)>,
}

impl OpenFile {
    /// None if it holds no check.
    pub fn trial(&self) -> Option<Trial> {
        (self.reading.count() > 0).then(|| Trial {
            file: self.reading.file.clone(),
            nearby: self.nearby.clone(),
            preferences: self.preferences,
        })
    }
}

impl Trial {
    /// `files` has the text that is in the editor. `now` is in Unix seconds. The rest of the cases
    /// are left out once the result `is_stale`.
    pub fn run(&self, files: &dyn Files, now: i64, is_stale: &dyn Fn() -> bool) -> Tried {
        let reading = Reading::of(&self.file, self.preferences);
        let plan = Plan {
            patience: Some(1),
            ..Plan::at(now, self.preferences.release)
        };
        let runner = Runner {
            reading: &reading,
            nearby: &self.nearby,
            files,
            plan,
            is_stale,
        };
        let mut tried = Tried::default();
        runner.each_check(|position, check, results| {
            let label = check.label(&reading.file);
            let mut lens = |span: &Span, text: &str, fixture| {
                tried.lenses.push(Lens {
                    span: span.clone(),
                    text: shortened(&text.replace(char::is_control, " "), LONGEST_LENS),
                    opens: Target {
                        check: position,
                        fixture,
                    },
                })
            };
            if let Some(summary) = summary(&results, self.nearby.is_cut) {
                lens(&label, &summary, None);
            }
            lens(&label, Target::TITLE, None);
            for ran in results {
                let span = ran.decided.clone().unwrap_or(label.clone());
                lens(&span, &ran.in_short(), ran.fixture.clone());
                if let State::Failed(cause) | State::Crashed(cause) = &ran.state {
                    let finding = Diagnostic {
                        rule: "case".into(),
                        severity: match ran.state {
                            State::Crashed(_) => Severity::Warning,
                            _ => Severity::Error,
                        },
                        ..reading
                            .file
                            .error(Some(span), format!("`{}` {cause}", ran.name))
                    };
                    let case = ran.case;
                    tried.failures.push(Failure { finding, case });
                }
            }
        });
        tried
    }
}

impl Target {
    pub const TITLE: &str = "Open in the playground";
}

impl Ran {
    fn in_short(&self) -> String {
        let name = &self.name;
        match &self.state {
            State::Passed(word) => format!("✔ {name}: {word}"),
            State::Judged(word) => format!("{name}: {word}"),
            State::Failed(cause) | State::Crashed(cause) => format!("✖ {name} {cause}"),
            State::NotRun(cause) => format!("{name} is not run. {cause}"),
        }
    }
}

/// None unless a case expects something.
fn summary(results: &[Ran], is_cut: bool) -> Option<String> {
    let is_case = |ran: &&Ran| !matches!(ran.state, State::Judged(_) | State::Crashed(_));
    let has_passed = |ran: &&Ran| matches!(ran.state, State::Passed(_));
    let cases = results.iter().filter(is_case).count();
    let passed = results.iter().filter(has_passed).count();
    let rest = match is_cut {
        true => ", and there are too many files here to look for more",
        false => "",
    };
    (cases > 0).then(|| format!("{passed} of {} passed{rest}", counted(cases, "case")))
}
