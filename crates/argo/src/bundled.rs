//! Finds a resource's script in a tree laid out as Argo CD's `resource_customizations`.

use std::path::{Path, PathBuf};

use healthpad_check::{Files, Release};
use healthpad_manifest::Identity;

use crate::releases;

pub const SCRIPT_FILE: &str = "health.lua";

/// The script in `<group>/<Kind>` below `root`, or else in the first wildcard folder that matches.
pub fn script_for(
    files: &dyn Files,
    root: &Path,
    resource: &Identity,
    release: Release,
) -> Option<PathBuf> {
    let key = resource.group_kind();
    let has_wildcards = release.has(&releases::BUNDLED_WILDCARDS);
    // As text, because Go sorts whole paths: `a.b/_` comes before `a/_`.
    let mut folders = vec![String::new()];
    for part in key.split('/') {
        let matching = |folder: &String| {
            let names = files.list(&root.join(folder)).into_iter();
            names
                .filter(|name| name == part || has_wildcards && matches(name, part))
                .map(|name| format!("{folder}{name}/"))
                .collect::<Vec<_>>()
        };
        folders = folders.iter().flat_map(matching).collect();
    }
    let found = folders
        .iter()
        .map(|folder| folder.trim_end_matches('/'))
        .filter(|folder| {
            files
                .list(&root.join(folder))
                .iter()
                .any(|name| name == SCRIPT_FILE)
        })
        .min_by_key(|folder| (*folder != key, *folder))?;
    Some(root.join(found).join(SCRIPT_FILE))
}

/// In a folder's name, `_` stands for any text.
fn matches(pattern: &str, name: &str) -> bool {
    let mut pieces = pattern.split('_');
    let (Some(first), Some(last)) = (pieces.next(), pieces.next_back()) else {
        return pattern == name;
    };
    let middle = name
        .strip_prefix(first)
        .and_then(|rest| rest.strip_suffix(last));
    middle
        .and_then(|middle| pieces.try_fold(middle, |rest, piece| Some(rest.split_once(piece)?.1)))
        .is_some()
}
