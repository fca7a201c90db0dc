//! The checks that Argo CD has in Go.

use healthpad_argo::Lookup;
use healthpad_argo::config::Config;
use healthpad_manifest::first_document;

/// `Status: message`, or `error: text`, and the fields that decided.
fn judge(kind: &str, body: &str) -> (String, String) {
    let (version, kind) = kind.split_once(' ').unwrap();
    let text = format!("{{apiVersion: {version}, kind: {kind}, {body}}}");
    let resource = first_document(&text).unwrap();
    let assessed = Lookup::new(Config::default(), None)
        .judge(resource.value(), 0, false)
        .unwrap();
    let answer = match assessed.assessment.unwrap().result {
        Ok(verdict) => format!("{}: {}", verdict.status, verdict.message),
        Err(error) => format!("error: {}", error.text),
    };
    let fields: Vec<_> = assessed
        .reason
        .unwrap()
        .fields
        .iter()
        .map(ToString::to_string)
        .collect();
    (answer, fields.join(" "))
}

/// Each line is `body => answer`, perhaps followed by ` <= fields`.
#[track_caller]
fn check(kind: &str, cases: &str) {
    for case in cases.lines().map(str::trim).filter(|case| !case.is_empty()) {
        let (body, expected) = case.split_once("=> ").unwrap();
        let (expected, expected_fields) = expected.split_once(" <= ").unwrap_or((expected, ""));
        let (answer, fields) = judge(kind, body);
        assert_eq!(answer.trim_end(), expected, "{case}");
        assert!(!fields.is_empty(), "{case}");
        assert!(
            expected_fields.is_empty() || fields == expected_fields,
            "{case}: {fields}"
        );
    }
}

#[test]
fn deployments() {
    check(
        "apps/v1 Deployment",
        r#"
        spec: {paused: true}, metadata: {generation: 2} => Suspended: Deployment is paused <= spec.paused
        metadata: {generation: 2} => Progressing: Waiting for rollout to finish: observed deployment generation less than desired generation
        metadata: {name: a"b}, status: {conditions: [{type: Available}, {type: Progressing, reason: ProgressDeadlineExceeded}]} => Degraded: Deployment "a\"b" exceeded its progress deadline <= status.conditions[2].reason
        spec: {replicas: 3}, status: {updatedReplicas: 1} => Progressing: Waiting for rollout to finish: 1 out of 3 new replicas have been updated... <= status.updatedReplicas spec.replicas
        spec: {replicas: 4294967299} => Progressing: Waiting for rollout to finish: 0 out of 3 new replicas have been updated...
        status: {replicas: 3, updatedReplicas: 1} => Progressing: Waiting for rollout to finish: 2 old replicas are pending termination...
        status: {replicas: 2, updatedReplicas: 2, availableReplicas: 1} => Progressing: Waiting for rollout to finish: 1 of 2 updated replicas are available...
        spec: {Paused: true}, status: {conditions: [null]} => Healthy:
    "#,
    );
}

#[test]
fn replica_sets_and_daemon_sets() {
    check(
        "apps/v1 ReplicaSet",
        r#"
        metadata: {generation: 1} => Progressing: Waiting for rollout to finish: observed replica set generation less than desired generation
        status: {conditions: [{type: ReplicaFailure, status: "True", message: quota}]} => Degraded: quota
        spec: {replicas: 2}, status: {availableReplicas: 1} => Progressing: Waiting for rollout to finish: 1 out of 2 new replicas are available...
        status: {conditions: [{type: ReplicaFailure, status: "False"}]} => Healthy:
    "#,
    );
    check(
        "apps/v1 DaemonSet",
        r#"
        metadata: {generation: 1} => Progressing: Waiting for rollout to finish: observed daemon set generation less than desired generation
        spec: {updateStrategy: {type: OnDelete}}, status: {desiredNumberScheduled: 2} => Healthy: daemon set 0 out of 2 new pods have been updated
        metadata: {name: d}, status: {desiredNumberScheduled: 2} => Progressing: Waiting for daemon set "d" rollout to finish: 0 out of 2 new pods have been updated...
        status: {desiredNumberScheduled: 2, updatedNumberScheduled: 2, numberAvailable: 1} => Progressing: Waiting for daemon set "" rollout to finish: 1 of 2 updated pods are available...
        status: {} => Healthy:
    "#,
    );
}

#[test]
fn stateful_sets() {
    check("apps/v1 StatefulSet", "
        status: {} => Progressing: Waiting for statefulset spec update to be observed...
        spec: {replicas: 3}, status: {observedGeneration: 1, readyReplicas: 1} => Progressing: Waiting for 2 pods to be ready...
        spec: {replicas: 3, updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}}, status: {observedGeneration: 1, readyReplicas: 3, updatedReplicas: 1} => Progressing: Waiting for partitioned roll out to finish: 1 out of 2 new pods have been updated...
        spec: {replicas: 1, updateStrategy: {type: RollingUpdate, rollingUpdate: {}}}, status: {observedGeneration: 1, readyReplicas: 1} => Healthy: partitioned roll out complete: 0 new pods have been updated...
        spec: {updateStrategy: {type: OnDelete}}, status: {observedGeneration: 1, readyReplicas: 4} => Healthy: statefulset has 4 ready pods
        status: {observedGeneration: 1, updateRevision: b, currentRevision: a, updatedReplicas: 1} => Progressing: waiting for statefulset rolling update to complete 1 pods at revision b...
        status: {observedGeneration: 1, updateRevision: a, currentRevision: a, currentReplicas: 2} => Healthy: statefulset rolling update complete 2 pods at revision a...
    ");
}

#[test]
fn pods() {
    check(
        "v1 Pod",
        r#"
        spec: {restartPolicy: Always}, status: {containerStatuses: [{state: {waiting: {reason: ErrImagePull, message: a}}}, {state: {waiting: {reason: Creating}}}, {state: {waiting: {reason: CrashLoopBackOff, message: b}}}]} => Degraded: a, b
        spec: {restartPolicy: Never}, status: {phase: Pending, containerStatuses: [{state: {waiting: {reason: ErrImagePull}}}]} => Progressing: <= status.phase
        status: {phase: Succeeded, message: done} => Healthy: done
        status: {phase: Failed, message: evicted} => Degraded: evicted
        status: {phase: Failed, containerStatuses: [{state: {terminated: {reason: OOMKilled}}}], initContainerStatuses: [{name: i, state: {terminated: {exitCode: 2}}}]} => Degraded: container "i" failed with exit code 2
        status: {phase: Failed, containerStatuses: [{state: {terminated: {reason: OOMKilled, exitCode: 137}}}]} => Degraded: OOMKilled
        spec: {restartPolicy: Always}, status: {phase: Running, conditions: [{type: Ready, status: "True"}]} => Healthy:
        spec: {restartPolicy: Always}, status: {phase: Running, containerStatuses: [{lastState: {terminated: {}}}]} => Degraded:
        spec: {restartPolicy: Always}, status: {phase: Running} => Progressing:
        status: {phase: Running} => Unknown: <= status.phase spec.restartPolicy
    "#,
    );
    let annotated = |hook: &str| {
        let metadata = format!(
            r#"metadata: {{annotations: {{argocd.argoproj.io/ignore-restart-policy: "true", {hook}}}}}"#
        );
        let rest = r#"spec: {restartPolicy: Never}, status: {phase: Running, conditions: [{type: Ready, status: "True"}]}"#;
        judge("v1 Pod", &format!("{metadata}, {rest}")).0
    };
    assert_eq!(annotated(""), "Healthy: ");
    assert_eq!(annotated("argocd.argoproj.io/hook: Skip"), "Healthy: ");
    assert_eq!(annotated("helm.sh/hook: crd-install"), "Healthy: ");
    assert_eq!(annotated("helm.sh/hook: test"), "Progressing: ");
}

#[test]
fn the_simple_kinds() {
    check(
        "v1 Service",
        "
        spec: {type: NodePort} => Healthy: <= spec.type
        spec: {type: LoadBalancer} => Progressing:
        spec: {type: LoadBalancer}, status: {loadBalancer: {ingress: [{}]}} => Healthy:
    ",
    );
    for kind in ["extensions/v1beta1 Ingress", "networking.k8s.io/v9 Ingress"] {
        check(
            kind,
            "status: {loadBalancer: {ingress: [1]}} => Healthy:\nstatus: 5 => Progressing:",
        );
    }
    check(
        "v1 PersistentVolumeClaim",
        "
        status: {phase: Bound} => Healthy:
        status: {phase: Pending} => Progressing:
        status: {phase: Lost} => Degraded:
        status: {} => Unknown:
    ",
    );
    check(
        "argoproj.io/v1alpha1 Workflow",
        "
        status: {phase: 5, message: m} => Progressing: m
        status: {phase: Succeeded} => Healthy:
        status: {phase: Error, message: m} => Degraded: m
        status: {phase: Skipped} => Unknown:
    ",
    );
    check(
        "apiregistration.k8s.io/v1beta1 APIService",
        r#"
        status: {} => Progressing: Waiting to be processed
        status: {conditions: [{type: Available, status: "True", reason: r, message: m}]} => Healthy: r: m
        status: {conditions: [{type: Available, message: m}]} => Progressing: : m
    "#,
    );
    check(
        "batch/v1 Job",
        r#"
        status: {conditions: [{type: FailureTarget, message: m}]} => Progressing:
        status: {conditions: [{type: Failed, status: "False", message: f}, {type: Complete, message: c}]} => Degraded: f
        status: {conditions: [{type: Suspended, status: "True", message: s}, {type: Complete, message: c}]} => Suspended: c
        status: {conditions: [{type: Suspended, status: "False", message: resumed}]} => Healthy: resumed
    "#,
    );
}

#[test]
fn autoscalers() {
    check(
        "autoscaling/v2 HorizontalPodAutoscaler",
        r#"
        status: {conditions: [{type: AbleToScale, status: "True"}, {type: ScalingActive, reason: InvalidSelector, message: m}]} => Degraded: m <= status.conditions[2].reason
        status: {conditions: [{type: ScalingLimited, status: "True", message: m}]} => Healthy: m <= status.conditions[1].status
        status: {conditions: [{type: ScalingActive, status: "True"}]} => Progressing: Waiting to Autoscale
    "#,
    );
    let annotated = |json: &str| {
        let body = format!(
            "metadata: {{annotations: {{autoscaling.alpha.kubernetes.io/conditions: '{json}'}}}}"
        );
        let answer = judge("autoscaling/v1 HorizontalPodAutoscaler", &body).0;
        answer.replace(
            "error: failed to convert conditions annotation to typed",
            "error",
        )
    };
    for (json, expected) in [
        (
            r#"[{"TYPE":"AbleToScale","status":"True","message":"m"}]"#,
            "Healthy: m",
        ),
        ("null", "Progressing: Waiting to Autoscale"),
        ("", "error: unexpected end of JSON input"),
        (
            "[{a}]",
            "error: invalid character 'a' looking for beginning of object key string",
        ),
        (
            "nope",
            "error: invalid character 'o' in literal null (expecting 'u')",
        ),
        (
            "{}",
            "error: json: cannot unmarshal object into Go value of type []health.hpaCondition",
        ),
        (
            r#"[{"status":true}]"#,
            "error: json: cannot unmarshal bool into Go struct field hpaCondition.Status of type string",
        ),
    ] {
        assert_eq!(annotated(json), expected);
    }
}

#[test]
fn other_versions_are_errors() {
    check(
        "apps/v1beta2 Deployment",
        "a: 1 => error: unsupported Deployment GVK: apps/v1beta2, Kind=Deployment <= apiVersion",
    );
    check(
        "v2 Pod",
        "a: 1 => error: unsupported Pod GVK: /v2, Kind=Pod",
    );
    check(
        "autoscaling/v2beta2 HorizontalPodAutoscaler",
        "a: 1 => error: unsupported HPA GVK: autoscaling/v2beta2, Kind=HorizontalPodAutoscaler",
    );
}

#[test]
fn a_field_of_the_wrong_type_is_refused_in_gos_words_and_named() {
    let cases = r#"
        spec: {replicas: "3"} => unrecognized type: int32 <= spec.replicas
        spec: {replicas: 1.5} => cannot convert float64 to int32
        spec: {paused: 1} => unrecognized type: bool
        spec: [] => cannot restore struct from: slice
        status: {conditions: {}} => cannot restore slice from map
        status: {conditions: [{}, {status: True}]} => unrecognized type: string <= status.conditions[2].status
        status: {replicas: x}, metadata: {labels: {a: 1}} => cannot convert int64 to string <= metadata.labels.a
        metadata: {labels: [a]} => cannot restore map from slice
        metadata: {creationTimestamp: 5} => json: cannot unmarshal number into Go value of type string
        metadata: {creationTimestamp: 2020-01-01} => parsing time "2020-01-01" as "2006-01-02T15:04:05Z07:00": cannot parse "" as "T"
        metadata: {creationTimestamp: "2021-02-29T00:00:00Z"} => parsing time "2021-02-29T00:00:00Z": day out of range
        spec: {strategy: {rollingUpdate: {maxSurge: 1.5}}} => json: cannot unmarshal number 1.5 into Go value of type int32
        spec: {template: {spec: {overhead: {cpu: 1KK}}}} => unable to parse quantity's suffix
        spec: {template: {spec: {overhead: {cpu: 1GB}}}} => quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'
    "#;
    let prefix = "=> error: failed to convert unstructured Deployment to typed: ";
    check("apps/v1 Deployment", &cases.replace("=> ", prefix));
}
