//! Checks in a configuration: listed, exported, and saved back.

mod sources;

use std::collections::BTreeMap;

use healthpad_argo::Lookup;
use healthpad_argo::config::{self, Config, Embedded, Entry, Form};
pub use healthpad_argo::config::{Draft, Drift, Target, export};
use healthpad_document::{ConfigCheck, Workspace};
use healthpad_manifest::{Diagnostic, Identity, TextFile};
use serde::{Deserialize, Serialize};

use crate::resources::Resources;
use crate::{Ide, Question};

pub use sources::{checks_in, key_of_folder, left_out_of, sound_checks_in};

/// What a configuration file holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Overview {
    pub form: Option<Form>,
    pub checks: Vec<ConfigCheck>,
    /// The position of the check that is most likely wanted: the one meant for the resource on show.
    pub suggested: usize,
    /// The errors first. With any of those, Argo CD loads no entry at all.
    pub diagnostics: Vec<Diagnostic>,
}

/// What became of a check that was written into a configuration.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Saved {
    pub key: String,
    pub is_changed: bool,
    /// As the file now has it, unless the file has no place for it.
    pub open_libs: bool,
    pub notice: Option<String>,
}

impl Ide {
    /// Reads the open configuration as it is, without the workspace's script.
    pub fn overview(self, workspace: &Workspace) -> Overview {
        let mut lookup = Lookup::new(Config::of_files(workspace.configuration().as_slice()), None);
        let listed = lookup.config.entries.iter().filter_map(|entry| {
            Some(ConfigCheck {
                key: entry.key.clone(),
                script: entry.health.as_ref()?.value.text().into(),
                open_libs: entry.open_libs(),
            })
        });
        let checks: Vec<_> = listed.collect();
        let read = Resources::on_show(workspace);
        let suggested = read.items.iter().flatten().find_map(|resource| {
            let route = lookup.route(&Identity::of(resource.value()));
            let keys = route.candidates.iter().map(|candidate| &candidate.key);
            let mut keys = keys.chain(route.near_misses.iter().map(|miss| &miss.key));
            keys.find_map(|key| checks.iter().position(|check| check.key == *key))
        });
        let config = lookup.config;
        let warnings = config.review().into_iter().map(Diagnostic::as_warning);
        Overview {
            form: config.form,
            suggested: suggested.unwrap_or(0),
            diagnostics: config.faults.into_iter().chain(warnings).collect(),
            checks,
        }
    }

    /// The script's key, and the script as each kind of file for Argo CD.
    pub fn export(self, question: &Question) -> Result<(String, Vec<(Target, String)>), String> {
        let drafts = [self.draft_to_write(question)?];
        let targets = [
            Target::ConfigMap,
            Target::Helm,
            Target::Kustomize,
            Target::Operator,
        ];
        let forms = targets.map(|target| Ok((target, export(&drafts, target)?)));
        let forms = forms.into_iter().collect::<Result<_, Diagnostic>>();
        Ok((
            drafts[0].key.clone(),
            forms.map_err(|error| error.to_string())?,
        ))
    }

    /// The open configuration's text with the script written into it, and with the actions that
    /// were copied from it.
    pub fn save(self, question: &Question) -> Result<(String, Saved), String> {
        let (workspace, settings) = (&question.workspace, &question.workspace.settings);
        let file = open_config(workspace)?;
        let has_actions = settings.saves_actions && workspace.has_actions();
        let actions = has_actions
            .then(|| self.save_actions(question))
            .transpose()?;
        let (text, key, notice) = match actions {
            Some((text, key)) if !workspace.has_script() => {
                (text, settings.entry.clone().unwrap_or(key), None)
            }
            _ => {
                let text = actions.as_ref().map_or(file.text(), |(text, _)| text);
                let draft = self.draft_to_write(question)?;
                let saved = save(file.name(), text, &draft).map_err(|error| error.to_string())?;
                (saved.text, draft.key, saved.notice)
            }
        };
        let config = Config::read(file.name(), &text);
        let saved = Saved {
            is_changed: text != file.text(),
            open_libs: settings.open_libs || config.entry(&key).is_some_and(Entry::open_libs),
            key,
            notice,
        };
        Ok((text, saved))
    }

    /// The open configuration's text with an entry's key changed.
    pub fn rename_entry(
        self,
        workspace: &Workspace,
        from: &str,
        to: &str,
    ) -> Result<String, String> {
        let file = open_config(workspace)?;
        let refusal =
            || "The key cannot be changed safely here. Edit it under Configuration.".into();
        config::rename(file.name(), file.text(), from, to).ok_or_else(refusal)
    }

    fn draft_to_write(self, question: &Question) -> Result<Draft, String> {
        let workspace = &question.workspace;
        let read = Resources::on_show(workspace);
        let setup = question.in_cluster(workspace.system(), read.file.name(), &read.items);
        let key = self
            .script_key(&setup, &read.items)
            .filter(|key| !key.is_empty());
        let key = key.ok_or(match workspace.has_script() {
            true => "Paste a resource first: its `apiVersion` and `kind` give the check its key.",
            false => "There is no script yet.",
        })?;
        Ok(Draft {
            key,
            script: workspace.text(Workspace::SCRIPT).into(),
            open_libs: workspace.settings.open_libs,
        })
    }
}

/// A script that is broken in the file already does not stand in the way.
fn save(name: &str, text: &str, draft: &Draft) -> Result<config::Saved, Diagnostic> {
    let drift = config::drift(&Config::read(name, text), std::slice::from_ref(draft));
    if matches!(drift[..], [Some(Drift::Missing | Drift::Script)]) {
        Embedded::file(Workspace::SCRIPT, &draft.script).require_code()?;
    }
    config::save(name, text, draft)
}

/// A configuration's text with some checks written into it. Libraries that are open there stay so.
pub fn save_all(file: &TextFile, drafts: &[Draft]) -> Result<(String, Vec<Saved>), Diagnostic> {
    let (name, old) = (file.name(), file.text());
    let drifts = config::drift(&Config::read(name, old), drafts);
    let (text, notices) =
        config::save_all(name, old, drafts).map_err(|error| error.in_file(name))?;
    let result = |((draft, drift), notice): ((&Draft, _), Option<String>)| Saved {
        key: draft.key.clone(),
        is_changed: match drift {
            // The file may have no place for the flag.
            Some(Drift::OpenLibs) => text != old && notice.is_none(),
            drift => drift.is_some(),
        },
        open_libs: draft.open_libs,
        notice,
    };
    let results = drafts.iter().zip(drifts).zip(notices).map(result).collect();
    Ok((text, results))
}

/// A configuration beside the checks that it is made from.
pub struct Comparison {
    /// For each check, how the file differs from it, and the line of the file's script.
    pub drifts: Vec<(Option<Drift>, Option<u32>)>,
    /// The keys of the file's other checks.
    pub without_source: Vec<String>,
}

/// Fails for a file that is no configuration, or from which Argo CD would load nothing.
pub fn compare_with(file: &TextFile, drafts: &[Draft]) -> Result<Comparison, Diagnostic> {
    let config = Config::read(file.name(), file.text());
    if let Some(fault) = config.faults.first().filter(|_| !config.is_unbegun()) {
        return Err(fault.clone());
    }
    let checks = config
        .entries
        .iter()
        .filter(|entry| entry.script().is_some());
    let mut lines: BTreeMap<_, _> = checks
        .map(|entry| (&entry.key, entry.health.as_ref().and_then(|it| it.line())))
        .collect();
    let drifts = config::drift(&config, drafts).into_iter().zip(drafts);
    let drifts = drifts.map(|(drift, draft)| (drift, lines.remove(&draft.key).flatten()));
    Ok(Comparison {
        drifts: drifts.collect(),
        without_source: lines.into_keys().cloned().collect(),
    })
}

pub(crate) fn open_config(workspace: &Workspace) -> Result<TextFile, String> {
    Ok(workspace
        .configuration()
        .ok_or("No configuration is open.")?)
}
