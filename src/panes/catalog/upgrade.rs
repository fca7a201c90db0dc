//! Whose verdict changes between two releases.

use healthpad_ide::releases::upgrade::{
    ChangedCheck, Difference, KindShifts, Shift, Shifts, Side, Upgrade as Changes,
};
use healthpad_ide::{Outcome, Release, releases};
use jobs::releases::CompareReleases;
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::picker::choices;
use crate::catalogs::{self, Part, View, release_of};
use crate::panes::status;
use crate::panes::text::{counted, left_out, prose, shortened};
use crate::scheduler::use_job;
use crate::state::State;
use crate::store::{Store, use_app_state, use_store};

#[component]
pub fn Upgrade() -> Html {
    let (state, store) = (use_app_state(), use_store());
    let catalogs = &state.catalogs;
    let picks = [use_state(|| None), use_state(|| None)];
    let first = first_pair(&state);
    let names: [String; 2] = [0, 1].map(|at| (*picks[at]).clone().unwrap_or(first[at].clone()));
    catalogs::use_fetching(catalogs, &store, vec![&names[0], &names[1]], Part::Whole);
    let failure = names
        .iter()
        .find_map(|name| catalogs.failure(name, Part::Whole));
    let side = |name: &String| Side {
        name: name.clone(),
        release: release_of(name),
        bundled: catalogs.named(name).map(|catalog| catalog.files.clone()),
    };
    let is_ready = !names
        .iter()
        .any(|name| catalogs.is_coming(name, Part::Whole));
    let latest = use_job(is_ready.then(|| CompareReleases {
        sides: names.each_ref().map(side),
        workspace: state.workspace.clone(),
        now: state.now(),
    }));
    let picker = |label: &str, at: usize| {
        let pick = picks[at].clone();
        let onchange = move |event: Event| {
            pick.set(Some(
                event.target_unchecked_into::<HtmlSelectElement>().value(),
            ))
        };
        html! {
            <label class="chooser">
                { label }
                <select class="field" {onchange}>
                    for (value, label) in choices(&state) {
                        <option key={value.clone()} selected={value == names[at]} value={value.clone()}>{ label }</option>
                    }
                </select>
            </label>
        }
    };
    html! {
        <>
            <div class="toolbar">{ picker("From", 0) }{ picker("To", 1) }</div>
            <div class="upgrade" role="group" aria-label="Changes" tabindex="0">
                if let Some(cause) = failure { <p class="problem">{ prose(cause) }</p> }
                if let Some(changes) = latest.current() {
                    { report(changes, &store) }
                } else {
                    <p class="muted">{ latest.failure().unwrap_or("Comparing…") }</p>
                }
            </div>
        </>
    }
}

/// From the release in use to the newest that has its checks. From that one, the step before or after.
fn first_pair(state: &State) -> [String; 2] {
    let catalogs = &state.catalogs;
    let chosen = releases::or_default(state.workspace.release().ok().flatten());
    let name_of = |release: Release| {
        catalogs
            .name_for(release)
            .map_or(release.series().to_string(), String::from)
    };
    let in_use = catalogs
        .name_in(&state.workspace)
        .map_or(name_of(chosen), String::from);
    let mut names = catalogs.names();
    names.sort_by_key(|name| Release::find(name));
    match names[..] {
        [.., newest] if Release::find(newest) > Release::find(&in_use) => [in_use, newest.into()],
        [.., older, newest] if newest == in_use => [older.into(), in_use],
        _ if chosen.series() != releases::DEFAULT => [in_use, name_of(releases::DEFAULT)],
        _ => [
            name_of(releases::SUPPORTED[releases::SUPPORTED.len() - 2]),
            in_use,
        ],
    }
}

fn report(Changes { yours, checks }: &Changes, store: &Store) -> Html {
    html! {
        <>
            <section>
                <h3>{ "Your resources" }</h3>
                if yours.judged == 0 && yours.left_out.is_empty() {
                    <p>{ "Paste resources, or a whole dump, to see whose verdict changes." }</p>
                } else {
                    <p>{ &yours.summary }</p>
                }
                for sentence in &yours.left_out { <p class="problem">{ prose(sentence) }</p> }
                if yours.lacks_bundled {
                    <p><button class="link" onclick={super::show(store, Some(View::Add))}>{ "Load those checks" }</button></p>
                }
                <ul>{ for yours.kinds.iter().map(kind) }</ul>
                { more(yours) }
                <p class="muted">
                    { "Judged as a cluster would: by your argocd-cm if you opened one, then by the bundled \
                       and built-in checks. The script in the editor takes no part." }
                </p>
            </section>
            if let Some(checks) = checks { { bundled(checks) } }
        </>
    }
}

fn kind(
    KindShifts {
        kind,
        causes,
        shifts,
    }: &KindShifts,
) -> Html {
    html! {
        <li>
            <strong>{ shortened(kind) }</strong>
            for cause in causes { <p class="muted">{ prose(cause) }</p> }
            { for shifts.iter().map(|one| shift(one, &one.name())) }
        </li>
    }
}

fn bundled(checks: &[ChangedCheck]) -> Html {
    let count = |wanted| checks.iter().filter(|it| it.difference == wanted).count();
    let [changed, added, removed] =
        [Difference::Changed, Difference::Added, Difference::Removed].map(count);
    html! {
        <section>
            <h3>{ "Bundled health checks" }</h3>
            <p>{ format!("{changed} changed, {added} added, {removed} removed.") }</p>
            <ul>{ for checks.iter().map(check) }</ul>
        </section>
    }
}

fn check(
    ChangedCheck {
        folder,
        difference,
        fixtures,
    }: &ChangedCheck,
) -> Html {
    let remark = match (difference, fixtures.judged) {
        (Difference::Added, _) => "added".into(),
        (Difference::Removed, _) => "removed".into(),
        (Difference::Changed, 0) => "changed; no fixtures are at hand".into(),
        (Difference::Changed, judged) => {
            format!(
                "changed; another verdict for {} of {}",
                fixtures.changed,
                counted(judged, "fixture")
            )
        }
    };
    let title = html! { <><strong>{ folder.replace('_', "*") }</strong>{ " " }<span class="muted">{ remark }</span></> };
    html! {
        <li>
            if fixtures.changed == 0 {
                { title }
            } else {
                <details>
                    <summary>{ title }</summary>
                    { for fixtures.each().map(|one| shift(one, &one.file)) }
                    { more(fixtures) }
                </details>
            }
        </li>
    }
}

fn shift(shift: &Shift, name: &str) -> Html {
    let side = |outcome: &Option<Outcome>| match outcome {
        Some(outcome) => {
            html! { <>{ status::of_outcome(outcome) }{ " " }{ shortened(outcome.message()) }</> }
        }
        None => html! { "No health check" },
    };
    html! {
        <>
            <code>{ shortened(name) }</code>
            <dl class="shift">
                <dt>{ "Before" }</dt><dd>{ side(&shift.before) }</dd>
                <dt>{ "After" }</dt><dd>{ side(&shift.after) }</dd>
            </dl>
        </>
    }
}

fn more(shifts: &Shifts) -> Html {
    left_out(shifts.changed, shifts.each().count(), "more change")
}
