//! A tree of checks as a list: what each folder holds.

use std::path::Path;

use healthpad_argo as argo;
use healthpad_check::Files;
use healthpad_document::Workspace;
use healthpad_manifest::Identity;

use crate::Catalog;

/// One check's folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub folder: String,
    /// The last two parts of the folder. In either, `_` stands for any text.
    pub group: String,
    pub kind: String,
    pub has_health: bool,
    pub actions: Vec<String>,
}

impl Catalog {
    pub fn entries(&self) -> Vec<Entry> {
        let entry = |folder: &str| {
            let mut parts = folder.rsplit('/').map(String::from);
            let files = || self.files.below(folder).map(|(path, _)| path);
            let action = |path: &str| {
                Some(
                    path.strip_prefix("actions/")?
                        .strip_suffix("/action.lua")?
                        .to_owned(),
                )
            };
            Entry {
                folder: folder.into(),
                kind: parts.next().unwrap_or_default(),
                group: parts.next().unwrap_or_default(),
                has_health: files().any(|path| path == Workspace::SCRIPT),
                actions: files().filter_map(action).collect(),
            }
        };
        self.files.checks().into_iter().map(entry).collect()
    }

    /// The folder whose health script Argo CD would run for a resource.
    pub fn health_check_for(&self, resource: &Identity) -> Option<String> {
        // A dropped tree may have folders above its groups.
        let root = self
            .files
            .checks()
            .into_iter()
            .find(|check| check.contains('/'));
        let root = root.and_then(|check| Path::new(check).ancestors().nth(2));
        let root = root.unwrap_or(Path::new(""));
        let script = argo::script_for(&self.files, root, resource, argo::releases::DEFAULT)?;
        Some(script.parent()?.to_string_lossy().replace('\\', "/"))
    }

    /// The same or, if there is none, the folder with the resource's actions.
    pub fn check_for(&self, resource: &Identity) -> Option<String> {
        let kind = resource.group_kind();
        let own = || {
            self.files.checks().into_iter().find(|check| {
                *check == kind || check.ends_with(&format!("/{kind}")) && kind.contains('/')
            })
        };
        self.health_check_for(resource)
            .or_else(|| own().map(String::from))
    }

    /// The files of a check that are yet to be downloaded.
    pub fn unfetched(&self, folder: &str) -> Vec<String> {
        let prefix = format!("{folder}/");
        let blobs = self
            .upstream
            .iter()
            .flat_map(|upstream| upstream.blobs.range(prefix.clone()..));
        let listed = blobs
            .map(|(path, _)| path)
            .take_while(|path| path.starts_with(&prefix));
        listed
            .filter(|path| self.files.read(Path::new(path)).is_err())
            .cloned()
            .collect()
    }
}

impl Entry {
    /// Whether every word of a search is in the folder's path or an action's name, in any case.
    pub fn answers(&self, search: &str) -> bool {
        let text = format!("{} {}", self.folder, self.actions.join(" ")).to_lowercase();
        let search = search.to_lowercase();
        search.split([' ', '/']).all(|word| text.contains(word))
    }
}
