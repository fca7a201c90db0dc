use healthpad_ide::config::{Overview, Saved, Target};
use healthpad_ide::{Ide, Question, Workspace};
use serde::{Deserialize, Serialize};

use crate::Job;

/// The checks and the problems of the open configuration.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct ReadConfig(pub Workspace);

impl Job for ReadConfig {
    type Answer = Overview;

    fn run(self, ide: Ide) -> Self::Answer {
        ide.overview(&self.0)
    }
}

/// The configuration with the script written into it.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct SaveCheck(pub Question);

impl Job for SaveCheck {
    type Answer = Result<(String, Saved), String>;

    fn run(self, ide: Ide) -> Self::Answer {
        ide.save(&self.0)
    }
}

/// The configuration with one key changed.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct RenameEntry {
    pub workspace: Workspace,
    pub from: String,
    pub to: String,
}

impl Job for RenameEntry {
    type Answer = Result<String, String>;

    fn run(self, ide: Ide) -> Self::Answer {
        ide.rename_entry(&self.workspace, &self.from, &self.to)
    }
}

/// The script's key, and the script in each form that a cluster takes.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct ExportCheck(pub Question);

impl Job for ExportCheck {
    type Answer = Result<(String, Vec<(Target, String)>), String>;

    fn run(self, ide: Ide) -> Self::Answer {
        ide.export(&self.0)
    }
}
