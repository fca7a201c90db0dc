use healthpad_ide::releases::Otherwise;
use healthpad_ide::releases::upgrade::{Side, Upgrade};
use healthpad_ide::{Folder, Ide, Question, Release, Workspace};
use serde::{Deserialize, Serialize};

use crate::Job;

/// Where other releases answer otherwise, given the bundled scripts of those at hand.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct OtherReleases(pub Question, pub Vec<(Release, Folder)>);

impl Job for OtherReleases {
    type Answer = Vec<Otherwise>;

    fn run(self, ide: Ide) -> Self::Answer {
        ide.other_releases(&self.0, self.1)
    }
}

/// What changes from one release to another.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct CompareReleases {
    pub sides: [Side; 2],
    pub workspace: Workspace,
    pub now: i64,
}

impl Job for CompareReleases {
    type Answer = Upgrade;

    fn run(self, ide: Ide) -> Upgrade {
        ide.upgrade(&self.sides, &self.workspace, self.now)
    }
}
