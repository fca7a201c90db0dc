//! The fields that the resources show and the CRD declares.

use std::collections::HashMap;

use healthpad_check::schema::{self, Place, Schema};
use healthpad_check::vocabulary::{among, items, words};
use healthpad_manifest as manifest;
use serde_json::{Map, Value};

use super::field::{CONDITIONS, Field, MOST_ITEMS, Step};
use super::words::sense;

const MOST_FIELDS: usize = 1500;
const MOST_VALUES: usize = 40;
const DEEPEST: usize = 6;

pub struct Survey<'a> {
    /// Those of the status first, each after its parent.
    fields: Vec<Known>,
    positions: HashMap<Field, usize>,
    schema: Option<&'a Schema>,
}

pub struct Known {
    pub field: Field,
    pub kind: Kind,
    /// Whether a resource has it, and not only the CRD.
    pub is_seen: bool,
    /// The texts, numbers and flags that the resources have in it.
    pub seen: Vec<Value>,
    /// Those that the CRD names.
    pub declared: Vec<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Text,
    Number,
    Flag,
    List,
    Object,
    Map,
    /// The resources disagree, so a script can only ask whether it is there or has some value.
    Mixed,
}

impl Known {
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        let declared = self.declared.iter();
        let unseen = declared.filter(|value| !self.seen.contains(value));
        self.seen.iter().chain(unseen)
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.values().filter_map(Value::as_str)
    }
}

impl<'a> Survey<'a> {
    pub fn of(resources: &[&Value], schema: Option<&'a Schema>) -> Survey<'a> {
        let mut survey = Survey {
            fields: Vec::new(),
            positions: HashMap::new(),
            schema,
        };
        for section in ["status", "metadata", "spec"] {
            let field = Field::of(&[section]);
            for resource in resources {
                survey.see(&field, &resource[section]);
            }
            if let Some(declared) = schema.and_then(|schema| schema.field(&field.path())) {
                survey.declare(&field, declared);
            }
        }
        survey
    }

    /// Those that a script can read without a crash.
    pub fn fields(&self) -> impl Iterator<Item = &Known> {
        let all = self.fields.iter();
        all.filter(|known| self.is_reachable(&known.field))
    }

    pub fn get(&self, field: &Field) -> Option<&Known> {
        let known = self.positions.get(field).map(|&at| &self.fields[at]);
        known.filter(|_| self.is_reachable(field))
    }

    pub fn kind(&self, field: &Field) -> Option<Kind> {
        self.get(field).map(|known| known.kind)
    }

    /// Whether nothing speaks against a field that conventions suggest.
    pub fn may_have(&self, field: &Field, kind: Kind) -> bool {
        let is_ruled_out =
            |schema: &Schema| matches!(schema.at(&field.path()), Place::Undeclared { .. });
        match self.kind(field) {
            Some(known) => known == kind,
            None => self.is_reachable(field) && !self.schema.is_some_and(is_ruled_out),
        }
    }

    /// Whether the CRD says that the kind has no status.
    pub fn has_no_status(&self) -> bool {
        let status = Field::of(&["status"]);
        self.get(&status).is_none() && !self.may_have(&status, Kind::Object)
    }

    fn is_reachable(&self, field: &Field) -> bool {
        let Some(last) = field.0.last().filter(|_| field.depth() > 1) else {
            return true;
        };
        let holder = field.parent();
        let is = |field: &Field, kind| {
            let position = self.positions.get(field);
            position.is_none_or(|&at| self.fields[at].kind == kind)
        };
        let fits = match last {
            Step::Key(_) => is(&holder, Kind::Object),
            Step::Item => is(&holder, Kind::List),
            Step::Entry => is(&holder, Kind::Map),
            Step::Condition(_) => {
                is(&holder, Kind::Object) && is(&holder.key(CONDITIONS), Kind::List)
            }
        };
        fits && self.is_reachable(&holder)
    }

    fn entry(&mut self, field: &Field, kind: Kind) -> Option<&mut Known> {
        if !self.positions.contains_key(field) {
            if self.fields.len() == MOST_FIELDS || field.depth() > DEEPEST {
                return None;
            }
            self.positions.insert(field.clone(), self.fields.len());
            self.fields.push(Known {
                field: field.clone(),
                kind,
                is_seen: false,
                seen: Vec::new(),
                declared: Vec::new(),
            });
        }
        Some(&mut self.fields[self.positions[field]])
    }

    fn see(&mut self, field: &Field, value: &Value) {
        let kind = match value {
            Value::Null => return,
            Value::Object(fields) if fields.is_empty() => return,
            Value::Object(fields) if self.is_map(field, fields) => Kind::Map,
            Value::Object(_) => Kind::Object,
            Value::Array(_) => Kind::List,
            Value::String(_) => Kind::Text,
            Value::Number(_) => Kind::Number,
            Value::Bool(_) => Kind::Flag,
        };
        let Some(known) = self.entry(field, kind) else {
            return;
        };
        known.is_seen = true;
        if known.kind != kind {
            known.kind = Kind::Mixed;
        }
        let may_loop = field.each().is_empty();
        match value {
            Value::Object(fields) if kind == Kind::Object => {
                for (key, value) in fields.iter().filter(|(key, _)| *key != "managedFields") {
                    self.see(&field.key(key), value);
                }
                for condition in items(&value[CONDITIONS]).iter().take(MOST_ITEMS) {
                    if let Some(name) = condition["type"].as_str() {
                        self.see(&field.condition(name), condition);
                    }
                }
            }
            Value::Object(map) => {
                for value in map.values().take(MOST_ITEMS).filter(|_| may_loop) {
                    self.see(&field.join(Step::Entry), value);
                }
            }
            Value::Array(items) => {
                for value in items.iter().take(MOST_ITEMS).filter(|_| may_loop) {
                    self.see(&field.join(Step::Item), value);
                }
            }
            _ if known.seen.len() == MOST_VALUES || known.seen.contains(value) => {}
            _ => known.seen.push(value.clone()),
        }
    }

    /// Whether its keys are the names of things, and not of fields.
    fn is_map(&self, field: &Field, fields: &Map<String, Value>) -> bool {
        if field.depth() < 2 || field.name() == CONDITIONS {
            return false;
        }
        if let Some(declared) = self.schema.and_then(|schema| schema.field(&field.path())) {
            return declared.entries().is_some();
        }
        let is_name = |key: &String| {
            !key.starts_with(|first: char| first.is_ascii_lowercase()) || key.contains(['-', '.'])
        };
        let is_plural = field.name().ends_with('s') && !field.name().ends_with("us");
        fields.values().all(Value::is_object) && (is_plural || fields.keys().any(is_name))
    }

    fn declare(&mut self, field: &Field, declared: schema::Field) {
        let kind = match declared.type_name() {
            "string" => Kind::Text,
            "integer" | "number" => Kind::Number,
            "boolean" => Kind::Flag,
            "array" => Kind::List,
            "object" if field.depth() > 1 && declared.entries().is_some() => Kind::Map,
            "object" => Kind::Object,
            _ => Kind::Mixed,
        };
        let Some(known) = self.entry(field, kind) else {
            return;
        };
        known.declared = declared.allowed().take(MOST_VALUES).cloned().collect();
        if known.declared.is_empty() && kind == Kind::Text && super::words::is_phase(field.name()) {
            known.declared = names_in(declared).map(Value::from).collect();
        }
        // A spec's schema can have thousands of fields, of which conventions want a few at its top.
        if field.depth() > 1 && !field.is_within("status") {
            return;
        }
        for (key, child) in declared.fields() {
            self.declare(&field.key(key), child);
        }
        let inner = match kind {
            Kind::List => first_item(declared).map(|item| (Step::Item, item)),
            _ => declared.entries().map(|entry| (Step::Entry, entry)),
        };
        if let Some((step, inner)) = inner.filter(|_| field.each().is_empty()) {
            self.declare(&field.join(step), inner);
        }
        if kind == Kind::List && field.name() == CONDITIONS {
            self.declare_conditions(&field.parent(), declared);
        }
    }

    /// A CRD names their types in an `enum`, in the columns of `kubectl get`, or in a description.
    fn declare_conditions(&mut self, holder: &Field, list: schema::Field) {
        let Some(item) = first_item(list) else {
            return;
        };
        let of_type = item.child(&manifest::Step::Key("type".into()));
        let allowed = of_type.iter().flat_map(|field| field.allowed());
        let mut names: Vec<_> = allowed.filter_map(Value::as_str).collect();
        let at_top = self.schema.filter(|_| holder.depth() == 1);
        names.extend(at_top.iter().flat_map(|schema| schema.listed_conditions()));
        let has_conditions = |known: &Known| {
            known.field.condition_type().is_some() && known.field.parent() == *holder
        };
        if names.is_empty() && !self.fields.iter().any(has_conditions) {
            names.extend(names_in(list));
        }
        for name in names.into_iter().take(MOST_VALUES) {
            self.declare(&holder.condition(name), item);
        }
    }
}

fn first_item(list: schema::Field) -> Option<schema::Field> {
    list.child(&manifest::Step::Index(0))
}

/// The telling words with a capital in a field's description, apart from those that start a sentence.
fn names_in<'a>(field: schema::Field<'a>) -> impl Iterator<Item = &'a str> {
    let sentences = field.description().unwrap_or_default().split(". ");
    let all = sentences.flat_map(|sentence| {
        let words = sentence.split(|letter: char| !letter.is_ascii_alphabetic());
        words.filter(|word| !word.is_empty()).skip(1)
    });
    let is_name = |word: &&str| {
        word.starts_with(|first: char| first.is_ascii_uppercase())
            && sense(word).is_some()
            && !words(word)
                .iter()
                .any(|part| among(part, "condition false true"))
    };
    all.filter(is_name).take(MOST_VALUES)
}
