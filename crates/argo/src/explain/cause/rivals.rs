//! What a piece of code that did not run could have done to a value.

use healthpad_check::Status;
use healthpad_lua::syntax::{Expr, ExprKind, Node, Statement, StatementKind, Variable, walk};
use healthpad_lua::trace::{Id, Replay};
use healthpad_manifest::Span;

use super::Inquiry;
use crate::analysis::expr::{call_of, member, string};

/// The ways to put another value in the place of one.
#[derive(Default)]
pub struct Rivals<'t> {
    pub variables: Vec<Variable<'t>>,
    /// Those under which it was stored in a table.
    pub keys: Vec<&'t str>,
    /// Those that returned it. None is the main part.
    pub functions: Vec<Option<&'t Span>>,
}

#[derive(Clone, Copy, Default)]
pub struct Effect {
    pub is_rival: bool,
    /// Whether it spells out the status that the value has, Healthy in its place, or any in its place.
    pub gives_same: bool,
    pub gives_healthy: bool,
    pub gives_other: bool,
}

impl<'t> Inquiry<'_, 't> {
    /// For a value that has passed through these evaluations.
    pub(super) fn rivals(&self, lineage: &[Id]) -> Rivals<'t> {
        let mut rivals = Rivals::default();
        for at in lineage.iter().map(|&link| self.get(link).at) {
            rivals.variables.extend(Variable::of(at.expr));
            rivals.keys.extend(member(at.expr).map(|(_, key)| key));
            if let Node::Statement(statement) = at.parent
                && let StatementKind::Return(_) = statement.kind
            {
                rivals.functions.push(at.function);
            }
        }
        rivals
    }
}

impl Rivals<'_> {
    /// `function` is the one that holds the blocks, and `own` the value if that is a status.
    pub fn in_blocks(
        &self,
        blocks: &[&[Statement]],
        function: Option<&Span>,
        own: Option<Status>,
    ) -> Effect {
        let mut effect = Effect::default();
        let mut visit = |node: Node, ancestors: &[Node]| match node {
            Node::Statement(statement) => effect.is_rival |= self.is_done_by(statement, function),
            Node::Expr(expr) => {
                if let Some((own, given)) = own.zip(status_given(expr, ancestors)) {
                    effect.gives_same |= given == own;
                    effect.gives_other |= given != own;
                    effect.gives_healthy |= given != own && given == Status::Healthy;
                }
            }
        };
        blocks.iter().for_each(|block| walk(block, &mut visit));
        effect.is_rival |= effect.gives_other;
        effect
    }

    fn is_done_by(&self, statement: &Statement, function: Option<&Span>) -> bool {
        match &statement.kind {
            StatementKind::Return(_) => self.functions.contains(&function),
            StatementKind::Assign { targets, .. } => targets.iter().any(|it| self.is_target(it)),
            StatementKind::Call(call) => call_of(call, "table.insert")
                .and_then(<[Expr]>::first)
                .is_some_and(|list| self.is_target(list)),
            _ => false,
        }
    }

    fn is_target(&self, target: &Expr) -> bool {
        match (member(target), &target.kind) {
            (Some((_, key)), _) => self.keys.contains(&key),
            (None, ExprKind::Index { object, .. }) => self.is_target(object),
            _ => Variable::of(target).is_some_and(|target| self.variables.contains(&target)),
        }
    }
}

/// Whether the script spells out a status below this place.
pub fn statuses_after(replay: &Replay, place: &Span) -> bool {
    let mut found = false;
    walk(&replay.outline.tree.body, |node, ancestors| {
        if let Node::Expr(expr) = node {
            found |= expr.span.start > place.end && status_given(expr, ancestors).is_some();
        }
    });
    found
}

/// `"Degraded"` is also the name of a condition and of a phase, so one that is compared is none.
fn status_given(expr: &Expr, ancestors: &[Node]) -> Option<Status> {
    let is_compared = matches!(ancestors.last(), Some(Node::Expr(Expr { kind: ExprKind::Binary(op, ..), .. })) if op.is_comparison());
    Status::named(string(expr).filter(|_| !is_compared)?)
}
