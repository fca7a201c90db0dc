//! From a text to its resources.

use std::rc::Rc;

use crate::fault::{Fault, FaultKind};
use crate::limits::{MAX_TEXT_BYTES, Size, too_large};
use crate::node::{Content, Node};
use crate::scalar::Scalar;
use crate::split::{Part, parts};
use crate::{Diagnostic, Document, Event, Span, Step, Tree, diagnose, json, pasted, watch, yaml};

/// Every resource in a text: each document, each item of a `List` or of an array, and the object of
/// each watch event.
///
/// Prompt lines, Markdown fences, titles and kubectl's remarks are passed over. A broken document is an
/// error in its place, and the others still follow unless a limit was passed. There is always at
/// least one item.
pub fn resources(text: &str) -> impl Iterator<Item = Result<Document, Diagnostic>> {
    resources_in(text, watch::stretches)
}

/// The first of [`resources`], and whether there may be more. If so, it may be read wrongly: this
/// links less code.
pub fn first_resource(text: &str) -> (Result<Document, Diagnostic>, bool) {
    let mut items = resources_in(text, pasted::stretches);
    let first = items.next().expect("a text has a resource or an error");
    let has_more = watch::has_several_starts(text) || first.is_ok() && items.next().is_some();
    (first, has_more)
}

/// The same for what is known to be a watch's output, which may hold no resource at all.
pub(crate) fn watched(text: &str) -> impl Iterator<Item = Result<Document, Diagnostic>> {
    let stretches = |text: &str| watch::cut_at_seams(text, true);
    read(text, stretches, require_resources).flat_map(resources_of)
}

fn resources_in(
    text: &str,
    stretches: fn(&str) -> Vec<Span>,
) -> impl Iterator<Item = Result<Document, Diagnostic>> {
    let trees = or_error(read(text, stretches, require_resources), NO_RESOURCE);
    or_error(
        trees.flat_map(resources_of),
        "The list has no items, so there is nothing to judge.",
    )
}

fn resources_of(tree: Result<Tree, Diagnostic>) -> Vec<Result<Document, Diagnostic>> {
    let tops = match tree {
        Ok(tree) if tree.node.is_map() => vec![tree],
        Ok(tree) => tree.items(),
        Err(error) => return vec![Err(error)],
    };
    let documents = tops.into_iter().map(|top| document(top).out_of_event());
    let documents = documents.filter(|it| it.event() != Some(Event::Bookmark));
    documents
        .flat_map(Document::into_resources)
        .map(Ok)
        .collect()
}

/// The first document of a file, even if it is a `List`. The others are not read.
pub fn first_document(text: &str) -> Result<Document, Diagnostic> {
    let first = read(text, whole, require_map).next();
    first
        .unwrap_or_else(|| Err(Diagnostic::new(NO_RESOURCE)))
        .map(document)
}

/// Every document that is not empty, whatever its shape. Wrapping is passed over as in [`resources`].
pub fn trees(text: &str) -> impl Iterator<Item = Result<Tree, Diagnostic>> {
    read(text, pasted::stretches, |_| Ok(()))
}

/// The first document that is not empty, whatever its shape.
pub fn first_tree(text: &str) -> Result<Option<Tree>, Diagnostic> {
    read(text, whole, |_| Ok(())).next().transpose()
}

/// Whether a text holds only comments, if anything.
pub fn is_blank(text: &str) -> bool {
    let lines = text.split(['\n', '\r']);
    let mut lines = lines.map(|line| line.trim_start_matches('\u{feff}').trim());
    lines.all(|line| matches!(line, "" | "---") || line.starts_with('#'))
}

pub const NO_RESOURCE: &str =
    "The text is empty. A resource is what `kubectl get KIND NAME -o yaml` prints.";

fn whole(text: &str) -> Vec<Span> {
    Vec::from([Span {
        start: 0,
        end: text.len(),
    }])
}

fn document(tree: Tree) -> Document {
    Document::new(tree.node, tree.offset)
}

fn read(
    text: &str,
    stretches: fn(&str) -> Vec<Span>,
    check_shape: fn(&Node) -> Result<(), Fault>,
) -> impl Iterator<Item = Result<Tree, Diagnostic>> {
    let (readable, refusal) = match text.len() {
        ..=MAX_TEXT_BYTES => (text, None),
        _ => ("", Some(Err(Diagnostic::new(too_large())))),
    };
    let (mut size, mut past_limit) = (Size::default(), false);
    let trees = parts(readable, stretches(readable)).map_while(move |part| {
        if past_limit {
            return None;
        }
        let offset = part.start.span.start;
        let checked = |node: Rc<Node>| check_shape(&node).map(|()| Tree { node, offset });
        let tree = parse(&part, &mut size).transpose();
        Some(tree.map(|tree| {
            tree.and_then(checked).map_err(|fault| {
                past_limit = fault.kind == FaultKind::Limit;
                let cause = diagnose::find_cause(part.text, fault);
                Diagnostic {
                    is_template: cause.kind == FaultKind::Template,
                    ..Diagnostic::new(cause.message).at(part.locate(cause.span))
                }
            })
        }))
    });
    refusal.into_iter().chain(trees.flatten())
}

fn parse(part: &Part, size: &mut Size) -> Result<Option<Rc<Node>>, Fault> {
    if let Some(fault) = diagnose::description(part.text) {
        return Err(fault);
    }
    let parse = if part.is_json {
        json::parse
    } else {
        yaml::parse
    };
    let root = parse(part.text, size)?;
    if let Some(fault) = diagnose::map_read_as_text(part.text) {
        return Err(fault);
    }
    Ok(root.filter(|root| !matches!(root.resolved(), Content::Scalar(Scalar::Null))))
}

/// A map, or a list of resources as `jq .items` prints it. `argocd app list` leaves out their kind.
fn require_resources(root: &Node) -> Result<(), Fault> {
    let has = |item: &Node, key: &str| item.child(&Step::Key(key.into())).is_some();
    let is_one = |item: &Rc<Node>| has(item, "kind") || has(item, "metadata") && has(item, "spec");
    match root.resolved() {
        Content::List(items) if !items.is_empty() && items.iter().all(is_one) => Ok(()),
        _ => require_map(root),
    }
}

fn require_map(root: &Node) -> Result<(), Fault> {
    let found = match root.resolved() {
        Content::Map(_) => return Ok(()),
        Content::List(_) => "a list",
        _ => "plain text",
    };
    let message = format!(
        "This is {found}, not `key: value` lines like those that `kubectl get -o yaml` prints."
    );
    Err(FaultKind::Syntax.at(root.span.start..root.span.start, message))
}

/// The documents, or one error if there are none.
fn or_error<T>(
    mut documents: impl Iterator<Item = Result<T, Diagnostic>>,
    message: &str,
) -> impl Iterator<Item = Result<T, Diagnostic>> {
    let first = documents
        .next()
        .unwrap_or_else(|| Err(Diagnostic::new(message)));
    [first].into_iter().chain(documents)
}
