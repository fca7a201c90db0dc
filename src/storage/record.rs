//! What is stored, and under which keys. See `docs/sharing.md`.

use gloo::utils::window;
use healthpad_ide::{LinkError, Workspace};
use serde::{Deserialize, Serialize};
use web_sys::Storage;

use crate::embed::is_embedded;

const VERSION: u32 = 1;
/// In `localStorage`, followed by a random name: one key for each workspace.
const WORKSPACE_PREFIX: &str = "healthpad.workspace.";
/// In `sessionStorage`, which each tab has to itself.
const TAB_KEY: &str = "healthpad.tab";
const LABEL_CHARACTERS: usize = 80;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    version: u32,
    /// Of the last edit, in Unix milliseconds. It also tells a tab whether another one has written here since.
    pub saved_at: i64,
    /// These two label the workspace in a list, which then need not unpack it.
    pub title: String,
    pub preview: String,
    /// The workspace, as in a link.
    fragment: String,
}

/// What a tab had open, for its next reload.
#[derive(Serialize, Deserialize)]
pub struct Tab {
    pub key: Option<String>,
    pub edited: bool,
    pub record: Record,
}

impl Record {
    pub fn of(workspace: &Workspace) -> Result<Record, LinkError> {
        let script = workspace.text(workspace.check_file());
        let first_line = script.lines().find(|line| !line.trim().is_empty());
        Ok(Record {
            version: VERSION,
            saved_at: js_sys::Date::now() as i64,
            title: title_of(workspace),
            preview: label(first_line.unwrap_or_default()),
            fragment: workspace.to_fragment()?,
        })
    }

    pub fn workspace(&self) -> Result<Workspace, String> {
        let newer = "This workspace was saved by a newer healthpad. Reload the page to open it.";
        match Workspace::from_fragment(&self.fragment) {
            _ if self.version > VERSION => Err(newer.to_owned()),
            Ok(workspace) => Ok(workspace),
            Err(LinkError::NewerVersion(_)) => Err(newer.to_owned()),
            Err(_) => Err("This saved workspace is damaged and cannot be opened.".to_owned()),
        }
    }
}

/// The workspace's name or, without one, the kind of its resource.
pub fn title_of(workspace: &Workspace) -> String {
    let resource = workspace.text(workspace.shown_resource());
    let kind = || {
        resource
            .lines()
            .find_map(|line| line.strip_prefix("kind: "))
    };
    label(
        workspace
            .settings
            .name
            .as_deref()
            .or_else(kind)
            .unwrap_or("Untitled"),
    )
}

pub fn name_of_copy(workspace: &Workspace) -> String {
    format!("{} copy", title_of(workspace))
}

fn label(text: &str) -> String {
    text.trim().chars().take(LABEL_CHARACTERS).collect()
}

/// Every saved workspace with its key, newest first.
pub fn list() -> Vec<(String, Record)> {
    let Some(storage) = local() else {
        return Vec::new();
    };
    let mut saved: Vec<_> = (0..storage.length().unwrap_or(0))
        .filter_map(|index| storage.key(index).ok()?)
        .filter(|key| key.starts_with(WORKSPACE_PREFIX))
        .filter_map(|key| read(&key).map(|record| (key, record)))
        .collect();
    saved.sort_unstable_by_key(|(_, record)| std::cmp::Reverse(record.saved_at));
    saved
}

pub fn new_key() -> String {
    let random = js_sys::Math::random() * (1_u64 << 53) as f64;
    format!("{WORKSPACE_PREFIX}{:x}", random as u64)
}

pub fn read(key: &str) -> Option<Record> {
    serde_json::from_str(&local()?.get_item(key).ok()??).ok()
}

pub fn write(key: &str, record: &Record) -> Option<()> {
    local()?
        .set_item(key, &serde_json::to_string(record).ok()?)
        .ok()
}

pub fn delete(key: &str) -> Option<()> {
    local()?.remove_item(key).ok()
}

pub fn read_tab() -> Option<Tab> {
    serde_json::from_str(&session()?.get_item(TAB_KEY).ok()??).ok()
}

pub fn write_tab(tab: &Tab) -> Option<()> {
    let storage = session()?;
    // If the new value does not fit, an outdated one must not be resumed in its place.
    storage.remove_item(TAB_KEY).ok()?;
    storage
        .set_item(TAB_KEY, &serde_json::to_string(tab).ok()?)
        .ok()
}

// Not gloo's storage, which panics where the user has blocked site data. An embed has none.
pub fn local() -> Option<Storage> {
    (!is_embedded()).then(|| window().local_storage().ok()?)?
}

fn session() -> Option<Storage> {
    (!is_embedded()).then(|| window().session_storage().ok()?)?
}
