//! A silencing comment names no rule, or one that does not exist, so it silences nothing.
//!
//! ```lua
//! -- healthpad: ignore invalid-staus
//! return { status = "Healthy" }
//! ```
//!
//! ```lua
//! -- healthpad: ignore invalid-status
//! return { status = "Healthy" }
//! ```

use super::Rule;
use crate::lint::hit::Hit;
use crate::lint::script::Script;
use crate::lint::silence;
use healthpad_manifest::nearest;

pub const RULE: Rule = Rule::warning("unknown-rule", check);

fn check(script: &Script) -> Vec<Hit> {
    let names = || super::ALL.iter().map(|rule| rule.name);
    let unknown = silence::all(script).filter(|silence| !names().any(|name| name == silence.rule));
    unknown
        .map(|silence| match silence.rule {
            "" => Hit::at(
                &silence.span,
                "Name the rule to ignore, as in `-- healthpad: ignore pairs-order`.",
            ),
            rule => Hit::at(
                &silence.span,
                format!("There is no rule `{rule}` to ignore."),
            )
            .suggest(&silence.span, nearest(rule, names())),
        })
        .collect()
}
