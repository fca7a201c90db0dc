//! The present workspace's name, and the way back to earlier ones.

use js_sys::Date;
use wasm_bindgen::JsValue;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::menu::Menu;
use crate::later::later;
use crate::state::Action;
use crate::storage::{self, Opened, Record, name_of_copy, title_of};
use crate::store::{Store, use_app_state, use_store};
use crate::{icon, link_file};

const ID: &str = "workspaces";

#[component]
pub fn WorkspacesMenu() -> Html {
    html! {
        <>
            <button class="button" popovertarget={ID}>
                { icon::draw(icon::HISTORY) }<span class="wide-only">{ "Workspaces" }</span>
            </button>
            <Menu id={ID} label="Workspaces">{ later(|| html! { <><Present /><Saved /></> }) }</Menu>
        </>
    }
}

#[component]
fn Present() -> Html {
    let state = use_app_state();
    let store = use_store();
    let rename = store.on(|event: InputEvent| {
        let name = event.target_unchecked_into::<HtmlInputElement>().value();
        Action::change(|workspace| {
            workspace.settings.name = Some(name).filter(|name| !name.is_empty())
        })
    });
    let duplicate = {
        let (state, store) = (state.clone(), store.clone());
        move |_| {
            let mut workspace = state.workspace.clone();
            workspace.settings.name = Some(name_of_copy(&workspace));
            store.open(Opened::own(workspace));
        }
    };
    let download = {
        let state = state.clone();
        move |_| link_file::download(&state.workspace, &store)
    };
    html! {
        <div class="menu-row">
            <input
                class="field"
                aria-label="Workspace name"
                maxlength="80"
                placeholder={title_of(&state.workspace)}
                value={state.workspace.settings.name.clone().unwrap_or_default()}
                oninput={rename}
            />
            <button class="button small" popovertarget={ID} onclick={duplicate}>{ "Duplicate" }</button>
            <button class="button small" title="Open it again by dropping it on a pane" onclick={download}>
                { "Download" }
            </button>
        </div>
    }
}

#[component]
fn Saved() -> Html {
    let store = use_store();
    let revision = use_app_state().revision;
    let saved = use_state(Vec::new);
    let refresh = {
        let saved = saved.setter();
        Callback::from(move |()| saved.set(storage::list()))
    };
    use_effect_with(revision, {
        let (store, refresh) = (store.clone(), refresh.clone());
        // After this change has reached the saver.
        move |_| {
            yew::platform::spawn_local(async move {
                store.save();
                refresh.emit(());
            });
        }
    });
    html! {
        <>
            if store.saver.is_failing() {
                <p>{ "Your present work is not being saved here. Download it to keep it." }</p>
            } else {
                <p>{ "Whatever you edit is saved here as you type, in this browser only." }</p>
            }
            <ul>{ for saved.iter().map(|(key, record)| entry(key, record, &store, &refresh)) }</ul>
        </>
    }
}

fn entry(key: &str, record: &Record, store: &Store, refresh: &Callback<()>) -> Html {
    let is_open = store.saver.current_key().as_deref() == Some(key);
    let open = {
        let (key, record, store) = (key.to_owned(), record.clone(), store.clone());
        move |_| match Opened::saved(&key, &record) {
            Ok(opened) => store.open(opened.newest()),
            Err(problem) => store.report_problem(problem),
        }
    };
    let delete = {
        let (key, refresh, store) = (key.to_owned(), refresh.clone(), store.clone());
        let question = format!("Delete “{}”? This cannot be undone.", record.title);
        move |_| {
            if gloo::dialogs::confirm(&question) {
                storage::delete(&key);
                store.save();
                refresh.emit(());
            }
        }
    };
    html! {
        <li class="saved" {key}>
            <button popovertarget={ID} aria-current={is_open.to_string()} onclick={open}>
                <strong>{ record.title.as_str() }</strong>
                <span>{ if is_open { "open now".to_owned() } else { local_time(record.saved_at) } }</span>
                <code>{ record.preview.as_str() }</code>
            </button>
            if !is_open {
                <button class="button" aria-label={format!("Delete {}", record.title)} onclick={delete}>
                    { icon::draw(icon::TRASH) }
                </button>
            }
        </li>
    }
}

fn local_time(unix_ms: i64) -> String {
    let date = Date::new(&JsValue::from_f64(unix_ms as f64));
    date.to_locale_string("default", &JsValue::UNDEFINED).into()
}
