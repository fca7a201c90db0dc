//! How a kind of resource reports its health.

use healthpad_manifest::Step;
use serde_json::{Value, json};

use healthpad_check::schema::{Field, Place, Schema};
use healthpad_check::vocabulary::{
    Meaning, OBSERVED_GENERATION, PHASE_FIELDS, SUMMARY_CONDITIONS, condition_type, items, meaning,
    path_of,
};

const PAUSE_FIELDS: [&str; 3] = ["suspend", "suspended", "paused"];
const MESSAGE_FIELDS: [&str; 3] = ["message", "reason", "error"];
const READY_COUNTERS: [&str; 3] = ["readyReplicas", "availableReplicas", "numberReady"];
const USUAL_PHASES: [&str; 7] = [
    "Ready",
    "Running",
    "Active",
    "Succeeded",
    "Completed",
    "Failed",
    "Error",
];
const USUAL_REASONS: [&str; 5] = [
    "Creating",
    "Pending",
    "Progressing",
    "Reconciling",
    "Updating",
];
/// A longer list is no longer a draft to read.
const MAX_NAMES: usize = 30;

pub struct Shape {
    pub signal: Signal,
    /// A flag of `spec`.
    pub pause: Option<String>,
    pub has_observed_generation: bool,
    /// A text of `status`.
    pub message: Option<String>,
}

/// The part of the status that says whether the resource is ready.
pub enum Signal {
    Conditions(Conditions),
    Phase {
        field: String,
        values: Vec<String>,
    },
    Replicas {
        ready: String,
        desired: &'static str,
        has_updated: bool,
    },
    Flag(String),
    /// The CRD shows no field that we know how to read.
    Nothing {
        has_status: bool,
    },
}

pub struct Conditions {
    pub summary: String,
    /// Types that mean a failure when they are True.
    pub failures: Vec<String>,
    /// Reasons for which False is no failure. None if conditions have no reason.
    pub transient_reasons: Option<Vec<String>>,
    pub has_message: bool,
    pub has_observed_generation: bool,
}

impl Shape {
    /// From one resource. What it does not show yet is taken to follow the conventions.
    pub fn conventional(resource: &Value) -> Shape {
        let shape = Shape::of_sample(resource, None);
        match shape.signal {
            Signal::Nothing { .. } => Shape {
                signal: Signal::Conditions(Conditions::among(&[], None)),
                has_observed_generation: true,
                ..shape
            },
            _ => Shape {
                has_observed_generation: true,
                ..shape
            },
        }
    }

    pub fn of_schema(schema: &Schema) -> Shape {
        let status = schema.at(&path_of(&["status", "conditions"]));
        match status {
            Place::Free => Shape::conventional(&sample(schema.root(), 4)),
            _ => Shape::of_sample(&sample(schema.root(), 4), Some(schema)),
        }
    }

    fn of_sample(resource: &Value, schema: Option<&Schema>) -> Shape {
        let status = &resource["status"];
        let first = |section: &Value, names: &[&str], fits: fn(&Value) -> bool| {
            let found = names.iter().find(|&&name| fits(&section[name]));
            found.map(|&name| name.to_owned())
        };
        let declared = |keys: &[&str]| schema.and_then(|schema| schema.field(&path_of(keys)));
        let condition =
            declared(&["status", "conditions"]).and_then(|list| list.child(&Step::Index(0)));
        let types: Vec<_> = match condition.and_then(|item| item.child(&Step::Key("type".into()))) {
            Some(field) => texts(field),
            None => types_in(status),
        };
        let has_conditions = items(&status["conditions"])
            .iter()
            .any(|item| condition_type(item).is_some());
        let has_summary = types
            .iter()
            .any(|name| SUMMARY_CONDITIONS.contains(&name.as_str()));
        let conditions = || Signal::Conditions(Conditions::among(&types, condition));

        let phase_in = |field: String| {
            let allowed = declared(&["status", &field])
                .map(texts)
                .filter(|values| !values.is_empty());
            let values = allowed.unwrap_or_else(|| usual_phases(status[&field].as_str()));
            Signal::Phase { field, values }
        };
        let phase = first(status, &PHASE_FIELDS, Value::is_string).map(phase_in);
        let is_enum = |field: &str| {
            declared(&["status", field]).is_some_and(|field| field.allowed().next().is_some())
        };
        let phase_is_known = schema.is_none() || PHASE_FIELDS.into_iter().any(is_enum);
        let replicas = first(status, &READY_COUNTERS, Value::is_number)
            .or_else(|| {
                (schema.is_none() && status["replicas"].is_number())
                    .then(|| READY_COUNTERS[0].into())
            })
            .and_then(|ready| {
                let desired = match () {
                    _ if status["desiredNumberScheduled"].is_number() => {
                        "status.desiredNumberScheduled or 0"
                    }
                    _ if schema.is_none() || resource["spec"]["replicas"].is_number() => {
                        "spec.replicas or 1"
                    }
                    _ => return None,
                };
                let has_updated = status["updatedReplicas"].is_number();
                Some(Signal::Replicas {
                    ready,
                    desired,
                    has_updated,
                })
            });
        let flag = status
            .as_object()
            .into_iter()
            .flatten()
            .find(|(key, value)| value.is_boolean() && meaning(key) == Some(Meaning::Done));
        let has_status = !status.is_null();
        let signal = (has_summary || has_conditions && !phase_is_known)
            .then(conditions)
            .or(phase)
            .or(replicas)
            .or(flag.map(|(key, _)| Signal::Flag(key.clone())))
            .or_else(|| has_conditions.then(conditions))
            .or_else(|| phase_like_field(status).map(phase_in))
            .unwrap_or(Signal::Nothing { has_status });
        Shape {
            signal,
            pause: first(&resource["spec"], &PAUSE_FIELDS, Value::is_boolean),
            has_observed_generation: !status[OBSERVED_GENERATION].is_null(),
            message: first(status, &MESSAGE_FIELDS, Value::is_string),
        }
    }

    /// Adds the names that only a real resource shows.
    pub fn with_values_of(mut self, resource: &Value) -> Shape {
        let status = &resource["status"];
        match &mut self.signal {
            Signal::Conditions(conditions) => conditions.learn(status),
            Signal::Phase { field, values } => add(values, status[field.as_str()].as_str()),
            _ => {}
        }
        self
    }
}

impl Conditions {
    fn among(types: &[String], schema: Option<Field>) -> Conditions {
        let has =
            |key: &str| schema.is_none_or(|item| item.child(&Step::Key(key.into())).is_some());
        let failures = types
            .iter()
            .filter(|name| meaning(name) == Some(Meaning::Failed));
        Conditions {
            summary: summary_among(types).unwrap_or(SUMMARY_CONDITIONS[0]).into(),
            failures: failures.take(MAX_NAMES).cloned().collect(),
            transient_reasons: has("reason").then(|| USUAL_REASONS.map(String::from).into()),
            has_message: has("message"),
            has_observed_generation: has(OBSERVED_GENERATION),
        }
    }

    fn learn(&mut self, status: &Value) {
        let types = types_in(status);
        if let Some(summary) = summary_among(&types).filter(|_| !types.contains(&self.summary)) {
            self.summary = summary.into();
        }
        for condition in items(&status["conditions"]) {
            let means = |wanted| move |name: &&str| meaning(name) == Some(wanted);
            add(
                &mut self.failures,
                condition_type(condition).filter(means(Meaning::Failed)),
            );
            if let Some(reasons) = &mut self.transient_reasons {
                add(
                    reasons,
                    condition["reason"]
                        .as_str()
                        .filter(means(Meaning::UnderWay)),
                );
            }
        }
    }
}

/// Such as `overallStatus` or `currentState`.
fn phase_like_field(status: &Value) -> Option<String> {
    let is_phase_like = |(key, value): &(&String, &Value)| {
        let key = key.to_ascii_lowercase();
        value.is_string()
            && !key.starts_with("desired")
            && PHASE_FIELDS.iter().any(|name| key.ends_with(name))
    };
    Some(status.as_object()?.iter().find(is_phase_like)?.0.clone())
}

fn summary_among(types: &[String]) -> Option<&str> {
    let usual = SUMMARY_CONDITIONS
        .into_iter()
        .find(|&name| types.iter().any(|other| other == name));
    let done = types
        .iter()
        .rev()
        .find(|name| meaning(name) == Some(Meaning::Done));
    let only = types
        .first()
        .filter(|name| types.len() == 1 && meaning(name).is_none());
    usual.or(done.or(only).map(String::as_str))
}

fn types_in(status: &Value) -> Vec<String> {
    let types = items(&status["conditions"])
        .iter()
        .filter_map(condition_type);
    types.map(String::from).collect()
}

/// In the letter case of the phase that the resource has.
fn usual_phases(seen: Option<&str>) -> Vec<String> {
    let seen = seen.filter(|seen| !seen.is_empty()).unwrap_or("Ready");
    let in_case = |phase: &str| match seen {
        _ if seen == seen.to_lowercase() => phase.to_lowercase(),
        _ if seen == seen.to_uppercase() => phase.to_uppercase(),
        _ => phase.into(),
    };
    USUAL_PHASES.map(in_case).into()
}

fn add(names: &mut Vec<String>, name: Option<&str>) {
    let is_new = |name: &&str| names.len() < MAX_NAMES && !names.iter().any(|known| known == name);
    if let Some(name) = name.filter(is_new) {
        names.push(name.into());
    }
}

fn texts(field: Field) -> Vec<String> {
    let values = field.allowed().filter_map(Value::as_str);
    values.take(MAX_NAMES).map(String::from).collect()
}

/// A value with every field that the schema declares, down to `depth`.
fn sample(field: Field, depth: usize) -> Value {
    match field.type_name() {
        "string" => json!(""),
        "boolean" => json!(false),
        "integer" | "number" | "integer or string" => json!(0),
        _ if depth == 0 => json!({}),
        "array" => Value::from_iter(
            field
                .child(&Step::Index(0))
                .map(|item| sample(item, depth - 1)),
        ),
        _ => Value::from_iter(
            field
                .fields()
                .map(|(name, field)| (name, sample(field, depth - 1))),
        ),
    }
}
