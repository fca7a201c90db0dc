//! `catalog RELEASE`, from a repository or a server of the test's own.

use std::net::TcpListener;
use std::process::Command;
use std::{fs, thread};

use serde_json::json;

use super::{OVEN, saying};
use crate::support::{Project, Ran};

/// Each tag's check says the tag. The default branch is on the way to 3.6.
fn with_upstream() -> Project {
    let project = Project::with(&[("oven.yaml", OVEN), ("upstream/LICENSE", "The licence")]);
    git(&project, "init");
    for tag in [
        "v3.1.9",
        "v3.1.10",
        "v3.1.11-rc1",
        "v3.10.0",
        "v3.5.0-rc2",
        "",
    ] {
        let check = "upstream/resource_customizations/example.com/Oven/health.lua";
        project.write(check, saying(&format!("From {tag}.")));
        project.write("upstream/VERSION", tag.get(1..).unwrap_or("3.6.0"));
        git(&project, "add .");
        git(&project, "commit -m change");
        if !tag.is_empty() {
            git(&project, &format!("tag -a -m release {tag}"));
        }
    }
    project
}

fn git(project: &Project, args: &str) {
    let mut git = Command::new("git");
    git.env_clear().current_dir(project.path("upstream"));
    git.env("PATH", std::env::var_os("PATH").unwrap_or_default());
    git.args(["-c", "user.name=A", "-c", "user.email=a@example.com"]);
    let output = git.args(args.split(' ')).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

fn cache(project: &Project) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    let files = fs::read_dir(project.path(".cache/healthpad/catalogs")).unwrap();
    let files = files.map(|file| file.unwrap().path());
    let mut files: Vec<_> = files
        .map(|it| (it.clone(), fs::read(it).unwrap()))
        .collect();
    files.sort();
    files
}

#[test]
fn a_series_is_its_latest_patch_or_else_what_there_is() {
    let project = with_upstream();
    for (source, name, release, message) in [
        ("3.1", "v3.1.10", "3.1", "From v3.1.10."),
        ("v3.1.9+8665140", "v3.1.9", "3.1.9", "From v3.1.9."),
        ("3.1.11-rc1", "v3.1.11-rc1", "3.1.11", "From v3.1.11-rc1."),
        ("3.5", "v3.5.0-rc2", "3.5", "From v3.5.0-rc2."),
        ("3.6", "v3.6.0-dev", "3.6", "From ."),
    ] {
        let file = project.path(&format!(".cache/healthpad/catalogs/argo-cd-{name}.json"));
        let ran = project.run(&format!("catalog {source} --json"));
        assert_eq!(ran.stderr.contains("not released yet"), source == "3.6");
        assert_eq!(
            ran.json(),
            [json!({ "name": name, "file": file, "kinds": 1, "license": true })]
        );
        project
            .run(&format!("eval oven.yaml --argocd {release}"))
            .expect(0, &[message]);
    }
}

#[test]
fn what_is_no_release_is_not_downloaded() {
    let project = with_upstream();
    for (source, causes) in [
        ("3.10", ["no release that healthpad knows", "2.12, 2.13"]),
        ("3.1-checks", ["no such file", "2.12, 2.13"]),
        (
            "3.1.99",
            [
                "has no release v3.1.99",
                "`healthpad catalog 3.1` downloads v3.1.10",
            ],
        ),
        ("3.2", ["has no release of 3.2", "error"]),
    ] {
        project.run(&format!("catalog {source}")).expect(2, &causes);
    }
    project.write("3.1/a.io/B/health.lua", "");
    assert_eq!(
        project.run("catalog 3.1").json()[0]["files"],
        json!({ "a.io/B/health.lua": "" })
    );
    assert!(!project.path(".cache").exists());
}

#[test]
fn a_failed_download_leaves_the_cache_whole() {
    let project = with_upstream();
    project
        .run("catalog 3.1 --repository upstream")
        .expect(0, &["--argocd 3.1.10"]);
    let before = cache(&project);

    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = server.local_addr().unwrap();
    thread::spawn(move || server.incoming().for_each(drop));
    let hung_up = project.run(&format!(
        "catalog 3.1 --repository http://a:hunter2@{address}/a.git"
    ));
    assert!(
        !hung_up
            .expect(2, &["download failed"])
            .stderr
            .contains("hunter2")
    );

    let mut without_git = project.command(&["catalog", "3.1"]);
    Ran::of(without_git.env("PATH", project.path("none")), "").expect(2, &["needs `git`"]);

    // The tags can still be listed, and the transfer breaks off.
    let blob = Command::new("git")
        .args(["hash-object", "--no-filters"])
        .arg(project.path("upstream/LICENSE"))
        .output();
    let blob = String::from_utf8(blob.unwrap().stdout).unwrap();
    let blob = format!("upstream/.git/objects/{}/{}", &blob[..2], blob[2..].trim());
    fs::remove_file(project.path(&blob)).unwrap();
    project
        .run("catalog 3.1 --json")
        .expect(2, &["inputError", "download failed"]);
    assert_eq!(cache(&project), before);
}

#[test]
fn the_users_own_git_settings_change_nothing() {
    let project = with_upstream();
    project.write("upstream/LICENSE", "Two\nlines");
    git(&project, "commit -am lines");
    project.write(".gitconfig", "[core]\nautocrlf = true\n");
    let mut in_a_hook = project.command(&["catalog", "3.6", "-o", "c.json"]);
    in_a_hook
        .env("GIT_DIR", project.path("own"))
        .env("GIT_INDEX_FILE", project.path("index"));
    Ran::of(&mut in_a_hook, "").expect(0, &[]);
    assert!(project.read("c.json").contains(r#""Two\nlines""#));
    assert!(!project.path("own").exists() && !project.path("index").exists());
}
