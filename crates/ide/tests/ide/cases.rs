use std::path::Path;

use healthpad_ide::{CaseEdit, CaseId, Expected, Folder, Plan, Status, Workspace};

use crate::{ask, ide, report_on, system};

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
    let cases = ide().cases(&ask(workspace)).list.into_iter().map(|case| {
        let mark = case
            .passed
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
    assert!(ide().cases(&ask(&workspace)).warnings[0].starts_with("`health_test.yaml`, line 1"));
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
fn a_duplicate_has_the_verdict_and_the_clock_of_its_case() {
    let suite = "tests:
- {inputPath: testdata/a.yaml, now: '1970-01-01T00:01:00Z', healthStatus: {status: Healthy}}";
    let workspace = edit(workspace(suite), CaseEdit::Duplicate(id("a")));
    let workspace = edit(workspace, CaseEdit::Duplicate(id("b")));
    assert_eq!(summary(&workspace), "a+ a-copy+ b-copy b c");
    assert_eq!(ide().cases(&ask(&workspace)).list[1].now, Some(60));
}

#[test]
fn an_export_lists_no_case_that_expects_nothing() {
    let record = CaseEdit::Expect(vec![(id("b"), status("Healthy"))]);
    let workspace = edit(edit(workspace(""), record), CaseEdit::Move(id("c"), -2));
    assert_eq!(summary(&workspace), "c b+ a");
    let (exported, left_out) = workspace.without_unrecorded().unwrap();
    let files = Folder::from(&exported);
    let tally = &ide().tally(&files, &[String::new()], Default::default())[""];
    assert_eq!((tally.passed, tally.failed, left_out), (1, 0, 2));
}

#[test]
fn a_case_says_when_its_clock_gives_it_another_verdict() {
    let mut workspace =
        workspace("tests: [{inputPath: testdata/a.yaml, now: '1970-01-01T00:01:00Z'}]");
    let script = "return {status = require('os').time() < 30 and 'Progressing' or 'Degraded'}";
    workspace.set_file(Workspace::SCRIPT, script);
    for (case, clock, note) in [
        (0, Some(60), None),
        (0, Some(90), None),
        (
            0,
            Some(5),
            Some(
                "This verdict is at the clock that is set. The case runs at its own clock, where it is Degraded.",
            ),
        ),
        (
            0,
            None,
            Some(
                "This verdict is at the real time. The case runs at its own clock, where it is Degraded.",
            ),
        ),
        (
            1,
            Some(90),
            Some(
                "This verdict is at the clock that is set. The case runs at the real time, where it is Progressing.",
            ),
        ),
    ] {
        workspace.settings.now = clock;
        let case = &ide().cases(&ask(&workspace)).list[case];
        assert_eq!(
            case.clock_note(clock, &report_on(&workspace)).as_deref(),
            note
        );
    }
}

#[test]
fn a_copy_of_a_check_opens_the_libraries_only_if_it_needs_them() {
    for (script, needs) in [
        (SCRIPT, false),
        ("return {status = obj.kind:upper()}", true),
    ] {
        let mut tree = Folder::default();
        tree.add("a.io/A/health.lua", script.as_bytes()).unwrap();
        tree.add("a.io/A/a.yaml", b"{apiVersion: a.io/v1, kind: A}")
            .unwrap();
        let (_, forms) = ide()
            .export(&ask(&ide().open_check(&tree, "a.io/A")))
            .unwrap();
        assert!(
            forms
                .iter()
                .all(|(_, text)| text.contains("useOpenLibs") == needs)
        );
    }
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
    let mut under_eno = workspace.clone();
    under_eno.show_system(system("eno"));
    let cases = ide().cases(&ask(&under_eno));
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
        ide().cases(&ask(&workspace)).coverage.unwrap().unreached,
        [Status::Degraded]
    );
    workspace.add_case("d", "ready: false");
    let coverage = ide().cases(&ask(&workspace)).coverage.unwrap();
    assert_eq!(
        (coverage.line_count(), coverage.branch_count()),
        ((2, 2), (2, 2))
    );
}

#[test]
fn an_endless_script_is_not_run_on_every_case() {
    let mut workspace = workspace("");
    workspace.set_file(Workspace::SCRIPT, "while true do collectgarbage() end");
    let last = ide().cases(&ask(&workspace)).list.pop().unwrap();
    assert!(last.actual.result.unwrap_err().starts_with("Not run"));
}

#[test]
fn an_error_that_speaks_of_a_deadline_stops_no_other_case() {
    let mut workspace = workspace("");
    for text in ["progress deadline exceeded", "context deadline exceeded"] {
        workspace.set_file(Workspace::SCRIPT, format!("error('{text}', 0)"));
        let cases = ide().cases(&ask(&workspace)).list.into_iter();
        let errors: Vec<_> = cases.map(|case| case.actual.result.unwrap_err()).collect();
        assert_eq!(errors, [text; 3]);
    }
}

#[test]
fn only_the_page_gives_up_on_cases_after_two_that_hit_the_limit() {
    let mut workspace = workspace("");
    workspace.show_system(system("eno"));
    let costly = "['ab']".to_owned() + &".map(s, s + s)".repeat(60);
    workspace.set_file(
        "eno.yaml",
        format!("eno.azure.io/readiness: \"self.ready ? {costly} == [] : true\""),
    );
    workspace.set_file("testdata/c.yaml", "ready: false");
    let record = CaseEdit::Expect(
        ["a", "b", "c"]
            .map(|name| (id(name), status("Ready")))
            .into(),
    );
    let workspace = workspace.with_edit("eno_test.yaml", &record).unwrap();

    let last = ide().cases(&ask(&workspace)).list.pop().unwrap();
    assert!(last.actual.result.unwrap_err().starts_with("Not run"));
    let files = Folder::from(&workspace);
    let suite = ide().test(
        system("eno"),
        (&files, Path::new("")),
        Plan::default(),
        |_| true,
    );
    let passed: Vec<_> = suite
        .unwrap()
        .cases
        .iter()
        .map(|run| run.passed())
        .collect();
    assert_eq!(passed, [false, false, true]);
}
