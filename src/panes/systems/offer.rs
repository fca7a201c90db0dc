use std::sync::Arc;

use healthpad_workspace::{Input, Stray, System, Workspace};
use jobs::cel::FindStray;
use yew::prelude::*;

use crate::scheduler::use_job;
use crate::state::Action;
use crate::store::{use_app_state, use_store};
use crate::{examples, icon};

/// Leads from a pasted CEL check to its system.
#[component]
pub fn SystemOffer() -> Html {
    let (state, store) = (use_app_state(), use_store());
    let declined = use_state(|| None);
    let latest = use_job(Some(FindStray(state.workspace.clone())));
    let found = latest.answer().copied().flatten();
    let Some(stray) = found.filter(|stray| *declined != Some((*stray, state.opened))) else {
        return Html::default();
    };
    let Stray { system, pane } = stray;
    let text = match (system, pane) {
        (System::Eno, Input::Resource) => "This resource has Eno's readiness annotations.",
        (System::Eno, Input::Script) => "These are Eno's readiness annotations.",
        (System::Ocm, _) => "This is a ManifestWork of Open Cluster Management.",
        (System::Flux, _) => "These are Flux's health check expressions.",
    };
    let file = Workspace::check_file_of(Some(system));
    let label = match pane == Input::Script && state.workspace.has_text(file) {
        true => format!("Replace {file} with it"),
        false => format!("Check with {system}"),
    };
    let disabled = latest.current().is_none();
    let pasted_over = state.pasted_over.clone();
    let accept = store.on(move |_| {
        let pasted_over = pasted_over.clone();
        Action::change(move |workspace| adopt(workspace, stray, pasted_over))
    });
    let opened = state.opened;
    let decline = move |_| declined.set(Some((stray, opened)));
    html! {
        <div class="system-offer" role="status">
            <p>{ text }</p>
            <button class="button small primary" {disabled} onclick={accept}>{ label }</button>
            <button class="button small" aria-label="No, stay" title="No, stay" onclick={decline}>
                { icon::draw(icon::CLOSE) }
            </button>
        </div>
    }
}

/// An example makes way. The user's own script and cases stay, even one that the check was pasted over.
fn adopt(workspace: &mut Workspace, stray: Stray, pasted_over: Option<(String, Arc<[u8]>)>) {
    let example = examples::all().find(|example| example.is_on_show(workspace));
    let from = workspace.file_in(stray.pane).to_owned();
    workspace.adopt(stray);
    let is_own = |text: &[u8]| !example.is_some_and(|example| example.has_text(text));
    if let Some((file, text)) = pasted_over
        && file == from
        && !workspace.has_text(&file)
        && is_own(&text)
    {
        workspace.files.insert(file, text);
    }
    let script = workspace.text(Workspace::SCRIPT).into_owned();
    if let Some(example) = example.filter(|example| script.is_empty() || script == example.script) {
        example.remove_from(workspace);
        workspace.files.remove(Workspace::SCRIPT);
    }
}
