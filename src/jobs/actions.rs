use healthpad_ide::actions::{Menu, Trial};
use healthpad_ide::{Ide, Question};
use serde::{Deserialize, Serialize};

use crate::Job;

/// The actions that the resource on show offers.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ListActions {
    pub question: Question,
}

impl Job for ListActions {
    type Answer = Result<Menu, String>;

    fn run(self, ide: Ide) -> Self::Answer {
        ide.menu(&self.question)
    }
}

/// What one of them would do.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct TryAction {
    pub among: ListActions,
    pub name: String,
    pub params: Vec<(String, String)>,
}

impl Job for TryAction {
    /// With the name, since the newest answer may be about another action.
    type Answer = (String, Option<Trial>);

    fn run(self, ide: Ide) -> Self::Answer {
        let trial = ide.trial(&self.among.question, &self.name, &self.params);
        (self.name, trial)
    }
}

/// The configuration with the workspace's actions written into it, and their kind.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct SaveActions(pub Question);

impl Job for SaveActions {
    type Answer = Result<(String, String), String>;

    fn run(self, ide: Ide) -> Self::Answer {
        ide.save_actions(&self.0)
    }
}
