//! Which actions a resource offers.

use std::collections::btree_map::{BTreeMap, Entry};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::execute::{Contract, Refusal, execute, input};
use super::go_text::{fields, mismatch};
use super::{Ran, Script};
use crate::Settings;

const CONTRACT: Contract = Contract {
    encoding_prefix: "error in converting to lua table: ",
    hint: "Discovery returns a table with each action under its name: \
           `return { restart = {}, pause = { disabled = true } }`.",
};

const ENTRY_HINT: &str = "An action is a table. `disabled` is a boolean, `displayName` and \
    `iconClass` are strings, and `params` is a list such as `{ { name = \"replicas\" } }`.";

/// An entry of a resource's menu.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Action {
    pub name: String,
    pub disabled: bool,
    pub display_name: String,
    pub icon_class: String,
    pub params: Vec<Param>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Param {
    pub name: String,
}

/// The actions that the scripts offer, by name. Of two with the same key, the first counts.
///
/// A cluster never opens the libraries for discovery. Argo CD's test runner always does.
pub fn discover(scripts: &[Script], resource: &Value, settings: Settings) -> Ran<Vec<Action>> {
    let mut found = BTreeMap::new();
    let (mut output, mut read_clock) = (String::new(), false);
    let mut warnings = Vec::new();
    let input = input(resource, &[], settings);
    let finished = scripts.iter().try_for_each(|script| {
        let ran = execute(script, &input, &CONTRACT, |table| add(&mut found, table));
        output += &ran.output;
        warnings.extend(ran.warnings);
        read_clock |= ran.read_clock;
        ran.result
    });
    let mut actions: Vec<Action> = found.into_values().collect();
    actions.sort_by(|a, b| a.name.cmp(&b.name));
    Ran {
        result: finished.map(|()| actions),
        output,
        read_clock,
        warnings,
    }
}

fn add(found: &mut BTreeMap<String, Action>, table: Value) -> Result<(), Refusal> {
    let entries = match table {
        Value::Object(entries) => entries,
        Value::Array(items) if items.is_empty() => return Ok(()),
        list => {
            let cause = mismatch(&list, None, "map[string]interface {}");
            return Err(Refusal {
                text: format!("error unmarshaling action table: {cause}"),
                hint: CONTRACT.hint.into(),
            });
        }
    };
    for (key, entry) in entries {
        if let Entry::Vacant(place) = found.entry(key.clone()) {
            let action = action(&key, &entry).map_err(|cause| Refusal {
                text: format!("error unmarshaling resource action: {cause}"),
                hint: format!("The fault is in `{key}`. {ENTRY_HINT}"),
            })?;
            place.insert(action);
        }
    }
    Ok(())
}

fn action(key: &str, entry: &Value) -> Result<Action, String> {
    let mut action = Action {
        name: key.into(),
        ..Action::default()
    };
    let entries = match entry {
        Value::Object(entries) => entries,
        // An empty table arrives as a list, and Argo CD takes any list for one.
        Value::Array(_) => return Ok(action),
        _ => return Err(mismatch(entry, None, "v1alpha1.ResourceAction")),
    };
    let names = ["name", "disabled", "displayName", "iconClass", "params"];
    for (name, value) in fields(entries, &names) {
        let wrong = |go_type| mismatch(value, Some(&format!("ResourceAction.{name}")), go_type);
        let text = || {
            value
                .as_str()
                .map(String::from)
                .ok_or_else(|| wrong("string"))
        };
        match name {
            "name" => action.name = text()?,
            "displayName" => action.display_name = text()?,
            "iconClass" => action.icon_class = text()?,
            "disabled" => action.disabled = value.as_bool().ok_or_else(|| wrong("bool"))?,
            _ => {
                let items = value.as_array();
                let items = items.ok_or_else(|| wrong("[]v1alpha1.ResourceActionParam"))?;
                action.params = items.iter().map(param).collect::<Result<_, _>>()?;
            }
        }
    }
    Ok(action)
}

fn param(item: &Value) -> Result<Param, String> {
    let Some(entries) = item.as_object() else {
        let field = Some("ResourceAction.params");
        return Err(mismatch(item, field, "v1alpha1.ResourceActionParam"));
    };
    fields(entries, &["name"]).try_fold(Param::default(), |_, (_, value)| match value {
        Value::String(name) => Ok(Param { name: name.clone() }),
        _ => Err(mismatch(
            value,
            Some("ResourceActionParam.params.name"),
            "string",
        )),
    })
}
