//! The Outcomes tab: when the check gives which status.

use healthpad_ide::outcomes::Ruling;
use healthpad_ide::{Question, Workspace, line_span};
use jobs::outcomes::ListOutcomes;
use yew::prelude::*;

use super::config::export::copy;
use super::details::Tab;
use super::findings::LineLink;
use super::status;
use super::text::prose;
use super::translate::Translator;
use super::what_if::opener;
use crate::editor::{Look, Mark, use_marks};
use crate::scheduler::use_job;
use crate::state::{Action, State};
use crate::store::{use_app_state, use_store};

const TAB: &str = "Outcomes";
pub const UNREADABLE: &str = "The check cannot be read.";

/// Nothing is searched until one of them is open.
#[component]
pub fn OutcomesTabs() -> Html {
    let (state, store) = (use_app_state(), use_store());
    let workspace = &state.workspace;
    let has_check = !state.text(workspace.check_file()).trim().is_empty();
    // A check that is pasted alone has no verdict to show, but it has this.
    let opens = has_check && !workspace.has_text(workspace.shown_resource());
    use_effect_with(state.arrivals, move |_| {
        if opens {
            store.dispatch(Action::OfferTab(TAB));
        }
    });
    html! {
        if has_check {
            <Tab name={TAB}><Table /></Tab>
            if workspace.system().runs_lua() { <Tab name="Translate"><Translator /></Tab> }
        }
    }
}

/// About the script in the editor, which may be Argo CD's own.
pub fn question(state: &State) -> Question {
    let mut question = state.question();
    if let Some(bundled) = state.memory.bundled_in(&state.workspace) {
        question
            .workspace
            .set_file(Workspace::SCRIPT, &bundled.script);
        question.workspace.settings.open_libs = true;
    }
    question
}

pub fn searching(progress: Option<(usize, usize)>) -> String {
    match progress {
        Some((tried, 0)) => format!("Searching… {tried} resources tried."),
        Some((done, all)) => format!("Searching… {}%", done * 100 / all),
        None => "Searching…".into(),
    }
}

#[component]
fn Table() -> Html {
    let (state, store) = (use_app_state(), use_store());
    let latest = use_job(Some(ListOutcomes(question(&state))));
    let lit = use_state_eq(Vec::<u32>::new);
    let file = state.workspace.check_file();
    let mark = |&line: &u32| {
        let (span, look) = (
            line_span(&state.text(file), line)?,
            Look::Lines { class: "lit" },
        );
        Some(Mark { span, look })
    };
    use_marks(
        file,
        "outcomes",
        latest
            .current()
            .map(|_| lit.iter().filter_map(mark).collect()),
    );

    let searching = searching(latest.progress());
    let (outcomes, markdown) = match latest.answer() {
        Some(Some(answer)) => answer,
        Some(None) => return prose(UNREADABLE),
        None => return prose(latest.failure().unwrap_or(&searching)),
    };
    let row = |number: String, word: &str, row: &Ruling| {
        let (enter, leave, lines) = (lit.setter(), lit.setter(), row.lines.clone());
        let light = Callback::from(move |()| enter.set(lines.clone()));
        let dim = Callback::from(move |()| leave.set(Vec::new()));
        html! {
            <tr
                aria-current={row.is_shown.then_some("true")}
                onmouseenter={light.reform(drop)} onfocusin={light.reform(drop)}
                onmouseleave={dim.reform(drop)} onfocusout={dim.reform(drop)}
            >
                <td class="muted">{ number }</td>
                <td>{ prose(&row.when) }<p class="muted">{ prose(&row.fault) }</p></td>
                <td>{ status::word(row.status, word) }</td>
                <td>if let Some(&line) = row.lines.first() { <LineLink {line} /> }</td>
                <td>
                    if let Some(example) = &row.example {
                        <button class="link" onclick={opener(&store, &word.to_lowercase(), example)}>{ "Example" }</button>
                    }
                </td>
            </tr>
        }
    };
    let (markdown, copier) = (markdown.clone(), store.clone());
    let onclick = move |_| copy(markdown.clone(), "outcomes.md", "", &copier);
    html! {
        <div class="outcomes" aria-busy={(!latest.is_done()).to_string()}>
            <div class="compare-bar">
                <p role="status">{ prose(if latest.is_slow() { &searching } else { &outcomes.summary }) }</p>
                <button class="link" disabled={!latest.is_done()} {onclick}>{ "Copy as Markdown" }</button>
            </div>
            <table>
                for (at, it) in outcomes.rows.iter().enumerate() { { row((at + 1).to_string(), &it.word, it) } }
                for crash in &outcomes.crashes { { row(String::new(), "Error", crash) } }
            </table>
            for note in &outcomes.notes { <p class="muted">{ prose(note) }</p> }
        </div>
    }
}
