//! Completion, hover, and lint with a CRD. `‸` is the cursor.

use healthpad_ide::lint::Linter;
use healthpad_ide::{Choice, Diagnostic, Hover, Workspace};

use crate::{OVEN_CRD, ide};

const OVEN: &str = "
apiVersion: bakery.example.com/v1
kind: Oven
metadata:
  labels: { app.kubernetes.io/name: big, end: x }
spec: { celsius: 200 }
status:
  phase: Ready
  shelves: [{ name: top, load: 3 }, { name: low }]
";

fn workspace(marked: &str, with_crd: bool) -> (Workspace, usize) {
    let mut workspace = Workspace::default();
    workspace.set_file("health.lua", marked.replace('‸', ""));
    workspace.set_file("testdata/oven.yaml", OVEN);
    if with_crd {
        workspace.set_file(".healthpad/crd.yaml", OVEN_CRD);
    }
    (workspace, marked.find('‸').unwrap_or(0))
}

fn choices(marked: &str, with_crd: bool) -> Vec<Choice> {
    let (workspace, offset) = workspace(marked, with_crd);
    ide()
        .complete(&workspace, offset)
        .map_or(Vec::new(), |completion| completion.choices)
}

fn texts(marked: &str) -> Vec<String> {
    choices(marked, false)
        .into_iter()
        .map(|choice| choice.text)
        .collect()
}

pub fn findings(workspace: &Workspace) -> Vec<Diagnostic> {
    Linter::of(workspace).findings(&workspace.text_file(Workspace::SCRIPT))
}

fn hovered(marked: &str) -> Option<Hover> {
    let (workspace, offset) = workspace(marked, true);
    ide().hover(&workspace, offset)
}

#[test]
fn fields_are_offered_in_half_written_scripts() {
    for script in [
        "return obj.status.‸",
        "obj.status.‸",
        "if obj.status.ph‸",
        "if obj.status.‸ then return 1 end",
        "local s = obj.status or {}\nif s then\n  x = f({ a = s.‸\n  return x\nend",
        "local function f(s) return s.‸ end\nreturn f(obj.status)",
        "local s = obj.status\nx = = 1\nif a then\nelseif s.‸",
        "if a and\n  b and\n  obj.status.‸",
        "x = obj['status']['‸",
    ] {
        assert_eq!(texts(script), ["phase", "shelves"], "{script}");
    }
}

#[test]
fn a_loop_variable_has_the_fields_of_all_items() {
    let script = "local all = obj.status.shelves\nfor _, shelf in ipairs(all) do\n  if shelf.‸";
    assert_eq!(texts(script), ["name", "load"]);
    assert_eq!(
        texts(&format!("{} == \"‸", script.replace('‸', "name"))),
        ["top", "low"]
    );
}

#[test]
fn a_key_that_is_no_name_gets_brackets() {
    assert_eq!(
        texts("x = obj.metadata.labels.‸"),
        [r#"["app.kubernetes.io/name"]"#, r#"["end"]"#]
    );
    assert_eq!(
        texts("x = obj.metadata.labels[\"app.k‸\"]"),
        ["app.kubernetes.io/name", "end"]
    );
}

#[test]
fn statuses_are_offered_where_one_is_given() {
    for script in [
        "hs.status = \"‸",
        "return { status = 'He‸' }",
        "return {\n  status = a and \"‸",
    ] {
        assert_eq!(texts(script)[..2], ["Healthy", "Suspended"], "{script}");
    }
    for script in [
        "hs.message = \"‸",
        "-- obj.‸",
        "x = \"obj.‸\"",
        "x = 1.‸",
        "local ‸",
        "hs.status = 'Healthy'‸",
        "::continue::‸",
        "--[[\nobj.‸\n]]",
    ] {
        assert_eq!(texts(script), [""; 0], "{script}");
    }
}

#[test]
fn libraries_follow_the_sandbox() {
    assert!(texts("x = table.‸").contains(&"concat".into()));
    assert_eq!(texts("local os = require('os') x = os.‸"), ["date", "time"]);
    assert_eq!(texts("x = string.‸"), [""; 0]);
    let names = texts("local mine = 1 x = m‸");
    assert!(names.contains(&"mine".into()) && !names.contains(&"math".into()));

    let (mut workspace, offset) = workspace("x = obj.kind:‸", false);
    workspace.settings.open_libs = true;
    let methods = ide().complete(&workspace, offset).unwrap().choices;
    assert!(methods.iter().any(|choice| choice.label == "lower"));
}

#[test]
fn a_crd_adds_fields_descriptions_and_values() {
    let fields = choices("x = obj.spec.‸", true);
    assert_eq!(
        (fields[0].detail.as_str(), fields[0].about.as_deref()),
        ("200", Some("The heat to reach."))
    );
    assert_eq!(
        (fields[1].label.as_str(), fields[1].detail.as_str()),
        ("trays", "integer, not set")
    );
    let phases = choices("x = obj.status.phase == '‸'", true);
    assert_eq!(
        Vec::from_iter(phases.iter().map(|choice| &choice.label)),
        ["Ready", "Heating", "Failed"]
    );
}

#[test]
fn hover_shows_a_value_for_each_item() {
    let load = hovered("for _, s in ipairs(obj.status.shelves) do x = s.lo‸ad end").unwrap();
    assert_eq!(
        (load.path.as_str(), load.values),
        ("obj.status.shelves[…].load", vec!["3".into(), "nil".into()])
    );
    assert_eq!(
        hovered("local ‸s = obj.spec").unwrap().values,
        ["{ celsius = 200 }"]
    );
    assert_eq!(hovered("x = obj.status.go‸ne.far").unwrap().values, ["nil"]);
    assert_eq!(hovered("local h‸s = {}"), None);
}

#[test]
fn lint_flags_only_what_the_crd_rules_out() {
    let script =
        "local a = obj.kind, obj.metadata.x, obj.spec.timers.x, obj.spec.extras.x.y, obj.stats
        for _, shelf in ipairs(obj.status.shelves) do a = shelf.name, shelf.lode end
        return { status = 'Healthy' }";
    let flagged = |with_crd| -> Vec<_> {
        let found = findings(&workspace(script, with_crd).0);
        found
            .into_iter()
            .map(|finding| &script[finding.span().unwrap()])
            .collect()
    };
    assert_eq!(flagged(true), ["stats", "lode"]);
    assert_eq!(flagged(false), [""; 0]);
}

#[test]
fn the_resource_tells_lint_what_is_a_map() {
    let rules = |table: &str| -> Vec<_> {
        let script = format!("for _, v in pairs({table}) do return {{ status = v }} end error()");
        findings(&workspace(&script, false).0)
            .into_iter()
            .map(|finding| finding.rule)
            .collect()
    };
    assert_eq!(rules("obj.spec"), ["pairs-order"]);
    assert_eq!(rules("obj.status.shelves"), [""; 0]);
}
