//! What holds an application up: what an Application records, and where a sync of a dump would stop.

mod account;
mod application;
mod brief;
mod holders;
mod kubectl;
mod stop;
mod waves;

use std::collections::{BTreeMap, HashSet};

use healthpad_check::table::{Health, Row};
use healthpad_check::{Release, Report};
use healthpad_manifest::Identity;
use healthpad_manifest::prose::counted;
use serde_json::Value;

pub(crate) use application::with_its_kind;
pub use application::{Application, Operation, State};
pub use brief::{Brief, Line};
pub use holders::{Hold, Holder};
pub use waves::{Effect, Step, Task, Waves};

pub const APPLICATION: &str = "argoproj.io/Application";
/// Of several Applications, how many are told in full.
const MOST_TOLD: usize = 50;

/// Whether a text can hold an Application or a wave at all.
pub fn may_be_in(text: &str) -> bool {
    let clues = ["Application", "destination", "sync-wave", "/hook"];
    clues.iter().any(|clue| text.contains(clue))
}

/// Takes the resources of a text one by one, and keeps little of each.
pub struct Inquiry {
    release: Release,
    applications: BTreeMap<usize, Application>,
    members: Vec<waves::Member>,
    unjudged: usize,
    /// The kinds that one script has judged, whether it is for them or not.
    without_lookup: HashSet<String>,
}

/// The keys are the resources' positions, from 0.
#[derive(Default)]
pub struct Incident {
    pub applications: BTreeMap<usize, Application>,
    /// None without waves or hooks.
    pub waves: Option<Waves>,
    is_dump: bool,
}

impl Inquiry {
    pub fn under(release: Release) -> Inquiry {
        Inquiry {
            release,
            applications: BTreeMap::new(),
            members: Vec::new(),
            unjudged: 0,
            without_lookup: HashSet::new(),
        }
    }

    /// `resource` is None for a document that cannot be read.
    pub fn add(&mut self, item: usize, resource: Option<&Value>, report: &Report) {
        let typed = resource.and_then(with_its_kind);
        let resource = typed.as_ref().or(resource);
        let health = Health::of(report);
        self.unjudged += usize::from(health == Health::Unreadable);
        let Some(resource) = resource else { return };
        let subject = Identity::of(resource);
        if subject.group_kind() == APPLICATION {
            let has_check = report.outcome.status().is_some();
            let application = Application::read(resource, has_check, self.release);
            self.applications.insert(item, application);
        }
        if report.provenance.is_none() {
            self.without_lookup.insert(subject.group_kind());
        }
        if !subject.kind.is_empty() {
            let member = waves::Member::of(item, subject, resource, report);
            self.members.push(member);
        }
    }

    pub fn finish(mut self) -> Incident {
        let is_dump = self.members.len() + self.unjudged > 1;
        // An Application that is given with its own resources is no part of their sync.
        let given: HashSet<_> = self
            .members
            .iter()
            .map(|it| it.subject.to_string())
            .collect();
        self.members.retain(|member| {
            let application = self.applications.get(&member.item);
            let mut listed = application.into_iter().flat_map(|it| &it.resources);
            member.is_ordered || !listed.any(|resource| given.contains(&resource.to_string()))
        });
        let has_waves = is_dump && self.without_lookup.len() < 2;
        Incident {
            waves: has_waves
                .then(|| Waves::of(self.members, self.unjudged))
                .flatten(),
            applications: self.applications,
            is_dump,
        }
    }
}

impl Incident {
    /// The waves first, then the Applications in trouble, worst first, and then a count of the others.
    pub fn briefs(&self) -> Vec<Brief> {
        let (mut told, others): (Vec<_>, Vec<_>) = (self.applications.iter())
            .partition(|(_, application)| !self.is_dump || application.is_in_trouble());
        told.sort_by_key(|(_, application)| std::cmp::Reverse(application.urgency()));
        let mut briefs = Vec::from_iter(self.waves.as_ref().map(Waves::brief));
        briefs.extend(told.iter().take(MOST_TOLD).map(|(item, application)| {
            let mut brief = application.brief(!self.is_dump);
            brief.item = Some(**item);
            brief
        }));
        let calm = others.iter().filter(|(_, it)| it.has_status).count();
        let counts = [
            (told.len().saturating_sub(MOST_TOLD), "in trouble too"),
            (calm, "recorded as Healthy and Synced"),
            (others.len() - calm, "without a status"),
        ];
        let counts = counts.into_iter().filter(|(count, _)| *count > 0);
        let counts: Vec<_> = counts
            .map(|(count, what)| format!("{} {what}", counted(count, "Application")))
            .collect();
        briefs.extend((!counts.is_empty()).then(|| Brief {
            headline: format!("Not told in full: {}.", counts.join(", ")),
            ..Brief::default()
        }));
        briefs
    }

    /// Gives each row its wave.
    pub fn place(&self, rows: &mut [Row]) {
        for row in rows {
            let tasks = self.waves.iter().flat_map(|waves| waves.tasks_of(row.item));
            row.wave = Vec::from_iter(tasks.map(|task| task.step.label())).join(", ");
        }
    }

    /// Whether a resource is a child Application without a check, or an Application that has one.
    pub fn lacks_child_check(&self, item: usize) -> bool {
        let mut tasks = self.waves.iter().flat_map(|waves| waves.tasks_of(item));
        let application = self.applications.get(&item);
        tasks.any(Task::is_unchecked_child)
            || application.is_some_and(|it| it.is_unchecked_child || it.unchecked_children > 0)
    }
}
