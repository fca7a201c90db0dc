//! A CRD that is pasted over a resource becomes its schema, and gives the resource back.

use std::sync::Arc;

use super::Contents;
use crate::{Example, Workspace};

pub const CRD_KIND: &str = "CustomResourceDefinition";

const MOST_TEXTS: usize = 100;
const MOST_BYTES: usize = 1 << 20;

/// Follows the resource file that was last written.
#[derive(Clone, Debug, Default)]
pub struct CrdWatch {
    file: String,
    /// What it has held, the newest last. Only a parser can tell which of these are resources.
    earlier: Vec<Arc<[u8]>>,
    may_be_crd: bool,
    /// Whether it is the workspace's own CRD, being typed in.
    pub is_typed_in: bool,
}

impl CrdWatch {
    /// The resource on show is about to become `text`.
    pub fn note(&mut self, workspace: &Workspace, text: &str, is_paste: bool) {
        let file = workspace.shown_resource();
        if self.file != file {
            *self = CrdWatch {
                file: file.into(),
                ..CrdWatch::default()
            };
        }
        self.may_be_crd = is_like_crd(text);
        let was_kept = self.is_typed_in || workspace.file(file) == workspace.file(Workspace::CRD);
        self.is_typed_in = self.may_be_crd && was_kept && !is_paste;
        if workspace.has_text(file) && !is_like_crd(&workspace.text(file)) {
            self.earlier.push(workspace.files[file].clone());
        }
        let mut bytes: usize = self.earlier.iter().map(|text| text.len()).sum();
        // The first stays, since a long run of keys may all be unreadable.
        while self.earlier.len() > MOST_TEXTS || self.earlier.len() > 2 && bytes > MOST_BYTES {
            bytes -= self.earlier.remove(1).len();
        }
    }

    /// The file has a new name, and the example's texts are not to come back.
    pub fn leave(&mut self, example: &Example, workspace: &Workspace) {
        self.file = workspace.shown_resource().into();
        self.earlier.retain(|text| !example.has_text(text));
    }

    pub fn earlier(&self, workspace: &Workspace) -> Option<&[Arc<[u8]>]> {
        (self.may_be_crd && self.file == workspace.shown_resource()).then_some(&self.earlier)
    }

    pub fn settle(&mut self, workspace: &mut Workspace, contents: &Contents) {
        let crd = workspace.files.get(&self.file).cloned().unwrap_or_default();
        workspace.set_file(Workspace::CRD, crd);
        // Any other CRD stays on show too, since a script may be meant to judge it.
        if let Some(resource) = contents.defined.and_then(|at| self.earlier.get(at)) {
            workspace.files.insert(self.file.clone(), resource.clone());
        }
        self.may_be_crd = false;
    }
}

/// The kind alone is not enough: an Application lists those that it has applied.
pub fn is_like_crd(text: &str) -> bool {
    text.contains(CRD_KIND) && text.contains("apiextensions.k8s.io/")
}
