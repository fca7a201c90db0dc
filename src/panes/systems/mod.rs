//! The switch between systems, and what they have to show beside a verdict.

mod offer;
mod side_by_side;
mod steps;

use healthpad_ide::prose::excerpt;
use healthpad_ide::{FilePlace, systems};
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::panes::text::link_to;
use crate::state::Action;
use crate::store::{use_app_state, use_store};
pub use offer::SystemOffer;
pub use side_by_side::{Disagreement, SideBySideTab};
pub use steps::StepsTab;

#[component]
pub fn SystemSwitch() -> Html {
    let state = use_app_state();
    let workspace = &state.workspace;
    let unknown = workspace
        .unknown_system()
        .and(workspace.settings.system.as_deref());
    let position = systems::ALL
        .iter()
        .position(|system| *system == workspace.system());
    let shown = position
        .filter(|_| unknown.is_none())
        .unwrap_or(systems::ALL.len());
    let select = use_node_ref();
    // The `selected` attribute has no effect once the user has picked.
    use_effect_with((select.clone(), shown), |(select, shown)| {
        if let Some(select) = select.cast::<HtmlSelectElement>() {
            select.set_selected_index(*shown as i32);
        }
    });
    let onchange = use_store().on(|event: Event| {
        let select: HtmlSelectElement = event.target_unchecked_into();
        Action::ShowSystem(systems::ALL[select.selected_index() as usize])
    });
    html! {
        <select class="field system" aria-label="System" title="The system that runs the check" ref={select} {onchange}>
            for system in systems::ALL { <option>{ system.name }</option> }
            if let Some(id) = unknown { <option disabled=true>{ excerpt(id) }</option> }
        </select>
    }
}

/// A button that goes to a place.
pub fn link(place: FilePlace, label: &str) -> Html {
    let FilePlace { file, line, span } = place;
    link_to(&file, Some(span), format!("{label} {line}"))
}
