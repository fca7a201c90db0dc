//! The Lookup tab: the check that won, those that it shadows, and the near misses.

use std::sync::Arc;

use healthpad_ide::{Candidate, ConfigCheck, NearMiss, Origin, Route};
use jobs::config::RenameEntry;
use yew::platform::spawn_local;
use yew::prelude::*;

use super::{bar, place, place_of, use_overview};
use crate::panes::details::Tab;
use crate::panes::text::prose;
use crate::panes::warnings::Warning;
use crate::scheduler;
use crate::state::{Action, State};
use crate::store::{Store, use_app_state, use_store};

pub(super) const TAB: &str = "Lookup";

/// In the lookup's order.
const STEPS: [(&str, &[Origin]); 4] = [
    ("Entry for this kind", &[Origin::Entry, Origin::Replaced]),
    ("Wildcard entry", &[Origin::Wildcard]),
    ("Bundled check", &[Origin::Bundled]),
    ("Built-in check", &[Origin::BuiltIn]),
];

#[component]
pub fn LookupTab() -> Html {
    let state = use_app_state();
    let Some(route) = state.provenance().map(|found| &found.route) else {
        return Html::default();
    };
    let count = Some(route.near_misses.len()).filter(|&count| count > 0);
    html! { <Tab name={TAB} {count}><RouteSteps route={route.clone()} /></Tab> }
}

#[derive(PartialEq, Properties)]
struct Props {
    route: Arc<Route>,
}

#[component]
fn RouteSteps(Props { route }: &Props) -> Html {
    let (state, store, latest) = (use_app_state(), use_store(), use_overview());
    let checks = latest.answer().map_or(&[][..], |overview| &overview.checks);
    let workspace = &state.workspace;
    let is_random = !route.rivals().is_empty();
    let found = |candidate: &Candidate| {
        let (role, runs) = match candidate.origin {
            Origin::Wildcard if is_random => ("May run", true),
            _ if route.winner() == Some(candidate) => ("Runs", true),
            _ => ("Shadowed", false),
        };
        let file = candidate
            .file
            .as_deref()
            .filter(|_| candidate.origin != Origin::Bundled);
        html! {
            <p>
                <span class={classes!("role", runs.then_some("runs"))}>{ role }</span>
                <code>{ &candidate.key }</code>
                if let Some(file) = file { <span>{ place_of(file, candidate.line, &state, &store) }</span> }
                if file.is_some() && candidate.open_libs { <code class="muted">{ "useOpenLibs" }</code> }
                { opener("Edit this check", candidate, checks, &state, &store) }
            </p>
        }
    };
    let step = |(title, origins): (&'static str, &[Origin])| {
        let candidates = route
            .candidates
            .iter()
            .filter(|candidate| origins.contains(&candidate.origin));
        let candidates: Vec<_> = candidates.map(found).collect();
        let absence = match origins[0] {
            Origin::Bundled if !route.catalog => "Not consulted: no catalogue is loaded",
            Origin::Entry | Origin::Wildcard if workspace.config_file().is_none() => {
                "No configuration is open"
            }
            _ => "None",
        };
        html! {
            <li>
                <span>{ title }</span>
                <div>if candidates.is_empty() { <p class="muted">{ absence }</p> } else { { for candidates } }</div>
            </li>
        }
    };
    html! {
        <div class="lookup">
            <div>
                <h3 class="caption">{ workspace.system().name }{ " takes the first check for " }<code>{ &route.key }</code></h3>
                <ol class="steps">{ for STEPS.map(step) }</ol>
                if let Some(overlap) = &route.overlap { <p>{ prose(overlap) }</p> }
            </div>
            if !route.near_misses.is_empty() {
                <div>
                    <h3 class="caption">{ "Near misses" }</h3>
                    <ul class="remarks">
                        for miss in &route.near_misses {
                            <li>
                                { place(&miss.cause, &state, &store) }
                                <p>{ prose(&sentence(miss)) }{ " " }{ fix(miss, &state, &store) }</p>
                            </li>
                        }
                    </ul>
                </div>
            }
        </div>
    }
}

/// A button that opens one of the configuration's checks, unless it is open.
fn opener(
    label: &'static str,
    candidate: &Candidate,
    checks: &[ConfigCheck],
    state: &State,
    store: &Store,
) -> Option<Html> {
    let (workspace, question, store) = (&state.workspace, state.question(), store.clone());
    let entry = workspace.settings.entry.as_ref();
    let is_other = matches!(candidate.origin, Origin::Entry | Origin::Wildcard)
        && entry != Some(&candidate.key);
    let check = checks
        .iter()
        .find(|check| is_other && check.key == candidate.key)?
        .clone();
    let is_unsaved = checks
        .iter()
        .any(|open| Some(&open.key) == entry && !workspace.shows(open));
    let onclick = move |_| bar::switch_to(check.clone(), &question, is_unsaved, &store);
    Some(html! { <button class="link" {onclick}>{ label }</button> })
}

/// For the verdict, when it comes from another check than the configuration's one on show.
#[hook]
pub fn use_other_check() -> Option<Html> {
    let (state, store, latest) = (use_app_state(), use_store(), use_overview());
    let is_other = state.workspace.config_file().is_some() && state.workspace.has_script();
    let winner = state
        .provenance()
        .filter(|found| is_other && !found.is_own)?
        .route
        .winner()?;
    let checks = latest.answer().map_or(&[][..], |overview| &overview.checks);
    Some(html! {
        <p data-testid="other-check">
            <strong>{ "The script on show did not run." }</strong>
            { prose(&format!(" This is from the check for `{}`. ", winner.key)) }
            { opener("Show that check", winner, checks, &state, &store) }
        </p>
    })
}

/// The likeliest reason why the resource does not get the check that was meant for it.
#[component]
pub fn LookupWarning() -> Html {
    let (state, store) = (use_app_state(), use_store());
    let Some(route) = state.provenance().map(|found| &found.route) else {
        return Html::default();
    };
    html! {
        if let Some(miss) = route.near_misses.first().filter(|miss| miss.is_serious) {
            <Warning severe=true text={sentence(miss)}>
                { fix(miss, &state, &store) }{ place(&miss.cause, &state, &store) }
            </Warning>
        } else if let Some(text) = route.overlap.clone() {
            <Warning severe=true {text} />
        }
    }
}

fn sentence(miss: &NearMiss) -> String {
    format!("{} {}", miss.cause.message, miss.fix)
}

pub(super) fn fix(miss: &NearMiss, state: &State, store: &Store) -> Option<Html> {
    let (from, to) = (miss.key.clone(), miss.rename_to.clone()?);
    let (workspace, store) = (state.workspace.clone(), store.clone());
    let onclick = move |_| {
        let (workspace, from, to) = (workspace.clone(), from.clone(), to.clone());
        spawn_local(rename(
            RenameEntry {
                workspace,
                from,
                to,
            },
            store.clone(),
        ));
    };
    Some(html! { <button class="button small primary" {onclick}>{ "Fix the key" }</button> })
}

async fn rename(job: RenameEntry, store: Store) {
    let (before, from, to) = (job.workspace.clone(), job.from.clone(), job.to.clone());
    match scheduler::call(job).await.flatten() {
        Ok(text) => store.dispatch(Action::change(move |workspace| {
            if workspace.has_config_of(&before) {
                workspace.set_config(&text);
                workspace
                    .settings
                    .entry
                    .iter_mut()
                    .filter(|entry| **entry == from)
                    .for_each(|entry| entry.clone_from(&to));
            }
        })),
        Err(cause) => store.report_problem(cause),
    }
}
