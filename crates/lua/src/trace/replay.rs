//! Reads a run's log beside the tree, and links each value to those that it came from.
//!
//! The log does not show all that a library function does, so a link is only made where both ends
//! have the same value.

use std::rc::Rc;

use hashbrown::HashMap;
use healthpad_manifest::{Path, Span, Step};

use super::outline::{Outline, Placed, loop_subject};
use super::resource::{Resource, step};
use super::{Event, Fact, Probe, Seen};
use crate::syntax::{BinaryOp, Expr, ExprKind, Field, Node, Statement, StatementKind, Variable};

/// A position in [`Replay::evaluations`], so a later one is greater.
pub type Id = usize;

/// One expression getting its value, once.
pub struct Evaluation<'t> {
    pub at: Placed<'t>,
    pub value: Seen,
    pub field: Option<Rc<Path>>,
    /// The evaluation that handed over this very value.
    pub source: Option<Id>,
    /// Its own parts, as far as they were evaluated.
    pub operands: Vec<Id>,
    pub guard: Option<Id>,
}

pub struct Replay<'t> {
    pub outline: &'t Outline<'t>,
    pub resource: Resource<'t>,
    pub evaluations: Vec<Evaluation<'t>>,
    pub runs: HashMap<&'t Span, u32>,
    /// Each field read, with the expression that read it.
    pub reads: Vec<(Rc<Path>, &'t Span, bool)>,
    /// The last value stored under each key of each table.
    pub stored: HashMap<u32, HashMap<Step, Id>>,
    /// The value of the main part's `return`.
    pub exit: Option<Id>,
    latest: HashMap<&'t Span, Id>,
    variables: HashMap<Variable<'t>, Binding>,
    /// The `{}` of `obj.status or {}`, with the absent field that it stands for.
    stand_ins: HashMap<u32, Rc<Path>>,
    /// The call whose arguments are ready, and what the last function to end returned.
    calling: Option<&'t Expr>,
    returned: Option<Id>,
    /// All the values of the last `return`, for those after the first.
    last_return: &'t [Expr],
}

enum Binding {
    To(Id),
    /// A loop's variable, which holds a field that no expression read.
    Field(Rc<Path>),
    Unknown,
}

impl<'t> Replay<'t> {
    pub fn new(outline: &'t Outline<'t>, resource: Resource<'t>) -> Self {
        Replay {
            outline,
            resource,
            evaluations: Vec::new(),
            runs: HashMap::new(),
            reads: Vec::new(),
            stored: HashMap::new(),
            exit: None,
            latest: HashMap::new(),
            variables: HashMap::new(),
            stand_ins: HashMap::new(),
            calling: None,
            returned: None,
            last_return: &[],
        }
    }

    pub fn step(
        &mut self,
        Event {
            probe,
            span,
            values,
        }: Event,
    ) -> Option<()> {
        match probe {
            Probe::Value => {
                let value = values.into_iter().next().unwrap_or_default();
                self.evaluate(self.outline.expr(&span)?, value);
            }
            Probe::Enter => self.enter(self.outline.expr(&span)?.expr, &values),
            Probe::Statement => self.start(self.outline.statement(&span)?),
            Probe::Assigned => self.assign(self.outline.statement(&span)?),
            Probe::Turn => self.turn(self.outline.statement(&span)?, &values),
        }
        Some(())
    }

    pub fn fact(&self, id: Id) -> Fact {
        let Evaluation {
            at, value, field, ..
        } = &self.evaluations[id];
        Fact {
            text: self.outline.text(&at.expr.span),
            span: at.expr.span.clone(),
            line: self.outline.line(&at.expr.span),
            value: value.clone(),
            field: field.as_deref().cloned(),
        }
    }

    /// The evaluation itself, then each that its value passed through before.
    pub fn lineage(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |&id| self.evaluations[id].source)
    }

    /// Where a value was chosen: the last place on its way that depended on something.
    pub fn choice(&self, id: Id) -> Id {
        let mut chosen = id;
        for link in self.lineage(id) {
            chosen = link;
            if self.evaluations[link].guard.is_some() || self.selector(link).is_some() {
                break;
            }
        }
        chosen
    }

    /// What picked this value among others: the left of `and` or `or`, or a computed key.
    pub fn selector(&self, id: Id) -> Option<Id> {
        let evaluation = &self.evaluations[id];
        match (&evaluation.at.expr.kind, &evaluation.operands[..]) {
            (ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..), &[left, _]) => Some(left),
            (ExprKind::Index { key, .. }, &[_, id]) if literal(key).is_none() => Some(id),
            _ => None,
        }
    }

    pub fn latest(&self, expr: &Expr) -> Option<Id> {
        self.latest.get(&expr.without_parentheses().span).copied()
    }

    pub fn was_set(&self, variable: Variable) -> bool {
        self.variables.contains_key(&variable)
    }

    /// The value that an operand has just been given. A literal gets its evaluation now.
    fn operand(&mut self, expr: &'t Expr) -> Option<Id> {
        let expr = expr.without_parentheses();
        match literal(expr) {
            Some(value) => Some(self.evaluate(self.outline.expr(&expr.span)?, value)),
            None => self.latest(expr),
        }
    }

    fn evaluate(&mut self, at: Placed<'t>, value: Seen) -> Id {
        let operands = self.operands(at.expr);
        let mut evaluation = Evaluation {
            at,
            field: self.resource.path_of(&value).map(Rc::new),
            value,
            source: None,
            operands,
            guard: at.guard.and_then(|guard| self.latest(guard)),
        };
        self.find_origin(&mut evaluation);
        let id = self.evaluations.len();
        self.evaluations.push(evaluation);
        self.latest.insert(&at.expr.span, id);
        if literal(at.expr).is_none() {
            self.hand_over(at, id);
        }
        id
    }

    fn operands(&mut self, expr: &'t Expr) -> Vec<Id> {
        let ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) = &expr.kind else {
            return parts(expr).filter_map(|part| self.operand(part)).collect();
        };
        let left = self.operand(left);
        let goes_on = left
            .is_some_and(|left| self.evaluations[left].value.is_truthy() == (*op == BinaryOp::And));
        let right = goes_on.then(|| self.operand(right)).flatten();
        left.into_iter().chain(right).collect()
    }

    fn find_origin(&mut self, evaluation: &mut Evaluation<'t>) {
        let expr = evaluation.at.expr;
        let source = match (&expr.kind, &evaluation.operands[..]) {
            (ExprKind::Index { .. }, &[table, key]) => self.index(table, key, evaluation),
            (ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..), operands) => {
                self.note_stand_in(operands);
                operands.last().copied()
            }
            (ExprKind::Call { .. } | ExprKind::MethodCall { .. }, _) => self.returned.take(),
            (ExprKind::Table(fields), _) => {
                self.construct(fields, &evaluation.value);
                None
            }
            _ => match Variable::of(expr).and_then(|variable| self.variables.get(&variable)) {
                Some(Binding::To(source)) => Some(*source),
                Some(Binding::Field(path)) => {
                    evaluation.field = Some(path.clone());
                    None
                }
                _ => None,
            },
        };
        evaluation.source = source.filter(|&id| self.evaluations[id].value == evaluation.value);
        if let Some(source) = evaluation.source {
            let inherited = self.evaluations[source].field.clone();
            evaluation.field = evaluation.field.take().or(inherited);
        }
    }

    fn index(&mut self, table: Id, key: Id, evaluation: &mut Evaluation<'t>) -> Option<Id> {
        let (table, key) = (&self.evaluations[table].value, &self.evaluations[key].value);
        let (Seen::Table(number), step) = (table, step(key)?) else {
            return None;
        };
        if let Some(stored) = self.stored.get(number).and_then(|keys| keys.get(&step)) {
            return Some(*stored);
        }
        let path = match self.stand_ins.get(number) {
            Some(absent) if evaluation.value == Seen::Nil => absent.join(step),
            _ => self.resource.field(table, key, &evaluation.value)?,
        };
        let path = Rc::new(path);
        let found = evaluation.value != Seen::Nil;
        self.reads
            .push((path.clone(), &evaluation.at.expr.span, found));
        evaluation.field = Some(path);
        None
    }

    fn note_stand_in(&mut self, operands: &[Id]) {
        if let &[left, right] = operands
            && let (left, right) = (&self.evaluations[left], &self.evaluations[right])
            && let (Seen::Nil, Some(absent)) = (&left.value, &left.field)
            && let (ExprKind::Table(_), Seen::Table(table)) = (&right.at.expr.kind, &right.value)
            // In `a and a.b or {}` the absent field may be `a`, for which the table does not stand.
            && left.source.is_none_or(|_| Variable::of(left.at.expr).is_some())
        {
            self.stand_ins.insert(*table, absent.clone());
        }
    }

    fn construct(&mut self, fields: &'t [Field], table: &Seen) {
        let mut positions = 0..;
        for field in fields {
            let key = match &field.key {
                Some(key) => self.key(key),
                None => positions.next().map(Step::Index),
            };
            let value = self.operand(&field.value);
            self.store(table, key, value);
        }
    }

    fn key(&mut self, key: &'t Expr) -> Option<Step> {
        let key = self.operand(key)?;
        step(&self.evaluations[key].value)
    }

    fn store(&mut self, table: &Seen, key: Option<Step>, value: Option<Id>) {
        if let (Seen::Table(table), Some(key), Some(value)) = (table, key, value) {
            self.stored.entry(*table).or_default().insert(key, value);
        }
    }

    /// Notes a value that is about to cross into or out of a function.
    fn hand_over(&mut self, at: Placed<'t>, id: Id) {
        match at.parent {
            Node::Expr(call) if call.is_call() => self.calling = Some(call),
            Node::Statement(Statement {
                kind: StatementKind::Return(values),
                ..
            }) => {
                self.last_return = values;
                if at.is(values.first()) {
                    self.returned = Some(id);
                    self.exit = at.function.is_none().then_some(id);
                }
            }
            _ => {}
        }
    }

    fn start(&mut self, statement: &'t Statement) {
        *self.runs.entry(&statement.span).or_default() += 1;
        self.returned = None;
        match &statement.kind {
            StatementKind::Return(values) => {
                let first = values.first().map(Expr::without_parentheses);
                if let Some(id) = first.and_then(|first| literal(first).and(self.operand(first))) {
                    self.hand_over(self.evaluations[id].at, id);
                }
            }
            _ => {
                if let Some(subject) = loop_subject(statement).filter(|e| literal(e).is_some()) {
                    self.operand(subject);
                }
            }
        }
    }

    fn enter(&mut self, function: &'t Expr, values: &[Seen]) {
        let ExprKind::Function(function) = &function.kind else {
            return;
        };
        // What a call evaluates first is its function, unless it is a method's object.
        let arguments = self.calling.take().into_iter().flat_map(|call| {
            parts(call).skip(usize::from(matches!(call.kind, ExprKind::Call { .. })))
        });
        let arguments: Vec<_> = arguments.map(|argument| self.operand(argument)).collect();
        for (position, (parameter, value)) in function.parameters.iter().zip(values).enumerate() {
            let argument = arguments.get(position).copied().flatten();
            let argument = argument.filter(|&id| self.evaluations[id].value == *value);
            self.bind(Variable::Local(*parameter), argument);
        }
    }

    fn bind(&mut self, variable: Variable<'t>, value: Option<Id>) {
        let binding = value.map_or(Binding::Unknown, Binding::To);
        self.variables.insert(variable, binding);
    }

    fn assign(&mut self, statement: &'t Statement) {
        match &statement.kind {
            StatementKind::Local { names, values } => {
                for (position, name) in names.iter().enumerate() {
                    let value = self.assigned(values, position);
                    self.bind(Variable::Local(*name), value);
                }
            }
            StatementKind::Assign { targets, values } => {
                for (position, target) in targets.iter().enumerate() {
                    let value = self.assigned(values, position);
                    if let Some(variable) = Variable::of(target) {
                        self.bind(variable, value);
                    } else if let ExprKind::Index { object, key } = &target.kind
                        && let Some(table) = self.latest(object)
                    {
                        let (table, key) = (self.evaluations[table].value.clone(), self.key(key));
                        self.store(&table, key, value);
                    }
                }
            }
            _ => {}
        }
    }

    /// What the variable at this position is given. A call in last place may give several.
    fn assigned(&mut self, values: &'t [Expr], position: usize) -> Option<Id> {
        if let Some(value) = values.get(position) {
            return self.operand(value);
        }
        let call = values.last().filter(|last| last.gives_many())?;
        let whole = self.operand(call)?;
        let is_protected = call.is_protected_call();
        let is_followed = is_protected || self.evaluations[whole].source.is_some();
        let returned = position + 1 - values.len() - usize::from(is_protected);
        match self.last_return.get(returned).filter(|_| is_followed) {
            Some(value) => self.operand(value),
            None => Some(whole),
        }
    }

    fn turn(&mut self, statement: &'t Statement, values: &[Seen]) {
        let StatementKind::GenericFor {
            variables,
            values: head,
            ..
        } = &statement.kind
        else {
            return;
        };
        let ([_, item, ..], [table, key, value, ..]) = (&variables[..], values) else {
            return;
        };
        let stored = match (table, step(key)) {
            (Seen::Table(table), Some(key)) => self.stored.get(table).and_then(|t| t.get(&key)),
            _ => None,
        };
        let binding = match (stored, self.resource.field(table, key, value)) {
            (Some(&stored), _) => Binding::To(stored),
            (None, Some(path)) => {
                let path = Rc::new(path);
                self.reads.push((path.clone(), &head[0].span, true));
                Binding::Field(path)
            }
            (None, None) => Binding::Unknown,
        };
        self.variables.insert(Variable::Local(*item), binding);
    }
}

pub fn literal(expr: &Expr) -> Option<Seen> {
    Some(match &expr.kind {
        ExprKind::Nil => Seen::Nil,
        ExprKind::Bool(value) => Seen::Boolean(*value),
        ExprKind::Number(value) => Seen::Number(*value),
        ExprKind::String(bytes) => Seen::string(bytes),
        _ => return None,
    })
}

/// The operands of an expression, in source order. A chain of `..` is one operation.
pub fn parts(expr: &Expr) -> impl Iterator<Item = &Expr> {
    let parts: Vec<&Expr> = match &expr.kind {
        ExprKind::Index { object, key } => vec![object, key],
        ExprKind::Call {
            function: first,
            arguments,
        }
        | ExprKind::MethodCall {
            object: first,
            arguments,
            ..
        } => [&**first].into_iter().chain(arguments).collect(),
        ExprKind::Unary(_, operand) => vec![operand],
        ExprKind::Binary(BinaryOp::Concat, ..) => expr.concatenated(),
        ExprKind::Binary(_, left, right) => vec![left, right],
        _ => Vec::new(),
    };
    parts.into_iter()
}
