//! The line above the script that says whose it is, or why there is none.

use healthpad_ide::paste::Event;
use healthpad_ide::{Origin, releases};
use yew::prelude::*;

use super::opening::forker;
use crate::catalogs::{self, Part, View};
use crate::panes::text::prose;
use crate::state::{Action, State};
use crate::store::{Store, use_app_state, use_store};

/// A button's label, and what it does.
type Offer = (&'static str, Callback<MouseEvent>);

#[component]
pub fn ScriptNote() -> Html {
    let (state, store) = (use_app_state(), use_store());
    let Some((text, offer)) = note(&state, &store) else {
        return Html::default();
    };
    html! {
        <p class="script-note" data-testid="script-note">
            { prose(&text) }{ " " }
            if let Some((label, onclick)) = offer { <button class="link" {onclick}>{ label }</button> }
        </p>
    }
}

fn note(state: &State, store: &Store) -> Option<(String, Option<Offer>)> {
    let workspace = &state.workspace;
    let Ok(release) = workspace.release() else {
        let text = "This is for a release that this healthpad lacks. Choose another at the top.";
        return Some((text.into(), None));
    };
    let restore = || store.on(|_| Action::Paste(Event::BundledRestored));
    if let Some(check) = state.memory.original_of(workspace) {
        let text = format!("Your copy of {}.", check.title);
        return Some((text, Some(("Back to the original", restore()))));
    }
    if let Some(check) = state.memory.bundled_in(workspace) {
        let text = format!("{}. Editing makes a copy.", check.title);
        let fork = forker(state, store).map(|fork| ("Fork with your resource", fork));
        return Some((text, fork));
    }
    let route = &state.provenance()?.route;
    let origin = route.winner().map(|winner| winner.origin);
    let (release, kind) = (releases::or_default(release), &route.key);
    match origin {
        _ if workspace.has_script() || workspace.config_file().is_some() => None,
        Some(Origin::Bundled) => Some((
            format!("While this is empty, the bundled check for `{kind}` judges."),
            Some(("Show it", restore())),
        )),
        Some(Origin::BuiltIn) => Some((
            format!("Argo CD {release} checks `{kind}` in Go, so there is no script to show."),
            None,
        )),
        _ if route.catalog => None,
        _ => {
            let name = state.catalogs.name_in(workspace);
            let store = store.clone();
            Some(
                match name.and_then(|it| state.catalogs.failure(it, Part::Scripts)) {
                    Some(cause) => (
                        cause.into(),
                        Some(("Try again", (move |_| catalogs::retry(&store)).into())),
                    ),
                    None => (
                        format!("The checks that Argo CD {release} bundles are not at hand."),
                        Some(("Load them", super::show(&store, Some(View::Add)))),
                    ),
                },
            )
        }
    }
}
