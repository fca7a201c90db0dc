//! Answers `static/editor/assist.ts`, by asking a worker.

use healthpad_ide::{Span, Workspace};
use jobs::writing::{Complete, Describe};
use serde::Serialize;
use wasm_bindgen::closure::Closure;
use wasm_bindgen_futures::future_to_promise;

use super::binding::Ask;
use super::positions::Positions;
use crate::scheduler::call;

#[derive(Serialize)]
struct Placed<T> {
    from: usize,
    to: usize,
    #[serde(flatten)]
    answer: T,
}

pub fn asker(workspace: impl Fn() -> Workspace + 'static) -> Ask {
    Closure::new(move |question, before, after| {
        let answer = answer(workspace(), question, before, after);
        future_to_promise(async { Ok(answer.await.into()) })
    })
}

/// The JSON answer to a question about the place between `before` and `after`. The editor's text
/// counts, since the state may be a keystroke behind.
async fn answer(
    mut workspace: Workspace,
    question: String,
    before: String,
    after: String,
) -> Option<String> {
    let text = format!("{before}{after}");
    workspace.set_file(workspace.check_file(), &text);
    if question == "complete" {
        let completion = call(Complete(workspace, before.len())).await.ok()??;
        place(&text, &completion.span, &completion)
    } else {
        let hover = call(Describe(workspace, before.len())).await.ok()??;
        place(&text, &hover.span, &hover)
    }
}

fn place(text: &str, span: &Span, answer: impl Serialize) -> Option<String> {
    let positions = Positions::of(text);
    let (from, to) = (positions.at(span.start), positions.at(span.end));
    serde_json::to_string(&Placed { from, to, answer }).ok()
}
