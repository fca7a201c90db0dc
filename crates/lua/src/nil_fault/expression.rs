//! The steps of expressions. Each is given the first `free` register.

use super::{Compiler, Label, Register, Step};
use crate::syntax::{BinaryOp, Expr, ExprKind, Field, ITEMS_PER_BATCH, UnaryOp};

/// Where an operand of `and` or `or` goes on, by its truth. One of the two comes next in the code.
#[derive(Clone, Copy)]
struct Exits {
    truthy: Label,
    falsy: Label,
    jumps_if: bool,
}

/// An `and` or `or` whose value is wanted.
struct Choice {
    free: Register,
    dest: Register,
    end: Label,
    /// Whether it ends with the instructions that load `true` and `false`.
    makes_boolean: bool,
}

impl<'t> Compiler<'t> {
    pub(super) fn push(&mut self, expr: &'t Expr, free: Register) {
        self.put(expr, free, free);
    }

    pub(super) fn push_all(&mut self, exprs: &'t [Expr], free: Register) {
        for (position, expr) in exprs.iter().enumerate() {
            self.push(expr, free + position);
        }
    }

    /// Leaves the value in `dest`, which is `free` or a local.
    pub(super) fn put(&mut self, expr: &'t Expr, free: Register, dest: Register) {
        let expr = expr.without_parentheses();
        match &expr.kind {
            ExprKind::Nil => {
                self.load_nil(dest..dest + 1, dest < free, &expr.span);
                if dest == free {
                    self.note(Step::Read(free), None);
                }
                return;
            }
            ExprKind::Call { .. } | ExprKind::MethodCall { .. } => {
                return self.spread(expr, free, 1);
            }
            ExprKind::Binary(op, ..) if op.is_logical() => return self.choose(expr, free, dest),
            ExprKind::Binary(BinaryOp::Concat, ..) => {
                for (position, part) in expr.concatenated().into_iter().enumerate() {
                    self.push(part, free + position);
                }
            }
            ExprKind::Binary(_, left, right) => self.operands(left, right, free),
            ExprKind::Local(_) => _ = self.operand(expr, free, false),
            ExprKind::Index { object, key } => {
                let free = self.operand(object, free, false);
                self.operand(key, free, true);
            }
            ExprKind::Unary(_, inner) if literal_truth(inner).is_none() => {
                self.operand(inner, free, false);
            }
            ExprKind::Function(function) => self.function(function),
            ExprKind::Table(fields) => self.table(fields, free),
            _ => {}
        }
        self.write(dest, &expr.span);
    }

    /// A local is read in place, and so is a constant if it `takes_constant`. Gives the next free register.
    pub(super) fn operand(
        &mut self,
        expr: &'t Expr,
        free: Register,
        takes_constant: bool,
    ) -> Register {
        let expr = expr.without_parentheses();
        match expr.kind {
            ExprKind::Local(local) => match self.register_of(local) {
                Some(own) => {
                    self.note(Step::Read(own), None);
                    return free;
                }
                None => self.write(free, &expr.span),
            },
            ExprKind::String(_) if takes_constant => return free,
            _ if takes_constant && is_folded(expr) => return free,
            _ => self.push(expr, free),
        }
        free + 1
    }

    fn operands(&mut self, left: &'t Expr, right: &'t Expr, free: Register) {
        let free = self.operand(left, free, true);
        self.operand(right, free, true);
    }

    /// A call or `...`, with this many of its values.
    pub(super) fn spread(&mut self, expr: &'t Expr, free: Register, wanted: usize) {
        match &expr.kind {
            ExprKind::Call {
                function,
                arguments,
            } => {
                self.push(function, free);
                self.push_all(arguments, free + 1);
            }
            ExprKind::MethodCall {
                object, arguments, ..
            } => {
                self.operand(object, free, false);
                self.instruction();
                self.push_all(arguments, free + 2);
            }
            _ => return self.emit(Step::Write(free..free + wanted), Some(&expr.span)),
        }
        self.emit(Step::Results(free..free + wanted), Some(&expr.span));
    }

    fn table(&mut self, fields: &'t [Field], table: Register) {
        self.instruction();
        let mut waiting = 0;
        for field in fields {
            let free = table + 1 + waiting;
            match &field.key {
                Some(key) => self.operands(key, &field.value, free),
                None => {
                    self.push(&field.value, free);
                    waiting = (waiting + 1) % ITEMS_PER_BATCH;
                }
            }
            if field.key.is_some() || waiting == 0 {
                self.instruction();
            }
        }
    }

    /// Jumps to `falsy`, or goes on.
    pub(super) fn condition(&mut self, expr: &'t Expr, falsy: Label) {
        let exits = Exits {
            truthy: self.label(),
            falsy,
            jumps_if: false,
        };
        self.test(expr, exits, None);
        self.place(exits.truthy);
    }

    fn choose(&mut self, expr: &'t Expr, free: Register, dest: Register) {
        let end = self.label();
        let mut choice = Choice {
            free,
            dest,
            end,
            makes_boolean: false,
        };
        let exits = Exits {
            truthy: end,
            falsy: end,
            jumps_if: false,
        };
        self.test(expr, exits, Some(&mut choice));
        if choice.makes_boolean {
            self.instruction();
        }
        self.place(end);
        self.note(Step::Write(dest..dest + 1), Some(&expr.span));
    }

    /// A part of a condition, or else of a `choice`.
    fn test(&mut self, expr: &'t Expr, exits: Exits, mut choice: Option<&mut Choice>) {
        let expr = expr.without_parentheses();
        let Exits {
            truthy,
            falsy,
            jumps_if,
        } = exits;
        let target = if jumps_if { truthy } else { falsy };
        let free = choice.as_ref().map_or(self.top(), |choice| choice.free);
        match (&expr.kind, &mut choice, literal_truth(expr)) {
            (ExprKind::Binary(op, left, right), ..) if op.is_logical() => {
                let (next, jumps_if) = (self.label(), *op == BinaryOp::Or);
                let first = Exits {
                    truthy: if jumps_if { truthy } else { next },
                    falsy: if jumps_if { next } else { falsy },
                    jumps_if,
                };
                self.test(left, first, choice.as_deref_mut());
                self.place(next);
                return self.test(right, exits, choice);
            }
            (ExprKind::Binary(op, left, right), choice, _) if op.is_comparison() => {
                self.operands(left, right, free);
                if let Some(choice) = choice {
                    choice.makes_boolean |= truthy == choice.end || falsy == choice.end;
                }
            }
            (_, Some(choice), Some(truth)) => {
                let target = if truth { truthy } else { falsy };
                match expr.kind {
                    _ if target != choice.end => {}
                    ExprKind::Bool(_) => choice.makes_boolean = true,
                    _ => self.put(expr, free, choice.dest),
                }
                // The last operand needs no jump.
                if truthy != falsy {
                    self.emit(Step::Jump(target), None);
                }
                return;
            }
            (ExprKind::Local(_), Some(choice), _) if target == choice.end => {
                self.operand(expr, free, false);
            }
            (_, Some(_), _) => self.push(expr, free),
            (ExprKind::Unary(UnaryOp::Not, inner), ..) => {
                let swapped = Exits {
                    truthy: falsy,
                    falsy: truthy,
                    jumps_if: !jumps_if,
                };
                return self.test(inner, swapped, None);
            }
            (.., Some(true)) if !jumps_if => return,
            (.., Some(false)) if !jumps_if => return self.emit(Step::Jump(falsy), None),
            _ => _ = self.operand(expr, free, false),
        }
        self.emit(Step::Branch(target), None);
    }
}

fn literal_truth(expr: &Expr) -> Option<bool> {
    match expr.without_parentheses().kind {
        ExprKind::Nil => Some(false),
        ExprKind::Bool(truth) => Some(truth),
        ExprKind::Number(_) | ExprKind::String(_) => Some(true),
        _ => None,
    }
}

/// Whether the compiler works it out to a number.
fn is_folded(expr: &Expr) -> bool {
    match &expr.without_parentheses().kind {
        ExprKind::Number(_) => true,
        ExprKind::Unary(UnaryOp::Negate, inner) => is_folded(inner),
        ExprKind::Binary(op, left, right) => {
            op.is_arithmetic() && is_folded(right) && is_folded(left)
        }
        _ => false,
    }
}
