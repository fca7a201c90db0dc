//! Which lines ran, in the editor.

use healthpad_ide::explanation::Explanation;
use healthpad_ide::line_spans;
use yew::prelude::*;

use crate::editor::{Look, Mark, use_marks};
use crate::state::State;

#[hook]
pub fn use_line_marks(state: &State) {
    let file = state.explained_file();
    let marks = super::marks(state, |why| line_marks(why, &state.text(file)));
    use_marks(file, "trace-lines", marks);
}

fn line_marks(why: &Explanation, text: &str) -> Vec<Mark> {
    let lines: Vec<_> = line_spans(text).collect();
    let mark = |&(line, ran): &(u32, bool)| {
        let start = lines.get(line as usize - 1)?.start;
        let class = if ran { "ran" } else { "not-run" };
        Some(Mark {
            span: start..start,
            look: Look::Lines { class },
        })
    };
    why.lines.iter().filter_map(mark).collect()
}
