//! A branch sets a status that is always replaced before the script returns, usually because a
//! `return` is missing.
//!
//! A default at the top of the script is not reported.
//!
//! ```lua
//! local hs = {}
//! if obj.status ~= nil and obj.status.failed then
//!   hs.status = "Degraded"
//! end
//! hs.status = "Healthy"
//! return hs
//! ```
//!
//! ```lua
//! local hs = {}
//! if obj.status ~= nil and obj.status.failed then
//!   hs.status = "Degraded"
//!   return hs
//! end
//! hs.status = "Healthy"
//! return hs
//! ```

use std::collections::HashSet;

use super::Rule;
use crate::analysis::expr::string;
use crate::lint::MAX_FINDINGS_PER_RULE;
use crate::lint::hit::Hit;
use crate::lint::result_variable::{Effect, effects, lost};
use crate::lint::script::{Script, is_if};
use healthpad_check::Status;

pub const RULE: Rule = Rule::warning("overwritten-status", check);

fn check(script: &Script) -> Vec<Hit> {
    let flow = &script.flows[0];
    let in_branch = script.each_statement(|statement, ancestors| {
        ancestors.iter().any(is_if).then_some(&statement.span)
    });
    let in_branch: HashSet<_> = in_branch.into_iter().collect();
    let mut hits = Vec::new();
    for (_, effects) in effects(script) {
        let is_neutral = |id: usize| matches!(effects[id], Effect::None);
        let lost = lost(flow, &effects)
            .into_iter()
            .filter_map(|(id, statement, value)| {
                let status = Status::named(string(value)?)?;
                in_branch
                    .contains(&statement.span)
                    .then_some((id, statement, status))
            });
        for (id, statement, status) in lost.take(MAX_FINDINGS_PER_RULE) {
            let after = flow.forward(flow.steps[id].next.clone(), |id, _| is_neutral(id));
            let replacements: Vec<_> = flow
                .live()
                .filter_map(|(next, _)| match effects[next] {
                    Effect::Sets(statement, value) if after[next] && next != id => {
                        Some((statement, string(value)))
                    }
                    _ => None,
                })
                .collect();
            let is_harmless = replacements.iter().any(|(_, text)| {
                text.is_none_or(|text| text == status.as_str() || Status::named(text).is_none())
            });
            let last = replacements
                .iter()
                .map(|(statement, _)| script.line(&statement.span))
                .max();
            if let Some(line) = last.filter(|_| !is_harmless) {
                let message = format!(
                    "{status} is never returned from here: the status is always replaced, at the latest on line {line}. Is a `return` missing?"
                );
                hits.push(script.hit_on(statement, message));
            }
        }
    }
    hits
}
