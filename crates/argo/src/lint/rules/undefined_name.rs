//! A name is read but never given a value, so it is nil.
//!
//! It is a slip of the keyboard, a `local` used outside its block, or another language's `True` or
//! `null`. Globals that the script assigns, such as `hs = {}`, are fine.
//!
//! ```lua
//! local phase = obj.status and obj.status.phase
//! return { status = "Progressing", message = pahse }
//! ```
//!
//! ```lua
//! local phase = obj.status and obj.status.phase
//! return { status = "Progressing", message = phase }
//! ```

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use healthpad_check::Status;
use healthpad_lua::syntax::{BinaryOp, Expr, ExprKind, Node};
use healthpad_manifest::{Fix, nearest};

use super::Rule;
use crate::analysis::expr::is_global;
use crate::analysis::sandbox::Sandbox;
use crate::lint::MAX_FINDINGS_PER_RULE;
use crate::lint::hit::Hit;
use crate::lint::script::Script;
use crate::lint::uses::Uses;

pub const RULE: Rule = Rule::error("undefined-name", check);

fn check(script: &Script) -> Vec<Hit> {
    let makes_globals = |expr| {
        ["_G", "setfenv", "module"]
            .iter()
            .any(|name| is_global(expr, name))
    };
    if !script
        .each_expr(|expr, _| makes_globals(expr).then_some(()))
        .is_empty()
    {
        return Vec::new();
    }
    let reads = script.each_expr(|expr, ancestors| match &expr.kind {
        ExprKind::Global(name)
            if !script.names.assigns_global(name)
                && !Sandbox::get(true).globals.contains_key(name) =>
        {
            Some((expr, name.as_str(), *ancestors.last()?))
        }
        _ => None,
    });
    let locals: HashMap<_, _> = script
        .tree
        .locals
        .iter()
        .map(|local| (local.name.as_str(), script.line(&local.span)))
        .collect();
    // A name is reported once, unless each use has a fix that needs no thought.
    let mut seen = HashSet::new();
    let reads = reads.into_iter().filter(|(_, name, _)| {
        seen.insert(*name) || lua_word(name).is_some() || Status::named(name).is_some()
    });
    let uses = LazyCell::new(|| Uses::of(script));
    let hit = |(expr, name, parent)| {
        let mut hit = explain(script, expr, name, &locals);
        if let Some(fix) = hit.fixes.first_mut() {
            fix.is_safe = match Status::named(name) {
                Some(_) => uses.only_returns(expr, "status"),
                None => lua_word(name) == Some("nil") && is_equality(parent),
            };
        }
        hit
    };
    reads.take(2 * MAX_FINDINGS_PER_RULE).map(hit).collect()
}

fn is_equality(node: Node) -> bool {
    matches!(node, Node::Expr(expr) if matches!(expr.kind, ExprKind::Binary(BinaryOp::Equal | BinaryOp::NotEqual, ..)))
}

fn explain(script: &Script, expr: &Expr, name: &str, locals: &HashMap<&str, u32>) -> Hit {
    let hit = |advice: &str| {
        Hit::at(
            &expr.span,
            format!("`{name}` is never defined, so it is nil.{advice}"),
        )
    };
    if let Some(line) = locals.get(name) {
        let message =
            format!("`{name}` is nil here: the local of that name on line {line} is not in scope.");
        return Hit::at(&expr.span, message);
    }
    if let Some(word) = lua_word(name) {
        let hit = hit(&format!(" Lua writes `{word}`.")).with(Fix::write(&expr.span, word));
        // A condition's status is the string.
        return hit.with(
            matches!(name, "True" | "False").then(|| Fix::write(&expr.span, format!("\"{name}\""))),
        );
    }
    if Status::named(name).is_some() {
        return hit(" A status is a string.").with(Fix::write(&expr.span, format!("\"{name}\"")));
    }
    if matches!(name, "utf8" | "bit32" | "rawlen" | "_ENV" | "warn") {
        return hit(" It belongs to a later Lua: Argo CD runs 5.1.");
    }
    if matches!(name, "status" | "spec" | "metadata") {
        return hit("").suggest(&expr.span, Some(format!("obj.{name}")));
    }
    let own = script
        .names
        .definitions
        .keys()
        .map(|variable| script.name(*variable));
    let given = Sandbox::get(script.has_open_libs())
        .globals
        .keys()
        .map(String::as_str);
    let meant = match name {
        "self" | "object" | "resource" => Some("obj"),
        _ => nearest(name, own.chain(given).chain(locals.keys().copied())),
    };
    hit("").suggest(&expr.span, meant)
}

fn lua_word(name: &str) -> Option<&'static str> {
    match name {
        "null" | "NULL" | "None" | "Nil" | "undefined" => Some("nil"),
        "True" | "TRUE" => Some("true"),
        "False" | "FALSE" => Some("false"),
        _ => None,
    }
}
