//! A recording's findings and second opinions: in the Findings tab, and the first as the top warning.

use healthpad_ide::replay::{Replayed, ShownFinding};
use yew::prelude::*;

use super::{TAB, is_recording, use_replay};
use crate::panes::findings::FindingRow;
use crate::panes::text::prose;
use crate::panes::warnings::Warning;
use crate::state::Action;
use crate::store::{Store, use_app_state, use_store};

#[component]
pub fn RecordingFindings() -> Html {
    let (store, latest) = (use_store(), use_replay());
    html! {
        if let Some(replayed) = latest.answer() { { rows(replayed, None, &store) }{ notes(replayed) } }
    }
}

#[component]
pub fn RecordingWarning() -> Html {
    let (state, store, latest) = (use_app_state(), use_store(), use_replay());
    let item = state.shown().map(|shown| shown.item);
    let mut findings = latest.answer().into_iter().flat_map(|it| &it.findings);
    let first = findings.clone().next().filter(|_| is_recording(&state));
    let finding = findings.find(|it| Some(it.item) == item).or(first);
    // Under the verdict, it would be taken for one about the resource on show.
    let text = |finding: &ShownFinding| match Some(finding.item) == item {
        true => finding.text.clone(),
        false => format!("{}: {}", finding.place, finding.text),
    };
    html! {
        if let Some(finding) = finding {
            <Warning severe={finding.is_severe} text={text(finding)}>{ link(finding, &store) }</Warning>
        }
    }
}

/// All of them, or those of one item.
pub fn rows(replayed: &Replayed, item: Option<usize>, store: &Store) -> Html {
    let is_wanted = |finding: &&ShownFinding| item.is_none_or(|item| item == finding.item);
    let findings = replayed.findings.iter().filter(is_wanted);
    html! {
        if findings.clone().next().is_some() {
            <ul class="findings">
                for finding in findings {
                    <FindingRow
                        severe={finding.is_severe}
                        label={finding.label.clone()}
                        line={None}
                        text={finding.text.clone()}
                        actions={item.map_or(link(finding, store), |_| Html::default())}
                    />
                }
            </ul>
        }
    }
}

pub fn notes(replayed: &Replayed) -> Html {
    html! { for note in &replayed.notes { <p class="muted findings-note">{ prose(note) }</p> } }
}

fn link(finding: &ShownFinding, store: &Store) -> Html {
    let (item, store, is_step) = (
        finding.item,
        store.clone(),
        finding.place.starts_with("Step "),
    );
    let onclick = move |_| {
        store.dispatch(Action::ShowItem(item));
        if is_step {
            store.dispatch(Action::ShowTab(Some(TAB)));
        }
    };
    html! { if !finding.place.is_empty() { <button class="link" {onclick}>{ &finding.place }</button> } }
}
