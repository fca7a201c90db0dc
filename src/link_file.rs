//! A workspace as a file. It holds the link, so the two share one format.

use healthpad_ide::Workspace;

use crate::storage::title_of;
use crate::store::Store;
use crate::{address, transfer};

pub fn download(workspace: &Workspace, store: &Store) {
    match workspace.to_fragment() {
        Ok(fragment) => {
            let name = format!("{}.healthpad", title_of(workspace));
            let line = address::url_with(Some(&fragment)) + "\n";
            transfer::download(&name, line.as_bytes());
        }
        Err(error) => store.report_problem(error),
    }
}
