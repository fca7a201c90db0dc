//! Texts from reports, as the page shows them.

use healthpad_ide::diff::Line;
pub use healthpad_ide::prose::counted;
use healthpad_ide::{Identity, Span, SystemInfo};
use yew::prelude::*;

use crate::editor::reveal;

/// Laying out megabytes of text would stall every keystroke.
const MAX_SHOWN_BYTES: usize = 20_000;

/// One of our own sentences, whose `backticks` mark code.
pub fn prose(text: &str) -> Html {
    let text = shortened(text);
    let parts = text
        .split('`')
        .enumerate()
        .map(|(index, part)| match index % 2 {
            0 => html! { { part } },
            _ => html! { <code>{ part }</code> },
        });
    parts.collect()
}

/// A name or a path that wraps between its parts, and not within a word.
pub fn breakable(name: &str) -> Html {
    let parts = name.split_inclusive(['_', '.', '/']);
    parts.map(|part| html! { <>{ part }<wbr /></> }).collect()
}

pub fn shortened(text: &str) -> String {
    let (shown, rest) = text.split_at(text.floor_char_boundary(MAX_SHOWN_BYTES));
    if rest.is_empty() {
        return shown.to_owned();
    }
    format!("{shown}… ({} more bytes are not shown)", rest.len())
}

/// `testdata/not-ready.yaml` as `not-ready`.
pub fn short_name(file: &str) -> &str {
    let name = file.strip_prefix("testdata/").unwrap_or(file);
    name.strip_suffix(".yaml").unwrap_or(name)
}

/// The same for a resource that may be one of several in its file.
pub fn resource_name(file: &str, item: Option<&(usize, Identity)>) -> String {
    match item {
        Some((_, subject)) => shortened(&format!("{} ({subject})", short_name(file))),
        None => short_name(file).into(),
    }
}

/// What a system's users call their check.
pub fn check_noun(system: &SystemInfo) -> &'static str {
    if system.runs_lua() { "script" } else { "check" }
}

/// A button that goes to a place in a file.
pub fn link_to(file: &str, span: Option<Span>, label: String) -> Html {
    let file = file.to_owned();
    let onclick = move |_| span.iter().for_each(|span| reveal(&file, span));
    html! { <button class="link" {onclick}>{ label }</button> }
}

/// The changed lines of a text, or at most so many of them.
pub fn diff(hunks: &[Vec<Line>], most: usize) -> Html {
    let lines = hunks.join(&Line {
        sign: ' ',
        text: "⋮".into(),
    });
    let line = |line: &Line| {
        let text = format!("{} {}\n", line.sign, shortened(&line.text));
        match line.sign {
            '+' => html! { <ins>{ text }</ins> },
            '-' => html! { <del>{ text }</del> },
            _ => html! { <span>{ text }</span> },
        }
    };
    html! {
        <>
            if !lines.is_empty() { <pre class="diff" data-testid="diff">{ for lines.iter().take(most).map(line) }</pre> }
            { left_out(lines.len(), most, "more line") }
        </>
    }
}

pub fn left_out(count: usize, shown: usize, noun: &str) -> Html {
    html! { if count > shown { <p class="muted">{ format!("And {}.", counted(count - shown, noun)) }</p> } }
}

/// A bar for work that takes a while.
pub fn progress(parts: Option<(usize, usize)>, label: &str) -> Html {
    let (value, max) = parts
        .map(|(done, all)| (done.to_string(), all.to_string()))
        .unzip();
    html! { <label class="surveying"><progress {value} {max} />{ label }</label> }
}

/// Yew tells a component of its new neighbour only after the render. Until then, adding a node before an
/// empty component panics if the node after it has just gone. This one never goes.
pub fn fixed_point() -> Html {
    html! { <span hidden=true /> }
}
