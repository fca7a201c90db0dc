//! The tests in an expression, each of which a search wants to see true and false.

use healthpad_check::notes::{Goal, Site, Way};

use crate::Expression;
use crate::syntax::{Expr, Kind, Macro, Operator};

impl Expression {
    /// Their sites are those of a run's notes.
    pub fn goals(&self) -> Vec<Goal> {
        let mut goals = Vec::new();
        if let Ok(tree) = &self.program {
            self.add_goals(tree, false, &mut goals);
        }
        goals
    }

    /// `is_tested` if what stands around it needs a boolean.
    fn add_goals(&self, expr: &Expr, is_tested: bool, goals: &mut Vec<Goal>) {
        use Operator::*;
        let is_test = match &expr.kind {
            Kind::Literal(_) | Kind::Logic { .. } | Kind::Not(_) => false,
            Kind::Binary { operator, .. } => {
                !matches!(operator, Add | Subtract | Multiply | Divide | Remainder)
            }
            Kind::Has { .. } => true,
            Kind::Loop(each) => matches!(each.kind, Macro::All | Macro::Exists | Macro::ExistsOne),
            _ => is_tested,
        };
        if is_test {
            let start = self.span().unwrap_or_default().start;
            let site = Site(start + expr.span.start, start + expr.span.end);
            let line = self
                .locate(&expr.span)
                .map_or(0, |it| self.file.locate(it).line);
            let text = &self.source[expr.span.clone()];
            goals.extend([Way::Held, Way::Failed].map(|way| Goal::new(site, way, line, text)));
        }
        for (position, child) in expr.kind.children().into_iter().enumerate() {
            let is_tested = match &expr.kind {
                Kind::Logic { .. } | Kind::Not(_) => true,
                Kind::Conditional(_) => position == 0,
                Kind::Loop(each) => position > 0 && (is_test || each.kind == Macro::Filter),
                _ => false,
            };
            self.add_goals(child, is_tested, goals);
        }
    }
}
