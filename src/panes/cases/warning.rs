//! What the cases have to say above their list.

use healthpad_ide::{CaseEdit, Expected, Status};
use yew::prelude::*;

use super::{edit, shown_case, to_record, use_cases};
use crate::icon;
use crate::panes::status;
use crate::panes::text::shortened;
use crate::panes::warnings::Warning;
use crate::store::{use_app_state, use_store};

/// Expected beside actual, while the case on show fails.
#[component]
pub fn CaseFailure() -> Html {
    let state = use_app_state();
    let store = use_store();
    let latest = use_cases();
    let failure = latest.answer().and_then(|cases| {
        let case = shown_case(cases, &state).filter(|case| case.passed == Some(false))?;
        Some((cases.suite.clone(), case, case.expected.as_ref()?))
    });
    let Some((suite, case, expected)) = failure else {
        return Html::default();
    };
    let meaning = state
        .workspace
        .system()
        .meaning_of(&expected.status)
        .unwrap_or(Status::Empty);
    let actual = match &case.actual.result {
        Ok(actual) => verdict(actual, case.actual.health),
        Err(cause) => html! { <span title={shortened(cause)}>{ shortened(cause) }</span> },
    };
    let accept = to_record(case).map(|verdict| {
        let onclick = move |_| {
            let change = CaseEdit::Expect(vec![verdict.clone()]);
            edit(&state, &store, &suite, change);
        };
        html! { <button class="link" title="Expect the new verdict from now on" {onclick}>{ "Accept" }</button> }
    });
    html! {
        <div class="warning severe">
            { icon::draw(icon::CLOSE) }
            <dl class="mismatch">
                <div><dt>{ "Expected" }</dt><dd data-testid="expected">{ verdict(expected, meaning) }</dd></div>
                <div><dt>{ "Actual" }</dt><dd data-testid="actual">{ actual }</dd></div>
            </dl>
            { accept.unwrap_or_default() }
        </div>
    }
}

fn verdict(Expected { status, message }: &Expected, health: Status) -> Html {
    html! {
        <>
            { status::word(health, status) }{ " " }
            <span title={shortened(message)}>{ shortened(message) }</span>
        </>
    }
}

/// A fault in the suite, or a way in which the real system would disagree with a passing one.
#[component]
pub fn SuiteWarning() -> Html {
    let state = use_app_state();
    let latest = use_cases();
    let text = latest.answer().and_then(|cases| {
        let recorded = shown_case(cases, &state).filter(|case| case.expected.is_some());
        let caveat = recorded.and_then(|case| case.actual.caveats.first());
        caveat.or(cases.warnings.first()).cloned()
    });
    html! { if let Some(text) = text { <Warning {text} /> } }
}
