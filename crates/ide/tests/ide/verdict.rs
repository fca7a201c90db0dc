//! Which check gives the verdict on show.

use healthpad_ide::quick::{Evaluator, Request};
use healthpad_ide::{Ide, Outcome, Status, Workspace, systems};

use crate::what_if::example_cases;
use crate::{ask, ide, oven, report_on, workspace};

const HEALTHY: &str = "return { status = 'Healthy' }";

#[test]
fn the_quick_verdict_is_the_whole_one() {
    let past_a_limit = "(".repeat(1000);
    let scripts = [
        HEALTHY,
        "print(obj.kind) return obj.a.b",
        "return ('a'):upper()",
        "x = = 1",
        "return { status = 'Healthy', message = '' .. require('os').time() }",
        &past_a_limit,
    ];
    let deleted = "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}";
    let resources = [
        &oven(""),
        "{apiVersion: apps/v1, kind: Deployment}",
        deleted,
        "$ kubectl get a\nkind: A",
        "{kind: List, items: [{kind: A}]}",
        "a: [",
        "",
        "# nothing\n",
    ];
    let pairs = scripts
        .iter()
        .flat_map(|script| resources.map(|resource| workspace(script, resource)));
    let examples = example_cases()
        .into_iter()
        .map(|(_, script, resource)| workspace(&script, &resource));
    let mut evaluator = Evaluator::default();
    for mut workspace in pairs.chain([Workspace::default()]).chain(examples) {
        for (open_libs, now) in [(false, None), (true, Some(60))] {
            (workspace.settings.open_libs, workspace.settings.now) = (open_libs, now);
            let quick = evaluator.evaluate(Request::of(&workspace, 0).unwrap());
            assert_eq!(quick, Ide::with_lua().verdict(&ask(&workspace)));
        }
    }
}

#[test]
fn a_glance_gives_the_true_verdict_or_none() {
    let glance = |script: &str, resource: &str| {
        let mut workspace = workspace(script, resource);
        workspace.settings.open_libs = true;
        let request = Request::of(&workspace, 0).unwrap();
        let glance = Evaluator::default().glance(request.clone());
        glance.inspect(|it| assert_eq!(*it, Evaluator::default().evaluate(request)))
    };
    for (name, script, resource) in example_cases() {
        assert!(glance(&script, &resource).is_some(), "{name:?}");
    }
    let clock = "return { status = os.clock() < 0.01 and 'Healthy' or 'Degraded' }";
    let status = glance(clock, &oven("")).unwrap().report.outcome.status();
    assert_eq!(status, Some(Status::Healthy));

    let counting = |turns| format!("for i = 1, {turns} do obj.n = i end {HEALTHY}");
    let answered = (0..16).filter_map(|power| glance(&counting(1 << power), &oven("")));
    assert!((5..16).contains(&answered.count()));
    for script in [
        "while true do end",
        "pcall(function() while true do end end) return {}",
        "return { status = string.rep('x', 1e8) }",
        "string.find(string.rep('a', 40), string.rep('a*', 20) .. 'b')",
        &format!("{HEALTHY} --{}", "-".repeat(20_000)),
    ] {
        assert_eq!(glance(script, &oven("")), None, "{script}");
    }
    assert_eq!(glance(HEALTHY, "{kind: &a A, again: *a}"), None);
}

#[test]
fn the_quick_verdict_leaves_all_else_to_the_whole_one() {
    let two = workspace(HEALTHY, &[oven(""), oven("")].join("---\n"));
    assert!(
        Evaluator::default()
            .evaluate(Request::of(&two, 0).unwrap())
            .has_more
    );

    assert_eq!(Request::of(&workspace("", &oven("")), 0), None);
    let mut configured = workspace(HEALTHY, &oven(""));
    configured.open_config("values.yaml", "resource.customizations.health.Oven: x");
    assert_eq!(Request::of(&configured, 0), None);
    for system in &systems::ALL[1..] {
        let mut workspace = workspace(HEALTHY, &oven(""));
        workspace.show_system(system);
        assert_eq!(Request::of(&workspace, 0), None);
    }
}

#[test]
fn without_a_script_the_lookup_gives_the_verdict() {
    let report = report_on(&workspace(
        "",
        "{apiVersion: apps/v1, kind: Deployment, spec: {paused: true}}",
    ));
    assert_eq!(report.outcome.status(), Some(Status::Suspended));
    assert!(matches!(
        report_on(&workspace("", &oven(""))).outcome,
        Outcome::NoCheck(_)
    ));
}

#[test]
fn among_several_kinds_a_script_is_for_the_custom_one() {
    let dump = format!("{{apiVersion: v1, kind: Service}}\n---\n{}", oven(""));
    let workspace = workspace("return { status = 'Degraded' }", &dump);
    let survey = ide().survey(&ask(&workspace), |_, _| ());
    assert_eq!(survey.script_key.unwrap(), "bakery.example.com/Oven");
    let rows: Vec<_> = survey
        .table
        .rows
        .iter()
        .map(|row| (row.item, row.label()))
        .collect();
    assert_eq!(rows, [(1, "Degraded"), (0, "Healthy")]);
}

#[test]
fn a_system_from_a_newer_healthpad_is_named_and_never_run_as_another() {
    let mut sent = workspace(HEALTHY, &oven(""));
    sent.settings.system = Some("later".into());
    sent.set_file(Workspace::BEFORE, HEALTHY);
    let opened = Workspace::from_fragment(&sent.to_fragment().unwrap()).unwrap();
    assert_eq!(opened, sent);

    let outcome = report_on(&opened).outcome;
    assert_eq!(outcome.status(), None);
    assert!(
        outcome
            .message()
            .contains("`later`, a system from a newer healthpad")
    );
    let case = ide().cases(&ask(&opened)).list.remove(0);
    assert_eq!(case.actual.result.unwrap_err(), outcome.message());
    assert_eq!(Request::of(&opened, 0), None);
    assert_eq!(ide().what_if(&ask(&opened)), None);
    assert_eq!(ide().compare(&ask(&opened), &|_, _| ()), None);
    assert!(ide().trim(&ask(&opened)).is_err());
}

#[test]
fn every_system_answers_on_an_empty_workspace_and_on_any_resource() {
    for system in systems::ALL {
        for resource in ["", "a: [", &oven(""), &[oven(""), oven("")].join("---\n")] {
            let mut workspace = Workspace::default();
            workspace.show_system(system);
            workspace.add_case("a", resource);
            let question = ask(&workspace);
            assert!(!ide().verdict(&question).has_more || resource.contains("---"));
            assert!(!ide().survey(&question, |_, _| ()).table.rows.is_empty());
            assert_eq!(ide().cases(&question).list.len(), 1);
            ide().what_if(&question);
            ide().compare(&question, &|_, _| ());
            ide().timeline(&question);
            ide().columns(&question);
            ide().complete(&workspace, 0);
            let _ = ide().trim(&question);
        }
    }
}
