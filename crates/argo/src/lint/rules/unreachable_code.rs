//! Code that can never run: it follows branches that all return, or its condition repeats an
//! earlier one.
//!
//! ```lua
//! if obj.status == nil then
//!   return { status = "Progressing" }
//! else
//!   return { status = "Healthy" }
//! end
//! return { status = "Degraded" }
//! ```
//!
//! ```lua
//! if obj.status == nil then
//!   return { status = "Progressing" }
//! end
//! return { status = "Healthy" }
//! ```

use std::collections::{HashMap, HashSet};

use healthpad_lua::syntax::{Arm, BinaryOp, Expr, Node, Statement, StatementKind};

use super::Rule;
use crate::analysis::expr::{contains, operands};
use crate::analysis::flow::Action;
use crate::analysis::names::Variable;
use crate::lint::hit::Hit;
use crate::lint::script::Script;

pub const RULE: Rule = Rule::warning("unreachable-code", check);

fn check(script: &Script) -> Vec<Hit> {
    let steps = script.flows.iter().flat_map(|flow| flow.live());
    let reached: HashSet<_> = steps
        .filter_map(|(_, action)| match action {
            Action::Run(statement) => Some(&statement.span),
            _ => None,
        })
        .collect();
    let mut hits = Vec::new();
    for block in script.blocks() {
        let statements: Vec<&Statement> = block
            .iter()
            .filter(|statement| !matches!(statement.kind, StatementKind::Label(_)))
            .collect();
        for pair in statements.windows(2) {
            if reached.contains(&pair[0].span)
                && !reached.contains(&pair[1].span)
                && !is_closing_return(&statements, pair[1])
            {
                let message = format!(
                    "This never runs: no way leads past the statement on line {}.",
                    script.line(&pair[0].span)
                );
                hits.push(script.hit_on(pair[1], message));
            }
        }
    }
    hits.extend(script.each_statement(|statement, _| match &statement.kind {
        StatementKind::If { arms, .. } => shadowed(script, arms),
        _ => Vec::new(),
    }));
    hits
}

/// A last `return hs` is there for safety's sake, and decides nothing.
fn is_closing_return(block: &[&Statement], statement: &Statement) -> bool {
    block.last().is_some_and(|last| last.span == statement.span)
        && matches!(&statement.kind, StatementKind::Return(values) if values.iter().all(|value| Variable::of(value).is_some()))
}

/// The arms that ask for all that an earlier arm does.
fn shadowed(script: &Script, arms: &[Arm]) -> Vec<Hit> {
    let mut earlier = HashMap::new();
    let mut hits = Vec::new();
    for Arm { condition, .. } in arms {
        if contains(Node::Expr(condition), Expr::is_call) {
            continue;
        }
        let whole = condition.without_parentheses();
        let text = |expr: &Expr| script.text(expr.without_parentheses());
        let mut needed = operands(whole, BinaryOp::And).into_iter().chain([whole]);
        if let Some(line) = needed.find_map(|part| earlier.get(text(part))) {
            let message = format!(
                "This branch never runs: the condition on line {line} is true whenever this one is."
            );
            hits.push(Hit::at(&condition.span, message));
        }
        for enough in operands(whole, BinaryOp::Or).into_iter().chain([whole]) {
            earlier
                .entry(text(enough))
                .or_insert(script.line(&condition.span));
        }
    }
    hits
}
