//! Which editor shows which file, and the marks that each file has, shown or not.

use std::cell::RefCell;
use std::rc::Rc;

use healthpad_ide::Edit;
use healthpad_ide::Span;
use yew::Callback;

use super::binding::CodeMirror;
use super::changes::changes;
use super::positions::Positions;

thread_local! {
    static EDITORS: RefCell<Vec<Open>> = RefCell::default();
    static LAYERS: RefCell<Vec<Layer>> = RefCell::default();
}

#[derive(Clone)]
struct Open {
    file: String,
    editor: Rc<CodeMirror>,
    /// Shows the editor on a screen that has room for one pane only.
    come_forward: Callback<()>,
}

struct Layer {
    file: String,
    name: &'static str,
    /// As JSON.
    marks: String,
}

/// Selects bytes of a file and scrolls to them, if an editor shows that file.
pub fn reveal(file: &str, span: &Span) {
    if let Some(open) = open_on(file) {
        open.come_forward.emit(());
        let positions = Positions::of(&open.editor.text());
        (open.editor).reveal(positions.at(span.start), positions.at(span.end));
    }
}

/// Scrolls to a byte of a file, and leaves the focus and the pane on show as they are.
pub fn scroll_to(file: &str, offset: usize) {
    if let Some(editor) = editor_of(file) {
        editor.follow(Positions::of(&editor.text()).at(offset));
    }
}

/// Makes edits to `text` as if the user had typed them. Does nothing, and says so, unless an editor
/// shows the file with that very text.
pub fn edit(file: &str, text: &str, edits: &[Edit]) -> bool {
    let editor = editor_of(file).filter(|editor| editor.text().lines().eq(text.lines()));
    let changes = serde_json::to_string(&changes(edits, &Positions::of(text)));
    let changes = changes.expect("changes are plain data");
    editor.map(|editor| editor.change(&changes)).is_some()
}

pub fn set_layer(file: &str, name: &'static str, marks: Option<String>) {
    let is_this = |layer: &mut Layer| layer.file == file && layer.name == name;
    let before = LAYERS.with_borrow_mut(|layers| layers.extract_if(.., is_this).next());
    if let Some(editor) = editor_of(file).filter(|_| before.is_some() || marks.is_some()) {
        editor.mark(name, marks.as_deref().unwrap_or("[]"));
    }
    let file = file.to_owned();
    LAYERS.with_borrow_mut(|layers| layers.extend(marks.map(|marks| Layer { file, name, marks })));
}

/// Notes that the editor has just opened the file, and draws that file's marks.
pub fn add(file: &str, editor: &Rc<CodeMirror>, come_forward: Callback<()>) {
    let open = Open {
        file: file.to_owned(),
        editor: editor.clone(),
        come_forward,
    };
    EDITORS.with_borrow_mut(|editors| editors.push(open));
    LAYERS.with_borrow(|layers| {
        for layer in layers.iter().filter(|layer| layer.file == file) {
            editor.mark(layer.name, &layer.marks);
        }
    });
}

pub fn remove(editor: &Rc<CodeMirror>) {
    EDITORS.with_borrow_mut(|editors| editors.retain(|open| !Rc::ptr_eq(&open.editor, editor)));
}

fn editor_of(file: &str) -> Option<Rc<CodeMirror>> {
    open_on(file).map(|open| open.editor)
}

fn open_on(file: &str) -> Option<Open> {
    EDITORS.with_borrow(|editors| editors.iter().find(|open| open.file == file).cloned())
}
