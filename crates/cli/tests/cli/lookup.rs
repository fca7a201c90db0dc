//! `eval` with Argo CD's lookup, `export`, and `lint` on a configuration.

use serde_json::json;

use crate::support::Project;

const OVEN: &str = "apiVersion: a.io/v1\nkind: Oven\nmetadata: {name: big}\n";
const VALUES: &str = "configs:
  cm:
    # Ours.
    resource.customizations.health.a.io_Oven: |
      local heat = 1
      return obj.status.heat
    resource.customizations.health.a.io_mixers: return {}
";

fn claim(name: &str, phase: &str, more: &str) -> String {
    format!(
        "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {{name: {name}, {more}}}\nstatus: {{phase: {phase}}}\n"
    )
}

#[test]
fn an_error_is_at_its_line_in_the_users_file() {
    let project = Project::with(&[("values.yaml", VALUES)]);
    project
        .pipe(OVEN, "eval - --config values.yaml")
        .expect(1, &["values.yaml:6", "check: values.yaml:4"]);
    let line = &project
        .pipe(OVEN, "eval - --config values.yaml --json")
        .json()[0];
    assert_eq!(
        (&line["file"], &line["line"]),
        (&json!("values.yaml"), &json!(6))
    );
    assert!(line["error"].as_str().unwrap().starts_with("<string>:2:"));
}

#[test]
fn no_check_is_claimed_only_with_a_catalogue() {
    let bundled = r#"return { status = "Healthy", message = ("b"):upper() }"#;
    let project = Project::with(&[
        ("values.yaml", VALUES),
        ("checks/a.io/Oven/health.lua", bundled),
    ]);
    let mixer = OVEN.replace("Oven", "Mixer");
    project.pipe(&mixer, "eval - --config values.yaml").expect(
        0,
        &[
            "not consulted",
            "values.yaml:7",
            "End the key in `a.io_Mixer`",
        ],
    );
    project
        .pipe(&mixer, "eval - --catalog checks --expect Healthy")
        .expect(1, &["has no health check"]);
    let line = &project.pipe(&mixer, "eval - --json").json()[0];
    assert_eq!(
        (&line["none"], &line["catalog"]),
        (&json!(true), &json!(false))
    );
    assert_eq!(
        project.pipe(OVEN, "eval - --catalog checks --json").json()[0]["message"],
        "B"
    );
    project
        .pipe(OVEN, "eval - --config values.yaml --catalog checks")
        .expect(1, &["shadows: bundled"]);
}

#[test]
fn a_bad_key_refuses_the_file() {
    let project = Project::with(&[("values.yaml", &VALUES.replace("io_mixers", "io_v1_Mixer"))]);
    project
        .pipe(OVEN, "eval - --config values.yaml")
        .expect(2, &["values.yaml:7", "loads no entry at all"]);
}

#[test]
fn a_dump_is_a_table_worst_first_and_json_in_its_own_order() {
    let dump = [
        claim("fine", "Bound", ""),
        claim("slow", "Pending", ""),
        "kind: [\n".into(),
        claim(
            "hook",
            "Lost",
            "annotations: {argocd.argoproj.io/hook: PreSync}",
        ),
        claim("child", "Lost", "ownerReferences: [{kind: StatefulSet}]"),
        claim(
            "muted",
            "Lost",
            "annotations: {argocd.argoproj.io/ignore-healthcheck: 'true'}",
        ),
        OVEN.into(),
    ];
    let dump = format!("$ kubectl get all -o yaml\n{}", dump.join("---\n"));
    let project = Project::with(&[]);
    let ran = project.pipe(&dump, "eval -").expect(
        2,
        &[
            "Application  ↻ Progressing",
            "Decided by PersistentVolumeClaim slow.",
            "Left out: a hook (1), ignore-healthcheck (1), owned by another resource (1).",
            "bundled checks were not consulted",
        ],
    );
    let order = ["line 12", "hook", "child", "muted", "slow", "fine", "big"];
    for (row, name) in ran.stdout.lines().skip(1).zip(order) {
        assert!(row.contains(name), "{}", ran.stdout);
    }
    let lines = project.pipe(&dump, "eval - --json").json();
    let statuses: Vec<_> = lines
        .iter()
        .map(|line| line["status"].as_str().unwrap_or("-"))
        .collect();
    assert_eq!(
        statuses,
        [
            "Healthy",
            "Progressing",
            "-",
            "Degraded",
            "Degraded",
            "Degraded",
            "-"
        ]
    );
    assert_eq!(
        (&lines[2]["line"], &lines[0]["read"]),
        (&json!(12), &json!(["status.phase"]))
    );
}

#[test]
fn each_exported_form_gives_the_scripts_verdict() {
    let script = "return { status = 'Healthy', message = ('a'):upper() }\r\n";
    let project = Project::with(&[("a.io/Oven/health.lua", script), ("other.lua", script)]);
    for form in ["configmap", "helm", "kustomize", "operator"] {
        project.write(
            "out.yaml",
            project.run(&format!("export a.io --as {form}")).stdout,
        );
        assert_eq!(
            project.pipe(OVEN, "eval - --config out.yaml --json").json()[0]["message"],
            "A"
        );
    }
    project.run("export other.lua").expect(2, &["--key"]);
}

#[test]
fn export_into_changes_one_block_and_keeps_the_files_own_ways() {
    let values = format!("\u{feff}{}", VALUES.replace('\n', "\r\n"));
    let project = Project::with(&[
        ("values.yaml", &values),
        ("a.io_Oven.lua", "local heat = 2\nreturn obj.status.heat\n"),
    ]);
    project
        .run("export a.io_Oven.lua --into values.yaml")
        .expect(0, &["Saved a.io/Oven"]);
    assert_eq!(project.read("values.yaml"), values.replace("= 1", "= 2"));
    project
        .run("export a.io_Oven.lua --into values.yaml")
        .expect(0, &["already has"]);
}

#[test]
fn lint_finds_configurations_in_a_folder() {
    let project = Project::with(&[("argo/values.yaml", VALUES), ("argo/oven.yaml", OVEN)]);
    project
        .run("lint argo")
        .expect(1, &["warning[config]", "values.yaml:7"]);
}

/// As Argo CD 3.4.3 does. The mark of a script's own file is passed over.
#[test]
fn a_byte_order_mark_within_a_configuration_breaks_its_script() {
    let script = "\u{feff}return { status = 'Healthy' }";
    let keys = format!("resource.customizations.health.a.io_Oven: |\n  {script}\n");
    let project = Project::with(&[("cm.yaml", &keys), ("a.io_Oven.lua", script)]);
    for command in ["eval - --config cm.yaml", "lint cm.yaml"] {
        let ran = project.pipe(OVEN, command);
        ran.expect(1, &["byte-order mark", "cm.yaml:2"]);
    }
    let ran = project.pipe(OVEN, "eval - --config a.io_Oven.lua");
    ran.expect(0, &["Healthy"]);
}

#[test]
fn eval_and_lint_name_a_script_that_reaches_nothing() {
    for (from, to, words) in [
        ("configs:\n  cm:", "server:\n  config:", "`configs.cm`"),
        ("customizations", "customisations", "does not start with"),
        ("io_Oven", "io-Oven", "part the group from the kind"),
    ] {
        let project = Project::with(&[("argo/values.yaml", &VALUES.replace(from, to))]);
        let eval = project.pipe(OVEN, "eval - --config argo/values.yaml");
        eval.expect(0, &["No check found", "near miss", "values.yaml:4", words]);
        project
            .run("lint argo")
            .expect(1, &["values.yaml:4", words]);
    }
}

#[test]
fn export_into_refuses_a_script_that_cannot_run() {
    let project = Project::with(&[("values.yaml", VALUES)]);
    for (script, words) in [
        ("x = 1\nif x then", "a.io_Oven.lua:2"),
        (" \n", "empty"),
        ("", "empty"),
    ] {
        project.write("a.io_Oven.lua", script);
        project
            .run("export a.io_Oven.lua --into values.yaml")
            .expect(2, &[words]);
        assert_eq!(project.read("values.yaml"), VALUES);
    }
}

#[test]
fn export_check_names_what_has_drifted_and_writes_nothing() {
    let values = format!("{VALUES}    resource.customizations.health.a.io_Tap: return math.pi\n");
    let project = Project::with(&[
        ("values.yaml", &values),
        ("checks/a.io/Oven/health.lua", "return {}\n"),
        ("checks/a.io/Fan/health.lua", "return {}\n"),
        ("checks/a.io/Tap/health.lua", "return math.pi"),
    ]);
    let command = "export checks --into values.yaml";
    project.run(&format!("{command} --check")).expect(
        1,
        &[
            "values.yaml:4: the check for a.io/Oven differs",
            "3 of 3 checks",
            "a.io/mixers",
        ],
    );
    let lines = project.run(&format!("{command} --check --json")).json();
    let drifts: Vec<_> = lines.iter().map(|line| &line["drift"]).collect();
    assert_eq!(drifts, ["missing", "script", "openLibs"]);
    assert_eq!(project.read("values.yaml"), values);
    project.run(command).expect(0, &["Saved a.io/Tap"]);
    project
        .run(&format!("{command} --check"))
        .expect(0, &["No drift in 3 checks."]);
    project.run("export checks --check").expect(2, &["--into"]);
}

#[test]
fn a_conversion_says_that_it_leaves_the_actions_out() {
    let keys = "resource.customizations.health.a.io_A: return {}\nresource.customizations.actions.a.io_A: 'definitions: []'\n";
    let ran = Project::with(&[("cm.yaml", keys)]).run("export cm.yaml --as helm");
    ran.expect(0, &["cm.yaml:2: The actions of `a.io/A` are left out"]);
}
