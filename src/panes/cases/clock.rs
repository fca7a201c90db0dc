//! A case's own clock, beside the page's.

use healthpad_ide::TestCase;
use yew::prelude::*;

use super::{shown_case, use_cases};
use crate::examples::EXAMPLES;
use crate::state::Action;
use crate::store::{use_app_state, use_store};

/// Moves the page's clock as the user goes from case to case. A workspace opens with the clock that
/// it was left or sent with, so that it gives the same verdict.
///
/// The outer `None` means that the cases are still being run.
#[hook]
pub fn use_case_clock(shown: Option<Option<&TestCase>>) {
    let state = use_app_state();
    let store = use_store();
    let last = use_mut_ref(|| None);
    let shown = shown.map(|case| case.map(|case| (case.id.clone(), case.now)));
    use_effect_with((shown, state.opened), move |(shown, opened)| {
        let Some(shown) = shown else { return };
        let workspace = &state.workspace;
        let left = match last.replace(Some((shown.clone(), *opened))) {
            Some((left, then)) if then == *opened => left,
            // An example from the menu has no clock yet, since the page cannot read its suite.
            _ if *opened > 1 && EXAMPLES.has(workspace) => None,
            _ => return,
        };
        let [from, to] = [&left, shown].map(|case| case.as_ref().and_then(|(_, now)| *now));
        let [left, shown] = [&left, shown].map(|case| case.as_ref().map(|(id, _)| id));
        // On one and the same case, a clock that the user has set in the meantime stays.
        let follows = left != shown || workspace.settings.now == from;
        let wanted = workspace.clock_after(from, to);
        if follows && wanted != workspace.settings.now {
            store.dispatch(Action::SetClock(wanted));
        }
    });
}

/// Says why the verdict is not what the chip of its case shows.
#[component]
pub fn ClockNote() -> Html {
    let (state, store, latest) = (use_app_state(), use_store(), use_cases());
    let note = || {
        let case = shown_case(latest.answer()?, &state)?;
        let text = case.clock_note(state.workspace.settings.now, state.report()?)?;
        let now = case.now;
        Some(html! {
            <p class="remedy" data-testid="clock-note">
                <span>{ text }</span>
                if now.is_some() {
                    <button class="link" onclick={store.on(move |_| Action::SetClock(now))}>{ "Use the case's clock" }</button>
                }
            </p>
        })
    };
    note().unwrap_or_default()
}
