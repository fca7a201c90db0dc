use serde_json::json;

use crate::support::Project;

const CRD: &str = include_str!("../../../check/tests/check/oven_crd.yaml");
const OVEN: &str = "apiVersion: bakery.example.com/v1
kind: Oven
metadata: {name: big, generation: 2}
spec: {celsius: 200}
status: {phase: Ready, observedGeneration: 2}
";
const CARELESS: &str = "local heat = 'At ' .. obj.spec.celsius
if obj.status.phase == 'Ready' then return { status = 'Healthy', message = heat } end
return { status = 'Progressing' }
";

fn project() -> Project {
    Project::with(&[
        ("oven.yaml", OVEN),
        ("crd.yaml", CRD),
        ("health.lua", CARELESS),
    ])
}

#[test]
fn findings_come_ranked_and_each_resource_shows_its_own() {
    let project = project();
    let command = "what-if oven.yaml --script health.lua";
    project
        .run(command)
        .expect(1, &["crash health.lua:2", "just created", "3 findings in"]);
    let line = project.run(&format!("{command} --json")).json().remove(0);
    let findings = line["findings"].as_array().unwrap();
    let places: Vec<_> = findings
        .iter()
        .map(|f| json!([f["kind"], f["line"]]))
        .collect();
    assert_eq!(
        json!(places),
        json!([["crash", 2], ["stale", 2], ["crash", 1]])
    );
    for finding in findings {
        let resource = finding["resource"].as_str().unwrap();
        let verdict = project
            .pipe(resource, "eval - --script health.lua --json")
            .json()
            .remove(0);
        assert_eq!(
            [&verdict["status"], &verdict["message"]],
            [&finding["status"], &finding["message"]]
        );
    }
    project
        .run(&format!("{command} --crd crd.yaml"))
        .expect(1, &["2 findings in"]);
}

#[test]
fn a_draft_draws_no_finding() {
    let project = project();
    for source in ["oven.yaml", "crd.yaml", "oven.yaml --crd crd.yaml"] {
        project.write(
            "new.lua",
            project.run(&format!("new {source}")).expect(0, &[]).stdout,
        );
        project
            .run("eval oven.yaml --script new.lua --expect Healthy")
            .expect(0, &[]);
        project
            .run("what-if oven.yaml --script new.lua --crd crd.yaml")
            .expect(0, &["No findings"]);
        project.run("lint new.lua").expect(0, &[]);
    }
}

#[test]
fn compare_fails_on_a_difference() {
    let project = project();
    project
        .run("compare health.lua health.lua oven.yaml")
        .expect(0, &["No differences"]);
    let edited = CARELESS.replace("Progressing", "Degraded");
    let ran = project.pipe(&edited, "compare health.lua - oven.yaml --json");
    let difference = &ran.expect(1, &[]).json()[0]["differences"][0];
    assert_eq!(difference["change"], "`status.phase` is `OtherPhase`");
    assert_eq!(
        [
            &difference["before"]["status"],
            &difference["after"]["status"]
        ],
        ["Progressing", "Degraded"]
    );
}

#[test]
fn input_that_cannot_be_used_is_named() {
    let project = project();
    project.write("pod.yaml", "apiVersion: v1\nkind: Pod\n");
    project.write("broken.yaml", "a: [\n");
    for (command, cause) in [
        ("what-if broken.yaml --script health.lua", "broken.yaml"),
        ("what-if oven.yaml --script gone.lua", "gone.lua"),
        (
            "what-if pod.yaml --script health.lua --crd crd.yaml",
            "the resource is a `Pod`",
        ),
        (
            "compare health.lua health.lua oven.yaml broken.yaml --json",
            "inputError",
        ),
        (
            "new oven.yaml --crd pod.yaml",
            "no CustomResourceDefinition",
        ),
    ] {
        project.run(command).expect(2, &[cause]);
    }
}

#[test]
fn explain_says_when_the_verdict_will_change() {
    let project = project();
    project.write(
        "health.lua",
        "return { status = require('os').date('%M') < '10' and 'Progressing' or 'Degraded' }",
    );
    let command = "eval oven.yaml --script health.lua --explain --now 2026-01-15T12:00:00Z";
    project
        .run(command)
        .expect(0, &["Progressing until 12:10:00, then Degraded"]);
    let line = project.run(&format!("{command} --json")).json().remove(0);
    assert_eq!(
        line["timeline"]["turns"][0],
        json!({ "at": "2026-01-15T12:10:00Z", "status": "Degraded" })
    );
}

const FLUX: &str = "- apiVersion: bakery.example.com/v1
  kind: Oven
  current: status.phase == 'Ready'
";

#[test]
fn what_if_knows_a_cel_check_by_its_content() {
    let project = project();
    project.write("exprs.yaml", FLUX);
    project
        .run("what-if oven.yaml --check exprs.yaml")
        .expect(1, &["crash exprs.yaml:3", "no such key: phase"]);
    let ran = project.pipe(FLUX, "what-if oven.yaml --script - --json");
    assert_eq!(ran.expect(1, &[]).json()[0]["findings"][0]["line"], 3);
    project
        .pipe(&FLUX.replace("'Ready'", ""), "what-if oven.yaml --check -")
        .expect(2, &["<stdin>:3"]);
}

#[test]
fn a_system_is_named_where_no_file_tells() {
    let project = project();
    let annotated = "annotations: {eno.azure.io/readiness: self.status.phase == 'Ready'}, name:";
    project.write("oven.yaml", OVEN.replace("name:", annotated));
    project.write("flux.yaml", FLUX.replace("Ready", "Hot"));
    project
        .run("what-if oven.yaml --system eno")
        .expect(1, &["crash oven.yaml", "no such key: phase"]);
    project
        .run("compare eno flux.yaml oven.yaml")
        .expect(1, &["✔ Ready", "↻ InProgress"]);
    for command in [
        "what-if oven.yaml --system flux",
        "compare eno flux oven.yaml",
    ] {
        project.run(command).expect(2, &["Flux needs a check"]);
    }
}

#[test]
fn cel_checks_are_compared_in_their_systems_words() {
    let project = project();
    project.write("old.yaml", FLUX);
    project.write("new.yaml", FLUX.replace("Ready", "Hot"));
    project
        .run("compare old.yaml old.yaml oven.yaml")
        .expect(0, &["No differences"]);
    let ran = project.run("compare old.yaml new.yaml oven.yaml --json");
    let difference = &ran.expect(1, &[]).json()[0]["differences"][0];
    assert_eq!(
        [
            &difference["before"]["status"],
            &difference["after"]["status"]
        ],
        ["Current", "InProgress"]
    );
}

#[test]
fn a_search_that_was_cut_is_no_all_clear() {
    let project = project();
    project.write(
        "health.lua",
        "for i = 1, 600 do local _ = obj.spec and obj.spec['f' .. i] end return { status = 'Healthy' }",
    );
    for command in [
        "what-if oven.yaml --script health.lua",
        "compare health.lua health.lua oven.yaml",
    ] {
        let ran = project
            .run(command)
            .expect(0, &["Inconclusive after", "was cut"]);
        assert!(!ran.stdout.contains("No "), "{}", ran.stdout);
    }
}

#[test]
fn all_over_no_conditions_is_a_finding() {
    let resource =
        "{apiVersion: a.io/v1, kind: A, status: {conditions: [{type: Ready, status: 'True'}]}}";
    let search = |test: &str| {
        let check = format!(
            "- apiVersion: a.io/v1\n  kind: A\n  current: has(status.conditions) && status.conditions.{test}\n"
        );
        Project::with(&[("a.yaml", resource), ("flux.yaml", &check)])
            .run("what-if a.yaml --check flux.yaml")
    };
    search("filter(c, c.type == 'Ready').all(c, c.status == 'True')")
        .expect(1, &["Already Current when there is no condition yet"]);
    search("exists(c, c.type == 'Ready' && c.status == 'True')").expect(0, &["No findings"]);
}
