use std::io::{Cursor, Write};
use std::path::Path;

use healthpad_check::Files;
use healthpad_document::{Folder, FolderError, MAX_FILES, MAX_UNPACKED_BYTES, Workspace};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

const WIDGET: &str = "apiVersion: example.com/v1\nkind: Widget\n";

fn zip_of<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        let mut options = SimpleFileOptions::default();
        if text.len() < 100 {
            options = options.compression_method(CompressionMethod::Stored);
        }
        zip.start_file(name, options).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn folder_of<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Folder {
    Folder::from_zip(&zip_of(files)).unwrap()
}

fn names(workspace: &Workspace) -> Vec<&str> {
    workspace.files.keys().map(String::as_str).collect()
}

#[test]
fn any_check_comes_back_from_a_zip_and_a_link_byte_for_byte() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..50 {
        let mut workspace = Workspace::default();
        workspace.settings.open_libs = true;
        workspace.set_file(Workspace::SCRIPT, "\u{feff}return {}\r\n");
        for _ in 0..random.u8(..8) {
            let folder = ["", "testdata/", "testdata/é 🙂/", "actions/a/"][random.usize(..4)];
            let bytes: Vec<_> = (0..random.usize(..300)).map(|_| random.u8(..)).collect();
            workspace.set_file(&format!("{folder}{}.yaml", random.u8(..)), bytes);
        }
        let folder = Folder::from_zip(&workspace.to_zip().unwrap()).unwrap();
        let opened = folder.open(folder.checks()[0]);
        assert_eq!(opened, workspace);
        let link = opened.to_fragment().unwrap();
        assert_eq!(Workspace::from_fragment(&link), Ok(workspace));
    }
}

#[test]
fn an_export_is_in_argo_cds_layout_without_private_files() {
    let mut workspace = Workspace::default();
    workspace.set_file("health.lua", "return {}");
    workspace.set_file("testdata/a.yaml", WIDGET);
    workspace.set_file(".healthpad/before.lua", "return nil");
    let folder = Folder::from_zip(&workspace.to_zip().unwrap()).unwrap();
    assert_eq!(
        names(&folder.open("")),
        [
            "example.com/Widget/health.lua",
            "example.com/Widget/testdata/a.yaml"
        ]
    );
}

#[test]
fn an_export_never_leads_outside() {
    let mut workspace = Workspace::default();
    workspace.settings.folder = Some("../../etc".into());
    workspace.set_file("testdata/a.yaml", "apiVersion: ../v1\nkind: ..\n");
    assert_eq!(workspace.folder(), "check");
}

#[test]
fn a_wildcard_folder_keeps_its_name_and_a_chance_one_does_not() {
    for (check, exported) in [
        ("x/_.com/_", "_.com/_"),
        ("testdata/try", "example.com/Widget"),
    ] {
        let (script, fixture) = (format!("{check}/health.lua"), format!("{check}/a.yaml"));
        let folder = folder_of([(script.as_str(), ""), (fixture.as_str(), WIDGET)]);
        assert_eq!(folder.open(folder.checks()[0]).folder(), exported);
    }
}

#[test]
fn a_folder_that_is_opened_by_itself_keeps_its_place() {
    for (name, types, place) in [
        (
            "User",
            ["a.io/v1 Doc", "a.io/v1 Doc", "a.io/v1 User"],
            "a.io/User",
        ),
        (
            "Job",
            ["a.io/v1 Doc", "batch/v1 Job", "v1 Pod"],
            "batch/Job",
        ),
        (
            "_",
            ["x.a.io/v1 Doc", "y.a.io/v1 Doc", "z.y.a.io/v1 User"],
            "_.a.io/_",
        ),
        (
            "_",
            ["a.io/v1 Doc", "a.io/v2 Doc", "a.io/v1 User"],
            "a.io/_",
        ),
    ] {
        let mut folder = Folder::default();
        for (number, fixture) in types.iter().enumerate() {
            let (version, kind) = fixture.split_once(' ').unwrap();
            let text = format!("apiVersion: {version}\nkind: {kind}\n");
            let file = format!("{name}/testdata/{number}.yaml");
            folder.add(&file, text.as_bytes()).unwrap();
        }
        let mut workspace = folder.open(name);
        (0..4).for_each(|_| workspace.add_case("0", WIDGET));
        assert_eq!(workspace.folder(), place);
    }
}

#[test]
fn a_place_is_the_users_then_the_keys_then_the_cases() {
    let mut workspace = Workspace::default();
    workspace.add_case("resource", WIDGET);
    workspace.add_case("case", "apiVersion: apps/v1\nkind: Deployment\n");
    assert_eq!(workspace.folder(), "example.com/Widget");
    let suite = "tests: [{inputPath: testdata/case.yaml, healthStatus: {status: Healthy}}]";
    workspace.set_file(Workspace::SUITE, suite);
    assert_eq!(workspace.folder(), "apps/Deployment");
    workspace.open_config("values.yaml", "");
    workspace.settings.entry = Some("*.a.io/*".into());
    assert_eq!(workspace.folder(), "_.a.io/_");
    workspace.settings.folder = Some(" b.io/B/ ".into());
    assert_eq!(workspace.folder(), "b.io/B");
}

#[test]
fn a_folder_opens_at_the_clock_of_its_case_on_show() {
    let suite = "tests: [{inputPath: testdata/a.yaml, now: '1970-01-01T00:01:00Z'}]";
    let folder = folder_of([("health_test.yaml", suite), ("testdata/a.yaml", WIDGET)]);
    let workspace = folder.open("");
    assert_eq!(workspace.settings.now, Some(60));
    assert_eq!(workspace.clock_after(Some(60), None), None);
    assert_eq!(workspace.clock_after(Some(5), None), Some(60));
    assert_eq!(workspace.clock_after(Some(60), Some(5)), Some(5));
}

#[test]
fn a_tree_lists_its_checks_and_serves_its_files() {
    let folder = folder_of([
        ("all/b.io/B/health.lua", "b"),
        ("all/b.io/B/health_test.yaml", ""),
        ("all/b.io/B/testdata/flux.yaml", ""),
        ("all/b.io/Bee/actions/discovery.lua", ""),
        ("all\\a.io\\A\\health.lua", ""),
        ("./all/notes/my-health.lua", ""),
        ("__MACOSX/all/b.io/B/health.lua", ""),
        ("all/b.io/B/.DS_Store", ""),
    ]);
    assert_eq!(
        folder.checks(),
        ["all/a.io/A", "all/b.io/B", "all/b.io/Bee"]
    );
    assert_eq!(folder.open("all/b.io/B").files.len(), 3);
    assert_eq!(folder.list(Path::new("all")), ["a.io", "b.io", "notes"]);
    assert_eq!(
        folder.read(Path::new("all/b.io/B/health.lua")).unwrap(),
        "b"
    );
    assert_eq!(folder.left_out(), [""; 0]);
}

#[test]
fn paths_that_lead_outside_are_named_and_the_rest_opens() {
    let outside = ["../a", "b/../../a", "/etc/a", "C:/a", "..\\b"];
    let folder = folder_of(
        outside
            .into_iter()
            .chain(["health.lua"])
            .map(|name| (name, "")),
    );
    assert_eq!(names(&folder.open("")), ["health.lua"]);
    assert_eq!(folder.left_out().len(), outside.len());
    assert_eq!(
        folder.left_out()[0],
        "\"../a\" is left out: its path leads outside the folder."
    );
}

#[test]
fn links_and_damaged_files_are_named_and_the_rest_opens() {
    let bytes = zip_of([("health.lua", "return {}"), ("a.yaml", "kind: A")]);
    let mut zip = ZipWriter::new_append(Cursor::new(bytes)).unwrap();
    zip.add_symlink("b.yaml", "a.yaml", SimpleFileOptions::default())
        .unwrap();
    let mut bytes = zip.finish().unwrap().into_inner();
    let at = bytes.windows(5).position(|word| word == b"kind:").unwrap();
    bytes[at] = b'K';

    let folder = Folder::from_zip(&bytes).unwrap();
    assert_eq!(names(&folder.open("")), ["health.lua"]);
    assert_eq!(
        folder.left_out(),
        [
            "\"a.yaml\" is left out: it is damaged.",
            "\"b.yaml\" is left out: it is a symbolic link."
        ]
    );
}

#[test]
fn what_is_no_whole_zip_is_refused() {
    let zip = zip_of([("health.lua", "return {}")]);
    for length in 0..zip.len() {
        assert_eq!(Folder::from_zip(&zip[..length]), Err(FolderError::NotAZip));
    }
}

#[test]
fn the_limits_hold() {
    let large = " ".repeat(MAX_UNPACKED_BYTES + 1);
    let zip = zip_of([("a", large.as_str())]);
    assert_eq!(Folder::from_zip(&zip), Err(FolderError::TooLarge));

    let names: Vec<_> = (0..=MAX_FILES).map(|number| number.to_string()).collect();
    let zip = zip_of(names.iter().map(|name| (name.as_str(), "")));
    assert_eq!(Folder::from_zip(&zip), Err(FolderError::TooManyFiles));

    let mut folder = Folder::default();
    assert_eq!(
        folder.add("a", large.as_bytes()),
        Err(FolderError::TooLarge)
    );
    let added = names
        .iter()
        .take_while(|name| folder.add(name, b"").is_ok());
    assert_eq!(added.count(), MAX_FILES);
}
