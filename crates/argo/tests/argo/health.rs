//! From a script's result to a verdict. Expected values are what Argo CD gives.

use healthpad_argo::{Assessment, HealthScript, Settings};
use healthpad_check::{Source, Status};
use serde_json::{Value, json};

const INVALID: &str = "Lua returned an invalid health status";

fn assess(script: &str, resource: Value) -> Assessment {
    let settings = Settings::new(false, 0);
    HealthScript::new(script)
        .unwrap()
        .assess(&resource, settings)
}

#[track_caller]
fn check(returned: &[&str], status: Status, message: &str) {
    for returned in returned {
        let verdict = assess(&format!("return {returned}"), json!({}))
            .result
            .unwrap();
        assert_eq!(
            (verdict.status, verdict.message.as_str()),
            (status, message),
            "{returned}"
        );
    }
}

#[test]
fn the_six_statuses_pass_with_their_message() {
    for status in Status::VALID {
        check(
            &[&format!(
                "{{status = '{status}', message = 'm', more = {{}}}}"
            )],
            status,
            "m",
        );
    }
}

#[test]
fn field_names_match_in_any_case_and_the_last_in_order_counts() {
    check(
        &[
            "{Status = 'Healthy', MESSAGE = 'm'}",
            "{status = 'Healthy', Status = 'Degraded', message = 'm'}",
        ],
        Status::Healthy,
        "m",
    );
}

#[test]
fn any_other_status_is_invalid() {
    check(
        &[
            "{status = 'healthy'}",
            "{status = ''}",
            "{status = 'Healthy '}",
            "{message = 'm'}",
        ],
        Status::Unknown,
        INVALID,
    );
}

#[test]
fn what_does_not_fit_the_fields_is_an_empty_status() {
    let returned = [
        "",
        "nil",
        "{}",
        "{'Healthy'}",
        "{status = true}",
        "{status = 'Healthy', message = 3}",
        "{status = 'Healthy'}, nil",
    ];
    check(&returned, Status::Empty, "");
}

#[test]
fn anything_but_a_table_is_an_error() {
    for (returned, name) in [
        ("'Healthy'", "string"),
        ("1", "number"),
        ("false", "boolean"),
        ("print", "function"),
    ] {
        let error = assess(&format!("return {returned}"), json!({}))
            .result
            .unwrap_err();
        assert_eq!(
            error.text,
            format!("expect table output from Lua script, not {name}")
        );
    }
}

#[test]
fn an_error_says_whether_open_libraries_would_mend_it() {
    let needs = |script| {
        assess(script, json!({}))
            .result
            .unwrap_err()
            .needs_open_libs
    };
    assert!(needs(
        "return {status = 'Healthy', message = ('a'):upper()}"
    ));
    assert!(!needs(
        "return {status = 'Healthy', message = ('a'):upper() .. obj.a.b}"
    ));
}

#[test]
fn no_script_runs_on_a_resource_that_is_being_deleted() {
    let is_pending = |time: &str, finalizers: Value| {
        let resource = json!({"metadata": {"deletionTimestamp": time, "finalizers": finalizers}});
        assess("this is no Lua", resource)
            .result
            .is_ok_and(|verdict| {
                (verdict.status, verdict.message.as_str(), verdict.source)
                    == (
                        Status::Progressing,
                        "Pending deletion",
                        Source::PendingDeletion,
                    )
            })
    };
    let (time, hook) = ("2026-01-15T12:00:00Z", "argocd.argoproj.io/hook-finalizer");
    assert!(is_pending(time, json!(null)));
    assert!(is_pending("2026-01-15T12:00:00.5+05:30", json!(["other"])));
    assert!(!is_pending(time, json!(["other", hook])));
    for unset in [
        "",
        "yesterday",
        "2026-01-15",
        "2026-13-15T12:00:00Z",
        "0001-01-01T00:00:00Z",
    ] {
        assert!(!is_pending(unset, json!(null)), "{unset}");
    }
}
