//! Scripts under the releases whose Lua differs.

use crate::support::Project;

const WIDGET: &str = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}
status: {phase: Ready}\n";

/// Argo CD 3.4 clears `phase` on line 6.
const CLEARING: &str = "local hs = {}
local ready = false
local message = 'waiting'
local phase = obj.status.phase
if phase == 'Ready' then message = nil end
if phase == nil then hs.status = 'Progressing' else hs.status = 'Healthy' end
return hs";

const WARNING: &str = "Argo CD 3.4 and older miscompile this `nil`";

fn project(script: &str) -> Project {
    Project::with(&[("w.yaml", WIDGET), ("health.lua", script)])
}

#[test]
fn a_miscompiled_nil_gives_each_releases_verdict_and_one_warning() {
    let project = project(CLEARING);
    for (flags, status) in [
        ("--argocd 3.4", "Progressing"),
        ("--argocd 2.12 --explain", "Progressing"),
        ("--argocd 3.5", "Healthy"),
        ("", "Healthy"),
    ] {
        let args = format!("eval w.yaml --script health.lua {flags}");
        let shown = project.run(&args).expect(0, &[status]).stdout;
        assert_eq!(shown.matches(WARNING).count(), 1, "{shown}");
        let line = &project.run(&format!("{args} --json")).json()[0];
        assert_eq!(line["status"], status);
        assert_eq!(line["warnings"][0]["line"], 6);
    }
}

#[test]
fn in_a_configuration_the_warning_has_the_files_line() {
    let project = project("");
    let script = CLEARING.replace('\n', "\n    ");
    let key = "resource.customizations.health.example.com_Widget";
    project.write(
        "cm.yaml",
        format!("kind: ConfigMap\ndata:\n  {key}: |\n    {script}\n"),
    );
    let line = &project.run("eval w.yaml --config cm.yaml --json").json()[0];
    assert_eq!(line["warnings"][0]["line"], 9);
    let table = project.run("eval w.yaml w.yaml --config cm.yaml");
    assert_eq!(table.stderr.matches("miscompile this").count(), 1);
}

#[test]
fn the_fix_makes_an_older_release_answer_as_the_newest() {
    // The fix of `null` leads into the fault, and the next one out of it.
    for script in [CLEARING.into(), CLEARING.replace("== nil", "== null")] {
        let project = project(&script);
        project.run("lint health.lua").expect(1, &[]);
        project.run("lint health.lua --fix").expect(0, &[]);
        let args = "eval w.yaml --script health.lua --argocd 3.4 --json";
        let line = &project.run(args).json()[0];
        assert_eq!(line["status"], "Healthy");
        assert!(line["warnings"].is_null());
    }
}

#[test]
fn actions_and_discovery_are_miscompiled_too() {
    let project = project("");
    let ending = |last| CLEARING.replace("return hs", last);
    project.write("discovery.lua", ending("return { [hs.status] = {} }"));
    project.write("action.lua", ending("obj.spec = hs return obj"));
    for args in [
        "list-actions w.yaml --script discovery.lua --argocd 3.4",
        "run-action w.yaml --script action.lua --argocd 3.4",
    ] {
        project.run(args).expect(0, &["Progressing", WARNING]);
        let line = &project.run(&format!("{args} --json")).json()[0];
        assert!(line["warnings"][0].as_str().unwrap().contains(WARNING));
    }
}

#[test]
fn before_3_1_an_error_has_a_traceback_and_keeps_its_hint() {
    let project = project("return #obj.kind:upper()");
    let line = |release| {
        let args = format!("eval w.yaml --script health.lua --json --argocd {release}");
        project.run(&args).json().remove(0)
    };
    let (old, new) = (line("3.0"), line("3.1"));
    let traceback = "\nstack traceback:\n\t<string>:1: in main chunk\n\t[G]: ?";
    assert_eq!(
        old["message"],
        format!("{}{traceback}", new["message"].as_str().unwrap())
    );
    assert!(old["hint"].is_string() && old["hint"] == new["hint"]);
}

#[test]
fn an_error_that_only_an_older_release_has_says_so() {
    let project = project("return { status = 'Healthy', message = '' .. math.floor('2.5') }");
    let eval = "eval w.yaml --script health.lua --open-libs --argocd";
    (project.run(&format!("{eval} 2.12"))).expect(1, &["Before Argo CD 2.13"]);
    project.run(&format!("{eval} 2.13")).expect(0, &["Healthy"]);

    project.write("action.lua", "obj.size = actionParams.size return obj");
    let action = "run-action w.yaml --script action.lua --param size=2 --argocd";
    (project.run(&format!("{action} 3.0"))).expect(1, &["only from Argo CD 3.1 on"]);
    project.run(&format!("{action} 3.1")).expect(0, &["size"]);
}
