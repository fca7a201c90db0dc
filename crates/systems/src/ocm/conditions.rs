//! Merges, prunes and aggregates conditions.

use std::collections::{BTreeMap, HashMap};

use super::{Aggregate, Condition, ManifestStatus};

const AVAILABLE: &str = "Available";

impl Condition {
    pub(super) fn new(
        name: &str,
        status: &str,
        reason: &str,
        message: impl Into<String>,
    ) -> Condition {
        Condition {
            name: name.into(),
            status: status.into(),
            reason: reason.into(),
            message: message.into(),
            observed_generation: None,
        }
    }

    pub(super) fn is_from_rule(&self) -> bool {
        self.reason.starts_with("ConditionRule")
    }
}

/// Each takes the place of the one of its type, or else goes last.
pub fn merge(conditions: &mut Vec<Condition>, newer: impl IntoIterator<Item = Condition>) {
    let mut positions: HashMap<_, _> = conditions
        .iter()
        .enumerate()
        .rev()
        .map(|(at, old)| (old.name.clone(), at))
        .collect();
    for condition in newer {
        let position = *positions
            .entry(condition.name.clone())
            .or_insert(conditions.len());
        match conditions.get_mut(position) {
            Some(old) => *old = condition,
            None => conditions.push(condition),
        }
    }
}

/// Takes out those that a rule of another generation left behind.
pub fn prune(conditions: &mut Vec<Condition>, generation: i64) -> Vec<Condition> {
    conditions
        .extract_if(.., |old| {
            old.is_from_rule() && old.observed_generation != Some(generation)
        })
        .collect()
}

/// The manifests that have a condition, by its status.
#[derive(Default)]
struct Votes<'a> {
    by_status: HashMap<&'a str, Vec<usize>>,
    message: Option<&'a str>,
}

/// In the order of their types. There is always an `Available`.
pub fn aggregate(manifests: &[ManifestStatus], generation: i64) -> Vec<Aggregate> {
    let mut by_type = BTreeMap::from([(AVAILABLE, Votes::default())]);
    for (position, manifest) in manifests.iter().enumerate() {
        for condition in manifest
            .conditions
            .iter()
            .filter(|c| c.name == AVAILABLE || c.is_from_rule())
        {
            let votes = by_type.entry(&condition.name).or_default();
            votes
                .by_status
                .entry(&condition.status)
                .or_default()
                .push(position);
            votes.message = Some(&*condition.message)
                .filter(|text| !text.is_empty())
                .or(votes.message);
        }
    }
    let decide = |(name, votes): (&str, Votes)| {
        let (order, otherwise) = match name {
            "Progressing" => (["True", "Unknown", "False"], "False"),
            _ => (["False", "Unknown", "True"], "Unknown"),
        };
        let with = |status| votes.by_status.get(status).map_or(&[][..], Vec::as_slice);
        let status = order
            .into_iter()
            .find(|status| !with(*status).is_empty())
            .unwrap_or(otherwise);
        let voters: usize = order.iter().map(|status| with(*status).len()).sum();
        let (reason, message) = match votes.message {
            _ if name == AVAILABLE => availability(status, with(status).len(), manifests.len()),
            Some(message) if voters == 1 => ("ConditionRulesAggregated", message.into()),
            _ => (
                "ConditionRulesAggregated",
                format!("Aggregated from {voters} manifest conditions"),
            ),
        };
        let condition = Condition {
            observed_generation: Some(generation),
            ..Condition::new(name, status, reason, message)
        };
        Aggregate {
            condition,
            decided_by: with(status).into(),
        }
    };
    by_type.into_iter().map(decide).collect()
}

fn availability(status: &str, count: usize, total: usize) -> (&'static str, String) {
    match (status, count) {
        ("True", _) => ("ResourcesAvailable", "All resources are available".into()),
        ("False", _) => (
            "ResourcesNotAvailable",
            format!("{count} of {total} resources are not available"),
        ),
        (_, 0) => (
            "ResourcesStatusUnknown",
            "cannot get any available resource ".into(),
        ),
        _ => (
            "ResourcesStatusUnknown",
            format!("{count} of {total} resources have unknown status"),
        ),
    }
}
