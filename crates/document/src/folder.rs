//! A tree of files as someone drops it: one check, or many in Argo CD's layout.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use healthpad_check::Files;
use healthpad_manifest::Diagnostic;
use serde::{Deserialize, Serialize};

use crate::link::is_plain_path;
use crate::{DISCOVERY_FILE, MAX_FILES, MAX_UNPACKED_BYTES, Workspace};

/// A folder that holds one of these, or a system's check or suite, is a check.
const ACTION_FILES: [&str; 2] = [DISCOVERY_FILE, "actions/action_test.yaml"];

/// What tools leave in a folder or a zip unasked.
const CLUTTER: [&str; 4] = [".git", "__MACOSX", ".DS_Store", "Thumbs.db"];

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Folder {
    #[serde(with = "crate::wire::files")]
    files: BTreeMap<String, Arc<[u8]>>,
    bytes: usize,
    left_out: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FolderError {
    #[error("This is not a zip file, or it is cut short.")]
    NotAZip,
    #[error("The files are over the unpacked size limit of {} MiB.", MAX_UNPACKED_BYTES >> 20)]
    TooLarge,
    #[error("The files are over the file count limit of {MAX_FILES} files.")]
    TooManyFiles,
}

impl Folder {
    /// Whether a path is one that [`Folder::add`] ignores, so that it need not be read.
    pub fn is_clutter(name: &str) -> bool {
        name.split('/').any(|part| CLUTTER.contains(&part))
    }

    /// Adds a file by its path, with `/` between folders. A path that leads outside is left out.
    pub fn add(&mut self, name: &str, bytes: &[u8]) -> Result<(), FolderError> {
        if Folder::is_clutter(name) {
            return Ok(());
        }
        if self.files.len() + self.left_out.len() >= MAX_FILES {
            return Err(FolderError::TooManyFiles);
        }
        if name.len() + bytes.len() > self.room() {
            return Err(FolderError::TooLarge);
        }
        self.bytes += name.len() + bytes.len();
        if !is_plain_path(name) {
            self.leave_out(name, "its path leads outside the folder");
        } else if self.files.contains_key(name) {
            self.leave_out(name, "another file has the same name");
        } else {
            self.files.insert(name.to_owned(), bytes.into());
        }
        Ok(())
    }

    /// The same, in the place of any file of that name.
    pub fn replace(&mut self, name: &str, bytes: &[u8]) -> Result<(), FolderError> {
        if let Some(old) = self.files.remove(name) {
            self.bytes -= name.len() + old.len();
        }
        self.add(name, bytes)
    }

    /// How many more bytes the size limit allows.
    pub fn room(&self) -> usize {
        MAX_UNPACKED_BYTES.saturating_sub(self.bytes)
    }

    /// A sentence for each file that could not be taken.
    pub fn left_out(&self) -> &[String] {
        &self.left_out
    }

    pub(crate) fn leave_out(&mut self, name: &str, reason: &str) {
        self.left_out
            .push(format!("{name:?} is left out: {reason}."));
    }

    /// The path of each check's folder, in order. That of the top is empty.
    pub fn checks(&self) -> Vec<&str> {
        let systems = healthpad_systems::ALL.iter();
        let own =
            systems.flat_map(|system| system.check_file().into_iter().chain([system.suite_file]));
        let marks: Vec<_> = own.chain(ACTION_FILES).collect();
        let folders = self.files.keys().filter_map(|name| {
            marks.iter().find_map(|file| {
                let folder = name.strip_suffix(file)?;
                folder.strip_suffix('/').or(folder.is_empty().then_some(""))
            })
        });
        let folders: BTreeSet<_> = folders.collect();
        // A fixture may well be called `flux.yaml`.
        let holds_fixtures = |folder: &str| {
            let mut starts = folder.match_indices("testdata");
            starts.any(|(start, _)| folders.contains(folder[..start].trim_end_matches('/')))
        };
        folders
            .iter()
            .copied()
            .filter(|folder| !holds_fixtures(folder))
            .collect()
    }

    /// The files below `check`, with the libraries open as they are for Argo CD's own folders.
    pub fn open(&self, check: &str) -> Workspace {
        let mut workspace = Workspace::default();
        let files = self.below(check);
        workspace.files = files
            .map(|(name, bytes)| (name.to_owned(), bytes.clone()))
            .collect();
        workspace.settings.open_libs = true;
        let system = workspace.systems_in_use().next();
        workspace.show_system(system.unwrap_or(healthpad_systems::default()));
        workspace.settings.folder = workspace.place_of(check);
        let shown = workspace.shown_resource();
        let mut cases = workspace.suite_cases().into_iter();
        workspace.settings.now = cases
            .find(|(file, _)| file == shown)
            .and_then(|(_, case)| case.now);
        workspace
    }

    /// The files whose paths pass a test.
    pub fn only(&self, keep: impl Fn(&str) -> bool) -> Folder {
        let mut folder = Folder::default();
        for (name, bytes) in self.files.iter().filter(|(name, _)| keep(name)) {
            folder.bytes += name.len() + bytes.len();
            folder.files.insert(name.clone(), bytes.clone());
        }
        folder
    }

    /// Each file below a folder, by its path from there.
    pub fn below(&self, folder: &str) -> impl Iterator<Item = (&str, &Arc<[u8]>)> {
        let prefix = match folder {
            "" => String::new(),
            _ => format!("{folder}/"),
        };
        let files = self.files.range(prefix.clone()..);
        files.map_while(move |(name, bytes)| Some((name.strip_prefix(&prefix)?, bytes)))
    }
}

impl From<&Workspace> for Folder {
    fn from(workspace: &Workspace) -> Folder {
        let files = workspace.files.clone();
        let bytes = files
            .iter()
            .map(|(name, bytes)| name.len() + bytes.len())
            .sum();
        Folder {
            files,
            bytes,
            left_out: Vec::new(),
        }
    }
}

impl Files for Folder {
    fn read(&self, file: &Path) -> Result<String, Diagnostic> {
        let bytes = self.files.get(&slashed(file));
        let bytes = bytes.ok_or_else(|| Diagnostic::new("There is no such file."))?;
        Ok(String::from_utf8_lossy(bytes).into_owned())
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let folder = slashed(folder);
        let names = self
            .below(&folder)
            .flat_map(|(name, _)| name.split('/').next());
        let names: BTreeSet<_> = names.collect();
        names.into_iter().map(String::from).collect()
    }
}

fn slashed(path: &Path) -> String {
    let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}
