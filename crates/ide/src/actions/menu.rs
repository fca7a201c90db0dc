//! The actions of the resource on show, as the page's tab has them.

use std::path::Path;

use healthpad_argo::action::{self, Action, Effect, Failure, Script, undeclared_params};
use healthpad_check::{Outcome, ScriptError};
use healthpad_document::{DISCOVERY_FILE, Folder, Workspace, action_file, is_action_name};
use healthpad_manifest::Diagnostic;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Actions, Own};
use crate::resources::Resources;
use crate::suites::Tally;
use crate::{Ide, Question, Scope};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Menu {
    /// Two when argocd-cm merges its own with the bundled one.
    pub discovery: Vec<Listing>,
    pub discovery_error: Option<Fault>,
    pub output: String,
    pub entries: Vec<MenuEntry>,
    /// The results of the workspace's `action_test.yaml`.
    pub tests: Tally,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MenuEntry {
    pub action: Action,
    /// Without discovery's offer, Argo CD shows no button for a script.
    pub is_offered: bool,
    pub script: Option<Listing>,
    /// Parameters that the script reads and discovery does not declare.
    pub undeclared: Vec<String>,
}

/// A script's text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    pub source: String,
    /// The configuration's file or the catalogue that holds it. None for the workspace's own.
    pub borrowed_from: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    /// Its line and span are in the script itself.
    pub error: ScriptError,
    pub borrowed_from: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trial {
    pub result: Result<Vec<Effect>, Fault>,
    pub output: String,
    /// Before and after, if the action patches the resource and a check judges it.
    pub health: Option<[Outcome; 2]>,
}

/// `catalog` is the name of the one that the question's bundled scripts are from.
impl Ide {
    /// The error says what cannot be read.
    pub fn menu(self, question: &Question, catalog: &str) -> Result<Menu, String> {
        let mut tests = Tally::default();
        let own = Folder::from(&question.workspace);
        tests.add_actions(self, &own, Path::new(action::FOLDER), question.now());
        let menu = self.with_actions(question, |actions, resource| {
            actions.menu(resource, catalog)
        })?;
        Ok(Menu { tests, ..menu })
    }

    /// None if the action has no script, or [`Ide::menu`] fails.
    pub fn trial(
        self,
        question: &Question,
        catalog: &str,
        name: &str,
        params: &[(String, String)],
    ) -> Option<Trial> {
        let trial = self.with_actions(question, |actions, resource| {
            Ok(actions.run(resource, name, params)?.map(|ran| {
                let (result, health) = match ran.result {
                    Ok(applied) => (Ok(applied.effects), applied.health),
                    Err(failure) => (Err(actions.fault(*failure, catalog)), None),
                };
                let output = ran.output;
                Trial {
                    result,
                    output,
                    health,
                }
            }))
        });
        trial.ok().flatten()
    }

    fn with_actions<T>(
        self,
        question: &Question,
        work: impl FnOnce(&Actions, &Value) -> Result<T, Diagnostic>,
    ) -> Result<T, String> {
        let (workspace, read) = (&question.workspace, Resources::on_show(&question.workspace));
        let shown = read.items[read.position()].as_ref();
        let shown = shown.map_err(|_| "Actions need a resource that can be read.")?;
        let mut setup = question.in_cluster(workspace.system(), read.file.name(), &read.items);
        setup.scope = self
            .script_key(&setup, &read.items)
            .map_or(Scope::Nothing, Scope::Entry);
        let own = match workspace.has_actions() {
            true => Own::Folder(Folder::from(workspace)),
            false => Own::None,
        };
        let done = self
            .actions(setup, own, false)
            .and_then(|actions| work(&actions, shown.value()));
        done.map_err(|error| error.with_file_name())
    }
}

impl Actions {
    fn menu(&self, resource: &Value, catalog: &str) -> Result<Menu, Diagnostic> {
        let scripts = self.scripts(resource)?;
        let discovery = scripts.discovery()?;
        let ran = action::discover(&discovery, resource, self.settings);
        let (offered, discovery_error) = match ran.result {
            Ok(actions) => (actions, None),
            Err(failure) => (Vec::new(), Some(self.fault(*failure, catalog))),
        };
        let mut others = scripts.names();
        others.retain(|name| offered.iter().all(|action| action.name != *name));
        let others = others.into_iter().map(|name| Action {
            name,
            ..Action::default()
        });
        let listing = |script: &Script| Listing {
            source: script.source().into(),
            borrowed_from: self.lender(script, catalog),
        };
        let entry = |(action, is_offered): (Action, bool)| {
            let script = scripts.action(&action.name)?.as_ref().map(listing);
            let source = script.as_ref().map_or("", |script| &script.source);
            Ok(MenuEntry {
                undeclared: undeclared_params(&action, source),
                action,
                is_offered,
                script,
            })
        };
        let all = offered.into_iter().map(|action| (action, true));
        let all = all.chain(others.map(|action| (action, false)));
        Ok(Menu {
            discovery: discovery.iter().map(listing).collect(),
            discovery_error,
            output: ran.output,
            entries: all.map(entry).collect::<Result<_, Diagnostic>>()?,
            tests: Tally::default(),
        })
    }

    fn fault(&self, failure: Failure, catalog: &str) -> Fault {
        Fault {
            borrowed_from: self.lender(&failure.script, catalog),
            error: failure.error,
        }
    }

    fn lender(&self, script: &Script, catalog: &str) -> Option<String> {
        match (script, &self.own) {
            (Script::Config(script), _) => Some(script.file_name().into()),
            (Script::File { .. }, Own::None) => Some(catalog.into()),
            (Script::File { .. }, _) => None,
        }
    }
}

impl Menu {
    /// Makes the borrowed scripts a workspace's own. Of two discovery scripts it takes argocd-cm's.
    pub fn copy_into(&self, workspace: &mut Workspace) {
        let discovery = self
            .discovery
            .first()
            .map(|script| (DISCOVERY_FILE.to_owned(), script));
        let entries = self
            .entries
            .iter()
            .filter(|entry| is_action_name(&entry.action.name));
        let actions = entries
            .filter_map(|entry| Some((action_file(&entry.action.name), entry.script.as_ref()?)));
        for (file, script) in discovery.into_iter().chain(actions) {
            if script.borrowed_from.is_some() {
                workspace.set_file(&file, &script.source);
            }
        }
    }
}
