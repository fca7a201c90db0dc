//! What can be said of a resource, in neither Lua nor CEL.

mod choice;
mod condition;
mod evaluate;
mod implication;
mod shared;
mod simplify;
mod solver;
mod term;

pub use choice::Choice;
pub use condition::{Atom, Condition, Found, Shape};
pub use evaluate::Evaluation;
pub use implication::is_within;
pub use solver::Solver;
pub use term::{Constant, End, Kind, Operator, Term, is_identifier};
