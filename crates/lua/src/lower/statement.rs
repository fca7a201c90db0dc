//! Statements and blocks.

use piccolo::opcode::Operation;

use super::bytecode::{Constant, Label, Register, at, count};
use super::host_call::Operand;
use super::{Lowering, Op, Place};
use crate::syntax::{Arm, Block, Expr, LocalId, Statement, StatementKind};
use crate::trace::Probe;

impl Lowering<'_> {
    pub(super) fn block(&mut self, block: &Block) {
        self.scope(|this| this.statements(block));
    }

    /// Locals declared inside end with it, and closures keep their own copy.
    fn scope(&mut self, inside: impl FnOnce(&mut Self)) {
        let (top, slots, captures) = (self.code.top, self.slots, self.code.captures);
        inside(self);
        self.code.captured.split_off(&top);
        if self.code.captures != captures {
            self.code.close_upvalues(top);
        }
        (self.code.top, self.slots) = (top, slots);
    }

    fn statements(&mut self, block: &Block) {
        self.announce_labels(block);
        for statement in block {
            let place = Place {
                line: statement.line,
                span: statement.span.clone(),
            };
            self.statement = place.clone();
            self.detach_closures_after_error(place.clone());
            self.probe(Probe::Statement, &statement.span, []);
            self.lower_statement(statement, place);
            if let StatementKind::Local { .. } | StatementKind::Assign { .. } = statement.kind {
                self.probe(Probe::Assigned, &statement.span, []);
            }
            self.refuse(self.code.too_large);
        }
    }

    fn lower_statement(&mut self, statement: &Statement, place: Place) {
        match &statement.kind {
            StatementKind::Local { names, values } => self.local(names, values),
            StatementKind::LocalFunction { name, function } => {
                self.local(&[*name], std::slice::from_ref(function));
            }
            StatementKind::Assign { targets, values } => self.assign(targets, values),
            StatementKind::Call(call) => _ = self.push_list(std::slice::from_ref(call), 0),
            StatementKind::Do(body) => self.block(body),
            StatementKind::If { arms, otherwise } => self.branch(arms, otherwise.as_ref()),
            StatementKind::While { condition, body } => self.while_loop(condition, body, place),
            StatementKind::Repeat { body, condition } => self.repeat_loop(body, condition, place),
            StatementKind::NumericFor {
                variable,
                start,
                limit,
                step,
                body,
            } => {
                let one = Operand::Constant(Constant::Number(1.0));
                let step = step.as_ref().map_or(one, Operand::Expr);
                let bounds = [Operand::Expr(start), Operand::Expr(limit), step];
                self.numeric_for(*variable, bounds, body, place);
            }
            StatementKind::GenericFor {
                variables,
                values,
                body,
            } => self.generic_for(variables, values, body, place),
            StatementKind::Return(values) => self.return_values(values),
            StatementKind::Break => {
                if let Some(&exit) = self.loop_exits.last() {
                    self.code.jump(exit);
                }
            }
            StatementKind::Goto(label) => self.goto(*label, place),
            StatementKind::Label(label) => self.label(*label),
        }
    }

    /// Once `pcall` has caught an error, gopher-lua's closures stop sharing the locals of every
    /// function that is running.
    fn detach_closures_after_error(&mut self, place: Place) {
        if !self.options.catches_errors || self.code.captures == 0 {
            return;
        }
        let past = self.code.label();
        let interrupted = self.push_op(Op::WasInterrupted, place, []);
        self.code.top = interrupted;
        self.code.jump_if(interrupted, false, past);
        self.code.close_upvalues(0);
        self.code.place(past);
    }

    /// Names are resolved already, so declaring first only lets a function capture itself.
    fn local(&mut self, names: &[LocalId], values: &[Expr]) {
        self.declare(names, self.code.top);
        let first = self.push_list(values, names.len());
        if let Some(name) = names.get(values.len()) {
            self.mirror_name(*name, first + values.len());
        }
    }

    fn mirror_name(&mut self, name: LocalId, first: Register) {
        self.mirror(&self.tree.locals[name.0].span, first);
    }

    fn branch(&mut self, arms: &[Arm], otherwise: Option<&Block>) {
        let mut end = self.code.label();
        for arm in arms {
            let (next_arm, next_end) = (self.code.label(), self.code.label());
            self.jump_if(&arm.condition, false, next_arm);
            self.block(&arm.body);
            // Each arm leaves by way of the next one's exit, so no jump has to span a long chain.
            self.code.place(end);
            self.code.jump(next_end);
            self.code.place(next_arm);
            end = next_end;
        }
        if let Some(body) = otherwise {
            self.block(body);
        }
        self.code.place(end);
    }

    /// Gives `inside` the loop's start and exit.
    fn any_loop(&mut self, inside: impl FnOnce(&mut Self, Label, Label)) {
        let (start, exit) = (self.code.label(), self.code.label());
        self.loop_exits.push(exit);
        self.scope(|this| inside(this, start, exit));
        self.loop_exits.pop();
        self.code.place(exit);
    }

    fn while_loop(&mut self, condition: &Expr, body: &Block, place: Place) {
        self.any_loop(|this, start, exit| {
            this.run_op(Op::Tick, place, []);
            this.code.place(start);
            this.jump_if(condition, false, exit);
            this.block(body);
            this.code.jump(start);
        });
    }

    fn repeat_loop(&mut self, body: &Block, condition: &Expr, place: Place) {
        self.any_loop(|this, start, _| {
            this.run_op(Op::Tick, place, []);
            this.code.place(start);
            this.statements(body);
            this.jump_if(condition, false, start);
        });
    }

    fn numeric_for(&mut self, variable: LocalId, bounds: [Operand; 3], body: &Block, place: Place) {
        self.any_loop(|this, start, _| {
            let state = this.host_call(this.site(Op::PrepareFor, place.clone()), bounds, Some(3));
            let base = at(state);
            this.slots += 3;
            let advance = this.code.label();
            let prepare = Operation::NumericForPrep { base, jump: 0 };
            this.code.jump_with(prepare, advance);
            this.code.place(start);
            this.scope(|this| {
                let register = this.code.reserve(1);
                this.declare(&[variable], register);
                this.mirror_name(variable, state);
                this.statements(body);
            });
            this.code.place(advance);
            if this.is_miscompiled() {
                // The loop's own state may have been cleared.
                let state = (state..state + 3).map(Operand::Register);
                this.run_op(Op::PrepareFor, place.clone(), state);
            }
            let repeat = Operation::NumericForLoop { base, jump: 0 };
            this.code.jump_with(repeat, start);
            this.mirror(&place.span, state);
        });
    }

    fn generic_for(&mut self, variables: &[LocalId], values: &[Expr], body: &Block, place: Place) {
        self.any_loop(|this, start, exit| {
            let iterator = this.push_list(values, 3);
            this.slots += 3;
            let control = iterator + 2;
            this.code.place(start);
            let header = Place {
                span: values
                    .iter()
                    .map(|v| v.span.clone())
                    .reduce(|a, b| a.start..b.end)
                    .unwrap_or(place.span.clone()),
                line: place.line,
            };
            let operands = (iterator..=control).map(Operand::Register);
            let first =
                this.host_call(this.site(Op::Call, header), operands, Some(variables.len()));
            this.declare(variables, first);
            this.mirror(&place.span, iterator);
            let nil = this.code.push_constant(Constant::Nil);
            this.code.top = nil;
            this.code.emit(Operation::Eq {
                skip_if: false,
                left: at(first).into(),
                right: at(nil).into(),
            });
            this.code.jump(exit);
            this.code.copy(control, first);
            this.mirror_name(variables[0], iterator);
            let walked = [iterator + 1].into_iter().chain(first..nil);
            this.probe(Probe::Turn, &place.span, walked);
            this.statements(body);
            this.code.jump(start);
        });
    }

    fn return_values(&mut self, values: &[Expr]) {
        let start = self.code.top;
        if let [call] = values
            && call.is_call()
        {
            return self.call(call, Op::TailCall, None);
        }
        let mut is_open = false;
        if let Some((last, others)) = values.split_last() {
            self.push_list(others, others.len());
            is_open = self.push_all(last);
        }
        self.code.emit(Operation::Return {
            start: at(start),
            count: count((!is_open).then_some(values.len())),
        });
        self.code.top = start;
    }
}
