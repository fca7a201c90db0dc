//! The jobs that start from the resource on show and its CRD. One whose texts cannot be read has no
//! answer: the verdict already says why.

use healthpad_ide::what_if::WhatIf;
use healthpad_ide::{Compared, Covered, Drafted, Ide, Question, Workspace};
use serde::{Deserialize, Serialize};

use crate::{Job, report_progress, worker_for};

/// The states in which the check goes wrong.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Search(pub Question);

impl Job for Search {
    type Answer = Option<WhatIf>;

    fn worker(&self) -> &'static str {
        worker_for(&self.0.workspace)
    }

    fn run(self, ide: Ide) -> Self::Answer {
        ide.what_if(&self.0)
    }
}

/// The pinned check against the present one.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Compare(pub Question);

impl Job for Compare {
    type Answer = Option<Compared>;

    fn worker(&self) -> &'static str {
        worker_for(&self.0.workspace)
    }

    fn run(self, ide: Ide) -> Self::Answer {
        ide.compare(&self.0, &report_progress)
    }
}

/// The script against each other system's check, on states that no case has.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct CompareSystems(pub Question);

impl Job for CompareSystems {
    type Answer = Vec<(String, Compared)>;

    fn worker(&self) -> &'static str {
        "both"
    }

    fn run(self, ide: Ide) -> Self::Answer {
        ide.compare_systems(&self.0, &report_progress)
    }
}

/// The workspace with the cases that its suite misses. Without a question it only ends an earlier search.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Cover(pub Option<Question>);

impl Job for Cover {
    type Answer = Option<Result<Covered, String>>;

    fn worker(&self) -> &'static str {
        let question = self.0.as_ref();
        question.map_or("analysis", |it| worker_for(&it.workspace))
    }

    fn run(self, ide: Ide) -> Self::Answer {
        let covered = ide.cover(&self.0?, &report_progress);
        Some(covered.map_err(|it| it.in_full()))
    }
}

/// What the verdict on show is waiting for, as a sentence.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct HealthyOnce(pub Question);

impl Job for HealthyOnce {
    type Answer = Option<String>;

    fn worker(&self) -> &'static str {
        worker_for(&self.0.workspace)
    }

    fn run(self, ide: Ide) -> Self::Answer {
        Some(ide.once(&self.0)?.sentence)
    }
}

/// When the verdict will change, as a sentence, and the first such time in Unix seconds.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct LookAhead(pub Question);

impl Job for LookAhead {
    type Answer = Option<(String, Option<i64>)>;

    fn worker(&self) -> &'static str {
        worker_for(&self.0.workspace)
    }

    fn run(self, ide: Ide) -> Self::Answer {
        let timeline = ide.timeline(&self.0)?;
        let first = timeline.turns.first().map(|turn| turn.at);
        Some((timeline.in_words(self.0.workspace.system()), first))
    }
}

/// A starter script, or why there is none.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Draft(pub Workspace);

impl Job for Draft {
    type Answer = Result<Drafted, String>;

    fn run(self, ide: Ide) -> Self::Answer {
        ide.draft(&self.0).map_err(|error| error.to_string())
    }
}
