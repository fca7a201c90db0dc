//! Every variable of a script, and what it is given.

use std::collections::BTreeMap;

pub use healthpad_lua::syntax::Variable;
use healthpad_lua::syntax::{
    Expr, ExprKind, Function, LocalId, Node, Statement, StatementKind, Tree, walk,
};

use super::expr::call_of;

#[derive(Clone, Copy, Debug)]
pub enum Definition<'t> {
    /// Assigned, or passed as an argument.
    Value(&'t Expr),
    /// Each value of a table in turn.
    ItemOf(&'t Expr),
    Unknown,
}

pub struct Names<'t> {
    pub definitions: BTreeMap<Variable<'t>, Vec<Definition<'t>>>,
}

impl<'t> Names<'t> {
    pub fn of(tree: &'t Tree) -> Self {
        let mut names = Names {
            definitions: BTreeMap::new(),
        };
        let mut calls = Vec::new();
        walk(&tree.body, |node, _| match node {
            Node::Statement(statement) => names.read(statement),
            Node::Expr(expr) => {
                if let ExprKind::Call {
                    function,
                    arguments,
                } = &expr.kind
                {
                    calls.push((function, arguments));
                }
            }
        });
        for (callee, arguments) in calls {
            let parameters = names.function(callee).map(|function| &function.parameters);
            for (id, argument) in parameters.into_iter().flatten().zip(arguments) {
                names.define(Variable::Local(*id), Definition::Value(argument));
            }
        }
        names
    }

    pub fn definitions(&self, variable: Variable<'t>) -> &[Definition<'t>] {
        self.definitions.get(&variable).map_or(&[], Vec::as_slice)
    }

    /// The value of a variable that is given only one.
    pub fn only_value(&self, expr: &'t Expr) -> Option<&'t Expr> {
        match self.definitions(Variable::of(expr)?) {
            [Definition::Value(value)] => Some(value.without_parentheses()),
            _ => None,
        }
    }

    /// The script's own function that `callee` names.
    pub fn function(&self, callee: &'t Expr) -> Option<&'t Function> {
        match &self.only_value(callee)?.kind {
            ExprKind::Function(function) => Some(function),
            _ => None,
        }
    }

    pub fn assigns_global(&self, name: &'t str) -> bool {
        self.definitions.contains_key(&Variable::Global(name))
    }

    fn read(&mut self, statement: &'t Statement) {
        for (variable, value) in assignments(statement) {
            self.define(
                variable,
                value.map_or(Definition::Unknown, Definition::Value),
            );
        }
        match &statement.kind {
            StatementKind::NumericFor { variable, .. } => {
                self.define(Variable::Local(*variable), Definition::Unknown);
            }
            StatementKind::GenericFor {
                variables, values, ..
            } => {
                for (position, id) in variables.iter().enumerate() {
                    let table = walked_table(values).filter(|_| position == 1);
                    let definition = table.map_or(Definition::Unknown, Definition::ItemOf);
                    self.define(Variable::Local(*id), definition);
                }
            }
            _ => {}
        }
    }

    fn define(&mut self, variable: Variable<'t>, definition: Definition<'t>) {
        self.definitions
            .entry(variable)
            .or_default()
            .push(definition);
    }
}

/// The variables that a statement sets, each with its value if it has one to itself.
pub fn assignments(statement: &Statement) -> Vec<(Variable<'_>, Option<&Expr>)> {
    let (variables, values): (Vec<_>, &[Expr]) = match &statement.kind {
        StatementKind::Local { names, values } if !values.is_empty() => {
            let variable = |id: &LocalId| Some(Variable::Local(*id));
            (names.iter().map(variable).collect(), values)
        }
        StatementKind::LocalFunction { name, function } => {
            return vec![(Variable::Local(*name), Some(function))];
        }
        StatementKind::Assign { targets, values } => {
            (targets.iter().map(Variable::of).collect(), values)
        }
        _ => return Vec::new(),
    };
    let with_value =
        |(position, variable): (usize, Option<_>)| Some((variable?, values.get(position)));
    variables
        .into_iter()
        .enumerate()
        .filter_map(with_value)
        .collect()
}

/// The `t` of `for … in ipairs(t)` or `pairs(t)`.
pub fn walked_table(values: &[Expr]) -> Option<&Expr> {
    let iterator = values.first()?;
    call_of(iterator, "ipairs")
        .or_else(|| call_of(iterator, "pairs"))?
        .first()
}
