//! Formats the script with StyLua, by a button or by Shift+Alt+F.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::document;
use healthpad_ide::Edit;
use jobs::writing::{AfterFormat, BeforeFormat};
use wasm_bindgen::JsCast;
use yew::prelude::*;

use crate::editor;
use crate::scheduler::{call, call_worker};
use crate::state::{Action, Notice};
use crate::store::{use_app_state, use_store};

#[component]
pub fn FormatButton() -> Html {
    let (state, store) = (use_app_state(), use_store());
    let button = use_node_ref();
    let is_busy = use_state_eq(|| false);
    use_effect_with(button.clone(), |button| {
        let listener = click_on_shortcut(button.clone());
        move || drop(listener)
    });
    let busy = is_busy.to_string();
    let onclick = move |_| {
        let file = state.workspace.check_file().to_owned();
        let script = state.workspace.text(&file).into_owned();
        let (store, is_busy) = (store.clone(), is_busy.clone());
        is_busy.set(true);
        yew::platform::spawn_local(async move {
            let refuse = |cause: &str| {
                store.report_problem(format!("The script was not formatted: {cause}."))
            };
            match format(script.clone()).await {
                Ok(edits) if edits.is_empty() => {
                    store.dispatch(Action::Notify(Notice::Done(
                        "The script is formatted already.".into(),
                    )));
                }
                Ok(edits) if editor::edit(&file, &script, &edits) => {}
                Ok(_) => refuse("it changed in the meantime"),
                Err(cause) => refuse(&cause),
            }
            is_busy.set(false);
        });
    };
    html! {
        <button
            class="button small"
            ref={button}
            title="Format the script (Shift+Alt+F)"
            aria-keyshortcuts="Shift+Alt+F"
            aria-busy={busy}
            {onclick}
        >
            { "Format" }
        </button>
    }
}

async fn format(script: String) -> Result<Vec<Edit>, String> {
    call(BeforeFormat(script.clone())).await??;
    let formatted = call_worker("format", script.clone()).await;
    let formatted = formatted.map_err(|cause| format!("StyLua failed ({cause})"))?;
    call(AfterFormat { script, formatted }).await?
}

fn click_on_shortcut(button: NodeRef) -> EventListener {
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&document(), "keydown", options, move |event| {
        // By its place, since on a Mac these keys type another letter.
        let is_shortcut = |key: &KeyboardEvent| {
            key.code() == "KeyF" && key.shift_key() && key.alt_key() && !key.ctrl_key()
        };
        if event.dyn_ref().is_some_and(is_shortcut)
            && let Some(button) = button.cast::<web_sys::HtmlElement>()
        {
            event.prevent_default();
            button.click();
        }
    })
}
