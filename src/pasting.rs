//! Hands the core what is pasted or dropped, and what a worker then reads in the panes.
//!
//! `healthpad_ide::paste` decides what any of it means.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::file::File;
use gloo::file::futures::read_as_bytes;
use gloo::utils::document;
use healthpad_ide::MAX_UNPACKED_BYTES;
use healthpad_ide::paste::{self, Dropped};
use jobs::panes::ReadPanes;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Element};
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::panes::config::use_overview;
use crate::panes::folder;
use crate::scheduler::{Latest, use_job};
use crate::state::Action;
use crate::storage::Opened;
use crate::store::{Store, use_app_state, use_store};
use crate::{catalogs, editor};

/// Draws nothing.
#[component]
pub fn Pasting() -> Html {
    let (state, store) = (use_app_state(), use_store());
    let (contents, overview) = (use_contents(), use_overview());
    let workspace = &state.workspace;
    use_effect_with(store.clone(), |store| {
        let listeners = [
            listen("paste", store, on_paste),
            listen("drop", store, on_drop),
        ];
        move || drop(listeners)
    });

    let awaited = contents
        .current()
        .filter(|contents| state.memory.awaits(workspace, contents));
    use_delivery(awaited.cloned().map(paste::Event::Read));
    let overview = overview
        .current()
        .filter(|_| workspace.system().features.lookup);
    let check = overview.and_then(|read| workspace.check_among(&read.checks, read.suggested));
    use_delivery(check.cloned().map(paste::Event::ConfigRead));
    Html::default()
}

#[hook]
pub fn use_contents() -> Latest<ReadPanes> {
    let state = use_app_state();
    let earlier = state.memory.earlier_resource(&state.workspace);
    use_job(Some(ReadPanes {
        workspace: state.workspace.clone(),
        earlier: earlier.map(|bytes| String::from_utf8_lossy(bytes).into()),
    }))
}

/// Dispatches what a worker has read, unless the texts have changed since.
#[hook]
fn use_delivery(event: Option<paste::Event>) {
    let (state, store) = (use_app_state(), use_store());
    let (revision, place) = (state.revision, (state.opened, state.workspace.is_vacant()));
    use_effect_with((event, place), move |(event, _)| {
        if let Some(event) = event.clone().filter(|_| state.revision == revision) {
            store.dispatch(Action::Paste(event));
        }
    });
}

/// Opens a file that was chosen for a pane's file, or dropped beside the panes.
pub async fn open_file(chosen: File, onto: Option<String>, store: Store) {
    let name = chosen.name();
    let refuse = |cause| store.report_problem(format!("{name} was not opened: {cause}."));
    let text = match read_text(&chosen).await {
        Ok(text) => text,
        Err(cause) => return refuse(cause),
    };
    match (Dropped::of(&text), editor::check_size(text.len())) {
        (Dropped::Workspace(Ok(workspace)), _) => store.open(Opened::fresh(workspace)),
        (Dropped::Workspace(Err(error)), _) => store.report_problem(error),
        (Dropped::Catalog, _) => catalogs::open_file(&store, chosen),
        (Dropped::Text, Err(cause)) => refuse(cause),
        (Dropped::Text, Ok(())) => {
            store.dispatch(Action::Paste(paste::Event::Dropped { name, text, onto }))
        }
    }
}

async fn read_text(file: &File) -> Result<String, String> {
    if file.size() > MAX_UNPACKED_BYTES as u64 {
        let limit = MAX_UNPACKED_BYTES >> 20;
        return Err(format!(
            "it is over the workspace size limit of {limit} MiB"
        ));
    }
    let bytes = read_as_bytes(file)
        .await
        .map_err(|_| "it is a folder, or cannot be read")?;
    const NOT_TEXT: &str = "it is not UTF-8 text. If it is UTF-16, as PowerShell's > writes it, \
        paste its text or save it as UTF-8";
    Ok(String::from_utf8(bytes).map_err(|_| NOT_TEXT)?)
}

/// For what lands outside the panes, which see to their own.
fn listen(name: &'static str, store: &Store, handle: fn(&Event, &Store)) -> EventListener {
    let store = store.clone();
    EventListener::new_with_options(
        &document(),
        name,
        EventListenerOptions::default(),
        move |event| {
            let target = event
                .target()
                .and_then(|target| target.dyn_into::<Element>().ok());
            let owner = target.and_then(|target| {
                target
                    .closest(".pane, .editor, input, textarea, dialog")
                    .ok()?
            });
            if owner.is_none() {
                handle(event, &store);
            }
        },
    )
}

fn on_paste(event: &Event, store: &Store) {
    let data = event.unchecked_ref::<ClipboardEvent>().clipboard_data();
    if let Some(text) = data.and_then(|data| data.get_data("text/plain").ok()) {
        store.dispatch(Action::Paste(paste::Event::Pasted(text)));
    }
}

fn on_drop(event: &Event, store: &Store) {
    let data = event.unchecked_ref::<DragEvent>().data_transfer();
    let data = data.filter(|data| !folder::is_whole_check(data));
    if let Some(file) = data.and_then(|data| data.files()?.get(0)) {
        spawn_local(open_file(file.into(), None, store.clone()));
    }
}
