//! Whose verdict changes between two catalogues.

use healthpad_ide::Outcome;
use healthpad_ide::upgrade::{ChangedCheck, Difference, Shift, Shifts, Upgrade as Changes};
use jobs::catalog::CompareCatalogs;
use yew::prelude::*;

use super::version_picker;
use crate::panes::text::{counted, health, shortened};
use crate::scheduler::use_job;
use crate::store::use_app_state;

#[component]
pub fn Upgrade() -> Html {
    let state = use_app_state();
    let catalogs = &state.catalogs.loaded;
    let [from, to] = [use_state(String::new), use_state(String::new)];
    // At first, the newest two.
    let pick = |name: &str, back: usize| {
        state
            .catalogs
            .named(name)
            .or(catalogs.iter().nth_back(back))
    };
    let pair = pick(&from, 1).zip(pick(&to, 0));
    let latest = use_job(pair.map(|(old, new)| CompareCatalogs {
        old: old.files.clone(),
        new: new.files.clone(),
        workspace: state.workspace.clone(),
        now: state.now(),
    }));
    let Some((old, new)) = pair else {
        return Html::default();
    };
    html! {
        <>
            <div class="toolbar">
                { version_picker("From", catalogs, &old.name, Callback::from(move |name| from.set(name))) }
                { version_picker("To", catalogs, &new.name, Callback::from(move |name| to.set(name))) }
            </div>
            <div class="upgrade" role="group" aria-label="Changes" tabindex="0">
                if let Some(changes) = latest.current() {
                    { report(changes) }
                } else {
                    <p class="muted">{ latest.failure().unwrap_or("Comparing…") }</p>
                }
            </div>
        </>
    }
}

fn report(Changes { yours, checks }: &Changes) -> Html {
    let count = |wanted| {
        checks
            .iter()
            .filter(|check| check.difference == wanted)
            .count()
    };
    let [changed, added, removed] =
        [Difference::Changed, Difference::Added, Difference::Removed].map(count);
    html! {
        <>
            <section>
                <h3>{ "Your resources" }</h3>
                <p>{ match yours.judged {
                    0 => "Paste resources, or a whole dump, to see whose verdict changes.".into(),
                    judged => format!("The verdict changes for {} of {}.", yours.changed, counted(judged, "resource")),
                } }</p>
                <ul>{ for yours.shown.iter().map(|one| html! { <li>{ shift(one, &format!("{} in {}", one.subject, one.file)) }</li> }) }</ul>
                { more(yours) }
                <p class="muted">
                    { "Judged as a cluster would: by your argocd-cm if you opened one, then by the bundled \
                       checks. The script in the editor takes no part, and the checks written in Go count as unchanged." }
                </p>
            </section>
            <section>
                <h3>{ "Bundled health checks" }</h3>
                <p>{ format!("{changed} changed, {added} added, {removed} removed.") }</p>
                <ul>{ for checks.iter().map(check) }</ul>
            </section>
        </>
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
            if fixtures.shown.is_empty() {
                { title }
            } else {
                <details>
                    <summary>{ title }</summary>
                    { for fixtures.shown.iter().map(|one| shift(one, &one.file)) }
                    { more(fixtures) }
                </details>
            }
        </li>
    }
}

fn shift(shift: &Shift, name: &str) -> Html {
    let side = |outcome: &Option<Outcome>| match outcome {
        Some(outcome) => html! { <>{ health(outcome) }{ " " }{ shortened(outcome.message()) }</> },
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
    let hidden = shifts.changed - shifts.shown.len();
    html! { if hidden > 0 { <p class="muted">{ format!("And {hidden} more.") }</p> } }
}
