//! The replay of the file on show, ready to be drawn.

use healthpad_check::recording::{Object, Recording, differences};
use healthpad_check::table::Health;
use healthpad_check::{Check, Options, Report, Status};
use healthpad_manifest::{Diagnostic, Identity, Resource};
use serde::{Deserialize, Serialize};

use super::opinion::objection;
use super::{Finding, Jury, Kind, fingerprint, second_opinion};
use crate::cases::PATIENCE;
use crate::resources::{Resources, start_of};
use crate::verdict::setup_on_show;
use crate::{Ide, Question, Setup};

/// Of a step's changes, of the findings, and of the steps that are left out.
const MOST_LISTED: usize = 50;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Replayed {
    /// Their names. Empty unless the file is a recording, and then there are only second opinions.
    pub objects: Vec<String>,
    /// Object by object.
    pub steps: Vec<ShownStep>,
    pub findings: Vec<ShownFinding>,
    /// Sentences on what the findings do not cover.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShownStep {
    pub object: usize,
    /// Its position in the file, and the byte at which it starts.
    pub item: usize,
    pub offset: usize,
    pub status: Status,
    pub word: String,
    /// What its mark goes by.
    pub fingerprint: u64,
    /// Since the step before, each as a sentence with code in backticks.
    pub changes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShownFinding {
    pub label: String,
    pub text: String,
    /// Its step or its resource. Empty if the file holds nothing else.
    pub place: String,
    pub item: usize,
    pub is_severe: bool,
}

impl Ide {
    /// Which of a file's resources is on show makes no difference.
    pub fn replayed(self, question: &Question) -> Replayed {
        let read = Resources::on_show(&question.workspace);
        let setup = setup_on_show(question, &read);
        let mut replayed = self.replay_all(&setup, &read);
        if replayed.findings.len() > MOST_LISTED {
            let more = replayed.findings.drain(MOST_LISTED..).count();
            replayed
                .notes
                .push(format!("{more} more findings are not listed."));
        }
        replayed
    }

    pub(crate) fn replay_all(self, setup: &Setup, read: &Resources) -> Replayed {
        let check = self.load(setup, &read.items).map(|loaded| loaded.check);
        let mut judge = Judge {
            check: check.as_deref(),
            now: setup.now,
            stops: 0,
        };
        let Some(mut recording) = Recording::of(&read.items, read.file.text()) else {
            return Replayed {
                findings: second_opinions(setup, read, &mut judge),
                ..Replayed::default()
            };
        };
        let (mut jury, mut replayed) = (Jury::new(setup.system), Replayed::default());
        let mut findings = Vec::new();
        for (position, object) in recording.objects.iter().enumerate() {
            let mut found = Vec::new();
            for (at, step) in object.steps.iter().enumerate() {
                let report = judge.run(step.value);
                found.extend(jury.hear(step.value, &step.sighting, &report, setup.now));
                let start = start_of(&read.items[step.item], &read.file);
                let word = report.outcome.word().filter(|word| !word.is_empty());
                replayed.steps.push(ShownStep {
                    object: position,
                    item: step.item,
                    offset: start.map_or(0, |start| start.span.start),
                    status: report.outcome.status().unwrap_or(Status::Empty),
                    word: word.unwrap_or(Health::of(&report).label()).into(),
                    fingerprint: fingerprint(step.value),
                    changes: changes(object, at),
                });
            }
            findings.push(found);
            replayed.objects.push(object.identity.to_string());
        }
        let end = jury.finish();
        let is_alone = recording.objects.len() == 1;
        for ((object, mut found), (_, last)) in
            recording.objects.iter().zip(findings).zip(end.objects)
        {
            found.extend(last);
            found.sort_by_key(|finding| finding.step);
            let shown = found.into_iter().map(|it| shown(it, object, is_alone));
            replayed.findings.extend(shown);
        }
        if let Some((value, (_, cause))) = recording.doubted.zip(recording.left_out.last_mut()) {
            cause.message += &super::as_it_stands(&judge.run(value));
        }
        replayed.notes = left_out(&recording, read);
        replayed.notes.extend(end.notes);
        replayed
    }
}

struct Judge<'a> {
    check: Result<&'a dyn Check, &'a Diagnostic>,
    now: i64,
    stops: usize,
}

impl Judge<'_> {
    fn run(&mut self, resource: &serde_json::Value) -> Report {
        let report = match self.check {
            Err(cause) => Report::refused(cause.clone()),
            _ if self.stops >= PATIENCE => Report::refused(Diagnostic::new("It was not run.")),
            Ok(check) => check.run(&[Resource::bare(resource)], Options::at(self.now)),
        };
        self.stops += usize::from(report.was_stopped);
        report
    }
}

fn second_opinions(setup: &Setup, read: &Resources, judge: &mut Judge) -> Vec<ShownFinding> {
    let is_alone = read.items.len() == 1;
    if setup.system.features.judges_together && !is_alone {
        return Vec::new();
    }
    let found = read
        .items
        .iter()
        .enumerate()
        .filter_map(|(item, resource)| {
            let resource = resource.as_ref().ok()?.value();
            // It is quicker than the check, and mostly has nothing to say.
            objection(resource, setup.now)?;
            Some(ShownFinding {
                label: Kind::SecondOpinion.name().into(),
                text: second_opinion(setup.system, &judge.run(resource), resource, setup.now)?,
                place: match is_alone {
                    true => String::new(),
                    false => Identity::of(resource).to_string(),
                },
                item,
                is_severe: false,
            })
        });
    found.collect()
}

fn shown(finding: Finding, object: &Object, is_alone: bool) -> ShownFinding {
    ShownFinding {
        label: finding.kind.name().into(),
        text: finding.message,
        place: match is_alone {
            true => format!("Step {}", finding.step),
            false => format!("Step {} of {}", finding.step, object.identity),
        },
        item: object.steps[finding.step - 1].item,
        is_severe: matches!(finding.kind, Kind::Crash | Kind::TransientFailure),
    }
}

fn changes(object: &Object, at: usize) -> Vec<String> {
    let step = &object.steps[at];
    let Some(before) = at.checked_sub(1).map(|at| &object.steps[at]) else {
        return vec!["This is where the recording starts.".into()];
    };
    if step.sighting.is_new {
        return vec!["The object was made again.".into()];
    }
    let mut all = differences(before.value, step.value);
    // A time changes with all else, and says least.
    all.sort_by_key(|change| change.field.ends_with("Time"));
    let code = |text: &str| format!("`{}`", text.replace('`', "'"));
    let listed = all.iter().take(MOST_LISTED).map(|change| {
        let field = code(&change.field);
        match (&change.before, &change.after) {
            (Some(old), Some(new)) => format!("{field} {} → {}", code(old), code(new)),
            (None, Some(new)) => format!("{field} is new: {}", code(new)),
            _ => format!("{field} is gone"),
        }
    });
    let remark = match all.len() {
        _ if step.sighting.is_gone => Some("The object was deleted.".into()),
        0 => Some("Nothing has changed but bookkeeping.".into()),
        count => (count > MOST_LISTED).then(|| format!("{} more fields.", count - MOST_LISTED)),
    };
    listed.chain(remark).collect()
}

fn left_out(recording: &Recording, read: &Resources) -> Vec<String> {
    let named = recording.left_out.iter().take(MOST_LISTED);
    let named = named.map(
        |(item, cause)| match start_of(&read.items[*item], &read.file) {
            Some(start) => format!("Left out at line {}: {}", start.line, cause.in_full()),
            None => cause.in_full(),
        },
    );
    let more = recording.left_out.len().saturating_sub(MOST_LISTED);
    let more = (more > 0).then(|| format!("{more} more steps are left out."));
    named.chain(more).collect()
}
