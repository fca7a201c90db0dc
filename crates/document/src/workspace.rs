//! The user's document: named files and a few settings.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use healthpad_check::{Release, SystemInfo};
use healthpad_manifest::TextFile;
use healthpad_manifest::prose::excerpt;
use healthpad_systems as systems;
use serde::{Deserialize, Serialize};

use crate::recognise::is_yaml;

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
    /// Where the check belongs in Argo CD's layout, if it came from there or the user has said so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// The key in argocd-cm that the script is for. Without one, that follows from the resources.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    /// The kind that the action scripts are for. Without one, that follows from the resources.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actions_for: Option<String>,
    /// Whether they are copies from the open configuration, and are saved along with the script.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub saves_actions: bool,
    /// Which resource is on show, counting from 0, when the file on show holds several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<usize>,
    /// The id of the system on show, which may be from a later release. Without one, it is the default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub system: Option<String>,
    /// The release of Argo CD whose rules and bundled checks apply. Without one, it is 3.6.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub argocd: Option<String>,
    /// Settings from a later release, kept so that passing through this one loses nothing.
    #[serde(flatten)]
    pub unknown: serde_json::Map<String, serde_json::Value>,
}

/// One of the two editors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pane {
    Check,
    Resource,
}

impl Workspace {
    /// The script's file name, as in Argo CD's own layout.
    pub const SCRIPT: &str = "health.lua";
    /// The test suite's file name.
    pub const SUITE: &str = "health_test.yaml";
    /// The folder for what travels in links, but is never a case and is not for committing.
    pub const PRIVATE: &str = ".healthpad/";
    /// The pinned copy of the script.
    pub const BEFORE: &str = ".healthpad/before.lua";
    /// The CRD of the resources.
    pub const CRD: &str = ".healthpad/crd.yaml";
    pub(crate) const FIRST_RESOURCE: &str = "testdata/resource.yaml";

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

    pub fn has_text(&self, file: &str) -> bool {
        !self.file(file).trim_ascii().is_empty()
    }

    pub fn has_script(&self) -> bool {
        self.has_text(Self::SCRIPT)
    }

    pub fn text_file(&self, name: &str) -> TextFile {
        TextFile::new(name, self.text(name))
    }

    /// The system on show. In the place of one that this release lacks, it is the default one.
    pub fn system(&self) -> &'static SystemInfo {
        let named = self.settings.system.as_deref().and_then(systems::find);
        named.unwrap_or(systems::default())
    }

    /// Says so if the workspace names a system, or a release of one, that this healthpad lacks.
    pub fn unknown_system(&self) -> Option<String> {
        let id = self.settings.system.as_deref();
        let Some(id) = id.filter(|id| systems::find(id).is_none()) else {
            return self.release().err();
        };
        Some(format!(
            "This is a check for `{}`, a system from a newer healthpad. Its files are all here, \
             but this release cannot run it.",
            excerpt(id)
        ))
    }

    /// The release that was chosen for the system on show. Fails for one that this healthpad lacks.
    pub fn release(&self) -> Result<Option<Release>, String> {
        self.release_of(self.system())
    }

    pub fn release_of(&self, system: &SystemInfo) -> Result<Option<Release>, String> {
        let supported = system.features.releases;
        let chosen = self
            .settings
            .argocd
            .as_ref()
            .filter(|_| !supported.is_empty());
        chosen
            .map(|text| Release::among(text, supported))
            .transpose()
    }

    /// The default system is left out of links, which releases from before the others can then open.
    pub fn show_system(&mut self, system: &SystemInfo) {
        self.settings.system = (system != systems::default()).then(|| system.id.into());
    }

    /// Those that have a check here, or that need none and have a suite or are on show.
    pub fn systems_in_use(&self) -> impl Iterator<Item = &'static SystemInfo> {
        systems::ALL.iter().copied().filter(|&system| {
            let has_check = system.check_file().is_some_and(|file| self.has_text(file));
            let is_wanted = self.files.contains_key(system.suite_file) || self.system() == system;
            has_check || !system.needs_check() && is_wanted
        })
    }

    /// The file of the check on show. Empty for a system with fixed rules.
    pub fn check_file(&self) -> &'static str {
        self.system().check_file().unwrap_or_default()
    }

    /// The copy of that check which compare takes as "before".
    pub fn pinned_file(&self) -> String {
        match self.check_file() {
            Self::SCRIPT => Self::BEFORE.into(),
            file => format!("{}before.{file}", Self::PRIVATE),
        }
    }

    pub fn file_in(&self, pane: Pane) -> &str {
        match pane {
            Pane::Check => self.check_file(),
            Pane::Resource => self.shown_resource(),
        }
    }

    /// Shows a file's resource: the one at `item`, or else its first.
    pub fn show_resource(&mut self, file: impl Into<String>, item: Option<usize>) {
        self.settings.resource = Some(file.into());
        self.settings.item = item;
    }

    /// The names of the files that hold resources, in order.
    pub fn resource_names(&self) -> impl Iterator<Item = &str> {
        let names = self.files.keys().map(String::as_str);
        names.filter(|name| Self::is_resource(name))
    }

    /// Whether a file of this name is a resource to judge, and not a check, a suite or a note.
    pub fn is_resource(name: &str) -> bool {
        let Some((stem, _)) = name.rsplit_once('.').filter(|_| is_yaml(name)) else {
            return false;
        };
        let mut checks = systems::ALL.iter().filter_map(|system| system.check_file());
        let is_check = checks.any(|file| file.strip_suffix(".yaml") == Some(stem));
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
