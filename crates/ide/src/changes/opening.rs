//! The workspace that shows one difference. It holds the check and one resource, and nothing else of
//! the files that they are from.

use std::collections::BTreeSet;

use healthpad_check::Options;
use healthpad_check::compare::Difference;
use healthpad_check::probe::Conclusion;
use healthpad_document::Workspace;
use healthpad_manifest::{Resource, TextFile, first_tree, resources, to_yaml};
use serde_json::{Map, Value};

use crate::{Ide, Setup};

/// The keys on the way to checks in CEL, and to the names of the objects that those are for.
const WAYS: [&str; 6] = [
    "metadata",
    "annotations",
    "spec",
    "manifestWorkTemplate",
    "workload",
    "manifests",
];
const NAMES: [&str; 4] = ["apiVersion", "kind", "name", "namespace"];
/// How the keys of those checks start.
const RULES: [&str; 7] = [
    "eno.azure.io/readiness",
    "manifestConfigs",
    "healthCheck",
    "wait",
    "current",
    "inProgress",
    "failed",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoLink {
    #[error("it may hold a secret")]
    Secret,
    #[error("it takes more of the file than its check")]
    NeedsMore,
    #[error("it is too long")]
    TooLong,
}

pub(super) struct Opener {
    ide: Ide,
    /// Before and after, each with its check alone.
    setups: [Option<Setup>; 2],
    /// What is secret elsewhere in the files.
    secrets: BTreeSet<String>,
}

impl Opener {
    pub fn new<'a>(
        ide: Ide,
        setups: [Option<&Setup>; 2],
        files: impl Iterator<Item = &'a TextFile>,
    ) -> Opener {
        let alone = |setup: &Setup| {
            let cut = |check: &TextFile| match setup.system.runs_lua() {
                true => check.clone(),
                false => TextFile::new(check.name(), only(check.text(), &RULES)),
            };
            Setup {
                check: setup.check.as_ref().map(cut),
                ..setup.clone()
            }
        };
        let secrets = files.flat_map(|file| {
            let mut whole = Workspace::default();
            whole.set_file(file.name(), file.text());
            whole.secret_values()
        });
        Opener {
            ide,
            setups: setups.map(|setup| setup.map(alone)),
            secrets: secrets.collect(),
        }
    }

    pub fn has_like_checks(&self) -> bool {
        let [before, after] = self.setups.each_ref().map(|it| it.as_ref().map(text_of));
        before == after
    }

    /// The latest check is on show. The earlier is pinned, unless it would answer otherwise there.
    pub fn open(
        &self,
        difference: &Difference,
        fixtures: &[TextFile],
    ) -> Result<Workspace, NoLink> {
        let resource = resource_of(difference, fixtures).ok_or(NoLink::NeedsMore)?;
        let sides = self
            .setups
            .iter()
            .zip([&difference.before, &difference.after]);
        let mut sides = sides.filter_map(|(setup, end)| Some((setup.as_ref()?, end)));
        let (shown, end) = sides.next_back().ok_or(NoLink::NeedsMore)?;
        let mut reads_clock = self.confirm(shown, &resource, end)?;

        let mut workspace = Workspace::default();
        workspace.show_system(shown.system);
        workspace.set_file(workspace.check_file(), text_of(shown));
        if let Some((earlier, end)) = sides.next() {
            let pinned = Setup {
                check: earlier.check.clone(),
                ..shown.clone()
            };
            if let Ok(read_clock) = self.confirm(&pinned, &resource, end) {
                workspace.set_file(&workspace.pinned_file(), text_of(earlier));
                reads_clock |= read_clock;
            }
        }
        let name = difference.derived.as_ref().map(|derived| &derived.name);
        workspace.add_case(name.unwrap_or(&difference.input), resource);
        workspace.settings.open_libs = shown.system.runs_lua() && shown.open_libs == Some(true);
        workspace.settings.now = reads_clock.then_some(shown.now);
        match workspace.secrets_knowing(&self.secrets).is_empty() {
            true => Ok(workspace),
            false => Err(NoLink::Secret),
        }
    }

    /// Fails unless the check comes to this end. Gives whether it reads the clock.
    fn confirm(&self, setup: &Setup, resource: &str, end: &Conclusion) -> Result<bool, NoLink> {
        let check = self.ide.load_bare(setup).map_err(|_| NoLink::NeedsMore)?;
        let documents: Vec<_> = resources(resource).flatten().collect();
        let subjects = Vec::from_iter(documents.iter().map(|it| Resource::bare(it.value())));
        let is_same = !subjects.is_empty() && {
            let found = check.probe(&subjects, setup.now).conclusion;
            (&found.status, found.stance) == (&end.status, end.stance)
        };
        let reads_clock = || check.run(&subjects, Options::at(setup.now)).read_clock;
        is_same.then(reads_clock).ok_or(NoLink::NeedsMore)
    }
}

fn text_of(setup: &Setup) -> &str {
    setup.check.as_ref().map_or("", TextFile::text)
}

fn resource_of(difference: &Difference, fixtures: &[TextFile]) -> Option<String> {
    if let Some(derived) = &difference.derived {
        return Some(derived.resource.clone());
    }
    let fixture = fixtures.iter().find(|it| it.name() == difference.input)?;
    Some(match &difference.item {
        Some((at, _)) => to_yaml(resources(fixture.text()).nth(*at)?.ok()?.value()),
        None => fixture.text().into(),
    })
}

/// A ManifestWork that only names its objects.
pub(super) fn manifests_of(work: &str) -> String {
    only(work, &[])
}

/// A YAML document with nothing but its names and these rules.
fn only(text: &str, rules: &[&str]) -> String {
    let document = first_tree(text).ok().flatten();
    document.map_or(String::new(), |it| to_yaml(&kept(it.to_value(), rules)))
}

fn kept(value: Value, rules: &[&str]) -> Value {
    let field = |(key, value): (String, Value)| {
        if NAMES.contains(&&*key) || rules.iter().any(|rule| key.starts_with(rule)) {
            return Some((key, value));
        }
        WAYS.contains(&&*key).then(|| (key, kept(value, rules)))
    };
    match value {
        Value::Object(fields) => Map::from_iter(fields.into_iter().filter_map(field)).into(),
        Value::Array(items) => items.into_iter().map(|it| kept(it, rules)).collect(),
        _ => Value::Null,
    }
}
