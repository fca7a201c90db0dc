//! Keeps what the first verdict does not need out of the first download.
//!
//! `scripts/split.js` moves the code that only [`later`] views reach into a second wasm.

use gloo::utils::window;
use wasm_bindgen::prelude::*;
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::panes::warnings::Warning;
use crate::state::Action;
use crate::store::{use_app_state, use_store};

#[wasm_bindgen(raw_module = "glue/rest")]
extern "C" {
    /// Gives the cause if it fails.
    #[wasm_bindgen(js_name = loadRest)]
    async fn load_rest() -> JsValue;
}

/// Draws a view once the rest of the page has arrived, just after the first verdict.
pub fn later(view: impl Fn() -> Html + 'static) -> Html {
    later_as("", view)
}

/// The same. Until then an empty box of this class keeps the view's room.
pub fn later_as(class: &'static str, view: impl Fn() -> Html + 'static) -> Html {
    gate(class, Callback::from(move |()| deferred(&view)))
}

/// The splitter cuts at each function of this name.
#[inline(never)]
fn deferred(view: &impl Fn() -> Html) -> Html {
    // Or the compiler might merge it with a like function that runs earlier.
    std::hint::black_box(module_path!());
    view()
}

fn gate(class: &'static str, view: Callback<(), Html>) -> Html {
    html! { <Gate {class} {view} /> }
}

#[derive(PartialEq, Properties)]
struct Props {
    class: &'static str,
    view: Callback<(), Html>,
}

#[component]
fn Gate(Props { class, view }: &Props) -> Html {
    match use_app_state().rest {
        Some(Ok(())) => view.emit(()),
        _ if class.is_empty() => Html::default(),
        _ => html! { <div class={*class} data-later="" /> },
    }
}

/// Fetches the rest, and says if it cannot. Or the lack of warnings would pass for an all-clear.
#[component]
pub fn Rest() -> Html {
    let (state, store) = (use_app_state(), use_store());
    let is_due = state.answer.is_some() || state.slow;
    use_effect_with(is_due && state.rest.is_none(), |is_due| {
        if *is_due {
            spawn_local(async move {
                let failure = load_rest().await.as_string();
                store.dispatch(Action::RestLoaded(failure.map_or(Ok(()), Err)));
            });
        }
    });
    html! {
        if let Some(Err(cause)) = &state.rest {
            <Warning severe=true text={format!("Warnings, cases, tabs and menus are missing: {cause}.")}>
                <button class="link" onclick={|_| drop(window().location().reload())}>{ "Reload" }</button>
            </Warning>
        }
    }
}
