//! A configuration on the page: its bar, its text, the lookup through it, and checks on their way out.

pub mod bar;
pub mod export;
pub mod file;
pub mod lookup;
pub mod origin;

use healthpad_ide::{Diagnostic, Workspace, line_span};
use jobs::config::ReadConfig;
use yew::prelude::*;

use crate::editor::reveal;
use crate::scheduler::{Latest, use_job};
use crate::state::{Action, State};
use crate::store::{Store, use_app_state};

#[hook]
pub fn use_overview() -> Latest<ReadConfig> {
    let state = use_app_state();
    let workspace = &state.workspace;
    use_job(workspace.config_file().map(|file| {
        // Without the script, so that typing in it does not read the configuration anew.
        let mut needed = Workspace::default();
        let wanted = [file, workspace.shown_resource()];
        let is_wanted = |name: &&str| *name == file || workspace.settings.entry.is_none();
        let files = wanted
            .into_iter()
            .filter(is_wanted)
            .filter_map(|name| workspace.files.get_key_value(name));
        needed.files = files
            .map(|(name, bytes)| (name.clone(), bytes.clone()))
            .collect();
        ReadConfig(needed)
    }))
}

/// `values.yaml:12`. In the open configuration it is a button that goes there.
fn place(diagnostic: &Diagnostic, state: &State, store: &Store) -> Html {
    place_of(&diagnostic.file, diagnostic.line(), state, store)
}

fn place_of(name: &str, line: Option<u32>, state: &State, store: &Store) -> Html {
    let label = line.map_or(name.into(), |line| format!("{name}:{line}"));
    let workspace = state.workspace.clone();
    if workspace.config_name() != Some(name) {
        return label.into();
    }
    let store = store.clone();
    let onclick = move |_| {
        store.dispatch(Action::ShowTab(Some(file::TAB)));
        let workspace = workspace.clone();
        // The editor exists only once the tab is drawn.
        gloo::timers::callback::Timeout::new(0, move || {
            let file = workspace.config_file().unwrap_or_default();
            let span = line_span(&workspace.text(file), line.unwrap_or(1));
            span.iter().for_each(|span| reveal(file, span));
        })
        .forget();
    };
    html! { <button class="link" {onclick}>{ label }</button> }
}
