//! Every feature works on the same resource of a list: the one on show.

use healthpad_ide::{Status, Workspace};

use crate::assist::findings;
use crate::{ask, ide, oven, report_on, system, workspace};

/// Shows the second of two Ovens, given by their further lines.
fn second_of(script: &str, rests: [&str; 2]) -> Workspace {
    let item = |rest| format!("- {}\n", oven(rest).trim_end().replace('\n', "\n  "));
    let list = format!(
        "apiVersion: v1\nkind: List\nitems:\n{}",
        rests.map(item).concat()
    );
    let mut workspace = workspace(script, &list);
    workspace.settings.item = Some(1);
    workspace
}

/// The answers while the first is on show, and while the second is.
fn for_each<T>(workspace: &Workspace, answer: impl Fn(&Workspace) -> T) -> [T; 2] {
    [None, Some(1)].map(|item| {
        let mut workspace = workspace.clone();
        workspace.settings.item = item;
        answer(&workspace)
    })
}

const PHASES: [&str; 2] = ["status: {phase: Ready}", "status: {phase: Heating}"];
const BY_PHASE: &str = "local phase = (obj.status or {}).phase
    return { status = phase == 'Ready' and 'Healthy' or 'Progressing' }";

#[test]
fn the_verdict_is_on_the_chosen_one_in_every_language() {
    let mut workspace = second_of(BY_PHASE, PHASES);
    workspace.set_file(
        "eno.yaml",
        "eno.azure.io/readiness: self.status.phase == 'Ready'",
    );
    workspace.set_file(
        "flux.yaml",
        "- {apiVersion: bakery.example.com/v1, current: status.phase == 'Ready'}",
    );
    for id in ["argocd", "eno", "flux"] {
        workspace.show_system(system(id));
        assert_eq!(
            for_each(&workspace, |workspace| report_on(workspace)
                .outcome
                .status()
                .unwrap()),
            [Status::Healthy, Status::Progressing],
            "{id}"
        );
        assert!(ide().verdict(&ask(&workspace)).has_more);
        let rows = ide().survey(&ask(&workspace), |_, _| ()).table.rows;
        assert_eq!(Vec::from_iter(rows.iter().map(|row| row.item)), [1, 0]);
    }
}

#[test]
fn a_choice_past_the_end_shows_the_first() {
    let mut workspace = second_of(BY_PHASE, PHASES);
    workspace.settings.item = Some(2);
    assert_eq!(
        report_on(&workspace).outcome.status(),
        Some(Status::Healthy)
    );
}

#[test]
fn what_if_starts_from_the_chosen_one() {
    let rests = ["first", "second"]
        .map(|door| format!("spec: {{door: {door}}}\nstatus: {{phase: Hot, count: 1}}"));
    let script = "return { status = obj.status.count > 0 and 'Healthy' }";
    let mut workspace = second_of(script, [&rests[0], &rests[1]]);
    workspace.set_file(
        "flux.yaml",
        "- {apiVersion: bakery.example.com/v1, current: status.count > 0}",
    );
    for id in ["argocd", "flux"] {
        workspace.show_system(system(id));
        let [first, second] = for_each(&workspace, |workspace| {
            ide()
                .what_if(&ask(workspace))
                .unwrap()
                .findings
                .remove(0)
                .resource
        });
        assert!(
            first.contains("door: first") && second.contains("door: second"),
            "{id}"
        );
    }
}

#[test]
fn compare_takes_every_one_and_names_the_one_that_changes() {
    let after = BY_PHASE.replace(
        "or 'Progressing'",
        "or phase == 'Heating' and 'Degraded' or 'Progressing'",
    );
    let mut workspace = second_of(&after, PHASES);
    workspace.set_file(Workspace::BEFORE, BY_PHASE);
    for found in for_each(&workspace, |workspace| {
        ide()
            .compare(&ask(workspace), &|_, _| ())
            .unwrap()
            .comparison
    }) {
        let [only] = &found.differences[..] else {
            panic!("{found:#?}")
        };
        assert_eq!((only.item.as_ref().unwrap().0, &only.derived), (1, &None));
        assert_eq!(
            [&only.before.status, &only.after.status],
            ["Progressing", "Degraded"]
        );
    }
}

#[test]
fn a_draft_is_for_the_kind_of_the_chosen_one() {
    let grill = oven("status: {operational: true}").replace("Oven", "Grill");
    let texts = [oven("status: {phase: Ready}"), grill];
    let draft = |workspace: &Workspace| ide().draft(workspace).unwrap().script;
    assert_eq!(
        for_each(&workspace("", &texts.join("---\n")), draft),
        texts.map(|text| draft(&workspace("", &text)))
    );
}

#[test]
fn the_look_ahead_is_for_the_chosen_one() {
    let script =
        "return { status = require('os').time() < obj.spec.limit and 'Progressing' or 'Degraded' }";
    let workspace = second_of(script, ["spec: {limit: 60}", "spec: {limit: 120}"]);
    assert_eq!(
        for_each(&workspace, |workspace| ide()
            .timeline(&ask(workspace))
            .unwrap()
            .in_words(workspace.system())),
        [
            "Progressing until 00:01:00, then Degraded",
            "Progressing until 00:02:00, then Degraded"
        ]
    );
}

#[test]
fn a_trimmed_list_shows_the_same_one() {
    let workspace = second_of(BY_PHASE, PHASES);
    let trimmed = ide().trim(&ask(&workspace)).unwrap();
    assert!(!trimmed.text("testdata/mine.yaml").contains("generation"));
    assert_eq!(
        report_on(&trimmed).outcome.status(),
        Some(Status::Progressing)
    );
}

#[test]
fn lint_takes_the_shapes_of_the_chosen_one() {
    let script = "for _, v in pairs(obj.spec) do return { status = v } end error()";
    let workspace = second_of(script, ["spec: [a, b]", "spec: {a: 1, b: 2}"]);
    assert_eq!(
        for_each(&workspace, |workspace| findings(workspace).len()),
        [0, 1]
    );
}

#[test]
fn completion_and_hover_show_the_fields_of_the_chosen_one() {
    let script = "x = obj.spec.door";
    let mut workspace = second_of(script, ["spec: {fan: 1}", "spec: {door: 2}"]);
    workspace.set_file("flux.yaml", "current: spec.door");
    for (id, absent) in [("argocd", "nil"), ("flux", "absent")] {
        workspace.show_system(system(id));
        let offset = workspace.text(workspace.check_file()).find("door").unwrap();
        let first_choice = |workspace: &Workspace| {
            ide()
                .complete(workspace, offset)
                .unwrap()
                .choices
                .remove(0)
                .label
        };
        assert_eq!(for_each(&workspace, first_choice), ["fan", "door"]);
        let values = |workspace: &Workspace| ide().hover(workspace, offset).unwrap().values;
        assert_eq!(for_each(&workspace, values), [[absent], ["2"]]);
    }
}

#[test]
fn a_fork_shows_the_chosen_one() {
    let mut fork = workspace(BY_PHASE, &oven(PHASES[0]));
    fork.adopt_resource(&second_of("", PHASES));
    assert_eq!(report_on(&fork).outcome.status(), Some(Status::Progressing));
}

#[test]
fn actions_run_on_the_chosen_one() {
    let mut workspace = second_of("", PHASES);
    workspace.set_file(
        "actions/discovery.lua",
        "return { [obj.status.phase] = {} }",
    );
    let offered = |workspace: &Workspace| {
        ide()
            .menu(&ask(workspace))
            .unwrap()
            .entries
            .remove(0)
            .action
            .name
    };
    assert_eq!(for_each(&workspace, offered), ["Ready", "Heating"]);
}
