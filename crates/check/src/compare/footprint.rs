//! The fields that searches have read so far. Resources that agree on them need only one search.

use std::collections::{BTreeSet, HashMap};
use std::hash::{Hash, Hasher};

use healthpad_manifest::{Path, Step};
use serde_json::Value;

/// All the items of a list share one.
#[derive(Default)]
pub struct Footprint {
    fields: HashMap<String, Footprint>,
    items: Option<Box<Footprint>>,
    is_walked: bool,
}

/// How alike two values must be to count as one.
#[derive(Clone, Copy)]
pub enum Likeness<'a> {
    /// Texts count only if they are among these, and numbers only as 0 or not.
    Rough(&'a BTreeSet<String>),
    Exact,
}

impl Footprint {
    /// Whether that is news.
    pub fn add(&mut self, path: &Path, is_walked: bool) -> bool {
        let mut is_new = false;
        let mut new = || {
            is_new = true;
            Footprint::default()
        };
        let field = path.0.iter().fold(self, |around, step| match step {
            Step::Key(key) => around.fields.entry(key.clone()).or_insert_with(&mut new),
            Step::Index(_) => around.items.get_or_insert_with(|| Box::new(new())),
        });
        is_new |= is_walked && !field.is_walked;
        field.is_walked |= is_walked;
        is_new
    }

    /// Hashes what was read of a value.
    pub fn digest(&self, value: &Value, likeness: Likeness, hasher: &mut impl Hasher) {
        let whole = Footprint::default();
        std::mem::discriminant(value).hash(hasher);
        match (value, likeness) {
            (Value::Array(items), _) => {
                items.len().hash(hasher);
                let read = self.items.as_deref().unwrap_or(&whole);
                items
                    .iter()
                    .for_each(|item| read.digest(item, likeness, hasher));
            }
            (Value::Object(fields), _) => {
                let is_whole = self.is_walked || self.fields.is_empty();
                let rest = (is_whole && matches!(likeness, Likeness::Exact)).then_some(&whole);
                for (key, field) in fields {
                    if let Some(read) = self.fields.get(key).or(rest) {
                        key.hash(hasher);
                        read.digest(field, likeness, hasher);
                    }
                }
                // So that what follows cannot pass for a further field.
                hasher.write_u8(0xff);
            }
            (Value::String(text), Likeness::Rough(named)) => named.get(text).hash(hasher),
            (Value::Number(_), Likeness::Rough(_)) => (*value == 0).hash(hasher),
            _ => value.hash(hasher),
        }
    }
}
