//! Changes to a resource, in its own terms.

use healthpad_manifest::prose::{listed, shortened};
use healthpad_manifest::{Path, Step, to_inline_yaml};
use serde_json::Value;

use super::changes::Change;
use crate::vocabulary::{condition_type, items, last_key, parent};

/// So many of the values that a field must not have are named.
const MOST_EXCLUDED: usize = 4;

/// What is said of one field, or of one condition.
pub struct Clause {
    /// The type of the condition that it is about.
    condition: Option<String>,
    /// None for the condition itself.
    field: Option<String>,
    pub predicate: String,
}

impl Clause {
    pub fn on(path: &Path, predicate: String) -> Clause {
        Clause {
            condition: None,
            field: Some(code(path)),
            predicate,
        }
    }

    /// `change` is one of the [`parts`](super::changes::parts) of a change to the `given` resource.
    pub fn of(change: &Change, given: &Value) -> Clause {
        let whole = change.after.as_ref().or(change.before.as_ref());
        if let Some(name) = whole.and_then(condition_type) {
            return Clause {
                condition: Some(name.into()),
                field: None,
                predicate: match &change.after {
                    Some(condition) => format!("is {}", word(&condition["status"])),
                    None => "is gone".into(),
                },
            };
        }
        let (key, holder) = (last_key(&change.path), parent(&change.path));
        let condition = holder.find(given).and_then(condition_type);
        let condition = change.condition.as_deref().or(condition).map(String::from);
        let is_status = condition.is_some() && key == "status" && change.after.is_some();
        let is_item = matches!(change.path.0.last(), Some(Step::Index(_)));
        let field = match (&condition, is_item && change.before.is_none()) {
            _ if is_status => None,
            (Some(_), _) => Some(code(key)),
            (None, true) => Some(code(&holder)),
            (None, false) => Some(code(&change.path)),
        };
        let predicate = match &change.after {
            None => "is gone".into(),
            Some(value) if is_status => format!("is {}", word(value)),
            Some(Value::Object(_) | Value::Array(_)) if is_item => {
                let is_first = holder.find(given).is_none_or(|list| items(list).is_empty());
                format!("has {} item", if is_first { "an" } else { "another" })
            }
            Some(value) if is_item && change.before.is_none() => {
                format!("holds {}", value_code(value))
            }
            Some(Value::Object(_)) if change.before.is_none() => "is set".into(),
            Some(Value::Object(_) | Value::Array(_)) => "is empty".into(),
            Some(value) if value == "" => "is empty".into(),
            Some(value @ (Value::Number(_) | Value::Bool(_))) => format!("is {value}"),
            Some(value) => format!("is {}", value_code(value)),
        };
        Clause {
            condition,
            field,
            predicate,
        }
    }
}

/// The clauses as one, which can follow "when" or "once".
pub fn joined(clauses: &[Clause]) -> String {
    let is_alike = |a: &Clause, b: &Clause| {
        let are_conditions = a.field.is_none() && b.field.is_none();
        let are_fields = a.condition.is_none() && b.condition.is_none();
        (are_conditions || are_fields)
            && a.predicate == b.predicate
            && a.predicate.starts_with("is ")
    };
    let mut last_condition = None;
    listed(clauses.chunk_by(is_alike).map(|alike| {
        let first = &alike[0];
        let is_same = first.condition == last_condition;
        last_condition = first.condition.clone().filter(|_| alike.len() == 1);
        let names = alike.iter().flat_map(|clause| &clause.condition);
        let names = listed(names.map(|name| word(&name.as_str().into())));
        let subject = match (&first.condition, &first.field) {
            (None, _) => listed(alike.iter().flat_map(|clause| clause.field.clone())),
            (_, None) if alike.len() > 1 => format!("the {names} conditions"),
            (_, None) => format!("the {names} condition"),
            (_, Some(field)) if is_same => format!("its {field}"),
            (_, Some(field)) => format!("the {names} condition's {field}"),
        };
        match alike.len() {
            1 => format!("{subject} {}", first.predicate),
            _ => format!("{subject} are{}", &first.predicate["is".len()..]),
        }
    }))
}

/// For a field that may hold anything but the `excluded` values.
pub fn anything_but(excluded: &[&Value], before: Option<&Value>) -> String {
    let names = || excluded.iter().map(|value| value_code(value));
    match (excluded, before) {
        ([], None) => "is set".into(),
        ([only], _) if *only == "" => "is not empty".into(),
        ([only], Some(before)) if *only == before => format!("is no longer {}", value_code(only)),
        ([only], _) => format!("is set, and not to {}", value_code(only)),
        ([one, other], _) => format!("is neither {} nor {}", value_code(one), value_code(other)),
        _ if (1..=MOST_EXCLUDED).contains(&excluded.len()) => {
            format!("is none of {}", listed(names()))
        }
        _ => "has a value that the check does not name".into(),
    }
}

/// A condition's type or status, which needs no marks if it is one word.
fn word(value: &Value) -> String {
    let is_word = |text: &&str| {
        (1..=60).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    let word = value.as_str().filter(is_word);
    word.map_or_else(|| value_code(value), String::from)
}

/// Users' text as a short piece of code within a sentence.
pub fn code(text: impl ToString) -> String {
    const LONGEST: usize = 120;
    let text = text.to_string().replace('`', "'");
    format!("`{}`", shortened(&text, LONGEST))
}

pub fn value_code(value: &Value) -> String {
    code(to_inline_yaml(value))
}
