//! A library function, string method or module that Argo CD's Lua does not have.
//!
//! That covers later additions such as `table.unpack`, functions of other languages such as
//! `:startswith()`, and modules such as `json`. `require("os")` has only `time` and `date`, even
//! when the libraries are open.
//!
//! ```lua
//! local first = table.unpack(obj.metadata.finalizers or {})
//! return { status = "Healthy", message = first }
//! ```
//!
//! ```lua
//! local first = unpack(obj.metadata.finalizers or {})
//! return { status = "Healthy", message = first }
//! ```

use healthpad_lua::syntax::{Expr, ExprKind, Node};
use healthpad_manifest::{Fix, nearest};

use super::Rule;
use crate::analysis::expr::{evident_type, is_global, string};
use crate::analysis::sandbox::{Library, Sandbox, required};
use crate::lint::hit::Hit;
use crate::lint::script::{Script, is_condition, own_members};

pub const RULE: Rule = Rule::error("unknown-function", check);

fn check(script: &Script) -> Vec<Hit> {
    let own = own_members(script);
    let adds_modules = !script
        .each_expr(|expr, _| is_global(expr, "package").then_some(()))
        .is_empty();
    script.each_expr(|expr, ancestors| match &expr.kind {
        ExprKind::Index { object, key } => {
            let name = string(key).filter(|name| !own.contains(name))?;
            // `table.unpack or unpack` allows for both.
            let is_probe = is_condition(ancestors)
                || matches!(
                    ancestors.last(),
                    Some(Node::Expr(Expr {
                        kind: ExprKind::Binary(..),
                        ..
                    }))
                );
            let library = Library::of(&script.names, object).filter(|_| !is_probe)?;
            // Anywhere but in a call, the script may be counting on the nil.
            let is_called = matches!(ancestors.last(), Some(Node::Expr(Expr { kind: ExprKind::Call { function, .. }, .. })) if function.span == expr.span);
            missing_member(script, expr, library, (key, name), is_called)
        }
        ExprKind::MethodCall { object, method, .. } => {
            let name = string(method).filter(|name| !own.contains(name))?;
            let is_data =
                script.paths.resolve(object).is_some() || evident_type(object) == Some("string");
            let strings = Library::Global("string");
            (is_data && !Sandbox::get(true).has(strings, name)).then(|| {
                let hit = Hit::at(
                    &method.span,
                    format!("Lua has no method `:{name}()`.{}", instead(name)),
                );
                hit.suggest(&method.span, closest(strings, name))
            })
        }
        _ if adds_modules => None,
        _ => missing_module(script, expr),
    })
}

fn missing_member(
    script: &Script,
    expr: &Expr,
    library: Library,
    (key, name): (&Expr, &str),
    is_called: bool,
) -> Option<Hit> {
    if Sandbox::get(true).has(library, name) {
        return None;
    }
    let Library::Global(global) = library else {
        let advice = if name == "difftime" {
            " Subtract the two times."
        } else {
            ""
        };
        return Some(Hit::at(
            &expr.span,
            format!("`require(\"os\")` has only `time` and `date`, so `{name}` is nil.{advice}"),
        ));
    };
    let hit = Hit::at(
        &expr.span,
        format!(
            "Argo CD's Lua 5.1 has no `{global}.{name}`.{}",
            instead(name)
        ),
    );
    if (global, name) == ("table", "unpack") {
        let is_safe = is_called && script.leaves_alone("unpack");
        return Some(hit.with(Fix::write(&expr.span, "unpack").safe_if(is_safe)));
    }
    Some(hit.suggest(
        &key.span,
        closest(library, name).map(|meant| script.respell(key, meant)),
    ))
}

fn missing_module(script: &Script, expr: &Expr) -> Option<Hit> {
    let name = required(expr).filter(|name| !matches!(*name, "os" | "table" | "_G"))?;
    let advice = match Sandbox::get(true).globals.contains_key(name) {
        true => format!("With the libraries open, `{name}` is a global and needs no `require`."),
        false => "Argo CD offers only `os`.".into(),
    };
    Some(Hit::at(
        &expr.span,
        format!("{} finds no module. {advice}", script.quote(expr)),
    ))
}

fn closest(library: Library, name: &str) -> Option<&'static str> {
    nearest(
        name,
        Sandbox::get(true)
            .members(library)
            .iter()
            .map(String::as_str),
    )
}

fn instead(name: &str) -> &'static str {
    match name.to_lowercase().as_str() {
        "unpack" => " It is the global `unpack`.",
        "pack" => " Write `{ ... }`.",
        "tointeger" => " All numbers are floats: use `math.floor`.",
        "startswith" | "hasprefix" => " Write `text:sub(1, #prefix) == prefix`.",
        "endswith" | "hassuffix" => " Write `text:sub(-#suffix) == suffix`.",
        "contains" | "includes" => {
            " For a string, write `text:find(part, 1, true)`; for a list, a loop."
        }
        "split" => " Loop over `text:gmatch(\"[^,]+\")`.",
        "length" | "size" | "count" | "len" => " `#` gives a length.",
        "append" | "push" | "insert" => " Write `table.insert(list, value)`.",
        "join" => " Write `table.concat(list, separator)`.",
        _ => "",
    }
}
