//! The script reads a field that the CRD's schema does not have, so it is always nil.
//!
//! This needs a CRD: `--crd FILE`, or one pasted into the page. Parts that the schema leaves open
//! are not checked.
//!
//! ```lua
//! return { status = "Healthy", message = obj.status and obj.status.phaze }
//! ```
//!
//! ```lua
//! return { status = "Healthy", message = obj.status and obj.status.phase }
//! ```

use healthpad_lua::syntax::ExprKind;
use healthpad_manifest::nearest;
use healthpad_manifest::prose::excerpt;

use super::Rule;
use crate::analysis::expr::string;
use crate::analysis::path::in_lua;
use crate::lint::Shape;
use crate::lint::hit::Hit;
use crate::lint::script::{Script, is_target};

pub const RULE: Rule = Rule::warning("unknown-field", check);

fn check(script: &Script) -> Vec<Hit> {
    let Some(shapes) = script.options.shapes else {
        return Vec::new();
    };
    script.each_expr(|expr, ancestors| {
        let ExprKind::Index { object, key } = &expr.kind else {
            return None;
        };
        let name = string(key).filter(|_| !is_target(expr, ancestors))?;
        let parent = script.paths.resolve(object)?;
        let (shape, parent, shown) = (shapes.shape(&parent), in_lua(&parent), excerpt(name));
        match shape {
            Shape::Object(fields) if !fields.iter().any(|field| field == name) => {
                let meant = nearest(name, fields.iter().map(String::as_str));
                let hit = Hit::at(
                    &key.span,
                    format!("The CRD has no `{shown}` in `{parent}`, so this is always nil."),
                );
                Some(hit.suggest(&key.span, meant.map(|meant| script.respell(key, meant))))
            }
            Shape::List => Some(Hit::at(
                &key.span,
                format!(
                    "`{parent}` is a list, so it has no `{shown}`. Loop over it with `ipairs`."
                ),
            )),
            _ => None,
        }
    })
}
