//! States in which something is not there, or not there yet.

use healthpad_manifest::{Path, Step};
use serde_json::{Value, json};

use super::change::{Action, Change, Likelihood, Topic};
use super::variants::Origin;
use crate::phrases::code;
use crate::vocabulary::{
    OBSERVED_GENERATION, condition_type, is_counter, is_set_by_api_server, is_within, items,
    last_key, parent, path_of,
};

pub fn changes(origin: &Origin) -> Vec<Change> {
    let mut changes = just_created(origin);
    for (read, value) in origin.found() {
        let path = &read.path;
        match path.0.last() {
            _ if path.0.len() < 2 => {}
            Some(Step::Index(_)) => changes.extend(unreported(origin, path, value)),
            _ => changes.extend(
                absent(origin, path, value)
                    .into_iter()
                    .chain(emptied(origin, path, value)),
            ),
        }
    }
    changes
}

fn just_created(origin: &Origin) -> Vec<Change> {
    let path = path_of(&["status"]);
    if !origin.reads.iter().any(|read| read.path == path) {
        return Vec::new();
    }
    let field = origin.fields.in_schema(&path);
    let status = &origin.resource["status"];
    let mut changes = Vec::new();
    let mut add = |topic, action, text: &str, likelihood| {
        changes.push(Change {
            topic,
            path: path.clone(),
            action,
            text: text.into(),
            likelihood,
        });
    };
    if let Some(default) = field.and_then(|field| field.default()) {
        let text = "the resource is just created and has the CRD's default `status`";
        add(
            Topic::JustCreated,
            Action::Set(default.clone()),
            text,
            Likelihood::Certain,
        );
        return changes;
    }
    if !status.is_null() {
        let text = "the resource is just created and has no `status`";
        add(
            Topic::JustCreated,
            Action::Remove,
            text,
            Likelihood::Certain,
        );
    }
    let may_be_empty =
        field.is_none_or(|field| !field.fields().any(|(_, field)| field.is_always_set()));
    if may_be_empty && *status != json!({}) {
        add(
            Topic::Absent,
            Action::Set(json!({})),
            "`status` is still empty",
            Likelihood::Likely,
        );
    }
    changes
}

fn absent(origin: &Origin, path: &Path, value: &Value) -> Option<Change> {
    let likelihood = chance_of_absence(origin, path, value)?;
    let holder = parent(path).find(origin.resource)?;
    let (topic, text) = if let Some(name) = condition_type(holder) {
        let (name, key) = (code(name), code(last_key(path)));
        (Topic::Absent, format!("the {name} condition has no {key}"))
    } else if is_status_counter(path, value) {
        (
            Topic::ZeroOmitted,
            format!("{} is 0 and so left out", code(path)),
        )
    } else {
        (Topic::Absent, format!("{} is absent", code(path)))
    };
    Some(Change {
        topic,
        path: path.clone(),
        action: Action::Remove,
        text,
        likelihood,
    })
}

pub fn is_status_counter(path: &Path, value: &Value) -> bool {
    is_within(path, "status") && value.is_u64() && is_counter(last_key(path))
}

/// None for a field that is there whenever its parent is.
fn chance_of_absence(origin: &Origin, path: &Path, value: &Value) -> Option<Likelihood> {
    let holder = parent(path).find(origin.resource)?;
    let key = last_key(path);
    if is_set_by_api_server(path)
        || condition_type(holder).is_some() && matches!(key, "type" | "status")
    {
        return None;
    }
    if let Some(field) = origin.fields.in_schema(path) {
        return (!field.is_always_set()).then_some(Likelihood::Likely);
    }
    if a_sibling_lacks(origin, path) {
        return Some(Likelihood::Likely);
    }
    if is_set_by_convention(path, holder) {
        return None;
    }
    let is_filled_in_later = is_within(path, "status") && path.0.len() == 2;
    let is_left_out_at_zero = is_status_counter(path, value) || value.is_array();
    Some(
        match is_filled_in_later || is_left_out_at_zero && is_within(path, "status") {
            true => Likelihood::Likely,
            false => Likelihood::Possible,
        },
    )
}

/// Without a CRD: the fields that API conventions require or fill in.
fn is_set_by_convention(path: &Path, holder: &Value) -> bool {
    let (key, place) = (last_key(path), parent(path));
    let is_item = matches!(place.0.last(), Some(Step::Index(_)));
    let is_identity = matches!(key, "name" | "type" | "kind" | "apiVersion" | "id" | "key");
    let fields = || holder.as_object().into_iter().flatten();
    if condition_type(holder).is_some() {
        // The standard condition type requires both, and it alone has these other fields.
        let has = |key| !holder[key].is_null();
        let is_standard = has("lastTransitionTime") && has(OBSERVED_GENERATION);
        key == "reason" && has("lastTransitionTime")
            || key == "message" && (is_standard || holder[key] == "")
    } else if is_item {
        let is_only_text =
            holder[key].is_string() && fields().filter(|(_, value)| value.is_string()).count() == 1;
        let is_report_on_reference =
            key == "conditions" && fields().any(|(key, _)| key.ends_with("Ref"));
        is_identity
            || key.ends_with("Ref")
            || is_only_text && fields().count() > 1
            || is_report_on_reference
    } else if place == path_of(&["spec"]) {
        matches!(key, "template" | "selector" | "updateStrategy")
    } else {
        is_identity && last_key(&place).ends_with("Ref")
    }
}

/// Whether another item of the same list shows that the field is optional.
fn a_sibling_lacks(origin: &Origin, path: &Path) -> bool {
    let list = parent(&parent(path)).find(origin.resource);
    let lacks = |item: &Value| item.is_object() && item[last_key(path)].is_null();
    list.is_some_and(|list| items(list).iter().take(100).any(lacks))
}

/// A controller adds its conditions one by one.
fn unreported(origin: &Origin, path: &Path, item: &Value) -> Option<Change> {
    let name = condition_type(item).filter(|_| is_within(path, "status"))?;
    let list = parent(path).find(origin.resource)?;
    // Without its only item the list is empty, which is a change of its own.
    (items(list).len() > 1).then(|| Change {
        topic: Topic::Absent,
        path: path.clone(),
        action: Action::Remove,
        text: format!("the {} condition is not reported yet", code(name)),
        likelihood: Likelihood::Likely,
    })
}

fn emptied(origin: &Origin, path: &Path, list: &Value) -> Option<Change> {
    let field = origin.fields.in_schema(path);
    let may_be_empty = field.is_none_or(|field| field.min_items() == 0);
    (may_be_empty && is_within(path, "status") && !items(list).is_empty()).then(|| Change {
        topic: Topic::Absent,
        path: path.clone(),
        action: Action::Set(json!([])),
        text: format!("{} is empty", code(path)),
        likelihood: Likelihood::Possible,
    })
}
