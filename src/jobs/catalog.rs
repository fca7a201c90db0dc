use std::collections::BTreeMap;

use healthpad_ide::suites::Tally;
use healthpad_ide::upgrade::Upgrade;
use healthpad_ide::{Folder, Ide, Plan, Workspace};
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

    fn run(self, ide: Ide) -> Self::Answer {
        ide.tally(&self.files, &self.checks, Plan::at(self.now, None))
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

    fn run(self, ide: Ide) -> Workspace {
        ide.open_check(&self.files, &self.check)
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

    fn run(self, ide: Ide) -> Upgrade {
        ide.upgrade(&self.old, &self.new, &self.workspace, self.now)
    }
}
