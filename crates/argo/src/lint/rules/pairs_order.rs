//! The result depends on the order in which `pairs` visits a map of the resource.
//!
//! Argo CD fills those maps in random order, so the status or the message can change from one
//! refresh to the next. Lists and the script's own tables keep their order, and are not reported.
//! Without a CRD, a value counts as a map when the loop uses its keys as names, or when it is
//! `labels`, `annotations` or the like.
//!
//! ```lua
//! for name, part in pairs((obj.status or {}).parts or {}) do
//!   if not part.ready then
//!     return { status = "Progressing", message = name .. " is not ready" }
//!   end
//! end
//! return { status = "Healthy" }
//! ```
//!
//! ```lua
//! local waiting = {}
//! for name, part in pairs((obj.status or {}).parts or {}) do
//!   if not part.ready then table.insert(waiting, name) end
//! end
//! table.sort(waiting)
//! if #waiting > 0 then
//!   return { status = "Progressing", message = waiting[1] .. " is not ready" }
//! end
//! return { status = "Healthy" }
//! ```

use std::collections::HashSet;

use healthpad_lua::syntax::{
    BinaryOp, Block, Expr, ExprKind, LocalId, Node, Statement, StatementKind, UnaryOp, walk,
};

use super::Rule;
use crate::analysis::expr::{call_of, contains, evident_type, member, operands, string};
use crate::analysis::names::Variable;
use crate::analysis::path::in_lua;
use crate::lint::hit::Hit;
use crate::lint::script::{Script, assigned_pairs};
use crate::lint::{FieldPath, Shape};

pub const RULE: Rule = Rule::warning("pairs-order", check);

const MAPS: [&str; 6] = [
    "labels",
    "annotations",
    "data",
    "matchLabels",
    "nodeSelector",
    "selector",
];
const INDEX_NAMES: [&str; 7] = ["i", "j", "n", "idx", "index", "pos", "position"];

fn check(script: &Script) -> Vec<Hit> {
    let lists: HashSet<_> = script
        .each_expr(|expr, _| script.paths.resolve(used_as_list(expr)?))
        .into_iter()
        .collect();
    let first_arguments =
        |name| script.each_expr(|expr, _| Variable::of(call_of(expr, name)?.first()?));
    let mut joined: HashSet<_> = first_arguments("table.concat").into_iter().collect();
    for sorted in first_arguments("table.sort") {
        joined.remove(&sorted);
    }
    script.each_statement(|statement, _| {
        let StatementKind::GenericFor { variables, values, body } = &statement.kind else { return None };
        let path = script.paths.resolve(call_of(values.first()?, "pairs")?.first()?)?;
        let is_map = match script.options.shapes.map(|shapes| shapes.shape(&path)) {
            Some(Shape::Object(_) | Shape::Map) => true,
            Some(Shape::List) => false,
            _ => !lists.contains(&path) && looks_like_map(script, &path, variables[0], statement),
        };
        let turn = Turn { script, variables, joined: &joined };
        let effect = is_map.then(|| turn.order_shows(body)).flatten()?;
        let path = in_lua(&path);
        let message = format!("`pairs` visits `{path}` in random order, and {effect}, so the result can change between refreshes. Collect the keys and sort them first.");
        Some(Hit::at(&values[0].span, message))
    })
}

fn used_as_list(expr: &Expr) -> Option<&Expr> {
    match &expr.kind {
        ExprKind::Unary(UnaryOp::Length, list) => Some(list),
        ExprKind::Index { object, key } if evident_type(key) == Some("number") => Some(object),
        _ => call_of(expr, "ipairs")
            .or_else(|| call_of(expr, "table.getn"))?
            .first(),
    }
}

fn looks_like_map(script: &Script, path: &FieldPath, key: LocalId, statement: &Statement) -> bool {
    let key = Variable::Local(key);
    let uses_names = !INDEX_NAMES.contains(&script.name(key))
        && contains(Node::Statement(statement), |expr| key.is(expr));
    let is_known = path.last_name().is_some_and(|name| MAPS.contains(&name));
    is_known || (uses_names && !path.is_conditions())
}

struct Turn<'a, 't> {
    script: &'a Script<'t>,
    variables: &'t [LocalId],
    /// The lists that are joined into a text without being sorted.
    joined: &'a HashSet<Variable<'t>>,
}

impl<'t> Turn<'_, 't> {
    fn order_shows(&self, body: &'t Block) -> Option<String> {
        let mut effect = None;
        let mut outcomes = HashSet::new();
        walk(body, |node, ancestors| {
            let Node::Statement(statement) = node else {
                return;
            };
            if effect.is_some()
                || ancestors
                    .iter()
                    .any(|ancestor| self.picks_one_key(ancestor))
            {
                return;
            }
            let line = self.script.line(&statement.span);
            let status = assigned_pairs(statement)
                .find(|(target, _)| member(target).is_some_and(|(_, key)| key == "status"));
            outcomes.extend(status.and_then(|(_, value)| string(value)));
            effect = match &statement.kind {
                StatementKind::Return(values) => {
                    outcomes.extend(
                        values
                            .iter()
                            .filter(|value| Variable::of(value).is_none())
                            .map(|value| self.script.text(value)),
                    );
                    let differs =
                        outcomes.len() > 1 || values.iter().any(|value| self.varies(value));
                    differs.then(|| format!("line {line} returns for whichever entry comes first"))
                }
                _ if outcomes.len() > 1 || self.keeps_entry(statement, body) => {
                    Some(format!("what line {line} keeps depends on that order"))
                }
                _ => None,
            };
        });
        effect
    }

    fn keeps_entry(&self, statement: &'t Statement, body: &Block) -> bool {
        let is_joined = |list| Variable::of(list).is_some_and(|list| self.joined.contains(&list));
        if let StatementKind::Call(call) = &statement.kind {
            return matches!(call_of(call, "table.insert"), Some([list, .., value]) if is_joined(list) && self.varies(value));
        }
        assigned_pairs(statement).any(|(target, value)| {
            let is_text = matches!(value.kind, ExprKind::Binary(BinaryOp::Concat, ..));
            let is_kept = match &target.kind {
                ExprKind::Index { object, key } => string(key).map_or_else(
                    || is_joined(object),
                    |key| matches!(key, "status" | "message"),
                ),
                ExprKind::Local(id)
                    if self.script.tree.locals[id.0].span.start >= body[0].span.start =>
                {
                    false
                }
                _ => is_text || Variable::Local(self.variables[0]).is(value),
            };
            is_kept && self.varies(value)
        })
    }

    fn varies(&self, expr: &Expr) -> bool {
        self.variables
            .iter()
            .any(|id| Variable::Local(*id).appears_in(expr))
    }

    /// `if key == wanted then` is true for one entry at most.
    fn picks_one_key(&self, node: &Node) -> bool {
        let Node::Statement(Statement {
            kind: StatementKind::If { arms, .. },
            ..
        }) = node
        else {
            return false;
        };
        let key = Variable::Local(self.variables[0]);
        operands(&arms[0].condition, BinaryOp::And).iter().any(|test| {
            matches!(&test.kind, ExprKind::Binary(BinaryOp::Equal, left, right) if key.is(left) || key.is(right))
        })
    }
}
