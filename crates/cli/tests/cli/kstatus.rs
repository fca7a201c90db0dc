use crate::support::Project;

const BOUND: &str = "{apiVersion: v1, kind: PersistentVolumeClaim, status: {phase: Bound}}";
const LEAVING: &str =
    "{apiVersion: a.io/v1, kind: A, metadata: {deletionTimestamp: '2026-01-15T12:00:00Z'}}";

fn project() -> Project {
    Project::with(&[("bound.yaml", BOUND), ("leaving.yaml", LEAVING)])
}

#[test]
fn each_file_gets_its_status_and_message() {
    let verdicts = project()
        .run("kstatus bound.yaml leaving.yaml --json")
        .json();
    let said = |at: usize| ["status", "message", "health"].map(|key| verdicts[at][key].clone());
    assert_eq!(said(0), ["Current", "PVC is Bound", "Healthy"]);
    assert_eq!(
        said(1),
        [
            "Terminating",
            "Resource scheduled for deletion",
            "Progressing"
        ]
    );
    assert_eq!(verdicts[1]["input"], "leaving.yaml");
    project()
        .run("kstatus bound.yaml")
        .expect(0, &["Current", "why: ", "status.phase"]);
}

#[test]
fn a_word_of_its_own_must_be_the_very_status() {
    for (expected, code) in [
        ("Terminating", 0),
        ("Progressing", 0),
        ("InProgress", 1),
        ("Current", 1),
    ] {
        project()
            .run(&format!("kstatus leaving.yaml --expect {expected}"))
            .expect(code, &[]);
    }
}

#[test]
fn it_has_suites_and_compares_with_a_script() {
    let project = project();
    project.write("kstatus_test.yaml", "tests:\n  - inputPath: bound.yaml\n    healthStatus: {status: Current, message: PVC is Bound}\n");
    project.run("test .").expect(0, &["(kstatus)", "1 passed"]);
    project.write("health.lua", "return { status = 'Degraded' }");
    project
        .run("compare kstatus health.lua bound.yaml")
        .expect(1, &["Current", "Degraded"]);
}

#[test]
fn yaml_that_is_no_resource_is_not_current() {
    let project = Project::with(&[
        ("values.yaml", "replicas: 3"),
        (
            "flux.yaml",
            "- {apiVersion: a.io/v1, kind: A, current: 'true'}",
        ),
    ]);
    for command in ["kstatus values.yaml", "flux values.yaml --check flux.yaml"] {
        project.run(command).expect(2, &["has no `kind`"]);
    }
}
