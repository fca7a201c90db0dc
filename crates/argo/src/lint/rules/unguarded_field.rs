//! The script tests in one place whether a field is there, and reads through it in another where
//! that test does not hold.
//!
//! When the field is absent, as `status` is on a resource that was just created, the script
//! crashes. Fields that the script never tests are left to what-if, which tries them on a real
//! resource.
//!
//! ```lua
//! if obj.status ~= nil and obj.status.ready then
//!   return { status = "Healthy" }
//! end
//! return { status = "Progressing", message = obj.status.reason }
//! ```
//!
//! ```lua
//! if obj.status ~= nil and obj.status.ready then
//!   return { status = "Healthy" }
//! end
//! return { status = "Progressing", message = obj.status and obj.status.reason }
//! ```

use std::collections::{BTreeMap, HashSet};

use healthpad_lua::syntax::{BinaryOp, Expr, ExprKind, Node, UnaryOp};

use super::Rule;
use crate::analysis::expr::{call_of, comparison, contains, is_function, is_global, string};
use crate::analysis::flow::Action;
use crate::analysis::names::Variable;
use crate::analysis::path::{in_lua, joined};
use crate::lint::hit::Hit;
use crate::lint::script::{Script, is_condition, is_target};
use crate::lint::{FieldPath, Key};

pub const RULE: Rule = Rule::warning("unguarded-field", check);

/// Each field costs a pass over the script, so further ones are left alone.
const MOST_FIELDS: usize = 32;

fn check(script: &Script) -> Vec<Hit> {
    let assigned: HashSet<_> = script
        .each_expr(|expr, ancestors| {
            is_target(expr, ancestors)
                .then(|| written_path(expr))
                .flatten()
        })
        .into_iter()
        .collect();
    let tests = script.each_expr(|expr, ancestors| {
        let subject = comparison(expr)
            .filter(|test| matches!(test.literal.kind, ExprKind::Nil))
            .map_or(expr, |test| test.subject);
        let is_tested = is_condition(ancestors) && !ancestors.iter().any(is_function);
        Some((
            written_path(subject).filter(|_| is_tested)?,
            script.line(&expr.span),
        ))
    });
    let tested: BTreeMap<_, _> = tests.into_iter().rev().collect();
    let fields = tested.iter().filter(|(path, _)| {
        can_be_absent(path) && !assigned.iter().any(|set| path.0.starts_with(&set.0))
    });
    fields.take(MOST_FIELDS).filter_map(|(path, line)| {
        let read = Field { script, path }.first_unguarded_read()?;
        let path = in_lua(path);
        let message = format!("This crashes when `{path}` is absent. Line {line} tests for that, but the test does not cover this place.");
        Some(Hit::at(&read.span, message))
    }).collect()
}

/// The API server always gives `obj` and its `metadata`, and nearly always its `spec`.
fn can_be_absent(path: &FieldPath) -> bool {
    path.0.len() > 1
        || path
            .last_name()
            .is_some_and(|name| !matches!(name, "metadata" | "spec"))
}

/// A path spelled out from `obj` on.
fn written_path(expr: &Expr) -> Option<FieldPath> {
    match &expr.kind {
        ExprKind::Index { object, key } => {
            joined(written_path(object)?, Key::Name(string(key)?.into()))
        }
        _ => is_global(expr, "obj").then(FieldPath::default),
    }
}

struct Field<'a, 't> {
    script: &'a Script<'t>,
    path: &'a FieldPath,
}

impl<'t> Field<'_, 't> {
    fn first_unguarded_read(&self) -> Option<&'t Expr> {
        let flow = &self.script.flows[0];
        let reads: Vec<_> = flow
            .steps
            .iter()
            .map(|step| {
                step.action
                    .expressions()
                    .into_iter()
                    .find_map(|expr| self.bare_read(expr))
            })
            .collect();
        let unproven = flow.forward(vec![flow.entry], |id, outcome| {
            match flow.steps[id].action {
                _ if reads[id].is_some() => false,
                Action::Test(condition) => !self.proves(condition, outcome),
                action => !self.is_asserted(action),
            }
        });
        let exposed = reads
            .iter()
            .zip(unproven)
            .filter_map(|(read, is_unproven)| read.filter(|_| is_unproven));
        exposed.min_by_key(|read| read.span.start)
    }

    /// Whether the step asserts something, or loops over a list inside the field.
    fn is_asserted(&self, action: Action<'t>) -> bool {
        action.expressions().into_iter().any(|expr| {
            let walked = call_of(expr, "ipairs").or_else(|| call_of(expr, "pairs"));
            call_of(expr, "assert").is_some()
                || walked.is_some_and(|arguments| arguments.iter().any(|list| self.is_within(list)))
        })
    }

    /// A read through the field that nothing in `root` itself guards.
    fn bare_read(&self, root: &'t Expr) -> Option<&'t Expr> {
        let is_field = |expr| written_path(expr).as_ref() == Some(self.path);
        match &root.kind {
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                self.bare_read(left).or_else(|| {
                    self.bare_read(right)
                        .filter(|_| !self.proves(left, *op == BinaryOp::And))
                })
            }
            ExprKind::Index { object, .. } | ExprKind::Unary(UnaryOp::Length, object)
                if is_field(object) =>
            {
                Some(root)
            }
            ExprKind::Call { arguments, .. } => {
                let walked = call_of(root, "ipairs").or_else(|| call_of(root, "pairs"));
                let walked = walked
                    .and_then(|arguments| arguments.first())
                    .filter(|list| is_field(list));
                walked.or_else(|| {
                    arguments
                        .iter()
                        .find_map(|argument| self.bare_read(argument))
                })
            }
            ExprKind::Index { object: inner, .. }
            | ExprKind::MethodCall { object: inner, .. }
            | ExprKind::Unary(_, inner)
            | ExprKind::Parenthesized(inner) => self.bare_read(inner),
            ExprKind::Binary(_, left, right) => {
                self.bare_read(left).or_else(|| self.bare_read(right))
            }
            ExprKind::Table(fields) => fields.iter().find_map(|field| self.bare_read(&field.value)),
            _ => None,
        }
    }

    /// Whether the field may be taken as present once `condition` has had this outcome.
    fn proves(&self, condition: &'t Expr, outcome: bool) -> bool {
        match &condition.without_parentheses().kind {
            ExprKind::Unary(UnaryOp::Not, inner) => self.proves(inner, !outcome),
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                match outcome == (*op == BinaryOp::And) {
                    true => self.proves(left, outcome) || self.proves(right, outcome),
                    false => self.proves(left, outcome) && self.proves(right, outcome),
                }
            }
            _ if self.is_opaque(condition) => true,
            _ => match comparison(condition) {
                Some(test) => {
                    let is_nil = matches!(test.literal.kind, ExprKind::Nil);
                    self.is_within(test.subject) && (test.is_equal == outcome) != is_nil
                }
                None => outcome && self.is_within(condition),
            },
        }
    }

    fn is_within(&self, expr: &'t Expr) -> bool {
        self.script
            .paths
            .resolve(expr)
            .is_some_and(|path| path.0.starts_with(&self.path.0))
    }

    /// A call, or a variable other than `obj`, may hold the test where this rule cannot see it.
    fn is_opaque(&self, condition: &'t Expr) -> bool {
        contains(Node::Expr(condition), |expr| {
            expr.is_call() || (Variable::of(expr).is_some() && !is_global(expr, "obj"))
        })
    }
}
