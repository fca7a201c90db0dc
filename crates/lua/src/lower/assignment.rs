//! Assignment to locals, globals and fields.

use super::bytecode::Register;
use super::expression::string;
use super::host_call::Operand;
use super::{Lowering, Op, Place};
use crate::syntax::{Expr, ExprKind};

impl Lowering<'_> {
    pub(super) fn assign(&mut self, targets: &[Expr], values: &[Expr]) {
        let base = self.code.top;
        match (targets, values) {
            ([target], [value]) => self.assign_one(target, value),
            _ => self.assign_several(targets, values),
        }
        self.code.top = base;
    }

    fn assign_one(&mut self, target: &Expr, value: &Expr) {
        if let ExprKind::Index { object, key } = &target.kind {
            let operands = [&**object, key, value].map(Operand::Expr);
            return self.run_op(Op::SetIndex, Place::of(target), operands);
        }
        let value = self.push(value);
        self.store(target, value, value);
    }

    /// Everything is evaluated from left to right, and then stored from right to left.
    fn assign_several(&mut self, targets: &[Expr], values: &[Expr]) {
        let mut objects = Vec::new();
        for target in targets {
            objects.push(self.code.top);
            if let ExprKind::Index { object, key } = &target.kind {
                self.push(object);
                self.push(key);
            }
        }
        let first = self.push_list(values, targets.len());
        for (position, target) in targets.iter().enumerate().skip(values.len()) {
            self.mirror(&target.span, first + position);
        }
        for (position, target) in targets.iter().enumerate().rev() {
            self.store(target, objects[position], first + position);
        }
    }

    /// A field's table is in `object`, and its key in the next register.
    fn store(&mut self, target: &Expr, object: Register, value: Register) {
        let place = Place::of(target);
        match &target.kind {
            ExprKind::Local(local) => self.store_local(*local, value),
            ExprKind::Global(name) => {
                let operands = [Operand::Constant(string(name)), Operand::Register(value)];
                self.run_op(Op::SetGlobal, place, operands);
            }
            _ => {
                let operands = [object, object + 1, value].map(Operand::Register);
                self.run_op(Op::SetIndex, place, operands);
            }
        }
    }
}
