//! A document of any shape, walked from the top by those who need the place of every part.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use serde_json::Value;

use crate::Span;
use crate::node::{Content, Entry, Node};
use crate::scalar::Scalar;

/// A value as it is written. A copy is cheap.
#[derive(Clone, Debug)]
pub struct Tree {
    pub(crate) node: Rc<Node>,
    /// Where in the whole text the nodes' spans count from.
    pub(crate) offset: usize,
}

/// One entry of a map.
#[derive(Clone, Debug)]
pub struct Member {
    pub key: String,
    pub key_span: Span,
    pub value: Tree,
}

impl Tree {
    /// Where the value stands. For an alias that is the `*name`.
    pub fn span(&self) -> Span {
        self.shift(&self.node.span)
    }

    /// Where the value is spelled out. For an alias that is at the anchor.
    pub fn source_span(&self) -> Span {
        match &self.node.content {
            Content::Alias(target) => self.shift(&target.span),
            _ => self.span(),
        }
    }

    /// A map's entries in order, each key once. Anything else has none.
    pub fn members(&self) -> Vec<Member> {
        let mut seen = HashSet::new();
        let latest_first = self.fields().into_iter().rev();
        let mut members: Vec<_> = latest_first
            .filter(|(key, _)| seen.insert(*key))
            .map(|(key, entry)| self.member_of(key, entry))
            .collect();
        members.reverse();
        members
    }

    /// The entries that [`Tree::members`] leaves out, each with the span of the key that replaces it.
    pub fn replaced_members(&self) -> Vec<(Member, Span)> {
        let fields = self.fields();
        let latest: HashMap<_, _> = fields.iter().copied().collect();
        let replaced = fields.iter().filter_map(|&(key, entry)| {
            let later = &latest[key].key_span;
            (*later != entry.key_span).then(|| (self.member_of(key, entry), self.shift(later)))
        });
        replaced.collect()
    }

    pub fn member(&self, key: &str) -> Option<Member> {
        let (key, entry) = self.fields().into_iter().rfind(|(name, _)| *name == key)?;
        Some(self.member_of(key, entry))
    }

    pub fn is_map(&self) -> bool {
        self.node.is_map()
    }

    /// A list's items. Anything else has none.
    pub fn items(&self) -> Vec<Tree> {
        match self.node.resolved() {
            Content::List(items) => items.iter().map(|item| self.child(item)).collect(),
            _ => Vec::new(),
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match self.node.resolved() {
            Content::Scalar(Scalar::String(text)) => Some(text),
            _ => None,
        }
    }

    pub fn to_value(&self) -> Value {
        self.node.to_value()
    }

    fn fields(&self) -> Vec<(&str, &Entry)> {
        match self.is_map() {
            true => self.node.fields(),
            false => Vec::new(),
        }
    }

    fn member_of(&self, key: &str, entry: &Entry) -> Member {
        Member {
            key: key.into(),
            key_span: self.shift(&entry.key_span),
            value: self.child(&entry.value),
        }
    }

    fn child(&self, node: &Rc<Node>) -> Tree {
        Tree {
            node: node.clone(),
            offset: self.offset,
        }
    }

    fn shift(&self, span: &Span) -> Span {
        self.offset + span.start..self.offset + span.end
    }
}
