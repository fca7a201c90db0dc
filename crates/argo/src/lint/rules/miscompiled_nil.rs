//! A `nil` that Argo CD 3.4 and older get wrong.
//!
//! Their Lua merges two uses of `nil` that directly follow each other, even across the `end` of an
//! `if`. The second is then a leftover value, or another local is cleared too. A variable that is
//! given no value counts as a `nil`. Whether it happens depends on how many locals come first, so
//! adding one can start or end it. Here, those releases say Degraded of a resource without a reason.
//!
//! ```lua
//! local hs = { status = "Healthy" }
//! hs.message = "Widget " .. obj.metadata.name
//! local reason = obj.status.reason
//! if reason == "" then reason = nil end
//! if reason ~= nil then hs.status = "Degraded" end
//! return hs
//! ```
//!
//! ```lua
//! local hs = { status = "Healthy" }
//! hs.message = "Widget " .. obj.metadata.name
//! local reason = obj.status.reason
//! if reason == "" then reason = nil end
//! if type(reason) ~= "nil" then hs.status = "Degraded" end
//! return hs
//! ```

use std::collections::HashMap;

use healthpad_lua::nil_fault::{self, Harm};
use healthpad_lua::syntax::{BinaryOp, Expr, ExprKind, Node, StatementKind, walk};
use healthpad_manifest::{Edit, Fix, Span};

use super::Rule;
use crate::lint::hit::Hit;
use crate::lint::script::Script;

pub const RULE: Rule = Rule::warning("miscompiled-nil", check);

/// It is nil in any sandbox, and compiles to no load of nil.
const OTHER_NIL: &str = "({})[1]";

fn check(script: &Script) -> Vec<Hit> {
    let found = nil_fault::find(script.tree).into_iter();
    let mut harms: HashMap<_, _> = found.map(|it| (it.span, it.harm)).collect();
    let mut hits = Vec::new();
    if harms.is_empty() {
        return hits;
    }
    let has_type = script.leaves_alone("type");
    let mut report = |span: &Span, fix: &dyn Fn() -> Option<Fix>| {
        if let Some(harm) = harms.remove(span) {
            hits.push(Hit::at(span, message(script, harm)).with(fix().map(Fix::safe)));
        }
    };
    walk(&script.tree.body, |node, ancestors| match node {
        Node::Expr(nil) if matches!(nil.kind, ExprKind::Nil) => report(&nil.span, &|| {
            let by_type = ancestors.last().filter(|_| has_type);
            let by_type = by_type.and_then(|parent| by_type_name(*parent, nil));
            by_type.or_else(|| Some(Fix::write(&nil.span, OTHER_NIL)))
        }),
        Node::Statement(statement) => {
            let name = |id: &healthpad_lua::syntax::LocalId| &script.tree.locals[id.0].span;
            let (names, given): (Vec<_>, _) = match &statement.kind {
                StatementKind::Local { names, values } => {
                    (names.iter().map(name).collect(), values.len())
                }
                StatementKind::Assign { targets, values } => {
                    (targets.iter().map(|it| &it.span).collect(), values.len())
                }
                _ => return,
            };
            for span in names.iter().skip(given) {
                let fix = || Some(padding(&statement.span, given, names.len()));
                report(span, &fix);
            }
        }
        Node::Expr(_) => {}
    });
    hits
}

fn message(script: &Script, harm: Harm) -> String {
    let effect = match harm {
        Harm::Skipped => "where that one is not run, a leftover value takes the place of this one",
        Harm::Clears(Some(id)) => &format!("`{}` is cleared too", script.tree.locals[id.0].name),
        Harm::Clears(None) => "a value that a loop or this line still needs is cleared too",
    };
    format!("Argo CD 3.4 and older merge the `nil` here with the one before it, so {effect}.")
}

/// For `name == nil`.
fn by_type_name(parent: Node, nil: &Expr) -> Option<Fix> {
    let Node::Expr(Expr {
        kind: ExprKind::Binary(BinaryOp::Equal | BinaryOp::NotEqual, left, _),
        ..
    }) = parent
    else {
        return None;
    };
    let mut fix = Fix::wrap(
        &left.span,
        "type(",
        ")",
        "Compare its `type` with `\"nil\"`",
    );
    fix.edits.push(Edit {
        span: nil.span.clone(),
        text: "\"nil\"".into(),
    });
    matches!(left.kind, ExprKind::Local(_)).then_some(fix)
}

/// Gives a value to each variable of a statement that has none.
fn padding(statement: &Span, given: usize, wanted: usize) -> Fix {
    let lead = if given == 0 { " =" } else { "," };
    let values = vec![OTHER_NIL; wanted - given].join(", ");
    let end = statement.end..statement.end;
    Fix::write(&end, format!("{lead} {values}")).titled(format!("Give it the value `{OTHER_NIL}`"))
}
