use healthpad_ide::{Folder, Question, Shared, TrimError, Workspace};
use healthpad_manifest::resources;
use serde_json::{Value, json};

use crate::{ask, ide, report_on, workspace};

const RESOURCE: &str = "testdata/mine.yaml";

#[test]
fn a_bug_report_keeps_the_users_text_inside_its_fences() {
    let workspace = workspace(
        "return { status = 'Degraded', message = '``` @all' }",
        "kind: A\n",
    );
    let outcome = report_on(&workspace).outcome;
    assert_eq!(
        workspace.bug_report(&outcome, Some("https://example.com/#v1")),
        "**Verdict: Degraded**\n\n````text\n``` @all\n````\n\n\
        **Script** (`useOpenLibs: false`)\n\n\
        ````lua\nreturn { status = 'Degraded', message = '``` @all' }\n````\n\n\
        **Resource**\n\n```yaml\nkind: A\n```\n\n\
        [Open in healthpad](<https://example.com/#v1>)\n"
    );
}

fn trimmed(workspace: &Workspace) -> Result<Workspace, TrimError> {
    ide().trim(&ask(workspace))
}

fn kept(script: &str, resource: &str) -> Vec<Value> {
    let trimmed = trimmed(&workspace(script, resource)).unwrap();
    let text = trimmed.text(RESOURCE);
    resources(&text)
        .map(|resource| resource.unwrap().value().clone())
        .collect()
}

#[test]
fn only_the_fields_that_were_read_are_kept() {
    let script = "for _, c in ipairs(obj.conditions) do
        if c.type == 'Ready' then return { status = 'Healthy', message = c.reason .. #obj.hosts } end end";
    let resource = "kind: A # private\nspec: {password: x}\nhosts: [a, b]\nconditions:\n\
        - {type: Other, reason: hidden}\n- {type: Ready, reason: 'yes', at: noon}\n- {type: Later}\n";
    let conditions = json!([{ "type": "Other" }, { "type": "Ready", "reason": "yes" }, {}]);
    assert_eq!(
        kept(script, resource),
        [json!({ "kind": "A", "hosts": ["", ""], "conditions": conditions })]
    );
}

#[test]
fn what_the_library_reads_is_kept() {
    let script = "return { status = 'Healthy', message = table.concat(obj.hosts) }";
    assert_eq!(
        kept(script, "hosts: [a, b]\nother: 1"),
        [json!({ "hosts": ["a", "b"] })]
    );
}

#[test]
fn each_resource_of_a_file_keeps_its_own_verdict_or_error() {
    let deleted = json!({ "deletionTimestamp": "2026-01-01T00:00:00Z" });
    let text =
        format!("a: {{b: Healthy, c: 1}}\n---\nd: 1\n---\na: {{b: Missing}}\nmetadata: {deleted}");
    assert_eq!(
        kept("return { status = obj.a.b }", &text),
        [
            json!({ "a": { "b": "Healthy" } }),
            json!({}),
            json!({ "metadata": deleted })
        ]
    );
}

#[test]
fn trimming_is_refused_when_it_cannot_keep_the_verdict() {
    let name = RESOURCE.to_owned();
    assert_eq!(
        trimmed(&workspace("return {}", "a: [")),
        Err(TrimError::NoVerdict(name.clone()))
    );
    // At its case's clock, the script reads a field that it does not read now.
    let script = "return { status = require('os').time() == 0 and 'Healthy' or obj.a }";
    let mut timed = workspace(script, "a: Healthy");
    let case = format!(
        "inputPath: {RESOURCE}, healthStatus: {{status: Healthy}}, now: '1970-01-02T00:00:00Z'"
    );
    timed.set_file(Workspace::SUITE, format!("tests: [{{{case}}}]"));
    assert_eq!(trimmed(&timed), Err(TrimError::VerdictChanges(name)));
}

fn shared(workspace: &Workspace, trims: bool) -> Shared {
    ide().share(&ask(workspace), trims).unwrap()
}

#[test]
fn a_secret_that_the_verdict_can_do_without_goes() {
    let script = "for _, e in ipairs(obj.env) do
        if e.value == 'debug' then return { status = 'Degraded' } end end return { status = 'Healthy' }";
    let resource = "env:\n- {name: DB_PASSWORD, value: hunter2}\n";
    assert_eq!(
        kept(script, resource),
        [json!({ "env": [{ "value": "" }] })]
    );
    assert!(
        shared(&workspace(script, resource), true)
            .secrets
            .is_empty()
    );
}

#[test]
fn a_secret_that_the_verdict_needs_keeps_what_gives_it_away() {
    for (path, resource, left) in [
        (
            "env[1].value",
            "env: [{value: abc, name: DB_PASS, other: 1}]",
            json!({ "env": [{ "value": "abc", "name": "DB_PASS" }] }),
        ),
        (
            "args[3]",
            "args: [run, --password, abc]",
            json!({ "args": ["", "--password", "abc"] }),
        ),
        (
            "inner.data.a",
            "inner: {kind: Secret, data: {a: abc, b: c}}",
            json!({ "inner": { "kind": "Secret", "data": { "a": "abc" } } }),
        ),
    ] {
        let script = format!("return {{ status = 'Healthy', message = obj.{path} }}");
        assert_eq!(kept(&script, resource), [left]);
        assert_eq!(shared(&workspace(&script, resource), true).secrets.len(), 1);
    }
}

#[test]
fn a_copy_of_a_secret_is_flagged_once_the_original_is_gone() {
    let script = "return { status = 'Degraded', message = obj.message }";
    let whole = workspace(script, "password: hunter2\nmessage: hunter2 was refused");
    assert_eq!(
        shared(&whole, true).secrets,
        ["A value that was secret elsewhere, in `testdata/mine.yaml` at line 1"]
    );
}

#[test]
fn keys_stay_without_their_values() {
    let count = "local n = 0 for key in pairs(obj.annotations) do n = n + 1 end
        return { status = 'Healthy', message = tostring(n) }";
    let applied = "kubectl.kubernetes.io/last-applied-configuration";
    let annotated = format!("annotations: {{owner: Ann, {applied}: '{{}}'}}");
    assert_eq!(
        kept(count, &annotated),
        [json!({ "annotations": { "owner": "", applied: "" } })]
    );
    assert!(
        shared(&workspace(count, &annotated), true)
            .secrets
            .is_empty()
    );

    let secret = "kind: Secret\ndata: {tls.key: a2V5, tls.crt: Y3J0}";
    for (test, left) in [("~= nil", ""), ("~= ''", "redacted")] {
        let script =
            format!("return {{ status = obj.data['tls.key'] {test} and 'Healthy' or 'Missing' }}");
        assert_eq!(
            kept(&script, secret),
            [json!({ "kind": "Secret", "data": { "tls.key": left } })]
        );
        assert!(shared(&workspace(&script, secret), true).secrets.is_empty());
    }
}

const CLAIM: &str = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: private}\n\
    spec: {volumeName: private}\nstatus: {phase: Lost}\n";
const WIDGET: &str =
    "apiVersion: a.io/v1\nkind: Widget\nspec: {host: private}\nhealth: Suspended\n";
const BY_HEALTH: &str = "return { status = obj.health }";

fn with_catalogue(workspace: &Workspace) -> Question {
    let mut bundled = Folder::default();
    let script = BY_HEALTH.as_bytes();
    bundled.add("a.io/Widget/health.lua", script).unwrap();
    Question {
        bundled: Some(bundled),
        ..ask(workspace)
    }
}

#[test]
fn trimming_follows_the_check_that_judges_each_resource() {
    let gadget = "apiVersion: b.io/v1\nkind: Gadget\nspec: {host: private}\nstate: Missing\n";
    let mut configured = workspace("", &[CLAIM, gadget].join("---\n"));
    configured.open_config(
        "argocd-cm.yaml",
        "kind: ConfigMap\ndata:\n  resource.customizations.health.b.io_Gadget: return {status = obj.state}\n",
    );
    let mixed = [CLAIM, WIDGET, gadget].join("---\n");
    let mut beside = workspace("return { status = obj.state }", &mixed);
    beside.settings.entry = Some("b.io/Gadget".into());
    for (question, statuses) in [
        (ask(&workspace("", CLAIM)), &["Degraded"][..]),
        (with_catalogue(&workspace("", WIDGET)), &["Suspended"]),
        (ask(&configured), &["Degraded", "Missing"]),
        (
            with_catalogue(&beside),
            &["Degraded", "Missing", "Suspended"],
        ),
    ] {
        let workspace = ide().trim(&question).unwrap();
        assert!(!workspace.text(RESOURCE).contains("private"));
        let trimmed = Question {
            workspace,
            ..question
        };
        let rows = ide().survey(&trimmed, |_, _| ()).table.rows;
        let labels: Vec<_> = rows.iter().map(|row| row.label()).collect();
        assert_eq!(labels, statuses);
    }
}

#[test]
fn a_trimmed_hook_still_has_no_say_in_its_application() {
    let hook = CLAIM.replace(
        "name: private",
        "annotations: {argocd.argoproj.io/hook: PreSync}",
    );
    let bound = CLAIM.replace("Lost", "Bound");
    let trimmed = trimmed(&workspace("", &[hook, bound].join("---\n"))).unwrap();
    let table = ide().survey(&ask(&trimmed), |_, _| ()).table;
    assert_eq!(table.status.as_str(), "Healthy");
}

#[test]
fn the_sender_hears_what_the_reader_may_not_see() {
    let caveats = |question| ide().share(&question, false).unwrap().caveats;
    assert!(caveats(with_catalogue(&workspace("", WIDGET))).is_empty());
    assert!(caveats(with_catalogue(&workspace(BY_HEALTH, WIDGET))).is_empty());

    let mut both = workspace(BY_HEALTH, WIDGET);
    both.set_file(
        "flux.yaml",
        "- {apiVersion: a.io/v1, kind: Widget, current: spec.a}",
    );
    assert!(shared(&both, false).caveats.is_empty());
    assert!(shared(&both, true).caveats[0].contains("Flux may need"));
}

#[test]
fn the_clock_is_fixed_if_any_verdict_read_it() {
    let script = "if obj.timed then require('os').time() end return { status = 'Healthy' }";
    let now = |resource| {
        shared(&workspace(script, resource), false)
            .workspace
            .settings
            .now
    };
    assert_eq!(now("kind: A\n---\nkind: A"), None);
    assert_eq!(now("kind: A\n---\nkind: A\ntimed: true"), Some(0));
}

#[test]
fn a_resource_that_is_being_deleted_keeps_what_its_case_needs() {
    let resource = "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}\nhealth: Missing\nb: c";
    let deleted = json!({ "deletionTimestamp": "2026-01-01T00:00:00Z" });
    assert_eq!(
        kept(BY_HEALTH, resource),
        [json!({ "metadata": deleted, "health": "Missing" })]
    );
}
