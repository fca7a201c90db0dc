//! What an action does in other releases.

use healthpad_check::{Change as RuleChange, Release};
use serde_json::Value;

use super::{Change, Script, run};
use crate::{Settings, releases};

const BEARING: [&RuleChange; 4] = [
    &releases::NIL_COMPILED,
    &releases::MAP_CLEARED,
    &releases::LIST_GROWN,
    &releases::ACTION_PARAMS,
];

/// A sentence for the releases in which it fails, and one for those in which it does something else.
pub fn in_other_releases(
    script: &Script,
    resource: &Value,
    params: &[(String, String)],
    settings: Settings,
    here: &[Change],
) -> Vec<String> {
    let (mut failing, mut differing) = (Vec::<Release>::new(), Vec::<Release>::new());
    let others = releases::alike(&BEARING).filter(|group| !group.contains(&settings.release));
    for group in others {
        match run(script, resource, params, settings.under(group[0])).result {
            Ok(there) if there == here => {}
            Ok(_) => differing.extend(group),
            Err(_) => failing.extend(group),
        }
    }
    let found = [(failing, "fails"), (differing, "has another result")];
    let found = found.into_iter().filter(|(some, _)| !some.is_empty());
    found
        .map(|(some, what)| format!("In Argo CD {}, this action {what}.", releases::named(&some)))
        .collect()
}
