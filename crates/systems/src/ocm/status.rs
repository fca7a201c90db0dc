//! Gives each manifest its conditions, and adds them up to the work's.

use std::collections::HashMap;

use healthpad_cel::Session;
use healthpad_cel::value::{Value, shorten};
use healthpad_check::Status;
use healthpad_manifest::{Diagnostic, Identity, Resource, Span};

use super::rules::Rules;
use super::work::{Manifest, Work};
use super::{conditions, matching};
use crate::expressions::Ruling;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WorkStatus {
    pub generation: i64,
    pub manifests: Vec<ManifestStatus>,
    /// The work's own, as OCM would store them.
    pub conditions: Vec<Condition>,
    /// Those of them that were worked out from the manifests.
    pub aggregates: Vec<Aggregate>,
    /// Left by a rule of an older generation, and removed.
    pub pruned: Vec<Condition>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ManifestStatus {
    pub identity: Identity,
    pub span: Span,
    pub conditions: Vec<Condition>,
    /// The position of its entry in `manifestConfigs`, or why no rule ran.
    pub config: Result<usize, String>,
    pub rules: Vec<RuleResult>,
    pub pruned: Vec<Condition>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleResult {
    pub name: String,
    pub is_well_known: bool,
    pub span: Span,
    /// Positions in [`Session::runs`](healthpad_cel::Session::runs): its expressions, and then its message's.
    pub runs: Vec<usize>,
    /// None if the rule yields nothing.
    pub condition: Option<Condition>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Aggregate {
    pub condition: Condition,
    /// The positions of the manifests whose status won.
    pub decided_by: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    pub name: String,
    pub status: String,
    pub reason: String,
    pub message: String,
    pub observed_generation: Option<i64>,
}

impl Condition {
    /// What it means, going by its type.
    pub fn health(&self) -> Status {
        Status::of_condition(&self.name, &self.status)
    }
}

pub(super) fn judge(
    work: &Work,
    resources: &[Resource],
    session: &mut Session,
) -> Result<Ruling<WorkStatus>, Diagnostic> {
    work.warn_of_mistakes(session)?;
    let key = |version: &str, identity: &Identity| {
        [version, &identity.kind, &identity.namespace, &identity.name].map(str::to_owned)
    };
    let live: HashMap<_, _> = resources
        .iter()
        .rev()
        .map(|resource| {
            (
                key(
                    resource.value["apiVersion"].as_str().unwrap_or_default(),
                    &Identity::of(resource.value),
                ),
                *resource,
            )
        })
        .collect();
    let mut manifests = Vec::new();
    for manifest in &work.manifests {
        let resource = live
            .get(&key(&manifest.api_version, &manifest.identity))
            .copied();
        manifests.push(manifest_status(work, manifest, resource, session)?);
    }
    warn_of_absent(&manifests, session);
    let aggregates = conditions::aggregate(&manifests, work.generation);
    let mut conditions = work.conditions.clone();
    conditions::merge(
        &mut conditions,
        aggregates
            .iter()
            .map(|aggregate| aggregate.condition.clone()),
    );
    let pruned = conditions::prune(&mut conditions, work.generation);
    let status = WorkStatus {
        generation: work.generation,
        manifests,
        conditions,
        aggregates,
        pruned,
    };
    Ok(ruling(status, work.identity.clone()))
}

fn manifest_status(
    work: &Work,
    manifest: &Manifest,
    resource: Option<Resource>,
    session: &mut Session,
) -> Result<ManifestStatus, Diagnostic> {
    let identity = manifest.identity.clone();
    let is_named = [&manifest.api_version, &identity.kind, &identity.name]
        .iter()
        .all(|part| !part.is_empty());
    let (available, reason, message, why_not) = match resource {
        _ if !is_named => (
            "Unknown",
            "IncompleteResourceMeta",
            "Resource meta is incomplete",
            "It needs an `apiVersion`, a `kind` and a name.",
        ),
        None => (
            "False",
            "ResourceNotAvailable",
            "Resource is not available",
            "No live object has its `apiVersion`, kind, namespace and name.",
        ),
        Some(_) => ("True", "ResourceAvailable", "Resource is available", ""),
    };
    let mut status = ManifestStatus {
        identity,
        span: manifest.span.clone(),
        conditions: manifest.conditions.clone(),
        config: Err(why_not.into()),
        rules: Vec::new(),
        pruned: Vec::new(),
    };
    conditions::merge(
        &mut status.conditions,
        [Condition::new("Available", available, reason, message)],
    );
    let Some(resource) = resource.filter(|_| is_named) else {
        return Ok(status);
    };
    status.config = matching::find(&work.configs, manifest);
    if let Ok(position) = status.config {
        let object = Value::object(resource.value);
        session.account(object.weight() as usize * 8)?;
        let mut rules = Rules::new(session, manifest, (resource, object), work.generation);
        status.rules = work.configs[position]
            .rules
            .iter()
            .map(|rule| rules.apply(rule))
            .collect::<Result<_, _>>()?;
    }
    conditions::merge(
        &mut status.conditions,
        status
            .rules
            .iter()
            .filter_map(|rule| rule.condition.clone()),
    );
    status.pruned = conditions::prune(&mut status.conditions, work.generation);
    Ok(status)
}

impl Work {
    /// Those that show without a live object. Fails if matching the manifests is past our limit.
    pub(super) fn warn_of_mistakes(&self, session: &mut Session) -> Result<(), Diagnostic> {
        self.warnings
            .iter()
            .for_each(|note| session.warn(note.clone()));
        let configs = self.configs.iter();
        let mut is_idle: Vec<_> = configs
            .clone()
            .map(|config| !config.rules.is_empty())
            .collect();
        for manifest in &self.manifests {
            let identity = &manifest.identity;
            let names = identity.kind.len() + identity.namespace.len() + identity.name.len();
            let patterns = configs.clone();
            let patterns =
                patterns.map(|config| 64 + names + config.namespace.len() + config.name.len());
            session.account(patterns.sum())?;
            if let Ok(position) = matching::find(&self.configs, manifest) {
                is_idle[position] = false;
            }
        }
        for (config, _) in configs.zip(is_idle).filter(|(_, is_idle)| *is_idle) {
            let note = session.file.error(
                Some(config.span.clone()),
                "These rules never run: they match no manifest, or an earlier entry does.",
            );
            session.warn(note.with_hint("`resource` is the lower-case plural. Only `namespace` and `name` take `*`, and an omitted one matches only an empty one."));
        }
        Ok(())
    }
}

fn warn_of_absent(manifests: &[ManifestStatus], session: &mut Session) {
    let is_complete = |manifest: &ManifestStatus| {
        manifest
            .conditions
            .iter()
            .any(|c| c.name == "Complete" && c.status == "True")
    };
    if manifests.iter().any(is_complete) {
        for manifest in manifests.iter().filter(|manifest| {
            manifest
                .conditions
                .iter()
                .any(|c| c.reason == "ResourceNotAvailable")
        }) {
            session.warn(session.file.error(
                Some(manifest.span.clone()),
                "This manifest has no live object, so it does not hold back `Complete`.",
            ));
        }
    }
}

fn ruling(status: WorkStatus, subject: Identity) -> Ruling<WorkStatus> {
    let worst = Status::MOST_TELLING
        .into_iter()
        .filter(|health| *health != Status::Healthy)
        .find_map(|health| {
            Some((
                health,
                status
                    .aggregates
                    .iter()
                    .find(|aggregate| aggregate.condition.health() == health)?,
            ))
        });
    let sentence = match worst {
        Some((_, aggregate)) => blame(aggregate, &status.manifests),
        None if status.aggregates.len() == 1 => {
            "Every manifest exists, and no rule asks for more.".into()
        }
        None => "Every manifest exists, and every rule is satisfied.".into(),
    };
    let pairs: Vec<_> = status
        .aggregates
        .iter()
        .map(|Aggregate { condition, .. }| format!("{}={}", condition.name, condition.status))
        .collect();
    Ruling {
        status: worst.map_or(Status::Healthy, |(health, _)| health),
        word: pairs.join(", "),
        sentence,
        subject: Some(subject),
        detail: Ok(status),
    }
}

/// Names the manifest that gave a condition of the work its status.
fn blame(aggregate: &Aggregate, manifests: &[ManifestStatus]) -> String {
    let Condition { name, status, .. } = &aggregate.condition;
    let Some(manifest) = aggregate.decided_by.first().map(|&first| &manifests[first]) else {
        return format!("`{name}` is {status}, since no manifest has it.");
    };
    let own = manifest.conditions.iter().find(|own| own.name == *name);
    let message = own.and_then(|own| own.message.lines().next());
    let (identity, message) = (&manifest.identity, shorten(message.unwrap_or_default()));
    format!("`{name}` is {status} because of `{identity}`: {message}")
}
