//! The row of tabs under the panes, and the panel that one of them opens.

use gloo::utils::document;
use web_sys::Element;
use yew::prelude::*;

use crate::state::Action;
use crate::store::{use_app_state, use_store};

/// Where the open tab draws its content.
#[derive(Clone, PartialEq)]
struct Panel(Element);

#[component]
pub fn Details() -> Html {
    let system = use_app_state().workspace.system();
    let close = use_store().on(|_| Action::ShowTab(None));
    let panel = use_memo((), |()| {
        Panel(
            document()
                .create_element("div")
                .expect("div is a valid name"),
        )
    });
    html! {
        <ContextProvider<Panel> context={(*panel).clone()}>
            <div class="details-bar">
                <div class="tabs" role="group" aria-label="Details">
                    // One line for each tab: first those about the verdict on show, then those about the check.
                    <super::recording::RecordingTab />
                    <super::resources::ResourcesTab />
                    <super::systems::StepsTab />
                    <super::trace::TraceTab />
                    <super::config::lookup::LookupTab />
                    <super::output::OutputTab />
                    <super::findings::FindingsTab />
                    <span class="divider" />
                    if system.runs_lua() { <super::coverage::CoverageTab /> }
                    <super::outcomes::OutcomesTabs />
                    if system.check.is_some() { <super::compare::CompareTab /> }
                    <super::systems::SideBySideTab />
                    if system.features.lookup { <super::config::file::ConfigTab /> }
                    if system.features.actions { <super::actions::ActionsTab /> }
                </div>
                <button class="button small hide" onclick={close}>{ "Hide" }</button>
            </div>
            { Html::VRef(panel.0.clone().into()) }
        </ContextProvider<Panel>>
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    /// `Action::ShowTab` opens the tab of this name.
    pub name: &'static str,
    #[prop_or_default]
    pub count: Option<usize>,
    /// Mounted only while the tab is open, so a costly view should be a component of its own.
    pub children: Html,
}

/// A feature renders this only while it has something to show.
#[component]
pub fn Tab(props: &Props) -> Html {
    let name = props.name;
    let open = use_app_state().tab == Some(name);
    let onclick = use_store().on(move |_| Action::ShowTab((!open).then_some(name)));
    let Panel(panel) = use_context().expect("a tab is inside Details");
    let content = html! {
        <section class="details" aria-label={name} tabindex="0">{ props.children.clone() }</section>
    };
    html! {
        <>
            <button class="tab" aria-expanded={open.to_string()} {onclick}>
                { name }
                if let Some(count) = props.count { { " " }<span class="count">{ count }</span> }
            </button>
            if open { { create_portal(content, panel) } }
        </>
    }
}
