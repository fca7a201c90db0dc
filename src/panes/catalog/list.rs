//! A searchable list of checks, with the results of their suites.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use healthpad_ide::catalog::{Catalog, Entry};
use healthpad_ide::suites::Tally;
use healthpad_ide::{Release, Status};
use jobs::catalog::{ListChecks, TestChecks};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::opening::opener;
use crate::catalogs::release_of;
use crate::panes::status;
use crate::panes::text::{counted, prose};
use crate::store::{use_app_state, use_store};
use crate::{icon, scheduler};

/// A search reaches the rest, and drawing thousands of rows would stall each keystroke.
const MOST_ROWS: usize = 300;

/// The suites run in this many jobs, so that results come in early and other jobs get a turn.
const BATCHES: usize = 8;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub catalog: Rc<Catalog>,
    /// Shown beside the search field.
    #[prop_or_default]
    pub tools: Html,
}

#[derive(Clone, Default)]
struct Results {
    /// None until they are listed.
    entries: Option<Rc<[Entry]>>,
    /// The folder of the check for the resource on show.
    matching: Option<String>,
    tallies: BTreeMap<String, Tally>,
    is_running: bool,
    failure: Option<String>,
}

#[component]
pub fn CheckList(Props { catalog, tools }: &Props) -> Html {
    let (state, store) = (use_app_state(), use_store());
    let results = use_results(catalog);
    let entries = results.entries.as_deref().unwrap_or_default();
    let search = use_state(String::new);
    let field = use_node_ref();
    use_effect_with(field.clone(), |field| {
        field.cast::<HtmlInputElement>().map(|field| field.focus());
    });
    let oninput = {
        let search = search.clone();
        move |event: InputEvent| {
            search.set(event.target_unchecked_into::<HtmlInputElement>().value())
        }
    };

    let is_match = |entry: &Entry| results.matching.as_deref() == Some(&entry.folder);
    let tally = |entry: &Entry| results.tallies.get(&entry.folder);
    let mut found: Vec<_> = entries
        .iter()
        .filter(|entry| entry.answers(&search))
        .collect();
    found.sort_by_key(|entry| {
        (
            tally(entry).is_none_or(|tally| tally.failed == 0),
            !is_match(entry),
        )
    });

    let row = |entry: &&Entry| {
        let open = |resource| opener(&store, catalog, &entry.folder, resource);
        let fork = is_match(entry).then(|| open(Some(state.workspace.clone())));
        row(entry, tally(entry), open(None), fork)
    };
    html! {
        <>
            <div class="toolbar">
                <input class="field" type="search" ref={field} aria-label="Search" placeholder="Search by group, kind or action" {oninput} />
                { tools.clone() }
            </div>
            <p class="summary muted" role="status">{ summary(found.len(), entries.len(), &results) }</p>
            <ul class="checks" aria-label="Checks">{ for found.iter().take(MOST_ROWS).map(row) }</ul>
        </>
    }
}

fn row(
    entry: &Entry,
    tally: Option<&Tally>,
    open: Callback<MouseEvent>,
    fork: Option<Callback<MouseEvent>>,
) -> Html {
    let mut holds = Vec::from_iter(entry.has_health.then(|| "health".to_owned()));
    holds.extend((!entry.actions.is_empty()).then(|| counted(entry.actions.len(), "action")));
    let kind = match entry.kind.as_str() {
        "_" => "Any kind".into(),
        kind => kind.replace('_', "*"),
    };
    let failures = tally.iter().flat_map(|tally| &tally.failures);
    html! {
        <li key={entry.folder.as_str()}>
            <button class="check" title={entry.folder.clone()} onclick={open}>
                <span class="name">
                    <strong>{ kind }</strong>{ " " }
                    <span class="muted">{ entry.group.replace('_', "*") }</span>
                </span>
                <span class="muted wide-only" title={entry.actions.join(", ")}>{ holds.join(", ") }</span>
                if let Some(tally) = tally { { score(tally) } }
            </button>
            if let Some(onclick) = fork {
                <p class="yours">
                    { "This one is for your resource." }
                    <button class="button small primary" {onclick}>{ "Fork with your resource" }</button>
                </p>
            }
            { for failures.map(|failure| html! { <p class="failure">{ prose(failure) }</p> }) }
        </li>
    }
}

pub fn score(tally: &Tally) -> Html {
    let total = tally.passed + tally.failed;
    let (status, icon, text) = match tally.failed {
        0 => (Status::Healthy, icon::CHECK, format!("{total} passed")),
        failed => (
            Status::Degraded,
            icon::CLOSE,
            format!("{failed} of {total} failed"),
        ),
    };
    status::badge(status, icon, &text)
}

fn summary(found: usize, all: usize, results: &Results) -> String {
    let mut text = match found {
        _ if results.entries.is_none() => String::new(),
        0 => format!("None of {} matches.", counted(all, "kind")),
        _ if found > MOST_ROWS => {
            format!("The first {MOST_ROWS} of {found} kinds. Search for the rest.")
        }
        _ if found < all => format!("{found} of {}.", counted(all, "kind")),
        _ => format!("{}. Open one to edit a copy of it.", counted(all, "kind")),
    };
    let sum = |count: fn(&Tally) -> usize| results.tallies.values().map(count).sum::<usize>();
    if let Some(failure) = &results.failure {
        text += &format!(" The tests could not all be run: {failure}.");
    } else if results.is_running {
        text += " Running the tests…";
    } else if !results.tallies.is_empty() {
        text += &format!(
            " Tests: {} passed, {} failed.",
            sum(|tally| tally.passed),
            sum(|tally| tally.failed)
        );
    }
    text
}

#[hook]
fn use_results(catalog: &Rc<Catalog>) -> UseStateHandle<Results> {
    let (state, results) = (use_app_state(), use_state(Results::default));
    let setter = results.setter();
    let release = release_of(&catalog.name).or(state.workspace.release().ok().flatten());
    // It stays the same while a verdict is awaited, or the suites would start over.
    let subject = use_mut_ref(|| None);
    if let Some(report) = state.report() {
        subject.replace(report.subject.clone());
    }
    let subject = subject.borrow().clone();
    use_effect_with(
        (catalog.clone(), release, subject),
        move |(catalog, release, subject)| {
            let wanted = Rc::new(Cell::new(true));
            let listing = ListChecks {
                name: catalog.name.clone(),
                files: catalog.files.clone(),
                subject: subject.clone(),
            };
            let running = run_suites(listing, *release, state.now(), setter, wanted.clone());
            yew::platform::spawn_local(running);
            move || wanted.set(false)
        },
    );
    results
}

async fn run_suites(
    listing: ListChecks,
    release: Option<Release>,
    now: i64,
    setter: UseStateSetter<Results>,
    wanted: Rc<Cell<bool>>,
) {
    let mut results = Results {
        is_running: true,
        ..Results::default()
    };
    setter.set(results.clone());
    let (files, mut checks) = (listing.files.clone(), Vec::new());
    match scheduler::call(listing).await {
        _ if !wanted.get() => return,
        Ok((entries, matching)) => {
            checks.extend(entries.iter().map(|entry| entry.folder.clone()));
            (results.entries, results.matching) = (Some(entries.into()), matching);
        }
        Err(failure) => results.failure = Some(failure),
    }
    for checks in checks.chunks(checks.len().div_ceil(BATCHES).max(1)) {
        setter.set(results.clone());
        let job = TestChecks {
            files: files.clone(),
            checks: checks.to_vec(),
            release,
            now,
        };
        match scheduler::call(job).await {
            _ if !wanted.get() => return,
            Ok(tallies) => results.tallies.extend(tallies),
            Err(failure) => results.failure = Some(failure),
        }
    }
    setter.set(Results {
        is_running: false,
        ..results
    });
}
