#![allow(clippy::disallowed_methods, reason = "some tests read `examples/`")]

mod actions;
mod assist;
mod bugs;
mod bundled;
mod cases;
mod catalog;
mod cel;
mod compare;
mod draft;
mod explanation;
mod formatting;
mod keeping;
mod lists;
mod once;
mod recording;
mod saving;
mod sharing;
mod sharing_generated;
mod side_by_side;
mod timeline;
mod verdict;
mod what_if;

use healthpad_ide::{Ide, Question, Report, SystemInfo, Workspace, systems};

const OVEN_CRD: &str = include_str!("../../../check/tests/check/oven_crd.yaml");

fn ide() -> Ide {
    Ide::whole()
}

fn system(id: &str) -> &'static SystemInfo {
    systems::find(id).unwrap()
}

/// At the time 0, and without a catalogue.
fn ask(workspace: &Workspace) -> Question {
    Question::new(workspace.clone(), 0)
}

fn report_on(workspace: &Workspace) -> Report {
    ide().verdict(&ask(workspace)).report
}

/// An Oven at generation 2, with these further lines.
fn oven(rest: &str) -> String {
    format!(
        "apiVersion: bakery.example.com/v1\nkind: Oven\nmetadata: {{name: big, generation: 2}}\n{rest}\n"
    )
}

fn workspace(script: &str, resource: &str) -> Workspace {
    let mut workspace = Workspace::default();
    workspace.set_file(Workspace::SCRIPT, script);
    workspace.set_file("testdata/mine.yaml", resource);
    workspace
}

#[test]
fn the_crates_copy_of_the_application_check_is_the_example() {
    assert_eq!(
        healthpad_ide::incident::example().unwrap()[0].script,
        include_str!("../../../../examples/argoproj.io/Application/health.lua")
    );
}
