//! kstatus: the fixed rules by which Flux and other tools tell whether an object is ready.
//!
//! The rules in `common` come first. If they leave it open, `kinds` has one rule for each kind.

mod assessment;
mod common;
mod conditions;
mod decision;
mod field;
mod job;
mod kinds;
mod pod;
mod simple;
mod strict;
mod workloads;

use healthpad_check::notes::Words;
use healthpad_check::probe::Probe;
use healthpad_check::{
    Breakdown, Check, Features, Form, Options, Outcome, Report, Sources, Subcommand, System,
    SystemInfo,
};
use healthpad_manifest::{Diagnostic, Resource};
use serde_json::{Value, json};

pub use assessment::Assessment;
pub use decision::Status;
use kinds::Kind;

pub static INFO: SystemInfo = SystemInfo {
    id: "kstatus",
    name: "kstatus",
    mirrors: ("kstatus at fluxcd/cli-utils v1.2.1", ""),
    check: None,
    suite_file: "kstatus_test.yaml",
    statuses: &[
        Status::Current.entry(),
        Status::InProgress.entry(),
        Status::Failed.entry(),
        Status::Terminating.entry(),
        Status::Unknown.entry(),
    ],
    features: Features::NONE,
    subcommand: Some(Subcommand {
        about: "Show the status that the fixed rules of kstatus give each resource",
        examples: "Example:
  kubectl get deployments -o yaml | healthpad kstatus -",
        check_help: "",
    }),
};

pub const SYSTEM: Kstatus = Kstatus;

/// The system and its check in one, since there is nothing to load.
pub struct Kstatus;

/// What kstatus makes of an object at a time in Unix seconds.
pub fn assess(object: &Value, now: i64) -> Assessment {
    Assessment::by(object, now, |top| {
        common::check(top)?;
        (Kind::of(object).rule)(top)
    })
}

pub(crate) fn words_of(object: &Value) -> Words {
    Kind::of(object).words
}

/// What Flux makes of a Job. Its reader stands in for all of kstatus, the common rules included.
pub fn assess_job_as_flux(job: &Value) -> Assessment {
    // No rule for a Job reads the clock.
    Assessment::by(job, 0, job::as_flux)
}

/// The rules would call any YAML without one Current, though no cluster holds such a thing.
pub(crate) fn require_kind(object: Resource) -> Result<(), Diagnostic> {
    match object.identity().kind.is_empty() {
        true => Err(Diagnostic::new(healthpad_manifest::NO_KIND)),
        false => Ok(()),
    }
}

impl System for Kstatus {
    fn info(&self) -> &'static SystemInfo {
        &INFO
    }

    fn load<'a>(&self, _: Sources<'a>) -> Result<Box<dyn Check + 'a>, Diagnostic> {
        Ok(Box::new(Kstatus))
    }
}

impl Check for Kstatus {
    fn run(&self, subjects: &[Resource], options: Options) -> Report {
        let Some(&subject) = subjects.first() else {
            return Report::without_subject();
        };
        if let Err(cause) = require_kind(subject) {
            return Report::refused(cause);
        }
        let assessment = assess(subject.value, options.now);
        let json = || Breakdown::Json {
            own: json!({ "status": assessment.status.word(), "message": assessment.message }),
            trace: None,
        };
        Report {
            read_clock: assessment.read_clock,
            explanation: Some(assessment.explanation(subject)),
            breakdown: (options.form == Some(Form::Json)).then(json),
            effort: assessment.effort(),
            ..Report::on(subject, Outcome::Verdict(assessment.verdict()))
        }
    }

    fn probe(&self, subjects: &[Resource], now: i64) -> Probe {
        let (report, object) = (self.run(subjects, Options::at(now)), subjects[0].value);
        Probe::of(&report, object, words_of(object))
    }
}
