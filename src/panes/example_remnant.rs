use healthpad_ide::Workspace;
use healthpad_ide::paste::{Event, Remnant};
use yew::prelude::*;

use super::warnings::Warning;
use crate::state::Action;
use crate::store::{use_app_state, use_store};

/// Most users paste their own resource over an example's, whose cases and script are not for it.
#[component]
pub fn ExampleRemnant() -> Html {
    let (state, store) = (use_app_state(), use_store());
    let subject = state.report().and_then(|report| report.subject.as_ref());
    let kind = subject.map_or("", |subject| &subject.kind);
    let script_key = state.shown().and_then(|shown| shown.script_key.as_deref());
    let remnant = state.memory.remnant(&state.workspace, kind, script_key);
    let (text, label, onclick) = match remnant {
        Some(Remnant::Cases(example)) => (
            format!("The cases still belong to the {} example.", example.kind),
            "Keep only my resource",
            store.on(|_| Action::Paste(Event::ExampleDismissed)),
        ),
        Some(Remnant::Script(example)) => (
            format!(
                "The script is still the {} example's. Without it you see {}'s built-in or bundled check, if {kind} has one.",
                example.kind,
                example.system().name,
            ),
            "Clear the script",
            store.on(|_| {
                Action::change(|workspace| drop(workspace.files.remove(Workspace::SCRIPT)))
            }),
        ),
        None => return Html::default(),
    };
    html! {
        <Warning {text} severe={matches!(remnant, Some(Remnant::Cases(_)))}>
            <button class="link" {onclick}>{ label }</button>
        </Warning>
    }
}
