//! The script uses `string`, `math`, `os` or a string method, and the libraries are not open.
//!
//! A script in argocd-cm gets only the base functions, `table` and `package`, unless
//! `resource.customizations.useOpenLibs.<group>_<Kind>` is `"true"`. Argo CD's test runner always
//! opens the libraries, so a script can pass its tests and still crash. If yours are open, say so
//! with `--open-libs` or the page's switch. Actions never have them.
//!
//! ```lua
//! return { status = "Healthy", message = string.format("%s is up", obj.kind) }
//! ```
//!
//! ```lua
//! return { status = "Healthy", message = obj.kind .. " is up" }
//! ```

use std::collections::HashSet;

use healthpad_lua::syntax::{Expr, ExprKind, Node};
use healthpad_manifest::Fix;

use super::Rule;
use crate::analysis::expr::{member, string};
use crate::analysis::sandbox::{Library, Sandbox};
use crate::lint::hit::Hit;
use crate::lint::script::{Script, is_condition, own_members};

pub const RULE: Rule = Rule::error("closed-library", check);

fn check(script: &Script) -> Vec<Hit> {
    if script.has_open_libs() {
        return Vec::new();
    }
    let advice = match script.options.is_action {
        true => "An action never has the libraries open.",
        false => {
            "Set `resource.customizations.useOpenLibs.<group>_<Kind>: \"true\"` in argocd-cm, or do without it."
        }
    };
    // A script that asks `if string then` knows that it may be missing.
    let probed: HashSet<_> = script
        .each_expr(|expr, ancestors| closed(script, expr).filter(|_| is_probe(ancestors)))
        .into_iter()
        .collect();
    let own = own_members(script);
    let mut hits = script.each_expr(|expr, ancestors| {
        if let ExprKind::MethodCall { method, .. } = &expr.kind {
            let name = string(method)?;
            let is_of_string = Sandbox::get(true).has(Library::Global("string"), name) && !own.contains(name);
            let message = format!("`:{name}()` needs the `string` library, which is closed. {advice}");
            return (is_of_string && !probed.contains("string")).then(|| Hit::at(&method.span, message));
        }
        let name = closed(script, expr).filter(|name| !probed.contains(name))?;
        let hit = Hit::at(&expr.span, format!("The `{name}` library is closed, so `{name}` is nil. {advice}"));
        let is_in_required = matches!(ancestors.last(), Some(Node::Expr(parent))
            if name == "os" && member(parent).is_some_and(|(_, key)| Sandbox::get(false).has(Library::RequiredOs, key)));
        Some(hit.with(is_in_required.then(|| Fix::write(&expr.span, "require(\"os\")"))))
    });
    hits.dedup_by_key(|hit| script.line(&hit.span));
    hits
}

fn closed<'t>(script: &Script<'t>, expr: &'t Expr) -> Option<&'t str> {
    let ExprKind::Global(name) = &expr.kind else {
        return None;
    };
    let has = |open_libs| Sandbox::get(open_libs).globals.contains_key(name);
    (has(true) && !has(false) && !script.names.assigns_global(name)).then_some(name)
}

fn is_probe(ancestors: &[Node]) -> bool {
    is_condition(ancestors)
        || matches!(ancestors.last(), Some(Node::Expr(parent)) if matches!(parent.kind, ExprKind::Binary(..)))
}
