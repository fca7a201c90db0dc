//! States in which the status tells of an earlier spec.

use healthpad_manifest::{Path, Step};
use serde_json::Value;

use super::change::{Action, Change, Likelihood, Topic};
use super::variants::Origin;
use crate::vocabulary::{OBSERVED_GENERATION, condition_type, is_within, items, path_of};

pub fn changes(origin: &Origin) -> Vec<Change> {
    let mut changes = Vec::from_iter(spec_ahead(origin.resource));
    let lists = origin
        .found()
        .filter(|(read, _)| is_within(&read.path, "status"));
    changes
        .extend(lists.filter_map(|(read, list)| only_current(origin.resource, &read.path, list)));
    changes
}

fn spec_ahead(resource: &Value) -> Option<Change> {
    let (_, observed) = latest_observed(resource)?;
    let is_behind = generation(resource).is_some_and(|generation| observed < generation);
    (!is_behind).then(|| Change {
        topic: Topic::SpecAhead,
        path: path_of(&["metadata", "generation"]),
        action: Action::Set(observed.saturating_add(1).into()),
        text: "the spec is one generation ahead of the status".into(),
        likelihood: Likelihood::Certain,
    })
}

/// For a list with items of the current generation and of earlier ones.
fn only_current(resource: &Value, path: &Path, list: &Value) -> Option<Change> {
    let generation = generation(resource)?;
    let observed: Vec<_> = items(list)
        .iter()
        .map(|item| Some(latest_within(item)?.1))
        .collect();
    let is_old = |index: &usize| observed[*index].is_some_and(|observed| observed < generation);
    let (old, kept): (Vec<_>, _) = (0..observed.len()).partition(is_old);
    let is_mixed = !old.is_empty() && observed.contains(&Some(generation));
    is_mixed.then(|| Change {
        topic: Topic::OnlyCurrent,
        path: path.clone(),
        action: Action::Pick(kept),
        text: format!("the conditions from before generation {generation} are gone"),
        // The change only shows what is wrong with the resource as it is.
        likelihood: Likelihood::Given,
    })
}

pub fn generation(resource: &Value) -> Option<u64> {
    resource["metadata"]["generation"].as_u64()
}

/// The newest generation that the status has seen, and where it says so.
pub fn latest_observed(resource: &Value) -> Option<(Path, u64)> {
    let (mut steps, observed) = latest_within(&resource["status"])?;
    steps.push(Step::Key("status".into()));
    steps.reverse();
    Some((Path(steps), observed))
}

/// A value's own `observedGeneration`, or else the newest of any condition below it, with the steps
/// from there up. Other nested ones tell of other resources.
fn latest_within(value: &Value) -> Option<(Vec<Step>, u64)> {
    own(value).or_else(|| of_conditions(value))
}

fn own(value: &Value) -> Option<(Vec<Step>, u64)> {
    let field = &value[OBSERVED_GENERATION];
    let observed = field.as_u64().or_else(|| field.as_str()?.parse().ok())?;
    Some((vec![Step::Key(OBSERVED_GENERATION.into())], observed))
}

fn of_conditions(value: &Value) -> Option<(Vec<Step>, u64)> {
    let below = |child, step: &dyn Fn() -> Step| {
        let (mut steps, observed) = of_conditions(child)?;
        steps.push(step());
        Some((steps, observed))
    };
    let newer = |a: (_, u64), b: (_, u64)| if b.1 > a.1 { b } else { a };
    match value {
        _ if condition_type(value).is_some() => own(value),
        Value::Array(items) => {
            let each = items.iter().enumerate();
            each.filter_map(|(index, item)| below(item, &|| Step::Index(index)))
                .reduce(newer)
        }
        Value::Object(fields) => {
            let each = fields.iter();
            each.filter_map(|(key, field)| below(field, &|| Step::Key(key.clone())))
                .reduce(newer)
        }
        _ => None,
    }
}
