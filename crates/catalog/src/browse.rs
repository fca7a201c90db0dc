//! A tree of checks as a list: what each folder holds.

use std::path::Path;

use healthpad_argo as argo;
use healthpad_check::Files;
use healthpad_document::Workspace;
use healthpad_manifest::Identity;
use serde::{Deserialize, Serialize};

use crate::Catalog;

/// One check's folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    fn health_check_for(&self, resource: &Identity) -> Option<String> {
        // A dropped tree may have folders above its groups.
        let root = self
            .files
            .checks()
            .into_iter()
            .find(|check| check.contains('/'));
        let root = root.and_then(|check| Path::new(check).ancestors().nth(2));
        let root = root.unwrap_or(Path::new(""));
        let release = argo::releases::or_default(argo::releases::parse(&self.name).ok());
        let script = argo::script_for(&self.files, root, resource, release)?;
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
    /// Whether every word of a search is in the folder's path or an action's name, in any case. A
    /// kind may be written as in a manifest, in argocd-cm or for `kubectl`.
    pub fn answers(&self, search: &str) -> bool {
        let text = format!("{} {}", self.folder, self.actions.join(" ")).to_ascii_lowercase();
        let search = search.to_ascii_lowercase();
        let words = search.split([' ', '/', '_', '*', '"']);
        let mut words = words.filter(|word| !is_filler(word));
        let is_group = |word: &str| word.contains('.') && fits(&self.group, word);
        let has_group = words.clone().any(is_group);
        let is_kind = |word: &str| {
            let stems = ["", "s", "es", "ies"].map(|ending| word.strip_suffix(ending));
            let mut stems = stems.into_iter().flatten();
            stems.any(|stem| (stem == word || stem.len() > 2) && text.contains(stem))
                || has_group && fits(&self.kind, word)
        };
        // The name of a CRD, such as `certificates.cert-manager.io`.
        let is_both = |(kind, group): (&str, &str)| is_kind(kind) && is_group(group);
        words.all(|word| {
            is_kind(word) || is_group(word) || word.split_once('.').is_some_and(is_both)
        })
    }
}

/// A key such as `kind:`, or an API version such as `v1beta1`.
fn is_filler(word: &str) -> bool {
    word.ends_with(':') || matches!(word.as_bytes(), [] | [b'v', b'0'..=b'9', ..])
}

/// Whether a folder's name, in which `_` is any text, may stand for a word.
fn fits(name: &str, word: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name == word || name.contains('_') && name.split('_').all(|piece| word.contains(piece))
}
