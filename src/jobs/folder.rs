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
    fn folder(&self) -> Result<Folder, FolderError> {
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

    fn run(self, ide: Ide) -> Self::Answer {
        let folder = self.folder().map_err(|error| error.to_string())?;
        let checks = folder.checks();
        Ok(Found {
            tree: (checks.len() > 1).then(|| folder.clone()),
            workspace: (checks.len() == 1).then(|| ide.open_check(&folder, checks[0])),
            left_out: folder.left_out().to_vec(),
        })
    }
}

pub fn is_zip(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".zip")
}

/// Where the check belongs in Argo CD's layout.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct FindPlace(pub Workspace);

impl Job for FindPlace {
    type Answer = String;

    fn run(self, _: Ide) -> String {
        self.0.folder()
    }
}

/// The check as a zip.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct ExportZip(pub Workspace);

#[derive(Serialize, Deserialize)]
pub struct Exported {
    pub folder: String,
    pub zip: Vec<u8>,
    /// How many unrecorded cases its suite leaves out, or why the suites are in it as they were.
    pub left_out: Result<usize, String>,
}

impl Job for ExportZip {
    type Answer = Result<Exported, String>;

    fn run(self, _: Ide) -> Self::Answer {
        let (workspace, left_out) = match self.0.clone().without_unrecorded() {
            Ok((workspace, count)) => (workspace, Ok(count)),
            Err(cause) => (self.0, Err(cause)),
        };
        Ok(Exported {
            folder: workspace.folder(),
            zip: workspace.to_zip()?,
            left_out,
        })
    }
}
