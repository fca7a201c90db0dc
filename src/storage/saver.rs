//! Decides where this tab's workspace is saved, so that no work overwrites other work.

use std::cell::{Cell, RefCell};

use healthpad_ide::Workspace;

use super::record::{self, Record, Tab};

const NO_ROOM: &str = "This browser's storage is full or blocked.";

pub enum Kept {
    InPlace,
    /// Another tab had written to this workspace's key.
    AsCopy,
}

/// A workspace about to be shown.
pub struct Opened {
    pub workspace: Workspace,
    pub edited: bool,
    slot: Option<Slot>,
}

/// A key in storage, and what this tab last knew it to hold.
#[derive(Clone)]
struct Slot {
    key: String,
    saved_at: i64,
    workspace: Workspace,
}

#[derive(Default)]
pub struct Saver {
    slot: RefCell<Option<Slot>>,
    /// The workspace still to be saved, and whether the user has edited it.
    pending: RefCell<Option<(Workspace, bool)>>,
    failing: Cell<bool>,
}

impl Opened {
    /// An example, a link or an empty page. It joins the saved ones once it is edited.
    pub fn fresh(workspace: Workspace) -> Opened {
        Opened {
            workspace,
            edited: false,
            slot: None,
        }
    }

    /// The user's work, to be saved as a new workspace.
    pub fn own(workspace: Workspace) -> Opened {
        Opened {
            edited: true,
            ..Opened::fresh(workspace)
        }
    }

    pub fn saved(key: &str, record: &Record) -> Result<Opened, String> {
        let workspace = record.workspace()?;
        let slot = Slot {
            key: key.to_owned(),
            saved_at: record.saved_at,
            workspace: workspace.clone(),
        };
        Ok(Opened {
            workspace,
            edited: true,
            slot: Some(slot),
        })
    }
}

impl Saver {
    /// What this tab had open before a reload or, in a new tab, the newest saved workspace.
    pub fn earlier_work() -> Option<Opened> {
        let resumed = record::read_tab().and_then(|tab| match tab.key {
            Some(key) => Opened::saved(&key, &tab.record).ok(),
            None => Some(Opened {
                edited: tab.edited,
                ..Opened::fresh(tab.record.workspace().ok()?)
            }),
        });
        resumed.or_else(|| {
            let saved = record::list();
            saved
                .iter()
                .find_map(|(key, record)| Opened::saved(key, record).ok())
        })
    }

    /// From now on, changes belong to this workspace.
    pub fn follow(&self, opened: &Opened) {
        self.slot.replace(opened.slot.clone());
        self.failing.set(false);
        self.note_change(opened.workspace.clone(), opened.edited);
    }

    pub fn note_change(&self, workspace: Workspace, edited: bool) {
        self.pending.replace(Some((workspace, edited)));
    }

    /// Saves now. An error means that the user's own work exists only in this tab.
    pub fn flush(&self) -> Result<Kept, String> {
        let Some((workspace, edited)) = self.pending.take() else {
            return Ok(Kept::InPlace);
        };
        let result = self.save(&workspace, edited);
        self.failing.set(result.is_err());
        if result.is_err() {
            self.note_change(workspace, edited);
        }
        result
    }

    pub fn is_failing(&self) -> bool {
        self.failing.get()
    }

    pub fn current_key(&self) -> Option<String> {
        self.slot.borrow().as_ref().map(|slot| slot.key.clone())
    }

    fn save(&self, workspace: &Workspace, edited: bool) -> Result<Kept, String> {
        let mut record = Record::of(workspace).map_err(|error| error.to_string())?;
        let kept = if edited {
            self.keep(workspace, &mut record)
        } else {
            Some(Kept::InPlace)
        };
        let key = self.current_key().filter(|_| kept.is_some());
        record::write_tab(&Tab {
            key,
            edited,
            record,
        });
        kept.ok_or_else(|| NO_ROOM.to_owned())
    }

    /// Writes under this tab's key, or under a new one if another tab has written there since.
    fn keep(&self, workspace: &Workspace, record: &mut Record) -> Option<Kept> {
        let slot = self.slot.borrow().clone();
        let stored = slot.as_ref().and_then(|slot| record::read(&slot.key));
        let (key, kept) = match slot.zip(stored) {
            Some((slot, _)) if slot.workspace == *workspace => {
                record.saved_at = slot.saved_at;
                return Some(Kept::InPlace);
            }
            Some((slot, stored)) if slot.saved_at == stored.saved_at => (slot.key, Kept::InPlace),
            Some(_) => (record::new_key(), Kept::AsCopy),
            None => (record::new_key(), Kept::InPlace),
        };
        record::write(&key, record)?;
        self.slot.replace(Some(Slot {
            key,
            saved_at: record.saved_at,
            workspace: workspace.clone(),
        }));
        Some(kept)
    }
}
