//! Every verdict that a check can give, as a table in plain words, and a script as CEL.
//!
//! `pass` reads a script's tree into the conditions of `logic`. `table` makes rows of those, `words`
//! puts them as a person would, and `cel` as another system would. None of that runs a script, so
//! `outcomes` and `translation` hold each result against the search before anyone sees it.

mod cel;
mod logic;
mod markdown;
mod outcomes;
mod pass;
mod table;
mod translation;
mod unreached;
mod watched;
mod witness;
mod words;

use serde::{Deserialize, Serialize};

pub use cel::{Subject, Target};
pub use outcomes::{Outcomes, Ruling};
pub use pass::Ending;
pub use table::{Row, Table};
pub use translation::Translation;
pub use unreached::Unreached;

/// Why a script has no table, or no translation.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Refusal {
    pub line: u32,
    /// A clause, with code in backticks.
    pub why: String,
}

impl Refusal {
    pub fn at(line: u32, why: impl Into<String>) -> Refusal {
        Refusal {
            line,
            why: why.into(),
        }
    }

    fn too_large(line: u32) -> Refusal {
        Refusal::at(line, "the script has too many ways through it")
    }
}
