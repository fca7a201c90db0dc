//! The `console` blocks of the docs, run as a reader would. `UPDATE_DOCS=1` rewrites their output.

#![cfg(unix)]

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use walkdir::WalkDir;

use crate::support::Project;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const INPUTS: [&str; 2] = ["docs/walkthroughs", "examples"];
const PAGES: [&str; 6] = [
    "README.md",
    "docs/stuck.md",
    "docs/from-a-rollout.md",
    "docs/review.md",
    "docs/helm-values.md",
    "docs/actions.md",
];

#[test]
fn the_docs_show_what_their_commands_print() {
    for page in PAGES {
        let file = Path::new(ROOT).join(page);
        let written = fs::read_to_string(&file).unwrap();
        let actual = with_real_output(&written);
        if env::var_os("UPDATE_DOCS").is_some() {
            fs::write(file, actual).unwrap();
        } else {
            assert!(
                written == actual,
                "{page} is stale: run this test with UPDATE_DOCS=1. It would become:\n{actual}"
            );
        }
    }
}

fn with_real_output(page: &str) -> String {
    let mut in_console = false;
    let mut kept = Vec::new();
    for line in page.lines() {
        if line.starts_with("```") {
            in_console = line == "```console";
            kept.push((line, None));
        } else if !in_console {
            kept.push((line, None));
        } else if let Some(command) = line.strip_prefix("$ ") {
            kept.push((line, Some(command)));
        }
    }

    let commands: Vec<_> = kept.iter().filter_map(|(_, command)| *command).collect();
    assert!(!commands.is_empty(), "no commands in:\n{page}");
    let mut outputs = run_in_one_shell(&commands).into_iter();

    let mut actual = String::new();
    for (line, command) in kept {
        actual += &format!("{line}\n");
        if command.is_some() {
            actual += &outputs.next().expect("the shell ended early");
        }
    }
    actual
}

/// What each command prints on both streams. One shell runs them all, so `cd` and `$?` work.
fn run_in_one_shell(commands: &[&str]) -> Vec<String> {
    let mut script = String::from("exec 2>&1\n");
    for command in commands {
        script += &format!("{command}\ncode=$?; printf '\\0'; (exit $code)\n");
    }

    let clone = copy_of_the_inputs();
    let built = Path::new(env!("CARGO_BIN_EXE_healthpad")).parent().unwrap();
    let path = format!("{}:{}", built.display(), env::var("PATH").unwrap());
    let output = Command::new("sh")
        .args(["-c", &script])
        .current_dir(clone.path(""))
        .env_clear()
        .env("HOME", clone.path(""))
        .env("PATH", path)
        .output()
        .unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    printed.split_terminator('\0').map(String::from).collect()
}

fn copy_of_the_inputs() -> Project {
    let clone = Project::with(&[]);
    for folder in INPUTS {
        for entry in WalkDir::new(Path::new(ROOT).join(folder)) {
            let path = entry.unwrap().into_path();
            if path.is_file() {
                let name = path.strip_prefix(ROOT).unwrap().to_str().unwrap();
                clone.write(name, fs::read(&path).unwrap());
            }
        }
    }
    clone
}
