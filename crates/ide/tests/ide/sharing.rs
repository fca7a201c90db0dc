use healthpad_ide::{TrimError, Workspace};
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
