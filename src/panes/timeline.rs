use gloo::timers::callback::Interval;
use jobs::search::LookAhead;
use yew::prelude::*;

use crate::scheduler::use_job;
use crate::state::Action;
use crate::store::{use_app_state, use_store};

/// Each step of the clock runs every job again, so between the verdict's turns it takes few.
const STEP_SECONDS: i64 = 60;
/// Not one long timer, which would stand still while the computer sleeps.
const WATCH_MS: u32 = 500;

/// When the verdict will change, for a check that read the clock. On the real time it then does.
#[component]
pub fn Timeline() -> Html {
    let (state, store) = (use_app_state(), use_store());
    let reads_clock = state.report().is_some_and(|report| report.read_clock);
    let ahead = use_job(reads_clock.then(|| LookAhead(state.verdict_question())));

    let next_turn = ahead.current().and_then(|ahead| ahead.as_ref()?.1);
    let due = next_turn
        .unwrap_or(i64::MAX)
        .min(state.real_time + STEP_SECONDS);
    let is_running = reads_clock && state.workspace.settings.now.is_none();
    use_effect_with(is_running.then_some(due), |&due| {
        let watch = due.map(|due| {
            Interval::new(WATCH_MS, move || {
                if js_sys::Date::now() >= due as f64 * 1000.0 {
                    store.dispatch(Action::Refresh);
                }
            })
        });
        move || drop(watch)
    });
    html! {
        if let Some(Some((sentence, _))) = ahead.answer() {
            <span class="timeline" data-testid="timeline">{ sentence }</span>
        }
    }
}
