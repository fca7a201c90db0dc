//! Where another release of Argo CD would answer otherwise.

use healthpad_ide::Origin;
use healthpad_ide::releases::{Otherwise, SUPPORTED};
use jobs::releases::OtherReleases;
use yew::prelude::*;

use super::text::prose;
use crate::catalogs::use_release_scripts;
use crate::scheduler::use_job;
use crate::store::use_app_state;

#[component]
pub fn Elsewhere() -> Html {
    let state = use_app_state();
    let provenance = state.provenance();
    let winner = provenance.map(|found| found.route.winner());
    let is_bundled = winner.is_some_and(|it| it.is_none_or(|it| it.origin == Origin::Bundled));
    let is_dump = state.shown().is_some_and(|shown| shown.has_more);
    let wanted = SUPPORTED.into_iter().filter(|_| is_bundled || is_dump);
    let shelf = use_release_scripts(wanted.collect());
    let has_releases = !state.workspace.system().features.releases.is_empty();
    let latest = use_job(has_releases.then(|| match provenance {
        Some(_) => OtherReleases(state.lookup_question(), shelf),
        None => OtherReleases(state.question(), Vec::new()),
    }));
    let answers = latest.answer().filter(|_| !latest.is_slow());
    let line = |Otherwise {
                    sentence, cause, ..
                }: &Otherwise| {
        html! {
            <p data-testid="elsewhere">{ prose(sentence) }{ " " }<span class="muted">{ prose(&cause.sentence) }</span></p>
        }
    };
    answers.into_iter().flatten().map(line).collect()
}
