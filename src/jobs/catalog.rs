use std::collections::BTreeMap;

use healthpad_workspace::catalog::{self, Tally, Upgrade};
use healthpad_workspace::{Folder, Workspace};
use serde::{Deserialize, Serialize};

use crate::Job;

/// The results of some checks' suites, by folder.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct TestChecks {
    pub files: Folder,
    pub checks: Vec<String>,
    pub now: i64,
}

impl Job for TestChecks {
    type Answer = BTreeMap<String, Tally>;

    fn run(self) -> Self::Answer {
        catalog::test(&self.files, &self.checks, self.now)
    }
}

/// One check of a tree as a workspace.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct OpenCheck {
    pub files: Folder,
    pub check: String,
}

impl Job for OpenCheck {
    type Answer = Workspace;

    fn run(self) -> Workspace {
        self.files.open(&self.check)
    }
}

/// What changes from one catalogue to another.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct CompareCatalogs {
    pub old: Folder,
    pub new: Folder,
    pub workspace: Workspace,
    pub now: i64,
}

impl Job for CompareCatalogs {
    type Answer = Upgrade;

    fn run(self) -> Upgrade {
        Upgrade::between(&self.old, &self.new, &self.workspace, self.now)
    }
}
