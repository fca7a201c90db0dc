//! From the keys of argocd-cm to its entries: the nested form first, then split keys over it.

use std::collections::{HashMap, HashSet};

use healthpad_manifest::{Diagnostic, Member, first_tree};
use serde_json::Value;

use super::pattern::{MAX_PATTERN_SIZE, Pattern, is_wildcard};
use super::places::{COMPARE_OPTIONS, Found};
use super::shapes::{self, IGNORE_RULES, KNOWN_TYPES};
use super::{CUSTOMIZATIONS, Config, Embedded, Entry, MAX_ENTRIES, Setting, Style};

const TYPES: &str = "`health`, `useOpenLibs`, `actions`, `ignoreDifferences`, \
                     `ignoreResourceUpdates` and `knownTypeFields`";
const ALL_FAIL: &str = "Argo CD then loads no entry at all";

pub(super) fn build(found: Found) -> Config {
    let mut builder = Builder {
        config: Config {
            form: found.form,
            entries: Vec::new(),
            faults: found.faults,
            warnings: found.warnings,
            first_key: found.first_key,
            nested: None,
        },
        positions: HashMap::new(),
    };
    let mut seen = HashSet::new();
    let latest_first = found.settings.into_iter().rev();
    let mut settings: Vec<_> = latest_first
        .filter(|(key, _)| seen.insert(key.clone()))
        .collect();
    settings.reverse();
    settings.sort_by_key(|(key, _)| key != CUSTOMIZATIONS);
    for (key, setting) in settings {
        let result = match key.as_str() {
            CUSTOMIZATIONS => builder.nested(&setting.value),
            COMPARE_OPTIONS => shapes::COMPARE_OPTIONS
                .check_yaml(&key, &setting.value)
                .map_err(fatal),
            _ => builder.split(&key, setting),
        };
        builder.config.faults.extend(result.err());
    }
    builder.config
}

/// What Go's `strconv.ParseBool` takes.
pub(super) fn boolean(text: &str) -> Option<bool> {
    match text {
        "1" | "t" | "T" | "true" | "True" | "TRUE" => Some(true),
        "0" | "f" | "F" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

struct Builder {
    config: Config,
    positions: HashMap<String, usize>,
}

impl Builder {
    fn entry(&mut self, key: &str) -> &mut Entry {
        let entries = &mut self.config.entries;
        let position = *self.positions.entry(key.into()).or_insert_with(|| {
            entries.push(Entry::new(key));
            entries.len() - 1
        });
        &mut entries[position]
    }

    fn nested(&mut self, yaml: &Embedded) -> Result<(), Diagnostic> {
        let top = first_tree(yaml.text())
            .map_err(|error| fatal(yaml.error_within(explain_star(yaml, error))))?;
        let members = top.as_ref().map(|top| top.members()).unwrap_or_default();
        if members.is_empty() && top.is_some_and(|top| !top.to_value().is_object()) {
            let message =
                format!("`{CUSTOMIZATIONS}` must be a map from `group/Kind` to an entry.");
            return Err(fatal(yaml.diagnostic(message)));
        }
        if members.len() > MAX_ENTRIES {
            return Err(
                yaml.diagnostic(format!("This is over the limit of {MAX_ENTRIES} entries."))
            );
        }
        let first = members.first();
        let first = first.map(|first| yaml.part(first.key_span.clone(), &first.key));
        self.config.nested = Some((yaml.clone(), first));
        for member in members {
            let result = self.nested_entry(yaml, &member);
            self.config.faults.extend(result.err().map(fatal));
        }
        Ok(())
    }

    fn nested_entry(&mut self, yaml: &Embedded, entry: &Member) -> Result<(), Diagnostic> {
        let name = yaml.part(entry.key_span.clone(), &entry.key);
        if !entry.value.to_value().is_object() {
            return Err(
                name.diagnostic("This entry must be a map, with `health.lua` indented below it.")
            );
        }
        if is_wildcard(&entry.key) && Pattern::parse(&entry.key).is_none() {
            let limit = format!("limit of {MAX_PATTERN_SIZE} characters and as many alternatives");
            self.config
                .faults
                .push(name.diagnostic(format!("This wildcard is over healthpad's {limit}.")));
        }
        let mut fields = entry.value.members();
        // Go meets the fields sorted, and takes their names in any letter case.
        fields.sort_by(|a, b| a.key.cmp(&b.key));
        for field in fields {
            let value = field.value.to_value();
            let text = value
                .as_str()
                .map_or_else(|| value.to_string(), String::from);
            let setting = Setting {
                style: Style::Nested,
                name: name.clone(),
                field: yaml.part(field.key_span.clone(), &field.key),
                value: yaml.scalar(&field.value, &text),
            };
            let wrong = |wanted: &str| {
                setting
                    .field
                    .diagnostic(format!("`{}` must be {wanted}.", field.key))
            };
            let entry = self.entry(&entry.key);
            match (field.key.to_ascii_lowercase().as_str(), &value) {
                (_, Value::Null) => {}
                ("health.lua", Value::String(_)) => entry.health = Some(setting),
                ("actions", Value::String(_)) => entry.actions = Some(setting),
                ("health.lua.useopenlibs", Value::Bool(_)) => entry.use_open_libs = Some(setting),
                ("health.lua.useopenlibs", _) => {
                    return Err(wrong("`true` or `false`, without quotes"));
                }
                ("ignoredifferences" | "ignoreresourceupdates", Value::String(_)) => {
                    IGNORE_RULES.check_yaml(&field.key, &setting.value)?;
                }
                ("health.lua" | "actions" | "ignoredifferences" | "ignoreresourceupdates", _) => {
                    return Err(wrong("a string: put `|` after the colon"));
                }
                ("knowntypefields", _) => {
                    let checked = KNOWN_TYPES.check(&field.key, &value);
                    checked.map_err(|cause| setting.field.diagnostic(cause))?;
                }
                (unknown, _) => {
                    let meant = if unknown.contains("libs") {
                        "health.lua.useOpenLibs"
                    } else {
                        "health.lua"
                    };
                    let warning = setting.field.diagnostic(format!(
                        "Argo CD ignores the field `{}`. Did you mean `{meant}`?",
                        field.key
                    ));
                    entry.unknown_field = Some(setting);
                    self.config.warnings.push(warning);
                }
            }
        }
        Ok(())
    }

    fn split(&mut self, key: &str, setting: Setting) -> Result<(), Diagnostic> {
        let [_, _, purpose, target] = key.splitn(4, '.').collect::<Vec<_>>()[..] else {
            self.config.warnings.push(setting.name.diagnostic(format!(
                "Argo CD ignores this key. A split key is `{CUSTOMIZATIONS}.<type>.<group>_<Kind>`."
            )));
            return Ok(());
        };
        let target = entry_key(target).map_err(|message| setting.name.diagnostic(message))?;
        let is_legal = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.');
        if let Some(illegal) = key.chars().find(|&c| !is_legal(c)) {
            let advice = match illegal {
                '/' => "Write `_` between the group and the kind.",
                _ => "A wildcard needs the nested form, `resource.customizations`.",
            };
            let message =
                format!("Kubernetes refuses a ConfigMap with `{illegal}` in a key. {advice}");
            self.config.warnings.push(setting.name.diagnostic(message));
        }
        match purpose {
            "health" => {
                let entry = self.entry(&target);
                entry.replaced_health = entry.health.replace(setting);
            }
            "actions" => self.entry(&target).actions = Some(setting),
            "useOpenLibs" if boolean(setting.value.text()).is_some() => {
                self.entry(&target).use_open_libs = Some(setting);
            }
            "useOpenLibs" => {
                return Err(setting.value.diagnostic(format!(
                    "`useOpenLibs` must be `\"true\"` or `\"false\"`, on the key's own line. {ALL_FAIL}: \
                     strconv.ParseBool: parsing {:?}: invalid syntax",
                    setting.value.text()
                )));
            }
            "ignoreDifferences" | "ignoreResourceUpdates" => {
                IGNORE_RULES
                    .check_yaml(purpose, &setting.value)
                    .map_err(fatal)?;
            }
            "knownTypeFields" => KNOWN_TYPES
                .check_yaml(purpose, &setting.value)
                .map_err(fatal)?,
            _ => {
                return Err(setting.name.diagnostic(format!(
                    "`{purpose}` is none of the types {TYPES}. {ALL_FAIL}: resource customization \
                     type {purpose} not supported"
                )));
            }
        }
        Ok(())
    }
}

/// `group/Kind` for the end of a split key.
fn entry_key(target: &str) -> Result<String, String> {
    let advice = match target.split('_').collect::<Vec<_>>()[..] {
        ["all"] => return Ok("*/*".into()),
        [""] => "This key names no kind.".into(),
        [_] | [_, _] => return Ok(target.replace('_', "/")),
        [group, .., kind] => {
            format!("A key has one `_` and no version: end it in `{group}_{kind}`.")
        }
        [] => String::new(),
    };
    Err(format!(
        "{advice} {ALL_FAIL}: group kind should be in format \
         `resource.customizations.<type>.<group_kind>` or resource.customizations.<type>.<kind>`, \
         got group kind: '{target}'"
    ))
}

fn fatal(cause: Diagnostic) -> Diagnostic {
    Diagnostic {
        message: format!("{} {ALL_FAIL}.", cause.message),
        ..cause
    }
}

/// To YAML, a `*` at the start of a key is an alias.
fn explain_star(yaml: &Embedded, error: Diagnostic) -> Diagnostic {
    let line = error
        .location
        .as_ref()
        .and_then(|at| yaml.text().lines().nth(at.line as usize - 1));
    match line.map(str::trim).and_then(|line| line.strip_suffix(':')) {
        Some(key) if key.starts_with(['*', '{']) && !key.starts_with("{{") => Diagnostic {
            message: format!(
                "A key that starts with `{}` needs quotes: `\"{key}\":`.",
                &key[..1]
            ),
            ..error
        },
        _ => error,
    }
}
