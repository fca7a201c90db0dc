use healthpad_ide::Status::{self, Degraded, Healthy, Progressing, Suspended};
use healthpad_ide::{Drafted, Workspace};

use crate::assist::findings;
use crate::what_if::example_cases;
use crate::{OVEN_CRD, ask, ide, oven, report_on, workspace};

const ROLLOUT: &str = include_str!("../../../../examples/rollout.yaml");

fn draft(text: &str) -> String {
    ide().draft(&workspace("", text)).unwrap().script
}

fn guesses(text: &str) -> String {
    ide()
        .draft(&workspace("", text))
        .unwrap()
        .guesses
        .join("\n")
}

/// Each is a type, a status and perhaps a reason, as in `Ready False Preheating, Paused True`.
fn conditions(list: &str) -> String {
    let condition = |words: &str| {
        let fields = ["type", "status", "reason"].iter().zip(words.split(' '));
        Vec::from_iter(fields.map(|(key, word)| format!("{key}: '{word}'"))).join(", ")
    };
    let all = Vec::from_iter(list.split(", ").map(condition));
    format!("conditions: [{{{}}}]", all.join("}, {"))
}

fn status(list: &str) -> String {
    format!("status: {{{}}}", conditions(list))
}

/// The draft from the first of these gives each its status.
#[track_caller]
fn foresees(cases: &[(String, Status)]) {
    let cases = Vec::from_iter(cases.iter().map(|(rest, status)| (rest.as_str(), *status)));
    judges(&oven(cases[0].0), &cases);
}

fn from_cases(cases: &[(&str, Status)]) -> Drafted {
    let (mut workspace, mut suite) = (Workspace::default(), String::from("tests:\n"));
    for (at, (rest, status)) in cases.iter().enumerate() {
        let file = format!("testdata/case{at}.yaml");
        workspace.set_file(&file, oven(rest));
        suite += &format!("- {{inputPath: {file}, healthStatus: {{status: {status}}}}}\n");
    }
    workspace.set_file(Workspace::SUITE, suite);
    ide().draft(&workspace).unwrap()
}

fn verdict(script: &str, rest: &str) -> Status {
    let report = report_on(&workspace(script, &oven(rest)));
    report.outcome.status().unwrap()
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
                Progressing,
            ),
            (
                "status: {conditions: [{type: Ready, status: 'False', reason: InvalidSpec}]}",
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
    let available = "status: {phase: Ready, conditions: [{type: Available, status: 'True'}]}";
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
        &[("status: {phase: end}", Healthy)],
    );
}

#[test]
fn a_draft_for_any_example_is_sound() {
    for (_, _, resource) in example_cases() {
        assert_sound(&workspace(&draft(&resource), &resource));
    }
}

#[test]
fn being_up_outranks_having_been_reconciled() {
    let with = |up| {
        status(&format!(
            "AllBurnersReady {up}, DoorAvailable {up}, ReconcileSuccess True"
        ))
    };
    foresees(&[(with("True"), Healthy), (with("False"), Progressing)]);
}

#[test]
fn a_pause_or_a_failure_counts_even_while_ready() {
    foresees(&[
        (status("Ready True, Paused False, Fallback False"), Healthy),
        (status("Ready True, Paused True, Fallback False"), Suspended),
        (status("Ready True, Paused False, Fallback True"), Degraded),
    ]);
}

#[test]
fn nested_conditions_must_hold_for_each_parent() {
    let parents = |lists: &[&str]| {
        let each = lists.iter().map(|list| format!("{{{}}}", conditions(list)));
        format!("status: {{parents: [{}]}}", Vec::from_iter(each).join(", "))
    };
    foresees(&[
        (parents(&["Accepted True"]), Healthy),
        (
            parents(&["Accepted True", "Accepted False NotAllowed"]),
            Degraded,
        ),
        (
            parents(&["Accepted True", "Accepted False Pending"]),
            Progressing,
        ),
        (parents(&[]), Progressing),
    ]);
}

#[test]
fn a_normal_start_is_no_failure() {
    foresees(&[
        (status("Ready True Ready"), Healthy),
        (
            status("Issuing True DoesNotExist, Ready False DoesNotExist"),
            Progressing,
        ),
        (
            status("Reconciling True Retrying, Ready False Failed"),
            Progressing,
        ),
    ]);
}

#[test]
fn a_state_beside_the_conditions_must_agree() {
    for field in [
        "state: X",
        "health: X",
        "lastOperation: {state: X}",
        "racks: [{health: X}]",
    ] {
        let with = |word| {
            format!(
                "status: {{{}, {}}}",
                field.replace('X', word),
                conditions("Ready True")
            )
        };
        foresees(&[
            (with("Healthy"), Healthy),
            (with("Warming"), Progressing),
            (with("Unhealthy"), Degraded),
        ]);
    }
}

#[test]
fn a_failure_is_expected_in_the_words_of_the_success() {
    foresees(&[
        (status("BakeSucceeded True"), Healthy),
        (status("BakeFailed True"), Degraded),
    ]);
    let state = |word| format!("status: {{state: STATE_{word}}}");
    foresees(&[(state("ACTIVE"), Healthy), (state("FAILED"), Degraded)]);
}

#[test]
fn what_is_not_understood_or_not_seen_is_said() {
    let odd = "status: {state: AtFullHeat}";
    judges(&oven(odd), &[(odd, Healthy)]);
    assert!(guesses(&oven(odd)).contains("It takes `AtFullHeat` in `status.state` for Healthy"));
    let unseen = "It waits for the `Ready` condition";
    assert!(guesses(&oven("spec: {}")).contains(unseen));
    assert!(!guesses(&oven(&status("Ready True"))).contains(unseen));
    assert!(guesses(&oven(&status("Ready False"))).contains("Nothing given is Healthy"));
}

#[test]
fn cases_are_passed_by_a_rule_that_outlasts_names_and_messages() {
    let door =
        |door, message| format!("status: {{phase: Ready, door: {door}, message: {message}}}");
    let cases = [
        (&*door("Shut", "fine"), Healthy),
        (&*door("Jammed", "stuck"), Degraded),
    ];
    let draft = from_cases(&cases);
    assert!(
        draft
            .guesses
            .join("\n")
            .contains("Degraded when `status.door` is `Jammed`")
    );
    assert_eq!(verdict(&draft.script, &door("Jammed", "fine")), Degraded);
    assert_eq!(verdict(&draft.script, &door("Shut", "stuck")), Healthy);
    assert_sound(&workspace(&draft.script, &oven(cases[0].0)));
}

#[test]
fn a_learnt_failure_does_not_catch_a_new_resource() {
    let (ready, held) = (status("Ready True"), status("Held True"));
    let script = from_cases(&[(&ready, Healthy), (&held, Degraded)]).script;
    assert_eq!(verdict(&script, &held), Degraded);
    assert_eq!(verdict(&script, ""), Progressing);
}

#[test]
fn cases_that_cannot_be_told_apart_are_named() {
    let draft = from_cases(&[
        (
            "status: {phase: Ready, message: All is well, at: '2026-01-01T10:00:00Z'}",
            Healthy,
        ),
        (
            "status: {phase: Ready, message: It burns, at: '2026-01-01T11:00:00Z'}",
            Degraded,
        ),
    ]);
    let shortfalls = draft.guesses[..draft.shortfalls].join("\n");
    assert!(
        shortfalls.contains("cannot tell `case1.yaml` from `case0.yaml`"),
        "{shortfalls}"
    );
    assert!(!draft.script.contains("2026"));
}

#[test]
fn a_recording_is_healthy_where_it_has_settled_unless_a_step_is_marked() {
    let mut workspace = workspace("", ROLLOUT);
    let redraft = |workspace: &mut Workspace| {
        workspace.set_file(Workspace::SCRIPT, ide().draft(workspace).unwrap().script);
        let replayed = ide().replayed(&ask(workspace));
        let verdicts = String::from_iter(replayed.steps.iter().map(|step| &step.word[..1]));
        (verdicts, replayed)
    };
    let (verdicts, replayed) = redraft(&mut workspace);
    assert_eq!((&*verdicts, replayed.findings.len()), ("PPPHPPH", 0));
    workspace.mark_step(replayed.steps[1].fingerprint, Some(Degraded));
    assert_eq!(redraft(&mut workspace).0, "PDPHPPH");
}

#[test]
fn a_case_that_is_healthy_on_an_old_status_is_followed_with_a_remark() {
    for (generation, is_old) in [(1, true), (2, false)] {
        let rest = format!("status: {{phase: Ready, observedGeneration: {generation}}}");
        let draft = from_cases(&[(&rest, Healthy)]);
        assert_eq!(verdict(&draft.script, &rest), Healthy);
        assert_eq!(draft.guesses.concat().contains("an earlier spec"), is_old);
    }
}
