//! A folder of the test's own, and the command run in it.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");

pub struct Project(TempDir);

#[derive(Debug, PartialEq)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn with(files: &[(&str, &str)]) -> Project {
        let project = Project(TempDir::new().unwrap());
        for (name, text) in files {
            project.write(name, text);
        }
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_healthpad"));
        command.args(args);
        command
    }

    /// Blind to the variables and the cache of whichever machine runs the tests, and unable to
    /// download from anywhere but the project's own `upstream`.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).env_clear();
        command
            .env("HOME", self.0.path())
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("PATH", std::env::var_os("PATH").unwrap_or_default())
            .env("HEALTHPAD_ARGOCD_REPOSITORY", self.path("upstream"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    /// Runs git in the folder, blind to this machine's settings.
    #[track_caller]
    pub fn git(&self, args: &str) -> String {
        let mut git = self.program("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
        let ran = Ran::of(git.args(args.split(' ')), "").expect(0, &[]);
        ran.stdout.trim().into()
    }

    /// Commits all files, and gives the commit's id.
    pub fn commit(&self) -> String {
        self.git("init --quiet --initial-branch=main");
        self.git("add --all");
        self.git("commit --quiet --allow-empty --message=edit");
        self.git("rev-parse HEAD")
    }

    /// The arguments are split at spaces.
    pub fn run(&self, args: &str) -> Ran {
        self.pipe("", args)
    }

    pub fn pipe(&self, input: &str, args: &str) -> Ran {
        let args: Vec<_> = args.split_whitespace().collect();
        Ran::of(&mut self.command(&args), input)
    }
}

impl Ran {
    pub fn of(command: &mut Command, input: &str) -> Ran {
        let mut child = command.spawn().unwrap();
        // A command that refuses its arguments reads nothing.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        Ran {
            code: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Each line of standard output.
    pub fn json(&self) -> Vec<Value> {
        let lines = self.stdout.lines();
        lines
            .map(|line| serde_json::from_str(line).expect(line))
            .collect()
    }

    /// Checks the exit code, and that each text is on one stream or the other.
    #[track_caller]
    pub fn expect(self, code: i32, texts: &[&str]) -> Ran {
        let both = format!("{}{}", self.stdout, self.stderr);
        assert_eq!(self.code, code, "{both}");
        for text in texts {
            assert!(both.contains(text), "no {text:?} in:\n{both}");
        }
        self
    }
}
