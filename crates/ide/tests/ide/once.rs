use healthpad_ide::{Folder, Question, Workspace};
use serde_json::json;

use crate::{ask, ide, oven, system, workspace};

const BY_CONDITIONS: &str = r#"
if obj.spec.paused then return { status = "Suspended" } end
if obj.status == nil or obj.status.observedGeneration ~= obj.metadata.generation then
  return { status = "Progressing" }
end
local ready = false
for _, condition in ipairs(obj.status.conditions or {}) do
  if condition.type == "Stalled" and condition.status == "True" then
    return { status = "Degraded", message = "Stalled: " .. condition.message }
  end
  ready = ready or condition.type == "Ready" and condition.status == "True"
end
return { status = ready and "Healthy" or "Progressing" }"#;

fn sentence(workspace: &Workspace) -> Option<String> {
    Some(ide().once(&ask(workspace))?.sentence)
}

#[track_caller]
fn expect(script: &str, rest: &str, once: &str) {
    let said = sentence(&workspace(script, &oven(rest)));
    assert_eq!(said, Some(format!("Healthy once {once}.")));
}

#[test]
fn names_the_smallest_change_that_a_controller_would_make() {
    let ready = "{type: Ready, status: 'True'}";
    for (rest, once) in [
        (
            "spec: {}\nstatus: {observedGeneration: 2, conditions: [{type: Ready, status: 'False'}]}",
            "the Ready condition is True",
        ),
        (
            "spec: {}\nstatus: {observedGeneration: 2}",
            "the Ready condition is True",
        ),
        (
            &format!("spec: {{}}\nstatus: {{observedGeneration: 1, conditions: [{ready}]}}"),
            "`status.observedGeneration` reaches 2",
        ),
        (
            &format!(
                "spec: {{paused: true}}\nstatus: {{observedGeneration: 2, conditions: [{ready}]}}"
            ),
            "`spec.paused` is false",
        ),
        (
            "spec: {}\nstatus: {observedGeneration: 2, conditions: [{type: Stalled, status: 'True', message: m}]}",
            "the Stalled condition is False and the Ready condition is True",
        ),
        (
            "spec: {}",
            "`status.observedGeneration` reaches 2 and the Ready condition is True",
        ),
    ] {
        expect(BY_CONDITIONS, rest, once);
    }
}

#[test]
fn raises_what_lags_and_leaves_what_is_asked_for() {
    let script = r#"local function count(n) if n == nil then return 0 end return n end
        local ok = count(obj.status.ready) >= obj.status.size and count(obj.status.updated) >= obj.status.size
        return { status = ok and "Healthy" or "Progressing" }"#;
    let once = "`status.ready` and `status.updated` are 5";
    expect(script, "status: {size: 5, ready: 1}", once);
}

#[test]
fn a_list_that_only_has_to_be_there_is_set() {
    let script = r#"if obj.status.trays == nil then return { status = "Progressing" } end
        for _, tray in ipairs(obj.status.trays) do end
        return { status = "Healthy" }"#;
    expect(script, "status: {}", "`status.trays` is set");
}

#[test]
fn conditions_of_one_type_are_told_apart_by_what_has_them() {
    let script = r#"for _, shelf in ipairs(obj.status.shelves) do
          for _, c in ipairs(shelf.conditions) do
            if c.type == "Hot" and c.status ~= "True" then return { status = "Progressing" } end
          end
        end
        return { status = "Healthy" }"#;
    let shelf = "{conditions: [{type: Hot, status: 'False'}]}";
    expect(
        script,
        &format!("status: {{shelves: [{shelf}, {shelf}]}}"),
        "the Hot condition in `status.shelves[1]` is True and the Hot condition in `status.shelves[2]` is True",
    );
}

#[test]
fn finds_values_in_tables_patterns_and_the_result() {
    let table = r#"local known = { Cold = "Progressing", Baked = "Healthy" }
        return { status = known[obj.status.phase] or "Unknown" }"#;
    expect(table, "status: {phase: Cold}", "`status.phase` is `Baked`");
    let handed_on = "return { status = obj.status.health }";
    expect(
        handed_on,
        "status: {health: Degraded}",
        "`status.health` is `Healthy`",
    );
    let mut matching = workspace(
        r#"return { status = obj.status.state:find("^Up") and "Healthy" or "Degraded" }"#,
        &oven("status: {state: Down}"),
    );
    matching.settings.open_libs = true;
    assert_eq!(
        sentence(&matching).unwrap(),
        "Healthy once `status.state` is `Up`."
    );
}

#[test]
fn says_which_values_to_leave_where_the_check_names_no_good_one() {
    let script = r#"local phase = obj.status.phase
        return { status = (phase == "Burnt" or phase == "Cold") and "Degraded" or "Healthy" }"#;
    expect(
        script,
        "status: {phase: Burnt}",
        "`status.phase` is neither `Burnt` nor `Cold`",
    );
    let script = r#"return { status = obj.status.lastError and "Degraded" or "Healthy" }"#;
    expect(
        script,
        "status: {lastError: smoke}",
        "`status.lastError` is gone",
    );
}

#[test]
fn says_nothing_where_only_the_name_the_spec_or_lost_evidence_would_do() {
    for test in [
        r#"obj.metadata.name == "small""#,
        r#"obj.kind == "Stove""#,
        "obj.spec.size == 1",
        "obj.status == nil",
        "obj.status.conditions == nil",
        "false",
    ] {
        let script = format!(r#"return {{ status = ({test}) and "Healthy" or "Progressing" }}"#);
        let resource =
            oven("spec: {size: 3}\nstatus: {conditions: [{type: Ready, status: 'False'}]}");
        assert_eq!(sentence(&workspace(&script, &resource)), None, "{test}");
    }
    let healthy = workspace(r#"return { status = "Healthy" }"#, &oven(""));
    assert_eq!(sentence(&healthy), None);
}

#[test]
fn a_script_that_never_ends_is_given_up() {
    assert_eq!(
        sentence(&workspace(
            "while not obj.status.a do end",
            &oven("status: {}")
        )),
        None
    );
}

#[test]
fn gives_the_change_as_a_json_patch() {
    let rest =
        "spec: {}\nstatus: {observedGeneration: 1, conditions: [{type: Ready, status: 'False'}]}";
    let once = ide().once(&ask(&workspace(BY_CONDITIONS, &oven(rest))));
    let patch = json!([
        { "op": "replace", "path": "/status/observedGeneration", "value": 2 },
        { "op": "replace", "path": "/status/conditions/0/status", "value": "True" },
    ]);
    assert_eq!(json!(once.unwrap().patch), patch);
}

#[test]
fn follows_the_lookup_to_a_bundled_script() {
    let mut tree = Workspace::default();
    tree.set_file("bakery.example.com/Oven/health.lua", BY_CONDITIONS);
    let resource = oven("spec: {}\nstatus: {observedGeneration: 2}");
    let question = Question {
        bundled: Some(Folder::from(&tree)),
        ..ask(&workspace("", &resource))
    };
    let once = ide().once(&question).unwrap();
    assert_eq!(once.sentence, "Healthy once the Ready condition is True.");
}

fn resource(api_version: &str, kind: &str, rest: &str) -> String {
    format!(
        "{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: a, generation: 7}}, {rest}}}"
    )
}

#[test]
fn works_for_the_built_in_checks() {
    let deployment = |status| {
        resource(
            "apps/v1",
            "Deployment",
            &format!("spec: {{replicas: 3}}, status: {{{status}}}"),
        )
    };
    let waiting = "{name: c, state: {waiting: {reason: CrashLoopBackOff}}}";
    let pod = |rest| {
        resource(
            "v1",
            "Pod",
            &format!("spec: {{restartPolicy: Always}}, status: {{{rest}}}"),
        )
    };
    let set = "spec: {replicas: 3}, status: {observedGeneration: 7, readyReplicas: 2, currentRevision: a, updateRevision: b}";
    let cases = [
        (
            deployment(
                "observedGeneration: 6, replicas: 3, updatedReplicas: 3, availableReplicas: 3",
            ),
            "`status.observedGeneration` reaches 7",
        ),
        (
            deployment(
                "observedGeneration: 7, replicas: 4, updatedReplicas: 3, availableReplicas: 3",
            ),
            "`status.replicas` is 3",
        ),
        (
            deployment(
                "observedGeneration: 7, replicas: 3, updatedReplicas: 1, availableReplicas: 1",
            ),
            "`status.updatedReplicas` and `status.availableReplicas` are 3",
        ),
        (
            resource("apps/v1", "StatefulSet", set),
            "`status.readyReplicas` is 3 and `status.currentRevision` is the same as `status.updateRevision`",
        ),
        (
            resource(
                "apps/v1",
                "DaemonSet",
                "status: {observedGeneration: 7, desiredNumberScheduled: 5, updatedNumberScheduled: 3, numberAvailable: 4}",
            ),
            "`status.updatedNumberScheduled` and `status.numberAvailable` are 5",
        ),
        (
            pod("phase: Pending".to_owned()),
            "`status.phase` is `Running` and the Ready condition is True",
        ),
        (
            pod(format!(
                "phase: Running, conditions: [{{type: Ready, status: 'False'}}], containerStatuses: [{waiting}]"
            )),
            "the Ready condition is True and `status.containerStatuses[1].state.waiting.reason` is no longer `CrashLoopBackOff`",
        ),
        (
            resource("batch/v1", "Job", "status: {active: 1}"),
            "the Complete condition is True",
        ),
        (
            resource("v1", "PersistentVolumeClaim", "status: {phase: Pending}"),
            "`status.phase` is `Bound`",
        ),
        (
            resource(
                "networking.k8s.io/v1",
                "Ingress",
                "status: {loadBalancer: {}}",
            ),
            "`status.loadBalancer.ingress` has an item",
        ),
    ];
    let said = cases
        .each_ref()
        .map(|(resource, _)| sentence(&workspace("", resource)));
    assert_eq!(
        said,
        cases.map(|(_, once)| Some(format!("Healthy once {once}.")))
    );
}

#[test]
fn a_pause_ends_even_where_the_status_alone_would_do() {
    let script = r#"
if obj.status.phase == "Hot" then return { status = "Healthy" } end
return { status = obj.spec.paused and "Suspended" or "Progressing" }"#;
    let once = "`spec.paused` is false and `status.phase` is `Hot`";
    expect(script, "spec: {paused: true}\nstatus: {phase: Cold}", once);
}

#[test]
fn speaks_in_each_systems_own_word() {
    let is_ready = "status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')";
    let work = format!(
        "workload: {{manifests: [{{apiVersion: a.io/v1, kind: A, metadata: {{name: a}}}}]}}
manifestConfigs:
  - resourceIdentifier: {{group: a.io, resource: as, name: a}}
    conditionRules: [{{condition: Ready, type: CEL, celExpressions: [\"object.{is_ready}\"]}}]"
    );
    let unready = "status: {conditions: [{type: Ready, status: 'False', reason: Cold}]}";
    let cases = [
        (
            "flux",
            format!("- {{apiVersion: a.io/v1, kind: A, current: \"{is_ready}\"}}"),
            "status: {observedGeneration: 6}",
            "Current once `status.observedGeneration` reaches 7 and the Ready condition is True.",
        ),
        (
            "flux",
            "- {apiVersion: a.io/v1, kind: A, current: \"status.?phase.orValue('') in ['Up'] && status.ready >= spec.size\"}".into(),
            "spec: {size: 4}, status: {ready: 1}",
            "Current once `status.ready` is 4 and `status.phase` is `Up`.",
        ),
        (
            "eno",
            "eno.azure.io/readiness: self.status.conditions.filter(c, c.type == 'Ready')".into(),
            unready,
            "Ready once the Ready condition is True.",
        ),
        ("ocm", work, unready, "Available=True, Ready=True once the Ready condition is True."),
        ("kstatus", String::new(), unready, "Current once the Ready condition is True."),
    ];
    let said = cases.each_ref().map(|(id, check, rest, _)| {
        let mut workspace = Workspace::default();
        workspace.show_system(system(id));
        if let Some(file) = system(id).check_file() {
            workspace.set_file(file, check.as_str());
        }
        workspace.add_case("a", resource("a.io/v1", "A", rest));
        sentence(&workspace).unwrap_or_default()
    });
    assert_eq!(said, cases.map(|(.., once)| once));
}
