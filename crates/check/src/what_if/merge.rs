//! Keeps one finding for each cause, with the smallest change that shows it.

use healthpad_manifest::Path;
use serde_json::Value;

use super::change::{Action, Change, Topic, describe};
use super::inspect::Flaw;
use super::{Finding, Kind, Likelihood, Variant};
use crate::Input;
use crate::probe::Conclusion;
use crate::search::fields::pattern;
use crate::vocabulary::last_key;

const MAX_ALSO: usize = 3;

#[derive(Default)]
pub struct Causes(Vec<Cause>);

struct Cause {
    flaw: Flaw,
    changes: Vec<Change>,
    likelihood: Likelihood,
    conclusion: Conclusion,
    resource: Value,
    also: Vec<String>,
}

impl Causes {
    /// States must come as `visit` gives them: the fewest changes first, then the most likely.
    pub fn add(&mut self, flaw: Flaw, state: &Variant, conclusion: &Conclusion) {
        let absent = absent_field(state.changes);
        let is_same = |known: &&mut Cause| {
            let lacks_the_same = absent.is_some() && absent == absent_field(&known.changes);
            known.flaw.kind == flaw.kind && (known.flaw.cause == flaw.cause || lacks_the_same)
        };
        let Some(known) = self.0.iter_mut().find(is_same) else {
            return self.0.push(Cause {
                flaw,
                changes: state.changes.to_vec(),
                likelihood: state.likelihood(),
                conclusion: conclusion.clone(),
                resource: state.resource.clone(),
                also: Vec::new(),
            });
        };
        let other = match conclusion.line.filter(|_| known.flaw.cause != flaw.cause) {
            Some(line) => format!("{} (line {line})", describe(state.changes)),
            None if state.changes.len() == known.changes.len() => describe(state.changes),
            None => return,
        };
        let is_news = flaw.kind <= Kind::Invalid && !known.also.contains(&other);
        if is_news && known.also.len() < MAX_ALSO {
            known.also.push(other);
        }
    }

    pub fn into_findings(mut self, input: &Input) -> Vec<Finding> {
        self.0
            .sort_by_key(|cause| (cause.likelihood, cause.changes.len(), cause.flaw.kind));
        let causes = self.0.into_iter();
        causes.map(|cause| cause.into_finding(input)).collect()
    }
}

impl Cause {
    fn into_finding(self, input: &Input) -> Finding {
        Finding {
            kind: self.flaw.kind,
            likelihood: self.likelihood,
            summary: self.flaw.summary,
            change: describe(&self.changes),
            is_derived: !self.changes.is_empty(),
            also: self.also,
            conclusion: self.conclusion,
            advice: self.flaw.advice,
            resource: input.yaml_with(&self.resource),
            name: file_name(&self.changes),
        }
    }
}

/// One absent field is one cause, on however many lines it is missed.
fn absent_field(changes: &[Change]) -> Option<Path> {
    let last = changes
        .last()
        .filter(|change| change.action == Action::Remove)?;
    (!last_key(&last.path).is_empty()).then(|| pattern(&last.path))
}

pub fn file_name(changes: &[Change]) -> String {
    let Some(change) = changes.last() else {
        return "as-given".into();
    };
    let key = last_key(&change.path).chars();
    let key: String = key.filter(char::is_ascii_alphanumeric).take(40).collect();
    match (change.topic, &change.action) {
        (Topic::JustCreated, _) => "just-created".into(),
        (Topic::SpecAhead, _) => "spec-changed".into(),
        (Topic::OnlyCurrent, _) => "current-conditions".into(),
        _ if key.is_empty() => "one-item-changed".into(),
        (Topic::Reordered, _) => format!("reordered-{key}"),
        (Topic::OtherValue, _) => format!("other-{key}"),
        (_, Action::Remove) => format!("no-{key}"),
        _ => format!("empty-{key}"),
    }
}
