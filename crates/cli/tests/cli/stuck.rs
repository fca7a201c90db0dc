//! What `eval` says of a stuck application.

use serde_json::{Value, json};

use crate::support::Project;

fn application(status: Value) -> Value {
    json!({
        "apiVersion": "argoproj.io/v1alpha1",
        "kind": "Application",
        "metadata": { "name": "shop", "namespace": "argocd" },
        "spec": { "project": "default", "destination": { "name": "eu-1", "namespace": "shop" } },
        "status": status,
    })
}

/// An entry of an Application's lists, from `group/Kind/namespace/name`.
fn entry(path: &str, rest: Value) -> Value {
    let mut entry = rest;
    for (key, part) in ["group", "kind", "namespace", "name"]
        .iter()
        .zip(path.splitn(4, '/'))
    {
        entry[key] = part.into();
    }
    entry
}

fn with_health(path: &str, health: &str) -> Value {
    entry(
        path,
        json!({ "status": "Synced", "health": { "status": health, "message": "why" } }),
    )
}

fn told(application: &Value) -> Value {
    let ran = Project::with(&[]).pipe(&application.to_string(), "eval - --json");
    let lines = ran.expect(0, &[]).json();
    assert_eq!(lines.len(), 1);
    lines[0]["application"].clone()
}

fn reasons(told: &Value) -> Vec<String> {
    let resources = told["resources"].as_array().unwrap().iter();
    let reason =
        |it: &Value| format!("{} {}", it["subject"]["name"], it["reason"]).replace('"', "");
    resources.map(reason).collect()
}

fn waiting() -> Value {
    application(json!({
        "health": { "status": "Progressing" },
        "sync": { "status": "OutOfSync" },
        "operationState": { "phase": "Running", "message": "waiting for healthy state of example.com/Queue/jobs" },
        "resources": [
            with_health("apps/Deployment/shop/web", "Healthy"),
            entry("/Service/shop/web", json!({ "status": "OutOfSync", "syncWave": 2 })),
            with_health("example.com/Queue/other/jobs", "Healthy"),
            with_health("example.com/Queue/shop/jobs", "Progressing"),
            with_health("example.com/Region//north", "Degraded"),
        ],
    }))
}

#[test]
fn an_application_names_what_holds_it_up_beside_any_verdict() {
    let mut untyped = waiting();
    untyped
        .as_object_mut()
        .unwrap()
        .retain(|key, _| key != "kind" && key != "apiVersion");
    let project = Project::with(&[("health.lua", "return { status = 'Healthy' }")]);
    for text in [waiting().to_string(), untyped.to_string()] {
        for command in ["eval -", "eval - --script health.lua"] {
            project.pipe(&text, command).expect(
                0,
                &[
                    "Application shop is Progressing and OutOfSync",
                    "The sync waits for the health of Queue jobs.",
                    "    kubectl get queue.example.com/jobs -n shop -o yaml\n",
                    "    kubectl get region.example.com/north -o yaml\n",
                    "Not applied yet. It is in wave 2.",
                    "the destination cluster, `eu-1`",
                ],
            );
        }
    }
    let listed = project.pipe(&json!([untyped, untyped]).to_string(), "eval - --json");
    let told = told(&waiting());
    assert_eq!(listed.expect(0, &[]).json()[1]["application"], told);
    assert_eq!(
        reasons(&told),
        ["jobs awaited", "north unhealthy", "web notApplied"]
    );
    assert_eq!(
        told["fetchAll"],
        "(kubectl get region.example.com/north -o yaml --ignore-not-found; echo ---; \
         kubectl get queue.example.com/jobs service/web -n shop -o yaml --ignore-not-found)"
    );
}

#[test]
fn each_state_of_an_operation_is_told() {
    let hook = |phase| {
        entry(
            "batch/Job/shop/migrate",
            json!({ "hookType": "PreSync", "hookPhase": phase }),
        )
    };
    let refused = entry(
        "example.com/Region/shop/north",
        json!({ "status": "SyncFailed" }),
    );
    let pruned = json!({ "requiresPruning": true, "requiresDeletionConfirmation": true });
    let cases = [
        (
            "Running",
            "waiting for completion of hook batch/Job/migrate",
            hook("Running"),
            "The sync waits for the hook Job migrate.",
        ),
        (
            "Failed",
            "",
            hook("Failed"),
            "The last sync failed at Job migrate.",
        ),
        (
            "Running",
            "failed. Retrying attempt #2 at 3:04AM.",
            refused,
            "The sync failed at Region north, and will be retried.",
        ),
        (
            "Running",
            "waiting for deletion of hook batch/Job/migrate",
            hook("Succeeded"),
            "The sync waits for the removal of Job migrate.",
        ),
        (
            "Running",
            "Waiting for pruning confirmation of v1/ConfigMap/old",
            hook("Succeeded"),
            "The sync waits for a confirmation to delete ConfigMap old.",
        ),
        (
            "Running",
            "waiting for pruning confirmation of /ConfigMap/old",
            hook("Succeeded"),
            "The sync waits for a confirmation to delete ConfigMap old.",
        ),
        (
            "Terminating",
            "",
            hook("Running"),
            "The sync is being terminated.",
        ),
        (
            "Succeeded",
            "",
            hook("Failed"),
            "No sync is running to prune ConfigMap old.",
        ),
    ];
    for (phase, message, result, summary) in cases {
        let told = told(&application(json!({
            "operationState": { "phase": phase, "message": message, "syncResult": { "resources": [result] } },
            "resources": [entry("/ConfigMap/shop/old", pruned.clone()), with_health("example.com/Region//north", "Healthy")],
        })));
        assert_eq!(told["summary"], summary);
        assert!(!told["fetchAll"].as_str().unwrap().contains("north -n"));
    }
}

#[test]
fn what_is_not_recorded_is_never_an_all_clear() {
    let resources = ["apps/Deployment/shop/web", "/Secret/shop/key"].map(|it| entry(it, json!({})));
    let cached = application(json!({
        "health": { "status": "Degraded" },
        "resourceHealthSource": "appTree",
        "resources": resources,
    }));
    let project = Project::with(&[]);
    project.pipe(&cached.to_string(), "eval -").expect(
        0,
        &[
            "It does not record which resource holds it up.",
            "records no health for its resources",
            "argocd app get argocd/shop -o yaml",
            "kubectl get deployment.apps/web -n shop -o yaml",
        ],
    );
    let broken = application(
        json!({ "conditions": [{ "type": "ComparisonError", "message": "no such path" }] }),
    );
    let list = json!({ "kind": "List", "apiVersion": "v1", "items": [cached, broken, application(Value::Null)] });
    let texts = [
        "reports an error: ComparisonError",
        "> no such path",
        "1 Application without a status",
    ];
    let ran = project.pipe(&list.to_string(), "eval -").expect(0, &texts);
    assert!(!ran.stdout.contains("Healthy"), "{}", ran.stdout);
}

#[test]
fn a_deletion_waits_for_what_is_left() {
    let mut deleted = application(json!({ "resources": [
        with_health("/PersistentVolumeClaim/shop/data", "Progressing"),
        with_health("/Service/shop/gone", "Missing"),
    ] }));
    deleted["metadata"]["deletionTimestamp"] = "2026-01-15T12:00:00Z".into();
    let summary = "Its deletion waits for the removal of PersistentVolumeClaim data.";
    assert_eq!(told(&deleted)["summary"], summary);
}

#[test]
fn names_stay_text_in_a_shell() {
    let paths = [
        "/Pod/a b/it's $(x)",
        "/--context=x/shop/y",
        "/Pod/shop/two\nlines",
    ];
    let told = told(&application(
        json!({ "resources": paths.map(|it| with_health(it, "Degraded")) }),
    ));
    let commands = [0, 1, 2].map(|at| told["resources"][at]["command"].as_str());
    assert_eq!(
        commands,
        [
            Some(r"kubectl get 'pod/it'\''s $(x)' -n 'a b' -o yaml"),
            None,
            None
        ]
    );
}

const ECHO: &str = "data:\n  resource.customizations.health.example.com_Oven: |\n    \
    assert(obj.health ~= 'error') return { status = obj.health }\n";

/// From lines of `name health annotation=value…`. A name in capitals is a kind without a check.
fn dump(lines: &[&str]) -> String {
    let resource = |line: &&str| {
        let words: Vec<_> = line.split(' ').collect();
        let mut resource =
            json!({ "apiVersion": "example.com/v1", "kind": "Oven", "health": words[1] });
        resource["metadata"] = json!({ "name": words[0], "namespace": "shop" });
        if words[0].starts_with(char::is_uppercase) {
            (resource["apiVersion"], resource["kind"]) = (words[1].into(), words[0].into());
            resource["metadata"]["name"] = "shop".into();
        }
        for (key, value) in words[2..].iter().filter_map(|word| word.split_once('=')) {
            let key = match key {
                "owner" => {
                    resource["metadata"]["ownerReferences"] = json!([{ "name": value }]);
                    continue;
                }
                "wave" => "argocd.argoproj.io/sync-wave",
                "hook" => "argocd.argoproj.io/hook",
                other => other,
            };
            resource["metadata"]["annotations"][key] = value.into();
        }
        resource.to_string() + "\n"
    };
    lines.iter().map(resource).collect()
}

#[test]
fn a_sync_stops_where_argo_cd_would() {
    let project = Project::with(&[("cm.yaml", ECHO)]);
    let last = "z Healthy wave=9";
    let cases: &[(&[&str], &str)] = &[
        (
            &[
                "a Healthy wave=-1",
                "b Suspended",
                "c Degraded wave=1",
                last,
            ],
            "waits Sync 0 false",
        ),
        (
            &[
                "a Missing wave=10",
                "b Unknown wave=+2",
                "c Healthy wave=11",
            ],
            "waits Sync 2 false",
        ),
        (&["a error", last], "waits Sync 0 false"),
        (&["a Degraded", last], "fails Sync 0 false"),
        (&["a Degraded", "b Progressing", last], "waits Sync 0 false"),
        // The last wave.
        (&["a Healthy", "b Degraded wave=1"], "null null null false"),
        (
            &["a Degraded", "b Healthy hook=SyncFail"],
            "null null null false",
        ),
        (
            &["a Progressing", "b Healthy hook=PostSync"],
            "waits Sync 0 false",
        ),
        (
            &["a Progressing", "b Healthy hook=Sync"],
            "null null null false",
        ),
        (&["a Degraded", "b Healthy hook=Sync"], "fails Sync 0 false"),
        (
            &["a Progressing", "b Healthy hook=Sync", "c Healthy wave=-1"],
            "waits Sync 0 false",
        ),
        (
            &["a Progressing wave=1", "Namespace v1 wave=2"],
            "null null null false",
        ),
        // Hooks.
        (
            &["a Unknown hook=PreSync wave=5", "b Degraded", last],
            "fails PreSync 5 false",
        ),
        (
            &["a error hook=PostSync", "b Healthy"],
            "fails PostSync 0 false",
        ),
        (
            &["a Missing hook=PreSync", "b Healthy"],
            "null null null false",
        ),
        (
            &[
                "a Suspended helm.sh/hook=pre-upgrade helm.sh/hook-weight=-3",
                last,
            ],
            "waits PreSync -3 false",
        ),
        (
            &["a Degraded hook=PostSync helm.sh/hook=pre-install", last],
            "fails PostSync 0 false",
        ),
        (
            &["a Degraded wave=1.5 helm.sh/hook-weight=4", last],
            "fails Sync 4 false",
        ),
        // What a sync does not apply, or has no health for.
        (
            &[
                "a Degraded owner=z",
                "b Degraded hook=Skip",
                "c Degraded helm.sh/hook=test",
                last,
            ],
            "null null null false",
        ),
        (
            &[
                "a Degraded argocd.argoproj.io/ignore-healthcheck=true",
                last,
            ],
            "fails Sync 0 false",
        ),
        (
            &["ConfigMap v1", "a Degraded wave=1", last],
            "fails Sync 1 false",
        ),
        (
            &["Queue example.com/v1", "a Degraded wave=1", last],
            "fails Sync 1 true",
        ),
        (&["Queue example.com/v1", last], "null null null true"),
        (
            &["Queue example.com/v1 wave=2", "a Degraded wave=1", last],
            "fails Sync 1 false",
        ),
    ];
    for (resources, expected) in cases {
        let lines = project
            .pipe(&dump(resources), "eval - --config cm.yaml --json")
            .json();
        assert_eq!(lines.len(), resources.len());
        let stop =
            ["effect", "phase", "wave", "open"].map(|key| lines[0]["syncStop"][key].to_string());
        assert_eq!(stop.join(" ").replace('"', ""), *expected, "{resources:?}");
    }
}

#[test]
fn the_text_says_why_and_what_it_cannot_know() {
    let project = Project::with(&[("cm.yaml", ECHO)]);
    let eval = |resources| project.pipe(&dump(resources), "eval - --config cm.yaml");
    eval(&["a Degraded wave=x", "b Progressing", "c Healthy wave=3"]).expect(
        0,
        &[
            "WAVE",
            "A sync would wait at wave 0, for Oven b, and then fail because of Oven a.",
            "Its wave `\"x\"` is not read, so it is in wave 0.",
            "Not reached: wave 3.",
        ],
    );
    eval(&["a Healthy", "b Progressing wave=1"]).expect(
        0,
        &[
            "wave 1 is the last one here",
            "a later wave or a PostSync hook",
        ],
    );
    let broken = dump(&["a Healthy", "b Healthy wave=1"]).replace('\n', "\n---\n") + "kind: [\n";
    project
        .pipe(&broken, "eval - --config cm.yaml")
        .expect(2, &["The answer is open"]);
    assert!(
        !eval(&["a Degraded", "b Healthy"])
            .stdout
            .to_lowercase()
            .contains("wave")
    );
}

#[test]
fn a_child_holds_its_wave_only_with_the_offered_check() {
    let mut child = application(json!({ "health": { "status": "Progressing" } }));
    child["metadata"]["annotations"] = json!({ "argocd.argoproj.io/sync-wave": "-1" });
    let project = Project::with(&[(
        "dump.json",
        &format!("{child}\n{}", dump(&["ConfigMap v1"])),
    )]);
    let offer = ["does not hold its wave", "healthpad export --child-apps"];
    project.run("eval dump.json").expect(0, &offer);
    let parent = application(
        json!({ "resources": [entry("argoproj.io/Application/argocd/db", json!({}))] }),
    );
    for alone in [child, parent] {
        project.pipe(&alone.to_string(), "eval -").expect(0, &offer);
    }
    project.write("cm.yaml", project.run("export --child-apps").stdout);
    let ran = project.run("eval dump.json --config cm.yaml");
    let ran = ran.expect(0, &["A sync would wait at wave -1, for Application shop."]);
    assert!(!ran.stdout.contains(offer[0]));
}

#[test]
fn missing_from_a_wildcard_counts_only_from_3_4() {
    let wildcard = "data:\n  resource.customizations: |\n    example.com/*:\n      health.lua: return { status = obj.health }\n";
    let project = Project::with(&[("wildcard.yaml", wildcard), ("exact.yaml", ECHO)]);
    let resources = dump(&["a Missing", "b Healthy"]);
    for (flags, health) in [
        ("wildcard.yaml --argocd 3.3", "✔ Healthy"),
        ("exact.yaml --argocd 3.3", "∅ Missing"),
        ("wildcard.yaml --argocd 3.4", "∅ Missing"),
    ] {
        let ran = project.pipe(&resources, &format!("eval - --config {flags}"));
        ran.expect(0, &[&format!("Application  {health}")]);
    }
}
