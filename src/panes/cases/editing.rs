//! How edits to cases reach the workspace, and how a change is taken back.

use healthpad_ide::paste::{Change, Event};
use healthpad_ide::{CaseEdit, Workspace};
use jobs::cases::{EditCases, SplitIntoCases};
use yew::prelude::*;

use crate::state::{Action, Notice, State};
use crate::store::Store;
use crate::{icon, scheduler};

const UNDO: &str = "M9 5L4 10l5 5M4 10h11a4.5 4.5 0 0 1 0 9h-3";

/// A worker edits the suite, since the page has no YAML parser.
pub fn edit(state: &State, store: &Store, suite: &str, edit: CaseEdit) {
    let (name, before, store) = (edit.name(), state.workspace.clone(), store.clone());
    let job = EditCases {
        workspace: before.clone(),
        suite: suite.to_owned(),
        edit,
    };
    yew::platform::spawn_local(async move {
        match scheduler::call(job).await.flatten() {
            Ok(after) => store.dispatch(worked(name, before, after)),
            Err(cause) => store.report_problem(cause),
        }
    });
}

/// Makes cases of the steps or the resources on show.
pub fn split(state: &State, store: &Store) {
    let (question, store) = (state.lookup_question(), store.clone());
    let before = question.workspace.clone();
    yew::platform::spawn_local(async move {
        match scheduler::call(SplitIntoCases(question)).await.flatten() {
            Ok((after, done)) => {
                store.dispatch(Action::Notify(Notice::Done(done)));
                store.dispatch(worked("split", before, after));
            }
            Err(cause) => store.report_problem(cause),
        }
    });
}

pub fn worked(name: &'static str, before: Workspace, after: Workspace) -> Action {
    Action::Paste(Event::Worked(Change {
        name,
        before,
        after,
    }))
}

/// Shown for as long as this workspace has a change that no editor can undo.
pub fn undo_button(state: &State, store: &Store) -> Option<Html> {
    let label = format!("Undo {}", state.memory.last_change()?);
    let onclick = store.on(|_| Action::Paste(Event::Undo));
    Some(html! {
        <button class="button small" title={label.clone()} {onclick}>
            { icon::draw(UNDO) }{ label }
        </button>
    })
}
