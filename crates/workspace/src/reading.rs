//! The resources in a workspace's files. Most jobs start from the file on show, which may be a dump
//! of megabytes, so its last reading is kept.

use std::cell::RefCell;
use std::rc::Rc;

use healthpad_manifest::{Document, Error, resources};
use serde_json::Value;

use crate::Workspace;
use crate::judge::weight;

/// The [`weight`] of about 250,000 values, several times what Kubernetes stores in one resource.
/// What-if and the like copy a resource many times, and a larger one would fill a tab's memory.
const MAX_STUDIED_WEIGHT: u64 = 40_000_000;
pub(crate) const TOO_LARGE: &str = "This resource is too large for anything but its verdict.";

/// There is always at least one.
pub(crate) type Resources = Rc<[Result<Document, Error>]>;

thread_local! {
    static LAST: RefCell<Option<(String, Resources)>> = RefCell::default();
}

impl Workspace {
    pub(crate) fn shown_resources(&self) -> Resources {
        let text = self.text(self.shown_resource());
        LAST.with_borrow_mut(|last| {
            // Before the next is read, so that two large readings never share the memory.
            last.take_if(|(known, _)| *known != text);
            let read = || (text.to_string(), resources(&text).collect());
            last.get_or_insert_with(read).1.clone()
        })
    }

    /// A copy of the first resource of a file, and whether more follow.
    pub(crate) fn first_resource(&self, file: &str) -> Result<(Value, bool), Error> {
        let all = match file == self.shown_resource() {
            true => self.shown_resources(),
            false => resources(&self.text(file)).take(2).collect(),
        };
        let first = all[0].as_ref().map_err(Error::clone)?;
        if weight(first.value()) > MAX_STUDIED_WEIGHT {
            return Err(Error::new(TOO_LARGE));
        }
        Ok((first.value().clone(), all.len() > 1))
    }
}
