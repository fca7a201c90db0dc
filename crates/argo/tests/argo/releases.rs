//! The rules that differ between releases, on each side of the release that changed them.

use std::fs;

use healthpad_argo::action::{self, Script};
use healthpad_argo::config::Config;
use healthpad_argo::releases::{self, CHANGES};
use healthpad_argo::{Lookup, Settings};
use healthpad_check::Release;
use healthpad_manifest::{Identity, TextFile};
use serde_json::{Value, json};

fn release(name: &str) -> Release {
    releases::parse(name).unwrap()
}

/// The status and the message, or the error.
fn health(name: &str, resource: &Value) -> String {
    let mut lookup = Lookup::new(Config::default(), None).under(release(name));
    let assessed = lookup.judge(resource, 0, false).unwrap();
    match assessed.assessment.unwrap().result {
        Ok(verdict) => format!("{} {}", verdict.status, verdict.message),
        Err(error) => error.text,
    }
}

fn autoscaler(version: &str, conditions: &[[&str; 3]]) -> Value {
    let condition = |[kind, status, reason]: &[&str; 3]| json!({ "type": kind, "status": status, "reason": reason, "message": reason });
    json!({
        "apiVersion": format!("autoscaling/{version}"),
        "kind": "HorizontalPodAutoscaler",
        "status": { "conditions": Value::from_iter(conditions.iter().map(condition)) },
    })
}

#[test]
fn a_release_is_read_as_people_write_it() {
    for (text, meant) in [
        ("3.1", "3.1"),
        (" v3.1.9\n", "3.1.9"),
        ("3.1.x", "3.1"),
        ("v3.5.0-rc1", "3.5.0"),
        ("argocd: v3.4.3+1801122", "3.4.3"),
        (
            "argocd: v3.4.3+1801122\nargocd-server: v2.14.2+ad27246",
            "2.14.2",
        ),
        ("example.com/argoproj/argocd:v3.0.6", "3.0.6"),
    ] {
        assert_eq!(release(text).to_string(), meant);
    }
    for text in [
        "",
        "3",
        "2.11",
        "3.7",
        "3.10",
        "3.1.2.4",
        "latest",
        "3.99999999",
    ] {
        let refusal = releases::parse(text).unwrap_err();
        assert!(refusal.contains("2.12, 2.13, 2.14, 3.0, 3.1"), "{refusal}");
    }
}

#[test]
fn releases_are_named_in_few_words() {
    let named = |names: &str| releases::named(&Vec::from_iter(names.split(' ').map(release)));
    assert_eq!(named("2.12 2.13 2.14 3.0"), "3.0 and older");
    assert_eq!(named("3.5 3.6"), "3.5 and newer");
    assert_eq!(named("3.1 3.2 3.3"), "3.1 to 3.3");
    assert_eq!(named("2.12 3.1 3.4"), "2.12, 3.1 and 3.4");
    assert_eq!(named("3.6"), "3.6");
}

#[test]
fn an_autoscalers_first_telling_condition_decides_up_to_3_4() {
    let able = ["AbleToScale", "True", "Ready"];
    let blind = ["ScalingActive", "False", "FailedGetResourceMetric"];
    let external = ["ScalingActive", "False", "FailedGetExternalMetric"];
    for (conditions, before, after) in [
        (
            vec![able, blind],
            "Healthy Ready",
            "Degraded FailedGetResourceMetric",
        ),
        (
            vec![blind, able],
            "Degraded FailedGetResourceMetric",
            "Degraded FailedGetResourceMetric",
        ),
        (
            vec![external],
            "Progressing Waiting to Autoscale",
            "Degraded FailedGetExternalMetric",
        ),
    ] {
        let resource = autoscaler("v2", &conditions);
        assert_eq!(health("3.4", &resource), before);
        assert_eq!(health("3.5", &resource), after);
    }
    for version in ["v2beta1", "v2beta2"] {
        let resource = autoscaler(version, &[able]);
        assert_eq!(health("3.4", &resource), "Healthy Ready");
        assert!(health("3.5", &resource).starts_with("unsupported HPA GVK"));
    }
}

#[test]
fn pods_and_jobs_change_with_3_6() {
    let pod = json!({
        "apiVersion": "v1", "kind": "Pod",
        "metadata": { "annotations": { "argocd.argoproj.io/ignore-restart-policy": "true" } },
        "spec": { "restartPolicy": "Never" },
        "status": { "phase": "Running", "conditions": [{ "type": "Ready", "status": "True" }] },
    });
    assert_eq!(
        [health("3.5", &pod), health("3.6", &pod)],
        ["Progressing ", "Healthy "]
    );
    let job = json!({
        "apiVersion": "batch/v1", "kind": "Job",
        "status": { "conditions": [{ "type": "Suspended", "status": "True", "message": "On hold" }] },
    });
    assert_eq!(
        [health("3.5", &job), health("3.6", &job)],
        ["Suspended ", "Suspended On hold"]
    );
}

#[test]
fn the_hook_finalizer_counts_from_3_0() {
    let claim = json!({
        "apiVersion": "v1", "kind": "PersistentVolumeClaim",
        "metadata": { "deletionTimestamp": "2026-01-01T00:00:00Z", "finalizers": ["argocd.argoproj.io/hook-finalizer"] },
        "status": { "phase": "Bound" },
    });
    assert_eq!(health("2.14", &claim), "Progressing Pending deletion");
    assert_eq!(health("3.0", &claim), "Healthy ");
}

#[test]
fn an_entry_without_a_script_can_hide_a_wildcard_in_2_12() {
    let text = "kind: ConfigMap\ndata:\n  resource.customizations: |\n    a.io/*:\n      health.lua: return {}\n    a.io/Oven:\n      ignoreDifferences: 'jsonPointers: [/spec]'\n";
    let overlap = |name| {
        let config = Config::of_files(&[TextFile::new("cm.yaml", text)]);
        let oven = Identity::of(&json!({ "apiVersion": "a.io/v1", "kind": "Oven" }));
        Lookup::new(config, None)
            .under(release(name))
            .route(&oven)
            .overlap
            .clone()
    };
    assert!(overlap("2.12").unwrap().contains("at random"));
    assert_eq!(overlap("2.13"), None);
}

#[test]
fn actions_follow_the_patch_that_changed_them() {
    let oven = json!({ "kind": "Oven", "spec": { "trays": { "top": 1 }, "steps": [] } });
    let script = |source: &str| Script::File {
        path: "action.lua".into(),
        source: format!("{source} return obj"),
    };
    let run = |name, source| {
        let settings = Settings::new(false, 0).under(release(name));
        let result = action::run(&script(source), &oven, &[], settings).result;
        result.map_err(|failure| failure.error.text)
    };
    let (clear, grow) = ("obj.spec.trays = {}", "obj.spec.steps[1] = { heat = 1 }");
    for name in ["2.14", "v3.0.12", "v3.1.0"] {
        assert_eq!(
            run(name, clear).unwrap()[0].resource["spec"]["trays"],
            json!({ "top": 1 })
        );
        assert_eq!(
            run(name, grow).unwrap_err(),
            "runtime error: index out of range [0] with length 0"
        );
    }
    for name in ["3.0", "v3.0.13", "v3.1.1", "v3.2.0"] {
        assert_eq!(
            run(name, clear).unwrap()[0].resource["spec"]["trays"],
            json!({})
        );
        assert!(run(name, grow).is_ok());
    }
    let elsewhere = |source| {
        let here = run("3.6", source).unwrap();
        action::in_other_releases(&script(source), &oven, &[], Settings::new(false, 0), &here)
    };
    assert_eq!(
        elsewhere(grow),
        ["In Argo CD 2.14 and older, this action fails."]
    );
    assert_eq!(
        elsewhere(clear),
        ["In Argo CD 2.14 and older, this action has another result."]
    );
    assert!(elsewhere("obj.spec.heat = 1").is_empty());
}

/// `UPDATE_DOCS=1` rewrites it.
#[test]
fn the_table_in_the_docs_is_current() {
    const HEAD: &str = "| From | About | Since then | Before |\n|---|---|---|---|\n";
    let rows = CHANGES.iter().map(|change| {
        let since = [&[change.since], change.backports].concat();
        let since: Vec<_> = since.iter().map(Release::to_string).collect();
        format!(
            "| {} | {} | {} | {} |\n",
            since.join(", "),
            change.name,
            change.after,
            change.before
        )
    });
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/releases.md");
    let old = fs::read_to_string(file).unwrap().replace("\r\n", "\n");
    let (above, rest) = old.split_once(HEAD).unwrap();
    let below: String = rest
        .split_inclusive('\n')
        .skip_while(|line| line.starts_with('|'))
        .collect();
    let new = format!("{above}{HEAD}{}{below}", rows.collect::<String>());
    match std::env::var_os("UPDATE_DOCS") {
        Some(_) => fs::write(file, new).unwrap(),
        None => assert!(
            old == new,
            "docs/releases.md is stale: run this test with UPDATE_DOCS=1"
        ),
    }
}
