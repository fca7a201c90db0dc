//! From the keys of argocd-cm to its entries: the nested form first, then split keys over it.

use std::collections::{HashMap, HashSet};

use healthpad_manifest::{Diagnostic, Member, first_tree, nearest};
use serde_json::Value;

use super::dead_setting::{DeadSetting, Flaw, Mend};
use super::pattern::{MAX_PATTERN_SIZE, Pattern, is_wildcard};
use super::places::{COMPARE_OPTIONS, Found};
use super::shapes::{self, IGNORE_RULES, KNOWN_TYPES};
use super::{CUSTOMIZATIONS, Config, Embedded, Entry, MAX_ENTRIES, Setting, Style, review};

const TYPES: &str = "`health`, `useOpenLibs`, `actions`, `ignoreDifferences`, \
                     `ignoreResourceUpdates` and `knownTypeFields`";
/// The fields of the nested form, each with its type in a split key.
const FIELDS: [(&str, &str); 6] = [
    ("health.lua", "health"),
    ("health.lua.useOpenLibs", "useOpenLibs"),
    ("actions", "actions"),
    ("ignoreDifferences", "ignoreDifferences"),
    ("ignoreResourceUpdates", "ignoreResourceUpdates"),
    ("knownTypeFields", "knownTypeFields"),
];
const ALL_FAIL: &str = "Argo CD then loads no entry at all";

pub(super) fn build(found: Found) -> Config {
    let config = Config {
        form: found.form,
        faults: found.faults,
        unrelated_files: found.unrelated_files,
        warnings: found.warnings,
        home: found.home.or(found.spare_home),
        ..Config::default()
    };
    let mut builder = Builder {
        config,
        ..Builder::default()
    };
    let (mut live, mut lost) = (HashMap::<String, Setting>::new(), found.lost);
    let mut settings = Vec::new();
    for (key, setting) in found.settings.into_iter().rev() {
        match live.get(&key) {
            None => {
                live.insert(key.clone(), setting.clone());
                settings.push((key, setting));
            }
            Some(later) if later.value.file_name() == setting.value.file_name() => {
                let flaw = match (setting.style, later.style) {
                    (Style::Listed, Style::Split) => Flaw::overlaid(&later.name),
                    _ => Flaw::repeated(&later.name),
                };
                lost.push((key, setting, flaw));
            }
            // One file is laid over another on purpose.
            Some(_) => {}
        }
    }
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

    // What stands at an anchor is met there, and again wherever it is put to use.
    let mut places = HashSet::new();
    let mut place =
        |it: &Setting| places.insert((it.field.file_name().to_owned(), it.field.whole()));
    let anchors: HashSet<_> = live.values().filter_map(|it| it.value.anchor()).collect();
    for (key, setting, flaw) in lost.into_iter().rev() {
        let is_in_use = match live.get(&key) {
            Some(live) => live.value.text() == setting.value.text(),
            None => {
                !setting.field.text().starts_with(CUSTOMIZATIONS)
                    && setting
                        .value
                        .anchor()
                        .is_some_and(|it| anchors.contains(&it))
            }
        };
        if !is_in_use && place(&setting) {
            builder.lose(&key, setting, flaw);
        }
    }
    let mut config = builder.config;
    config.warnings.extend(config.idle_scripts());
    review::sort(&mut config.warnings);
    config
}

/// What Go's `strconv.ParseBool` takes.
pub(super) fn boolean(text: &str) -> Option<bool> {
    match text {
        "1" | "t" | "T" | "true" | "True" | "TRUE" => Some(true),
        "0" | "f" | "F" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

#[derive(Default)]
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

    /// Warns of a key that does not get into argocd-cm.
    fn lose(&mut self, key: &str, setting: Setting, flaw: Flaw) {
        self.config.warnings.push(flaw.warning(&setting));
        if key != CUSTOMIZATIONS {
            return self.note_split(key, &setting, flaw);
        }
        let mut would_be = Builder::default();
        _ = would_be.nested(&setting.value);
        for entry in would_be.config.entries {
            if let Some(health) = &entry.health {
                self.note(&entry.key, "health", health, flaw.clone());
            }
        }
    }

    fn note(&mut self, key: &str, purpose: &'static str, setting: &Setting, flaw: Flaw) {
        self.config.dead_settings.push(DeadSetting {
            key: key.into(),
            purpose,
            setting: setting.clone(),
            flaw,
        });
    }

    /// Notes a dead setting under the entry that a split key seems to be for.
    fn note_split(&mut self, key: &str, setting: &Setting, flaw: Flaw) {
        let [_, _, purpose, target] = key.splitn(4, '.').collect::<Vec<_>>()[..] else {
            return;
        };
        let key = entry_key(target).unwrap_or_else(|_| target.replace('_', "/"));
        if let Some((_, purpose)) = meant_field(purpose) {
            self.note(&key, purpose, setting, flaw);
        }
    }

    /// Warns of a field of the nested form that does nothing.
    fn lose_field(&mut self, key: &str, purpose: &'static str, setting: &Setting, flaw: Flaw) {
        self.config.warnings.push(flaw.warning(setting));
        self.note(key, purpose, setting, flaw);
    }

    /// Warns of the scripts among fields that the key at `later` replaces.
    fn replaced(&mut self, yaml: &Embedded, entry: &Member, fields: Vec<Member>, later: &Embedded) {
        for field in fields {
            let purpose = match field.key.to_ascii_lowercase().as_str() {
                "health.lua" => "health",
                "actions" => "actions",
                _ => continue,
            };
            let setting = nested_setting(yaml, entry, &field);
            let kept = self
                .positions
                .get(&entry.key)
                .map(|&at| &self.config.entries[at]);
            let is_same = |kept: &Setting| kept.value.text() == setting.value.text();
            if !kept.is_some_and(|kept| kept.settings().any(is_same)) {
                self.lose_field(&entry.key, purpose, &setting, Flaw::repeated(later));
            }
        }
    }

    fn nested(&mut self, yaml: &Embedded) -> Result<(), Diagnostic> {
        let top = first_tree(yaml.text())
            .map_err(|error| fatal(yaml.error_within(explain_star(yaml, error))))?;
        let members = top.as_ref().map(|top| top.members()).unwrap_or_default();
        if members.is_empty() && top.as_ref().is_some_and(|top| !top.is_map()) {
            let message =
                format!("`{CUSTOMIZATIONS}` must be a map from `group/Kind` to an entry.");
            return Err(fatal(yaml.diagnostic(message)));
        }
        if members.len() > MAX_ENTRIES {
            return Err(
                yaml.diagnostic(format!("This is over the limit of {MAX_ENTRIES} entries."))
            );
        }
        for member in members {
            let result = self.nested_entry(yaml, &member);
            self.config.faults.extend(result.err().map(fatal));
        }
        for (entry, later) in top.iter().flat_map(|top| top.replaced_members()) {
            self.replaced(
                yaml,
                &entry,
                entry.value.members(),
                &yaml.part(later, &entry.key),
            );
        }
        self.config.nested = Some((yaml.clone(), top));
        Ok(())
    }

    fn nested_entry(&mut self, yaml: &Embedded, entry: &Member) -> Result<(), Diagnostic> {
        let name = yaml.key(entry);
        if !entry.value.is_map() {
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
            let setting = nested_setting(yaml, entry, &field);
            let wrong = |wanted: &str| {
                setting
                    .field
                    .diagnostic(format!("`{}` must be {wanted}.", field.key))
            };
            let (key, entry) = (&entry.key, self.entry(&entry.key));
            match (field.key.to_ascii_lowercase().as_str(), &value) {
                (_, Value::Null) => {}
                ("health.lua", Value::String(_)) => {
                    let flaw = || Flaw::repeated(&setting.field);
                    if let Some(earlier) = entry.health.replace(setting.clone()) {
                        self.lose_field(key, "health", &earlier, flaw());
                    }
                }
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
                _ => {
                    let (meant, purpose) = meant_field(&field.key).unwrap_or(FIELDS[0]);
                    let cause = format!("Argo CD ignores the field `{}` of `{key}`.", field.key);
                    let flaw = Flaw::misnamed(cause, &setting.field, meant);
                    self.lose_field(key, purpose, &setting, flaw);
                }
            }
        }
        // A field that is merged in is there to be replaced.
        let own = entry.value.source_span();
        for (field, later) in entry.value.replaced_members() {
            if own.contains(&field.key_span.start) {
                let later = yaml.part(later, &field.key);
                self.replaced(yaml, entry, vec![field], &later);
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
        let target = match entry_key(target) {
            Ok(target) => target,
            Err(message) => {
                let cause = format!("With more than one `_` in a key, {ALL_FAIL}.");
                let flaw = Flaw::new(cause, "A key has no version.").mended_by(Mend::Key);
                self.note_split(key, &setting, flaw);
                return Err(setting.name.diagnostic(message));
            }
        };
        let is_legal = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.');
        if let Some(illegal) = key.chars().find(|&c| !is_legal(c)) {
            let cause = format!("Kubernetes refuses a ConfigMap with `{illegal}` in a key.");
            let flaw = match illegal {
                '/' => Flaw::new(cause, "Write `_` between the group and the kind.")
                    .mended_by(Mend::Key),
                _ => Flaw::new(
                    cause,
                    "A wildcard needs the nested form, `resource.customizations`.",
                ),
            };
            self.config.warnings.push(flaw.warning(&setting));
            if illegal == '/' {
                self.note_split(key, &setting, flaw);
            }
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
                let cause = format!("`{purpose}` is not a type, and {ALL_FAIL}.");
                let flaw = Flaw::new(cause, "A check's type is `health`.").mended_by(Mend::Key);
                self.note_split(key, &setting, flaw);
                return Err(setting.name.diagnostic(format!(
                    "`{purpose}` is none of the types {TYPES}. {ALL_FAIL}: resource customization \
                     type {purpose} not supported"
                )));
            }
        }
        Ok(())
    }
}

fn nested_setting(yaml: &Embedded, entry: &Member, field: &Member) -> Setting {
    let text = field.value.as_str().map(String::from);
    let text = text.unwrap_or_else(|| field.value.to_value().to_string());
    Setting {
        style: Style::Nested,
        name: yaml.key(entry),
        field: yaml.key(field),
        value: yaml.scalar(&field.value, &text),
        item: None,
    }
}

/// The one of [`FIELDS`] that a field or a type is, or is a misspelling of.
fn meant_field(name: &str) -> Option<(&'static str, &'static str)> {
    let lower = name.to_lowercase();
    let is_near = |known: &str| known == name || nearest(name, [known]).is_some();
    let near = FIELDS
        .into_iter()
        .find(|(field, purpose)| is_near(field) || is_near(purpose));
    near.or(lower.contains("libs").then_some(FIELDS[1]))
        .or(lower.contains("health").then_some(FIELDS[0]))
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
