use healthpad_ide::Workspace;
use healthpad_ide::compare::Difference;

use crate::{ask, ide, oven, workspace};

const BEFORE: &str = "local phase = (obj.status or {}).phase
if phase == 'Ready' then return { status = 'Healthy', message = 'hot' } end
if phase == 'Failed' then return { status = 'Degraded' } end
return { status = 'Progressing' }";

fn differences(before: &str, after: &str) -> Vec<String> {
    let mut workspace = workspace(after, &oven("status: {phase: Ready}"));
    workspace.set_file("testdata/other.yaml", oven("status: {phase: Heating}"));
    workspace.set_file(Workspace::BEFORE, before);
    let brief = |difference: &Difference| {
        let change = difference
            .derived
            .as_ref()
            .map_or("as given", |derived| &derived.change);
        let (before, after) = (&difference.before.status, &difference.after.status);
        format!("{}, {change}: {before} > {after}", difference.input)
    };
    ide()
        .compare(&ask(&workspace), &|_, _| ())
        .map(|it| it.comparison)
        .unwrap()
        .differences
        .iter()
        .map(brief)
        .collect()
}

#[test]
fn a_faithful_refactor_changes_nothing() {
    let after = "local known = { Ready = 'Healthy', Failed = 'Degraded' }
        local phase = obj.status and obj.status.phase
        return { status = known[phase or ''] or 'Progressing', message = phase == 'Ready' and 'hot' or nil }";
    assert_eq!(differences(BEFORE, after), [""; 0]);
}

#[test]
fn a_state_that_only_the_old_script_knew_is_derived_once() {
    let after = BEFORE.replace("phase == 'Failed'", "false");
    assert_eq!(
        differences(BEFORE, &after),
        ["testdata/mine.yaml, `status.phase` is `Failed`: Degraded > Progressing"]
    );
}

#[test]
fn changes_of_status_come_before_changes_of_wording() {
    let after = BEFORE
        .replace("'hot'", "'warm'")
        .replace("(obj.status or {})", "obj.status");
    assert_eq!(
        differences(BEFORE, &after),
        [
            "testdata/mine.yaml, `status` is gone: Progressing > Unknown",
            "testdata/mine.yaml, as given: Healthy > Healthy",
        ]
    );
}

#[test]
fn an_error_that_only_moved_is_no_difference() {
    let before = "return { status = 'Healthy', message = obj.status.phase }";
    assert_eq!(
        differences(before, &format!("-- A comment\n{before}")),
        [""; 0]
    );
}

#[test]
fn very_many_resources_leave_the_search_its_whole_budget() {
    let before = "local status = obj.status or {}
if status.phase == 'Failed' and obj.spec.tier then return { status = 'Degraded' } end
return { status = 'Progressing', message = obj.metadata.name }";
    let one = |name: usize, spec| {
        format!(
            "{{kind: Oven, metadata: {{name: o{name}}}, spec: {spec}, status: {{phase: Ready}}}}\n---\n"
        )
    };
    let dump = String::from_iter((0..5_000).map(|name| one(name, "{}"))) + &one(0, "{tier: gold}");
    let mut workspace = workspace(&before.replace("Degraded", "Healthy"), &dump);
    workspace.set_file(Workspace::BEFORE, before);
    let comparison = ide()
        .compare(&ask(&workspace), &|_, _| ())
        .unwrap()
        .comparison;
    let [only] = &comparison.differences[..] else {
        panic!("{comparison:#?}")
    };
    assert_eq!(only.item.as_ref().unwrap().0, 0);
    assert!(
        only.derived
            .as_ref()
            .unwrap()
            .change
            .contains("`spec.tier`")
    );
}

#[test]
fn resources_that_the_checks_cannot_tell_apart_are_searched_once() {
    let states = |count| {
        let one = |at| {
            oven(&format!(
                "spec: {{at: {at}}}\nstatus: {{phase: Ready}}\n---"
            ))
        };
        let mut workspace = workspace(BEFORE, &String::from_iter((0..count).map(one)));
        workspace.set_file(Workspace::BEFORE, BEFORE);
        let comparison = ide()
            .compare(&ask(&workspace), &|_, _| ())
            .unwrap()
            .comparison;
        assert!(comparison.is_conclusive());
        comparison.states
    };
    assert_eq!(states(100), states(1) + 99);
}
