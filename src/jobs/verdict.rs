use std::cell::RefCell;

use healthpad_ide::explanation::{Explanation, Read};
use healthpad_ide::quick::{Evaluator, Request};
use healthpad_ide::side_by_side::Column;
use healthpad_ide::{Ide, Question, Shown, Survey};
use serde::{Deserialize, Serialize};

use crate::{Job, worker_for, worker_with};

thread_local! {
    static EVALUATOR: RefCell<Evaluator> = RefCell::default();
}

/// The verdict of one script on one resource.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct QuickVerdict {
    pub request: Request,
    /// Whether the trace's conditions and fields are on show. They are most of a report.
    pub in_full: bool,
}

impl Job for QuickVerdict {
    type Answer = Shown;

    fn worker(&self) -> &'static str {
        "verdict"
    }

    fn run(self, _: Ide) -> Self::Answer {
        let shown = EVALUATOR.with_borrow_mut(|evaluator| evaluator.evaluate(self.request));
        trimmed(shown, self.in_full)
    }
}

impl QuickVerdict {
    /// The same answer, on this thread, if it takes next to no time.
    pub fn glance(&self) -> Option<Shown> {
        let shown = EVALUATOR.with_borrow_mut(|evaluator| evaluator.glance(self.request.clone()));
        shown.map(|shown| trimmed(shown, self.in_full))
    }
}

fn trimmed(mut shown: Shown, in_full: bool) -> Shown {
    if let Some(explanation) = shown.report.explanation.as_mut().filter(|_| !in_full) {
        explanation.conditions.clear();
        // The editors still go to what decided, or else to the last field that was read.
        let deciding = deciding_fields(explanation).into_iter();
        explanation.reads = deciding.chain(explanation.reads.last()).cloned().collect();
    }
    shown
}

/// The fields that decided, the weightiest first: those of fixed rules, or those that the sentence names.
pub fn deciding_fields(why: &Explanation) -> Vec<&Read> {
    if why.deciding > 0 {
        return why.reads[..why.deciding].iter().collect();
    }
    let names = why.sentence.split('`').skip(1).step_by(2);
    // From the end, since this runs after each key, and what decided was mostly read last.
    let named = |name: &str| {
        why.reads.iter().rfind(|read| match &read.written {
            Some(written) => written == name,
            None => read.path.to_string() == name,
        })
    };
    names.filter_map(named).collect()
}

/// The verdict on the resource on show, whatever that takes.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct FullVerdict(pub Question);

impl Job for FullVerdict {
    type Answer = Shown;

    fn worker(&self) -> &'static str {
        worker_for(&self.0.workspace)
    }

    fn run(self, ide: Ide) -> Self::Answer {
        ide.verdict(&self.0)
    }
}

/// The same for every resource of the file on show.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct JudgeAll(pub Question);

impl Job for JudgeAll {
    type Answer = Survey;

    fn worker(&self) -> &'static str {
        worker_for(&self.0.workspace)
    }

    fn run(self, ide: Ide) -> Self::Answer {
        const STEP: usize = 200;
        ide.survey(&self.0, |done, all| {
            if done % STEP == 0 {
                crate::report_progress(done, all);
            }
        })
    }
}

/// Each case's verdict from the systems of one worker, whichever is on show.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Columns<const WITH_LUA: bool>(pub Question);

impl<const WITH_LUA: bool> Job for Columns<WITH_LUA> {
    type Answer = Vec<Column>;

    fn worker(&self) -> &'static str {
        worker_with(WITH_LUA)
    }

    fn run(self, ide: Ide) -> Self::Answer {
        ide.columns(&self.0)
    }
}
