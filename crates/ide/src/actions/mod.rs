//! A resource's actions: its menu, and a trial of one entry.

mod menu;
mod own;

use healthpad_argo::Settings;
use healthpad_argo::action::{self, Change, Script, Scripts, patched};
pub use healthpad_argo::action::{Action, Effect, Failure, Line, NOT_FOUND, Operation, Ran};
use healthpad_argo::config::Config;
use healthpad_check::Options;
use healthpad_check::Outcome;
use healthpad_check::subjects::Item;
use healthpad_document::Folder;
use healthpad_manifest::{Diagnostic, Identity, Resource, TextFile, resources};
use serde_json::Value;

use crate::{Ide, Scope, Setup};
pub use menu::{Fault, Listing, Menu, MenuEntry, Trial};

/// Lists and tries actions. The setup's check gives the health before and after.
pub struct Actions {
    ide: Ide,
    setup: Setup,
    config: Config,
    own: Own,
    settings: Settings,
}

/// The user's own scripts, which stand in for those of the configuration and the catalogue.
pub enum Own {
    None,
    /// This one, whatever is asked for.
    Script(TextFile),
    /// Those in this tree's `actions` folder, for the kind of this key.
    Folder(Folder, String),
}

/// What an action would do.
pub struct Applied {
    pub changes: Vec<Change>,
    pub effects: Vec<Effect>,
    /// Before and after, if the action patches the resource and a check judges it.
    pub health: Option<[Outcome; 2]>,
}

impl Ide {
    /// Argo CD never opens the libraries for actions. Fails if the health check cannot be read.
    pub fn actions(self, setup: Setup, own: Own, open_libs: bool) -> Result<Actions, Diagnostic> {
        if setup.scope == Scope::Everything {
            self.load_bare(&setup)?;
        }
        Ok(Actions {
            ide: self,
            config: Config::of_files(&setup.configuration),
            settings: Settings::new(open_libs, setup.now)
                .under(healthpad_argo::releases::or_default(setup.release)),
            setup,
            own,
        })
    }
}

impl Actions {
    /// Each resource of a file, or why it cannot be read.
    pub fn subjects(file: &TextFile) -> impl Iterator<Item = Result<Value, Diagnostic>> {
        let value = |item: Item| item.map(|resource| resource.value().clone());
        resources(file.text())
            .map(move |item| value(item).map_err(|error| error.in_file(file.name())))
    }

    /// The actions that a resource offers. None if it has no discovery script.
    pub fn discover(&self, resource: &Value) -> Result<Option<Ran<Vec<Action>>>, Diagnostic> {
        let scripts = self.discovery(resource)?;
        Ok((!scripts.is_empty()).then(|| action::discover(&scripts, resource, self.settings)))
    }

    /// The actions that have a script, offered or not.
    pub fn names(&self, resource: &Value) -> Result<Vec<String>, Diagnostic> {
        Ok(self.scripts(resource)?.names())
    }

    /// None if the action has no script.
    pub fn run(
        &self,
        resource: &Value,
        name: &str,
        params: &[(String, String)],
    ) -> Result<Option<Ran<Applied>>, Diagnostic> {
        let Some(script) = self.script(resource, name)? else {
            return Ok(None);
        };
        let ran = action::run(&script, resource, params, self.settings);
        let apply = |changes: Vec<Change>| {
            let effect = |change| Effect::of(change, resource);
            let mut effects: Vec<_> = changes.iter().map(effect).collect();
            if let Some(first) = effects.first_mut() {
                let elsewhere =
                    action::in_other_releases(&script, resource, params, self.settings, &changes);
                first.warnings.extend(elsewhere);
            }
            Applied {
                effects,
                health: patched(&changes, resource)
                    .and_then(|after| self.health([resource, &after])),
                changes,
            }
        };
        Ok(Some(Ran {
            result: ran.result.map(apply),
            output: ran.output,
            read_clock: ran.read_clock,
            warnings: ran.warnings,
        }))
    }

    fn health(&self, states: [&Value; 2]) -> Option<[Outcome; 2]> {
        let check = self.ide.load(&self.setup, &[]).ok()?.check;
        let judge = |state| check.run(&[Resource::bare(state)], Options::at(self.setup.now));
        let outcomes = states.map(|state| judge(state).outcome);
        outcomes
            .iter()
            .all(|it| it.status().is_some())
            .then_some(outcomes)
    }

    fn discovery(&self, resource: &Value) -> Result<Vec<Script>, Diagnostic> {
        match &self.own {
            Own::Script(file) => Ok(vec![script_of(file)]),
            _ => self.scripts(resource)?.discovery(),
        }
    }

    fn script(&self, resource: &Value, name: &str) -> Result<Option<Script>, Diagnostic> {
        match &self.own {
            Own::Script(file) => Ok(Some(script_of(file))),
            _ => self.scripts(resource)?.action(name),
        }
    }

    fn scripts(&self, resource: &Value) -> Result<Scripts<'_>, Diagnostic> {
        let identity = Identity::of(resource);
        let found = Scripts::look_up(&self.config, self.setup.bundled_files(), &identity);
        let found = found.map(|scripts| scripts.under(self.settings.release));
        match &self.own {
            // A configuration that cannot be read has a warning of its own.
            Own::Folder(files, key) if *key == identity.group_kind() => {
                Ok(found.unwrap_or_default().with_own(files))
            }
            _ => found,
        }
    }
}

fn script_of(file: &TextFile) -> Script {
    Script::File {
        path: file.name().into(),
        source: file.text().into(),
    }
}
