//! Help, progress and closed pipes, which every subcommand shares.

use crate::support::{Project, Ran};
use crate::test::{SCRIPT, project};

/// Each heading of `--help`, with the subcommands under it.
fn groups() -> Vec<(String, Vec<String>)> {
    let help = Project::with(&[]).run("--help").stdout;
    let paragraphs = help.split("\n\n").skip(2);
    let paragraphs = paragraphs.take_while(|it| !it.starts_with('`'));
    let group = |paragraph: &str| {
        let (heading, rows) = paragraph.split_once(":\n").expect(paragraph);
        let names = rows.lines().filter_map(|row| row.split_whitespace().next());
        (heading.into(), names.map(String::from).collect())
    };
    paragraphs.map(group).collect()
}

#[test]
fn help_groups_every_subcommand_with_argo_cd_first() {
    let groups = groups();
    assert_eq!(groups.len(), 5);
    assert!(groups[0].0.contains("Argo CD") && groups[0].1[0] == "eval");
    assert!(groups[3].1.contains(&"flux".into()));

    let completions = Project::with(&[]).run("completions fish").stdout;
    let offered = completions.lines().filter_map(|line| {
        let (_, rest) = line.split_once("needs_command\" -f -a \"")?;
        rest.split('"').next().filter(|name| *name != "help")
    });
    let listed: Vec<_> = groups.iter().flat_map(|(_, names)| names).collect();
    assert_eq!(listed, Vec::from_iter(offered));
}

#[test]
fn every_command_has_an_example_in_its_help() {
    let project = Project::with(&[]);
    for command in groups().into_iter().flat_map(|(_, names)| names) {
        project
            .run(&format!("{command} --help"))
            .expect(0, &["Example", &format!(" healthpad {command}")]);
    }
}

#[test]
fn a_closed_pipe_is_silent_and_keeps_the_exit_code() {
    let project = project();
    project.write(
        "r.yaml",
        "{apiVersion: a.io/v1, kind: A, metadata: {name: a}, broken: true}",
    );
    project.write("bad.lua", "return { status = 'healthy' }");
    project.commit();
    project.write(
        "a.io/A/health.lua",
        SCRIPT.replace("'Healthy'", "'Suspended'"),
    );
    let mut failures = 0;
    for args in [
        "--help",
        "completions bash",
        "eval r.yaml --script a.io/A/health.lua --expect Healthy",
        "eval r.yaml --script a.io/A/health.lua --json",
        "test a.io",
        #[cfg(unix)]
        "test a.io --junit /dev/stdout",
        "lint bad.lua",
        "replay r.yaml --script bad.lua",
        "replay r.yaml --script bad.lua --json",
        "what-if r.yaml --script bad.lua",
        "compare bad.lua a.io/A/health.lua",
        "changes HEAD",
        "fmt bad.lua --check",
        "cases a.io/A/health.lua --output cases",
        "new r.yaml",
        "outcomes a.io/A/health.lua",
        "translate a.io/A/health.lua --to flux",
        "list-actions r.yaml --json --catalog a.io",
        "export a.io",
        "upgrade 3.1 3.4 r.yaml",
        "kstatus r.yaml --expect Failed",
        "link pack a.io/A",
    ] {
        let heard = project.run(args);
        assert_ne!(heard.stdout, "", "{args}: {}", heard.stderr);
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = project.command(&Vec::from_iter(args.split(' ')));
        let unheard = Ran::of(command.stdout(writer), "");
        assert_eq!(
            (unheard.code, unheard.stderr),
            (heard.code, heard.stderr),
            "{args}"
        );
        failures += usize::from(heard.code == 1);
    }
    assert!(failures >= 7);
}

#[test]
fn a_replay_that_is_cut_off_does_not_pass() {
    let step = "---\n{apiVersion: a.io/v1, kind: A, metadata: {name: a}, ready: true}\n";
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let project = project();
    let mut command = project.command(&["replay", "-", "--script", "a.io/A/health.lua"]);
    let ran = Ran::of(command.stdout(writer), &step.repeat(3));
    assert_eq!((ran.code, &*ran.stderr), (2, ""));
}

/// The run waits for a fixture that is a named pipe, for as long as the test likes.
#[test]
#[cfg(unix)]
fn long_work_shows_progress_on_a_terminal_and_nowhere_else() {
    use std::fs::{self, File};
    use std::io::Read;

    use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

    let [project, other] = [project(), project()];
    let fixtures = [&project, &other].map(|it| it.path("a.io/A/new.yaml"));
    fixtures.iter().try_for_each(fs::remove_file).unwrap();
    Ran::of(project.program("mkfifo").args(&fixtures), "").expect(0, &[]);

    let screen = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    grantpt(&screen).and_then(|()| unlockpt(&screen)).unwrap();
    let name = ptsname(&screen, []).unwrap().into_string().unwrap();
    let terminal = File::options().write(true).open(name).unwrap();
    let piped = other.command(&["test", "a.io"]).spawn().unwrap();
    let shown = project
        .command(&["test", "a.io"])
        .stderr(terminal)
        .spawn()
        .unwrap();

    let (mut screen, mut drawn) = (File::from(screen), Vec::new());
    let frames = |drawn: &[u8]| {
        String::from_utf8_lossy(drawn)
            .matches("Running suites: 0 of 1")
            .count()
    };
    while frames(&drawn) < 3 {
        let mut byte = [0];
        screen.read_exact(&mut byte).unwrap();
        drawn.extend(byte);
    }
    for fixture in fixtures {
        fs::write(fixture, "kind: A").unwrap();
    }
    // Linux ends a terminal's output with an error.
    let _ = screen.read_to_end(&mut drawn);
    assert!(drawn.ends_with(b"          \r"), "the line is left behind");
    let [shown, piped] = [shown, piped].map(|run| run.wait_with_output().unwrap());
    assert!(shown.status.success());
    assert_eq!((piped.stdout, piped.stderr), (shown.stdout, Vec::new()));
}
