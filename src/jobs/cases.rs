use healthpad_ide::replay::Replayed;
use healthpad_ide::{CaseEdit, Cases, Ide, Question, Shared, Workspace};
use serde::{Deserialize, Serialize};

use crate::{Job, worker_for};

/// Every case's verdict, and what they cover of the script together.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct RunCases(pub Question);

impl Job for RunCases {
    type Answer = Cases;

    fn worker(&self) -> &'static str {
        worker_for(&self.0.workspace)
    }

    fn run(self, ide: Ide) -> Self::Answer {
        ide.cases(&self.0)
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

    fn run(self, _: Ide) -> Self::Answer {
        self.workspace.with_edit(&self.suite, &self.edit)
    }
}

/// The workspace with cases from the recording or the dump on show, and what was done.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct SplitIntoCases(pub Question);

impl Job for SplitIntoCases {
    type Answer = Result<(Workspace, String), String>;

    fn worker(&self) -> &'static str {
        worker_for(&self.0.workspace)
    }

    fn run(self, ide: Ide) -> Self::Answer {
        ide.split_into_cases(&self.0)
    }
}

/// The verdict on each step of the recording on show, and the findings.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Replay(pub Question);

impl Job for Replay {
    type Answer = Replayed;

    fn worker(&self) -> &'static str {
        worker_for(&self.0.workspace)
    }

    fn run(self, ide: Ide) -> Self::Answer {
        ide.replayed(&self.0)
    }
}

/// What would go into a link, or why the workspace cannot be trimmed.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Share {
    pub question: Question,
    pub trims: bool,
}

impl Job for Share {
    type Answer = Result<Shared, String>;

    fn worker(&self) -> &'static str {
        worker_for(&self.question.workspace)
    }

    fn run(self, ide: Ide) -> Self::Answer {
        let shared = ide.share(&self.question, self.trims);
        shared.map_err(|error| error.to_string())
    }
}
