//! All the `healthCheckExprs` of a file, and which of them is for an object.

use healthpad_manifest::{Diagnostic, Identity, Tree};
use serde_json::Value;

use super::entry::{Entry, is_entry};
use super::owner::{KEY, Owner};
use crate::expressions::reader::{Reader, find};

/// There is at least one owner.
pub struct Entries(pub(super) Vec<Owner>);

/// Each Kustomization or HelmRelease of a document that has entries, with those.
pub fn find_owners(document: &Tree) -> Vec<(Tree, Vec<Tree>)> {
    let listed = find(document, &["items"]).unwrap_or(document.clone());
    let with_entries = |tree: Tree| Some((find_entries(&tree)?, tree));
    let found = match with_entries(document.clone()) {
        Some(found) => vec![found],
        None => listed
            .items()
            .into_iter()
            .filter_map(with_entries)
            .collect(),
    };
    found
        .into_iter()
        .map(|(items, tree)| (tree, items))
        .collect()
}

/// In a Kustomization or its `spec`, as a list, or as one entry alone.
fn find_entries(tree: &Tree) -> Option<Vec<Tree>> {
    let named = find(tree, &["spec", KEY]).or_else(|| find(tree, &[KEY]));
    match named.as_ref().unwrap_or(tree) {
        alone if named.is_none() && is_entry(alone) => Some(vec![alone.clone()]),
        list if list.items().iter().any(is_entry) => Some(list.items()),
        list if named.is_some() && list.to_value().is_array() => Some(list.items()),
        // So that a list under a misspelt key is named, and not passed over.
        _ => (!Owner::strays(tree).is_empty()).then(Vec::new),
    }
}

impl Entries {
    pub fn read(trees: &[Tree], reader: &mut Reader) -> Result<Entries, Diagnostic> {
        let mut found: Vec<_> = trees.iter().flat_map(find_owners).collect();
        if found.is_empty() {
            let is_list = |tree: &&Tree| {
                let items = tree.to_value();
                let items = items.as_array();
                items.is_some_and(|items| items.iter().all(Value::is_object))
            };
            let list = trees.iter().find(is_list);
            found.extend(list.map(|tree| (tree.clone(), tree.items())));
        }
        if found.is_empty() {
            let message = "There is no list of `healthCheckExprs` here. Paste a Kustomization that has one, or the list alone.";
            let start = trees.first().map(|tree| tree.span().start);
            return Err(reader.error(start.map(|start| start..start), message));
        }
        let owners = found.iter();
        let owners = owners.map(|(tree, items)| Owner::read(tree, items, reader));
        owners.collect::<Result<_, _>>().map(Entries)
    }

    /// Each judges only its own objects, and the file does not say which those are. This is the first
    /// that names the object or is named by it, or else that has an entry for it.
    pub(super) fn owner_of(&self, object: &Value) -> &Owner {
        let subject = Identity::of(object);
        let fit = |owner: &&Owner| {
            let (has_entry, waits) = (
                owner.position(&subject).is_some(),
                owner.waits_for(&subject),
            );
            (waits && owner.claims(object), has_entry && waits, has_entry)
        };
        let owners = self.0.iter().rev();
        owners.max_by_key(fit).expect("a file has an owner")
    }

    pub(super) fn name_of_entry(&self, owner: &Owner, entry: &Entry) -> String {
        let owner = self.name_of(owner).map(|name| format!(" of {name}"));
        entry.key() + &owner.unwrap_or_default()
    }

    /// The name of an owner, where there are several to tell apart.
    pub(super) fn name_of(&self, owner: &Owner) -> Option<String> {
        (self.0.len() > 1 && !owner.identity.kind.is_empty()).then(|| owner.label())
    }
}
