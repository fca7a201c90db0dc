//! `--watch`. It polls, which also works in containers and on network drives.

use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, SystemTime};

use super::Args;
use crate::Exit;
use crate::disk::walk;
use crate::render::{FAINT, paint};
use crate::terminal::{Terminal, complain};

const PAUSE: Duration = Duration::from_millis(250);
/// Scripts, suites and fixtures. Reports are not among them, so writing one starts no run.
const EXTENSIONS: [&str; 4] = ["lua", "yaml", "yml", "json"];

/// Ends only when nobody can read the output any more.
pub fn repeat(args: &Args, terminal: &mut Terminal, run: fn(&Args, &mut Terminal) -> Exit) -> Exit {
    loop {
        let before = stamps(args);
        let exit = run(args, terminal);
        if !terminal.is_heard() {
            return exit;
        }
        complain(&paint(FAINT, "Watching for changes. Press Ctrl+C to stop."));
        while stamps(args) == before {
            thread::sleep(PAUSE);
        }
        complain("");
    }
}

/// Each watched file with its size and the time of its last change.
fn stamps(args: &Args) -> Vec<(PathBuf, u64, Option<SystemTime>)> {
    let folders = args.paths.iter().map(|path| match path.is_file() {
        true => Path::new(".").join(path).with_file_name(""),
        false => path.clone(),
    });
    let folders: Vec<_> = folders.chain(args.config.iter().cloned()).collect();
    let entries = folders.iter().flat_map(|folder| walk(folder, |_| false));
    entries
        .filter_map(|entry| {
            let path = entry.ok()?.into_path();
            let is_watched = EXTENSIONS.contains(&path.extension()?.to_str()?);
            let metadata = is_watched.then(|| path.metadata())?.ok()?;
            Some((path, metadata.len(), metadata.modified().ok()))
        })
        .collect()
}
