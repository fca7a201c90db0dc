//! The one most important warning, between the verdict and the details.

use yew::prelude::*;

use super::text::prose;
use crate::state::Action;
use crate::store::{use_app_state, use_store};
use crate::{icon, scheduler};

/// The style sheet shows only the first severe warning or, without one, the first of all.
#[component]
pub fn Warnings() -> Html {
    let has_lookup = use_app_state().workspace.system().features.lookup;
    html! {
        <div class="warnings" data-testid="warning">
            // One line for each source of warnings, the most important first.
            <JobFailure />
            if has_lookup { <super::config::file::ConfigFault /> }
            <super::config::lookup::LookupWarning />
            <super::lint::LintWarning />
            <super::example_remnant::ExampleRemnant />
            <super::cases::CaseFailure />
            <ResourceWarning />
            <super::systems::Disagreement />
            <super::trace::TraceWarning />
            <super::recording::RecordingWarning />
            <super::what_if::WhatIfWarning />
            <super::cases::SuiteWarning />
            if has_lookup { <super::config::file::ConfigWarning /> }
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    /// Whether the check will break, and not only might.
    #[prop_or_default]
    pub severe: bool,
    /// One sentence, with code in backticks.
    pub text: AttrValue,
    /// Buttons that act on it.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn Warning(props: &Props) -> Html {
    html! {
        <div class={classes!("warning", props.severe.then_some("severe"))}>
            { icon::draw(icon::WARNING) }
            <p>{ prose(&props.text) }</p>
            { props.children.clone() }
        </div>
    }
}

/// Or the lack of any other warning would pass for an all-clear.
#[component]
fn JobFailure() -> Html {
    let failure = scheduler::use_failure();
    html! {
        if let Some(cause) = failure {
            <Warning severe=true text={format!("Findings, cases or other answers are missing: {cause}.")}>
                <TryAgain />
            </Warning>
        }
    }
}

/// Asks again for whatever a worker failed to answer.
#[component]
pub fn TryAgain() -> Html {
    let onclick = use_store().on(|_| {
        scheduler::retry();
        Action::Refresh
    });
    html! { <button class="link" {onclick}>{ "Try again" }</button> }
}

#[component]
fn ResourceWarning() -> Html {
    let notice = use_app_state()
        .report()
        .and_then(|report| report.notice.clone());
    html! { if let Some(text) = notice { <Warning {text} /> } }
}
