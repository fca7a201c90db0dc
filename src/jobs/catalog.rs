use std::collections::BTreeMap;

use healthpad_ide::catalog::github::{self, Answers, Reply, Stop};
use healthpad_ide::catalog::{Catalog, Entry};
use healthpad_ide::suites::Tally;
use healthpad_ide::{Folder, Ide, Identity, Plan, Release, Workspace};
use serde::{Deserialize, Serialize};

use crate::Job;

/// The checks of a catalogue or a tree, and the folder of the one for a resource.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct ListChecks {
    pub name: String,
    pub files: Folder,
    pub subject: Option<Identity>,
}

impl Job for ListChecks {
    type Answer = (Vec<Entry>, Option<String>);

    fn run(self, _: Ide) -> Self::Answer {
        let catalog = Catalog::new(&self.name, String::new(), self.files);
        let own = self.subject.and_then(|it| catalog.check_for(&it));
        (catalog.entries(), own)
    }
}

/// How far a download from GitHub gets with the answers so far. The page sends the requests.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Download {
    /// A version as it was typed or, with `check`, a catalogue's text.
    pub source: String,
    /// The folder whose fixtures are wanted.
    pub check: Option<String>,
    /// Each as `fetchAll` in `static/storage/github.ts` gave it.
    pub answers: Vec<String>,
    pub now: i64,
}

#[derive(Serialize, Deserialize)]
pub enum Downloaded {
    /// A catalogue's text.
    Whole(String),
    /// The requests for `fetchAll`.
    Lacks(String),
}

impl Job for Download {
    type Answer = Result<Downloaded, String>;

    fn run(self, _: Ide) -> Self::Answer {
        let mut answers = Answers {
            now: self.now,
            ..Answers::default()
        };
        for batch in &self.answers {
            let batch = serde_json::from_str::<BTreeMap<String, Reply>>(batch);
            answers.by_url.extend(batch.map_err(|it| it.to_string())?);
        }
        let result = match &self.check {
            None => github::download(&answers, &self.source),
            Some(check) => {
                let catalog = Catalog::parse(&self.source).map_err(|it| it.to_string())?;
                let paths = catalog.unfetched(check);
                github::fetch(&answers, catalog, &paths)
            }
        };
        match result {
            Ok(catalog) => Ok(Downloaded::Whole(
                catalog.to_text().map_err(|it| it.to_string())?,
            )),
            Err(Stop::Lacks(requests)) => Ok(Downloaded::Lacks(
                serde_json::to_string(&requests).expect("requests are plain data"),
            )),
            Err(Stop::Failed(cause)) => Err(cause),
        }
    }
}

/// The results of some checks' suites, by folder.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct TestChecks {
    pub files: Folder,
    pub checks: Vec<String>,
    pub release: Option<Release>,
    pub now: i64,
}

impl Job for TestChecks {
    type Answer = BTreeMap<String, Tally>;

    fn run(self, ide: Ide) -> Self::Answer {
        ide.tally(&self.files, &self.checks, Plan::at(self.now, self.release))
    }
}

/// One check of a tree as a workspace.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct OpenCheck {
    pub files: Folder,
    pub check: String,
}

impl Job for OpenCheck {
    type Answer = Workspace;

    fn run(self, ide: Ide) -> Workspace {
        ide.open_check(&self.files, &self.check)
    }
}
