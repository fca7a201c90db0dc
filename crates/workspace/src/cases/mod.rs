//! A workspace's resources as test cases. The suite holds their order and what they expect.
//!
//! Only `lua` knows a language: any other system passes [`Cases::run`] its suite's name and a judge.

mod aside;
mod edit;
mod lua;

use std::collections::{HashMap, HashSet};

use healthpad_argo::{Case, Coverage, Expected, Status, Suite};
use healthpad_manifest::Error;
use serde::{Deserialize, Serialize};

use crate::Workspace;
pub use edit::CaseEdit;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cases {
    /// The name of the suite's file.
    pub suite: String,
    /// Those of the suite in its order, then the other resources by name.
    pub list: Vec<TestCase>,
    /// Sentences about the suite as a whole, the most important first.
    pub warnings: Vec<String>,
    pub coverage: Option<Coverage>,
}

/// Names a case in a way that outlasts changes to the others.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CaseId {
    pub file: String,
    /// Counts from 0. A suite may list a file more than once, with other clocks for example.
    pub repeat: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestCase {
    pub id: CaseId,
    /// None until a verdict is recorded.
    pub expected: Option<Expected>,
    /// Its own clock, in Unix seconds.
    pub now: Option<i64>,
    pub actual: Judgement,
    /// Why the verdict on this resource does not come from running it as a case.
    pub aside: Option<String>,
}

/// What a judge makes of one case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Judgement {
    /// The status and message, or why there are none.
    pub result: Result<Expected, String>,
    /// The status in Argo CD's terms. Empty if there is none.
    pub health: Status,
    pub read_clock: bool,
    /// Sentences on where the real system would surprise whoever relies on this case.
    pub caveats: Vec<String>,
}

impl From<Result<Expected, String>> for Judgement {
    fn from(result: Result<Expected, String>) -> Judgement {
        let named = result
            .as_ref()
            .ok()
            .and_then(|actual| Status::named(&actual.status));
        Judgement {
            health: named.unwrap_or(Status::Empty),
            result,
            read_clock: false,
            caveats: Vec::new(),
        }
    }
}

impl TestCase {
    /// None while nothing is expected.
    pub fn passed(&self) -> Option<bool> {
        let expected = self.expected.as_ref()?;
        Some(self.actual.result.as_ref() == Ok(expected))
    }
}

impl Cases {
    /// Judges every case. With a suite that cannot be read, each resource is still judged.
    pub(crate) fn run(
        workspace: &Workspace,
        suite_file: &str,
        mut judge: impl FnMut(&Case, &str) -> Judgement,
    ) -> Cases {
        let (suite, warnings) = match Suite::parse_draft(&workspace.text(suite_file)) {
            Ok(Suite { cases, warnings }) => (cases, warnings),
            Err(error) => (Vec::new(), vec![error]),
        };
        let run = |(id, case): (CaseId, Case)| TestCase {
            actual: match workspace.files.contains_key(&id.file) {
                true => judge(&case, &workspace.text(&id.file)),
                false => Err(format!("The file {} is missing.", id.file)).into(),
            },
            expected: case.is_recorded.then_some(case.expected),
            now: case.now,
            aside: None,
            id,
        };
        Cases {
            suite: suite_file.to_owned(),
            list: all_cases(workspace, suite).into_iter().map(run).collect(),
            warnings: warnings
                .iter()
                .map(|warning| about(suite_file, warning))
                .collect(),
            coverage: None,
        }
    }
}

/// The suite's cases, then one for each resource that it leaves out.
fn all_cases(workspace: &Workspace, suite: Vec<Case>) -> Vec<(CaseId, Case)> {
    let listed: HashSet<_> = suite.iter().map(file_of).collect();
    let others = workspace
        .resource_names()
        .filter(|name| !listed.contains(*name));
    let others = others.map(|name| Case {
        input_path: name.to_owned(),
        ..Case::default()
    });
    let mut seen = HashMap::new();
    let identified = suite.into_iter().chain(others).map(|case| {
        let file = file_of(&case);
        let repeat = *seen
            .entry(file.clone())
            .and_modify(|count| *count += 1)
            .or_insert(0);
        (CaseId { file, repeat }, case)
    });
    identified.collect()
}

/// The name that a case's fixture has in a workspace.
fn file_of(case: &Case) -> String {
    let mut parts = Vec::new();
    for part in case.input_path.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

fn about(file: &str, error: &Error) -> String {
    let separator = if error.location.is_some() { "," } else { ":" };
    format!("`{file}`{separator} {error}")
}
