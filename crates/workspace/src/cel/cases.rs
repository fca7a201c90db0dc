//! The cases of a CEL check. A suite expects the system's own status, and its message.

use healthpad_cel::{Check, Detail, Options, Problem, System};

use super::{message, status};
use crate::{Cases, Expected, Judgement, Status, Workspace};

/// After this many, the rest would only keep the user waiting, a second or more each.
const MOST_OVER_LIMIT: usize = 2;

pub fn cases(workspace: &Workspace, system: System, now: i64) -> Cases {
    let mut judge = CaseJudge::new(
        system,
        &workspace.text(Workspace::check_file_of(Some(system))),
    );
    let suite = Workspace::suite_file_of(Some(system));
    Cases::run(workspace, suite, |case, text| {
        judge.judge(text, case.now.unwrap_or(now))
    })
}

/// Whether a system's verdict says what Argo CD's does. Eno only tells ready from not ready.
pub fn agrees(argo_cd: Status, system: System, other: Status) -> bool {
    match (system, other) {
        (System::Eno, Status::Progressing) => !matches!(argo_cd, Status::Healthy | Status::Empty),
        _ => argo_cd == other,
    }
}

/// A check, read once for all its cases.
pub struct CaseJudge {
    check: Result<Check, Problem>,
    over_limit: usize,
}

impl CaseJudge {
    pub fn new(system: System, check: &str) -> CaseJudge {
        CaseJudge {
            check: Check::read(system, check),
            over_limit: 0,
        }
    }

    /// A check that its system refuses gives nothing to expect. An error while it runs does.
    pub fn judge(&mut self, resources: &str, now: i64) -> Judgement {
        let check = match &self.check {
            Ok(_) if self.over_limit == MOST_OVER_LIMIT => {
                return Err("Not run, because the cases before it passed a limit.".into()).into();
            }
            Ok(check) => check,
            Err(problem) => {
                return Err(format!("The check cannot be read: {}", problem.error)).into();
            }
        };
        let report = match check.judge_text(resources, Options { now, trace: false }) {
            Ok(report) => report,
            Err(problem) => {
                self.over_limit += usize::from(problem.input == healthpad_cel::Input::Check);
                return Err(problem.error.to_string()).into();
            }
        };
        let message = message(&report);
        if matches!(report.detail, Detail::Rejected(_)) {
            return Err(message).into();
        }
        let hidden = report
            .errors
            .iter()
            .filter(|_| matches!(report.detail, Detail::Eno(_)));
        Judgement {
            health: status(report.health),
            read_clock: false,
            caveats: hidden
                .map(|error| {
                    format!(
                        "This case has an error that Eno hides: `{}`.",
                        error.message
                    )
                })
                .collect(),
            result: Ok(Expected {
                status: report.status,
                message,
            }),
        }
    }
}
