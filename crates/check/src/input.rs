//! A resource that a search starts from.

use std::iter::once;
use std::rc::Rc;

use healthpad_manifest::{Resource, to_yaml};
use serde_json::Value;

use crate::Check;
use crate::probe::Probe;
use crate::schema::Schema;

pub struct Input {
    pub file: String,
    /// Its position in that file, if the file holds others too.
    pub item: Option<usize>,
    pub resource: Value,
    /// Those that are judged together with it, and stay as they are.
    pub others: Vec<Rc<Value>>,
    /// It tells which fields are optional and which values they take.
    pub schema: Option<Schema>,
}

impl Input {
    /// Runs a check with `resource` in the place of this one.
    pub(crate) fn probe(&self, check: &dyn Check, resource: &Value, now: i64) -> Probe {
        let all = self.beside_others(resource).map(Resource::bare);
        check.probe(&all.collect::<Vec<_>>(), now)
    }

    /// The file with `resource` in the place of this one.
    pub(crate) fn yaml_with(&self, resource: &Value) -> String {
        let documents: Vec<_> = self.beside_others(resource).map(to_yaml).collect();
        documents.join("---\n")
    }

    fn beside_others<'a>(&'a self, resource: &'a Value) -> impl Iterator<Item = &'a Value> {
        once(resource).chain(self.others.iter().map(|other| &**other))
    }
}
