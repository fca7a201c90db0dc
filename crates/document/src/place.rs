//! Where a check belongs in Argo CD's layout: `<group>/<Kind>`, with `_` for a wildcard's `*`.

use std::collections::HashMap;

use healthpad_manifest::{Identity, first_document};

use crate::recognise::is_yaml;
use crate::{Workspace, is_plain_path};

impl Workspace {
    /// The place that it came from or was given, else its key's, else that of most of its cases.
    pub fn folder(&self) -> String {
        let entry = self.config_file().and(self.settings.entry.as_ref());
        let named = self.settings.folder.iter().chain(entry);
        let mut named = named.map(|place| place.trim().trim_matches('/').replace('*', "_"));
        named
            .find(|place| is_plain_path(place))
            .or_else(|| self.usual_kind())
            .unwrap_or_else(|| "check".into())
    }

    /// What the path of the check's folder says of its place. A browser gives only the last name,
    /// and then the group is that of the fixtures.
    pub(crate) fn place_of(&self, path: &str) -> Option<String> {
        let mut names = path.rsplit('/');
        let (kind, group) = (names.next()?, names.next().unwrap_or_default());
        if group.contains('.') && !group.starts_with('.') {
            return Some(format!("{group}/{kind}"));
        }
        let files = self.files.keys().filter(|name| is_yaml(name));
        let mut fixtures = files.filter_map(|name| self.identity_in(name));
        if kind != "_" {
            return Some(fixtures.find(|fixture| fixture.kind == kind)?.group_kind());
        }
        let groups: Vec<_> = fixtures.map(|fixture| fixture.group).collect();
        let first = groups.first().filter(|group| !group.is_empty())?;
        if groups.iter().all(|group| group == first) {
            return Some(format!("{first}/_"));
        }
        let mut ends = first.match_indices('.').map(|(dot, _)| &first[dot..]);
        let shared = ends.find(|end| groups.iter().all(|group| group.ends_with(end)))?;
        Some(format!("_{shared}/_"))
    }

    /// Only the recorded cases count, if there are any. Of two kinds with as many, the earlier wins.
    fn usual_kind(&self) -> Option<String> {
        let cases = self.suite_cases();
        let recorded = cases.iter().filter(|(_, case)| case.is_recorded);
        let recorded = recorded.map(|(file, _)| file.as_str());
        let first = Workspace::FIRST_RESOURCE;
        let others = self.resource_names().filter(|name| *name != first);
        self.commonest(recorded)
            .or_else(|| self.commonest([first].into_iter().chain(others)))
    }

    fn commonest<'a>(&self, files: impl Iterator<Item = &'a str>) -> Option<String> {
        let kinds = files.filter_map(|file| Some(self.identity_in(file)?.group_kind()));
        let kinds: Vec<_> = kinds.filter(|kind| is_plain_path(kind)).collect();
        let mut counts = HashMap::<_, usize>::new();
        for kind in &kinds {
            *counts.entry(kind).or_default() += 1;
        }
        kinds.iter().rev().max_by_key(|kind| counts[kind]).cloned()
    }

    fn identity_in(&self, file: &str) -> Option<Identity> {
        let identity = Identity::of(first_document(&self.text(file)).ok()?.value());
        (!identity.kind.is_empty()).then_some(identity)
    }
}
