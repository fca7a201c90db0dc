//! Which schema a resource has.

use healthpad_check::schema::{Definitions, Schema};
use healthpad_document::Workspace;
use healthpad_manifest::{Diagnostic, TextFile};
use serde_json::Value;

/// The CRDs at hand.
#[derive(Default)]
pub struct Schemas {
    definitions: Option<Definitions>,
    /// The file that they were asked for from, so that a resource which it lacks is a mistake.
    demanded: Option<String>,
}

impl Schemas {
    pub fn from_file(file: &TextFile) -> Result<Schemas, Diagnostic> {
        let definitions = Definitions::read(file.text());
        Ok(Schemas {
            definitions: Some(definitions.map_err(|error| error.in_file(file.name()))?),
            demanded: Some(file.name().into()),
        })
    }

    pub(crate) fn kept_in(workspace: &Workspace) -> Schemas {
        Schemas {
            definitions: Definitions::read(&workspace.text(Workspace::CRD)).ok(),
            demanded: None,
        }
    }

    pub(crate) fn of(&self, resource: &Value) -> Result<Option<Schema>, Diagnostic> {
        let schema = self
            .definitions
            .as_ref()
            .map(|known| known.schema_of(resource));
        match (schema.transpose(), &self.demanded) {
            (Err(error), Some(file)) => Err(error.in_file(file)),
            (schema, _) => Ok(schema.unwrap_or_default()),
        }
    }

    /// The stored version of this `group/Kind` or, without one, of the only CRD.
    pub(crate) fn sole(&self, kind: Option<&str>) -> Option<Schema> {
        self.definitions.as_ref()?.stored(kind)
    }

    pub(crate) fn if_any(&self, resource: &Value) -> Option<Schema> {
        self.of(resource).unwrap_or_default()
    }
}
