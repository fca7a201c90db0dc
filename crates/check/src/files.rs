//! Where suites, fixtures and bundled checks come from.

use std::path::{Component, Path, PathBuf};

use healthpad_manifest::{Diagnostic, TextFile};

/// A tree of text files, on a disk or in memory.
pub trait Files {
    fn read(&self, file: &Path) -> Result<String, Diagnostic>;

    /// The names of the files and folders in a folder. None if it is not a folder.
    fn list(&self, folder: &Path) -> Vec<String>;

    /// A file with its name, which an error has too.
    fn open(&self, file: &Path) -> Result<TextFile, Diagnostic> {
        let text = self.read(file).map_err(|error| error.in_file(file))?;
        Ok(TextFile::new(file.to_string_lossy(), text))
    }
}

/// As Go joins paths: by their text alone, and with a leading `/` counting for nothing.
pub fn join(folder: &Path, relative: &str) -> PathBuf {
    let mut path = folder.to_owned();
    for component in Path::new(relative).components() {
        match component {
            Component::ParentDir if path.file_name().is_some() => _ = path.pop(),
            Component::ParentDir | Component::Normal(_) => path.push(component),
            Component::CurDir | Component::RootDir | Component::Prefix(_) => {}
        }
    }
    path
}
