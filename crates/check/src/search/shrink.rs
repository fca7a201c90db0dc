//! Takes from a resource all that does not matter.

use healthpad_manifest::{Path, Step};
use serde_json::Value;

use super::changes;
use super::edit::Edit;
use super::fit::is_essential;
use crate::input::header_of;
use crate::schema::Schema;

/// One edit may make room for another, but hardly more often than this.
const MOST_ROUNDS: usize = 4;

/// The smallest part of a resource that `holds`. Its kind and its name stay.
pub fn shrink(resource: &Value, holds: &mut dyn FnMut(&Value) -> bool) -> Value {
    towards(&header_of(resource), resource, None, &mut |smaller| {
        Some(holds(smaller))
    })
}

/// Undoes what sets a resource apart from `base`, for as long as it `holds`. None from that ends it.
pub fn towards(
    base: &Value,
    resource: &Value,
    schema: Option<&Schema>,
    holds: &mut dyn FnMut(&Value) -> Option<bool>,
) -> Value {
    let mut resource = resource.clone();
    let is_required = |path: &Path| {
        schema
            .and_then(|it| it.field(path))
            .is_some_and(|it| it.is_always_set())
    };
    for _ in 0..MOST_ROUNDS {
        // The last is taken first, so that no edit moves the item that a later one is about.
        let undoing = changes::between(&resource, base).into_iter();
        let mut edits: Vec<_> = undoing.map(|it| Edit::to(&it.path, it.after)).collect();
        let mut has_shrunk = false;
        while let Some(edit) = edits.pop() {
            let smaller = edit.applied(&resource);
            let is_lost = edit.path.find(&smaller).is_none()
                && (is_essential(&resource, &edit.path) || is_required(&edit.path));
            match (!is_lost).then(|| holds(&smaller)) {
                Some(None) => return resource,
                Some(Some(true)) => (resource, has_shrunk) = (smaller, true),
                _ if edit == Edit::to(&edit.path, None) => {
                    edits.extend(removals(&resource, &edit.path));
                }
                _ => {}
            }
        }
        if !has_shrunk {
            break;
        }
    }
    resource
}

/// Of each thing that a list or a map holds.
fn removals(resource: &Value, path: &Path) -> Vec<Edit> {
    let steps: Vec<_> = match path.find(resource) {
        Some(Value::Array(items)) => (0..items.len()).map(Step::Index).collect(),
        Some(Value::Object(fields)) => fields.keys().cloned().map(Step::Key).collect(),
        _ => Vec::new(),
    };
    let removal = |step| Edit::to(&path.join(step), None);
    steps.into_iter().map(removal).collect()
}
