//! Writes checks back into the file that they came from, and leaves every other byte alone.

use std::collections::HashMap;

use healthpad_manifest::{Diagnostic, Tree, to_yaml};
use serde::Serialize;
use serde_json::{Map, Value};

use super::edit::{Change, add_keys, insert, replace};
use super::export::{nested_entry, split_key, split_suffix};
use super::write::{Job, Meaning, Reading};
use super::{CUSTOMIZATIONS, Config, Draft, Entry, Setting, Style, needs_open_libs};

/// A file's new text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Saved {
    pub text: String,
    /// What is left for the user to do.
    pub notice: Option<String>,
}

/// How a file's check differs from a draft.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Drift {
    Missing,
    Script,
    /// It lacks the `useOpenLibs` that the draft has or needs.
    OpenLibs,
}

/// Replaces the script of the draft's key, or adds it. `useOpenLibs` follows the draft, and is also
/// set when a changed script needs it.
pub fn save(name: &str, text: &str, draft: &Draft) -> Result<Saved, Diagnostic> {
    let file = Reading::to_write(name, text)?;
    let is_changed = Meaning::of(file.config.entry(&draft.key)).script != draft.script;
    let draft = Draft {
        open_libs: draft.open_libs || is_changed && needs_open_libs(&draft.script),
        ..draft.clone()
    };
    let (text, mut notices) = write(file, &[draft])?;
    let notice = notices.pop().flatten();
    Ok(Saved { text, notice })
}

/// The file with drafts of different keys, and a notice for each. Libraries are opened where they
/// are needed, and never closed.
pub fn save_all(
    name: &str,
    text: &str,
    drafts: &[Draft],
) -> Result<(String, Vec<Option<String>>), Diagnostic> {
    let file = Reading::to_write(name, text)?;
    let entries = file.config.by_key();
    let opened = |draft: &Draft| Draft {
        open_libs: entries
            .get(&*draft.key)
            .is_some_and(|entry| entry.open_libs())
            || draft.wants_open_libs(),
        ..draft.clone()
    };
    let drafts: Vec<_> = drafts.iter().map(opened).collect();
    write(file, &drafts)
}

/// For each draft, what [`save_all`] would have to change.
pub fn drift(config: &Config, drafts: &[Draft]) -> Vec<Option<Drift>> {
    let entries = config.by_key();
    let of = |draft: &Draft| match Meaning::of(entries.get(&*draft.key).copied()) {
        Meaning { script: "", .. } => Some(Drift::Missing),
        old if old.script != draft.script => Some(Drift::Script),
        old => (!old.open_libs && draft.wants_open_libs()).then_some(Drift::OpenLibs),
    };
    drafts.iter().map(of).collect()
}

fn write(file: Reading, drafts: &[Draft]) -> Result<(String, Vec<Option<String>>), Diagnostic> {
    drafts.iter().try_for_each(Draft::check)?;
    let file = with_scripts(&file, drafts)?.unwrap_or(file);
    let file = with_flags(&file, drafts)?.unwrap_or(file);
    let entries = file.config.by_key();
    let notice = |draft: &Draft| {
        if entries[&*draft.key].open_libs() == draft.open_libs {
            let fault = file.config.faults.first()?;
            return Some(format!("The file still has an error: {fault}"));
        }
        let key = split_key("useOpenLibs", &draft.key.replace('/', "_"));
        Some(format!(
            "This file has no place for `useOpenLibs`. Give argocd-cm `{key}: \"{}\"` as well.",
            draft.open_libs
        ))
    };
    let notices = drafts.iter().map(notice).collect();
    Ok((file.text, notices))
}

/// The file with the drafts' scripts, unless it has them all.
fn with_scripts(file: &Reading, drafts: &[Draft]) -> Result<Option<Reading>, Diagnostic> {
    let (config, entries) = (&file.config, file.config.by_key());
    let nested = config.nested.as_ref();
    let members = nested.and_then(|(_, top)| top.as_ref()).map(Tree::members);
    let members = members.into_iter().flatten();
    let maps: HashMap<_, _> = members.map(|it| (it.key, it.value)).collect();
    let (mut jobs, mut intended) = (Vec::new(), HashMap::new());
    let (mut new_keys, mut new_split, mut new_nested) = (Vec::new(), Map::new(), Map::new());
    let mut nested_keys = Vec::new();
    for Draft { key, script, .. } in drafts {
        let (key, entry) = (key.as_str(), entries.get(key.as_str()).copied());
        let old = Meaning::of(entry);
        let is_changed = old.script != script;
        intended.insert(key, Meaning { script, ..old });
        let health = entry.and_then(|entry| entry.health.as_ref());
        let suffix = split_suffix(key).filter(|_| config.home.is_some());
        let spellings = match (health, suffix, nested.zip(maps.get(key))) {
            _ if !is_changed => continue,
            (Some(old), ..) => replace(&old.value, &script.as_str().into()),
            (_, Some(suffix), _) => {
                new_split.insert(split_key("health", &suffix), script.as_str().into());
                new_keys.push(key);
                continue;
            }
            (_, _, Some(((yaml, _), map))) => {
                add_keys(yaml, map, &one("health.lua", script.as_str()), false)
            }
            _ => {
                new_nested.insert(key.into(), nested_entry(script, false));
                nested_keys.push(key);
                continue;
            }
        };
        let keys = vec![key];
        jobs.push(Job { keys, spellings });
    }
    let yaml = || to_yaml(&new_nested.clone().into());
    let spellings = match nested {
        _ if new_nested.is_empty() => None,
        Some((text, Some(top))) => Some(add_keys(text, top, &new_nested, false)),
        Some((blank, None)) => Some(replace(blank, &(yaml() + blank.text()).into())),
        None => {
            new_split.insert(CUSTOMIZATIONS.into(), yaml().into());
            new_keys.append(&mut nested_keys);
            None
        }
    };
    jobs.extend(spellings.map(|spellings| Job {
        keys: nested_keys,
        spellings,
    }));
    if !new_split.is_empty() {
        let spellings = config.add_keys(new_split);
        jobs.push(Job {
            keys: new_keys,
            spellings,
        });
    }
    file.after(&jobs, &intended)
}

/// The same for their `useOpenLibs`, as far as the file has a place for it.
fn with_flags(file: &Reading, drafts: &[Draft]) -> Result<Option<Reading>, Diagnostic> {
    let entries = file.config.by_key();
    let (mut jobs, mut intended) = (Vec::new(), HashMap::new());
    let (mut keys, mut apart) = (Vec::new(), Map::new());
    for Draft { key, open_libs, .. } in drafts {
        let (key, open_libs, entry) = (key.as_str(), *open_libs, entries[key.as_str()]);
        if entry.open_libs() == open_libs {
            continue;
        }
        let split = split_suffix(key).map(|suffix| split_key("useOpenLibs", &suffix));
        match (flag_beside(entry, split.as_deref(), open_libs), split) {
            (Some(spellings), _) => jobs.push(Job {
                keys: vec![key],
                spellings,
            }),
            (None, Some(split)) if file.config.home.is_some() => {
                apart.insert(split, open_libs.to_string().into());
                keys.push(key);
            }
            _ => continue,
        }
        intended.insert(
            key,
            Meaning {
                open_libs,
                ..Meaning::of(Some(entry))
            },
        );
    }
    if !apart.is_empty() {
        let spellings = file.config.add_keys(apart);
        jobs.push(Job { keys, spellings });
    }
    file.after(&jobs, &intended)
}

/// The ways to set the flag where it stands, or else next to the script.
fn flag_beside(entry: &Entry, split: Option<&str>, open: bool) -> Option<Vec<Change>> {
    let value = |setting: &Setting| match setting.style {
        Style::Nested => Value::from(open),
        _ => Value::from(open.to_string()),
    };
    if let Some(flag) = &entry.use_open_libs {
        return Some(replace(&flag.value, &value(flag)));
    }
    let script = entry.health.as_ref()?;
    let key = match script.style {
        Style::Nested => "health.lua.useOpenLibs",
        Style::Split => split?,
        _ => return None,
    };
    Some(insert(&script.field, &one(key, value(script))))
}

pub(super) fn one(key: &str, value: impl Into<Value>) -> Map<String, Value> {
    Map::from_iter([(key.to_owned(), value.into())])
}

impl Config {
    /// The ways to add keys to argocd-cm. There may be none.
    pub(super) fn add_keys(&self, keys: Map<String, Value>) -> Vec<Change> {
        self.home.as_ref().map_or(Vec::new(), |home| home.add(keys))
    }
}

impl Draft {
    pub(super) fn wants_open_libs(&self) -> bool {
        self.open_libs || needs_open_libs(&self.script)
    }
}
