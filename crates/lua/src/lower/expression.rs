//! Expressions. Each pushes its value onto the next free register.

use std::iter;
use std::rc::Rc;

use piccolo::opcode::Operation;

use super::bytecode::{Constant, Label, Register, at, count};
use super::host_call::{Operand, Wanted};
use super::{Lowering, Op, Place};
use crate::syntax::{BinaryOp, Expr, ExprKind, UnaryOp};

impl Lowering<'_> {
    pub(super) fn push(&mut self, expr: &Expr) -> Register {
        let dest = self.code.top;
        let place = Place::of(expr);
        match &expr.kind {
            ExprKind::Nil => _ = self.code.push_constant(Constant::Nil),
            ExprKind::Bool(value) => _ = self.code.push_constant(Constant::Boolean(*value)),
            ExprKind::Number(value) => _ = self.code.push_constant(Constant::Number(*value)),
            ExprKind::String(bytes) => _ = self.code.push_constant(string(bytes)),
            ExprKind::Varargs => self.push_varargs(Some(1)),
            ExprKind::Local(local) => self.push_local(*local),
            ExprKind::Global(name) => {
                self.push_op(Op::GetGlobal, place, [Operand::Constant(string(name))]);
            }
            ExprKind::Index { object, key } => {
                self.push_op(Op::Index, place, [object, key].map(|e| Operand::Expr(e)));
            }
            ExprKind::Call { .. } | ExprKind::MethodCall { .. } => {
                self.call(expr, Op::Call, Some(1));
            }
            ExprKind::Function(function) => {
                let prototype = self.function(function, &place);
                let closure = self.code.push_closure(prototype);
                self.run_op(Op::Adopt, place, [Operand::Register(closure)]);
            }
            ExprKind::Table(fields) => self.push_table(fields, place),
            ExprKind::Unary(op, operand) => self.push_unary(*op, operand, place),
            ExprKind::Binary(BinaryOp::Concat, ..) => {
                let operands = expr.concatenated().into_iter().map(Operand::Expr);
                self.push_op(Op::Concat, place, operands);
            }
            ExprKind::Binary(op, left, right) => self.push_binary(*op, left, right, place),
            ExprKind::Parenthesized(inner) => _ = self.push(inner),
        }
        self.probe_value(expr, dest);
        dest
    }

    /// Returns whether the expression left any number of values rather than one.
    pub(super) fn push_all(&mut self, expr: &Expr) -> bool {
        self.push_several(expr, None)
    }

    /// Pushes exactly `wanted` values, cutting or padding the list.
    pub(super) fn push_list(&mut self, exprs: &[Expr], wanted: usize) -> Register {
        let first = self.code.top;
        if let Some((last, others)) = exprs.split_last() {
            for expr in others {
                self.push(expr);
            }
            self.push_several(last, Some(wanted.saturating_sub(others.len())));
        }
        while self.code.top < first + wanted {
            self.code.push_constant(Constant::Nil);
        }
        self.code.top = first + wanted;
        first
    }

    fn push_several(&mut self, expr: &Expr, wanted: Wanted) -> bool {
        let first = self.code.top;
        match wanted {
            _ if !expr.gives_many() => _ = self.push(expr),
            None if self.options.probes => self.probe_all_values(expr),
            None => self.push_unprobed(expr, wanted),
            Some(0) => {
                self.push_unprobed(expr, wanted);
                self.mirror(&expr.span, first);
            }
            Some(_) => {
                self.push_unprobed(expr, wanted);
                self.probe_value(expr, first);
            }
        }
        expr.gives_many()
    }

    /// A call or `...`.
    pub(super) fn push_unprobed(&mut self, expr: &Expr, wanted: Wanted) {
        match expr.kind {
            ExprKind::Varargs => self.push_varargs(wanted),
            _ => self.call(expr, Op::Call, wanted),
        }
    }

    pub(super) fn push_varargs(&mut self, wanted: Wanted) {
        let dest = at(self.code.reserve(wanted.unwrap_or(0)));
        let count = count(wanted);
        self.code.emit(Operation::VarArgs { dest, count });
    }

    pub(super) fn call(&mut self, call: &Expr, op: Op, wanted: Wanted) {
        let mut site = self.site(op, Place::of(call));
        match &call.kind {
            ExprKind::Call {
                function,
                arguments,
            } => {
                site.callee = Some(self.callee_name(function));
                let operands = arguments.iter().map(Operand::Expr);
                let operands = iter::once(Operand::Single(function)).chain(operands);
                self.host_call(site, operands, wanted);
            }
            ExprKind::MethodCall {
                object,
                method,
                arguments,
            } => {
                site.callee = Some(key_name(method));
                let base = self.push(object);
                self.code.reserve(3);
                self.code.copy(base + 3, base);
                let lookup = Place {
                    line: call.line,
                    span: call.span.start..method.span.end,
                };
                let operands = [Operand::Register(base), Operand::Expr(method)];
                let function = self.push_op(Op::Index, lookup, operands);
                self.code.copy(base + 2, function);
                self.code.top = function;
                self.complete_host_call(site, base, arguments.iter().map(Operand::Expr), wanted);
            }
            _ => _ = self.push(call),
        }
    }

    fn callee_name(&self, function: &Expr) -> Rc<str> {
        match &function.without_parentheses().kind {
            ExprKind::Global(name) => name.as_str().into(),
            ExprKind::Local(local) => self.tree.locals[local.0].name.as_str().into(),
            ExprKind::Index { key, .. } => key_name(key),
            _ => "?".into(),
        }
    }

    /// Jumps when the truth of `expr` is `wanted`.
    pub(super) fn jump_if(&mut self, expr: &Expr, wanted: bool, label: Label) {
        // A probe needs the value of the whole condition, which jumps alone never make.
        let by_jumps = !self.options.probes;
        match &expr.kind {
            ExprKind::Parenthesized(inner) => self.jump_if(inner, wanted, label),
            ExprKind::Unary(UnaryOp::Not, inner) if by_jumps => self.jump_if(inner, !wanted, label),
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) if by_jumps => {
                let decisive = *op == BinaryOp::Or;
                let past = self.code.label();
                let target = if decisive == wanted { label } else { past };
                self.jump_if(left, decisive, target);
                self.jump_if(right, wanted, label);
                self.code.place(past);
            }
            ExprKind::Binary(op, left, right) if by_jumps && op.is_comparison() => {
                self.jump_if_compared(*op, [left, right], Place::of(expr), wanted, label);
            }
            _ => {
                let value = self.push(expr);
                self.code.top = value;
                self.code.jump_if(value, wanted, label);
            }
        }
    }

    fn jump_if_compared(
        &mut self,
        op: BinaryOp,
        [left, right]: [&Expr; 2],
        place: Place,
        wanted: bool,
        label: Label,
    ) {
        if self.is_direct(op, left, right) {
            return self.jump_if_direct(op, left, right, wanted, label);
        }
        let truth = self.push_op(Op::Compare(op), place, [left, right].map(Operand::Expr));
        self.code.top = truth;
        self.code
            .jump_if(truth, wanted != (op == BinaryOp::NotEqual), label);
    }

    fn push_unary(&mut self, op: UnaryOp, operand: &Expr, place: Place) {
        match (op, &operand.kind) {
            (UnaryOp::Not, _) => {
                let value = self.push(operand);
                self.invert(value);
            }
            (UnaryOp::Negate, ExprKind::Number(value)) => {
                self.code.push_constant(Constant::Number(-value));
            }
            (UnaryOp::Negate, _) => _ = self.push_op(Op::Negate, place, [Operand::Expr(operand)]),
            (UnaryOp::Length, _) => _ = self.push_op(Op::Length, place, [Operand::Expr(operand)]),
        }
    }

    fn push_binary(&mut self, op: BinaryOp, left: &Expr, right: &Expr, place: Place) {
        use BinaryOp::*;
        let operands = [Operand::Expr(left), Operand::Expr(right)];
        match op {
            _ if self.is_direct(op, left, right) => self.push_direct(op, left, right),
            And | Or => {
                let end = self.code.label();
                let value = self.push(left);
                self.code.jump_if(value, op == Or, end);
                self.code.top = value;
                self.push(right);
                self.code.place(end);
            }
            Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual => {
                let truth = self.push_op(Op::Compare(op), place, operands);
                self.invert(truth);
                if op != NotEqual {
                    self.invert(truth);
                }
            }
            _ => _ = self.push_op(Op::Arithmetic(op), place, operands),
        }
    }

    fn invert(&mut self, register: Register) {
        let (dest, source) = (at(register), at(register));
        self.code.emit(Operation::Not { dest, source });
    }
}

pub fn string(bytes: impl AsRef<[u8]>) -> Constant {
    Constant::String(bytes.as_ref().into())
}

fn key_name(key: &Expr) -> Rc<str> {
    match &key.without_parentheses().kind {
        ExprKind::String(name) => String::from_utf8_lossy(name).into(),
        _ => "?".into(),
    }
}
