//! A configuration on the page: its bar, its text, the lookup through it, and checks on their way out.

pub mod bar;
pub mod export;
pub mod file;
pub mod lookup;
pub mod opening;
pub mod origin;
pub mod resources;

use healthpad_workspace::config::{Listed, Remark};
use healthpad_workspace::{Workspace, line_span};
use jobs::config::ReadConfig;
use yew::prelude::*;

use crate::editor::reveal;
use crate::scheduler::{Latest, use_job};
use crate::state::{Action, State};
use crate::store::{Store, use_app_state};

#[hook]
fn use_overview() -> Latest<ReadConfig> {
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

/// Whether the script pane holds exactly this check.
fn is_open(check: &Listed, workspace: &Workspace) -> bool {
    workspace.file(Workspace::SCRIPT) == check.script.as_bytes()
        && workspace.settings.open_libs == check.open_libs
}

fn open_check(workspace: &mut Workspace, check: &Listed) {
    workspace.set_file(Workspace::SCRIPT, &check.script);
    workspace.settings.entry = Some(check.key.clone());
    workspace.settings.open_libs = check.open_libs;
}

/// `values.yaml:12`. In the open configuration it is a button that goes there.
fn place(remark: &Remark, state: &State, store: &Store) -> Html {
    let line = remark.location.as_ref().map(|at| at.line);
    place_of(&remark.file, line, state, store)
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
