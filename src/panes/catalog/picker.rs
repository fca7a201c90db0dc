//! The one setting that picks Argo CD's rules and its bundled checks.

use healthpad_ide::prose::excerpt;
use healthpad_ide::releases;
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::catalogs::{self, release_of};
use crate::state::State;
use crate::store::{use_app_state, use_store};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: &'static str,
    /// Leaves out the system's name, where that stands beside it.
    #[prop_or_default]
    pub is_short: bool,
}

/// A value for [`catalogs::choose`], and its label.
type Choice = (String, String);

#[component]
pub fn ReleasePicker(&Props { label, is_short }: &Props) -> Html {
    let (state, store) = (use_app_state(), use_store());
    let (chosen, mut choices) = (chosen(&state), choices(&state));
    if !choices.contains(&chosen) {
        choices.insert(0, chosen.clone());
    }
    let select = use_node_ref();
    // The `selected` attribute has no effect once the user has picked.
    use_effect_with(
        (select.clone(), chosen, choices.clone()),
        |(select, chosen, _)| {
            if let Some(select) = select.cast::<HtmlSelectElement>() {
                select.set_value(&chosen.0);
            }
        },
    );
    let onchange = move |event: Event| {
        let select: HtmlSelectElement = event.target_unchecked_into();
        catalogs::choose(&store, select.value());
    };
    let prefix = if is_short { "Argo CD " } else { "" };
    let title = "The release of Argo CD whose rules and bundled checks apply";
    html! {
        <select class="field release" aria-label={label} {title} ref={select} {onchange}>
            for (value, label) in choices { <option {value}>{ label.strip_prefix(prefix).unwrap_or(&label) }</option> }
        </select>
    }
}

/// Each release, the newest first, and then the catalogues that are of none.
pub(super) fn choices(state: &State) -> Vec<Choice> {
    let (names, mut choices) = (state.catalogs.names(), Vec::new());
    let all = releases::SUPPORTED.into_iter().rev().map(Some);
    for series in all.chain([None]) {
        let is_of_series = |name: &&&str| release_of(name).map(|it| it.series()) == series;
        let before = choices.len();
        choices.extend(
            names
                .iter()
                .filter(is_of_series)
                .map(|it| with_checks(it, state)),
        );
        if let Some(series) = series.filter(|_| choices.len() == before) {
            choices.push(without_checks(series.to_string(), state));
        }
    }
    choices
}

fn chosen(state: &State) -> Choice {
    let workspace = &state.workspace;
    let Ok(release) = workspace.release() else {
        let text = workspace.settings.argocd.clone().unwrap_or_default();
        return (
            String::new(),
            format!("Argo CD {}, unknown", excerpt(&text)),
        );
    };
    let release = releases::or_default(release);
    let Some(name) = state.catalogs.name_in(workspace) else {
        return without_checks(release.to_string(), state);
    };
    match release_of(name) {
        Some(other) if other != release && release.patch.is_some() => (
            release.to_string(),
            format!("Argo CD {release}, checks of {name}"),
        ),
        _ => with_checks(name, state),
    }
}

fn with_checks(name: &str, state: &State) -> Choice {
    let rules = releases::or_default(state.workspace.release().ok().flatten());
    let label = match release_of(name) {
        Some(_) => format!("Argo CD {}", name.trim_start_matches('v')),
        None => format!("Argo CD {rules}, checks of {name}"),
    };
    (name.into(), label)
}

fn without_checks(release: String, state: &State) -> Choice {
    let label = match state.catalogs.is_listed {
        true => format!("Argo CD {release}, rules only"),
        false => format!("Argo CD {release}"),
    };
    (release, label)
}
