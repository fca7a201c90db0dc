use healthpad_ide::Workspace;
use yew::prelude::*;

use super::text::prose;
use crate::examples::Bug;
use crate::state::Action;
use crate::storage::Opened;
use crate::store::{use_app_state, use_store};

/// The line above one of the examples' bugs, which switches between it and its cure.
#[component]
pub fn BugNote() -> Html {
    let (state, store) = (use_app_state(), use_store());
    let workspace = &state.workspace;
    let Some(bug) = Bug::of(workspace).filter(|_| workspace.system().runs_lua()) else {
        return Html::default();
    };
    let (title, text, label, script) = match workspace.text(Workspace::SCRIPT) == bug.cure {
        true => ("Cured", bug.remedy, "Show the bug", bug.script),
        false => (bug.title, bug.symptom, "Show the cure", bug.cure),
    };
    let is_edited = ![bug.script, bug.cure].contains(&&*workspace.text(Workspace::SCRIPT));
    let onclick = move |_| match is_edited {
        // As another workspace, so that the user's attempt is kept.
        true => {
            let mut workspace = state.workspace.clone();
            workspace.set_file(Workspace::SCRIPT, script);
            store.open(Opened::linked(workspace));
        }
        false => store.dispatch(Action::change(move |it| {
            it.set_file(Workspace::SCRIPT, script)
        })),
    };
    html! {
        <div class="bug-note" data-testid="bug-note">
            <p><strong>{ title }{ ". " }</strong>{ prose(text) }</p>
            <button class="button small primary" {onclick}>{ label }</button>
        </div>
    }
}
