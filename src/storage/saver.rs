//! Decides where this tab's workspace is saved, so that no work overwrites other work.

use std::cell::{Cell, RefCell};

use healthpad_ide::{Settings, Workspace};

use super::record::{self, Record, Tab, name_of_copy};

const NO_ROOM: &str = "This browser's storage is full or blocked.";

pub enum Kept {
    InPlace,
    /// Another tab had written to this workspace's key. The copy has this name.
    AsCopy(String),
}

/// A workspace about to be shown.
#[derive(Clone)]
pub struct Opened {
    pub workspace: Workspace,
    pub edited: bool,
    /// Whether it takes the release that new workspaces open on, if it names none.
    pub is_new: bool,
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
    /// The workspace on show, and whether the user has edited it.
    present: RefCell<(Workspace, bool)>,
    is_pending: Cell<bool>,
    failing: Cell<bool>,
}

impl Opened {
    /// An example, a folder or an empty page. It joins the saved ones once it is edited.
    pub fn fresh(workspace: Workspace) -> Opened {
        Opened {
            workspace,
            edited: false,
            is_new: true,
            slot: None,
        }
    }

    /// The same for a link, which means what it meant to its sender.
    pub fn linked(workspace: Workspace) -> Opened {
        Opened {
            is_new: false,
            ..Opened::fresh(workspace)
        }
    }

    /// The user's work, to be saved as a new workspace.
    pub fn own(workspace: Workspace) -> Opened {
        Opened {
            edited: true,
            ..Opened::linked(workspace)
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
            is_new: false,
            slot: Some(slot),
        })
    }

    /// The same workspace with whatever has been saved of it since, by any tab.
    pub fn newest(self) -> Opened {
        let newer = self.slot.as_ref().and_then(|slot| {
            let stored = record::read(&slot.key).filter(|it| it.saved_at != slot.saved_at)?;
            Opened::saved(&slot.key, &stored).ok()
        });
        newer.unwrap_or(self)
    }
}

impl Saver {
    /// What this tab had open before a reload or, in a new tab, the newest saved workspace.
    pub fn earlier_work() -> Option<Opened> {
        let resumed = record::read_tab().and_then(|tab| match tab.key {
            Some(key) => Opened::saved(&key, &tab.record).ok(),
            None => Some(Opened {
                edited: tab.edited,
                ..Opened::linked(tab.record.workspace().ok()?)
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
        self.present.replace((workspace, edited));
        self.is_pending.set(true);
    }

    /// What is on show, to be opened again later.
    pub fn present(&self) -> Opened {
        let (workspace, edited) = self.present.borrow().clone();
        Opened {
            workspace,
            edited,
            is_new: false,
            slot: self.slot.borrow().clone(),
        }
    }

    /// If another tab has deleted this workspace, the next flush saves it anew.
    pub fn restore_if_deleted(&self) {
        let key = self.current_key();
        if key.is_some_and(|key| record::read(&key).is_none()) {
            self.is_pending.set(true);
        }
    }

    /// Saves now. An error means that the user's own work exists only in this tab.
    pub fn flush(&self) -> Result<Kept, String> {
        if !self.is_pending.get() {
            return Ok(Kept::InPlace);
        }
        let result = self.save();
        self.failing.set(result.is_err());
        self.is_pending.set(result.is_err());
        result
    }

    pub fn is_failing(&self) -> bool {
        self.failing.get()
    }

    pub fn current_key(&self) -> Option<String> {
        self.slot.borrow().as_ref().map(|slot| slot.key.clone())
    }

    fn save(&self) -> Result<Kept, String> {
        let present = self.present();
        let mut record = Record::of(&present.workspace).map_err(|error| error.to_string())?;
        let edited = present.edited;
        let kept = match edited {
            true => self.keep(present, &mut record),
            false => Some(Kept::InPlace),
        };
        let key = self.current_key().filter(|_| kept.is_some());
        record::write_tab(&Tab {
            key,
            edited,
            record,
        });
        kept.ok_or_else(|| NO_ROOM.to_owned())
    }

    /// Writes under this tab's key, or as a copy if another tab has edited the workspace since.
    fn keep(&self, present: Opened, record: &mut Record) -> Option<Kept> {
        let (mut workspace, slot) = (present.workspace, present.slot);
        let stored = slot.as_ref().and_then(|slot| record::read(&slot.key));
        let Some((slot, stored)) = slot.zip(stored) else {
            self.write(record::new_key(), record, workspace)?;
            return Some(Kept::InPlace);
        };
        let is_overtaken = slot.saved_at != stored.saved_at;
        if is_same_work(&slot.workspace, &workspace) {
            // Looking around makes a workspace no newer, and so is never in another tab's way.
            record.saved_at = slot.saved_at;
            if !is_overtaken && slot.workspace != workspace {
                self.write(slot.key, record, workspace);
            }
        } else if is_overtaken {
            let name = name_of_copy(&workspace);
            workspace.settings.name = Some(name.clone());
            *record = Record::of(&workspace).ok()?;
            self.write(record::new_key(), record, workspace)?;
            return Some(Kept::AsCopy(name));
        } else {
            self.write(slot.key, record, workspace)?;
        }
        Some(Kept::InPlace)
    }

    fn write(&self, key: String, record: &Record, workspace: Workspace) -> Option<()> {
        record::write(&key, record)?;
        self.present.borrow_mut().0 = workspace.clone();
        self.slot.replace(Some(Slot {
            key,
            saved_at: record.saved_at,
            workspace,
        }));
        Some(())
    }
}

/// Whether they differ at most in what is on show. Showing a case may also set the clock.
fn is_same_work(one: &Workspace, other: &Workspace) -> bool {
    let work = |settings: &Settings| Settings {
        resource: None,
        item: None,
        system: None,
        now: None,
        ..settings.clone()
    };
    one.files == other.files && work(&one.settings) == work(&other.settings)
}
