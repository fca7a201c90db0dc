//! A table with list items whose last field is named and set by a call, which Argo CD's Lua gets
//! wrong.
//!
//! gopher-lua adds the call's value to the list as well: `{ 1, 2, x = f() }` has three items.
//! healthpad runs the form by Lua's rules, so here its verdict can differ from Argo CD's.
//!
//! ```lua
//! local steps = { "build", "ship", owner = tostring(obj.kind) }
//! return { status = "Healthy", message = table.concat(steps, ", ") }
//! ```
//!
//! ```lua
//! local steps = { "build", "ship", owner = (tostring(obj.kind)) }
//! return { status = "Healthy", message = table.concat(steps, ", ") }
//! ```

use healthpad_lua::syntax::ExprKind;
use healthpad_manifest::Fix;

use super::Rule;
use crate::lint::hit::Hit;
use crate::lint::script::Script;

pub const RULE: Rule = Rule::warning("miscompiled-table", check);

fn check(script: &Script) -> Vec<Hit> {
    script.each_expr(|expr, _| {
        let ExprKind::Table(fields) = &expr.kind else { return None };
        let last = fields.last().filter(|last| last.key.is_some() && last.value.gives_many())?;
        fields.iter().find(|field| field.key.is_none())?;
        let message = "Argo CD's Lua also adds this value to the table's list items. Parentheses around it prevent that. healthpad follows Lua, and may differ.";
        let fix = Fix::wrap(&last.value.span, "(", ")", "Add parentheses");
        Some(Hit::at(&last.value.span, message).with(fix))
    })
}
