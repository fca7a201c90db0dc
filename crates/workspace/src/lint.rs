//! Lint for a workspace, and a CRD's schema as lint asks about it.

use healthpad_argo::lint::{self, FieldPath, Key, Options, Shape, Shapes};
pub use healthpad_argo::lint::{Edit, Finding, Fix, Severity};
use healthpad_manifest::{Path, Step};
use serde_json::Value;

use crate::schema::{Field, Place, Schema};
use crate::{Workspace, rewrite};

/// The findings in the health script. One that is past a limit has none: its verdict says so.
pub fn findings(workspace: &Workspace) -> Vec<Finding> {
    with_options(workspace, |script, options| {
        lint::lint(script, options).unwrap_or_default()
    })
}

/// The same for the text of an action or discovery script.
pub fn action_findings(script: &str) -> Vec<Finding> {
    let options = Options {
        is_action: true,
        ..Options::default()
    };
    lint::lint(script, options).unwrap_or_default()
}

/// The edits that apply every safe fix to the health script.
pub fn safe_edits(workspace: &Workspace) -> Vec<Edit> {
    with_options(workspace, |script, options| {
        lint::fix(script, options).map_or(Vec::new(), |fixed| rewrite::edits(script, &fixed.text))
    })
}

fn with_options<T>(workspace: &Workspace, work: impl Fn(&str, Options) -> T) -> T {
    let shown = workspace.first_resource(workspace.shown_resource());
    let known = shown.ok().map(|(resource, _)| Known {
        schema: schema_of(workspace, &resource),
        resource,
    });
    let options = Options {
        open_libs: workspace.settings.open_libs,
        is_action: false,
        shapes: known.as_ref().map(|known| known as &dyn Shapes),
    };
    work(&workspace.text(Workspace::SCRIPT), options)
}

struct Known {
    resource: Value,
    schema: Option<Schema>,
}

impl Shapes for Known {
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

pub(crate) fn schema_of(workspace: &Workspace, resource: &Value) -> Option<Schema> {
    Schema::of(&workspace.text(Workspace::CRD), resource).ok()
}

/// The field that the schema declares at a script's path.
pub(crate) fn declared<'s>(schema: &'s Schema, path: &FieldPath) -> Option<Field<'s>> {
    schema.field(&concrete(schema, path))
}

fn concrete(schema: &Schema, path: &FieldPath) -> Path {
    path.0.iter().fold(Path::default(), |so_far, key| {
        let is_list = || {
            schema
                .field(&so_far)
                .is_some_and(|field| field.type_name() == "array")
        };
        so_far.join(match key {
            Key::Name(name) => Step::Key(name.clone()),
            Key::Each if !is_list() => Step::Key(ANY_KEY.into()),
            Key::Each | Key::Position(_) => Step::Index(0),
        })
    })
}

/// No schema names such a field.
const ANY_KEY: &str = "*";

impl Shapes for Schema {
    fn shape(&self, path: &FieldPath) -> Shape {
        let path = concrete(self, path);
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
