//! What the cases reach of each script: a table, JSON and LCOV.

use std::collections::BTreeMap;
use std::fmt::Write;

use healthpad_ide::Coverage;
use serde_json::{Value, json};

use super::report::SuiteReport;
use crate::render::{FAINT, bold, harmless, paint};
use crate::terminal::Terminal;

pub fn show(reports: &[SuiteReport], terminal: &mut Terminal) {
    if terminal.is_json {
        return scripts(reports).for_each(|script| terminal.print_json(&for_programs(script)));
    }
    let heading = format!("{:>14}  {:>14}  Script", "Lines", "Branches");
    terminal.print(&format!("\n{}", bold(&heading)));
    let (mut lines, mut branches) = ((0, 0), (0, 0));
    let add = |sum: (usize, usize), count: (usize, usize)| (sum.0 + count.0, sum.1 + count.1);
    for (name, coverage) in scripts(reports) {
        terminal.print(&row(coverage.line_count(), coverage.branch_count(), name));
        for gap in gaps(coverage) {
            terminal.print(&paint(FAINT, &format!("{:34}{gap}", "")));
        }
        lines = add(lines, coverage.line_count());
        branches = add(branches, coverage.branch_count());
    }
    if scripts(reports).count() != 1 {
        terminal.print(&row(lines, branches, "in all"));
    }
}

pub fn lcov(reports: &[SuiteReport]) -> String {
    let mut text = String::new();
    for (name, coverage) in scripts(reports) {
        let _ = writeln!(text, "SF:{}", harmless(name));
        for (block, branch) in coverage.branches.iter().enumerate() {
            let was_reached = branch.held > 0 || branch.failed > 0;
            for (way, runs) in [branch.held, branch.failed].into_iter().enumerate() {
                let taken = if was_reached { &runs.to_string() } else { "-" };
                let _ = writeln!(text, "BRDA:{},{block},{way},{taken}", branch.line);
            }
        }
        let (hit, found) = coverage.branch_count();
        let _ = writeln!(text, "BRF:{found}\nBRH:{hit}");
        let lines = lcov_lines(coverage);
        for (line, runs) in &lines {
            let _ = writeln!(text, "DA:{line},{runs}");
        }
        let (hit, found) = (
            lines.values().filter(|&&runs| runs > 0).count(),
            lines.len(),
        );
        let _ = writeln!(text, "LF:{found}\nLH:{hit}\nend_of_record");
    }
    text
}

/// `genhtml` demands a count for each line with a condition, such as an `elseif`, and that it is 0
/// exactly if none of its conditions was tested.
fn lcov_lines(coverage: &Coverage) -> BTreeMap<u32, u32> {
    let mut tested = BTreeMap::new();
    for branch in &coverage.branches {
        let runs = tested.entry(branch.line).or_insert(0);
        *runs = branch.held.saturating_add(branch.failed).max(*runs);
    }
    coverage.lines.clone().into_iter().chain(tested).collect()
}

fn scripts(reports: &[SuiteReport]) -> impl Iterator<Item = &(String, Coverage)> {
    reports.iter().flat_map(|report| &report.coverage)
}

fn for_programs((name, coverage): &(String, Coverage)) -> Value {
    let count = |(covered, total)| json!({ "covered": covered, "total": total });
    json!({ "coverage": {
        "script": name,
        "lines": count(coverage.line_count()),
        "branches": count(coverage.branch_count()),
        "missedLines": missed_lines(coverage).collect::<Vec<_>>(),
        "unreachedStatuses": coverage.unreached,
    }})
}

fn row(lines: (usize, usize), branches: (usize, usize), name: &str) -> String {
    let cell = |(covered, total): (usize, usize)| {
        let percent = (covered * 100).checked_div(total).unwrap_or(100);
        format!("{covered}/{total} {percent:3}%")
    };
    let (lines, branches) = (cell(lines), cell(branches));
    format!("{lines:>14}  {branches:>14}  {}", harmless(name))
}

fn gaps(coverage: &Coverage) -> impl Iterator<Item = String> {
    let one_way = coverage.branches.iter();
    let one_way = one_way.filter(|branch| (branch.held == 0) != (branch.failed == 0));
    let (never_true, never_false): (Vec<_>, Vec<_>) = one_way.partition(|branch| branch.held == 0);
    let gaps = [
        ("lines never run", list(missed_lines(coverage))),
        (
            "never true on line",
            list(never_true.iter().map(|branch| branch.line)),
        ),
        (
            "never false on line",
            list(never_false.iter().map(|branch| branch.line)),
        ),
        ("statuses never reached", list(coverage.unreached.iter())),
    ];
    let gaps = gaps.into_iter().filter(|(_, items)| !items.is_empty());
    let cut = coverage
        .cut
        .then(|| "a run was too long to follow to its end".into());
    gaps.map(|(label, items)| format!("{label}: {items}"))
        .chain(cut)
}

fn missed_lines(coverage: &Coverage) -> impl Iterator<Item = u32> {
    let missed = coverage.lines.iter().filter(|(_, runs)| **runs == 0);
    missed.map(|(line, _)| *line)
}

fn list(items: impl Iterator<Item = impl ToString>) -> String {
    let mut items: Vec<_> = items.map(|item| item.to_string()).collect();
    items.dedup();
    items.join(", ")
}
