use serde_json::json;

use crate::support::{EXAMPLES, Project};

const SOUND: &str = "return { status = 'Healthy' }\n";
const OVEN_CRD: &str = include_str!("../../../check/tests/check/oven_crd.yaml");

#[test]
fn findings_are_shown_with_their_rule_and_fail_the_run() {
    let project = Project::with(&[
        ("a/health.lua", SOUND),
        ("b/health.lua", "\nreturn { status = 'healthy' }"),
    ]);
    let shown = [
        "error[invalid-status]",
        "health.lua:2:19",
        "1 finding in 2 scripts. --fix mends 1.",
    ];
    project.run("lint .").expect(1, &shown);
    project
        .run("lint a")
        .expect(0, &["No findings in 1 script."]);

    let mut lines = project
        .run("lint a b/health.lua --json")
        .expect(1, &[])
        .json();
    assert!(
        lines[0]["message"]
            .take()
            .as_str()
            .unwrap()
            .contains("Did you mean")
    );
    let expected = json!({
        "file": "b/health.lua", "rule": "invalid-status", "severity": "error",
        "line": 2, "column": 19, "message": null, "fixable": true,
    });
    assert_eq!(lines, [expected]);
}

#[test]
fn open_libs_applies_to_health_scripts_but_never_to_actions() {
    let script = "return { status = 'Healthy', message = string.lower('A') }";
    let project = Project::with(&[("health.lua", script), ("actions/stop/action.lua", script)]);
    project
        .run("lint health.lua")
        .expect(1, &["closed-library"]);
    project.run("lint health.lua --open-libs").expect(0, &[]);
    project
        .run("lint actions --open-libs")
        .expect(1, &["An action never has"]);
}

#[test]
fn fix_rewrites_only_what_it_mends_and_reports_the_rest() {
    let before = "\u{feff}x = obj.a != nil // is it there\r\nreturn { status = 'healthy', message = why }\r\n";
    let after = "\u{feff}x = obj.a ~= nil -- is it there\r\nreturn { status = 'Healthy', message = why }\r\n";
    let project = Project::with(&[("health.lua", before)]);
    project.run("lint health.lua").expect(1, &[]);
    assert_eq!(project.read("health.lua"), before);
    project
        .run("lint health.lua --fix")
        .expect(1, &["Applied 3 fixes", "undefined-name"]);
    assert_eq!(project.read("health.lua"), after);
    assert_eq!(project.path("").read_dir().unwrap().count(), 1);
}

#[test]
fn a_crd_rules_out_fields() {
    let script = "return { status = 'Healthy', message = obj.status.mesage }";
    let project = Project::with(&[
        ("health.lua", script),
        ("crd.yaml", OVEN_CRD),
        ("pod.yaml", "apiVersion: v1\nkind: Pod"),
    ]);
    project.run("lint health.lua").expect(0, &[]);
    project
        .run("lint health.lua --crd crd.yaml")
        .expect(1, &["unknown-field", "Did you mean `message`?"]);
    project
        .run("lint health.lua --crd pod.yaml")
        .expect(2, &["no CustomResourceDefinition"]);
}

#[test]
fn bad_input_is_refused_and_the_other_scripts_are_still_checked() {
    let deep = "(".repeat(100);
    let project = Project::with(&[
        ("deep.lua", &deep),
        ("empty/notes.txt", ""),
        ("bad.lua", "return 1"),
    ]);
    let ran = project.run("lint gone.lua deep.lua empty bad.lua --fix");
    ran.expect(
        2,
        &["no such file", "limit", "no .lua file", "invalid-result"],
    );
    assert_eq!(project.read("deep.lua"), deep);
    project.pipe(SOUND, "lint -").expect(0, &[]);
    project
        .pipe(SOUND, "lint - --fix")
        .expect(2, &["--fix needs a file"]);
}

#[test]
fn the_examples_draw_no_findings() {
    Project::with(&[])
        .run(&format!("lint {EXAMPLES}"))
        .expect(0, &["No findings"]);
}
