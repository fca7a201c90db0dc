//! A map that was read from a text, and where its parts stand in that text.

use std::rc::Rc;

use serde_json::Value;

use crate::diagnose::{has_curly_quotes, is_odd_space};
use crate::node::{Content, Node};
use crate::scalar::Scalar;
use crate::{Event, Path, Span, Step};

#[derive(Clone, Debug)]
pub struct Document {
    value: Value,
    root: Rc<Node>,
    /// Where in the whole text the nodes' spans count from.
    offset: usize,
    event: Option<Event>,
}

impl Document {
    pub(crate) fn new(root: Rc<Node>, offset: usize) -> Document {
        let value = root.to_value();
        Document {
            value,
            root,
            offset,
            event: None,
        }
    }

    /// The watch event that it came in.
    pub fn event(&self) -> Option<Event> {
        self.event
    }

    /// The object if this is a watch event, or else the document itself.
    pub(crate) fn out_of_event(mut self) -> Document {
        let object = self.root.child(&Step::Key("object".into()));
        if let (Some(event), Some((_, node))) = (Event::of(&self.value), object) {
            (self.root, self.event) = (node.clone(), Some(event));
            self.value = self.value["object"].take();
        }
        self
    }

    /// Always an object.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// Where the value at `path` is written. Below an alias or a merge, that is at the anchor.
    pub fn value_span(&self, path: &Path) -> Option<Span> {
        self.find(path).map(|(_, node)| self.shift(&node.span))
    }

    /// Where the key of the value at `path` is written. List items and the top have none.
    pub fn key_span(&self, path: &Path) -> Option<Span> {
        let has_key = matches!(path.0.last(), Some(Step::Key(_)));
        let (key, _) = self.find(path).filter(|_| has_key)?;
        Some(self.shift(key))
    }

    /// A sentence on the first value with what a chat or a word processor leaves around it.
    /// Kubernetes takes that for part of the value, and so do we.
    pub fn notice(&self) -> Option<String> {
        let (mut steps, flaw) = mangled(&self.root)?;
        steps.reverse();
        Some(format!(
            "`{}` {flaw}, which Kubernetes takes for part of the value.",
            Path(steps)
        ))
    }

    /// The items if this is a `List`, or else the document itself.
    pub(crate) fn into_resources(mut self) -> Vec<Document> {
        let kind = self.value["kind"].as_str().unwrap_or_default().to_owned();
        // A resource whose own kind ends in `List` has a name, which a list has not.
        let is_list = kind == "List" || self.value["metadata"]["name"].is_null();
        let items = self.root.child(&Step::Key("items".into()));
        let (item_kind, nodes) = match (
            kind.strip_suffix("List"),
            items.map(|(_, node)| node.resolved()),
        ) {
            (Some(item_kind), Some(Content::List(nodes)))
                if is_list && nodes.iter().all(|node| node.is_map()) =>
            {
                (item_kind, nodes)
            }
            _ => return vec![self],
        };
        let values = self.value["items"].as_array_mut().map(std::mem::take);
        let items = values.into_iter().flatten().zip(nodes);
        let document = |(mut value, root): (Value, &Rc<Node>)| {
            // The API server leaves the type off the items of a `PodList`.
            if !item_kind.is_empty()
                && value["kind"].is_null()
                && value["apiVersion"].is_null()
                && is_short(&self.value, item_kind)
            {
                value["kind"] = item_kind.into();
                value["apiVersion"] = self.value["apiVersion"].clone();
            }
            Document {
                value,
                root: root.clone(),
                offset: self.offset,
                event: self.event,
            }
        };
        items.map(document).collect()
    }

    fn find(&self, path: &Path) -> Option<(&Span, &Rc<Node>)> {
        let top = (&self.root.span, &self.root);
        path.0
            .iter()
            .try_fold(top, |(_, node), step| node.child(step))
    }

    fn shift(&self, span: &Span) -> Span {
        self.offset + span.start..self.offset + span.end
    }
}

/// Whether a list's type could be a real one. Copying any other to each item would have no bound.
fn is_short(list: &Value, kind: &str) -> bool {
    const LONGEST_TYPE: usize = 400;
    let version = list["apiVersion"].as_str();
    version.is_some_and(|version| version.len() + kind.len() <= LONGEST_TYPE)
}

/// The steps from such a value up to `node`, and what is wrong with it.
fn mangled(node: &Node) -> Option<(Vec<Step>, &'static str)> {
    let ((mut steps, flaw), step) = match &node.content {
        Content::Scalar(Scalar::String(text)) => {
            let unquoted = text.len() == node.span.len();
            return Some((Vec::new(), flaw(text).filter(|_| unquoted)?));
        }
        Content::List(items) => items
            .iter()
            .enumerate()
            .find_map(|(index, item)| Some((mangled(item)?, Step::Index(index))))?,
        Content::Map(_) => node
            .fields()
            .into_iter()
            .find_map(|(name, entry)| Some((mangled(&entry.value)?, Step::Key(name.into()))))?,
        Content::Scalar(_) | Content::Alias(_) => return None,
    };
    steps.push(step);
    Some((steps, flaw))
}

fn flaw(text: &str) -> Option<&'static str> {
    if has_curly_quotes(text) {
        return Some("stands in curly quotes");
    }
    (text.starts_with(is_odd_space) || text.ends_with(is_odd_space))
        .then_some("starts or ends with a non-breaking or invisible space")
}
