//! Which part of the resource an expression stands for.

use std::collections::HashMap;

pub use healthpad_check::{FieldPath, Key};
use healthpad_lua::syntax::{BinaryOp, Expr, ExprKind};

use super::expr::{literal_type, string};
use super::names::{Definition, Names, Variable};

/// Longer paths are not followed.
const LONGEST_PATH: usize = 32;
/// How often aliases are gone through, for those that are defined after their use.
const ROUNDS: usize = 4;

/// None for a path that is too long to follow.
pub fn joined(mut path: FieldPath, key: Key) -> Option<FieldPath> {
    path.0.push(key);
    (path.0.len() <= LONGEST_PATH).then_some(path)
}

/// As a script writes it, from `obj` on.
pub fn in_lua(path: &FieldPath) -> String {
    let key = |key: &Key| match key {
        Key::Name(name) if is_lua_name(name) => format!(".{name}"),
        Key::Name(name) => format!("[{name:?}]"),
        Key::Position(position) => format!("[{position}]"),
        Key::Each => "[…]".into(),
    };
    path.0
        .iter()
        .map(key)
        .fold("obj".into(), |text, key| text + &key)
}

/// Whether `name` may follow a dot.
pub fn is_lua_name(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(is_name_character)
        && !healthpad_lua::syntax::KEYWORDS.contains(&name)
}

pub fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The variables that always stand for one part of the resource.
pub struct Paths<'t>(HashMap<Variable<'t>, FieldPath>);

impl<'t> Paths<'t> {
    pub fn of(names: &Names<'t>) -> Self {
        let mut paths = Paths(HashMap::from([(
            Variable::Global("obj"),
            FieldPath::default(),
        )]));
        for _ in 0..ROUNDS {
            for (variable, definitions) in &names.definitions {
                if let Some(path) = paths.agreed_by(definitions) {
                    paths.0.entry(*variable).or_insert(path);
                }
            }
        }
        paths
    }

    /// Sees through `a and a.b` and `a or {}`.
    pub fn resolve(&self, expr: &'t Expr) -> Option<FieldPath> {
        match &expr.without_parentheses().kind {
            ExprKind::Index { object, key } => joined(self.resolve(object)?, key_of(key)),
            ExprKind::Binary(BinaryOp::And, _, right) => self.resolve(right),
            ExprKind::Binary(BinaryOp::Or, left, right) => {
                literal_type(right).and_then(|_| self.resolve(left))
            }
            _ => self.of_variable(Variable::of(expr)?),
        }
    }

    pub fn of_variable(&self, variable: Variable<'t>) -> Option<FieldPath> {
        self.0.get(&variable).cloned()
    }

    fn agreed_by(&self, definitions: &[Definition<'t>]) -> Option<FieldPath> {
        let mut paths = definitions
            .iter()
            .filter_map(|definition| match definition {
                Definition::Value(value) if is_placeholder(value) => None,
                Definition::Value(value) => Some(self.resolve(value)),
                Definition::ItemOf(table) => {
                    Some(self.resolve(table).and_then(|p| joined(p, Key::Each)))
                }
                Definition::Unknown => Some(None),
            });
        let first = paths.next()??;
        paths
            .all(|path| path.as_ref() == Some(&first))
            .then_some(first)
    }
}

fn is_placeholder(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Table(fields) => fields.is_empty(),
        kind => matches!(kind, ExprKind::Nil),
    }
}

fn key_of(key: &Expr) -> Key {
    match key.kind {
        ExprKind::Number(number) if number.fract() == 0.0 => Key::Position(number as usize),
        _ => string(key).map_or(Key::Each, |name| Key::Name(name.into())),
    }
}

/// What is known of the resource's form, from a CRD or from an example.
pub trait Shapes {
    fn shape(&self, path: &FieldPath) -> Shape;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    /// An object with these fields and no others.
    Object(Vec<String>),
    /// An object whose keys are free.
    Map,
    List,
    /// A scalar, or something that the CRD leaves open.
    Other,
}
