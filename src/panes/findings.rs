//! The Findings tab, and the row that each source of findings draws in it.

use healthpad_ide::line_span;
use yew::prelude::*;

use super::details::Tab;
use super::lint::{LintFindings, use_lint};
use super::recording::{RecordingFindings, use_replay};
use super::text::prose;
use super::what_if::{WhatIfFindings, use_what_if};
use crate::editor::reveal;
use crate::icon;
use crate::store::use_app_state;

#[component]
pub fn FindingsTab() -> Html {
    // One count for each source, which is None while it does not apply.
    let replay = use_replay();
    let replayed = replay.answer().map(|it| it.findings.len());
    let searched = use_what_if();
    let counts = [
        use_lint().count(),
        replayed.filter(|count| *count > 0),
        searched.count(),
    ];
    let count = counts.into_iter().flatten().reduce(|a, b| a + b);
    html! {
        if let Some(count) = count {
            <Tab name="Findings" count={(count > 0 || searched.is_whole()).then_some(count)}>
                <LintFindings />
                <RecordingFindings />
                <WhatIfFindings />
            </Tab>
        }
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    /// Whether the check will break, and not only might.
    pub severe: bool,
    /// The rule or the kind of finding.
    pub label: AttrValue,
    pub line: Option<u32>,
    /// One sentence, with code in backticks.
    pub text: AttrValue,
    /// Buttons that act on it.
    #[prop_or_default]
    pub actions: Html,
    /// Further lines under the sentence.
    #[prop_or_default]
    pub children: Html,
}

/// An item of a `<ul class="findings">`.
#[component]
pub fn FindingRow(props: &Props) -> Html {
    html! {
        <li class={classes!("finding", props.severe.then_some("severe"))}>
            { icon::draw(icon::WARNING) }
            <div>
                <p>
                    <strong class="label">{ props.label.clone() }</strong>
                    { " " }{ prose(&props.text) }
                    if let Some(line) = props.line { { " " }<LineLink {line} /> }
                </p>
                { props.children.clone() }
            </div>
            { props.actions.clone() }
        </li>
    }
}

#[derive(PartialEq, Properties)]
pub struct LineProps {
    pub line: u32,
}

#[component]
pub fn LineLink(&LineProps { line }: &LineProps) -> Html {
    let state = use_app_state();
    let onclick = move |_| {
        let file = state.explained_file();
        if let Some(span) = line_span(&state.text(file), line) {
            reveal(file, &span);
        }
    };
    html! { <button class="link" {onclick}>{ format!("Line {line}") }</button> }
}
