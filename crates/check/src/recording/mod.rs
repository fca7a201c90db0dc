//! Successive versions of objects, as `kubectl get --watch` prints them.
//!
//! `signs` reads one version by the conventions of Kubernetes, `watch` sets it against the one
//! before, and `review` holds a check's verdicts against both. None keeps more than a step, so they
//! also serve a stream without end. A [`Recording`] has ended, and is judged with hindsight.

mod changes;
mod cut;
mod review;
mod signs;
mod watch;

use healthpad_manifest::{Diagnostic, Ending, Identity};
use serde_json::Value;

use crate::Status;
use crate::subjects::Item;
pub use changes::{Difference, differences, essence, without_bookkeeping};
pub use review::{Finding, Kind, Review};
pub use signs::evidence;
pub use watch::{Sighting, Watch, is_recording};

pub struct Recording<'a> {
    /// In the order of their first steps. One that is deleted and made again stays one.
    pub objects: Vec<Object<'a>>,
    /// What is no step, each with its position among the items.
    pub left_out: Vec<(usize, Diagnostic)>,
    /// The last of those, if it is only guessed to be cut off.
    pub doubted: Option<&'a Value>,
}

pub struct Object<'a> {
    pub identity: Identity,
    pub steps: Vec<Step<'a>>,
}

pub struct Step<'a> {
    /// Counts from 1, within its object.
    pub number: usize,
    /// Its position among the items.
    pub item: usize,
    pub value: &'a Value,
    /// With hindsight: a failure that mends with the same spec was on the way.
    pub stage: Stage,
    /// What was known when it arrived.
    pub sighting: Sighting,
}

/// How far an object has come, whatever a check makes of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Settled,
    OnTheWay,
    Failed,
    Paused,
    Deleted,
    Unclear,
}

impl Stage {
    /// What a check should say.
    pub fn status(self) -> Option<Status> {
        match self {
            Stage::Settled => Some(Status::Healthy),
            Stage::OnTheWay => Some(Status::Progressing),
            Stage::Failed => Some(Status::Degraded),
            Stage::Paused => Some(Status::Suspended),
            Stage::Deleted | Stage::Unclear => None,
        }
    }
}

impl<'a> Recording<'a> {
    /// None for one resource, for a dump, and for variants of a resource that were written by hand.
    pub fn of(items: &'a [Item], text: &str) -> Option<Recording<'a>> {
        is_recording(items).then(|| Recording::read(items, text))
    }

    /// For items that the user says are one.
    pub fn read(items: &'a [Item], text: &str) -> Recording<'a> {
        let (mut watch, mut objects, mut left_out) = (Watch::default(), Vec::new(), Vec::new());
        let mut doubted = None;
        for (position, item) in items.iter().enumerate() {
            let end = (position + 1 == items.len()).then(|| Ending::of(text));
            let (document, sighting) = match watch.see(item, end) {
                Ok(seen) => seen,
                Err(cause) => {
                    left_out.push((position, cause));
                    doubted = watch.doubted(item, end).map(|last| last.value());
                    continue;
                }
            };
            if sighting.object == objects.len() {
                objects.push(Object {
                    identity: Identity::of(document.value()),
                    steps: Vec::new(),
                });
            }
            objects[sighting.object].steps.push(Step {
                number: sighting.step,
                item: position,
                value: document.value(),
                stage: sighting.stage,
                sighting,
            });
        }
        objects.iter_mut().for_each(Object::look_back);
        Recording {
            objects,
            left_out,
            doubted,
        }
    }
}

impl Object<'_> {
    fn look_back(&mut self) {
        let is_telling = |step: &Step| !matches!(step.stage, Stage::Unclear | Stage::Deleted);
        let follows_conventions = self.steps.iter().any(is_telling);
        for rollout in self
            .steps
            .chunk_by_mut(|_, next| !next.sighting.has_new_spec)
        {
            let living = rollout.partition_point(|step| step.stage != Stage::Deleted);
            match follows_conventions {
                true => look_back(&mut rollout[..living]),
                false => take_end_for_settled(&mut rollout[..living]),
            }
            if let Some(last) = rollout[..living].last()
                && last.sighting.stage == Stage::Unclear
                && last.sighting.why.is_empty()
                && signs::mentions_failure(&last.value["status"])
            {
                take_end_for(Stage::Failed, &mut rollout[..living]);
            }
        }
    }
}

/// Over the steps of one spec.
fn look_back(rollout: &mut [Step]) {
    let (mut settles, mut finishes, mut is_answered) = (false, false, false);
    for step in rollout.iter_mut().rev() {
        let was_on_the_way = match step.stage {
            Stage::Failed => settles,
            Stage::Unclear => settles || is_answered && step.sighting.is_unanswered,
            // What runs to an end has not settled while it runs.
            Stage::Settled => finishes && !signs::has_finished(step.value),
            _ => false,
        };
        settles |= step.stage == Stage::Settled;
        finishes |= step.stage == Stage::Settled && signs::has_finished(step.value);
        is_answered |= !step.sighting.is_unanswered;
        if was_on_the_way {
            step.stage = Stage::OnTheWay;
        }
    }
}

/// All that is left to go by, where a status follows no convention.
fn take_end_for_settled(rollout: &mut [Step]) {
    for step in &mut *rollout {
        step.stage = Stage::OnTheWay;
    }
    take_end_for(Stage::Settled, rollout);
}

/// Gives a stage to each step with the status of the last.
fn take_end_for(stage: Stage, rollout: &mut [Step]) {
    let status = |step: &Step| essence(&step.value["status"]);
    let end = rollout.last().map(status);
    for step in rollout.iter_mut().filter(|step| Some(status(step)) == end) {
        step.stage = stage;
    }
}
