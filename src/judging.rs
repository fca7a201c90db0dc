//! Asks for the verdict whenever the workspace changes.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use healthpad_ide::Shown;
use healthpad_ide::catalog::Catalog;
use healthpad_ide::quick::Request;
use jobs::verdict::{FullVerdict, QuickVerdict};
use yew::prelude::*;

use crate::panes::trace;
use crate::scheduler::{self, NextFrame, Progress};
use crate::state::{Action, Answer, Lag, State};
use crate::store::Store;

/// How long the panes wait for the answer to a key, or for its frame.
const LATE_MS: u32 = 50;

thread_local! {
    static ASKED: RefCell<Option<Asked>> = RefCell::default();
}

/// All that an answer depends on.
#[derive(Clone, PartialEq)]
struct Asked {
    revision: u32,
    refreshed: u32,
    in_full: bool,
    /// Only an answer tells that a text holds several resources, and so needs the lookup.
    has_more: bool,
    /// Only if the lookup takes part.
    bundled: Option<Rc<Catalog>>,
}

#[hook]
pub fn use_verdict(state: &State, store: &Store) {
    // Not in an effect, which would wait for the panes to render. This way the worker runs meanwhile.
    ask(state, store, |_| None);
    let store = store.clone();
    use_effect_with(state.lag, |&lag| {
        let catch_up = move || store.dispatch(Action::CatchUp);
        let timer = (lag != Lag::Nothing).then(|| Timeout::new(LATE_MS, catch_up.clone()));
        let second_frame = || NextFrame::new(|| NextFrame::new(catch_up));
        let frame = (lag == Lag::AllButVerdict).then(second_frame);
        move || drop((timer, frame))
    });
}

/// After an edit in an editor, which may get its answer before this returns.
pub fn ask_at_once(state: &State, store: &Store) {
    ask(state, store, scheduler::glance);
}

/// Does nothing if the verdict on this state has been asked for.
fn ask(state: &State, store: &Store, glance: fn(&QuickVerdict) -> Option<Shown>) {
    if state.awaits_checks() {
        return drop(ASKED.take());
    }
    let has_lookup = state.workspace.system().features.lookup;
    let has_more = has_lookup && state.shown().is_some_and(|shown| shown.has_more);
    let looks_up = has_more || state.workspace.needs_lookup();
    let asked = Asked {
        revision: state.revision,
        refreshed: state.refreshed,
        in_full: state.tab == Some(trace::TAB),
        has_more,
        bundled: state.catalogs.bundled.clone().filter(|_| looks_up),
    };
    if ASKED.replace(Some(asked.clone())).as_ref() == Some(&asked) {
        return;
    }
    let in_full = asked.in_full;
    let quick = (!asked.has_more).then(|| Request::of(&state.workspace, state.real_time));
    match quick.flatten() {
        Some(request) => {
            let (job, listener) = (
                QuickVerdict { request, in_full },
                listener(state, store, true),
            );
            match glance(&job) {
                Some(shown) => listener.emit(Progress::Done(Ok(shown))),
                None => scheduler::judge(job, listener),
            }
        }
        None => scheduler::judge(
            FullVerdict(state.lookup_question()),
            listener(state, store, false),
        ),
    }
}

fn listener(state: &State, store: &Store, is_quick: bool) -> Callback<Progress<Shown>> {
    let (revision, workspace, now) = (state.revision, state.workspace.clone(), state.now());
    store.on(move |progress: Progress<Shown>| match progress {
        Progress::Slow | Progress::Partly(..) => Action::RunIsSlow,
        Progress::Done(shown) => Action::Answered(Answer {
            revision,
            workspace: workspace.clone(),
            now,
            is_provisional: is_quick && shown.as_ref().is_ok_and(|shown| shown.has_more),
            shown,
        }),
    })
}
