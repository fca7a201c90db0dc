//! A CRD's schema and a resource, as lint asks about them.

use healthpad_check::FieldPath;
use healthpad_check::schema::{ANY_KEY, Place, Schema};
use healthpad_manifest::Step;
use serde_json::Value;

use super::{Shape, Shapes};

/// A resource that the script is for.
pub struct Example {
    pub resource: Value,
    pub schema: Option<Schema>,
}

impl Shapes for Example {
    /// A resource cannot show that a field never exists, but it does show what is a map.
    fn shape(&self, path: &FieldPath) -> Shape {
        match self.schema.as_ref().map(|schema| schema.shape(path)) {
            None | Some(Shape::Other) => {
                let mut found = path.find(&self.resource).into_iter();
                match found.find(|value| !value.is_null()) {
                    Some(Value::Object(_)) => Shape::Map,
                    Some(Value::Array(_)) => Shape::List,
                    _ => Shape::Other,
                }
            }
            Some(shape) => shape,
        }
    }
}

impl Shapes for Schema {
    fn shape(&self, path: &FieldPath) -> Shape {
        let path = self.concrete(path);
        let Some(field) = self.field(&path) else {
            return Shape::Other;
        };
        let is_closed = matches!(
            self.at(&path.join(Step::Key(ANY_KEY.into()))),
            Place::Undeclared { .. }
        );
        match field.type_name() {
            "array" => Shape::List,
            "object" if is_closed => {
                let is_given =
                    |name: &&str| self.at(&path.join(Step::Key((*name).into()))) == Place::Free;
                let header = ["apiVersion", "kind", "metadata"]
                    .into_iter()
                    .filter(is_given);
                Shape::Object(
                    field
                        .fields()
                        .map(|(name, _)| name)
                        .chain(header)
                        .map(String::from)
                        .collect(),
                )
            }
            "object" => Shape::Map,
            _ => Shape::Other,
        }
    }
}
