//! A place in a resource, as a draft reads it.

use std::fmt;

use healthpad_check::schema::ANY_KEY;
use healthpad_check::vocabulary::{OBSERVED_GENERATION, items};
use healthpad_manifest::{self as manifest, Path};
use serde_json::Value;

/// Rules are chosen by so many items of a list. The script itself goes through all.
pub const MOST_ITEMS: usize = 100;
pub const CONDITIONS: &str = "conditions";

/// The steps from the top of a resource, of which one at most is a loop.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Field(pub Vec<Step>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Key(String),
    /// The last of the `conditions` with this type.
    Condition(String),
    /// Any item of a list.
    Item,
    /// Any value of a map, whose keys are names.
    Entry,
}

/// A resource, and how its conditions are read.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub resource: &'a Value,
    /// Whether a condition that was written for an earlier spec counts as absent.
    pub skips_old: bool,
}

impl Field {
    pub fn of(keys: &[&str]) -> Field {
        Field(keys.iter().map(|&key| Step::Key(key.into())).collect())
    }

    pub fn join(&self, step: Step) -> Field {
        Field(self.0.iter().cloned().chain([step]).collect())
    }

    pub fn key(&self, key: &str) -> Field {
        self.join(Step::Key(key.into()))
    }

    pub fn condition(&self, name: &str) -> Field {
        self.join(Step::Condition(name.into()))
    }

    pub fn parent(&self) -> Field {
        Field(self.0[..self.0.len().saturating_sub(1)].to_vec())
    }

    /// Its last key or condition type. That of a list's item is the list's.
    pub fn name(&self) -> &str {
        let name = self.0.iter().rev().find_map(|step| match step {
            Step::Key(name) | Step::Condition(name) => Some(name.as_str()),
            Step::Item | Step::Entry => None,
        });
        name.unwrap_or_default()
    }

    pub fn depth(&self) -> usize {
        self.0.len()
    }

    pub fn is_within(&self, section: &str) -> bool {
        matches!(self.0.first(), Some(Step::Key(key)) if key == section)
    }

    /// The type of the condition that it is a part of.
    pub fn condition_type(&self) -> Option<&str> {
        self.0.iter().find_map(|step| match step {
            Step::Condition(name) => Some(name.as_str()),
            _ => None,
        })
    }

    /// The steps up to and including its loop. Empty without one.
    pub fn each(&self) -> &[Step] {
        let at = self.0.iter().position(Step::is_loop);
        &self.0[..at.map_or(0, |at| at + 1)]
    }

    /// As a schema knows it.
    pub fn path(&self) -> Path {
        let key = |key: &str| manifest::Step::Key(key.into());
        let steps = self.0.iter().flat_map(|step| match step {
            Step::Key(name) => vec![key(name)],
            Step::Condition(_) => vec![key(CONDITIONS), manifest::Step::Index(0)],
            Step::Item => vec![manifest::Step::Index(0)],
            Step::Entry => vec![key(ANY_KEY)],
        });
        Path(steps.collect())
    }
}

impl Step {
    pub fn is_loop(&self) -> bool {
        matches!(self, Step::Item | Step::Entry)
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, step) in self.0.iter().enumerate() {
            match step {
                Step::Key(key) if position == 0 => f.write_str(key)?,
                Step::Key(key) => write!(f, ".{key}")?,
                Step::Condition(name) => write!(f, ".{CONDITIONS}[{name}]")?,
                Step::Item | Step::Entry => f.write_str("[*]")?,
            }
        }
        Ok(())
    }
}

impl<'a> Subject<'a> {
    /// Null where it is absent. `item` is the one that the field's loop is at.
    pub fn read(self, field: &Field, item: &'a Value) -> &'a Value {
        match field.each().len() {
            0 => self.follow(self.resource, &field.0),
            skipped => self.follow(item, &field.0[skipped..]),
        }
    }

    /// What a loop goes through. Without one, there is a single turn.
    pub fn turns(self, each: &[Step]) -> Vec<&'a Value> {
        let Some((_, holder)) = each.split_last() else {
            return vec![&Value::Null];
        };
        match self.follow(self.resource, holder) {
            Value::Object(map) => map.values().take(MOST_ITEMS).collect(),
            list => items(list).iter().take(MOST_ITEMS).collect(),
        }
    }

    /// Whether a value is the number of a generation before the resource's own.
    pub fn is_old(self, observed: &Value) -> bool {
        let quoted = || observed.as_str()?.parse::<u64>().ok();
        let observed = observed.as_u64().or_else(quoted);
        observed.is_some_and(|observed| {
            Some(observed) < self.resource["metadata"]["generation"].as_u64()
        })
    }

    fn follow(self, from: &'a Value, steps: &[Step]) -> &'a Value {
        steps.iter().fold(from, |value, step| match step {
            Step::Key(key) => &value[key],
            Step::Condition(name) => {
                let mut latest = items(&value[CONDITIONS]).iter().rev().take(MOST_ITEMS);
                let found = latest.find(|condition| {
                    condition["type"] == **name
                        && !(self.skips_old && self.is_old(&condition[OBSERVED_GENERATION]))
                });
                found.unwrap_or(&Value::Null)
            }
            Step::Item | Step::Entry => &Value::Null,
        })
    }
}
