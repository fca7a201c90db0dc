//! One case in the list, and the ways from one to the next.

use gloo::utils::document;
use healthpad_ide::{Status, TestCase};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::icon;
use crate::panes::text::{breakable, short_name};
use crate::state::Action;
use crate::store::use_store;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub case: TestCase,
    pub is_shown: bool,
    /// Tab stops at one row, and the arrow keys lead to the others.
    pub is_tab_stop: bool,
}

#[component]
pub fn Row(
    Props {
        case,
        is_shown,
        is_tab_stop,
    }: &Props,
) -> Html {
    let store = use_store();
    let (status, icon) = match &case.actual.result {
        Ok(actual) => (actual.status.as_str(), icon::of_status(case.actual.health)),
        Err(_) if case.why_untested.is_some() => ("Not tested", icon::of_status(Status::Empty)),
        Err(_) => ("No verdict", icon::WARNING),
    };
    let (class, mark, outcome) = match case.passed {
        Some(true) => ("passed", Some(icon::CHECK), "passes"),
        Some(false) => ("failed", Some(icon::CLOSE), "fails"),
        None => ("unrecorded", None, "not recorded"),
    };
    let name = short_name(&case.id.file);
    let label = format!("{name}: {status}, {outcome}");
    let id = case.id.clone();
    html! {
        <li>
            <button
                class={classes!("chip", class)}
                data-status={case.actual.health.as_str()}
                aria-label={label.clone()}
                title={label}
                aria-current={is_shown.then_some("true")}
                tabindex={if *is_tab_stop { "0" } else { "-1" }}
                onclick={store.on(move |_| Action::ShowCase(id.clone()))}
            >
                { icon::draw(icon) }
                <span>{ breakable(name) }</span>
                if let Some(mark) = mark { { icon::draw(mark) } }
            </button>
        </li>
    }
}

pub fn go_up_or_down(event: KeyboardEvent) {
    let item = event.target_unchecked_into::<Element>().parent_element();
    let next = match event.key().as_str() {
        "ArrowUp" => item.and_then(|item| item.previous_element_sibling()),
        "ArrowDown" => item.and_then(|item| item.next_element_sibling()),
        _ => return,
    };
    event.prevent_default();
    if let Some(row) = next.and_then(|item| item.first_element_child()) {
        let row: HtmlElement = row.unchecked_into();
        _ = row.focus();
        row.click();
    }
}

/// Not `scrollIntoView`, which would also move where the Tab key starts.
pub fn scroll_to_shown() {
    let find = |selector| document().query_selector(selector).ok().flatten();
    if let (Some(list), Some(row)) = (find(".cases > ul"), find(".cases [aria-current]")) {
        let (outer, inner) = (
            list.get_bounding_client_rect(),
            row.get_bounding_client_rect(),
        );
        if inner.top() < outer.top() || inner.bottom() > outer.bottom() {
            let off_centre = (inner.top() + inner.bottom() - outer.top() - outer.bottom()) / 2.0;
            list.scroll_by_with_x_and_y(0.0, off_centre);
        }
    }
}
