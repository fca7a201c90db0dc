use healthpad_ide::Workspace;
use jobs::search::Draft;
use yew::prelude::*;

use crate::icon;
use crate::scheduler::call;
use crate::state::{Action, Notice};
use crate::store::{Store, use_app_state, use_store};

/// Replaces the script with a draft for the resource on show.
#[component]
pub fn StarterButton() -> Html {
    let state = use_app_state();
    let store = use_store();
    let onclick =
        move |_| yew::platform::spawn_local(draft(state.workspace.clone(), store.clone()));
    html! {
        <button class="button small" title="Draft a script for this resource or CRD" {onclick}>
            { icon::draw(icon::PENCIL) }<span class="wide-only">{ "Draft" }</span>
        </button>
    }
}

async fn draft(workspace: Workspace, store: Store) {
    let earlier = workspace.files.get(Workspace::SCRIPT).cloned();
    let script = match call(Draft(workspace)).await.and_then(|answer| answer) {
        Ok(script) => script,
        Err(cause) => {
            return store.report_problem(format!(
                "A draft needs a resource or a CRD. {}",
                cause.replace('`', "")
            ));
        }
    };
    if earlier.as_ref().is_some_and(|earlier| !earlier.is_empty()) {
        let undo = "Drafted a script. Undo in the editor brings the earlier one back.";
        store.dispatch(Action::Notify(Notice::Done(undo.into())));
    }
    store.dispatch(Action::change(move |workspace| {
        // The user may have typed, or opened something else, while the worker was loading.
        if workspace.files.get(Workspace::SCRIPT) == earlier.as_ref() {
            workspace.set_file(Workspace::SCRIPT, script);
        }
    }));
}
