//! Drafts a first health script from a resource or a CRD.

mod script;
mod shape;

use healthpad_manifest::Identity;
use serde_json::Value;

use healthpad_check::schema::Schema;
use shape::Shape;

/// For the kind of `resource`, or the kind that it defines if it is a CRD.
pub fn script_for(resource: &Value, schema: Option<&Schema>) -> String {
    if let Some(defined) = Schema::stored(resource) {
        return script::write(&defined.kind, &Shape::of_schema(&defined));
    }
    let shape = schema.map_or_else(|| Shape::conventional(resource), Shape::of_schema);
    script::write(
        &Identity::of(resource).kind,
        &shape.with_values_of(resource),
    )
}
