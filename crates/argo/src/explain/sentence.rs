//! The one sentence under a verdict.

use healthpad_check::{Source, Status};
use healthpad_lua::trace::{Cause, Reason, Seen, Trace};
use healthpad_manifest::prose::listed;
use healthpad_manifest::{Path, Step};
use serde_json::Value;

use super::absence::first_absent;
use super::status_cause;
use crate::Assessment;

const MOST_REASONS: usize = 3;
/// A longer test is named by its line.
const LONGEST_TEST: usize = 48;

pub fn of(
    assessment: &Assessment,
    trace: &Trace,
    resource: &Value,
    line: &dyn Fn(u32) -> u32,
) -> String {
    let verdict = match &assessment.result {
        Ok(verdict) => verdict,
        Err(error) => {
            let exit = trace.exit.as_ref().map(|exit| &exit.chosen);
            return match (error.line, exit) {
                (Some(at), _) => format!("Unknown, because the script fails at line {}.", line(at)),
                (None, Some(exit)) => format!(
                    "Unknown, because Argo CD refuses what line {} returns.",
                    line(exit.line)
                ),
                (None, None) => "Unknown, because the script fails.".into(),
            };
        }
    };
    let status = verdict.status;
    let at = |start: String, cause: &Cause| format!("{start}{}.", because(cause, resource, line));
    match (status_cause(trace), &trace.exit) {
        _ if verdict.source == Source::PendingDeletion => {
            format!("{status}, because `metadata.deletionTimestamp` is set. No check runs then.")
        }
        _ if trace.cut => format!("{status}, after a run too long to follow to its end."),
        (Some(cause), _)
            if cause.chosen.value == Seen::String(status.as_str().into())
                && status != Status::Empty =>
        {
            at(
                format!("{status} at line {}", line(cause.chosen.line)),
                cause,
            )
        }
        (Some(cause), _) if status == Status::Unknown => {
            let (line, value) = (line(cause.chosen.line), &cause.chosen.value);
            at(
                format!("Unknown: line {line} sets the status to {value}"),
                cause,
            )
        }
        (_, Some(exit)) if status == Status::Empty => {
            let line = line(exit.chosen.line);
            at(
                format!("No status: line {line} returns nothing that Argo CD can read"),
                exit,
            )
        }
        (_, Some(exit)) => at(format!("{status} at line {}", line(exit.chosen.line)), exit),
        (_, None) if status == Status::Empty => {
            "No status, because the script ends without returning one.".into()
        }
        (_, None) => format!("{status}, as the script returned it."),
    }
}

fn because(cause: &Cause, resource: &Value, line: &dyn Fn(u32) -> u32) -> String {
    let mut clauses: Vec<String> = Vec::new();
    let mut named_items = Vec::new();
    for reason in telling(&cause.reasons, resource) {
        let mut clause = clause(reason, resource, line);
        if let Some((item, name)) = list_item(reason, resource)
            && !named_items.contains(&item)
        {
            clause += &format!(" (the {name:.60} condition)");
            named_items.push(item);
        }
        if !clauses.contains(&clause) && clauses.len() < MOST_REASONS {
            clauses.push(clause);
        }
    }
    match clauses.is_empty() {
        true => String::new(),
        false => format!(", because {}", listed(clauses)),
    }
}

/// Leaves out a condition's type where its other fields name it anyway, and that a map or list
/// is present unless there is nothing else to say.
fn telling<'r>(reasons: &'r [Reason], resource: &Value) -> Vec<&'r Reason> {
    let is_implied = |path: &Path| match path.0.split_last() {
        Some((Step::Key(key), item @ [.., Step::Index(_)])) if key == "type" => {
            let mut others = reasons.iter().filter_map(field);
            others.any(|other| other.0.starts_with(item) && other != path)
        }
        _ => path.find(resource).and_then(size).is_some_and(|size| {
            let mut others = reasons.iter().filter_map(field);
            size > 0 || others.any(|other| other != path && other.0.starts_with(&path.0))
        }),
    };
    let telling = reasons
        .iter()
        .filter(|reason| !field(reason).is_some_and(is_implied));
    match telling.collect::<Vec<_>>() {
        none if none.is_empty() => reasons.last().into_iter().collect(),
        some => some,
    }
}

fn size(value: &Value) -> Option<usize> {
    let items = value.as_array().map(Vec::len);
    items.or_else(|| value.as_object().map(|fields| fields.len()))
}

fn field(reason: &Reason) -> Option<&Path> {
    match reason {
        Reason::Is(fact) => fact.field.as_ref(),
        Reason::NoItem { .. } => None,
    }
}

fn clause(reason: &Reason, resource: &Value, line: &dyn Fn(u32) -> u32) -> String {
    let fact = match reason {
        Reason::Is(fact) => fact,
        Reason::NoItem { list, test } if test.text.len() <= LONGEST_TEST => {
            return format!("no item of `{list}` passes `{}`", test.text);
        }
        Reason::NoItem { list, test } => {
            return format!(
                "no item of `{list}` passes the test at line {}",
                line(test.line)
            );
        }
    };
    match (&fact.field, &fact.value) {
        (Some(path), Seen::Nil) => format!("`{}` is absent", first_absent(path, resource)),
        (Some(path), Seen::Table(_)) => match path.find(resource).and_then(size) {
            Some(0) => format!("`{path}` is empty"),
            _ => format!("`{path}` is present"),
        },
        (Some(path), value) => format!("`{path}` is {value}"),
        (None, value) => format!("`{}` is {value}", fact.text),
    }
}

/// The condition that a reason is about, and its type: a position in a list says little.
pub fn list_item<'a>(reason: &Reason, resource: &'a Value) -> Option<(Path, &'a str)> {
    let (last, item @ [.., Step::Key(list), Step::Index(_)]) = field(reason)?.0.split_last()?
    else {
        return None;
    };
    let item = Path(item.to_vec());
    let name = item.find(resource)?["type"].as_str()?;
    let applies = list.to_lowercase().ends_with("conditions") && *last != Step::Key("type".into());
    applies.then_some((item, name))
}
