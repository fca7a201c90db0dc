use healthpad_workspace::{CaseEdit, CaseId, Cases, Expected, Status, Workspace};

const SCRIPT: &str =
    "if obj.ready then return {status = 'Healthy'} end\nreturn {status = 'Degraded'}";

fn workspace(suite: &str) -> Workspace {
    let mut workspace = Workspace::default();
    workspace.set_file(Workspace::SCRIPT, SCRIPT);
    workspace.set_file(Workspace::SUITE, suite);
    for name in ["a", "b", "c"] {
        workspace.add_case(name, "ready: true");
    }
    workspace
}

fn id(name: &str) -> CaseId {
    CaseId {
        file: format!("testdata/{name}.yaml"),
        repeat: 0,
    }
}

fn status(status: &str) -> Expected {
    Expected {
        status: status.into(),
        message: String::new(),
    }
}

fn edit(workspace: Workspace, edit: CaseEdit) -> Workspace {
    workspace.with_edit(Workspace::SUITE, &edit).unwrap()
}

/// Each case's name, with `+` if it passes and `-` if it fails.
fn summary(workspace: &Workspace) -> String {
    let cases = Cases::of_lua(workspace, 0).list.into_iter().map(|case| {
        let mark = case
            .passed()
            .map_or("", |passed| if passed { "+" } else { "-" });
        case.id.file.replace("testdata/", "").replace(".yaml", mark)
    });
    cases.collect::<Vec<_>>().join(" ")
}

#[test]
fn the_suite_gives_the_order_and_other_resources_follow() {
    let suite = "tests:
- {inputPath: ./testdata/c.yaml, healthStatus: {status: Healthy}}
- {inputPath: testdata/gone.yaml, healthStatus: {status: Healthy}}
- {inputPath: testdata/c.yaml, healthStatus: {status: Degraded}}";
    let workspace = workspace(suite);
    assert_eq!(summary(&workspace), "c+ gone- c- a b");
    let second = CaseId {
        repeat: 1,
        ..id("c")
    };
    assert_eq!(
        summary(&edit(workspace, CaseEdit::Delete(second))),
        "c+ gone- a b"
    );
}

#[test]
fn a_broken_suite_is_named_and_never_overwritten() {
    let workspace = workspace("tests: [");
    assert_eq!(summary(&workspace), "a b c");
    assert!(Cases::of_lua(&workspace, 0).warnings[0].starts_with("`health_test.yaml`, line 1"));
    assert!(
        workspace
            .with_edit(Workspace::SUITE, &CaseEdit::Delete(id("a")))
            .is_err()
    );
}

#[test]
fn cases_are_recorded_moved_renamed_and_deleted() {
    let record = CaseEdit::Expect(vec![
        (id("c"), status("Healthy")),
        (id("a"), status("Missing")),
    ]);
    let mut workspace = workspace("");
    for (change, expected) in [
        (record, "c+ a- b"),
        (CaseEdit::Move(id("b"), -9), "b c+ a-"),
        (
            CaseEdit::Rename(id("c"), "../All ready!".into()),
            "b All-ready+ a-",
        ),
        (CaseEdit::Delete(id("a")), "b All-ready+"),
        (CaseEdit::Delete(id("b")), "All-ready+"),
        (CaseEdit::Delete(id("All-ready")), ""),
    ] {
        workspace = edit(workspace, change);
        assert_eq!(summary(&workspace), expected);
    }
    assert_eq!(
        workspace.files.keys().collect::<Vec<_>>(),
        [Workspace::SCRIPT]
    );
}

#[test]
fn no_name_overwrites_another_case() {
    let mut workspace = workspace("");
    workspace.add_case("A", "");
    workspace.add_case("/..", "");
    assert_eq!(summary(&workspace), "A-2 a b c case");
    let renamed = workspace.with_edit(Workspace::SUITE, &CaseEdit::Rename(id("a"), "B".into()));
    assert_eq!(renamed.unwrap_err(), "The name B is taken.");
}

#[test]
fn another_system_has_a_suite_of_its_own() {
    let record = CaseEdit::Expect(vec![(id("b"), status("Ready"))]);
    let workspace = workspace("").with_edit("eno_test.yaml", &record).unwrap();
    let workspace = edit(workspace, CaseEdit::Rename(id("b"), "d".into()));
    let cases = healthpad_workspace::cel::cases(&workspace, healthpad_workspace::System::Eno, 0);
    assert_eq!(
        (&cases.list[0].id, &cases.list[0].expected),
        (&id("d"), &Some(status("Ready")))
    );
    assert_eq!(summary(&workspace), "a c d");
}

#[test]
fn coverage_sums_all_cases() {
    let mut workspace = workspace("");
    assert_eq!(
        Cases::of_lua(&workspace, 0).coverage.unwrap().unreached,
        [Status::Degraded]
    );
    workspace.add_case("d", "ready: false");
    let coverage = Cases::of_lua(&workspace, 0).coverage.unwrap();
    assert_eq!(
        (coverage.line_count(), coverage.branch_count()),
        ((2, 2), (2, 2))
    );
}

#[test]
fn an_endless_script_is_not_run_on_every_case() {
    let mut workspace = workspace("");
    workspace.set_file(Workspace::SCRIPT, "while true do collectgarbage() end");
    let last = Cases::of_lua(&workspace, 0).list.pop().unwrap();
    assert!(last.actual.result.unwrap_err().starts_with("Not run"));
}
