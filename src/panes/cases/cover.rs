//! The one click that adds the cases that a suite misses.

use healthpad_ide::Question;
use jobs::search::Cover;
use yew::prelude::*;

use super::editing::worked;
use super::use_cases;
use crate::icon;
use crate::panes::text::progress;
use crate::scheduler::use_job;
use crate::state::{Action, Notice};
use crate::store::{use_app_state, use_store};

const BRANCHES: &str = "M12 21v-8M12 13L6 7V3M12 13l6-6V3";

#[component]
pub fn CoverButton() -> Html {
    let (state, store, cases) = (use_app_state(), use_store(), use_cases());
    let asked = use_state(|| None::<Question>);
    let workspace = &state.workspace;
    // After an edit it asks for nothing, which stops the search.
    let wanted = (*asked).clone().filter(|it| it.workspace == *workspace);
    let is_running = wanted.is_some();
    let job = use_job(asked.is_some().then_some(Cover(wanted)));
    let end = job.is_done().then(|| job.current().cloned().flatten());
    use_effect_with(end, {
        let asked = asked.clone();
        move |end| {
            match end.clone().flatten().zip((*asked).clone()) {
                Some((Ok(covered), question)) => {
                    store.dispatch(Action::Notify(Notice::Done(covered.summary)));
                    store.dispatch(worked("new cases", question.workspace, covered.workspace));
                }
                Some((Err(cause), _)) => store.report_problem(cause),
                None => {}
            }
            if end.is_some() {
                asked.set(None);
            }
        }
    });
    let coverage = cases.answer().and_then(|cases| cases.coverage.as_ref());
    let is_covered = coverage.is_some_and(|it| {
        let is_full = |(covered, all)| covered == all;
        is_full(it.line_count()) && is_full(it.branch_count())
    });
    let has_check =
        workspace.system().check.is_some() && workspace.has_text(workspace.check_file());
    if is_running && job.is_slow() {
        return progress(job.progress(), "Searching…");
    } else if is_covered || !has_check || cases.answer().is_none() {
        return Html::default();
    }
    let question = state.clone();
    let onclick = move |_| asked.set(Some(question.question()));
    html! {
        <button class="button small" title="Add the fewest cases that cover what the others miss" {onclick}>
            { icon::draw(BRANCHES) }{ "Generate cases" }
        </button>
    }
}
