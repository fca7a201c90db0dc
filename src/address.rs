//! The address bar, whose fragment holds a shared workspace, and the way back from a link.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::utils::{history, window};
use healthpad_ide::{LinkError, Workspace};
use yew::prelude::*;

use crate::state::{Action, StateHandle};
use crate::storage::Opened;
use crate::store::Store;

/// Firefox opens no longer address, and Chromium none of twice the length.
const MAX_URL_CHARACTERS: usize = 1 << 20;

thread_local! {
    /// Names the present entry of the tab's history, and is that entry's state.
    static ENTRY: Cell<f64> = Cell::new(entry().unwrap_or_else(js_sys::Math::random));
    /// What the other entries had open when they were left.
    static LEFT: RefCell<Vec<(f64, Opened)>> = RefCell::default();
}

/// Keeps the address bar in step with the state, and follows a link pasted into it, Back and Forward.
#[hook]
pub fn use_address_bar(state: &StateHandle, store: &Store) {
    use_effect_with(state.fragment.clone(), |fragment| show(fragment.as_deref()));
    use_effect_with(store.clone(), |store| {
        let store = store.clone();
        let listener = EventListener::new(&window(), "popstate", move |_| arrive(&store));
        move || drop(listener)
    });
}

fn show(fragment: Option<&str>) {
    let url = url_with(fragment);
    // A sandboxed frame refuses this, and works well enough without it.
    let _ = history().replace_state_with_url(&ENTRY.get().into(), "", Some(&url));
}

fn entry() -> Option<f64> {
    history().state().ok()?.as_f64()
}

fn arrive(store: &Store) {
    const FORGOTTEN: &str = "A reload has cleared the way back. Whatever you edited before is \
        under Workspaces.";
    store.save();
    let (present, known) = (store.saver.present(), entry());
    let left = ENTRY.replace(known.unwrap_or_else(js_sys::Math::random));
    let earlier = LEFT.with_borrow_mut(|entries| {
        entries.push((left, present.clone()));
        let mut found = entries.extract_if(.., |(entry, _)| Some(*entry) == known);
        found.next().map(|(_, opened)| opened.newest())
    });
    let linked = linked_workspace();
    let wanted = match (earlier, &linked) {
        (Some(earlier), _) => Some(earlier),
        (None, Some(Ok(workspace))) => Some(Opened::linked(workspace.clone())),
        (None, Some(Err(error))) => {
            store.report_problem(error);
            None
        }
        (None, None) => {
            known.inspect(|_| store.report_problem(FORGOTTEN));
            None
        }
    };
    let shown = wanted
        .filter(|wanted| wanted.workspace != present.workspace && store.try_open(wanted.clone()))
        .unwrap_or(present);
    let is_outdated = matches!(linked, Some(Ok(linked)) if !shown.workspace.is_linked_as(&linked));
    let fragment = fragment().filter(|_| !is_outdated);
    show(fragment.as_deref());
    store.dispatch(Action::SetFragment(fragment));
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

/// Or why there can be none.
pub fn link_to(workspace: &Workspace) -> Result<String, String> {
    let fragment = workspace.to_fragment().map_err(|error| error.to_string())?;
    let link = url_with(Some(&fragment));
    if link.len() > MAX_URL_CHARACTERS {
        return Err(format!(
            "It would be over the address limit of {MAX_URL_CHARACTERS} characters: send the file."
        ));
    }
    Ok(link)
}
