use serde_json::{Value, json};

use super::editor::Editor;
use super::{FLUX, KEY, NEW, READY, SCRIPT, values};

const CRD: &str = "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: example.com
  names: {kind: Widget}
  versions:
  - name: v1
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          status:
            type: object
            properties:
              phase: {type: string, description: How far it has come.}
              reason: {type: string}
";

fn editor() -> Editor {
    Editor::with(&[
        ("crd.yaml", CRD),
        ("testdata/a.yaml", READY),
        ("testdata/b.yaml", NEW),
        (
            "other/testdata/c.yaml",
            "apiVersion: example.com/v1\nkind: Gadget\nstatus: {gears: 3}\n",
        ),
    ])
}

fn labels(items: &Value) -> Vec<&str> {
    let items = items.as_array().into_iter().flatten();
    items.map(|it| it["label"].as_str().unwrap()).collect()
}

#[test]
fn completion_has_the_fields_of_the_kind_that_the_script_is_for() {
    let mut editor = editor();
    let half_typed = "local a = '🚀' .. obj.status.p";
    let both = values(&[("Widget", half_typed), ("Gadget", "if obj.status.g")]) + "    half: [\n";
    for (name, text) in [
        ("health.lua", half_typed.to_owned()),
        ("values.yaml", both.replace('\n', "\r\n")),
        (
            "folded.yaml",
            format!("{KEY}_Widget: >\n  local b\n  {half_typed}\n"),
        ),
    ] {
        editor.write(name, &text);
        let items = editor.ask_after("completion", name, "status.p");
        assert_eq!(labels(&items), ["phase", "pod-count", "reason"], "{name}");
        for (item, written) in [(0, "status.phase"), (1, "status[\"pod-count\"]")] {
            let edited = editor.edited(name, &json!([items[item]["textEdit"]]));
            assert_eq!(edited, text.replace("status.p", written));
        }
    }
    assert_eq!(
        labels(&editor.ask_after("completion", "values.yaml", "status.g")),
        ["gears"]
    );
    assert!(
        editor
            .ask_after("completion", "values.yaml", "_Gad")
            .is_null()
    );
}

#[test]
fn completion_in_cel_keeps_to_the_expressions() {
    let mut editor = editor();
    editor.write("release.yaml", FLUX);
    let fields = editor.ask_after("completion", "release.yaml", "current: status.");
    assert_eq!(labels(&fields)[..3], ["phase", "pod-count", "reason"]);
    assert_eq!(
        labels(&editor.ask_after("completion", "release.yaml", "== '")),
        ["Ready", "New"]
    );
    assert!(
        editor
            .ask_after("completion", "release.yaml", "kind: Wid")
            .is_null()
    );
}

#[test]
fn hover_has_the_value_in_each_fixture() {
    let mut editor = editor();
    editor.write("values.yaml", &values(&[("Widget", SCRIPT)]));
    let hover = editor.ask_after("hover", "values.yaml", "status.ph");
    assert_eq!(
        hover["contents"]["value"],
        "obj.status.phase\n\nHow far it has come.\n\ntestdata/a.yaml: \"Ready\"\ntestdata/b.yaml: \"New\""
    );
    assert_eq!(hover["range"]["start"]["line"], 4);

    editor.write("release.yaml", FLUX);
    let hover = editor.ask_after("hover", "release.yaml", "status.ph");
    assert!(
        hover["contents"]["value"]
            .as_str()
            .unwrap()
            .contains("testdata/b.yaml: \"New\""),
        "{hover}"
    );
}

#[test]
fn a_crd_shows_a_misspelt_field_in_its_own_kind_alone() {
    let mut editor = Editor::with(&[("crds/widget.yaml", CRD)]);
    let script = SCRIPT.replace("phase", "phse");
    editor.write(
        "values.yaml",
        &values(&[("Widget", &script), ("Gadget", &script)]),
    );
    assert_eq!(editor.findings("values.yaml"), ["5 unknown-field phse"]);
}

#[test]
fn formatting_changes_only_the_scripts() {
    let mut editor = editor();
    let file = |script| (values(&[("Widget", script)]) + "x:   '🚀'\n").replace('\n', "\r\n");
    let ugly = SCRIPT.replace("then\n ", "then").replace(" = ", "=");
    editor.write("values.yaml", &file(&ugly));
    let edits = editor.ask_after("formatting", "values.yaml", "");
    assert_eq!(editor.edited("values.yaml", &edits), file(SCRIPT));
}
