//! Which parts of a check a set of cases reaches.

use std::collections::BTreeMap;

use healthpad_manifest::Span;
use serde::{Deserialize, Serialize};

use crate::Status;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coverage {
    /// How often each line that starts a statement ran. A line counts as its least run statement.
    pub lines: BTreeMap<u32, u32>,
    pub branches: Vec<Branch>,
    /// The statuses that the script can return and no case did, from best to worst.
    pub unreached: Vec<Status>,
    /// A run was too long to follow to its end, so more may be covered than is shown.
    pub cut: bool,
}

/// A condition, which is covered once it has both held and failed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Branch {
    pub line: u32,
    pub span: Span,
    pub held: u32,
    pub failed: u32,
}

impl Coverage {
    /// Covered, and in all.
    pub fn line_count(&self) -> (usize, usize) {
        let covered = self.lines.values().filter(|&&runs| runs > 0);
        (covered.count(), self.lines.len())
    }

    /// Covered, and in all. Each condition has two branches.
    pub fn branch_count(&self) -> (usize, usize) {
        let ways = self.branches.iter().flat_map(|b| [b.held, b.failed]);
        (
            ways.filter(|&runs| runs > 0).count(),
            self.branches.len() * 2,
        )
    }
}
