//! The workflow commands with which GitHub Actions marks lines of a pull request.

use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::render::{harmless, plain};

static IS_GUARDED: AtomicBool = AtomicBool::new(false);

pub fn is_running_us() -> bool {
    std::env::var("GITHUB_ACTIONS").is_ok_and(|value| value == "true")
}

/// From now on, nothing that is printed for people can pass for a workflow command.
pub fn guard_log() {
    IS_GUARDED.store(true, Ordering::Relaxed);
}

/// The runner obeys `::` at the start of a line, however far it is indented, and `##[` anywhere.
pub fn defused(text: &str) -> Cow<'_, str> {
    if !IS_GUARDED.load(Ordering::Relaxed) {
        return text.into();
    }
    let line = |line: &str| match plain(line).trim_start().starts_with("::") {
        true => line.replacen(':', ": ", 1),
        false => line.into(),
    };
    let lines: String = text.split_inclusive('\n').map(line).collect();
    lines.replace("##[", "## [").into()
}

/// `level` is `error`, `warning` or `notice`.
pub fn annotation(level: &str, title: &str, file: &str, line: Option<u32>, text: &str) -> String {
    let file = property(file.trim_start_matches("./"));
    let line = line.map(|line| format!(",line={line}"));
    let (line, title) = (line.unwrap_or_default(), property(title));
    let message = data(plain(text).trim_end());
    format!("::{level} file={file}{line},title={title}::{message}")
}

fn data(text: &str) -> String {
    harmless(&text.replace('%', "%25").replace('\n', "%0A"))
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
