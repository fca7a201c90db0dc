//! Operations that need no host, because no metamethod, coercion or error can apply to them.

use piccolo::opcode::{Operation, RCIndex};

use super::Lowering;
use super::bytecode::{Constant, Label, at};
use super::expression::string;
use crate::syntax::{BinaryOp, Expr, ExprKind};

/// A longer string is compared by the host, which charges for it.
const SHORT_STRING: usize = 128;

impl Lowering<'_> {
    pub(super) fn is_direct(&self, op: BinaryOp, left: &Expr, right: &Expr) -> bool {
        use BinaryOp::*;
        match op {
            _ if self.is_miscompiled() => false,
            Equal | NotEqual if is_short_literal(left) || is_short_literal(right) => true,
            // piccolo rounds `%` and `^` differently from Go.
            And | Or | Concat | Modulo | Power => false,
            _ => self.numbers.include(right) && self.numbers.include(left),
        }
    }

    pub(super) fn push_direct(&mut self, op: BinaryOp, left: &Expr, right: &Expr) {
        if op.is_comparison() {
            let (holds, dest) = (self.code.label(), at(self.code.top));
            self.jump_if_direct(op, left, right, true, holds);
            let load = |value, skip_next| Operation::LoadBool {
                dest,
                value,
                skip_next,
            };
            self.code.emit(load(false, true));
            self.code.place(holds);
            self.code.emit(load(true, false));
            self.code.reserve(1);
            return;
        }
        let (left, right) = self.operands(left, right);
        let dest = at(self.code.reserve(1));
        self.code.emit(match op {
            BinaryOp::Add => Operation::Add { dest, left, right },
            BinaryOp::Subtract => Operation::Sub { dest, left, right },
            BinaryOp::Multiply => Operation::Mul { dest, left, right },
            _ => Operation::Div { dest, left, right },
        });
    }

    /// Jumps when the truth of a comparison is `wanted`.
    pub(super) fn jump_if_direct(
        &mut self,
        op: BinaryOp,
        left: &Expr,
        right: &Expr,
        wanted: bool,
        label: Label,
    ) {
        use BinaryOp::*;
        let (left, right) = match (op, self.operands(left, right)) {
            (Greater | GreaterEqual, (left, right)) => (right, left),
            (_, operands) => operands,
        };
        let skip_if = wanted == (op == NotEqual);
        self.code.emit(match op {
            Less | Greater => Operation::Less {
                skip_if,
                left,
                right,
            },
            LessEqual | GreaterEqual => Operation::LessEq {
                skip_if,
                left,
                right,
            },
            _ => Operation::Eq {
                skip_if,
                left,
                right,
            },
        });
        self.code.jump(label);
    }

    /// Any registers that they take are free again, so use them in the very next instruction.
    fn operands(&mut self, left: &Expr, right: &Expr) -> (RCIndex, RCIndex) {
        let top = self.code.top;
        let operands = (self.operand(left), self.operand(right));
        self.code.top = top;
        operands
    }

    fn operand(&mut self, expr: &Expr) -> RCIndex {
        let constant = match &expr.kind {
            // A run must note that it passes this.
            ExprKind::Nil if self.faulty.is_some() => None,
            ExprKind::Nil => Some(Constant::Nil),
            ExprKind::Bool(value) => Some(Constant::Boolean(*value)),
            ExprKind::Number(value) => Some(Constant::Number(*value)),
            ExprKind::String(bytes) => Some(string(bytes)),
            _ => None,
        };
        if let Some(constant) = constant.and_then(|constant| self.code.near_constant(constant)) {
            return constant.into();
        }
        let in_place = self.register_of(expr);
        let register = in_place.unwrap_or_else(|| self.push(expr));
        if in_place.is_some() {
            self.probe_value(expr.without_parentheses(), register);
        }
        at(register).into()
    }
}

fn is_short_literal(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Nil | ExprKind::Bool(_) | ExprKind::Number(_) => true,
        ExprKind::String(bytes) => bytes.len() <= SHORT_STRING,
        _ => false,
    }
}
