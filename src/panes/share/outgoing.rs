//! A workspace that is ready to be sent, and the ways in which it goes to the clipboard.

use healthpad_ide::{Shared, Workspace};
use yew::prelude::*;

use crate::state::Action;
use crate::store::Store;
use crate::{address, transfer};

pub struct Outgoing {
    pub shared: Shared,
    pub is_trimmed: bool,
    /// Or why there can be none.
    pub link: Result<String, String>,
}

/// What was last put on the clipboard, or could not be.
#[derive(Clone, Copy, PartialEq)]
pub enum Copied {
    Link,
    Markdown,
    Embed,
    Refused,
}

/// With the workspace that it was of, so that it is never said of another.
pub type OnCopied = UseStateSetter<Option<(Copied, Workspace)>>;

impl Outgoing {
    pub fn of(shared: Shared, is_trimmed: bool) -> Outgoing {
        Outgoing {
            link: address::link_to(&shared.workspace),
            is_trimmed,
            shared,
        }
    }

    /// Only a link to the whole workspace goes in the address bar, where a reload opens it.
    pub fn copy_link(&self, clipboard: transfer::Reserved, store: &Store, on_copied: &OnCopied) {
        if let Ok(link) = &self.link {
            let fragment = link.split_once('#').filter(|_| !self.is_trimmed);
            store.dispatch(Action::SetFragment(
                fragment.map(|(_, fragment)| fragment.into()),
            ));
            self.copy(link.clone(), Copied::Link, clipboard, on_copied);
        }
    }

    pub fn copy(
        &self,
        text: String,
        what: Copied,
        clipboard: transfer::Reserved,
        on_copied: &OnCopied,
    ) {
        let (workspace, on_copied) = (self.shared.workspace.clone(), on_copied.clone());
        yew::platform::spawn_local(async move {
            let is_copied = clipboard.copy(text).await;
            let what = if is_copied { what } else { Copied::Refused };
            on_copied.set(Some((what, workspace)));
        });
    }
}
