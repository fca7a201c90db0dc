//! The steps of functions and statements.

use std::{mem, slice};

use super::{Compiler, Label, Register, Step};
use crate::syntax::{Arm, Block, Expr, ExprKind, Function, LocalId, Statement, StatementKind};

/// A `for` keeps its state in registers before its variables.
const LOOP_STATE: usize = 3;

impl<'t> Compiler<'t> {
    pub(super) fn function(&mut self, function: &'t Function) {
        self.enclosing.push(mem::take(&mut self.function));
        for parameter in function.parameters.iter().chain(&function.arg_table) {
            self.declare(*parameter);
        }
        let has_arg = function.arg_table.is_some()
            || (function.body.first()).is_some_and(|first| self.declares_arg(first));
        if function.takes_varargs && !has_arg {
            self.function.locals.push(None);
        }
        self.body(&function.body);
        self.function = self.enclosing.pop().unwrap_or_default();
    }

    /// The tree has such a statement for an `arg` that stays nil. It is not written anywhere.
    fn declares_arg(&self, statement: &Statement) -> bool {
        matches!(&statement.kind, StatementKind::Local { names, .. }
            if self.tree.locals[names[0].0].span == statement.span)
    }

    pub(super) fn body(&mut self, body: &'t Block) {
        (self.function.body, self.function.parameters) = (Some(body), self.top());
        self.statements(body);
        self.emit(Step::Return, None);
        self.find_harm();
        if self.function.merges.iter().any(|it| it.harm.is_some()) {
            self.faulty.push(mem::take(&mut self.function));
        }
    }

    fn block(&mut self, block: &'t Block) {
        let top = self.top();
        self.statements(block);
        self.leave(top);
    }

    /// Ends the locals from this register up. It takes an instruction if a closure uses one.
    fn leave(&mut self, top: Register) {
        while self.top() > top {
            let local = self.function.locals.pop().flatten();
            if self.is_captured(local) {
                self.instruction();
            }
        }
    }

    fn statements(&mut self, block: &'t Block) {
        for statement in block {
            self.statement(statement);
        }
    }

    fn statement(&mut self, statement: &'t Statement) {
        let top = self.top();
        match &statement.kind {
            StatementKind::Local { names, values } => {
                if !self.declares_arg(statement) {
                    self.initialise(names, values, top, names.len());
                }
                names.iter().for_each(|name| self.declare(*name));
            }
            StatementKind::LocalFunction { name, function } => {
                self.declare(*name);
                self.push(function, top);
            }
            StatementKind::Assign { targets, values } => self.assign(targets, values),
            StatementKind::Call(call) => self.spread(call, top, 0),
            StatementKind::Do(body) => self.block(body),
            StatementKind::If { arms, otherwise } => self.branch(arms, otherwise.as_ref()),
            StatementKind::Return(values) => {
                self.push_all(values, top);
                self.emit(Step::Return, None);
            }
            StatementKind::Break => self.emit(Step::Jump(self.loop_exit), None),
            StatementKind::Goto(label) => self.emit(Step::Jump(2 * label.0), None),
            StatementKind::Label(label) => self.place(2 * label.0),
            _ => {
                let exit = self.label();
                let outer_exit = mem::replace(&mut self.loop_exit, exit);
                self.any_loop(statement, exit);
                self.leave(top);
                self.place(exit);
                self.loop_exit = outer_exit;
            }
        }
    }

    /// Gives new locals their values. A call in last place fills up to `wanted` registers.
    fn initialise(&mut self, names: &[LocalId], values: &'t [Expr], top: Register, wanted: usize) {
        for (position, value) in values.iter().enumerate() {
            let (register, bare) = (top + position, value.without_parentheses());
            if position + 1 == values.len() && value.gives_many() {
                return self.spread(value, register, wanted.saturating_sub(position));
            }
            match bare.kind {
                ExprKind::Nil => self.load_nil(register..register + 1, false, &bare.span),
                _ => self.push(value, register),
            }
        }
        if let Some(name) = names.get(values.len()) {
            let span = &self.tree.locals[name.0].span;
            self.load_nil(top + values.len()..top + names.len(), false, span);
        }
    }

    fn assign(&mut self, targets: &'t [Expr], values: &'t [Expr]) {
        let mut free = self.top();
        for target in targets {
            if let ExprKind::Index { object, key } = &target.kind {
                free = self.operand(object, free, true);
                self.push(key, free);
                free += 1;
            }
        }
        let spread = values.last().filter(|last| last.gives_many());
        let spread = spread.filter(|_| values.len() <= targets.len());
        // Those that get their value only after all values are known.
        let mut waiting = Vec::new();
        for (position, target) in targets.iter().enumerate() {
            let own = match target.kind {
                ExprKind::Local(local) => self.register_of(local),
                _ => None,
            };
            match (values.get(position), own, spread) {
                (_, _, Some(_)) if position >= values.len() => {}
                (_, _, Some(call)) if position + 1 == values.len() => {
                    self.spread(call, free, targets.len() - position);
                }
                (None, Some(own), _) => {
                    self.load_nil(own..own + 1, true, &target.span);
                    continue;
                }
                (None, None, _) => {
                    self.load_nil(free..free + 1, false, &target.span);
                    self.note(Step::Read(free), None);
                    free += 1;
                }
                (Some(value), Some(own), _) if !is_moved(value) => {
                    self.put(value, free, own);
                    continue;
                }
                (Some(value), ..) if matches!(target.kind, ExprKind::Index { .. }) => {
                    free = self.operand(value, free, true);
                }
                (Some(value), ..) => {
                    self.push(value, free);
                    free += 1;
                }
            }
            waiting.push(own);
        }
        self.push_all(values.get(targets.len()..).unwrap_or_default(), free);
        for own in waiting {
            self.emit(Step::Write(own.map_or(0..0, |own| own..own + 1)), None);
        }
    }

    fn branch(&mut self, arms: &'t [Arm], otherwise: Option<&'t Block>) {
        let end = self.label();
        let otherwise = otherwise.filter(|block| !block.is_empty());
        for (position, arm) in arms.iter().enumerate() {
            let next = self.label();
            self.condition(&arm.condition, next);
            self.block(&arm.body);
            if otherwise.is_some() || position + 1 < arms.len() {
                self.emit(Step::Jump(end), None);
            }
            self.place(next);
        }
        if let Some(block) = otherwise {
            self.block(block);
        }
        self.place(end);
    }

    fn any_loop(&mut self, statement: &'t Statement, exit: Label) {
        let (top, start) = (self.top(), self.label());
        let (variables, body, left_at_end) = match &statement.kind {
            StatementKind::While { condition, body } => {
                self.place(start);
                self.condition(condition, exit);
                self.statements(body);
                return self.emit(Step::Jump(start), None);
            }
            StatementKind::Repeat { body, condition } => {
                self.place(start);
                self.statements(body);
                return self.condition(condition, start);
            }
            StatementKind::NumericFor {
                variable,
                start,
                limit,
                step,
                body,
            } => {
                for (position, bound) in [start, limit].into_iter().chain(step).enumerate() {
                    self.push(bound, top + position);
                }
                (slice::from_ref(variable), body, 1)
            }
            StatementKind::GenericFor {
                variables,
                values,
                body,
            } => {
                self.initialise(variables, values, top, LOOP_STATE);
                (&variables[..], body, LOOP_STATE + variables.len())
            }
            _ => return,
        };
        self.function.locals.extend([None; LOOP_STATE]);
        variables.iter().for_each(|name| self.declare(*name));
        let advance = self.label();
        self.emit(Step::Jump(advance), None);
        self.place(start);
        let turn = Step::Results(top..self.top());
        self.note(turn, Some(&self.tree.locals[variables[0].0].span));
        self.statements(body);
        self.place(advance);
        for state in top..top + LOOP_STATE {
            self.note(Step::Read(state), None);
        }
        self.emit(Step::Branch(start), None);
        self.note(Step::Results(top..top + left_at_end), Some(&statement.span));
    }
}

/// Whether a value is made in a free register, and then moved to the local that it is for.
fn is_moved(value: &Expr) -> bool {
    let value = value.without_parentheses();
    value.is_call() || matches!(value.kind, ExprKind::Table(_))
}
