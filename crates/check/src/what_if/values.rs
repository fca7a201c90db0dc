//! States in which a field has another of its values.

use healthpad_manifest::{Path, Step};
use serde_json::{Value, json};

use super::absence::is_status_counter;
use super::change::{Action, Change, Likelihood, Topic};
use super::variants::Origin;
use crate::phrases::{code, value_code};
use crate::vocabulary::{
    CONDITION_STATUSES, condition_type, is_set_by_api_server, is_within, items, last_key, parent,
};

pub fn changes(origin: &Origin) -> Vec<Change> {
    let mut changes = Vec::new();
    for read in &origin.reads {
        let path = &read.path;
        let Some(holder) = parent(path)
            .find(origin.resource)
            .filter(|holder| holder.is_object())
        else {
            continue;
        };
        let (key, value) = (last_key(path), &holder[last_key(path)]);
        if is_set_by_api_server(path) || condition_type(holder).is_some() && key == "type" {
            continue;
        }
        changes.extend(further_conditions(origin, path, value));
        let (others, likelihood) = other_values(origin, path, holder);
        for other in others.into_iter().filter(|other| other != value) {
            let subject = match (condition_type(holder), key) {
                (Some(name), "status") => format!("the {} condition", code(name)),
                (Some(name), key) => format!("the {} of {}", code(key), code(name)),
                (None, _) => code(path),
            };
            changes.push(Change {
                topic: Topic::OtherValue,
                path: path.clone(),
                text: format!("{subject} is {}", value_code(&other)),
                action: Action::Set(other),
                likelihood,
            });
        }
    }
    changes
}

fn other_values(origin: &Origin, path: &Path, holder: &Value) -> (Vec<Value>, Likelihood) {
    let (key, value) = (last_key(path), &holder[last_key(path)]);
    let field = origin.fields.in_schema(path);
    let allowed: Vec<_> = field
        .iter()
        .flat_map(|field| field.allowed())
        .cloned()
        .collect();
    if !allowed.is_empty() {
        return (allowed, Likelihood::Likely);
    }
    let is_flag = value.is_boolean() || field.is_some_and(|field| field.type_name() == "boolean");
    let is_truth = value == "True"
        || value == "False"
        || condition_type(holder).is_some() && value == "Unknown";
    if is_flag {
        return (vec![true.into(), false.into()], Likelihood::Likely);
    } else if is_truth && key == "status" {
        return (
            CONDITION_STATUSES.map(Value::from).into(),
            Likelihood::Likely,
        );
    } else if let Some(count) = value.as_u64().filter(|_| is_status_counter(path, value)) {
        let others = [
            Some(0),
            Some(count.checked_sub(1).unwrap_or(1)).filter(|&other| other > 0),
        ];
        return (
            others.into_iter().flatten().map(Value::from).collect(),
            Likelihood::Likely,
        );
    }
    let is_alike = |other: &&Value| match value {
        Value::Null => {
            path.0.len() > 1 && key != "status" && origin.fields.shape(path).suits(other)
        }
        Value::String(_) => other.is_string() && *other != "True" && *other != "False",
        Value::Number(_) => other.is_number(),
        _ => false,
    };
    // Go leaves an empty string out, and that is a change of its own.
    let compared = origin.fields.named(path).filter(|other| *other != "");
    let likelihood = match is_within(path, "status") && !value.is_null() {
        true => Likelihood::Likely,
        false => Likelihood::Possible,
    };
    (compared.filter(is_alike).cloned().collect(), likelihood)
}

/// The conditions that the check knows and the list lacks, each shaped like the first in the list.
fn further_conditions(origin: &Origin, path: &Path, list: &Value) -> Vec<Change> {
    let conditions = items(list);
    let Some(model) = conditions
        .first()
        .filter(|first| condition_type(first).is_some())
    else {
        return Vec::new();
    };
    let type_path = path.join(Step::Index(0)).join(Step::Key("type".into()));
    let field = origin.fields.in_schema(&type_path);
    let is_allowed = |name: &&Value| {
        field.is_none_or(|field| {
            field.allowed().next().is_none() || field.allowed().any(|allowed| allowed == *name)
        })
    };
    let is_new = |name: &&Value| {
        conditions
            .iter()
            .all(|condition| condition["type"] != **name)
    };
    let names = origin
        .fields
        .named(&type_path)
        .filter(is_allowed)
        .filter(is_new);
    let mut changes = Vec::new();
    for name in names.filter_map(Value::as_str) {
        for status in ["True", "False"] {
            let mut condition = model.clone();
            condition["type"] = name.into();
            condition["status"] = status.into();
            condition["reason"] = name.into();
            condition["message"] = format!("{name} is {status}").into();
            changes.push(Change {
                topic: Topic::OtherValue,
                path: path.clone(),
                action: Action::Append(condition),
                text: format!(
                    "a {} condition is added as {}",
                    code(name),
                    value_code(&json!(status))
                ),
                likelihood: Likelihood::Possible,
            });
        }
    }
    changes
}
