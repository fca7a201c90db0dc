//! Argo CD as one of healthpad's systems.

mod assist;
mod bare;
mod configured;
mod entry;
mod goals;
mod place;
mod probe;
mod tester;
mod uses;

use std::path::Path;

use healthpad_check::assist::{Completion, Hover, Samples};
use healthpad_check::suite::{Plan, Tester};
use healthpad_check::{
    Check, CheckFile, FULL_RUN, Features, Files, Language, Outcome, Report, Sources, System,
    SystemInfo,
};
use healthpad_manifest::{Diagnostic, Resource};

pub use crate::analysis::literals::of as texts_in;
use crate::{Assessment, HealthScript, SCRIPT_FILE, releases};
pub use bare::BareScript;
use configured::Configured;

// A report's effort is the fuel that its run burnt.
const _: () = assert!(cfg!(fuzzing) || healthpad_lua::FUEL == FULL_RUN);

pub static INFO: SystemInfo = SystemInfo {
    id: "argocd",
    name: "Argo CD",
    mirrors: ("Argo CD 3.6", " (in development, commit 37ee0097)"),
    check: Some(CheckFile {
        name: SCRIPT_FILE,
        language: Language::Lua,
        prompt: "Paste a health.lua, or drop the file here.",
        clues: &[],
        introduction: "This is a health script for Argo CD.",
        on_resource: None,
    }),
    suite_file: "health_test.yaml",
    statuses: &[],
    features: Features {
        lookup: true,
        actions: true,
        releases: &releases::SUPPORTED,
        ..Features::NONE
    },
    subcommand: None,
};

pub const SYSTEM: ArgoCd = ArgoCd;

pub struct ArgoCd;

impl System for ArgoCd {
    fn info(&self) -> &'static SystemInfo {
        &INFO
    }

    fn load<'a>(&self, sources: Sources<'a>) -> Result<Box<dyn Check + 'a>, Diagnostic> {
        let Sources {
            check,
            open_libs,
            release,
            cluster,
        } = sources;
        let release = releases::or_default(release);
        Ok(match cluster {
            Some(cluster) => Box::new(Configured::new(cluster, check, open_libs, release)),
            None => Box::new(BareScript::new(
                check.unwrap_or_default(),
                open_libs == Some(true),
                release,
            )?),
        })
    }

    fn tester<'a>(
        &self,
        files: &'a dyn Files,
        folder: &'a Path,
        plan: Plan,
    ) -> Result<Box<dyn Tester + 'a>, Diagnostic> {
        Ok(Box::new(tester::TreeTester::new(files, folder, plan)))
    }

    fn complete(&self, script: &str, offset: usize, samples: &Samples) -> Option<Completion> {
        assist::complete(script, offset, samples)
    }

    fn hover(&self, script: &str, offset: usize, samples: &Samples) -> Option<Hover> {
        assist::hover(script, offset, samples)
    }
}

/// Whether a text is Lua, with something to run.
pub fn is_script(text: &str) -> bool {
    HealthScript::new(text).is_ok_and(|script| script.script().is_some())
}

fn report(assessment: Assessment, subject: Resource) -> Report {
    Report {
        was_stopped: assessment
            .result
            .as_ref()
            .is_err_and(|error| error.is_timeout),
        diagnostics: assessment.warnings,
        output: assessment.output,
        read_clock: assessment.read_clock,
        ..Report::on(subject, Outcome::from(assessment.result))
    }
}
