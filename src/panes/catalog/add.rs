//! The three ways to a catalogue: GitHub, a file, and the site.

use healthpad_ide::catalog::github::{API_HOST, FILE_HOST, REPOSITORY};
use healthpad_ide::releases;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::catalogs::{self, github};
use crate::panes::text::prose;
use crate::store::{use_app_state, use_store};

#[component]
pub fn AddCatalog() -> Html {
    let (state, store) = (use_app_state(), use_store());
    let version = use_node_ref();
    let busy = state.catalogs.loading.is_some();
    let download = {
        let (store, version) = (store.clone(), version.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            if let Some(field) = version.cast::<HtmlInputElement>().filter(|_| !busy) {
                let typed = Some(field.value()).filter(|typed| !typed.trim().is_empty());
                github::download(&store, typed.unwrap_or_else(|| field.placeholder()));
            }
        }
    };
    let open_file = {
        let store = store.clone();
        move |event: Event| {
            let picker: HtmlInputElement = event.target_unchecked_into();
            if let Some(file) = picker.files().and_then(|files| files.get(0)) {
                catalogs::open_file(&store, file.into());
            }
        }
    };
    let hosted = |file: &String| {
        let (store, name) = (store.clone(), file.clone());
        let onclick = move |_| catalogs::open_offered(&store, name.clone());
        html! { <button class="chip" disabled={busy} {onclick}>{ file }</button> }
    };
    let suggested = match state.workspace.release() {
        Ok(Some(it)) if state.catalogs.bundled.is_none() && it != releases::DEFAULT => {
            it.to_string()
        }
        Ok(Some(_)) if state.catalogs.bundled.is_none() => "master".into(),
        _ => "stable".into(),
    };
    let requested = format!(
        "This asks `{API_HOST}` for the list of files in `{REPOSITORY}`, and `{FILE_HOST}` for its \
         licence and a few hundred scripts. A check's fixtures follow when you open it, which tells \
         GitHub its kind. No script or resource of yours, no cookie and no referrer is sent."
    );
    html! {
        <div class="ways">
            <p>
                { "Argo CD ships checks and actions for hundreds of kinds. Load your version's to search \
                   them, start from one, and see what an upgrade changes. They are kept for offline use." }
            </p>
            if !state.catalogs.offered.is_empty() {
                <section>
                    <h3>{ "From this site" }</h3>
                    <div class="states">{ for state.catalogs.offered.iter().map(hosted) }</div>
                </section>
            }
            <section>
                <h3>{ "From GitHub" }</h3>
                <form onsubmit={download}>
                    <label class="chooser">
                        { "Argo CD version" }
                        <input class="field" ref={version} placeholder={suggested} size="16" spellcheck="false" autocomplete="off" />
                    </label>
                    <button class="button small primary" aria-disabled={busy.to_string()}>{ "Load from GitHub" }</button>
                    <span class="muted">{ prose("such as `3.4`, `v3.4.3`, `master`, or what `argocd version` prints") }</span>
                </form>
                <p class="muted">{ prose(&requested) }</p>
            </section>
            <section>
                <h3>{ "From a file" }</h3>
                <input type="file" accept=".json" aria-label="Catalogue file" onchange={open_file} />
                <p class="muted">
                    { prose("Or drop it here. `healthpad catalog DIR -o FILE` makes one from an Argo CD checkout.") }
                </p>
            </section>
        </div>
    }
}
