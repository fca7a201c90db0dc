use serde_json::json;

use crate::support::Project;

fn claim(name: usize, phase: &str) -> String {
    format!(
        "---\n{{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {{name: c{name}}}, status: {{phase: {phase}}}}}\n"
    )
}

#[test]
fn a_verdict_that_is_not_healthy_says_what_it_waits_for() {
    let project = Project::with(&[
        ("a.yaml", &claim(1, "Pending")),
        ("b.yaml", &claim(2, "Bound")),
    ]);
    let sentence = "Healthy once `status.phase` is `Bound`.";
    project.run("eval a.yaml").expect(0, &[sentence]);
    project
        .run("eval a.yaml b.yaml")
        .expect(0, &[&format!("PersistentVolumeClaim c1: {sentence}")]);
    project
        .run("kstatus a.yaml")
        .expect(0, &["Current once `status.phase` is `Bound`."]);

    let lines = project.run("eval a.yaml b.yaml --json").json();
    let changes = json!([{ "op": "replace", "path": "/status/phase", "value": "Bound" }]);
    let once =
        json!({ "sentence": sentence, "status": "Healthy", "subject": null, "changes": changes });
    assert_eq!(lines[0]["healthyOnce"], once);
    assert_eq!(lines[1].get("healthyOnce"), None);
    let lines = project.run("kstatus a.yaml --json").json();
    assert_eq!(lines[0]["healthyOnce"]["changes"], changes);
}

#[test]
fn finding_no_change_is_told_from_not_looking() {
    let dump: String = (0..30).map(|name| claim(name, "Pending")).collect();
    let project = Project::with(&[
        ("dump.yaml", &dump),
        ("never.lua", "return { status = 'Degraded' }"),
    ]);
    let searched = |args| {
        let lines = project.run(args).json().into_iter();
        Vec::from_iter(lines.filter_map(|line| line.get("healthyOnce").cloned()))
    };
    assert_eq!(searched("eval dump.yaml --json").len(), 25);
    assert_eq!(searched("eval dump.yaml --json --explain").len(), 30);
    assert_eq!(
        searched("eval dump.yaml --json --script never.lua"),
        vec![json!(null); 25]
    );
}

#[test]
fn a_field_that_the_controller_leaves_out_and_that_only_says_healthy_is_the_last_resort() {
    let script = "local status = obj.status or {}
        if status.phase then return { status = status.phase } end
        if status.updated ~= obj.spec.replicas then return { status = 'Progressing' } end
        if status.ready ~= obj.spec.replicas then return { status = 'Progressing' } end
        return { status = 'Healthy' }";
    let project = Project::with(&[("health.lua", script)]);
    for (status, change) in [
        (
            "{updated: 1, ready: 1}",
            "`status.updated` and `status.ready` are 3",
        ),
        (
            "{updated: 1, ready: 1, phase: Degraded}",
            "`status.phase` is `Healthy`",
        ),
    ] {
        let resource = format!("{{kind: A, spec: {{replicas: 3}}, status: {status}}}");
        project
            .pipe(&resource, "eval - --script health.lua")
            .expect(0, &[change]);
    }
}
