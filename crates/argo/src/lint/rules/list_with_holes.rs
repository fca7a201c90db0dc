//! Some items of a loop are stored under the loop's own index, and the table is then used as a
//! list.
//!
//! The skipped positions stay nil. `table.concat` fails on them, and `ipairs` stops at the first.
//!
//! ```lua
//! local down = {}
//! for i, node in ipairs((obj.status or {}).nodes or {}) do
//!   if not node.up then down[i] = node.name end
//! end
//! return { status = "Progressing", message = table.concat(down, ", ") }
//! ```
//!
//! ```lua
//! local down = {}
//! for _, node in ipairs((obj.status or {}).nodes or {}) do
//!   if not node.up then table.insert(down, node.name) end
//! end
//! return { status = "Progressing", message = table.concat(down, ", ") }
//! ```

use std::collections::{HashMap, HashSet};

use healthpad_lua::syntax::{ExprKind, Node, StatementKind, UnaryOp};
use healthpad_manifest::Fix;

use super::Rule;
use crate::analysis::expr::call_of;
use crate::analysis::names::Variable;
use crate::lint::hit::Hit;
use crate::lint::script::{Script, assigned_pairs, is_if};

pub const RULE: Rule = Rule::warning("list-with-holes", check);

fn check(script: &Script) -> Vec<Hit> {
    let lists: HashSet<_> = script
        .each_expr(|expr, _| match &expr.kind {
            ExprKind::Unary(UnaryOp::Length, list) => Variable::of(list),
            _ => Variable::of(
                call_of(expr, "table.concat")
                    .or_else(|| call_of(expr, "ipairs"))?
                    .first()?,
            ),
        })
        .into_iter()
        .collect();
    let mut stores = HashMap::new();
    let hits = script.each_statement(|statement, ancestors| {
        let (target, _) = assigned_pairs(statement).next()?;
        let ExprKind::Index { object, key } = &target.kind else { return None };
        let list = Variable::of(object).filter(|list| lists.contains(list))?;
        *stores.entry(list).or_insert(0) += 1;
        let owner = ancestors.iter().rposition(|ancestor| index_of(ancestor).is_some_and(|index| index.is(key)))?;
        let starts_empty = matches!(&script.names.only_value(object)?.kind, ExprKind::Table(fields) if fields.is_empty());
        let name = script.name(list);
        let message = format!("Turns that skip this line leave holes in `{name}`, which is then used as a list. Append instead.");
        let hit = Hit::at(&target.span, message).with(Fix::write(&target.span, format!("{name}[#{name} + 1]")));
        (starts_empty && ancestors[owner..].iter().any(is_if)).then_some((list, hit))
    });
    // A second store may fill the holes.
    hits.into_iter()
        .filter(|(list, _)| stores[list] == 1)
        .map(|(_, hit)| hit)
        .collect()
}

fn index_of<'t>(node: &Node<'t>) -> Option<Variable<'t>> {
    let Node::Statement(statement) = node else {
        return None;
    };
    match &statement.kind {
        StatementKind::NumericFor { variable, .. } => Some(Variable::Local(*variable)),
        StatementKind::GenericFor {
            variables, values, ..
        } => call_of(values.first()?, "ipairs").map(|_| Variable::Local(variables[0])),
        _ => None,
    }
}
