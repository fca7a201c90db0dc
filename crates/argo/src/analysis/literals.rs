//! The texts that a script spells out.

use std::collections::BTreeSet;

use healthpad_lua::syntax::{self, Node, walk};

use super::expr::string;

/// None of a script that does not parse.
pub fn of(source: &str) -> BTreeSet<String> {
    let mut texts = BTreeSet::new();
    if let Ok(tree) = syntax::parse(source) {
        walk(&tree.body, |node, _| {
            if let Node::Expr(expr) = node {
                texts.extend(string(expr).map(String::from));
            }
        });
    }
    texts
}
