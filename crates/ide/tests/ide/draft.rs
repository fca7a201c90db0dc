use healthpad_ide::Status::{self, Degraded, Healthy, Progressing, Suspended};
use healthpad_ide::Workspace;

use crate::assist::findings;
use crate::what_if::example_cases;
use crate::{OVEN_CRD, ask, ide, oven, report_on, workspace};

fn draft(text: &str) -> String {
    ide().draft(&workspace("", text)).unwrap().script
}

/// The draft for `source` gives these statuses in the closed sandbox, and draws no finding.
#[track_caller]
fn judges(source: &str, cases: &[(&str, Status)]) {
    let script = draft(source);
    for &(rest, expected) in cases.iter().chain(&[("", Progressing)]) {
        let workspace = workspace(&script, &oven(rest));
        let report = report_on(&workspace);
        assert_eq!(report.outcome.status(), Some(expected), "{rest}\n{script}");
        assert_sound(&workspace);
    }
}

#[track_caller]
fn assert_sound(workspace: &Workspace) {
    let script = workspace.text(Workspace::SCRIPT);
    assert_eq!(findings(workspace), [], "{script}");
    assert_eq!(
        ide().what_if(&ask(workspace)).unwrap().findings,
        [],
        "{script}"
    );
}

#[test]
fn conditions_are_read_by_type_reason_and_generation() {
    let ready = "status: {conditions: [{type: Jammed, status: 'False'}, {type: Stalled, status: 'False'}, {type: Ready, status: 'True'}]}";
    let starting = "status: {conditions: [{type: Ready, status: 'False', reason: Preheating}]}";
    judges(
        &oven(ready),
        &[
            (ready, Healthy),
            (
                &ready.replace("Stalled, status: 'False'", "Stalled, status: 'True'"),
                Degraded,
            ),
            (
                "status: {conditions: [{type: Ready, status: 'False', reason: NoGas}]}",
                Degraded,
            ),
            (
                "status: {conditions: [{type: Ready, status: 'True', observedGeneration: 1}]}",
                Progressing,
            ),
        ],
    );
    judges(&oven(starting), &[(starting, Progressing)]);
    judges(&oven("spec: {}"), &[(ready, Healthy)]);
}

#[test]
fn a_phase_is_read_in_its_own_letter_case() {
    judges(
        &oven("status: {state: ONLINE}"),
        &[
            ("status: {state: ONLINE}", Healthy),
            ("status: {state: FAILED}", Degraded),
            ("status: {state: OTHER}", Progressing),
        ],
    );
}

#[test]
fn less_usual_names_are_a_last_resort() {
    for rest in [
        "status: {desiredState: Up, current-state: Ready}",
        "status: {conditions: [{type: Discoverable, status: 'True'}]}",
    ] {
        judges(&oven(rest), &[(rest, Healthy)]);
    }
}

#[test]
fn a_draft_reads_only_the_fields_of_a_condition_that_its_crd_declares() {
    let conditions = "                conditions:
                  type: array
                  items:
                    type: object
                    properties: { type: { type: string, enum: [Available, Stalled] }, status: { type: string } }
";
    let crd = format!("{OVEN_CRD}{conditions}");
    let available = "status: {conditions: [{type: Available, status: 'True'}]}";
    let stalled = "status: {conditions: [{type: Stalled, status: 'True'}]}";
    judges(&crd, &[(available, Healthy), (stalled, Degraded)]);
    let mut workspace = workspace(&draft(&crd), &oven(available));
    workspace.set_file(Workspace::CRD, crd);
    assert_sound(&workspace);
}

#[test]
fn counters_and_flags_will_do() {
    let counted = "spec: {replicas: 2}\nstatus: {replicas: 2, readyReplicas: 2}";
    judges(
        &oven(counted),
        &[(counted, Healthy), ("status: {replicas: 2}", Progressing)],
    );
    judges(
        &oven("status: {operational: false}"),
        &[
            ("status: {operational: true}", Healthy),
            ("status: {operational: false}", Progressing),
        ],
    );
}

#[test]
fn a_crd_gives_its_enum_and_its_pause_flag() {
    judges(
        OVEN_CRD,
        &[
            ("status: {phase: Heating}", Progressing),
            ("status: {phase: Ready, observedGeneration: 2}", Healthy),
            ("status: {phase: Ready, observedGeneration: 1}", Progressing),
            ("status: {phase: Failed}", Degraded),
            ("spec: {paused: true}", Suspended),
        ],
    );
    let mut with_crd = workspace("", &oven(""));
    with_crd.set_file(Workspace::CRD, OVEN_CRD);
    assert_eq!(ide().draft(&with_crd).unwrap().script, draft(OVEN_CRD));
}

#[test]
fn odd_names_stay_text() {
    let odd = r#"status: {phase: "ready\" ]] \\ end\né"}"#;
    judges(
        &oven(odd).replace("kind: Oven", "kind: \"x\\nerror()\""),
        &[(odd, Healthy)],
    );
    judges(
        &oven("status: {phase: end}"),
        &[("status: {phase: end}", Progressing)],
    );
}

#[test]
fn a_draft_for_any_example_is_sound() {
    for (_, _, resource) in example_cases() {
        assert_sound(&workspace(&draft(&resource), &resource));
    }
}
