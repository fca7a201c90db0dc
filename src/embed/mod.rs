//! The page as a frame in someone else's. It keeps nothing: see `docs/embedding.md`.

mod snippet;

use std::rc::Rc;

use gloo::events::EventListener;
use gloo::utils::window;
use healthpad_ide::Workspace;
use web_sys::Element;
use yew::prelude::*;

pub use self::snippet::snippet;
use crate::catalogs::use_catalogs;
use crate::judging::use_verdict;
use crate::panes::frame::Frame;
use crate::panes::notices::Notices;
use crate::pasting::Pasting;
use crate::state::{Action, Notice, State};
use crate::storage::Saver;
use crate::store::{Store, provide, use_app_state, use_store};
use crate::{address, examples};

/// The query that asks for this form of the page.
const QUERY: &str = "embed";

pub fn is_embedded() -> bool {
    let query = window().location().search().unwrap_or_default();
    query
        .split(['?', '&'])
        .any(|part| part.split('=').next() == Some(QUERY))
}

#[component]
pub fn Embed() -> Html {
    let saver = use_memo((), |()| Saver::default());
    let state = use_reducer(first_state);
    let store = Store::new(state.dispatcher(), Rc::clone(&saver));
    use_verdict(&state, &store);
    use_catalogs(&state, &store);
    // The saver has no storage here. This is so that it asks before edits are replaced.
    use_memo(state.revision, |_| {
        saver.note_change(state.workspace.clone(), state.edited)
    });
    use_effect_with((), |()| {
        // A host may give the same frame another link.
        let listener = EventListener::new(&window(), "hashchange", |_| {
            drop(window().location().reload())
        });
        move || drop(listener)
    });

    let page = html! {
        <>
            <main class="embed">
                <Notices />
                <Frame />
                <FullPageLink />
            </main>
            <Pasting />
        </>
    };
    provide(state, store, page)
}

/// A broken link opens on nothing, since an example's verdict would pass for the author's.
fn first_state() -> State {
    let linked = address::linked_workspace();
    let is_new = linked.is_none();
    let (workspace, notice) = match linked {
        Some(Ok(linked)) => (linked, None),
        Some(Err(error)) => (
            Workspace::default(),
            Some(Notice::Problem(error.to_string())),
        ),
        None => (examples::opening_workspace(), None),
    };
    let mut state = State::default();
    state.apply(Action::Open {
        workspace,
        edited: false,
        is_new,
    });
    State { notice, ..state }
}

#[component]
fn FullPageLink() -> Html {
    let (state, store, link) = (use_app_state(), use_store(), use_node_ref());
    // Packing after each key would delay the verdict, so it waits until the link is about to be used.
    let pack = Callback::from({
        let link = link.clone();
        move |event: Event| match (address::link_to(&state.workspace), link.cast::<Element>()) {
            (Ok(href), Some(link)) => drop(link.set_attribute("href", &with_query(&href, ""))),
            (Err(cause), _) if event.type_() == "click" => {
                event.prevent_default();
                store.report_problem(cause);
            }
            _ => {}
        }
    });
    let href = use_memo((), |()| {
        with_query(&address::url_with(address::fragment().as_deref()), "")
    });
    html! {
        <h1 class="full-page">
            <a
                ref={link}
                href={(*href).clone()}
                target="_blank"
                title="Edits here are not saved. This takes them along."
                onpointerdown={pack.reform(Into::into)}
                onfocus={pack.reform(Into::into)}
                onclick={pack.reform(Into::into)}
            >
                <img src="icon.svg" alt="" width="16" height="16" />
                <span>{ "Open" }<span>{ " in healthpad" }</span></span>
            </a>
        </h1>
    }
}

/// A link with another query, which is empty or starts with `?`.
fn with_query(link: &str, query: &str) -> String {
    let (page, fragment) = link.split_at(link.find('#').unwrap_or(link.len()));
    format!(
        "{}{query}{fragment}",
        page.split('?').next().unwrap_or(page)
    )
}
