use std::io::{BufRead, BufReader, Read, Write};

use serde_json::json;

use crate::support::Project;

const ROLLOUT: &str = include_str!("../../../../examples/rollout.yaml");
const WIDGET: &str = include_str!("../../../../examples/bugs/2-normal-start/bug.lua.txt");
const ALWAYS: &str = r#"return { status = "Healthy" }"#;

fn project() -> Project {
    Project::with(&[
        ("rollout.yaml", ROLLOUT),
        ("health.lua", WIDGET),
        ("always.lua", ALWAYS),
    ])
}

fn steps() -> Vec<&'static str> {
    ROLLOUT.split("---\n").collect()
}

#[test]
fn a_file_and_a_pipe_give_steps_and_findings_for_each_object() {
    let project = project();
    let ran = project.run("replay rollout.yaml --script health.lua --json");
    assert_eq!(
        ran,
        project.pipe(ROLLOUT, "replay - --script health.lua --json")
    );
    let [object] = &ran.expect(1, &[]).json()[..] else {
        panic!("there is one object");
    };
    assert_eq!(object["steps"].as_array().unwrap().len(), 7);
    assert_eq!(object["steps"][1]["status"], "Degraded");
    assert_eq!(object["steps"][1]["message"], "0 of 3 replicas are serving");
    let findings = object["findings"].as_array().unwrap().iter();
    let findings: Vec<_> = findings.map(|it| json!([it["kind"], it["step"]])).collect();
    assert_eq!(
        findings,
        [json!(["transient-failure", 2]), json!(["early-healthy", 6])]
    );
}

#[test]
fn a_long_stream_gives_every_step() {
    let stream = format!("{}---\n", steps()[3]).repeat(4000);
    let ran = project().pipe(&stream, "replay - --script always.lua --json");
    let object = &ran.expect(0, &[]).json()[0];
    let lines = object["steps"].as_array().unwrap().iter();
    let length = steps()[3].lines().count() + 1;
    assert!(
        lines
            .map(|step| &step["line"])
            .eq(&Vec::from_iter((0..4000).map(|at| 1 + at * length)))
    );
}

#[test]
#[cfg(unix)]
fn each_verdict_is_printed_before_the_next_step_and_ctrl_c_gives_the_summary() {
    let project = project();
    let mut child = (project
        .command(&["replay", "-", "--script", "health.lua"])
        .spawn())
    .unwrap();
    let (mut input, mut output) = (
        child.stdin.take().unwrap(),
        BufReader::new(child.stdout.take().unwrap()),
    );
    let mut answer = |text: &str, expected: &[&str]| {
        input.write_all(text.as_bytes()).unwrap();
        for expected in expected {
            let line = output.by_ref().lines().next().unwrap().unwrap();
            assert!(line.contains(expected), "no {expected:?} in {line:?}");
        }
    };
    let steps = steps();
    answer(steps[0], &["shop/demo", "1  ↻ Progressing"]);
    answer(&format!("---\n{}", steps[1]), &["2  ✖ Degraded"]);
    // An older kubectl prints no `---`, and a step may come in parts.
    let (start, rest) = steps[2].split_at(steps[2].find("  readyReplicas").unwrap());
    answer(start, &["3  ✖ Degraded"]);
    answer(rest, &["judged again", "3  ✖ Degraded"]);
    answer(steps[3], &["4  ✔ Healthy", "transient-failure at step 2"]);

    let mut kill = std::process::Command::new("sh");
    let kill = kill.args(["-c", &format!("kill -INT {}", child.id())]);
    assert!(kill.status().unwrap().success());
    answer("", &["", "1 finding in 4 steps"]);
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn what_is_no_step_is_named_and_gives_no_all_clear() {
    let (project, steps) = (project(), steps());
    let replay = |text: &str| project.pipe(text, "replay - --script health.lua");
    let broken = [steps[3], "kind: a: b\n", steps[6]].join("---\n");
    let place = format!("<stdin>:{}:", steps[3].lines().count() + 2);
    replay(&broken).expect(2, &[&place, "2  ✔ Healthy", "Inconclusive after 2 steps"]);
    let cut = [
        steps[3],
        steps[6],
        &steps[6][..steps[6].find("type: Ready").unwrap()],
    ]
    .join("---\n");
    replay(&(cut + "^C")).expect(0, &["cut off", "No findings in 2 steps, with 1 left out"]);
    let dump = [steps[3], &steps[3].replace("demo", "other")].join("---\n");
    replay(&dump).expect(2, &["a dump and not a recording"]);
    replay("").expect(2, &["There is no step to replay."]);
    replay(&"x".repeat(17 << 20)).expect(2, &["size limit of 16 MiB"]);
    project
        .run("replay rollout.yaml")
        .expect(2, &["No check found", "Inconclusive"]);
}

#[test]
fn the_check_may_come_from_a_configuration_or_another_system() {
    let project = project();
    project.write(
        "cm.yaml",
        project
            .run("export health.lua --key example.com/Widget")
            .stdout,
    );
    let by_script = project.run("replay rollout.yaml --script health.lua");
    assert_eq!(
        project.run("replay rollout.yaml --config cm.yaml"),
        by_script
    );
    project.write(
        "flux.yaml",
        "- apiVersion: example.com/v1\n  kind: Widget\n  current: status.readyReplicas == 3",
    );
    let by_flux = project.run("replay rollout.yaml --check flux.yaml");
    by_flux.expect(1, &["crash at step 1", "early-healthy at step 6: Current"]);
    let by_kstatus = project.run("replay rollout.yaml --system kstatus");
    by_kstatus.expect(
        1,
        &["early-healthy at step 1: Current while it has no status yet"],
    );
}

#[test]
fn output_writes_a_folder_whose_failing_cases_are_the_misjudged_steps() {
    let project = project();
    let write = || project.run("replay rollout.yaml --script health.lua --output Widget");
    write().expect(1, &["Added 7 cases. For 3,"]);
    let summary = project.run("test Widget --json").json().pop().unwrap();
    assert_eq!(summary, json!({ "passed": 4, "failed": 3 }));
    write().expect(1, &["a case already"]);

    project.write("rollout.yaml", ROLLOUT.replace("widget:1.2", "widget:1.3"));
    write().expect(1, &["Added 3 cases."]);
    assert_eq!(
        project
            .read("Widget/health_test.yaml")
            .matches("inputPath")
            .count(),
        10
    );
}

#[test]
fn eval_keeps_its_lines_and_points_to_replay() {
    let project = project();
    assert_eq!(
        project
            .run("eval rollout.yaml --script health.lua --json")
            .json()
            .len(),
        7
    );
    let ran = project.run("eval rollout.yaml --script health.lua");
    ran.expect(0, &["rollout.yaml is a recording. `healthpad replay`"]);
}

#[test]
fn a_second_opinion_changes_no_exit_code() {
    let project = project();
    project.write("starting.yaml", steps()[1]);
    let said = "kstatus says that it is still reconciling";
    for command in ["eval", "what-if"] {
        for form in ["", "--json"] {
            let ran = project.run(&format!(
                "{command} starting.yaml --script always.lua {form}"
            ));
            ran.expect(0, &[said]);
        }
    }
    project.run("eno starting.yaml").expect(0, &[said]);
    project.write(
        "careless.lua",
        "return { status = obj.status.conditions[1] and 'Healthy' }",
    );
    let found = project.run("what-if starting.yaml --script careless.lua --json");
    let keys =
        |finding: &serde_json::Value| Vec::from_iter(finding.as_object().unwrap().keys().cloned());
    let findings = found.json()[0]["findings"].as_array().unwrap().clone();
    let [first, .., last] = &findings[..] else {
        panic!("there is a finding and an opinion: {found:?}");
    };
    assert_eq!(
        (keys(last), &last["kind"]),
        (keys(first), &json!("second-opinion"))
    );
    project.write(
        "cm.yaml",
        project
            .run("export always.lua --key example.com/Widget")
            .stdout,
    );
    let table = project.run("eval rollout.yaml --config cm.yaml");
    assert_eq!(
        table
            .stdout
            .matches("second opinion: example.com/Widget")
            .count(),
        3,
        "{table:?}"
    );
}

/// One step for each status, all of one spec.
fn recording_of(statuses: &[&str]) -> String {
    let step = |(at, status)| {
        format!(
            "apiVersion: a.io/v1\nkind: A\nmetadata:\n  name: a\n  resourceVersion: '{at}'\nstatus:\n  {status}\n"
        )
    };
    Vec::from_iter(statuses.iter().enumerate().map(step)).join("---\n")
}

#[test]
fn a_draft_from_a_failed_rollout_calls_its_end_degraded() {
    for statuses in [
        ["ClusterStatus: Creating", "ClusterStatus: CreateFailed"],
        ["deployStatus: Pending", "deployStatus: Cancelled"],
        ["db:\n    state: Starting", "db:\n    state: Error"],
        ["step: One", "step: InstallFailed"],
        ["phase: Pending", "phase: Over\n  error: disk full"],
    ] {
        let project = Project::with(&[("r.yaml", &recording_of(&statuses))]);
        let draft = project.run("new r.yaml").expect(0, &["failed at step 2"]);
        project.write("health.lua", draft.stdout);
        let replayed = project.run("replay r.yaml --script health.lua --json");
        let steps = &replayed.json()[0]["steps"];
        assert_eq!(
            json!([steps[0]["status"], steps[1]["status"]]),
            json!(["Progressing", "Degraded"]),
            "{statuses:?}"
        );
    }
    let calm = recording_of(&["step: One", "step: Two\n  errors: 0\n  name: error-pages"]);
    project()
        .pipe(&calm, "new -")
        .expect(0, &["settled at step 2"]);
    let failed = recording_of(&["deployStatus: Pending", "deployStatus: Failed"]);
    project()
        .pipe(&failed, "replay - --script always.lua")
        .expect(1, &["`status.deployStatus` is `Pending`"]);
}

#[test]
fn a_last_step_that_may_be_whole_shows_its_verdict_and_a_marker_settles_it() {
    let script = "return { status = obj.status.health }";
    let text = recording_of(&[
        "health: Progressing\n  phase: Pending",
        "health: Healthy\n  phase: Running",
        "health: Degraded",
    ]);
    let closed = format!("{text}---\n");
    let project = Project::with(&[
        ("health.lua", script),
        ("open.yaml", &text),
        ("closed.yaml", &closed),
    ]);
    for (file, input) in [("open.yaml", ""), ("-", &text)] {
        project
            .pipe(input, &format!("replay {file} --script health.lua"))
            .expect(
                0,
                &[
                    "may be cut off",
                    "it would be Degraded",
                    "`---`",
                    "1 left out",
                ],
            );
    }
    for (file, input) in [("closed.yaml", ""), ("-", &closed)] {
        project
            .pipe(input, &format!("replay {file} --script health.lua"))
            .expect(0, &["3  ✖ Degraded", "in 3 steps"]);
    }
}

#[test]
fn in_a_file_each_finding_stands_under_its_own_step() {
    let printed = project()
        .run("replay rollout.yaml --script health.lua")
        .stdout;
    let (mut step, mut findings) = ("", 0);
    for line in printed.lines() {
        match line.split_once(" at step ") {
            Some((_, rest)) => {
                assert!(rest.starts_with(&format!("{step}:")), "{printed}");
                findings += 1;
            }
            None => step = line.split_whitespace().next().unwrap_or_default(),
        }
    }
    assert!(
        findings > 0 && printed.contains("transient-failure"),
        "{printed}"
    );
}
