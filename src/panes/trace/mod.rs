//! Why the verdict is what it is: the sentence, and the Trace tab with its marks in the editors.

mod conditions;
mod fields;
mod lines;

use healthpad_ide::explanation::Explanation;
use healthpad_ide::{Outcome, Report};
use yew::prelude::*;

use super::details::Tab;
use super::text::prose;
use super::warnings::Warning;
use crate::editor::{Look, Mark, reveal, use_marks};
use crate::state::{Action, State};
use crate::store::{use_app_state, use_store, use_verdict_state};

pub const TAB: &str = "Trace";

fn explanation(report: Option<&Report>) -> Option<&Explanation> {
    report?.explanation.as_ref()
}

/// Marks on the check, or none while the answer is about an older text.
fn marks(state: &State, of: impl FnOnce(&Explanation) -> Vec<Mark>) -> Option<Vec<Mark>> {
    let report = state.current_report()?;
    Some(report.explanation.as_ref().map(of).unwrap_or_default())
}

/// The sentence under the verdict.
#[component]
pub fn Why() -> Html {
    let state = use_verdict_state();
    let store = use_store();
    use_marks(state.explained_file(), "why", marks(&state, quiet_marks));
    let (Some(report), Some(why)) = (state.report(), explanation(state.report())) else {
        return Html::default();
    };
    // An error's line stands beside its status already.
    let is_error = matches!(report.outcome, Outcome::ScriptError(_));
    html! {
        <p class="why" data-testid="why">
            if !is_error { { prose(&why.sentence) }{ " " } }
            <span class="muted">{ &why.consequence }</span>
            if state.tab != Some(TAB) && has_trace(why) {
                { " " }
                <button class="link" onclick={store.on(|_| Action::ShowTab(Some(TAB)))}>{ "Show how" }</button>
            }
        </p>
    }
}

/// What shows even while the tab is closed: the line that decided, and the warnings.
fn quiet_marks(why: &Explanation) -> Vec<Mark> {
    let decided = why.decided.iter().map(|span| Mark {
        span: span.start..span.start,
        look: Look::Lines { class: "decided" },
    });
    decided
        .chain(why.warnings.iter().filter_map(Mark::of))
        .collect()
}

#[component]
pub fn TraceWarning() -> Html {
    let state = use_app_state();
    let Some(warning) = explanation(state.report()).and_then(|why| why.warnings.first()) else {
        return Html::default();
    };
    let (file, span) = (
        state.explained_file().to_owned(),
        warning.span().unwrap_or_default(),
    );
    // In Lua these explain the very verdict on show. In CEL they are traps that may never spring.
    let severe = state.workspace.system().runs_lua();
    html! {
        <Warning {severe} text={warning.message.clone()}>
            <button class="button small" onclick={move |_| reveal(&file, &span)}>
                { format!("Line {}", warning.line().unwrap_or(1)) }
            </button>
        </Warning>
    }
}

fn has_trace(why: &Explanation) -> bool {
    !(why.lines.is_empty() && why.reads.is_empty() && why.conditions.is_empty())
}

#[component]
pub fn TraceTab() -> Html {
    let state = use_app_state();
    // An open tab stays while the text is broken mid-edit, so that the layout does not jump.
    let applies = state.tab == Some(TAB) || explanation(state.report()).is_some_and(has_trace);
    html! { if applies { <Tab name={TAB}><Trace /></Tab> } }
}

#[component]
fn Trace() -> Html {
    let state = use_app_state();
    lines::use_line_marks(&state);
    let Some(why) = explanation(state.report()).filter(|why| has_trace(why)) else {
        return html! { <p class="muted">{ "Nothing ran, so there is nothing to trace." }</p> };
    };
    let cut = why.cut.then_some(
        "The run was too long to follow, so the trace was cut. It shows the start only.",
    );
    let remarks = cut
        .into_iter()
        .chain(why.warnings.iter().map(|warning| warning.message.as_str()))
        .chain(why.remarks.iter().map(String::as_str));
    html! {
        <div class="trace">
            { for remarks.map(|remark| html! { <p class="remark">{ prose(remark) }</p> }) }
            <conditions::Conditions />
            <fields::Fields />
        </div>
    }
}
