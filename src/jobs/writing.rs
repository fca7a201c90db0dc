//! Lint and writing help for the check.

use healthpad_ide::lint::Linter;
use healthpad_ide::{Completion, Diagnostic, Edit, Hover, Ide, TextFile, Workspace, formatting};
use serde::{Deserialize, Serialize};

use crate::{Job, worker_for};

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Lint(pub Workspace);

impl Job for Lint {
    type Answer = Vec<Diagnostic>;

    fn run(self, _: Ide) -> Self::Answer {
        Linter::of(&self.0).findings(&self.0.text_file(Workspace::SCRIPT))
    }
}

/// The name and the text of an action or discovery script.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct LintAction(pub String, pub String);

impl Job for LintAction {
    type Answer = Vec<Diagnostic>;

    fn run(self, _: Ide) -> Self::Answer {
        Linter::default().findings(&TextFile::new(self.0, self.1))
    }
}

/// The edits that apply every safe fix.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct FixAll(pub Workspace);

impl Job for FixAll {
    type Answer = Vec<Edit>;

    fn run(self, _: Ide) -> Self::Answer {
        Linter::of(&self.0).safe_edits(&self.0.text_file(Workspace::SCRIPT))
    }
}

/// At a byte offset of the check.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Complete(pub Workspace, pub usize);

impl Job for Complete {
    type Answer = Option<Completion>;

    fn worker(&self) -> &'static str {
        worker_for(&self.0)
    }

    fn run(self, ide: Ide) -> Self::Answer {
        ide.complete(&self.0, self.1)
    }
}

/// At a byte offset of the check.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Describe(pub Workspace, pub usize);

impl Job for Describe {
    type Answer = Option<Hover>;

    fn worker(&self) -> &'static str {
        worker_for(&self.0)
    }

    fn run(self, ide: Ide) -> Self::Answer {
        ide.hover(&self.0, self.1)
    }
}

/// Whether a script may go to the formatter.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct BeforeFormat(pub String);

impl Job for BeforeFormat {
    type Answer = Result<(), String>;

    fn run(self, _: Ide) -> Self::Answer {
        formatting::admit(&self.0)
    }
}

/// The edits that make a script its formatted text.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct AfterFormat {
    pub script: String,
    pub formatted: String,
}

impl Job for AfterFormat {
    type Answer = Result<Vec<Edit>, String>;

    fn run(self, _: Ide) -> Self::Answer {
        formatting::adopt(&self.script, &self.formatted)
    }
}
