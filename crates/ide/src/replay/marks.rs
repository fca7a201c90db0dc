//! Ties the user's marks to the steps that they are for.

use std::collections::{BTreeMap, HashMap};

use healthpad_check::Status;
use healthpad_check::recording::essence;
use healthpad_document::Workspace;
use serde_json::Value;

use crate::resources::Resources;

/// What the user has said that steps of a file should be, by their positions among its items.
pub(crate) fn marks(workspace: &Workspace, read: &Resources) -> BTreeMap<usize, Status> {
    let marks: HashMap<_, _> = workspace.marks().into_iter().collect();
    let items = read.items.iter().enumerate().filter(|_| !marks.is_empty());
    let marked = items.filter_map(|(at, item)| {
        Some((at, *marks.get(&fingerprint(item.as_ref().ok()?.value()))?))
    });
    marked.collect()
}

/// FNV-1a. It is stored in links, so neither it nor what it covers may change.
pub(crate) fn fingerprint(step: &Value) -> u64 {
    let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    essence(step).bytes().fold(0xcbf2_9ce4_8422_2325, mix)
}
