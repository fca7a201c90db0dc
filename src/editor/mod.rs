//! A CodeMirror editor on one file of the workspace.

mod assist;
mod binding;
mod changes;
mod deciding;
mod marks;
mod positions;
mod registry;

use std::rc::Rc;

use gloo::utils::document;
use healthpad_ide::paste::Event;
use healthpad_ide::{MAX_TEXT_BYTES, Workspace};
use wasm_bindgen::closure::Closure;
use yew::prelude::*;

use self::binding::{Ask, CodeMirror, OnEdit};
pub use self::marks::{Look, Mark, use_marks};
use self::positions::Positions;
pub use self::registry::{edit, reveal, scroll_to};
use crate::judging;
use crate::layout::Area;
use crate::state::Action;
use crate::store::{Store, use_app_state, use_store};

/// Only `file` may change. To change the others, give the editor a new `key`.
#[derive(PartialEq, Properties)]
pub struct Props {
    /// The file's name in the workspace.
    pub file: String,
    pub label: &'static str,
    /// A key of `languages` in `static/editor/languages.ts`.
    pub language: &'static str,
    /// Shown while the file is empty.
    pub hint: &'static str,
    /// Whether it holds the check on show, and so has writing help in any language.
    #[prop_or_default]
    pub is_check: bool,
    /// The tab that it is under on a small screen.
    #[prop_or(Area::Details)]
    pub area: Area,
}

/// The editor leads and the state follows, except when `opened` or `replaced` counts up, or
/// another bundled script is on show.
#[component]
pub fn Editor(props: &Props) -> Html {
    let state = use_app_state();
    let store = use_store();
    // Replaced on each render, because a handle keeps alive every state that was read through it.
    let latest = use_mut_ref(|| (String::new(), state.clone()));
    latest.replace((props.file.clone(), state.clone()));

    let come_forward = {
        let area = props.area;
        store.on(move |()| Action::ShowArea(area))
    };
    let view = use_memo((), |()| {
        let workspace = {
            let latest = latest.clone();
            move || {
                let (file, state) = latest.borrow().clone();
                let mut workspace = state.workspace.clone();
                workspace.settings.open_libs |= state.memory.bundled_in(&workspace).is_some();
                // Writing help takes any Lua for the health script, but an action has no open libraries.
                workspace.settings.open_libs &= !file.starts_with("actions/");
                workspace
            }
        };
        View::new(
            props,
            store.clone(),
            workspace,
            move |text, pasted, is_new| {
                let (file, state) = latest.borrow().clone();
                let replaced = state.replaced;
                store.dispatch(Action::Paste(Event::Edited { file, text, pasted }));
                if is_new {
                    store.dispatch(Action::Arrived);
                }
                // Before the editor draws the key, so that a worker can run meanwhile.
                judging::ask_at_once(&state, &store);
                state.replaced == replaced
            },
        )
    });

    use_effect_with(state.layout.wraps, {
        let editor = view.editor.clone();
        move |wraps| editor.wrap(*wraps)
    });
    use_effect_with((props.file.clone(), state.opened), {
        let (editor, state) = (view.editor.clone(), state.clone());
        move |(file, opened): &(String, u32)| {
            editor.open(*opened, file, &state.text(file));
            registry::add(file, &editor, come_forward);
            move || registry::remove(&editor)
        }
    });
    let is_vacant = props.file == Workspace::SCRIPT && state.workspace.has_room_for_bundled();
    let bundled = is_vacant.then(|| state.text(&props.file).into_owned());
    use_effect_with((state.replaced, bundled), {
        let (editor, file, state) = (view.editor.clone(), props.file.clone(), state.clone());
        move |_| editor.replace(&state.text(&file), is_vacant)
    });
    use_following(&view.editor, &props.file);

    Html::VRef(view.parent.clone().into())
}

/// After a paste, or on opening a case, keeps what decided in view until the user types or scrolls.
#[hook]
fn use_following(editor: &Rc<CodeMirror>, file: &str) {
    let state = use_app_state();
    use_effect_with(state.arrivals, {
        let editor = editor.clone();
        move |_| editor.start_following()
    });
    let (editor, file) = (editor.clone(), file.to_owned());
    let answered = state.current_report().map(|_| state.answers);
    use_effect_with((answered, state.arrivals), move |_| {
        if editor.is_following()
            && let Some(place) = deciding::place_in(&file, &state)
        {
            let text = state.text(&file);
            editor.follow(Positions::of(&text).at(place.start.min(text.len())));
        }
    });
}

/// Refuses a text that no check could use, and that would only stall the editor.
pub fn check_size(bytes: usize) -> Result<(), String> {
    match bytes {
        ..=MAX_TEXT_BYTES => Ok(()),
        _ => Err(format!(
            "it is over the size limit of {} MiB",
            MAX_TEXT_BYTES >> 20
        )),
    }
}

struct View {
    parent: web_sys::Element,
    editor: Rc<CodeMirror>,
    _on_edit: OnEdit,
    _refuses_paste: Closure<dyn Fn(usize) -> bool>,
    _ask: Ask,
}

impl View {
    fn new(
        props: &Props,
        store: Store,
        workspace: impl Fn() -> Workspace + 'static,
        on_edit: impl Fn(String, Option<String>, bool) -> bool + 'static,
    ) -> View {
        let parent = document()
            .create_element("div")
            .expect("div is a valid name");
        parent.set_class_name("editor");
        let on_edit = Closure::new(on_edit);
        let refuses_paste = Closure::new(move |length| {
            let refusal = check_size(length).err();
            refusal
                .inspect(|cause| store.report_problem(format!("The text was not pasted: {cause}.")))
                .is_some()
        });
        let editor = CodeMirror::new(
            &parent,
            props.label,
            props.language,
            props.hint,
            &on_edit,
            &refuses_paste,
        );
        let ask = assist::asker(workspace);
        if props.language == "lua" || props.is_check {
            editor.assist(&ask);
        }
        View {
            parent,
            editor: Rc::new(editor),
            _on_edit: on_edit,
            _refuses_paste: refuses_paste,
            _ask: ask,
        }
    }
}

impl Drop for View {
    fn drop(&mut self) {
        self.editor.destroy();
    }
}
