//! The fields that were read or looked for. Pointing at one, in the list or in either editor,
//! lights it in all three.

use std::collections::BTreeSet;

use gloo::events::EventListener;
use gloo::utils::document;
use healthpad_ide::Span;
use healthpad_ide::explanation::{Explanation, Read};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use crate::editor::{Look, Mark, reveal, use_marks};
use crate::panes::text::left_out;
use crate::store::use_app_state;

/// More would slow each keystroke. The editors still show them all.
const MOST_LISTED: usize = 100;

#[component]
pub fn Fields() -> Html {
    let state = use_app_state();
    let pointed = use_pointed();
    let is_lit = |place: usize, read: &Read| {
        let mut targets = read.in_check.iter().map(in_check).chain([field(place)]);
        pointed
            .as_ref()
            .is_some_and(|pointed| targets.any(|target| target == *pointed))
    };
    let (script, resource) = (state.explained_file(), state.workspace.shown_resource());
    use_marks(
        script,
        "trace-reads",
        super::marks(&state, |why| check_marks(why, is_lit)),
    );
    use_marks(
        resource,
        "trace-fields",
        super::marks(&state, |why| resource_marks(why, is_lit)),
    );

    let reads = super::explanation(state.report()).map_or(&[][..], |why| &why.reads);
    let row = |(place, read): (usize, &Read)| {
        let files = [script, resource].map(str::to_owned);
        let spans = [read.in_check.first().cloned(), read.in_resource.clone()];
        let onclick = move |_| {
            for (file, span) in files.iter().zip(&spans) {
                span.iter().for_each(|span| reveal(file, span));
            }
        };
        html! {
            <li>
                <button class={classes!(is_lit(place, read).then_some("lit"))} data-target={field(place)} {onclick}>
                    <code>{ read.written.clone().unwrap_or_else(|| read.path.to_string()) }</code>
                    if let Some(value) = &read.value { { " " }<code class="muted">{ value }</code> }
                </button>
            </li>
        }
    };
    // A map that was only passed on the way to one of its fields is not worth a row.
    let passed: BTreeSet<_> = reads
        .iter()
        .filter_map(|read| Some(read.path.0.split_last()?.1))
        .collect();
    let list = |title: &'static str, found: bool| {
        let reads = reads.iter().enumerate();
        let is_listed = |read: &Read| read.walked || !passed.contains(&read.path.0[..]);
        let mut reads =
            reads.filter(|(_, read)| read.value.is_some() == found && (!found || is_listed(read)));
        let rows: Vec<Html> = reads.by_ref().take(MOST_LISTED).map(row).collect();
        let more = reads.count();
        html! {
            if !rows.is_empty() {
                <h3 class="caption">{ title }</h3>
                <ul class={classes!("fields", (!found).then_some("absent"))} aria-label={title}>{ for rows.into_iter() }</ul>
                { left_out(MOST_LISTED + more, MOST_LISTED, "more field") }
            }
        }
    };
    html! {
        <section aria-label="Fields">
            { list("Looked for and absent", false) }
            { list("Fields read", true) }
        </section>
    }
}

/// The `data-target` under the pointer or the keyboard's focus.
#[hook]
fn use_pointed() -> Option<String> {
    let pointed = use_state_eq(|| None);
    let setter = pointed.setter();
    use_effect_with((), move |()| {
        let listeners = ["mouseover", "focusin"].map(|name| {
            let setter = setter.clone();
            EventListener::new(&document(), name, move |event| setter.set(target_of(event)))
        });
        move || drop(listeners)
    });
    (*pointed).clone()
}

fn target_of(event: &Event) -> Option<String> {
    let element: Element = event.target()?.dyn_into().ok()?;
    let target = element.closest("[data-target]").ok()??;
    target.get_attribute("data-target")
}

fn field(place: usize) -> String {
    format!("field {place}")
}

fn in_check(span: &Span) -> String {
    format!("check {span:?}")
}

/// One expression in a loop reads many fields, and is marked once.
fn check_marks(why: &Explanation, is_lit: impl Fn(usize, &Read) -> bool) -> Vec<Mark> {
    let spans_of = |keep: &dyn Fn(usize, &Read) -> bool| -> BTreeSet<(usize, usize)> {
        let reads = why
            .reads
            .iter()
            .enumerate()
            .filter(|(place, read)| keep(*place, read));
        let spans = reads.flat_map(|(_, read)| &read.in_check);
        spans.map(|span| (span.start, span.end)).collect()
    };
    let (lit, found) = (spans_of(&is_lit), spans_of(&|_, read| read.value.is_some()));
    let mark = |ends: (usize, usize)| {
        let span = ends.0..ends.1;
        let class = match (lit.contains(&ends), found.contains(&ends)) {
            (true, _) => "lit",
            (false, true) => "",
            (false, false) => "read-absent",
        };
        let target = in_check(&span);
        let look = Look::Target { class, target };
        Mark { span, look }
    };
    spans_of(&|_, _| true).into_iter().map(mark).collect()
}

/// An absent field has no place of its own, so the nearest one around it stands in when it is lit.
fn resource_marks(why: &Explanation, is_lit: impl Fn(usize, &Read) -> bool) -> Vec<Mark> {
    let mark = |(place, read): (usize, &Read)| {
        let (span, target) = (read.in_resource.clone()?, field(place));
        let look = match (is_lit(place, read), &read.value) {
            (true, Some(_)) => Look::Target {
                class: "read lit",
                target,
            },
            (false, Some(_)) => Look::Target {
                class: "read",
                target,
            },
            (false, None) => return None,
            (true, None) => Look::Text {
                class: "read-absent lit",
                title: String::new(),
            },
        };
        Some(Mark { span, look })
    };
    why.reads.iter().enumerate().filter_map(mark).collect()
}
