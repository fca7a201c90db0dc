//! The Help button, and its one screen of what a check's author needs at hand.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::document;
use healthpad_ide::Status;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::menu::Menu;
use super::text::prose;
use crate::icon;
use crate::later::later;
use crate::panes::status;
use crate::store::use_app_state;

const ID: &str = "help";
/// Where the files of this build can be read, if the build was told.
const SOURCE: Option<&str> = option_env!("HEALTHPAD_SOURCE");
/// Each is a paragraph, whose opening comment is its title.
const IDIOMS: &str = include_str!("idioms.lua");

const STATUSES: [(Status, &str, &str); 6] = [
    (Status::Healthy, "done, and working", "goes on"),
    (Status::Progressing, "not there yet", "waits"),
    (Status::Suspended, "paused on purpose", "waits"),
    (Status::Degraded, "waiting will not help", "fails"),
    (Status::Missing, "absent", "waits"),
    (Status::Unknown, "cannot be told", "waits"),
];

const SANDBOX: [&str; 4] = [
    "A script is Lua 5.1. It reads the resource as `obj`, and returns a table with a `status` and a `message`.",
    "In argocd-cm it has the base functions, `table`, and `time` and `date` from `require(\"os\")`.",
    "`string`, `math` and the global `os` need `useOpenLibs`. Bundled checks and Argo CD's test runner always have them.",
    "An error, or a run of over a second, gives Unknown. Returning nothing gives an empty status, which counts as Healthy.",
];

const KEYS: [(&str, &str); 7] = [
    ("F1", "this help; also ? outside an editor"),
    ("Ctrl+Space", "complete a field or a name"),
    ("F8", "go to the next finding"),
    ("Shift+Alt+F", "format the script"),
    ("Ctrl+F", "search and replace; ⌘F on a Mac"),
    ("Ctrl+Z", "undo, also a paste or a fix; ⌘Z on a Mac"),
    ("Tab", "leave the editor"),
];

const DOCS: [(&str, &str); 4] = [
    ("docs/index.html", "All docs"),
    ("docs/page.html", "Using the page"),
    ("docs/writing-a-check.html", "Writing a check"),
    ("docs/rules.html", "Lint rules"),
];

#[component]
pub fn HelpButton() -> Html {
    use_effect_with((), |()| {
        let listener = toggle_on_key();
        move || drop(listener)
    });
    html! {
        <>
            <button class="button" popovertarget={ID} aria-keyshortcuts="F1">
                { icon::draw(icon::of_status(Status::Unknown)) }{ "Help" }
            </button>
            <Menu id={ID} label="Help">{ later(|| html! { <Help /> }) }</Menu>
        </>
    }
}

fn toggle_on_key() -> EventListener {
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&document(), "keydown", options, |event| {
        let target = event.target().and_then(|it| it.dyn_into::<Element>().ok());
        let field = target.and_then(|it| {
            it.closest("input, select, textarea, [contenteditable]")
                .ok()?
        });
        let key = event.dyn_ref().map(KeyboardEvent::key).unwrap_or_default();
        if (key == "F1" || key == "?" && field.is_none())
            && let Ok(Some(button)) = document().query_selector("[popovertarget=help]")
        {
            event.prevent_default();
            button.unchecked_into::<HtmlElement>().click();
        }
    })
}

#[component]
fn Help() -> Html {
    let system = use_app_state().workspace.system();
    let source = SOURCE
        .filter(|url| !url.is_empty())
        .map(|url| (url, "Source"));
    html! {
        <div class="help">
            <p class="docs">
                for (href, name) in DOCS.into_iter().chain(source) {
                    <a class="link" {href} target="_blank">{ name }</a>
                }
            </p>
            <div>
                if !system.runs_lua() {
                    <h2>{ format!("Statuses of {}", system.name) }</h2>
                    <p class="states">for (word, health) in system.statuses { { status::word(*health, word) } }</p>
                }
                <h2>{ "Statuses of Argo CD" }</h2>
                <table>
                    <thead><tr><th>{ "Status" }</th><th>{ "Means" }</th><th>{ "A sync wave" }</th></tr></thead>
                    <tbody>
                        for (status, means, wave) in STATUSES {
                            <tr><td>{ status::word(status, status.as_str()) }</td><td>{ means }</td><td>{ wave }</td></tr>
                        }
                    </tbody>
                </table>
                <h2>{ "The sandbox" }</h2>
                <ul>for fact in SANDBOX { <li>{ prose(fact) }</li> }</ul>
                <h2>{ "Keys" }</h2>
                <dl>for (key, does) in KEYS { <dt><kbd>{ key }</kbd></dt><dd>{ does }</dd> }</dl>
            </div>
            <div>
                <h2>{ "Idioms" }</h2>
                for (title, code) in IDIOMS.split("\n\n").filter_map(|it| it.split_once('\n')) {
                    <figure>
                        <figcaption>{ title.trim_start_matches("-- ") }</figcaption>
                        <pre>{ code.trim_end() }</pre>
                    </figure>
                }
            </div>
        </div>
    }
}
