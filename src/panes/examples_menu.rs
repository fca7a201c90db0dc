use healthpad_ide::{Example, Status};
use yew::prelude::*;

use super::menu::Menu;
use super::text::{prose, short_name};
use crate::examples::{self, Bug};
use crate::icon;
use crate::later::later;
use crate::storage::Opened;
use crate::store::{Store, use_app_state, use_store};

#[component]
pub fn ExamplesMenu() -> Html {
    html! {
        <>
            <button class="button" popovertarget="examples">
                { icon::draw(icon::BOOK) }<span class="wide-only">{ "Examples" }</span>
            </button>
            <Menu id="examples" label="Examples">{ later(|| html! { <Examples /> }) }</Menu>
        </>
    }
}

#[component]
fn Examples() -> Html {
    let store = use_store();
    let system = use_app_state().workspace.system();
    let bugs = html! {
        <section key="bugs" aria-label="Bugs">
            <h2>{ "Common bugs " }<span>{ "Each opens on the case that goes wrong, one click from its cure." }</span></h2>
            <ul class="bugs">for it in Bug::all() { { bug(it, &store) } }</ul>
        </section>
    };
    let checks = html! {
        <section key="checks" aria-label="Checks">
            <h2>{ "Checks to start from " }<span>{ "Pick a state. Your own work stays under Workspaces." }</span></h2>
            <ul class="examples">
                { for examples::sound().starting_with(system).map(|example| entry(example, &store)) }
            </ul>
        </section>
    };
    // The bugs are all in Lua.
    Html::from_iter(match system.runs_lua() {
        true => [bugs, checks],
        false => [checks, bugs],
    })
}

fn bug(bug: Bug, store: &Store) -> Html {
    let store = store.clone();
    let onclick = move |_| store.open(Opened::fresh(bug.workspace()));
    html! {
        <li>
            <button popovertarget="examples" {onclick}>
                <strong>{ bug.title }</strong>{ " " }<span>{ prose(bug.symptom) }</span>
            </button>
        </li>
    }
}

fn entry(example: &'static Example, store: &Store) -> Html {
    // Keyed, since a click reorders the list, and a button that is gone no longer closes the menu.
    html! {
        <li key={format!("{}/{}", example.group, example.kind)}>
            <h3>{ example.kind }{ " " }<span>{ example.heading() }</span></h3>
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
