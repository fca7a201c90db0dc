//! What a check can say, and a script for another system. A check that cannot be read has no answer.

use healthpad_ide::outcomes::{Outcomes, Translated};
use healthpad_ide::{Ide, Question, systems};
use serde::{Deserialize, Serialize};

use crate::{Job, report_progress};

/// Resources tried between two reports of progress.
const PROGRESS_STEP: usize = 250;

/// The outcomes, and the same as Markdown.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct ListOutcomes(pub Question);

impl Job for ListOutcomes {
    type Answer = Option<(Outcomes, String)>;

    /// Not `cel`, which would have to link a reader of Lua for this.
    fn worker(&self) -> &'static str {
        if self.0.workspace.system().runs_lua() {
            "analysis"
        } else {
            "both"
        }
    }

    fn run(self, ide: Ide) -> Self::Answer {
        let outcomes = ide.outcomes(&self.0, |tried| {
            if tried % PROGRESS_STEP == 0 {
                report_progress(tried, 0);
            }
        })?;
        let markdown = outcomes.markdown();
        Some((outcomes, markdown))
    }
}

/// For the system with this id.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Translate(pub Question, pub String);

impl Job for Translate {
    type Answer = Option<Translated>;

    fn worker(&self) -> &'static str {
        "both"
    }

    fn run(self, ide: Ide) -> Self::Answer {
        ide.translate(&self.0, systems::find(&self.1)?, &report_progress)
    }
}
