//! Asks for the verdict whenever the workspace changes.

use std::cell::RefCell;

use gloo::timers::callback::Timeout;
use healthpad_workspace::Report;
use healthpad_workspace::cel::Account;
use healthpad_workspace::config::Looked;
use jobs::cel::JudgeCel;
use jobs::config::{Cluster, LookUp};
use jobs::judge::Judge;
use yew::prelude::*;

use crate::panes::trace;
use crate::scheduler::{self, Progress};
use crate::state::{Action, Answer, State};
use crate::store::Store;

/// How long the panes wait for the answer to a key before they render without it.
const LATE_MS: u32 = 50;

/// A larger text is left to the lookup, whose worker has to read it anyway. That halves the memory.
const LARGE_BYTES: usize = 1 << 20;

thread_local! {
    static ASKED: RefCell<Option<Question>> = RefCell::default();
}

/// All that an answer depends on.
#[derive(Clone, PartialEq)]
struct Question {
    revision: u32,
    in_full: bool,
    /// Only if the check is left to the lookup.
    cluster: Option<Cluster>,
}

/// A report, with what the lookup or a CEL system adds to it.
type Parts = (Report, Option<Looked>, Option<Account>);

#[hook]
pub fn use_verdict(state: &State, store: &Store) {
    // Not in an effect, which would wait for the panes to render. This way the worker runs meanwhile.
    ask(state, store);
    let store = store.clone();
    use_effect_with(state.current_report().is_none(), |is_awaited| {
        let late = move || store.dispatch(Action::AnswerIsLate);
        let timer = is_awaited.then(|| Timeout::new(LATE_MS, late));
        move || drop(timer)
    });
}

/// Does nothing if the verdict on this state has been asked for.
pub fn ask(state: &State, store: &Store) {
    // Only an answer tells that a text holds several resources.
    let has_more = state.report().is_some_and(|report| report.has_more);
    let is_cel = state.workspace.settings.system.is_some();
    let is_large = state.workspace.file(state.workspace.shown_resource()).len() > LARGE_BYTES;
    let by_lookup = !is_cel && (has_more || is_large || state.workspace.needs_lookup());
    let question = Question {
        revision: state.revision,
        in_full: state.tab == Some(trace::TAB),
        cluster: by_lookup.then(|| state.cluster()),
    };
    if ASKED.replace(Some(question.clone())).as_ref() == Some(&question) {
        return;
    }
    match question.cluster {
        Some(cluster) => {
            let listener = listener(state, store, |(report, looked)| (report, looked, None));
            scheduler::judge(LookUp(cluster), listener)
        }
        None if is_cel => {
            let (workspace, now) = (state.workspace.clone(), state.now());
            let listener = listener(state, store, |(report, account)| (report, None, account));
            scheduler::judge(JudgeCel { workspace, now }, listener)
        }
        None => {
            let (request, in_full) = (state.request(), question.in_full);
            let listener = listener(state, store, |report| (report, None, None));
            scheduler::judge(Judge { request, in_full }, listener)
        }
    }
}

fn listener<T: 'static>(
    state: &State,
    store: &Store,
    parts: fn(T) -> Parts,
) -> Callback<Progress<T>> {
    let (revision, workspace, now) = (state.revision, state.workspace.clone(), state.now());
    store.on(move |progress: Progress<T>| match progress {
        Progress::Slow | Progress::Partly(..) => Action::RunIsSlow,
        Progress::Done(answer) => {
            let (report, looked, account) = match answer.map(parts) {
                Ok((report, looked, account)) => (Ok(report), looked, account),
                Err(cause) => (Err(cause), None, None),
            };
            Action::Answered(Answer {
                revision,
                workspace: workspace.clone(),
                now,
                report,
                looked,
                account,
            })
        }
    })
}
