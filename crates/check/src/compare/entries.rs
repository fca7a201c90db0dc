//! Which inputs are for which entries of two checks, and which changed entries none is for.

use std::collections::{BTreeMap, HashMap, HashSet};

use healthpad_manifest::Identity;
use healthpad_manifest::prose::some_of;

use super::{Comparison, Side};
use crate::Input;

/// Of the reasons why inputs were passed over, and of the entries that none reached.
pub const MOST_NAMED: usize = 10;

/// The inputs of one kind that the same entries judge.
pub struct Group<'a> {
    pub inputs: Vec<&'a Input>,
    pub entries: [Option<String>; 2],
    /// False if both checks have the very same entry for them.
    pub may_differ: bool,
}

/// Tells the comparison of all that is left out.
pub fn groups<'a>(sides: [Side; 2], inputs: &'a [Input], to: &mut Comparison) -> Vec<Group<'a>> {
    let [old, new] = sides.map(|side| BTreeMap::from_iter(side.check.entries()));
    // Beside one script, or another system's entries, there is no telling what has changed.
    let are_alike = sides[0].system == sides[1].system && !old.is_empty() && !new.is_empty();
    let (mut groups, mut positions) = (Vec::new(), HashMap::new());
    for (at, input) in inputs.iter().enumerate() {
        let entries = match sides.map(|side| side.check.entry_for(&input.resource)) {
            [Err(_), Err(cause)] => {
                let sentence = format!("Not compared: {}", cause.in_full());
                if to.unmatched.len() < MOST_NAMED && !to.unmatched.contains(&sentence) {
                    to.unmatched.push(sentence);
                }
                continue;
            }
            entries => entries.map(|entry| entry.ok().flatten()),
        };
        let is_same =
            |name| are_alike && entries[0] == entries[1] && old.get(name) == new.get(name);
        let may_differ = !entries[0].as_ref().is_some_and(is_same);
        // A resource may carry its check, or be judged with others.
        let own = sides.map(|side| input.own_texts(side.check));
        let kind = Identity::of(&input.resource).group_kind();
        let key = (
            kind,
            entries.clone(),
            own,
            (!input.others.is_empty()).then_some(at),
        );
        let position = *positions.entry(key).or_insert(groups.len());
        groups.extend((position == groups.len()).then(|| Group {
            inputs: Vec::new(),
            entries,
            may_differ,
        }));
        groups[position].inputs.push(input);
    }
    let reached: HashSet<_> = groups.iter().flat_map(|it| &it.entries).flatten().collect();
    let added = new.keys().filter(|name| !old.contains_key(*name));
    let untried = (old.keys().chain(added))
        .filter(|name| are_alike && old.get(*name) != new.get(*name) && !reached.contains(name));
    let untried: Vec<_> = untried.map(|name| format!("`{name}`")).collect();
    to.untried = untried.len();
    to.unmatched.extend((!untried.is_empty()).then(|| {
        let names = some_of(untried, MOST_NAMED);
        format!("Changed, but not compared for want of a resource: {names}.")
    }));
    groups
}
