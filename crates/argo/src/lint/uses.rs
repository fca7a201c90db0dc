//! Following a value forward, to see whether the script itself ever looks at it.
//!
//! A value that is only handed on, until Argo CD gets it, can be mended without changing a run.

use std::collections::{HashMap, HashSet};
use std::ptr;

use healthpad_lua::syntax::{BinaryOp, Expr, ExprKind, Node, Statement, StatementKind};

use super::script::{Script, assigned_pairs, is_target};
use crate::analysis::expr::{is_function, member, string};
use crate::analysis::names::{Definition, Variable, assignments};

/// A value that is handed on more often than this is taken to be looked at.
const MOST_HANDOVERS: usize = 2_000;

pub struct Uses<'a, 't> {
    script: &'a Script<'t>,
    places: HashMap<*const Expr, Place<'t>>,
    reads: HashMap<Variable<'t>, Vec<&'t Expr>>,
}

struct Place<'t> {
    parent: Node<'t>,
    function: Option<Node<'t>>,
    is_target: bool,
}

/// What an expression gives, of the value that is followed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Gives {
    Itself,
    /// A table that has it in the field of the result.
    Result,
    /// A table that has it under some other key.
    Lookup,
}

type Handovers<'t> = Option<Vec<(&'t Expr, Gives)>>;

impl<'a, 't> Uses<'a, 't> {
    pub fn of(script: &'a Script<'t>) -> Self {
        let (mut places, mut reads) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        script.each_expr(|expr, ancestors| {
            let place = Place {
                parent: *ancestors.last()?,
                function: ancestors.iter().copied().rfind(is_function),
                is_target: is_target(expr, ancestors),
            };
            if let Some(variable) = Variable::of(expr).filter(|_| !place.is_target) {
                reads.entry(variable).or_default().push(expr);
            }
            places.insert(ptr::from_ref(expr), place);
            None::<()>
        });
        Uses {
            script,
            places,
            reads,
        }
    }

    /// Whether nothing becomes of `value` but this field of the returned health.
    pub fn only_returns(&self, value: &'t Expr, field: &str) -> bool {
        // An undefined name is nil, and what takes its place is not.
        let keeps_truth = Variable::of(value).is_none();
        let (mut pending, mut seen) = (vec![(value, Gives::Itself)], HashSet::new());
        while let Some((expr, gives)) = pending.pop() {
            if !seen.insert((ptr::from_ref(expr), gives)) {
                continue;
            }
            let next = match self.place(expr).parent {
                Node::Expr(parent) => self.within(parent, expr, gives, field, keeps_truth),
                Node::Statement(statement) => self.stated(statement, expr, gives, field),
            };
            match next {
                Some(next) if seen.len() + next.len() < MOST_HANDOVERS => pending.extend(next),
                _ => return false,
            }
        }
        !self.script.options.is_action
    }

    fn within(
        &self,
        parent: &'t Expr,
        expr: &'t Expr,
        gives: Gives,
        field: &str,
        keeps_truth: bool,
    ) -> Handovers<'t> {
        let is_field = |key| string(key).is_some_and(|key| key.eq_ignore_ascii_case(field));
        let passed_on = match (&parent.kind, gives) {
            (ExprKind::Parenthesized(_), _) => gives,
            (ExprKind::Binary(BinaryOp::And | BinaryOp::Or, _, right), _)
                if keeps_truth || gives != Gives::Itself || ptr::eq(&**right, expr) =>
            {
                gives
            }
            (ExprKind::Table(fields), Gives::Itself) => {
                let entry = fields.iter().find(|entry| ptr::eq(&entry.value, expr))?;
                match entry.key.as_ref().is_some_and(is_field) {
                    true => Gives::Result,
                    false => Gives::Lookup,
                }
            }
            (ExprKind::Index { object, .. }, Gives::Lookup) if ptr::eq(&**object, expr) => {
                Gives::Itself
            }
            (ExprKind::Index { object, key }, Gives::Result) if ptr::eq(&**object, expr) => {
                let is_another = string(key).is_some() && !is_field(key);
                return (is_another || self.place(parent).is_target).then(Vec::new);
            }
            (
                ExprKind::Call {
                    function,
                    arguments,
                },
                _,
            ) => {
                let position = arguments.iter().position(|it| ptr::eq(it, expr))?;
                let callee = self.script.names.function(function)?;
                let parameter = Variable::Local(*callee.parameters.get(position)?);
                return self.reads_of(parameter, gives);
            }
            _ => return None,
        };
        Some(vec![(parent, passed_on)])
    }

    fn stated(
        &self,
        statement: &'t Statement,
        expr: &'t Expr,
        gives: Gives,
        field: &str,
    ) -> Handovers<'t> {
        if let StatementKind::Return(values) = &statement.kind {
            return match self.place(expr).function {
                _ if values.len() > 1 => None,
                Some(Node::Expr(function)) => self.calls_of(function, gives),
                _ => (gives == Gives::Result).then(Vec::new),
            };
        }
        if let Some(variable) = self.variable_given(expr) {
            return self.reads_of(variable, gives);
        }
        let (target, _) = assigned_pairs(statement).find(|(_, value)| ptr::eq(*value, expr))?;
        let (table, key) = member(target)?;
        let table = Variable::of(table)?;
        // A table that came from elsewhere can be read by another name.
        let is_new = |definition: &Definition| matches!(definition, Definition::Value(value) if matches!(value.kind, ExprKind::Table(_)));
        let definitions = self.script.names.definitions(table);
        let is_own = !definitions.is_empty() && definitions.iter().all(is_new);
        (is_own && gives == Gives::Itself && key.eq_ignore_ascii_case(field))
            .then(|| self.reads_of(table, Gives::Result))?
    }

    /// None if the function is handed on, so that its calls cannot be known.
    fn calls_of(&self, function: &'t Expr, gives: Gives) -> Handovers<'t> {
        let names = self.reads_of(self.variable_given(function)?, gives)?;
        let call = |(name, gives): (&'t Expr, Gives)| match self.place(name).parent {
            Node::Expr(call) => match &call.kind {
                ExprKind::Call { function, .. } if ptr::eq(&**function, name) => {
                    Some((call, gives))
                }
                _ => None,
            },
            Node::Statement(_) => None,
        };
        names.into_iter().map(call).collect()
    }

    fn variable_given(&self, value: &'t Expr) -> Option<Variable<'t>> {
        let Node::Statement(statement) = self.place(value).parent else {
            return None;
        };
        let mut assigned = assignments(statement).into_iter();
        let (variable, _) = assigned.find(|(_, it)| it.is_some_and(|it| ptr::eq(it, value)))?;
        Some(variable)
    }

    fn reads_of(&self, variable: Variable<'t>, gives: Gives) -> Handovers<'t> {
        let reads = self.reads.get(&variable).map_or(&[][..], Vec::as_slice);
        (reads.len() < MOST_HANDOVERS).then(|| reads.iter().map(|read| (*read, gives)).collect())
    }

    fn place(&self, expr: &Expr) -> &Place<'t> {
        &self.places[&ptr::from_ref(expr)]
    }
}
