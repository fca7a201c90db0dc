//! Where a sync would stop, if every resource kept the health that it has.

use std::collections::{BTreeSet, HashMap};

use healthpad_check::schema::{CRD_TYPE, defined_type};
use healthpad_check::table::{Health, cell};
use healthpad_check::{Outcome, Report, Status};
use healthpad_manifest::Identity;
use healthpad_manifest::prose::excerpt;
use serde_json::Value;

use super::APPLICATION;
use crate::hook::{self, Phase};
use crate::rollup;

const WAVE: &str = "argocd.argoproj.io/sync-wave";
const HELM_WEIGHT: &str = "helm.sh/hook-weight";
/// No release bundles a check for these, or for an Application.
const UNBUNDLED_GROUPS: [&str; 3] = ["", "networking.k8s.io", "rbac.authorization.k8s.io"];

pub struct Waves {
    /// In the order of the input. A hook has one for each of its phases.
    pub(super) tasks: Vec<Task>,
    /// The first step that is known to stop the sync.
    pub stop: Option<Step>,
    /// Resources whose wave cannot be read, each with what it says and the wave that it gets.
    pub(super) misread: Vec<(Identity, String, i64)>,
    pub(super) not_applied: usize,
    pub(super) unjudged: usize,
    /// The applications that the resources' tracking annotations name.
    pub(super) owners: BTreeSet<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Step {
    pub phase: Phase,
    pub wave: i64,
}

#[derive(Clone)]
pub struct Task {
    pub step: Step,
    pub effect: Effect,
    pub(super) item: usize,
    pub(super) subject: Identity,
    pub(super) is_hook: bool,
    pub(super) health: Health,
    pub(super) is_error: bool,
    pub(super) message: String,
}

/// What a sync does about a resource once it comes to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    GoesOn,
    Waits,
    Fails,
    /// Its health is not known.
    Open,
    /// It is not known to be Healthy, but the sync ends without it.
    NotAwaited,
    /// A SyncFail hook.
    OnFailure,
}

/// What a sync needs to know of a resource.
pub(super) struct Member {
    pub item: usize,
    pub subject: Identity,
    /// Whether it asks for a place in a sync.
    pub is_ordered: bool,
    tasks: Vec<Task>,
    misread: Option<String>,
    /// What other resources need it for: a namespace, or the kind of a CRD.
    provides: Option<Need>,
    owner: Option<String>,
}

#[derive(PartialEq, Eq, Hash)]
enum Need {
    Namespace(String),
    Kind(String),
}

pub(super) fn has_wave(resource: &Value) -> bool {
    !resource["metadata"]["annotations"][WAVE].is_null()
}

impl Member {
    pub fn of(item: usize, subject: Identity, resource: &Value, report: &Report) -> Member {
        let number = |key| hook::annotation(resource, key)?.parse::<i64>().ok();
        let wave = number(WAVE).or_else(|| number(HELM_WEIGHT)).unwrap_or(0);
        let is_hook = hook::is_hook(resource);
        let phases = match is_hook {
            _ if hook::is_skipped(resource) || rollup::is_owned(resource, &subject) => Vec::new(),
            true => hook::phases(resource).collect(),
            false => Vec::from([Phase::Sync]),
        };
        let group_kind = subject.group_kind();
        let is_unbundled = UNBUNDLED_GROUPS.contains(&&*subject.group) || group_kind == APPLICATION;
        let health = match Health::of(report) {
            Health::NotConsulted if is_unbundled => Health::None,
            health => health,
        };
        let is_error = matches!(report.outcome, Outcome::ScriptError(_));
        let task = |&phase: &Phase| Task {
            step: Step { phase, wave },
            effect: Effect::of(health, is_hook),
            item,
            subject: subject.clone(),
            is_hook,
            health,
            is_error,
            message: match report.outcome {
                Outcome::NoCheck(_) => String::new(),
                _ => cell(report.outcome.message()),
            },
        };
        let written = &resource["metadata"]["annotations"];
        let key = if has_wave(resource) {
            WAVE
        } else {
            HELM_WEIGHT
        };
        let is_numbered = !written[key].is_null();
        let tracking = hook::annotation(resource, rollup::TRACKING_ID);
        Member {
            item,
            is_ordered: !phases.is_empty() && (is_hook || is_numbered),
            tasks: phases.iter().map(task).collect(),
            misread: (is_numbered && number(key).is_none())
                .then(|| excerpt(&written[key].to_string())),
            provides: match group_kind.as_str() {
                "Namespace" => Some(Need::Namespace(subject.name.clone())),
                CRD_TYPE => Some(Need::Kind(defined_type(resource))),
                _ => None,
            },
            owner: tracking.and_then(|id| Some(id.split_once(':')?.0.into())),
            subject,
        }
    }
}

impl Waves {
    /// None if no resource asks for a place.
    pub(super) fn of(mut members: Vec<Member>, unjudged: usize) -> Option<Waves> {
        members.iter().find(|member| member.is_ordered)?;
        let all = members.len();
        members.retain(|member| !member.tasks.is_empty());
        let misread = members.iter_mut().filter_map(|it| {
            Some((
                it.subject.clone(),
                it.misread.take()?,
                it.tasks[0].step.wave,
            ))
        });
        let misread = misread.collect();
        bring_forward(&mut members);
        let not_applied = all - members.len();
        let owners = members
            .iter_mut()
            .filter_map(|it| it.owner.take())
            .collect();
        let mut tasks: Vec<_> = members.into_iter().flat_map(|it| it.tasks).collect();
        spare_the_last(&mut tasks);
        let stops = tasks.iter().filter(|task| task.effect.stops());
        Some(Waves {
            stop: stops.map(|task| task.step).min(),
            tasks,
            misread,
            not_applied,
            unjudged,
            owners,
        })
    }

    /// Empty for a resource that a sync does not apply.
    pub fn tasks_of(&self, item: usize) -> &[Task] {
        let start = self.tasks.partition_point(|task| task.item < item);
        &self.tasks[start..self.tasks.partition_point(|task| task.item <= item)]
    }

    pub fn holds(&self, task: &Task) -> bool {
        task.effect.stops() && Some(task.step) == self.stop
    }

    pub fn reaches(&self, task: &Task) -> bool {
        task.effect != Effect::OnFailure && self.stop.is_none_or(|stop| task.step <= stop)
    }

    /// Whether a sync waits at the stop. It fails only once nothing of that wave is running.
    pub fn waits(&self) -> bool {
        let mut tasks = self.tasks.iter();
        tasks.any(|task| self.holds(task) && task.effect == Effect::Waits)
    }

    /// Whether something that could not be judged may stop the sync sooner.
    pub fn is_open(&self) -> bool {
        let is_sooner = |task: &Task| self.stop.is_none_or(|stop| task.step < stop);
        let mut tasks = self.tasks.iter();
        self.unjudged > 0 || tasks.any(|task| task.effect == Effect::Open && is_sooner(task))
    }
}

/// A Namespace or a CRD goes into the step of the first resource that needs it.
fn bring_forward(members: &mut [Member]) {
    let mut first = HashMap::new();
    for Member { subject, tasks, .. } in members.iter() {
        let needs = [
            Need::Namespace(subject.namespace.clone()),
            Need::Kind(subject.group_kind()),
        ];
        for need in needs {
            let step = first.entry(need).or_insert(tasks[0].step);
            *step = tasks[0].step.min(*step);
        }
    }
    for member in members {
        if let Some(needed) = member.provides.as_ref().and_then(|need| first.get(need)) {
            (member.tasks.iter_mut()).for_each(|task| task.step = task.step.min(*needed));
        }
    }
}

/// A sync ends as soon as it has applied a last wave without hooks. If there is only one step, it
/// waits for the hooks alone, though a resource that is Degraded meanwhile fails it.
fn spare_the_last(tasks: &mut [Task]) {
    let is_one_step = tasks.iter().all(|task| task.step == tasks[0].step);
    let steps = tasks.iter().map(|task| task.step);
    let last = steps.filter(|step| step.phase != Phase::SyncFail).max();
    let has_hook = tasks
        .iter()
        .any(|task| task.is_hook && Some(task.step) == last);
    for task in tasks {
        task.effect = match task.effect {
            _ if task.step.phase == Phase::SyncFail => Effect::OnFailure,
            effect if task.is_hook || Some(task.step) != last => effect,
            Effect::Waits if is_one_step => Effect::NotAwaited,
            Effect::Waits | Effect::Fails | Effect::Open if !has_hook => Effect::NotAwaited,
            effect => effect,
        };
    }
}

impl Task {
    pub(super) fn is_unchecked_child(&self) -> bool {
        self.health == Health::None && self.subject.group_kind() == APPLICATION
    }
}

impl Effect {
    /// A check's error is Unknown, and has the same effect.
    fn of(health: Health, is_hook: bool) -> Effect {
        match health {
            Health::Unreadable | Health::NotConsulted => Effect::Open,
            Health::None | Health::Is(Status::Healthy) => Effect::GoesOn,
            Health::Is(Status::Degraded) => Effect::Fails,
            Health::Is(Status::Unknown) if is_hook => Effect::Fails,
            Health::Is(Status::Missing | Status::Empty) if is_hook => Effect::GoesOn,
            Health::Is(_) => Effect::Waits,
        }
    }

    pub(super) fn stops(self) -> bool {
        matches!(self, Effect::Waits | Effect::Fails)
    }

    pub fn id(self) -> &'static str {
        match self {
            Effect::GoesOn => "goesOn",
            Effect::Waits => "waits",
            Effect::Fails => "fails",
            Effect::Open => "open",
            Effect::NotAwaited => "notAwaited",
            Effect::OnFailure => "onFailure",
        }
    }
}

impl Step {
    /// For a table: `2`, or `PreSync -1`.
    pub(super) fn label(self) -> String {
        match self.phase {
            Phase::Sync => self.wave.to_string(),
            phase => format!("{} {}", phase.as_str(), self.wave),
        }
    }

    /// For a sentence: `wave 2`, or `PreSync wave -1`.
    pub(super) fn name(self) -> String {
        match self.phase {
            Phase::Sync => format!("wave {}", self.wave),
            phase => format!("{} wave {}", phase.as_str(), self.wave),
        }
    }
}
