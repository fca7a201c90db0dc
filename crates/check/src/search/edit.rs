//! One step from a state of a resource to another.

use healthpad_manifest::{Path, Step};
use serde_json::{Value, json};

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Edit {
    pub path: Path,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Action {
    Remove,
    /// Makes the maps and lists above it too. An index past a list's end adds an item.
    Set(Value),
}

impl Edit {
    /// No value removes the field.
    pub fn to(path: &Path, value: Option<Value>) -> Edit {
        Edit {
            path: path.clone(),
            action: value.map_or(Action::Remove, Action::Set),
        }
    }

    pub fn applied(&self, resource: &Value) -> Value {
        let mut resource = resource.clone();
        self.apply(&mut resource);
        resource
    }

    pub fn apply(&self, resource: &mut Value) {
        let Some((last, above)) = self.path.0.split_last() else {
            return;
        };
        if let Action::Set(value) = &self.action {
            *self.path.0.iter().fold(resource, make) = value.clone();
            return;
        }
        match (above.iter().try_fold(resource, child), last) {
            (Some(Value::Object(fields)), Step::Key(key)) => drop(fields.shift_remove(key)),
            (Some(Value::Array(items)), &Step::Index(index)) if index < items.len() => {
                items.remove(index);
            }
            _ => {}
        }
    }
}

fn child<'a>(value: &'a mut Value, step: &Step) -> Option<&'a mut Value> {
    match step {
        Step::Key(key) => value.get_mut(key),
        Step::Index(index) => value.get_mut(index),
    }
}

fn make<'a>(value: &'a mut Value, step: &Step) -> &'a mut Value {
    match step {
        Step::Key(key) => {
            if !value.is_object() {
                *value = json!({});
            }
            &mut value[key]
        }
        Step::Index(index) => {
            if !value.is_array() {
                *value = json!([]);
            }
            let items = value.as_array_mut().expect("it was just made a list");
            let index = items.len().min(*index);
            items.extend((index == items.len()).then_some(Value::Null));
            &mut items[index]
        }
    }
}
