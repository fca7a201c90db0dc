use healthpad_ide::catalog::Catalog;
use healthpad_ide::recognise::is_catalog;
use healthpad_ide::releases::upgrade::{Difference, Side, Upgrade};
use healthpad_ide::{Folder, Identity, MAX_UNPACKED_BYTES, Status, Workspace};

use crate::ide;

/// Never regenerate this: it stands for the files that people already have.
const VERSION_1: &str = include_str!("catalog_v1.json");

fn catalog(name: &str, files: &[(&str, &str)]) -> Catalog {
    let mut folder = Folder::default();
    files
        .iter()
        .for_each(|(path, text)| folder.add(path, text.as_bytes()).unwrap());
    Catalog::new(name, "Licence".into(), folder)
}

fn kind(group: &str, kind: &str) -> Identity {
    Identity {
        group: group.into(),
        kind: kind.into(),
        ..Identity::default()
    }
}

#[test]
fn a_file_of_version_1_still_opens_and_passes_its_suites() {
    let catalog = Catalog::parse(VERSION_1).unwrap();
    let entries = catalog.entries();
    assert_eq!((&*catalog.name, entries.len()), ("v0.1.0", 1));
    assert!(catalog.license.contains("Apache"));
    assert_eq!(entries[0].actions, ["restart", "scale"]);
    let tallies = ide().tally(
        &catalog.files,
        &[entries[0].folder.clone()],
        Default::default(),
    );
    let tally = &tallies["example.com/Widget"];
    assert_eq!((tally.passed, tally.failed), (10, 0));
}

#[test]
fn a_catalogue_reads_back_as_it_was_written_or_saved() {
    let catalog = catalog("v1", &[("a.io/B/health.lua", "-- é\r\n\"\u{0}")]);
    let text = catalog.to_text().unwrap();
    for saved in [
        text.clone(),
        format!("\u{feff}\r\n{}", text.replace('\n', "\r\n")),
    ] {
        assert!(is_catalog(saved.as_bytes()));
        assert_eq!(Catalog::parse(&saved).unwrap(), catalog);
    }
    assert!(!is_catalog(br#"{"kind": "healthpadCatalog"}"#));
}

#[test]
fn what_is_no_catalogue_is_refused_by_its_cause() {
    let upstream = |commit: &str, path: &str| {
        let upstream =
            format!(r#""upstream": {{"commit": "{commit}", "blobs": {{"{path}": "1"}}}}, "name""#);
        VERSION_1.replacen("\"name\"", &upstream, 1)
    };
    assert!(Catalog::parse(&upstream(&"a".repeat(40), "a/b.lua")).is_ok());
    for (text, cause) in [
        ("kind: Pod".into(), "not a catalogue"),
        (VERSION_1[..500].into(), "damaged"),
        (
            r#"{"healthpadCatalog": 2, "files": []}"#.into(),
            "version 2",
        ),
        (upstream("../../other/repo", "a/b.lua"), "names no commit"),
        (upstream(&"a".repeat(40), "../b.lua"), "path outside"),
        (" ".repeat(MAX_UNPACKED_BYTES + 1), "32 MiB"),
    ] {
        let message = Catalog::parse(&text).unwrap_err().message;
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_resource_finds_its_check() {
    for top in ["", "repo/resource_customizations/"] {
        let paths = [
            "a.io/B/health.lua",
            "_.io/_/health.lua",
            "c.dev/D/actions/discovery.lua",
        ];
        let paths = paths.map(|path| format!("{top}{path}"));
        let catalog = catalog("v1", &paths.each_ref().map(|path| (path.as_str(), "")));
        let find = |group, name| catalog.check_for(&kind(group, name));
        assert_eq!(find("a.io", "B"), Some(format!("{top}a.io/B")));
        assert_eq!(find("z.io", "B"), Some(format!("{top}_.io/_")));
        assert_eq!(find("c.dev", "D"), Some(format!("{top}c.dev/D")));
        assert_eq!(find("", "D"), None);
    }
}

#[test]
fn a_search_takes_words_in_any_order_and_case() {
    let entry = &Catalog::parse(VERSION_1).unwrap().entries()[0];
    for search in ["", "widget EXAMPLE", "example.com/Wid", "restart"] {
        assert!(entry.answers(search), "{search}");
    }
    assert!(!entry.answers("widget pause"));
}

#[test]
fn releases_sort_by_number() {
    let sorted = ["v3.9.1", "v3.10.0-rc1", "v3.10.0", "master at 37ee009"];
    let mut names = sorted;
    names.sort();
    names.sort_by_key(|name| catalog(name, &[]).release());
    assert_eq!(names, sorted);
}

#[test]
fn a_fork_keeps_the_fixtures_and_shows_the_users_resource() {
    let catalog = catalog(
        "v1",
        &[
            ("a.io/B/health.lua", ""),
            ("a.io/B/testdata/mine.yaml", "theirs"),
        ],
    );
    let (mut fork, mut own) = (catalog.files.open("a.io/B"), Workspace::default());
    own.set_file("testdata/resource.yaml", "my own");
    fork.adopt_resource(&own);
    assert_eq!(fork.text(fork.shown_resource()), "my own");
    assert_eq!(fork.text("testdata/mine.yaml"), "theirs");
}

#[test]
fn an_upgrade_names_the_verdicts_that_change() {
    let (healthy, degraded) = (
        "return { status = 'Healthy' }",
        "return { status = 'Degraded' }",
    );
    let resource = |kind| format!("apiVersion: a.io/v1\nkind: {kind}\n---\n");
    let old = catalog(
        "v1",
        &[
            ("a.io/Changed/health.lua", healthy),
            ("a.io/Changed/testdata/one.yaml", &resource("Changed")),
            ("a.io/Gone/health.lua", healthy),
            ("a.io/Overridden/health.lua", healthy),
            ("a.io/Same/health.lua", healthy),
        ],
    );
    let new = catalog(
        "v2",
        &[
            ("a.io/Changed/health.lua", degraded),
            ("a.io/New/health.lua", healthy),
            ("a.io/Overridden/health.lua", degraded),
            ("a.io/Same/health.lua", healthy),
        ],
    );
    let mut workspace = Workspace::default();
    workspace.set_file(
        "dump.yaml",
        ["Changed", "Gone", "New", "Overridden", "Same"]
            .map(resource)
            .concat(),
    );
    let config = format!(
        "kind: ConfigMap\ndata:\n  resource.customizations.health.a.io_Overridden: {healthy}"
    );
    workspace.set_file(".healthpad/config/cm.yaml", config);

    let sides = [old, new].map(|catalog| Side {
        name: catalog.name,
        release: None,
        bundled: Some(catalog.files),
    });
    let Upgrade { yours, checks } = ide().upgrade(&sides, &workspace, 0);
    let checks = checks.unwrap();
    let shifts = yours.each().map(|shift| {
        let [before, after] = [&shift.before, &shift.after].map(|side| side.as_ref()?.status());
        (shift.subject.kind.as_str(), before, after)
    });
    let (healthy, degraded) = (Some(Status::Healthy), Some(Status::Degraded));
    assert_eq!(yours.judged, 5);
    assert_eq!(
        shifts.collect::<Vec<_>>(),
        [
            ("Changed", healthy, degraded),
            ("Gone", healthy, None),
            ("New", None, healthy)
        ]
    );
    let checks: Vec<_> = checks
        .iter()
        .map(|check| (&*check.folder, check.difference, check.fixtures.changed))
        .collect();
    assert_eq!(
        checks,
        [
            ("a.io/Changed", Difference::Changed, 1),
            ("a.io/Overridden", Difference::Changed, 0),
            ("a.io/Gone", Difference::Removed, 0),
            ("a.io/New", Difference::Added, 0),
        ]
    );
}
