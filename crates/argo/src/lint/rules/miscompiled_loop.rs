//! A loop that Argo CD's Lua gets wrong. There are two forms.
//!
//! When a loop's body starts with a jump, gopher-lua may send the loop to an unrelated line, and it
//! hangs or crashes. `break`, `goto`, `if true then break end` and `if false then` are such jumps.
//! And `for k, v in next, t` starts from whatever was last left in a register, so it can skip
//! entries; `pairs(t)` does not.
//!
//! healthpad runs both by Lua's rules, so here its verdict can differ from Argo CD's.
//!
//! ```lua
//! local count = 0
//! for _, _ in next, obj.spec do count = count + 1 end
//! return { status = count > 0 and "Healthy" or "Degraded" }
//! ```
//!
//! ```lua
//! local count = 0
//! for _, _ in pairs(obj.spec) do count = count + 1 end
//! return { status = count > 0 and "Healthy" or "Degraded" }
//! ```

use healthpad_lua::syntax::{BinaryOp, Block, Statement, StatementKind};
use healthpad_manifest::Fix;

use super::Rule;
use crate::analysis::expr::{is_global, operands, truth};
use crate::analysis::flow::Action;
use crate::lint::hit::Hit;
use crate::lint::script::Script;

pub const RULE: Rule = Rule::warning("miscompiled-loop", check);

fn check(script: &Script) -> Vec<Hit> {
    let mut hits = script.each_statement(|statement, _| unset_start(statement));
    for flow in &script.flows {
        for (step, is_reached) in flow.steps.iter().zip(&flow.reached) {
            let goes_round = |body| *is_reached && first_jump(body) != Some(Jump::Out);
            let Action::Repeat(statement) = step.action else {
                continue;
            };
            // The fault is in a jump back that lands on another jump. Even the first turn of a `for … in` is entered so.
            let body = match &statement.kind {
                StatementKind::GenericFor { body, .. } => body,
                StatementKind::While { condition, body }
                    if goes_round(body) && truth(condition) == Some(true) =>
                {
                    body
                }
                StatementKind::Repeat { body, .. } if goes_round(body) => body,
                _ => continue,
            };
            let message = "Argo CD's Lua can hang or crash on a loop whose body starts with a jump or a constant condition. Remove it, or put another statement first. healthpad follows Lua, and may differ.";
            hits.extend(first_jump(body).map(|_| script.hit_on(&body[0], message)));
        }
    }
    hits
}

#[derive(PartialEq)]
enum Jump {
    Out,
    Within,
}

/// The jump that a block starts with, once constant conditions are folded away.
fn first_jump(block: &Block) -> Option<Jump> {
    match &block.first()?.kind {
        StatementKind::Break => Some(Jump::Out),
        StatementKind::Goto(_) => Some(Jump::Within),
        StatementKind::Do(body) => first_jump(body),
        StatementKind::If { arms, .. } => {
            let tests = operands(arms[0].condition.without_parentheses(), BinaryOp::And);
            match tests
                .into_iter()
                .map(truth)
                .find(|truth| *truth != Some(true))
            {
                Some(first) => first.map(|_| Jump::Within),
                None => first_jump(&arms[0].body),
            }
        }
        _ => None,
    }
}

fn unset_start(statement: &Statement) -> Option<Hit> {
    let StatementKind::GenericFor {
        variables, values, ..
    } = &statement.kind
    else {
        return None;
    };
    let [function, table] = values.as_slice() else {
        return None;
    };
    if table.gives_many() || variables.len() > 2 {
        return None;
    }
    let span = function.span.start..table.span.end;
    let advice = if is_global(function, "next") {
        "Write `pairs(…)`, or add `, nil`"
    } else {
        "Add `, nil`"
    };
    let message = format!(
        "Argo CD's Lua starts this loop from a leftover value, so it can skip entries. {advice}. healthpad follows Lua, and may differ."
    );
    Some(
        Hit::at(&span, message)
            .with(Fix::write(&(span.end..span.end), ", nil").titled("Add `, nil`")),
    )
}
