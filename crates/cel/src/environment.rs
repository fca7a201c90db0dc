//! How a program sets up cel-go, as data.

use std::fmt;

use crate::library::Library;
use crate::typing::Type;

pub struct Environment {
    /// What hints call whoever runs the expressions.
    pub name: &'static str,
    /// Beside [`Library::Standard`].
    pub libraries: &'static [Library],
    /// Without `object`, any top-level field will do, and these are the usual ones.
    pub variables: &'static [Variable],
    /// The variable that holds the live object. None if its top-level fields are the variables.
    pub object: Option<&'static str>,
    pub checks_types: bool,
    pub cel_go: Release,
    /// Every environment that a hint may point to, this one among them.
    pub peers: &'static [&'static Environment],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Release {
    V0_26,
    V0_29,
}

pub struct Variable {
    pub name: &'static str,
    pub of_type: Type,
    pub about: &'static str,
    /// The hint for using it where it is not declared, or has no value.
    pub when_unset: Option<&'static str>,
}

impl Variable {
    pub const fn new(name: &'static str, of_type: Type, about: &'static str) -> Variable {
        Variable {
            name,
            of_type,
            about,
            when_unset: None,
        }
    }

    pub const fn or_else(mut self, hint: &'static str) -> Variable {
        self.when_unset = Some(hint);
        self
    }
}

impl Environment {
    pub fn has(&self, library: Library) -> bool {
        library == Library::Standard || self.libraries.contains(&library)
    }
}

impl fmt::Display for Environment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
