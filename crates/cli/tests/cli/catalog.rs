//! `catalog`, and what `--catalog` takes.

mod cache;
mod download;
mod executable;

use serde_json::{Value, json};

use crate::support::Project;

const OVEN: &str = "apiVersion: example.com/v1\nkind: Oven\n";

fn saying(message: &str) -> String {
    format!("return {{ status = 'Healthy', message = '{message}' }}")
}

fn checkout() -> Project {
    Project::with(&[
        ("oven.yaml", OVEN),
        ("argo-cd/VERSION", "3.4.3\n"),
        ("argo-cd/LICENSE", "The licence"),
        ("argo-cd/manifests/install.yaml", ""),
        ("argo-cd/resource_customizations/embed.go", ""),
        (
            "argo-cd/resource_customizations/_.com/Oven/health.lua",
            "return { status = ('healthy'):gsub('^h', 'H'), message = 'Bundled' }",
        ),
        (
            "argo-cd/resource_customizations/_.com/Oven/testdata/cold.yaml",
            "kind: Oven",
        ),
    ])
}

#[test]
fn packs_a_checkout_with_its_version_and_licence() {
    let project = checkout();
    project
        .run("catalog argo-cd -o c.json")
        .expect(0, &["of v3.4.3 into c.json"]);
    let file: Value = serde_json::from_str(&project.read("c.json")).unwrap();
    assert_eq!(
        [&file["healthpadCatalog"], &file["license"]],
        [&json!(1), &json!("The licence")]
    );
    let paths: Vec<_> = file["files"].as_object().unwrap().keys().collect();
    assert_eq!(
        paths,
        ["_.com/Oven/health.lua", "_.com/Oven/testdata/cold.yaml"]
    );
    assert_eq!(
        project
            .run("catalog argo-cd/resource_customizations")
            .json(),
        [file]
    );
}

#[test]
fn a_file_a_checkout_and_a_folder_give_the_same_verdict() {
    let project = checkout();
    project.run("catalog argo-cd -o c.json").expect(0, &[]);
    for catalog in ["c.json", "argo-cd", "argo-cd/resource_customizations"] {
        project
            .run(&format!("eval oven.yaml --catalog {catalog}"))
            .expect(0, &["Healthy", "Bundled"]);
    }
}

#[test]
fn what_is_no_catalogue_is_refused() {
    let project = checkout();
    project.write("c.json", "kept");
    project
        .run("catalog argo-cd/manifests -o c.json")
        .expect(2, &["no <group>/<Kind>/health.lua"]);
    assert_eq!(project.read("c.json"), "kept");
    project
        .run("eval oven.yaml --catalog oven.yaml")
        .expect(2, &["not a catalogue"]);
    project
        .run("eval oven.yaml --catalog absent")
        .expect(2, &["no such file"]);
}

#[test]
fn a_missing_licence_is_pointed_out() {
    let project = Project::with(&[("checks/a.io/B/health.lua", "")]);
    project
        .run("catalog checks -o c.json")
        .expect(0, &["No licence was found"]);
}
