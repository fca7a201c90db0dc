use healthpad_workspace::{CaseEdit, Cases, Workspace};
use serde::{Deserialize, Serialize};

use crate::Job;
use crate::cel::worker_for;

/// Every case's verdict, and what they cover of the script together.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct RunCases {
    pub workspace: Workspace,
    pub real_time: i64,
}

impl Job for RunCases {
    type Answer = Cases;

    fn worker(&self) -> &'static str {
        worker_for(&self.workspace)
    }

    fn run(self) -> Cases {
        Cases::of_lua(&self.workspace, self.real_time)
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct EditCases {
    pub workspace: Workspace,
    pub suite: String,
    pub edit: CaseEdit,
}

impl Job for EditCases {
    type Answer = Result<Workspace, String>;

    fn run(self) -> Self::Answer {
        self.workspace.with_edit(&self.suite, &self.edit)
    }
}
