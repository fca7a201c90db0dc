//! The class in `static/editor/editor.ts`.

use wasm_bindgen::prelude::*;
use web_sys::Element;

/// `Ask` in `static/editor/assist.ts`.
pub type Ask = Closure<dyn Fn(String, String, String) -> js_sys::Promise>;

/// `onEdit` in that class.
pub type OnEdit = Closure<dyn Fn(String, Option<String>, bool) -> bool>;

#[wasm_bindgen(raw_module = "glue/editor/editor")]
extern "C" {
    #[wasm_bindgen(js_name = Editor)]
    pub type CodeMirror;

    #[wasm_bindgen(constructor, js_class = Editor)]
    pub fn new(
        parent: &Element,
        label: &str,
        language: &str,
        hint: &str,
        on_edit: &OnEdit,
        refuses_paste: &Closure<dyn Fn(usize) -> bool>,
    ) -> CodeMirror;

    #[wasm_bindgen(method, js_class = Editor)]
    pub fn open(this: &CodeMirror, workspace: u32, file: &str, text: &str);

    #[wasm_bindgen(method, js_class = Editor)]
    pub fn replace(this: &CodeMirror, text: &str, stands_in: bool);

    #[wasm_bindgen(method, js_class = Editor)]
    pub fn wrap(this: &CodeMirror, wraps: bool);

    #[wasm_bindgen(method, js_class = Editor, js_name = startFollowing)]
    pub fn start_following(this: &CodeMirror);

    #[wasm_bindgen(method, js_class = Editor, js_name = isFollowing)]
    pub fn is_following(this: &CodeMirror) -> bool;

    #[wasm_bindgen(method, js_class = Editor)]
    pub fn follow(this: &CodeMirror, place: usize);

    #[wasm_bindgen(method, js_class = Editor)]
    pub fn text(this: &CodeMirror) -> String;

    /// Takes a JSON list of changes.
    #[wasm_bindgen(method, js_class = Editor)]
    pub fn change(this: &CodeMirror, changes: &str);

    #[wasm_bindgen(method, js_class = Editor)]
    pub fn assist(this: &CodeMirror, ask: &Ask);

    /// Takes a JSON list of marks.
    #[wasm_bindgen(method, js_class = Editor)]
    pub fn mark(this: &CodeMirror, layer: &str, marks: &str);

    #[wasm_bindgen(method, js_class = Editor)]
    pub fn reveal(this: &CodeMirror, from: usize, to: usize);

    #[wasm_bindgen(method, js_class = Editor)]
    pub fn destroy(this: &CodeMirror);
}
