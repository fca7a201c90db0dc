//! Flux: the entry for an object's kind gives it a status.

mod assessment;
mod entries;
mod steps;
mod traps;

use healthpad_cel::{Environment, Library, Release, Session, Type, Variable};
use healthpad_check::vocabulary::path_of;
use healthpad_check::{CheckFile, Features, Language, Status as Health, Subcommand, SystemInfo};
use healthpad_manifest::{Diagnostic, Path, Resource, Tree};
use serde_json::Value;

use crate::expressions::{CelSystem, Reader, Rules, Ruling};
pub use assessment::{Assessment, Generations, Status, Step, Tried};
pub use entries::Entries;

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
        ("Current", Health::Healthy),
        ("InProgress", Health::Progressing),
        ("Failed", Health::Degraded),
    ],
    features: Features::NONE,
    subcommand: Some(Subcommand {
        about: "Show the status that Flux's healthCheckExprs would give each resource",
        examples: "Example:
  kubectl get certificate web -o yaml | healthpad flux - --check kustomization.yaml",
        check_help: "The Kustomization, or its healthCheckExprs",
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

impl Rules for Entries {
    const INFO: &'static SystemInfo = &INFO;
    const ENVIRONMENT: &'static Environment = &ENVIRONMENT;

    /// None if no entry is for the object's kind.
    type Detail = Option<Assessment>;

    fn recognises(document: &Tree) -> bool {
        entries::find_entries(document).is_some()
    }

    fn read(documents: &[Tree], reader: &mut Reader) -> Result<Entries, Diagnostic> {
        Entries::read(documents, reader)
    }

    fn judge(
        &self,
        subjects: &[Resource],
        _: i64,
        session: &mut Session,
    ) -> Result<Ruling<Self::Detail>, Diagnostic> {
        assessment::judge(self, subjects.first().copied(), session)
    }

    fn own_fields(_: &Value) -> Vec<Path> {
        vec![
            path_of(&["metadata", "generation"]),
            path_of(&["status", "observedGeneration"]),
        ]
    }

    fn stalls(&self) -> bool {
        self.rejection.is_some()
    }
}
