//! What an Application records of itself.

use healthpad_check::vocabulary::items;
use healthpad_check::{Release, Status};
use healthpad_manifest::Identity;
use serde_json::Value;

use super::holders::{self, Hold, Holder};
use super::{APPLICATION, kubectl, waves};

const OWN_CLUSTER: [&str; 2] = ["https://kubernetes.default.svc", "in-cluster"];

pub struct Application {
    pub subject: Identity,
    pub health: Option<Status>,
    /// `Synced`, `OutOfSync` or `Unknown`. Empty if none is recorded.
    pub sync: String,
    pub operation: Option<Operation>,
    /// Each type, with its message.
    pub conditions: Vec<(String, String)>,
    /// The most pressing first.
    pub holders: Vec<Holder>,
    /// Whether any of its resources has a health.
    pub records_health: bool,
    /// The destination's name or address.
    pub cluster: String,
    pub is_deleted: bool,
    pub(super) resources: Vec<Identity>,
    pub(super) health_message: String,
    pub(super) finalizers: Vec<String>,
    pub(super) has_status: bool,
    /// Whether Argo CD keeps the resources' health in its cache.
    pub(super) is_health_elsewhere: bool,
    /// Whether it has a wave, and no check.
    pub(super) is_unchecked_child: bool,
    /// How many of its resources are Applications that seem to have no check.
    pub(super) unchecked_children: usize,
    pub(super) release: Release,
}

/// The current sync, or the last one.
pub struct Operation {
    pub state: State,
    /// Argo CD's own word.
    pub phase: String,
    pub message: String,
    pub started_at: String,
    pub retries: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// Asked for, and not yet taken up by the controller.
    Requested,
    Running,
    /// Between a failed attempt and the next.
    Retrying,
    Terminating,
    Failed,
    Succeeded,
}

/// `argocd app get` prints an Application without `apiVersion` and `kind`. None for anything else.
pub(crate) fn with_its_kind(resource: &Value) -> Option<Value> {
    let spec = &resource["spec"];
    let is_one = text(&resource["kind"]).is_empty()
        && spec["destination"].is_object()
        && ["project", "source", "sources"]
            .iter()
            .any(|key| !spec[key].is_null());
    is_one.then(|| {
        let mut typed = resource.clone();
        typed["apiVersion"] = "argoproj.io/v1alpha1".into();
        typed["kind"] = "Application".into();
        typed
    })
}

impl Application {
    pub(super) fn read(resource: &Value, has_check: bool, release: Release) -> Application {
        let (status, metadata) = (&resource["status"], &resource["metadata"]);
        let listed = items(&status["resources"]);
        let operation = Operation::read(resource);
        let is_deleted = !text(&metadata["deletionTimestamp"]).is_empty();
        let destination = &resource["spec"]["destination"];
        let cluster = ["name", "server"].map(|key| text(&destination[key]));
        let records_health = listed.iter().any(|it| health_of(it).is_some());
        let children = listed
            .iter()
            .filter(|it| identity(it).group_kind() == APPLICATION);
        // A child that does not exist is Missing with or without a check.
        let is_checked = |child: &Value| health_of(child).is_some_and(|it| it != Status::Missing);
        let holders = holders::of(resource, operation.as_ref(), is_deleted);
        let is_awaited_child =
            |it: &Holder| it.hold == Hold::Awaited && it.subject.group_kind() == APPLICATION;
        let are_checked =
            has_check || children.clone().any(is_checked) || holders.iter().any(is_awaited_child);
        let condition = |it: &Value| (text(&it["type"]).into(), text(&it["message"]).into());
        Application {
            subject: Identity::of(resource),
            health: health_of(status),
            sync: text(&status["sync"]["status"]).into(),
            conditions: items(&status["conditions"]).iter().map(condition).collect(),
            holders,
            operation,
            records_health,
            cluster: cluster
                .into_iter()
                .find(|it| !it.is_empty())
                .unwrap_or_default()
                .into(),
            is_deleted,
            resources: listed.iter().map(identity).collect(),
            health_message: text(&status["health"]["message"]).into(),
            finalizers: items(&metadata["finalizers"])
                .iter()
                .map(|it| text(it).into())
                .collect(),
            has_status: status.as_object().is_some_and(|fields| !fields.is_empty()),
            is_health_elsewhere: status["resourceHealthSource"] == "appTree",
            is_unchecked_child: !has_check && waves::has_wave(resource),
            unchecked_children: if are_checked { 0 } else { children.count() },
            release,
        }
    }

    /// For those that hold it up or, where it records no health, for all of its resources.
    pub fn fetch_all(&self) -> Option<String> {
        let holders = self.holders.iter().map(|holder| &holder.subject);
        let is_explained = self.records_health && !self.is_unexplained();
        let others = self
            .resources
            .iter()
            .filter(|_| !is_explained && self.is_in_trouble());
        let mut seen = std::collections::HashSet::new();
        kubectl::get_all(
            holders
                .chain(others)
                .filter(|it| seen.insert(it.to_string())),
        )
    }

    /// Whether it is not Healthy, and none of its resources is recorded with the same health.
    pub(super) fn is_unexplained(&self) -> bool {
        self.health.is_some_and(|health| health != Status::Healthy)
            && !self
                .holders
                .iter()
                .any(|holder| holder.health == self.health)
    }

    pub(super) fn is_in_own_cluster(&self) -> bool {
        OWN_CLUSTER.contains(&self.cluster.trim_end_matches('/'))
    }

    pub(super) fn state(&self) -> Option<State> {
        self.operation.as_ref().map(|operation| operation.state)
    }

    pub(super) fn is_in_trouble(&self) -> bool {
        let is_calm = self.health == Some(Status::Healthy) && self.sync == "Synced";
        self.has_status && !is_calm
            || self.is_deleted
            || self.state().is_some_and(|state| state != State::Succeeded)
            || !self.conditions.is_empty()
            || !self.holders.is_empty()
    }

    /// The higher, the sooner it is told.
    pub(super) fn urgency(&self) -> (bool, usize) {
        let is_busy = self.state().is_some_and(|state| state != State::Succeeded);
        (
            is_busy || self.is_deleted,
            self.health.map_or(0, Status::severity),
        )
    }
}

impl Operation {
    fn read(application: &Value) -> Option<Operation> {
        let recorded = &application["status"]["operationState"];
        let (phase, message) = (text(&recorded["phase"]), text(&recorded["message"]));
        let state = match phase {
            "Terminating" => State::Terminating,
            "Running" if message.contains("Retrying attempt #") => State::Retrying,
            "" | "Succeeded" if application["operation"].is_object() => State::Requested,
            "" => return None,
            "Succeeded" => State::Succeeded,
            "Failed" | "Error" => State::Failed,
            _ => State::Running,
        };
        let own = |text: &str| if state == State::Requested { "" } else { text }.to_owned();
        Some(Operation {
            state,
            phase: own(phase),
            message: own(message),
            started_at: own(text(&recorded["startedAt"])),
            retries: recorded["retryCount"].as_u64().unwrap_or(0),
        })
    }
}

impl State {
    pub fn id(self) -> &'static str {
        match self {
            State::Requested => "requested",
            State::Running => "running",
            State::Retrying => "retrying",
            State::Terminating => "terminating",
            State::Failed => "failed",
            State::Succeeded => "succeeded",
        }
    }
}

/// Of an entry in one of an Application's lists.
pub(super) fn identity(entry: &Value) -> Identity {
    let field = |key| text(&entry[key]).to_owned();
    Identity {
        group: field("group"),
        kind: field("kind"),
        namespace: field("namespace"),
        name: field("name"),
    }
}

/// A word that Argo CD does not have is no sign of health.
pub(super) fn health_of(entry: &Value) -> Option<Status> {
    let word = Some(text(&entry["health"]["status"])).filter(|word| !word.is_empty())?;
    Some(Status::named(word).unwrap_or(Status::Unknown))
}

pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
