use healthpad_check::explanation::{Explanation, MAX_READS};
use healthpad_check::what_if::{Kind, WhatIf};
use healthpad_check::{
    Breakdown, Form, Input, Options, Report, Source, Sources, Status, System, subjects,
};
use healthpad_manifest::{NO_RESOURCE, TextFile, first_document};
use healthpad_systems::kstatus::{INFO, SYSTEM, assess_job_as_flux};
use serde_json::{Value, json};

/// 2026-01-15T12:00:00Z.
const NOW: i64 = 1_768_478_400;

const WIDGET: &str = "example.com/v1 Widget";
const POD: &str = "v1 Pod";
const JOB: &str = "batch/v1 Job";

/// `kind` is an `apiVersion` and a kind, and `fields` the rest of a map in flow style.
fn object(kind: &str, fields: &str) -> String {
    let (version, kind) = kind.split_once(' ').unwrap();
    format!("{{apiVersion: {version}, kind: {kind}, {fields}}}")
}

fn value(text: &str) -> Value {
    first_document(text).unwrap().value().clone()
}

fn judge_with(text: &str, options: Options) -> Report {
    let check = SYSTEM.load(Sources::default()).unwrap();
    let file = TextFile::new("resource.yaml", text);
    let first = subjects::of(&INFO, &*check, &file).next().unwrap();
    subjects::judge(&*check, &first, &file, options)
}

fn judge(kind: &str, fields: &str) -> Report {
    judge_with(&object(kind, fields), Options::at(NOW))
}

fn deciding(why: &Explanation) -> Vec<String> {
    let reads = why.reads[..why.deciding].iter();
    reads.map(|read| read.path.to_string()).collect()
}

/// A table has two lines for each case: an object's fields, then `=> Status: message`.
fn cases(table: &str) -> Vec<(&str, &str)> {
    let lines: Vec<_> = table.trim().lines().map(str::trim).collect();
    let pairs = lines.chunks(2);
    pairs
        .map(|pair| (pair[0], pair[1].strip_prefix("=> ").unwrap()))
        .collect()
}

#[track_caller]
fn expect(kind: &str, table: &str) {
    for (fields, expected) in cases(table) {
        let report = judge(kind, fields);
        let verdict = report
            .outcome
            .verdict()
            .unwrap_or_else(|| panic!("{fields}: {report:?}"));
        let actual = format!("{}: {}", verdict.word(), verdict.message);
        assert_eq!(actual.trim_end(), expected, "{fields}");
        assert_eq!(INFO.meaning_of(verdict.word()), Some(verdict.status));
        let why = report.explanation.unwrap();
        assert!(why.sentence.ends_with('.') && why.deciding > 0, "{fields}");
    }
}

#[test]
fn the_common_rules_come_first_and_in_order() {
    let table = "
        metadata: {deletionTimestamp: soon, generation: 2}, status: {observedGeneration: 1}
        => Terminating: Resource scheduled for deletion
        metadata: {generation: 2}, status: {observedGeneration: 3, conditions: [{type: Stalled, status: 'True'}]}
        => InProgress: Secret generation is 2, but latest observed generation is 3
        status: {conditions: [{type: Stalled, status: 'True', message: a}, {type: Reconciling, status: 'True', message: b}]}
        => Failed: a
        status: {conditions: [{type: Reconciling, status: 'True', message: b}, {type: Stalled, status: 'True', message: a}]}
        => InProgress: b
        metadata: {deletionTimestamp: '', generation: 2}, status: {conditions: [{type: Stalled, status: 'False'}]}
        => Current: Resource is always ready";
    expect("v1 Secret", table);
}

#[test]
fn any_other_kind_goes_by_its_ready_condition() {
    let table = "
        spec: {}
        => Current: Resource is current
        status: {phase: Failed, conditions: [{type: Available, status: 'False'}]}
        => Current: Resource is current
        status: {conditions: [{type: Ready, status: 'True'}]}
        => Current: Resource is Ready
        status: {conditions: [{type: Ready, status: 'Unknown'}]}
        => InProgress:
        status: {conditions: [{type: Ready, status: 'true'}, {type: Ready, status: 'False', message: broken}]}
        => InProgress: broken";
    expect(WIDGET, table);
    expect("example.com/v1 Deployment", table);
}

#[test]
fn deployments() {
    let table = "
        spec: {}
        => InProgress: Replicas: 0/1
        status: {conditions: [{type: Progressing, status: 'True', reason: ProgressDeadlineExceeded}]}
        => Failed: Progress deadline exceeded
        spec: {replicas: 2}, status: {replicas: 3, updatedReplicas: 1}
        => InProgress: Updated: 1/2
        status: {replicas: 3, updatedReplicas: 1}
        => InProgress: Pending termination: 2
        status: {replicas: 1, updatedReplicas: 2, availableReplicas: 1}
        => InProgress: Available: 1/2
        status: {replicas: 1, updatedReplicas: 1, availableReplicas: 1}
        => InProgress: Ready: 0/1
        spec: {replicas: 0, progressDeadlineSeconds: 60}
        => InProgress: ReplicaSet not Available
        spec: {replicas: 0, progressDeadlineSeconds: 2147483647}
        => InProgress: Deployment not Available
        spec: {replicas: 0}, status: {conditions: [{type: Available, status: 'True'}]}
        => Current: Deployment is available. Replicas: 0
        spec: {replicas: 0, progressDeadlineSeconds: 60}, status: {conditions: [{type: Available, status: 'True'}, {type: Progressing, status: 'True', reason: NewReplicaSetAvailable}]}
        => Current: Deployment is available. Replicas: 0";
    expect("apps/v1 Deployment", table);
    expect("extensions/v1beta1 Deployment", table);
}

#[test]
fn replica_sets() {
    let table = "
        status: {conditions: [{type: ReplicaFailure, status: 'True'}]}
        => InProgress: Replica Failure condition. Check Pods
        spec: {replicas: 2}, status: {fullyLabeledReplicas: 1}
        => InProgress: Labelled: 1/2
        status: {fullyLabeledReplicas: 1}
        => InProgress: Available: 0/1
        status: {fullyLabeledReplicas: 1, availableReplicas: 1}
        => InProgress: Ready: 0/1
        spec: {replicas: 0}, status: {replicas: 2}
        => InProgress: Pending termination: 2
        status: {replicas: 1, fullyLabeledReplicas: 1, availableReplicas: 1, readyReplicas: 1}
        => Current: ReplicaSet is available. Replicas: 1";
    expect("apps/v1 ReplicaSet", table);
}

#[test]
fn stateful_sets() {
    let table = "
        spec: {replicas: 3, updateStrategy: {type: OnDelete}}
        => Current: StatefulSet is using the ondelete update strategy
        spec: {replicas: 3}, status: {replicas: 2}
        => InProgress: Replicas: 2/3
        status: {replicas: 2}
        => InProgress: Ready: 0/1
        status: {replicas: 2, readyReplicas: 1}
        => InProgress: Pending termination: 1
        spec: {replicas: 3, updateStrategy: {rollingUpdate: {partition: 1}}}, status: {replicas: 3, readyReplicas: 3, updatedReplicas: 1}
        => InProgress: updated: 1/2
        spec: {replicas: 3, updateStrategy: {rollingUpdate: {partition: 2}}}, status: {replicas: 3, readyReplicas: 3, updatedReplicas: 1}
        => Current: Partition rollout complete. updated: 1
        status: {replicas: 1, readyReplicas: 1}
        => InProgress: current: 0/1
        status: {replicas: 1, readyReplicas: 1, currentReplicas: 1, currentRevision: a, updateRevision: b}
        => InProgress: Waiting for updated revision to match current
        status: {replicas: 1, readyReplicas: 1, currentReplicas: 1, currentRevision: b, updateRevision: b}
        => Current: All replicas scheduled as expected. Replicas: 1";
    expect("apps/v1 StatefulSet", table);
}

#[test]
fn daemon_sets() {
    let table = "
        status: {observedGeneration: 1}
        => InProgress: DaemonSet metadata.generation not found
        metadata: {generation: 1}
        => InProgress: DaemonSet status.observedGeneration not found
        SEEN}
        => InProgress: Missing .status.desiredNumberScheduled
        SEEN, desiredNumberScheduled: 2, currentNumberScheduled: 1}
        => InProgress: Current: 1/2
        SEEN, desiredNumberScheduled: 2, currentNumberScheduled: 2}
        => InProgress: Updated: 0/2
        SEEN, desiredNumberScheduled: 2, currentNumberScheduled: 2, updatedNumberScheduled: 2}
        => InProgress: Available: 0/2
        SEEN, desiredNumberScheduled: 2, currentNumberScheduled: 2, updatedNumberScheduled: 2, numberAvailable: 2}
        => InProgress: Ready: 0/2
        SEEN, desiredNumberScheduled: 0}
        => Current: All replicas scheduled as expected. Replicas: 0";
    let seen = "metadata: {generation: 1}, status: {observedGeneration: 1";
    expect("apps/v1 DaemonSet", &table.replace("SEEN", seen));
}

#[test]
fn pods() {
    let table = "
        spec: {}
        => InProgress: Pod phase not available
        status: {phase: Pending}
        => InProgress: Pod is in the Pending phase
        status: {phase: Running}
        => InProgress: Pod is running but is not Ready
        status: {phase: Running, containerStatuses: [{name: a, LOOPS}, {name: b}, {LOOPS}, {name: c, LOOPS}]}
        => Failed: Containers in CrashLoop state: a,c
        status: {phase: Running, containerStatuses: [{name: a, LOOPS}], conditions: [{type: Ready, status: 'True'}]}
        => Current: Pod is Ready
        status: {phase: Succeeded}
        => Current: Pod has completed successfully
        status: {phase: Failed}
        => Current: Pod has completed, but not successfully
        status: {phase: Unknown}
        => Unknown: unknown phase Unknown";
    expect(
        POD,
        &table.replace("LOOPS", "state: {waiting: {reason: CrashLoopBackOff}}"),
    );
}

#[test]
fn an_unschedulable_pod_fails_after_15_seconds() {
    for (created, message, read_clock) in [
        ("2026-01-15T11:59:46Z", "Pod has not been scheduled", true),
        (
            "2026-01-15T13:59:45.5+02:00",
            "Pod has not been scheduled",
            true,
        ),
        ("2026-01-15T11:59:45Z", "Pod could not be scheduled", true),
        ("today", "Pod could not be scheduled", false),
    ] {
        let condition = "{type: PodScheduled, status: 'False', reason: Unschedulable}";
        let status = format!("status: {{phase: Pending, conditions: [{condition}]}}");
        let report = judge(
            POD,
            &format!("metadata: {{creationTimestamp: '{created}'}}, {status}"),
        );
        assert_eq!(
            (report.outcome.message(), report.read_clock),
            (message, read_clock)
        );
    }
    assert!(!judge(POD, "status: {phase: Pending}").read_clock);
}

#[test]
fn a_job_is_current_once_it_has_started() {
    let table = "
        spec: {suspend: true}
        => InProgress: Job not started
        status: {startTime: noon, succeeded: 1, active: 2, failed: 3}
        => Current: Job in progress. success:1, active: 2, failed: 3
        spec: {parallelism: 2}, status: {succeeded: 2, conditions: [{type: Complete, status: 'True'}]}
        => Current: Job Completed. succeeded: 2/2
        spec: {parallelism: 2, completions: 5}, status: {failed: 4, conditions: [{type: Failed, status: 'True'}]}
        => Failed: Job Failed. failed: 4/5";
    expect(JOB, table);
}

#[test]
fn flux_waits_for_the_end_of_a_job_and_skips_the_common_rules() {
    let table = "
        spec: {suspend: true}, status: {conditions: [{type: Failed, status: 'True'}]}
        => Current: Job is suspended
        spec: {suspend: 'true', parallelism: 3}
        => InProgress: Job not started. active: 0/3
        status: {startTime: noon, active: 1}
        => InProgress: Job in progress. success:0, active: 1, failed: 0
        metadata: {deletionTimestamp: soon}, status: {succeeded: 1, conditions: [{type: Complete, status: 'True'}]}
        => Current: Job Completed. succeeded: 1/1
        status: {failed: 2, conditions: [{type: Failed, status: 'True'}]}
        => Failed: Job Failed. failed: 2/1
        status: {conditions: none}
        => Unknown: cannot restore slice from string";
    for (fields, expected) in cases(table) {
        let found = assess_job_as_flux(&value(&object(JOB, fields)));
        assert_eq!(
            format!("{}: {}", found.status.word(), found.message),
            expected
        );
    }
}

#[test]
fn the_simple_kinds() {
    let services = "
        spec: {type: NodePort}
        => Current: Service is ready
        spec: {type: LoadBalancer}
        => InProgress: ClusterIP not set. Service type: LoadBalancer
        spec: {type: LoadBalancer, clusterIP: 10.0.0.7}
        => Current: Service is ready";
    expect("v1 Service", services);
    let claims = "
        spec: {}
        => InProgress: PVC is not Bound. phase: unknown
        status: {phase: Lost}
        => InProgress: PVC is not Bound. phase: Lost
        status: {phase: Bound}
        => Current: PVC is Bound";
    expect("v1 PersistentVolumeClaim", claims);
    let definitions = "
        status: {conditions: [{type: NamesAccepted, status: 'True'}, {type: Established, status: 'False', reason: Installing}]}
        => InProgress: Install in progress
        status: {conditions: [{type: Established, status: 'False', message: refused}]}
        => Failed: refused
        status: {conditions: [{type: NamesAccepted, status: 'False', message: taken}, {type: Established, status: 'True'}]}
        => Failed: taken
        status: {conditions: [{type: Established, status: 'True'}, {type: NamesAccepted, status: 'False'}]}
        => Current: CRD is established";
    expect(
        "apiextensions.k8s.io/v1 CustomResourceDefinition",
        definitions,
    );
    let unready = "status: {conditions: [{type: Ready, status: 'False'}]}\n=> Current:";
    expect(
        "v1 ConfigMap",
        &format!("{unready} Resource is always ready"),
    );
    expect(
        "batch/v1 CronJob",
        &format!("{unready} Resource is always ready"),
    );
    expect(
        "policy/v1 PodDisruptionBudget",
        &format!("{unready} AllowedDisruptions has been computed."),
    );
}

#[test]
fn a_wrong_type_in_a_strict_field_is_unknown_in_the_words_of_go() {
    let table = "
        metadata: {deletionTimestamp: null}
        => Unknown: looking up metadata.deletionTimestamp from resource: .metadata.deletionTimestamp accessor error: <nil> is of the type <nil>, expected string
        metadata: {generation: {b: [1, x], a: 1.5}}
        => Unknown: looking up metadata.generation from resource: .metadata.generation accessor error: map[a:1.5 b:[1 x]] is of the type map[string]interface {}, expected int64
        metadata: {generation: 1}, status: {observedGeneration: '1'}
        => Unknown: looking up status.observedGeneration from resource: .status.observedGeneration accessor error: 1 is of the type string, expected int64
        metadata: {generation: 1}, status: fine
        => Unknown: looking up status.observedGeneration from resource: .status.observedGeneration accessor error: fine is of the type string, expected map[string]interface{}
        status: [fine]
        => Unknown: cannot restore struct from: slice
        status: {conditions: {Ready: 'True'}}
        => Unknown: cannot restore slice from map
        status: {conditions: [{type: Stalled, status: 'True'}, {type: Other, status: True}]}
        => Unknown: unrecognized type: string
        status: {conditions: [{type: Ready, status: 1}]}
        => Unknown: cannot convert int64 to v1.ConditionStatus
        status: {phase: Running, containerStatuses: null}
        => Unknown: .status.containerStatuses accessor error: <nil> is of the type <nil>, expected []interface{}
        status: {phase: Running, containerStatuses: [{name: a, state: {waiting: null}}]}
        => Unknown: panic: interface conversion: interface {} is nil, not map[string]interface {}
        status: {observedGeneration: one, phase: Succeeded, conditions: [null, {type: null}]}
        => Current: Pod has completed successfully";
    expect(POD, table);
    let why = judge(
        WIDGET,
        "status: {conditions: [{type: Ready, status: True}]}",
    )
    .explanation;
    assert_eq!(
        why.unwrap().sentence,
        "`status.conditions[1].status` must be a string, so put it in quotes."
    );
}

#[test]
fn a_wrong_type_elsewhere_counts_as_absent() {
    let report = judge("apps/v1 Deployment", "spec: {replicas: '3'}");
    assert_eq!(report.outcome.message(), "Replicas: 0/1");
    assert_eq!(
        report.explanation.unwrap().remarks,
        ["`spec.replicas` is not a whole number, so it counts as absent."]
    );
}

#[test]
fn the_fields_that_decided_come_first_with_their_places() {
    let text = "apiVersion: apps/v1\nkind: StatefulSet\nspec: {replicas: 3}\nstatus: {replicas: 3, readyReplicas: 2}\n";
    let report = judge_with(text, Options::at(NOW));
    let verdict = report.outcome.verdict().unwrap();
    assert_eq!(
        (verdict.status, verdict.source),
        (Status::Progressing, Source::BuiltIn)
    );
    let why = report.explanation.unwrap();
    assert_eq!(why.sentence, "Too few pods are ready: 2 of 3.");
    assert_eq!(deciding(&why), ["status.readyReplicas", "spec.replicas"]);
    assert_eq!(
        &text[why.reads[0].in_resource.clone().unwrap()],
        "readyReplicas: 2"
    );
    let times_listed = |path| {
        why.reads
            .iter()
            .filter(|read| read.path.to_string() == path)
            .count()
    };
    assert_eq!(
        ["spec.replicas", "status.replicas", "status.currentReplicas"].map(times_listed),
        [1, 1, 0]
    );
}

#[test]
fn a_long_list_is_judged_whole_and_listed_in_part() {
    let others = "{type: Other}, ".repeat(MAX_READS);
    let report = judge(
        WIDGET,
        &format!("status: {{conditions: [{others}{{type: Ready, status: 'True'}}]}}"),
    );
    let why = report.explanation.unwrap();
    assert_eq!((why.reads.len(), why.cut), (MAX_READS, true));
    assert_eq!(
        deciding(&why)[1],
        format!("status.conditions[{}].status", MAX_READS + 1)
    );
}

#[test]
fn json_has_the_status_and_the_message() {
    let options = Options {
        form: Some(Form::Json),
        ..Options::at(NOW)
    };
    let report = judge_with(&object(POD, "metadata: {deletionTimestamp: soon}"), options);
    let own = json!({ "status": "Terminating", "message": "Resource scheduled for deletion" });
    assert_eq!(report.breakdown, Some(Breakdown::Json { own, trace: None }));
    assert_eq!(report.outcome.status(), Some(Status::Progressing));
}

#[test]
fn a_blank_file_has_no_verdict() {
    let report = judge_with("", Options::at(NOW));
    assert_eq!(report.outcome.message(), NO_RESOURCE);
}

#[test]
fn what_if_finds_where_a_custom_resource_is_current_too_early() {
    let findings = |kind, fields| {
        let input = Input {
            file: "resource.yaml".into(),
            item: None,
            resource: value(&object(kind, fields)),
            others: Vec::new(),
            schema: None,
        };
        let check = SYSTEM.load(Sources::default()).unwrap();
        let found = WhatIf::of(&*check, &[input], NOW).findings;
        Vec::from_iter(found.iter().map(|finding| finding.kind))
    };
    // kstatus never looks at a condition's own generation.
    let ready = "metadata: {generation: 1}, status: {conditions: [{type: Ready, status: 'True', observedGeneration: 1}]}";
    let kinds = findings(WIDGET, ready);
    assert!(
        kinds.contains(&Kind::Misjudged) && kinds.contains(&Kind::Stale),
        "{kinds:?}"
    );
    assert_eq!(
        findings("v1 PersistentVolumeClaim", "status: {phase: Bound}"),
        []
    );
}
