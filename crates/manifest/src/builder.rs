//! Builds one document's nodes from a parser's events, and stops at the first limit it passes.

use std::collections::HashMap;
use std::rc::Rc;

use crate::fault::{Fault, FaultKind};
use crate::limits::{MAX_DEPTH, Size, too_deep};
use crate::node::{Content, Entry, Key, Node};
use crate::scalar::Scalar;
use crate::{Span, diagnose};

pub(crate) struct Builder<'a> {
    /// Of the whole text so far, earlier documents included.
    size: &'a mut Size,
    open: Vec<Collection>,
    /// `None` while the anchored collection is still open.
    anchors: HashMap<String, Option<Anchored>>,
    root: Option<Rc<Node>>,
}

/// A list or a map whose end has not come yet.
struct Collection {
    node: Node,
    anchor: Option<String>,
    /// A key that waits for its value.
    key: Option<(Key, Span)>,
    size_before: Size,
    height: usize,
}

#[derive(Clone)]
struct Anchored {
    node: Rc<Node>,
    size: Size,
    /// The levels of nesting in the node, its own included.
    height: usize,
}

/// A scalar as the parser found it.
pub(crate) struct Text {
    pub value: String,
    pub tag: Option<String>,
    pub anchor: Option<String>,
    pub plain: bool,
}

impl<'a> Builder<'a> {
    pub fn new(size: &'a mut Size) -> Self {
        Builder {
            size,
            open: Vec::new(),
            anchors: HashMap::new(),
            root: None,
        }
    }

    /// The document's top node, once it is complete.
    pub fn take_root(&mut self) -> Option<Rc<Node>> {
        self.root.take()
    }

    pub fn scalar(&mut self, text: Text, span: Span) -> Result<(), Fault> {
        let (is_key, tag) = (self.expects_key(), text.tag.as_deref());
        if is_key && Scalar::is_merge_key(&text.value, tag, text.plain) {
            self.set_key(Key::Merge, span);
            return Ok(());
        }
        if let Some(cause) = diagnose::mangled_key(&text.value).filter(|_| is_key && text.plain) {
            return Err(FaultKind::Content.at(span, cause));
        }
        let bytes = text.value.len();
        let scalar = Scalar::resolve(text.value, tag, text.plain)
            .map_err(|message| FaultKind::Content.at(span.clone(), message))?;
        let values = usize::from(!is_key);
        self.grow(Size { values, bytes }, 0, &span)?;
        let content = Content::Scalar(scalar);
        let node = Rc::new(Node { span, content });
        if let Some(anchor) = text.anchor {
            let (node, size, height) = (node.clone(), Size { values: 1, bytes }, 0);
            self.anchors
                .insert(anchor, Some(Anchored { node, size, height }));
        }
        self.attach(node, 0)
    }

    pub fn alias(&mut self, name: &str, span: Span) -> Result<(), Fault> {
        let Anchored { node, size, height } = match self.anchors.get(name) {
            Some(Some(anchored)) => anchored.clone(),
            Some(None) => {
                let message = "This alias is inside the value that it stands for.";
                return Err(FaultKind::Content.at(span, message));
            }
            None => {
                let message = format!("The alias `*{name}` has no anchor `&{name}` before it.");
                return Err(FaultKind::Syntax.at(span, message));
            }
        };
        self.grow(size, height, &span)?;
        let content = Content::Alias(node);
        self.attach(Rc::new(Node { span, content }), height)
    }

    /// Starts a collection, given as an empty list or map.
    pub fn open(
        &mut self,
        content: Content,
        anchor: Option<String>,
        span: Span,
    ) -> Result<(), Fault> {
        if self.expects_key() {
            return Err(collection_as_key(span));
        }
        let size_before = *self.size;
        self.grow(
            Size {
                values: 1,
                bytes: 0,
            },
            1,
            &span,
        )?;
        if let Some(anchor) = &anchor {
            self.anchors.insert(anchor.clone(), None);
        }
        self.open.push(Collection {
            node: Node { span, content },
            anchor,
            key: None,
            size_before,
            height: 1,
        });
        Ok(())
    }

    /// Ends a collection. `bracket` is empty in block style, where the last value is the end.
    pub fn close(&mut self, bracket: Span) -> Result<(), Fault> {
        let Some(mut collection) = self.open.pop() else {
            return Ok(());
        };
        if !bracket.is_empty() {
            collection.node.span.end = bracket.end;
        }
        let (node, height) = (Rc::new(collection.node), collection.height);
        // An inner value may have taken the anchor's name since, and then keeps it.
        if let Some(slot @ None) = collection
            .anchor
            .and_then(|name| self.anchors.get_mut(&name))
        {
            let (node, size) = (node.clone(), *self.size - collection.size_before);
            *slot = Some(Anchored { node, size, height });
        }
        self.attach(node, height)
    }

    fn grow(&mut self, size: Size, height: usize, span: &Span) -> Result<(), Fault> {
        *self.size += size;
        let too_deep = (self.open.len() + height > MAX_DEPTH).then(too_deep);
        match too_deep.or_else(|| self.size.excess()) {
            Some(message) => Err(FaultKind::Limit.at(span.clone(), message)),
            None => Ok(()),
        }
    }

    fn expects_key(&self) -> bool {
        let wants_key = |open: &Collection| open.node.is_map() && open.key.is_none();
        self.open.last().is_some_and(wants_key)
    }

    fn set_key(&mut self, key: Key, span: Span) {
        if let Some(map) = self.open.last_mut() {
            map.key = Some((key, span));
        }
    }

    fn attach(&mut self, node: Rc<Node>, height: usize) -> Result<(), Fault> {
        if self.expects_key() {
            self.set_key(Key::Name(key_name(&node)?), node.span.clone());
            return Ok(());
        }
        if matches!(node.resolved(), Content::Scalar(Scalar::Float(float)) if !float.is_finite()) {
            let message =
                "Kubernetes has no infinite numbers and no NaN. Put this value in quotes.";
            return Err(FaultKind::Content.at(node.span.clone(), message));
        }
        let Some(parent) = self.open.last_mut() else {
            self.root = Some(node);
            return Ok(());
        };
        parent.height = parent.height.max(height + 1);
        parent.node.span.end = node.span.end;
        match (&mut parent.node.content, parent.key.take()) {
            (Content::Map(_), Some((Key::Merge, span))) if !can_merge(&node) => {
                let message = "The merge key `<<` takes a map or a list of maps.";
                return Err(FaultKind::Content.at(span, message));
            }
            (Content::Map(entries), Some((key, key_span))) => entries.push(Entry {
                key,
                key_span,
                value: node,
            }),
            (Content::List(items), _) => items.push(node),
            _ => {}
        }
        Ok(())
    }
}

fn key_name(node: &Node) -> Result<String, Fault> {
    let span = node.span.clone();
    let Content::Scalar(scalar) = node.resolved() else {
        return Err(collection_as_key(span));
    };
    scalar
        .to_key()
        .map_err(|message| FaultKind::Syntax.at(span, message))
}

fn collection_as_key(span: Span) -> Fault {
    FaultKind::Syntax.at(span, "A key cannot be a list or a map.")
}

/// An alias of a list does not do, though the list itself would.
fn can_merge(node: &Node) -> bool {
    match &node.content {
        Content::List(items) => items.iter().all(|item| item.is_map()),
        _ => node.is_map(),
    }
}
