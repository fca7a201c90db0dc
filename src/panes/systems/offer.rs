use healthpad_ide::Pane;
use healthpad_ide::paste::Event;
use yew::prelude::*;

use crate::pasting::use_contents;
use crate::state::Action;
use crate::store::{use_app_state, use_store};

/// Leads from a pasted check to its system.
#[component]
pub fn SystemOffer() -> Html {
    let (state, store, latest) = (use_app_state(), use_store(), use_contents());
    let declined = use_state(|| None);
    let found = latest
        .answer()
        .and_then(|contents| contents.foreign_check.clone());
    let offer = found.map(|check| (check, state.opened));
    let Some((check, _)) = offer.clone().filter(|_| offer != *declined) else {
        return Html::default();
    };
    let (text, system) = (check.introduction(), check.system());
    let file = system.check_file().unwrap_or_default();
    let label = match check.pane == Pane::Check && state.workspace.has_text(file) {
        true => format!("Replace {file} with it"),
        false => format!("Check with {}", system.name),
    };
    let disabled = latest.current().is_none();
    let accept = store.on(move |_| Action::Paste(Event::CheckAccepted(check.clone())));
    let decline = move |_| declined.set(offer.clone());
    html! {
        <div class="system-offer" role="status">
            <p>{ text }</p>
            <button class="button small primary" {disabled} onclick={accept}>{ label }</button>
            <button class="button small" onclick={decline}>{ "No, stay" }</button>
        </div>
    }
}
