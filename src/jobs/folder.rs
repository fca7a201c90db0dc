use healthpad_ide::{Folder, FolderError, Ide, Workspace};
use serde::{Deserialize, Serialize};

use crate::Job;

/// Finds the check in what was dropped.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct OpenFolder {
    /// A folder's files by their paths, or one zip.
    pub dropped: Workspace,
}

#[derive(Serialize, Deserialize)]
pub struct Found {
    /// All the files, if there are several checks.
    pub tree: Option<Folder>,
    /// The check, if there is exactly one.
    pub workspace: Option<Workspace>,
    pub left_out: Vec<String>,
}

impl OpenFolder {
    pub fn folder(&self) -> Result<Folder, FolderError> {
        let files = &self.dropped.files;
        if let Some((name, zip)) = files.first_key_value().filter(|_| files.len() == 1)
            && is_zip(name)
        {
            return Folder::from_zip(zip);
        }
        let mut folder = Folder::default();
        for (name, bytes) in files {
            folder.add(name, bytes)?;
        }
        Ok(folder)
    }
}

impl Job for OpenFolder {
    type Answer = Result<Found, String>;

    fn run(self, _: Ide) -> Self::Answer {
        let folder = self.folder().map_err(|error| error.to_string())?;
        let checks = folder.checks();
        Ok(Found {
            tree: (checks.len() > 1).then(|| folder.clone()),
            workspace: (checks.len() == 1).then(|| folder.open(checks[0])),
            left_out: folder.left_out().to_vec(),
        })
    }
}

pub fn is_zip(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".zip")
}

/// The check as a zip, after the name of its folder.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct ExportZip(pub Workspace);

impl Job for ExportZip {
    type Answer = Result<(String, Vec<u8>), String>;

    fn run(self, _: Ide) -> Self::Answer {
        Ok((self.0.folder(), self.0.to_zip()?))
    }
}
