//! The reasons for a status, in words.

use healthpad_check::phrases::one_of;
use healthpad_check::vocabulary::{is_conditions, last_key};
use healthpad_lua::trace::Seen;
use healthpad_manifest::Path;
use healthpad_manifest::prose::{counted, listed};
use serde_json::Value;

use super::absence::first_absent;
use super::cause::{Cause, Reason, condition_of};

/// Of the clauses of a sentence, and of the things that one of them names.
const MOST_NAMED: usize = 3;
const MOST_IN_ALL: usize = 5;

/// What follows the verdict in its sentence. Empty if it depended on nothing.
pub fn because(cause: &Cause, resource: &Value) -> String {
    let of_condition = |path: &Path| condition_of(path, resource);
    let is_alike = |a: &Reason, b: &Reason| match (a, b) {
        (Reason::Is(a, one), Reason::Is(b, other)) => {
            one == other && of_condition(a).or(of_condition(b)).is_none()
        }
        (Reason::Lacks(a, _), Reason::Lacks(b, _)) => a == b,
        _ => false,
    };
    let (mut clauses, mut named, mut count) = (Vec::new(), Vec::new(), 0);
    for alike in cause.reasons.chunk_by(is_alike).take(MOST_NAMED) {
        let alike = &alike[..alike.len().min(MOST_NAMED)];
        count += alike.len();
        if count > MOST_IN_ALL {
            break;
        }
        let mut clause = clause(alike, resource);
        // A position in a list says little.
        let field = alike[0].field().filter(|path| last_key(path) != "type");
        if let Some((item, name)) = field.and_then(of_condition)
            && !named.contains(&item)
        {
            clause += &format!(" (the {name:.60} condition)");
            named.push(item);
        }
        if !clauses.contains(&clause) {
            clauses.push(clause);
        }
    }
    let has_lists = clauses.iter().any(|clause| clause.contains("` and `"));
    let clauses = match has_lists {
        true => clauses.join("; "),
        false => listed(clauses),
    };
    // A condition speaks for itself.
    let is_of_list = matches!(cause.reasons.first(), Some(Reason::Every(..)));
    match cause.is_by_default && named.is_empty() && !is_of_list {
        _ if clauses.is_empty() => clauses,
        true => format!(", because no other status applies: {clauses}"),
        false => format!(", because {clauses}"),
    }
}

fn clause(alike: &[Reason], resource: &Value) -> String {
    match &alike[0] {
        Reason::Is(_, value) => {
            let mut names = Vec::new();
            for path in alike.iter().filter_map(Reason::field) {
                let name = format!("`{}`", first_absent(path, resource));
                if !names.contains(&name) {
                    names.push(name);
                }
            }
            let verb = match (names.len(), value) {
                (1, _) => "is",
                (_, Seen::Nil) => "are",
                (2, _) => "are both",
                _ => "are all",
            };
            format!("{} {verb} {}", listed(names), state(value))
        }
        Reason::Length(path) => match path.find(resource) {
            Some(Value::Array(items)) if !items.is_empty() => {
                format!("`{path}` has {}", counted(items.len(), "item"))
            }
            Some(Value::Object(fields)) if !fields.is_empty() => format!("`{path}` is not empty"),
            _ => format!("`{path}` is empty"),
        },
        Reason::Every(list, Path(steps), value) if steps.is_empty() => {
            format!("every item of `{list}` is {}", state(value))
        }
        Reason::Every(list, field, value) if is_conditions(list) && last_key(field) == "status" => {
            format!("every condition in `{list}` is {value}")
        }
        Reason::Every(list, field, value) => {
            format!("`{field}` is {} in every item of `{list}`", state(value))
        }
        Reason::Lacks(list, _) => {
            let names = alike.iter().filter_map(|reason| match reason {
                Reason::Lacks(_, name) => Some(format!("{name:.60}")),
                _ => None,
            });
            let names = one_of(&Vec::from_iter(names));
            format!("`{list}` has no {names} condition")
        }
        Reason::Named(name, value) => format!("`{name}` is {value}"),
        Reason::Caught => "`pcall` catches an error".into(),
    }
}

fn state(value: &Seen) -> String {
    match value {
        Seen::Nil => "absent".into(),
        Seen::Table(_) => "present".into(),
        value => value.to_string(),
    }
}
