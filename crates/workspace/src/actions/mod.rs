//! The actions of the resource on show: its menu, and a trial of one entry.

mod edit;
mod effect;
mod params;

use std::path::Path;

use healthpad_argo::action::{self, Action, Failure, Script, Scripts};
use healthpad_argo::config::Config;
use healthpad_argo::{FileError, Files, Lookup, Settings};
use healthpad_manifest::Identity;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::catalog::{Tally, look_up, test_actions};
use crate::config::Scene;
use crate::{Folder, Outcome, ScriptError, Workspace};
pub use edit::is_valid_name;
pub use effect::{Effect, Line, patched};
pub use healthpad_argo::action::Operation;

pub const DISCOVERY_FILE: &str = "actions/discovery.lua";

pub fn action_file(name: &str) -> String {
    format!("{}/{name}/{}", action::FOLDER, action::ACTION_FILE)
}

/// All that actions depend on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// Its own action scripts, if it has any, stand in for those of its configuration and `bundled`.
    pub workspace: Workspace,
    /// A catalogue's name and files.
    pub bundled: Option<(String, Folder)>,
    pub now: i64,
}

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

impl Setup {
    /// The error says what cannot be read.
    pub fn menu(&self) -> Result<Menu, String> {
        self.with_scripts(|scripts, resource, _| {
            let discovery = scripts.discovery()?;
            let ran = action::discover(&discovery, resource, self.settings());
            let (offered, discovery_error) = match ran.result {
                Ok(actions) => (actions, None),
                Err(failure) => (Vec::new(), Some(self.fault(*failure))),
            };
            let mut others = scripts.names();
            others.retain(|name| offered.iter().all(|action| action.name != *name));
            let others = others.into_iter().map(|name| Action {
                name,
                ..Action::default()
            });
            let all = offered.into_iter().map(|action| (action, true));
            let entries =
                all.chain(others.map(|action| (action, false)))
                    .map(|(action, is_offered)| {
                        let script = scripts
                            .action(&action.name)?
                            .map(|script| self.listing(&script));
                        let source = script.as_ref().map_or("", |script| &script.source);
                        Ok(MenuEntry {
                            undeclared: params::undeclared(&action, source),
                            action,
                            is_offered,
                            script,
                        })
                    });
            let mut tests = Tally::default();
            test_actions(
                &Folder::from(&self.workspace),
                Path::new(action::FOLDER),
                self.now,
                &mut tests,
            );
            Ok(Menu {
                discovery: discovery
                    .iter()
                    .map(|script| self.listing(script))
                    .collect(),
                discovery_error,
                output: ran.output,
                entries: entries.collect::<Result<_, FileError>>()?,
                tests,
            })
        })
    }

    /// None if the action has no script, or [`Setup::menu`] fails.
    pub fn try_action(&self, name: &str, params: &[(String, String)]) -> Option<Trial> {
        let trial = self.with_scripts(|scripts, resource, config| {
            let mut lookup = Lookup::new(config, self.bundled());
            let mut health = |resource: &Value| look_up(&mut lookup, resource, self.now);
            Ok(scripts.action(name)?.map(|script| {
                let ran = action::run(&script, resource, params, self.settings());
                let after = ran
                    .result
                    .as_ref()
                    .ok()
                    .and_then(|changes| patched(changes, resource));
                let effect = |change| Effect::of(change, resource);
                Trial {
                    health: after.and_then(|after| Some([health(resource)?, health(&after)?])),
                    result: match &ran.result {
                        Ok(changes) => Ok(changes.iter().map(effect).collect()),
                        Err(failure) => Err(self.fault(*failure.clone())),
                    },
                    output: ran.output,
                }
            }))
        });
        trial.ok().flatten()
    }

    fn with_scripts<T>(
        &self,
        work: impl FnOnce(&Scripts, &Value, &Config) -> Result<T, FileError>,
    ) -> Result<T, String> {
        let scene = Scene::of(&self.workspace);
        let resource = scene.shown(&self.workspace).as_ref().ok();
        let resource = resource.ok_or("Actions need a resource that can be read.")?;
        let (own, resource) = (Folder::from(&self.workspace), resource.value());
        let scripts = match self.workspace.has_actions() {
            true => Ok(Scripts::in_folder(&own, Path::new(action::FOLDER))),
            false => Scripts::look_up(&scene.config, self.bundled(), &Identity::of(resource)),
        };
        let done = scripts.and_then(|scripts| work(&scripts, resource, &scene.config));
        done.map_err(|FileError { file, error }| format!("`{}`, {error}", file.display()))
    }

    fn bundled(&self) -> Option<&dyn Files> {
        self.bundled.as_ref().map(|(_, files)| files as &dyn Files)
    }

    fn settings(&self) -> Settings {
        Settings {
            open_libs: false,
            now: self.now,
        }
    }

    fn listing(&self, script: &Script) -> Listing {
        Listing {
            source: script.source().into(),
            borrowed_from: self.lender(script),
        }
    }

    fn fault(&self, failure: Failure) -> Fault {
        Fault {
            borrowed_from: self.lender(&failure.script),
            error: failure.error,
        }
    }

    fn lender(&self, script: &Script) -> Option<String> {
        match script {
            Script::Config(script) => Some(script.file_name().into()),
            Script::File { .. } if self.workspace.has_actions() => None,
            Script::File { .. } => self.bundled.as_ref().map(|(name, _)| name.clone()),
        }
    }
}
