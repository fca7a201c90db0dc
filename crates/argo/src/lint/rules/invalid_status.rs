//! A status that is not exactly one of Healthy, Progressing, Degraded, Suspended, Missing and
//! Unknown.
//!
//! Argo CD then shows Unknown with `Lua returned an invalid health status`, and drops the message.
//! The status is followed through variables, the script's own functions and lookup tables. One slip
//! in spelling, or the letter case, has a safe fix, unless the script itself may look at the word.
//!
//! ```lua
//! return { status = "healthy" }
//! ```
//!
//! ```lua
//! return { status = "Healthy" }
//! ```

use std::cell::LazyCell;
use std::collections::HashSet;

use healthpad_check::Status;
use healthpad_lua::syntax::{Expr, ExprKind};
use healthpad_manifest::{Fix, nearest, slips};

use super::Rule;
use crate::analysis::expr::{comparison, evident_type, member, result_field, string};
use crate::analysis::names::Variable;
use crate::analysis::origins::{origins, returns};
use crate::lint::hit::Hit;
use crate::lint::result_variable::{effects, is_status, lost};
use crate::lint::script::{Script, assigned_pairs};
use crate::lint::uses::Uses;

pub const RULE: Rule = Rule::error("invalid-status", check);

/// A value given as a status, and the key that it is given under.
type Setting<'t> = (&'t Expr, &'t Expr);

fn check(script: &Script) -> Vec<Hit> {
    let uses = LazyCell::new(|| Uses::of(script));
    let is_unseen = |value| uses.only_returns(value, "status");
    let settings = settings(script);
    // A word that the script tests for is its own marker, to be replaced before the end.
    let markers: HashSet<_> = script
        .each_expr(|expr, _| string(comparison(expr)?.literal))
        .into_iter()
        .collect();
    let returned: HashSet<_> = returns(&script.tree.body)
        .into_iter()
        .filter_map(|(_, values)| Some(&status_of(values.last()?)?.1.span))
        .collect();
    // A word that is always replaced is a placeholder. A sentence was meant as the message.
    let placeholders: HashSet<_> = effects(script)
        .iter()
        .flat_map(|(_, effects)| lost(&script.flows[0], effects))
        .filter(|(_, _, value)| {
            string(value).is_some_and(|text| !text.contains(' ') && misspelled(text).is_none())
        })
        .map(|(_, _, value)| &value.span)
        .collect();
    let (direct, indirect): (Vec<_>, Vec<_>) = settings
        .into_iter()
        .partition(|(_, value)| evident_type(value).is_some());
    let direct = direct
        .into_iter()
        .filter(|(_, value)| !placeholders.contains(&value.span))
        .filter(|(_, value)| string(value) != Some("") || returned.contains(&value.span))
        .filter_map(|(key, value)| judge(script, value, Some(key), || is_unseen(value)));
    let indirect = origins(
        &script.names,
        indirect.into_iter().map(|(_, value)| value).collect(),
    )
    .values
    .into_iter()
    .filter(|value| string(value).is_some_and(|text| !text.is_empty() && !markers.contains(text)))
    .filter_map(|value| judge(script, value, None, || is_unseen(value)));
    direct.chain(indirect).collect()
}

fn settings<'t>(script: &Script<'t>) -> Vec<Setting<'t>> {
    let mut settings = script.each_statement(|statement, _| {
        assigned_pairs(statement).filter_map(|(target, value)| {
            let ExprKind::Index { key, .. } = &target.kind else {
                return None;
            };
            let (object, name) = member(target)?;
            let is_result = script.results.variables.contains(&Variable::of(object)?);
            (is_result && is_status(name)).then_some((&**key, value))
        })
    });
    settings.extend(
        script
            .results
            .values
            .iter()
            .filter_map(|value| status_of(value)),
    );
    settings
}

fn status_of(table: &Expr) -> Option<Setting<'_>> {
    let ExprKind::Table(fields) = &table.kind else {
        return None;
    };
    let field = result_field(fields, "status")?;
    Some((field.key.as_ref()?, &field.value))
}

fn judge(
    script: &Script,
    value: &Expr,
    key: Option<&Expr>,
    is_unseen: impl Fn() -> bool,
) -> Option<Hit> {
    let valid = Status::VALID.map(Status::as_str);
    let start = format!("{} is not a status", script.quote(value));
    let plain = || {
        Hit::at(
            &value.span,
            format!("{start}. It must be exactly one of: {}.", valid.join(", ")),
        )
    };
    let text = match evident_type(value)? {
        "nil" => return None,
        "string" => string(value).or_else(|| first_words(value))?,
        _ => return Some(plain()),
    };
    if Status::named(text).is_some() && string(value).is_some() {
        return None;
    }
    if let Some(meant) = string(value).and_then(misspelled) {
        let message = format!("{start}, so Argo CD shows Unknown. Did you mean `\"{meant}\"`?");
        let fix = Fix::write(&value.span, script.respell(value, meant));
        // Two slips can make another word, such as `Regressing`.
        let is_certain =
            slips(text.trim(), meant) <= 1 && text.trim().chars().all(char::is_alphabetic);
        return Some(Hit::at(&value.span, message).with(fix.safe_if(is_certain && is_unseen())));
    }
    let mut hit = plain();
    if let Some(key) = key.filter(|_| text.contains(' ')) {
        hit.message += " This reads like a `message`.";
        return Some(hit.with(Fix::write(&key.span, script.respell(key, "message"))));
    }
    Some(hit.with(
        synonym(text).map(|status| Fix::write(&value.span, script.respell(value, status.as_str()))),
    ))
}

/// The first piece of a joined text that has a space in it, as no status does.
fn first_words(value: &Expr) -> Option<&str> {
    match &value.kind {
        ExprKind::Binary(_, left, right) => first_words(left).or_else(|| first_words(right)),
        _ => string(value).filter(|text| text.contains(' ')),
    }
}

fn synonym(word: &str) -> Option<Status> {
    Some(match word.to_lowercase().as_str() {
        "ready" | "ok" | "running" | "succeeded" | "success" | "available" => Status::Healthy,
        "unhealthy" | "failed" | "failure" | "error" => Status::Degraded,
        "progress" | "pending" | "waiting" | "inprogress" | "notready" => Status::Progressing,
        "suspend" | "paused" | "stopped" => Status::Suspended,
        _ => return None,
    })
}

fn misspelled(word: &str) -> Option<&'static str> {
    let valid = Status::VALID.map(Status::as_str);
    let padded = valid.into_iter().find(|name| *name == word.trim());
    // These are close to a status in spelling, and far from it in meaning.
    let is_opposite = ["unhealthy", "upgraded", "known"].contains(&word.to_lowercase().as_str());
    padded
        .or_else(|| nearest(word.trim(), valid))
        .filter(|_| !is_opposite)
}
