//! Eno: a resource is ready when every check in its annotations passes.

mod annotations;
mod readiness;
mod steps;

use healthpad_cel::{Environment, Expression, Library, Release, Session, Type, Variable};
use healthpad_check::vocabulary::path_of;
use healthpad_check::{CheckFile, Features, Language, Status, Subcommand, SystemInfo};
use healthpad_manifest::{Diagnostic, Path, Resource, TextFile, Tree};
use serde_json::Value;

use crate::expressions::{CelSystem, Reader, Rules, Ruling};
use annotations::{Annotations, PREFIX, find_annotations};
pub use readiness::{NamedCheck, Readiness, Ready};

pub static INFO: SystemInfo = SystemInfo {
    id: "eno",
    name: "Eno",
    mirrors: ("Eno at commit 25d82832", ""),
    check: Some(CheckFile {
        name: "eno.yaml",
        language: Language::Cel,
        prompt: "Paste the eno.azure.io/readiness annotations, or leave this empty if the resource has them.",
        clues: &[PREFIX],
        introduction: "These are Eno's readiness annotations.",
        on_resource: Some("This resource has Eno's readiness annotations."),
    }),
    suite_file: "eno_test.yaml",
    statuses: &[
        ("Ready", Status::Healthy),
        ("Not ready", Status::Progressing),
    ],
    features: Features {
        hides_errors: true,
        is_two_valued: true,
        ..Features::NONE
    },
    subcommand: Some(Subcommand {
        about: "Show whether Eno would find each resource ready",
        examples: "Examples:
  healthpad eno resource.yaml                     the resource holds its own annotations
  healthpad eno live.yaml --check annotations.yaml",
        check_help: "The readiness annotations, if the resources do not have them",
    }),
};

pub static ENVIRONMENT: Environment = Environment {
    name: "Eno",
    libraries: &[
        Library::Strings,
        Library::Base64,
        Library::Lists,
        Library::Json,
        Library::QuantityTexts,
    ],
    variables: &[
        Variable::new("self", Type::Dyn, "The live object."),
        Variable::new(
            "composition",
            Type::Dyn,
            "Always blank in a readiness check.",
        ),
        Variable::new(
            "pathManagedByEno",
            Type::BOOL,
            "Never set in a readiness check.",
        )
        .or_else("Eno sets `pathManagedByEno` elsewhere, never in a readiness check."),
    ],
    object: Some("self"),
    checks_types: true,
    cel_go: Release::V0_29,
    peers: crate::ENVIRONMENTS,
};

pub const SYSTEM: CelSystem<Eno> = CelSystem::NEW;

/// None if the annotations are on the resource.
pub struct Eno(Option<Annotations>);

impl Rules for Eno {
    const INFO: &'static SystemInfo = &INFO;
    const ENVIRONMENT: &'static Environment = &ENVIRONMENT;
    const REJECTION_KEY: &'static str = "rejected";

    type Detail = Readiness;

    fn recognises(document: &Tree) -> bool {
        !find_annotations(document).is_empty()
    }

    fn read(documents: &[Tree], reader: &mut Reader) -> Result<Eno, Diagnostic> {
        Annotations::read(documents, reader).map(Eno)
    }

    /// No subject means that the resource does not exist yet.
    fn judge(
        &self,
        subjects: &[Resource],
        now: i64,
        session: &mut Session,
    ) -> Result<Ruling<Readiness>, Diagnostic> {
        let resource = subjects.first().copied();
        let annotations = match &self.0 {
            Some(annotations) => annotations,
            None => &resource
                .map(Annotations::of)
                .transpose()?
                .unwrap_or_default(),
        };
        readiness::judge(annotations, resource, now, session)
    }

    fn own_fields(&self, subject: &Value) -> Vec<Path> {
        let annotations = subject["metadata"]["annotations"].as_object();
        let keys = annotations.into_iter().flat_map(|map| map.keys());
        keys.filter(|key| key.starts_with(PREFIX))
            .map(|key| path_of(&["metadata", "annotations", key]))
            .collect()
    }

    fn diagnostics(&self, _: &TextFile) -> Vec<Diagnostic> {
        let all = self.0.iter().flat_map(|annotations| &annotations.warnings);
        all.cloned().map(Diagnostic::as_warning).collect()
    }

    fn expressions(&self, _: &Value) -> Vec<&Expression> {
        let checks = self.0.iter().flat_map(|annotations| &annotations.checks);
        checks.map(|(_, expression)| expression).collect()
    }
}
