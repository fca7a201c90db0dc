use healthpad_ide::Workspace;
use jobs::search::Draft;
use yew::prelude::*;

use crate::icon;
use crate::scheduler::call;
use crate::state::{Action, Notice};
use crate::store::{AppState, Store, use_app_state, use_store};

/// Replaces the script with a draft for the resource on show.
#[component]
pub fn StarterButton() -> Html {
    let state = use_app_state();
    let store = use_store();
    let onclick = move |_| yew::platform::spawn_local(draft(state.clone(), store.clone()));
    html! {
        <button class="button small" title="Draft a script for this resource or CRD" {onclick}>
            { icon::draw(icon::PENCIL) }<span class="wide-only">{ "Draft" }</span>
        </button>
    }
}

async fn draft(state: AppState, store: Store) {
    let (earlier, opened) = (
        state.workspace.file(Workspace::SCRIPT).to_vec(),
        state.opened,
    );
    let problem = match call(Draft(state.workspace.clone())).await {
        Err(cause) => format!("No draft was made: {cause}. Press Draft to try again."),
        Ok(Err(cause)) => format!(
            "A draft needs a resource or a CRD. {}",
            cause.replace('`', "")
        ),
        // The user may have typed, or opened something else, while the worker was loading.
        Ok(Ok(_))
            if state.opened != opened || state.workspace.file(Workspace::SCRIPT) != earlier =>
        {
            "No draft was made, because the script changed in the meantime.".into()
        }
        Ok(Ok(script)) => {
            let undo = "Drafted a script. Undo in the editor brings the earlier one back.";
            store.dispatch(match earlier.is_empty() {
                true => Action::Dismiss,
                false => Action::Notify(Notice::Done(undo.into())),
            });
            return store.dispatch(Action::change(|workspace| {
                workspace.set_file(Workspace::SCRIPT, script)
            }));
        }
    };
    store.report_problem(problem);
}
