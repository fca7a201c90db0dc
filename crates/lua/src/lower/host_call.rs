//! Emitting `host(site, operands...)`.

use piccolo::opcode::Operation;

use super::bytecode::{Constant, Register, at, count};
use super::{Lowering, Op, Place, Site};
use crate::syntax::{Expr, ExprKind};

/// Every function's hidden first parameter.
const HOST: Register = 0;

pub enum Operand<'t> {
    Expr(&'t Expr),
    /// Its first value only, even in last place.
    Single(&'t Expr),
    Register(Register),
    Constant(Constant),
    Varargs,
    /// All the values of a call or `...`, for their probe.
    Unprobed(&'t Expr),
}

/// How many results are wanted; `None` is all of them.
pub type Wanted = Option<usize>;

impl Place {
    pub fn of(expr: &Expr) -> Place {
        Place {
            line: expr.line,
            span: expr.span.clone(),
        }
    }
}

impl Lowering<'_> {
    pub(super) fn site(&self, op: Op, place: Place) -> Site {
        Site {
            op,
            line: place.line,
            span: place.span,
            function_line: self.function_line,
            loaded_chunk: self.options.loaded_chunk.clone(),
            callee: None,
            slots: self.slots,
        }
    }

    /// A host call with one result.
    pub(super) fn push_op<'t>(
        &mut self,
        op: Op,
        place: Place,
        operands: impl IntoIterator<Item = Operand<'t>>,
    ) -> Register {
        self.host_call(self.site(op, place), operands, Some(1))
    }

    /// A host call for its effect.
    pub(super) fn run_op<'t>(
        &mut self,
        op: Op,
        place: Place,
        operands: impl IntoIterator<Item = Operand<'t>>,
    ) {
        self.host_call(self.site(op, place), operands, Some(0));
    }

    pub(super) fn pack_arguments(&mut self) -> Register {
        let place = self.statement.clone();
        self.push_op(Op::PackArguments, place, [Operand::Varargs])
    }

    /// Leaves the results from the returned register up.
    pub(super) fn host_call<'t>(
        &mut self,
        site: Site,
        operands: impl IntoIterator<Item = Operand<'t>>,
        wanted: Wanted,
    ) -> Register {
        let base = self.code.top;
        let mut operands = operands.into_iter().peekable();
        // Running a compound first operand down here keeps `a.b.c` and `a + b + c` from climbing.
        match operands.next_if(is_compound) {
            Some(Operand::Expr(first) | Operand::Single(first)) => {
                self.push(first);
                self.code.reserve(2);
                self.code.copy(base + 2, base);
            }
            _ => _ = self.code.reserve(2),
        }
        self.complete_host_call(site, base, operands, wanted)
    }

    /// `base` and the next register are reserved, and any operands so far follow them.
    pub(super) fn complete_host_call<'t>(
        &mut self,
        site: Site,
        base: Register,
        operands: impl Iterator<Item = Operand<'t>>,
        wanted: Wanted,
    ) -> Register {
        let op = site.op;
        let number = self.options.first_site + self.sites.len();
        self.sites.push(site);
        self.code.copy(base, HOST);
        self.code.load(base + 1, Constant::Integer(number as i64));

        let is_open = self.push_operands(op, operands);
        let func = at(base);
        let args = count((!is_open).then(|| self.code.top - base - 1));
        self.code.emit(match op {
            Op::TailCall => Operation::TailCall { func, args },
            _ => Operation::Call {
                func,
                args,
                returns: count(wanted),
            },
        });
        self.code.top = base;
        self.code.reserve(wanted.unwrap_or(0))
    }

    /// Returns whether the last operand left any number of values.
    fn push_operands<'t>(&mut self, op: Op, operands: impl Iterator<Item = Operand<'t>>) -> bool {
        let mut operands = operands.peekable();
        let mut late_copies = Vec::new();
        while let Some(operand) = operands.next() {
            match operand {
                Operand::Varargs => {
                    self.push_varargs(None);
                    return true;
                }
                Operand::Unprobed(expr) => {
                    self.push_unprobed(expr, None);
                    return true;
                }
                Operand::Expr(expr) if op.takes_many() && operands.peek().is_none() => {
                    return self.push_all(expr);
                }
                Operand::Expr(expr) | Operand::Single(expr) => match self.register_of(expr) {
                    Some(source) if op.reads_locals_last() => {
                        late_copies.push((expr, self.code.reserve(1), source));
                    }
                    _ => _ = self.push(expr),
                },
                Operand::Register(source) => {
                    let dest = self.code.reserve(1);
                    self.code.copy(dest, source);
                }
                Operand::Constant(constant) => _ = self.code.push_constant(constant),
            }
        }
        for (expr, dest, source) in late_copies {
            self.code.copy(dest, source);
            self.probe_value(expr.without_parentheses(), dest);
        }
        false
    }

    pub(super) fn register_of(&self, expr: &Expr) -> Option<Register> {
        match expr.without_parentheses().kind {
            ExprKind::Local(local) => self.own_register(local),
            _ => None,
        }
    }
}

fn is_compound(operand: &Operand) -> bool {
    let (Operand::Expr(expr) | Operand::Single(expr)) = operand else {
        return false;
    };
    !matches!(
        expr.without_parentheses().kind,
        ExprKind::Local(_) | ExprKind::Number(_) | ExprKind::String(_)
    )
}
