//! The parameters that an action's script reads.

use std::collections::BTreeSet;

use healthpad_lua::syntax::{Node, parse, walk};

use super::Action;
use crate::analysis::expr::{is_global, member};

/// Those that it names, as in `actionParams["x"]`, and discovery does not.
pub fn undeclared_params(action: &Action, source: &str) -> Vec<String> {
    let Ok(tree) = parse(source) else {
        return Vec::new();
    };
    let mut names = BTreeSet::new();
    walk(&tree.body, |node, _| {
        if let Node::Expr(expr) = node
            && let Some((object, name)) = member(expr)
            && is_global(object, "actionParams")
        {
            names.insert(name.to_owned());
        }
    });
    for param in &action.params {
        names.remove(&param.name);
    }
    names.into_iter().collect()
}
