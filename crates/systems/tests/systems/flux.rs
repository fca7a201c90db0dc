use healthpad_check::suite::{Expected, Tested};
use healthpad_systems::flux::{Assessment, Decision, Entries, Status, Step};

use crate::{evaluate, judge, warnings_of};

const CERTIFICATE: &str = "
apiVersion: certs.example/v1
kind: Certificate
metadata: {name: web, namespace: shop, generation: 2}
status:
  observedGeneration: 2
  conditions: [{type: Ready, status: 'True'}]
";

fn entry(expressions: &str) -> String {
    format!("- {{apiVersion: certs.example/v2, kind: Certificate, {expressions}}}\n")
}

fn assess(check: &str, resource: &str) -> Assessment {
    match evaluate::<Entries>(check, resource).ruling.detail {
        Ok(Decision::ByEntry(assessment)) => assessment,
        other => panic!("no entry ran: {other:?}"),
    }
}

fn warnings(check: &str, resource: &str) -> String {
    warnings_of(&judge("flux", check, resource))
        .iter()
        .map(|note| note.message.clone() + "\n")
        .collect()
}

#[test]
fn the_first_true_expression_decides() {
    for (expressions, status, step) in [
        (
            "inProgress: 'true', failed: 'true', current: 'true'",
            Status::InProgress,
            Step::InProgress,
        ),
        (
            "inProgress: 'false', failed: 'true', current: 'true'",
            Status::Failed,
            Step::Failed,
        ),
        ("current: 'true'", Status::Current, Step::Current),
        ("current: 'false'", Status::InProgress, Step::Default),
        (
            "failed: status.gone, current: 'true'",
            Status::Unknown,
            Step::Failed,
        ),
    ] {
        let assessment = assess(&entry(expressions), CERTIFICATE);
        assert_eq!(
            (assessment.status, assessment.decided_by),
            (status, step),
            "{expressions}"
        );
    }
}

#[test]
fn a_stale_status_stops_every_expression() {
    let assessment = assess(
        &entry("current: 'true'"),
        &CERTIFICATE.replace("generation: 2", "generation: 3"),
    );
    assert_eq!(assessment.decided_by, Step::ObservedGeneration);
    assert!(
        assessment
            .expressions
            .iter()
            .all(|tried| tried.run.is_none())
    );
    assert_eq!(
        assessment.ending.unwrap(),
        "timeout waiting for: [Certificate/shop/web status: 'InProgress']"
    );
}

#[test]
fn the_entry_for_the_kind_beats_the_one_for_the_group() {
    let check = "- {apiVersion: certs.example/v1, current: 'false'}\n".to_owned()
        + &entry("current: 'true'");
    assert_eq!(assess(&check, CERTIFICATE).entry, 1);
    assert_eq!(
        assess(&check, &CERTIFICATE.replace("Certificate", "Issuer")).entry,
        0
    );
}

#[test]
fn a_repeated_kind_stalls_the_kustomization() {
    let expected =
        "duplicate custom health check for GroupKind Certificate.certs.example at healthchecks[1]";
    assert_eq!(
        evaluate::<Entries>(&entry("current: 'true'").repeat(2), CERTIFICATE)
            .ruling
            .detail,
        Err(expected.into())
    );
}

#[test]
fn all_over_an_empty_list_is_flagged_before_it_bites_and_when_it_does() {
    let check = entry(
        r#"current: "status.conditions.filter(c, c.type == 'Ready').all(c, c.status == 'True')""#,
    );
    assert!(warnings(&check, CERTIFICATE).contains("Flux would say Current"));
    assert!(
        warnings(&check, &CERTIFICATE.replace("Ready", "Issuing"))
            .contains("only because the list is empty")
    );
    let safe =
        entry(r#"current: "status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')""#);
    assert!(!warnings(&safe, CERTIFICATE).contains("all()"));
}

#[test]
fn a_misspelled_kind_is_flagged() {
    for kind in ["certificate", "Certifcate"] {
        let check = entry("current: 'true'").replace("Certificate", kind);
        assert!(warnings(&check, CERTIFICATE).contains("spelled `Certificate`"));
    }
}

#[test]
fn a_check_that_needs_a_status_is_flagged() {
    assert!(
        warnings(&entry("current: has(status.conditions)"), CERTIFICATE)
            .contains("A new object has no `status`")
    );
    assert_eq!(
        warnings(&entry("current: has(metadata.name)"), CERTIFICATE),
        ""
    );
}

#[test]
fn a_kustomization_that_does_not_wait_is_flagged() {
    let check = |wait| {
        format!(
            "kind: Kustomization\nspec:\n  wait: {wait}\n  healthCheckExprs:\n  {}",
            entry("current: 'true'")
        )
    };
    assert!(warnings(&check(false), CERTIFICATE).contains("does not wait"));
    assert_eq!(warnings(&check(true), CERTIFICATE), "");
}

const JOB: &str =
    "{apiVersion: batch/v1, kind: Job, status: {startTime: '2026-01-15T11:00:00Z', active: 1}}";
const FOR_JOBS: &str = "[{apiVersion: batch/v1, kind: Job, current: 'true'}]";

fn word(check: &str, resource: &str) -> String {
    judge("flux", check, resource)
        .outcome
        .word()
        .unwrap()
        .into()
}

#[test]
fn an_object_without_an_entry_gets_the_status_of_kstatus() {
    let deleted = CERTIFICATE.replace("name: web", "deletionTimestamp: '2026-01-15T11:00:00Z'");
    let waiting = CERTIFICATE.replace("'True'", "'False', message: Issuing");
    for (resource, status) in [
        (CERTIFICATE, "Current"),
        (&deleted, "Terminating"),
        (&waiting, "InProgress"),
    ] {
        let [flux, alone] = ["flux", "kstatus"].map(|system| judge(system, FOR_JOBS, resource));
        assert_eq!(flux.outcome.word(), Some(status));
        assert_eq!(flux.outcome.message(), alone.outcome.message());
        assert_eq!(
            flux.explanation.unwrap().reads,
            alone.explanation.unwrap().reads
        );
    }
}

#[test]
fn a_job_keeps_its_own_rule_unless_the_kustomization_impersonates() {
    let kustomization = |setting| {
        format!(
            "kind: Kustomization\nspec: {{wait: true, {setting}, healthCheckExprs: {FOR_JOBS}}}"
        )
    };
    // kstatus alone calls a running Job Current.
    assert_eq!(word(&entry("current: 'true'"), JOB), "InProgress");
    assert_eq!(word(FOR_JOBS, JOB), "InProgress");
    assert!(warnings(FOR_JOBS, JOB).contains("keeps Flux's built-in check"));
    assert_eq!(
        word(&kustomization("serviceAccountName: ''"), JOB),
        "InProgress"
    );
    for setting in [
        "serviceAccountName: deployer",
        "kubeConfig: {secretRef: {name: far}}",
    ] {
        assert_eq!(word(&kustomization(setting), JOB), "Current");
        assert_eq!(warnings(&kustomization(setting), JOB), "");
    }
}

#[test]
fn a_stored_case_that_expects_no_entry_passes_only_while_there_is_none() {
    let expected = Expected {
        status: "No entry".into(),
        message: String::new(),
    };
    let passes =
        |check: &str, resource| Tested::of(judge("flux", check, resource)).meets(&expected);
    assert!(passes(FOR_JOBS, CERTIFICATE));
    assert!(passes(&entry("current: 'true'"), JOB));
    assert!(!passes(&entry("current: 'true'"), CERTIFICATE));
    assert!(!passes(FOR_JOBS, JOB));
}

fn owner(kind: &str, name: &str, settings: &str, entries: &str) -> String {
    format!(
        "kind: {kind}\nmetadata: {{name: {name}}}\nspec:\n  {settings}\n  healthCheckExprs:\n  {entries}---\n"
    )
}

#[test]
fn of_several_kustomizations_the_one_for_the_object_judges() {
    let waiting = |name, entries: &str| owner("Kustomization", name, "wait: true", entries);
    let (yes, no) = (entry("current: 'true'"), entry("current: 'false'"));
    let broken = waiting("jobs", "- {apiVersion: v1, kind: Pod, current: '1 =='}\n");
    let idle = owner("Kustomization", "idle", "wait: false", &no);
    let file = [broken, idle, waiting("certs", &yes)].concat();
    let assessment = assess(&file, CERTIFICATE);
    assert_eq!(assessment.owner.as_deref(), Some("Kustomization certs"));
    assert_eq!(assessment.status, Status::Current);
    assert!(warnings(&file, CERTIFICATE).contains("Syntax error"));
    assert_eq!(word(&file, "{apiVersion: v1, kind: Pod}"), "Rejected");

    let rivals = waiting("a", &no) + &waiting("b", &yes);
    assert_eq!(word(&rivals, CERTIFICATE), "InProgress");
    assert!(warnings(&rivals, CERTIFICATE).contains("depends on who applies"));
    let labelled =
        CERTIFICATE.replace("name: web", "labels: {kustomize.toolkit.fluxcd.io/name: b}");
    assert_eq!(
        (word(&rivals, &labelled), warnings(&rivals, &labelled)),
        ("Current".into(), "".into())
    );

    let list = format!(
        "{{kind: List, items: [{{spec: {{healthCheckExprs: {FOR_JOBS}}}}}, {{spec: {{healthCheckExprs: [{}]}}}}]}}",
        &no[2..]
    );
    assert_eq!(word(&list, CERTIFICATE), "InProgress");
}

#[test]
fn a_verdict_that_flux_would_never_ask_for_says_so() {
    let named = |name| {
        format!("healthChecks: [{{apiVersion: certs.example/v1, kind: Certificate, name: {name}}}]")
    };
    let by_helm = CERTIFICATE.replace("name: web", "labels: {helm.toolkit.fluxcd.io/name: chart}");
    for (kind, settings, resource, warning) in [
        (
            "HelmRelease",
            "install: {disableWait: true}",
            CERTIFICATE,
            "`disableWait`",
        ),
        (
            "Kustomization",
            &format!("wait: true\n  {}", named("web")),
            CERTIFICATE,
            "ignores `healthChecks`",
        ),
        (
            "Kustomization",
            &named("other"),
            CERTIFICATE,
            "does not wait for the object",
        ),
        (
            "Kustomization",
            "wait: true",
            &by_helm,
            "the HelmRelease `chart` applied",
        ),
    ] {
        let found = warnings(
            &owner(kind, "a", settings, &entry("current: 'true'")),
            resource,
        );
        assert!(
            found.contains(warning) && found.lines().count() == 1,
            "{found}"
        );
    }
}

#[test]
fn a_variable_is_named_and_holds_up_only_its_own_entry() {
    let check = entry("current: 'metadata.generation == ${WANTED}'");
    let report = judge("flux", &check, CERTIFICATE);
    let [cause] = &report.diagnostics[..] else {
        panic!("{:?}", report.diagnostics);
    };
    assert!(
        cause.is_error()
            && cause
                .message
                .starts_with("`${WANTED}` is a postBuild variable")
    );
    let beside = check.replace("Certificate", "Issuer") + &entry("current: 'true'");
    assert_eq!(word(&beside, CERTIFICATE), "Current");
}

#[test]
fn what_earlier_releases_do_otherwise_is_flagged() {
    let check = entry("current: 'true'");
    let quoted = CERTIFICATE.replace("observedGeneration: 2", "observedGeneration: '2'");
    assert!(warnings(&check, &quoted).contains("error on every poll"));
    let kindless = check.replace("kind: Certificate, ", "");
    assert!(warnings(&kindless, CERTIFICATE).contains("without `kind` is refused"));
}
