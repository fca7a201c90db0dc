//! A live object, as a check is given it.

use serde_json::Value;

use crate::{Document, Identity, TextFile};

#[derive(Clone, Copy)]
pub struct Resource<'a> {
    pub value: &'a Value,
    /// Where it was read from, so that a report can point there. None for a derived one.
    pub written: Option<(&'a Document, &'a TextFile)>,
}

impl<'a> Resource<'a> {
    pub fn written(document: &'a Document, file: &'a TextFile) -> Self {
        Resource {
            value: document.value(),
            written: Some((document, file)),
        }
    }

    pub fn bare(value: &'a Value) -> Self {
        Resource {
            value,
            written: None,
        }
    }

    pub fn document(self) -> Option<&'a Document> {
        Some(self.written?.0)
    }

    pub fn identity(self) -> Identity {
        Identity::of(self.value)
    }
}
