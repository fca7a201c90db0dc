//! Actions, from their scripts to what the page shows. Error texts are those of `argocd` 3.4.3.

use healthpad_argo::Settings;
use healthpad_argo::action::{self, Script};
use healthpad_ide::actions::{Effect, Menu, Trial};
use healthpad_ide::suites::Tally;
use healthpad_ide::{Folder, Question, Status, Workspace};
use serde_json::{Value, json};

use crate::ide;

const CATALOG: &str = "v1.0.0";
const NOW: i64 = 1_768_478_400;
const SETTINGS: Settings = Settings::new(false, NOW);

const OVEN: &str = "\
apiVersion: example.com/v1
kind: Oven
metadata:
  name: big
  generation: 4
spec:
  heat: 180
  fan: false
  note: null
  trays: {}
status:
  observedGeneration: 4
";

fn oven() -> Value {
    healthpad_manifest::first_document(OVEN)
        .unwrap()
        .value()
        .clone()
}

fn script(source: &str) -> Script {
    Script::File {
        path: "script.lua".into(),
        source: source.into(),
    }
}

fn run(source: &str) -> Result<Value, String> {
    let result = action::run(&script(source), &oven(), &[], SETTINGS).result;
    result
        .map(|changes| json!(changes))
        .map_err(|failure| failure.error.text)
}

fn question(files: &[(&str, &str)]) -> Question {
    let mut workspace = Workspace::default();
    workspace.set_file("testdata/oven.yaml", OVEN);
    files
        .iter()
        .for_each(|(name, text)| workspace.set_file(name, text));
    Question {
        catalog: CATALOG.into(),
        ..Question::new(workspace, NOW)
    }
}

fn menu(question: &Question) -> Result<Menu, String> {
    ide().menu(question)
}

fn trial(source: &str, params: &[(&str, &str)]) -> Trial {
    let health = "return { status = obj.metadata.generation == obj.status.observedGeneration and 'Healthy' or 'Progressing' }";
    let params: Vec<_> = params
        .iter()
        .map(|&(name, value)| (name.into(), value.into()))
        .collect();
    let question = question(&[("actions/go/action.lua", source), ("health.lua", health)]);
    ide().trial(&question, "go", &params).unwrap()
}

fn effect(source: &str, params: &[(&str, &str)]) -> Effect {
    trial(source, params).result.unwrap().remove(0)
}

fn changed_lines(effect: &Effect) -> Vec<String> {
    let lines = effect
        .hunks
        .iter()
        .flatten()
        .filter(|line| line.sign != ' ');
    lines
        .map(|line| format!("{}{}", line.sign, line.text))
        .collect()
}

#[test]
fn discovery_reads_fields_in_any_letter_case() {
    let source =
        "return { z = { Name = 'a', DISABLED = true, params = { { NAME = 'n' } } }, b = { 1 } }";
    let found = action::discover(&[script(source)], &oven(), SETTINGS)
        .result
        .unwrap();
    let found: Vec<_> = found
        .iter()
        .map(|a| (&*a.name, a.disabled, a.params.len()))
        .collect();
    assert_eq!(found, [("a", true, 1), ("b", false, 0)]);
}

#[test]
fn discovery_refuses_wrong_types_in_argo_cds_words() {
    for (entry, cause) in [
        ("true", "bool into Go value of type v1alpha1.ResourceAction"),
        (
            "{ iconClass = {} }",
            "array into Go struct field ResourceAction.iconClass of type string",
        ),
        (
            "{ params = 'x', Disabled = 1 }",
            "number into Go struct field ResourceAction.disabled of type bool",
        ),
        (
            "{ params = { name = 'x' } }",
            "object into Go struct field ResourceAction.params of type []v1alpha1.ResourceActionParam",
        ),
        (
            "{ params = { {} } }",
            "array into Go struct field ResourceAction.params of type v1alpha1.ResourceActionParam",
        ),
        (
            "{ params = { { name = 1 } } }",
            "number into Go struct field ResourceActionParam.params.name of type string",
        ),
    ] {
        let ran = action::discover(
            &[script(&format!("return {{ a = {entry} }}"))],
            &oven(),
            SETTINGS,
        );
        let wanted = format!("error unmarshaling resource action: json: cannot unmarshal {cause}");
        assert_eq!(ran.result.unwrap_err().error.text, wanted);
    }
}

#[test]
fn an_action_is_refused_in_argo_cds_words() {
    for (source, error) in [
        ("", "expect table output from Lua script, not nil"),
        (
            "return { 1 }",
            "json: cannot unmarshal number into Go value of type lua.ImpactedResource",
        ),
        (
            "return { 'x', { operation = 'Patch' } }",
            r#"unsupported operation: "Patch""#,
        ),
        (
            "return { { operation = 'patch', resource = {} } }",
            "json: cannot unmarshal array into Go struct field ImpactedResource.resource of type map[string]interface {}",
        ),
        (
            "return { { Resource = { a = '<', b = 1e21, c = 1e-7, d = 1e20 }, operation = 'x' } }",
            r#"Object 'Kind' is missing in '{"a":"\u003c","b":1e+21,"c":1e-7,"d":100000000000000000000}'"#,
        ),
        (
            "return { kind = 'X', apiVersion = 'a/b/c' }",
            r#"Object 'Kind' is missing in '{"apiVersion":"a/b/c","kind":"X"}'"#,
        ),
    ] {
        assert_eq!(run(source), Err(error.into()), "{source}");
    }
}

#[test]
fn an_empty_table_is_a_map_only_in_a_patch_where_there_was_one() {
    let patch = run("obj.spec.racks = {} return obj").unwrap();
    assert_eq!(patch[0]["resource"]["spec"]["trays"], json!({}));
    assert_eq!(patch[0]["resource"]["spec"]["racks"], json!([]));
    let create = run("return { { operation = 'create', resource = obj } }").unwrap();
    assert_eq!(create[0]["resource"]["spec"]["trays"], json!([]));
}

#[test]
fn a_large_number_has_the_digits_that_go_writes() {
    let patch = run("obj.spec.heat = 2^62 return obj").unwrap();
    assert_eq!(
        patch[0]["resource"]["spec"]["heat"],
        json!(4_611_686_018_427_388_000_i64)
    );
}

#[test]
fn the_diff_shows_only_what_changed() {
    let source = "obj.spec.heat = tonumber(actionParams.to) obj.spec.door = 'no' return obj";
    let effect = effect(source, &[("to", "220")]);
    assert_eq!(
        changed_lines(&effect),
        ["-  heat: 180", "+  heat: 220", "+  door: \"no\""]
    );
    assert_eq!(
        effect.warnings,
        ["In Argo CD 3.0 and older, this action fails."]
    );
    assert!(self::effect("return obj", &[]).hunks.is_empty());
}

#[test]
fn a_very_long_diff_is_still_whole() {
    let effect = effect(
        "obj.spec.heat = {} for i = 1, 6000 do obj.spec.heat[i] = i end return obj",
        &[],
    );
    let lines = changed_lines(&effect);
    assert_eq!((lines.len(), lines[0].as_str()), (6002, "-  heat: 180"));
}

#[test]
fn likely_mistakes_are_named() {
    for (source, warning) in [
        (
            "obj.spec.heat = '5' return obj",
            "`spec.heat` was a number and is now a string",
        ),
        (
            "obj.spec.racks = {} return obj",
            "`spec.racks` is an empty table",
        ),
        (
            "obj.metadata.name = 'small' return obj",
            "sends this one to `example.com/Oven small`",
        ),
        ("return { obj }", "no `operation`"),
    ] {
        let warnings = effect(source, &[]).warnings;
        assert!(
            warnings.len() == 1 && warnings[0].contains(warning),
            "{warnings:?}"
        );
    }
    let hint = trial("return string.upper('a')", &[])
        .result
        .unwrap_err()
        .error
        .hint;
    assert!(hint.unwrap().contains("no `string`"));
}

#[test]
fn health_after_sees_the_generation_that_kubernetes_would_set() {
    let statuses = |source| {
        trial(source, &[])
            .health
            .map(|health| health.map(|one| one.status().unwrap()))
    };
    assert_eq!(
        statuses("obj.spec.fan = true return obj"),
        Some([Status::Healthy, Status::Progressing])
    );
    assert_eq!(
        statuses("obj.metadata.labels = { a = 'b' } return obj"),
        Some([Status::Healthy; 2])
    );
    assert_eq!(
        statuses("return { { operation = 'create', resource = { kind = 'Job' } } }"),
        None
    );
}

fn configured(key: &str, more: &str) -> Question {
    let config = format!(
        "\
kind: ConfigMap
data:
  resource.customizations.actions.{key}: |
    {more}
    discovery.lua: |
      return {{ heat = {{ disabled = true }}, clean = {{}} }}
    definitions:
      - name: heat
        action.lua: return obj
"
    );
    let mut files = Folder::default();
    for (name, text) in [
        ("discovery.lua", "return { heat = {}, cool = {} }"),
        ("heat/action.lua", "error('bundled')"),
        ("cool/action.lua", "return obj"),
    ] {
        files
            .add(&format!("example.com/Oven/actions/{name}"), text.as_bytes())
            .unwrap();
    }
    Question {
        bundled: Some(files),
        ..question(&[(".healthpad/config/cm.yaml", &config)])
    }
}

/// Each entry's name, whether it is offered and enabled, and where its script is from.
fn entries(menu: &Menu) -> Vec<(&str, bool, Option<&str>)> {
    let entries = menu.entries.iter().map(|entry| {
        let lender = entry
            .script
            .as_ref()
            .and_then(|script| script.borrowed_from.as_deref());
        let lender = lender.and_then(|lender| lender.rsplit('/').next());
        (
            entry.action.name.as_str(),
            entry.is_offered && !entry.action.disabled,
            lender,
        )
    });
    entries.collect()
}

#[test]
fn argocd_cm_hides_the_bundled_discovery_unless_it_merges() {
    let (cm, bundled) = (Some("cm.yaml"), Some(CATALOG));
    let hidden = menu(&configured("example.com_Oven", "")).unwrap();
    assert_eq!(
        entries(&hidden),
        [
            ("clean", true, None),
            ("heat", false, cm),
            ("cool", false, bundled)
        ]
    );
    let merged = menu(&configured("example.com_Oven", "mergeBuiltinActions: true")).unwrap();
    assert_eq!(
        entries(&merged),
        [
            ("clean", true, None),
            ("cool", true, bundled),
            ("heat", false, cm)
        ]
    );
    let wildcard = menu(&configured("all", "")).unwrap();
    assert_eq!(
        entries(&wildcard),
        [("cool", true, bundled), ("heat", true, bundled)]
    );
}

#[test]
fn a_fault_in_argocd_cm_has_the_line_of_its_file() {
    let error = menu(&configured(
        "example.com_Oven",
        "mergeBuiltinActions: 'true'",
    ))
    .unwrap_err();
    assert!(
        error.contains("line 4") && error.contains("without quotes"),
        "{error}"
    );
}

#[test]
fn copied_scripts_become_the_workspaces_own() {
    let mut question = configured("example.com_Oven", "");
    menu(&question).unwrap().copy_into(&mut question.workspace);
    question.workspace.add_action("heat");
    question.workspace.add_action("light");
    assert_eq!(
        question.workspace.text("actions/heat/action.lua"),
        "return obj"
    );
    assert!(
        entries(&menu(&question).unwrap())
            .iter()
            .all(|(name, _, lender)| lender.is_none() == (*name != "cool"))
    );
    assert_eq!(
        ide()
            .trial(&question, "light", &[])
            .unwrap()
            .result
            .unwrap()[0]
            .hunks
            .len(),
        1
    );
}

/// With a copy of argocd-cm's scripts, and these edits to it.
fn edited(more: &str, edits: &[(&str, &str)]) -> Question {
    let mut question = configured("example.com_Oven", more);
    menu(&question).unwrap().copy_into(&mut question.workspace);
    for (file, text) in edits {
        question
            .workspace
            .set_file(&format!("actions/{file}"), text);
    }
    question
}

#[test]
fn a_copy_is_saved_back_into_its_entry() {
    let edits = [
        ("discovery.lua", "return { heat = {}, light = {} }\n"),
        ("heat/action.lua", "obj.spec.heat = 200\nreturn obj\n"),
        ("light/action.lua", "return obj\n"),
    ];
    let mut question = edited("mergeBuiltinActions: true", &edits);
    assert!(menu(&question).unwrap().is_unsaved);
    let (text, saved) = ide().save(&question).unwrap();
    let expected = "\
kind: ConfigMap
data:
  resource.customizations.actions.example.com_Oven: |
    mergeBuiltinActions: true
    discovery.lua: |
      return { heat = {}, light = {} }
    definitions:
      - name: heat
        action.lua: |
          obj.spec.heat = 200
          return obj
      - name: light
        action.lua: |
          return obj
";
    assert_eq!((&*text, saved.is_changed), (expected, true));
    question.workspace.set_config(&text);
    assert!(!menu(&question).unwrap().is_unsaved);

    let broken = edited("", &[("heat/action.lua", "if obj then")]);
    assert!(ide().save(&broken).unwrap_err().contains("does not parse"));
}

#[test]
fn a_copy_is_not_saved_unasked_into_another_configuration() {
    let mut question = edited("", &[("heat/action.lua", "return nil")]);
    let other = "resource.customizations.health.example.com_Oven: return {}\n";
    question.workspace.open_config("other.yaml", other);
    question.workspace.set_file(Workspace::SCRIPT, "return {}");
    assert_eq!(ide().save(&question).unwrap().0, other);
    let (text, _) = ide().save_actions(&question).unwrap();
    question.workspace.set_config(&text);
    assert!(
        text.ends_with(other) && !menu(&question).unwrap().is_unsaved,
        "{text}"
    );
}

#[test]
fn a_copy_leaves_merged_actions_and_other_kinds_alone() {
    let mut question = edited(
        "mergeBuiltinActions: true",
        &[("heat/action.lua", "return nil")],
    );
    let merged = [
        ("clean", true, None),
        ("cool", true, Some(CATALOG)),
        ("heat", false, None),
    ];
    assert_eq!(entries(&menu(&question).unwrap()), merged);

    let dump = format!("apiVersion: apps/v1\nkind: Deployment\n---\n{OVEN}");
    question.workspace.set_file("testdata/oven.yaml", dump);
    // A folder's scripts come without a word on their kind.
    for kind in [question.workspace.settings.actions_for.clone(), None] {
        question.workspace.settings.actions_for = kind;
        question.workspace.settings.item = Some(1);
        assert_eq!(entries(&menu(&question).unwrap()), merged);
        question.workspace.settings.item = Some(0);
        let other = menu(&question).unwrap();
        assert_eq!(entries(&other), []);
        assert_eq!(ide().trial(&question, "heat", &[]), None);
        let before = question.workspace.clone();
        other.copy_into(&mut question.workspace);
        assert_eq!(question.workspace, before);
    }
}

fn tests(suite: &str, source: &str, expected: &str) -> Tally {
    let files = [
        ("actions/action_test.yaml", suite),
        ("actions/discovery.lua", source),
        ("actions/go/action.lua", source),
        ("actions/out.yaml", expected),
    ];
    menu(&question(&files)).unwrap().tests
}

/// Why the action's one case fails, if it does.
fn failure(source: &str, expected: &str) -> Option<String> {
    let suite = "actionTests: [{ action: go, inputPath: ../testdata/oven.yaml, expectedOutputPath: out.yaml }]";
    let Tally {
        passed,
        failed,
        mut failures,
    } = tests(suite, source, expected);
    assert_eq!(passed + failed, 1);
    failures
        .pop()
        .map(|failure| failure.split_once("`: ").unwrap().1.to_owned())
}

const HEAD: &str = "apiVersion: example.com/v1\nkind: Oven\nmetadata: { name: big }\n";

#[test]
fn a_suite_compares_one_way() {
    let source = "obj.spec.racks = { 1, 2 } return obj";
    for (spec, why) in [
        ("{ heat: 180.0, note: null, other: null }", None),
        (
            "{ heat: 200 }",
            Some("`spec.heat` should be `200`, but is `180`."),
        ),
        (
            "{ heat: null }",
            Some("`spec.heat` should be absent, but is `180`."),
        ),
        (
            "{ door: { open: true } }",
            Some("`spec.door.open` should be `true`, but is absent."),
        ),
        (
            "{ racks: [1] }",
            Some("`spec.racks` should be a list of 1, but is a list of 2."),
        ),
    ] {
        assert_eq!(
            failure(source, &format!("{HEAD}spec: {spec}")).as_deref(),
            why
        );
    }
}

#[test]
fn a_suite_ignores_what_follows_the_clock_and_nothing_else() {
    let stamp = |format| {
        format!("obj.spec.at = require('os').date('{format}') obj.spec.fan = true return obj")
    };
    for format in ["!%Y", "!%m", "!%d", "!%H", "!%M", "!%S", "!%A"] {
        assert_eq!(
            failure(&stamp(format), &format!("{HEAD}spec: {{ at: then }}")),
            None
        );
    }
    assert!(failure(&stamp("!fixed"), &format!("{HEAD}spec: {{ at: then }}")).is_some());
    assert!(
        failure(
            &stamp("!%X"),
            &format!("{HEAD}spec: {{ at: then, fan: false }}")
        )
        .is_some()
    );
}

#[test]
fn a_created_name_must_match_unless_it_follows_the_clock() {
    let expected =
        "- unstructuredObj: { apiVersion: batch/v1, kind: Job, metadata: { name: big-1 } }";
    let create = |suffix| {
        format!(
            "return {{ {{ operation = 'create', resource = {{ apiVersion = 'batch/v1', kind = 'Job', metadata = {{ name = 'big-' .. {suffix} }} }} }} }}"
        )
    };
    assert_eq!(failure(&create("require('os').time()"), expected), None);
    assert!(
        failure(&create("2"), expected)
            .unwrap()
            .contains("`batch/Job big-2`")
    );
}

#[test]
fn only_a_deployments_status_goes_uncompared() {
    let with_status = |head: &str| format!("{head}status: {{ observedGeneration: 9 }}");
    assert!(failure("return obj", &with_status(HEAD)).is_some());
    let create = "obj.apiVersion, obj.kind = 'apps/v1', 'Deployment' return { { operation = 'create', resource = obj } }";
    let head = "apiVersion: apps/v1\nkind: Deployment\nmetadata: { name: big, generation: 9 }\n";
    assert_eq!(failure(create, &with_status(head)), None);
}

#[test]
fn a_suite_checks_errors_and_what_discovery_finds() {
    let counts = |suite: &str, source| {
        let tally = tests(
            &suite.replace("IN", "inputPath: ../testdata/oven.yaml"),
            source,
            "",
        );
        (tally.passed, tally.failed)
    };
    let errors =
        "actionTests: [{ action: go, IN, parameters: { to: 5 }, expectedErrorMessage: no 5 }]";
    assert_eq!(counts(errors, "error('no ' .. actionParams.to, 0)"), (1, 0));
    assert_eq!(counts(errors, "error('other', 0)"), (0, 1));
    assert_eq!(counts(errors, "return obj"), (0, 1));

    let lists = "discoveryTests: [{ IN, result: [{ name: a }, { name: b, disabled: true }] }]";
    assert_eq!(counts(lists, "return { [string.lower('A')] = {} }"), (1, 0));
    assert_eq!(counts(lists, "return { b = {} }"), (0, 1));
    assert_eq!(counts(lists, "return { c = {} }"), (0, 1));
    assert_eq!(counts("tests: []", "return {}"), (0, 1));
}
