//! What the cases reach of the script, in its gutter and in a tab.

use healthpad_ide::{Branch, Coverage, Span, Workspace, line_spans};
use yew::prelude::*;

use super::cases::{unrecorded, use_cases};
use super::details::Tab;
use super::text::{counted, left_out, link_to};
use crate::editor::{Look, Mark, use_marks};
use crate::icon;
use crate::store::use_app_state;

const TAB: &str = "Coverage";
const MOST_GAPS: usize = 200;

/// A line that no case runs, or a condition that goes only one way.
struct Gap {
    line: u32,
    span: Span,
    reason: &'static str,
}

#[component]
pub fn CoverageTab() -> Html {
    let state = use_app_state();
    let latest = use_cases();
    let script = state.workspace.text(Workspace::SCRIPT);
    // One unrecorded resource is somebody trying a script, not testing it.
    let coverage = latest.answer().and_then(|cases| {
        let is_suite =
            cases.list.len() > 1 || cases.list.iter().any(|case| case.expected.is_some());
        cases.coverage.as_ref().filter(|_| is_suite)
    });
    let is_open = state.tab == Some(TAB);
    let marks = latest
        .current()
        .map(|_| coverage.map_or(Vec::new(), |coverage| marks(coverage, &script, is_open)));
    use_marks(Workspace::SCRIPT, "coverage", marks);

    let Some(coverage) = coverage else {
        return Html::default();
    };
    let gaps = gaps(coverage, &script);
    let untested = latest.answer().map_or(0, |cases| unrecorded(cases).count());
    let count = gaps.len() + coverage.unreached.len();
    html! {
        <Tab name={TAB} count={(count > 0).then_some(count)}>
            <div class="coverage">
                <div class="figures">
                    { figure("Lines", coverage.line_count()) }
                    { figure("Branches", coverage.branch_count()) }
                    if !coverage.unreached.is_empty() {
                        <p class="states" data-testid="unreached">
                            { "No case reaches " }
                            for status in &coverage.unreached {
                                <span class="chip" data-status={status.as_str()}>
                                    { icon::draw(icon::of_status(*status)) }{ status.as_str() }
                                </span>
                            }
                        </p>
                    }
                    if !gaps.is_empty() {
                        <p class="muted">{ "Beside the script, a solid bar marks a line that never runs, and a dotted one a condition that goes only one way." }</p>
                    }
                    if untested > 0 {
                        <p class="muted">{ format!("This counts {}, which an exported suite leaves out.", counted(untested, "unrecorded case")) }</p>
                    }
                    if coverage.cut {
                        <p class="muted">{ "A run was too long to follow, so more may be covered." }</p>
                    }
                </div>
                if count == 0 {
                    <p>{ "The cases run every line, and take every condition both ways." }</p>
                } else {
                    <ul>{ for gaps.into_iter().take(MOST_GAPS).map(|gap| entry(gap, &script)) }</ul>
                    { left_out(count, MOST_GAPS, "more gap") }
                }
            </div>
        </Tab>
    }
}

fn figure(name: &'static str, (covered, total): (usize, usize)) -> Html {
    let (value, max) = if total == 0 { (1, 1) } else { (covered, total) };
    html! {
        <label>
            <span>{ name }</span>
            <progress value={value.to_string()} max={max.to_string()} />
            <span data-testid={name.to_lowercase()}>{ format!("{covered} of {total}") }</span>
        </label>
    }
}

fn entry(Gap { line, span, reason }: Gap, script: &str) -> Html {
    let code = script
        .get(span.clone())
        .and_then(|code| code.lines().next());
    html! {
        <li>
            { link_to(Workspace::SCRIPT, Some(span), format!("Line {line}")) }
            <span>{ reason }</span>
            <code class="muted">{ code.unwrap_or_default() }</code>
        </li>
    }
}

fn gaps(coverage: &Coverage, script: &str) -> Vec<Gap> {
    let missed = (1..)
        .zip(line_spans(script))
        .filter(|(line, _)| coverage.lines.get(line) == Some(&0));
    let missed = missed.map(|(line, span)| Gap {
        line,
        span,
        reason: "never runs",
    });
    let mut gaps: Vec<_> = coverage
        .branches
        .iter()
        .filter_map(one_way)
        .chain(missed)
        .collect();
    gaps.sort_by_key(|gap| gap.line);
    gaps
}

fn one_way(branch: &Branch) -> Option<Gap> {
    let reason = match (branch.held, branch.failed) {
        (0, 0) | (1.., 1..) => return None,
        (0, _) => "is never true",
        (_, 0) => "is never false",
    };
    Some(Gap {
        line: branch.line,
        span: branch.span.clone(),
        reason,
    })
}

/// Gaps always show. Covered lines show only beside the tab, to keep the first screen calm.
fn marks(coverage: &Coverage, script: &str, with_covered: bool) -> Vec<Mark> {
    let partly: Vec<_> = coverage
        .branches
        .iter()
        .filter_map(one_way)
        .map(|gap| gap.line)
        .collect();
    let mark = |(line, span)| {
        let class = match coverage.lines.get(&line) {
            Some(0) => "uncovered",
            _ if partly.contains(&line) => "partly-covered",
            Some(_) if with_covered => "covered",
            _ => return None,
        };
        let look = Look::Lines { class };
        Some(Mark { span, look })
    };
    (1..).zip(line_spans(script)).filter_map(mark).collect()
}
