//! The words for fields, values and conditions, which "Healthy once" and a table's rows share.

use healthpad_manifest::prose::{listed, shortened};
use healthpad_manifest::{Path, to_inline_yaml};
use serde_json::Value;

use crate::input::header_of;
use crate::search::edit::Edit;
use crate::search::wording::change;
use crate::vocabulary::{parent, path_of};

/// Between two fields with one value.
pub const SAME_AS: &str = "the same as";

/// Users' text as a short piece of code within a sentence.
pub fn code(text: impl ToString) -> String {
    const LONGEST: usize = 120;
    let text = text.to_string().replace('`', "'");
    format!("`{}`", shortened(&text, LONGEST))
}

pub fn value_code(value: &Value) -> String {
    code(to_inline_yaml(value))
}

/// What a field holds. A number or a boolean needs no marks.
pub fn value(value: &Value) -> String {
    match value {
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        _ => value_code(value),
    }
}

/// A condition's type or status, which needs no marks if it is one word.
pub fn word(value: &Value) -> String {
    let is_word = |text: &&str| {
        (1..=60).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    let word = value.as_str().filter(is_word);
    word.map_or_else(|| value_code(value), String::from)
}

/// By the [`word`] of its type, or of several.
pub fn the_condition(types: &str) -> String {
    format!("the {types} condition")
}

pub fn one_of(values: &[String]) -> String {
    match values {
        [before @ .., last] if !before.is_empty() => format!("{} or {last}", before.join(", ")),
        _ => values.concat(),
    }
}

pub fn none_of(values: &[String]) -> String {
    match values {
        [only] => format!("not {only}"),
        [one, other] => format!("neither {one} nor {other}"),
        _ => format!("none of {}", listed(values.to_vec())),
    }
}

/// `exclusion` is from [`none_of`].
pub fn set_but(exclusion: &str) -> String {
    format!("set but {exclusion}")
}

/// What a small resource has beyond its kind and name, and a field that it `lacks`, as one clause.
pub fn in_words(resource: &Value, lacks: Option<&Path>) -> String {
    let mut bare = header_of(resource);
    // What is there only as the place of the missing field goes without saying.
    let is_empty = |path: &Path| {
        path.find(resource)
            .and_then(Value::as_object)
            .is_some_and(|map| map.is_empty())
    };
    let place = lacks.map(parent).filter(is_empty);
    for path in place
        .into_iter()
        .chain([path_of(&["metadata", "generation"])])
    {
        Edit::to(&path, path.find(resource).cloned()).apply(&mut bare);
    }
    match lacks.map(|path| format!("{} is not set", code(path))) {
        Some(absence) if bare == *resource => absence,
        Some(absence) => format!("{} and {absence}", change(&bare, resource)),
        None => change(&bare, resource),
    }
}
