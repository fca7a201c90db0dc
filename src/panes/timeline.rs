use jobs::search::LookAhead;
use yew::prelude::*;

use crate::scheduler::use_job;
use crate::store::use_app_state;

/// When the verdict will change, for a check that read the clock.
#[component]
pub fn Timeline() -> Html {
    let state = use_app_state();
    let reads_clock = state.report().is_some_and(|report| report.read_clock);
    let question = || match state.provenance() {
        Some(_) => state.lookup_question(),
        None => state.question(),
    };
    let ahead = use_job(reads_clock.then(question).map(LookAhead));
    html! {
        if let Some(Some(sentence)) = ahead.answer() {
            <span class="timeline" data-testid="timeline">{ sentence }</span>
        }
    }
}
