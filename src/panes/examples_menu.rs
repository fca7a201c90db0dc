use healthpad_ide::{Example, Status};
use yew::prelude::*;

use super::menu::Menu;
use super::text::short_name;
use crate::examples::EXAMPLES;
use crate::icon;
use crate::storage::Opened;
use crate::store::{Store, use_app_state, use_store};

#[component]
pub fn ExamplesMenu() -> Html {
    let store = use_store();
    let system = use_app_state().workspace.system();
    html! {
        <>
            <button class="button" popovertarget="examples">
                { icon::draw(icon::BOOK) }<span class="wide-only">{ "Examples" }</span>
            </button>
            <Menu id="examples" label="Examples">
                <p>{ "Pick a state to open its check. Your own work stays under Workspaces." }</p>
                <ul class="examples">
                    { for EXAMPLES.starting_with(system).map(|example| entry(example, &store)) }
                </ul>
            </Menu>
        </>
    }
}

fn entry(example: &'static Example, store: &Store) -> Html {
    // Keyed, since a click reorders the list, and a button that is gone no longer closes the menu.
    html! {
        <li key={format!("{}/{}", example.group, example.kind)}>
            <h2>{ example.kind }{ " " }<span>{ example.heading() }</span></h2>
            <p>{ example.description() }</p>
            <div class="states" role="group" aria-label={example.kind}>
                { for example.states().map(|state| chip(example, state, store)) }
            </div>
        </li>
    }
}

fn chip(example: &'static Example, (file, health): (&'static str, Status), store: &Store) -> Html {
    let store = store.clone();
    let onclick = move |_| {
        store.open(Opened::fresh(example.workspace(file)));
    };
    let status = health.as_str();
    html! {
        <button class="chip" data-status={status} title={status} popovertarget="examples" {onclick}>
            { icon::draw(icon::of_status(health)) }
            { short_name(file) }
        </button>
    }
}
