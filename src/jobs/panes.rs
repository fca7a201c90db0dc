//! What the page cannot see in its panes without a parser.

use healthpad_ide::paste::Contents;
use healthpad_ide::{CrdInUse, Ide, Workspace};
use serde::{Deserialize, Serialize};

use crate::Job;

#[derive(PartialEq, Serialize, Deserialize)]
pub struct ReadPanes {
    pub workspace: Workspace,
    /// The texts that a CRD may have been pasted over.
    pub earlier: Option<Vec<String>>,
}

impl Job for ReadPanes {
    type Answer = Contents;

    fn run(self, ide: Ide) -> Self::Answer {
        ide.contents(&self.workspace, self.earlier.as_deref())
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct ReadCrd(pub Workspace);

impl Job for ReadCrd {
    type Answer = Option<CrdInUse>;

    fn run(self, ide: Ide) -> Self::Answer {
        ide.crd_in_use(&self.0)
    }
}
