//! The list of cases under the verdict.

mod clock;
mod cover;
mod editing;
mod menu;
mod row;
mod warning;

use healthpad_ide::{CaseEdit, CaseId, Cases, Expected, TestCase};
use jobs::cases::RunCases;
use yew::prelude::*;

use crate::icon;
use crate::scheduler::{Latest, use_job};
use crate::state::{Action, State};
use crate::store::{Store, use_app_state, use_store};
pub use clock::ClockNote;
use clock::use_case_clock;
use editing::{edit, split, undo_button};
use menu::CaseMenu;
use row::{Row, go_up_or_down, scroll_to_shown};
pub use warning::{CaseFailure, SuiteWarning};

/// Drawing more on each keystroke would be felt. The rest still run and count.
const MOST_ROWS: usize = 200;

#[hook]
pub fn use_cases() -> Latest<RunCases> {
    let state = use_app_state();
    use_job(Some(RunCases(state.question())))
}

#[component]
pub fn CaseList() -> Html {
    let state = use_app_state();
    let store = use_store();
    let latest = use_cases();
    let none = Cases::default();
    let cases = latest.answer().unwrap_or(&none);
    let shown = shown_case(cases, &state);
    use_case_clock(latest.current().map(|cases| shown_case(cases, &state)));

    let on_edit = {
        let (state, store) = (state.clone(), store.clone());
        let suite = cases.suite.clone();
        Callback::from(move |change| edit(&state, &store, &suite, change))
    };
    let on_split = {
        let (state, store) = (state.clone(), store.clone());
        move |_| split(&state, &store)
    };
    let position = cases.list.iter().position(|case| Some(case) == shown);
    let mut rows: Vec<_> = cases.list.iter().collect();
    rows.sort_by_key(|case| case.passed != Some(false));
    let at = rows.iter().position(|case| Some(*case) == shown);
    // Failures stay in view, until the user picks a case and when only its place changes.
    let has_failure = rows.first().is_some_and(|case| case.passed == Some(false));
    let follows = state.workspace.settings.resource.is_some() || !has_failure;
    use_effect_with(
        (shown.map(|case| case.id.clone()), state.tab, state.area),
        move |_| follows.then(scroll_to_shown).unwrap_or_default(),
    );
    let first = at.map_or(0, |at| at / MOST_ROWS * MOST_ROWS);
    // One more on each side leads on to the others.
    let drawn = rows.into_iter().enumerate().skip(first.saturating_sub(1));
    html! {
        <section class="cases" aria-label="Cases">
            <header>
                <h2>{ "Cases" }</h2>
                { tally(&cases.list) }
                <button class="button small" title="Add a case" onclick={store.on(|_| Action::add_case("case", ""))}>
                    { "Add case" }
                </button>
                if let (Some(case), Some(position)) = (shown, position) {
                    <CaseMenu
                        case={case.clone()}
                        {position}
                        count={cases.list.len()}
                        changed={cases.list.iter().filter_map(to_record).collect::<Vec<_>>()}
                        on_edit={&on_edit}
                    />
                }
            </header>
            <ul onkeydown={go_up_or_down}>
                for (place, case) in drawn.take(MOST_ROWS + 2) {
                    <Row case={case.clone()} is_shown={Some(place) == at} is_tab_stop={place == at.unwrap_or(0)} />
                }
            </ul>
            <div class="next-steps">
                if latest.failure().is_some() { <p class="untested muted">{ "The cases could not be run." }</p> }
                if let Some(case) = shown { { next_step(case, &state, &on_edit) } }
                if state.shown().is_some_and(|shown| shown.has_more) {
                    <button class="button small outlined" title="Add each distinct step or resource as a case" onclick={on_split}>
                        { "Make cases" }
                    </button>
                }
                <cover::CoverButton />
                { super::text::fixed_point() }
                { undo_button(&state, &store) }
            </div>
        </section>
    }
}

/// For the tab that hides the cases on a small screen.
#[component]
pub fn FailureCount() -> Html {
    let latest = use_cases();
    let cases = latest.answer().into_iter().flat_map(|cases| &cases.list);
    let failed = cases.filter(|case| case.passed == Some(false)).count();
    html! { if failed > 0 { { " " }<span class="count failed">{ format!("{failed} fail") }</span> } }
}

/// The case that was picked, while the editor has not moved on, or else the editor's file.
fn shown_case<'a>(cases: &'a Cases, state: &State) -> Option<&'a TestCase> {
    let workspace = &state.workspace;
    let chosen = workspace.settings.resource.as_ref();
    let picked = state.case.as_ref().filter(|id| Some(&id.file) == chosen);
    let mut list = cases.list.iter();
    let picked = list.clone().find(|case| Some(&case.id) == picked);
    let file = workspace.shown_resource();
    picked.or_else(|| list.find(|case| case.id.file == file))
}

/// The verdict that a case has and does not expect yet.
fn to_record(case: &TestCase) -> Option<(CaseId, Expected)> {
    let actual = case.actual.result.as_ref().ok()?;
    (case.passed != Some(true)).then(|| (case.id.clone(), actual.clone()))
}

pub fn unrecorded(cases: &Cases) -> impl Iterator<Item = &TestCase> {
    cases.list.iter().filter(|case| case.expected.is_none())
}

/// A menu's entry that records the cases that expect nothing yet, if there are any.
pub fn record_all(cases: &Cases, state: &State, store: &Store) -> Option<Html> {
    let verdicts: Vec<_> = unrecorded(cases).filter_map(to_record).collect();
    verdicts.first()?;
    let (state, store, suite) = (state.clone(), store.clone(), cases.suite.clone());
    let onclick = move |_| edit(&state, &store, &suite, CaseEdit::Expect(verdicts.clone()));
    Some(
        html! { <button class="button" {onclick}>{ icon::draw(icon::CHECK) }{ "Record all" }</button> },
    )
}

fn tally(cases: &[TestCase]) -> Html {
    let count = |passed| {
        cases
            .iter()
            .filter(|case| case.passed == Some(passed))
            .count()
    };
    let (class, text) = match (count(true), count(false)) {
        (0, 0) => return Html::default(),
        (passed, 0) => ("passed", format!("{passed} pass")),
        (_, failed) => ("failed", format!("{failed} fail")),
    };
    html! { <p class={classes!("tally", class)} data-testid="tally">{ text }</p> }
}

/// The one click that the case on show is waiting for, or why there is none.
fn next_step(case: &TestCase, state: &State, on_edit: &Callback<CaseEdit>) -> Html {
    if let Some(reason) = &case.why_untested {
        return html! { <p class="untested muted">{ reason }</p> };
    }
    let clock = state.workspace.settings.now;
    let (label, title, change) = match to_record(case) {
        _ if case.actual.read_clock && clock.is_some() && clock != case.now => (
            "Keep this clock",
            "Always run this case at the time that the clock shows",
            CaseEdit::SetClock(case.id.clone(), clock),
        ),
        Some(verdict) if case.expected.is_none() => (
            "Record",
            "Expect this verdict of this case from now on",
            CaseEdit::Expect(vec![verdict]),
        ),
        _ => return Html::default(),
    };
    let onclick = on_edit.reform(move |_| change.clone());
    html! {
        <button class="button small outlined" {title} {onclick}>{ label }</button>
    }
}
