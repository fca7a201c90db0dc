//! A check's folder in and out: by the title bar's menus, or dropped anywhere on the page.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::file::futures::read_as_bytes;
use gloo::utils::document;
use healthpad_ide::{
    Cases, Folder, FolderError, MAX_FILES, MAX_UNPACKED_BYTES, Question, Workspace, is_plain_path,
};
use jobs::cases::RunCases;
use jobs::folder::{ExportZip, FindPlace, Found, OpenFolder, is_zip};
use js_sys::{Array, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{DataTransfer, HtmlInputElement};
use yew::prelude::*;

use super::cases::{record_all, unrecorded, use_cases};
use super::text::counted;
use crate::scheduler::{self, use_job};
use crate::state::{Action, Notice};
use crate::storage::Opened;
use crate::store::{Store, use_app_state, use_store};
use crate::{icon, transfer};

const BOX: &str = "M3 5h18v4H3zM5 9v10h14V9M10 13h4";

#[wasm_bindgen(raw_module = "glue/folder")]
extern "C" {
    #[wasm_bindgen(js_name = hasFolder)]
    fn has_folder(data: &DataTransfer) -> bool;

    #[wasm_bindgen(js_name = droppedFiles)]
    fn dropped_files(data: &DataTransfer, skip: &JsValue, most: usize) -> Promise;

    // `catch` gives it a shim. wasm-bindgen repeats a module's key for each import without one.
    #[wasm_bindgen(js_name = chosenFiles, catch)]
    fn chosen_files(input: &HtmlInputElement) -> Result<JsValue, JsValue>;
}

/// Whether a drop is a whole check, and not one pane's text.
pub fn is_whole_check(data: &DataTransfer) -> bool {
    let first = data.files().and_then(|files| files.get(0));
    has_folder(data) || first.is_some_and(|file| is_zip(&file.name()))
}

#[component]
pub fn OpenMenu() -> Html {
    let store = use_store();
    let (folder_picker, zip_picker) = (use_node_ref(), use_node_ref());
    use_effect_with(store.clone(), |store| {
        let listeners = listen_for_drops(store.clone());
        move || drop(listeners)
    });

    let pick = |picker: &NodeRef| {
        let picker = picker.clone();
        move |_| {
            picker
                .cast::<HtmlInputElement>()
                .iter()
                .for_each(|picker| picker.click())
        }
    };
    let onchange = Callback::from({
        let store = store.clone();
        move |event: Event| {
            let picker: HtmlInputElement = event.target_unchecked_into();
            let files = chosen_files(&picker).map_or_else(
                |error| Promise::reject(&error),
                |files| Promise::resolve(&files),
            );
            spawn_local(open(files, store.clone()));
            picker.set_value("");
        }
    });
    html! {
        <>
            <button class="button" popovertarget="folder-menu">
                { icon::draw(icon::FOLDER) }<span class="wide-only">{ "Open" }</span>
            </button>
            <section id="folder-menu" class="menu commands" popover="auto" aria-label="Open">
                <p>{ "A check with its cases, laid out as in Argo CD's repository. You can also drop one on the page." }</p>
                <button class="button" popovertarget="folder-menu" onclick={pick(&folder_picker)}>
                    { icon::draw(icon::FOLDER) }{ "Open a folder" }
                </button>
                <button class="button" popovertarget="folder-menu" onclick={pick(&zip_picker)}>
                    { icon::draw(BOX) }{ "Open a zip" }
                </button>
                <input type="file" hidden=true webkitdirectory=true ref={folder_picker} onchange={onchange.clone()} />
                <input type="file" hidden=true accept=".zip" ref={zip_picker} {onchange} />
            </section>
        </>
    }
}

/// The Export menu's part about the zip. `menu` is that menu's id.
#[hook]
pub fn use_zip_export(menu: &'static str) -> Html {
    let (state, store, latest) = (use_app_state(), use_store(), use_cases());
    let unsettled = latest.answer().map(|cases| {
        html! {
            <>
                for (count, fault) in [(failing(cases), "failing"), (unrecorded(cases).count(), "unrecorded")] {
                    if count > 0 { <p>{ format!("Not ready to commit: {}.", counted(count, &format!("{fault} case"))) }</p> }
                }
                { latest.current().and_then(|cases| record_all(cases, &state, &store)) }
            </>
        }
    });
    let disabled = state.workspace.files.is_empty();
    let place = use_job(Some(FindPlace(state.workspace.clone())));
    let named = state.workspace.settings.folder.clone().unwrap_or_default();
    let is_refused = !named.trim().is_empty() && !is_plain_path(named.trim().trim_matches('/'));
    let oninput = store.on(|event: InputEvent| {
        let place = event.target_unchecked_into::<HtmlInputElement>().value();
        Action::change(|workspace| {
            workspace.settings.folder = Some(place).filter(|place| !place.is_empty())
        })
    });
    let onclick = move |_| spawn_local(export(state.question(), store.clone()));
    html! {
        <div class="commands">
            <label class="menu-row">
                <span class="muted">{ "Folder" }</span>
                <input class="field" spellcheck="false" placeholder={place.answer().cloned()} value={named} {oninput} />
            </label>
            if let Some(place) = place.answer().filter(|_| is_refused) {
                <p>{ format!("That is not a path like example.com/Widget, so the zip holds {place}.") }</p>
            }
            <button class="button" popovertarget={menu} {disabled} {onclick}>
                { icon::draw(icon::DOWNLOAD) }{ "Export as zip" }
            </button>
            { unsettled }
        </div>
    }
}

fn listen_for_drops(store: Store) -> [EventListener; 2] {
    ["dragover", "drop"].map(|name| {
        let store = store.clone();
        let options = EventListenerOptions::enable_prevent_default();
        EventListener::new_with_options(&document(), name, options, move |event| {
            let data = event.unchecked_ref::<DragEvent>().data_transfer();
            let Some(data) = data.filter(|data| data.types().includes(&"Files".into(), 0)) else {
                return;
            };
            // Or the browser would leave the page to show the file.
            event.prevent_default();
            if name == "drop" && is_whole_check(&data) {
                let skip = Closure::<dyn Fn(String) -> bool>::new(|path: String| {
                    Folder::is_clutter(&path)
                });
                let files = dropped_files(&data, &skip.into_js_value(), MAX_FILES + 1);
                spawn_local(open(files, store.clone()));
            }
        })
    })
}

/// `files` gives pairs of a path and a file.
async fn open(files: Promise, store: Store) {
    let found = async { scheduler::call(read(files).await?).await.flatten() };
    let Found {
        tree,
        workspace,
        left_out,
    } = match found.await {
        Ok(found) => found,
        Err(cause) => return store.report_problem(format!("Nothing was opened. {cause}")),
    };
    let mut problems = Vec::new();
    match (workspace, tree) {
        (Some(workspace), _) => store.open(Opened::fresh(workspace)),
        (None, None) => problems.push("There is no health.lua in it, nor any other check.".into()),
        (None, Some(tree)) => crate::catalogs::open_tree(&store, tree),
    }
    const MOST_NAMED: usize = 3;
    problems.extend(left_out.iter().take(MOST_NAMED).cloned());
    if left_out.len() > MOST_NAMED {
        problems.push(format!("So are {} more.", left_out.len() - MOST_NAMED));
    }
    if !problems.is_empty() {
        store.report_problem(problems.join(" "));
    }
}

/// Checks the limits before it reads anything.
async fn read(files: Promise) -> Result<OpenFolder, String> {
    let files = JsFuture::from(files).await;
    let files: Array = files
        .map_err(|_| "The folder cannot be read.")?
        .unchecked_into();
    let files = files.iter().map(|pair| {
        let pair: Array = pair.unchecked_into();
        let file = gloo::file::File::from(pair.get(1).unchecked_into::<web_sys::File>());
        (pair.get(0).as_string().unwrap_or_default(), file)
    });
    let files: Vec<_> = files
        .filter(|(path, _)| !Folder::is_clutter(path))
        .collect();
    check_limits(files.iter().map(|(_, file)| file)).map_err(|error| error.to_string())?;
    let mut dropped = Workspace::default();
    for (path, file) in files {
        let bytes = read_as_bytes(&file).await;
        dropped.set_file(&path, bytes.map_err(|_| format!("{path} cannot be read."))?);
    }
    Ok(OpenFolder { dropped })
}

pub fn check_limits<'a>(
    files: impl ExactSizeIterator<Item = &'a gloo::file::File>,
) -> Result<(), FolderError> {
    if files.len() > MAX_FILES {
        return Err(FolderError::TooManyFiles);
    }
    match files.map(|file| file.size()).sum::<u64>() > MAX_UNPACKED_BYTES as u64 {
        true => Err(FolderError::TooLarge),
        false => Ok(()),
    }
}

async fn export(question: Question, store: Store) {
    let workspace = question.workspace.clone();
    let destination = match workspace.system().runs_lua() {
        true => "resource_customizations",
        false => "your repository",
    };
    let cases = scheduler::call(RunCases(question)).await;
    let exported = match scheduler::call(ExportZip(workspace)).await.flatten() {
        Ok(exported) => exported,
        Err(cause) => return store.report_problem(cause),
    };
    let folder = exported.folder;
    transfer::download(&format!("{}.zip", folder.replace('/', "_")), &exported.zip);
    let done = format!("Unzip it into {destination}. It holds {folder}.");
    let mut faults = match exported.left_out {
        Ok(0) => String::new(),
        Ok(count) => format!(
            " Its tests leave out {}.",
            counted(count, "unrecorded case")
        ),
        Err(cause) => format!(" Its tests may fail: {cause}"),
    };
    match cases.map(|cases| failing(&cases)) {
        Ok(0) => {}
        Ok(count) => faults += &format!(" It has {}.", counted(count, "failing case")),
        Err(_) => faults += " Its cases could not be run.",
    }
    store.dispatch(Action::Notify(match faults.is_empty() {
        true => Notice::Done(done),
        false => Notice::Problem(done + &faults),
    }));
}

fn failing(cases: &Cases) -> usize {
    let failing = cases.list.iter().filter(|case| case.passed == Some(false));
    failing.count()
}
