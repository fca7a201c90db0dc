//! Lint's findings: marks in the editor, rows in the Findings tab, and the first as the top warning.

use healthpad_ide::{Diagnostic, Fix, Outcome, Workspace};
use jobs::writing::{FixAll, Lint, LintAction};
use yew::platform::spawn_local;
use yew::prelude::*;

use super::findings::FindingRow;
use super::text::prose;
use super::warnings::Warning;
use crate::editor::{self, Look, Mark, use_marks};
use crate::scheduler::{Latest, call, use_job};
use crate::state::{Action, State};
use crate::store::{use_app_state, use_store};

pub struct Linted(Latest<Lint>);

#[hook]
pub fn use_lint() -> Linted {
    let state = use_app_state();
    let applies = state.workspace.system().runs_lua();
    Linted(use_job(applies.then(|| Lint(state.workspace.clone()))))
}

impl Linted {
    /// None while there is nothing to list.
    pub fn count(&self) -> Option<usize> {
        Some(self.findings().len()).filter(|count| *count > 0)
    }

    /// Errors first. A plain syntax error is left to the verdict, which says the same.
    fn findings(&self) -> Vec<&Diagnostic> {
        let all = self.0.answer().into_iter().flatten();
        let mut findings: Vec<_> = all
            .filter(|finding| finding.rule != "syntax-error")
            .collect();
        findings.sort_by_key(|finding| finding.severity);
        findings
    }

    fn safe_fixes(&self) -> usize {
        let fixes = self
            .findings()
            .into_iter()
            .flat_map(|finding| &finding.fixes);
        fixes.filter(|fix| fix.is_safe).count()
    }

    /// A click does nothing in the moment that the findings are behind the text.
    fn on_fix(&self, fix: &Fix, state: &State) -> Callback<MouseEvent> {
        let workspace = self.0.current().map(|_| state.workspace.clone());
        let edits = fix.edits.clone();
        Callback::from(move |_| {
            if let Some(workspace) = &workspace {
                editor::edit(
                    Workspace::SCRIPT,
                    &workspace.text(Workspace::SCRIPT),
                    &edits,
                );
            }
        })
    }
}

#[component]
pub fn LintWarning() -> Html {
    let (linted, state) = (use_lint(), use_app_state());
    let findings = linted.findings();
    let marks = linted
        .0
        .current()
        .map(|_| findings.iter().copied().map(mark).collect());
    use_marks(Workspace::SCRIPT, "lint", marks);
    let show_all = use_store().on(|_| Action::ShowTab(Some("Findings")));

    let failed_line = state.report().and_then(|report| match &report.outcome {
        Outcome::ScriptError(error) => error.line,
        _ => None,
    });
    // The verdict explains the line that it failed on, so that is worth a warning only with a fix.
    let is_news =
        |finding: &&Diagnostic| finding.line() != failed_line || !finding.fixes.is_empty();
    let Some(finding) = findings.iter().copied().find(is_news) else {
        return Html::default();
    };
    let text = format!("Line {}: {}", finding.line().unwrap_or(1), finding.message);
    html! {
        <Warning severe={finding.is_error()} {text}>
            if linted.safe_fixes() > 1 {
                <FixAllButton class="link" count={linted.safe_fixes()} />
            } else if let [fix] = finding.fixes.as_slice() {
                <button class="link" title={fix.title.replace('`', "")} onclick={linted.on_fix(fix, &state)}>{ "Fix" }</button>
            }
            <button class="link" onclick={show_all}>{ "Details" }</button>
        </Warning>
    }
}

#[derive(PartialEq, Properties)]
pub struct ActionProps {
    pub file: String,
}

/// Marks the findings in an action or discovery script.
#[component]
pub fn ActionMarks(ActionProps { file }: &ActionProps) -> Html {
    let script = use_app_state().workspace.text(file).into_owned();
    let linted = use_job(Some(LintAction(file.clone(), script)));
    let marks = linted
        .current()
        .map(|findings| findings.iter().map(mark).collect());
    use_marks(file, "lint", marks);
    Html::default()
}

fn mark(finding: &Diagnostic) -> Mark {
    Mark {
        span: finding.span().unwrap_or_default(),
        look: Look::Finding {
            severity: finding.severity,
            message: finding.message.clone(),
            source: finding.rule.clone(),
            fixes: finding.fixes.clone(),
        },
    }
}

#[component]
pub fn LintFindings() -> Html {
    let (linted, state) = (use_lint(), use_app_state());
    let row = |finding: &Diagnostic| {
        let actions = html! {
            <div class="fixes">
                for fix in &finding.fixes {
                    <button class="link" onclick={linted.on_fix(fix, &state)}><span>{ prose(&fix.title) }</span></button>
                }
            </div>
        };
        html! {
            <FindingRow
                severe={finding.is_error()}
                label={finding.rule.clone()}
                line={finding.line()}
                text={finding.message.clone()}
                {actions}
            />
        }
    };
    html! {
        if linted.count().is_some() {
            if linted.safe_fixes() > 1 { <FixAllButton class="link fix-all" count={linted.safe_fixes()} /> }
            <ul class="findings">for finding in linted.findings() { { row(finding) } }</ul>
        }
    }
}

#[derive(PartialEq, Properties)]
struct FixAllProps {
    class: &'static str,
    count: usize,
}

#[component]
fn FixAllButton(&FixAllProps { class, count }: &FixAllProps) -> Html {
    let (state, store) = (use_app_state(), use_store());
    let onclick = move |_| {
        let (workspace, store) = (state.workspace.clone(), store.clone());
        spawn_local(async move {
            match call(FixAll(workspace.clone())).await {
                Ok(edits) => drop(editor::edit(
                    Workspace::SCRIPT,
                    &workspace.text(Workspace::SCRIPT),
                    &edits,
                )),
                Err(cause) => store.report_problem(format!("The script was not fixed: {cause}.")),
            }
        });
    };
    html! { <button {class} {onclick}>{ format!("Apply {count} safe fixes") }</button> }
}
