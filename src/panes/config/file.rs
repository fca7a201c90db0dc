//! The Configuration tab: the file's own text, and what is wrong with it.

use healthpad_ide::config::Overview;
use healthpad_ide::paste::Event;
use healthpad_ide::recognise::is_config;
use healthpad_ide::{Diagnostic, Severity};
use yew::prelude::*;

use super::{place, use_overview};
use crate::editor::{Editor, Mark, use_marks};
use crate::panes::details::Tab;
use crate::panes::text::{left_out, prose};
use crate::panes::warnings::Warning;
use crate::state::Action;
use crate::store::{use_app_state, use_store};

pub(super) const TAB: &str = "Configuration";
const MOST_SHOWN: usize = 100;

#[component]
pub fn ConfigTab() -> Html {
    let (state, store, latest) = (use_app_state(), use_store(), use_overview());
    let file = state.workspace.config_file();
    let marks = latest.current().map(|overview| {
        let shown = overview.diagnostics.iter().take(MOST_SHOWN);
        shown.filter_map(Mark::of).collect()
    });
    use_marks(file.unwrap_or_default(), "config", marks);
    let Some(file) = file else {
        return Html::default();
    };
    let problems = latest
        .answer()
        .map_or(&[][..], |overview| &overview.diagnostics);
    html! {
        <Tab name={TAB} count={Some(problems.len()).filter(|&count| count > 0)}>
            <div class="config-file">
                <Editor file={file.to_owned()} label="Configuration file" language="yaml" hint="Paste argocd-cm or Helm values." />
                if !problems.is_empty() {
                    <ul class="remarks">
                        for problem in problems.iter().take(MOST_SHOWN) {
                            <li>
                                <strong>{ if problem.is_error() { "Error" } else { "Warning" } }</strong>
                                { " " }{ place(problem, &state, &store) }
                                <p>{ prose(&problem.message) }</p>
                            </li>
                        }
                        if problems.len() > MOST_SHOWN {
                            <li>{ left_out(problems.len(), MOST_SHOWN, "more problem") }</li>
                        }
                    </ul>
                }
            </div>
        </Tab>
    }
}

fn first(overview: Option<&Overview>, severity: Severity) -> Option<&Diagnostic> {
    let mut all = overview?.diagnostics.iter();
    all.find(|diagnostic| diagnostic.severity == severity)
}

/// The fault with which Argo CD would load nothing.
#[component]
pub fn ConfigFault() -> Html {
    let (state, store, latest) = (use_app_state(), use_store(), use_overview());
    let fix = |fault: &Diagnostic| {
        let mut misses = state.provenance()?.route.near_misses.iter();
        let miss = misses.find(|miss| miss.cause.location == fault.location)?;
        super::lookup::fix(miss, &state, &store)
    };
    html! {
        if let Some(fault) = first(latest.answer(), Severity::Error) {
            <Warning severe=true text={fault.message.clone()}>{ fix(fault) }{ place(fault, &state, &store) }</Warning>
        }
    }
}

/// The first lesser problem of the configuration, or the offer to open a live resource as one.
#[component]
pub fn ConfigWarning() -> Html {
    let (state, store, latest) = (use_app_state(), use_store(), use_overview());
    let shown = state.workspace.shown_resource();
    let holds_settings = use_memo(state.workspace.files.get(shown).cloned(), |bytes| {
        bytes
            .as_deref()
            .and_then(|bytes| str::from_utf8(bytes).ok())
            .is_some_and(is_config)
    });
    if let Some(warning) = first(latest.answer(), Severity::Warning) {
        return html! { <Warning text={warning.message.clone()}>{ place(warning, &state, &store) }</Warning> };
    }
    let onclick = store.on(|_| Action::Paste(Event::ResourceIsConfig));
    html! {
        if *holds_settings && state.workspace.config_file().is_none() {
            <Warning text="This text also holds Argo CD's own settings, which are not in use here.">
                <button class="button small" {onclick}>{ "Use as configuration" }</button>
            </Warning>
        }
    }
}
