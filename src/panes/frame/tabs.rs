//! On a small screen, the tabs that choose the one pane on show.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::later::later;
use crate::layout::Area;
use crate::panes::cases::FailureCount;
use crate::state::Action;
use crate::store::{use_app_state, use_store};

/// What the style sheet calls it.
pub fn id(area: Area) -> &'static str {
    match area {
        Area::Script => "script",
        Area::Resource => "resource",
        Area::Cases => "cases",
        Area::Details => "details",
    }
}

#[component]
pub fn AreaTabs() -> Html {
    let (state, store) = (use_app_state(), use_store());
    let runs_lua = state.workspace.system().runs_lua();
    let tab = |(area, name): (Area, &'static str)| {
        let is_shown = area == state.area;
        html! {
            <button
                class="tab"
                role="tab"
                aria-selected={if is_shown { "true" } else { "false" }}
                tabindex={if is_shown { "0" } else { "-1" }}
                onclick={store.on(move |_| Action::ShowArea(area))}
            >
                { name }
                if area == Area::Cases { { later(|| html! { <FailureCount /> }) } }
            </button>
        }
    };
    let tabs = [
        (Area::Script, if runs_lua { "Script" } else { "Check" }),
        (Area::Resource, "Resource"),
        (Area::Cases, "Cases"),
        (Area::Details, "Details"),
    ];
    // An embed has its cases always on show.
    let tabs = tabs
        .into_iter()
        .filter(|(area, _)| *area != Area::Cases || !crate::embed::is_embedded());
    html! {
        <div class="areas" role="tablist" aria-label="Panes" onkeydown={go_sideways}>{ for tabs.map(tab) }</div>
    }
}

fn go_sideways(event: KeyboardEvent) {
    let tab: Element = event.target_unchecked_into();
    let next = match event.key().as_str() {
        "ArrowLeft" => tab.previous_element_sibling(),
        "ArrowRight" => tab.next_element_sibling(),
        _ => None,
    };
    if let Some(next) = next.map(Element::unchecked_into::<HtmlElement>) {
        _ = next.focus();
        next.click();
    }
}
