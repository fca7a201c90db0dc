//! `examples/bugs/`: each bug shows in its first case, and a tool finds it without that case.

use std::fs;
use std::path::Path;

use healthpad_ide::lint::Linter;
use healthpad_ide::{Status, Workspace};

use crate::{ask, ide, report_on, workspace};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/bugs");
const ROLLOUT: &str = include_str!("../../../../examples/rollout.yaml");

/// A bug's folder, its wrong verdict, a case in which it does not show, and what finds it from there.
const BUGS: [(&str, Status, &str, &str); 5] = [
    ("1-stale-status", Status::Healthy, "ready", "stale"),
    (
        "2-normal-start",
        Status::Degraded,
        "ready",
        "transient-failure",
    ),
    ("3-no-status", Status::Unknown, "running", "crash"),
    (
        "4-condition-order",
        Status::Healthy,
        "stalled-first",
        "order",
    ),
    (
        "5-closed-library",
        Status::Unknown,
        "just-created",
        "closed-library",
    ),
];

fn read(bug: &str, file: &str) -> String {
    fs::read_to_string(Path::new(FOLDER).join(bug).join(file)).unwrap()
}

/// The names of what lint, what-if and a replay of the example's rollout find.
fn findings(script: &str, resource: &str) -> Vec<String> {
    let given = workspace(script, resource);
    let lint = Linter::of(&given).findings(&given.text_file(Workspace::SCRIPT));
    let what_if = ide().what_if(&ask(&given)).unwrap();
    let replayed = ide().replayed(&ask(&workspace(script, ROLLOUT)));
    // The rollout's conditions are not those that every script reads, so only a failed sync counts.
    let failures = replayed.findings.iter().map(|it| it.label.to_string());
    (lint.into_iter().map(|it| it.rule))
        .chain(what_if.findings.iter().map(|it| it.kind.as_str().into()))
        .chain(failures.filter(|label| label == "transient-failure"))
        .collect()
}

#[test]
fn each_bug_is_found_and_its_cure_is_clean() {
    assert_eq!(fs::read_dir(FOLDER).unwrap().count(), BUGS.len());
    for (name, wrong, case, finding) in BUGS {
        let (bug, cure) = (read(name, "bug.lua.txt"), read(name, Workspace::SCRIPT));
        let suite = read(name, Workspace::SUITE);
        let mut inputs = suite.lines().filter_map(|it| it.split_once("inputPath: "));
        let first = read(name, inputs.next().unwrap().1);
        let status = |script| report_on(&workspace(script, &first)).outcome.status();
        assert_eq!(status(&bug).unwrap_or(Status::Unknown), wrong, "{name}");
        assert!(status(&cure).is_some_and(|it| it != wrong), "{name}");

        let resource = read(name, &format!("testdata/{case}.yaml"));
        let found = findings(&bug, &resource);
        assert!(found.iter().any(|it| it == finding), "{name}: {found:?}");
        assert_eq!(findings(&cure, &resource), [""; 0], "{name}");
    }
}
