use healthpad_ide::Workspace;
use yew::prelude::*;

use super::examples_menu::ExamplesMenu;
use super::share::ShareButton;
use super::workspaces_menu::WorkspacesMenu;
use crate::icon;
use crate::storage::Opened;
use crate::store::{use_app_state, use_store};

#[component]
pub fn TitleBar() -> Html {
    let store = use_store();
    let state = use_app_state();
    let system = state.workspace.system();
    // On a narrow screen the buttons are behind one, until another workspace opens.
    let unfolded_in = use_state(|| None);
    let is_unfolded = *unfolded_in == Some(state.opened);
    let toggle = move |_| unfolded_in.set((!is_unfolded).then_some(state.opened));
    let start_empty = move |_| {
        let mut workspace = Workspace::default();
        workspace.show_system(system);
        store.open(Opened::fresh(workspace));
    };
    let tagline = match system.check {
        Some(_) => "Try a health check without a cluster",
        None => "Judge a resource without a cluster",
    };
    html! {
        <header class="title-bar">
            <h1><img src="icon.svg" alt="" width="26" height="26" />{ "healthpad" }</h1>
            <div class="target">
                <super::systems::SystemSwitch />
                if !system.features.releases.is_empty() { <super::catalog::ReleasePicker label="Release" is_short=true /> }
            </div>
            <p class="tagline">{ tagline }</p>
            <button class="button unfold" aria-expanded={is_unfolded.to_string()} onclick={toggle}>{ "Menu" }</button>
            <nav aria-label="Workspace">
                <button class="button" title="Start with empty panes" onclick={start_empty}>
                    { icon::draw(icon::PLUS) }<span class="wide-only">{ "New" }</span>
                </button>
                <ExamplesMenu />
                <super::catalog::CatalogButton />
                <super::folder::OpenMenu />
                <super::config::export::ExportMenu />
                <WorkspacesMenu />
                <super::help::HelpButton />
                <ShareButton />
            </nav>
        </header>
    }
}
