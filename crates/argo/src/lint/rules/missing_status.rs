//! A way through the script returns its table before `status` is set.
//!
//! An empty table gives an empty status, which the application counts as Healthy. A table with only
//! a `message` gives Unknown.
//!
//! ```lua
//! local hs = {}
//! if obj.status ~= nil and obj.status.ready then
//!   hs.status = "Healthy"
//! end
//! return hs
//! ```
//!
//! ```lua
//! local hs = { status = "Progressing" }
//! if obj.status ~= nil and obj.status.ready then
//!   hs.status = "Healthy"
//! end
//! return hs
//! ```

use healthpad_lua::syntax::{Expr, Node, StatementKind};

use super::Rule;
use crate::analysis::expr::contains;
use crate::analysis::flow::Action;
use crate::analysis::names::Variable;
use crate::lint::hit::Hit;
use crate::lint::result_variable::{Effect, effects};
use crate::lint::script::Script;

pub const RULE: Rule = Rule::warning("missing-status", check);

fn check(script: &Script) -> Vec<Hit> {
    let flow = &script.flows[0];
    let mut hits = Vec::new();
    for (variable, effects) in effects(script) {
        let cleared = flow
            .live()
            .map(|(id, _)| id)
            .filter(|id| matches!(effects[*id], Effect::Clears));
        let unset = flow.forward(cleared.collect(), |id, _| match flow.steps[id].action {
            Action::Test(condition) if reads_flag(script, condition) => false,
            _ => matches!(effects[id], Effect::Clears | Effect::None),
        });
        for (_, action) in flow.live().filter(|(id, _)| unset[*id]) {
            if let Action::Run(statement) = action
                && let StatementKind::Return(values) = &statement.kind
                && values.last().is_some_and(|value| variable.is(value))
            {
                let name = script.name(variable);
                let message = format!(
                    "`{name}` can get here before `{name}.status` is set, and then Argo CD has no health to show. Give it a status to start with."
                );
                hits.push(script.hit_on(statement, message));
            }
        }
    }
    hits
}

/// A variable that changes may well record whether the status was set.
fn reads_flag<'t>(script: &Script<'t>, condition: &'t Expr) -> bool {
    contains(Node::Expr(condition), |expr| {
        Variable::of(expr).is_some_and(|variable| {
            script.names.definitions(variable).len() > 1 && script.paths.resolve(expr).is_none()
        })
    })
}
