//! An assignment to several targets that Argo CD's Lua gets wrong.
//!
//! gopher-lua writes to a local as soon as its value is known, so the values after it see the new
//! one: `a, b = b, a` leaves both equal. Globals and table fields swap correctly. healthpad runs
//! the form by Lua's rules, so here its verdict can differ from Argo CD's.
//!
//! ```lua
//! local low, high = obj.spec.max, obj.spec.min
//! low, high = high, low
//! return { status = low < high and "Healthy" or "Degraded" }
//! ```
//!
//! ```lua
//! local low, high = obj.spec.max, obj.spec.min
//! low, high = unpack({ high, low }, 1, 2)
//! return { status = low < high and "Healthy" or "Degraded" }
//! ```

use std::collections::HashSet;

use healthpad_lua::syntax::{Expr, ExprKind, LocalId, Node, StatementKind};
use healthpad_manifest::Fix;

use super::Rule;
use crate::analysis::expr::is_function;
use crate::lint::hit::Hit;
use crate::lint::script::Script;

pub const RULE: Rule = Rule::warning("miscompiled-assignment", check);

fn check(script: &Script) -> Vec<Hit> {
    let has_unpack = script.leaves_alone("unpack");
    script.each_statement(|statement, ancestors| {
        let StatementKind::Assign { targets, values } = &statement.kind else { return None };
        // Locals of an outer function are written last, as they should be.
        let function_start = ancestors.iter().rfind(|node| is_function(node)).map_or(0, |node| node.span().start);
        let is_own = |id: &LocalId| script.tree.locals[id.0].span.start >= function_start;
        let early = written_early(targets, values, is_own)?;
        let name = &script.tree.locals[early.0].name;
        let message = format!("Argo CD's Lua sets `{name}` before it has finished reading this line, so the new value is used in place of the old. healthpad follows Lua, and may differ.");
        let all_values = values.first()?.span.start..values.last()?.span.end;
        let fix = Fix::wrap(&all_values, "unpack({ ", &format!(" }}, 1, {})", targets.len()), "Read all values first, with `unpack`");
        let is_indexed = targets.iter().any(|target| indexed_local(target).is_some_and(|id| targets.iter().any(|other| local(other) == Some(id))));
        Some(script.hit_on(statement, message).with((has_unpack && !is_indexed).then_some(fix)))
    })
}

/// A local that is overwritten while its old value is still needed.
fn written_early(
    targets: &[Expr],
    values: &[Expr],
    is_own: impl Fn(&LocalId) -> bool,
) -> Option<LocalId> {
    // A field's table and value are not copied when they are plain locals.
    let stored = targets
        .iter()
        .zip(values)
        .filter(|(target, _)| matches!(target.kind, ExprKind::Index { .. }));
    let held: HashSet<_> = stored
        .filter_map(|(_, value)| local(value))
        .chain(targets.iter().filter_map(indexed_local))
        .collect();
    let mut written = HashSet::new();
    for (position, value) in values.iter().enumerate() {
        let mut stale = None;
        Node::Expr(value).walk(|node, ancestors| {
            if let Node::Expr(expr) = node
                && !ancestors.iter().any(is_function)
            {
                stale = stale.or(local(expr).filter(|id| written.contains(id)));
            }
        });
        let is_spread = position + 1 == values.len() && value.gives_many();
        let target = targets
            .get(position)
            .and_then(local)
            .filter(|id| is_own(id) && !is_spread);
        if let Some(id) = stale.or(target.filter(|id| held.contains(id))) {
            return Some(id);
        }
        written.extend(target);
    }
    None
}

fn local(expr: &Expr) -> Option<LocalId> {
    match expr.kind {
        ExprKind::Local(id) => Some(id),
        _ => None,
    }
}

fn indexed_local(target: &Expr) -> Option<LocalId> {
    match &target.kind {
        ExprKind::Index { object, .. } => local(object),
        _ => None,
    }
}
