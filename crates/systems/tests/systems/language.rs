//! Each line of a table is `SYSTEM EXPRESSION => ANSWER`. Adding a case takes no Rust.

use healthpad_cel::{NameKind, names};
use healthpad_systems::{eno, flux, ocm};

use crate::run_expression;

fn answer(system: &str, expression: &str) -> String {
    let error = match run_expression(system, expression).and_then(|run| run.result) {
        Ok(value) => return value,
        Err(error) => error,
    };
    let line = error.lines().next().unwrap();
    match (
        line.split_once("ERROR: <input>:"),
        line.split_once("CEL program: "),
    ) {
        (Some((_, error)), _) => format!("compile {error}"),
        (_, Some((_, error))) => format!("program {error}"),
        _ => format!("error {line}"),
    }
}

fn run_table(table: &str) {
    let cases: Vec<_> = table
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .collect();
    assert!(!cases.is_empty());
    let wrong = cases.iter().filter_map(|line| {
        let (system, rest) = line.split_once(' ').unwrap();
        let (expression, expected) = rest.split_once(" => ").unwrap();
        let found = answer(system, expression);
        (found != expected).then(|| format!("{line}\n  but found {found}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn unchecked_expressions_mean_what_they_do_in_cel_go() {
    run_table(include_str!("tables/unchecked.txt"));
}

#[test]
fn checked_expressions_mean_what_they_do_in_cel_go() {
    run_table(include_str!("tables/checked.txt"));
}

#[test]
fn the_extensions_follow_cel_go() {
    run_table(include_str!("tables/extensions.txt"));
}

#[test]
fn the_other_libraries_follow_their_sources() {
    run_table(include_str!("tables/kubernetes.txt"));
}

#[test]
fn each_system_lists_its_own_names() {
    let has = |environment, name: &str, kind| {
        names(environment)
            .iter()
            .any(|n| n.name == name && n.kind == kind)
    };
    assert!(has(&eno::ENVIRONMENT, "self", NameKind::Variable));
    assert!(has(&eno::ENVIRONMENT, "sortBy", NameKind::Method));
    assert!(
        has(&ocm::ENVIRONMENT, "ip", NameKind::Function)
            && has(&ocm::ENVIRONMENT, "ip", NameKind::Method)
    );
    assert!(has(&flux::ENVIRONMENT, "sets.contains", NameKind::Function));
    assert!(!has(&flux::ENVIRONMENT, "quantity", NameKind::Function));
    assert!(!has(&eno::ENVIRONMENT, "orValue", NameKind::Method));
}
