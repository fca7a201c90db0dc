//! One step from a resource to another state of it.

use healthpad_manifest::Path;
use serde::{Deserialize, Serialize};

pub use crate::search::edit::Action;
use crate::search::edit::Edit;

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub topic: Topic,
    pub path: Path,
    pub action: Action,
    /// A clause that can follow "when": "`status.phase` is absent".
    pub text: String,
    pub likelihood: Likelihood,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// No controller has written a status yet.
    JustCreated,
    Absent,
    ZeroOmitted,
    Reordered,
    /// The spec has changed, and the controller has not seen it yet.
    SpecAhead,
    /// Without the conditions of earlier generations.
    OnlyCurrent,
    /// The resource is in another state, from which the search goes on.
    OtherValue,
}

/// How likely a resource is to be in a state at some time, the most likely first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Likelihood {
    /// It is in that state now.
    Given,
    /// Every resource passes through it.
    Certain,
    Likely,
    /// It depends on the controller or on the CRD.
    Possible,
}

impl Likelihood {
    pub fn label(self) -> &'static str {
        match self {
            Likelihood::Given => "happens now",
            Likelihood::Certain => "happens to every resource",
            Likelihood::Likely => "likely",
            Likelihood::Possible => "possible",
        }
    }
}

impl Change {
    pub fn as_edit(&self) -> Edit {
        Edit {
            path: self.path.clone(),
            action: self.action.clone(),
        }
    }
}

/// The changes as one clause.
pub fn describe(changes: &[Change]) -> String {
    if changes.is_empty() {
        return "the resource is as given".into();
    }
    let clauses: Vec<_> = changes.iter().map(|change| change.text.as_str()).collect();
    clauses.join(" and ")
}
