//! The YAML strings that have nothing to do with health, but stop every entry when they are wrong.

use healthpad_manifest::{Diagnostic, first_tree, go_json};
use serde_json::Value;

use super::Embedded;

pub(super) enum Shape {
    /// A number or a boolean does too.
    Text,
    Flag,
    List(&'static Shape),
    Map(&'static [(&'static str, Shape)]),
}

const TEXTS: Shape = Shape::List(&Shape::Text);

pub(super) const IGNORE_RULES: Shape = Shape::Map(&[
    ("jsonPointers", TEXTS),
    ("jqPathExpressions", TEXTS),
    ("managedFieldsManagers", TEXTS),
]);

pub(super) const KNOWN_TYPES: Shape = Shape::List(&Shape::Map(&[
    ("field", Shape::Text),
    ("type", Shape::Text),
]));

pub(super) const COMPARE_OPTIONS: Shape = Shape::Map(&[
    ("ignoreAggregatedRoles", Shape::Flag),
    ("ignoreResourceStatusField", Shape::Text),
    ("ignoreDifferencesOnResourceUpdates", Shape::Flag),
]);

impl Shape {
    pub fn check_yaml(&self, name: &str, yaml: &Embedded) -> Result<(), Diagnostic> {
        let tree = first_tree(yaml.text()).map_err(|error| yaml.error_within(error))?;
        let value = tree.map_or(Value::Null, |tree| tree.to_value());
        self.check(name, &value)
            .map_err(|cause| yaml.diagnostic(cause))
    }

    pub fn check(&self, name: &str, value: &Value) -> Result<(), String> {
        let wanted = match (self, value) {
            (_, Value::Null) | (Shape::Flag, Value::Bool(_)) => return Ok(()),
            (Shape::Text, Value::String(_) | Value::Number(_) | Value::Bool(_)) => return Ok(()),
            (Shape::List(shape), Value::Array(items)) => {
                let item = format!("{name}[]");
                return items.iter().try_for_each(|value| shape.check(&item, value));
            }
            (Shape::Map(fields), Value::Object(map)) => {
                return fields.iter().try_for_each(|(name, shape)| {
                    let mut values = go_json::field(map, name).into_iter();
                    values.try_for_each(|(_, value)| shape.check(name, value))
                });
            }
            (Shape::Text, _) => "a string",
            (Shape::Flag, _) => "`true` or `false`",
            (Shape::List(_), _) => "a list",
            (Shape::Map(_), _) => "a map",
        };
        Err(format!("`{name}` must be {wanted}."))
    }
}
