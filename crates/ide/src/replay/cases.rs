//! Makes cases of the distinct steps of a recording, or of the resources of a dump.

use std::collections::{BTreeMap, HashSet};

use healthpad_check::recording::{Recording, essence, without_bookkeeping};
use healthpad_check::suite::Expected;
use healthpad_check::{Check, Options, Status};
use healthpad_document::{CaseEdit, Workspace};
use healthpad_manifest::prose::counted;
use healthpad_manifest::{Identity, Resource, TextFile, resources, to_yaml};
use serde_json::Value;

use super::marks;
use crate::cases::{MOST_CASES, PATIENCE, add_case};
use crate::resources::{Resources, first_of};
use crate::verdict::setup_on_show;
use crate::{Ide, Question, Setup};

struct Candidate<'a> {
    name: String,
    resource: &'a Value,
    /// What it should be, if that is known.
    label: Option<Status>,
    /// Whether that counts even against the check's verdict.
    is_sure: bool,
}

impl Ide {
    /// The workspace with cases from the file on show, and a sentence on what was done.
    pub fn split_into_cases(self, question: &Question) -> Result<(Workspace, String), String> {
        let workspace = &question.workspace;
        let read = Resources::on_show(workspace);
        let setup = setup_on_show(question, &read);
        if let Some(recording) = Recording::of(&read.items, read.file.text()) {
            let marks = marks(workspace, &read);
            return self.add_steps(workspace, &setup, (&read, &recording), &marks);
        }
        let mut chosen = self.judged_by(setup.system, question, &read);
        if chosen.is_empty() {
            chosen.extend(0..read.items.len());
        }
        let left = read.items.len() - chosen.len();
        let resources = chosen.into_iter().flat_map(|at| &read.items[at]);
        let broken = read.items.iter().filter(|item| item.is_err()).count();
        let candidates = resources.map(|document| {
            let Identity { kind, name, .. } = Identity::of(document.value());
            Candidate {
                name: format!("{kind}-{name}").to_lowercase(),
                resource: document.value(),
                label: None,
                is_sure: false,
            }
        });
        let (workspace, mut done) = add(workspace, &setup, None, candidates.collect())?;
        if left > 0 {
            done += &format!(
                " The script is not for {}.",
                counted(left, "other resource")
            );
        }
        Ok((workspace, done + &unreadable(broken, "document")))
    }

    /// The same for the steps in a file that is not in the workspace.
    pub fn cases_from_steps(
        self,
        workspace: &Workspace,
        setup: &Setup,
        file: &TextFile,
    ) -> Result<(Workspace, String), String> {
        let read = Resources::read(file.clone());
        let recording = Recording::read(&read.items, file.text());
        self.add_steps(workspace, setup, (&read, &recording), &BTreeMap::new())
    }

    fn add_steps(
        self,
        workspace: &Workspace,
        setup: &Setup,
        (read, recording): (&Resources, &Recording),
        marks: &BTreeMap<usize, Status>,
    ) -> Result<(Workspace, String), String> {
        let loaded = self.load(setup, &read.items).map_err(|it| it.to_string())?;
        let is_for_check = |subject: &Identity| loaded.key.is_none() || loaded.is_for(subject);
        let mut candidates = Vec::new();
        let findings = self.replay_all(setup, read).findings;
        let faulty: HashSet<_> = findings.iter().map(|finding| finding.item).collect();
        let objects = recording.objects.iter();
        for object in objects.filter(|object| is_for_check(&object.identity)) {
            let has_findings = object.steps.iter().any(|it| faulty.contains(&it.item));
            let digits = object.steps.len().to_string().len();
            let name = match recording.objects.len() {
                1 => "step",
                _ => &object.identity.name,
            };
            candidates.extend(object.steps.iter().map(|step| Candidate {
                name: format!("{name}-{:0digits$}", step.number),
                resource: step.value,
                label: marks.get(&step.item).copied().or(step.stage.status()),
                is_sure: has_findings || marks.contains_key(&step.item),
            }));
        }
        let (workspace, done) = add(workspace, setup, Some(&*loaded.check), candidates)?;
        Ok((
            workspace,
            done + &unreadable(recording.left_out.len(), "step"),
        ))
    }
}

fn unreadable(count: usize, noun: &str) -> String {
    match count {
        0 => String::new(),
        _ => format!(
            " That leaves out {}, broken or cut off.",
            counted(count, noun)
        ),
    }
}

fn add(
    before: &Workspace,
    setup: &Setup,
    check: Option<&dyn Check>,
    candidates: Vec<Candidate>,
) -> Result<(Workspace, String), String> {
    if candidates.is_empty() {
        let done = "No case was added: nothing here can be read and is for this check.";
        return Ok((before.clone(), done.into()));
    }
    let others = before.resource_names();
    let others = others.filter(|name| resources(&before.text(name)).nth(1).is_none());
    let known = others.filter_map(|name| first_of(before, name));
    let mut known: HashSet<_> = known.map(|resource| essence(&resource)).collect();
    let mut distinct = candidates;
    distinct.retain(|candidate| known.insert(essence(candidate.resource)));

    let (mut workspace, mut expectations, mut failing) = (before.clone(), Vec::new(), 0);
    let mut stops = 0;
    for candidate in distinct.iter().take(MOST_CASES) {
        let resource = without_bookkeeping(candidate.resource);
        let id = add_case(&mut workspace, &candidate.name, to_yaml(&resource));
        let check = check.filter(|_| stops < PATIENCE);
        let report = check.map(|it| it.run(&[Resource::bare(&resource)], Options::at(setup.now)));
        stops += usize::from(report.as_ref().is_some_and(|it| it.was_stopped));
        let verdict = report.as_ref().and_then(|it| it.outcome.verdict());
        let expected = match (candidate.label, verdict) {
            (None, _) => None,
            (Some(label), Some(verdict)) if setup.system.agrees(verdict.status, label) => {
                Some(verdict.into())
            }
            (Some(label), _) if candidate.is_sure => {
                expected_as(setup, label).inspect(|_| failing += 1)
            }
            _ => None,
        };
        expectations.extend(expected.map(|expected| (id, expected)));
    }
    workspace.show_resource(before.shown_resource(), before.settings.item);
    let count = distinct.len().min(MOST_CASES);
    let mut done = match count {
        0 => "Each of these is a case already.".into(),
        _ => format!("Added {}.", counted(count, "case")),
    };
    if failing > 0 {
        done += &format!(" For {failing}, the check does not give the status that it should.");
    }
    if count < distinct.len() {
        done += &format!(
            " {} more are over the limit for one go.",
            distinct.len() - count
        );
    }
    if !expectations.is_empty() {
        workspace =
            workspace.with_edit(setup.system.suite_file, &CaseEdit::Expect(expectations))?;
    }
    Ok((workspace, done))
}

/// None if the system has no one word for it.
fn expected_as(setup: &Setup, label: Status) -> Option<Expected> {
    let system = setup.system;
    let own = system.statuses.iter().find(|it| system.agrees(it.1, label));
    let word = own
        .map(|it| it.0)
        .or(system.runs_lua().then(|| label.as_str()))?;
    Some(Expected {
        status: word.into(),
        message: String::new(),
    })
}
