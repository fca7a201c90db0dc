//! Argo CD's own script in the pane, in links and in the list.

use healthpad_ide::catalog::Catalog;
use healthpad_ide::paste::{Event, Memory};
use healthpad_ide::{Folder, Question, Workspace};

use crate::{ask, ide};

/// Never edit this sample: it is a link under 3.4.3 that carries a bundled script.
const LINK: &str = include_str!("link_with_release.txt").trim_ascii();

const SCRIPT: &str =
    "local word = string.upper('on hold')\nreturn { status = 'Suspended', message = word }\n";
const KETTLE: &str = "apiVersion: a.io/v1\nkind: Kettle\n";
const UNCHECKED: &str = "apiVersion: b.dev/v1\nkind: Spoon\n";

fn pasted(resource: &str) -> Workspace {
    let mut workspace = Workspace::default();
    workspace.add_case("resource", resource);
    workspace.settings.argocd = Some("3.4.3".into());
    workspace
}

fn with_catalogue(workspace: &Workspace, script: &str) -> Question {
    let mut scripts = Folder::default();
    scripts.add("_.io/_/health.lua", script.as_bytes()).unwrap();
    Question {
        bundled: Some(scripts),
        catalog: "v3.4.3".into(),
        ..ask(workspace)
    }
}

fn message(question: &Question) -> String {
    ide().verdict(question).report.outcome.message().into()
}

/// A memory that has the workspace's bundled script on show.
fn showing(workspace: &Workspace) -> Memory {
    let mut memory = Memory::default();
    memory.show_bundled(ide().verdict(&with_catalogue(workspace, SCRIPT)).bundled);
    memory
}

fn edit(memory: &mut Memory, workspace: &mut Workspace, text: &str) {
    let (file, text, pasted) = (Workspace::SCRIPT.into(), text.into(), None);
    memory.apply(workspace, Event::Edited { file, text, pasted });
}

#[test]
fn the_script_comes_with_its_places_unless_the_user_emptied_the_pane() {
    let mut workspace = pasted(KETTLE);
    let shown = ide().verdict(&with_catalogue(&workspace, SCRIPT));
    let (check, why) = (shown.bundled.unwrap(), shown.report.explanation.unwrap());
    assert_eq!(check.title, "Argo CD 3.4.3's check for `a.io/Kettle`");
    assert_eq!(why.file, Workspace::SCRIPT);
    assert!(check.script[why.decided.unwrap()].contains("Suspended"));

    workspace.set_file(Workspace::SCRIPT, "");
    assert_eq!(showing(&workspace).bundled_in(&workspace), None);
}

#[test]
fn an_edit_makes_a_copy_that_judges_alike_and_undoing_it_leaves_nothing() {
    let dump = [UNCHECKED, KETTLE].join("---\n");
    for (resource, item) in [(KETTLE, None), (&dump, Some(1))] {
        let mut before = pasted(resource);
        before.settings.item = item;
        let (mut memory, mut workspace) = (showing(&before), before.clone());
        edit(&mut memory, &mut workspace, &format!("{SCRIPT} "));
        assert_eq!(message(&ask(&workspace)), "ON HOLD");
        edit(&mut memory, &mut workspace, SCRIPT);
        assert_eq!(workspace, before);
    }
}

#[test]
fn a_script_pasted_over_it_is_no_copy() {
    let mut workspace = pasted(KETTLE);
    let mut memory = showing(&workspace);
    edit(&mut memory, &mut workspace, "return {}");
    assert_eq!(memory.original_of(&workspace), None);
    assert!(!workspace.settings.open_libs);
}

#[test]
fn a_link_gives_its_senders_verdicts_with_any_catalogue_or_none() {
    let sent = with_catalogue(&pasted(&[KETTLE, UNCHECKED].join("---\n")), SCRIPT);
    let table = |question: &Question| {
        let rows = ide().survey(question, |_, _| ()).table.rows.into_iter();
        Vec::from_iter(rows.map(|row| (row.label().to_owned(), row.message)))
    };
    for trims in [false, true] {
        let linked = ide().share(&sent, trims).unwrap().workspace;
        let passed_on = ide().share(&ask(&linked), false).unwrap().workspace;
        for question in [ask(&passed_on), with_catalogue(&linked, "return {}")] {
            assert_eq!(table(&question), table(&sent));
        }
    }
}

#[test]
fn a_workspace_file_keeps_its_release_and_an_older_link_has_none() {
    let file = format!("https://example.com/healthpad/#{LINK}\r\n");
    let workspace = Workspace::from_file(&file).unwrap().unwrap();
    assert_eq!(workspace.settings.argocd.as_deref(), Some("3.4.3"));
    let older = include_str!("../../../document/tests/document/link_v1.txt");
    assert_eq!(Workspace::from_fragment(older).unwrap().release(), Ok(None));
}

#[test]
fn a_carried_script_holds_only_for_its_kind_and_its_release() {
    let linked = Workspace::from_fragment(LINK).unwrap();
    assert_eq!(linked.release().unwrap().unwrap().to_string(), "3.4.3");
    assert_eq!(message(&ask(&linked)), "on hold");
    let title = ide().verdict(&ask(&linked)).bundled.unwrap().title;
    assert!(title.ends_with("as the link has it"), "{title}");

    let (mut other_kind, mut other_release) = (linked.clone(), linked);
    other_kind.add_case("spoon", UNCHECKED);
    other_release.settings.argocd = Some("3.1".into());
    for workspace in [other_kind, other_release] {
        assert!(message(&ask(&workspace)).contains("not consulted"));
    }
}

#[test]
fn a_kind_is_found_however_it_is_written() {
    let mut files = Folder::default();
    for folder in [
        "cert-manager.io/Certificate",
        "_.upbound.io/_",
        "a.io/Policy",
    ] {
        files.add(&format!("{folder}/health.lua"), b"").unwrap();
    }
    let entries = Catalog::new("v3.4.3", String::new(), files).entries();
    for (search, kind) in [
        ("certificates", "Certificate"),
        ("cert-manager.io_Certificate", "Certificate"),
        ("cert-manager.io/v1 Certificate", "Certificate"),
        ("certificates.cert-manager.io", "Certificate"),
        ("policies", "Policy"),
        ("*.upbound", "_"),
        ("s3.aws.upbound.io/Bucket", "_"),
        ("buckets.s3.aws.upbound.io", "_"),
        ("a.io/Bucket", ""),
    ] {
        let found = entries.iter().filter(|entry| entry.answers(search));
        assert_eq!(
            String::from_iter(found.map(|it| &*it.kind)),
            kind,
            "{search}"
        );
    }
}
