//! Hands the core what is pasted or dropped, and what a worker then reads in the panes.
//!
//! `healthpad_ide::paste` decides what any of it means.

use std::sync::Arc;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::file::File;
use gloo::file::futures::read_as_bytes;
use gloo::utils::document;
use healthpad_ide::MAX_UNPACKED_BYTES;
use healthpad_ide::paste::{self, Dropped};
use jobs::panes::ReadPanes;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Element, FileList};
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::panes::config::use_overview;
use crate::panes::folder;
use crate::scheduler::{Latest, use_job};
use crate::state::{Action, Notice, Successor};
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
            listen(
                "paste",
                ".pane, .editor, input, textarea, dialog",
                store,
                on_paste,
            ),
            listen("drop", ".pane, dialog", store, on_drop),
        ];
        move || drop(listeners)
    });
    use_effect_with(state.replaced, {
        let (successor, edited) = (state.successor.clone(), state.edited);
        move |_| {
            successor
                .iter()
                .for_each(|next| go_on(next, edited, &store))
        }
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

/// Opens what a paste has made of the workspace, which itself stays under Workspaces.
fn go_on(successor: &Successor, was_edited: bool, store: &Store) {
    const KEPT: &str = "Your earlier work is kept under Workspaces.";
    let is_kept = store.save() && was_edited;
    store.open(Opened::own(successor.workspace.clone()));
    match (&successor.notice, is_kept) {
        (Some(notice), true) => store.report_problem(format!("{notice} {KEPT}")),
        (Some(notice), false) => store.report_problem(notice),
        (None, true) => store.dispatch(Action::Notify(Notice::Done(KEPT.into()))),
        (None, false) => {}
    }
}

#[hook]
pub fn use_contents() -> Latest<ReadPanes> {
    let state = use_app_state();
    let earlier = state.memory.earlier_texts(&state.workspace);
    let text = |bytes: &Arc<[u8]>| String::from_utf8_lossy(bytes).into();
    use_job(Some(ReadPanes {
        workspace: state.workspace.clone(),
        earlier: earlier.map(|texts| texts.iter().map(text).collect()),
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

/// Opens what was chosen for a pane's file, or dropped on it or beside the panes.
pub fn open_files(files: FileList, onto: Option<String>, store: &Store) {
    let files = (0..files.length()).filter_map(|index| files.get(index));
    let (mut files, store): (Vec<_>, _) = (files.map(File::from).collect(), store.clone());
    match files.len() {
        0 => {}
        1 => spawn_local(open_file(files.remove(0), onto, store)),
        _ => spawn_local(open_several(files, store)),
    }
}

async fn open_several(files: Vec<File>, store: Store) {
    if let Err(error) = folder::check_limits(files.iter()) {
        return store.report_problem(format!("Nothing was opened. {error}"));
    }
    let mut texts = Vec::new();
    for file in files {
        let text = read_text(&file).await;
        let text = text.and_then(|text| editor::check_size(text.len()).map(|()| text));
        texts.push((file.name(), text));
    }
    store.dispatch(Action::Paste(paste::Event::DroppedSeveral(texts)));
}

async fn open_file(chosen: File, onto: Option<String>, store: Store) {
    let name = chosen.name();
    let refuse = |cause| store.report_problem(format!("{name} was not opened: {cause}."));
    let text = match read_text(&chosen).await {
        Ok(text) => text,
        Err(cause) => return refuse(cause),
    };
    match (Dropped::of(&text), editor::check_size(text.len())) {
        (Dropped::Workspace(Ok(workspace)), _) => store.open(Opened::linked(workspace)),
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

/// For what lands outside the `owners`, which see to their own.
fn listen(
    name: &'static str,
    owners: &'static str,
    store: &Store,
    handle: fn(&Event, &Store),
) -> EventListener {
    let store = store.clone();
    EventListener::new_with_options(
        &document(),
        name,
        EventListenerOptions::default(),
        move |event| {
            let target = event
                .target()
                .and_then(|target| target.dyn_into::<Element>().ok());
            let owner = target.and_then(|target| target.closest(owners).ok()?);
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
    if let Some(files) = data.and_then(|data| data.files()) {
        open_files(files, None, store);
    }
}
