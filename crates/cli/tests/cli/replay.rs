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
    replay(&(cut + "^C")).expect(
        0,
        &["is cut off", "No findings in 2 steps, with 1 left out"],
    );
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
