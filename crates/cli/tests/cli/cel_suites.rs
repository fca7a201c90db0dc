use crate::support::Project;

const FLUX: &str = "- {apiVersion: a.io/v1, kind: A, current: status.ready}";
const SUITE: &str = "tests:\n  - inputPath: a.yaml\n    healthStatus:\n      status: Current\n";

fn project(check: &str, ready: bool) -> Project {
    let resource = format!("{{apiVersion: a.io/v1, kind: A, status: {{ready: {ready}}}}}");
    Project::with(&[
        ("c/flux.yaml", check),
        ("c/flux_test.yaml", SUITE),
        ("c/a.yaml", &resource),
    ])
}

#[test]
fn a_suite_expects_the_systems_own_status() {
    project(FLUX, true)
        .run("test c")
        .expect(0, &["c (Flux)", "1 passed"]);
    let project = project(FLUX, false);
    project
        .run("test c --link")
        .expect(1, &["Current", "InProgress", "#v1."]);
    let ran = project.run("test c --json");
    let case = &ran.json()[0];
    assert_eq!(
        [&case["system"], &case["status"], &case["health"]],
        ["flux", "InProgress", "Progressing"]
    );
    project.run("test c --update").expect(0, &[]);
    assert!(
        project
            .read("c/flux_test.yaml")
            .contains("status: InProgress")
    );
}

#[test]
fn a_check_that_is_refused_is_never_recorded() {
    let project = project(&FLUX.replace("status.ready", "status."), true);
    project
        .run("test c --update")
        .expect(1, &["failed to parse"]);
    assert_eq!(project.read("c/flux_test.yaml"), SUITE);
}

#[test]
fn only_eno_does_without_a_check_file() {
    let resource =
        "{kind: A, metadata: {annotations: {eno.azure.io/readiness: self.up}}, up: true}";
    let suite = SUITE.replace("Current", "Ready");
    let project = Project::with(&[
        ("e/eno_test.yaml", &suite),
        ("e/a.yaml", resource),
        ("f/flux_test.yaml", SUITE),
    ]);
    project.run("test e").expect(0, &["1 passed"]);
    assert_eq!(project.run("test f").code, 2);
}

#[test]
fn a_missed_expectation_is_in_the_systems_own_words() {
    let resource = "{apiVersion: a.io/v1, kind: A, status: {ready: false}}";
    project(FLUX, false)
        .pipe(resource, "flux - --check c/flux.yaml --expect Current")
        .expect(1, &["expected Current"]);
}
