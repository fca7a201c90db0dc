//! States that differ only in an order that nobody promises.

use std::collections::HashSet;

use serde_json::Value;

use super::change::{Action, Change, Likelihood, Topic};
use super::variants::Origin;
use crate::phrases::code;
use crate::probe::Read;
use crate::search::steps::MOST_ITEMS;
use crate::vocabulary::{condition_type, is_within, last_key};

pub fn changes(origin: &Origin) -> Vec<Change> {
    let mut changes = Vec::new();
    for (read, value) in origin.found() {
        let list = code(&read.path);
        let mut add = |action, text| {
            changes.push(Change {
                topic: Topic::Reordered,
                path: read.path.clone(),
                action,
                text,
                likelihood: Likelihood::Likely,
            });
        };
        match value {
            Value::Object(fields) if read.is_walked && fields.len() > 1 => {
                add(
                    Action::Pick((0..fields.len()).rev().collect()),
                    format!("the keys of {list} come in another order"),
                );
            }
            Value::Array(items) if is_unordered(read, items) => {
                let (count, last) = (items.len(), items.len() - 1);
                let name = |index: usize| match condition_type(&items[index]) {
                    Some(name) => code(name),
                    None => format!("item {}", index + 1),
                };
                for index in (1..count).take(MOST_ITEMS) {
                    add(
                        moved(count, index, 0),
                        format!("{} comes first in {list}", name(index)),
                    );
                }
                // With two items, all that follows is the same swap again.
                if count > 2 {
                    for index in (0..last).take(MOST_ITEMS) {
                        add(
                            moved(count, index, last),
                            format!("{} comes last in {list}", name(index)),
                        );
                    }
                    add(
                        Action::Pick((0..count).rev().collect()),
                        format!("{list} is reversed"),
                    );
                }
            }
            _ => {}
        }
    }
    changes
}

/// People order the lists of a spec, and time orders a history. Conditions that repeat a type are
/// a history too.
fn is_unordered(read: &Read, items: &[Value]) -> bool {
    let types: Vec<_> = items.iter().filter_map(condition_type).collect();
    let name = last_key(&read.path).to_ascii_lowercase();
    let is_sequence = ["history", "steps", "stages", "events"]
        .iter()
        .any(|word| name.ends_with(word));
    let is_set = match types.len() {
        0 => read.is_walked,
        count => HashSet::<&str>::from_iter(types).len() == count,
    };
    items.len() > 1 && is_within(&read.path, "status") && is_set && !is_sequence
}

fn moved(count: usize, from: usize, to: usize) -> Action {
    let mut indexes: Vec<_> = (0..count).filter(|&index| index != from).collect();
    indexes.insert(to, from);
    Action::Pick(indexes)
}
