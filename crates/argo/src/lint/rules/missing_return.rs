//! A way through the script ends without returning a table.
//!
//! Argo CD records an empty status and reports no error. The application counts that as Healthy,
//! while a sync wave waits for ever.
//!
//! ```lua
//! if obj.status ~= nil and obj.status.ready then
//!   return { status = "Healthy" }
//! end
//! ```
//!
//! ```lua
//! if obj.status ~= nil and obj.status.ready then
//!   return { status = "Healthy" }
//! end
//! return { status = "Progressing" }
//! ```

use healthpad_lua::syntax::{ExprKind, StatementKind};
use healthpad_manifest::Fix;

use super::Rule;
use crate::analysis::expr::{member, result_field};
use crate::analysis::flow::{Action, Flow};
use crate::analysis::names::assignments;
use crate::analysis::origins::returns;
use crate::lint::hit::Hit;
use crate::lint::script::{Script, assigned_pairs, loop_body};

pub const RULE: Rule = Rule::warning("missing-return", check);

const EFFECT: &str = "so Argo CD records an empty status";

fn check(script: &Script) -> Vec<Hit> {
    if script.options.is_action {
        return Vec::new();
    }
    let empty = returns(&script.tree.body)
        .into_iter()
        .filter(|(_, values)| {
            values
                .last()
                .is_none_or(|value| matches!(value.kind, ExprKind::Nil))
        });
    empty
        .map(|(statement, _)| script.hit_on(statement, format!("This returns nothing, {EFFECT}.")))
        .chain(falls_off(script))
        .collect()
}

fn falls_off(script: &Script) -> Option<Hit> {
    let flow = &script.flows[0];
    let last = script.tree.body.last()?;
    let ways = flow
        .live()
        .filter(|(id, _)| flow.steps[*id].next.contains(&Flow::END));
    let hits = ways.filter_map(|(id, action)| match action {
        Action::Test(condition) => {
            let outcome = flow.steps[id].next[0] == Flow::END;
            let message = format!(
                "When {} is {outcome}, the script ends without a `return`, {EFFECT}.",
                script.quote(condition)
            );
            Some(Hit::at(&condition.span, message))
        }
        Action::Run(statement) => {
            let what = if loop_body(statement).is_some() {
                "this loop"
            } else {
                "this line"
            };
            Some(script.hit_on(
                statement,
                format!("After {what} the script ends without a `return`, {EFFECT}."),
            ))
        }
        Action::Repeat(_) | Action::End => None,
    });
    let hit = hits.min_by_key(|hit| hit.span.start)?;
    if matches!(last.kind, StatementKind::Return(_)) {
        return Some(hit);
    }
    let line = format!("return {}", fallback(script));
    let end = script.source.trim_end().len();
    let line_end = if script.source.contains("\r\n") {
        "\r\n"
    } else {
        "\n"
    };
    Some(
        hit.with(
            Fix::write(&(end..end), format!("{line_end}{line}")).titled(format!("Add `{line}`")),
        ),
    )
}

/// The script's own result table if it has a status of its own by the end.
fn fallback<'t>(script: &Script<'t>) -> &'t str {
    let sets_status = |statement| {
        let (target, _) = assigned_pairs(statement).next()?;
        let (object, key) = member(target)?;
        (key == "status").then(|| script.text(object))
    };
    let starts_with_status = |statement| {
        let (variable, value) = *assignments(statement).first()?;
        let ExprKind::Table(fields) = &value?.kind else {
            return None;
        };
        result_field(fields, "status").map(|_| script.name(variable))
    };
    let mut statements = script.tree.body.iter().rev();
    statements
        .find_map(|statement| sets_status(statement).or_else(|| starts_with_status(statement)))
        .unwrap_or(r#"{ status = "Progressing" }"#)
}
