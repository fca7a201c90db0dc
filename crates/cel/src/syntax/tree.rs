//! The tree of an expression. Macros stay as written, so that every node has its own text.

use std::rc::Rc;

use healthpad_manifest::Span;

use crate::library::Overload;
use crate::value::Value;

pub struct Expr {
    /// Unique in the tree. It is also cel-go's number for the node, which one message quotes.
    pub id: usize,
    pub span: Span,
    /// The operator, dot or opening bracket, where cel-go points.
    pub at: usize,
    pub height: usize,
    pub kind: Kind,
}

pub enum Kind {
    Literal(Value),
    Name(Rc<str>),
    Select {
        operand: Box<Expr>,
        field: Rc<str>,
        optional: bool,
    },
    Has {
        operand: Box<Expr>,
        field: Rc<str>,
    },
    Index {
        operand: Box<Expr>,
        index: Box<Expr>,
        optional: bool,
    },
    Not(Box<Expr>),
    Negate(Box<Expr>),
    /// `resolved` when the checker found a single overload, which changes the cost.
    Binary {
        operator: Operator,
        left: Box<Expr>,
        right: Box<Expr>,
        resolved: bool,
    },
    /// A run of `||`, which `true` decides, or of `&&`, which `false` decides.
    Logic {
        decider: bool,
        terms: Vec<Expr>,
    },
    /// The condition and its two branches.
    Conditional(Box<[Expr; 3]>),
    List(Vec<Item>),
    Map(Vec<(Expr, Item)>),
    /// `Name{…}`. No system declares a message type.
    Message(String),
    Call(Call),
    Loop(Box<Loop>),
}

/// A value in a list or map literal.
pub struct Item {
    pub value: Expr,
    pub optional: bool,
}

pub struct Call {
    pub name: String,
    pub name_span: Span,
    /// Whether the first argument is written before the dot.
    pub is_method: bool,
    pub args: Vec<Expr>,
    /// Those of this name in the system. The checker narrows them to one if it can.
    pub overloads: Vec<&'static Overload>,
}

pub struct Loop {
    pub kind: Macro,
    pub range: Expr,
    pub variable: Rc<str>,
    /// The middle argument of `map(x, condition, value)`.
    pub guard: Option<Expr>,
    pub body: Expr,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Macro {
    All,
    Exists,
    ExistsOne,
    Map,
    Filter,
    SortBy,
    OptMap,
    OptFlatMap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Operator {
    /// Each with its symbol and how tightly it binds.
    pub const ALL: [(Operator, &str, u8); 12] = [
        (Operator::Equal, "==", 1),
        (Operator::NotEqual, "!=", 1),
        (Operator::Less, "<", 1),
        (Operator::LessOrEqual, "<=", 1),
        (Operator::Greater, ">", 1),
        (Operator::GreaterOrEqual, ">=", 1),
        (Operator::In, "in", 1),
        (Operator::Add, "+", 2),
        (Operator::Subtract, "-", 2),
        (Operator::Multiply, "*", 3),
        (Operator::Divide, "/", 3),
        (Operator::Remainder, "%", 3),
    ];

    /// What cel-go's messages call it.
    pub fn function(self) -> String {
        match self {
            Operator::In => "@in".into(),
            _ => format!("_{}_", Operator::ALL[self as usize].1),
        }
    }
}

impl Kind {
    pub fn children(&self) -> Vec<&Expr> {
        match self {
            Kind::Literal(_) | Kind::Name(_) | Kind::Message(_) => vec![],
            Kind::Select { operand, .. }
            | Kind::Has { operand, .. }
            | Kind::Not(operand)
            | Kind::Negate(operand) => vec![operand],
            Kind::Index { operand, index, .. } => vec![operand, index],
            Kind::Binary { left, right, .. } => vec![left, right],
            Kind::Logic { terms, .. } => terms.iter().collect(),
            Kind::Conditional(parts) => parts.iter().collect(),
            Kind::List(items) => items.iter().map(|item| &item.value).collect(),
            Kind::Map(entries) => entries
                .iter()
                .flat_map(|(key, item)| [key, &item.value])
                .collect(),
            Kind::Call(call) => call.args.iter().collect(),
            Kind::Loop(each) => [&each.range]
                .into_iter()
                .chain(&each.guard)
                .chain([&each.body])
                .collect(),
        }
    }
}

impl Expr {
    /// `a.b.c`, if this is a name followed only by constant fields.
    pub fn dotted_name(&self) -> Option<String> {
        let (operand, field) = match &self.kind {
            Kind::Name(name) => return Some(name.to_string()),
            Kind::Select { operand, field, .. } | Kind::Has { operand, field } => (operand, field),
            Kind::Index { operand, index, .. } => (operand, index.string_literal()?),
            _ => return None,
        };
        Some(operand.dotted_name()? + "." + field)
    }

    pub fn string_literal(&self) -> Option<&Rc<str>> {
        match &self.kind {
            Kind::Literal(Value::String(text)) => Some(text),
            _ => None,
        }
    }

    /// Whether this is a variable, or a field or item of something.
    pub fn is_access(&self) -> bool {
        matches!(
            self.kind,
            Kind::Name(_) | Kind::Select { .. } | Kind::Index { .. }
        )
    }
}
