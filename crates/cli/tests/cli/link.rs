use std::fs;

use healthpad_ide::Workspace;

use crate::support::{Project, Ran};
use crate::test::{SCRIPT, SUITE, project};

fn link_to(names: &[&str]) -> String {
    let mut workspace = Workspace::default();
    for name in names {
        workspace.set_file(name, "new");
    }
    format!("https://pad.example/#{}", workspace.to_fragment().unwrap())
}

#[test]
fn a_folder_comes_back_byte_for_byte_by_link_and_by_zip() {
    let project = project();
    let odd = b"\xef\xbb\xbf\xff\r\n\0";
    project.write("a.io/A/test data/é.bin", odd);
    project.write("a.io/A/.git/config", "private");
    let link = project
        .run("link pack a.io/A")
        .expect(0, &["http://localhost:8080/#v1."])
        .stdout;
    project
        .pipe(&link, "link unpack - A.zip --zip")
        .expect(0, &[]);
    assert_eq!(project.run("link pack A.zip").stdout, link);

    project
        .run(&format!("link unpack {link} out"))
        .expect(0, &["out/health.lua"]);
    assert_eq!(
        [
            project.read("out/health.lua"),
            project.read("out/health_test.yaml")
        ],
        [SCRIPT, SUITE]
    );
    assert_eq!(fs::read(project.path("out/test data/é.bin")).unwrap(), odd);
    assert!(!project.path("out/.git").exists());
}

#[test]
fn the_site_comes_from_the_flag_or_the_variable() {
    let project = project();
    let link = |args: &[&str]| {
        let mut command = project.command(&["link", "pack", "a.io/A", "--json"]);
        let ran = Ran::of(
            command
                .args(args)
                .env("HEALTHPAD_URL", "https://a.example/pad/"),
            "",
        );
        ran.json()[0]["link"].as_str().unwrap().to_owned()
    };
    assert!(link(&[]).starts_with("https://a.example/pad/#v1."));
    assert!(link(&["--base", "https://b.example/#old"]).starts_with("https://b.example/#v1."));
    assert!(link(&["--base", ""]).starts_with("http://localhost:8080/#v1."));
}

#[test]
fn only_one_check_is_packed() {
    let project = Project::with(&[
        ("all/A/health.lua", ""),
        ("all/B/health.lua", ""),
        ("none/a.txt", ""),
    ]);
    project.run("link pack all").expect(2, &["several checks"]);
    project.run("link pack none").expect(2, &["no health.lua"]);
    project
        .run("link pack none/a.txt")
        .expect(2, &["not a zip"]);
    project.run("link pack gone").expect(2, &["no such file"]);
}

#[test]
fn a_bad_link_is_named() {
    let (project, link) = (Project::with(&[]), link_to(&["a"]));
    for (link, cause) in [
        (&link[..link.len() - 5], "cut short"),
        (&link.replace("#v1", "#v9"), "newer healthpad"),
        ("https://pad.example/", "not a healthpad link"),
        (
            &link_to(&["a", ".git/hooks/pre-commit"]),
            "cannot be written safely",
        ),
        (&link_to(&["a", "a/b"]), "cannot be written safely"),
    ] {
        project
            .run(&format!("link unpack {link} out"))
            .expect(2, &[cause]);
        assert!(!project.path("out").exists());
    }
}

#[test]
fn a_link_of_a_newer_system_is_unpacked_with_a_note() {
    let mut workspace = Workspace::default();
    workspace.set_file("later.yaml", "new");
    workspace.settings.system = Some("later".into());
    let (project, link) = (Project::with(&[]), workspace.to_fragment().unwrap());
    let note = "`later`, a system from a newer healthpad";
    let ran = project.pipe(&link, "link unpack - out").expect(0, &[note]);
    assert_eq!(ran.stdout, "out/later.yaml\n");
    assert_eq!(project.read("out/later.yaml"), "new");
    let line = project
        .pipe(&link, "link unpack - out --json")
        .json()
        .remove(0);
    assert!(line["note"].as_str().unwrap().contains(note));
}

#[test]
fn nothing_is_written_if_anything_would_be_overwritten() {
    let project = Project::with(&[("out/b", "mine")]);
    for names in [["a", "b"], ["a", "b/c"]] {
        project
            .run(&format!("link unpack {} out", link_to(&names)))
            .expect(2, &["Nothing was written", "out/b"]);
        assert!(!project.path("out/a").exists());
        assert_eq!(project.read("out/b"), "mine");
    }
}

#[cfg(unix)]
#[test]
fn symbolic_links_lead_nothing_out_and_nothing_in() {
    let project = Project::with(&[("check/health.lua", ""), ("elsewhere/note", "")]);
    std::os::unix::fs::symlink("../elsewhere", project.path("check/testdata")).unwrap();
    project
        .run("link pack check")
        .expect(2, &["not a plain file"]);
    project
        .run(&format!("link unpack {} check", link_to(&["testdata/a"])))
        .expect(2, &["in the way"]);
    assert!(!project.path("elsewhere/a").exists());
}

#[cfg(unix)]
#[test]
fn a_failed_unpack_leaves_nothing_behind() {
    let mut workspace = Workspace::default();
    workspace.set_file("a/small", "new");
    workspace.set_file("b/c/large", "large ".repeat(10_000));
    let (project, link) = (
        Project::with(&[("out/mine", "")]),
        workspace.to_fragment().unwrap(),
    );
    let names = |folder| project.path(folder).read_dir().unwrap().count();
    // A limit on the size of files stands in for a full disk.
    let limited = "trap '' XFSZ; ulimit -f 8; exec \"$0\" link unpack - \"$1\"";
    for folder in ["out", "new/out"] {
        let mut command = std::process::Command::new("sh");
        let piped = std::process::Stdio::piped;
        command.args(["-c", limited, env!("CARGO_BIN_EXE_healthpad"), folder]);
        command
            .current_dir(project.path(""))
            .stdin(piped())
            .stderr(piped());
        Ran::of(&mut command, &link).expect(2, &["b/c/large", "Nothing was written"]);
        assert_eq!((names(""), names("out")), (1, 1));
    }
    project.pipe(&link, "link unpack - out").expect(0, &[]);
    assert_eq!(project.read("out/a/small"), "new");
    let permissions = |name| project.path(name).metadata().unwrap().permissions();
    assert_eq!(permissions("out/a/small"), permissions("out/mine"));
}
