//! A counter or a text is reset in the very loop that adds to it, so after the loop it reflects
//! only the last item.
//!
//! ```lua
//! local ready
//! for _, pod in ipairs((obj.status or {}).pods or {}) do
//!   ready = 0
//!   if pod.ready then ready = ready + 1 end
//! end
//! return { status = ready == obj.spec.replicas and "Healthy" or "Progressing" }
//! ```
//!
//! ```lua
//! local ready = 0
//! for _, pod in ipairs((obj.status or {}).pods or {}) do
//!   if pod.ready then ready = ready + 1 end
//! end
//! return { status = ready == obj.spec.replicas and "Healthy" or "Progressing" }
//! ```

use std::collections::{HashMap, HashSet};

use healthpad_lua::syntax::{Block, ExprKind, Node, walk};

use super::Rule;
use crate::analysis::expr::literal_type;
use crate::analysis::names::Variable;
use crate::lint::hit::Hit;
use crate::lint::script::{Script, assigned_pairs, is_loop, is_target, loop_body};

pub const RULE: Rule = Rule::warning("reset-in-loop", check);

fn check(script: &Script) -> Vec<Hit> {
    let last_reads: HashMap<_, _> = script
        .each_expr(|expr, ancestors| {
            Some((
                Variable::of(expr).filter(|_| !is_target(expr, ancestors))?,
                expr.span.start,
            ))
        })
        .into_iter()
        .collect();
    script.each_statement(|statement, _| {
        let Some(body) = loop_body(statement) else { return Vec::new() };
        let sums = sums(body);
        let resets = body.iter().filter_map(|reset| {
            let (target, value) = assigned_pairs(reset).next()?;
            let variable = Variable::of(target).filter(|variable| sums.contains(variable))?;
            literal_type(value)?;
            (*last_reads.get(&variable)? > statement.span.end).then(|| {
                let message = format!("`{}` is reset on every turn, so after the loop it counts only the last item. Set it once, before the loop.", script.name(variable));
                script.hit_on(reset, message)
            })
        });
        resets.collect()
    })
}

/// The variables that the body adds to, outside any inner loop, and reads for nothing else.
fn sums(body: &Block) -> HashSet<Variable<'_>> {
    let (mut sums, mut read) = (HashSet::new(), HashSet::new());
    walk(body, |node, ancestors| {
        let Node::Expr(expr) = node else { return };
        let Some(variable) = Variable::of(expr).filter(|_| !is_target(expr, ancestors)) else {
            return;
        };
        let statement = ancestors.iter().rev().find_map(|ancestor| match ancestor {
            Node::Statement(statement) => Some(*statement),
            Node::Expr(_) => None,
        });
        let is_sum = statement
            .and_then(|statement| assigned_pairs(statement).next())
            .is_some_and(|(target, value)| {
                variable.is(target) && matches!(value.kind, ExprKind::Binary(..))
            });
        match is_sum && !ancestors.iter().any(is_loop) {
            true => sums.insert(variable),
            false => read.insert(variable),
        };
    });
    &sums - &read
}
