//! A place in a resource as far as a check's text tells, which may stand for many fields.

use serde_json::Value;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FieldPath(pub Vec<Key>);

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Key {
    Name(String),
    /// Counts from 1.
    Position(usize),
    /// Any item of a list or value of a map.
    Each,
}

impl FieldPath {
    pub fn last_name(&self) -> Option<&str> {
        match self.0.last()? {
            Key::Name(name) => Some(name),
            _ => None,
        }
    }

    pub fn parent(&self) -> Option<FieldPath> {
        Some(FieldPath(self.0.split_last()?.1.to_vec()))
    }

    /// Whether this is a list of Kubernetes conditions, going by its name.
    pub fn is_conditions(&self) -> bool {
        self.last_name()
            .is_some_and(|name| name == "conditions" || name.ends_with("Conditions"))
    }

    /// A value for each item that the path goes through. It is null where a field is absent.
    pub fn find<'v>(&self, resource: &'v Value) -> Vec<&'v Value> {
        self.0.iter().fold(vec![resource], |values, key| {
            let children = |value: &'v Value| match (key, value) {
                (Key::Name(name), _) => vec![&value[name]],
                (Key::Position(position), _) => vec![&value[position.wrapping_sub(1)]],
                (Key::Each, Value::Array(items)) => items.iter().collect(),
                (Key::Each, Value::Object(entries)) => entries.values().collect(),
                (Key::Each, _) => Vec::new(),
            };
            values.into_iter().flat_map(children).collect()
        })
    }
}
