//! The dialog that lists many checks: Argo CD's bundled ones, or a tree that the user dropped.

mod add;
mod list;
mod note;
mod opening;
mod picker;
mod upgrade;

use healthpad_ide::catalog::Catalog;
use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::text::prose;
use crate::catalogs::{self, Catalogs, Part, View, github};
use crate::icon;
use crate::later::later;
use crate::store::{Store, use_app_state, use_store};
use add::AddCatalog;
use list::CheckList;
pub use list::score;
pub use note::ScriptNote;
pub use picker::ReleasePicker;
use upgrade::Upgrade;

#[component]
pub fn CatalogButton() -> Html {
    let (state, store) = (use_app_state(), use_store());
    let view = state.catalogs.view;
    let first = if state.catalogs.tree.is_some() {
        View::Tree
    } else {
        View::Catalog
    };
    html! {
        <>
            <button class="button" title="Argo CD's bundled checks" onclick={show(&store, Some(first))}>
                { icon::draw(icon::LAYERS) }<span class="wide-only">{ "Catalogue" }</span>
            </button>
            if let Some(view) = view { { later(move || html! { <Dialog {view} /> }) } }
        </>
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    view: View,
}

#[component]
fn Dialog(props: &Props) -> Html {
    let (state, store) = (use_app_state(), use_store());
    let catalogs = &state.catalogs;
    let dialog = use_node_ref();
    use_effect_with(dialog.clone(), |dialog| {
        let opener = gloo::utils::document().active_element();
        dialog
            .cast::<HtmlDialogElement>()
            .map(|dialog| dialog.show_modal());
        // A dialog that is removed, and not closed, gives the focus to nobody.
        move || {
            _ = opener.map(|opener| {
                wasm_bindgen::JsCast::unchecked_into::<web_sys::HtmlElement>(opener).focus()
            })
        }
    });

    let in_use = catalogs.name_in(&state.workspace);
    let views = [
        (View::Tree, "Your folder", catalogs.tree.is_some()),
        (
            View::Catalog,
            "Bundled checks",
            !catalogs.names().is_empty(),
        ),
        (View::Upgrade, "Upgrade", true),
        (View::Add, "Load a version", true),
    ];
    let views = views.into_iter().filter(|(.., applies)| *applies);
    let wanted = views.clone().find(|(view, ..)| *view == props.view);
    let shown = wanted.map_or(View::Add, |(view, ..)| view);
    let listed = in_use.filter(|_| shown == View::Catalog);
    catalogs::use_fetching(catalogs, &store, Vec::from_iter(listed), Part::Whole);
    let tab = |(view, name, _): (View, &str, bool)| {
        html! {
            <button class="tab" aria-expanded={(view == shown).to_string()} onclick={show(&store, Some(view))}>
                { name }
            </button>
        }
    };
    let ondrop = {
        let store = store.clone();
        move |event: DragEvent| {
            event.prevent_default();
            let data = event
                .data_transfer()
                .filter(|data| !super::folder::is_whole_check(data));
            let Some(files) = data.and_then(|data| data.files()) else {
                return;
            };
            for file in (0..files.length()).filter_map(|index| files.get(index)) {
                catalogs::open_file(&store, file.into());
            }
        }
    };
    html! {
        <dialog
            class="catalog"
            aria-label="Catalogue"
            ref={dialog}
            onclose={show(&store, None)}
            ondragover={|event: DragEvent| event.prevent_default()}
            {ondrop}
        >
            <header>
                <h2 class="wide-only">{ "Catalogue" }</h2>
                <div class="tabs" role="group" aria-label="Views">{ for views.map(tab) }</div>
                <button class="button" aria-label="Close" onclick={show(&store, None)}>
                    { icon::draw(icon::CLOSE) }
                </button>
            </header>
            { news(catalogs) }
            { content(shown, in_use, catalogs, &store) }
        </dialog>
    }
}

fn content(view: View, in_use: Option<&str>, catalogs: &Catalogs, store: &Store) -> Html {
    match (
        view,
        &catalogs.tree,
        in_use.and_then(|name| catalogs.named(name)),
    ) {
        (View::Tree, Some(tree), _) => html! { <CheckList catalog={tree} /> },
        (View::Catalog, _, Some(catalog)) => html! {
            <>
                <CheckList {catalog} tools={version_tools(catalog, catalogs, store)} />
                <details class="licence">
                    <summary>{ "Licence" }</summary>
                    <pre tabindex="0">{ &catalog.notice }{ "\n\n" }{ &catalog.license }</pre>
                </details>
            </>
        },
        (View::Catalog, ..) => absence(in_use, catalogs, store),
        (View::Upgrade, ..) => html! { <Upgrade /> },
        _ => html! { <AddCatalog /> },
    }
}

/// In the place of the list of a release whose catalogue is not here.
fn absence(name: Option<&str>, catalogs: &Catalogs, store: &Store) -> Html {
    let retry = {
        let store = store.clone();
        Callback::from(move |_| catalogs::retry(&store))
    };
    let (text, offer) = match name.map(|name| catalogs.failure(name, Part::Whole)) {
        Some(None) => ("Loading…", None),
        Some(Some(cause)) => (cause, Some(("Try again", retry))),
        None => (
            "The checks that this release bundles are not at hand.",
            Some(("Load them", show(store, Some(View::Add)))),
        ),
    };
    html! {
        <div class="toolbar absence">
            <p>
                { prose(text) }{ " " }
                if let Some((label, onclick)) = offer { <button class="link" {onclick}>{ label }</button> }
            </p>
            <ReleasePicker label="In use" />
        </div>
    }
}

fn news(catalogs: &Catalogs) -> Html {
    html! {
        <div class="news" role="status">
            if let Some((done, of)) = catalogs.loading {
                <p>
                    <progress aria-label="Download" value={(of > 0).then(|| done.to_string())} max={of.max(1).to_string()} />
                    if of > 0 { { format!("{done} of {of} files") } } else { { "Loading…" } }
                    if github::can_cancel() { <button class="link" onclick={|_| github::cancel()}>{ "Cancel" }</button> }
                </p>
            } else if let Some(problem) = &catalogs.problem {
                <p class="problem">{ icon::draw(icon::WARNING) }<span>{ prose(problem) }</span></p>
            }
        </div>
    }
}

fn version_tools(catalog: &Catalog, catalogs: &Catalogs, store: &Store) -> Html {
    let remove = {
        let (store, name) = (store.clone(), catalog.name.clone());
        move |_| catalogs::remove(&store, name.clone())
    };
    html! {
        <>
            <ReleasePicker label="In use" />
            if catalogs.kept.contains(&catalog.name) {
                <button class="button small" aria-label={format!("Remove {}", catalog.name)} title="Remove from this browser" onclick={remove}>
                    { "Remove" }
                </button>
            }
        </>
    }
}

fn show<E: 'static>(store: &Store, view: Option<View>) -> Callback<E> {
    let store = store.clone();
    Callback::from(move |_| catalogs::show(&store, view))
}
