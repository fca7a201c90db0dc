//! The probes of a traced run. Without [`Options::probes`](super::Options) they emit nothing.

use healthpad_manifest::Span;

use super::bytecode::Register;
use super::host_call::Operand;
use super::{Lowering, Op, Place};
use crate::syntax::{Expr, ExprKind};
use crate::trace::Probe;

impl Lowering<'_> {
    pub(super) fn probe(
        &mut self,
        probe: Probe,
        span: &Span,
        registers: impl IntoIterator<Item = Register>,
    ) {
        if self.options.probes {
            let operands = registers.into_iter().map(Operand::Register);
            self.run_op(Op::Probe(probe), self.probe_place(span), operands);
        }
    }

    pub(super) fn probe_value(&mut self, expr: &Expr, register: Register) {
        use ExprKind::*;
        self.mirror(&expr.span, register);
        if !matches!(
            expr.kind,
            Nil | Bool(_) | Number(_) | String(_) | Parenthesized(_)
        ) {
            self.probe(Probe::Value, &expr.span, [register]);
        }
    }

    /// Nothing can be put above an open list of values, so it passes through its probe instead.
    pub(super) fn probe_all_values(&mut self, expr: &Expr) {
        let site = self.site(Op::Probe(Probe::Value), self.probe_place(&expr.span));
        self.host_call(site, [Operand::Unprobed(expr)], None);
    }

    fn probe_place(&self, span: &Span) -> Place {
        Place {
            line: self.statement.line,
            span: span.clone(),
        }
    }
}
