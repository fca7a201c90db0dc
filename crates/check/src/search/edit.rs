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
    Append(Value),
    /// Leaves a list or a map with what is at these positions, in this order.
    Pick(Vec<usize>),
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
        let value = match &self.action {
            Action::Remove => return self.remove(resource),
            Action::Pick(positions) => return self.pick(positions, resource),
            Action::Set(value) | Action::Append(value) => value,
        };
        let end = matches!(self.action, Action::Append(_)).then_some(&Step::Index(usize::MAX));
        *self.path.0.iter().chain(end).fold(resource, make) = value.clone();
    }

    fn pick(&self, positions: &[usize], resource: &mut Value) {
        fn picked<T, All: FromIterator<T>>(
            all: impl Iterator<Item = T>,
            positions: &[usize],
        ) -> All {
            let mut all: Vec<_> = all.map(Some).collect();
            positions
                .iter()
                .filter_map(|&at| all.get_mut(at)?.take())
                .collect()
        }
        match self.path.0.iter().try_fold(resource, child) {
            Some(Value::Array(items)) => *items = picked(items.drain(..), positions),
            Some(Value::Object(all)) => *all = picked(std::mem::take(all).into_iter(), positions),
            _ => {}
        }
    }

    fn remove(&self, resource: &mut Value) {
        let Some((last, above)) = self.path.0.split_last() else {
            return;
        };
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
