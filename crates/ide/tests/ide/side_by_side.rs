use healthpad_ide::side_by_side::{Agreement, applies, lines};
use healthpad_ide::{Ide, Workspace};

use crate::{ask, oven, system, workspace};

const SCRIPT: &str =
    "return { status = obj.status.phase == 'Ready' and 'Healthy' or 'Progressing' }";

fn flux(current: &str) -> String {
    format!("- apiVersion: bakery.example.com/v1\n  current: {current}\n")
}

fn ovens(phases: &[&str]) -> String {
    let one = |phase| oven(&format!("status: {{phase: {phase}}}\n---"));
    phases.iter().map(one).collect()
}

/// Each line's place in its file, and its agreement. Two workers make the columns, as on the page.
fn agreements(workspace: &Workspace) -> Vec<(Option<usize>, Agreement)> {
    assert!(applies(workspace));
    let [first, others] =
        [Ide::with_lua(), Ide::without_lua()].map(|ide| ide.columns(&ask(workspace)));
    let lines = lines(&first[0], &others).into_iter();
    lines
        .map(|line| (line.first.item.as_ref().map(|item| item.0), line.agreement))
        .collect()
}

#[test]
fn a_script_alone_has_nothing_beside_it() {
    assert!(!applies(&workspace(SCRIPT, &ovens(&["Ready"]))));
}

#[test]
fn of_several_resources_the_one_that_differs_is_marked() {
    let mut workspace = workspace(SCRIPT, &ovens(&["Ready", "Heating", "Warm", "Ready"]));
    workspace.set_file("flux.yaml", flux("status.phase != 'Heating'"));
    assert_eq!(
        agreements(&workspace),
        [
            (Some(0), Agreement::Agree),
            (Some(1), Agreement::Agree),
            (Some(2), Agreement::Disagree(system("flux"))),
            (Some(3), Agreement::Agree),
        ]
    );
}

#[test]
fn a_verdict_on_a_whole_file_stands_beside_the_worst_of_its_resources() {
    let resources = ovens(&["Ready", "Heating"]).replacen("big", "small", 1);
    let mut workspace = workspace(SCRIPT, &resources);
    let manifest = |name| {
        format!("{{apiVersion: bakery.example.com/v1, kind: Oven, metadata: {{name: {name}}}}}")
    };
    let manifests = ["small", "big"].map(manifest).join(", ");
    for (expression, expected) in [
        ("object.status.phase == 'Ready'", Agreement::Agree),
        ("true", Agreement::Disagree(system("ocm"))),
    ] {
        let work = format!(
            "workload: {{manifests: [{manifests}]}}
manifestConfigs:
  - resourceIdentifier: {{group: bakery.example.com, resource: ovens, name: '*'}}
    conditionRules: [{{condition: Ready, type: CEL, celExpressions: [\"{expression}\"]}}]"
        );
        workspace.set_file("ocm.yaml", work);
        assert_eq!(
            agreements(&workspace),
            [(Some(0), Agreement::Agree), (Some(1), expected)]
        );
    }
}

#[test]
fn systems_without_a_verdict_agree_with_none() {
    for (script, check, expected) in [
        ("error('x')", "a: [", Agreement::NoVerdict),
        (
            "error('x')",
            &flux("'true'"),
            Agreement::Disagree(system("flux")),
        ),
        (SCRIPT, "a: [", Agreement::Disagree(system("flux"))),
    ] {
        let mut workspace = workspace(script, &ovens(&["Ready"]));
        workspace.set_file("flux.yaml", check);
        assert_eq!(
            agreements(&workspace),
            [(None, expected)],
            "{script}, {check}"
        );
    }
}

#[test]
fn systems_that_both_wait_for_a_status_agree() {
    let disagree = Agreement::Disagree(system("flux"));
    for (status, rest, expected) in [
        ("Progressing", "", Agreement::Agree),
        ("Progressing", "status: {}", Agreement::Agree),
        ("Unknown", "", Agreement::Agree),
        ("Healthy", "", disagree),
        ("Progressing", "status: {state: Ready}", disagree),
    ] {
        let mut workspace = workspace(&format!("return {{ status = '{status}' }}"), &oven(rest));
        workspace.set_file("flux.yaml", flux("status.phase == 'Ready'"));
        assert_eq!(
            agreements(&workspace),
            [(None, expected)],
            "{status}, {rest}"
        );
    }
}

#[test]
fn a_check_that_cannot_be_searched_is_no_all_clear() {
    let manifest = |name| format!("{{apiVersion: v1, kind: Pod, metadata: {{name: {name}}}}}");
    let work = format!(
        "workload: {{manifests: [{}, {}]}}",
        manifest("a"),
        manifest("b")
    );
    for (id, check, cause) in [
        ("flux", "- current: [", "flux.yaml"),
        ("ocm", work.as_str(), "only with one manifest"),
    ] {
        let mut workspace = workspace(SCRIPT, &ovens(&["Ready"]));
        workspace.set_file(&format!("{id}.yaml"), check);
        let all = Ide::whole().compare_systems(&ask(&workspace), &|_, _| ());
        let [(system, found)] = &all[..] else {
            panic!("{id} is left out");
        };
        assert_eq!(system, id);
        assert!(!found.comparison.is_conclusive());
        assert!(found.summary.starts_with("Not searched."));
        assert!(found.summary.contains(cause), "{}", found.summary);
    }
}
