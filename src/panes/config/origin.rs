//! What the verdict says of a check that the lookup found.

use healthpad_ide::explanation::Read;
use healthpad_ide::{Origin, Outcome, Report, Source};
use jobs::verdict::deciding_fields;
use yew::prelude::*;

use super::{lookup, place, place_of};
use crate::editor::{Look, Mark, reveal, use_marks};
use crate::panes::text::{breakable, shortened};
use crate::state::{Action, State};
use crate::store::{Store, use_verdict_state};

const FIELDS_SHOWN: usize = 4;

/// Where the verdict came from, unless the page's own words for a script say it all.
pub fn origin(state: &State, store: &Store) -> Option<Html> {
    let (found, report) = (state.provenance()?, state.report()?);
    if matches!(&report.outcome, Outcome::Verdict(verdict) if verdict.source == Source::PendingDeletion)
    {
        return None;
    }
    let subject = shortened(&report.subject.as_ref()?.to_string());
    let onclick = store.on(|_| Action::ShowTab(Some(lookup::TAB)));
    let link = |text: String| html! { <button class="link" {onclick}>{ text }</button> };
    let Some(winner) = found.route.winner() else {
        return Some(
            html! { <>{ "From " }{ link("the lookup".into()) }{ format!(", for {subject}") }</> },
        );
    };
    let in_file = found
        .failure
        .as_ref()
        .filter(|failure| Some(failure.file.as_str()) == state.workspace.config_name());
    let system = state.workspace.system().name;
    let source = match (winner.origin, &found.failure) {
        _ if found.is_own
            && in_file.is_none()
            && (winner.line.is_none() || report.outcome.status().is_none()) =>
        {
            return None;
        }
        (_, Some(failure)) => {
            return Some(
                html! { <>{ "The script failed at " }{ place(failure, state, store) }</> },
            );
        }
        (Origin::BuiltIn, _) => link(format!("{system}'s built-in check")),
        (Origin::Bundled, _) => {
            html! { <>{ link(format!("{system}'s bundled check")) }{ " " }{ &winner.key }</> }
        }
        _ => place_of(winner.file.as_deref()?, winner.line, state, store),
    };
    Some(html! { <>{ "From " }{ source }{ format!(", for {subject}") }</> })
}

fn deciding(report: Option<&Report>) -> &[Read] {
    let explanation = report.and_then(|report| report.explanation.as_ref());
    explanation.map_or(&[], |why| &why.reads[..why.deciding])
}

/// The fields that decided, in the resource. Those of fixed rules also stand under the verdict.
#[component]
pub fn DecidingFields() -> Html {
    let state = use_verdict_state();
    let file = state.workspace.shown_resource();
    let marks = state.current_report().map(|report| {
        let fields = report.explanation.iter().flat_map(deciding_fields);
        let present = fields.filter(|read| read.value.is_some());
        let spans = present.filter_map(|read| read.in_resource.clone());
        spans
            .map(|span| Mark {
                span,
                look: Look::Lines { class: "decided" },
            })
            .collect()
    });
    use_marks(file, "deciding", marks);
    let reads = deciding(state.report());
    let field = |read: &Read| {
        let (file, span) = (file.to_owned(), read.in_resource.clone());
        html! {
            <li>
                <button class="chip" onclick={move |_| span.iter().for_each(|span| reveal(&file, span))}>
                    <code>{ breakable(&read.path.to_string()) }</code>{ " " }
                    <code class="muted">{ read.value.as_deref().unwrap_or("absent") }</code>
                </button>
            </li>
        }
    };
    html! {
        if !reads.is_empty() {
            <ul class="deciding" aria-label="Fields that decided">{ for reads.iter().take(FIELDS_SHOWN).map(field) }</ul>
        }
    }
}
