use yew::prelude::*;

use super::offline::Offline;
use crate::icon;
use crate::store::use_app_state;

#[component]
pub fn Footer() -> Html {
    let (release, detail) = use_app_state().workspace.system().mirrors;
    html! {
        <footer>
            <p>
                { icon::draw(icon::LOCK) }{ "Nothing is uploaded." }
                <span class="wide-only">{ " Your script runs in this browser." }</span>
                <Offline />
            </p>
            <p>
                { "Mirrors " }{ release }<span class="wide-only">{ detail }</span>
                { " · " }<a class="link" href="notices.txt" target="_blank">{ "Licences" }</a>
            </p>
        </footer>
    }
}
