use healthpad_ide::what_if::Kind;
use healthpad_ide::{
    Breakdown, Folder, ForeignCheck, Outcome, Pane, Report, Section, Status, Workspace,
};

use crate::{ask, ide, report_on, system};

const RESOURCE: &str = "apiVersion: a.io/v1
kind: A
metadata: {name: a, labels: {a.io/tier: gold}}
status:
  phase: Up
  count: 2
  conditions:
    - {type: Synced, status: 'False'}
    - {type: Ready, status: 'True', reason: Up, lastTransitionTime: '2026-01-15T12:00:00Z'}
";

fn workspace(id: &str, check: &str, resource: &str) -> Workspace {
    let mut workspace = Workspace::default();
    workspace.show_system(system(id));
    workspace.set_file(workspace.check_file(), check);
    workspace.add_case("a", resource);
    workspace
}

fn flux(current: &str) -> String {
    format!("- apiVersion: a.io/v1\n  kind: A\n  current: {current}\n")
}

fn ocm(expression: &str) -> String {
    format!(
        "workload:
  manifests:
    - {{apiVersion: a.io/v1, kind: A, metadata: {{name: a}}}}
    - {{apiVersion: v1, kind: Pod, metadata: {{name: p}}}}
manifestConfigs:
  - resourceIdentifier: {{group: a.io, resource: as, name: a}}
    conditionRules: [{{condition: Ready, type: CEL, celExpressions: [\"{expression}\"]}}]
"
    )
}

const POD: &str = "---\n{apiVersion: v1, kind: Pod, metadata: {name: p}}\n";

fn judged(system: &str, check: &str, resource: &str) -> Report {
    report_on(&workspace(system, check, resource))
}

fn sections(report: &Report) -> &[Section] {
    match &report.breakdown {
        Some(Breakdown::Sections(sections)) => sections,
        other => panic!("{other:?}"),
    }
}

fn rows(report: &Report) -> Vec<String> {
    let rows = sections(report).iter().flat_map(|section| &section.rows);
    rows.map(|row| format!("{}: {}", row.name, row.value))
        .collect()
}

#[test]
fn a_report_has_the_systems_word_and_each_test_with_its_values() {
    let check = flux("status.count + 1 > 2 && status.conditions.exists(c, c.type == 'Ready')");
    let report = judged("flux", &check, RESOURCE);
    assert_eq!(
        (report.outcome.status(), report.outcome.word().unwrap()),
        (Some(Status::Healthy), "Current")
    );
    assert_eq!(
        rows(&report)[..5],
        [
            "Entry: healthCheckExprs[0]",
            "Generation: not compared",
            "inProgress: not set",
            "failed: not set",
            "current: true"
        ]
    );
    let why = report.explanation.unwrap();
    let texts: Vec<_> = why
        .conditions
        .iter()
        .map(|test| &check[test.span.clone()])
        .collect();
    assert_eq!(
        texts[1..],
        [
            "status.count + 1 > 2",
            "status.conditions.exists(c, c.type == 'Ready')",
            "c.type == 'Ready'"
        ]
    );
    let values = [("status.count + 1", "3"), ("status.count", "2")]
        .map(|(a, b)| (a.to_owned(), b.to_owned()));
    assert_eq!(why.conditions[1].turns[0].values, values);
    let turns = why.conditions[3]
        .turns
        .iter()
        .map(|turn| (turn.number, turn.held));
    assert_eq!(turns.collect::<Vec<_>>(), [(1, false), (2, true)]);
    let last = why.reads.last().unwrap();
    assert_eq!(last.written.as_deref(), Some("status.conditions[1].type"));
}

#[test]
fn enos_checks_may_be_on_the_resource_and_their_errors_are_marked_there() {
    let resource = RESOURCE.replace(
        "{name: a,",
        "{annotations: {eno.azure.io/readiness: self.status.phaes == 'Up'},",
    );
    let report = judged("eno", "", &resource);
    assert_eq!(
        report.outcome.message(),
        "resource is not ready (unmet: default)"
    );
    assert_eq!(report.explanation.as_ref().unwrap().file, "testdata/a.yaml");
    let error = report.errors().next().unwrap();
    let place = error.location.as_ref().unwrap();
    assert_eq!((&*error.file, place.line), ("testdata/a.yaml", 3));
    assert!(resource[place.span.clone()].ends_with("phaes"));
    assert!(
        error
            .hint
            .as_ref()
            .unwrap()
            .contains("Did you mean `phase`?")
    );
    let whole = &report.explanation.unwrap().conditions[0];
    assert_eq!(whole.turns[0].instead.as_deref(), Some("error"));
}

#[test]
fn ocm_lists_the_work_and_then_each_manifest() {
    let report = judged("ocm", &ocm("object.status.count > 5"), RESOURCE);
    assert_eq!(
        rows(&report),
        [
            "Available: False",
            "Ready: False",
            "Rules: manifestConfigs[0]",
            "Available: True",
            "Ready: False",
            "Rules: none",
            "Available: False"
        ]
    );
    assert!(
        sections(&report)[0].rows[0]
            .about
            .ends_with("Decided by `Pod p`.")
    );
}

#[test]
fn a_check_that_cannot_be_read_has_no_verdict() {
    let report = judged("flux", "a: [", RESOURCE);
    assert!(matches!(report.outcome, Outcome::Refused(cause) if cause.file == "flux.yaml"));
    assert_eq!(report.breakdown, None);
}

#[test]
fn cases_take_every_live_object_and_an_absent_one() {
    let health = |system, check: &str, resource: &str| {
        ide().cases(&ask(&workspace(system, check, resource))).list[0]
            .actual
            .health
    };
    assert_eq!(
        health("ocm", &ocm("true"), &format!("{RESOURCE}{POD}")),
        Status::Healthy
    );
    assert_eq!(
        health("eno", "eno.azure.io/readiness: 'true'", ""),
        Status::Progressing
    );
    assert_eq!(health("flux", &flux("status."), RESOURCE), Status::Empty);
}

#[test]
fn eno_agrees_with_any_status_that_is_not_healthy_by_waiting() {
    assert!(system("eno").agrees(Status::Progressing, Status::Degraded));
    assert!(!system("eno").agrees(Status::Progressing, Status::Healthy));
    assert!(!system("flux").agrees(Status::Progressing, Status::Degraded));
}

#[test]
fn what_if_finds_an_unguarded_field_and_keeps_the_other_live_objects() {
    let found = |system, check: &str, resource: &str| {
        ide()
            .what_if(&ask(&workspace(system, check, resource)))
            .unwrap()
            .findings
    };
    let unguarded = found("flux", &flux("status.count > 0"), RESOURCE);
    assert_eq!(
        (unguarded[0].kind, unguarded[0].conclusion.line),
        (Kind::Crash, Some(3))
    );
    assert!(unguarded[0].summary.contains("status.count"));
    assert_eq!(
        found("flux", &flux("status.?count.orValue(0) > 0"), RESOURCE),
        []
    );
    let in_work = found(
        "ocm",
        &ocm("object.status.count > 0"),
        &format!("{RESOURCE}{POD}"),
    );
    assert!(in_work[0].resource.contains("kind: Pod"));
}

#[test]
fn completion_follows_paths_loops_and_comparisons() {
    let offered = |system, typed: &str| {
        let found = ide().complete(&workspace(system, typed, RESOURCE), typed.len());
        let choices = found.map(|found| found.choices).unwrap_or_default();
        choices
            .into_iter()
            .map(|choice| choice.text)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        offered("flux", "current: status.?ph")[..3],
        ["phase", "count", "conditions"]
    );
    assert_eq!(
        offered("eno", "x: self.status.conditions.filter(c, true).all(d, d.")[..2],
        ["type", "status"]
    );
    assert_eq!(
        offered("ocm", "- object.metadata.labels.")[0],
        "['a.io/tier']"
    );
    assert_eq!(
        offered("flux", "current: status.conditions.exists(c, c.type == '"),
        ["Synced", "Ready"]
    );
    assert!(offered("flux", "current: sets.").contains(&"intersects".into()));
    assert!(offered("ocm", "- object.status.").contains(&"orValue".into()));
    assert!(!offered("eno", "x: self.status.").contains(&"orValue".into()));
    for yaml in ["apiVersion: a.", "current:", "current: \""] {
        assert_eq!(offered("flux", yaml), [""; 0], "{yaml}");
    }
}

#[test]
fn hover_shows_a_fields_value_and_a_functions_use() {
    let check = flux("status.phase.startsWith('U')");
    let workspace = workspace("flux", &check, RESOURCE);
    let at = |word| {
        ide()
            .hover(&workspace, check.find(word).unwrap())
            .map(|hover| hover.values)
    };
    assert_eq!(at("phase").unwrap(), ["\"Up\""]);
    assert!(at("startsWith").unwrap()[0].contains("startsWith("));
    assert_eq!(at("kind"), None);
}

#[test]
fn a_check_pasted_into_either_pane_moves_to_its_file() {
    let check = flux("status.ready");
    for pane in [Pane::Check, Pane::Resource] {
        let mut workspace = Workspace::default();
        let file = workspace.file_in(pane).to_owned();
        workspace.set_file(&file, &check);
        let foreign = ForeignCheck::new(system("flux"), pane);
        assert_eq!(workspace.foreign_check().as_ref(), Some(&foreign));
        workspace.adopt(&foreign);
        assert_eq!(
            (&*workspace.text("flux.yaml"), &*workspace.text(&file)),
            (&*check, "")
        );
        assert_eq!(workspace.foreign_check(), None);
    }
}

#[test]
fn a_link_and_a_folder_open_on_their_system() {
    let shared = workspace("ocm", &ocm("true"), RESOURCE);
    assert_eq!(
        Workspace::from_fragment(&shared.to_fragment().unwrap()).unwrap(),
        shared
    );
    assert_eq!(
        Folder::from(&shared).open("").settings.system.as_deref(),
        Some("ocm")
    );
}

#[test]
fn a_trimmed_resource_keeps_what_the_system_itself_reads() {
    let whole = workspace("ocm", &ocm("object.status.count > 0"), RESOURCE);
    let trimmed = ide().trim(&ask(&whole));
    assert_eq!(
        trimmed.unwrap().text("testdata/a.yaml"),
        "apiVersion: a.io/v1\nkind: A\nmetadata:\n  name: a\nstatus:\n  count: 2\n"
    );
}

#[test]
fn compare_finds_the_state_in_which_two_checks_differ() {
    let eno = |expression: &str| format!("eno.azure.io/readiness: {expression}");
    let both = format!("{RESOURCE}{POD}");
    let systems = [
        (
            "flux",
            flux as fn(&str) -> String,
            "",
            RESOURCE,
            ["Current", "InProgress"],
        ),
        ("eno", eno, "self.", RESOURCE, ["Ready", "Not ready"]),
        (
            "ocm",
            ocm,
            "object.",
            &both,
            ["Available=True, Ready=True", "Available=True, Ready=False"],
        ),
    ];
    for (id, check, object, resource, expected) in systems {
        let is = |phase| format!("{object}status.phase == '{phase}'");
        let mut workspace = workspace(id, &check(&is("Up")), resource);
        let mut differences = |before: String| {
            workspace.set_file(&workspace.pinned_file(), check(&before));
            ide()
                .compare(&ask(&workspace), &|_, _| ())
                .unwrap()
                .comparison
                .differences
        };
        assert_eq!(differences(is("Up")), [], "{id}");
        let found = differences(format!("{} || {}", is("Up"), is("Warm")));
        let [only] = &found[..] else {
            panic!("{id}: {found:#?}")
        };
        assert_eq!(
            only.derived.as_ref().unwrap().change,
            "`status.phase` is `Warm`"
        );
        assert_eq!([&only.before.status, &only.after.status], expected);
    }
}
