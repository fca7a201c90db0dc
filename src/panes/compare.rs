//! The Compare tab: each input on which the check and its pinned copy disagree.

use healthpad_ide::Workspace;
use healthpad_ide::compare::{Comparison, Difference};
use jobs::search::Compare;
use yew::prelude::*;

use super::details::Tab;
use super::status;
use super::text::{check_noun, diff, left_out, progress, prose, resource_name};
use super::what_if::opener;
use crate::scheduler::use_job;
use crate::state::Action;
use crate::store::{Store, use_app_state, use_store};

const MOST_LINES: usize = 300;
const MOST_ROWS: usize = 200;

#[component]
pub fn CompareTab() -> Html {
    let state = use_app_state();
    let store = use_store();
    let workspace = &state.workspace;
    let (check, pinned) = (workspace.check_file(), workspace.pinned_file());
    let is_pinned = workspace.files.contains_key(&pinned);
    let is_edited = is_pinned && workspace.file(&pinned) != workspace.file(check);
    let compared = use_job(is_edited.then(|| Compare(state.question())));
    if !is_pinned && workspace.file(check).is_empty() {
        return Html::default();
    }
    let found = compared.answer().and_then(Option::as_ref);
    let comparison = found.map(|it| &it.comparison);
    let on = |change: fn(&mut Workspace)| store.on(move |_| Action::change(change));
    let noun = check_noun(workspace.system());
    let summary = match (found, compared.answer()) {
        _ if !is_pinned => format!(
            "Pin the {noun}, then edit it. Each input whose verdict changes shows here, with or without a resource of yours."
        ),
        _ if !is_edited => format!("Pinned. Edit the {noun} to see which verdicts change."),
        (Some(found), _) => found.summary.clone(),
        (None, Some(_)) => format!("One of the two {noun}s cannot be read."),
        (None, None) => compared.failure().unwrap_or("Comparing…").to_owned(),
    };
    html! {
        <Tab name="Compare" count={comparison.filter(|_| !compared.is_slow()).and_then(count)}>
            <div class="compare-bar">
                if compared.is_slow() {
                    { progress(compared.progress(), "Comparing…") }
                } else {
                    <p role="status">{ prose(summary.trim_end()) }</p>
                }
                if is_edited {
                    <button class="link" onclick={on(go_back)}>{ "Go back to before" }</button>
                    <button class="link" onclick={on(pin)}>{ "Pin again" }</button>
                }
                <button
                    class={if is_pinned { "link" } else { "button small primary" }}
                    onclick={on(if is_pinned { unpin } else { pin })}
                >
                    { if is_pinned { "Unpin" } else { "Pin as before" } }
                </button>
            </div>
            if let Some(found) = found {
                <div class="compared">
                    { differences(&found.comparison, ["Before", "Now"], &store) }
                    { diff(&found.diff, MOST_LINES) }
                </div>
            }
        </Tab>
    }
}

fn pin(workspace: &mut Workspace) {
    let check = workspace.file(workspace.check_file()).to_vec();
    workspace.set_file(&workspace.pinned_file(), check);
}

fn unpin(workspace: &mut Workspace) {
    workspace.files.remove(&workspace.pinned_file());
}

fn go_back(workspace: &mut Workspace) {
    let pinned = workspace.file(&workspace.pinned_file()).to_vec();
    workspace.set_file(workspace.check_file(), pinned);
}

/// None where a 0 would pass for an all-clear.
fn count(comparison: &Comparison) -> Option<usize> {
    Some(comparison.differences.len()).filter(|&count| count > 0 || comparison.is_conclusive())
}

pub fn differences(comparison: &Comparison, sides: [&'static str; 2], store: &Store) -> Html {
    let all = &comparison.differences;
    html! {
        if !all.is_empty() {
            <table class="differences">
                <thead><tr><th>{ "Input" }</th><th>{ sides[0] }</th><th>{ sides[1] }</th></tr></thead>
                <tbody>{ for all.iter().take(MOST_ROWS).map(|it| row(it, store)) }</tbody>
            </table>
            { left_out(all.len(), MOST_ROWS, "more difference") }
        }
    }
}

fn row(difference: &Difference, store: &Store) -> Html {
    let (input, item) = (difference.input.clone(), difference.item.as_ref());
    let (name, position) = (
        resource_name(
            if input.is_empty() {
                "Generated"
            } else {
                &input
            },
            item,
        ),
        item.map(|(position, _)| *position),
    );
    let onclick = match &difference.derived {
        Some(derived) => opener(store, &derived.name, &derived.resource),
        None => store.on(move |_| Action::ShowResource(input.clone(), position)),
    };
    html! {
        <tr>
            <td>
                <button class="link" title="Open this input" {onclick}>{ name }</button>
                if let Some(derived) = &difference.derived { { prose(&format!(" when {}", derived.change)) } }
                if difference.similar > 0 {
                    <span class="muted">{ format!(" (and {} more like it)", difference.similar) }</span>
                }
            </td>
            <td>{ status::of_conclusion(&difference.before) }</td>
            <td>{ status::of_conclusion(&difference.after) }</td>
        </tr>
    }
}
