//! Makes edits to a configuration, and keeps them only if it reads back with just those.
//!
//! YAML has many corners. So all edits are made in their best spelling and the file is read once;
//! those that came out wrong then get their next spelling.

use std::collections::{HashMap, HashSet};

use healthpad_manifest::{Diagnostic, Tree, first_tree, trees};
use serde_json::Value;

use super::edit::{self, Change, Respelling};
use super::template::tree_around_placeholders;
use super::{CUSTOMIZATIONS, Config, Embedded, Entry};

/// A file, and how it reads.
pub(super) struct Reading {
    pub name: String,
    pub text: String,
    pub config: Config,
}

/// One edit, and the keys of the entries that it is for.
pub(super) struct Job<'a> {
    pub keys: Vec<&'a str>,
    pub spellings: Vec<Change>,
}

/// What an entry means to Argo CD.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Meaning<'a> {
    pub script: &'a str,
    pub open_libs: bool,
    /// As values, since only their layout is left to the spelling.
    pub actions: Value,
}

impl<'a> Meaning<'a> {
    pub fn of(entry: Option<&'a Entry>) -> Meaning<'a> {
        let actions = entry.and_then(|entry| entry.actions.as_ref());
        let actions = actions.map_or("", |actions| actions.value.text());
        Meaning {
            script: entry.and_then(Entry::script).map_or("", Embedded::text),
            open_libs: entry.is_some_and(Entry::open_libs),
            actions: match first_tree(actions) {
                Ok(tree) => tree.as_ref().map_or(Value::Null, Tree::to_value),
                Err(_) => actions.into(),
            },
        }
    }
}

impl Config {
    pub(super) fn by_key(&self) -> HashMap<&str, &Entry> {
        let entries = self.entries.iter();
        entries.map(|entry| (entry.key.as_str(), entry)).collect()
    }
}

impl Reading {
    pub fn of(name: &str, text: impl Into<String>) -> Reading {
        let (name, text) = (name.to_owned(), text.into());
        let config = Config::read(&name, &text);
        Reading { name, text, config }
    }

    /// Fails unless the file is a configuration, or recognisably on its way to being one.
    pub fn to_write(name: &str, text: &str) -> Result<Reading, Diagnostic> {
        let reading = Reading::of(name, text);
        let config = &reading.config;
        match config.faults.first() {
            Some(fault) if config.entries.is_empty() && !config.is_unbegun() => Err(fault.clone()),
            _ => Ok(reading),
        }
    }

    /// The file after the jobs, in which the entries in `intended` mean that and all else is the same.
    /// None if there is nothing to do.
    pub fn after(
        &self,
        jobs: &[Job],
        intended: &HashMap<&str, Meaning>,
    ) -> Result<Option<Reading>, Diagnostic> {
        if let Some(job) = jobs.iter().find(|job| job.spellings.is_empty()) {
            return Err(self.no_place(job));
        }
        let Some(first) = jobs.first() else {
            return Ok(None);
        };
        let mut refusal = None;
        for respelling in [Respelling::Least, Respelling::Anew, Respelling::Quoted] {
            let mut choices = vec![0; jobs.len()];
            loop {
                let changes = jobs.iter().zip(&choices);
                let changes = changes.map(|(job, &choice)| job.spellings[choice].clone());
                let Some(text) = edit::apply(changes.collect(), respelling) else {
                    refusal.get_or_insert_with(|| self.shared(first, "another check"));
                    break;
                };
                let after = Reading::of(&self.name, text);
                let entries = after.config.by_key();
                let is_wrong = |key: &&str| Meaning::of(entries.get(key).copied()) != intended[key];
                let wrong: HashSet<_> = intended.keys().copied().filter(is_wrong).collect();
                if wrong.is_empty() && after.config.faults.len() <= self.config.faults.len() {
                    let Some(other) = self.side_effect(&after, intended) else {
                        return Ok(Some(after));
                    };
                    refusal.get_or_insert_with(|| self.shared(first, &other));
                }
                let is_suspect =
                    |job: &Job| wrong.is_empty() || job.keys.iter().any(|key| wrong.contains(key));
                let mut has_more = false;
                for (job, choice) in jobs.iter().zip(&mut choices) {
                    if is_suspect(job) && *choice + 1 < job.spellings.len() {
                        (*choice, has_more) = (*choice + 1, true);
                    }
                }
                if !has_more {
                    break;
                }
            }
        }
        Err(refusal.unwrap_or_else(|| self.no_place(first)))
    }

    /// What differs in `after` apart from the intended entries, in a few words.
    fn side_effect(&self, after: &Reading, intended: &HashMap<&str, Meaning>) -> Option<String> {
        let [old, new] = [self, after].map(|reading| reading.config.by_key());
        let all = self.config.entries.iter().chain(&after.config.entries);
        let mut others = all
            .map(|entry| entry.key.as_str())
            .filter(|key| !intended.contains_key(key));
        let differs =
            |key: &&str| Meaning::of(old.get(key).copied()) != Meaning::of(new.get(key).copied());
        let other = others.find(differs).map(String::from).or_else(|| {
            let values = |text| trees(text).flatten().map(|tree| tree.to_value()).collect();
            let is_yaml = !self.name.ends_with(".lua");
            is_yaml.then(|| other_change("", &values(&self.text), &values(&after.text)))?
        });
        other.map(|key| format!("`{key}`"))
    }

    fn shared(&self, job: &Job, other: &str) -> Diagnostic {
        let message = format!(
            "Nothing is written, because that would change {other} too: the two share their text \
             through a YAML anchor. Write it out in the place of the alias first."
        );
        let entry = job.keys.first().and_then(|key| self.config.entry(key));
        let entry = self.config.entry(other.trim_matches('`')).or(entry);
        match entry.and_then(|entry| entry.settings().next()) {
            Some(setting) => setting.name.diagnostic(message),
            None => Diagnostic::new(message),
        }
    }

    fn no_place(&self, job: &Job) -> Diagnostic {
        let refusal = Diagnostic::new(
            "There is no place in this file where the check can be written safely. Copy it in by hand.",
        );
        let mut dead_settings = self.config.dead_settings.iter();
        match dead_settings.find(|dead| job.keys.contains(&dead.key.as_str())) {
            Some(dead) => refusal.with_hint(&dead.flaw.cause),
            None => refusal,
        }
    }
}

/// The key of a value that differs, and is not one of those that make an entry.
fn other_change(key: &str, old: &Value, new: &Value) -> Option<String> {
    const FIELDS: [&str; 7] = [
        "action",
        "actions",
        "check",
        "value",
        "definitions",
        "health.lua",
        "discovery.lua",
    ];
    let is_ours = key.starts_with(CUSTOMIZATIONS)
        || key.ends_with("useOpenLibs")
        || FIELDS.iter().any(|field| key.eq_ignore_ascii_case(field));
    let is_map = |value: &Value| value.is_object() || value.is_null();
    match (old, new) {
        _ if is_ours || old == new => None,
        _ if is_map(old) && is_map(new) => {
            let keys = [old, new]
                .into_iter()
                .filter_map(Value::as_object)
                .flat_map(|map| map.keys());
            let mut seen = HashSet::new();
            let mut keys = keys.filter(|key| seen.insert(*key));
            keys.find_map(|key| other_change(key, &old[key], &new[key]))
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            let mut pairs = old.iter().zip(new);
            pairs.find_map(|(old, new)| other_change(key, old, new))
        }
        (Value::String(old), Value::String(new)) => {
            let inner = |text: &str| {
                let value = tree_around_placeholders(text).ok()??.to_value();
                (value.is_object() || value.is_array()).then_some(value)
            };
            match inner(old).zip(inner(new)) {
                Some((old, new)) => other_change(key, &old, &new),
                None => Some(key.into()),
            }
        }
        _ => Some(key.into()),
    }
}
