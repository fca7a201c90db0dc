//! Where the panes stand. `static/styles/frame.css` arranges them for each size of screen.

mod splitter;
mod steady;
mod tabs;

use yew::prelude::*;

use super::cases::CaseList;
use super::clock::Clock;
use super::details::Details;
use super::resource::ResourcePane;
use super::script::ScriptPane;
use super::verdict::VerdictPane;
use super::warnings::Warnings;
use crate::later::{Rest, later, later_as};
use crate::store::use_app_state;
use splitter::{Split, Splitter};
use tabs::AreaTabs;

#[component]
pub fn Frame() -> Html {
    let state = use_app_state();
    let layout = state.layout;
    let style = format!(
        "--script:{}%;--editors:{}%;--upper:{}%",
        layout.script, layout.editors, layout.upper
    );
    let results = steady::use_steady_height(state.arrivals);
    // Each pane follows the state by itself, so this need not be built again after a key.
    let panes = use_memo((), |()| panes(results));
    html! { <div class="frame" data-area={tabs::id(state.area)} {style}>{ (*panes).clone() }</div> }
}

fn panes(results: NodeRef) -> Html {
    let splitter = |split| later_as("splitter", move || html! { <Splitter {split} /> });
    html! {
        <>
            <AreaTabs />
            <div class="panes">
                <ScriptPane />
                { splitter(Split::Script) }
                <ResourcePane />
            </div>
            { splitter(Split::Editors) }
            <div class="answers">
                <div class="results" ref={results}>
                    <VerdictPane />
                    <Rest />
                    { later(|| html! { <Warnings /> }) }
                </div>
                { later(|| html! { <super::ways_in::WaysIn /> }) }
                { later_as("cases", || html! { <CaseList /> }) }
                { later(|| html! { <Clock /> }) }
            </div>
            { splitter(Split::Upper) }
            <div class="drawer">{ later_as("details-bar", || html! { <Details /> }) }</div>
        </>
    }
}
