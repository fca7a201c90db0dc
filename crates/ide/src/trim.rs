//! A workspace whose resources hold only the fields that the check reads.

use std::collections::{BTreeMap, HashSet};

use healthpad_check::explanation::Read;
use healthpad_check::{Check, Options, Report};
use healthpad_document::Workspace;
use healthpad_manifest::{Resource, Step, resources, to_yaml};
use serde_json::{Map, Value};

use crate::{Ide, Question};

/// What Argo CD reads itself, to pick a check and to see a deletion.
const ALWAYS_KEPT: [&[&str]; 2] = [&["apiVersion"], &["kind"]];
const KEPT_WHILE_DELETING: [&[&str]; 2] = [
    &["metadata", "deletionTimestamp"],
    &["metadata", "finalizers"],
];

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TrimError {
    #[error("`{0}` has no verdict, so it is not known which of its fields matter.")]
    NoVerdict(String),
    #[error("`{0}` would get another verdict without its other fields.")]
    VerdictChanges(String),
}

impl Ide {
    /// Cuts down every resource, and checks that each keeps its status and message.
    pub fn trim(self, question: &Question) -> Result<Workspace, TrimError> {
        let workspace = &question.workspace;
        let check = question
            .bare()
            .and_then(|setup| self.load_bare(&setup).ok());
        let mut trimmed = question.clone();
        for name in workspace
            .resource_names()
            .filter(|name| workspace.has_text(name))
        {
            let mut documents = Vec::new();
            for resource in resources(&workspace.text(name)) {
                let both = check.as_deref().zip(resource.ok());
                let (check, resource) = both.ok_or_else(|| TrimError::NoVerdict(name.into()))?;
                documents.push(trim(check, resource.value(), name, question.now())?);
            }
            trimmed.workspace.set_file(name, documents.join("---\n"));
        }
        // A case may run with other libraries and another clock, and so read other fields.
        let [before, after] = [question, &trimmed].map(|question| self.cases(question).list);
        let mut pairs = before.into_iter().zip(after);
        match pairs
            .find(|(before, after)| before.passed == Some(true) && after.passed != Some(true))
        {
            Some((case, _)) => Err(TrimError::VerdictChanges(case.id.file)),
            None => Ok(trimmed.workspace),
        }
    }
}

fn trim(check: &dyn Check, resource: &Value, name: &str, now: i64) -> Result<String, TrimError> {
    let run = |resource: &Value, options| check.run(&[Resource::bare(resource)], options);
    let report = run(resource, Options::at(now).explained());
    let Some(verdict) = verdict_of(&report) else {
        return Err(TrimError::NoVerdict(name.to_owned()));
    };
    let reads = report
        .explanation
        .as_ref()
        .map_or(&[][..], |why| &why.reads);
    let parents: HashSet<_> = reads
        .iter()
        .filter_map(|read| Some(read.path.0.split_last()?.1))
        .collect();
    let deleting = !resource["metadata"]["deletionTimestamp"].is_null();
    // A loop often needs only a list's length, or one field of each item. The library needs it all,
    // and CEL does not tell which values it used whole, so any that has no field read may be one.
    let is_used_whole: [&dyn Fn(&Read) -> bool; 3] = [&|_| false, &|read| read.walked, &|read| {
        read.walked || read.written.is_some() && !parents.contains(&read.path.0[..])
    }];
    for is_used_whole in is_used_whole {
        let mut wanted = Wanted::default();
        for keys in ALWAYS_KEPT
            .iter()
            .chain(KEPT_WHILE_DELETING.iter().filter(|_| deleting))
        {
            wanted.add(keys.iter().map(|key| Step::Key((*key).to_owned())), true);
        }
        for path in check.own_fields(resource) {
            wanted.add(path.0.into_iter(), true);
        }
        for read in reads {
            wanted.add(read.path.0.iter().cloned(), is_used_whole(read));
        }
        let trimmed = wanted.pick(resource);
        if verdict_of(&run(&trimmed, Options::at(now))) == Some(verdict) {
            return Ok(to_yaml(&trimmed));
        }
    }
    Err(TrimError::VerdictChanges(name.to_owned()))
}

/// Whether the check gave a status of its own, the status, and the message.
fn verdict_of(report: &Report) -> Option<(bool, &str, &str)> {
    let outcome = &report.outcome;
    Some((
        outcome.verdict().is_some(),
        outcome.word()?,
        outcome.message(),
    ))
}

/// The paths to keep, as a tree.
#[derive(Default)]
struct Wanted {
    whole: bool,
    below: BTreeMap<Step, Wanted>,
}

impl Wanted {
    fn add(&mut self, path: impl Iterator<Item = Step>, whole: bool) {
        path.fold(self, |node, step| node.below.entry(step).or_default())
            .whole |= whole;
    }

    fn pick(&self, value: &Value) -> Value {
        match value {
            Value::Object(fields) if !self.whole => {
                let kept = fields.iter().filter_map(|(key, value)| {
                    let wanted = self.below.get(&Step::Key(key.clone()))?;
                    Some((key.clone(), wanted.pick(value)))
                });
                Value::Object(kept.collect())
            }
            Value::Array(items) if !self.whole => {
                // An item that nothing read stays as a blank, so that the others keep their places.
                let kept = items.iter().enumerate().map(|(index, item)| {
                    match self.below.get(&Step::Index(index)) {
                        Some(wanted) => wanted.pick(item),
                        None if item.is_object() => Value::Object(Map::new()),
                        None => Value::from(""),
                    }
                });
                kept.collect()
            }
            _ => value.clone(),
        }
    }
}
