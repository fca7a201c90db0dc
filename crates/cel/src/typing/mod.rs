//! The type check that some environments make before they run an expression.

mod checker;
mod operators;
mod signature;
mod unify;

use std::fmt;

pub use checker::check;
pub use signature::Signature;

use crate::Environment;
use crate::library::Library;
use crate::value::Value;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Dyn,
    /// Of something that has been reported. It fits anywhere, so that one mistake is one error.
    Error,
    /// Not known yet. In a signature, 0 is `T` and 1 is `V`.
    Variable(usize),
    /// A name as `type()` gives it, and the types of what is inside.
    Named(&'static str, Vec<Type>),
}

impl Type {
    pub const BOOL: Type = Type::plain("bool");
    pub const INT: Type = Type::plain("int");

    pub const fn plain(name: &'static str) -> Type {
        Type::Named(name, Vec::new())
    }

    pub fn list(item: Type) -> Type {
        Type::Named("list", vec![item])
    }

    pub fn optional(inner: Type) -> Type {
        Type::Named(Value::OPTIONAL, vec![inner])
    }

    /// The type that a word such as `int` stands for in an expression.
    pub fn called(word: &str, environment: &'static Environment) -> Option<&'static str> {
        let names = [
            "bool",
            "bytes",
            "double",
            "int",
            "list",
            "map",
            "null_type",
            "string",
            "type",
            "uint",
        ];
        let optional = environment
            .has(Library::Optionals)
            .then_some(Value::OPTIONAL);
        names.into_iter().chain(optional).find(|name| *name == word)
    }

    /// cel-go's test of an argument as the call is made. It looks at a list's first item only.
    pub fn admits(&self, value: &Value) -> bool {
        match (self, value) {
            (Type::Named("list", item), Value::List(list)) => {
                list.items.first().is_none_or(|first| item[0].admits(first))
            }
            (Type::Named(name, _), _) => *name == value.type_name(),
            _ => true,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Dyn | Type::Variable(_) => f.write_str("dyn"),
            Type::Error => f.write_str("!error!"),
            Type::Named("null_type", _) => f.write_str("null"),
            Type::Named(Value::DURATION, _) => f.write_str("duration"),
            Type::Named(Value::TIMESTAMP, _) => f.write_str("timestamp"),
            Type::Named(name, inner) if inner.is_empty() => f.write_str(name),
            Type::Named(name, inner) => write!(f, "{name}({})", comma_separated(inner)),
        }
    }
}

fn comma_separated(types: &[Type]) -> String {
    types
        .iter()
        .map(Type::to_string)
        .collect::<Vec<_>>()
        .join(", ")
}
