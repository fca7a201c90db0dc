//! `healthpad changes`, on repositories with a commit and some edits.

use std::fs;

use healthpad_ide::{Ide, Question, Workspace};
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

use crate::support::Project;

pub const SCRIPT: &str = "if obj.status ~= nil and obj.status.phase == 'Done' then
  return { status = 'Healthy' }
end
return { status = 'Progressing' }
";
pub const DONE: &str = "apiVersion: a.io/v1\nkind: A\nmetadata: {name: a}\nstatus: {phase: Done}\n";
const FLUX: &str = "apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps}
spec:
  wait: true
  postBuild:
    substitute: {region: private-region}
  healthCheckExprs:
    - apiVersion: a.io/v1
      kind: A
      current: status.phase == 'Done'
";
const ENO: &str = "apiVersion: a.io/v1
kind: A
metadata:
  name: a
  annotations:
    owner: private-team
    eno.azure.io/readiness: self.status.phase == 'Done'
";
const OCM: &str = "apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata: {name: work}
spec:
  workload:
    manifests:
      - {apiVersion: v1, kind: Pod, metadata: {name: a, namespace: b}, spec: {nodeName: private-node}}
  manifestConfigs:
    - resourceIdentifier: {resource: pods, namespace: b, name: a}
      conditionRules:
        - {condition: Complete, type: CEL, celExpressions: [\"object.status.phase == 'Done'\"]}
";

fn values(entries: &[(&str, &str)]) -> String {
    let entry = |(key, script): &(&str, &str)| {
        format!(
            "    resource.customizations.health.{key}: {}\n",
            json!(script)
        )
    };
    let entries: String = entries.iter().map(entry).collect();
    format!("configs:\n  secret:\n    githubSecret: private-word\n  cm:\n    url: x\n{entries}")
}

fn edited(text: &str) -> String {
    text.replace("'Done'", "'Ready'")
}

fn committed(files: &[(&str, &str)]) -> Project {
    let project = Project::with(files);
    project.commit();
    project
}

/// Each check's file, name, change, and whether any verdict differs.
fn changes(project: &Project, code: i32) -> Vec<String> {
    let lines = project.run("changes HEAD --json").expect(code, &[]).json();
    let row = |line: &Value| {
        let differs = line["differences"]
            .as_array()
            .is_some_and(|it| !it.is_empty());
        let [file, name, change] = ["file", "name", "change"].map(|key| line[key].as_str());
        Some(format!("{} {} {} {differs}", file?, name?, change?))
    };
    lines.iter().filter_map(row).collect()
}

fn events(markdown: &str) -> impl Iterator<Item = Event<'_>> {
    Parser::new_ext(markdown, Options::all() - Options::ENABLE_SMART_PUNCTUATION)
}

pub fn linked(markdown: &str) -> Vec<Workspace> {
    let opened = |event| match event {
        Event::Start(Tag::Link { dest_url, .. }) => {
            Some(Workspace::from_fragment(dest_url.split_once('#').unwrap().1).unwrap())
        }
        _ => None,
    };
    events(markdown).filter_map(opened).collect()
}

#[test]
fn scripts_that_are_edited_added_deleted_and_moved_are_told_apart() {
    let script = |kind: &str| {
        SCRIPT.replace(
            "Progressing'",
            &format!("Progressing', message = '{}'", kind.repeat(150)),
        )
    };
    let project = committed(&[
        ("a.io/A/health.lua", SCRIPT),
        ("a.io/A/testdata/done.yaml", DONE),
        ("a.io/B/health.lua", &script("b")),
        ("a.io/C/health.lua", &script("c")),
        ("a.io/D/health.lua", &script("d")),
        ("game.lua", "print(1)"),
    ]);
    project.write("a.io/A/health.lua", edited(SCRIPT));
    project.write("game.lua", "print(2)");
    project.git("rm --quiet -r a.io/B");
    fs::create_dir_all(project.path("checks/a.io")).unwrap();
    project.git("mv a.io/C checks/a.io/C");
    project.git("mv a.io/D a.io/E");
    project.write("a.io_F.lua", SCRIPT);
    let expected = [
        "a.io/A/health.lua a.io/A edited true",
        "a.io/B/health.lua a.io/B deleted true",
        "a.io/E/health.lua a.io/E added true",
        "a.io/D/health.lua a.io/D deleted true",
        "checks/a.io/C/health.lua a.io/C moved false",
        "a.io_F.lua a.io/F added true",
    ];
    assert_eq!(changes(&project, 1), expected);
    let said = [
        "a.io/A/testdata/done.yaml",
        "Verdicts change in 1 of 1 changed check",
    ];
    project.run("changes HEAD a.io/A").expect(1, &said);
    project
        .run("changes HEAD a.io_F.lua")
        .expect(1, &["No verdict", "All were tried"]);
}

#[test]
fn only_the_changed_entries_of_a_configuration_are_compared() {
    let upper = "return { status = 'Healthy', message = string.upper('a') }";
    let before = [
        ("a.io_A", SCRIPT),
        ("a.io_B", SCRIPT),
        ("a.io_C", SCRIPT),
        ("a.io_D", upper),
    ];
    let project = committed(&[
        ("values.yaml", &values(&before)),
        ("t/a.io/A/testdata/done.yaml", DONE),
    ]);
    let after = [
        ("a.io_A", &*edited(SCRIPT)),
        ("a.io_B", SCRIPT),
        ("a.io_D", upper),
        ("apps_Deployment", SCRIPT),
    ];
    let libraries = "    resource.customizations.useOpenLibs.a.io_D: 'true'\n";
    project.write(
        "values.yaml",
        (values(&after) + libraries).replace('\n', "\r\n"),
    );
    let expected = [
        "values.yaml a.io/A edited true",
        "values.yaml a.io/D edited true",
        "values.yaml apps/Deployment added true",
        "values.yaml a.io/C deleted true",
    ];
    assert_eq!(changes(&project, 1), expected);
    project
        .run("changes HEAD")
        .expect(1, &["t/a.io/A/testdata/done.yaml", "Waiting for rollout"]);
}

#[test]
fn a_later_document_with_the_same_key_hides_no_change() {
    let both =
        |first: &str| values(&[("a.io_A", first)]) + "---\n" + &values(&[("a.io_A", SCRIPT)]);
    let project = committed(&[("values.yaml", &both(SCRIPT))]);
    project.write("values.yaml", both(&edited(SCRIPT)));
    assert_eq!(changes(&project, 1), ["values.yaml a.io/A edited true"]);
}

#[test]
fn checks_in_cel_are_compared_but_not_for_an_edit_beside_them() {
    for text in [FLUX, ENO, OCM] {
        let project = committed(&[("a.yaml", text)]);
        project.write("a.yaml", text.replace("private", "other"));
        project
            .run("changes HEAD --strict")
            .expect(0, &["No health check changed in 1 changed file"]);
        let ends = |project: &Project| changes(project, 1).concat();
        project.write("a.yaml", edited(text));
        assert!(ends(&project).ends_with("edited true"), "{text}");
        project.write("a.yaml", "");
        assert!(ends(&project).ends_with("deleted true"), "{text}");
        project.commit();
        project.write("a.yaml", text);
        assert!(ends(&project).ends_with("added true"), "{text}");
    }
}

#[test]
fn each_link_shows_its_difference_and_holds_nothing_else_of_the_file() {
    for text in [&*values(&[("a.io_A", SCRIPT)]), FLUX, ENO, OCM] {
        let project = committed(&[("a.yaml", text)]);
        project.write("a.yaml", edited(text));
        let summary = project
            .run("changes HEAD --markdown")
            .expect(1, &["make serve"])
            .stdout;
        let workspaces = linked(&summary);
        assert!(
            !workspaces.is_empty() && !summary.contains("No link"),
            "{summary}"
        );
        for workspace in workspaces {
            assert!(
                workspace
                    .files
                    .keys()
                    .all(|it| !workspace.text(it).contains("private"))
            );
            let shown = workspace.shown_resource().to_owned();
            let compared = Ide::whole().compare(&Question::new(workspace, 0), &|_, _| ());
            let differences = compared.unwrap().comparison.differences;
            assert!(
                differences
                    .iter()
                    .any(|it| it.input == shown && it.derived.is_none())
            );
        }
    }
}

#[test]
fn a_secret_in_a_script_gets_no_link() {
    let script = format!("-- private-word\n{SCRIPT}");
    let project = committed(&[("values.yaml", &values(&[("a.io_A", &script)]))]);
    project.write("values.yaml", values(&[("a.io_A", &edited(&script))]));
    let ran = project.run("changes HEAD --markdown");
    assert_eq!(linked(&ran.expect(1, &["it may hold a secret"]).stdout), []);
}

#[test]
fn a_change_around_the_checks_is_named_and_is_no_all_clear() {
    let overlay = "configs:\n  cm:\n    url: x\n";
    let with = |line: &str| format!("{overlay}    {line}\n");
    let own = values(&[("a.io_A", SCRIPT)]);
    let stray = |script: &str| format!("{own}myChecks:\n  a.io_B: {}\n", json!(script));
    let other = SCRIPT.replace("phase", "state");
    let vars = format!("checks:\n  a.io_A: {}\n", json!(SCRIPT));
    let subchart = format!("argo-cd:\n  {}", own.replace('\n', "\n  "));
    let operation = json!([{ "op": "add", "path": "/data/resource.customizations.health.a.io_A", "value": SCRIPT }]);
    let patch = format!(
        "patches:\n- target: {{name: argocd-cm}}\n  patch: {}\n",
        json!(operation.to_string())
    );
    let (none, listed) = (
        "resources: [x.yaml]\n",
        "resources: [x.yaml]\npatches: [{path: ./base/cm.yaml}]\n",
    );
    let edits: [(&str, &str, String, &str); 12] = [
        (
            "prod.yaml",
            overlay,
            with("resource.customizations.useOpenLibs.a.io_A: 'false'"),
            "of another file",
        ),
        (
            "prod.yaml",
            overlay,
            with("resource.customizations.useOpenLibs.a.io_A: null"),
            "of another file",
        ),
        (
            "prod.yaml",
            overlay,
            with("resource.customizations.health.a.io_A: null"),
            "of another file",
        ),
        (
            "prod.yaml",
            overlay,
            with("create: false"),
            "of another file",
        ),
        (
            "vars.yaml",
            &vars,
            edited(&vars),
            "a key that is not Argo CD's",
        ),
        (
            "values.yaml",
            &stray(&other),
            stray(&edited(&other)),
            "a key that is not Argo CD's",
        ),
        (
            "values.yaml",
            &subchart,
            subchart.replace("argo-cd:", "argocd:"),
            "may not reach argocd-cm",
        ),
        (
            "kustomization.yaml",
            &patch,
            patch.replace("argocd-cm", "argocd-rbac-cm"),
            "may not reach argocd-cm",
        ),
        (
            "kustomization.yaml",
            listed,
            none.into(),
            "no longer takes in `base/cm.yaml`",
        ),
        (
            "kustomization.yaml",
            none,
            listed.into(),
            "now takes in `base/cm.yaml`",
        ),
        (
            "prod/kustomization.yaml",
            "resources: [../base]\n",
            none.into(),
            "no longer takes in `base`",
        ),
        (
            "apps.yaml",
            FLUX,
            FLUX.replace("wait: true", "wait: false"),
            "What Flux waits for changed",
        ),
    ];
    for (name, before, after, cause) in edits {
        let project = committed(&[("base/cm.yaml", &own), (name, before)]);
        project.write(name, after);
        project
            .run("changes HEAD --strict")
            .expect(1, &[cause, "Inconclusive"]);
    }
}

#[test]
fn a_stray_script_hides_no_change_under_a_key_in_an_unknown_place() {
    for key in ["healthCheckExprs", "celExpressions"] {
        let text = format!("checks:\n  a: {}\nother:\n  {key}: one\n", json!(SCRIPT));
        let project = committed(&[("vars.yaml", &text)]);
        project.write("vars.yaml", text.replace(": one", ": two"));
        project
            .run("changes HEAD --strict")
            .expect(1, &["in no place that is known", "Inconclusive"]);
    }
}

#[test]
fn a_change_that_bears_on_no_check_is_not_named() {
    let overlay = "configs:\n  cm:\n    create: false\n    url: x\n    resource.customizations.useOpenLibs.a.io_A: true\n";
    let vars = format!("image: x\nchecks:\n  a.io_A: {}\n", json!(SCRIPT));
    let plugin = "local M = {}\nfunction M.check() vim.health.ok('x') end\nreturn M\n";
    let files = [
        ("prod.yaml", overlay),
        ("vars.yaml", &vars),
        ("kustomization.yaml", "resources: [x.yaml, prod.yaml]\n"),
        ("lua/plugin/health.lua", plugin),
    ];
    let project = committed(&files);
    for (name, text) in files {
        project.write(name, text.replace('x', "z"));
    }
    project
        .run("changes HEAD --strict")
        .expect(0, &["No health check changed in 4 changed files"]);
}

#[test]
fn what_was_not_looked_at_is_never_an_all_clear() {
    let config = values(&[("a.io_A", SCRIPT)]);
    let (broken, template) = (
        format!("{config} - ["),
        format!("{{{{ if .on }}}}\n{config}"),
    );
    let generator = "configMapGenerator:\n- name: argocd-cm\n  files:\n  - resource.customizations.health.a.io_A=a.lua";
    let dead = "if obj.a == 1 and obj.a == 2 then return { status = 'Degraded' } end\n";
    let rows: [(&str, &str, &[u8], i32, &str); 10] = [
        (
            "values.yaml",
            &config,
            broken.as_bytes(),
            2,
            "not compared: values.yaml:",
        ),
        (
            "values.yaml",
            &broken,
            config.as_bytes(),
            0,
            "The old version cannot be used",
        ),
        ("values.yaml", &config, b"\xff", 2, "not UTF-8"),
        ("data.json", "{}", b"\xff", 0, "not UTF-8"),
        (
            "kustomization.yaml",
            "",
            generator.as_bytes(),
            0,
            "not compared: kustomization.yaml",
        ),
        ("cm.yaml", &config, template.as_bytes(), 0, "is a template"),
        (
            "main.tf",
            "",
            b"\"resource.customizations.health.a.io_A\" = x",
            0,
            "is a template",
        ),
        (
            "a.io/A/actions/go/action.lua",
            "return obj",
            b"return {}",
            0,
            "Only health is compared",
        ),
        (
            "health.lua",
            SCRIPT,
            &[dead, SCRIPT].concat().into_bytes(),
            0,
            "never reached",
        ),
        (
            "health.lua",
            "return obj.a.b.c(",
            b"return obj.a.b.d(",
            0,
            "Neither check",
        ),
    ];
    for (file, before, after, code, said) in rows {
        let project = committed(&[(file, before)]);
        project.write(file, after);
        project
            .run("changes HEAD")
            .expect(code, &["Inconclusive, since", said]);
        project
            .run("changes HEAD --strict --markdown")
            .expect(code.max(1), &["**Inconclusive"]);
    }
    let project = committed(&[("health.lua", SCRIPT)]);
    project.write("health.lua", format!("-- A comment\n{SCRIPT}"));
    project
        .run("changes HEAD --strict")
        .expect(0, &["No differences in 1 changed check"]);
    project
        .run("changes HEAD helth.lua")
        .expect(2, &["no such file"]);
    project
        .run("changes mian --markdown")
        .expect(2, &["**Nothing was compared.**"]);
    project.write("testdata/broken.yaml", "[");
    project
        .run("changes HEAD --strict")
        .expect(1, &["leaves out 1 resource"]);
}

#[test]
#[cfg(unix)]
fn symbolic_links_are_not_followed() {
    let project = committed(&[
        ("health.lua", SCRIPT),
        ("testdata/a.yaml", DONE),
        ("elsewhere", DONE),
    ]);
    project.write("health.lua", edited(SCRIPT));
    for link in ["testdata/link.yaml", "a.io_B.lua"] {
        std::os::unix::fs::symlink(project.path("elsewhere"), project.path(link)).unwrap();
    }
    let ran = project
        .run("changes HEAD")
        .expect(1, &["a.io_B.lua: This is a symbolic link", "leaves out 1"]);
    assert!(!ran.stdout.contains("testdata/link.yaml\n"));
}

#[test]
#[cfg(unix)]
fn text_from_a_pull_request_stays_text() {
    let text = "<img src=x> [a](b) | *c* `d` @e www.f.io http://g.io\n# h\n::error::i";
    let file = format!("{}/health.lua", text.replace('/', ""));
    let project = committed(&[(&file, SCRIPT)]);
    let text = json!(text);
    let script = format!(
        "if obj[{text}] == {text} then error({text}) end return {{ status = 'Healthy', message = {text} }}"
    );
    project.write(&file, script);
    project.write(
        &file.replace("health.lua", "actions/a/action.lua"),
        "return obj",
    );
    let summary = project
        .run("changes HEAD --markdown --base https://example.com/(a)|b")
        .expect(1, &[])
        .stdout;
    let (mut shown, mut headings) = (String::new(), 0);
    for event in events(&summary) {
        match event {
            Event::Text(text) => shown += &text,
            Event::InlineHtml(tag) => assert!(
                ["code", "b"].contains(&tag.trim_matches(['<', '/', '>'])),
                "{tag}"
            ),
            Event::Start(Tag::Link { dest_url, .. }) => {
                assert!(dest_url.starts_with("https://example.com/%28a%29%7Cb#v1."))
            }
            Event::Start(Tag::Heading { .. }) => headings += 1,
            Event::Start(Tag::Emphasis | Tag::Image { .. }) | Event::Html(_) | Event::Code(_) => {
                panic!("{event:?} in {summary}")
            }
            _ => {}
        }
    }
    assert_eq!(headings, 3);
    assert!(
        shown.contains("Healthy <img src=x> [a](b) | *c* `d` @"),
        "{shown}"
    );
    for address in ["www.f", "http://g", "@e"] {
        assert!(!summary.contains(address), "{address} in {summary}");
    }
}

#[test]
fn a_summary_that_is_too_long_for_github_says_where_it_is_cut() {
    let keys = Vec::from_iter((0..1500).map(|number| format!("a.io_K{number}")));
    let entries = Vec::from_iter(keys.iter().map(|key| (key.as_str(), "return {}")));
    let [old, new] = ["a", "b"].map(|name| format!("{}{name}.yaml", "_".repeat(190)));
    let project = committed(&[(&old, &values(&entries))]);
    project.git(&format!("mv {old} {new}"));
    let ran = project.run("changes HEAD --markdown");
    assert!(
        ran.expect(0, &["1500 changed checks", "is cut short, and leaves out"])
            .stdout
            .len()
            < 1 << 20
    );
}
