//! `action_test.yaml`, read as Argo CD's runner reads it.

use healthpad_manifest::{Diagnostic, Located, first_document, is_blank};

use super::{Action, Param};

pub const SUITE_FILE: &str = "action_test.yaml";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suite {
    /// The discovery tests, then the action tests. Never empty.
    pub cases: Vec<Case>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// The fixture, from the suite's folder.
    pub input_path: String,
    pub expectation: Expectation,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expectation {
    /// Each action that discovery finds is one of these.
    Discovery(Vec<Action>),
    Action {
        name: String,
        params: Vec<(String, String)>,
        /// The file with the resources that it gives, or else the text of its error.
        result: Result<String, String>,
    },
}

impl Case {
    /// The action that the case runs. None for a discovery test.
    pub fn action(&self) -> Option<&str> {
        match &self.expectation {
            Expectation::Discovery(_) => None,
            Expectation::Action { name, .. } => Some(name),
        }
    }

    /// What to call it: `restart on testdata/web.yaml`.
    pub fn title(&self) -> String {
        format!(
            "{} on {}",
            self.action().unwrap_or("discovery"),
            self.input_path
        )
    }
}

impl Suite {
    pub fn parse(text: &str) -> Result<Suite, Diagnostic> {
        let mut cases = Vec::new();
        if !is_blank(text) {
            let document = first_document(text)?;
            let top = Located::top(text, &document);
            for test in top.field("discoveryTests")?.items()? {
                cases.push(case(&test, discovery(&test)?)?);
            }
            for test in top.field("actionTests")?.items()? {
                cases.push(case(&test, action(&test)?)?);
            }
        }
        if cases.is_empty() {
            return Err(Diagnostic::new(
                "The suite has no tests. It needs a list under `discoveryTests:` or `actionTests:`.",
            ));
        }
        Ok(Suite { cases })
    }
}

fn case(test: &Located, expectation: Expectation) -> Result<Case, Diagnostic> {
    Ok(Case {
        input_path: required(test, "inputPath", "an `inputPath`")?,
        expectation,
    })
}

fn discovery(test: &Located) -> Result<Expectation, Diagnostic> {
    let listed = test.field("result")?.items()?;
    let actions = listed.iter().map(listed_action).collect::<Result<_, _>>()?;
    Ok(Expectation::Discovery(actions))
}

fn listed_action(item: &Located) -> Result<Action, Diagnostic> {
    let param = |param: &Located| {
        Ok(Param {
            name: param.field("name")?.string()?,
        })
    };
    let params = item.field("params")?.items()?;
    Ok(Action {
        name: item.field("name")?.string()?,
        disabled: item.field("disabled")?.boolean()?,
        display_name: item.field("displayName")?.string()?,
        icon_class: item.field("iconClass")?.string()?,
        params: params
            .iter()
            .map(param)
            .collect::<Result<_, Diagnostic>>()?,
    })
}

fn action(test: &Located) -> Result<Expectation, Diagnostic> {
    let param = |(name, value): (&str, Located)| Ok((name.to_owned(), value.string()?));
    let params = test.field("parameters")?.entries()?.into_iter();
    let error = test.field("expectedErrorMessage")?.string()?;
    let either = "an `expectedOutputPath` or an `expectedErrorMessage`";
    Ok(Expectation::Action {
        name: required(test, "action", "an `action`")?,
        params: params.map(param).collect::<Result<_, Diagnostic>>()?,
        result: match error.is_empty() {
            true => Ok(required(test, "expectedOutputPath", either)?),
            false => Err(error),
        },
    })
}

fn required(test: &Located, name: &str, needed: &str) -> Result<String, Diagnostic> {
    match test.field(name)?.string()? {
        text if text.is_empty() => Err(test.error(&format!("needs {needed}"))),
        text => Ok(text),
    }
}
