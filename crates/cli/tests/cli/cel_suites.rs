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

#[test]
fn a_good_case_runs_after_two_that_hit_the_limit() {
    let endless = "['ab']".to_owned() + &".map(s, s + s)".repeat(60);
    let check = format!(
        "- apiVersion: a.io/v1\n  kind: A\n  current: \"status.ready || {endless}.size() > 0\"\n"
    );
    let project = project(&check, true);
    project.write(
        "c/slow.yaml",
        project.read("c/a.yaml").replace("true", "false"),
    );
    let slow = "tests:\n  - inputPath: slow.yaml\n  - inputPath: slow.yaml\n";
    project.write("c/flux_test.yaml", SUITE.replace("tests:\n", slow));
    project
        .run("test c")
        .expect(1, &["30 million steps", "1 passed, 2 failed"]);
}

#[test]
fn an_expectation_may_be_a_health_or_another_systems_word() {
    let project = project(FLUX, false);
    let run = |word| {
        project.run(&format!(
            "flux c/a.yaml --check c/flux.yaml --expect {word}"
        ))
    };
    for word in ["inprogress", "Progressing", "NotReady"] {
        run(word).expect(0, &[]);
    }
    run("Ready").expect(1, &["expected Current"]);
    run("Fine").expect(2, &["possible values"]);
}

#[test]
fn a_warning_about_the_check_is_printed_once_for_many_resources() {
    let check = "kind: Kustomization\nspec: {healthCheckExprs: [{apiVersion: v1, kind: A, current: 'true'}]}";
    let project = Project::with(&[("ks.yaml", check)]);
    let resources = "{apiVersion: v1, kind: A}\n---\n".repeat(3);
    let ran = project
        .pipe(&resources, "flux - --check ks.yaml")
        .expect(0, &[]);
    assert_eq!((ran.stdout + &ran.stderr).matches("never runs").count(), 1);
}
