//! The actions of the resource on show, as the page's tab has them.

use std::path::Path;

use healthpad_argo::action::{self, Action, Effect, Failure, Script, undeclared_params};
use healthpad_check::{Outcome, ScriptError};
use healthpad_document::{DISCOVERY_FILE, Folder, Workspace, action_file, is_action_name};
use healthpad_manifest::{Diagnostic, Identity};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::own::unsaved;
use super::{Actions, Own};
use crate::resources::Resources;
use crate::suites::Tally;
use crate::{Ide, Plan, Question, Scope};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Menu {
    /// Two when argocd-cm merges its own with the bundled one.
    pub discovery: Vec<Listing>,
    pub discovery_error: Option<Fault>,
    pub output: String,
    /// Of discovery's run.
    pub warnings: Vec<String>,
    pub entries: Vec<MenuEntry>,
    /// The results of the workspace's `action_test.yaml`.
    pub tests: Tally,
    /// The resource's kind, as `group/Kind`.
    pub key: String,
    /// Whether the configuration has actions for that kind.
    pub is_configured: bool,
    /// The kind that the workspace's own scripts are for, if it has any.
    pub own_kind: Option<String>,
    /// Whether the configuration lacks any of those as they are.
    pub is_unsaved: bool,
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
    pub warnings: Vec<String>,
    /// Before and after, if the action patches the resource and a check judges it.
    pub health: Option<[Outcome; 2]>,
}

impl Ide {
    /// The error says what cannot be read.
    pub fn menu(self, question: &Question) -> Result<Menu, String> {
        let mut tests = Tally::default();
        let own = Folder::from(&question.workspace);
        let plan = Plan::at(question.now(), question.release());
        tests.add_actions(self, &own, Path::new(action::FOLDER), plan);
        let menu = self.with_actions(question, |actions, resource| {
            let mut menu = actions.menu(resource, &question.catalog)?;
            if let Own::Folder(_, key) = &actions.own {
                let unsaved = unsaved(&question.workspace, &actions.config, key);
                menu.is_unsaved = !unsaved.is_ok_and(|unsaved| unsaved.is_empty());
                menu.own_kind = Some(key.clone());
            }
            Ok(menu)
        })?;
        Ok(Menu { tests, ..menu })
    }

    /// None if the action has no script, or [`Ide::menu`] fails.
    pub fn trial(
        self,
        question: &Question,
        name: &str,
        params: &[(String, String)],
    ) -> Option<Trial> {
        let trial = self.with_actions(question, |actions, resource| {
            Ok(actions.run(resource, name, params)?.map(|ran| {
                let (result, health) = match ran.result {
                    Ok(applied) => (Ok(applied.effects), applied.health),
                    Err(failure) => (Err(actions.fault(*failure, &question.catalog)), None),
                };
                Trial {
                    result,
                    output: ran.output,
                    warnings: ran.warnings,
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
        let own = self.kind_of_actions(question);
        let own = own.map_or(Own::None, |key| Own::Folder(Folder::from(workspace), key));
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
            warnings: ran.warnings,
            entries: all.map(entry).collect::<Result<_, Diagnostic>>()?,
            key: Identity::of(resource).group_kind(),
            is_configured: scripts.is_configured(),
            ..Menu::default()
        })
    }

    fn fault(&self, failure: Failure, catalog: &str) -> Fault {
        Fault {
            borrowed_from: self.lender(&failure.script, catalog),
            error: failure.error,
        }
    }

    fn lender(&self, script: &Script, catalog: &str) -> Option<String> {
        match script {
            Script::Config(script) => Some(script.file_name().into()),
            Script::File { path, .. } if path.starts_with(action::FOLDER) => None,
            Script::File { .. } => Some(catalog.into()),
        }
    }
}

impl Menu {
    /// The other kind whose scripts a workspace would lose by taking these as its own.
    pub fn rival(&self, workspace: &Workspace) -> Option<&str> {
        let is_script = |name: &String| !name.starts_with("actions/") || name.ends_with(".lua");
        let is_spare = !self.is_unsaved && workspace.files.keys().all(is_script);
        let own = self.own_kind.as_deref();
        own.filter(|own| *own != self.key && !is_spare)
    }

    /// Makes the borrowed scripts a workspace's own, unless it has a [`Menu::rival`]. Beside
    /// argocd-cm's, the bundled ones stay the catalogue's.
    pub fn copy_into(&self, workspace: &mut Workspace) {
        if self.rival(workspace).is_some() {
            return;
        }
        if self.own_kind.as_ref().is_some_and(|own| *own != self.key) {
            workspace
                .files
                .retain(|name, _| !name.starts_with("actions/"));
        }
        let is_first = !workspace.has_actions();
        workspace.settings.actions_for = Some(self.key.clone());
        if is_first {
            workspace.settings.saves_actions = self.is_configured;
        }
        let config = workspace.config_name().map(String::from);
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
            let lender = &script.borrowed_from;
            if lender.is_some() && (!self.is_configured || *lender == config) {
                workspace.set_file(&file, &script.source);
            }
        }
    }
}
