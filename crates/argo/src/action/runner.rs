//! Runs the cases of an `action_test.yaml` as Argo CD's own test runner does.

use std::path::Path;

use healthpad_check::{Files, Release};
use healthpad_manifest::{Diagnostic, Identity, first_document, first_tree};
use serde_json::Value;

use super::compare::{Actual, differences};
use super::{
    ACTION_FILE, Action, Case, Change, DISCOVERY_FILE, Expectation, Failure, Operation, Ran,
    Scripts, discover, run,
};
use crate::{Settings, releases};
use healthpad_check::join;

/// Far enough that every part of a date and a time is another, the weekday too.
const LATER: i64 = ((400 * 24 + 13) * 60 + 7) * 60 + 11;

pub struct Runner<'a> {
    files: &'a dyn Files,
    folder: &'a Path,
    now: i64,
    release: Release,
}

/// A case whose files could be read.
#[derive(Clone, Debug, Default)]
pub struct Tested {
    /// How the result differs from what the case expects.
    pub differences: Vec<String>,
    /// An error of the script that the case does not expect.
    pub failure: Option<Box<Failure>>,
    /// What would surprise, although it does not fail the case.
    pub notes: Vec<String>,
    /// What the script printed.
    pub output: String,
}

impl Tested {
    pub fn passed(&self) -> bool {
        self.differences.is_empty() && self.failure.is_none()
    }

    /// The script's result, unless it failed.
    fn record<T>(&mut self, ran: Ran<T>) -> Option<T> {
        self.output = ran.output;
        ran.result
            .map_err(|failure| self.failure = Some(failure))
            .ok()
    }
}

impl<'a> Runner<'a> {
    /// Other kinds' scripts are looked for three levels above `folder`, the suite's own.
    pub fn new(files: &'a dyn Files, folder: &'a Path, now: i64) -> Self {
        Runner {
            files,
            folder,
            now,
            release: releases::DEFAULT,
        }
    }

    /// By another release's rules.
    pub fn under(self, release: Release) -> Self {
        Runner { release, ..self }
    }

    pub fn run(&self, case: &Case) -> Result<Tested, Diagnostic> {
        let fixture = self.read(&case.input_path, first_document)?;
        let resource = fixture.value();
        let scripts = self.scripts_for(&Identity::of(resource));
        let (name, params, result) = match &case.expectation {
            Expectation::Discovery(listed) => return self.discovery(&scripts, resource, listed),
            Expectation::Action {
                name,
                params,
                result,
            } => (name, params, result),
        };
        let script = scripts.action(name)?;
        let script = script.ok_or_else(|| self.missing(&format!("{name}/{ACTION_FILE}")))?;
        let settings = |now| Settings::new(false, now).under(self.release);
        let run_at = |now| run(&script, resource, params, settings(now));
        let ran = run_at(self.now);
        let output_path = match result {
            Ok(path) => path,
            Err(message) => return Ok(expect_error(ran, message)),
        };

        let expected = self.read(output_path, expected_resources)?;
        let later = ran
            .read_clock
            .then(|| run_at(self.now.saturating_add(LATER)).result.ok());
        let mut tested = Tested::default();
        if let Some(changes) = tested.record(ran) {
            let later = later.flatten().unwrap_or_default();
            expect_resources(&mut tested, resource, &changes, &later, &expected);
        }
        Ok(tested)
    }

    fn discovery(
        &self,
        scripts: &Scripts,
        resource: &Value,
        listed: &[Action],
    ) -> Result<Tested, Diagnostic> {
        let (scripts, now) = (scripts.discovery()?, self.now);
        if scripts.is_empty() {
            return Err(self.missing(DISCOVERY_FILE));
        }
        let settings = |open_libs| Settings::new(open_libs, now).under(self.release);
        let discover = |open_libs| discover(&scripts, resource, settings(open_libs));
        let mut tested = Tested::default();
        let Some(found) = tested.record(discover(true)) else {
            return Ok(tested);
        };
        let unlisted = found.iter().filter(|action| !listed.contains(action));
        tested
            .differences
            .extend(unlisted.map(|action| unlike(action, listed)));
        for Action { name, .. } in listed {
            if !found.iter().any(|action| action.name == *name) {
                tested
                    .notes
                    .push(format!("`{name}` is listed but not offered. {LENIENT}"));
            }
        }
        if let Err(failure) = discover(false).result {
            tested.notes.push(format!(
                "This passes only because tests open the libraries. A cluster would say: {}",
                failure.error.text
            ));
        }
        Ok(tested)
    }

    /// The fixture's kind chooses the scripts. The suite's own stand in where that finds none.
    fn scripts_for(&self, resource: &Identity) -> Scripts<'a> {
        let levels = if resource.group.is_empty() { 2 } else { 3 };
        let root = self.folder.ancestors().nth(levels);
        root.and_then(|root| Scripts::in_tree(self.files, root, resource))
            .unwrap_or_else(|| Scripts::in_folder(self.files, self.folder))
    }

    fn read<T>(
        &self,
        path: &str,
        parse: fn(&str) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let file = join(self.folder, path);
        let parsed = self.files.read(&file).and_then(|text| parse(&text));
        parsed.map_err(|error| error.in_file(file))
    }

    fn missing(&self, script: &str) -> Diagnostic {
        Diagnostic::new("There is no such script.").in_file(self.folder.join(script))
    }
}

const LENIENT: &str = "Argo CD's runner lets that pass.";

/// One resource, or a list with each under `unstructuredObj`.
fn expected_resources(text: &str) -> Result<Vec<Value>, Diagnostic> {
    let resources = match first_tree(text)?.map_or(Value::Null, |tree| tree.to_value()) {
        Value::Array(items) => items
            .iter()
            .map(|item| item["unstructuredObj"].clone())
            .collect(),
        resource => vec![resource],
    };
    match resources.iter().all(Value::is_object) {
        true => Ok(resources),
        false => Err(Diagnostic::new(
            "The expected output must be a resource, or a list with each under `unstructuredObj`.",
        )),
    }
}

fn expect_error(ran: Ran<Vec<Change>>, message: &str) -> Tested {
    let actual = match &ran.result {
        Err(failure) if failure.error.text == message => None,
        Err(failure) => Some(format!("fails with `{}`", failure.error.text)),
        Ok(_) => Some("succeeds".into()),
    };
    let difference = |actual| format!("The action should fail with `{message}`, but {actual}.");
    Tested {
        differences: Vec::from_iter(actual.map(difference)),
        output: ran.output,
        ..Tested::default()
    }
}

fn expect_resources(
    tested: &mut Tested,
    source: &Value,
    changes: &[Change],
    later: &[Change],
    expected: &[Value],
) {
    let mut unmet = vec![true; expected.len()];
    for (index, change) in changes.iter().enumerate() {
        let actual = Actual {
            now: &change.resource,
            later: &later.get(index).unwrap_or(change).resource,
        };
        let identity = Identity::of(actual.now);
        // Names that follow the clock match any, so those not yet met come first.
        let candidates = (0..expected.len()).filter(|&at| actual.is(&expected[at]));
        match candidates.min_by_key(|&at| !unmet[at]) {
            Some(at) => {
                unmet[at] = false;
                tested
                    .differences
                    .extend(differences(&expected[at], actual));
            }
            None => tested.differences.push(format!(
                "The action gives `{identity}`, which the expected output does not hold."
            )),
        }
        let is_source =
            identity == Identity::of(source) && actual.now["apiVersion"] == source["apiVersion"];
        if change.operation == Operation::Patch && !is_source {
            let difference = format!("The action patches `{identity}`, which is not its input.");
            tested.differences.push(difference);
        }
    }
    if tested.passed() {
        for (resource, _) in expected.iter().zip(unmet).filter(|(_, unmet)| *unmet) {
            let identity = Identity::of(resource);
            tested
                .notes
                .push(format!("`{identity}` is expected but not given. {LENIENT}"));
        }
    }
}

/// How an action differs from the one that is listed under its name.
fn unlike(action: &Action, listed: &[Action]) -> String {
    let name = &action.name;
    let Some(namesake) = listed.iter().find(|listed| listed.name == *name) else {
        return format!("`{name}` is offered, but the suite does not list it.");
    };
    let [wanted, given] = [namesake, action].map(|action| serde_json::json!(action));
    let fields = given.as_object().into_iter().flatten();
    let sentences = fields
        .filter(|(key, value)| wanted[key] != **value)
        .map(|(key, value)| {
            format!(
                "`{key}` of `{name}` should be `{}`, but is `{value}`.",
                wanted[key]
            )
        });
    sentences.collect::<Vec<_>>().join(" ")
}
