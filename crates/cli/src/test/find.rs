//! Finds the suites below a path.

use std::path::{Path, PathBuf};

use healthpad_ide::suites::Kind;
use healthpad_ide::{Diagnostic, Workspace};

use super::report::InputError;
use crate::disk::{fault, source_of, unreadable, walk};

/// A suite that was found.
pub struct SuiteFile {
    pub kind: Kind,
    /// Its folder, as the user would write it.
    pub shown: PathBuf,
    /// Its folder from the root, so that the folders above it are known even when the user gave `.`.
    pub real: PathBuf,
}

impl SuiteFile {
    pub fn path(&self) -> PathBuf {
        self.real.join(self.kind.file_name())
    }

    /// Shows an error on its line of the file.
    pub fn input_error(&self, error: &Diagnostic) -> InputError {
        let file = self.name_of(&error.file);
        InputError::new(
            &Diagnostic {
                file,
                ..error.clone()
            },
            source_of(error).text(),
        )
    }

    /// A file's path as the user would write it.
    pub fn name_of(&self, file: impl AsRef<Path>) -> String {
        let file = file.as_ref();
        let above = self.real.ancestors().zip(self.shown.ancestors());
        let mut alike = above.enumerate().take_while(|(level, (real, shown))| {
            *level == 0 || self.real.strip_prefix(real).ok() == self.shown.strip_prefix(shown).ok()
        });
        let name =
            alike.find_map(|(_, (real, shown))| Some(shown.join(file.strip_prefix(real).ok()?)));
        name.as_deref()
            .unwrap_or(file)
            .to_string_lossy()
            .into_owned()
    }
}

/// In the order of their names. A path without any suite is an error, never a pass.
pub fn suites(path: &Path) -> Vec<Result<SuiteFile, Diagnostic>> {
    let mut found: Vec<_> = walk(path, |_| false)
        .filter_map(|entry| match entry {
            Ok(entry) => Some(locate(entry.path(), Kind::of(entry.file_name().to_str()?)?)),
            Err(error) => Some(Err(error)),
        })
        .collect();
    if found.is_empty() {
        let message = format!(
            "There is no {} here or below, nor any other suite.",
            Workspace::SUITE
        );
        found.push(Err(fault(path, message)));
    }
    found
}

fn locate(suite: &Path, kind: Kind) -> Result<SuiteFile, Diagnostic> {
    let parent = suite
        .parent()
        .filter(|parent| !parent.as_os_str().is_empty());
    let shown = parent.unwrap_or(Path::new(".")).to_owned();
    match shown.canonicalize() {
        Ok(real) => Ok(SuiteFile { kind, shown, real }),
        Err(error) => Err(unreadable(&error).in_file(shown)),
    }
}
