//! The user's document: named files and a few settings.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Request, System};

/// Everything that a user edits, saves and shares.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Workspace {
    /// Exact bytes by relative path, with `/` between folders. Shared, so that a copy is cheap.
    #[serde(with = "crate::wire::files")]
    pub files: BTreeMap<String, Arc<[u8]>>,
    #[serde(with = "crate::wire::settings")]
    pub settings: Settings,
}

/// Stored in links. A new setting needs a default that keeps the meaning of older links.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    /// What the user calls the workspace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Argo CD's `useOpenLibs`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub open_libs: bool,
    /// A fixed clock in Unix seconds. Without one, scripts see the real time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub now: Option<i64>,
    /// The name of the resource file on show.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resource: Option<String>,
    /// Where the check belongs in Argo CD's layout, if its resources' `<group>/<Kind>` does not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// The key in argocd-cm that the script is for. Without one, that follows from the resources.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    /// Which resource is on show, counting from 0, when the file on show holds several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<usize>,
    /// The system whose check is on show. Without one, that is Argo CD.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub system: Option<System>,
    /// Settings from a later release, kept so that passing through this one loses nothing.
    #[serde(flatten)]
    pub unknown: serde_json::Map<String, serde_json::Value>,
}

impl Workspace {
    /// The script's file name, as in Argo CD's own layout.
    pub const SCRIPT: &str = "health.lua";
    /// The test suite's file name.
    pub const SUITE: &str = "health_test.yaml";
    /// The folder for what travels in links, but is never a case and is not for committing.
    pub const PRIVATE: &str = ".healthpad/";
    const FIRST_RESOURCE: &str = "testdata/resource.yaml";

    /// A file's bytes. A file that does not exist yet is empty.
    pub fn file(&self, name: &str) -> &[u8] {
        self.files.get(name).map_or(&[], |bytes| bytes)
    }

    /// A file as the editors and the checks take it.
    pub fn text(&self, name: &str) -> Cow<'_, str> {
        String::from_utf8_lossy(self.file(name))
    }

    pub fn set_file(&mut self, name: &str, bytes: impl AsRef<[u8]>) {
        self.files.insert(name.to_owned(), bytes.as_ref().into());
    }

    /// Asks for the verdict on one resource file. A fixed clock overrides `real_time`.
    pub fn request(&self, resource: &str, real_time: i64) -> Request {
        Request {
            explain: false,
            script: self.text(Self::SCRIPT).into_owned(),
            resource: self.text(resource).into_owned(),
            open_libs: self.settings.open_libs,
            now: self.settings.now.unwrap_or(real_time),
        }
    }

    /// The names of the files that hold resources, in order.
    pub fn resource_names(&self) -> impl Iterator<Item = &str> {
        let names = self.files.keys().map(String::as_str);
        names.filter(|name| Self::is_resource(name))
    }

    /// Whether a file of this name is a resource to judge, and not a check, a suite or a note.
    pub fn is_resource(name: &str) -> bool {
        let Some((stem, "yaml" | "yml" | "json")) = name.rsplit_once('.') else {
            return false;
        };
        let is_check = matches!(stem, "eno" | "ocm" | "flux");
        let is_suite = stem.ends_with("_test") && !stem.contains('/');
        let is_apart = name.starts_with(Self::PRIVATE) || name.starts_with("actions/");
        !(is_check || is_suite || is_apart)
    }

    /// The resource file on show: the chosen one, else the first, else the name for a new one.
    pub fn shown_resource(&self) -> &str {
        let chosen = self.settings.resource.as_deref();
        chosen
            .filter(|name| self.files.contains_key(*name))
            .or_else(|| self.resource_names().next())
            .unwrap_or(Self::FIRST_RESOURCE)
    }
}
