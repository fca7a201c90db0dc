//! The sentence, the hints and the trace, as a verdict has them.

use healthpad_ide::explanation::Explanation;
use healthpad_ide::{Outcome, Report};

use crate::{report_on, workspace};

const KILN: &str = r#"
apiVersion: pottery.example.com/v1
kind: Kiln
metadata: { name: big, generation: 4 }
spec: { shelves: 3, glazed: true, codes: [a, null, b] }
status:
  phase: Firing
  loaded: 2
  batch: "12"
  faults: []
  conditions:
  - { type: Sealed, status: "True", observedGeneration: 4 }
  - { type: Ready, status: "False", reason: Warming, observedGeneration: 3 }
"#;

fn report(script: &str) -> Report {
    report_on(&workspace(script, KILN))
}

fn explain(script: &str) -> Explanation {
    report(script).explanation.unwrap()
}

#[track_caller]
fn check(cases: &[(&str, &str)], answer: impl Fn(&str) -> String) {
    let difference = |(script, expected): &(&str, &str)| {
        let actual = answer(script);
        (actual != *expected)
            .then(|| format!("\n{script}\n  expected {expected}\n  got      {actual}"))
    };
    let differences: String = cases.iter().filter_map(difference).collect();
    assert!(differences.is_empty(), "{differences}");
}

#[test]
fn the_sentence_names_the_line_and_the_facts_that_decided() {
    let cases = [
        (r#"return { status = "Healthy" }"#, "Healthy at line 1."),
        (
            "for _, c in ipairs(obj.status.conditions) do\n if c.type == 'Ready' and c.status == 'False' then\n return { status = 'Degraded' } end end",
            r#"Degraded at line 3, because `status.conditions[2].status` is "False" (the Ready condition)."#,
        ),
        (
            "hs = {}\nif obj.status ~= nil then\n if obj.status.loaded < obj.spec.shelves then\n hs.status = 'Progressing' end end\nreturn hs",
            "Progressing at line 4, because `status.loaded` is 2 and `spec.shelves` is 3.",
        ),
        (
            "local function say(s) return { status = s } end\nif obj.spec.glazed then\n return say('Suspended') end",
            "Suspended at line 3, because `spec.glazed` is true.",
        ),
        (
            "local by = { Firing = 'Progressing' }\nreturn { status = by[obj.status.phase] }",
            r#"Progressing at line 2, because `status.phase` is "Firing"."#,
        ),
        (
            "return { status = obj.status.loaded > 2 and 'Healthy' or 'Progressing' }",
            "Progressing at line 1, because `status.loaded` is 2.",
        ),
        (
            "for _, c in ipairs(obj.status.conditions) do\n if c.type == 'Cool' then return { status = 'Healthy' } end end\nreturn { status = 'Progressing' }",
            "Progressing at line 3, because `status.conditions` has no Cool condition.",
        ),
        (
            "for _, fault in ipairs(obj.status.faults) do return { status = 'Degraded' } end\nreturn { status = 'Healthy' }",
            "Healthy at line 2, because `status.faults` is empty.",
        ),
        (
            "local door = obj.status.door or {}\nif door.open then return { status = 'Degraded' } end\nreturn { status = 'Healthy' }",
            "Healthy at line 3, because `status.door` is absent.",
        ),
        (
            "local bad = false\nif obj.status.phase == 'Firing' then bad = true end\nif bad then return { status = 'Degraded' } end",
            r#"Degraded at line 3, because `status.phase` is "Firing"."#,
        ),
        (
            "local s, m = 'Progressing', nil\nif obj.status.loaded == 3 then s = 'Healthy' end\nif obj.spec.glazed then m = 'shiny' end\nreturn { status = s, message = m }",
            "Progressing at line 1, because `status.loaded` is 2.",
        ),
        (
            "if obj.spec.codes[2] == 'b' then return { status = 'Healthy' } end",
            r#"Healthy at line 1, because `spec.codes[3]` is "b"."#,
        ),
        (
            "return { status = obj.status.phase }",
            r#"Unknown: line 1 sets the status to "Firing", because `status.phase` is "Firing"."#,
        ),
        (
            "local hs = {}",
            "No status, because the script ends without returning one.",
        ),
        (
            "\nreturn obj.a.b",
            "Unknown, because the script fails at line 2.",
        ),
    ];
    check(&cases, |script| explain(script).sentence);
}

#[test]
fn a_sync_wave_goes_on_fails_or_waits() {
    let cases = [
        ("return { status = 'Healthy' }", "A sync wave would go on."),
        ("return { status = 'Degraded' }", "A sync wave would fail."),
        ("return { status = 'Suspended' }", "A sync wave would wait."),
        ("error('no')", "A sync wave would wait."),
    ];
    check(&cases, |script| explain(script).consequence);
}

#[test]
fn a_hint_adds_what_the_error_leaves_out() {
    let cases = [
        (
            "return obj.status.lodaed + 1",
            "`obj.status.lodaed` is nil: the resource has no such field. Did you mean `status.loaded`?",
        ),
        (
            "local vent = obj.spec.vent\nreturn vent.size",
            "`vent` is nil, because the resource has no `spec.vent`. `spec` has `shelves`, `glazed` and `codes`. Check it for nil before this line.",
        ),
        (
            "local list = { {} }\nreturn list[0].size",
            "`list[0]` is nil: Lua's lists start at 1.",
        ),
        (
            "return obj.metadata.age < 3",
            "`obj.metadata.age` is nil: the resource has no such field. `metadata` has `name` and `generation`. A number that is 0 or optional is often left out: use `(obj.metadata.age or 0)`.",
        ),
        (
            "return obj.status.batch > 3",
            r#"`obj.status.batch` is the string "12": it is quoted, and Lua does not compare a string with a number. Use `tonumber(obj.status.batch)`."#,
        ),
        (
            "return 'glazed: ' .. obj.spec.glazed",
            "`obj.spec.glazed` is the boolean true, which `..` does not take. Use `tostring(obj.spec.glazed)`.",
        ),
        (
            "return { status = 'Healthy', message = '' .. math.floor(1.5) }",
            r#"The `math` library is off. A script in argocd-cm has no `string`, `math` or `os` unless you set `resource.customizations.useOpenLibs.pottery.example.com_Kiln: "true"`."#,
        ),
        (
            "return status.phase",
            "`status` is not defined. Did you mean `obj.status`?",
        ),
        (
            "return table.unpack({})",
            "Argo CD runs Lua 5.1, whose `table` has no `unpack`.",
        ),
        (
            "for _, c in obj.status.conditions do end",
            "`obj.status.conditions` is a table. Loop over `ipairs(obj.status.conditions)`.",
        ),
        (
            "local t = {}\nt[2] = 'x'\nreturn table.concat(t)",
            "`t` has a hole at position 1: line 2 skips positions. Append with `table.insert(t, value)`.",
        ),
        ("error('on purpose')", ""),
        ("assert(obj.nothing, 'on purpose')", ""),
    ];
    check(&cases, |script| match report(script).outcome {
        Outcome::ScriptError(error) => error.hint.unwrap_or_default(),
        other => panic!("{other:?}"),
    });
}

#[test]
fn silent_mistakes_are_warned_of() {
    let cases = [
        (
            "return obj.status.batch == 12",
            r#"`status.batch` is the string "12", which never equals the number 12. Wrap it in `tonumber()`."#,
        ),
        (
            "return obj.status.Phase",
            "`status.Phase` is absent, but the resource has `status.phase`. Is it misspelled?",
        ),
        ("return obj.status.phase == 12", ""),
        ("return obj.status.Phase or obj.status.phase", ""),
        ("return obj.status.unloaded", ""),
    ];
    check(&cases, |script| {
        let warnings = explain(script).warnings.into_iter();
        warnings.map(|warning| warning.message).collect()
    });
}

#[test]
fn remarks_point_at_what_the_deciding_condition_also_says() {
    let script =
        "if obj.status.conditions[2].status == 'False' then return { status = 'Degraded' } end";
    let remarks = explain(script).remarks;
    assert!(remarks[0].contains("written for generation 3, and the spec is at 4"));
    assert!(remarks[1].contains("\"Warming\""));
}

#[test]
fn the_trace_lists_lines_turns_and_fields() {
    let script =
        "for _, c in ipairs(obj.status.conditions) do\n if c.message then\n print(c) end end";
    let why = explain(script);
    assert_eq!(why.lines, [(1, true), (2, true), (3, false)]);
    let turns = &why.conditions[0].turns;
    assert_eq!(turns.len(), 2);
    assert_eq!(turns[1].values, [("c.message".into(), "nil".into())]);

    let read = |path: &str| {
        why.reads
            .iter()
            .find(|read| read.path.to_string() == path)
            .unwrap()
    };
    assert!(read("status.conditions").walked && !read("status").walked);
    assert_eq!(
        &KILN[read("status.conditions").in_resource.clone().unwrap()],
        "conditions"
    );
    let absent = read("status.conditions[2].message");
    assert_eq!(
        (&absent.value, &script[absent.in_check[0].clone()]),
        (&None, "c.message")
    );
}

#[test]
fn a_long_loop_keeps_its_first_turns_and_its_last() {
    let why = explain("for i = 1, 900 do if i > 899 then return { status = 'Healthy' } end end");
    let turns = &why.conditions[0].turns;
    assert_eq!(
        (turns.len(), turns[49].number, turns[49].held),
        (50, 900, true)
    );
    assert!(!why.cut);
}

#[test]
fn a_very_long_run_cuts_the_trace_and_keeps_its_verdict() {
    let why =
        explain("local n = 0 for i = 1, 100000 do n = n + i end\nreturn { status = 'Healthy' }");
    assert!(why.cut);
    assert_eq!(
        why.sentence,
        "Healthy, after a run too long to follow to its end."
    );
    assert_eq!(why.lines, [(1, true)]);
}

#[test]
fn a_hook_has_consequences_of_its_own() {
    let (pre_sync, status) = ("argocd.argoproj.io/hook: PreSync", |name| {
        format!("return {{ status = '{name}' }}")
    });
    for (annotation, script, expected) in [
        (pre_sync, status("Unknown"), "The hook would fail."),
        (pre_sync, status("Degraded"), "The hook would fail."),
        (
            pre_sync,
            status("Suspended"),
            "The hook would keep running.",
        ),
        (pre_sync, status("Missing"), "The hook would succeed."),
        (pre_sync, "local hs = {}".into(), "The hook would succeed."),
        (
            pre_sync,
            "return obj.a.b".into(),
            "It is a hook, so the sync operation would end in an error.",
        ),
        (
            "helm.sh/hook: pre-install",
            status("Unknown"),
            "The hook would fail.",
        ),
        (
            "helm.sh/hook: test",
            status("Unknown"),
            "A sync does not run this hook.",
        ),
        (
            "helm.sh/hook: crd-install",
            status("Unknown"),
            "A sync wave would wait.",
        ),
        (
            "argocd.argoproj.io/hook: Skip",
            status("Degraded"),
            "A sync skips this resource.",
        ),
    ] {
        let resource = format!("kind: Oven\nmetadata: {{annotations: {{{annotation}}}}}");
        let report = crate::report_on(&crate::workspace(&script, &resource));
        assert_eq!(
            report.explanation.unwrap().consequence,
            expected,
            "{annotation}, {script}"
        );
    }
}
