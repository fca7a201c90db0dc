use serde_json::{Value, json};

use crate::support::Project;

const CRD: &str = include_str!("../../../check/tests/check/oven_crd.yaml");
const SCRIPT: &str = "local status = obj.status or {}
for _, c in ipairs(status.conditions or {}) do
  if c.type == 'Ready' and c.status == 'True' then return { status = 'Healthy', message = c.message } end
end
if (status.restarts or 0) > 5 then return { status = 'Degraded' } end
return { status = 'Progressing' }
";
const FLUX: &str = "- apiVersion: a.io/v1
  kind: A
  failed: has(status.restarts) && status.restarts > 5
  current: has(status.phase) && status.phase == 'Up'
";
const CONFIG: &str = "data:
  resource.customizations.health.a.io_A: return { status = 'Healthy' }
  resource.customizations.health.a.io_B: |
    if obj.spec.off then return { status = 'Suspended' } end
    return { status = 'Healthy' }
";

fn compare(old: &str, new: &str) -> Value {
    let project = Project::with(&[("old", old), ("new", new)]);
    let found = project
        .run("compare old new --open-libs --json")
        .json()
        .remove(0);
    for difference in found["differences"].as_array().unwrap() {
        for (side, file) in [("before", "old"), ("after", "new")] {
            let command = match project.read(file).starts_with("- ") {
                true => format!("flux - --check {file} --json"),
                false => format!("eval - --script {file} --open-libs --json"),
            };
            let ran = project.pipe(difference["resource"].as_str().unwrap(), &command);
            assert_eq!(ran.json()[0]["status"], difference[side]["status"]);
        }
    }
    found
}

fn healthy_if(test: &str) -> String {
    format!(
        "local s = obj.status or {{}}\nif {test} then return {{ status = 'Healthy' }} end\nreturn {{ status = 'Progressing' }}"
    )
}

#[test]
fn a_script_alone_gets_a_suite_that_covers_it_and_a_second_go_adds_nothing() {
    let project = Project::with(&[("health.lua", SCRIPT)]);
    let command = "cases health.lua --key a.io/A --output out";
    let names = ["degraded-restarts-6", "healthy-ready-true"];
    project
        .run(command)
        .expect(0, &names)
        .expect(0, &["Added 3 cases", "record what the check does now"]);
    assert!(
        project
            .read("out/testdata/healthy-ready-true.yaml")
            .starts_with("apiVersion: a.io/v1\nkind: A\n")
    );
    let lines = project
        .run("test out --coverage --json")
        .expect(0, &[])
        .json();
    assert_eq!(
        lines[3]["coverage"]["branches"],
        json!({ "covered": 4, "total": 4 })
    );
    assert_eq!(
        project.run(&format!("{command} --json")).json()[0]["files"],
        json!([])
    );
}

#[test]
fn cases_add_only_what_a_suite_misses_and_keep_its_text() {
    let suite = "# Mine\ntests:\n  - inputPath: up.yaml\n    healthStatus: {status: Degraded}\n";
    let project = Project::with(&[
        ("health.lua", SCRIPT),
        ("health_test.yaml", suite),
        (
            "up.yaml",
            "{apiVersion: b.io/v2, kind: B, status: {restarts: 9}}",
        ),
    ]);
    let made = project
        .run("cases health.lua --output . --json")
        .json()
        .remove(0);
    let cases = made["cases"].as_array().unwrap();
    assert_eq!(cases.len(), 2, "{made}");
    assert!(
        project
            .read(cases[0]["file"].as_str().unwrap())
            .contains("b.io/v2")
    );
    assert!(project.read("health_test.yaml").starts_with(suite));
    project.run("test .").expect(0, &["3 passed"]);
}

#[test]
fn cases_name_dead_lines_and_never_expect_a_crash() {
    let script = "if false or obj.kind == nil then return {} end\nreturn { status = 'Healthy', message = obj.status.a .. obj.status.b }";
    let project = Project::with(&[("health.lua", script)]);
    project
        .run("cases health.lua --output .")
        .expect(0, &["Added 1 case", "no way to cover all of line 1"]);
    project.run("test .").expect(0, &["1 passed"]);
}

#[test]
fn cases_keep_to_a_crd() {
    let project = Project::with(&[
        (
            "health.lua",
            &healthy_if("obj.spec.celsius > 100 and s.phase"),
        ),
        ("crd.yaml", CRD),
    ]);
    let made = project
        .run("cases health.lua --crd crd.yaml --output . --json")
        .json()
        .remove(0);
    assert_eq!(made["unreached"], json!([]));
    for case in made["cases"].as_array().unwrap() {
        let text = project.read(case["file"].as_str().unwrap());
        assert!(
            text.contains("kind: Oven") && text.contains("celsius:") && !text.contains("Other"),
            "{text}"
        );
    }
}

#[test]
fn cases_are_made_for_cel_and_for_an_entry_of_a_configuration() {
    let project = Project::with(&[("ks.yaml", FLUX), ("cm.yaml", CONFIG)]);
    project
        .run("cases ks.yaml --output flux")
        .expect(0, &["Current", "Failed", "InProgress"]);
    project
        .run("cases cm.yaml --output lua")
        .expect(2, &["--key a.io/A"]);
    project
        .run("cases cm.yaml --key a.io/B --output lua")
        .expect(0, &["suspended-off"]);
    project.run("test flux lua").expect(0, &["passed"]);
}

#[test]
fn cases_refuse_a_broken_check_and_the_folder_of_another() {
    let project = Project::with(&[
        ("a.lua", "if then"),
        ("b.lua", SCRIPT),
        ("out/health.lua", "return {}"),
    ]);
    project
        .run("cases a.lua --output new")
        .expect(2, &["no verdict"]);
    project
        .run("cases b.lua --output out")
        .expect(2, &["another check"]);
    assert_eq!(project.read("out/health.lua"), "return {}");
}

#[test]
fn small_changes_are_told_apart_without_a_resource() {
    for (old, new) in [
        ("(s.n or 0) > 100", "(s.n or 0) >= 100"),
        ("(s.a or 0) >= (s.b or 5)", "(s.a or 0) >= (s.b or 6)"),
        ("(s.ratio or 0) > 0.5", "(s.ratio or 0) > 0.6"),
        ("s.items and #s.items > 7", "s.items and #s.items > 8"),
        ("s.a and s.a == s.b", "s.a and s.b"),
        ("(s.state or ''):find('^Up')", "(s.state or ''):find('Up')"),
        ("(s.state or ''):lower() == 'up'", "s.state == 'up'"),
        ("s.ready ~= nil", "s.ready"),
        (
            "(function() for k in pairs(s.zone or {}) do if k == 'a' then return 1 end end end)()",
            "false",
        ),
    ] {
        let found = compare(&healthy_if(old), &healthy_if(new));
        assert_ne!(found["differences"], json!([]), "{old} and {new}");
    }
    let found = compare(FLUX, &FLUX.replace("> 5", "> 6"));
    assert_eq!(found["differences"][0]["change"], "`status.restarts` is 6");
}

#[test]
fn a_script_is_compared_with_its_port() {
    let script = "local s = obj.status or {}
return { status = (s.restarts or 0) >= 5 and 'Degraded' or s.phase == 'Up' and 'Healthy' or 'Progressing' }";
    let found = compare(script, FLUX);
    let changes: Vec<_> = (found["differences"].as_array().unwrap().iter())
        .map(|it| &it["change"])
        .collect();
    assert!(
        changes.contains(&&json!("`status.restarts` is 5")),
        "{changes:?}"
    );
    assert!(
        changes
            .iter()
            .any(|it| it.to_string().contains("observedGeneration")),
        "{changes:?}"
    );
}

#[test]
fn a_faithful_rewrite_is_exhausted_within_stated_bounds() {
    let new = SCRIPT.replace("> 5", ">= 6").replace(
        "c.type == 'Ready' and c.status == 'True'",
        "c.status == 'True' and c.type == 'Ready'",
    );
    let project = Project::with(&[("a.lua", SCRIPT), ("b.lua", &new)]);
    project
        .run("compare a.lua b.lua --strict")
        .expect(0, &["No differences", "lists of up to"]);
    let found = compare(SCRIPT, &new);
    assert_eq!(
        [&found["exhausted"], &found["unreached"]],
        [&json!(true), &json!([])]
    );
    assert!(found["bounds"]["listItems"].as_u64() >= Some(3));
}

#[test]
fn what_the_search_cannot_reach_is_no_all_clear() {
    let joined = "(s.a or '') .. '/' .. (s.b or '') == 'x/y'";
    let clock = |seconds| format!("os.time() - 1000 > {seconds}");
    for (old, new, unreached) in [
        (healthy_if("false"), healthy_if(joined), json!([2])),
        (healthy_if(&clock(300)), healthy_if(&clock(301)), json!([2])),
        (
            healthy_if("(s.n or 0) % 97 == 1"),
            healthy_if("(s.n or 0) % 89 == 1"),
            json!([]),
        ),
    ] {
        let found = compare(&old, &new);
        assert_eq!(
            [&found["exhausted"], &found["unreached"]],
            [&json!(false), &unreached],
            "{new}"
        );
        let project = Project::with(&[("a.lua", &old), ("b.lua", &new)]);
        project
            .run("compare a.lua b.lua --open-libs")
            .expect(0, &["Inconclusive"]);
        project
            .run("compare a.lua b.lua --open-libs --strict")
            .expect(1, &[]);
    }
}

#[test]
fn configurations_are_compared_by_their_changed_entries() {
    let project = Project::with(&[
        ("a.yaml", CONFIG),
        ("b.yaml", &CONFIG.replace("Suspended", "Missing")),
    ]);
    project
        .run("compare a.yaml b.yaml")
        .expect(1, &["`spec.off` is true", "kind: B"]);
    project
        .run("compare a.yaml a.yaml --strict")
        .expect(0, &["No differences"]);
}

#[test]
fn a_null_is_tried_where_cel_takes_part_and_the_crd_allows_it() {
    let port = |current: &str| format!("- apiVersion: a.io/v1\n  kind: A\n  current: {current}\n");
    let (script, careless) = (healthy_if("s.done ~= nil"), port("has(status.done)"));
    let said = "`status.done` is `null`";
    assert!(compare(&script, &careless).to_string().contains(said));
    let careful = compare(&script, &port("has(status.done) && status.done != null"));
    assert!(!careful.to_string().contains(said) && careful["exhausted"] == true);

    let script = healthy_if("(s.errors or 0) < 1");
    let failing = compare(&script, &port("status.?errors.orValue(0) < 1"));
    assert!(
        failing["notes"]
            .to_string()
            .contains("Where `status.errors` is `null`"),
        "{failing}"
    );

    for is_nullable in [true, false] {
        let crd = crd_with(json!({ "done": { "type": "string", "nullable": is_nullable } }));
        let script = healthy_if("s.done ~= nil");
        let project = Project::with(&[("old", &script), ("new", &careless), ("crd.json", &crd)]);
        let printed = project.run("compare old new --crd crd.json").stdout;
        assert_eq!(printed.contains(said), is_nullable, "{printed}");
    }
}

fn crd_with(status: Value) -> String {
    let status = json!({ "type": "object", "properties": status });
    let schema =
        json!({ "openAPIV3Schema": { "type": "object", "properties": { "status": status } } });
    let versions = json!([{ "name": "v1", "served": true, "storage": true, "schema": schema }]);
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": { "name": "as.a.io" },
        "spec": { "group": "a.io", "names": { "kind": "A" }, "versions": versions },
    })
    .to_string()
}

#[test]
fn a_converted_field_is_tried_as_a_number_and_as_a_numeral() {
    let pairs = [
        (
            "tostring(s.observedGeneration) == tostring(obj.metadata.generation)",
            "s.observedGeneration == obj.metadata.generation",
        ),
        (
            "s.a and tostring(s.a) == tostring(s.b)",
            "s.a and s.a == s.b",
        ),
        ("tostring(s.code) == '200'", "s.code == '200'"),
        ("tonumber(s.code) == 200", "s.code == '200'"),
    ];
    for (old, new) in pairs {
        let found = compare(&healthy_if(old), &healthy_if(new));
        assert_ne!(found["differences"], json!([]), "{old}");
    }
    let [old, new] = [pairs[0].0, pairs[0].1].map(healthy_if);
    let crd = crd_with(json!({ "observedGeneration": { "type": "integer" } }));
    Project::with(&[("old", &old), ("new", &new), ("crd.json", &crd)])
        .run("compare old new --crd crd.json --strict")
        .expect(0, &["No differences", "of the type"]);
}

#[test]
fn like_items_are_counted_and_a_closed_library_is_named() {
    let [old, new] = ["#(s.members or {}) >= 3", "#(s.members or {}) == 3"].map(healthy_if);
    assert_eq!(
        compare(&old, &new)["differences"][0]["change"],
        "`status.members` has 4 items"
    );
    let [old, new] = [
        "string.lower(s.phase or '') == 'up'",
        "string.upper(s.phase or '') == 'up'",
    ]
    .map(healthy_if);
    let project = Project::with(&[("old", &old), ("new", &new)]);
    project.run("compare old new").expect(2, &["--open-libs"]);
    assert!(
        !project
            .run("compare old new --open-libs")
            .stdout
            .contains("--open-libs")
    );
}
