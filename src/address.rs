//! The address bar, whose fragment holds a shared workspace.

use std::rc::Rc;

use gloo::events::EventListener;
use gloo::utils::{history, window};
use healthpad_ide::{LinkError, Workspace};
use wasm_bindgen::JsValue;
use yew::prelude::*;

use crate::state::{Action, StateHandle};
use crate::storage::Opened;
use crate::store::Store;

/// Keeps the address bar in step with the state, and opens a link pasted into it.
#[hook]
pub fn use_address_bar(state: &StateHandle, store: &Store) {
    use_effect_with(state.fragment.clone(), |fragment| {
        let url = url_with(fragment.as_deref());
        // A sandboxed frame refuses this, and works well enough without it.
        let _ = history().replace_state_with_url(&JsValue::NULL, "", Some(&url));
    });
    use_effect_with(store.clone(), |store| {
        let store = store.clone();
        let listener = EventListener::new(&window(), "hashchange", move |_| follow_link(&store));
        move || drop(listener)
    });
}

fn follow_link(store: &Store) {
    match linked_workspace() {
        Some(Ok(workspace)) => store.open(Opened::fresh(workspace)),
        Some(Err(error)) => store.report_problem(error),
        None => {}
    }
    store.dispatch(Action::SetFragment(fragment()));
}

/// The workspace in the address bar, if that holds a link at all.
pub fn linked_workspace() -> Option<Result<Workspace, LinkError>> {
    match Workspace::from_fragment(&fragment()?) {
        Err(LinkError::NotALink) => None,
        linked => Some(linked),
    }
}

pub fn fragment() -> Option<Rc<str>> {
    let hash = window().location().hash().ok()?;
    hash.strip_prefix('#').map(Rc::from)
}

/// This page's address with another fragment.
pub fn url_with(fragment: Option<&str>) -> String {
    let url = window().location().href().unwrap_or_default();
    let page = url.split('#').next().unwrap_or_default();
    match fragment {
        Some(fragment) => format!("{page}#{fragment}"),
        None => page.to_owned(),
    }
}
