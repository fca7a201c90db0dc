//! Writes a check back into the file that it came from, and leaves every other byte alone.
//!
//! YAML has many corners. So each edit is tried in a few spellings, best first, and the first
//! after which the file reads as intended is kept.

use healthpad_manifest::{Diagnostic, to_inline_yaml, to_yaml};
use serde_json::{Value, json};

use super::edit::{insert, replace, splice};
use super::export::{nested_entry, split_key, split_suffix};
use super::{CUSTOMIZATIONS, Config, Draft, Entry, Setting, Style, needs_open_libs};

/// A file's new text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Saved {
    pub text: String,
    /// What is left for the user to do.
    pub notice: Option<String>,
}

/// Replaces the script of the draft's key, or adds it. `useOpenLibs` follows the draft, and is also
/// set when a changed script needs it.
pub fn save(name: &str, text: &str, draft: &Draft) -> Result<Saved, Diagnostic> {
    draft.check()?;
    let config = Config::read(name, text);
    if config.entries.is_empty()
        && let Some(fault) = config.faults.first()
    {
        return Err(fault.clone());
    }
    let has_script = |entry: &Entry| entry.has_script(&draft.script);
    let is_changed = !config.entry(&draft.key).is_some_and(has_script);
    let open_libs = draft.open_libs || is_changed && needs_open_libs(&draft.script);
    let refusal =
        "There is no place in this file where the check can be written safely. Copy it in by hand.";
    let (text, config) =
        with_script(name, text, &config, draft).ok_or_else(|| Diagnostic::new(refusal))?;

    let entry = config
        .entry(&draft.key)
        .filter(|entry| entry.open_libs() != open_libs);
    let Some(entry) = entry else {
        return Ok(Saved { text, notice: None });
    };
    let has_flag = |entry: &Entry| has_script(entry) && entry.open_libs() == open_libs;
    let flagged = first_that_reads(
        name,
        &config,
        set_flag(&config, entry, open_libs),
        &draft.key,
        has_flag,
    );
    Ok(match flagged {
        Some((text, _)) => Saved { text, notice: None },
        None => {
            let key = split_key("useOpenLibs", &draft.key.replace('/', "_"));
            let notice = format!(
                "This file has no place for `useOpenLibs`. Give argocd-cm `{key}: \"{open_libs}\"` as well."
            );
            Saved {
                text,
                notice: Some(notice),
            }
        }
    })
}

/// The file with the draft's script, and how it then reads. `config` is how it reads now.
pub(super) fn with_script(
    name: &str,
    text: &str,
    config: &Config,
    draft: &Draft,
) -> Option<(String, Config)> {
    let spellings = match config
        .entry(&draft.key)
        .and_then(|entry| entry.health.as_ref())
    {
        Some(old) if old.value.text() == draft.script => vec![text.into()],
        Some(old) => replace(&old.value, &draft.script.as_str().into()),
        None => add(config, draft),
    };
    first_that_reads(name, config, spellings, &draft.key, |entry| {
        entry.has_script(&draft.script)
    })
}

/// The file with an entry's key changed in all of its settings. None if that is not a simple edit.
pub fn rename(name: &str, text: &str, from: &str, to: &str) -> Option<String> {
    let mut config = Config::read(name, text);
    let script = config
        .entry(from)?
        .script()
        .map(|script| script.text().to_owned());
    if config
        .entry(to)
        .is_some_and(|entry| entry.script().is_some())
        && script.is_some()
    {
        return None;
    }
    let mut text = text.to_owned();
    // At most the script, its flag and its actions.
    for _ in 0..3 {
        let Some(setting) = config.entry(from).and_then(|entry| entry.settings().next()) else {
            break;
        };
        let written = match setting.style {
            Style::Nested => to.to_owned(),
            Style::Split | Style::Patch => {
                let start = setting
                    .name
                    .text()
                    .split_inclusive('.')
                    .take(3)
                    .collect::<String>();
                start + &split_suffix(to)?
            }
            Style::Listed | Style::File => return None,
        };
        let (parent, span) = setting.name.parent()?;
        let spellings = [
            to_inline_yaml(&written.as_str().into()),
            json!(written).to_string(),
        ];
        let spelling = &spellings[usize::from(parent.text()[span.clone()].starts_with('"'))];
        text = splice(parent, span, spelling).into_iter().next()?;
        let renamed = Config::read(name, &text);
        if renamed.faults.len() > config.faults.len() {
            return None;
        }
        config = renamed;
    }
    let kept = config
        .entry(to)?
        .script()
        .map(|script| script.text().to_owned());
    (script.is_none() || kept == script).then_some(text)
}

impl Entry {
    fn has_script(&self, text: &str) -> bool {
        self.script().is_some_and(|script| script.text() == text)
    }

    fn settings(&self) -> impl Iterator<Item = &Setting> {
        [&self.health, &self.use_open_libs, &self.actions]
            .into_iter()
            .flatten()
    }
}

fn first_that_reads(
    name: &str,
    before: &Config,
    spellings: Vec<String>,
    key: &str,
    is_intended: impl Fn(&Entry) -> bool,
) -> Option<(String, Config)> {
    let others = |config: &Config| {
        config
            .entries
            .iter()
            .filter(|entry| entry.key != key)
            .count()
    };
    spellings.into_iter().find_map(|text| {
        let after = Config::read(name, &text);
        let is_sound =
            after.faults.len() <= before.faults.len() && others(&after) == others(before);
        (is_sound && after.entry(key).is_some_and(&is_intended)).then_some((text, after))
    })
}

fn add(config: &Config, draft: &Draft) -> Vec<String> {
    let Draft { key, script, .. } = draft;
    let entry = nested_entry(script, false);
    match (split_suffix(key), &config.first_key, &config.nested) {
        (Some(suffix), Some(first), _) => insert(
            first,
            &split_key("health", &suffix),
            &script.as_str().into(),
        ),
        (_, _, Some((_, Some(first)))) => {
            match config.entry(key).and_then(|entry| entry.settings().next()) {
                Some(sibling) if sibling.style == Style::Nested => {
                    insert(&sibling.field, "health.lua", &script.as_str().into())
                }
                _ => insert(first, key, &entry),
            }
        }
        (_, _, Some((empty, None))) => replace(empty, &to_yaml(&json!({ key: entry })).into()),
        (None, Some(first), None) => insert(
            first,
            CUSTOMIZATIONS,
            &to_yaml(&json!({ key: entry })).into(),
        ),
        (_, None, None) => Vec::new(),
    }
}

fn set_flag(config: &Config, entry: &Entry, open: bool) -> Vec<String> {
    let value = |setting: &Setting| match setting.style {
        Style::Nested => Value::from(open),
        _ => Value::from(open.to_string()),
    };
    let split = split_key(
        "useOpenLibs",
        &split_suffix(&entry.key).unwrap_or_else(|| entry.key.replace('/', "_")),
    );
    match (&entry.use_open_libs, &entry.health, &config.first_key) {
        (Some(flag), ..) => replace(&flag.value, &value(flag)),
        (_, Some(script), _) if script.style == Style::Nested => {
            insert(&script.field, "health.lua.useOpenLibs", &value(script))
        }
        (_, Some(script), _) if script.style == Style::Split => {
            insert(&script.field, &split, &value(script))
        }
        (_, Some(script), Some(first)) => insert(first, &split, &value(script)),
        _ => Vec::new(),
    }
}
