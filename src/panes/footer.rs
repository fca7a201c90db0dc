use healthpad_ide::releases;
use yew::prelude::*;

use super::offline::Offline;
use crate::icon;
use crate::layout::Layout;
use crate::state::Action;
use crate::storage::write_layout;
use crate::store::{use_app_state, use_store};

#[component]
pub fn Footer() -> Html {
    let state = use_app_state();
    let system = state.workspace.system();
    let (release, detail) = match state.workspace.release() {
        Ok(Some(it)) if it != releases::DEFAULT => (format!("{} {it}", system.name), ""),
        _ => (system.mirrors.0.into(), system.mirrors.1),
    };
    html! {
        <footer>
            <p>
                { icon::draw(icon::LOCK) }{ "Nothing is uploaded." }
                <span class="wide-only">{ " Your script runs in this browser." }</span>
                <Offline />
            </p>
            <WrapSwitch />
            <p>
                { "Mirrors " }{ release }<span class="wide-only">{ detail }</span>
                { " · " }<a class="link" href="notices.txt" target="_blank">{ "Licences" }</a>
            </p>
        </footer>
    }
}

#[component]
fn WrapSwitch() -> Html {
    let layout = use_app_state().layout;
    let wraps = !layout.wraps;
    let onchange = use_store().on(move |_| {
        let layout = Layout { wraps, ..layout };
        write_layout(&layout);
        Action::Arrange(layout)
    });
    html! {
        <label class="wrap">
            <input type="checkbox" checked={layout.wraps} {onchange} />{ "Wrap long lines" }
        </label>
    }
}
