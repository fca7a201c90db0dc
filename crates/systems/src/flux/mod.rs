//! Flux: the entry for an object's kind gives it a status, or else a built-in rule does.

mod assessment;
mod built_in;
mod entries;
mod steps;
mod traps;

use healthpad_cel::{Environment, Library, Release, Session, Type, Variable};
use healthpad_check::vocabulary::path_of;
use healthpad_check::{
    Check, CheckFile, Features, Language, Status as Health, Subcommand, SystemInfo,
};
use healthpad_manifest::{Diagnostic, Identity, NO_RESOURCE, Path, Resource, Tree};
use serde_json::Value;

use crate::expressions::{CelSystem, Reader, Rules, Ruling};
use crate::kstatus;
pub use crate::kstatus::Status;
pub use assessment::{Assessment, Generations, Step, Tried};
pub use built_in::BuiltIn;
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
        ("Terminating", Health::Progressing),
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
        entries::find_entries(document).is_some()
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
        self.warnings
            .iter()
            .for_each(|warning| session.warn(warning.clone()));
        if let Some((reason, causes)) = &self.rejection {
            let sentence = "The Kustomization stalls with the reason `InvalidCELExpression`, and applies nothing.";
            session.fail(causes.iter().cloned());
            return Ok(Ruling::rejection(reason, sentence));
        }
        let resource = *subjects
            .first()
            .ok_or_else(|| Diagnostic::new(NO_RESOURCE))?;
        let subject = Identity::of(resource.value);
        let matching = self.position(&subject);
        match matching {
            Some(position) if self.runs_on(&subject) => {
                return assessment::judge(self, position, resource, session);
            }
            Some(position) => traps::passed_over(&self.all[position], session),
            None => traps::near_miss(self, &subject, session),
        }
        Ok(built_in::judge(resource.value, matching.is_some(), now))
    }

    fn comparisons_on(&self, subject: &Value) -> Vec<(String, Value)> {
        match self.runs_on(&Identity::of(subject)) {
            true => Vec::new(),
            false => kstatus::SYSTEM.literals(subject).comparisons,
        }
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
