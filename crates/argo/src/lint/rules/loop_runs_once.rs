//! Every way through a loop's body returns or breaks, so only the first item is ever looked at.
//!
//! With conditions, the verdict then depends on which one the controller happens to list first.
//!
//! ```lua
//! for _, condition in ipairs((obj.status or {}).conditions or {}) do
//!   if condition.type == "Ready" and condition.status == "True" then
//!     return { status = "Healthy" }
//!   end
//!   return { status = "Degraded" }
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

use healthpad_lua::syntax::{Node, StatementKind};

use super::Rule;
use crate::analysis::flow::Action;
use crate::lint::hit::Hit;
use crate::lint::script::{Script, is_if};

pub const RULE: Rule = Rule::warning("loop-runs-once", check);

fn check(script: &Script) -> Vec<Hit> {
    let mut hits = Vec::new();
    for flow in &script.flows {
        for (id, step) in flow.steps.iter().enumerate() {
            // Without an `if`, the loop is a way to take the first item.
            if let Action::Repeat(statement) = step.action
                && let StatementKind::GenericFor { body, .. }
                | StatementKind::NumericFor { body, .. } = &statement.kind
                && !flow.reached[id]
                && flow.reached[step.next[0]]
                && body
                    .iter()
                    .any(|statement| is_if(&Node::Statement(statement)))
            {
                let message = "This loop looks only at the first item: every way through its body returns or breaks.";
                hits.push(script.hit_on(statement, message));
            }
        }
    }
    hits
}
