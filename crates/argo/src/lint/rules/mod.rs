//! One rule to a file. The comment on top of each is its section of `docs/rules.md`: a summary, more
//! prose, a script that draws the finding, and one that draws none.

mod any_condition;
mod closed_library;
mod condition_status;
mod constant_condition;
pub mod foreign_syntax;
mod invalid_result;
mod invalid_status;
mod list_with_holes;
mod loop_runs_once;
mod miscompiled_assignment;
mod miscompiled_loop;
mod miscompiled_nil;
mod miscompiled_table;
mod missing_return;
mod missing_status;
mod mixed_and_or;
mod overwritten_status;
mod pairs_order;
mod plus_on_text;
mod reset_in_loop;
pub mod syntax_error;
mod undefined_name;
mod unguarded_field;
mod unknown_field;
mod unknown_function;
mod unknown_rule;
mod unreachable_code;
mod zero_index;

use super::hit::Hit;
use super::script::Script;
use healthpad_manifest::Severity;

/// The rules for a script that parses. `repair` applies the two for one that does not.
pub const ALL: &[Rule] = &[
    any_condition::RULE,
    closed_library::RULE,
    condition_status::RULE,
    constant_condition::RULE,
    invalid_result::RULE,
    invalid_status::RULE,
    list_with_holes::RULE,
    loop_runs_once::RULE,
    miscompiled_assignment::RULE,
    miscompiled_loop::RULE,
    miscompiled_nil::RULE,
    miscompiled_table::RULE,
    missing_return::RULE,
    missing_status::RULE,
    mixed_and_or::RULE,
    overwritten_status::RULE,
    pairs_order::RULE,
    plus_on_text::RULE,
    reset_in_loop::RULE,
    undefined_name::RULE,
    unguarded_field::RULE,
    unknown_field::RULE,
    unknown_function::RULE,
    unknown_rule::RULE,
    unreachable_code::RULE,
    zero_index::RULE,
];

pub struct Rule {
    pub name: &'static str,
    pub severity: Severity,
    pub check: Check,
}

type Check = fn(&Script) -> Vec<Hit>;

impl Rule {
    const fn error(name: &'static str, check: Check) -> Rule {
        Rule {
            name,
            severity: Severity::Error,
            check,
        }
    }

    const fn warning(name: &'static str, check: Check) -> Rule {
        Rule {
            name,
            severity: Severity::Warning,
            check,
        }
    }
}
