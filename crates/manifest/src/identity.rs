//! How a resource names itself.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A resource's type and name. Whatever it leaves out is empty.
///
/// It prints as `apps/Deployment shop/web`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    pub group: String,
    pub kind: String,
    pub namespace: String,
    pub name: String,
}

pub const NO_KIND: &str = "This has no `kind`, so there is no telling which check is for it.";

impl Identity {
    pub fn of(resource: &Value) -> Identity {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let api_version = text(&resource["apiVersion"]);
        let (group, kind) = match api_version.split_once('/') {
            None => (String::new(), text(&resource["kind"])),
            // Kubernetes forgets the kind too when it cannot read the version.
            Some((_, version)) if version.contains('/') => Default::default(),
            Some((group, _)) => (group.to_owned(), text(&resource["kind"])),
        };
        Identity {
            group,
            kind,
            namespace: text(&resource["metadata"]["namespace"]),
            name: text(&resource["metadata"]["name"]),
        }
    }

    /// `apps/Deployment`, or the kind alone in the core group.
    pub fn group_kind(&self) -> String {
        qualified(&self.group, &self.kind)
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = qualified(&self.namespace, &self.name);
        f.write_str(format!("{} {name}", self.group_kind()).trim())
    }
}

fn qualified(scope: &str, name: &str) -> String {
    if scope.is_empty() {
        return name.to_owned();
    }
    format!("{scope}/{name}")
}
