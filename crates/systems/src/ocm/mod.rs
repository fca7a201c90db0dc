//! Open Cluster Management: rules give each manifest of a ManifestWork its conditions, and those
//! add up to the work's.

mod conditions;
mod matching;
mod rules;
mod status;
mod steps;
mod work;

use healthpad_cel::{Environment, Expression, Library, Release, Session, Type, Variable};
use healthpad_check::vocabulary::path_of;
use healthpad_check::{CheckFile, Features, Language, Subcommand, SystemInfo};
use healthpad_manifest::{Diagnostic, Path, Resource, TextFile, Tree};
use serde_json::{Value, json};

use crate::expressions::{CelSystem, Reader, Rules, Ruling};
pub use status::{Aggregate, Condition, ManifestStatus, RuleResult, WorkStatus};
pub use work::Work;

pub static INFO: SystemInfo = SystemInfo {
    id: "ocm",
    name: "OCM",
    mirrors: ("OCM at commit 00f84c32", ""),
    check: Some(CheckFile {
        name: "ocm.yaml",
        language: Language::Cel,
        prompt: "Paste a ManifestWork. Its live objects go in the other pane, with --- between them.",
        clues: &["manifests", "manifestConfigs", "ManifestWork"],
        introduction: "This is a ManifestWork of Open Cluster Management.",
        on_resource: None,
    }),
    suite_file: "ocm_test.yaml",
    statuses: &[],
    features: Features {
        judges_together: true,
        ..Features::NONE
    },
    subcommand: Some(Subcommand {
        about: "Show the conditions that Open Cluster Management would give a ManifestWork",
        examples: "Example:
  healthpad ocm live-objects.yaml --check manifestwork.yaml",
        check_help: "The ManifestWork",
    }),
};

pub static ENVIRONMENT: Environment = Environment {
    name: "OCM",
    libraries: &[
        Library::Strings,
        Library::Optionals,
        Library::Kubernetes,
        Library::Conditions,
    ],
    variables: &[
        Variable::new("object", Type::Dyn, "The live object."),
        Variable::new(
            "result",
            Type::BOOL,
            "The rule's result. Only in a messageExpression.",
        )
        .or_else("`result` exists only in a `messageExpression`."),
    ],
    object: Some("object"),
    checks_types: true,
    cel_go: Release::V0_29,
    peers: crate::ENVIRONMENTS,
};

pub const SYSTEM: CelSystem<Work> = CelSystem::NEW;

impl Rules for Work {
    const INFO: &'static SystemInfo = &INFO;
    const ENVIRONMENT: &'static Environment = &ENVIRONMENT;
    const WAITS_THROUGH_ERRORS: bool = false;

    type Detail = WorkStatus;

    fn recognises(document: &Tree) -> bool {
        work::find_spec(document).is_some()
    }

    fn read(documents: &[Tree], reader: &mut Reader) -> Result<Work, Diagnostic> {
        Work::read(documents, reader)
    }

    fn judge(
        &self,
        subjects: &[Resource],
        _: i64,
        session: &mut Session,
    ) -> Result<Ruling<WorkStatus>, Diagnostic> {
        status::judge(self, subjects, session)
    }

    fn diagnostics(&self, file: &TextFile) -> Vec<Diagnostic> {
        let mut session = Session::new(&ENVIRONMENT, file.clone(), false);
        let too_large = self.warn_of_mistakes(&mut session).err();
        session.warnings.into_iter().chain(too_large).collect()
    }

    fn expressions(&self, _: &Value) -> Vec<&Expression> {
        let rules = self.configs.iter().flat_map(|config| &config.rules);
        rules.flat_map(|rule| &rule.expressions).collect()
    }

    fn subjects(&self) -> Vec<Value> {
        let subject = |manifest: &work::Manifest| {
            let id = &manifest.identity;
            let mut metadata = json!({ "name": id.name });
            if !id.namespace.is_empty() {
                metadata["namespace"] = id.namespace.as_str().into();
            }
            json!({ "apiVersion": manifest.api_version, "kind": id.kind, "metadata": metadata })
        };
        self.manifests.iter().map(subject).collect()
    }

    fn own_fields(&self, _: &Value) -> Vec<Path> {
        ["name", "namespace"]
            .map(|key| path_of(&["metadata", key]))
            .into()
    }
}
