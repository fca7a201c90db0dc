//! Every command on a check that stands in a configuration.

use serde_json::{Value, json};

use crate::support::Project;

const VALUES: &str = "configs:
  cm:
    resource.customizations.health.a.io_Mixer: return { status = 'Suspended' }
    resource.customizations.health.a.io_Kiln: |
      for _, c in ipairs((obj.status or {}).conditions or {}) do
        if c.type == 'Ready' and c.status == 'True' then
          return { status = 'Healthy' }
        end
        if c.type == 'Synced' and c.status == 'False' then return { status = 'Degraded' } end
      end
      return { status = 'Progressing' }
";
const KILN: &str = "apiVersion: a.io/v1
kind: Kiln
metadata: {name: big}
status: {conditions: [{type: Ready, status: 'True'}, {type: Synced, status: 'False'}]}
";
const SUITE: &str = "tests:\n- inputPath: kiln.yaml\n  healthStatus: {status: Healthy}\n";
const UPPER: &str = "{ status = 'Healthy', message = string.upper('') }";

fn project() -> Project {
    Project::with(&[
        ("values.yaml", VALUES),
        ("kiln.yaml", KILN),
        ("mixer.yaml", &KILN.replace("Kiln", "Mixer")),
        ("wheel.yaml", &KILN.replace("Kiln", "Wheel")),
        ("checks/health_test.yaml", SUITE),
        ("checks/kiln.yaml", KILN),
    ])
}

fn first(project: &Project, command: &str) -> Value {
    project.run(&format!("{command} --json")).json().remove(0)
}

#[test]
fn explain_quotes_and_numbers_the_lines_of_the_users_file() {
    let project = project();
    for text in [
        VALUES.into(),
        format!("\u{feff}{}", VALUES.replace('\n', "\r\n")),
    ] {
        project.write("values.yaml", text);
        for flag in ["--config", "--script"] {
            let command = format!("eval kiln.yaml {flag} values.yaml --explain");
            project.run(&command).expect(
                0,
                &[
                    "Healthy at line 7,",
                    "source: values.yaml\n",
                    "  6 | if c.type == 'Ready' and c.status == 'True' then\n",
                    "> 7 |   return { status = 'Healthy' }\n",
                    "line 6: true",
                    "lines not run: 9, 11",
                ],
            );
            let line = first(&project, &command);
            assert_eq!(line["linesRun"], json!([5, 6, 7]));
            assert_eq!(line["file"], "values.yaml");
            assert_eq!(
                line["sourceLines"][1],
                json!({ "line": 7, "text": "return { status = 'Healthy' }" })
            );
        }
    }
}

#[test]
fn our_own_words_on_an_error_name_the_files_lines() {
    let project = project();
    for (script, texts) in [
        (
            "return {}\n      x = 1",
            ["`return` on line 5", "fails at line 6", "<string>:2:"],
        ),
        (
            "local t = {}\n      t[2] = 'a'\n      return table.concat(t)",
            ["line 6 skips", "fails at line 7", "<string>:3:"],
        ),
    ] {
        let start = VALUES.split("for _").next().unwrap();
        project.write("values.yaml", format!("{start}{script}\n"));
        project
            .run("eval kiln.yaml --config values.yaml --explain")
            .expect(1, &texts);
    }
}

#[test]
fn a_key_picks_the_entry_whatever_the_kind() {
    let project = project();
    for key in ["a.io/Kiln", "a.io_Kiln"] {
        let line = first(
            &project,
            &format!("eval mixer.yaml --config values.yaml --key {key}"),
        );
        assert_eq!(
            [&line["status"], &line["check"]["key"]],
            ["Healthy", "a.io/Kiln"]
        );
    }
    for command in [
        "eval kiln.yaml --config values.yaml",
        "what-if kiln.yaml --config values.yaml",
        "compare values.yaml values.yaml kiln.yaml",
    ] {
        project
            .run(&format!("{command} --key a.io/Klin"))
            .expect(2, &["Did you mean `a.io/Kiln`?"]);
    }
}

#[test]
fn several_files_are_judged_as_one_and_a_missing_one_spoils_no_other() {
    let project = project();
    project.write(
        "new.lua",
        "return { status = 'Missing', message = obj.kind == 'Kiln' and '' }",
    );
    let ran = project
        .run("eval mixer.yaml gone.yaml kiln.yaml --config values.yaml --script new.lua --json");
    let lines = ran.expect(2, &["gone.yaml"]).json();
    let found = lines[1..]
        .iter()
        .map(|line| json!([line["input"], line["status"]]));
    assert_eq!(
        Value::from_iter(found),
        json!([["mixer.yaml", "Suspended"], ["kiln.yaml", "Missing"]])
    );
    project
        .run("eval mixer.yaml kiln.yaml --config values.yaml")
        .expect(0, &["big (kiln.yaml)", "Application  ‖ Suspended"]);
}

#[test]
fn what_if_searches_the_entry_of_each_resource() {
    let project = project();
    for flag in ["--config", "--script"] {
        let command = format!("what-if kiln.yaml mixer.yaml wheel.yaml {flag} values.yaml");
        project.run(&command).expect(
            1,
            &[
                "order values.yaml:9",
                "No findings in 1 state of a.io/Mixer big (mixer.yaml)",
                "Not searched  a.io/Wheel big (wheel.yaml)",
            ],
        );
        let finding = &first(&project, &command)["findings"][0];
        assert_eq!(
            json!([finding["file"], finding["line"]]),
            json!(["values.yaml", 9])
        );
    }
    project.write("values.yaml", VALUES.replace("_Kiln", "_kiln"));
    let ran = project.run("what-if kiln.yaml --config values.yaml");
    let ran = ran.expect(2, &["no check for `a.io/Kiln`", "line 4"]);
    assert!(!ran.stdout.contains("No findings"));
}

#[test]
fn compare_takes_a_configuration_on_either_side() {
    let project = project();
    let opposite = VALUES.replace("'Healthy'", "'Degraded'");
    project.write("health.lua", VALUES.split("|\n").nth(1).unwrap());
    project.write("new.yaml", &opposite);
    for sides in [
        "values.yaml values.yaml",
        "health.lua values.yaml",
        "values.yaml health.lua",
    ] {
        project
            .run(&format!("compare {sides} kiln.yaml"))
            .expect(0, &["No differences"]);
    }
    for sides in [
        "values.yaml new.yaml",
        "health.lua new.yaml",
        "values.yaml -",
    ] {
        let ran = project.pipe(&opposite, &format!("compare {sides} kiln.yaml --json"));
        let after = &ran.expect(1, &[]).json()[0]["differences"][0]["after"];
        assert_eq!(
            json!([after["status"], after["line"]]),
            json!(["Degraded", 7])
        );
    }
    project
        .run("compare values.yaml new.yaml mixer.yaml")
        .expect(0, &["for want of a resource: `a.io/Kiln`"]);
    project.write("new.yaml", VALUES.replace("_Kiln", "_Klin"));
    project
        .run("compare values.yaml new.yaml kiln.yaml")
        .expect(1, &["No verdict"]);
}

#[test]
fn a_comparison_without_any_verdict_is_no_all_clear() {
    let project = project();
    project.write("new.yaml", VALUES.replace("'Healthy'", "'Degraded'"));
    project.write("broken.lua", "if x then");
    project.write(
        "closed.lua",
        format!("if obj.status then return {UPPER} end return {{ status = 'Missing' }}"),
    );
    project.write(
        "leaving.yaml",
        KILN.replace("name: big", "deletionTimestamp: '2026-01-01T00:00:00Z'"),
    );
    project.write(
        "flux.yaml",
        "- {apiVersion: a.io/v1, kind: Kiln, current: 'true'}",
    );
    for (command, cause) in [
        (
            "values.yaml new.yaml wheel.yaml",
            "no check for `a.io/Wheel`",
        ),
        ("values.yaml new.yaml leaving.yaml", "deletionTimestamp"),
        (
            "broken.lua broken.lua kiln.yaml",
            "Neither check gives a verdict",
        ),
        (
            "closed.lua closed.lua kiln.yaml",
            "Neither check gives a verdict",
        ),
        ("flux.yaml flux.yaml wheel.yaml", "No entry"),
    ] {
        let ran = project.run(&format!("compare {command}"));
        assert!(
            !ran.expect(2, &["Inconclusive", cause])
                .stdout
                .contains("No differences")
        );
    }
}

#[test]
fn what_is_no_check_is_not_run_as_lua() {
    let project = project();
    for (name, text) in [
        ("other.yaml", "replicas: 3\n"),
        ("none.yaml", "---\n"),
        ("piped", KILN),
        ("list.json", "[1]"),
    ] {
        project.write(name, text);
        for command in [
            "eval kiln.yaml --script FILE",
            "what-if kiln.yaml --script FILE",
            "compare FILE FILE kiln.yaml",
        ] {
            assert_eq!(
                project
                    .run(&command.replace("FILE", name))
                    .expect(2, &[name])
                    .stdout,
                ""
            );
        }
    }
    project
        .pipe(
            "- {apiVersion: a.io/v1, current: 'true'}",
            "eval kiln.yaml --script -",
        )
        .expect(2, &["healthpad flux"]);
    project
        .pipe("if x then -- note: this", "eval kiln.yaml --script -")
        .expect(1, &["missing its `end`"]);
}

#[test]
fn suites_run_against_what_will_be_deployed() {
    let project = project();
    let command = "test checks --config values.yaml";
    project.run(command).expect(0, &["1 passed, 0 failed"]);
    let lines = project.run(&format!("{command} --coverage --json")).json();
    let coverage = &lines[1]["coverage"];
    assert_eq!(
        json!([coverage["script"], coverage["missedLines"]]),
        json!(["values.yaml", [9, 11]])
    );

    project.write("checks/health.lua", "return { status = 'Healthy' }");
    project.write("values.yaml", VALUES.replace("'Healthy'", "'Degraded'"));
    project.run("test checks").expect(0, &[]);
    project.run(command).expect(1, &["actual    Degraded"]);
    project.write("values.yaml", VALUES.replace("_Kiln", "_kiln"));
    project
        .run(command)
        .expect(1, &["no check for `a.io/Kiln`", "line 4"]);
    project.write("values.yaml", VALUES.replace("_Mixer", "_v1_Mixer"));
    project
        .run(command)
        .expect(2, &["values.yaml:3", "0 passed, 1 failed"]);
}

#[test]
fn a_deployed_check_has_its_own_libraries_and_its_link_holds_no_other() {
    let project = project();
    let closed = VALUES.replace("{ status = 'Healthy' }", UPPER);
    project.write("values.yaml", &closed);
    let command = "test checks --config values.yaml --link";
    project
        .run(command)
        .expect(1, &["values.yaml:7", "useOpenLibs"]);
    let link = first(&project, command)["link"].clone();
    project
        .pipe(link.as_str().unwrap(), "link unpack - out")
        .expect(0, &[]);
    assert!(project.read("out/health.lua").starts_with("for _, c in"));

    project.write(
        "open.yaml",
        closed + "    resource.customizations.useOpenLibs.a.io_Kiln: 'true'\n",
    );
    project.run("test checks --config open.yaml").expect(0, &[]);
    project
        .run("compare open.yaml values.yaml kiln.yaml --open-libs")
        .expect(1, &["Error"]);
}

#[test]
fn a_flux_suite_runs_against_a_kustomization() {
    let project = project();
    project.write("flux/flux_test.yaml", SUITE.replace("Healthy", "Current"));
    project.write("flux/kiln.yaml", KILN);
    let run = |kind: &str, current: &str, folder: &str| {
        let entry = format!("{{apiVersion: a.io/v1, kind: {kind}, current: '{current}'}}");
        project.write(
            "ks.yaml",
            format!("kind: Kustomization\nspec: {{wait: true, healthCheckExprs: [{entry}]}}"),
        );
        project.run(&format!("test {folder} --config ks.yaml"))
    };
    run("Kiln", "true", "flux").expect(0, &["1 passed"]);
    run("Kiln", "false", "flux").expect(1, &["InProgress"]);
    run("Mixer", "true", "flux").expect(1, &["No entry"]);
    run("Kiln", "true", "checks").expect(2, &["no flux_test.yaml"]);
}

#[test]
fn a_script_in_a_json_string_is_quoted_by_its_own_lines() {
    let project = project();
    let script = VALUES.split("|\n").nth(1).unwrap();
    let keys = json!({ "resource.customizations.health.a.io_Kiln": script });
    project.write("values.json", keys.to_string());
    let line = first(&project, "eval kiln.yaml --config values.json --explain");
    let decided = json!({ "line": 1, "text": "return { status = 'Healthy' }" });
    assert_eq!(
        (&line["sourceLines"][1], &line["linesRun"]),
        (&decided, &json!([1]))
    );
}
