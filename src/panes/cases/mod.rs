//! The strip of cases under the verdict.

mod clock;
mod cover;
mod editing;
mod menu;
mod warning;

use gloo::utils::document;
use healthpad_ide::{CaseEdit, CaseId, Cases, Expected, Status, TestCase};
use jobs::cases::RunCases;
use yew::prelude::*;

use crate::icon;
use crate::panes::text::short_name;
use crate::scheduler::{Latest, use_job};
use crate::state::{Action, State};
use crate::store::{Store, use_app_state, use_store};
pub use clock::ClockNote;
use clock::use_case_clock;
use editing::{edit, split, undo_button};
use menu::CaseMenu;
pub use warning::{CaseFailure, SuiteWarning};

/// Drawing more on each keystroke would be felt. The rest still run and count.
const MOST_CHIPS: usize = 200;

#[hook]
pub fn use_cases() -> Latest<RunCases> {
    let state = use_app_state();
    use_job(Some(RunCases(state.question())))
}

#[component]
pub fn CaseStrip() -> Html {
    let state = use_app_state();
    let store = use_store();
    let latest = use_cases();
    let none = Cases::default();
    let cases = latest.answer().unwrap_or(&none);
    let shown = shown_case(cases, &state);
    use_case_clock(latest.current().map(|cases| shown_case(cases, &state)));
    use_effect_with(shown.map(|case| case.id.clone()), |_| scroll_to_shown());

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
    let first = position.map_or(0, |position| position / MOST_CHIPS * MOST_CHIPS);
    // One more on each side leads on to the others.
    let drawn = cases
        .list
        .iter()
        .skip(first.saturating_sub(1))
        .take(MOST_CHIPS + 2);
    html! {
        <section class="cases" aria-label="Cases">
            <h2 class="caption wide-only">{ "Cases" }</h2>
            { tally(&cases.list) }
            if latest.failure().is_some() { <p class="untested muted">{ "The cases could not be run." }</p> }
            <ul>
                for case in drawn {
                    <Chip case={case.clone()} is_shown={Some(case) == shown} />
                }
            </ul>
            { undo_button(&state, &store) }
            if let Some(case) = shown { { next_step(case, &state, &on_edit) } }
            if state.shown().is_some_and(|shown| shown.has_more) {
                <button class="button small outlined" title="Add each distinct step or resource as a case" onclick={on_split}>
                    { "Make cases" }
                </button>
            }
            <cover::CoverButton />
            <button class="button small" title="Add a case" onclick={store.on(|_| Action::add_case("case", ""))}>
                { icon::draw(icon::PLUS) }<span class="wide-only">{ "Add case" }</span>
            </button>
            if let (Some(case), Some(position)) = (shown, position) {
                <CaseMenu
                    case={case.clone()}
                    {position}
                    count={cases.list.len()}
                    changed={cases.list.iter().filter_map(to_record).collect::<Vec<_>>()}
                    {on_edit}
                />
            }
        </section>
    }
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

#[derive(PartialEq, Properties)]
struct ChipProps {
    case: TestCase,
    is_shown: bool,
}

#[component]
fn Chip(ChipProps { case, is_shown }: &ChipProps) -> Html {
    let store: Store = use_store();
    let (status, icon) = match &case.actual.result {
        Ok(actual) => (actual.status.as_str(), icon::of_status(case.actual.health)),
        Err(_) if case.why_untested.is_some() => ("Not tested", icon::of_status(Status::Empty)),
        Err(_) => ("No verdict", icon::WARNING),
    };
    let (class, mark, outcome) = match case.passed {
        Some(true) => ("passed", Some(icon::CHECK), "passes"),
        Some(false) => ("failed", Some(icon::CLOSE), "fails"),
        None => ("unrecorded", None, "not recorded"),
    };
    let name = short_name(&case.id.file);
    let label = format!("{name}: {status}, {outcome}");
    let id = case.id.clone();
    html! {
        <li>
            <button
                class={classes!("chip", class)}
                data-status={case.actual.health.as_str()}
                aria-label={label.clone()}
                title={label}
                aria-current={is_shown.then_some("true")}
                onclick={store.on(move |_| Action::ShowCase(id.clone()))}
            >
                { icon::draw(icon) }
                { name }
                if let Some(mark) = mark { { icon::draw(mark) } }
            </button>
        </li>
    }
}

/// Not `scrollIntoView`, which would also move where the Tab key starts.
fn scroll_to_shown() {
    let find = |selector| document().query_selector(selector).ok().flatten();
    if let (Some(list), Some(chip)) = (find(".cases > ul"), find(".cases [aria-current]")) {
        let (outer, inner) = (
            list.get_bounding_client_rect(),
            chip.get_bounding_client_rect(),
        );
        if inner.left() < outer.left() || inner.right() > outer.right() {
            let off_centre = (inner.left() + inner.right() - outer.left() - outer.right()) / 2.0;
            list.scroll_by_with_x_and_y(off_centre, 0.0);
        }
    }
}
