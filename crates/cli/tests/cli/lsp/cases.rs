use serde_json::{Value, json};

use super::editor::Editor;
use super::{FLUX, NEW, READY, SCRIPT, SUITE, values};
use crate::support::{EXAMPLES, Project};

fn editor() -> Editor {
    Editor::with(&[
        ("checks/Widget/health_test.yaml", SUITE),
        ("checks/Widget/testdata/ready.yaml", READY),
        ("checks/Widget/testdata/new.yaml", NEW),
    ])
}

/// Each as `LINE TITLE`.
fn lenses(editor: &mut Editor, name: &str) -> Vec<String> {
    let shown = |it: &Value| {
        let line = it["range"]["start"]["line"].as_u64().unwrap() + 1;
        format!("{line} {}", it["command"]["title"].as_str().unwrap())
    };
    editor.lenses(name).iter().map(shown).collect()
}

/// Runs the code action for the playground.
fn open_after(editor: &mut Editor, name: &str, before: &str) {
    let actions = editor.ask_after("codeAction", name, before);
    let command = &actions.as_array().unwrap().last().unwrap()["command"];
    editor.ask("workspace/executeCommand", command.clone());
}

/// The files of the link that the editor is told to open.
fn opened(editor: &mut Editor) -> (Project, Value) {
    let shown = editor.wait_for(|it| it["method"] == "window/showDocument");
    let project = Project::with(&[]);
    let link = shown["params"]["uri"].as_str().unwrap();
    let files = project.pipe(link, "link unpack - x --json").json()[0]["files"].take();
    (project, files)
}

#[test]
fn each_result_stands_where_it_was_decided_and_follows_unsaved_edits() {
    let (mut editor, name) = (editor(), "checks/Widget/health.lua");
    editor.write(name, SCRIPT);
    assert_eq!(
        lenses(&mut editor, name),
        [
            "1 2 of 2 cases passed",
            "1 Open in the playground",
            "3 ✔ testdata/ready.yaml: Healthy",
            "5 ✔ testdata/new.yaml: Progressing",
        ]
    );
    editor.write(name, &SCRIPT.replace("Up", "Fine"));
    let [failure] = &editor.diagnostics(name)[..] else {
        panic!("one case fails");
    };
    assert_eq!(
        failure["message"],
        "`testdata/ready.yaml` expects Healthy “Up”, but gets Healthy “Fine”."
    );
    assert_eq!(failure["range"]["start"]["line"], 2);
    let suite = "checks/Widget/health_test.yaml";
    assert_eq!(
        failure["relatedInformation"][0]["location"]["uri"],
        editor.uri(suite)
    );

    editor.write(suite, &SUITE.replace("Up", "Fine"));
    assert_eq!(editor.findings(name), [""; 0]);
}

#[test]
fn an_entry_gets_the_cases_of_its_kind() {
    let mut editor = editor();
    let crashing = SCRIPT.replace("\"Up\"", "string.lower(\"Up\")");
    editor.write(
        "values.yaml",
        &values(&[("Gadget", SCRIPT), ("Widget", &crashing)]),
    );
    let lenses = lenses(&mut editor, "values.yaml");
    assert_eq!(
        lenses[..3],
        [
            "3 Open in the playground",
            "9 1 of 2 cases passed",
            "9 Open in the playground"
        ]
    );
    assert!(
        lenses[3].starts_with("12 ✖ checks/Widget/testdata/ready.yaml fails: "),
        "{lenses:?}"
    );
    assert!(editor.findings("values.yaml")[1].starts_with("12 case "));
}

#[test]
fn a_fixture_that_no_suite_lists_is_judged_but_not_counted() {
    let mut editor = Editor::with(&[
        ("testdata/a.yaml", READY),
        ("testdata/b.yaml", "kind: Widget"),
    ]);
    editor.write("health.lua", &SCRIPT.replace(" or {}", ""));
    let lenses = lenses(&mut editor, "health.lua");
    assert_eq!(
        lenses[..2],
        ["1 Open in the playground", "3 testdata/a.yaml: Healthy"]
    );
    assert!(
        lenses[2].starts_with("2 ✖ testdata/b.yaml is in no suite"),
        "{lenses:?}"
    );
}

#[test]
fn every_example_passes_as_it_does_in_the_command() {
    let mut editor = Editor::with(&[]);
    for file in [
        "example.com/Widget/health.lua",
        "example.com/Widget/actions/discovery.lua",
        "example.com/Widget/actions/scale/action.lua",
        "flux/Certificate/flux.yaml",
        "eno/Database/eno.yaml",
        "ocm/Migration/ocm.yaml",
    ] {
        let name = format!("{EXAMPLES}/{file}");
        let name = std::fs::canonicalize(name).unwrap().display().to_string();
        editor.write(&name, &std::fs::read_to_string(&name).unwrap());
        let lenses = lenses(&mut editor, &name);
        let passed = lenses.iter().filter(|it| it.contains('✔')).count();
        assert!(
            passed > 0 && lenses[0].contains(&format!(" {passed} of {passed} ")),
            "{lenses:?}"
        );
        assert_eq!(editor.findings(&name), [""; 0]);
    }
}

#[test]
fn a_runaway_script_holds_up_nothing_and_its_stale_result_is_dropped() {
    let (mut editor, name) = (editor(), "checks/Widget/health.lua");
    editor.write(name, &format!("while obj.status.phase do end\n{SCRIPT}"));
    editor.wait_for(|it| it["method"] == "textDocument/publishDiagnostics");
    let waiting = editor.request("textDocument/codeLens", editor.document(name));
    assert!(editor.ask_after("hover", name, "status.ph").is_object());
    editor.write(name, SCRIPT);
    assert_eq!(
        editor.response(waiting)["error"]["message"],
        "The text has changed."
    );
    assert_eq!(lenses(&mut editor, name)[0], "1 2 of 2 cases passed");
    assert!(
        editor
            .unread
            .iter()
            .all(|it| it["params"]["diagnostics"] == json!([]))
    );
}

#[test]
fn a_link_holds_one_check_with_its_cases_and_nothing_else() {
    let mut editor = editor();
    let text = values(&[("Gadget", "return obj.private"), ("Widget", SCRIPT)]);
    editor.write(
        "values.yaml",
        &(text + "  secret: {password: hunter2hunter2}\n"),
    );
    open_after(&mut editor, "values.yaml", "_Widget");
    let (project, files) = opened(&mut editor);
    assert_eq!(
        files,
        json!([
            "x/health.lua",
            "x/health_test.yaml",
            "x/testdata/new.yaml",
            "x/testdata/ready.yaml"
        ])
    );
    assert_eq!(project.read("x/health.lua"), SCRIPT);
    project.run("test x").expect(0, &["2 passed"]);

    editor.write("release.yaml", FLUX);
    open_after(&mut editor, "release.yaml", "current");
    let (project, files) = opened(&mut editor);
    assert_eq!(files, json!(["x/flux.yaml"]));
    assert!(!project.read("x/flux.yaml").contains("hunter2"));
    project
        .pipe(READY, "flux - --check x/flux.yaml")
        .expect(0, &["Current"]);
}

#[test]
fn a_link_with_a_secret_opens_only_with_consent() {
    let fixture = format!("{READY}spec: {{password: hunter2hunter2}}\n");
    let mut editor = Editor::with(&[("testdata/a.yaml", &fixture)]);
    editor.write("health.lua", SCRIPT);
    for answer in ["Cancel", "Open anyway"] {
        open_after(&mut editor, "health.lua", "local");
        let question = editor.wait_for(|it| it["method"] == "window/showMessageRequest");
        let message = question["params"]["message"].as_str().unwrap();
        assert!(message.contains("`testdata/a.yaml` at line 4"), "{message}");
        assert!(
            editor
                .unread
                .iter()
                .all(|it| it["method"] != "window/showDocument")
        );
        editor.send(json!({ "id": question["id"], "result": { "title": answer } }).to_string());
    }
    assert_eq!(opened(&mut editor).0.read("x/testdata/a.yaml"), fixture);
}
