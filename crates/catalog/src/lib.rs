//! Argo CD's bundled checks as data: one file that holds a release's `resource_customizations`.
//!
//! `docs/hosting.md` describes the format.

mod browse;
#[cfg(not(target_family = "wasm"))]
pub mod executable;
pub mod github;
mod texts;

use std::collections::BTreeMap;

use healthpad_document::recognise::{is_catalog, is_yaml};
use healthpad_document::{Folder, MAX_UNPACKED_BYTES, is_plain_path};
use healthpad_manifest::{Diagnostic, Identity};
use serde::{Deserialize, Serialize};

pub use browse::Entry;

/// The folder of an Argo CD checkout that holds the checks.
pub const BUNDLED_FOLDER: &str = "resource_customizations";

const VERSION: u64 = 1;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Catalog {
    /// What to call it, usually the release: `v3.4.3`.
    pub name: String,
    /// Whose work the files are, and on what terms.
    pub notice: String,
    /// The licence's whole text. Empty if none came with the files.
    pub license: String,
    #[serde(with = "texts")]
    pub files: Folder,
    /// Set in a downloaded catalogue, which gets a check's fixtures only once it is opened.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub upstream: Option<Upstream>,
}

/// The commit of Argo CD that a catalogue was downloaded from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Upstream {
    pub commit: String,
    /// Git's id for each file at that commit, fetched or not.
    pub blobs: BTreeMap<String, String>,
}

/// The file: its version, and what that version holds.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Versioned<T> {
    healthpad_catalog: u64,
    #[serde(flatten)]
    content: T,
}

impl Catalog {
    pub fn new(name: &str, license: String, files: Folder) -> Catalog {
        let terms = match license.is_empty() {
            true => "No licence came with them. Add it before you pass this file on.",
            false => "Their licence is the text under \"license\".",
        };
        Catalog {
            name: name.into(),
            notice: format!(
                "These are the unchanged {BUNDLED_FOLDER} of {name}. They are the work of their \
                 own authors and no part of healthpad. {terms}"
            ),
            license,
            files,
            upstream: None,
        }
    }

    pub fn parse(text: &str) -> Result<Catalog, Diagnostic> {
        Catalog::check_size(text.len())?;
        let text = text.trim_start_matches('\u{feff}');
        let damaged = |error| match is_catalog(text.as_bytes()) {
            true => Diagnostic::new(format!("The catalogue is damaged: {error}.")),
            false => Diagnostic::new("This is not a catalogue. `healthpad catalog` makes one."),
        };
        let version = serde_json::from_str::<Versioned<()>>(text).map_err(damaged)?;
        if version.healthpad_catalog != VERSION {
            return Err(Diagnostic::new(format!(
                "The catalogue is of version {}, and this healthpad reads version {VERSION}. \
                 A newer healthpad may open it.",
                version.healthpad_catalog
            )));
        }
        let catalog: Catalog = serde_json::from_str(text).map_err(damaged)?;
        match &catalog.upstream {
            Some(upstream) if !upstream.is_plain() => Err(Diagnostic::new(
                "The catalogue is damaged: `upstream` names no commit, or a path outside it.",
            )),
            _ => Ok(catalog),
        }
    }

    /// The file's text, with a line for each file inside.
    pub fn to_text(&self) -> Result<String, Diagnostic> {
        let file = Versioned {
            healthpad_catalog: VERSION,
            content: self,
        };
        let text = serde_json::to_string_pretty(&file).expect("a catalogue is plain data") + "\n";
        Catalog::check_size(text.len())?;
        Ok(text)
    }

    /// Refuses a file of this many bytes before it is read.
    pub fn check_size(bytes: usize) -> Result<(), Diagnostic> {
        let limit = MAX_UNPACKED_BYTES >> 20;
        match bytes > MAX_UNPACKED_BYTES {
            true => Err(Diagnostic::new(format!(
                "The catalogue is over the size limit of {limit} MiB."
            ))),
            false => Ok(()),
        }
    }

    /// The name and the scripts alone, which are all that a lookup needs.
    pub fn scripts(&self) -> Catalog {
        Catalog {
            name: self.name.clone(),
            files: self.files.only(is_script),
            ..Catalog::default()
        }
    }

    /// The scripts that can apply to a resource: little to send to a worker.
    pub fn for_kind(&self, resource: &Identity) -> Folder {
        let folder = resource.group_kind() + "/";
        self.files
            .only(|path| is_script(path) && (path.starts_with(&folder) || path.contains('_')))
    }

    /// Whether a file belongs in a catalogue: a script, a suite or a fixture.
    pub fn takes(path: &str) -> bool {
        is_script(path) || is_yaml(path)
    }

    /// A key that sorts `v3.9.1` before `v3.10.0-rc1`, that before `v3.10.0`, and other names last.
    pub fn release(&self) -> impl Ord + use<> {
        let (number, candidate) = self.name.split_once('-').unwrap_or((&self.name, ""));
        let parts = number.trim_start_matches('v').split('.');
        let parts: Vec<_> = parts.map(|part| part.parse().unwrap_or(u32::MAX)).collect();
        (parts, candidate.is_empty(), self.name.clone())
    }
}

impl Upstream {
    /// These become parts of an address, which must not lead to another repository.
    fn is_plain(&self) -> bool {
        is_git_id(&self.commit) && self.blobs.keys().all(|path| is_plain_path(path))
    }
}

fn is_script(path: &str) -> bool {
    path.ends_with(".lua")
}

fn is_git_id(text: &str) -> bool {
    matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
