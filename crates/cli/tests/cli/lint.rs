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

const KILN: &str = "configs:
  cm:
    resource.customizations.health.a.io_Kiln: |
      return { status = 'Healthy' }
";
const TERRAFORM: &str = "locals {
  tls = var.issuer != null
  settings = {
    \"resource.customizations.health.a.io_Kiln\" = <<-EOT
      return { status = obj.status and 'Healthy' }
    EOT
  }
}
";
const HELM_TEMPLATE: &str = "kind: ConfigMap
data:
  {{- range .Values.kinds }}
  resource.customizations.health.{{ . }}: |
    return { status = 'healthy' }
  {{- end }}
";
const FLUX: &str = "apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
spec:
  wait: true
  healthCheckExprs:
    - apiVersion: a.io/v1
      kind: Kiln
      current: status.ready
";

#[test]
fn only_what_is_recognised_as_a_check_is_fixed() {
    for (name, text, code, said) in [
        ("locals.tf", TERRAFORM, 2, "This is Terraform"),
        ("plain.tfvars", "tls = a != null", 2, "This is Terraform"),
        ("locals", TERRAFORM, 1, "this is Terraform"),
        ("app.py", "same = a != b", 2, "neither a Lua script"),
        (
            "app.js",
            "if (obj.status != null) { go() }",
            2,
            "neither a Lua script",
        ),
        ("game.lua", "score += 1", 1, "This is not fixed"),
    ] {
        let project = Project::with(&[(name, text)]);
        let ran = project.run(&format!("lint {name} --fix")).expect(code, &[]);
        let both = (ran.stdout + &ran.stderr).to_lowercase();
        assert!(both.contains(&said.to_lowercase()), "{both}");
        assert!(!both.contains("--fix"), "{both}");
        assert_eq!(project.read(name), text);
    }
}

#[test]
fn a_repository_is_searched_for_checks_and_all_else_is_left_alone() {
    let crd = "kind: CustomResourceDefinition\nspec:\n  openAPIV3Schema:\n    properties:\n      \
               resourceHealthChecks: {type: array}\n      healthCheckExprs: {type: array}\n";
    let others = [
        ("chat/prosody.cfg.lua", "admins = { 'root' }\n"),
        ("chat/en_US.lua", "hello += 1\n"),
        (
            "chat/util.lua",
            "local function f(obj) return obj.a != 1 end\n",
        ),
        ("chat/action.lua", "obj = {} obj.a = null\n"),
        ("vendor/crd.yaml", crd),
        (
            "chart/templates/pod.yaml",
            "{{- if .Values.current }}\na: {{ b }}\n",
        ),
        ("broken.yaml", "a: [\n"),
        ("probe.yaml", "kind: Probe\ncheck: a != b\n"),
        ("README.md", KILN),
    ];
    let project = Project::with(&others);
    project.write("chat/latin.lua", b"name = 'caf\xe9'");
    project.run("lint .").expect(2, &["no .lua file"]);
    for (name, text) in [
        ("cd/values.yaml", KILN),
        ("cd/a.io_Oven.lua", SOUND),
        ("cd/resource.customizations.health.a.io_Hob", SOUND),
        ("cd/mine.lua", "return { status = obj.a and 'Healthy' }"),
        ("flux/apps.yaml", &[FLUX, FLUX].join("---\n")),
    ] {
        project.write(name, text);
    }
    let ran = project.run("lint . --fix");
    let said = "No findings in 4 scripts and 2 CEL checks.\n";
    assert_eq!((ran.code, &*ran.stdout, &*ran.stderr), (0, said, ""));
    for (name, text) in others {
        assert_eq!(project.read(name), text);
    }
}

#[test]
fn what_looks_like_a_check_and_is_not_looked_at_is_named() {
    let filled_in = KILN.replace(
        "return { status = 'Healthy' }",
        "{{ .Files.Get \"a.lua\" }}",
    );
    let patch = "patches:\n- patch: |\n    - {op: add, path: /spec/healthCheckExprs, value: []}\n";
    for (name, text) in [
        ("chart/templates/cm.yaml", HELM_TEMPLATE),
        ("chart/templates/cm.yaml", &filled_in),
        ("main.tf", TERRAFORM),
        ("values.yaml.gotmpl", KILN),
        ("always.lua", SOUND),
        ("kustomization.yaml", patch),
    ] {
        let project = Project::with(&[("health.lua", SOUND), (name, text)]);
        let said = "No findings in 1 script. See 1 note on what was left out.";
        let ran = project.run("lint . --fix").expect(0, &[said]);
        assert!(ran.stderr.contains(name) && ran.stderr.contains("Passed over"));
        assert_eq!(project.read(name), text);
    }
}

#[test]
fn a_configuration_that_cannot_be_read_fails_the_search() {
    let latin = [KILN.as_bytes(), b"# caf\xe9"].concat();
    for broken in [format!("{KILN}a: [\n").into_bytes(), latin] {
        let project = Project::with(&[("health.lua", SOUND)]);
        project.write("values.yaml", broken);
        let said = ["values.yaml", "See 1 error on what was left out."];
        project.run("lint .").expect(2, &said);
    }
}

#[test]
fn a_check_in_cel_is_reported_on_its_line_in_any_document() {
    let wrong = FLUX.replace("status.ready", "true");
    let items = wrong.lines().collect::<Vec<_>>().join("\n  ");
    for (text, line) in [
        (format!("{FLUX}---\n{wrong}"), 17),
        (format!("kind: List\nitems:\n- {items}\n"), 10),
    ] {
        let project = Project::with(&[("apps.yaml", &text.replace('\n', "\r\n"))]);
        for command in ["lint . --json", "lint apps.yaml --json"] {
            let found = project.run(command).expect(1, &["needs a string"]).json();
            let places = found.iter().map(|it| (&it["rule"], &it["line"]));
            assert_eq!(Vec::from_iter(places), [(&json!("flux"), &json!(line))]);
        }
    }
}

#[test]
fn a_configuration_is_counted_by_its_scripts_and_quoted_by_its_own_lines() {
    let text = format!(
        "{KILN}    resource.customizations.health.a.io_Oven: |
      if obj.status ~= nil then print('line 1') end
      return {{ status = 'Healthy', message = obj.status.phase }}
    resource.customizations.actions.a.io_Oven: |
      discovery.lua: |
        return {{}}
        x = 1
"
    );
    let project = Project::with(&[
        ("values.yaml", &text),
        ("none.yaml", "configs: {cm: {a: b}}"),
    ]);
    let said = [
        "Line 6 tests",
        "`return` on line 10",
        "2 findings in 3 scripts.",
    ];
    project.run("lint values.yaml").expect(1, &said);
    let ran = project.run("lint none.yaml");
    assert_eq!(ran.stdout, "There is no script to look at.\n");
}

#[test]
fn a_shared_script_is_fixed_once_at_its_anchor() {
    let text = "data:
  resource.customizations.health.a.io_A: &check |
    return { status = 'healthy' }
  resource.customizations.health.a.io_B: *check
  resource.customizations.health.a.io_C: return { status = 'healthy' } # plain
";
    let project = Project::with(&[("cm.yaml", text)]);
    let said = "Applied 2 fixes. No findings in 3 scripts.";
    project.run("lint cm.yaml --fix").expect(0, &[said]);
    assert_eq!(
        project.read("cm.yaml"),
        text.replace("'healthy", "'Healthy")
    );
}

#[test]
fn findings_are_written_for_github_and_as_sarif() {
    let project = Project::with(&[
        ("a, b/health.lua", "\nreturn { status = '100%' }"),
        ("main.tf", TERRAFORM),
    ]);
    let annotations = [
        "\n::error file=a%2C b/health.lua,line=2,title=invalid-status::`'100%25'` is not",
        "\n::notice file=main.tf,title=lint::Passed over.",
    ];
    project.run("lint . --github").expect(1, &annotations);
    let ran = project
        .run("lint . gone.lua --sarif out.sarif")
        .expect(2, &[]);
    assert!(!ran.stdout.contains("::error"));

    let log: serde_json::Value = serde_json::from_str(&project.read("out.sarif")).unwrap();
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    assert_eq!(log["version"], "2.1.0");
    assert_eq!(
        run["tool"]["driver"]["rules"],
        json!([{ "id": "invalid-status" }])
    );
    assert_eq!(
        [&result["ruleId"], &result["level"]],
        ["invalid-status", "error"]
    );
    let place = json!({
        "artifactLocation": { "uri": "a%2C%20b/health.lua" },
        "region": { "startLine": 2, "startColumn": 19 },
    });
    assert_eq!(result["locations"], json!([{ "physicalLocation": place }]));
    let invocation = &run["invocations"][0];
    assert_eq!(invocation["executionSuccessful"], false);
    let levels = [0, 1].map(|at| &invocation["toolExecutionNotifications"][at]["level"]);
    assert_eq!(levels, ["error", "note"]);
}

#[test]
fn lua_whose_name_only_looks_like_a_key_is_passed_over() {
    let project = Project::with(&[
        ("game_SandboxVars.lua", "SandboxVars = { Speed = 2 }"),
        ("apps_Deployment.lua", "return { status = 'Healthy' }"),
    ]);
    project
        .run("lint .")
        .expect(0, &["No findings in 1 script"]);
}

#[test]
fn a_folder_names_the_checks_that_it_passes_over_and_leaves_other_programs_alone() {
    let script = "if obj.status then return { status = 'Healthy' }";
    let values = format!("configs:\n  cm:\n    resource.customizations.health.a.io_A: {script}\n");
    let project = Project::with(&[
        ("a/health.lua", SOUND),
        (".helm/values.yaml", &values),
        (".cache/other.yaml", "a: b\n"),
        ("vars.yaml", &format!("checks:\n  a.io_A: {script}\n")),
        (
            "lua/plugin/health.lua",
            "local M = {}\nvim.health.ok('x')\nreturn M\n",
        ),
    ]);
    let said = [
        "values.yaml",
        "but is hidden",
        "vars.yaml",
        "No findings in 1 script. See 2 notes",
    ];
    project.run("lint .").expect(0, &said);
    project.run("lint .helm").expect(1, &["syntax-error"]);
}
