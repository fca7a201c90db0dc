//! A resource that a search starts from.

use std::iter::once;
use std::rc::Rc;

use healthpad_manifest::{Path, Resource, to_yaml};
use serde_json::{Value, json};

use crate::Check;
use crate::probe::Probe;
use crate::schema::Schema;
use crate::search::edit::Edit;
use crate::search::fields::Fields;
use crate::vocabulary::{is_within, path_of};

/// What stands for a wildcard in a made-up group, and in a made-up kind.
const ANY_GROUP: &str = "example";
const ANY_KIND: &str = "Example";

pub struct Input {
    /// Empty for one that was made up.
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
    /// For when no resource is given. `kind` is `group/Kind`, and may have wildcards.
    pub fn blank(kind: Option<&str>, schema: Option<Schema>) -> Input {
        let mut resource = header(kind.unwrap_or("*/*"));
        if let Some(schema) = &schema {
            resource["apiVersion"] = format!("{}/{}", schema.group, schema.version).into();
            resource["kind"] = schema.kind.as_str().into();
        }
        Input {
            file: String::new(),
            item: None,
            resource,
            others: Vec::new(),
            schema,
        }
    }

    pub fn is_blank(&self) -> bool {
        self.file.is_empty()
    }

    /// The same with no more in it than it takes for these checks to judge it.
    pub(crate) fn bare(&self, checks: &[&dyn Check]) -> Input {
        let mut resource = header_of(&self.resource);
        let metadata = &mut resource["metadata"];
        metadata["name"] = metadata["name"].as_str().unwrap_or("example").into();
        metadata["generation"] = 2.into();
        if let Value::Object(required) = Fields::new(&[self]).blank(&Path::default(), &resource) {
            for (key, value) in required.into_iter().filter(|(key, _)| key == "spec") {
                resource[key] = value;
            }
        }
        for (path, text) in checks.iter().flat_map(|check| self.own_texts(*check)) {
            Edit::to(&path, Some(text.into())).apply(&mut resource);
        }
        Input {
            resource,
            others: self.others.clone(),
            ..Input::blank(None, self.schema.clone())
        }
    }

    /// The labels and annotations that choose its check, or hold it.
    pub(crate) fn own_texts(&self, check: &dyn Check) -> Vec<(Path, &str)> {
        let own = check.own_fields(&self.resource).into_iter();
        let own = own.filter(|path| is_within(path, "metadata") && path.0.len() > 2);
        let with_text = |path: Path| Some((path.clone(), path.find(&self.resource)?.as_str()?));
        own.filter_map(with_text).collect()
    }

    /// Whether it is for the same check with another `apiVersion` or `kind`.
    pub(crate) fn may_have(&self, key: &str, new: &str) -> bool {
        let group = |text| str::rsplit_once(text, '/').map_or("", |(group, _)| group);
        let old = self.resource[key].as_str().unwrap_or_default();
        let (old, new, wildcard) = match key {
            "kind" => (old, new, ANY_KIND),
            _ if !new.contains('/') && !group(old).is_empty() => return false,
            _ => (group(old), group(new), ANY_GROUP),
        };
        let around = old.split_once(wildcard).filter(|_| self.is_blank());
        around.map_or(old == new, |(start, end)| {
            // The whole group was made up.
            let end = if end == ".com" { "" } else { end };
            new.starts_with(start) && new.ends_with(end)
        })
    }

    /// Runs a check with `resource` in the place of this one.
    pub fn probe(&self, check: &dyn Check, resource: &Value, now: i64) -> Probe {
        let all = self.beside_others(resource).map(Resource::bare);
        check.probe(&all.collect::<Vec<_>>(), now)
    }

    /// The file with `resource` in the place of this one.
    pub fn yaml_with(&self, resource: &Value) -> String {
        let documents: Vec<_> = self.beside_others(resource).map(to_yaml).collect();
        documents.join("---\n")
    }

    fn beside_others<'a>(&'a self, resource: &'a Value) -> impl Iterator<Item = &'a Value> {
        once(resource).chain(self.others.iter().map(|other| &**other))
    }
}

/// A resource with nothing in it, for a `group/Kind` that may have wildcards.
pub fn header(kind: &str) -> Value {
    let (group, kind) = kind.rsplit_once('/').unwrap_or(("", kind));
    let version = match group {
        "" => "v1".into(),
        "*" | "_" => format!("{ANY_GROUP}.com/v1"),
        group => group.replace(['*', '_'], ANY_GROUP) + "/v1",
    };
    let kind = kind.replace(['*', '_'], ANY_KIND);
    json!({ "apiVersion": version, "kind": kind, "metadata": { "name": "example", "generation": 2 } })
}

/// Only what names a resource.
pub(crate) fn header_of(resource: &Value) -> Value {
    let mut header = json!({});
    let metadata = ["name", "namespace"].map(|key| path_of(&["metadata", key]));
    for path in ["apiVersion", "kind"]
        .map(|key| path_of(&[key]))
        .iter()
        .chain(&metadata)
    {
        Edit::to(path, path.find(resource).cloned()).apply(&mut header);
    }
    header
}
