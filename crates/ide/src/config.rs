//! Checks in a configuration: listed, exported, and saved back.

use std::collections::BTreeMap;
use std::path::Path;

use healthpad_argo::config::{self, Config, Embedded, Entry, Form};
pub use healthpad_argo::config::{Draft, Drift, Target, export};
use healthpad_argo::{Lookup, SCRIPT_FILE};
use healthpad_check::Files;
use healthpad_document::recognise::is_yaml;
use healthpad_document::{ConfigCheck, Workspace};
use healthpad_manifest::{Diagnostic, Identity, TextFile, first_document};
use serde::{Deserialize, Serialize};

use crate::resources::Resources;
use crate::{Ide, Question, kind_in};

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

/// The checks in one file. `key` names a script's kind, or picks one of a configuration's checks.
pub fn checks_in(file: &TextFile, key: Option<&str>) -> Result<Vec<Draft>, Diagnostic> {
    let checks = scripts_in(file, key)?.into_iter();
    Ok(checks.map(|(draft, _)| draft).collect())
}

/// The same, unless one of them is empty or does not parse.
pub fn sound_checks_in(file: &TextFile, key: Option<&str>) -> Result<Vec<Draft>, Diagnostic> {
    let sound = |(draft, script): (Draft, Embedded)| script.require_code().map(|()| draft);
    scripts_in(file, key)?.into_iter().map(sound).collect()
}

/// What a file of checks has beside them: scripts that reach nothing, and actions.
pub fn left_out_of(file: &TextFile) -> Vec<Diagnostic> {
    let config = is_yaml(file.name()).then(|| Config::read(file.name(), file.text()));
    let Some(config) = config else {
        return Vec::new();
    };
    let actions = config.entries.iter().filter_map(|entry| {
        let message = format!(
            "The actions of `{}` are left out: only health checks are exported.",
            entry.key
        );
        Some(entry.actions.as_ref()?.name.diagnostic(message))
    });
    config.warnings.iter().cloned().chain(actions).collect()
}

fn scripts_in(file: &TextFile, key: Option<&str>) -> Result<Vec<(Draft, Embedded)>, Diagnostic> {
    let is_script = !is_yaml(file.name());
    let check = |key: &str, script: &Embedded, open_libs| {
        let draft = Draft {
            key: key.into(),
            // To Lua a line end is a line end, and YAML can keep a CR only by quoting the whole script.
            script: match is_script {
                true => script.text().replace("\r\n", "\n"),
                false => script.text().into(),
            },
            open_libs,
        };
        (draft, script.clone())
    };
    if let Some(key) = key.filter(|_| is_script) {
        return Ok(vec![check(
            key,
            &Embedded::file(file.name(), file.text()),
            false,
        )]);
    }
    let config = Config::read(file.name(), file.text());
    match config.faults.first() {
        Some(_) if is_script => {
            let message = "Say which kind this script checks, as in --key example.com/Widget.";
            return Err(file.error(None, message));
        }
        Some(fault) => return Err(fault.clone()),
        None => {}
    }
    let entries = config
        .entries
        .iter()
        .filter(|entry| key.is_none_or(|key| key == entry.key));
    let drafts =
        entries.filter_map(|entry| Some(check(&entry.key, entry.script()?, entry.open_libs())));
    let drafts: Vec<_> = drafts.collect();
    match config.warnings.first() {
        _ if !drafts.is_empty() => Ok(drafts),
        Some(reason) => Err(Diagnostic {
            message: format!(
                "This holds no such health check that runs. {}",
                reason.message
            ),
            ..reason.clone()
        }),
        None if is_script => Err(file.error(
            None,
            "The script is empty, and Argo CD passes over an empty one.",
        )),
        None => Err(file.error(None, "This holds no such health check.")),
    }
}

/// The key of a `health.lua` in `<group>/<Kind>`, or else the kind of its first fixture.
/// `script` is its path from the root.
pub fn key_of_folder(files: &dyn Files, script: &Path) -> Option<String> {
    let script = Some(script).filter(|script| script.ends_with(SCRIPT_FILE))?;
    let folder = script.parent()?;
    if let Some(kind) = folder.to_str().and_then(kind_in) {
        return Some(kind.replace('_', "*"));
    }
    let fixtures = folder.join("testdata");
    let mut names = files.list(&fixtures);
    names.sort();
    names.iter().find_map(|name| {
        let fixture = first_document(&files.read(&fixtures.join(name)).ok()?).ok()?;
        Some(Identity::of(fixture.value()).group_kind()).filter(|key| !key.is_empty())
    })
}
