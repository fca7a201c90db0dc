//! The CRD that is kept as the schema, under the resource pane.

use healthpad_ide::Workspace;
use jobs::panes::ReadCrd;
use yew::prelude::*;

use super::text::prose;
use crate::icon;
use crate::scheduler::use_job;
use crate::state::Action;
use crate::store::{use_app_state, use_store};

#[component]
pub fn CrdBar() -> Html {
    let state = use_app_state();
    let store = use_store();
    let workspace = &state.workspace;
    let is_kept = workspace.files.contains_key(Workspace::CRD);
    let read = use_job(is_kept.then(|| ReadCrd(workspace.clone())));
    let text = match read.answer() {
        None => return Html::default(),
        Some(None) => "The CRD cannot be read.".into(),
        Some(Some(crd)) => match &crd.version {
            Ok(version) => format!("{}, in use as the schema of `{version}`.", crd.title),
            Err(cause) => cause.clone(),
        },
    };
    let remove =
        store.on(|_| Action::change(|workspace| drop(workspace.files.remove(Workspace::CRD))));
    html! {
        <div class="crd" data-testid="crd">
            { icon::draw(icon::BOOK) }
            <p role="status">{ prose(&text) }</p>
            <button class="button small" aria-label="Remove the CRD" title="Remove the CRD" onclick={remove}>
                { "Remove" }
            </button>
        </div>
    }
}
