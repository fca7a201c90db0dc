//! Where a path stops existing, and what is there instead.

use healthpad_manifest::prose::some_of;
use healthpad_manifest::{Path, Step, nearest};
use serde_json::{Map, Value};

const MOST_LISTED: usize = 6;

/// The start of the path, up to its first step that the resource lacks.
pub fn first_absent(path: &Path, resource: &Value) -> Path {
    let starts = (1..=path.0.len()).map(|length| Path(path.0[..length].to_vec()));
    let mut absent = starts.filter(|start| start.find(resource).is_none_or(Value::is_null));
    absent.next().unwrap_or_else(|| path.clone())
}

/// A field beside the absent one whose name is nearly the same.
pub fn near_miss(absent: &Path, resource: &Value) -> Option<Path> {
    let (parent, name, fields) = siblings(absent, resource)?;
    let nearest = nearest(name, fields.keys().map(String::as_str))?;
    Some(parent.join(Step::Key(nearest.into())))
}

/// What the map that lacks a field has instead.
pub fn neighbours(absent: &Path, resource: &Value) -> Option<String> {
    let (parent, _, fields) = siblings(absent, resource).filter(|(at, ..)| !at.0.is_empty())?;
    Some(match fields.len() {
        0 => format!("`{parent}` is empty"),
        _ => format!("`{parent}` has {}", names(fields.keys())),
    })
}

pub fn names<'a>(names: impl Iterator<Item = &'a String>) -> String {
    some_of(names.map(|name| format!("`{name:.60}`")), MOST_LISTED)
}

fn siblings<'a>(
    path: &'a Path,
    resource: &'a Value,
) -> Option<(Path, &'a str, &'a Map<String, Value>)> {
    let (Step::Key(name), steps) = path.0.split_last()? else {
        return None;
    };
    let parent = Path(steps.to_vec());
    let fields = parent.find(resource)?.as_object()?;
    Some((parent, name, fields))
}
