//! The script returns something that Argo CD cannot read as health: a bare string, a table without
//! `status`, a misspelled key, or a `message` that is not a string.
//!
//! Depending on the shape, the result is an error, Unknown, or an empty status that hides the
//! resource from the application's health.
//!
//! ```lua
//! return "Healthy"
//! ```
//!
//! ```lua
//! return { status = "Healthy" }
//! ```

use std::cell::LazyCell;

use healthpad_check::Status;
use healthpad_lua::syntax::{Expr, ExprKind};
use healthpad_manifest::{Fix, nearest};

use super::Rule;
use crate::analysis::expr::{evident_type, member, result_field, string};
use crate::analysis::names::Variable;
use crate::analysis::origins::returns;
use crate::lint::hit::Hit;
use crate::lint::script::{Script, assigned_pairs};
use crate::lint::uses::Uses;

pub const RULE: Rule = Rule::error("invalid-result", check);

const KEYS: [&str; 2] = ["status", "message"];

fn check(script: &Script) -> Vec<Hit> {
    if script.options.is_action {
        return Vec::new();
    }
    let uses = LazyCell::new(|| script.leaves_alone("tostring").then(|| Uses::of(script)));
    let is_unseen = |value| (uses.as_ref()).is_some_and(|uses| uses.only_returns(value, "message"));
    let entry = |key, value| entry(script, key, value, || is_unseen(value));
    let returns = returns(&script.tree.body).into_iter();
    let mut hits: Vec<_> = returns
        .filter_map(|(_, values)| returned(script, values))
        .collect();
    for value in &script.results.values {
        if let ExprKind::Table(fields) = &value.kind {
            hits.extend(
                fields
                    .iter()
                    .filter_map(|field| entry(field.key.as_ref()?, &field.value)),
            );
        }
    }
    hits.extend(script.each_statement(|statement, _| {
        assigned_pairs(statement).filter_map(|(target, value)| {
            let ExprKind::Index { key, .. } = &target.kind else {
                return None;
            };
            script
                .results
                .variables
                .get(&Variable::of(member(target)?.0)?)?;
            entry(&**key, value)
        })
    }));
    hits
}

fn returned(script: &Script, values: &[Expr]) -> Option<Hit> {
    let value = values.last()?;
    if let ExprKind::Table(fields) = &value.kind {
        let may_be_status =
            |key: &Expr| string(key).is_none_or(|key| meant_key(key) == Some("status"));
        let has_status = result_field(fields, "status").is_some()
            || fields
                .iter()
                .filter_map(|field| field.key.as_ref())
                .any(may_be_status);
        let message =
            "The returned table has no `status`, so Argo CD cannot tell the resource's health.";
        return (!has_status).then(|| Hit::at(&value.span, message));
    }
    let kind = evident_type(value).filter(|kind| *kind != "nil")?;
    let message = format!(
        "The last value returned is a {kind}. Argo CD expects a table with `status` and `message`."
    );
    let is_lone_status = values.len() == 1 && string(value).and_then(Status::named).is_some();
    let fix = is_lone_status.then(|| {
        Fix::write(
            &value.span,
            format!("{{ status = {} }}", script.text(value)),
        )
        .safe()
    });
    Some(Hit::at(&value.span, message).with(fix))
}

fn entry(script: &Script, key: &Expr, value: &Expr, is_unseen: impl Fn() -> bool) -> Option<Hit> {
    let name = string(key)?;
    if let Some(meant) = meant_key(name) {
        let message = format!("Argo CD reads only `status` and `message`, and ignores `{name}`.");
        return Some(
            Hit::at(&key.span, message).suggest(&key.span, Some(script.respell(key, meant))),
        );
    }
    let is_wrong =
        |kind: &&str| name.eq_ignore_ascii_case("message") && !matches!(*kind, "string" | "nil");
    let kind = evident_type(value).filter(is_wrong)?;
    let message = format!(
        "This `message` is a {kind}, not a string, so Argo CD drops the whole result, status and all."
    );
    // `false` more likely stands for no message than for the word.
    let fix = Fix::wrap(&value.span, "tostring(", ")", "Use `tostring`")
        .safe_if(kind == "number" && is_unseen());
    Some(Hit::at(&value.span, message).with((kind != "table").then_some(fix)))
}

fn meant_key(name: &str) -> Option<&'static str> {
    match name {
        _ if KEYS.iter().any(|key| key.eq_ignore_ascii_case(name)) => None,
        "msg" => Some("message"),
        _ => nearest(name, KEYS),
    }
}
