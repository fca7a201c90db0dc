//! A list of the resource is read at position 0. Lua's lists start at 1, so that is always nil.
//!
//! ```lua
//! local first = (obj.metadata.finalizers or {})[0]
//! return { status = "Healthy", message = first }
//! ```
//!
//! ```lua
//! local first = (obj.metadata.finalizers or {})[1]
//! return { status = "Healthy", message = first }
//! ```

use healthpad_lua::syntax::ExprKind;
use healthpad_manifest::Fix;

use super::Rule;
use crate::analysis::path::in_lua;
use crate::lint::hit::Hit;
use crate::lint::script::Script;

pub const RULE: Rule = Rule::warning("zero-index", check);

fn check(script: &Script) -> Vec<Hit> {
    script.each_expr(|expr, _| {
        let ExprKind::Index { object, key } = &expr.kind else {
            return None;
        };
        let list =
            matches!(key.kind, ExprKind::Number(0.0)).then(|| script.paths.resolve(object))??;
        let list = in_lua(&list);
        let message = format!("Lists start at 1 in Lua, so `{list}[0]` is always nil.");
        Some(Hit::at(&key.span, message).with(Fix::write(&key.span, "1")))
    })
}
