//! Cases for which the script's result is not the verdict that the page shows.

use healthpad_argo::Lookup;
use healthpad_manifest::{Identity, first_document};

use crate::Workspace;
use crate::reading::TOO_LARGE;

/// For a file that the page can judge, and a suite cannot read.
pub const WRAPPED: &str = "To record it, remove the prompt, fence or title.";

/// Why the verdict on a file does not come from running it as a case. `key` is that of the script
/// in the open configuration.
pub fn reason(
    workspace: &Workspace,
    file: &str,
    key: Option<&str>,
    lookup: &mut Lookup,
) -> Option<&'static str> {
    let (first, has_more) = match workspace.first_resource(file) {
        Ok(read) => read,
        Err(error) => return (error.message == TOO_LARGE).then_some(TOO_LARGE),
    };
    let is_listed = || {
        let text = workspace.text(file);
        text.contains("List") && first_document(&text).is_ok_and(|top| *top.value() != first)
    };
    if !workspace.has_script() {
        return Some("There is no script to test.");
    } else if has_more || is_listed() {
        return Some("A case is one resource, not a dump.");
    }
    let key = key?;
    let route = lookup.route(&Identity::of(&first));
    let is_own = route.winner().is_some_and(|winner| winner.key == key);
    (!is_own).then_some("The script is not this resource's check.")
}
