//! A condition's `status` is compared with a boolean, or with `"true"` in the wrong letter case.
//!
//! Kubernetes conditions hold the strings `"True"`, `"False"` and `"Unknown"`. For the same reason
//! `if condition.status then` is true even for `"False"`.
//!
//! ```lua
//! for _, condition in ipairs((obj.status or {}).conditions or {}) do
//!   if condition.type == "Ready" and condition.status == true then
//!     return { status = "Healthy" }
//!   end
//! end
//! return { status = "Progressing" }
//! ```
//!
//! ```lua
//! for _, condition in ipairs((obj.status or {}).conditions or {}) do
//!   if condition.type == "Ready" and condition.status == "True" then
//!     return { status = "Healthy" }
//!   end
//! end
//! return { status = "Progressing" }
//! ```

use std::collections::HashSet;

use healthpad_check::vocabulary::CONDITION_STATUSES;
use healthpad_lua::syntax::{Expr, ExprKind};
use healthpad_manifest::Fix;

use super::Rule;
use crate::analysis::expr::{comparison, member, string};
use crate::lint::hit::Hit;
use crate::lint::script::{Script, is_condition};

pub const RULE: Rule = Rule::warning("condition-status", check);

fn check(script: &Script) -> Vec<Hit> {
    let tests =
        script.each_expr(|expr, _| comparison(expr).filter(|test| is_status(script, test.subject)));
    // A script that also tests for the right spelling allows for a controller that has its own.
    let spelled: HashSet<_> = tests
        .iter()
        .filter_map(|test| string(test.literal))
        .collect();
    let mut hits: Vec<_> = tests
        .iter()
        .filter_map(|test| {
            let written = match test.literal.kind {
                ExprKind::Bool(_) => script.text(test.literal),
                _ => string(test.literal)?,
            };
            let meant = CONDITION_STATUSES
                .into_iter()
                .find(|value| value.eq_ignore_ascii_case(written) && !spelled.contains(value))?;
            let message = format!(
                "A condition's status is the string `\"{meant}\"`, which never equals {}.",
                script.quote(test.literal)
            );
            Some(
                Hit::at(&test.literal.span, message)
                    .with(Fix::write(&test.literal.span, format!("\"{meant}\""))),
            )
        })
        .collect();
    if tests.is_empty() {
        hits.extend(script.each_expr(|expr, ancestors| {
            let is_bare = matches!(expr.kind, ExprKind::Index { .. }) && is_condition(ancestors) && is_status(script, expr);
            is_bare.then(|| Hit::at(&expr.span, "A condition's status is a string, and even `\"False\"` counts as true. Compare it with `\"True\"`."))
        }));
    }
    hits
}

fn is_status<'t>(script: &Script<'t>, expr: &'t Expr) -> bool {
    let list = member(expr)
        .filter(|(_, key)| *key == "status")
        .and_then(|(item, _)| script.paths.resolve(item)?.parent());
    list.is_some_and(|list| list.is_conditions())
}
