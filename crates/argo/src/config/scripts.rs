//! Every script of a configuration, whatever it is for.

use healthpad_manifest::{Diagnostic, Span, Tree, first_tree};

use super::{Config, Embedded, Entry, Pattern, is_wildcard};
use crate::action::{ACTION_FILE, DISCOVERY_FILE};

#[derive(Clone, Debug)]
pub struct Script {
    /// That of its entry. Empty for a file whose name does not say.
    pub key: String,
    pub role: Role,
    pub open_libs: bool,
    pub text: Embedded,
    /// Where the map key that it stands under is in the file.
    pub label: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    Health,
    Discovery,
    /// With its name.
    Action(String),
}

impl Config {
    /// In the order of the entries.
    pub fn scripts(&self) -> Vec<Script> {
        let of_entry = |entry: &Entry| {
            let health = entry.health.as_ref().filter(|_| entry.script().is_some());
            let health = health.map(|setting| Script {
                key: entry.key.clone(),
                role: Role::Health,
                open_libs: entry.open_libs(),
                text: setting.value.clone(),
                label: setting.field.whole(),
            });
            health.into_iter().chain(actions(entry).unwrap_or_default())
        };
        self.entries.iter().flat_map(of_entry).collect()
    }

    /// The health scripts and the actions that it lacks because they never reach Argo CD.
    pub fn unused_scripts(&self) -> impl Iterator<Item = &Embedded> {
        let dead = self.dead_settings.iter();
        let dead = dead.filter(|it| matches!(it.purpose, "health" | "actions"));
        let replaced = self.entries.iter().flat_map(|it| &it.replaced_health);
        dead.map(|it| &it.setting)
            .chain(replaced)
            .map(|it| &it.value)
    }

    /// Why [`Config::scripts`] lacks the actions of some entries.
    pub fn unreadable_actions(&self) -> impl Iterator<Item = Diagnostic> {
        self.entries.iter().filter_map(|entry| actions(entry).err())
    }
}

impl Script {
    /// Whether its key is this `group/Kind`, or a wildcard that takes it in.
    pub fn matches(&self, kind: &str) -> bool {
        let pattern = || Pattern::parse(&self.key);
        self.key == kind || is_wildcard(&self.key) && pattern().is_some_and(|it| it.matches(kind))
    }

    /// Where its code is spelled out in the file, without the white space around it.
    pub fn extent(&self) -> Span {
        let code = self.text.text().trim_end();
        let start = code.len() - code.trim_start().len();
        self.text.locate(start..code.len()).span
    }

    /// The place in its text that is nearest to a place in the file.
    pub fn offset_of(&self, in_file: usize) -> usize {
        let text = self.text.text();
        let starts: Vec<_> = text.char_indices().map(|(at, _)| at).collect();
        let before = starts.partition_point(|&at| self.text.locate(at..at).span.start < in_file);
        starts.get(before).copied().unwrap_or(text.len())
    }
}

fn actions(entry: &Entry) -> Result<Vec<Script>, Diagnostic> {
    let Some(yaml) = entry.actions.as_ref().map(|setting| &setting.value) else {
        return Ok(Vec::new());
    };
    let Some(top) = first_tree(yaml.text()).map_err(|error| yaml.error_within(error))? else {
        return Ok(Vec::new());
    };
    let script = |map: &Tree, key, role| {
        let member = map.member(key)?;
        Some(Script {
            key: entry.key.clone(),
            role,
            open_libs: false,
            text: yaml.scalar(&member.value, member.value.as_str()?),
            label: yaml.key(&member).whole(),
        })
    };
    let action = |definition: &Tree| {
        let name = definition.member("name");
        let name = name.as_ref().and_then(|name| name.value.as_str());
        let role = Role::Action(name.unwrap_or_default().into());
        script(definition, ACTION_FILE, role)
    };
    let definitions = top.member("definitions").map(|list| list.value.items());
    let discovery = script(&top, DISCOVERY_FILE, Role::Discovery);
    let defined = definitions.iter().flatten().filter_map(action);
    Ok(discovery.into_iter().chain(defined).collect())
}
