use std::fs;
use std::path::{Path, PathBuf};

use healthpad_ide::what_if::{Finding, Kind, Likelihood, WhatIf};
use healthpad_ide::{Status, Workspace};

use crate::{OVEN_CRD, ask, ide, oven, report_on, workspace};

/// Runs `body`, and is Progressing unless that returns.
fn search(body: &str, rest: &str, crd: Option<&str>) -> WhatIf {
    let script = format!("{body}\nreturn {{ status = 'Progressing' }}");
    let mut workspace = workspace(&script, &oven(rest));
    workspace.set_file(Workspace::CRD, crd.unwrap_or_default());
    ide().what_if(&ask(&workspace)).unwrap()
}

fn brief(finding: &Finding) -> String {
    let line = finding.conclusion.line.unwrap();
    format!("{} {line}: {}", finding.kind.as_str(), finding.change)
}

#[track_caller]
fn finds(body: &str, rest: &str, expected: &[&str]) {
    let found: Vec<_> = search(body, rest, None)
        .findings
        .iter()
        .map(brief)
        .collect();
    assert_eq!(found, expected);
}

const GUARD: &str = "local status = obj.status or {}";
const TWO_CONDITIONS: &str = "status: {conditions: [
  {type: Ready, status: 'True', message: hot}, {type: Synced, status: 'True', message: ok}]}";

#[test]
fn a_just_created_resource_is_the_first_suspect() {
    finds(
        "local heat = 'at ' .. obj.spec.celsius\nlocal phase = obj.status.phase",
        "spec: {celsius: 200}\nstatus: {phase: Ready}",
        &[
            "crash 2: the resource is just created and has no `status`",
            "crash 1: `spec.celsius` is absent",
        ],
    );
}

#[test]
fn crashes_on_one_line_are_one_finding() {
    let found = search(
        "for _ in ipairs(obj.status.conditions) do end",
        TWO_CONDITIONS,
        None,
    );
    let [finding] = found.findings.as_slice() else {
        panic!("{found:?}");
    };
    assert_eq!(finding.likelihood, Likelihood::Certain);
    assert_eq!(
        finding.also,
        ["`status` is still empty", "`status.conditions` is absent"]
    );
}

#[test]
fn a_counter_is_left_out_at_zero() {
    finds(
        "if obj.status and next(obj.status) and obj.status.readyTrays < 3 then end",
        "status: {readyTrays: 3, trays: 3}",
        &["crash 1: `status.readyTrays` is 0 and so left out"],
    );
    finds(
        "local s = obj.status\n\
         if s and s.trays and not (s.readyTrays and s.readyTrays < s.trays) then return { status = 'Healthy' } end",
        "status: {readyTrays: 3, trays: 3}",
        &["misjudged 2: `status.readyTrays` is 0 and so left out"],
    );
}

#[test]
fn what_the_api_server_guarantees_is_never_removed() {
    let body = format!(
        "{GUARD} local text = obj.kind .. obj.metadata.name .. obj.metadata.generation .. #obj.spec
         for _, c in ipairs(status.conditions or {{}}) do text = c.type .. c.status .. c.reason .. c.message end
         for _, shelf in ipairs(status.shelves or {{}}) do text = shelf.name .. '' end"
    );
    let rest = "spec: {}\nstatus: {shelves: [{name: top}], conditions: [{type: Ready, status: 'True',
      reason: Hot, message: hot, observedGeneration: 2, lastTransitionTime: '2026-01-01T00:00:00Z'}]}";
    finds(&body, rest, &[]);
}

#[test]
fn a_branch_behind_another_value_is_reached() {
    finds(
        &format!(
            "{GUARD} local phase = status.phase
             if phase == 'Failed' then return {{ status = 'Degraded', message = 'Failed: ' .. status.cause }} end"
        ),
        "status: {phase: Ready}",
        &["crash 2: `status.phase` is `Failed`"],
    );
    finds(
        &format!(
            "{GUARD} for _, c in ipairs(status.conditions or {{}}) do
               if c.status == 'False' then return {{ status = 'Degraded', message = 'No: ' .. c.message }} end
               if c.type == 'Stalled' then return {{ status = 'Stuck' }} end
             end"
        ),
        TWO_CONDITIONS,
        &[
            "invalid 3: a `Stalled` condition is added as `\"True\"`",
            "crash 2: the `Ready` condition is `\"False\"` and the `Ready` condition has no `message`",
        ],
    );
}

#[test]
fn a_condition_may_not_be_reported_yet() {
    finds(
        &format!(
            "{GUARD} local by = {{}} for _, c in ipairs(status.conditions or {{}}) do by[c.type] = c end
             if by.Ready and by.Synced.status then end"
        ),
        TWO_CONDITIONS,
        &["crash 2: the `Synced` condition is not reported yet"],
    );
}

#[test]
fn the_order_of_conditions_must_not_matter() {
    let first_wins = format!(
        "{GUARD} for _, c in ipairs(status.conditions or {{}}) do
           return {{ status = c.status == 'True' and 'Healthy' or 'Degraded' }}
         end"
    );
    let mixed =
        "status: {conditions: [{type: Ready, status: 'True'}, {type: Synced, status: 'False'}]}";
    finds(
        &first_wins,
        mixed,
        &["order 2: `Synced` comes first in `status.conditions`"],
    );
    finds(
        &first_wins,
        TWO_CONDITIONS,
        &[
            "order 2: the `Ready` condition is `\"False\"` and `Synced` comes first in `status.conditions`",
        ],
    );
    let history =
        "status: {conditions: [{type: Ready, status: 'True'}, {type: Ready, status: 'False'}]}";
    finds(&first_wins, history, &[]);
}

#[test]
fn the_order_of_a_map_must_not_matter() {
    finds(
        &format!(
            "{GUARD} for _, up in pairs(status.zones or {{}}) do return {{ status = up and 'Healthy' or 'Degraded' }} end"
        ),
        "status: {zones: {east: true, west: false}}",
        &["order 1: the keys of `status.zones` come in another order"],
    );
}

#[test]
fn a_status_from_an_earlier_spec_is_stale() {
    let careless =
        format!("{GUARD} if status.phase == 'Ready' then return {{ status = 'Healthy' }} end");
    let ahead = "stale 1: the spec is one generation ahead of the status";
    finds(
        &careless,
        "status: {phase: Ready, observedGeneration: 2}",
        &[ahead],
    );
    finds(
        &careless,
        "status: {phase: Ready, observedGeneration: '2'}",
        &[ahead],
    );
    finds(
        &careless,
        "status: {phase: Ready, observedGeneration: 1}",
        &["stale 1: the resource is as given"],
    );
    // Nothing says that this controller reports generations, or the spec alone decides.
    finds(&careless, "status: {phase: Ready}", &[]);
    finds(
        "if obj.spec.off then return { status = 'Healthy' } end",
        "spec: {off: 1}\nstatus: {observedGeneration: 2}",
        &[],
    );

    let careful = format!(
        "{GUARD} if status.observedGeneration == obj.metadata.generation then {careless} end"
    );
    finds(
        &careful,
        "status: {phase: Ready, observedGeneration: 2}",
        &[],
    );
}

#[test]
fn a_failure_left_by_an_earlier_generation_is_stale() {
    finds(
        &format!(
            "{GUARD} for _, door in ipairs(status.doors or {{}}) do for _, c in ipairs(door.conditions or {{}}) do
               if c.status == 'False' then return {{ status = 'Degraded' }} end
             end end"
        ),
        "status: {doors: [{conditions: [{type: Shut, status: 'False', observedGeneration: 1}]},
                          {conditions: [{type: Shut, status: 'True', observedGeneration: 2}]}]}",
        &["stale 4: the conditions from before generation 2 are gone"],
    );
}

#[test]
fn healthy_before_any_status_is_a_finding_only_in_a_check_that_waits() {
    let rest = "status: {phase: Heating}";
    finds(
        "if not obj.status or obj.status.phase == 'Ready' then return { status = 'Healthy' } end",
        rest,
        &["misjudged 1: the resource is just created and has no `status`"],
    );
    let failures_only = "do return { status = (obj.status or {}).phase == 'Failed' and 'Degraded' or 'Healthy' } end";
    finds(failures_only, rest, &[]);
}

#[test]
fn a_crd_tells_required_fields_and_enums() {
    let body = format!(
        "{GUARD} local heat = obj.spec.celsius + obj.spec.trays
         if status.phase then return {{ status = ({{ Ready = 'Suspended', Failed = 'Degraded' }})[status.phase] }} end"
    );
    let rest = "spec: {celsius: 200, trays: 1}\nstatus: {phase: Ready}";
    finds(&body, rest, &["crash 1: `spec.celsius` is absent"]);
    let found: Vec<_> = search(&body, rest, Some(OVEN_CRD))
        .findings
        .iter()
        .map(brief)
        .collect();
    assert_eq!(found, ["invalid 2: `status.phase` is `Heating`"]);
}

#[test]
fn a_finding_opens_as_a_further_resource_with_its_verdict() {
    let mine = oven(TWO_CONDITIONS);
    let mut workspace = workspace(
        "return { status = 'Healthy', message = obj.status.conditions[1].message }",
        &mine,
    );
    let finding = ide().what_if(&ask(&workspace)).unwrap().findings.remove(0);
    for _ in 0..2 {
        workspace.show_derived(&finding.name, &finding.resource);
    }
    let names: Vec<_> = workspace.resource_names().collect();
    assert_eq!(names, ["testdata/just-created.yaml", "testdata/mine.yaml"]);
    assert_eq!(workspace.text("testdata/mine.yaml"), mine);
    let report = report_on(&workspace);
    assert_eq!(report.outcome.status(), Some(Status::Unknown));
    assert!(ide().what_if(&ask(&workspace)).unwrap().findings[0].repeats_verdict());
}

#[test]
fn an_endless_loop_is_a_finding_and_cuts_the_search() {
    let found = search(
        "while not (obj.status or {}).phase do end",
        "status: {phase: Ready}",
        None,
    );
    assert_eq!((found.states, found.is_cut), (2, true));
    assert_eq!(found.findings[0].kind, Kind::Crash);
}

#[test]
fn a_long_list_is_sampled() {
    let conditions: Vec<_> = (0..200)
        .map(|n| format!("{{type: C{n}, status: 'True'}}"))
        .collect();
    let rest = format!("status: {{conditions: [{}]}}", conditions.join(","));
    let body =
        format!("{GUARD} for _, c in ipairs(status.conditions or {{}}) do local _ = c.status end");
    let found = search(&body, &rest, None);
    assert!(found.states < 100 && !found.is_cut, "{found:?}");
}

/// Each example's script with each of its resources.
pub fn example_cases() -> Vec<(PathBuf, String, String)> {
    let list = |folder: &Path| {
        fs::read_dir(folder)
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().path())
    };
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    let mut cases = Vec::new();
    for kind in list(&root).flat_map(|group| list(&group)) {
        let Ok(script) = fs::read_to_string(kind.join(Workspace::SCRIPT)) else {
            continue;
        };
        for file in list(&kind.join("testdata")) {
            let resource = fs::read_to_string(&file).unwrap();
            cases.push((file, script.clone(), resource));
        }
    }
    assert!(cases.len() > 70);
    cases
}

#[test]
fn our_examples_draw_no_finding() {
    for (file, script, resource) in example_cases() {
        let found = ide().what_if(&ask(&workspace(&script, &resource))).unwrap();
        assert!(
            found.findings.is_empty() && !found.is_cut,
            "{file:?}: {found:#?}"
        );
    }
}
