//! The systems, and their CEL, through the crate's public functions.

mod diagnostics;
mod eno;
mod explaining;
mod flux;
mod kstatus;
mod language;
mod limits;
mod ocm;

use healthpad_cel::Run;
use healthpad_check::{Options, Outcome, Report, Sources, subjects};
use healthpad_manifest::{Diagnostic, TextFile};
use healthpad_systems::expressions::{Compiled, Evaluation, Rules};
use healthpad_systems::{EVERY, eno::Eno, flux::Entries, ocm::Work};
use serde_json::json;

/// 2026-01-15T12:00:00Z.
const NOW: i64 = 1_768_478_400;

/// What the expressions in `tables/` see.
const OBJECT: &str = "{apiVersion: v1, kind: Box, metadata: {name: one},
  s: abc, i: 3, d: 0.5, 'n': null, b: true, l: [1, 2], ls: [a], m: {k: 1}, e: []}";

const CEL_SYSTEMS: [&str; 3] = ["eno", "ocm", "flux"];
const CHECK_FILE: &str = "check.yaml";
const RESOURCE_FILE: &str = "resource.yaml";

/// The first verdict on a text, or why it is refused.
fn try_judge(system: &str, check: &str, resource: &str) -> Result<Report, Diagnostic> {
    let system = EVERY
        .iter()
        .find(|known| known.info().id == system)
        .unwrap();
    let check = system.load(Sources::bare(Some(TextFile::new(CHECK_FILE, check))))?;
    let file = TextFile::new(RESOURCE_FILE, resource);
    let first = subjects::of(system.info(), &*check, &file).next().unwrap();
    let report = subjects::judge(&*check, &first, &file, Options::at(NOW).explained());
    match report.outcome {
        Outcome::Refused(cause) => Err(cause),
        _ => Ok(report),
    }
}

fn judge(system: &str, check: &str, resource: &str) -> Report {
    try_judge(system, check, resource).unwrap()
}

fn warnings_of(report: &Report) -> Vec<Diagnostic> {
    let all = report.diagnostics.iter().cloned();
    all.filter(|found| !found.is_error()).collect()
}

/// The same verdict in the system's own terms.
fn evaluate<R: Rules>(check: &str, resource: &str) -> Evaluation<R::Detail> {
    let check = Compiled::<R>::read(TextFile::new(CHECK_FILE, check)).unwrap();
    let file = TextFile::new(RESOURCE_FILE, resource);
    let first = subjects::of(R::INFO, &check, &file).next().unwrap();
    let subjects = subjects::written(&first, &file).unwrap();
    check
        .evaluate(&subjects, Options::at(NOW).explained())
        .unwrap()
}

/// A check of [`OBJECT`] that holds just this expression.
fn check_of(system: &str, expression: &str) -> String {
    let check = match system {
        "eno" => json!({ "eno.azure.io/readiness": expression }),
        "flux" => json!([{ "apiVersion": "v1", "kind": "Box", "current": expression }]),
        "ocm" => json!({
            "workload": { "manifests": [{ "apiVersion": "v1", "kind": "Box", "metadata": { "name": "one" } }] },
            "manifestConfigs": [{
                "resourceIdentifier": { "resource": "boxes", "name": "*" },
                "conditionRules": [{ "condition": "Ready", "type": "CEL", "celExpressions": [expression] }],
            }],
        }),
        _ => panic!("{system} runs no CEL"),
    };
    check.to_string()
}

fn judge_expression(system: &str, expression: &str) -> Report {
    judge(system, &check_of(system, expression), OBJECT)
}

/// The error is the system's reason for rejecting the expression.
fn run_expression(system: &str, expression: &str) -> Result<Run, String> {
    fn first_run<R: Rules>(check: &str) -> Result<Run, String> {
        let Evaluation {
            ruling,
            mut session,
        } = evaluate::<R>(check, OBJECT);
        ruling.detail.map(|_| session.runs.remove(0))
    }
    let check = check_of(system, expression);
    match system {
        "eno" => first_run::<Eno>(&check),
        "ocm" => first_run::<Work>(&check),
        _ => first_run::<Entries>(&check),
    }
}
