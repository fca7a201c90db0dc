use serde_json::json;

use crate::support::{Project, Ran};

const ECHO: &str = "return { status = obj.status.phase, message = obj.status.message }";
const READY: &str = "apiVersion: example.com/v1
kind: Widget
metadata: {name: demo, namespace: shop}
status:
  phase: Healthy
  message: All is well
";

fn eval(script: &str, resource: &str, flags: &str) -> Ran {
    let project = Project::with(&[("health.lua", script)]);
    project.pipe(resource, &format!("eval - --script health.lua {flags}"))
}

#[test]
fn a_verdict_is_shown_to_people_and_to_programs() {
    let shown = eval(ECHO, READY, "").expect(0, &[]).stdout;
    assert!(
        shown.starts_with("✔ Healthy  example.com/Widget shop/demo\n  All is well\n"),
        "{shown}"
    );
    let line = &eval(ECHO, READY, "--json").expect(0, &[]).json()[0];
    assert_eq!(
        [&line["status"], &line["message"]],
        ["Healthy", "All is well"]
    );
}

#[test]
fn only_expect_makes_a_status_fail() {
    let degraded = READY.replace("Healthy", "Degraded");
    eval(ECHO, &degraded, "").expect(0, &["Degraded"]);
    eval(ECHO, &degraded, "--expect degraded").expect(0, &[]);
    eval(ECHO, &degraded, "--expect Healthy").expect(1, &["expected Healthy"]);
    eval(ECHO, &degraded, "--expect Fine").expect(2, &["possible values"]);
}

#[test]
fn a_scripts_error_is_argo_cds_and_is_shown_on_its_line() {
    let script = "local hs = {}\nreturn obj.spec.size";
    let text = "<string>:2: attempt to index a non-table object(nil) with key 'size'";
    eval(script, READY, "").expect(1, &[text, "health.lua:2:", "2 | return obj.spec.size"]);
    let line = &eval(script, READY, "--json").expect(1, &[]).json()[0];
    assert_eq!(
        [&line["status"], &line["message"], &line["error"]],
        ["Unknown", text, text]
    );
    assert_eq!(line["line"], 2);
}

#[test]
fn the_libraries_are_closed_unless_asked_for() {
    let script = "return { status = 'Healthy', message = string.rep('a', 2) }";
    eval(script, READY, "").expect(1, &["--open-libs"]);
    eval(script, READY, "--open-libs").expect(0, &["aa"]);
}

#[test]
fn the_clock_can_be_set() {
    let script = "return { status = 'Healthy', message = '' .. require('os').time() }";
    eval(script, READY, "--now 1970-01-01T01:00:00+00:30").expect(0, &["1800"]);
    eval(script, READY, "--now 2026-01-15").expect(2, &["RFC 3339"]);
}

#[test]
fn each_resource_gets_a_line_and_a_broken_one_spoils_no_other() {
    let lines = eval(ECHO, &format!("{READY}---\na: [\n---\n{READY}"), "--json");
    let lines = lines.expect(2, &[]).json();
    let statuses: Vec<_> = lines.iter().map(|line| line["status"].clone()).collect();
    assert_eq!(statuses, [json!("Healthy"), json!(null), json!("Healthy")]);
    assert_eq!(lines[1]["line"], 8);
    assert!(lines[1]["inputError"].is_string());
}

#[test]
fn input_that_cannot_be_read_is_named_on_standard_error() {
    let project = Project::with(&[
        ("health.lua", ECHO),
        ("tab.yaml", "a:\n\tb: 1\n"),
        ("empty.yaml", ""),
    ]);
    project.write("latin.yaml", b"kind: Widget\nname: caf\xe9\n");
    for (resource, texts) in [
        ("gone.yaml", ["no such file", "gone.yaml"]),
        (".", ["a folder", "."]),
        ("empty.yaml", ["is empty", "empty.yaml"]),
        ("tab.yaml", ["a tab", "tab.yaml:2:1"]),
        ("latin.yaml", ["not UTF-8", "latin.yaml:2:10"]),
        ("health.lua", ["Lua script", "health.lua:1:1"]),
    ] {
        let ran = project.run(&format!("eval {resource} --script health.lua"));
        assert_eq!(ran.expect(2, &texts).stdout, "");
    }
}

#[test]
fn files_from_windows_give_the_same_verdict() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let project = Project::with(&[("health.lua", &windows(ECHO)), ("8.yaml", &windows(READY))]);
    let utf16: Vec<_> = windows(READY)
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    project.write("16.yaml", utf16);
    for file in ["8.yaml", "16.yaml"] {
        assert_eq!(
            project.run(&format!("eval {file} --script health.lua")),
            eval(ECHO, READY, "")
        );
    }
}

#[test]
fn users_text_cannot_steer_the_terminal() {
    let script =
        r#"print("\27]0;x\7") return { status = "Healthy", message = "\27[2J\194\155\r" }"#;
    let project = Project::with(&[("health.lua", script)]);
    for flags in [&[][..], &["--json"]] {
        let mut command = project.command(&["eval", "-", "--script", "health.lua"]);
        let shown = Ran::of(command.args(flags).env("CLICOLOR_FORCE", "1"), READY).stdout;
        assert_eq!(shown.contains("\x1b[32m"), flags.is_empty(), "{shown:?}");
        for harm in ["\x1b[2J", "\x1b]", "\x07", "\u{9b}", "\r"] {
            assert!(!shown.contains(harm), "{shown:?}");
        }
    }
}
