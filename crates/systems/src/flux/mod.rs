//! Flux: the entry for an object's kind gives it a status, or else a built-in rule does.

mod assessment;
mod built_in;
mod entries;
mod entry;
mod owner;
mod steps;
mod traps;

use healthpad_cel::{Environment, Expression, Library, Release, Session, Type, Variable};
use healthpad_check::vocabulary::path_of;
use healthpad_check::{CheckFile, Features, Language, Subcommand, SystemInfo};
use healthpad_manifest::{Diagnostic, Identity, NO_RESOURCE, Path, Resource, TextFile, Tree};
use serde_json::Value;

use crate::expressions::{CelSystem, Reader, Rules, Ruling};
use crate::kstatus;
pub use crate::kstatus::Status;
pub use assessment::{Assessment, Generations, Step, Tried};
pub use built_in::BuiltIn;
pub use entries::Entries;
use entry::Entry;
use owner::{HELM_RELEASE, KUSTOMIZATION, Owner, label_keys};

pub static INFO: SystemInfo = SystemInfo {
    id: "flux",
    name: "Flux",
    mirrors: ("Flux at fluxcd/pkg e2cfd1a2", ""),
    check: Some(CheckFile {
        name: "flux.yaml",
        language: Language::Cel,
        prompt: "Paste a Kustomization, or its healthCheckExprs.",
        clues: &["current", "healthCheckExprs"],
        introduction: "These are Flux's health check expressions.",
        on_resource: None,
    }),
    suite_file: "flux_test.yaml",
    statuses: &[
        Status::Current.entry(),
        Status::InProgress.entry(),
        Status::Failed.entry(),
        Status::Terminating.entry(),
    ],
    features: Features::NONE,
    subcommand: Some(Subcommand {
        about: "Show the status that Flux's healthCheckExprs would give each resource",
        examples: "Example:
  kubectl get certificate web -o yaml | healthpad flux - --check kustomization.yaml",
        check_help: "Kustomizations and HelmReleases, or their healthCheckExprs",
    }),
};

pub static ENVIRONMENT: Environment = Environment {
    name: "Flux",
    libraries: &[
        Library::Strings,
        Library::Optionals,
        Library::Base64,
        Library::Sets,
    ],
    variables: &[
        Variable::new(
            "status",
            Type::Dyn,
            "The object's status. A new object has none.",
        ),
        Variable::new("spec", Type::Dyn, "The object's spec."),
        Variable::new("metadata", Type::Dyn, "The object's metadata."),
        Variable::new("kind", Type::Dyn, "The object's kind."),
        Variable::new("apiVersion", Type::Dyn, "The object's group and version."),
    ],
    object: None,
    checks_types: false,
    cel_go: Release::V0_26,
    peers: crate::ENVIRONMENTS,
};

pub const SYSTEM: CelSystem<Entries> = CelSystem::NEW;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decision {
    ByEntry(Assessment),
    BuiltIn(BuiltIn),
}

impl Rules for Entries {
    const INFO: &'static SystemInfo = &INFO;
    const ENVIRONMENT: &'static Environment = &ENVIRONMENT;

    type Detail = Decision;

    fn recognises(document: &Tree) -> bool {
        !entries::find_owners(document).is_empty()
    }

    fn read(documents: &[Tree], reader: &mut Reader) -> Result<Entries, Diagnostic> {
        Entries::read(documents, reader)
    }

    fn judge(
        &self,
        subjects: &[Resource],
        now: i64,
        session: &mut Session,
    ) -> Result<Ruling<Self::Detail>, Diagnostic> {
        let object = subjects.first().map_or(&Value::Null, |first| first.value);
        let (owner, subject) = (self.owner_of(object), Identity::of(object));
        let entry = owner.running(&subject);
        // With its variables filled in, an entry for another kind may well be sound.
        let unfilled = entry.and_then(|entry| entry.unparsed(|_| true));
        let rejection = owner.rejection.as_ref().or(unfilled.as_ref());
        session.fail(rejection.iter().flat_map(|(_, causes)| causes).cloned());
        traps::known(owner, false, session);
        let ruling = match (rejection, subjects.first(), entry) {
            (Some((reason, _)), ..) => Ruling {
                subject: subjects.first().map(|first| first.identity()),
                ..Ruling::rejection(reason, &stalling(owner))
            },
            (None, None, _) => return Err(Diagnostic::new(NO_RESOURCE)),
            (None, Some(&resource), Some(entry)) => {
                assessment::judge(self, owner, entry, resource, session)?
            }
            (None, Some(&resource), None) => {
                kstatus::require_kind(resource)?;
                traps::without_entry(self, owner, &subject, session);
                built_in::judge(object, owner.position(&subject).is_some(), now)
            }
        };
        let others = self.0.iter().filter(|other| !std::ptr::eq(*other, owner));
        others.for_each(|other| traps::known(other, true, session));
        Ok(ruling)
    }

    fn expressions(&self, subject: &Value) -> Vec<&Expression> {
        let entry = self.owner_of(subject).running(&Identity::of(subject));
        let all = entry.into_iter().flat_map(|entry| &entry.expressions);
        all.flat_map(|(_, expression)| expression).collect()
    }

    fn subjects(&self) -> Vec<Value> {
        let subject = |entry: &Entry| {
            let mut subject = healthpad_check::header(&entry.key());
            subject["apiVersion"] = entry.api_version.as_str().into();
            subject
        };
        self.0
            .iter()
            .flat_map(|owner| &owner.all)
            .map(subject)
            .collect()
    }

    fn own_fields(&self, _: &Value) -> Vec<Path> {
        let mut fields = vec![
            path_of(&["metadata", "generation"]),
            path_of(&["status", "observedGeneration"]),
        ];
        if self.0.len() > 1 {
            let labels = [KUSTOMIZATION, HELM_RELEASE].map(label_keys).concat();
            fields.extend(
                labels
                    .iter()
                    .map(|key| path_of(&["metadata", "labels", key])),
            );
            fields.extend(["name", "namespace"].map(|key| path_of(&["metadata", key])));
        }
        fields
    }

    fn stalls(&self) -> bool {
        matches!(&self.0[..], [only] if only.rejection.is_some())
    }

    fn diagnostics(&self, _: &TextFile) -> Vec<Diagnostic> {
        let found = self.0.iter().flat_map(|owner| &owner.found);
        found.cloned().collect()
    }

    fn entries(&self) -> Vec<(String, String)> {
        let describe = |owner, entry: &Entry| {
            let expressions = entry.expressions.iter();
            let sources = expressions.map(|(_, set)| set.as_ref().map(|set| &set.source));
            let text = format!("{:?}", Vec::from_iter(sources));
            (self.name_of_entry(owner, entry), text)
        };
        let owners = self.0.iter();
        let all =
            owners.flat_map(|owner| owner.all.iter().map(move |entry| describe(owner, entry)));
        all.collect()
    }

    fn entry_for(&self, subject: &Value) -> Result<Option<String>, Diagnostic> {
        let (owner, subject) = (self.owner_of(subject), Identity::of(subject));
        match owner.running(&subject) {
            Some(entry) => Ok(Some(self.name_of_entry(owner, entry))),
            None if owner.rejection.is_some() => Ok(None),
            None => Err(Diagnostic::new(format!(
                "No entry of `healthCheckExprs` runs on `{}`.",
                subject.group_kind()
            ))),
        }
    }
}

fn stalling(owner: &Owner) -> String {
    let effect = "stalls with the reason `InvalidCELExpression`, and applies nothing";
    match owner.rejection {
        Some(_) => format!("The {} {effect}.", owner.noun()),
        None => format!(
            "The entry has a postBuild variable to fill in. Left as it is, the {} {effect}.",
            owner.noun()
        ),
    }
}
