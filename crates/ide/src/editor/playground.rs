//! One check of a file as a workspace for the page, with nothing else of that file.

use std::path::Path;

use healthpad_argo::config::Role;
use healthpad_check::suite::SuiteEdit;
use healthpad_document::{DISCOVERY_FILE, Workspace, action_file, is_action_name};
use healthpad_manifest::{Span, first_tree, to_yaml};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::OpenFile;
use super::nearby::Fixture;
use super::reading::Check;

/// How the keys start that hold a whole check, in a document that has much else.
const OWN_KEYS: [&str; 2] = ["healthCheckExprs", "eno.azure.io/"];

/// What to open.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Target {
    /// Its position among the checks of the file.
    pub(super) check: usize,
    /// The path of the only fixture to take along. None for all.
    pub(super) fixture: Option<String>,
}

pub struct Playground {
    pub workspace: Workspace,
    /// Sentences on what its link would give away, to be agreed to first.
    pub cautions: Vec<String>,
}

impl OpenFile {
    /// The check at a byte offset, or whose key is on that line.
    pub fn target_at(&self, offset: usize) -> Option<Target> {
        let reading = &self.reading;
        let line = |span: &Span| reading.file.locate(span.clone()).line;
        let check = reading.checks().position(|check| match check {
            Check::Lua(_) if reading.is_lua => true,
            Check::Lua(script) => {
                let extent = script.extent();
                let is_on_key = line(&script.label) == line(&(offset..offset));
                is_on_key
                    || (line(&extent)..=line(&(extent.end..extent.end)))
                        .contains(&line(&(offset..offset)))
            }
            Check::Cel(document) => document.span.contains(&offset),
        })?;
        let fixture = None;
        Some(Target { check, fixture })
    }

    /// None if the check has gone since.
    pub fn playground(&self, target: &Target) -> Option<Playground> {
        let check = self.reading.checks().nth(target.check)?;
        let (mut workspace, mut cautions) = (Workspace::default(), Vec::new());
        workspace.show_system(check.system());
        match check {
            Check::Lua(script) => {
                let name = match &script.role {
                    Role::Health => Workspace::SCRIPT.into(),
                    Role::Discovery => DISCOVERY_FILE.into(),
                    Role::Action(name) => {
                        let name = if is_action_name(name) { name } else { "action" };
                        workspace.add_action(name);
                        action_file(name)
                    }
                };
                workspace.set_file(&name, script.text.text());
                workspace.settings.open_libs = script.open_libs;
            }
            Check::Cel(document) => {
                let alone = document.alone(&self.reading.file);
                let name = workspace.check_file();
                let text = match Path::new(alone.name()).ends_with(name) {
                    true => Some(alone.text().into()),
                    false => check_alone(alone.text()),
                };
                let whole = "The link holds this whole document, and not only its expressions.";
                cautions.extend(text.is_none().then(|| whole.into()));
                workspace.set_file(name, text.as_deref().unwrap_or(alone.text()));
            }
        }
        let is_wanted = |it: &&Fixture| {
            let only = target.fixture.as_deref();
            !it.is_loose && only.is_none_or(|path| path == it.file.name())
        };
        let fixtures = self.nearby.fixtures_of(&self.reading, check).into_iter();
        add_cases(&mut workspace, fixtures.filter(is_wanted));
        let secrets = workspace.secrets().into_iter();
        cautions.extend(secrets.map(|secret| format!("The link may hold a secret. {secret}.")));
        Some(Playground {
            workspace,
            cautions,
        })
    }
}

fn add_cases<'a>(workspace: &mut Workspace, fixtures: impl Iterator<Item = &'a Fixture>) {
    let system = workspace.system();
    let (mut names, mut cases) = (Vec::new(), Vec::new());
    for (number, fixture) in fixtures.enumerate() {
        let own = Path::new(fixture.file.name()).file_name();
        let own = own.unwrap_or_default().to_string_lossy();
        let mut name = format!("testdata/{own}");
        if workspace.files.contains_key(&name) {
            name = format!("testdata/{}-{own}", number + 1);
        }
        workspace.set_file(&name, fixture.file.text());
        for (_, case) in fixture.cases.iter().filter(|(of, _)| *of == system) {
            names.push(name.clone());
            cases.push(case);
        }
    }
    let numbered = || cases.iter().enumerate();
    let expected = numbered().filter(|(_, case)| case.is_recorded);
    let expected = expected.map(|(at, case)| (at, case.expected.clone()));
    let clocks = numbered().filter_map(|(at, case)| Some(SuiteEdit::SetClock(at, Some(case.now?))));
    let edits = [SuiteEdit::Add(names), SuiteEdit::Expect(expected.collect())];
    let mut edits = edits.into_iter().chain(clocks);
    let suite = edits.try_fold(String::new(), |text, edit| edit.apply(&text));
    if let (Ok(suite), false) = (suite, cases.is_empty()) {
        workspace.set_file(system.suite_file, suite);
    }
}

/// Only the keys of a document that are its check, if it has such. A HelmRelease has values too.
fn check_alone(document: &str) -> Option<String> {
    let top = first_tree(document).ok()??.to_value();
    let places = [&top, &top["spec"], &top["metadata"]["annotations"]];
    let members = places.into_iter().filter_map(Value::as_object).flatten();
    let own = members.filter(|(key, _)| OWN_KEYS.iter().any(|own| key.starts_with(own)));
    let own: Map<_, _> = own.map(|(key, it)| (key.clone(), it.clone())).collect();
    (!own.is_empty()).then(|| to_yaml(&own.into()))
}
