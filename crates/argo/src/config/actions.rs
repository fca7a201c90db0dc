//! Writes action scripts into the `actions` text of an entry.

use std::collections::HashMap;

use healthpad_manifest::{Diagnostic, Member, Tree, first_tree, to_yaml};
use serde_json::{Map, Value, json};

use super::edit::{Change, add_items, add_keys, replace};
use super::export::{split_key, split_suffix};
use super::save::one;
use super::write::{Job, Meaning, Reading};
use crate::action::{ACTION_FILE, DISCOVERY_FILE};

const DEFINITIONS: &str = "definitions";

/// The file with a kind's discovery script, if one is given, and its actions of these names
/// replaced or added. Its other actions stay.
pub fn save_actions(
    name: &str,
    text: &str,
    key: &str,
    discovery: Option<&str>,
    actions: &[(&str, &str)],
) -> Result<String, Diagnostic> {
    let file = Reading::to_write(name, text)?;
    let entry = file.config.entry(key);
    let yaml = entry.and_then(|entry| Some(&entry.actions.as_ref()?.value));
    let top = yaml.map(|yaml| first_tree(yaml.text()).map_err(|error| yaml.error_within(error)));
    let top = top.transpose()?.flatten().filter(Tree::is_map);
    let mut value = top.as_ref().map_or(json!({}), Tree::to_value);
    let written = yaml.zip(top.as_ref());

    let (mut edits, mut new_keys, mut new_items) = (Vec::new(), Map::new(), Vec::new());
    if let Some(script) = discovery {
        match written.and_then(|(yaml, top)| Some((yaml, field(top, DISCOVERY_FILE)?))) {
            Some((yaml, old)) => {
                edits.push(replace(&yaml.scalar(&old.value, ""), &script.into()));
                value[&old.key] = script.into();
            }
            None => new_keys.extend(one(DISCOVERY_FILE, script)),
        }
    }
    let list = written.and_then(|(yaml, top)| Some((yaml, field(top, DEFINITIONS)?)));
    let items = list
        .as_ref()
        .map_or(Vec::new(), |(_, list)| list.value.items());
    for &(name, script) in actions {
        let is_named =
            |item: &Tree| field(item, "name").is_some_and(|it| it.value.as_str() == Some(name));
        let Some((at, (yaml, list))) = items.iter().position(is_named).zip(list.as_ref()) else {
            new_items.push(json!({ "name": name, ACTION_FILE: script }));
            continue;
        };
        let old = field(&items[at], ACTION_FILE);
        value[&list.key][at][old.as_ref().map_or(ACTION_FILE, |old| &old.key)] = script.into();
        edits.push(match old {
            Some(old) => replace(&yaml.scalar(&old.value, ""), &script.into()),
            None => add_keys(yaml, &items[at], &one(ACTION_FILE, script), true),
        });
    }
    match list {
        _ if new_items.is_empty() => {}
        Some((yaml, list)) => {
            edits.push(add_items(yaml, &list.value, &new_items));
            let old = value[&list.key].as_array().cloned().unwrap_or_default();
            value[&list.key] = [old, new_items].concat().into();
        }
        None => new_keys.extend(one(DEFINITIONS, new_items)),
    }
    if !new_keys.is_empty() {
        let whole = Value::from(to_yaml(&new_keys.clone().into()));
        let add = |suffix: String| {
            file.config
                .add_keys(one(&split_key("actions", &suffix), whole.clone()))
        };
        edits.push(match (yaml, &top) {
            (Some(yaml), Some(top)) => add_keys(yaml, top, &new_keys, discovery.is_none()),
            (Some(blank), None) => replace(blank, &whole),
            (None, _) => split_suffix(key).map_or(Vec::new(), add),
        });
        new_keys.into_iter().for_each(|(key, new)| value[key] = new);
    }

    let job = |spellings: Vec<Change>| Job {
        keys: vec![key],
        spellings,
    };
    let jobs: Vec<_> = edits.into_iter().map(job).collect();
    let meaning = Meaning {
        actions: value,
        ..Meaning::of(entry)
    };
    let after = file.after(&jobs, &HashMap::from([(key, meaning)]))?;
    Ok(after.map_or(text.into(), |after| after.text))
}

/// Go takes a field's name in any letter case.
fn field(map: &Tree, name: &str) -> Option<Member> {
    let mut members = map.members().into_iter();
    members.rfind(|member| member.key.eq_ignore_ascii_case(name))
}
