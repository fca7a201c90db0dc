//! Mends the key of an entry, or of a script that reaches none.

use healthpad_manifest::to_inline_yaml;
use serde_json::json;

use super::edit::{self, Change, Respelling, insert};
use super::export::{split_key, split_suffix};
use super::save::one;
use super::write::Meaning;
use super::{Config, Embedded, Mend, Setting, Style};

/// The file with all that is written for `from` in use under the key `to`, which may be the same.
/// None if that is not a simple edit.
pub fn rename(name: &str, text: &str, from: &str, to: &str) -> Option<String> {
    let config = Config::read(name, text);
    let (mut changes, mut script) = (Vec::new(), None);
    let mut rekey = |purpose, setting: &Setting| {
        if purpose == "health" {
            script = Some(setting.value.text().to_owned());
        }
        new_key(setting, purpose, to)
    };
    if let Some(entry) = config.entry(from).filter(|_| from != to) {
        let settings = [
            ("health", &entry.health),
            ("useOpenLibs", &entry.use_open_libs),
            ("actions", &entry.actions),
        ];
        for (purpose, setting) in settings {
            if let Some(setting) = setting {
                changes.extend(rekey(purpose, setting)?);
            }
        }
    }
    for dead in config.dead_settings.iter().filter(|dead| dead.key == from) {
        let (setting, mend) = (&dead.setting, &dead.flaw.mend);
        if matches!(mend, Mend::ByHand) {
            continue;
        }
        let rekeyed = rekey(dead.purpose, setting)?;
        match mend {
            Mend::Name(name, _) if name.is(&setting.name) => changes.extend(rekeyed),
            Mend::Name(name, meant) => {
                changes.extend(new_name(name, meant));
                changes.extend(rekeyed.into_iter().filter(|_| from != to));
            }
            _ => changes.extend(rekeyed),
        }
    }

    let text = edit::apply(changes, Respelling::Least)?;
    let after = Config::read(name, &text);
    let [old, new] = [&config, &after].map(Config::by_key);
    let keys = old.keys().chain(new.keys());
    let mut others = keys.filter(|key| ![from, to].contains(key));
    let is_same =
        |key: &&str| Meaning::of(old.get(key).copied()) == Meaning::of(new.get(key).copied());
    let [had, has] = [&old, &new].map(|entries| Meaning::of(entries.get(to).copied()).script);
    let is_sound = after.faults.len() <= config.faults.len()
        && after.repeated_keys() <= config.repeated_keys()
        && (had.is_empty() || had == has)
        && script.is_none_or(|script| script == has)
        && others.all(is_same);
    is_sound.then_some(text)
}

impl Config {
    /// How many entries of the nested form are replaced by a later one.
    fn repeated_keys(&self) -> usize {
        let top = self.nested.as_ref().and_then(|(_, top)| top.as_ref());
        top.map_or(0, |top| top.replaced_members().len())
    }
}

fn new_key(setting: &Setting, purpose: &str, to: &str) -> Option<Vec<Change>> {
    let name = &setting.name;
    let split = || Some(split_key(purpose, &split_suffix(to)?));
    let written = match setting.style {
        Style::Nested => to.to_owned(),
        Style::Split => split()?,
        Style::Patch => format!("{}/{}", name.text().rsplit_once('/')?.0, split()?),
        Style::Listed => return new_group_and_kind(setting, to),
        Style::File => return None,
    };
    Some(vec![new_name(name, &written)?])
}

fn new_group_and_kind(setting: &Setting, to: &str) -> Option<Vec<Change>> {
    let (group, kind) = to.rsplit_once('/').unwrap_or(("", to));
    let (item, (text, _)) = (setting.item.as_ref()?, setting.name.parent()?);
    let group = match item.member("group") {
        Some(old) => new_name(&text.scalar(&old.value, ""), group),
        None if group.is_empty() => None,
        None => {
            let spellings = insert(&text.key(&item.member("kind")?), &one("group", group));
            spellings.into_iter().next()
        }
    };
    Some(
        group
            .into_iter()
            .chain(new_name(&setting.name, kind))
            .collect(),
    )
}

/// In double quotes if the old one has them.
fn new_name(old: &Embedded, new: &str) -> Option<Change> {
    let (parent, span) = old.parent()?;
    let written = match &parent.text()[span.clone()] {
        "" => format!(" {}", json!(new)),
        old if old.starts_with('"') => json!(new).to_string(),
        _ => to_inline_yaml(&new.into()),
    };
    Some(Change::new(parent, span, written))
}
