//! The names that an environment's expressions can use.

use crate::syntax::MACROS;
use crate::{Environment, library};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    /// With its namespace, as in `sets.contains`.
    pub name: String,
    pub kind: NameKind,
    /// A variable's type, or each way to call it. `T` and `V` are any type, `C` one with an order.
    pub usages: Vec<String>,
    /// For variables and macros.
    pub about: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Variable,
    Function,
    /// Comes after a dot.
    Method,
}

/// A name such as `size`, which is a function and a method, is listed as each.
pub fn names(environment: &'static Environment) -> Vec<Name> {
    let kind = |is_method| {
        if is_method {
            NameKind::Method
        } else {
            NameKind::Function
        }
    };
    let variables = environment.variables.iter().map(|variable| Name {
        name: variable.name.into(),
        kind: NameKind::Variable,
        usages: vec![variable.of_type.to_string()],
        about: Some(variable.about.into()),
    });
    let macros = MACROS
        .iter()
        .filter(|known| environment.has(known.library))
        .map(|known| Name {
            name: known.name.into(),
            kind: kind(!known.usage.starts_with(known.name)),
            usages: vec![known.usage.into()],
            about: Some(known.about.into()),
        });
    let functions = library::names(environment).flat_map(|name| {
        [false, true].map(|is_method| {
            let mut usages = library::usages(environment, name);
            usages.retain(|usage| usage.starts_with(&format!("{name}(")) != is_method);
            Name {
                name: name.into(),
                kind: kind(is_method),
                usages,
                about: None,
            }
        })
    });
    variables
        .chain(macros)
        .chain(functions.filter(|name| !name.usages.is_empty()))
        .collect()
}
