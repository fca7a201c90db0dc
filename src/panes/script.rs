use healthpad_ide::SystemInfo;
use yew::prelude::*;

use super::file_pane::FilePane;
use super::status;
use crate::editor::Editor;
use crate::later::later;
use crate::layout::Area;
use crate::state::Action;
use crate::store::{use_app_state, use_store};

const ABOUT_LIBRARIES: &str = "Mirrors useOpenLibs in argocd-cm. \
    Without it a script has no string, math or os library.";

#[component]
pub fn ScriptPane() -> Html {
    let (state, store) = (use_app_state(), use_store());
    let open_libs = state.workspace.settings.open_libs;
    let onchange = store.on(move |_| Action::SetOpenLibs(!open_libs));
    // A bundled script always has the libraries, and formatting it would only make it a copy.
    let is_own = state.memory.bundled_in(&state.workspace).is_none();
    let tools = html! {
        <>
            if is_own {
                <label class="switch" title={ABOUT_LIBRARIES}>
                    <input type="checkbox" role="switch" checked={open_libs} {onchange} />
                    <span>{ "Open libraries " }<code class="muted">{ "useOpenLibs" }</code></span>
                </label>
            }
            { later(|| html! { <super::starter::StarterButton /> }) }
            if is_own && state.workspace.has_script() { { later(|| html! { <super::format::FormatButton /> }) } }
        </>
    };
    let system = state.workspace.system();
    let tools = html! { if system.runs_lua() { { tools } } };
    let (title, language) = match system.runs_lua() {
        true => ("Script", "lua"),
        false => ("Check", "yaml"),
    };
    let content = system.check.as_ref().map_or_else(
        || fixed_rules(system),
        |check| html! { <Editor key={check.name} file={check.name} label="Script" {language} hint={check.prompt} is_check=true area={Area::Script} /> },
    );
    let (about, file) = (
        state.workspace.check_file(),
        system.check_file().map(String::from),
    );
    html! {
        <FilePane {title} {about} {file} {tools}>
            { later(|| html! { <super::catalog::ScriptNote /> }) }
            { later(|| html! { <super::bug_note::BugNote /> }) }
            { for [content] }
            if system.runs_lua() { <super::starter::Guesses /> }
        </FilePane>
    }
}

fn fixed_rules(system: &SystemInfo) -> Html {
    html! {
        <div class="fixed-rules">
            <p><strong>{ format!("The rules of {} are fixed, so there is nothing to write.", system.name) }</strong></p>
            <p class="muted">{ "Paste any resource to see which of these it gets, and the fields that decide." }</p>
            <p class="states">for (word, health) in system.statuses { { status::word(*health, word) } }</p>
        </div>
    }
}
