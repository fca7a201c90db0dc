//! The one sentence under a verdict.

use healthpad_check::{Source, Status};
use healthpad_lua::trace::Seen;
use serde_json::Value;

use super::clauses::because;
use crate::{Assessment, Traced};

pub fn of(
    assessment: &Assessment,
    Traced { trace, cause }: &Traced,
    resource: &Value,
    line: &dyn Fn(u32) -> u32,
) -> String {
    let verdict = match &assessment.result {
        Ok(verdict) => verdict,
        Err(error) => {
            return match (error.line, cause) {
                (Some(at), _) => format!("Unknown, because the script fails at line {}.", line(at)),
                (None, Some(cause)) => format!(
                    "Unknown, because Argo CD refuses what line {} returns.",
                    line(cause.chosen.line)
                ),
                (None, None) => "Unknown, because the script fails.".into(),
            };
        }
    };
    let status = verdict.status;
    let cause = match cause {
        _ if verdict.source == Source::PendingDeletion => {
            return format!(
                "{status}, because `metadata.deletionTimestamp` is set. No check runs then."
            );
        }
        _ if trace.cut => return format!("{status}, after a run too long to follow to its end."),
        Some(cause) => cause,
        None if status == Status::Empty => {
            return "No status, because the script ends without returning one.".into();
        }
        None => return format!("{status}, as the script returned it."),
    };
    let (line, value) = (line(cause.chosen.line), &cause.chosen.value);
    let start = match status {
        Status::Empty => format!("No status: line {line} returns nothing that Argo CD can read"),
        Status::Unknown if !cause.is_exit && *value != Seen::String("Unknown".into()) => {
            format!("Unknown: line {line} sets the status to {value}")
        }
        _ => format!("{status} at line {line}"),
    };
    format!("{start}{}.", because(cause, resource))
}
