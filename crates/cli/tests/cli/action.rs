//! The scripts of the GitHub Action, run as its steps run them.

use std::fs;
use std::path::Path;

use healthpad_ide::Workspace;

use crate::changes::{DONE, SCRIPT, linked};
use crate::support::{Project, Ran};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const SUITE: &str = "tests:\n- {inputPath: testdata/done.yaml, healthStatus: {status: Healthy}}\n";

/// A repository with two commits, and their ids.
fn pull_request(script: &str) -> (Project, [String; 2]) {
    let project = Project::with(&[
        ("a.io/A/health.lua", SCRIPT),
        ("a.io/A/health_test.yaml", SUITE),
        ("a.io/A/testdata/done.yaml", DONE),
    ]);
    let base = project.commit();
    project.git("switch --quiet --create edit");
    project.write("a.io/A/health.lua", script);
    let head = project.commit();
    (project, [base, head])
}

/// The step's result, and its summary.
fn run(
    project: &Project,
    folder: &str,
    [base, head]: &[String; 2],
    inputs: &[(&str, &str)],
) -> (Ran, String) {
    let runner = Project::with(&[("summary", "")]);
    let own = Path::new(env!("CARGO_BIN_EXE_healthpad")).parent().unwrap();
    let mut step = project.program(&format!("{ROOT}/action/run"));
    step.current_dir(project.path(folder))
        .env(
            "PATH",
            format!("{}:{}", own.display(), std::env::var("PATH").unwrap()),
        )
        .env("GITHUB_STEP_SUMMARY", runner.path("summary"))
        .envs([("PULL_REQUEST_BASE", base), ("PULL_REQUEST_HEAD", head)])
        .envs(inputs.iter().copied());
    (Ran::of(&mut step, ""), runner.read("summary"))
}

#[test]
fn a_pull_request_gets_annotations_and_a_summary_with_links() {
    let script = SCRIPT.replace("'Healthy'", "'healthy'");
    let (project, commits) = pull_request(&script);
    let (ran, summary) = run(
        &project,
        ".",
        &commits,
        &[("INPUT_PLAYGROUND", "https://example.com/pad/")],
    );
    ran.expect(
        1,
        &[
            "::error file=a.io/A/health_test.yaml,line=2,",
            "::error file=a.io/A/health.lua,line=2,",
        ],
    );
    for said in [
        "Verdicts change in 1 of 1",
        "[Open](https://example.com/pad/#v1.",
        "The suites failed",
        "Lint failed",
    ] {
        assert!(summary.contains(said), "no {said} in {summary}");
    }
    let workspace = &linked(&summary)[0];
    let texts = [
        Workspace::BEFORE,
        Workspace::SCRIPT,
        workspace.shown_resource(),
    ];
    assert_eq!(
        texts.map(|file| workspace.text(file)),
        [SCRIPT, &script, DONE]
    );
}

#[test]
fn a_difference_alone_does_not_fail_but_a_missing_base_does() {
    let (project, commits) = pull_request(&SCRIPT.replace("Progressing", "Degraded"));
    // As GitHub does: a merge into a base that has moved on.
    project.git("switch --quiet main");
    project.write("a.io_B.lua", SCRIPT);
    project.commit();
    let (ran, summary) = run(&project, ".", &commits, &[]);
    assert!(
        ran.code == 1 && summary.contains("not what is checked out"),
        "{summary}"
    );
    project.git("merge --quiet --no-ff --no-edit edit");

    let from = project.path("").display().to_string();
    for (depth, code, said) in [
        (2, 0, "change in 1 of 1 changed check"),
        (1, 1, "This clone is shallow"),
    ] {
        project.git(&format!(
            "clone --quiet --depth={depth} file://{from} {depth}"
        ));
        let (ran, summary) = run(&project, &depth.to_string(), &commits, &[]);
        ran.expect(code, &["1 passed"]);
        assert!(summary.contains(said), "{summary}");
    }
    let (ran, summary) = run(&project, "1", &Default::default(), &[("INPUT_SUITES", "")]);
    assert_eq!(ran.code, 0);
    assert!(summary.contains("no pull request") && summary.contains("No suites were run"));
}

#[test]
fn a_pull_request_cannot_give_the_runner_commands() {
    let script = r"error('a\n::add-mask::b\n  ::stop-commands::c ##[group]d', 0) -- ##[group]e";
    let (project, commits) = pull_request(script);
    project.write(
        "::add-mask::f/health.lua",
        "return { status = obj.a.b .. unknown } -- ##[group]g",
    );
    let ran = run(&project, ".", &commits, &[]).0.expect(1, &["add-mask"]);
    for line in ran.stdout.lines().chain(ran.stderr.lines()) {
        let is_ours = line.starts_with("::error file=") || line.starts_with("::warning file=");
        assert!(
            is_ours || !line.trim_start().starts_with("::") && !line.contains("##["),
            "{line}"
        );
    }
}

#[test]
fn the_command_is_installed_from_the_actions_own_release_if_its_checksum_holds() {
    let runner = Project::with(&[
        (
            "built/x86_64-unknown-linux-musl/healthpad",
            "#!/bin/sh\necho for x86-64",
        ),
        (
            "built/aarch64-apple-darwin/healthpad",
            "#!/bin/sh\necho for a Mac",
        ),
    ]);
    let release = format!(
        "owner/repo/releases/download/v{}",
        env!("CARGO_PKG_VERSION")
    );
    let mut pack = runner.program(&format!("{ROOT}/scripts/pack-release"));
    Ran::of(pack.args(["built", &release]), "").expect(0, &[]);
    let install = |os: &str, arch: &str| {
        runner.write("path", "");
        let mut step = runner.program(&format!("{ROOT}/action/install"));
        step.env(
            "GITHUB_SERVER_URL",
            format!("file://{}", runner.path("").display()),
        )
        .envs([
            ("ACTION_REPOSITORY", "owner/repo"),
            ("RUNNER_OS", os),
            ("RUNNER_ARCH", arch),
        ])
        .envs([
            ("RUNNER_TEMP", runner.path("temp")),
            ("GITHUB_PATH", runner.path("path")),
        ]);
        let ran = Ran::of(&mut step, "");
        let installed = Path::new(runner.read("path").trim()).join("healthpad");
        assert_eq!(installed.is_file(), ran.code == 0);
        ran
    };
    install("Linux", "X64").expect(0, &["for x86-64"]);
    install("macOS", "ARM64").expect(0, &["for a Mac"]);
    install("Linux", "ARM64").expect(1, &["cannot be downloaded"]);
    install("Linux", "ARM").expect(1, &["no ready-built command"]);
    let archive = |target| runner.path(&format!("{release}/healthpad-{target}.tar.gz"));
    fs::copy(
        archive("aarch64-apple-darwin"),
        archive("x86_64-unknown-linux-musl"),
    )
    .unwrap();
    install("Linux", "X64").expect(1, &["checksum"]);
}
