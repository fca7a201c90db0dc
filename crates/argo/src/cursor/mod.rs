//! What a script means at one place in its text, for completion and hover.

mod draft;

use healthpad_lua::syntax::{self, BinaryOp, Expr, ExprKind, Node, Tree, walk};
use healthpad_manifest::Span;

use self::draft::{open_quote, parse_draft};
use crate::analysis::expr::{member, result_field};
use crate::analysis::names::{Names, Variable};
use crate::analysis::path::{FieldPath, Paths};
use crate::analysis::sandbox::{Library, Sandbox};

use crate::analysis::path::is_name_character;

/// Stands in for the word being typed, so that the script parses and the place can be found.
const PROBE: &str = "__here__";

/// What can be written at a place.
#[derive(Debug, PartialEq)]
pub enum Wanted {
    /// A field of this part of the resource.
    Field(FieldPath),
    /// A string to compare this field with.
    Value(FieldPath),
    Status,
    /// One of these members of a library.
    Member(Vec<String>),
    /// One of these variables.
    Name(Vec<String>),
}

#[derive(Debug, PartialEq)]
pub struct Slot {
    /// The part of a word that is typed already. It may be empty.
    pub typed: Span,
    pub is_in_quotes: bool,
    pub wanted: Wanted,
}

/// What fits at `offset` in a script that may be half written.
pub fn slot(source: &str, offset: usize, open_libs: bool) -> Option<Slot> {
    let (before, after) = source.split_at_checked(offset)?;
    let line_start = before.rfind(['\n', '\r']).map_or(0, |at| at + 1);
    let quote = open_quote(&before[line_start..])?;
    let start = match quote {
        Some((at, _)) => line_start + at + 1,
        None => before.trim_end_matches(is_name_character).len(),
    };
    let word = before[..start].strip_suffix('.').unwrap_or(before);
    let word = &word[word.trim_end_matches(is_name_character).len()..];
    if quote.is_none() && word.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let head = &before[..start];
    let probe = match quote {
        Some((_, quote)) if head[..start - 1].trim_end().ends_with('[') => {
            format!("{PROBE}{quote}]")
        }
        Some((_, quote)) => format!("{PROBE}{quote}"),
        None if head.ends_with(':') => format!("{PROBE}()"),
        None => PROBE.into(),
    };
    let rest = after.trim_start_matches(is_name_character);
    let whole = syntax::parse(&format!("{head}{PROBE}{rest}"));
    let tree = match whole {
        Ok(tree) => tree,
        Err(error) if error.is_limit => return None,
        Err(_) => parse_draft(head, &probe)?,
    };
    let wanted = wanted(&tree, start, open_libs)?;
    // A name could follow a closing quote or a label, but nobody is about to type one.
    let is_after_end = matches!(wanted, Wanted::Name(_)) && head.ends_with(['"', '\'', ':', '.']);
    (!is_after_end).then_some(Slot {
        typed: start..offset,
        is_in_quotes: quote.is_some(),
        wanted,
    })
}

/// The part of the resource that the word at `offset` stands for, and that word.
pub fn field_at(source: &str, offset: usize) -> Option<(Span, FieldPath)> {
    let tree = syntax::parse(source).ok()?;
    let paths = Paths::of(&Names::of(&tree));
    let mut found = None;
    walk(&tree.body, |node, _| {
        let Node::Expr(expr) = node else { return };
        let word = match &expr.kind {
            ExprKind::Index { key, .. } => &key.span,
            ExprKind::Local(_) | ExprKind::Global(_) => &expr.span,
            _ => return,
        };
        if word.contains(&offset) {
            found = paths.resolve(expr).map(|path| (word.clone(), path));
        }
    });
    found.or_else(|| {
        let declared = tree
            .locals
            .iter()
            .position(|local| local.span.contains(&offset))?;
        let path = paths.of_variable(Variable::Local(syntax::LocalId(declared)))?;
        Some((tree.locals[declared].span.clone(), path))
    })
}

fn wanted(tree: &Tree, start: usize, open_libs: bool) -> Option<Wanted> {
    let mut place = None;
    walk(&tree.body, |node, ancestors| {
        if let Node::Expr(expr) = node
            && matches!(expr.kind, ExprKind::String(_) | ExprKind::Global(_))
            && expr.span.contains(&start)
        {
            place = Some((expr, ancestors.to_vec()));
        }
    });
    let (probe, ancestors) = place?;
    let names = Names::of(tree);
    let paths = Paths::of(&names);
    let sandbox = Sandbox::get(open_libs);
    if let ExprKind::Global(_) = probe.kind {
        let locals = tree
            .locals
            .iter()
            .filter(|local| local.span.end < start)
            .map(|local| local.name.as_str());
        let own = names
            .definitions
            .keys()
            .filter_map(|variable| match variable {
                Variable::Global(name) => Some(*name),
                Variable::Local(_) => None,
            });
        let all = locals
            .chain(own)
            .chain(sandbox.globals.keys().map(String::as_str));
        return Some(Wanted::Name(public(all)));
    }
    let members =
        |library| Wanted::Member(public(sandbox.members(library).iter().map(String::as_str)));
    let is_probe = |expr: &Expr| expr.span == probe.span;
    if let Some(Node::Expr(parent)) = ancestors.last() {
        match &parent.kind {
            ExprKind::Index { object, key } if is_probe(key) => {
                let field = paths.resolve(object).map(Wanted::Field);
                return field.or_else(|| Library::of(&names, object).map(members));
            }
            ExprKind::MethodCall { method, .. } if is_probe(method) => {
                return Some(members(Library::Global("string")));
            }
            ExprKind::Binary(BinaryOp::Equal | BinaryOp::NotEqual, left, _) => {
                let own_status = || is_status(left).then_some(Wanted::Status);
                return paths.resolve(left).map(Wanted::Value).or_else(own_status);
            }
            _ => {}
        }
    }
    is_given_as_status(probe, &ancestors).then_some(Wanted::Status)
}

fn is_given_as_status(probe: &Expr, ancestors: &[Node]) -> bool {
    let is_choice = |node: &&Node| matches!(node, Node::Expr(expr) if matches!(expr.kind, ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..)));
    match ancestors.iter().rfind(|node| !is_choice(node)) {
        Some(Node::Expr(Expr {
            kind: ExprKind::Table(fields),
            ..
        })) => result_field(fields, "status")
            .is_some_and(|field| field.value.span.contains(&probe.span.start)),
        Some(Node::Statement(statement)) => {
            matches!(&statement.kind, syntax::StatementKind::Assign { targets, .. } if targets.iter().all(is_status))
        }
        _ => false,
    }
}

fn is_status(expr: &Expr) -> bool {
    member(expr).is_some_and(|(_, key)| key == "status")
}

fn public<'n>(names: impl Iterator<Item = &'n str>) -> Vec<String> {
    let mut names: Vec<_> = names
        .filter(|name| !name.starts_with('_'))
        .map(String::from)
        .collect();
    names.sort();
    names.dedup();
    names
}
