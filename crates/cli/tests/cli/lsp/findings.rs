use super::editor::Editor;
use super::{FLUX, KEY, SCRIPT, values};

const WRONG: &str = r#"return { message = "🚀é", status = "healthy" }"#;

#[test]
fn a_mistake_is_underlined_and_fixed_in_every_style_of_scalar() {
    let mut editor = Editor::with(&[]);
    let nested = format!("example.com/Widget:\n  health.lua: |\n    {WRONG}\n");
    let files = [
        ("health.lua", format!("-- 🚀\n{WRONG}\n")),
        (
            "a b/values.yaml",
            values(&[("Gadget", SCRIPT), ("Widget", WRONG)]),
        ),
        (
            "folded.yaml",
            format!("{KEY}_Widget: >-\n  local a = obj.x\n  {WRONG}\n"),
        ),
        ("plain.yaml", format!("{KEY}_Widget: {WRONG} # why\n")),
        ("single.yaml", format!("{KEY}_Widget: '{WRONG}'\n")),
        (
            "double.yaml",
            format!("{KEY}_Widget: {:?}\n", format!("-- x\n{WRONG}")),
        ),
        (
            "quoted.yaml",
            format!("resource.customizations: {nested:?}\n"),
        ),
        (
            "nested.yaml",
            format!(
                "resource.customizations: |\n  {}\n",
                nested.trim().replace('\n', "\n  ")
            ),
        ),
        (
            "alias.yaml",
            format!("x: &it |\n  {WRONG}\n{KEY}_Widget: *it\n{KEY}_Gadget: *it\n"),
        ),
        (
            "argocd.yaml",
            format!(
                "kind: ArgoCD\nspec:\n  resourceHealthChecks:\n  - group: example.com\n    kind: Widget\n    check: |\n      {WRONG}\n"
            ),
        ),
    ];
    for (name, clean) in files {
        let marked = format!("\u{feff}{clean}");
        for text in [clean.replace('\n', "\r\n"), clean]
            .into_iter()
            .chain(name.ends_with("yaml").then_some(marked))
        {
            editor.write(name, &text);
            let line = text.lines().position(|it| it.contains("healthy")).unwrap() + 1;
            let found = editor.findings(name).join("\n").replace('\\', "");
            assert!(
                found.starts_with(&format!("{line} invalid-status \"healthy")),
                "{name}: {found}"
            );
            assert_eq!(found.lines().count(), 1, "{name}: {found}");

            let actions = editor.ask_after("codeAction", name, "healthy");
            let fixed = editor.edited(name, &actions[0]["edit"]["changes"][editor.uri(name)]);
            assert_eq!(fixed, text.replace("healthy", "Healthy"), "{name}");
            editor.write(name, &fixed);
            assert_eq!(editor.findings(name), [""; 0], "{name}");
        }
    }
}

#[test]
fn actions_and_cel_have_findings_too() {
    let mut editor = Editor::with(&[]);
    let action = "if obj.kind != 'A' then return obj end\nreturn obj";
    let inside = format!(
        "resource.customizations.actions.example.com_Widget: |\n  definitions:\n  - name: go\n    action.lua: {action:?}\n"
    );
    let eno = "kind: Pod\nmetadata:\n  annotations:\n    eno.azure.io/readiness: \"'🚀' == self.x.sise()\"\n";
    let ocm = std::fs::read_to_string(format!(
        "{}/ocm/Migration/ocm.yaml",
        crate::support::EXAMPLES
    ));
    for (name, text, wanted) in [
        ("actions/go/action.lua", action, "1 foreign-syntax !="),
        ("cm.yaml", &inside, "4 foreign-syntax !="),
        (
            "release.yaml",
            &format!("kind: Pod\n---\n{}", FLUX.replace("==", "===")),
            "11 flux ",
        ),
        ("pod.yaml", eno, "4 eno "),
        (
            "work.yaml",
            &ocm.unwrap().replace("hasConditions(", "hasConditions(("),
            "19 ocm ",
        ),
    ] {
        editor.write(name, text);
        let found = editor.findings(name);
        assert!(
            found.first().is_some_and(|it| it.starts_with(wanted)),
            "{name}: {found:?}"
        );
    }
}

#[test]
fn broken_yaml_in_one_entry_hides_nothing_of_the_others() {
    let mut editor = Editor::with(&[]);
    let (before, after) = (
        values(&[("A", WRONG)]),
        values(&[("B", WRONG), ("C", WRONG)]),
    );
    let after = after.replace("configs:\n  cm:\n", "");
    let nested = format!(
        "    resource.customizations: |\n      a.io/X:\n        health.lua: \"return\n      a.io/Y:\n        health.lua: |\n          {WRONG}\n"
    );
    for broken in [
        "    resource.customizations.hea\n".to_owned(),
        format!("    {KEY}_X\n      return obj.status\n"),
        format!("    {KEY}_X: \"return obj\n"),
        format!("    {KEY}_X: 'return obj\n"),
        format!("    {KEY}_X: [\n"),
        format!("    {KEY}_X: {{ a\n"),
        format!("    {KEY}_X: *nothing\n"),
        format!("    {KEY}_X:\n      local a = 1\n      a = 'b: c'\n"),
        format!("    {KEY}_X: |\n      if obj.x then\nend\n      return obj.status\n"),
        format!("    {KEY}_X: |\n      if obj.x then\n     end\n"),
        format!("\t{KEY}_X: |\n      return obj.status\n"),
        format!("  {KEY}_X: |\n      return obj.status\n"),
        format!("    {KEY}_X: |\n      if obj.x then\nprint('a: b')\n      end\n"),
        "    one: [\n    two: ok\n    three: a: b\n".into(),
        nested,
    ] {
        let text =
            format!("{before}{broken}{after}notifications: |\n  {{{{if .a}}}}b{{{{end}}}}\n");
        editor.write("values.yaml", &text);
        let found = editor.findings("values.yaml");
        let mistakes = found
            .iter()
            .filter(|it| it.ends_with("invalid-status \"healthy\""));
        assert_eq!(
            mistakes.count(),
            text.matches("healthy").count(),
            "{broken}{found:?}"
        );
        assert!(
            found.iter().any(|it| it.contains(" config ")),
            "{broken}{found:?}"
        );

        let lines = 5..5 + broken.lines().count();
        let is_at_cause = |it: &String| {
            lines
                .clone()
                .any(|line| it.starts_with(&format!("{line} ")))
        };
        let mut breaks = found.iter().filter(|it| it.contains(" config "));
        assert!(breaks.all(is_at_cause), "{broken}{found:?}");

        let actions = editor.ask_after("codeAction", "values.yaml", "healthy");
        let edits = &actions[0]["edit"]["changes"][editor.uri("values.yaml")];
        assert_eq!(
            editor.edited("values.yaml", edits),
            text.replacen("healthy", "Healthy", 1)
        );
    }
}

#[test]
fn a_break_in_a_string_of_yaml_or_among_expressions_hides_nothing_either() {
    let mut editor = Editor::with(&[]);
    let entry = |key| format!("  {key}\n    health.lua: |\n      {WRONG}\n");
    let nested = format!(
        "resource.customizations: |\n{}{}",
        entry("a.io/X"),
        entry("a.io/Y:")
    );
    let flux = FLUX.replace("      current", "   current")
        + "    - apiVersion: a.io/v1\n      kind: Gadget\n      current: status.a === 1\n";
    for (text, wanted) in [
        (nested, ["2 config", "7 invalid-status"]),
        (flux, ["9 config", "12 flux"]),
    ] {
        editor.write("broken.yaml", &text);
        let found = editor.findings("broken.yaml");
        for start in wanted {
            assert!(found.iter().any(|it| it.starts_with(start)), "{found:?}");
        }
    }
}

#[test]
fn files_without_a_check_get_no_word() {
    let mut editor = Editor::with(&[]);
    let template = format!(
        "{{{{- if .Values.on }}}}\n{}{{{{- end }}}}\n",
        values(&[("A", WRONG)])
    );
    for (name, text) in [
        ("game.lua", "if a != b then print(x.y) end"),
        (
            "lua/plugin/health.lua",
            "local M = {}\nvim.health.ok('healthy')\nreturn M\n",
        ),
        ("pod.yaml", "kind: Pod\nstatus: {current: x}\n"),
        ("broken.yaml", "kind: [Pod\nx: y"),
        ("templates/cm.yaml", &template),
        ("notes.md", &values(&[("A", WRONG)])),
    ] {
        editor.write(name, text);
        assert!(editor.lenses(name).is_empty(), "{name}");
        assert_eq!(
            editor.ask_after("codeAction", name, &text[..5]),
            serde_json::json!([])
        );
        assert!(
            editor
                .ask_after("completion", name, &text[..text.len() - 2])
                .is_null()
        );
        let edits = editor.ask_after("formatting", name, "");
        assert!(edits.as_array().is_none_or(Vec::is_empty), "{name}");
        assert!(editor.unread.is_empty(), "{name}: {:?}", editor.unread);
    }
}
