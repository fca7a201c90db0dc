use healthpad_systems::eno::{Eno, Readiness, Ready};

use crate::{RESOURCE_FILE, evaluate, judge, try_judge, warnings_of};

const DISK: &str = "
kind: Disk
status:
  conditions:
  - {type: Bound, status: 'True', reason: Done, lastTransitionTime: '2025-05-01T08:00:00Z'}
  - {type: Formatted, status: 'True', reason: Done, lastTransitionTime: '2025-05-01T11:30:00+02:00'}
  - {type: Timeless, status: 'True', reason: Done}
  - {type: Reasonless, status: 'True'}
";

fn readiness(check: &str, resource: &str) -> Readiness {
    evaluate::<Eno>(check, resource).ruling.detail.unwrap()
}

fn waiting_for(types: &[&str]) -> String {
    let line = |name| {
        format!(
            "eno.azure.io/readiness-{name}: self.status.conditions.filter(c, c.type == '{name}')\n"
        )
    };
    types.iter().map(line).collect()
}

#[test]
fn a_boolean_gives_the_clock_and_is_not_precise() {
    assert_eq!(
        readiness("eno.azure.io/readiness: 'true'", DISK).ready,
        Some(Ready::default())
    );
}

#[test]
fn the_latest_precise_time_wins_even_over_the_clock() {
    let check = waiting_for(&["Formatted", "Bound"]) + "eno.azure.io/readiness: 'true'";
    let ready = readiness(&check, DISK).ready.unwrap();
    assert_eq!(ready.time.as_deref(), Some("2025-05-01T09:30:00Z"));
    assert_eq!(ready.condition.unwrap(), "Formatted");
}

#[test]
fn a_condition_without_a_time_is_precise_at_the_clock() {
    let ready = readiness(&waiting_for(&["Bound", "Timeless"]), DISK)
        .ready
        .unwrap();
    assert_eq!((ready.time, &*ready.condition.unwrap()), (None, "Timeless"));
}

#[test]
fn one_unmet_check_holds_the_resource_back() {
    let readiness = readiness(&waiting_for(&["Reasonless", "Bound", "Absent"]), DISK);
    assert_eq!(
        (readiness.ready, readiness.unmet),
        (None, vec!["Absent".into(), "Reasonless".into()])
    );
}

#[test]
fn without_checks_even_an_absent_resource_is_ready() {
    for resource in [DISK, "", "# not created yet\n"] {
        assert_eq!(readiness("", resource).ready, Some(Ready::default()));
    }
}

#[test]
fn an_absent_resource_fails_every_check() {
    let readiness = readiness("eno.azure.io/readiness: 'true'", "");
    assert_eq!(readiness.unmet, ["default"]);
    assert_eq!(
        readiness.log.unwrap(),
        "resource is not ready because it does not exist yet"
    );
}

#[test]
fn results_that_look_ready_and_are_not_get_a_warning() {
    for expression in [
        "self.status.conditions",
        "self.status.conditions[0]",
        "self.kind",
    ] {
        let report = judge(
            "eno",
            &format!("eno.azure.io/readiness: {expression}"),
            DISK,
        );
        assert_eq!(
            (report.outcome.word().unwrap(), warnings_of(&report).len()),
            ("Not ready", 1),
            "{expression}"
        );
    }
}

#[test]
fn a_hidden_error_is_marked_in_the_resource_that_holds_the_annotation() {
    let resource = "metadata:\n  annotations:\n    eno.azure.io/readiness: 1 == self.status.size\n";
    assert_eq!(
        readiness("", resource).checks[0].hidden_error.as_deref(),
        Some("no such key: status")
    );
    let report = judge("eno", "", resource);
    let error = report.errors().next().unwrap();
    assert_eq!(
        (&*error.file, &resource[error.span().unwrap()]),
        (RESOURCE_FILE, "self.status")
    );
}

#[test]
fn an_unquoted_annotation_is_refused_on_its_line() {
    let error = try_judge("eno", "a: b\neno.azure.io/readiness-group: 2", DISK).unwrap_err();
    assert_eq!(error.location.unwrap().line, 2);
    assert!(error.message.contains("Put it in quotes"));
}

#[test]
fn a_time_that_eno_cannot_read_gets_a_warning() {
    let warnings = |resource| warnings_of(&judge("eno", &waiting_for(&["Bound"]), resource));
    assert_eq!(warnings(DISK), []);
    let spaced = DISK.replace("01T08", "01 08");
    assert!(
        warnings(&spaced)[0]
            .message
            .starts_with("`status.conditions[0]` has no valid")
    );
}
