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
    let system = use_app_state().workspace.system();
    let start_empty = move |_| {
        let mut workspace = Workspace::default();
        workspace.show_system(system);
        store.open(Opened::fresh(workspace));
    };
    let subject = system.check.as_ref().map_or("resource", |_| "health check");
    let tagline = match system.features.releases {
        [] => format!("{}'s verdict on your {subject}, as you type", system.name),
        _ => format!("judges your {subject}"),
    };
    html! {
        <header class="title-bar">
            <h1><img src="icon.svg" alt="" width="26" height="26" />{ "healthpad" }</h1>
            if !system.features.releases.is_empty() { <super::catalog::ReleasePicker label="Release" /> }
            <p class="tagline wide-only">{ tagline }</p>
            <nav aria-label="Workspace">
                <button class="button" title="Start with empty panes" onclick={start_empty}>
                    { icon::draw(icon::PLUS) }<span class="wide-only">{ "New" }</span>
                </button>
                <ExamplesMenu />
                <super::catalog::CatalogButton />
                <super::folder::OpenMenu />
                <super::config::export::ExportMenu />
                <WorkspacesMenu />
                <ShareButton />
            </nav>
        </header>
    }
}
