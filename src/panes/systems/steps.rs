//! The Steps tab: how a system came to its verdict.

use healthpad_ide::{Breakdown, Language, Row, Section};
use yew::prelude::*;

use super::link;
use crate::panes::details::Tab;
use crate::panes::status;
use crate::panes::text::{left_out, prose, shortened};
use crate::state::State;
use crate::store::use_app_state;

const TAB: &str = "Steps";
/// Of sections, and of the rows of each. More would slow each keystroke.
const MOST_LISTED: usize = 50;

#[component]
pub fn StepsTab() -> Html {
    let state = use_app_state();
    let has_steps = !sections(&state).is_empty();
    // An open tab stays while the text is broken mid-edit, so that the layout does not jump.
    let stays =
        state.tab == Some(TAB) && state.workspace.system().language() == Some(Language::Cel);
    html! { if has_steps || stays { <Tab name={TAB}><Steps /></Tab> } }
}

fn sections(state: &State) -> &[Section] {
    match state.report().and_then(|report| report.breakdown.as_ref()) {
        Some(Breakdown::Sections(sections)) => sections,
        _ => &[],
    }
}

#[component]
fn Steps() -> Html {
    let state = use_app_state();
    let sections = sections(&state);
    let section = |Section { title, rows }: &Section| {
        html! {
            <>
                <h3 class="caption">{ shortened(title) }</h3>
                <ul class="system-steps">{ for rows.iter().take(MOST_LISTED).map(row) }</ul>
                { left_out(rows.len(), MOST_LISTED, "more step") }
            </>
        }
    };
    html! {
        <>
            if sections.is_empty() { <p class="muted">{ "There is no verdict, so there are no steps." }</p> }
            { for sections.iter().take(MOST_LISTED).map(section) }
            { left_out(sections.len(), MOST_LISTED, "more section") }
        </>
    }
}

fn row(row: &Row) -> Html {
    let value = match row.health {
        Some(health) => status::word(health, &row.value),
        None => html! { <span>{ shortened(&row.value) }</span> },
    };
    html! {
        <li>
            <strong>{ shortened(&row.name) }</strong>
            { value }
            <p>
                <span class="muted">{ prose(&row.about) }</span>
                if !row.quote.is_empty() { { " " }<samp>{ shortened(&row.quote) }</samp> }
            </p>
            if let Some(place) = row.place.clone() { { link(place, "Line") } }
        </li>
    }
}
