//! Files as people save them, standard input, and output that goes nowhere.

use std::fs;

use crate::support::{Project, Ran};

const SCRIPT: &str = "return { status = 'Healthy', message = 'café' }\n";
const RESOURCE: &str = "apiVersion: a.io/v1\nkind: A\nmetadata: {name: a}\n";
const SUITE: &str = "tests:
- inputPath: a.yaml
  healthStatus: {status: Degraded, message: café}
";
const VALUES: &str = "configs:
  cm:
    resource.customizations.health.a.io_A: |
      return { status = 'Degraded', message = 'café' }
";

/// A file, its text, and a command that changes it.
const WRITERS: [(&str, &str, &str); 3] = [
    ("a.io/A/health_test.yaml", SUITE, "test a.io --update"),
    ("v.yaml", VALUES, "export a.io --into v.yaml"),
    ("b.lua", "return { status = 'healthy' }", "lint b.lua --fix"),
];

fn project() -> Project {
    Project::with(&[
        ("a.io/A/health.lua", SCRIPT),
        ("a.io/A/a.yaml", RESOURCE),
        ("a.io/A/health_test.yaml", SUITE),
    ])
}

/// With a byte-order mark: as UTF-8, and as UTF-16 in both orders.
fn encodings(text: &str) -> [Vec<u8>; 3] {
    let text = format!("\u{feff}{text}");
    [
        text.clone().into(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ]
}

#[test]
fn an_edited_file_keeps_its_encoding() {
    for (file, text, command) in WRITERS {
        let edited = text.replace("Degraded", "Healthy");
        let edited = edited.replace("'healthy'", "'Healthy'");
        for (before, after) in encodings(text).into_iter().zip(encodings(&edited)) {
            let project = project();
            project.write(file, before);
            project.run(command).expect(0, &[]);
            assert_eq!(fs::read(project.path(file)).unwrap(), after, "{command}");
        }
    }
}

#[test]
fn a_catalogue_may_come_from_a_powershell_redirect() {
    let project = project();
    for bytes in encodings(&project.run("catalog .").expect(0, &[]).stdout) {
        project.write("c.json", bytes);
        let ran = project.run("eval a.io/A/a.yaml --catalog c.json");
        ran.expect(0, &["Healthy", "café"]);
    }
    let ran = project.run("catalog . --output c.json");
    ran.expect(0, &["Packed 1 kind of"]);
}

#[test]
fn one_file_and_no_more_may_be_standard_input() {
    let flux = "- {apiVersion: a.io/v1, kind: A, current: 'true'}";
    for (input, command, shown) in [
        (SCRIPT, "eval a.io/A/a.yaml --script -", "Healthy"),
        (VALUES, "eval a.io/A/a.yaml --config -", "check: <stdin>:3"),
        (flux, "flux a.io/A/a.yaml --check -", "Current"),
    ] {
        project().pipe(input, command).expect(0, &[shown]);
        let twice = command.replace("a.io/A/a.yaml", "-");
        project().pipe(input, &twice).expect(2, &["Only one file"]);
    }
    let ran = project().run("list-actions a.io/A/a.yaml --script -");
    ran.expect(2, &["cannot come from standard input"]);
}

#[test]
fn watching_ends_when_nobody_reads() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let project = project();
    let mut command = project.command(&["test", "a.io", "--watch"]);
    assert_eq!(
        Ran::of(command.stdout(writer), "").expect(1, &[]).stderr,
        ""
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let project = project();
    for args in [
        &["test", "a.io"][..],
        &["test", "a.io", "--watch"],
        &["--help"],
    ] {
        let full = fs::File::options().write(true).open("/dev/full").unwrap();
        let ran = Ran::of(project.command(args).stdout(full), "");
        ran.expect(2, &["The output cannot be written"]);
    }
}

#[test]
#[cfg(unix)]
fn a_read_only_file_is_refused() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Stdio};
    const NOBODY: u32 = 65534;
    for (file, text, args) in WRITERS {
        let project = project();
        project.write(file, text);
        let set_mode = |name, mode| {
            fs::set_permissions(project.path(name), fs::Permissions::from_mode(mode)).unwrap()
        };
        set_mode(file, 0o444);
        // Root may write anything, so another user runs a copy that it can reach.
        set_mode("", 0o777);
        // By another process: a file that this one has open for writing cannot be run.
        let copy = project.path("healthpad");
        Command::new("cp")
            .arg(env!("CARGO_BIN_EXE_healthpad"))
            .arg(&copy)
            .status()
            .unwrap();
        let mut command = Command::new(copy);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
            .args(args.split(' '))
            .current_dir(project.path(""))
            .env_clear();
        if project.path(file).metadata().unwrap().uid() == 0 {
            command.uid(NOBODY).gid(NOBODY);
        }
        let ran = Ran::of(&mut command, "").expect(2, &["read-only"]);
        assert!(!ran.stdout.contains("Applied") && !ran.stdout.contains("Saved"));
        assert_eq!(project.read(file), text);
    }
}

#[test]
#[cfg(unix)]
fn a_file_keeps_its_owner_its_mode_and_its_links() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    for (file, text, command) in WRITERS {
        let project = project();
        let (path, twin) = (project.path(file), project.path("twin"));
        project.write(file, text);
        fs::hard_link(&path, &twin).unwrap();
        project.run(command).expect(2, &["hard link"]);
        assert_eq!(project.read(file), text);

        fs::remove_file(&path).unwrap();
        std::os::unix::fs::symlink(&twin, &path).unwrap();
        fs::set_permissions(&twin, fs::Permissions::from_mode(0o640)).unwrap();
        // Only root can give a file away.
        let _ = chown(&twin, Some(1000), Some(1000));
        let identity = || twin.metadata().map(|it| (it.uid(), it.gid(), it.mode()));
        let before = identity().unwrap();
        project.run(command).expect(0, &[]);
        assert_eq!(identity().unwrap(), before);
        assert!(path.is_symlink() && project.read("twin") != text);
    }
}

#[test]
#[cfg(unix)]
fn a_file_that_changes_meanwhile_is_not_written_over() {
    for ((file, text, command), is_replaced) in WRITERS.into_iter().zip([false, true, false]) {
        let project = project();
        project.write(file, text);
        let (path, mine) = (project.path(file), format!("{text}\n\n"));
        let other_writer = fs::File::open(&path).unwrap();
        other_writer.lock().unwrap();
        let args: Vec<_> = command.split(' ').collect();
        let mut child = project.command(&args).spawn().unwrap();
        // With its draft on the disk, it has read the file and waits for the lock.
        let has_draft = || {
            let mut names = path.parent().unwrap().read_dir().unwrap().flatten();
            names.any(|it| it.file_name().to_string_lossy().starts_with(".healthpad-"))
        };
        while !has_draft() {
            assert_eq!(child.try_wait().unwrap(), None, "{command}");
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        if is_replaced {
            fs::remove_file(&path).unwrap();
        }
        project.write(file, &mine);
        drop(other_writer);
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{command}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("changed since it was read"));
        assert_eq!(project.read(file), mine);
        assert!(!has_draft());
    }
}
