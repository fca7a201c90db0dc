use healthpad_systems::ocm::{Condition, Work, WorkStatus};
use serde_json::{Value, json};

use crate::evaluate;

fn pod(name: &str) -> Value {
    json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": name }, "status": { "phase": "Succeeded" } })
}

fn work(names: &[&str], rules: Value) -> Value {
    json!({
        "kind": "ManifestWork",
        "metadata": { "generation": 5 },
        "spec": {
            "workload": { "manifests": Value::from_iter(names.iter().map(|name| pod(name))) },
            "manifestConfigs": [{ "resourceIdentifier": { "resource": "pods", "name": "*" }, "conditionRules": rules }],
        },
    })
}

fn rule(condition: &str, expression: &str) -> Value {
    json!({ "condition": condition, "type": "CEL", "celExpressions": [expression] })
}

fn status(work: &Value, live: &[&str]) -> WorkStatus {
    let live: String = live
        .iter()
        .map(|name| format!("---\n{}\n", pod(name)))
        .collect();
    evaluate::<Work>(&work.to_string(), &live)
        .ruling
        .detail
        .unwrap()
}

fn lines(conditions: &[Condition]) -> Vec<String> {
    conditions
        .iter()
        .map(|c| format!("{}={}: {}", c.name, c.status, c.message))
        .collect()
}

#[test]
fn available_takes_the_first_row_that_fits() {
    for (names, expected) in [
        (
            &[][..],
            "Available=Unknown: cannot get any available resource ",
        ),
        (&["a"], "Available=True: All resources are available"),
        (
            &["a", ""],
            "Available=Unknown: 1 of 2 resources have unknown status",
        ),
        (
            &["a", "", "gone"],
            "Available=False: 1 of 3 resources are not available",
        ),
    ] {
        assert_eq!(
            lines(&status(&work(names, json!([])), &["a"]).conditions),
            [expected]
        );
    }
}

#[test]
fn false_wins_but_progressing_reverses_the_order() {
    let is_a = "object.metadata.name == 'a'";
    let status = status(
        &work(
            &["a", "b"],
            json!([rule("Ready", is_a), rule("Progressing", is_a)]),
        ),
        &["a", "b"],
    );
    let expected = [
        "Progressing=True: Aggregated from 2 manifest conditions",
        "Ready=False: Aggregated from 2 manifest conditions",
    ];
    assert_eq!(lines(&status.conditions[1..]), expected);
    assert_eq!(
        (
            &*status.aggregates[1].decided_by,
            &*status.aggregates[2].decided_by
        ),
        (&[0][..], &[1][..])
    );
}

#[test]
fn a_lone_manifest_keeps_its_message() {
    let rules = json!([{ "condition": "Complete", "type": "WellKnownConditions" }, { "condition": "Odd", "type": "Rego" }]);
    let expected = [
        "Complete=True: Pod is in phase Succeeded",
        "Odd=Unknown: unrecognized condition rule type Rego",
    ];
    assert_eq!(
        lines(&status(&work(&["a"], rules), &["a"]).conditions[1..]),
        expected
    );
}

#[test]
fn only_rule_conditions_of_another_generation_are_pruned() {
    let old = |name, reason, generation| json!({ "type": name, "status": "True", "reason": reason, "observedGeneration": generation });
    let conditions = json!([
        old("Stale", "ConditionRuleEvaluated", 4),
        old("Applied", "Applied", 4),
        old("Fresh", "ConditionRuleEvaluated", 5)
    ]);
    let mut work = work(&["a"], json!([]));
    let manifest =
        json!({ "resourceMeta": { "kind": "Pod", "name": "a" }, "conditions": conditions });
    work["status"] =
        json!({ "conditions": conditions, "resourceStatus": { "manifests": [manifest] } });
    let present = status(&work, &["a"]);
    assert_eq!(lines(&present.pruned), ["Stale=True: "]);
    assert_eq!(present.manifests[0].pruned, present.pruned);
    assert_eq!(
        lines(&present.conditions)[..2],
        [
            "Applied=True: ",
            "Fresh=True: Aggregated from 1 manifest conditions"
        ]
    );
    assert_eq!(status(&work, &[]).manifests[0].pruned, []);
}

#[test]
fn a_manifest_says_why_no_entry_matches() {
    let mut work = work(&["a"], json!([rule("Ready", "true")]));
    work["spec"]["manifestConfigs"][0]["resourceIdentifier"]["resource"] = "Pod".into();
    let reason = status(&work, &["a"])
        .manifests
        .remove(0)
        .config
        .unwrap_err();
    assert!(
        reason.ends_with("its `resource` is `Pod`, and this manifest's is `pods`."),
        "{reason}"
    );
}

#[test]
fn a_star_matches_anywhere_in_a_name() {
    for (pattern, matches) in [
        ("w*-1", true),
        ("*b*", true),
        ("w*e*1", true),
        ("web-1*1", false),
        ("web", false),
    ] {
        let mut work = work(&["web-1"], json!([rule("Ready", "true")]));
        work["spec"]["manifestConfigs"][0]["resourceIdentifier"]["name"] = pattern.into();
        assert_eq!(
            status(&work, &["web-1"]).manifests[0].config.is_ok(),
            matches,
            "{pattern}"
        );
    }
}

#[test]
fn a_costly_expression_is_cancelled_and_cannot_be_absorbed() {
    let list = format!("{:?}", [0; 60]);
    let costly = format!("{list}.all(a, {list}.all(b, {list}.all(c, a + b == c))) || true");
    let status = status(&work(&["a"], json!([rule("Ready", &costly)])), &["a"]);
    assert_eq!(
        status.conditions[1].message,
        "operation cancelled: actual cost limit exceeded"
    );
}
