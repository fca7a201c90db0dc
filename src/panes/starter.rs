use healthpad_ide::Workspace;
use jobs::search::Draft;
use yew::prelude::*;

use super::text::prose;
use crate::scheduler::call;
use crate::state::{Action, Notice};
use crate::store::{AppState, Store, use_app_state, use_store};

/// Replaces the script with a draft from all that the workspace has for the kind on show.
#[component]
pub fn StarterButton() -> Html {
    let state = use_app_state();
    let store = use_store();
    let onclick = move |_| yew::platform::spawn_local(draft(state.clone(), store.clone()));
    html! {
        <button class="button small" title="Draft a script from the resources, cases, recording and CRD" {onclick}>
            { "Draft" }
        </button>
    }
}

/// They stay while the user works on the script, and go with the comment at its top.
#[component]
pub fn Guesses() -> Html {
    let state = use_app_state();
    let script = state.workspace.text(Workspace::SCRIPT);
    let draft = state.draft.as_ref();
    let draft = draft.filter(|it| it.script.lines().next() == script.lines().next());
    html! {
        if let Some(draft) = draft.filter(|it| !it.guesses.is_empty()) {
            <details class="guesses" open=true>
                <summary>{ "What the draft guessed " }<span class="count">{ draft.guesses.len() }</span></summary>
                <ul aria-label="Guesses">
                    for (at, guess) in draft.guesses.iter().enumerate() {
                        <li class={(at < draft.shortfalls).then_some("shortfall")}>{ prose(guess) }</li>
                    }
                </ul>
            </details>
        }
    }
}

async fn draft(state: AppState, store: Store) {
    let (earlier, opened) = (
        state.workspace.file(Workspace::SCRIPT).to_vec(),
        state.opened,
    );
    let problem = match call(Draft(state.workspace.clone())).await {
        Err(cause) => format!("No draft was made: {cause}. Press Draft to try again."),
        Ok(Err(cause)) => format!("A draft needs a resource or a CRD. {cause}"),
        // The user may have typed, or opened something else, while the worker was loading.
        Ok(Ok(_))
            if state.opened != opened || state.workspace.file(Workspace::SCRIPT) != earlier =>
        {
            "No draft was made, because the script changed in the meantime.".into()
        }
        Ok(Ok(draft)) => {
            let undo = "Drafted a script. Undo in the editor brings the earlier one back.";
            store.dispatch(match earlier.is_empty() {
                true => Action::Dismiss,
                false => Action::Notify(Notice::Done(undo.into())),
            });
            let script = draft.script.clone();
            store.dispatch(Action::ShowGuesses(draft.into()));
            return store.dispatch(Action::change(|workspace| {
                workspace.set_file(Workspace::SCRIPT, script)
            }));
        }
    };
    store.report_problem(problem);
}
