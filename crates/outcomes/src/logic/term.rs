//! A value in terms of the resource.

use std::rc::Rc;

use super::Condition;
use super::shared::Shared;

pub type Term = Shared<Kind>;

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Resource,
    Constant(Constant),
    /// Not set if its parent is not.
    Field(Term, Rc<str>),
    /// The item that a loop over a list or map is at. The number tells nested loops over one list apart.
    Item(Term, usize),
    /// The first or last item that passes a test. No atom holds one: see [`Condition::of`].
    Picked(Term, End, Condition),
    /// A field, or a constant while it is not set.
    Or(Term, Term),
    Arithmetic(Operator, Term, Term),
    Length(Term),
    /// Of the items that pass a test, the sum of an amount for each.
    Total(Term, Condition, Term),
    /// Lua's `tonumber`.
    Number(Term),
    Lowered(Term),
    /// Lua's `type`, of what is set.
    Type(Term),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Nil,
    Bool(bool),
    /// The bits of a float.
    Number(u64),
    Text(Rc<str>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum End {
    First,
    Last,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

impl Operator {
    pub fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Operator::Add => a + b,
            Operator::Subtract => a - b,
            Operator::Multiply => a * b,
            Operator::Divide => a / b,
        }
    }

    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "/"][self as usize]
    }
}

impl Kind {
    /// The terms that it is computed from. An item's list is only its name, and is not among them.
    pub fn operands(&self) -> Vec<&Term> {
        use Kind::*;
        match self {
            Resource | Constant(_) | Item(..) => Vec::new(),
            Field(a, _) | Length(a) | Number(a) | Lowered(a) | Type(a) => vec![a],
            Or(a, b) | Arithmetic(_, a, b) => vec![a, b],
            Picked(item, ..) => vec![item.list()],
            Total(item, _, amount) => vec![item.list(), amount],
        }
    }

    /// The item that it goes through, and the test of it.
    pub fn loop_test(&self) -> Option<(&Term, &Condition)> {
        match self {
            Kind::Picked(item, _, test) | Kind::Total(item, test, _) => Some((item, test)),
            _ => None,
        }
    }
}

impl Term {
    pub fn new(kind: Kind) -> Term {
        let mut sizes: Vec<_> = kind.operands().iter().map(|term| term.size()).collect();
        sizes.extend(kind.loop_test().map(|(_, test)| test.size()));
        Shared::with_parts(kind, sizes.into_iter())
    }

    pub fn constant(constant: Constant) -> Term {
        Term::new(Kind::Constant(constant))
    }

    pub fn number(number: f64) -> Term {
        // Adding zero makes -0 into 0.
        Term::constant(Constant::Number((number + 0.0).to_bits()))
    }

    pub fn text(text: &str) -> Term {
        Term::constant(Constant::Text(text.into()))
    }

    pub fn field(&self, name: &str) -> Term {
        Term::new(Kind::Field(self.clone(), name.into()))
    }

    pub fn arithmetic(operator: Operator, a: &Term, b: &Term) -> Term {
        match (operator, a.as_number(), b.as_number()) {
            (_, Some(a), Some(b)) => Term::number(operator.apply(a, b)),
            (Operator::Add, Some(0.0), _) if b.is_number() => b.clone(),
            (Operator::Add | Operator::Subtract, _, Some(0.0)) if a.is_number() => a.clone(),
            _ => Term::new(Kind::Arithmetic(operator, a.clone(), b.clone())),
        }
    }

    pub fn total(item: &Term, test: Condition, amount: &Term) -> Term {
        match amount.as_number() {
            _ if test.is(false) => Term::number(0.0),
            Some(0.0) => Term::number(0.0),
            Some(1.0) if test.is(true) => Term::new(Kind::Length(item.list().clone())),
            Some(1.0) | None => Term::new(Kind::Total(item.clone(), test, amount.clone())),
            Some(_) => {
                let count = Term::total(item, test, &Term::number(1.0));
                Term::arithmetic(Operator::Multiply, amount, &count)
            }
        }
    }

    pub fn as_constant(&self) -> Option<&Constant> {
        match &**self {
            Kind::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    pub fn as_number(&self) -> Option<f64> {
        match self.as_constant()? {
            Constant::Number(bits) => Some(f64::from_bits(*bits)),
            _ => None,
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        match self.as_constant()? {
            Constant::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The item and the test, if this counts items.
    pub fn as_count(&self) -> Option<(&Term, &Condition)> {
        match &**self {
            Kind::Total(item, test, amount) if amount.as_number() == Some(1.0) => {
                Some((item, test))
            }
            _ => None,
        }
    }

    fn is_number(&self) -> bool {
        matches!(
            **self,
            Kind::Arithmetic(..) | Kind::Length(_) | Kind::Total(..)
        )
    }

    /// Whether it is a part of the resource, and not computed.
    pub fn is_part(&self) -> bool {
        use Kind::*;
        matches!(**self, Resource | Field(..) | Item(..) | Picked(..))
    }

    /// What an item is of.
    pub fn list(&self) -> &Term {
        match &**self {
            Kind::Item(list, _) => list,
            _ => self,
        }
    }

    /// Where a chain of fields starts, and their names.
    pub fn split(&self) -> (&Term, Vec<&str>) {
        let (mut start, mut names) = (self, Vec::new());
        while let Kind::Field(parent, name) = &**start {
            names.insert(0, &**name);
            start = parent;
        }
        (start, names)
    }

    /// Such as `status.conditions[].type`, whichever item is meant.
    pub fn path(&self) -> String {
        match &**self {
            Kind::Field(parent, name) => extended(parent.path(), name),
            Kind::Item(list, _) => list.path() + "[]",
            Kind::Picked(item, ..) => item.path(),
            _ => String::new(),
        }
    }

    /// The same from where its chain of fields starts.
    pub fn short_path(&self) -> String {
        self.split().1.into_iter().fold(String::new(), extended)
    }

    /// Whether it depends on which item a loop around it is at.
    pub fn mentions(&self, item: &Term) -> bool {
        match self.loop_test() {
            Some((own, _)) if own == item => false,
            Some((_, test)) if test.mentions(item) => true,
            _ => self == item || self.operands().iter().any(|term| term.mentions(item)),
        }
    }

    pub fn replace(&self, old: &Term, new: &Term) -> Term {
        match self.loop_test() {
            _ if self == old => new.clone(),
            Some((item, _)) if item == old => self.clone(),
            _ => self.rebuild(&mut |term| term.replace(old, new), &mut |test| {
                test.replace(old, new)
            }),
        }
    }

    /// With each of its children changed.
    pub fn rebuild(
        &self,
        term: &mut dyn FnMut(&Term) -> Term,
        test: &mut dyn FnMut(&Condition) -> Condition,
    ) -> Term {
        use Kind::*;
        Term::new(match &**self {
            Resource | Constant(_) => return self.clone(),
            Field(parent, name) => Field(term(parent), name.clone()),
            Item(list, depth) => Item(term(list), *depth),
            Picked(item, end, among) => Picked(term(item), *end, test(among)),
            Or(field, default) => Or(term(field), default.clone()),
            Arithmetic(operator, a, b) => Arithmetic(*operator, term(a), term(b)),
            Total(item, among, amount) => {
                return Term::total(&term(item), test(among), &term(amount));
            }
            Length(a) => Length(term(a)),
            Number(a) => Number(term(a)),
            Lowered(a) => Lowered(term(a)),
            Type(a) => Type(term(a)),
        })
    }
}

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn extended(path: String, name: &str) -> String {
    match is_identifier(name) {
        true if path.is_empty() => name.into(),
        true => format!("{path}.{name}"),
        false => format!("{path}[{}]", serde_json::Value::from(name)),
    }
}

impl Constant {
    /// As Lua's `type` gives it.
    pub fn type_name(&self) -> &'static str {
        match self {
            Constant::Nil => "nil",
            Constant::Bool(_) => "boolean",
            Constant::Number(_) => "number",
            Constant::Text(_) => "string",
        }
    }
}
