//! What-if's findings: all of them in the Findings tab, and the first as the top warning.

use healthpad_ide::what_if::{CUT, Finding, Likelihood, WhatIf};
use jobs::search::Search;
use yew::prelude::*;

use super::findings::FindingRow;
use super::status;
use super::text::{counted, prose};
use super::warnings::Warning;
use crate::icon;
use crate::scheduler::{Latest, use_job};
use crate::state::{Action, Notice};
use crate::store::{Store, use_app_state, use_store};

pub struct Searched(Latest<Search>);

#[hook]
pub fn use_what_if() -> Searched {
    let state = use_app_state();
    // The lookup may have given this resource to another check than the script.
    let applies = state.provenance().is_none_or(|found| found.is_own);
    Searched(use_job(applies.then(|| Search(state.question()))))
}

impl Searched {
    /// None while there is nothing to derive states from.
    pub fn count(&self) -> Option<usize> {
        let applies = self
            .result()
            .is_some_and(|result| result.states > 1 || result.is_cut);
        applies.then(|| self.findings().count())
    }

    /// False where a count of 0 would pass for an all-clear.
    pub fn is_whole(&self) -> bool {
        !self.0.is_slow() && self.result().is_some_and(|result| !result.is_cut)
    }

    fn result(&self) -> Option<&WhatIf> {
        self.0.answer()?.as_ref()
    }

    fn findings(&self) -> impl Iterator<Item = &Finding> {
        let all = self
            .result()
            .into_iter()
            .flat_map(|result| &result.findings);
        all.filter(|finding| !finding.repeats_verdict())
    }
}

#[component]
pub fn WhatIfFindings() -> Html {
    let searched = use_what_if();
    let store = use_store();
    let Some((result, count)) = searched.result().zip(searched.count()) else {
        return Html::default();
    };
    let outcome = match count {
        _ if result.is_cut => format!(". {CUT}"),
        0 if result.findings.is_empty() => ", and found nothing wrong.".into(),
        0 => ", and found nothing else wrong.".into(),
        _ => ".".into(),
    };
    let states = counted(result.states, "state");
    html! {
        <>
            if count > 0 {
                <ul class="findings">
                    for finding in searched.findings() { { row(finding, &store) } }
                </ul>
            }
            <p class="muted findings-note">
                { format!("What-if tried {states} of this resource{outcome}") }
            </p>
        </>
    }
}

fn row(finding: &Finding, store: &Store) -> Html {
    let actions = html! {
        if finding.is_derived {
            <button class="button small" onclick={opener(store, &finding.name, &finding.resource)}>
                { icon::draw(icon::PLUS) }<span>{ "Open" }<span class="wide-only">{ " as a resource" }</span></span>
            </button>
        }
    };
    html! {
        <FindingRow
            severe={is_severe(finding)}
            label={finding.kind.as_str()}
            line={finding.conclusion.line}
            text={finding.summary.clone()}
            {actions}
        >
            <p>{ status::of_conclusion(&finding.conclusion) }</p>
            <p class="muted">
                <span class="likelihood">{ finding.likelihood.label() }</span>{ ". " }
                if !finding.also.is_empty() {
                    { prose(&format!("Also when {}. ", finding.also.join(", or when "))) }
                }
                { prose(&finding.advice) }
            </p>
        </FindingRow>
    }
}

#[component]
pub fn WhatIfWarning() -> Html {
    let searched = use_what_if();
    let store = use_store();
    let Some(finding) = searched.findings().next() else {
        return Html::default();
    };
    let show_all = store.on(|_| Action::ShowTab(Some("Findings")));
    html! {
        <Warning severe={is_severe(finding)} text={finding.summary.clone()}>
            if finding.is_derived {
                <button class="link" onclick={opener(&store, &finding.name, &finding.resource)}>{ "Try it" }</button>
            }
            <button class="link" onclick={show_all}>{ "Details" }</button>
        </Warning>
    }
}

fn is_severe(finding: &Finding) -> bool {
    finding.conclusion.stance.is_fault() && finding.likelihood <= Likelihood::Certain
}

/// Shows a derived resource as a further file, so that the user's own stays.
pub fn opener(store: &Store, name: &str, resource: &str) -> Callback<MouseEvent> {
    let (store, name, resource) = (
        store.clone(),
        name.to_owned(),
        AttrValue::from(resource.to_owned()),
    );
    Callback::from(move |_| {
        let (name, resource) = (name.clone(), resource.clone());
        store.dispatch(Action::change(move |workspace| {
            workspace.show_derived(&name, &resource)
        }));
        let kept = "Opened as a further resource. Yours is kept beside it.";
        store.dispatch(Action::Notify(Notice::Done(kept.into())));
    })
}
